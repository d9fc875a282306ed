"""Where each position's number is kept.

The table holds the score on arriving at a position, before the shots and the roll to stop. It is ordered
by turns left, then by the sum of the counters, then by node, then by the row player's counter. Positions
with one node and one sum cannot reach each other, so they lie side by side to be solved in SIMD lanes.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Indices
from solver.attrition.game import Graph, Horizon, Loss, loss_at, run_out_score

LANES = 8


def table_size(horizon: Horizon, nodes: int) -> int:
    """With a margin at each end, which lanes that are switched off may read."""
    return (horizon.turns + 1) * horizon.row * horizon.column * nodes + 2 * LANES


def diagonal(horizon: Horizon, total: int) -> tuple[int, int]:
    """The lowest row counter, and the number of pairs, among the counters that add up to `total`."""
    lowest = max(1, total - horizon.column)
    return lowest, min(horizon.row, total - 1) - lowest + 1


def triangle(side: int) -> int:
    return max(side, 0) * (max(side, 0) + 1) // 2


def locate(horizon: Horizon, nodes: int, turns: int, row: int, column: int) -> tuple[int, int]:
    """The index of node 0 at these counters, and the step from one node to the next."""
    lowest, width = diagonal(horizon, row + column)
    below = row + column - 2
    pairs = triangle(below) - triangle(below - horizon.row) - triangle(below - horizon.column)
    return LANES + (turns * horizon.row * horizon.column + pairs) * nodes + row - lowest, width


def locate_each(
    horizon: Horizon, nodes: int, turns: int, row: Indices, column: Indices
) -> tuple[Indices, Indices]:
    """As `locate`, for arrays of counters. Where one has run out, the answer means nothing."""
    starts, steps = _diagonals(horizon, nodes).take(row + column, axis=1, mode="clip")
    return starts + row + turns * horizon.row * horizon.column * nodes, steps


@functools.lru_cache(maxsize=8)
def _diagonals(horizon: Horizon, nodes: int) -> Indices:
    """By sum of counters: what `locate` gives with no turns left, less the row counter; and its step."""
    found = np.zeros((2, horizon.row + horizon.column + 1), np.intp)
    for total in range(2, found.shape[1]):
        found[:, total] = locate(horizon, nodes, 0, 0, total)
    return found


def expected_score(
    table: Floats, horizon: Horizon, nodes: int, target: int, turns: int, row: int, column: int, loss: Loss
) -> float:
    """The score of taking `loss` off these counters and arriving at node `target` with `turns` left."""
    total = 0.0
    for outcome in range(len(loss.chance)):
        left, right = row - loss.taken[outcome][0], column - loss.taken[outcome][1]
        if left > 0 and right > 0:
            start, step = locate(horizon, nodes, turns, left, right)
            total += loss.chance[outcome] * table[start + target * step]
        else:
            total += loss.chance[outcome] * run_out_score(left, right, loss.both_out)
    return total


class ShotLayers(NamedTuple):
    """Scores part of the way through a turn's shots, kept only while the solver can still need them.

    Layer k holds each position's score once shot k has been taken or passed up. A shot only reaches a little
    way down the counters, so each layer is a ring of the latest sums of counters.
    """

    scores: Floats
    depth: int
    """How many sums of counters each ring holds."""
    fired: NDArray[np.uint16]
    """Laid out as the table: bit k says whether shot k is worth taking at that position."""


def new_recent(graph: Graph, horizon: Horizon, lag: int) -> ShotLayers:
    """`lag` is how many sums of counters the slowest thread may be behind the fastest."""
    nodes, shots = len(graph.settlement), len(graph.shots)
    reach = max((int(np.max(loss_at(graph, loss).taken)) for loss in graph.shots[:, 0]), default=0)
    depth = min(reach + lag, horizon.row + horizon.column)
    size = shots * depth * nodes * min(horizon.row, horizon.column) + 2 * LANES
    return ShotLayers(np.zeros(size), depth, np.zeros(table_size(horizon, nodes) if shots else 0, np.uint16))


def locate_recent(
    horizon: Horizon, nodes: int, depth: int, layer: int, row: int, column: int
) -> tuple[int, int]:
    """As `locate`, in a layer."""
    lowest, width = diagonal(horizon, row + column)
    ring = layer * depth + (row + column) % depth
    return LANES + ring * nodes * min(horizon.row, horizon.column) + row - lowest, width
