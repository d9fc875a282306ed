"""A turn from each of many positions at once, in NumPy: where it leads, and each position's root.

It gives what `turn` and `settle` do for one position at a time, and the same bounds.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Indices, Ints, runs
from solver.matrix.stacks import bracket
from solver.stochastic.game import ArrayGame
from solver.stochastic.newton import ROOT_STEPS, Aim

_OUTCOMES_AT_ONCE = 60_000


class Rules:
    """A game with the outcomes of each cell listed: every way that its branches' rolls can fall."""

    def __init__(self, game: ArrayGame, size: int) -> None:
        """`size` is that of the table."""
        self.game, self.size = game, size
        first_shift, shifts = game.branches[:-1, 1], np.diff(game.branches[:, 1])
        branch, self.weights = np.arange(len(shifts)), game.chances
        self.axes = np.unique(game.shifts[:, 0]).tolist()
        """Those that anything shifts."""
        self.steps = np.zeros((len(self.axes), len(branch)), np.int32)
        for depth in range(shifts.max(initial=0)):
            has = shifts[branch] > depth
            axis, first, end = game.shifts[np.where(has, first_shift[branch] + depth, 0)].T
            step, which, _ = runs(first, np.where(has, end, first + 1))
            branch, has, self.steps = branch[which], has[which], self.steps[:, which]
            self.weights = self.weights[which] * np.where(has, game.odds[step], 1.0)
            self.steps[np.searchsorted(self.axes, axis[which]), np.arange(len(which))] += (
                game.steps[step] * has
            )
        self.first_outcome = np.searchsorted(branch, game.cells)
        self.after = game.branches[branch, 0]
        self._at_once = max(
            _OUTCOMES_AT_ONCE // max(game.widest, int(game.nodes[:, :2].max(axis=0).prod()), 1), 1
        )

    def batches(self, count: int) -> Iterator[slice]:
        """So many positions, in runs that take little memory."""
        return (slice(first, min(first + self._at_once, count)) for first in range(0, count, self._at_once))


class Roots(NamedTuple):
    """By position."""

    value: Floats
    """The value that would leave no residual."""
    before: Floats
    after: Floats
    """Bounds on the residual at the present value, and at the root."""
    slope: Floats
    """How the residual falls as the value rises, at the root."""
    row: Floats
    column: Floats
    """[move on offer, position]: the mixes at the root."""


class Turns:
    """The moves on offer at some positions, and the outcomes of each pair of them.

    Matrices are [row, column, position]. A position with fewer moves than the most has its last repeated.
    """

    def __init__(self, rules: Rules, positions: Ints) -> None:
        game, self.positions = rules.game, positions
        node, levels = positions % len(game.nodes), positions // game.axes[:, 1:2] % game.axes[:, :1]
        height, width, move, cell = game.nodes[node].T
        rows, self.heights = _offered(game, levels, move, height)
        columns, self.widths = _offered(game, levels, move + height, width)
        self.moves = move + rows, move + height + columns
        """For each side, [move on offer, position]: its number among all the game's moves."""

        own, owner, first_cell = runs(np.zeros_like(self.heights), self.heights * self.widths)
        i, j = np.divmod(own, self.widths[owner])
        cells = cell[owner] + rows[i, owner] * width[owner] + columns[j, owner]
        self._cells = first_cell + (
            np.minimum(np.arange(len(rows))[:, None, None], self.heights - 1) * self.widths
            + np.minimum(np.arange(len(columns))[:, None], self.widths - 1)
        )
        outcome, self._cell, self._first = runs(rules.first_outcome[cells], rules.first_outcome[cells + 1])
        self.owner, after = owner.take(self._cell), rules.after.take(outcome)
        """[outcome]: which of the positions it is from."""
        self.targets = np.where(after < 0, rules.size, (positions - node).take(self.owner)) + after
        for axis, steps in zip(rules.axes, rules.steps, strict=True):
            level, (size, stride) = levels[axis].take(self.owner), game.axes[axis, :2]
            self.targets += np.minimum(np.maximum(steps.take(outcome), -level), size - 1 - level) * stride
        self.leaves = self.targets != positions.take(self.owner)
        self.weights = rules.weights.take(outcome) * self.leaves
        self.loops = np.bincount(self.owner[~self.leaves], minlength=len(positions)) > 0

    def gains(self, table: Floats) -> Floats:
        """The expected score after the turn, less the present one."""
        here = table.take(self.positions).take(self.owner)
        return self._by_cell(self.weights * (table.take(self.targets) - here))

    def _by_cell(self, terms: Floats) -> Floats:
        """Rounding does not grow with the size of the dice, since the terms' first 50 bits add exactly."""
        heads = terms + 6.0 - 6.0
        sums = np.add.reduceat(heads, self._first) + np.add.reduceat(terms - heads, self._first)
        return sums.take(self._cells)

    def chances(self, roots: Roots) -> Floats:
        """[outcome]: its chance under those mixes; 0 if it leaves the position as it is."""
        played = np.bincount(
            self._cells.ravel(), (roots.row[:, None] * roots.column).ravel(), len(self._first)
        )
        return np.asarray(played.take(self._cell) * self.weights)

    def roots(self, table: Floats, prizes: Floats, aim: Aim) -> Roots:
        """Newton's method inside a bracket, for each position against the others' present values."""
        gains, leaving, here = self.gains(table), self._by_cell(self.weights), table.take(self.positions)
        count, stop, go = len(here), aim.stop, 1.0 - aim.stop
        roots = Roots._make([*np.zeros((4, count)), *(np.zeros((side, count)) for side in gains.shape[:2])])
        todo, value = np.arange(count), here
        least, most, stride = np.full(count, -1e-9), np.full(count, 1.0 + 1e-9), np.full(count, 4.0)
        for tries in range(ROOT_STEPS):
            matrices = gains - (value - here[todo]) * leaving
            low, high, row, column = bracket(matrices, self.heights[todo], self.widths[todo], aim.close)
            residual, doubt = stop * (prizes[todo] - value) + go * (low + high) / 2, np.abs(high - low) / 2
            slope = stop + go * np.einsum("in,in->n", row, np.einsum("ijn,jn->in", leaving, column))
            roots.value[todo], roots.after[todo], roots.slope[todo] = value, np.abs(residual) + doubt, slope
            roots.row[:, todo], roots.column[:, todo] = row, column
            going = (np.abs(residual) > aim.close / 8 + doubt) & (most - least >= 1e-15)
            if not tries:
                roots.before[:], plain = roots.after, ~self.loops
                roots.value[plain], roots.after[plain] = (here + residual).clip(0.0, 1.0)[plain], doubt[plain]
                going &= self.loops
            if not going.any():
                break
            least, most = np.where(residual > 0, value, least), np.where(residual > 0, most, value)
            guess = (value + residual / slope).clip(0.0, 1.0)
            sound = (least < guess) & (guess < most) & (np.abs(guess - value) <= 0.75 * stride)
            guess = np.where(sound, guess, ((least + most) / 2).clip(0.0, 1.0))
            value, stride = guess[going], np.abs(guess - value)[going]
            todo, least, most = todo[going], least[going], most[going]
            gains, leaving = gains.compress(going, axis=2), leaving.compress(going, axis=2)
        return roots


def _offered(game: ArrayGame, levels: Ints, first: Ints, count: Ints) -> tuple[Indices, Indices]:
    """One side's moves on offer at each position, as numbered within its node, and how many there are."""
    moves = np.arange(count.max())[:, None]
    allowed: NDArray[np.bool_] = moves < count
    for needs, level in zip(game.needs.T, levels, strict=True):
        if needs.any():
            allowed &= needs.take(first + moves, mode="clip") <= level
    counts = np.count_nonzero(allowed, axis=0)
    order = np.argsort(~allowed, axis=0, kind="stable")
    return np.take_along_axis(order, np.minimum(moves[: counts.max()], counts - 1), axis=0), counts
