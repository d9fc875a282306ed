"""The order of positions in a hidden game's arrays.

A *row* is a number of turns left and a pair of counters. Arrays of scores have one more row, of zeros, for
outcomes that end the game. A *block* is the rows with one number of turns and one sum of counters.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Indices
from solver.attrition.game import Horizon
from solver.attrition.table import diagonal


class Block(NamedTuple):
    rows: slice
    turns: int
    counters: Indices
    """[row, player], in order of the row player's."""


def blocks(horizon: Horizon) -> Iterator[Block]:
    """From the end of the game to its start."""
    first = 0
    for turns in range(horizon.turns + 1):
        for total in range(2, horizon.row + horizon.column + 1):
            lowest, width = diagonal(horizon, total)
            r = np.arange(lowest, lowest + width)
            yield Block(slice(first, first + width), turns, np.stack([r, total - r], axis=1))
            first += width


def row_count(horizon: Horizon) -> int:
    """Without the row of zeros."""
    return (horizon.turns + 1) * horizon.row * horizon.column


def row_numbers(horizon: Horizon) -> Indices:
    """[turns, row counter, column counter]: the row. A counter of 0 gives the row of zeros."""
    numbers = np.full((horizon.turns + 1, horizon.row + 1, horizon.column + 1), row_count(horizon), np.intp)
    for block in blocks(horizon):
        numbers[block.turns, *block.counters.T] = range(block.rows.start, block.rows.stop)
    return numbers
