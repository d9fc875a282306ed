"""Solve a part that is large, or on which Newton's method goes round in circles.

A position's residual is how far one exact turn would move its value: `stop * (prize - value)`, where the
prize is the score if play stops there, plus `1 - stop` times the value of its matrix of gains. Its root is
the value that would leave none, if the others stayed as they are. Newton's equations are taken at the roots:
anywhere else, stalling for ever can look best, and the step would leap to the prize.

News of who wins travels only a move at a time against the order of a sweep. So sweeps take turns between two
orders, as in the fast sweeping method (Zhao 2005), and the steps needed hardly grow with the part.

The safeguard is a stage: the same game with a further chance of stopping, which then scores the values that
the stage began with. The larger that pull, the surer Newton's method is to settle it, and each settled stage
is nearer the truth than the last. The pull is weakened after a success and strengthened after a failure.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Indices, Ints
from solver.stochastic.game import ArrayGame
from solver.stochastic.linear import Relax, Sparse, solve_linear
from solver.stochastic.parts import PartOrder

SMALL = 256
"""The most positions in a part that is first given plain Newton steps, on dense equations."""
PLAIN_STEPS = 80
ROOT_STEPS = 200

_STAGES = 1_000
_FIRST_STEPS = 6
_STEPS = 25
_LINES = 16
"""How many lines an order has, if no axis gives it any."""


class Aim(NamedTuple):
    stop: float
    close: float
    """How tightly to bracket each matrix."""
    residual: float
    """The largest that a part may be left with."""


class Equations(NamedTuple):
    """Newton's equations, as `step = moves + matrix @ step`."""

    worst: float
    """A bound on the residuals."""
    matrix: Sparse
    moves: Floats
    """From each value to its root."""


class SweepOrder(NamedTuple):
    """A part's positions, counted from its first, in lines that little is lost by settling at once."""

    members: Indices
    cuts: list[int]


def sweep_orders(game: ArrayGame, positions: Ints) -> list[SweepOrder]:
    """Along each of the two longest axes; or if there are not two, forwards and backwards."""
    levels = [positions // stride % size for size, stride in game.axes[:, :2].tolist()]
    levels = sorted((each for each in levels if np.ptp(each)), key=lambda each: -np.ptp(each))[:2]
    if len(levels) < 2:
        forwards = np.arange(len(positions))
        cuts = np.unique(np.linspace(0, len(positions), _LINES + 1).astype(np.intp)).tolist()
        return [SweepOrder(forwards, cuts), SweepOrder(forwards[::-1], cuts)]
    orders = [np.argsort(each, kind="stable") for each in levels]
    return [
        SweepOrder(order, np.flatnonzero(np.diff(each[order], prepend=-1, append=-1)).tolist())
        for each, order in zip(levels, orders, strict=True)
    ]


def held_back(step: Floats, last: Floats, reach: Floats, first: Indices) -> tuple[Floats, Floats]:
    """As much of each part's step as its `reach` allows, and its next reach. `first` is where each begins.

    A step that turns back on the last one is held to half its length. Newton's method would otherwise leap to
    and fro over the narrow range of values at which some rare move is worth playing.
    """
    length, last_length = (np.maximum.reduceat(np.abs(each), first) for each in (step, last))
    reach = np.where(np.add.reduceat(step * last, first) < 0, last_length / 2, np.minimum(reach * 1.5, 1.0))
    shares = np.divide(reach, length, out=np.ones(len(first)), where=length > reach)
    return step * np.repeat(shares, np.diff(first, append=len(step))), reach


class LargePart(ABC):
    """The method. A subclass does the arithmetic, in NumPy or in the kernels."""

    def __init__(
        self, game: ArrayGame, table: Floats, order: PartOrder, first: int, alive: Callable[[], None]
    ) -> None:
        """`alive` is called often, and may raise to cancel."""
        self.game, self.table, self.order, self.alive = game, table, order, alive
        self.span = first, int(order.ends[first])
        self.positions = order.positions[slice(*self.span)]
        self.sweep_orders = sweep_orders(game, self.positions)
        self._sweeping = len(self.positions) > SMALL
        """Whether sweeps follow each step. They help, unless they undo the step; a failure flips it."""

    @abstractmethod
    def sweep(self, order: SweepOrder, prizes: Floats, aim: Aim) -> None:
        """Move each position in turn to its root."""

    @abstractmethod
    def equations(self, prizes: Floats, aim: Aim) -> Equations: ...

    @abstractmethod
    def relaxing(self, matrix: Sparse) -> Relax: ...

    def solve(self, aim: Aim) -> float:
        """Gives a bound on the residuals, which misses the aim only if rounding stands in the way."""
        table, positions = self.table, self.positions
        prizes, left, pull = table[positions], 1.0, 0.0
        for order in self.sweep_orders:
            self.sweep(order, prizes, aim)
        for tries in range(_STAGES):
            anchor, stop = table[positions], aim.stop + pull * (1 - aim.stop)
            stage = Aim(stop, aim.close, max(aim.residual / 2, left * pull / 10))
            if self._settles(
                anchor + aim.stop / stop * (prizes - anchor), stage, _STEPS if tries else _FIRST_STEPS
            ):
                left = self.equations(prizes, aim).worst if pull else stage.residual
                pull = pull / 8 if pull > aim.stop else 0.0
            else:
                table[positions], self._sweeping = anchor, not self._sweeping
                left = left if tries else self.equations(prizes, aim).worst
                pull = min(pull * 4, 0.9) if pull else max(0.01, aim.stop)
            if left <= aim.residual:
                break
        return left

    def _settles(self, prizes: Floats, aim: Aim, steps: int) -> bool:
        """Take Newton steps for as long as each run of `steps` halves the lowest residual seen."""
        best, patience = np.inf, steps
        reach, last = np.ones(1), np.zeros(len(prizes))
        while patience:
            left, matrix, moves = self.equations(prizes, aim)
            if left <= aim.residual:
                return True
            best, patience = (left, steps) if left < best / 2 else (best, patience - 1)
            step, values = (
                solve_linear(matrix, moves, self.relaxing(matrix), self.alive),
                self.table[self.positions],
            )
            last, reach = held_back(step.clip(-values, 1 - values), last, reach, np.zeros(1, np.intp))
            self.table[self.positions] = values + last
            for order in self.sweep_orders if self._sweeping else ():
                self.sweep(order, prizes, aim)
        return False
