"""One thing that the winner of an exchange can do, as data for the solver, live play and narration."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from trainer.game import Side
from yomi.core.dice import Dice
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.position import Change, Stance

Heading = tuple[int, int]

HEADINGS: Mapping[Heading, str] = {
    (-1, 0): "north",
    (-1, 1): "north-east",
    (0, 1): "east",
    (1, 1): "south-east",
    (1, 0): "south",
    (1, -1): "south-west",
    (0, -1): "west",
    (-1, -1): "north-west",
}


def around(square: Square) -> list[Square]:
    return [(square[0] + down, square[1] + right) for down, right in HEADINGS]


class Deed(Enum):
    PUNCH = auto()
    WEAPON = auto()
    STEP = auto()
    TRICK = auto()
    TAKE_WEAPON = auto()
    TAKE_ITEM = auto()
    LEAVE = auto()
    PROP = auto()
    STEP_OFF = auto()
    THROW = auto()
    SLAM = auto()
    THROW_OFF = auto()
    DISARM = auto()
    KNOCK_ITEM = auto()
    CLIMB = auto()
    WRENCH = auto()
    NOTHING = auto()


class Blow(NamedTuple):
    """One roll of damage."""

    victim: Side
    dice: Dice
    cause: str
    soakable: bool = False
    """Whether it is a punch's or an attack's. No action mixes these with blows of the other kind."""


class Move(NamedTuple):
    deed: Deed
    stance: Stance
    """Where it leaves the fighters."""
    blows: tuple[Blow, ...] = ()
    change: Change = Change()
    heading: Heading | None = None
    """Which way the step or throw goes, if there is a map."""
    distance: int = 0
    subject: Square | None = None
    """The prop that is used, or the square that a throw ends against."""
    catch: float = 0.0
    """At a drop, the chance of catching its edge. The stance and blows are what comes of that."""

    def teetering(self, actor: Side) -> Side | None:
        """Who goes to the edge of a drop, whether or not they catch it."""
        if self.deed is Deed.STEP_OFF:
            return actor
        return actor.other if self.deed is Deed.THROW_OFF else None

    def plunge(self, actor: Side, victim: Side) -> float:
        """The chance that it sends `victim` into a drop."""
        return 1 - self.catch if self.teetering(actor) is victim else 0.0

    def dropped(self, actor: Side) -> Side | None:
        """Who is sure to go into a drop."""
        return None if self.catch else self.teetering(actor)


def telltale(options: Iterable[Move]) -> list[Move]:
    """There is a second way to throw somebody over an edge only if they might catch hold of it."""
    return [move for move in options if move.deed is Deed.THROW_OFF][1:]


class Shot(NamedTuple):
    """An attack into the brawl on behalf of `side`. If it misses the other fighter, it hits `side`."""

    name: str
    """Empty for an attack that is no ally's."""
    side: Side
    hit: float
    damage: Dice

    def blow(self, hits: bool) -> Blow:
        return Blow(self.side.other if hits else self.side, self.damage, "the attack", soakable=True)
