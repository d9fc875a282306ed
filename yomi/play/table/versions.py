"""A fight whose fighters may change as it goes on: each state knows which version it belongs to."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from trainer.arena import Arena, prepare
from trainer.choice import Choice
from trainer.game import Decision, Roller, Side, Step
from yomi.core.interventions import Brink
from yomi.core.protocol import Fight, Scenario
from yomi.core.section import Data
from yomi.play.arenas import fight_arena

_KEY = "fighters"
_VERSIONS_HELD = 2


class Changed(NamedTuple):
    """A state after a fighter has changed. Any other is a plain state of the first version."""

    fighters: str
    """JSON, with all of the keys of `a` and `b`."""
    state: Any


class VersionedFight:
    """The `Game` that a match plays."""

    def __init__(
        self,
        first: Fight[Any],
        solve: Callable[[Scenario], Fight[Any]] = Scenario.solve,
        *,
        asks: bool = False,
    ) -> None:
        """With `asks`, play stops at the brink of giving up or falling."""
        self.title, self.names, self.start = first.title, first.names, first.start
        self.first, self._solve, self._asks = first, solve, asks
        self._versions: dict[str, Fight[Any]] = {}

    @property
    def arena(self) -> Arena:
        def picture(state: Any) -> str:
            fight, inner = self.at(state)
            return fight_arena(fight).picture(inner)

        return replace(fight_arena(self.first), game=self, picture=picture)

    def at(self, state: Any) -> tuple[Fight[Any], Any]:
        """The version in force, and `state` as that knows it."""
        return (
            (self._version(state.fighters), state.state)
            if isinstance(state, Changed)
            else (self.first, state)
        )

    def beside(self, state: Any, inner: Any) -> Any:
        """`inner`, in the same version as `state`."""
        return state._replace(state=inner) if isinstance(state, Changed) else inner

    def within(self, state: Any, act: Callable[[Fight[Any], Any], Step[Any]]) -> Step[Any]:
        fight, inner = self.at(state)
        step = act(fight, inner)
        if self._asks and (can := fight.interventions):
            step = can.asking(step)
        return replace(step, state=self.beside(state, step.state))

    def arrived(self, state: Any) -> Any:
        """A state that was reached otherwise than by play, stopping at the brink as play does."""
        return self.within(state, lambda _, inner: Step(inner, "")).state

    def brink(self, state: Any) -> Brink | None:
        fight, inner = self.at(state)
        return can.brink(inner) if (can := fight.interventions) else None

    def over(self, state: Any) -> bool:
        return self.decision(state) is None and self.brink(state) is None

    def refitted(self, state: Any, fighters: Mapping[str, Data]) -> Changed:
        """The same moment with other fighters. Raises `InputError` if they could not be in it."""
        fight, inner = self.at(state)
        version = json.dumps(fighters, sort_keys=True)
        return Changed(version, self._version(version).load(fight.dump(inner)))

    def decision(self, state: Any) -> Decision | None:
        fight, inner = self.at(state)
        return fight.decision(inner)

    def value(self, state: Any) -> float:
        fight, inner = self.at(state)
        return fight.value(inner)

    def play(self, state: Any, a: int, b: int, roll: Roller) -> Step[Any]:
        return self.within(state, lambda fight, inner: fight.play(inner, a, b, roll))

    def at_a_seat(self, state: Any, side: Side, past: Sequence[Choice]) -> Decision:
        fight, inner = self.at(state)
        return fight.scenario.ruleset.coach(fight).at_a_seat(inner, side, past)

    def recalling(self, state: Any, past: Sequence[Choice]) -> Any:
        fight, inner = self.at(state)
        return self.beside(state, fight.scenario.ruleset.coach(fight).recalling(inner, past))

    def prepare(self, state: Any) -> None:
        prepare(*self.at(state))

    def describe(self, state: Any) -> str:
        fight, inner = self.at(state)
        return fight.describe(inner)

    def dump(self, state: Any) -> dict[str, Any]:
        fight, inner = self.at(state)
        return fight.dump(inner) | ({_KEY: json.loads(state.fighters)} if isinstance(state, Changed) else {})

    def load(self, data: Mapping[str, Any]) -> Any:
        if _KEY not in data:
            return self.first.load(data)
        version = json.dumps(data[_KEY], sort_keys=True)
        return Changed(version, self._version(version).load({k: v for k, v in data.items() if k != _KEY}))

    def _version(self, fighters: str) -> Fight[Any]:
        if fighters not in self._versions:
            first = self.first.scenario
            fight = self._solve(first.read(first.data() | json.loads(fighters)).with_source(first.source))
            self._versions = dict([*self._versions.items(), (fighters, fight)][-_VERSIONS_HELD:])
        return self._versions[fighters]
