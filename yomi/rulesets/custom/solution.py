"""The positions that a game can reach from one state, and their values: from the cache, or by solving."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver import GameError
from solver.arrays import Floats, Ints
from solver.runtime import has_compiler
from solver.stochastic.game import ArrayGame, Branch, Builder, Shift, payoffs
from trainer.game import Side
from yomi.core.progress import Progress
from yomi.errors import InputError, TooLargeError
from yomi.rulesets.custom.rules import SCORES, Result, Rules, State
from yomi.rulesets.custom.scenario import HP, ROLES
from yomi.storage import cache

MAX_POSITIONS = 30_000_000
MAX_OUTCOMES = 10_000_000_000
"""Over all positions; a few minutes of work."""
_WIDEST = 5_000_000
_IN_NUMPY = 2_000_000, 50_000_000, 500_000
"""Those three without the compiler: about half a minute of work, in the memory that a browser allows."""
VERSION = 1
"""Raise this with any change to the rules or to the numbering of positions."""
_LEAK = 1e-4
_USES = ("not offered", "spare", "needed")


class Space:
    """The positions reachable from `root`, counted first and then numbered for the solver.

    Its axes are the turns left and then the gauges. The three endings follow the last position.
    """

    def __init__(self, rules: Rules, root: State) -> None:
        self.rules, self.root = rules, root
        self.stages = rules.stages(root.stage)
        self._nodes = {stage: node for node, stage in enumerate(self.stages)}
        amounts: list[set[int]] = [set() for _ in rules.gauges]
        results = rules.every_result(*self.stages)
        for gauge, change in {change for each in results if not each.ending for change in each.changes}:
            amounts[gauge] |= change.chances.keys()
        self.axes = [range(root.turns + 1), *map(self._levels, range(len(amounts)), amounts)]
        self.size = math.prod(map(len, self.axes)) * len(self.stages)

    def _levels(self, gauge: int, amounts: set[int]) -> range:
        """Damage that comes in hundreds needs a level for each hundred. Any below 0 stands for 0."""
        now, (_, name, most) = self.root.levels[gauge], self.rules.gauges[gauge]
        falls, top = min(amounts, default=0) < 0, most if max(amounts, default=0) > 0 else now
        unit = math.gcd(*amounts, top - now, now if falls and name != HP else 0) or 1
        return range(-(-now % unit) if falls else now, top + 1, unit)

    def position(self, state: State) -> int | None:
        if state.stage not in self._nodes:
            return None
        position = 0
        for axis, level in zip(self.axes, (state.turns, *state.levels), strict=True):
            if level not in axis:
                return None
            position = position * len(axis) + axis.index(level)
        return position * len(self.stages) + self._nodes[state.stage]

    def check(self) -> None:
        """Refuse a game that is too large, saying what makes it so."""
        positions, outcomes, at_once = (MAX_POSITIONS, MAX_OUTCOMES, _WIDEST) if has_compiler() else _IN_NUMPY
        if self.size > positions:
            factors: dict[str, int] = defaultdict(lambda: 1)
            for name, axis in zip(("turns", *(g.name for g in self.rules.gauges)), self.axes, strict=True):
                factors[name] *= len(axis)
            counts = [f"{count:,} for {name}" for name, count in factors.items() if count > 1]
            counters = {name: count for name, count in factors.items() if name not in (HP, "turns")}
            longest = max(counters, key=counters.__getitem__, default="")
            mends = {
                "Lower the hit points, or make them and all damage multiples of 5 or 10": factors[HP],
                "Lower the limit on turns": factors["turns"],
                f"Use fewer counters, or lower the maximum of {longest}": math.prod(counters.values()),
            }
            mend = max(mends, key=mends.__getitem__)
            raise TooLargeError(
                f"has {self.size:,} positions, and the limit is {positions:,}: "
                f"{' × '.join(counts)} × {len(self.stages):,} for situations and roles. {mend}.",
                self.rules.scenario.source,
            )
        ways = {stage: sum(map(self._ways, self.rules.every_result(stage))) for stage in self.stages}
        widest = max(ways, key=ways.__getitem__)
        if ways[widest] > at_once or sum(ways.values()) * self.size // len(ways) > outcomes:
            raise TooLargeError(
                f"can turn out in {ways[widest]:,} ways, which is too many for a game of {self.size:,} "
                "positions. Use smaller dice, fewer in one outcome, or fewer hit points.",
                self.rules.scenario.source,
                key=f"situations.{widest.situation}.outcomes",
            )

    @cached_property
    def game(self) -> ArrayGame:
        rules, builder = self.rules, Builder([len(axis) for axis in self.axes])
        for stage in self.stages:
            needs = []
            for side in Side:
                for move in rules.moves(stage, side):
                    needs.append(0)
                    for gauge, axis in zip(rules.gauges, self.axes[1:], strict=True):
                        need = move.needs.get(gauge.name, 0) if gauge.side is side else 0
                        needs.append(len(range(axis.start, need, axis.step)) if need else 0)
            rows, columns = (len(rules.moves(stage, side)) for side in Side)
            builder.add(rows, columns, (map(self._branch, cell) for cell in rules.cells(stage)), needs)
        return builder.game()

    def endings(self) -> tuple[Floats, NDArray[np.bool_]]:
        """A's score if play ends at each position, and where it must."""
        turns, hp = len(self.axes[0]), self.axes[1:3] if self.rules.has_hp else [range(1, 2)] * 2
        a, b = np.array(hp[0])[:, None, None], np.array(hp[1])[:, None]
        out = (a <= 0) | (b <= 0)
        scores, over = np.empty(self.size + len(SCORES)), np.ones(self.size + len(SCORES), np.bool_)
        scores[self.size :] = list(SCORES.values())
        shape = turns, len(hp[0]), len(hp[1]), -1
        knockouts = 0.5 + (a > 0) / 2 - (b > 0) / 2
        scores[: self.size].reshape(shape)[:] = np.where(out, knockouts, self.rules.time_score(a, b))
        over[: self.size].reshape(shape)[1 if self.root.turns else 0 :] = out
        return scores, over

    def starts(self) -> Ints:
        """The root, and then the same with every other pair of hit points."""
        root = self.position(self.root)
        assert root is not None
        others = np.array(root)
        for levels, stride in self.game.axes[1 : 3 if self.rules.has_hp else 1, :2].tolist():
            others = np.add.outer(others, (np.arange(levels) - root // stride % levels) * stride)
        return np.append(root, others).astype(np.int32)

    def _branch(self, result: Result) -> Branch:
        if result.ending:
            return result.chance, list(SCORES).index(result.ending) - len(SCORES), ()
        clock: list[Shift] = [(0, {-1: 1.0})] if self.root.turns else []
        shifts = [(gauge + 1, self._steps(gauge, change.chances)) for gauge, change in result.changes]
        return result.chance, self._nodes[result.stage], clock + shifts

    def _steps(self, gauge: int, chances: Mapping[int, float]) -> dict[int, float]:
        """Rolls that cross the whole axis are all one."""
        axis, steps = self.axes[gauge + 1], defaultdict(list)
        for amount, chance in chances.items():
            steps[min(max(amount // axis.step, 1 - len(axis)), len(axis) - 1)].append(chance)
        return {step: math.fsum(own) for step, own in steps.items()}

    def _ways(self, result: Result) -> int:
        ways = (min(len(change.chances), len(self.axes[gauge + 1])) for gauge, change in result.changes)
        return 1 if result.ending else math.prod(ways)


@dataclass(frozen=True, eq=False)
class Solution:
    space: Space
    table: Floats
    error: float
    uses: dict[str, dict[str, dict[str, str]]]
    """[situation][role][move]: "not offered", "spare" or "needed", wherever play can get to from the root."""

    def serves(self, state: State) -> bool:
        position = self.space.position(state)
        return position is not None and not math.isnan(self.table[position])

    def payoffs(self, state: State) -> Floats:
        position = self.space.position(state)
        assert position is not None
        return payoffs(self.space.game, self.table, position).clip(0.0, 1.0)


def tie_margin(rules: Rules, error: float) -> float:
    """How close two payoffs must be to count as equal.

    What a side gives away in one turn it may give away in every turn. Were the margin the whole error, a
    runner who must break cover once in a thousand turns could be told to hide for ever.
    """
    return min(error, _LEAK * max(rules.stop, 1 / (rules.rulings.turns or math.inf)))


def solution_for(rules: Rules, state: State, progress: Progress, *, keep: bool) -> Solution:
    space = Space(rules, state)
    space.check()
    # Lists keep the order of the moves, where the key would sort a table.
    situations = list(rules.scenario.data()["situations"].items())
    key = cache.cache_key("custom", VERSION, situations, rules.gauges, rules.stop, rules.on_time, state)
    for stored in cache.stored(key):
        if arrays := stored.arrays():
            return Solution(space, arrays["table"], **stored.notes)
    solution = _solve(space, progress)
    if keep:
        cache.store(key, {"table": solution.table}, {"error": solution.error, "uses": solution.uses})
    progress(1.0)
    return solution


def _solve(space: Space, progress: Progress) -> Solution:
    from solver.stochastic.solve import needed_moves, solve

    rules, (table, over) = space.rules, space.endings()
    try:
        solved = solve(space.game, table, over, space.starts(), rules.stop, progress)
    except GameError as failure:
        raise InputError(str(failure), rules.scenario.source, key="rules.break_up") from None
    kinds: dict[tuple[str, str, str], int] = {}
    numbers = [
        kinds.setdefault((stage.situation, ROLES[side is not stage.attacker], move.name), len(kinds))
        for stage in space.stages
        for side in Side
        for move in rules.moves(stage, side)
    ]
    margin = max(2 * tie_margin(rules, solved.error), 1e-12)
    found = needed_moves(
        space.game, table, solved, np.array(numbers, np.int32), margin, lambda: progress(1.0)
    )
    uses: dict[str, Any] = {}
    for (situation, role, move), use in zip(kinds, found, strict=True):
        uses.setdefault(situation, {}).setdefault(role, {})[move] = _USES[use]
    return Solution(space, table, solved.error, uses)
