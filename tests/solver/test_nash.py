import itertools
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F

import nashpy
import numpy as np
import pytest

from solver import GameError, GameTooLargeError, equilibria, one_equilibrium


def pairs(*game):
    return [(e.row, e.column) for e in equilibria(*game)]


def is_equilibrium(a, b, e):
    x, y = np.array(e.row), np.array(e.column)
    a, b = np.array(a, object), np.array(b, object)
    mixes = sum(x) == sum(y) == 1 and min(*x, *y) >= 0
    return mixes and x @ a @ y == max(a @ y) and x @ b @ y == max(x @ b)


def solve_linear(rows):
    """Gauss-Jordan on an augmented matrix; None if it is singular."""
    rows = [[F(cell) for cell in row] for row in rows]
    for k in range(len(rows)):
        lead = next((row for row in rows[k:] if row[k]), None)
        if lead is None:
            return None
        rows.pop(rows.index(lead, k))
        rows = [[x - y * row[k] / lead[k] for x, y in zip(row, lead, strict=True)] for row in rows]
        rows.insert(k, [x / lead[k] for x in lead])
    return [row[-1] for row in rows]


def brute_corners(payoffs):
    """Each mix of the columns that some square subgame pins down, with the best rows against it."""
    rows, columns = payoffs.shape
    found = {}
    for size in range(1, min(rows, columns) + 1):
        subsets = (itertools.combinations(range(n), size) for n in (rows, columns))
        for tied, used in itertools.product(*subsets):
            system = [[*payoffs[i, list(used)], -1, 0] for i in tied] + [[1] * size + [0, 1]]
            if (answer := solve_linear(system)) and min(answer[:-1]) >= 0:
                mix = tuple(answer[used.index(j)] if j in used else F(0) for j in range(columns))
                gains = payoffs @ np.array(mix)
                if max(gains) == answer[-1]:
                    found[mix] = gains == answer[-1]
    return found


@pytest.mark.parametrize("seed", range(120))
@pytest.mark.sweep
def test_tied_games_give_what_brute_force_gives(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, rng.integers(2, 5), (2, *rng.integers(1, 6, 2))).astype(object)
    b = -a if seed % 4 == 0 else b
    expected = [
        (x, y)
        for (x, columns), (y, rows) in itertools.product(brute_corners(b.T).items(), brute_corners(a).items())
        if all(rows[np.array(x) > 0]) and all(columns[np.array(y) > 0])
    ]
    assert pairs(a, b) == sorted(expected, reverse=True)
    assert one_equilibrium(a, b) in equilibria(a, b)


@pytest.mark.parametrize("seed", range(6))
def test_long_payoffs_give_an_odd_number_of_exact_equilibria(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 8, 8))
    exact = [[[F(str(cell)) for cell in row] for row in matrix] for matrix in (a, b)]
    found = equilibria(a, b)
    assert len(found) % 2 == 1
    assert all(is_equilibrium(*exact, e) for e in found)


def test_a_coordination_game_has_an_equilibrium_for_every_set_of_actions():
    assert len(set(equilibria(np.eye(7), np.eye(7)))) == 2**7 - 1


def test_a_game_without_stakes_has_every_pure_pair():
    assert len(equilibria(np.zeros((9, 8)), np.zeros((9, 8)))) == 72


def test_a_repeated_action_doubles_the_corners():
    half = F(1, 2)
    assert pairs([[1, 0], [0, 1], [0, 1]]) == [
        ((half, half, 0), (half, half)),
        ((half, 0, half), (half, half)),
    ]


def test_a_difference_too_small_for_floats_counts():
    assert pairs([[10**30], [10**30 + 1]], [[0], [0]]) == [((0, 1), (1,))]


@pytest.mark.parametrize(
    "form",
    [
        [[0.1, 0], [0, 0.2]],
        np.array([[0.1, 0], [0, 0.2]], np.float32),
        [["1/10", "0"], ["0", ".2"]],
        [[F(1, 10), 0], [0, Decimal("0.2")]],
        np.array([[100, 0], [0, 200]], np.uint8),
        nashpy.Game(np.array([[0.1, 0], [0, 0.2]])),
    ],
)
def test_every_form_of_a_game_is_read_as_it_prints(form):
    assert pairs(form) == [((F(2, 3), F(1, 3)),) * 2]


def test_a_nashpy_game_keeps_both_matrices():
    assert len(equilibria(nashpy.Game(np.eye(2), np.eye(2)))) == 3


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([[1, 2], [3]], None, "Row 2 has 1 payoffs"),
        ([[1, "x"]], None, "Row 1, column 2: 'x' is not a number"),
        ([[float("nan")]], None, "'nan' is not a number"),
        ([[1]], [[np.inf]], "'inf' is not a number"),
        ([[1j]], None, "not a number"),
        ([[None]], None, "not a number"),
        ([["1e999999999"]], None, "out of range"),
        ([], None, "must be a matrix"),
        ([[]], None, "must be a matrix"),
        ([1, 2], None, "must be a matrix"),
        ("12", None, "must be a matrix"),
        ([[1, 2]], [[1], [2]], "1x2 and 2x1"),
    ],
)
def test_bad_games_are_refused(a, b, message):
    with pytest.raises(GameError, match=message):
        equilibria(a, b)


@pytest.mark.parametrize("zero_sum", [False, True])
def test_past_the_limit_one_equilibrium_is_offered(zero_sum):
    a, b = np.random.default_rng(0).integers(0, 5, (2, 30, 30)).tolist()
    b = (-np.array(a)).tolist() if zero_sum else b
    with pytest.raises(GameTooLargeError, match=r"30x30.*one_equilibrium"):
        equilibria(a, b)
    assert is_equilibrium(a, b, one_equilibrium(a, b))


def test_very_long_payoffs_lower_the_limit():
    with pytest.raises(GameTooLargeError, match="long payoffs"):
        equilibria(np.eye(13) * 1e300 + np.eye(13)[::-1] * 1e-90, np.eye(13))


def test_beaten_actions_do_not_count_towards_the_limit():
    ladder = np.add.outer(np.arange(40), np.arange(40))
    (only,) = equilibria(ladder, ladder)
    assert only.row[-1] == only.column[-1] == 1


def test_small_games_need_no_heavy_import():
    program = """
import sys, solver
a = [[i * j % 5 for j in range(1, 4)] for i in range(8)]
solver.equilibria(a), solver.quantal_response(a, None, 3), solver.level_k(a, None, 2), solver.recommend(a)
for game in a, a[:3]:
    solver.safe_exploit(game, [1, 0, 0], 0.1), solver.solve_zero_sum(game)
print(sorted({"numba", "scipy", "nashpy"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
