"""Solve zero-sum games in floats: one of any size, or a stack.

A fast method goes first, and its answer is checked. The rare game that fails is solved again with
exact or very long numbers.
"""

import decimal
import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from solver import small
from solver.arrays import Floats
from solver.checks import Numbers, float_games
from solver.float_methods import certified_value, jitter, simplex, solve_three
from solver.maximin import Maximin

_FEW_CELLS = 150
"""A single game this small is solved exactly sooner than the compiled code could be loaded."""
_EXACT_SIDE = 12
"""Exact numbers grow with the shorter side; past this, long decimals are faster."""

Answer = tuple[float, Any, Any]


@dataclass(frozen=True, eq=False)
class ZeroSumSolution:
    """The value and an optimal mix for each player. For a stack, each has a leading axis."""

    value: Any
    """A float, or an array of them for a stack."""
    row: Floats
    column: Floats


def solve_zero_sum(payoffs: Numbers) -> ZeroSumSolution:
    """Solve a game of shape (m, n), or a stack of shape (k, m, n). The row player maximises."""
    games = float_games(payoffs)
    if games.ndim == 3:
        return _solve_stack(games)
    value, row, column = _solve_one(games)
    return ZeroSumSolution(float(value), np.array(row, np.float64), np.array(column, np.float64))


def _solve_one(game: Floats) -> Answer:
    rows, columns = game.shape
    if rows <= 3 and columns <= 3:
        value, x, y = solve_three(small.padded(game.tolist()))
        if math.isfinite(value):
            return value, small.folded(x, rows), small.folded(y, columns)
    if game.size <= _FEW_CELLS:
        return _solve_exactly(game)
    solved = _solve_stack(game[None])
    return solved.value[0], solved.row[0], solved.column[0]


def _solve_stack(games: Floats) -> ZeroSumSolution:
    from solver import zero_sum_kernels

    count, rows, columns = games.shape
    values, xs, ys = np.empty(count), np.zeros((count, rows)), np.zeros((count, columns))
    if rows <= 3 and columns <= 3:
        zero_sum_kernels.solve_small(np.require(games, requirements=["C", "W"]), values, xs, ys)
    else:
        with np.errstate(all="ignore"):  # An overflow leaves NaN, like any other failure.
            centres = _centres(games)
            centred = np.ascontiguousarray(games - centres[:, None, None])
            scales = np.abs(centred).max(axis=(1, 2))
            scales[scales == 0] = 1.0
            units = centred / scales[:, None, None]
            zero_sum_kernels.solve_large(units, values, xs, ys)
            values = centres + scales * values
            values[((np.abs(units) < 1e-200) & (centred != 0)).any(axis=(1, 2))] = np.nan
    again = _solve_exactly if min(rows, columns) <= _EXACT_SIDE else _solve_in_decimals
    for k in np.flatnonzero(~np.isfinite(values)):
        values[k], xs[k], ys[k] = again(games[k])
    return ZeroSumSolution(values, xs, ys)


def _centres(games: Floats) -> Floats:
    """The number nearest zero between what each player's best single action guarantees."""
    return np.asarray(np.clip(0.0, games.min(axis=-1).max(axis=-1), games.max(axis=-2).min(axis=-1)))


def _solve_exactly(game: Floats) -> Answer:
    solved = Maximin(tuple(tuple(map(Fraction, row)) for row in game.tolist()))
    return float(solved.value), solved.row, solved.column


def _solve_in_decimals(game: Floats) -> Answer:
    centre = float(_centres(game))
    for digits in (57, 114, 456, 1824):
        with decimal.localcontext(decimal.Context(prec=digits)):
            cells = [[Decimal(cell) - Decimal(centre) for cell in row] for row in game.tolist()]
            scale, grain = max(abs(cell) for row in cells for cell in row), Decimal(10) ** (-2 * digits // 3)
            row, column = simplex_mixes([[cell / scale for cell in own] for own in cells], grain)
        value = centre + certified_value([list(map(float, own)) for own in cells], row, column)
        if math.isfinite(value):
            return value, row, column
    return _solve_exactly(game)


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
