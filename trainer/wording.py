"""Numbers and lists as sentences give them."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

_LISTED = 6


class Unit(StrEnum):
    """What a game's scores are."""

    SHARE = "share"
    """From 0 (a loss) to 1 (a win), never shown as a percentage, which would pass for a chance."""
    POINTS = "points"

    def show(self, value: float, sign: str = "") -> str:
        """A score, to be set beside others; with `sign="+"`, a change in one."""
        if self is Unit.SHARE:
            return score(value, sign=sign, fine=True)
        return f"{value:{sign}.1g}" if 1e-7 <= abs(value) < 0.005 else score(value, sign=sign)

    def amount(self, value: float) -> str:
        """A score for the middle of a sentence: "0.04", "0.25 points"."""
        if self is Unit.POINTS:
            return f"{self.show(value)} points"
        return points(value) if value > 0 else score(value)


def score(value: float, *, fine: bool = False, sign: str = "") -> str:
    """A score from 0 to 1, never a percentage, which would pass for a win chance. `fine` suits tables."""
    return f"{value:{sign}z.{3 if fine else 2}f}"


def points(difference: float) -> str:
    """The size of a difference in score, with enough digits to show that it is there."""
    size = abs(difference)
    return score(size, fine=size < 0.0095) if size >= 0.0005 else "under 0.001"


def how_much(cost: float) -> str:
    """A loss of score from 0 to 1, as words that go before "worse"."""
    return "a little" if cost < 0.03 else "clearly" if cost < 0.15 else "far"


def listed(words: Iterable[str], joiner: str = "and") -> str:
    """Words as a phrase: "punch, dodge and grab"."""
    *first, last = list(words) or [""]
    return f"{', '.join(first)} {joiner} {last}" if first else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def whole_parts(shares: Iterable[float], whole: int) -> list[int]:
    """The split of `whole` that is nearest to `shares`, which add up to 1. Ties go to the earlier."""
    exact = [float(share) * whole for share in shares]
    parts = [int(each) for each in exact]
    short = sorted(range(len(parts)), key=lambda i: round(parts[i] - exact[i], 4))
    for i in short[: round(sum(exact)) - sum(parts)]:
        parts[i] += 1
    return parts


def percent(chance: float) -> str:
    """A chance as a whole percentage that never rounds a real chance to 0% or 100%."""
    if 1e-6 < chance < 0.005:
        return "<1%"
    if 0.995 <= chance < 1 - 1e-6:
        return ">99%"
    return f"{abs(chance):.0%}"


def percents(shares: Iterable[float]) -> list[str]:
    """Whole percentages that add up to 100. A real chance is never given as 0% or 100%."""
    shares = list(shares)
    return [
        "<1%" if part == 0 and share > 1e-6 else ">99%" if part == 100 and share < 1 - 1e-6 else f"{part}%"
        for part, share in zip(whole_parts(shares, 100), shares, strict=True)
    ]


def mix_words(actions: Sequence[str], mix: Iterable[float]) -> str:
    """A mix as "punch 60%, grab 40%", or the one action that it always plays."""
    used = [(action, part) for action, part in zip(actions, whole_parts(mix, 100), strict=True) if part]
    if len(used) == 1:
        return used[0][0]
    rest = f" and {len(used) - _LISTED} more" if len(used) > _LISTED else ""
    if rest:
        used = sorted(used, key=lambda pair: -pair[1])[:_LISTED]
    return ", ".join(f"{action} {part}%" for action, part in used) + rest


def odds_words(odds: float) -> str:
    if odds > 1000:
        return "over 1,000 to 1"
    return f"{odds:.1f} to 1" if odds < 10 else f"{odds:,.0f} to 1"


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
