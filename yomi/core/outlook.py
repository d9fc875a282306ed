"""How a fight tends to end, and how to say so in a sentence."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from trainer.wording import counted

_WORTH_SAYING = 0.05
"""The share of unfinished fights from which they are mentioned."""


@dataclass(frozen=True)
class Outlook:
    """Shares of `fights` simulated ones. One that somebody leaves is unfinished."""

    a_wins: float
    b_wins: float
    unfinished: float
    exchanges: float
    """Their mean length."""
    score: float
    """A's mean score, which with best play should be near the solved value."""
    fights: int
    shares: Mapping[str, Mapping[str, float]]
    """For "a" and "b", each action's share of all exchanges."""
    hp_lost: Mapping[str, float]
    """What each loses on average. Going into a drop costs none."""
    climbs: float = 0.0
    """The share in which the smaller fighter is off the ground at some time."""

    @property
    def finishes(self) -> bool:
        return self.unfinished < _WORTH_SAYING

    def given(self, chance: float) -> "Outlook":
        """With A's solved chance to win, which is exact where the simulated one is not."""
        return replace(self, a_wins=chance, b_wins=1 - chance, unfinished=0.0)

    def sentence(self, names: tuple[str, str]) -> str:
        a, b = names
        length = counted(max(round(self.exchanges), 1), "exchange")
        lost = round(self.hp_lost["a"])
        losing = f"losing {counted(lost, 'hit point')}"
        if self.finishes:
            return f"{a} wins {in_ten(self.a_wins)}, in about {length}{f', {losing}' * bool(lost)}."
        if self.unfinished > 0.5:
            wins = f" {a} wins {in_ten(self.a_wins)}." * (self.a_wins >= _WORTH_SAYING)
            most = in_ten(self.unfinished) if self.unfinished >= 0.55 else "just over half"
            return f"Mostly unfinished: {most} end with no winner, after about {length}.{wins}"
        wins = f"{a} wins {in_ten(self.a_wins)} and {b} {in_ten(self.b_wins)}"
        return f"{wins}; the rest end unfinished. Expect about {length}{f', with {a} {losing}' * bool(lost)}."

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "estimate": True}


def in_ten(chance: float) -> str:
    """Follows "wins": "7 in 10", or finer near the ends."""
    if 0.075 <= chance <= 0.925:
        return f"{round(10 * chance)} in 10"
    return {0: "next to none", 100: "nearly all"}.get(round(100 * chance), f"{round(100 * chance)} in 100")
