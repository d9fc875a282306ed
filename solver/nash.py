"""Nash equilibria of two-player games, in exact fractions.

An equilibrium is a point in each player's best-reply polytope such that every action is either unused
or a best reply. The extreme ones are pairs of corners; all others are blends of those (Avis,
Rosenberg, Savani and von Stengel 2010).
"""

import logging
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import count
from operator import gt

from solver.checks import Numbers, exact_game
from solver.corners import corners, most_corners
from solver.errors import GameTooLargeError
from solver.exact import Matrix, Mix, constant_sum, transposed, whole
from solver.maximin import Maximin
from solver.profile import Equilibrium
from solver.tableau import Tableau, best_reply_polytope

MAX_SQUARE = 15
"""`equilibria` takes games that can have no more corners than one with this many actions a side."""

_ORDINARY_BITS = 101
_log = logging.getLogger(__name__)


def equilibria(a: Numbers, b: Numbers = None) -> list[Equilibrium]:
    """Every extreme equilibrium, each once, in a fixed order. `a` pays the row player and `b` the other.

    Without `b`, `a` is a zero-sum game, a `NormalForm` or a `nashpy.Game`. Floats are read as the
    decimals that they print as. Raises `GameTooLargeError` at once for a game past the limit.
    """
    game = _Reduced(*exact_game(a, b))
    origins = game.polytopes()
    _check_size(origins)
    xs, ys = map(corners, origins)
    row_mix = cache(lambda x: game.row_mix(xs[x]))
    column_mix = cache(lambda y: game.column_mix(ys[y]))
    pairs = _disjoint_pairs(list(xs), list(ys), len(game.rows) + len(game.columns))
    return sorted((Equilibrium(row_mix(x), column_mix(y)) for x, y in pairs), reverse=True)


def one_equilibrium(a: Numbers, b: Numbers = None) -> Equilibrium:
    """One exact equilibrium of a game of any size, by linear programming or by Lemke and Howson (1964)."""
    first, second = exact_game(a, b)
    if constant_sum(first, second) is not None:
        solved = Maximin(first)
        return Equilibrium(solved.row, solved.column)
    game = _Reduced(first, second)
    origins = game.polytopes()
    # Paths differ greatly in length, so try every start briefly before trying any for long.
    ends = (
        _path_end(origins, start, 4**patience)
        for patience in count(1)
        for start in range(len(game.rows) + len(game.columns))
    )
    x, y = next(filter(None, ends))
    return Equilibrium(game.row_mix(x), game.column_mix(y))


def _check_size(origins: tuple[Tableau, Tableau]) -> None:
    rows, columns = (len(origin.nonbasic) for origin in origins)
    most = max(most_corners(size, rows + columns) for size in (rows, columns))
    bits = max(max(map(max, origin.rows)) for origin in origins).bit_length()
    limit = most_corners(MAX_SQUARE, 2 * MAX_SQUARE)
    work = most * max(1.0, bits / _ORDINARY_BITS) ** 2
    if work > limit:
        digits = "" if most > limit else " with such long payoffs"
        raise GameTooLargeError(
            f"A {rows}x{columns} game{digits} is too large to list every equilibrium. "
            f"The limit is {MAX_SQUARE}x{MAX_SQUARE} with payoffs of up to 30 digits, or longer if narrower.",
            "`one_equilibrium` finds one.",
        )
    if work > limit / 10:
        _log.info("Listing every equilibrium of a %dx%d game. This can take a minute.", rows, columns)


class _Reduced:
    """A game in whole numbers, less the actions that another one beats whatever the reply."""

    def __init__(self, a: Matrix, b: Matrix) -> None:
        self.a, self.b = whole(a)[0], whole(transposed(b))[0]
        self.rows, self.columns = list(range(len(self.a))), list(range(len(self.b)))
        before = None
        while before != (self.rows, self.columns):
            before = self.rows, self.columns
            self.rows = _unbeaten(self.a, self.rows, self.columns)
            self.columns = _unbeaten(self.b, self.columns, self.rows)

    def polytopes(self) -> tuple[Tableau, Tableau]:
        """Those of the row player's and the column player's mixes. Both number the rows first."""
        rows = range(len(self.rows))
        columns = range(len(rows), len(rows) + len(self.columns))
        return (
            best_reply_polytope(_part(self.b, self.columns, self.rows), columns, rows),
            best_reply_polytope(_part(self.a, self.rows, self.columns), rows, columns),
        )

    def row_mix(self, weights: Sequence[int]) -> Mix:
        return _mix(weights, self.rows, len(self.a))

    def column_mix(self, weights: Sequence[int]) -> Mix:
        return _mix(weights, self.columns, len(self.b))


def _part(cells: list[list[int]], rows: list[int], columns: list[int]) -> list[list[int]]:
    return [[cells[i][j] for j in columns] for i in rows]


def _unbeaten(cells: list[list[int]], rows: list[int], columns: list[int]) -> list[int]:
    part = _part(cells, rows, columns)
    return [i for i, own in zip(rows, part, strict=True) if not any(all(map(gt, r, own)) for r in part)]


def _mix(weights: Sequence[int], actions: list[int], size: int) -> Mix:
    mix, total = [Fraction(0)] * size, sum(weights)
    for action, weight in zip(actions, weights, strict=True):
        if weight:
            mix[action] = Fraction(weight, total)
    return tuple(mix)


def _disjoint_pairs(xs: list[int], ys: list[int], bits: int) -> Iterator[tuple[int, int]]:
    """The pairs that have no bit in common."""
    digits = "".join([format(y, f"0{bits}b") for y in reversed(ys)])
    lacking = [~int(digits[bits - 1 - bit :: bits], 2) for bit in range(bits)]
    everyone = (1 << len(ys)) - 1
    for x in xs:
        partners, rest = everyone, x
        while rest and partners:
            bit = rest.bit_length() - 1
            partners &= lacking[bit]
            rest ^= 1 << bit
        while partners:
            index = partners.bit_length() - 1
            partners ^= 1 << index
            yield x, ys[index]


def _path_end(origins: tuple[Tableau, Tableau], start: int, steps: int) -> list[list[int]] | None:
    """The two mixes, unscaled, at which the path that frees the action `start` ends within `steps`."""
    now, entering = list(origins), start
    side = int(start in origins[1].nonbasic)
    for _ in range(steps):
        c = now[side].nonbasic.index(entering)
        r = now[side].blocking_row(c, origins[side].basic)
        entering = now[side].basic[r]
        now[side] = now[side].pivot(r, c)
        if entering == start:
            return [corner.levels(origin.nonbasic) for corner, origin in zip(now, origins, strict=True)]
        side = 1 - side
    return None
