"""`solve_stochastic` against published values, linear programs and exact best replies."""

import math
import random
import sys
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from solver import GameError, GameTooLargeError, solve_stochastic

ENDS = {"win": 1, "loss": 0}

pytestmark = pytest.mark.usefixtures("each_path")


def sure(state):
    return [(1, state)]


def lp_value(matrix):
    rows, columns = np.shape(matrix)
    bounds = [(0, None)] * rows + [(None, None)]
    limits = np.column_stack([-np.transpose(matrix), np.ones(columns)])
    return -linprog([0] * rows + [-1], limits, [0] * columns, [[1] * rows + [0]], [1], bounds).fun


def random_game(seed, size, *, forwards=False):
    """Few endings and many sure moves make for ties, traps and long stalls."""
    rng = random.Random(seed)
    most, ending, reach = rng.choice([2, 3, 5]), rng.choice([0.03, 0.1, 0.3]), rng.choice([2, size])

    def after(state):
        step = rng.randint(1, reach) if forwards else rng.randint(-reach, reach)
        over = rng.random() < ending or (forwards and state + step >= size)
        return rng.choice(list(ENDS)) if over else (state + step) % size

    def cell(state):
        chance = rng.choice([1, 1, 1, 0.5, 0.001])
        return [(chance, after(state)), (1 - chance, after(state))]

    shapes = [(most, most) if seed % 2 else (rng.randint(1, most), rng.randint(1, most)) for _ in range(size)]
    game = {k: [[cell(k) for _ in range(n)] for _ in range(m)] for k, (m, n) in enumerate(shapes)}
    return game | ENDS, {k: rng.choice([0, 0.5, 1]) for k in range(size)}


def reachable(game):
    found = [0]
    for state in found:
        after = {t for row in game[state] for cell in row for chance, t in cell if chance and t not in ENDS}
        found += sorted(after.difference(found))
    return found


def guarantees(game, prizes, stop, solution, side):
    """What one side's mixes score against the best reply to them, by policy iteration."""
    states = reachable(game)
    index, options = {state: k for k, state in enumerate(states)}, []
    for state in states:
        cells = game[state] if side else list(zip(*game[state], strict=True))
        lines = np.zeros((len(cells), len(states) + 1))
        for line, reply in zip(lines, cells, strict=True):
            for share, cell in zip(solution.mixes(state)[side], reply, strict=True):
                for chance, after in cell:
                    line[-1] += share * chance * (ENDS[after] if after in ENDS else stop * prizes[after])
                    if after in index:
                        line[index[after]] += share * chance * (1 - stop)
        options.append(lines)
    picks, sign = [0] * len(states), 1 if side else -1
    for _ in range(200):
        chosen = np.array([own[pick] for own, pick in zip(options, picks, strict=True)])
        values = np.linalg.solve(np.eye(len(states)) - chosen[:, :-1], chosen[:, -1])
        gains = [sign * (own @ [*values, 1]) for own in options]
        better = [g.argmax() if g.max() > g[k] + 1e-14 else k for g, k in zip(gains, picks, strict=True)]
        if better == picks:
            break
        picks = better
    return dict(zip(states, values, strict=True))


@pytest.mark.parametrize("seed", range(6))
def test_games_without_cycles_match_linear_programs(seed):
    game, _ = random_game(seed, 12, forwards=True)
    solution, values = solve_stochastic(0, game.get), dict(ENDS)
    for state in sorted(reachable(game), reverse=True):
        matrix = [[sum(p * values[t] for p, t in cell if p) for cell in row] for row in game[state]]
        values[state] = lp_value(matrix)
        assert solution.value(state) == pytest.approx(values[state], abs=1e-7)
    assert solution.error < 1e-10


@pytest.mark.parametrize("seed", range(4))
def test_games_with_cycles_match_iterated_linear_programs(seed):
    game, prizes = random_game(seed, 4)
    solution, values = solve_stochastic(0, game.get, 0.6, prizes.get), dict.fromkeys(prizes, 0.5)
    for _ in range(18):
        worth = {k: 0.6 * prizes[k] + 0.4 * values[k] for k in prizes} | ENDS
        values = {
            k: lp_value([[sum(p * worth[t] for p, t in c) for c in row] for row in game[k]]) for k in prizes
        }
    assert solution.value(0) == pytest.approx(values[0], abs=1e-6)


@pytest.mark.parametrize(("size", "games"), [(3, 60), (8, 60), (30, 30), (300, 2)])
@pytest.mark.sweep
def test_near_endless_games_keep_to_their_bound_against_best_replies(size, games, each_path):
    for seed in range(games if each_path == "kernels" else games // 8 + 1):
        game, prizes = random_game(seed, size)
        solution = solve_stochastic(0, game.get, 1e-6, prizes.get)
        assert solution.error <= 1e-6
        low, high = (guarantees(game, prizes, 1e-6, solution, side) for side in (0, 1))
        for state in low:
            assert high[state] - low[state] <= 2 * solution.error + 2e-8
            assert (
                low[state] - solution.error - 1e-8
                <= solution.value(state)
                <= high[state] + solution.error + 1e-8
            )


def test_a_game_in_which_a_sweep_undoes_newtons_step():
    leads = {
        0: "12012 20122 02w01 01001 22111",
        1: "11102 02011 01210 22211 12210",
        2: "20001 20212 10211 0212l 20222",
    }
    names = {"0": 0, "1": 1, "2": 2, "w": "win", "l": "loss"}
    game = {
        k: [[sure(names[cell]) for cell in row] for row in rows.split()] for k, rows in leads.items()
    } | ENDS
    prizes = {0: 0.5, 1: 0, 2: 0.5}
    solution = solve_stochastic(0, game.get, 1e-6, prizes.get)
    for side in (0, 1):
        assert guarantees(game, prizes, 1e-6, solution, side)[0] == pytest.approx(solution.value(0), abs=1e-6)


def test_hide_or_run():
    rules = ENDS | {"cover": [[sure("cover"), sure("win")], [sure("win"), sure("loss")]]}
    solution = solve_stochastic("cover", rules.get, 1e-6, lambda state: 0)
    assert abs(solution.value("cover") - 1 / 1.001) <= solution.error <= 1e-6
    assert solution.mixes("cover")[0][1] == pytest.approx(0.001 / 1.001)


@pytest.mark.parametrize("stop", [0.1, 1e-6])
def test_the_big_match_is_worth_a_half(stop):
    """Each day's pay is the score if play stops that day."""
    day = [[sure(1), sure(0)], [sure("loss"), sure("win")]]
    solution = solve_stochastic(0, (ENDS | {0: day, 1: day}).get, stop, lambda paid: paid)
    assert solution.value(0) == pytest.approx(0.5, abs=1e-6)
    assert solution.mixes(0)[0][1] == pytest.approx(stop / (1 + stop), rel=1e-3)


def test_a_long_fair_walk_is_solved_as_one_part():
    def walk(k):
        return k // 3000 if k in (0, 3000) else [[[(0.5, k - 1), (0.5, k + 1)]]]

    rate = math.acosh(1 / (1 - 1e-6))
    solution = solve_stochastic(1500, walk, 1e-6)
    exact = math.sinh(1500 * rate) / math.sinh(3000 * rate) / (1 - 1e-6)
    assert solution.value(1500) == pytest.approx(exact, abs=1e-6)


def test_a_chain_deeper_than_any_stack(each_path):
    length = 30_000 if each_path == "kernels" else sys.getrecursionlimit() + 1
    solution = solve_stochastic(0, lambda k: 7 if k == length else [[sure(k + 1)]])
    assert (solution.value(0), solution.error) == (7, 0)


@pytest.mark.parametrize("size", [2, 3, 4, 7])
def test_matrices_within_rounding_of_a_tie(size):
    rng = np.random.default_rng(size)
    for noise in np.repeat(10.0 ** -np.arange(6, 17), 6):
        matrix = (rng.integers(0, 3, (size, size)) / 2 + noise * rng.random((size, size))).tolist()
        cells = [[sure(cell) for cell in row] for row in matrix]
        solution = solve_stochastic("start", lambda s, cells=cells: cells if s == "start" else s)
        assert solution.error < 1e-12


@pytest.mark.parametrize(("low", "high"), [(-1e300, 1e300), (1e6, 1e6 + 1), (0, 1e-200), (Fraction(1, 3), 2)])
def test_scores_on_any_scale(low, high):
    rules = {"high": high, "low": low, 0: [[sure("high"), sure("low")], [sure("low"), sure("high")]]}
    solution = solve_stochastic(0, rules.get)
    assert abs(solution.value(0) - (low + high) / 2) <= solution.error <= 1e-6 * (high - low)
    assert solution.value("low") == float(low)


def test_a_game_that_is_over_or_a_state_that_is_never_reached():
    solution = solve_stochastic("end", lambda state: 3)
    assert solution.value("end") == 3
    with pytest.raises(GameError, match="is over"):
        solution.mixes("end")
    with pytest.raises(GameError, match="cannot be reached"):
        solution.value("elsewhere")


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ([[sure("win"), [(0.5, "win"), (0.4, "loss")]]], "row 0, column 1 has chances that add up to 0.9"),
        ([[[(1.5, "win"), (-0.5, "loss")]]], "chance of -0.5"),
        ([[[]]], "add up to 0"),
        ([[sure("win"), sure("win")], [sure("win")]], "ragged"),
        ([], "no rows"),
        ([[(1, "win")]], "not a list of"),
        ([[sure(["win"])]], "hashable"),
        (None, "Give a score, or rows"),
        (math.nan, "finite"),
        ([[[(0.5, "here"), (0.5, "win")]]], "can recur"),
    ],
)
def test_bad_rules_name_the_state(given, said):
    with pytest.raises(GameError, match=said) as caught:
        solve_stochastic("here", (ENDS | {"here": given}).get)
    assert "'here'" in str(caught.value)


def test_too_many_states_and_too_small_a_stop():
    with pytest.raises(GameTooLargeError, match="too many states"):
        solve_stochastic(0, lambda k: [[sure(k + 1)]], max_states=1_000)
    loop = ENDS | {0: [[sure(0), sure("win")], [sure("win"), sure("loss")]]}
    with pytest.raises(GameError, match="can only be proven"):
        solve_stochastic(0, loop.get, 1e-12)
    with pytest.raises(GameError, match="from 0 to 1"):
        solve_stochastic(0, loop.get, 2)
