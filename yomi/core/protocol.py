"""The only way to a rule set: its scenario's keys, its solved fights, and all that is said of them.

The three types here name each other, so they share a file.
"""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from pydantic import PrivateAttr

from solver import NormalForm
from trainer.game import Game, Side, State
from yomi.core.answer import Answer, OddsSheet
from yomi.core.coaching import Coach
from yomi.core.designing import Designing
from yomi.core.fields import NameOrNone, read_word
from yomi.core.form import Form
from yomi.core.interventions import Interventions
from yomi.core.melee import Melee
from yomi.core.progress import Progress, silent
from yomi.core.scene import Scene
from yomi.core.section import Section, merged, nested, option_for
from yomi.core.skirmish import Skirmish
from yomi.errors import InputError, blaming

SYSTEMS = ("brawl", "fisticuffs", "custom")
"""The registered rule sets. Each is a folder of `yomi/rulesets` whose `ruleset.py` defines `RULESET`."""


class _Named(Protocol):
    @property
    def name(self) -> str | None: ...


class Scenario(Section):
    """Two fighters, where they stand and the rulings in force."""

    SYSTEM: ClassVar[str]
    """The value of the file's `system` key."""

    system: str = "brawl"
    title: NameOrNone = None
    _source: str = PrivateAttr("")
    _options: Mapping[str, str] = PrivateAttr({})

    @property
    def ruleset(self) -> "RuleSet[Any, Any]":
        return ruleset(self.SYSTEM)

    @property
    def source(self) -> str:
        """The file or bundled name that this came from, for messages."""
        return self._source

    def source_of(self, key: str) -> str:
        """The option that gave a dotted key its value, or else `source`."""
        return option_for(key, self._options) or self.source

    @property
    def fighters(self) -> tuple[_Named, _Named]:
        raise NotImplementedError

    @property
    def names(self) -> tuple[str, str]:
        """What to call A and B. The two always differ."""
        a, b = (fighter.name or letter for fighter, letter in zip(self.fighters, "AB", strict=True))
        return (f"{a} A", f"{b} B") if a == b else (a, b)

    @property
    def heading(self) -> str:
        return self.title or " against ".join(self.names)

    @property
    def score_is_chance(self) -> bool:
        """Whether A either succeeds or fails, with nothing between."""
        return False

    def solve(self, progress: Progress = silent, *, exact: bool = False) -> "Fight[Any]":
        """Solve the fight, or fetch it from the cache. `exact` forbids approximating a very large one."""
        fight: Fight[Any] = self.ruleset.solve(self, progress, exact=exact)
        return fight

    def study(self, progress: Progress = silent, *, exact: bool = False) -> "Fight[Any]":
        """As `solve`, for someone who can wait for the best answer where that gives a quick estimate."""
        fight: Fight[Any] = self.ruleset.study(self, progress, exact=exact)
        return fight

    def changed(self, settings: Mapping[str, object]) -> Self:
        """A copy with dotted keys set, as if the file were edited: {"b.disarmed": True}. None unsets."""
        data = self.data()
        for key, value in settings.items():
            data = merged(data, self.fold(nested(key, value)))
        return self.read(data).with_source(self.source)

    def with_source(self, source: str, options: Mapping[str, str] | None = None) -> Self:
        """`options` has the option that set each dotted key that did not come from `source`."""
        copy = self.model_copy()
        copy._source, copy._options = source, options or {}
        return copy

    def to_toml(self) -> str:
        """A scenario file that needs nothing else to be read back."""
        from yomi.core.toml_writing import toml_of

        return toml_of(self.data())


class Fight(Game[State], Protocol[State]):
    """A `Game` made from a scenario. Asked about a state that it has not solved, it solves more."""

    @property
    def scenario(self) -> Scenario: ...

    @property
    def sealed(self) -> bool:
        """Whether any decision is secret. If none is, nobody has a habit or reads one."""

    @property
    def interventions(self) -> Interventions[State] | None:
        """What can be done to the fight from outside its decisions; None if nothing can."""

    def caveat(self, state: State) -> str:
        """What the values at `state` leave out. Empty unless they are approximate."""

    def carried_on(self, state: State) -> State | None:
        """`state` with the fight going on, if it was only broken up. Otherwise None."""

    def scene(self, state: State) -> Scene: ...

    def facts(self, state: State) -> Mapping[str, str]:
        """What a game master may overrule at `state`, with its present value: {"a.hp": "9", ...}."""

    def overrule(self, state: State, key: str, value: str) -> State:
        """`state` with one of its `facts` changed. Raises `InputError` if that is impossible."""

    def dump(self, state: State) -> dict[str, Any]:
        """`state` as JSON data. Saved tables hold this, so later releases must keep reading it."""

    def load(self, data: Mapping[str, Any]) -> State:
        """The state that `dump` wrote. Raises `InputError` if `data` is not a state of this fight."""


def interventions_of(fight: Fight[State]) -> Interventions[State]:
    """The fight's interventions. Raises `InputError` if its rule set has none."""
    if fight.interventions is None:
        raise InputError("That is for brawls only. In this fight, change the numbers instead.")
    return fight.interventions


class Report(Protocol):
    """What `yomi solve` says of one state."""

    @property
    def value(self) -> float:
        """A's expected score with best play."""

    def answer(self) -> Answer: ...

    def to_json(self) -> dict[str, Any]: ...


class Odds(Protocol):
    """What `yomi odds` says."""

    def sheet(self) -> OddsSheet: ...

    def to_json(self) -> dict[str, Any]: ...


Keys = TypeVar("Keys", bound=Scenario)
Solved = TypeVar("Solved", bound=Fight[Any])


class RuleSet(ABC, Generic[Keys, Solved]):
    """One system of rules. Its module loads for every command, so its methods import what they need."""

    title: str
    """As a menu shows it: "Brawl"."""
    keys: type[Keys]

    def form(self) -> Form:
        """How the page asks for the keys. With the plain one, every key still has a field."""
        return Form()

    @abstractmethod
    def solve(
        self, scenario: Keys, progress: Progress = silent, *, exact: bool = False, keep: bool = True
    ) -> Solved:
        """Without `keep`, nothing need be cached: trial variants would push out fights that get played."""

    def study(self, scenario: Keys, progress: Progress = silent, *, exact: bool = False) -> Solved:
        """See `Scenario.study`."""
        return self.solve(scenario, progress, exact=exact)

    def from_table(self, table: NormalForm) -> Keys | None:
        """A fight whose moves deal the damage in `table`; None if the moves are not the user's to choose."""
        return None

    def designing(self) -> Designing[Keys]:
        return Designing()

    def cost(self, scenario: Keys, *, exact: bool = False) -> int:
        """The work and memory that solving takes, counted in positions; 0 if it is always small."""
        return 0

    def coach(self, fight: Solved) -> Coach[Any]:
        return Coach(fight)

    def motives(self) -> Mapping[str, str]:
        """What a character may want besides winning, each with words to follow "wants"."""
        return {}

    def melee(self) -> Melee | None:
        """None if its fights are only ever between two, who stay as they began."""
        return None

    def skirmish(self) -> Skirmish | None:
        """For a rule set whose encounters are not fought in pairs."""
        return None

    def odds(self, scenario: Keys) -> Odds | None:
        """The chance of every roll at the start, if moves are rolled for. Nothing is solved."""
        return None

    def footing(self, fight: Solved, side: Side) -> Mapping[tuple[int, int], float]:
        """The opening score of `side` on each square of the map, by row and column."""
        return {}

    @abstractmethod
    def report(self, fight: Solved, state: Any = None, *, simulate: bool = True, seed: int = 0) -> Report:
        """The report at `state` or at the start. `simulate` adds a forecast, if the rule set has one."""


def ruleset(system: object) -> RuleSet[Any, Any]:
    """The rule set that a file's `system` key names."""
    with blaming(key="system"):
        name = read_word(system, SYSTEMS)
    found: RuleSet[Any, Any] = importlib.import_module(f"yomi.rulesets.{name}.ruleset").RULESET
    return found


def scenario_type(system: object) -> type[Scenario]:
    keys: type[Scenario] = ruleset(system).keys
    return keys
