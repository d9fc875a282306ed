"""Zero-sum games in floats: solving one or a stack, and recommending one of many optimal mixes.

A fast method goes first, and its answer is checked. The rare game that fails is solved again with
exact or very long numbers.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np

from solver.arrays import Floats
from solver.dispatch import use_kernels
from solver.matrix import stacks, three
from solver.matrix.careful import Answer, centres, simplex_mixes, solve_carefully, solve_exactly
from solver.matrix.float_methods import certified_value, solve_three
from solver.matrix.linear_program import Maximin
from solver.matrix.payoffs import (
    Numbers,
    amount,
    exact_matrix,
    float_games,
    float_matrix,
    unit_amount,
    unit_cells,
)

_FEW_CELLS = 150
"""A single game this small is solved exactly."""

Share = TypeVar("Share", float, Fraction)

_ROUNDING = 1e-12
_GRID = 2**52
_EXACT_PLAN_SIDE = 8
"""A game whose shorter side is no longer than this gets its plans from fractions alone."""


@dataclass(frozen=True, eq=False)
class ZeroSumSolution:
    """The value and an optimal mix for each player. For a stack, each has a leading axis."""

    value: Any
    """A float, or an array of them for a stack."""
    row: Floats
    column: Floats


@dataclass(frozen=True, eq=False)
class Plan:
    """One player's recommended mix, and each action's lowest and highest share over all safe mixes."""

    mix: Floats
    lowest: Floats
    highest: Floats

    @property
    def several(self) -> bool:
        """Whether other mixes are as safe as this one."""
        return bool((self.highest - self.lowest).max() > three.SAME_MIX)


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The value of a zero-sum game, and a plan for each player."""

    value: float
    row: Plan
    column: Plan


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
        value, x, y = solve_three(three.padded(game.tolist()))
        if math.isfinite(value):
            return value, three.folded(x, rows), three.folded(y, columns)
    if game.size <= _FEW_CELLS:
        return solve_exactly(game)
    solved = _solve_stack(game[None])
    return solved.value[0], solved.row[0], solved.column[0]


def _solve_stack(games: Floats) -> ZeroSumSolution:
    count, rows, columns = games.shape
    small = rows <= 3 and columns <= 3
    compiled = use_kernels(
        count * (1e-6 if small else 1e-8 * rows * columns * (8 + min(rows, columns))), rehearse
    )
    with np.errstate(all="ignore"):  # An overflow leaves NaN, like any other failure.
        if compiled and small:
            values, xs, ys = _by_kernels(np.require(games, requirements=["C", "W"]))
        else:
            middles = centres(games)
            centred = np.ascontiguousarray(games - middles[:, None, None])
            scales = np.abs(centred).max(axis=(1, 2), initial=0.0)
            scales[scales == 0] = 1.0
            units = centred / scales[:, None, None]
            values, xs, ys = _by_kernels(units) if compiled else _by_numpy(units)
            values = middles + scales * values
            values[((np.abs(units) < 1e-200) & (centred != 0)).any(axis=(1, 2))] = np.nan
    for k in np.flatnonzero(~np.isfinite(values)):
        values[k], xs[k], ys[k] = solve_carefully(games[k])
    return ZeroSumSolution(values, xs, ys)


def _by_numpy(units: Floats) -> tuple[Floats, Floats, Floats]:
    m = np.ascontiguousarray(units.transpose(1, 2, 0))
    row, column = stacks.closed_form(m)[2:] if max(m.shape[:2]) <= 3 else stacks.simplex_mixes(m)
    return stacks.certified_values(m, row, column), row.T.copy(), column.T.copy()


def _by_kernels(games: Floats) -> tuple[Floats, Floats, Floats]:
    from solver.matrix import kernels

    count, rows, columns = games.shape
    values, xs, ys = np.empty(count), np.zeros((count, rows)), np.zeros((count, columns))
    (kernels.solve_small if rows <= 3 and columns <= 3 else kernels.solve_large)(games, values, xs, ys)
    return values, xs, ys


@functools.cache
def rehearse() -> None:
    """Run each kernel on an empty stack."""
    for side in (3, 4):
        _by_kernels(np.zeros((0, side, side)))


def recommend(payoffs: Numbers, error: float = 0.0) -> Recommendation:
    """For each player, the safe mix that does best against uniform play. The row player maximises.

    `error` bounds the error of each payoff. A mix is safe if errors of that size could make it optimal.
    """
    unit, low, high = unit_cells(float_matrix(payoffs).tolist())
    slack = 2 * unit_amount(amount(error, "error"), low, high) + _ROUNDING
    value, row, column = _lone_plans(unit, slack) or _plans(unit, slack)
    return Recommendation(low if low == high else low * (1 - value) + high * value, row, column)


def share_ranges(payoffs: Numbers) -> list[tuple[Fraction, Fraction]]:
    """Each row's lowest and highest share, exactly, over all optimal mixes of a zero-sum game."""
    return list(zip(*_ranges(Maximin(exact_matrix(payoffs)).extremes()), strict=True))


def _ranges(mixes: Sequence[Sequence[Share]]) -> tuple[list[Share], list[Share]]:
    shares = list(zip(*mixes, strict=True))
    return [min(own) for own in shares], [max(own) for own in shares]


def _lone_plans(cells: list[list[float]], slack: float) -> tuple[float, Plan, Plan] | None:
    """The answer to a large game that is far from any tie, which floats find much sooner than fractions.

    A mix within `slack` of optimal strays by at most `slack / margin` onto other actions and from
    making the replies in use pay alike. Those equations then bound how far it is from the optimal one.
    """
    if min(len(cells), len(cells[0])) <= _EXACT_PLAN_SIDE:
        return None
    m, (x, y) = np.array(cells), map(np.array, simplex_mixes(cells, 1e-10))
    value, rows, columns = certified_value(m, x, y), x > 0, y > 0
    if np.isnan(value) or not 0 < rows.sum() == columns.sum():
        return None
    margin = np.concatenate([x[rows], y[columns], value - m[~rows] @ y, x @ m[:, ~columns] - value]).min()
    equations = np.pad(m[np.ix_(rows, columns)], (0, 1), constant_values=1.0)
    equations[-1, -1] = 0.0
    firmness = margin * np.linalg.svd(equations, compute_uv=False).min()
    if 4 * len(equations) ** 0.5 * slack >= firmness * three.SAME_MIX:
        return None
    return value, Plan(x, x, x), Plan(y, y, y)


def _plans(cells: list[list[float]], slack: float) -> tuple[float, Plan, Plan]:
    opposed = [[-cell for cell in column] for column in zip(*cells, strict=True)]
    return *_plan(cells, slack), _plan(opposed, slack)[1]


def _plan(cells: list[list[float]], slack: float) -> tuple[float, Plan]:
    if len(cells) == 1 or len(cells[0]) == 1:
        find = _pure_mixes
    else:
        find = _small_mixes if max(len(cells), len(cells[0])) <= 3 else _large_mixes
    value, mixes = find(cells, slack)
    return value, Plan(*map(np.array, (mixes[0], *_ranges(mixes))))


# Each of these gives the value, and the corners of the set of safe mixes with the recommended one first.


def _pure_mixes(cells: list[list[float]], slack: float) -> tuple[float, list[list[float]]]:
    """With nothing to guess, the first of the best actions is recommended."""
    gains = [min(row) for row in cells]
    value = max(gains)
    actions = range(len(gains))
    return value, [[float(i == safe) for i in actions] for safe in actions if gains[safe] >= value - slack]


def _small_mixes(cells: list[list[float]], slack: float) -> tuple[float, list[list[float]]]:
    m = three.padded(cells)
    value = three.value(m)
    best = three.preferred(m, value - slack, (1.0, 1.0, float(len(cells[0]) == 3)))
    safe = (x for x in three.candidates(m) if three.guarantee(m, x) >= value - slack)
    return value, [three.folded(x, len(cells)) for x in (best, *safe)]


def _large_mixes(cells: list[list[float]], slack: float) -> tuple[float, list[list[float]]]:
    matrix = tuple(tuple(Fraction(round(cell * _GRID), _GRID) for cell in row) for row in cells)
    game = Maximin(matrix)
    best = game.best_corner([sum(row, Fraction(0)) for row in matrix], Fraction(slack))
    mixes = np.array([best, *game.extremes(Fraction(slack))], dtype=np.float64)
    mixes[mixes < _ROUNDING] = 0.0
    return float(game.value), mixes.tolist()
