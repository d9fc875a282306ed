"""The Reader: predicts the other player, and answers the prediction within a limit on risk."""

import math
from dataclasses import dataclass

import numpy as np

from solver import safe_exploit
from solver.arrays import Floats
from solver.matrix.payoffs import amount
from trainer.errors import PlayError
from trainer.game import Decision, Side, draw
from trainer.reader.perspective import Perspective
from trainer.reader.sequence import Priors, Sequences, bundled_priors
from trainer.reader.specialists import Forecast, Specialists

_ALARM = 8.0
_CEILING = 10.0
_FORGIVEN = 0.2
"""A loss per exchange that passes for bad luck."""
_DEMANDED = 0.05
"""The gain per exchange that forecasts must beat to be trusted again."""
_HANDS = ("rock", "paper", "scissors")
PLAIN = Decision((_HANDS, _HANDS), np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]]), total=0.0)
_PLAIN_VIEWS = tuple(Perspective(PLAIN, side, {}) for side in Side)
_FIRST_TRUST = np.array([0.9, 0.02, 0.08])
"""The first weights of the three forecasts: people in general, this player, and the situation."""
_RENEWAL = 0.002
_TIE = 1e-9


class BaitGuard:
    """Notices when acting on the forecasts is losing, which is what being baited looks like.

    It is a cumulative-sum test (Page, 1954) on what the best reply to each forecast gained over best play.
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


@dataclass(frozen=True, eq=False)
class _Reading:
    """Everything worked out for the coming decision, kept so that it is worked out once."""

    view: Perspective
    forecast: Forecast | None
    sources: slice
    """Which of the three forecasters have something to say."""
    forecasts: Floats
    belief: Floats
    replies: list[int]
    """The actions that do best against the belief."""


class Reader:
    """Learns the other player's habits and plays against them.

    Without a `decision`, the methods play plain rock (0), paper (1), scissors (2). `risk` is the most
    expected score that its mix may lose in one exchange to a perfect reply. `side` is its own side in the
    decisions that it is shown. Both may be changed at any time. `priors` replaces the bundled ones.
    """

    def __init__(
        self,
        seed: int | np.random.Generator | None = None,
        *,
        risk: float = math.inf,
        side: Side = Side.B,
        priors: Priors | None = None,
    ) -> None:
        self.risk = amount(risk, "risk")
        self.side = Side(side)
        self._rng = np.random.default_rng(seed)
        self._sequences = Sequences(priors or bundled_priors())
        self._specialists = Specialists()
        self._guard = BaitGuard()
        self._trust = _FIRST_TRUST.copy()
        self._places: dict[str, int] = {}
        self._reading: _Reading | None = None

    @property
    def baited(self) -> bool:
        """Whether its predictions have been losing, so that it has fallen back to equilibrium play."""
        return self._guard.baited

    def predict(self, decision: Decision | None = None) -> Floats:
        """The chance of each of the other player's actions."""
        return self._read(decision).belief.copy()

    def mix(self, decision: Decision | None = None) -> Floats:
        """The mix that `choose` draws from: the best against its prediction that its risk allows."""
        reading = self._read(decision)
        risk = 0.0 if self.baited else self.risk
        if risk == 0 and reading.view.decision is PLAIN:
            return np.full(3, 1 / 3)
        if risk != math.inf or len(reading.replies) > 1:
            return safe_exploit(reading.view.scores, reading.belief, risk)
        mix = np.zeros(len(reading.view.ours))
        mix[reading.replies[0]] = 1.0
        return mix

    def choose(self, decision: Decision | None = None) -> int:
        """Draw its own next action."""
        return draw(self.mix(decision), self._rng)

    def observe(
        self, own: int, other: int, decision: Decision | None = None, winner: Side | None = None
    ) -> None:
        """Learn from what was really played. `own` need not be what it chose.

        If one action beats the other in a ring, `winner` may be left out. An open decision teaches nothing.
        """
        actions = (decision or PLAIN).actions
        own, other = _checked(own, actions[self.side]), _checked(other, actions[1 - self.side])
        if decision is not None and not decision.secret:
            return
        reading = self._read(decision)
        view = reading.view
        self._guard.observe(view.edge(reading.replies[0], other))
        trust = self._trust[reading.sources]
        trust *= reading.forecasts[:, other] * ((1 - _RENEWAL) / reading.belief[other])
        trust += _RENEWAL * _FIRST_TRUST[reading.sources]
        result = 0
        if view.ring is not None:
            ours, theirs = view.ring[0][own], view.ring[1][other]
            self._sequences.observe(ours, theirs)
            result = (0, 1, -1)[theirs - ours]
        if winner is not None:
            result = -1 if winner == self.side else 1
        if reading.forecast is not None:
            self._specialists.observe(view, reading.forecast, own, other, result)
        self._reading = None

    def new_bout(self) -> None:
        """Forget the last few moves, and keep what has been learned."""
        self._sequences.new_bout()
        self._specialists.new_bout()
        self._reading = None

    def _read(self, decision: Decision | None) -> _Reading:
        kept = self._reading
        if kept is None or kept.view.decision is not (decision or PLAIN) or kept.view.side != self.side:
            view = (
                _PLAIN_VIEWS[self.side]
                if decision is None
                else Perspective(decision, Side(self.side), self._places)
            )
            kept = self._reading = self._work_out(view)
        return kept

    def _work_out(self, view: Perspective) -> _Reading:
        if view.decision is PLAIN:
            forecast, sources, forecasts = None, slice(0, 2), self._sequences.forecasts
        elif view.ring is None:
            forecast = self._specialists.forecast(view)
            sources, forecasts = slice(2, 3), forecast.chances[None]
        else:
            forecast = self._specialists.forecast(view)
            offered = self._sequences.forecasts.take(view.ring[1], axis=1)
            offered /= offered.sum(axis=1, keepdims=True)
            sources, forecasts = slice(0, 3), np.concatenate([offered, forecast.chances[None]])
        odds = self._trust[sources].dot(forecasts)
        belief = odds / sum(odds.tolist())
        gains = view.scores.dot(belief).tolist()
        enough = max(gains) - _TIE * (max(gains) - min(gains))
        replies = [action for action, gain in enumerate(gains) if gain >= enough]
        return _Reading(view, forecast, sources, forecasts, belief, replies)


def _checked(action: int, names: tuple[str, ...]) -> int:
    if action not in range(len(names)):
        listed = ", ".join(f"{index} ({name})" for index, name in enumerate(names))
        raise PlayError(f"An action here is one of {listed}, not {action!r}.")
    return int(action)
