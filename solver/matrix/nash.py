"""Nash equilibria of two-player games, in exact fractions.

An equilibrium is a point in each player's best-reply polytope such that every action is either unused
or a best reply. The extreme ones are pairs of corners; all others are blends of those (Avis,
Rosenberg, Savani and von Stengel 2010).
"""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import count
from math import comb
from operator import gt

from solver.errors import GameTooLargeError
from solver.matrix.linear_program import Maximin, Tableau
from solver.matrix.payoffs import Matrix, Mix, Numbers, constant_sum, exact_game, transposed, whole

MAX_SQUARE = 15
"""`equilibria` takes games that can have no more corners than one with this many actions a side."""

_ORDINARY_BITS = 101
_log = logging.getLogger(__name__)


@dataclass(frozen=True, order=True)
class Equilibrium:
    """Two exact mixes, each a best reply to the other."""

    row: Mix
    column: Mix


def equilibria(a: Numbers, b: Numbers = None) -> list[Equilibrium]:
    """Every extreme equilibrium, each once, in a fixed order. `a` pays the row player and `b` the other.

    Without `b`, `a` is a zero-sum game, a `NormalForm` or a `nashpy.Game`. Floats are read as the
    decimals that they print as. Raises `GameTooLargeError` at once for a game past the limit.
    """
    game = _Reduced(*exact_game(a, b))
    origins = game.polytopes()
    _check_size(origins)
    xs, ys = map(_corners, origins)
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
    most = max(_most_corners(size, rows + columns) for size in (rows, columns))
    bits = max(max(map(max, origin.rows)) for origin in origins).bit_length()
    limit = _most_corners(MAX_SQUARE, 2 * MAX_SQUARE)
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
            _best_reply_polytope(_part(self.b, self.columns, self.rows), columns, rows),
            _best_reply_polytope(_part(self.a, self.rows, self.columns), rows, columns),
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


def _best_reply_polytope(payoffs: Sequence[Sequence[int]], replies: range, actions: range) -> Tableau:
    """The origin of `{y >= 0: payoffs @ y <= 1}`, once the payoffs are shifted to be positive.

    Any other corner, scaled to add up to one, is a mix of `actions`; the `replies` whose slack is zero
    there are the best ones against it. The ranges number the variables.
    """
    shift = 1 - min(map(min, payoffs))
    return Tableau([[cell + shift for cell in row] + [1] for row in payoffs], list(replies), list(actions))


def _most_corners(dimensions: int, faces: int) -> int:
    """The most corners that a polytope can have (McMullen's upper bound theorem)."""
    half = dimensions // 2
    return comb(faces - dimensions + half, half) + comb(faces - half - 1, dimensions - half - 1)


def _corners(origin: Tableau) -> dict[int, list[int]]:
    """For each corner but the origin: a bit for each variable above zero, and the mix, unscaled."""
    found = {}
    actions = origin.nonbasic
    for basic, levels in _bases(origin):
        positive = sum([1 << variable for variable, level in zip(basic, levels, strict=True) if level])
        if positive not in found:
            known = dict(zip(basic, levels, strict=True))
            found[positive] = [known.get(action, 0) for action in actions]
    return found


def _bases(origin: Tableau) -> Iterator[tuple[list[int], list[int]]]:
    """The basic variables and their levels at each corner, once ties are broken by `blocking_row`.

    With ties broken, every edge has just two ends. Keeping the edges of which only one end is known
    means that each ratio test finds a new corner, and that a dead end needs no full pivot.
    """
    order = origin.basic
    zeros = sum(1 << variable for variable in origin.nonbasic)
    loose = {zeros ^ 1 << variable for variable in origin.nonbasic}
    waiting = deque([(origin, zeros)])
    while waiting:
        corner, zeros = waiting.popleft()
        for c, entering in enumerate(corner.nonbasic):
            edge = zeros ^ 1 << entering
            if edge not in loose:
                continue
            r = corner.blocking_row(c, order)
            reached = edge | 1 << corner.basic[r]
            edges = {reached ^ 1 << variable for variable in corner.nonbasic if variable != entering}
            loose ^= edges
            loose.remove(edge)
            if loose.isdisjoint(edges):
                yield corner.levels_after(r, c)
            else:
                following = corner.pivot(r, c)
                waiting.append((following, reached))
                yield following.basic, [row[-1] for row in following.rows]
