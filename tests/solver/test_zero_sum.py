from fractions import Fraction as F

import nashpy
import numpy as np
import pytest
from scipy.optimize import linprog

from solver import (
    GameError,
    best_response,
    dominated_actions,
    equilibria,
    exploitability,
    one_equilibrium,
    recommend,
    safe_exploit,
    share_ranges,
    solve_zero_sum,
)

RPS = np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]])
SHAPES = [
    (1, 1),
    (1, 3),
    (3, 1),
    (2, 2),
    (2, 3),
    (3, 2),
    (3, 3),
    (1, 5),
    (5, 1),
    (4, 4),
    (8, 3),
    (3, 7),
    (14, 13),
]


def games(shape, count=12):
    """Half without ties and half full of them."""
    rng = np.random.default_rng(shape)
    size = (count // 2, *shape)
    return np.concatenate([rng.normal(size=size), rng.integers(-1, 2, size)])


def highs_value(game):
    rows, columns = game.shape
    limits = np.hstack([-game.T, np.ones((columns, 1))])
    bounds = [(0, None)] * rows + [(None, None)]
    return -linprog([0] * rows + [-1], limits, np.zeros(columns), [[1] * rows + [0]], [1], bounds).fun


def highs_best(game, gains, floor):
    """The most that a mix which guarantees `floor` can gain."""
    return -linprog(-gains, -game.T, np.full(game.shape[1], -floor), [np.ones(len(game))], [1]).fun


def assert_mix(mix):
    assert mix.min() >= 0
    assert mix.sum(axis=-1) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.usefixtures("each_path")
@pytest.mark.sweep
def test_values_match_highs_and_nashpy(shape):
    stack = games(shape)
    together = solve_zero_sum(stack)
    for k, game in enumerate(stack):
        alone = solve_zero_sum(game)
        x, y = nashpy.Game(game).linear_program()
        for value, row, column in (
            (alone.value, alone.row, alone.column),
            (together.value[k], together.row[k], together.column[k]),
        ):
            assert_mix(row)
            assert_mix(column)
            assert [highs_value(game), x @ game @ y] == pytest.approx([value] * 2, abs=1e-7)
            assert [(row @ game).min(), (game @ column).max()] == pytest.approx([value] * 2, abs=1e-12)


@pytest.mark.usefixtures("each_path")
def test_every_three_by_three_game_of_wins_draws_and_losses():
    stack = np.indices((3,) * 9).reshape(9, -1).T.reshape(-1, 3, 3) - 1
    solved = solve_zero_sum(stack)
    assert_mix(solved.row)
    assert_mix(solved.column)
    assert np.einsum("ki,kij->kj", solved.row, stack).min(1) == pytest.approx(solved.value, abs=1e-14)
    assert np.einsum("kj,kij->ki", solved.column, stack).max(1) == pytest.approx(solved.value, abs=1e-14)


@pytest.mark.parametrize("size", [2, 3, 5, 14])
@pytest.mark.parametrize(
    ("scale", "shift"), [(1e300, 0), (1e-300, 0), (1e-310, 0), (1, 2.0**50), (1.1e307, 0)]
)
@pytest.mark.usefixtures("each_path")
def test_huge_tiny_and_shifted_games(size, scale, shift):
    weights = np.arange(1.0, size + 1)
    game = np.diag(weights) * scale + shift
    mix = 1 / weights / (1 / weights).sum()
    for solved in (solve_zero_sum(game), solve_zero_sum([game])):
        assert np.ravel([solved.row, solved.column]) == pytest.approx(np.tile(mix, 2), rel=1e-9)
        assert solved.value == pytest.approx(mix[0] * scale + shift, rel=1e-9, abs=0)


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.usefixtures("each_path")
def test_payoffs_whose_spread_overflows(size):
    game = (2 * np.eye(size) - 1) * 1.7e308
    for mix in (solve_zero_sum(game).row, solve_zero_sum([game]).row[0], recommend(game).row.mix):
        assert mix == pytest.approx(np.full(size, 1 / size))


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (5, 4), (14, 14)])
@pytest.mark.parametrize("powers", [6, 20])
@pytest.mark.usefixtures("each_path")
def test_badly_scaled_games_match_exact_arithmetic(shape, powers):
    rng = np.random.default_rng(powers)
    size = (300 // shape[0] ** 2 + 3, *shape)
    stack = rng.normal(size=size) * 10.0 ** rng.integers(-powers, powers, size)
    solved = solve_zero_sum(stack)
    for k, game in enumerate(stack):
        exact = np.vectorize(F)(game)
        e = one_equilibrium(exact)
        stakes = float(e.row @ abs(exact) @ e.column)
        assert solved.value[k] == pytest.approx(float(e.row @ exact @ e.column), rel=0, abs=1e-9 * stakes)
        assert solved.row[k] == pytest.approx(np.array(e.row, float), abs=1e-7)


@pytest.mark.parametrize("size", [3, 4, 20])
@pytest.mark.usefixtures("each_path")
def test_a_huge_payoff_that_is_never_reached_hides_nothing(size):
    game = np.full((size, size), -1e30)
    game[:2], game[:2, :2] = 1e30, [[1e-9, 0], [0, 2e-9]]
    solved = solve_zero_sum([game])
    assert solved.row[0, :2] == pytest.approx([2 / 3, 1 / 3])
    assert solved.value[0] == pytest.approx(2e-9 / 3, rel=1e-9, abs=0)


@pytest.mark.usefixtures("each_path")
def test_an_empty_stack_and_exact_entries():
    assert solve_zero_sum(np.zeros((0, 3, 2))).column.shape == (0, 2)
    assert solve_zero_sum([[[F(1, 2), 0], [0, "1/2"]]]).value == pytest.approx([0.25])


@pytest.mark.parametrize("solve", [solve_zero_sum, recommend, lambda game: safe_exploit(game, [1], 0)])
@pytest.mark.parametrize(
    "game",
    [[], [[]], [1], [[1, 2], [3]], [["x"]], [[np.nan]], [[np.inf]], [[1j]], [[10**400]], None, [[[[1]]]]],
)
def test_bad_matrices_are_refused(solve, game):
    with pytest.raises(GameError):
        solve(game)


def test_a_bad_stack_names_the_game():
    with pytest.raises(GameError, match="Game 2 of the stack: Row 1, column 2"):
        solve_zero_sum([[[0, 1]], [[0, np.nan]]])
    with pytest.raises(GameError, match="differ in size"):
        solve_zero_sum([[[0, 1]], [[0]]])


@pytest.mark.parametrize("shape", SHAPES[:-1])
def test_recommendation_and_share_ranges_match_the_equilibria(shape):
    for game in games(shape, 30):
        found, best = equilibria(game), recommend(game, 1e-9)
        assert best.value == pytest.approx(solve_zero_sum(game).value)
        for plan, own, mixes in (
            (best.row, game, np.array([e.row for e in found])),
            (best.column, -game.T, np.array([e.column for e in found])),
        ):
            assert share_ranges(own) == list(zip(mixes.min(0), mixes.max(0), strict=True))
            assert plan.lowest == pytest.approx(mixes.min(0).astype(float), abs=1e-12)
            assert plan.highest == pytest.approx(mixes.max(0).astype(float), abs=1e-12)
            assert plan.mix @ own.sum(1) == pytest.approx(max(mixes @ own.sum(1)))
            assert plan.several == (len(set(map(tuple, mixes))) > 1)


@pytest.mark.parametrize("padding", [0, 2])
def test_a_tie_within_the_error_is_a_choice(padding):
    game = [[0.5, 0.5], [0.5 - 1e-7, 0.9]] + [[0, 0]] * padding
    assert recommend(game).row.mix[:2] == pytest.approx([1, 0])
    assert recommend(game, 1e-6).row.mix.tolist() == [0, 1] + [0] * padding
    assert recommend(game, 1e-6).row.several


@pytest.mark.parametrize("shape", [(1, 2), (2, 1), (2, 2), (2, 3), (3, 2), (3, 3), (5, 4)])
def test_safe_exploit_gains_the_most_that_its_risk_allows(shape):
    rng = np.random.default_rng(1)
    for game in games(shape, 20):
        belief, value = rng.dirichlet(np.ones(shape[1])), solve_zero_sum(game).value
        for risk in (0, 1e-4, 0.1, 0.7, np.inf):
            mix = safe_exploit(game, belief, risk)
            assert_mix(mix)
            assert (mix @ game).min() >= value - risk - 1e-13
            most = highs_best(game, game @ belief, value - min(risk, 99))
            assert mix @ game @ belief == pytest.approx(most, abs=1e-6)


@pytest.mark.parametrize("game", [RPS, np.eye(4)])
def test_no_risk_is_taken_for_nothing(game):
    uniform = np.full(len(game), 1 / len(game))
    assert safe_exploit(game, uniform, np.inf) == pytest.approx(uniform)


@pytest.mark.parametrize(
    ("belief", "risk"),
    [([1, 0], 0), ([1, 1, 0], 0), ([2, -1, 0], 0), ([1, np.nan, 0], 0), ([1, 0, 0], -1), ([1, 0, 0], np.nan)],
)
def test_a_bad_belief_or_risk_is_refused(belief, risk):
    with pytest.raises(GameError):
        safe_exploit(RPS, belief, risk)


def test_exploitability_and_best_response_are_exact():
    assert exploitability(RPS, [0.5, 0.3, 0.2]) == F(3, 10)
    assert exploitability(RPS, [1 / 3] * 3) == 0
    reply = best_response(RPS, ["1/3", "0", "2/3"])
    assert (reply.actions, reply.payoff) == ((0,), F(2, 3))
    assert best_response(RPS, [1 / 3] * 3).actions == (0, 1, 2)


def test_dominance_by_an_action_or_a_mix():
    found = dominated_actions([[4, 0], [0, 4], [1, 1.5], [3, 1], [3, 0]])
    assert {d.action: d.strictly for d in found} == {2: True, 4: True}
    (weak,) = dominated_actions([[2, 0, 1], [0, 2, 1], [1, 1, 0]])
    assert (weak.action, weak.by, weak.strictly) == (2, (F(1, 2), F(1, 2), 0), False)
    assert dominated_actions([[1, 2], [1, 2]]) == []


def test_dominance_matches_highs():
    for game in games((5, 3), 60)[30:]:
        found = {d.action: d for d in dominated_actions(game)}
        for i, row in enumerate(game):
            leads = np.delete(game, i, 0) - row
            margin = highs_value(leads)
            assert (i in found) == (margin > -1e-9 and highs_best(leads, leads.sum(1), 0) > 1e-6)
            if i in found:
                lead = np.array(found[i].by) @ game.astype(int).astype(object) - row.astype(int)
                assert min(lead) >= 0
                assert found[i].strictly == (margin > 1e-9) == (min(lead) > 0)


@pytest.mark.parametrize("tied", [False, True])
def test_a_large_recommendation_agrees_with_exact_arithmetic(tied):
    rng = np.random.default_rng(5)
    for _ in range(15):
        shape = rng.integers(9, 14, 2)
        game = rng.integers(-1, 2, shape) if tied else rng.integers(-999, 1000, shape)
        advice = recommend(game)
        for plan, own in ((advice.row, game), (advice.column, -game.T)):
            lowest, highest = np.array(share_ranges(own), dtype=float).T
            assert plan.lowest == pytest.approx(lowest, abs=1e-7)
            assert plan.highest == pytest.approx(highest, abs=1e-7)
        assert (advice.row.mix @ game).min() == pytest.approx(advice.value, abs=1e-7)
