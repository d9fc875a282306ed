"""Solve from a position: exactly if that can be afforded, and otherwise as finely as can be."""

import math
from dataclasses import replace

import numpy as np

from solver import recommend
from solver.arrays import Floats, Ints
from solver.attrition import solve as attrition
from solver.attrition.game import Graph
from solver.attrition.lumping import merged
from solver.stochastic.game import TOLERANCE
from yomi.core.progress import Progress, silent, span
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.solving.budget import Size, allowance, finest_side
from yomi.rulesets.brawl.solving.builder import build_graph
from yomi.rulesets.brawl.solving.extent import Extent
from yomi.rulesets.brawl.solving.region import Region
from yomi.rulesets.brawl.solving.scope import Scope
from yomi.rulesets.brawl.solving.solution import Solution

_ROUGH_TOLERANCE = 5e-3
"""An approximate table is not worth iterating further."""
_ROUGH_TIE = 1e-5
"""In place of its error, which would make choices seem equal that are not."""
_WORTH_MERGING = 1 / 8
"""The share of the most for an exact answer that is spent on a graph, only to see whether it shrinks."""
_UNSEEN_ERROR = 0.005
"""Added to each estimate, for what two solves get wrong alike."""

_Boards = tuple[Graph, Ints]
"""A game whose counters are stamina, and its node for each of the region's."""


def compute(
    extent: Extent, progress: Progress = silent, *, exact: bool = False, share: float = 1
) -> Solution:
    """An approximate solution gets this `share` of the usual budget."""
    try:
        if extent.cost <= extent.most(exact=exact):
            scope = extent.whole()
            graph = build_graph(scope.region, span(progress, 0, 0.1))
            nodes = np.arange(len(graph.settlement), dtype=np.int32)
            return _solved(scope, (graph, nodes), span(progress, 0.1, 0.99))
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
    graph, tolerance = (
        scope.gauges.applied(boards[0]),
        TOLERANCE if scope.exact else _ROUGH_TOLERANCE,
    )
    solved = attrition.solve(graph, scope.horizon, tolerance, progress)
    return Solution(scope, graph, boards[1], solved._replace(error=min(solved.error, _ROUGH_TIE)))


def _estimate(payoffs: Floats, rougher: Floats) -> float:
    """How far the cells in play move in a rougher solve, and a little more, rounded up to a hundredth."""
    advice = recommend(payoffs)
    moved = float(advice.row.mix @ np.abs(payoffs - rougher) @ advice.column.mix)
    return math.ceil(100 * (moved + _UNSEEN_ERROR)) / 100
