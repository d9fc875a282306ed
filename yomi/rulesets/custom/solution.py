"""The values of a game from one state on: from the cache, or else by solving."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from solver import GameError
from solver.arrays import Floats
from solver.stochastic.game import payoffs
from trainer.game import Side
from yomi.core.progress import Progress
from yomi.errors import InputError
from yomi.rulesets.custom.keys.situation import ROLES
from yomi.rulesets.custom.rules import Rules, State
from yomi.rulesets.custom.space import Space
from yomi.storage import cache

VERSION = 1
"""Raise this with any change to the rules or to the numbering of positions."""
_LEAK = 1e-4
_USES = ("not offered", "spare", "needed")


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
    from solver.stochastic.needed import needed_moves
    from solver.stochastic.solve import solve

    rules, (table, over) = space.rules, space.endings()
    try:
        error, reached = solve(space.game, table, over, space.starts(), rules.stop, progress)
    except GameError as failure:
        raise InputError(str(failure), rules.scenario.source, key="rules.break_up") from None
    kinds: dict[tuple[str, str, str], int] = {}
    numbers = [
        kinds.setdefault((stage.situation, ROLES[side is not stage.attacker], move.name), len(kinds))
        for stage in space.stages
        for side in Side
        for move in rules.moves(stage, side)
    ]
    margin = max(2 * tie_margin(rules, error), 1e-12)
    found = needed_moves(space.game, table, reached, np.array(numbers, np.int32), margin)
    uses: dict[str, Any] = {}
    for (situation, role, move), use in zip(kinds, found, strict=True):
        uses.setdefault(situation, {}).setdefault(role, {})[move] = _USES[use]
    return Solution(space, table, error, uses)
