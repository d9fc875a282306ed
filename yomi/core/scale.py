"""What a fight's scores are called."""

from dataclasses import dataclass

from trainer.wording import counted, percent, points, score

SMALL = 0.005
"""A difference in score that is too small to act on."""


@dataclass(frozen=True)
class Scale:
    chance: bool
    """Whether scores are chances of winning, as `Scenario.score_is_chance` says."""

    @property
    def noun(self) -> str:
        return "chance to win" if self.chance else "score"

    def show(self, value: float, *, fine: bool = False) -> str:
        return percent(value) if self.chance else score(value, fine=fine)

    def gap(self, difference: float) -> str:
        """Follows "gains" or "costs"."""
        if self.chance:
            wins = max(round(100 * abs(difference)), 1)
            return f"{counted(wins, 'win')} in 100"
        return f"{points(difference)} in score"

    def between(self, one: float, other: float) -> str:
        """As `gap`, for two scores that are shown beside it, so that the three add up."""
        return self.gap(round(one, 2) - round(other, 2) if self.chance else one - other)

    def barely(self, difference: float) -> str:
        return ", though it hardly matters" if abs(difference) < SMALL else ""
