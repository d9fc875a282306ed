"""Solve a part that is large, or on which Newton's method goes round in circles.

The safeguard is a stage: the same game with a further chance of stopping, which then scores the values that
the stage began with. The larger that pull, the surer Newton's method is to settle it, and each settled stage
is nearer the truth than the last. The pull is weakened after a success and strengthened after a failure.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse import linalg

from solver.arrays import Floats, Ints
from solver.stochastic.game import ArrayGame
from solver.stochastic.parts import PartOrder
from solver.stochastic.settle import Aim, Equations, advance, linearise, sweep
from solver.stochastic.turn import Work, kernel

_STAGES = 1_000
_FIRST_STEPS = 6
_STEPS = 25
_FACTORISED = 2_000
"""Larger parts try an iterative method first, since their factors may fill the memory."""
_ITERATIONS = 400
_CHUNK = 200_000


class LargePart:
    def __init__(
        self,
        game: ArrayGame,
        work: Work,
        equations: Equations,
        table: Floats,
        order: PartOrder,
        first: int,
        alive: Callable[[], None],
    ) -> None:
        """`alive` is called often, and may raise to cancel."""
        self._game, self._work, self._equations, self._table = game, work, equations, table
        self._order, self._span, self._alive = order, (first, int(order.ends[first])), alive
        self._positions = order.positions[slice(*self._span)]
        self._sweeping = len(self._positions) > _FACTORISED
        """Whether a sweep follows each step. That helps, unless it undoes the step; a failure flips it."""

    def solve(self, aim: Aim) -> float:
        """Gives a bound on the residuals, which misses the aim only if rounding stands in the way."""
        table, positions = self._table, self._positions
        prizes = table[positions]
        self._sweep(prizes, aim)
        left, pull = self._linearise(prizes, aim)[0], 0.0
        for tries in range(_STAGES):
            if left <= aim.residual:
                break
            anchor, stop = table[positions], aim.stop + pull * (1 - aim.stop)
            stage = Aim(stop, aim.close, max(aim.residual / 2, left * pull / 10))
            if self._settles(
                anchor + aim.stop / stop * (prizes - anchor), stage, _STEPS if tries else _FIRST_STEPS
            ):
                left = self._linearise(prizes, aim)[0] if pull else stage.residual
                pull = pull / 8 if pull > aim.stop else 0.0
            else:
                table[positions], self._sweeping = anchor, not self._sweeping
                pull = min(pull * 4, 0.9) if pull else max(0.01, aim.stop)
        return left

    def _settles(self, prizes: Floats, aim: Aim, steps: int) -> bool:
        """Take Newton steps for as long as each run of `steps` halves the lowest residual seen."""
        best, patience = np.inf, steps
        reach, last = 1.0, np.zeros(len(prizes))
        while patience:
            left, matrix, residuals = self._linearise(prizes, aim)
            if left <= aim.residual:
                return True
            best, patience = (left, steps) if left < best / 2 else (best, patience - 1)
            step = self._step(matrix, residuals)
            reach = advance(self._table, self._positions, step, last, reach)
            if self._sweeping:
                self._sweep(prizes, aim)
        return False

    def _sweep(self, prizes: Floats, aim: Aim) -> None:
        for k in range(0, len(prizes), _CHUNK):
            self._alive()
            sweep(
                self._game,
                self._work,
                self._table,
                self._positions[k : k + _CHUNK],
                prizes[k : k + _CHUNK],
                aim,
            )

    def _linearise(self, prizes: Floats, aim: Aim) -> tuple[float, sparse.csr_array, Floats]:
        """A bound on the residuals, and Newton's equations as `step - matrix @ step = residuals`."""
        out, size = self._equations, len(prizes)
        worst, blocks, residuals = 0.0, [], np.empty(size)
        for k in range(0, size, len(out.residuals)):
            self._alive()
            some = prizes[k : k + len(out.residuals)]
            args = self._game, self._work, self._table, self._order, self._span, self._span[0] + k
            worst = max(worst, linearise(*args, some, aim, out))
            starts, diagonal = out.starts[: len(some) + 1].copy(), out.diagonal[: len(some)]
            weights = out.weights[: starts[-1]] / np.repeat(diagonal, np.diff(starts))
            blocks.append(
                sparse.csr_array((weights, out.others[: starts[-1]].copy(), starts), (len(some), size))
            )
            residuals[k : k + len(some)] = out.residuals[: len(some)] / diagonal
        return worst, sparse.vstack(blocks, "csr"), residuals

    def _step(self, matrix: sparse.csr_array, residuals: Floats) -> Floats:
        if len(residuals) > _FACTORISED:

            def relaxed(values: Floats, sources: Floats) -> Floats:
                self._alive()
                _relax(matrix.indptr, matrix.indices, matrix.data, sources, values)
                return values

            zeros = np.zeros(len(residuals))
            system = linalg.LinearOperator(matrix.shape, lambda x: x - relaxed(x.copy(), zeros), dtype=float)
            wanted = relaxed(zeros.copy(), residuals)
            scale = np.abs(wanted).max() or 1.0
            with np.errstate(all="ignore"):
                step, failed = linalg.bicgstab(system, wanted / scale, rtol=1e-3, maxiter=_ITERATIONS)
            if not failed:
                return np.asarray(step * scale)
        system = sparse.eye_array(len(residuals), format="csr") - matrix
        return np.asarray(linalg.splu(system.tocsc(), diag_pivot_thresh=0.0).solve(residuals))


@kernel
def _relax(starts: Ints, others: Ints, weights: Floats, sources: Floats, values: Floats) -> None:
    """One Gauss-Seidel pass over `values = sources + matrix @ values`."""
    for i in range(len(values)):
        total = sources[i]
        for k in range(starts[i], starts[i + 1]):
            total += weights[k] * values[others[k]]
        values[i] = total
