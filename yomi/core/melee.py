"""What a rule set adds so that many can fight at once, a pair at a time, and so that fighters can change."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from trainer.game import Side
from yomi.core.dice import Dice
from yomi.core.interventions import Brink
from yomi.core.section import Data, Section

Square = tuple[int, int]
"""Row and column, from 0 at the top left."""
Fate = Literal["knocked out", "gave up", "fell", "got away", "left", "out", "unconscious"]


@dataclass(frozen=True)
class Switch:
    """A change to a fighter that comes and goes, such as a rage, and so is kept one tap away."""

    label: str
    note: str
    changes: Mapping[str, str]
    foes_only: bool = False
    """Whether it is the game master's way to run a foe, which is settled before the first exchange."""


@dataclass(frozen=True)
class Sheet:
    """What is needed of a fighter outside a brawl."""

    precedence: int
    """Of two with the same initiative, the higher goes first."""
    damage: Dice
    """Of an attack into a brawl."""
    usual: str
    """Their ordinary attack in words: "+5 to hit, d8+3"."""
    notes: tuple[str, ...]
    scores: Mapping[str, str]
    """The keys that can change in mid-fight, with their values."""
    seen: tuple[str, ...] = ()
    """Such notes as a foe could make by looking."""
    switches: tuple[Switch, ...] = ()
    attacks: int = 1
    """How many ordinary ones they make in a turn."""
    flies: bool = False
    acts: bool = True
    """False for a bystander."""


@dataclass(frozen=True)
class TurnSlot:
    """A fighter's place in a round."""

    name: str
    initiative: float
    acted: bool


@dataclass(frozen=True)
class Ground:
    """A map with nobody on it."""

    rows: tuple[str, ...] = ()
    legend: tuple[str, ...] = ()
    features: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """As in a `Scene`."""
    floor: frozenset[Square] = frozenset()
    """Where somebody can stand."""
    safe: frozenset[Square] = frozenset()
    """Where somebody would choose to."""
    starts: tuple[Sequence[Square], Sequence[Square]] = ((), ())
    """The squares that were marked A, and B."""
    drops: frozenset[Square] = frozenset()


@dataclass(frozen=True)
class Corner:
    """One of the two fighters in a brawl, between exchanges."""

    keys: Data
    """The fighter's keys, with the hit points that they now have."""
    square: Square | None = None
    limit: int | None = None
    """Where they give up. None in a brawl that is only beginning."""
    friends: Sequence[tuple[float, Dice]] = ()
    """For each who is free to shoot for them, the chance to hit and the damage."""
    beset: bool = False
    """Whether they have other brawls. Advice is then an estimate, and may be solved roughly."""


@dataclass(frozen=True)
class Standoff:
    """A pair as a brawl has left them."""

    hp: tuple[int, int]
    limits: tuple[int, int]
    changes: tuple[Data, Data]
    """To each fighter's keys. None unsets."""
    squares: tuple[Square, Square] | None
    spent: frozenset[Square]
    carried: Data
    """Dotted keys that hold for this brawl alone, such as how far up somebody has climbed."""
    over: bool
    fates: tuple[Fate | None, Fate | None]
    entangled: bool
    """Whether they cannot simply step apart."""
    learned: Data = field(default_factory=dict)
    """As `carried`, but it lasts through the encounter, and holds for any foe of the same kind."""


class Several(Protocol):
    """The rules for a `host` who is in more than one brawl, and makes one move against them all."""

    def most_brawls(self, keys: Data, opponents: Sequence[Data]) -> int:
        """How many a fighter can be in at once, against such opponents."""

    def one_pair(self, fight: Any, host: Side, used: Collection[str]) -> Any:
        """A pair's `Fight` with every move on offer, but not what earlier pairs have `used` up."""

    def uses_up(self, action: str, follow_up: str) -> str | None:
        """What the host cannot do again in this turn, after winning a pair so."""

    def stands(self, before: Square, after: Square, opponent: Square) -> Square:
        """The host's square, when a pair's own rules have left the two at `after` and `opponent`."""

    def rejoins(self, ground: Ground, taken: Collection[Square], own: Square, host: Square) -> Square | None:
        """Where an opponent goes to stay in reach of the host. None if they cannot."""


class Roster(Protocol):
    """What any encounter needs to know of its fighters.

    A `setting` is a scenario's keys without its fighters. Its map may mark any number of A and B.
    """

    @property
    def fighter(self) -> type[Section]: ...

    @property
    def setting(self) -> type[Section]: ...

    @property
    def knacks(self) -> Mapping[str, Mapping[str, str]]:
        """Changes to a fighter that have a word of their own: {"rage": {"resists": "true"}}."""

    @property
    def usual_rulings(self) -> Mapping[str, object]:
        """Those of an encounter whose file does not say otherwise."""

    @property
    def down(self) -> Fate:
        """What is said of somebody who has no health left."""

    def unarmed(self, keys: Data) -> Data: ...

    @property
    def kindred(self) -> Collection[str]:
        """The keys that all foes of one kind have alike, so that a change to one is a change to all."""

    def ground(self, setting: Data, spent: Collection[Square] = ()) -> Ground: ...

    def sheet(self, keys: Data, setting: Data) -> Sheet: ...

    def health(self, keys: Data) -> tuple[int, int]:
        """What a fighter has left before they are out, and what they would have unhurt."""

    def with_health(self, keys: Data, left: int) -> Data:
        """`left` may be more than they would have unhurt."""

    def health_words(self, keys: Data, left: int) -> str: ...

    def initiative(self, keys: Data, setting: Data, roll: Callable[[Dice], int]) -> int: ...

    def changed(self, keys: Data, changes: Mapping[str, str]) -> Data:
        """`keys` with some of its `Sheet.scores` changed. Raises `InputError` if that is impossible."""

    def change_words(self, name: str, before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
        """A sentence for each difference between two `Sheet.scores`."""

    def hurt(self, keys: Data, rolled: int) -> tuple[int, str, str]:
        """What that damage takes off a fighter, and in words, for the game master and for players."""


class Melee(Roster, Protocol):
    """An encounter that is fought in pairs."""

    @property
    def several(self) -> Several: ...

    @property
    def moves(self) -> tuple[str, ...]:
        """As in `Interventions`."""

    def giving_up(self, side: Side) -> Brink:
        """The question for one whom something outside their brawl has brought to their point."""

    def next_turn(self, turns: Sequence[TurnSlot]) -> str | None:
        """The name of the next to act. `turns` are in order of initiative. None if the round is over."""

    def aim(self, shooter: Data, target: Data) -> float:
        """The chance that an attack into a brawl hits."""

    def pair(
        self,
        setting: Data,
        corners: tuple[Corner, Corner],
        carried: Data,
        crowd: Collection[Square] = (),
        spent: Collection[Square] = (),
    ) -> Any:
        """The `Scenario` of two fighters among others, on open ground if they have no squares.

        Its values count the friends, but in play they do nothing, nor does one who declines strike back:
        each has a turn of their own. That attack back is valued by `aim`.
        """

    def posture(self, carried: Data, side: Side) -> str:
        """What anybody can see of a fighter in a `Standoff.carried`: "at height 2", or nothing."""

    def likeness(self, scenario: Any) -> str:
        """A key that is equal for scenarios that differ only in where they start."""

    def start(self, scenario: Any) -> Any:
        """Its first state, which any fight of the same `likeness` can be asked about."""

    def standoff(self, scenario: Any, state: Any) -> Standoff: ...
