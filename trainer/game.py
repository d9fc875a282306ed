"""What the trainer, the table and the page know of a solved game.

A game is a chain of decisions. At each, both sides name an action and the game moves on, rolling dice
as it needs them. A choice that one side makes alone (where to throw the loser, whether to parry an
announced attack) is a decision at which the other side has the single action `IDLE`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Generic, Literal, Protocol, TypeVar

import numpy as np

from solver import Plan, Recommendation, recommend
from solver.arrays import Floats

State = TypeVar("State")

IDLE = ("",)
"""The actions of a side that has no say in a decision."""


class Side(IntEnum):
    """A picks a row of the payoffs and maximises them; B picks a column and minimises."""

    A = 0
    B = 1

    @classmethod
    def of(cls, key: str) -> "Side":
        """The side whose `key` this is."""
        return cls[key.upper()]

    @property
    def other(self) -> "Side":
        return Side.B if self is Side.A else Side.A

    @property
    def key(self) -> Literal["a", "b"]:
        """The side as files, flags and JSON write it."""
        return "b" if self else "a"

    @property
    def sign(self) -> int:
        """Multiply a change in A's score by this to get this side's gain."""
        return 1 - 2 * self


@dataclass(frozen=True, eq=False)
class Decision:
    """One moment of choice. Pairs are indexed by `Side`."""

    actions: tuple[tuple[str, ...], tuple[str, ...]]
    payoffs: Floats
    """A's expected final score after each pair of actions, with best play from there on."""
    error: float = 0.0
    """How far each payoff may be from the truth."""
    total: float = 1.0
    """What the two sides' scores add up to."""
    situation: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """What each side may react to, as words that follow "when you are": "disarmed", "near a drop"."""
    prompt: str = ""
    """What is being decided, for a person: "Mara wins with a grab"."""
    follow_up: bool = False
    """Whether it is an open choice that only finishes an exchange, so that the best is offered freely."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What people call an action, where that is not its name: {"special": "Blast"}."""
    wins: Floats | None = None
    """What beats what, if the game says: [side, A's action, B's action] is that side's chance to win."""
    seen: str = ""
    """`prompt` as a player may be asked it, with no foe's number. Without it they are only told to choose."""
    withheld: frozenset[str] = frozenset()
    """Actions left off a player's list, since only a foe's hidden numbers put them on offer."""
    advice: Recommendation | None = None
    """Best play, where `payoffs` alone would not settle it."""
    views: Sequence["Decision"] = field(default=(), repr=False)
    """If one side has a secret, the decision as each knows it. A game gives out the public one."""

    def seen_by(self, side: Side) -> "Decision":
        """Choose for a side, and judge it, by this."""
        return self.views[side] if self.views else self

    def apparent(self, side: Side, mix: Floats) -> Floats:
        """The mix of `side` as the other could know it: the part that is best play gives no secret away."""
        if not self.views:
            return mix
        own, seeming = (self.seen_by(each).plan(side).mix for each in (side, side.other))
        share = float((mix[own > 0] / own[own > 0]).min())
        return np.asarray(np.maximum(mix + share * (seeming - own), 0.0))

    @property
    def kind(self) -> Literal["secret", "open", "follow-up"]:
        return "secret" if self.secret else "follow-up" if self.follow_up else "open"

    def label(self, action: str) -> str:
        return self.labels.get(action, action)

    def labelled(self, side: Side) -> tuple[str, ...]:
        """What people call a side's actions, in order."""
        return tuple(map(self.label, self.actions[side]))

    @property
    def secret(self) -> bool:
        """Whether both sides choose at once, so that there is something to guess."""
        return all(len(own) > 1 for own in self.actions)

    @cached_property
    def best(self) -> Recommendation:
        return self.advice or recommend(self.payoffs, self.error)

    def plan(self, side: Side) -> Plan:
        """Best play for one side."""
        return self.best.column if side else self.best.row

    def scores(self, side: Side) -> Floats:
        """The payoffs as `side` sees them: its actions are the rows, and higher is better for it."""
        return self.total - self.payoffs.T if side else self.payoffs

    def value(self, side: Side) -> float:
        """The score that best play guarantees `side`."""
        return self.total - self.best.value if side else self.best.value


def two_views(a: Decision, b: Decision) -> Sequence[Decision]:
    """One decision as A and as B know it, each able to give the other."""
    views: list[Decision] = []
    views += replace(a, views=views), replace(b, views=views)
    return views


@dataclass(frozen=True, eq=False)
class Roll:
    """A random event that a game needs settled."""

    label: str
    """What it is for: "Mara's punch"."""
    dice: str
    """What a person would roll: "d4+2". Empty if it is not rolled by hand, like a 5% interruption."""
    chances: Mapping[int, float]
    """Every possible result, with its chance."""
    by: Side | None = None
    """Whose own dice they are. Only that side's seat is told of them."""
    seen: str = ""
    """`label` for that seat, if it holds a foe's number."""


Roller = Callable[[Roll], int]
"""Settles rolls: at random, from real dice or from a record."""


def rolled_by(side: Side, roll: Roller) -> Roller:
    """`roll`, with any dice that are nobody's yet marked as this side's own."""
    return lambda wanted: roll(replace(wanted, by=side) if wanted.by is None else wanted)


def random_roller(rng: np.random.Generator) -> Roller:
    """A roller that draws one number from `rng` for each roll."""

    def roll(wanted: Roll) -> int:
        results = list(wanted.chances)
        return results[draw(np.fromiter(wanted.chances.values(), np.float64), rng)]

    return roll


def draw(chances: Floats, rng: np.random.Generator) -> int:
    """An index drawn with the given chances; never one whose chance is zero."""
    bounds = np.cumsum(chances)
    return int(np.searchsorted(bounds, rng.random() * bounds[-1], side="right"))


@dataclass(frozen=True)
class Step(Generic[State]):
    """What came of a decision."""

    state: State
    story: str
    """One line of narration."""
    winner: Side | None = None
    """Who won the exchange, if the decision was secret and somebody did."""
    seen: str = ""
    """`story` as players may hear it: with nobody's scores. Without it they hear only what was chosen."""


class Game(Protocol[State]):
    """A solved two-player constant-sum game. States are immutable and hashable."""

    @property
    def title(self) -> str: ...

    @property
    def names(self) -> tuple[str, str]: ...

    @property
    def start(self) -> State: ...

    def decision(self, state: State) -> Decision | None:
        """What is to be decided at `state`, or None if the game is over."""

    def value(self, state: State) -> float:
        """A's expected final score with best play; once the game is over, A's score."""

    def play(self, state: State, a: int, b: int, roll: Roller) -> Step[State]:
        """Carry out the actions with these indices. Over the rolls, the new value averages their payoff.

        If a roll decides who wins the exchange, it comes first.
        """

    def describe(self, state: State) -> str:
        """The state in one line: "Mara 9 hp, Bandit 3 hp and disarmed", or how the game ended."""
