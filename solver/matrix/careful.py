"""Solve one zero-sum game with exact or very long numbers, where floats are not to be trusted."""

import decimal
import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from solver.arrays import Floats
from solver.matrix.float_methods import certified_value, jitter, simplex
from solver.matrix.linear_program import Maximin

_EXACT_SIDE = 12
"""Exact numbers grow with the shorter side; past this, long decimals are faster."""

Answer = tuple[float, Any, Any]
"""The value and both mixes."""


def solve_carefully(game: Floats) -> Answer:
    return solve_exactly(game) if min(game.shape) <= _EXACT_SIDE else _solve_in_decimals(game)


def centres(games: Floats) -> Floats:
    """The number nearest zero between what each player's best single action guarantees."""
    return np.asarray(np.clip(0.0, games.min(axis=-1).max(axis=-1), games.max(axis=-2).min(axis=-1)))


def solve_exactly(game: Floats) -> Answer:
    solved = Maximin(tuple(tuple(map(Fraction, row)) for row in game.tolist()))
    return float(solved.value), solved.row, solved.column


def _solve_in_decimals(game: Floats) -> Answer:
    centre = float(centres(game))
    for digits in (57, 114, 456, 1824):
        with decimal.localcontext(decimal.Context(prec=digits)):
            cells = [[Decimal(cell) - Decimal(centre) for cell in row] for row in game.tolist()]
            scale, grain = max(abs(cell) for row in cells for cell in row), Decimal(10) ** (-2 * digits // 3)
            row, column = simplex_mixes([[cell / scale for cell in own] for own in cells], grain)
        value = centre + certified_value([list(map(float, own)) for own in cells], row, column)
        if math.isfinite(value):
            return value, row, column
    return solve_exactly(game)


def simplex_mixes(cells: list[list[Any]], grain: Any) -> tuple[list[float], list[float]]:
    """Unchecked mixes for payoffs from -1 to 1, found without a compiler in numbers of `grain`'s type."""
    number, rows, columns = type(grain), len(cells), len(cells[0])
    table = [
        [cell + 2 for cell in row] + [number(1), 1 + grain * number(jitter(i))] for i, row in enumerate(cells)
    ]
    table.append([number(-1)] * columns + [number(0)] * 2)
    x, y = [number(0)] * rows, [number(0)] * columns
    simplex(table, list(range(rows + columns)), grain, x, y)
    row, column = ([float(share / (sum(mix) or 1)) for share in mix] for mix in (x, y))
    return row, column
