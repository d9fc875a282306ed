"""What can be done to a fight from outside its own decisions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, Protocol

from trainer.game import Roller, Side, State, Step
from trainer.stored import SideKey, Stored
from yomi.core.dice import Dice

HIT_OR_MISS = "1 for a hit, 0 for a miss"
"""The `dice` of an ordinary attack's `Roll`."""
CAUGHT_OR_FELL = "1 if caught, 0 if not"
SO_OR_NOT = "1 if so, 0 if not"
YES_OR_NO = {SO_OR_NOT: ("no", "yes"), HIT_OR_MISS: ("miss", "hit"), CAUGHT_OR_FELL: ("fell", "caught")}
"""For each `dice` that comes off or not, the words for 0 and for 1."""


@dataclass(frozen=True)
class Stunt:
    """What the winner of an exchange does in place of anything that the rules list."""

    words: str
    """They follow the winner's name."""
    damage: Dice
    square: tuple[int, int] | None
    """Where the loser ends up or, with `own_move`, the winner. The other follows."""
    own_move: bool
    disarms: bool


@dataclass(frozen=True)
class FreeAction(Generic[State]):
    """One thing that a challenger can do when the other declines, or is surprised."""

    action: str
    order: str
    """Its name, which is unique among the free actions and is kept in saves: "throw Mara down"."""
    words: str
    """The action and the order with its dice: "grab, to throw Mara down (d3+2)"."""
    score: float
    """A's expected score."""
    fatal: float
    """The chance that it ends the fight in the challenger's favour, before any return attack."""
    fate: str
    """What then becomes of the other: "goes over the edge"."""
    play: Callable[[Roller], Step[State]]
    """Carries out the free action and the return attack."""
    withheld: bool = False
    """As in `Decision.withheld`."""


class Brink(Stored):
    """An ending that a forecast assumes, and that people decide in live play."""

    kind: Literal["giving up", "falling"]
    side: SideKey
    sequel: str
    """The rule set's own note of how the fight would go on."""


class Interventions(Protocol[State]):
    """Free actions, attacks and contests raise `InputError` unless `state` is a moment between exchanges.

    An attack may also come at a brink.
    """

    @property
    def moves(self) -> tuple[str, ...]:
        """Every secret move, whether or not it is on offer."""

    def check(self, state: State) -> None: ...

    def free_actions(self, state: State, by: Side) -> list[FreeAction[State]]:
        """From best to worst for the challenger `by`."""

    def hit_chance(self, at: Side, bonus: int) -> float:
        """The chance that an attack bonus hits `at`. Raises `InputError` if they have no armour class."""

    def attack(
        self, state: State, at: Side, hit: float, damage: Dice, roll: Roller, name: str = ""
    ) -> Step[State]:
        """Carry out an attack on `at` from outside, which hits the other fighter if it misses."""

    def contest(self, state: State, a: int, b: int, roll: Roller, winner: Side | None = None) -> Step[State]:
        """An exchange only as far as who wins it. Given the `winner`, no coin is tossed."""

    def improvise(self, state: State, stunt: Stunt, roll: Roller) -> Step[State]:
        """The rest of the exchange, from a state that `contest` gave."""

    def struck(self, state: State, victim: Side, damage: Dice) -> float:
        """A's expected score once such an attack has landed on `victim`."""

    def asking(self, step: Step[State]) -> Step[State]:
        """`step`, stopping at the brink if it ends with somebody giving up or falling."""

    def brink(self, state: State) -> Brink | None:
        """What `asking` has left to be decided. `Fight.decision` is None meanwhile."""

    def at_brink(self, state: State, brink: Brink) -> State:
        """The same question, in a fight that has been set out afresh."""

    def conceded(self, state: State, damage: Dice, roll: Roller) -> Step[State]:
        """The ending stands. A fall deals `damage`."""

    def spared(self, state: State, roll: Roller) -> Step[State]:
        """They catch hold, or fight on. For that, `to_the_last` must have been given them first."""

    @property
    def to_the_last(self) -> Mapping[str, object]:
        """The keys of a fighter who never gives up."""
