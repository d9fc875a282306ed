"""The game as it would be if both knew the type, for every type in one solve."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.attrition import solve as attrition
from solver.attrition.game import Graph
from solver.attrition.table import locate
from solver.hidden.game import HiddenGame, Singles
from solver.hidden.rows import blocks, row_count

TOLERANCE = 1e-6


class Known(NamedTuple):
    """Rows are those of `solver.hidden.rows`."""

    scores: Singles
    """[row, node, type]: the score on arrival."""
    fired: NDArray[np.uint16]
    """[row, node, type]: bit k says whether shot k is worth taking. Empty if the game has no shots."""


def solve_known(game: HiddenGame, progress: Callable[[float], None] = lambda done: None) -> Known:
    graph, horizon, types = game.graph, game.horizon, len(game.prior)
    live, nodes = len(graph.pattern), np.arange(len(graph.settlement))
    places = np.where(nodes < live, nodes + live * np.arange(types)[:, None], nodes + live * (types - 1))
    copies = _side_by_side(game, places.astype(np.int32))
    solved, count = attrition.solve(copies, horizon, TOLERANCE, progress), len(copies.settlement)
    scores = np.zeros((row_count(horizon) + 1, len(nodes), types), np.float32)
    fired = np.zeros(scores.shape if len(graph.shots) else 0, np.uint16)
    for block in blocks(horizon):
        first, width = locate(horizon, count, block.turns, *block.counters[0].tolist())
        entries = first + places.T * width + np.arange(width).reshape(-1, 1, 1)
        scores[block.rows] = game.own(solved.table[entries])
        if len(graph.shots):
            fired[block.rows] = solved.fired[entries]
    return Known(scores, fired)


def _side_by_side(game: HiddenGame, places: NDArray[np.int32]) -> Graph:
    """A copy of the graph for each type, with the final nodes shared. `places` is [type, node]."""
    graph, types, live = game.graph, len(game.prior), len(game.graph.pattern)
    copy = np.arange(types, dtype=np.int32)[:, None]
    firsts = graph.first_option[:-1] + copy * np.int32(len(graph.target))
    return graph._replace(
        pattern=(graph.pattern + copy * np.int32(len(graph.real))).ravel(),
        wins=np.concatenate(game.wins),
        real=np.tile(graph.real, (types, 1, 1)),
        first_option=np.append(firsts, np.int32(types * len(graph.target))),
        target=places[:, graph.target].ravel(),
        loss=np.tile(graph.loss, types),
        settlement=np.concatenate([np.tile(graph.settlement[:live], (types, 1)), graph.settlement[live:]]),
    )
