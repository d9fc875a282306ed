"""What `solve` shows, in a form that the terminal and the page can draw for any rule set."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from trainer.game import Side
from trainer.wording import counted
from yomi.core.scene import Scene

_WORTH_SAYING = 0.05
"""The share of unfinished fights from which they are mentioned."""


@dataclass(frozen=True)
class Chances:
    """How often a fight ends each way."""

    a_wins: float
    b_wins: float
    unfinished: float


@dataclass(frozen=True)
class Outlook(Chances):
    """How a fight tends to end, as shares of `fights` simulations. One that somebody leaves is unfinished."""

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
            cost = f", {losing}" if lost else ""
            return f"{a} wins {in_ten(self.a_wins)}, in about {length}{cost}."
        if self.unfinished > 0.5:
            wins = f" {a} wins {in_ten(self.a_wins)}." if self.a_wins >= _WORTH_SAYING else ""
            most = in_ten(self.unfinished) if self.unfinished >= 0.55 else "just over half"
            return f"Mostly unfinished: {most} end with no winner, after about {length}.{wins}"
        wins = f"{a} wins {in_ten(self.a_wins)} and {b} {in_ten(self.b_wins)}"
        cost = f", with {a} {losing}" if lost else ""
        return f"{wins}; the rest end unfinished. Expect about {length}{cost}."

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self), "estimate": True}


def in_ten(chance: float) -> str:
    """Follows "wins": "7 in 10", or finer near the ends."""
    if 0.075 <= chance <= 0.925:
        return f"{round(10 * chance)} in 10"
    return {0: "next to none", 100: "nearly all"}.get(round(100 * chance), f"{round(100 * chance)} in 100")


@dataclass(frozen=True)
class Mix:
    """How often one chooser uses each move."""

    name: str
    side: Side
    shares: Mapping[str, float]
    """By each move's label."""
    thens: Mapping[str, str] = field(default_factory=dict)
    """What to do if a move wins."""


@dataclass(frozen=True)
class Matrix:
    """A secret decision. Rows are A's moves."""

    moves: tuple[Sequence[str], Sequence[str]]
    payoffs: Sequence[Sequence[float]]
    cells: Sequence[Sequence[str]]
    """What happens for each pair of moves."""


class ListingRow(NamedTuple):
    cells: tuple[str, ...]
    """The first names the row. A cell may have several lines."""
    marked: bool = False
    under: bool = False
    """Whether it is a detail of the row above."""
    bar: float | None = None


@dataclass(frozen=True)
class Listing:
    """A small table of words and numbers that concerns one side."""

    title: str
    side: Side
    rows: Sequence[ListingRow]
    header: Sequence[str] = ()


@dataclass(frozen=True)
class Chart:
    """How a mix changes along a line, such as the other side's hit points."""

    title: str
    side: Side
    axis: str
    points: Sequence[int]
    """The positions along the axis, in rising order."""
    shares: Mapping[str, Sequence[float]]
    """For each move, its share at each point."""
    lines: Sequence[str]
    """The same in a few words, for a terminal or a screen reader."""
    marks: Sequence[int] = ()
    """Places along the line to rule and number: at and below each, something is different."""


@dataclass(frozen=True)
class Answer:
    title: str
    names: tuple[str, str]
    value: float
    headline: str
    """What is likely to happen, or what to do."""
    mixes: Sequence[Mix]
    reasons: Sequence[str]
    scene: Scene
    fighters: Sequence[str]
    """Each as the scenario was read, so that a slip can be caught."""
    facts: Sequence[str] = ()
    """Whatever else was read: ties, allies, rulings."""
    chance: bool = False
    """Whether scores are chances of winning."""
    meaning: str = ""
    """What a score is, where that needs saying."""
    mixed: bool = True
    """False if the headline says all that the mixes would."""
    caveat: str = ""
    warnings: Sequence[str] = ()
    outlook: Chances | None = None
    mend: Mapping[str, object] = field(default_factory=dict)
    """For a fight that mostly goes unfinished, dotted keys and values that would end it."""
    matrix: Matrix | None = None
    listings: Sequence[Listing] = ()
    charts: Sequence[Chart] = ()


@dataclass(frozen=True)
class OddsSheet:
    """The chance of every roll that anyone could try."""

    title: str
    scene: Scene
    listings: Sequence[Listing]
    notes: Sequence[str]


RULINGS = "Rulings: "
"""Begins the fact that gives them by their keys."""


def rulings_line(unusual: Iterable[str]) -> list[str]:
    """For `Answer.facts`."""
    return [f"{RULINGS}{line}."] if (line := ", ".join(unusual)) else []
