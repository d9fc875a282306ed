"""What front ends know of a solved fight, whichever rule set it follows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from trainer.game import Game, State

if TYPE_CHECKING:
    from yomi.scenario.model import Scenario


@dataclass(frozen=True)
class Standing:
    """How one fighter is doing."""

    name: str
    health: float
    """From 1 (fresh) to 0 (out), for a bar."""
    summary: str
    """The numbers behind the bar: "9/12 hp", or "22 wounds, shot 5"."""
    notes: tuple[str, ...] = ()
    """Anything else worth a glance: "disarmed", "daze 2 until the next action"."""


@dataclass(frozen=True)
class Scene:
    """A state, ready to draw."""

    fighters: tuple[Standing, Standing]
    rows: tuple[str, ...] = ()
    """The map in a scenario file's characters, with A and B where they now stand. Empty without a map."""
    legend: tuple[str, ...] = ()
    """What the map's characters mean: "s statue (prop, d6)"."""
    notes: tuple[str, ...] = ()
    """What concerns the whole fight: "3 exchanges left", or that the answer is approximate."""


class Fight(Game[State], Protocol[State]):
    """A `Game` made from a scenario. Asked about a state that it has not solved, it solves more."""

    @property
    def scenario(self) -> "Scenario": ...

    def scene(self, state: State) -> Scene: ...

    def facts(self, state: State) -> Mapping[str, str]:
        """What a game master may overrule at `state`, with its present value: {"a.hp": "9", ...}."""

    def overrule(self, state: State, key: str, value: str) -> State:
        """`state` with one of its `facts` changed. Raises `InputError` if that is impossible."""

    def dump(self, state: State) -> dict[str, Any]:
        """`state` as JSON data. Saved tables hold this, so later releases must keep reading it."""

    def load(self, data: Mapping[str, Any]) -> State:
        """The state that `dump` wrote. Raises `InputError` if `data` is not a state of this fight."""
