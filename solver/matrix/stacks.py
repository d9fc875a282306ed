"""Many zero-sum games of any size at once, in NumPy: what `float_methods` does for one.

As in `three_stacked`, the last axis of every array runs over the games.
"""

import numpy as np

from solver.arrays import Floats, Indices
from solver.matrix import three_stacked
from solver.matrix.careful import solve_carefully
from solver.matrix.float_methods import EPSILON, GRAIN, jitter
from solver.matrix.three_stacked import Bracket

_CELLS_AT_ONCE = 50_000


def bracket(m: Floats, heights: Indices, widths: Indices, close: float) -> Bracket:
    """Bounds on the values, within `close` if floats allow.

    Each game has its own height and width, beyond which its rows and columns are repeats that get no share.
    """
    rows, columns, count = m.shape
    found = Bracket(np.empty(count), np.empty(count), np.zeros((rows, count)), np.zeros((columns, count)))
    if not count:
        return found

    def keep(some: Indices | slice, better: Bracket) -> None:
        found.low[some], found.high[some] = better.low, better.high
        found.row[:, some] = found.column[:, some] = 0.0
        found.row[: len(better.row), some], found.column[: len(better.column), some] = (
            better.row,
            better.column,
        )

    if rows <= 3 and columns <= 3:
        found = closed_form(m)
    else:
        small = np.maximum(heights, widths) <= 3
        if len(some := np.flatnonzero(small)):
            keep(some, closed_form(m[:3, :3, some]))
        if len(some := np.flatnonzero(~small)):
            keep(some, _best_single_actions(m[:, :, some]))
    if len(loose := np.flatnonzero(~(found.high - found.low <= close))):
        games = m[: heights[loose].max(), : widths[loose].max(), loose]
        least, most = games.min(axis=(0, 1)), games.max(axis=(0, 1))
        units = (games - least) / np.maximum(most - least, 1e-300)
        keep(loose, _guarantees(games, *simplex_mixes(units)))
        possible = np.maximum(close, 4 * EPSILON * np.maximum(most, -least))
        for k in loose[~(found.high[loose] - found.low[loose] <= possible)]:
            game = m[: heights[k], : widths[k], k]
            row, column = (np.array(mix, np.float64)[:, None] for mix in solve_carefully(game)[1:])
            keep(slice(k, k + 1), _guarantees(game[:, :, None], row, column))
    return found


def closed_form(m: Floats) -> Bracket:
    """For games of up to three by three."""
    rows, columns = m.shape[:2]
    if rows == columns == 3:
        return three_stacked.bracket(m)
    padded = m.take(range(3), axis=0, mode="clip").take(range(3), axis=1, mode="clip")
    low, high, row, column = three_stacked.bracket(padded)
    return Bracket(low, high, np.add.reduceat(row, range(rows)), np.add.reduceat(column, range(columns)))


def _best_single_actions(m: Floats) -> Bracket:
    floors, ceilings = m.min(axis=1), m.max(axis=0)
    row, column = (
        np.eye(len(floors))[:, floors.argmax(axis=0)],
        np.eye(len(ceilings))[:, ceilings.argmin(axis=0)],
    )
    return Bracket(floors.max(axis=0), ceilings.min(axis=0), row, column)


def _guarantees(m: Floats, row: Floats, column: Floats) -> Bracket:
    low, high = np.einsum("in,ijn->jn", row, m).min(axis=0), np.einsum("jn,ijn->in", column, m).max(axis=0)
    return Bracket(low, high, row, column)


def simplex_mixes(m: Floats) -> tuple[Floats, Floats]:
    """Unchecked mixes for payoffs from -1 to 1, or NaN where the method fails outright."""
    rows, columns, count = m.shape
    weights, most = np.zeros((rows + columns, count)), max(_CELLS_AT_ONCE // (rows * columns), 1)
    for first in range(0, count, most):
        weights[:, first : first + most] = _simplex(m[:, :, first : first + most]).T
    with np.errstate(invalid="ignore"):
        return weights[:rows] / weights[:rows].sum(axis=0), weights[rows:] / weights[rows:].sum(axis=0)


def _simplex(m: Floats) -> Floats:
    """[game]: the rows' weights and then the columns'. The tableaux are those of `float_methods.simplex`."""
    rows, columns, count = m.shape
    tables = np.zeros((count, rows + 1, columns + 2))
    tables[:, :rows, :columns], tables[:, rows, :columns] = m.transpose(2, 0, 1) + 2.0, -1.0
    tables[:, :rows, columns], tables[:, :rows, -1] = 1.0, [1.0 + GRAIN * jitter(i) for i in range(rows)]
    labels, table = np.tile(np.arange(rows + columns), (count, 1)), tables
    todo: Indices = np.arange(count)
    for _ in range(50 * (rows + columns)):
        each, c = np.arange(len(todo)), table[:, rows, :columns].argmin(axis=1)
        factors = table[each, :, c]
        blocking = factors[:, :rows] > GRAIN
        going = (factors[:, rows] < -GRAIN / 10_000) & blocking.any(axis=1)
        if not going.all():
            tables[todo[~going]] = table[~going]
            todo, table, c = todo[going], table[going], c[going]
            factors, blocking = factors[going], blocking[going]
            if not len(each := np.arange(len(todo))):
                break
        ratios = np.divide(
            table[:, :rows, -1], factors[:, :rows], np.full(blocking.shape, np.inf), where=blocking
        )
        r = ratios.argmin(axis=1)
        table[each, :, c] = 0.0
        table[each, r, c] = 1.0
        lead = table[each, r] / factors[each, r, None]
        table -= factors[:, :, None] * lead[:, None]
        table[each, r] = lead
        labels[todo, r], labels[todo, rows + c] = labels[todo, rows + c], labels[todo, r]
    levels = np.concatenate([tables[:, :rows, columns], tables[:, rows, :columns]], axis=1)
    crossed = (labels >= rows) == (np.arange(rows + columns) < rows)
    weights = np.zeros(levels.shape)
    np.put_along_axis(weights, labels, levels * (crossed & (levels > GRAIN / 100_000)), axis=1)
    return weights


def certified_values(m: Floats, row: Floats, column: Floats) -> Floats:
    """As `float_methods.certified_value`."""
    shares = row[:, None] * column
    values = (shares * m).sum(axis=(0, 1))
    leads, tolerance = m - values, 4 * EPSILON * (len(row) + len(column)) ** 2
    sizes = tolerance * np.abs(leads)
    allowed = (shares * sizes).sum(axis=(0, 1)) + 8 * EPSILON * np.abs(values)
    sound = np.einsum("in,ijn->jn", row, leads + sizes).min(axis=0) >= -allowed
    sound &= np.einsum("jn,ijn->in", column, leads - sizes).max(axis=0) <= allowed
    return np.where(sound & (allowed < np.inf), values, np.nan)
