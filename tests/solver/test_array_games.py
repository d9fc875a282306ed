"""Games with axes: NumPy against the kernels, long cycles, and the linear equations under both."""

import random

import numpy as np
import pytest

from solver import dispatch
from solver.stochastic import linear, newton
from solver.stochastic.game import Builder
from solver.stochastic.solve import needed_moves, solve


def random_game(seed):
    """Two axes whose level 0 ends the game, and a meter that some moves need. Odd seeds may heal."""
    rng = random.Random(seed)
    levels, nodes, rise = [rng.randint(2, 7), rng.randint(2, 7), 3], rng.randint(1, 3), seed % 2

    def branch(chance):
        if rng.random() < 0.05:
            return chance, rng.choice([-1, -2]), ()
        axes = rng.sample(range(3), rng.randint(0, 3))
        rolls = [rng.sample(range(-3, 2 if rise or axis == 2 else 1), rng.randint(1, 2)) for axis in axes]
        shifts = [(axis, dict.fromkeys(roll, 1 / len(roll))) for axis, roll in zip(axes, rolls, strict=True)]
        return chance, rng.randrange(nodes), shifts

    builder = Builder(levels)
    for _ in range(nodes):
        rows, columns = rng.randint(1, 4), rng.randint(1, 4)
        cells = [list(map(branch, rng.choice([[1.0], [0.25, 0.75]]))) for _ in range(rows * columns)]
        needs = [(0, 0, 0 if k in (0, rows) else rng.randint(0, 2)) for k in range(rows + columns)]
        builder.add(rows, columns, cells, np.ravel(needs).tolist())
    return ended(builder.game(), [*levels, nodes])


def ended(game, shape):
    """The game, the scores if play ends at each position, and where it must. A loss and a win come last."""
    a, b = np.indices(shape).reshape(len(shape), -1)[:2]
    return game, np.append(0.5 + (a > 0) / 2 - (b > 0) / 2, [0, 1]), np.append(a * b == 0, [True, True])


@pytest.mark.parametrize("seed", range(16))
def test_numpy_agrees_with_the_kernels_on_random_games(seed, monkeypatch):
    (game, prizes, over), answers = random_game(seed), []
    starts, kinds = (
        np.array([len(over) - 3, len(over) // 2], np.int32),
        np.arange(len(game.needs), dtype=np.int32),
    )
    for loading in (-1.0, np.inf):
        monkeypatch.setattr(dispatch, "LOADING", loading)
        table = prizes.copy()
        solved = solve(game, table, over, starts, 0.05 if seed % 4 < 2 else 1e-6)
        answers.append((table, solved, needed_moves(game, table, solved, kinds, 1e-4)))
    (first, compiled, needed), (second, plain, also_needed) = answers
    assert (compiled.compiled, plain.compiled) == (True, False)
    np.testing.assert_allclose(first, second, rtol=0, atol=compiled.error + plain.error)
    assert np.array_equal(compiled.reached, plain.reached)
    assert np.array_equal(needed, also_needed)


def heal_and_stall(hp):
    """Each side hits, guards or heals."""
    changes = [(-3, -2), (0, 0), (0, -5), (0, 0), (0, 0), (-1, 2), (-4, 0), (3, -1), (3, 2)]
    builder = Builder([hp + 1, hp + 1])
    builder.add(3, 3, ([(1.0, 0, [(0, {a: 1.0}), (1, {b: 1.0})])] for a, b in changes), [0] * 12)
    return ended(builder.game(), [hp + 1, hp + 1])


def test_ten_times_the_positions_in_one_cycle_take_about_as_many_newton_steps(monkeypatch):
    monkeypatch.setattr(dispatch, "LOADING", -1.0)
    steps = []

    def counted(*args):
        steps[-1] += 1
        return linear.solve_linear(*args)

    monkeypatch.setattr(newton, "solve_linear", counted)
    for hp in (40, 126):
        game, table, over = heal_and_stall(hp)
        steps.append(0)
        assert solve(game, table, over, np.array([len(over) - 3], np.int32), 1e-6).error <= 1e-6
    assert 0 < steps[1] <= steps[0] + 2 <= 8


@pytest.mark.parametrize(("size", "band"), [(1, 1), (40, 40), (500, 3), (500, 70), (500, 500)])
@pytest.mark.parametrize("kept", [0, 10**9])
def test_linear_equations_match_a_dense_solve(size, band, kept, monkeypatch):
    monkeypatch.setattr(linear, "_MOST_KEPT", kept)
    rng = np.random.default_rng(size + band)
    rows = np.sort(rng.integers(size, size=4 * size))
    columns, weights = (
        (rows + rng.integers(-band, band + 1, len(rows))).clip(0, size - 1),
        rng.random(len(rows)),
    )
    weights *= 0.999 / np.bincount(rows, weights)[rows]
    dense, sources = np.zeros((size, size)), rng.normal(size=size)
    np.add.at(dense, (rows, columns), weights)
    matrix = linear.Sparse(np.searchsorted(rows, np.arange(size + 1)), columns, weights)

    def relax(sources, values):
        values[:] = sources + dense @ values

    exact = np.linalg.solve(np.eye(size) - dense, sources)
    assert linear.eliminated(matrix, sources, lambda: None) == pytest.approx(exact, abs=1e-8)
    close = linear.solve_linear(matrix, sources, relax, lambda: None)
    assert np.linalg.norm(close - dense @ close - sources) <= 1.001e-3 * np.linalg.norm(sources)
