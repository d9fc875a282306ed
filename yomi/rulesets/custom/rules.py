"""A game's rules in terms of A and B. The solver, live play and the words all read these."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from trainer.game import Side
from yomi.core.memo import remembered
from yomi.rulesets.custom.scenario import HP, Adjustment, CustomScenario, Move, Outcome

ENDLESS = 1e-6
"""The chance of a break-up that a game played to a finish is solved with, so that stalling has a value."""

Ending = Literal["", "a", "b", "draw", "stopped"]
SCORES: dict[Ending, float] = {"a": 1.0, "b": 0.0, "draw": 0.5}
WON: tuple[Ending, Ending] = ("a", "b")


class Stage(NamedTuple):
    situation: str
    attacker: Side


class Gauge(NamedTuple):
    """One side's hit points, or one of its counters."""

    side: Side
    name: str
    most: int

    @property
    def key(self) -> str:
        return f"{self.side.key}.{self.name}"


class State(NamedTuple):
    stage: Stage
    levels: tuple[int, ...]
    """Of each gauge. With hit points, those come first, so that a `Side` is an index."""
    turns: int = 0
    """How many are left, if there is a limit."""
    ending: Ending = ""

    def at(self, gauge: int, level: int) -> "State":
        return self._replace(levels=(*self.levels[:gauge], level, *self.levels[gauge + 1 :]))


class Result(NamedTuple):
    """One thing that may come of a pair of moves."""

    chance: float
    changes: tuple[tuple[int, Adjustment], ...]
    """Each with the index of its gauge."""
    stage: Stage
    ending: Ending


class Rules:
    def __init__(self, scenario: CustomScenario) -> None:
        self.scenario, self.names, self.rulings = scenario, scenario.names, scenario.rules
        players = list(zip(Side, scenario.fighters, strict=True))
        self.has_hp = bool(scenario.a.hp)
        gauges = {Gauge(side, HP, own.max_hp or own.hp): own.hp for side, own in players if own.hp}
        for name, counter in scenario.counters.items():
            gauges |= {Gauge(side, name, counter.max): own.counters.get(name, 0) for side, own in players}
        self.gauges = tuple(gauges)
        self.index = {(gauge.side, gauge.name): k for k, gauge in enumerate(gauges)}
        stage = Stage(scenario.start, Side.of(scenario.attacker))
        self.start = State(stage, tuple(gauges.values()), self.rulings.turns or 0)
        self.stop = self.rulings.break_up if self.rulings.timed else ENDLESS
        self.on_time = self.rulings.scoring if self.has_hp else "draw"
        self.results = remembered(self._results)

    def moves(self, stage: Stage, side: Side) -> tuple[Move, ...]:
        situation = self.scenario.situations[stage.situation]
        return situation.attacker if side is stage.attacker else situation.defender

    def offered(self, state: State, side: Side) -> tuple[str, ...]:
        return tuple(
            move.name
            for move in self.moves(state.stage, side)
            if all(state.levels[self.index[side, name]] >= level for name, level in move.needs.items())
        )

    def cells(self, stage: Stage) -> Iterator[tuple[Result, ...]]:
        """The results of every pair of moves, on offer or not, with A's as the rows."""
        for a in self.moves(stage, Side.A):
            for b in self.moves(stage, Side.B):
                yield self.results(stage, a.name, b.name)

    def every_result(self, *stages: Stage) -> Iterator[Result]:
        return (each for stage in stages for cell in self.cells(stage) for each in cell)

    def results_of(self, stage: Stage, side: Side, move: str, replies: Iterable[str]) -> Iterator[Result]:
        for reply in replies:
            yield from self.results(stage, *((reply, move) if side else (move, reply)))

    def damage(self, result: Result, side: Side) -> float:
        """What `side` takes on average; below 0 if it heals."""
        change = dict(result.changes).get(side) if self.has_hp else None
        return -sum(amount * chance for amount, chance in change.chances.items()) if change else 0.0

    def stages(self, first: Stage) -> list[Stage]:
        """Those that outcomes lead to from `first`, whatever the moves need."""
        found = [first]
        for stage in found:
            after = {each.stage: None for each in self.every_result(stage) if not each.ending}
            found += [each for each in after if each not in found]
        return found

    def shifted(self, state: State, gauge: int, amount: int) -> State:
        return state.at(gauge, min(max(state.levels[gauge] + amount, 0), self.gauges[gauge].most))

    def knockout(self, levels: tuple[int, ...]) -> Ending:
        if not self.has_hp or all(levels[:2]):
            return ""
        return "a" if levels[Side.A] else "b" if levels[Side.B] else "draw"

    def time_score(self, a: Any, b: Any) -> Any:
        """A's score if play stops with these hit points, which may be arrays."""
        if self.on_time == "draw":
            return 0.5
        if self.on_time == "lead":
            return 0.5 + np.sign(a - b) / 2
        return 0.5 + (a / self.gauges[Side.A].most - b / self.gauges[Side.B].most) / 2

    def score(self, state: State) -> float:
        """Of a game that is over."""
        if state.ending in SCORES:
            return SCORES[state.ending]
        return float(self.time_score(*(*state.levels, 0, 0)[:2]))

    def may_draw(self) -> bool:
        """Whether time, an outcome or a blow to both sides could leave no winner."""
        return self.rulings.timed or any(
            each.ending == "draw"
            or sum(self.gauges[gauge].name == HP and change.sign < 0 for gauge, change in each.changes) > 1
            for each in self.every_result(*self.stages(self.start.stage))
        )

    def health(self, state: State, side: Side) -> float:
        return state.levels[side] / self.gauges[side].most if self.has_hp else 1.0

    def _results(self, stage: Stage, a: str, b: str) -> tuple[Result, ...]:
        picks = (a, b) if stage.attacker is Side.A else (b, a)
        draw = self.scenario.situations[stage.situation].draw(*picks)
        total = math.fsum(outcome.chance for outcome in draw)
        return tuple(self._result(stage, outcome, total) for outcome in draw if outcome.chance)

    def _result(self, stage: Stage, outcome: Outcome, total: float) -> Result:
        attacker, defender = stage.attacker, stage.attacker.other
        roles = (attacker, outcome.attacker), (defender, outcome.defender)
        changes = {
            self.index[side, name]: each for side, own in roles for name, each in own.items() if each.dice
        }
        endings: dict[str | None, Ending] = {
            "attacker": WON[attacker],
            "defender": WON[defender],
            "draw": "draw",
        }
        after = Stage(outcome.next or stage.situation, defender if outcome.swap else attacker)
        return Result(
            outcome.chance / total, tuple(sorted(changes.items())), after, endings.get(outcome.wins, "")
        )
