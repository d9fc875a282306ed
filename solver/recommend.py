"""Choose the one mix to show or play in a zero-sum game that may have many optimal ones."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from solver import three
from solver.arrays import Floats

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Plan:
    """One player's recommended mix, and each action's lowest and highest share over all safe mixes."""

    mix: Floats
    lowest: Floats
    highest: Floats

    @property
    def several(self) -> bool:
        """Whether other mixes are as safe as this one."""
        return bool((self.highest - self.lowest).max() > three.SAME_MIX)


@dataclass(frozen=True, eq=False)
class Recommendation:
    """The value of a zero-sum game, and a plan for each player."""

    value: float
    row: Plan
    column: Plan


def recommend(payoffs: ArrayLike, error: float = 0.0) -> Recommendation:
    """For each player, the safe mix that does best against uniform play. The row player maximises.

    `error` bounds the error of each payoff. A mix is safe if errors of that size could make it optimal.
    """
    matrix = np.asarray(payoffs, dtype=np.float64)
    low = float(matrix.min())
    spread = float(matrix.max()) - low or 1.0
    unit = (matrix - low) / spread
    slack = 2 * error / spread + _ROUNDING
    value, row = _plan(unit, slack)
    return Recommendation(low + spread * value, row, _plan(-unit.T, slack)[1])


def _plan(matrix: Floats, slack: float) -> tuple[float, Plan]:
    if matrix.shape[1] == 1:
        return _pure_plan(matrix[:, 0], slack)
    if matrix.shape[0] == 1:
        return float(matrix.min()), Plan(np.ones(1), np.ones(1), np.ones(1))
    if max(matrix.shape) <= 3:
        return _small_plan(matrix, slack)
    raise NotImplementedError


def _pure_plan(gains: Floats, slack: float) -> tuple[float, Plan]:
    """With nothing to guess, the first of the best actions."""
    safe = (gains >= gains.max() - slack).astype(np.float64)
    mix = np.zeros_like(safe)
    mix[safe.argmax()] = 1.0
    return float(gains.max()), Plan(mix, mix * (safe.sum() == 1), safe)


def _small_plan(matrix: Floats, slack: float) -> tuple[float, Plan]:
    """Repeat the last row and column to fill three by three, then add the repeats' shares back."""
    rows, columns = matrix.shape
    cells = matrix.tolist()
    m = cast(
        three.Matrix,
        tuple(tuple(cells[min(i, rows - 1)][min(j, columns - 1)] for j in range(3)) for i in range(3)),
    )
    value = three.value(m)
    best = three.preferred(m, value - slack, (1.0, 1.0, float(columns == 3)))
    mixes = np.array([best, *(x for x in three.candidates(m) if three.guarantee(m, x) >= value - slack)])
    mixes = np.add.reduceat(mixes, np.arange(rows), axis=1)
    return value, Plan(mixes[0], mixes.min(axis=0), mixes.max(axis=0))
