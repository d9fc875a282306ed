"""One turn from one position, in compiled code: where it leads, and bounds on the value of its matrix.

The bounds are what a mix for each side guarantees. They hold however the mixes were found, so each method
need only usually work.

These kernels allocate nothing and count no references, so each thread brings its own `Work`. numba would
otherwise count every array at every call, atomically, and threads would queue for the counts.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from solver import jit
from solver.arrays import Floats, Ints
from solver.jit import F
from solver.matrix import (
    kernels,  # noqa: F401
    three,
)
from solver.matrix.float_methods import jitter, safest, simplex
from solver.stochastic.game import ArrayGame

_KNOWN = 2**19
"""About how many numbers each thread remembers outcomes in."""

wide = cast(Callable[[Any], int], np.int64)
"""A routine is compiled once for each width of integer that it is called with, so they are all given this."""

_SCATTER = 2_654_435_761
"""2**32 over the golden ratio, for hashing."""

_GRAIN = 1e-11

_NUDGE = 2.0**-51
"""In 32 digits each entry is moved by up to this, which leaves no exact tie to go round in circles on."""
_ZERO = 1e-22


def kernel(function: F) -> F:
    compiled: Any = jit.kernel(function)
    compiled.targetoptions["_nrt"] = False
    return cast(F, compiled)


def routine(function: F) -> F:
    """Let kernels call `function`, without a copy of it at each call."""
    register_jitable(error_model="numpy")(function)
    return function


class Outcomes(NamedTuple):
    """Where one position leads."""

    levels: Ints
    offered: Ints
    """The rows on offer and then the columns, as numbered within the node."""
    ends: Ints
    """Cell `k` on offer has the outcomes from `ends[k]` to `ends[k + 1]`."""
    targets: Ints
    weights: Floats
    known: Ints
    """[slot]: a position plus 1, its rows and columns, then its `offered`, `ends` and `targets`."""
    known_weights: Floats


class Board(NamedTuple):
    """One matrix game being solved."""

    matrix: Floats
    mixes: Floats
    """The rows' shares and then the columns'."""
    tableau: Floats
    long_tableau: NDArray[np.complex128]
    labels: Ints


class Work(NamedTuple):
    outcomes: Outcomes
    board: Board
    gains: Floats
    """[row, column]: the expected score after the turn, less the present one."""
    leaving: Floats
    """[row, column]: the chance of getting to another position."""


def new_work(game: ArrayGame) -> Work:
    rows, columns = game.nodes[:, :2].max(axis=0).tolist()
    sizes = len(game.axes), rows + columns, rows * columns + 1, game.widest
    # The spare room keeps the small arrays of different threads off each other's cache lines.
    levels, offered, ends, targets, labels = (np.zeros(n + 32, np.int32) for n in (*sizes, rows + columns))
    matrix, tableau, gains, leaving = np.zeros((4, rows + 1, columns + 2))
    slots = min(max(_KNOWN // sum(sizes), 1), 8_192) if len(game.axes) else 0
    known = np.zeros((slots, 3 + sum(sizes)), np.int32), np.zeros((slots, game.widest))
    return Work(
        Outcomes(levels, offered, ends, targets, np.zeros(game.widest + 16), *known),
        Board(matrix, np.zeros(rows + columns + 16), tableau, np.zeros(tableau.shape, np.complex128), labels),
        gains,
        leaving,
    )


@routine
def spread(game: ArrayGame, out: Outcomes, position: int, size: int) -> tuple[int, int]:
    """Fill `out` for a table of `size` positions. Gives the numbers of rows and columns on offer.

    Away from the ends of an axis, every level has the same outcomes but for an offset. So those of the lowest
    such level are remembered, and moved.
    """
    rest, model, span = np.uint32(position), position, 0
    for axis in range(len(game.axes)):
        stride = np.uint32(game.axes[axis, 1])
        level = out.levels[axis] = wide(rest // stride)
        rest = np.uint32(rest % stride)
        span = max(span, game.axes[axis, 0] * game.axes[axis, 1])
        if game.axes[axis, 2] <= level <= game.axes[axis, 3]:
            model -= (level - game.axes[axis, 2]) * game.axes[axis, 1]
    node, slot = wide(rest), (model * _SCATTER & 0xFFFFFFFF) * len(out.known) >> 32
    if not span:
        return _spread(game, out, position, node, size)
    known, weights, offset = out.known[slot], out.known_weights[slot], position - model
    if known[0] != model + 1:
        rows, columns = _spread(game, out, position, node, size)
        known[0], known[1], known[2] = model + 1, rows, columns
        _copy(out.offered, known[3:], rows + columns)
        _copy(out.ends, known[3 + rows + columns :], rows * columns + 1)
        targets = known[4 + rows + columns + rows * columns :]
        for k in range(out.ends[rows * columns]):
            targets[k], weights[k] = out.targets[k] - offset * (out.targets[k] < span), out.weights[k]
        return rows, columns
    rows, columns = wide(known[1]), wide(known[2])
    _copy(known[3:], out.offered, rows + columns)
    _copy(known[3 + rows + columns :], out.ends, rows * columns + 1)
    targets = known[4 + rows + columns + rows * columns :]
    for k in range(out.ends[rows * columns]):
        out.targets[k], out.weights[k] = targets[k] + offset * (targets[k] < span), weights[k]
    return rows, columns


@routine
def _copy(source: Ints, target: Ints, count: int) -> None:
    for k in range(count):
        target[k] = source[k]


@routine
def _spread(game: ArrayGame, out: Outcomes, position: int, node: int, size: int) -> tuple[int, int]:
    height, width = game.nodes[node, 0], game.nodes[node, 1]
    rows = moves = 0
    for move in range(height + width):
        allowed = True
        for axis in range(len(game.axes)):
            allowed &= out.levels[axis] >= game.needs[game.nodes[node, 2] + move, axis]
        if allowed:
            out.offered[moves] = move
            moves += 1
            rows += move < height
    count = cells = 0
    for i in range(rows):
        for j in range(rows, moves):
            cell = game.nodes[node, 3] + out.offered[i] * width + out.offered[j] - height
            for branch in range(game.cells[cell], game.cells[cell + 1]):
                after = game.branches[branch, 0]
                out.targets[count] = size + after if after < 0 else position - node + after
                out.weights[count] = game.chances[branch]
                ways = 1
                for shift in range(game.branches[branch, 1], game.branches[branch + 1, 1]):
                    axis, first, end = game.shifts[shift, 0], game.shifts[shift, 1], game.shifts[shift, 2]
                    level = out.levels[axis]
                    for step in range(end - 1, first - 1, -1):  # The first overwrites what the others copy.
                        moved = min(max(game.steps[step], -level), game.axes[axis, 0] - 1 - level)
                        for k in range(count, count + ways):
                            copy = k + (step - first) * ways
                            out.targets[copy] = out.targets[k] + moved * game.axes[axis, 1]
                            out.weights[copy] = out.weights[k] * game.odds[step]
                    ways *= end - first
                count += ways
            cells += 1
            out.ends[cells] = count
    return rows, moves - rows


@routine
def gather(game: ArrayGame, work: Work, table: Floats, position: int) -> tuple[int, int, bool]:
    """Fill `gains` and `leaving`. Gives the rows, the columns and whether the position can follow itself.

    The sums are compensated (Kahan), so that their rounding does not grow with the size of the dice.
    """
    out = work.outcomes
    rows, columns = spread(game, out, position, len(table))
    here, loops = table[position], False
    for i in range(rows):
        for j in range(columns):
            gain = gain_lost = leaving = leaving_lost = 0.0
            for k in range(out.ends[i * columns + j], out.ends[i * columns + j + 1]):
                if out.targets[k] == position:
                    loops = True
                else:
                    gain, gain_lost = _plus(gain, out.weights[k] * (table[out.targets[k]] - here) - gain_lost)
                    leaving, leaving_lost = _plus(leaving, out.weights[k] - leaving_lost)
            work.gains[i, j], work.leaving[i, j] = gain, leaving
    return rows, columns, loops


@routine
def _plus(total: float, term: float) -> tuple[float, float]:
    after = total + term
    return after, (after - total) - term


@routine
def bracket(board: Board, rows: int, columns: int, close: float) -> tuple[float, float]:
    """Bounds on the value of `board.matrix`, within `close` if floats allow. Fills `board.mixes`."""
    m, mixes, table = board.matrix, board.mixes, board.tableau
    low, high, row, column = -9.0, 9.0, 0, 0
    least, most = 9.0, -9.0
    for i in range(rows):
        floor = 9.0
        for j in range(columns):
            floor = min(floor, m[i, j])
        least = min(least, floor)
        if floor > low:
            low, row = floor, i
    for j in range(columns):
        ceiling = -9.0
        for i in range(rows):
            ceiling = max(ceiling, m[i, j])
        most = max(most, ceiling)
        if ceiling < high:
            high, column = ceiling, j
    for k in range(rows + columns):
        mixes[k] = k == row or k == rows + column
    scale = 1.0 / (most - least)
    if high - low > close and rows <= 3 and columns <= 3:
        floor, ceiling = _small(board, rows, columns, close)
        low, high = max(low, floor), min(high, ceiling)
    for attempt in range(2):
        if high - low <= close:
            break
        for i in range(rows):
            for j in range(columns):
                table[i, j] = (m[i, j] - least) * scale + 1.0
            table[i, columns], table[i, columns + 1] = 1.0, 1.0 + _GRAIN / (i + 1.7)
        for j in range(columns + 2):
            table[rows, j] = -1.0 if j < columns else 0.0
        for k in range(rows + columns):
            board.labels[k], mixes[k] = k, 0.0
        if attempt:
            _long_simplex(board, rows, columns)
        else:
            x, y = mixes[:rows], mixes[rows : rows + columns]
            simplex(table[: rows + 1, : columns + 2], board.labels, _GRAIN, x, y)
        floor, ceiling = _guarantees(board, rows, columns)
        low, high = max(low, floor), min(high, ceiling)
    return low, high


@routine
def _small(board: Board, rows: int, columns: int, close: float) -> tuple[float, float]:
    """By the closed form, for two or three moves a side. A missing row or column repeats the last."""
    m = board.matrix
    padded = (
        (m[0, 0], m[0, 1], m[0, columns - 1]),
        (m[1, 0], m[1, 1], m[1, columns - 1]),
        (m[rows - 1, 0], m[rows - 1, 1], m[rows - 1, columns - 1]),
    )
    opposed = three.opposed(padded)
    x, y = three.full_mix(padded), three.full_mix(opposed)
    if three.guarantee(padded, x) + three.guarantee(opposed, y) < -close:
        x, y = safest(padded), safest(opposed)
    for first, count, mix in ((0, rows, x), (rows, columns, y)):
        board.mixes[first], board.mixes[first + 1] = mix[0], mix[1]
        board.mixes[first + count - 1] = mix[2] if count == 3 else mix[1] + mix[2]
    return three.guarantee(padded, x), -three.guarantee(opposed, y)


@routine
def _guarantees(board: Board, rows: int, columns: int) -> tuple[float, float]:
    """Scale each side's weights to add up to 1, and give what they score against their best replies."""
    m, mixes = board.matrix, board.mixes
    for first, end in ((0, rows), (rows, rows + columns)):
        total = 0.0
        for k in range(first, end):
            total += mixes[k]
        for k in range(first, end):
            mixes[k] = mixes[k] / total if 0.0 < total < 9.0 else 1.0 / (end - first)
    floor, ceiling = 9.0, -9.0
    for j in range(columns):
        score = 0.0
        for i in range(rows):
            score += mixes[i] * m[i, j]
        floor = min(floor, score)
    for i in range(rows):
        score = 0.0
        for j in range(columns):
            score += mixes[rows + j] * m[i, j]
        ceiling = max(ceiling, score)
    return floor, ceiling


@routine
def _long_simplex(board: Board, rows: int, columns: int) -> None:
    """As `float_methods.simplex` on `board.tableau`, with the weights left in `board.mixes`.

    It works in 32 digits, for matrices so close to a tie that floats pivot on their own rounding. A number is
    the sum of two floats (Dekker 1971), held as the two parts of a complex number.
    """
    table, labels = board.long_tableau, board.labels
    for i in range(rows + 1):
        for j in range(columns + 1):
            nudge = _NUDGE * jitter(i * (columns + 1) + j) if i < rows else 0.0
            table[i, j] = _sum(board.tableau[i, j], nudge)
    for _ in range(50 * (rows + columns)):
        c = r = -1
        steepest, nearest = -_NUDGE / 16, 0j
        for j in range(columns):
            if table[rows, j].real < steepest:
                c, steepest = j, table[rows, j].real
        if c < 0:
            break
        for i in range(rows):
            if table[i, c].real > _ZERO:
                ratio = _times(table[i, columns], _inverse(table[i, c]))
                if r < 0 or _less(ratio, nearest).real < 0:
                    r, nearest = i, ratio
        if r < 0:
            break
        inverse = _inverse(table[r, c])
        table[r, c] = 1.0
        for j in range(columns + 1):
            table[r, j] = _times(table[r, j], inverse)
        for i in range(rows + 1):
            if i != r:
                factor, table[i, c] = table[i, c], 0.0
                for j in range(columns + 1):
                    table[i, j] = _less(table[i, j], _times(factor, table[r, j]))
        labels[r], labels[rows + c] = labels[rows + c], labels[r]
    for i in range(rows):
        if labels[i] >= rows:
            board.mixes[labels[i]] = max(table[i, columns].real, 0.0)
    for j in range(columns):
        if labels[rows + j] < rows:
            board.mixes[labels[rows + j]] = max(table[rows, j].real, 0.0)


@routine
def _sum(a: float, b: float) -> complex:
    total = a + b
    part = total - a
    return complex(total, (a - (total - part)) + (b - part))


@routine
def _less(a: complex, b: complex) -> complex:
    head = _sum(a.real, -b.real)
    return _sum(head.real, head.imag + (a.imag - b.imag))


@routine
def _times(a: complex, b: complex) -> complex:
    p, q = a.real * (2.0**27 + 1), b.real * (2.0**27 + 1)
    p, q = p - (p - a.real), q - (q - b.real)
    r, s, head = a.real - p, b.real - q, a.real * b.real
    return _sum(head, (((p * q - head) + p * s + r * q) + r * s) + (a.real * b.imag + a.imag * b.real))


@routine
def _inverse(a: complex) -> complex:
    guess = 1.0 / a.real
    return _sum(guess, guess * _less(1 + 0j, _times(a, complex(guess, 0.0))).real)
