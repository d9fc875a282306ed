"""Find the moves that best play can do without, in compiled code."""

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Ints
from solver.stochastic.game import NEEDED, SPARE, ArrayGame
from solver.stochastic.turn import Work, bracket, gather, kernel, new_work, routine


def mark_needed(
    game: ArrayGame, table: Floats, among: NDArray[np.bool_], kinds: Ints, margin: float, found: Ints
) -> None:
    """Raise each kind's entry in `found` to the most that it comes to; see `solve.needed_moves`."""
    _scan(game, new_work(game), table, among, kinds, margin, found)


@kernel
def _scan(
    game: ArrayGame,
    work: Work,
    table: Floats,
    among: NDArray[np.bool_],
    kinds: Ints,
    margin: float,
    found: Ints,
) -> None:
    offered = work.outcomes.offered
    for position in range(len(among)):
        if not among[position]:
            continue
        node = position % len(game.nodes)
        own = kinds[game.nodes[node, 2] : game.nodes[node, 2] + game.nodes[node, 0] + game.nodes[node, 1]]
        settled = True
        for kind in own:
            settled &= found[kind] == NEEDED
        if settled:
            continue
        rows, columns, _ = gather(game, work, table, position)
        value = _without(work, rows, columns, own, found, rows, rows, margin)
        for k in range(rows + columns):
            found[own[offered[k]]] = max(found[own[offered[k]]], SPARE)
        for first, end in ((0, rows), (rows, rows + columns)):
            kept = True
            for k in range(first, end):
                kept &= found[own[offered[k]]] == NEEDED
            if kept or abs(_without(work, rows, columns, own, found, first, end, margin) - value) <= margin:
                continue
            for k in range(end - 1, first - 1, -1):
                if abs(_without(work, rows, columns, own, found, k, end, margin) - value) > margin:
                    found[own[offered[k]]] = NEEDED


@routine
def _without(
    work: Work, rows: int, columns: int, kinds: Ints, found: Ints, first: int, end: int, margin: float
) -> float:
    """The value once the moves on offer from `first` to `end` are made ruinous, unless they are needed."""
    offered = work.outcomes.offered
    for i in range(rows):
        for j in range(columns):
            gain = work.gains[i, j]
            if first <= i < end and found[kinds[offered[i]]] != NEEDED:
                gain = -2.0
            if first <= rows + j < end and found[kinds[offered[rows + j]]] != NEEDED:
                gain = 2.0
            work.board.matrix[i, j] = gain
    low, high = bracket(work.board, rows, columns, margin / 4)
    return (low + high) / 2
