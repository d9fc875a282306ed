"""Compiled loops over stacks of zero-sum games. A value of NaN marks a game that rounding spoiled.

Importing this module also lets other kernels call the functions of `three` and `float_methods`.
"""

import numpy as np

from solver.arrays import Floats
from solver.jit import kernel, shared
from solver.matrix import float_methods, three
from solver.matrix.float_methods import GRAIN, certified_value, jitter, simplex, solve_three

for _function in (
    three.opposed,
    three.guarantee,
    three.crossing,
    three.crossings,
    three.full_mix,
    three.blend_guarantee,
    three.edge_guarantee,
    three.value,
    three.candidates,
    certified_value,
    jitter,
    simplex,
    solve_three,
    float_methods.first_at,
    float_methods.moved,
    float_methods.pivot,
    float_methods.safest,
):
    shared(_function)


@kernel
def solve_small(games: Floats, values: Floats, xs: Floats, ys: Floats) -> None:
    """Games of up to three by three. A missing row or column repeats the last one."""
    rows, columns = games.shape[1:]
    i1, i2, j1, j2 = min(1, rows - 1), rows - 1, min(1, columns - 1), columns - 1
    for k in range(len(games)):
        values[k], x, y = solve_three(
            (
                (games[k, 0, 0], games[k, 0, j1], games[k, 0, j2]),
                (games[k, i1, 0], games[k, i1, j1], games[k, i1, j2]),
                (games[k, i2, 0], games[k, i2, j1], games[k, i2, j2]),
            )
        )
        xs[k, 0], ys[k, 0] = x[0], y[0]
        xs[k, i1] += x[1]
        xs[k, i2] += x[2]
        ys[k, j1] += y[1]
        ys[k, j2] += y[2]


@kernel
def solve_large(games: Floats, values: Floats, xs: Floats, ys: Floats) -> None:
    """Games of any size, whose payoffs run from -1 to 1."""
    rows, columns = games.shape[1:]
    table = np.empty((rows + 1, columns + 2))
    labels = np.empty(rows + columns, np.int64)
    for k in range(len(games)):
        for i in range(rows + 1):
            for j in range(columns):
                table[i, j] = games[k, i, j] + 2.0 if i < rows else -1.0
            table[i, columns] = 1.0 if i < rows else 0.0
            table[i, columns + 1] = 1.0 + GRAIN * jitter(i) if i < rows else 0.0
        for i in range(rows + columns):
            labels[i] = i
        simplex(table, labels, GRAIN, xs[k], ys[k])
        for mix in (xs[k], ys[k]):
            total = mix.sum()
            for i in range(len(mix)):
                mix[i] /= total
        values[k] = certified_value(games[k], xs[k], ys[k])
