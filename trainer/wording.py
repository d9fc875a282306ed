"""Numbers as the trainer's sentences give them."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

_LISTED = 6


class Unit(StrEnum):
    """What a game's scores are."""

    SHARE = "share"
    """From 0 (a loss) to 1 (a win), shown as a percentage."""
    POINTS = "points"

    def show(self, score: float, sign: str = "") -> str:
        """A score; with `sign="+"`, a change in one."""
        if self is Unit.SHARE:
            return f"{score:{sign}z.1%}"
        return (
            f"{score:{sign}z.2f}" if not 0 < abs(score) < 0.005 or abs(score) < 1e-7 else f"{score:{sign}.1g}"
        )

    def amount(self, score: float) -> str:
        """A score for the middle of a sentence: "4.0% of a win", "0.25 points"."""
        shown = "under 0.1%" if self is Unit.SHARE and 0 < score < 0.0005 else self.show(score)
        return f"{shown} of a win" if self is Unit.SHARE else f"{shown} points"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def mix_words(actions: Sequence[str], mix: Iterable[float]) -> str:
    """A mix as "punch 60%, grab 40%", or the one action that it always plays."""
    used = [(action, share) for action, share in zip(actions, mix, strict=True) if share >= 0.005]
    if len(used) == 1:
        return used[0][0]
    rest = f" and {len(used) - _LISTED} more" if len(used) > _LISTED else ""
    if rest:
        used = sorted(used, key=lambda pair: -pair[1])[:_LISTED]
    return ", ".join(f"{action} {share:.0%}" for action, share in used) + rest


def odds_words(odds: float) -> str:
    if odds > 1000:
        return "over 1,000 to 1"
    return f"{odds:.1f} to 1" if odds < 10 else f"{odds:,.0f} to 1"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
