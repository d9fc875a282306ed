import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from solver.assignment import best_assignment


@pytest.mark.parametrize("levels", [2, 1000])
def test_the_total_is_scipys_for_every_shape_with_ties_or_without(levels):
    rng = np.random.default_rng(levels)
    for shape in np.ndindex(9, 9):
        gains = rng.integers(levels, size=shape) / levels
        pairs = best_assignment(gains)
        assert len({row for row, _ in pairs}) == len({column for _, column in pairs}) == min(shape)
        best = gains[linear_sum_assignment(gains, maximize=True)].sum()
        assert sum(gains[pair] for pair in pairs) == pytest.approx(best)
