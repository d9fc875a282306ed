"""What can be done to a fight from outside its own decisions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol

from trainer.game import Roller, Side, State, Step
from yomi.core.dice import Dice

HIT_OR_MISS = "1 for a hit, 0 for a miss"
"""The `dice` of an ordinary attack's `Roll`."""
CAUGHT_OR_FELL = "1 if caught, 0 if not"
YES_OR_NO = {HIT_OR_MISS: ("miss", "hit"), CAUGHT_OR_FELL: ("fell", "caught")}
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


class Interventions(Protocol[State]):
    """Each method but `improvise` raises `InputError` unless `state` is a moment between exchanges."""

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
