"""Bring the values of one part into agreement with the positions that they lead to, in compiled code.

See `newton` for the terms.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.stochastic.game import ArrayGame
from solver.stochastic.newton import PLAIN_STEPS, ROOT_STEPS, SMALL, Aim
from solver.stochastic.parts import PartOrder
from solver.stochastic.turn import Work, bracket, gather, kernel, routine, wide

_ROOM = 2**20


class Rows(NamedTuple):
    """Newton's equations for some positions of a part, as compressed sparse rows."""

    residuals: Floats
    """The way from each value to its root, times the diagonal."""
    diagonal: Floats
    starts: Ints
    others: Ints
    weights: Floats
    """Each is taken away in the column that `others` gives. A column may come up more than once."""


def new_rows(game: ArrayGame) -> Rows:
    """Room for as many positions as are sure to fit in a few megabytes."""
    rows = max(_ROOM // game.widest, 1)
    entries = rows * game.widest
    return Rows(
        np.empty(rows),
        np.empty(rows),
        np.zeros(rows + 1, np.int32),
        np.empty(entries, np.int32),
        np.empty(entries),
    )


def new_dense() -> Floats:
    return np.empty((SMALL + 1) ** 2)


@routine
def _examine(
    game: ArrayGame, work: Work, table: Floats, position: int, prize: float, aim: Aim
) -> tuple[float, float, float, float, int, int]:
    """Find a position's root: Newton's method inside a bracket.

    Gives the root; bounds on the residual at the present value and at the root; how the residual falls as the
    value rises there; and the rows and columns.
    """
    rows, columns, loops = gather(game, work, table, position)
    board, stop, go = work.board, aim.stop, 1.0 - aim.stop
    here = value = table[position]
    least, most, stride = -1e-9, 1.0 + 1e-9, 4.0
    before = after = slope = 0.0
    for tries in range(ROOT_STEPS):
        for i in range(rows):
            for j in range(columns):
                board.matrix[i, j] = work.gains[i, j] - (value - here) * work.leaving[i, j]
        low, high = bracket(board, rows, columns, aim.close)
        residual, doubt = stop * (prize - value) + go * (low + high) / 2, abs(high - low) / 2
        after = abs(residual) + doubt
        if not tries:
            before = after
        if not loops:
            return min(max(value + residual, 0.0), 1.0), before, doubt, 1.0, rows, columns
        slope = stop
        for i in range(rows):
            for j in range(columns):
                slope += go * board.mixes[i] * board.mixes[rows + j] * work.leaving[i, j]
        if abs(residual) <= aim.close / 8 + doubt or most - least < 1e-15 or tries == ROOT_STEPS - 1:
            break
        least, most = (value, most) if residual > 0 else (least, value)
        guess = min(max(value + residual / slope, 0.0), 1.0)
        if not least < guess < most or abs(guess - value) > 0.75 * stride:
            guess = min(max((least + most) / 2, 0.0), 1.0)
        value, stride = guess, abs(guess - value)
    return value, before, after, slope, rows, columns


@kernel
def sweep(game: ArrayGame, work: Work, table: Floats, positions: Ints, prizes: Floats, aim: Aim) -> None:
    """Move each position in turn to its root."""
    for k in range(len(positions)):
        table[positions[k]] = _examine(game, work, table, wide(positions[k]), prizes[k], aim)[0]


@kernel
def relax(starts: Ints, columns: Ints, weights: Floats, sources: Floats, values: Floats) -> None:
    """One Gauss-Seidel pass over `values = sources + matrix @ values`."""
    for i in range(len(values)):
        total = sources[i]
        for k in range(starts[i], starts[i + 1]):
            total += weights[k] * values[columns[k]]
        values[i] = total


@kernel
def linearise(
    game: ArrayGame,
    work: Work,
    table: Floats,
    order: PartOrder,
    part: tuple[int, int],
    first: int,
    prizes: Floats,
    aim: Aim,
    out: Rows,
) -> float:
    """The equations of a position for each prize, from place `first`. Gives a bound on their residuals."""
    worst, count = 0.0, 0
    outcomes, mixes = work.outcomes, work.board.mixes
    for k in range(len(prizes)):
        position = wide(order.positions[first + k])
        root, left, _, slope, rows, columns = _examine(game, work, table, position, prizes[k], aim)
        worst = max(worst, left)
        for i in range(rows):
            for j in range(columns):
                share = (1.0 - aim.stop) * mixes[i] * mixes[rows + j]
                if share > 0:
                    for t in range(outcomes.ends[i * columns + j], outcomes.ends[i * columns + j + 1]):
                        place = order.places[outcomes.targets[t]]
                        if part[0] <= place < part[1] and place != first + k:
                            out.others[count], out.weights[count] = (
                                place - part[0],
                                share * outcomes.weights[t],
                            )
                            count += 1
        out.residuals[k], out.diagonal[k], out.starts[k + 1] = (root - table[position]) * slope, slope, count
    return worst


@routine
def _eliminate(equations: Rows, dense: Floats, size: int) -> None:
    """Replace the residuals by Newton's step. The diagonal dominates, so no rows need exchanging."""
    step = equations.residuals
    for i in range(size):
        row = dense[i * size : (i + 1) * size]
        for j in range(size):
            row[j] = 0.0
        row[i] = equations.diagonal[i]
        for k in range(equations.starts[i], equations.starts[i + 1]):
            row[equations.others[k]] -= equations.weights[k]
        for k in range(i):
            if row[k] != 0.0:
                factor = row[k] / dense[k * size + k]
                step[i] -= factor * step[k]
                for j in range(k + 1, size):
                    row[j] -= factor * dense[k * size + j]
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            step[i] -= dense[i * size + j] * step[j]
        step[i] /= dense[i * size + i]


@routine
def _advance(table: Floats, positions: Ints, step: Floats, last: Floats, reach: float) -> float:
    """Take Newton's step, as `newton.held_back` allows, and keep it in `last`. Gives the next reach."""
    agreement = length = last_length = 0.0
    for k in range(len(positions)):
        step[k] = min(max(step[k], -table[positions[k]]), 1.0 - table[positions[k]])
        agreement += step[k] * last[k]
        length, last_length = max(length, abs(step[k])), max(last_length, abs(last[k]))
    reach = last_length / 2 if agreement < 0 else min(reach * 1.5, 1.0)
    for k in range(len(positions)):
        last[k] = step[k] * reach / length if length > reach else step[k]
        table[positions[k]] += last[k]
    return reach


@kernel
def solve_parts(
    game: ArrayGame,
    work: Work,
    table: Floats,
    order: PartOrder,
    span: tuple[int, int],
    aim: Aim,
    equations: Rows,
    dense: Floats,
) -> tuple[int, float]:
    """Solve the parts in a span of places, whose entries in `table` are still their prizes.

    Stops at one that is large or that plain Newton steps do not settle, and leaves it as it was. Gives the
    place that it got to and a bound on the residuals before that.
    """
    first, worst = span[0], 0.0
    while first < span[1]:
        end = wide(order.ends[first])
        size, positions = end - first, order.positions[first:end]
        if size == 1:
            position = wide(positions[0])
            table[position], _, left, _, _, _ = _examine(game, work, table, position, table[position], aim)
        elif size > min(SMALL, len(equations.residuals)):
            break
        else:
            prizes, last = dense[len(dense) - size :], dense[SMALL**2 :]
            for k in range(size):
                prizes[k], last[k] = table[positions[k]], 0.0
            left = reach = 1.0
            for step in range(PLAIN_STEPS):
                if step < PLAIN_STEPS // 2:
                    sweep(game, work, table, positions, prizes, aim)
                left = linearise(game, work, table, order, (first, end), first, prizes, aim, equations)
                if left <= aim.residual:
                    break
                _eliminate(equations, dense, size)
                reach = _advance(table, positions, equations.residuals, last, reach)
            if left > aim.residual:
                for k in range(size):
                    table[positions[k]] = prizes[k]
                break
        first, worst = end, max(worst, left)
    return first, worst
