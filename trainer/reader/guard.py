"""Notice when acting on the forecasts is losing, which is what being baited looks like."""

_ALARM = 8.0
_CEILING = 10.0
_FORGIVEN = 0.2
"""A loss per exchange that passes for bad luck."""
_DEMANDED = 0.05
"""The gain per exchange that forecasts must beat to be trusted again."""


class BaitGuard:
    """A cumulative-sum test (Page, 1954) on what the best reply to each forecast gained over best play.

    The reply is scored whether or not it was played, so trust can be won back at no cost.
    """

    def __init__(self) -> None:
        self.baited = False
        self._losses = 0.0

    def observe(self, gain: float) -> None:
        """`gain` is in units in which a win at rock-paper-scissors is 1."""
        hurdle = _DEMANDED if self.baited else -_FORGIVEN
        self._losses = min(max(self._losses + hurdle - gain, 0.0), _CEILING)
        self.baited = self._losses > (0 if self.baited else _ALARM)
