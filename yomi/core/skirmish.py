"""What a rule set adds so that many can fight in the open: anybody on anybody, an action at a time."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from trainer.game import Roller, Step
from yomi.core.melee import Fate, Roster
from yomi.core.section import Data


@dataclass(frozen=True)
class Role:
    """One person in a scene."""

    foe: bool
    keys: Data
    """As they are unhurt."""
    left: int
    """As in `Roster.health`."""
    shot: int = 0
    holds: str | None = None
    fate: Fate | None = None


Cast = Mapping[str, Role]
"""By name, in the order that ties go."""


class Act(NamedTuple):
    actor: str
    action: str
    target: str = ""


@dataclass(frozen=True)
class Possibility:
    """An act, or an answer to one."""

    label: str
    odds: str
    """In words. They give a foe's numbers away."""
    act: Act
    defended: bool = False


@dataclass(frozen=True)
class Possibilities:
    asked: str
    """What is being decided, which players may hear."""
    each: tuple[Possibility, ...]
    """In an order that tells nothing of which is good."""
    ranked: tuple[Possibility, ...]
    """The same, with the best first."""
    advice: str = ""


class Situation(Protocol):
    """A scene at one moment."""

    @property
    def cast(self) -> Cast:
        """Without any hold that can no longer be kept."""

    @property
    def actor(self) -> str | None:
        """None between sequences."""

    @property
    def ending(self) -> str:
        """Empty while the scene goes on."""

    def check(self) -> None:
        """Raise `InputError` unless it could begin so."""

    def notes(self, name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """How somebody stands, for the game master and for onlookers."""

    def acts(self) -> Possibilities:
        """Of the `actor`. The odds against a foe allow for the answer that it will give."""

    def idle(self) -> Act:
        """The actor's time goes on something that the rules do not cover."""

    def answers(self, act: Act) -> Possibilities | None:
        """None if its target has no say."""

    def play(self, act: Act, defended: bool, roll: Roller) -> Step[Cast]: ...


class Skirmish(Roster, Protocol):
    def situation(self, setting: Data, cast: Cast, sequence: int) -> Situation:
        """`sequence` counts from 1, and is 0 before the first."""

    def duel(self, setting: Data, a: Role, b: Role) -> tuple[float, str]:
        """The score of `a` if those two fought alone, and that in a word."""
