"""A brawl as data: its positions, the moves that the winner of an exchange can make, and their damage.

The solver, live play and narration all read the same moves.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from solver.attrition.game import Loss
from trainer.game import Side
from yomi.core.dice import Dice
from yomi.rulesets.brawl.keys.terrain import Square

Gear = int
"""Flags for who is disarmed, who holds the item, and which props are spent."""

DISARMED = (1, 2)
HOLDS_ITEM = (4, 8)
ITEM_HELD = HOLDS_ITEM[Side.A] | HOLDS_ITEM[Side.B]
FIRST_PROP = 16
"""The flag of the map's first single-use prop; the others follow in reading order."""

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

PLUNGE = 2**20
"""Stands for going into a drop, among amounts of damage. It is more than anyone can take."""


class Action(IntEnum):
    PUNCH = 0
    DODGE = 1
    GRAB = 2

    @property
    def word(self) -> str:
        return self.name.lower()

    def beats(self, other: "Action") -> bool:
        return (self - other) % 3 == 1


class Stance(NamedTuple):
    """Where the fighters are. On endless bare floor the squares never change."""

    a: Square
    b: Square
    height: int
    """How far up the bigger fighter the smaller has climbed."""

    def of(self, side: Side) -> Square:
        return self.b if side else self.a


class GearChange(NamedTuple):
    """What a move needs of the gear, and does to it: the flags in `mask` go from `before` to `after`."""

    mask: Gear = 0
    before: Gear = 0
    after: Gear = 0

    def allows(self, gear: Gear) -> bool:
        return gear & self.mask == self.before

    def apply(self, gear: Gear) -> Gear:
        return gear & ~self.mask | self.after


Ties = tuple[bool | None, ...]
"""For each action, whether the hidden fighter wins its tie; None if that is open."""


class Bygone(NamedTuple):
    """An exchange with a hidden fighter."""

    own: Action
    other: Action
    won: bool | None
    """Whether the hidden fighter won it; None if nobody did."""


class Lore(NamedTuple):
    """What play has shown of a hidden fighter, and what has been settled in secret."""

    shown: Ties = (None,) * len(Action)
    played: tuple[Bygone, ...] = ()
    tossed: Ties = (None,) * len(Action)
    """The secret coins. They stand in the place of the scores."""


NO_LORE = Lore()


class Position(NamedTuple):
    """A brawl between exchanges."""

    stance: Stance
    gear: Gear
    hp: tuple[int, int]
    rounds: int
    """Exchanges left; always 0 if there is no limit."""
    lore: Lore = NO_LORE

    def __repr__(self) -> str:
        """Saved encounters know a sealed move by this, so it leaves out an empty `lore`."""
        named = (f"{key}={value!r}" for key, value in self._asdict().items() if value != NO_LORE)
        return f"Position({', '.join(named)})"


def around(square: Square) -> list[Square]:
    return [(square[0] + down, square[1] + right) for down, right in HEADINGS]


class MoveKind(Enum):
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
    deed: MoveKind
    stance: Stance
    """Where it leaves the fighters."""
    blows: tuple[Blow, ...] = ()
    change: GearChange = GearChange()
    heading: Heading | None = None
    """Which way the step or throw goes, if there is a map."""
    distance: int = 0
    subject: Square | None = None
    """The prop that is used, or the square that a throw ends against."""
    catch: float = 0.0
    """At a drop, the chance of catching its edge. The stance and blows are what comes of that."""
    caught: "tuple[Stance, tuple[Blow, ...]] | None" = None
    """At a drop, what comes of catching its edge even with no chance to, since people may rule so."""
    stays: bool = False
    """Whether it is a dodge with no step, as when one move answers several opponents."""

    def teetering(self, actor: Side) -> Side | None:
        """Who goes to the edge of a drop, whether or not they catch it."""
        if self.deed is MoveKind.STEP_OFF:
            return actor
        return actor.other if self.deed is MoveKind.THROW_OFF else None

    def plunge(self, actor: Side, victim: Side) -> float:
        """The chance that it sends `victim` into a drop."""
        return 1 - self.catch if self.teetering(actor) is victim else 0.0

    def dropped(self, actor: Side) -> Side | None:
        """Who is sure to go into a drop."""
        return None if self.catch else self.teetering(actor)


def telltale(options: Iterable[Move]) -> list[Move]:
    """There is a second way to throw somebody over an edge only if they might catch hold of it."""
    return [move for move in options if move.deed is MoveKind.THROW_OFF][1:]


class Shot(NamedTuple):
    """An attack into the brawl on behalf of `side`. If it misses the other fighter, it hits `side`."""

    name: str
    """Empty for an attack that is no ally's."""
    side: Side
    hit: float
    damage: Dice

    def blow(self, hits: bool) -> Blow:
        return Blow(self.side.other if hits else self.side, self.damage, "the attack", soakable=True)


class Guard(NamedTuple):
    """What lessens the damage of one action or attack."""

    soak: int = 0
    resists: bool = False

    def unsoaked(self, rolled: int) -> int:
        return max(rolled - self.soak, 0)

    def felt(self, rolled: int) -> int:
        return self.unsoaked(rolled) // (2 if self.resists else 1)


class Bodies(NamedTuple):
    """How the two fighters take damage. Pairs are indexed by `Side`."""

    full: tuple[int, int]
    limit: tuple[int, int]
    """The hit points at which each has lost."""
    guards: tuple[Guard, Guard]

    def guard(self, side: Side, blows: Iterable[Blow] = ()) -> Guard:
        """What `side` has against the blows of one action or attack."""
        guard = self.guards[side]
        return guard if any(b.soakable and b.victim == side for b in blows) else guard._replace(soak=0)

    def stamina(self, hp: Sequence[int]) -> tuple[int, int]:
        """The damage that would make each lose."""
        return hp[0] - self.limit[0], hp[1] - self.limit[1]

    def beaten(self, hp: Sequence[int], first: Side = Side.A) -> Side | None:
        """Who has lost at these hit points; `first` if both have."""
        return next((side for side in (first, first.other) if hp[side] <= self.limit[side]), None)

    def loss(self, move: Move, actor: Side) -> Loss:
        """The joint distribution of a move's damage to A and B. If both go out, `actor` has lost."""
        return self.loss_of(move.blows, actor, move.teetering(actor) if move.catch else None, move.catch)

    def loss_of(
        self, blows: tuple[Blow, ...], actor: Side, teetering: Side | None = None, catch: float = 1.0
    ) -> Loss:
        landed = _loss(self, blows, actor)
        if teetering is None:
            return landed
        plunge = Loss([(0, PLUNGE) if teetering else (PLUNGE, 0)], [1.0], landed.both_out)
        return _blend([(catch, landed), (1 - catch, plunge)])

    def shot_loss(self, shot: Shot) -> Loss:
        hit, miss = (self.loss_of((shot.blow(hits),), shot.side) for hits in (True, False))
        return _blend([(shot.hit, hit), (1 - shot.hit, miss)])


@lru_cache(maxsize=4_096)
def _loss(bodies: Bodies, blows: tuple[Blow, ...], actor: Side) -> Loss:
    a, b = (_damage(bodies, side, blows) for side in Side)
    taken = tuple((x, y) for x in a for y in b)
    return Loss(taken, tuple(p * q for p in a.values() for q in b.values()), float(actor is Side.B))


def _damage(bodies: Bodies, side: Side, blows: tuple[Blow, ...]) -> dict[int, float]:
    total, most, guard = np.ones(1), bodies.full[side], bodies.guard(side, blows)
    for dice in (blow.dice for blow in blows if blow.victim == side):
        chances = np.zeros(max(dice.chances) + 1)
        chances[list(dice.chances)] = [float(chance) for chance in dice.chances.values()]
        total = np.convolve(total, chances)
    amounts = [min(guard.felt(rolled), most) for rolled in range(len(total))]
    return {
        amount: chance for amount, chance in enumerate(np.bincount(amounts, total).tolist()) if chance > 0
    }


def _blend(parts: Iterable[tuple[float, Loss]]) -> Loss:
    chances: dict[tuple[int, ...], float] = {}
    for share, loss in parts:
        for taken, chance in zip(loss.taken, loss.chance, strict=True):
            if share:
                chances[tuple(taken)] = chances.get(tuple(taken), 0.0) + share * chance
    return Loss(tuple(chances), tuple(chances.values()), loss.both_out)
