"""A game as arrays. Its positions are never listed, so its size is that of its rules.

A position is a node and a level on each of some axes (hit points, a meter, a clock), numbered
`node + sum(level * stride)`. A node is a matrix of cells, a cell is a draw among branches, and a branch names
the next node and shifts some axes, each by a roll of its own. Levels stop at the ends of their axis.

Values live in a table with one score from 0 to 1 for each position: its worth on arrival, before the chance
that play stops there.
"""

import math
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints

Shift = tuple[int, Mapping[int, float]]
"""An axis, and the chance of each number of levels that it moves by."""
Branch = tuple[float, int, Sequence[Shift]]
"""A chance, the next node and the shifts. A negative node is a position counted from the end of the table."""

TOLERANCE = 1e-6
"""The most that a solved score may be from the truth."""

NOT_OFFERED, SPARE, NEEDED = range(3)
"""What a move can come to in best play."""


class ArrayGame(NamedTuple):
    axes: Ints
    """[axis]: levels, stride, and the first and last level that bars no move and cuts no shift short."""
    nodes: Ints
    """[node]: rows, columns, first move, first cell. A node's moves are its rows and then its columns."""
    needs: Ints
    """[move, axis]: the lowest level at which the move is offered."""
    cells: Ints
    """[cell]: first branch. One more entry ends the last cell."""
    branches: Ints
    """[branch]: next node, first shift. One more entry ends the last branch."""
    chances: Floats
    shifts: Ints
    """[shift]: axis, first step, end of its steps."""
    steps: Ints
    odds: Floats
    """[step]: its chance."""
    widest: int
    """The most outcomes that all the cells of one node have."""


class Builder:
    """Makes a `ArrayGame` node by node. The last axis varies fastest."""

    def __init__(self, levels: Sequence[int] = ()) -> None:
        self._levels = levels
        self._nodes, self._needs, self._cells, self._branches, self._shifts, self._steps = (
            array("i") for _ in range(6)
        )
        self._chances, self._odds = array("d"), array("d")
        self._moves = self._widest = 0
        self._furthest = [(0, 0)] * len(levels)

    def add(
        self, rows: int, columns: int, cells: Iterable[Iterable[Branch]], needs: Iterable[int] = ()
    ) -> None:
        """The next node. `cells` go row by row, and `needs` move by move."""
        self._nodes.extend((rows, columns, self._moves, len(self._cells)))
        self._needs.extend(needs)
        self._moves += rows + columns
        outcomes = 0
        for cell in cells:
            self._cells.append(len(self._chances))
            for chance, node, shifts in cell:
                self._chances.append(chance)
                self._branches.extend((node, len(self._shifts) // 3))
                ways = 1
                for axis, odds in shifts:
                    self._shifts.extend((axis, len(self._steps), len(self._steps) + len(odds)))
                    self._steps.extend(odds)
                    self._odds.extend(odds.values())
                    fall, rise = self._furthest[axis]
                    self._furthest[axis] = min(fall, *odds), max(rise, *odds)
                    ways *= len(odds)
                outcomes += ways
        self._widest = max(self._widest, outcomes)

    def game(self) -> ArrayGame:
        levels, count = self._levels, len(self._nodes) // 4
        needs = np.array(self._needs, np.int32).reshape(self._moves, len(levels))
        axes = [
            (size, count * math.prod(levels[k + 1 :]), max(-fall, needs[:, k].max()), size - 1 - rise)
            for k, (size, (fall, rise)) in enumerate(zip(levels, self._furthest, strict=True))
        ]
        return ArrayGame(
            np.array(axes, np.int32).reshape(-1, 4),
            np.array(self._nodes, np.int32).reshape(-1, 4),
            needs,
            np.array(self._cells + array("i", [len(self._chances)]), np.int32),
            np.array(self._branches + array("i", [0, len(self._shifts) // 3]), np.int32).reshape(-1, 2),
            np.array(self._chances),
            np.array(self._shifts, np.int32).reshape(-1, 3),
            np.array(self._steps, np.int32),
            np.array(self._odds),
            self._widest,
        )


def payoffs(game: ArrayGame, table: Floats, position: int) -> Floats:
    """The matrix of the moves on offer at one position. It needs no compiler, unlike `turn.spread`."""
    node = position % len(game.nodes)
    rows, columns, move, cell = game.nodes[node].tolist()
    levels = position // game.axes[:, 1] % game.axes[:, 0]
    offered = np.asarray((game.needs[move : move + rows + columns] <= levels).all(axis=1))

    def worth(branch: int) -> float:
        (after, first), (_, end) = game.branches[branch : branch + 2].tolist()
        targets, weights = np.array([after if after < 0 else position - node + after]), game.chances[[branch]]
        for axis, start, stop in game.shifts[first:end].tolist():
            level, (size, stride) = levels[axis], game.axes[axis, :2]
            moved = np.minimum(np.maximum(game.steps[start:stop], -level), size - 1 - level)
            targets = np.add.outer(targets, moved * stride)
            weights = np.multiply.outer(weights, game.odds[start:stop])
        return math.fsum((weights * table[targets]).flat)

    cells = cell + np.add.outer(np.flatnonzero(offered[:rows]) * columns, np.flatnonzero(offered[rows:]))
    return np.array([[math.fsum(map(worth, range(*game.cells[c : c + 2]))) for c in row] for row in cells])
