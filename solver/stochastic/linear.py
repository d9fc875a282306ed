"""Solve `values = sources + matrix @ values`, for a sparse matrix whose rows add up to less than 1."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Indices, Ints

_LEAST_BLOCK = 32
_NARROW = 150
"""Elimination goes first if its blocks are about this wide at most, and otherwise last."""
_MOST_KEPT = 30_000_000
"""The most numbers that elimination may hold."""
_ITERATIONS = 400
_MORE_ITERATIONS = 5_000
"""In place of elimination, where that would not fit in the memory."""
_SHARE_LEFT = 1e-3

Relax = Callable[[Floats, Floats], None]
"""Given sources and values, make one Gauss-Seidel pass over the values."""


class Sparse(NamedTuple):
    """A square matrix as compressed sparse rows. A column may come up more than once in a row."""

    starts: Ints
    columns: Ints
    weights: Floats

    def rows(self) -> Indices:
        """The row of each weight."""
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))


def solve_linear(matrix: Sparse, sources: Floats, relax: Relax, alive: Callable[[], None]) -> Floats:
    """Closely enough for a step of Newton's method. `alive` is called often, and may raise to cancel."""
    cuts = _blocks(matrix)
    kept = float(np.square(np.diff(cuts), dtype=np.float64).sum())
    if kept > _NARROW * len(sources):
        values, close = _iterated(sources, relax, _ITERATIONS if kept <= _MOST_KEPT else _MORE_ITERATIONS)
        if close or kept > _MOST_KEPT:
            return values
    return eliminated(matrix, sources, alive)


def _blocks(matrix: Sparse) -> list[int]:
    """Cut the unknowns into runs, each of which is linked only to itself and the runs beside it."""
    size, rows = len(matrix.starts) - 1, matrix.rows()
    furthest = np.arange(size)
    np.maximum.at(furthest, np.minimum(rows, matrix.columns), np.maximum(rows, matrix.columns))
    np.maximum.accumulate(furthest, out=furthest)
    cuts = [0, min(_LEAST_BLOCK, size)]
    while cuts[-1] < size:
        cuts.append(min(max(int(furthest[cuts[-1] - 1]) + 1, cuts[-1] + _LEAST_BLOCK), size))
    return cuts


def eliminated(matrix: Sparse, sources: Floats, alive: Callable[[], None]) -> Floats:
    """The exact answer, by block Gaussian elimination. The diagonal dominates, so no blocks change places."""
    cuts, rows, values = _blocks(matrix), matrix.rows(), sources.copy()
    onward: list[tuple[Indices, Floats]] = [(np.zeros(0, np.intp), np.zeros((0, 0)))]
    """For each block: the later unknowns that it depends on, and by how much."""
    for k, (first, end) in enumerate(pairwise(cuts)):
        alive()
        left, right = cuts[max(k - 1, 0)], cuts[min(k + 2, len(cuts) - 1)]
        some = slice(matrix.starts[first], matrix.starts[end])
        cells = (rows[some] - first) * (right - left) + matrix.columns[some] - left
        strip = np.bincount(cells, matrix.weights[some], (end - first) * (right - left))
        before, own, after = np.split(strip.reshape(end - first, -1), [first - left, end - left], axis=1)
        system, (linked, shares) = np.eye(end - first) - own, onward[-1]
        system[:, linked - first] -= before @ shares
        later = np.flatnonzero(after.any(axis=0))
        known = values[first:end] + before @ values[left:first]
        solved = np.linalg.solve(system, np.column_stack([known, after[:, later]]))
        values[first:end] = solved[:, 0]
        onward.append((later + end, solved[:, 1:]))
    for first, end in reversed(list(pairwise(cuts))):
        linked, shares = onward.pop()
        values[first:end] += shares @ values[linked]
    return values


def _iterated(sources: Floats, relax: Relax, iterations: int) -> tuple[Floats, bool]:
    """BiCGSTAB (van der Vorst 1992) on the fixed point of `relax`: its best values, and whether they do."""
    zeros = np.zeros(len(sources))

    def applied(values: Floats) -> Floats:
        relaxed = values.copy()
        relax(zeros, relaxed)
        return values - relaxed

    left = zeros.copy()
    relax(sources, left)
    scale = float(np.abs(left).max()) or 1.0
    left /= scale
    values, best = zeros, left
    least = first = float(np.linalg.norm(left))
    shadow, direction, agreement = left, left, left @ left
    with np.errstate(all="ignore"):
        for _ in range(iterations):
            if least <= _SHARE_LEFT * first:
                break
            along = applied(direction)
            reach = agreement / (shadow @ along)
            halfway = left - reach * along
            across = applied(halfway)
            turn = across @ halfway / (across @ across or 1.0)
            values, left = values + reach * direction + turn * halfway, halfway - turn * across
            size, before, agreement = float(np.linalg.norm(left)), agreement, shadow @ left
            if not np.isfinite(size):
                break
            if size < least:
                best, least = values, size
            if abs(agreement) > 1e-10 * size * np.linalg.norm(shadow):
                direction = left + agreement / before * reach / turn * (direction - turn * along)
            else:  # The method has broken down, so start it again from here.
                shadow, direction, agreement = left, left, left @ left
    return best * scale, least <= _SHARE_LEFT * first
