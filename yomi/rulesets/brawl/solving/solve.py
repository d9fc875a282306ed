"""Get the solution for a position: from the cache, or by solving it as exactly as can be afforded."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from solver import recommend
from solver.arrays import Floats, Ints
from solver.attrition import solve as attrition
from solver.attrition.game import Graph
from solver.attrition.lumping import merged
from solver.stochastic.game import TOLERANCE
from yomi.core.progress import Progress, silent, span
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import Action, Position, Stance
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.boards import Region, build_graph
from yomi.rulesets.brawl.solving.budget import Extent, Size, allowance, finest_side
from yomi.rulesets.brawl.solving.gauge import Gauges, StaminaGauge
from yomi.rulesets.brawl.solving.solution import Scope, Solution
from yomi.storage import cache

VERSION = 3
"""Raise this with any change to the rules, the numbering of boards or the layout of the table."""

_ROUGH_TOLERANCE = 5e-3
"""An approximate table is not worth iterating further."""
_ROUGH_TIE = 1e-5
"""In place of its error, which would make choices seem equal that are not."""
_WORTH_MERGING = 1 / 8
"""The share of the most for an exact answer that is spent on a graph, only to see whether it shrinks."""
_MERGING_COST, _NO_WAIT = 100, 200_000
"""For each node; and a cost that nobody notices. A mirror image, as of a straight cliff, halves the solve."""
_UNSEEN_ERROR = 0.005
"""Added to each estimate, for what two solves get wrong alike."""

_Boards = tuple[Graph, Ints]
"""A game whose counters are stamina, and its node for each of the region's."""


def solution_for(
    rules: Rules, position: Position, progress: Progress, *, exact: bool, keep: bool
) -> Solution:
    key = rules_key(rules)
    # An approximate one is kept for its own position alone, so that no other's answer is given for that.
    own_key = cache.cache_key(key, position)
    if found := _fetch(key, rules, position) or (None if exact else _fetch(own_key, rules, position)):
        return found
    solution = compute(Extent.around(rules, position), progress, exact=exact)
    if keep:
        _keep(key if solution.scope.exact else own_key, solution)
    progress(1.0)
    return solution


def cost_of(scenario: BrawlScenario, *, exact: bool) -> int:
    """The work and memory that solving takes at most, counted in positions."""
    rules = Rules(scenario)
    extent = Extent.around(rules, rules.start)
    return extent.cost if exact or extent.affordable else extent.most(exact=False)


def compute(
    extent: Extent, progress: Progress = silent, *, exact: bool = False, share: float = 1
) -> Solution:
    """An approximate solution gets this `share` of the usual budget."""
    try:
        if extent.cost <= extent.most(exact=exact):
            scope = extent.whole()
            graph = build_graph(scope.region, span(progress, 0, 0.1))
            boards = graph, np.arange(len(graph.settlement), dtype=np.int32)
            if len(graph.settlement) * _MERGING_COST <= max(_NO_WAIT, extent.cost / 20):
                boards = merged(graph, extent.position.rounds)
            return _solved(scope, boards, span(progress, 0.1, 0.99))
        return _too_large(extent, progress, exact, int(share * allowance(extent)))
    except MemoryError:
        raise TooLargeError(
            "needs more memory than is free. Shrink the map, the number of props or the hit points.",
            extent.rules.scenario.source or "the brawl",
        ) from None


def _too_large(extent: Extent, progress: Progress, exact: bool, cost: int) -> Solution:
    built: dict[Region, _Boards] = {}

    def boards(scope: Scope, progress: Progress) -> _Boards:
        if scope.region not in built:
            built[scope.region] = merged(build_graph(scope.region, progress), extent.position.rounds)
        return built[scope.region]

    most = extent.most(exact=exact)
    full = extent.placements, len(extent.props)
    size = None if exact else Size.within(extent, cost)
    needed = size and (size.placements, size.pools) == full
    if needed or extent.graph_cost(*full) <= _WORTH_MERGING * most:
        scope = extent.whole()
        graph, _ = boards(scope, span(progress, 0, 0.1))
        if len(graph.settlement) * extent.node_cost(extent.gauges.counts) <= most:
            return _solved(scope, built[scope.region], span(progress, 0.1, 0.99))
    if size is None:
        raise extent.refusal("is too large to solve exactly")
    scope = size.scope(extent)
    graph, _ = boards(scope, span(progress, 0.1, 0.2))
    spare = cost - extent.graph_cost(size.placements, size.pools)
    size = size._replace(side=max(size.side, finest_side(extent, len(graph.settlement), spare)))
    scope = replace(scope, gauges=extent.gauges.coarsened(extent.rules, size.side))
    check = size.rougher(extent, scope).scope(extent)
    rough = _solved(check, boards(check, span(progress, 0.2, 0.25)), span(progress, 0.25, 0.4))
    doubtful = rough.payoffs(extent.position)
    del rough
    solution = _solved(scope, built[scope.region], span(progress, 0.4, 0.99))
    return replace(solution, estimate=_estimate(solution.payoffs(extent.position), doubtful))


def _solved(scope: Scope, boards: _Boards, progress: Progress) -> Solution:
    graph = scope.gauges.applied(boards[0])
    tolerance = TOLERANCE if scope.exact else _ROUGH_TOLERANCE
    solved = attrition.solve(graph, scope.horizon, tolerance, progress)
    return Solution(scope, graph, boards[1], solved._replace(error=min(solved.error, _ROUGH_TIE)))


def _estimate(payoffs: Floats, rougher: Floats) -> float:
    """How far the cells in play move in a rougher solve, and a little more, rounded up to a hundredth."""
    advice = recommend(payoffs)
    moved = float(advice.row.mix @ np.abs(payoffs - rougher) @ advice.column.mix)
    return math.ceil(100 * (moved + _UNSEEN_ERROR)) / 100


def rules_key(rules: Rules) -> str:
    """Everything that values depend on, and nothing that is only a name or a part of the position."""
    terrain, rulings = rules.terrain, rules.rulings
    painted = {mark: each for mark, each in terrain.legend.items() if mark in "".join(terrain.rows)}
    return cache.cache_key(
        "brawl",
        VERSION,
        rules.bodies,
        [rules.win_chances(action, action, 0) for action in Action],
        [(f.rank, f.punch, f.weapon.damage if f.weapon else None) for f in rules.fighters],
        [(f.trick, f.wrench, f.blows, f.holds_fast, f.formless, f.safe_at_edge) for f in rules.fighters],
        [(shot.side, shot.hit, shot.damage) for shot in rules.shots],
        rules.item.worth if rules.item else None,
        rules.reach,
        [row.replace("A", ".").replace("B", ".") for row in terrain.rows],
        {mark: (each.kind, each.damage, each.reusable) for mark, each in painted.items()},
        (terrain.landing, terrain.slam, rulings.fall),
        (rules.stop, bool(rulings.rounds), rulings.on_break_up),
        (rulings.equal_stats, rulings.climber_wins_ties, rulings.small_wins_grabs),
    )


def _keep(key: str, solution: Solution) -> None:
    scope, (table, error, fired) = solution.scope, solution.solved
    arrays: dict[str, Any] = {
        "squares": scope.region.squares,
        "nodes": solution.nodes,
        "table": table,
        "fired": fired,
    }
    notes = {
        "root": scope.root[:4],
        "gear": (scope.region.kits, scope.region.pools),
        "gauges": scope.gauges,
        "ground": (scope.radius, scope.window),
        "error": error,
        "estimate": solution.estimate,
    }
    cache.store(key, arrays | solution.graph._asdict(), notes)


def _fetch(key: str, rules: Rules, position: Position) -> Solution | None:
    for stored in cache.stored(key):
        if (outline := stored.arrays("squares")) is None:
            continue
        notes = stored.notes
        placements = tuple(((r, c), (s, d)) for r, c, s, d in outline["squares"].tolist())
        (a, b, height), gear, hp, rounds = notes["root"]
        scope = Scope(
            Region(rules, placements, *map(tuple, notes["gear"])),
            Position(Stance(tuple(a), tuple(b), height), gear, tuple(hp), rounds),
            Gauges(*(StaminaGauge(*gauge) for gauge in notes["gauges"])),
            *notes["ground"],
        )
        if scope.serves(position) and (arrays := stored.arrays()):
            graph = Graph(*(arrays[name] for name in Graph._fields))
            solved = attrition.SolvedTable(arrays["table"], notes["error"], arrays["fired"])
            return Solution(scope, graph, arrays["nodes"], solved, notes["estimate"])
    return None
