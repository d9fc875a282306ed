import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, softmax

from solver import GameError, equilibria, exploitability, level_k, quantal_response, safe_exploit

RPS = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])


@pytest.mark.parametrize("seed", range(60))
def test_each_mix_is_the_logit_reply_to_the_other(seed):
    rng = np.random.default_rng(seed)
    size = (2, *rng.integers(1, 7, 2))
    a, b = rng.integers(0, 3, size) if seed % 3 else rng.normal(size=size)
    precision = [0, 0.5, 7, 100, 5000][seed % 5]
    found = quantal_response(a, b, precision)
    assert found.row == pytest.approx(softmax(precision * a @ found.column), abs=1e-6)
    assert found.column == pytest.approx(softmax(precision * found.row @ b), abs=1e-6)


@pytest.mark.parametrize("edge", [1.0, 1e-2, 1e-4])
def test_the_principal_branch_leads_to_the_less_risky_equilibrium(edge):
    game = np.diag([1, 1 + edge])
    assert quantal_response(game, game, 50).row == pytest.approx([0, 1], abs=1e-9)


@pytest.mark.parametrize("precision", [2, 3, 1e4])
def test_a_symmetric_fork_is_passed_straight(precision):
    assert quantal_response(np.eye(2), np.eye(2), precision).row == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(("prize", "bends"), [(7.3, False), (7.325, True)])
def test_a_branch_that_bends_backwards_or_only_nearly(prize, bends):
    """In small steps of precision, the nearest solution is the one that the branch reaches first."""
    a, b = [[6, 6], [prize, 1]], [[7, 7], [6, 4]]

    def miss(p, precision):
        return expit(precision * (5 - (prize - 1) * expit(precision * 2 * (1 - p)))) - p

    grid, shares = np.linspace(0, 1, 4001), [0.5]
    for step, precision in enumerate(np.linspace(0.01, 6, 600)):
        changes = np.flatnonzero(np.diff(miss(grid, precision) > 0))
        roots = [brentq(miss, grid[i], grid[i + 1], (precision,)) for i in changes]
        shares.append(min(roots, key=lambda root: abs(root - shares[-1])))
        if step % 10 == 0:
            assert quantal_response(a, b, precision).row[0] == pytest.approx(shares[-1], abs=1e-7)
    assert (np.abs(np.diff(shares)).max() > 0.1) == bends


def test_a_high_precision_nears_an_equilibrium():
    a = np.random.default_rng(3).normal(size=(5, 5))
    (only,) = equilibria(a)
    assert quantal_response(a, None, 1e7).row == pytest.approx(np.array(only.row, float), abs=1e-5)


def test_precision_is_in_the_units_of_the_payoffs():
    a = np.array([[3.0, 0], [0, 1]])
    assert quantal_response(a * 1e200, None, 2e-200).row == pytest.approx(quantal_response(a, None, 2).row)


@pytest.mark.parametrize("precision", [-1, np.nan, np.inf, 1e30, "sharp"])
def test_a_bad_precision_is_refused(precision):
    with pytest.raises(GameError, match="precision"):
        quantal_response(RPS, None, precision)


def test_each_level_beats_the_one_below():
    played = [level_k(RPS, None, k, row_habit=[1, 0, 0], column_habit=[0, 1, 0]) for k in range(4)]
    assert [(p.row.argmax(), p.column.argmax()) for p in played] == [(0, 1), (2, 1), (2, 0), (1, 0)]


def test_levels_split_ties_that_rounding_would_break():
    assert level_k([[0.1, 0.2], [0.3, 0.0], [-1e20, 0]], None, 1).row.tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize("level", [-1, 1.5, 10**9])
def test_a_bad_level_is_refused(level):
    with pytest.raises(GameError, match="level"):
        level_k(RPS, None, level)


def test_no_risk_gives_up_only_the_last_digit():
    rng = np.random.default_rng(3)
    for _ in range(300):
        game = rng.integers(-500, 501, (3, 3))
        mix = safe_exploit(game, rng.dirichlet([1, 1, 1]), 0)
        assert exploitability(game, mix) <= 5e-16 * np.ptp(game)
