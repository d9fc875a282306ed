"""Time the matrix solvers beside nashpy, scipy, quantecon and, if it is installed, pygambit.

    python benchmarks/matrix_games.py [--games N]

Times are processor time for one game, and every answer is compared with ours.
"""

import argparse
import importlib.util
import io
import time
import warnings
from fractions import Fraction

import nashpy
import numba
import numpy as np
from quantecon.game_theory import NormalFormGame, Player, vertex_enumeration
from quantecon.optimize import minmax
from scipy.optimize import linprog

from solver import NormalForm, equilibria, safe_exploit, solve_zero_sum, write_nfg

STACK = 200_000
SLOW_SAMPLE = 200


def timed(solve, games, repeats=3):
    """The best time of `solve(games)` for each game, and its answer."""
    best = float("inf")
    for _ in range(repeats):
        began = time.process_time()
        answer = solve(games)
        best = min(best, time.process_time() - began)
    return best / len(games), answer


def each(solve):
    return lambda games: [solve(game) for game in games]


@numba.njit
def quantecon_values(games):
    values = np.empty(len(games))
    for k in range(len(games)):
        values[k] = minmax(games[k])[0]
    return values


def nashpy_value(game):
    x, y = nashpy.Game(game).linear_program()
    return x @ game @ y


def highs_value(game):
    limits = np.hstack([-game.T, np.ones((3, 1))])
    return -linprog([0, 0, 0, -1], limits, [0] * 3, [[1, 1, 1, 0]], [1], [(0, None)] * 3 + [(None, None)]).fun


def zero_sum(rng):
    stacks = {"normal": rng.normal(size=(STACK, 3, 3)), "tied": rng.integers(-1, 2, (STACK, 3, 3)) * 1.0}
    for kind, stack in stacks.items():
        ours, solved = timed(solve_zero_sum, stack, 7)
        print(f"3x3 zero-sum, {kind}: yomi {ours * 1e9:.0f} ns")
        for name, solve, games, repeats in (
            ("quantecon minmax", quantecon_values, stack, 7),
            ("scipy HiGHS", each(highs_value), stack[:SLOW_SAMPLE], 3),
            ("nashpy linear_program", each(nashpy_value), stack[:SLOW_SAMPLE], 3),
        ):
            theirs, values = timed(solve, games, repeats)
            differ = (np.abs(values - solved.value[: len(games)]) > 1e-6).sum()
            print(f"  {name:24}{theirs * 1e6:10.2f} us {theirs / ours:10.1f}x  {differ} values differ")
    belief = np.array([0.5, 0.3, 0.2])
    seconds, _ = timed(each(lambda game: safe_exploit(game, belief, 0.02)), stacks["normal"][:2000])
    print(f"safe_exploit, 3x3: {seconds * 1e6:.0f} us")


def gambit_equilibria(games):
    """pygambit's time for each game, without that of building it, and each set of equilibria."""
    import pygambit

    built = [pygambit.read_nfg(io.StringIO(write_nfg(NormalForm.of(*game)))) for game in games]
    seconds, results = timed(each(lambda game: pygambit.nash.enummixed_solve(game, rational=True)), built, 1)

    def mixes(game, profile):
        return tuple(tuple(Fraction(profile[p][s]) for s in game.get_strategies(p)) for p in game.players)

    return seconds, [{mixes(g, e) for e in r.equilibria} for g, r in zip(built, results, strict=True)]


def float_count(solve):
    """How many equilibria a solver in floats lists, or None if it fails."""

    def count(game):
        try:
            return len(list(solve(*game)))
        except (RuntimeError, ValueError):
            return None

    return count


def all_equilibria(rng, count):
    kinds = {
        "0 to 99": lambda shape: rng.integers(0, 100, shape) * 1.0,
        "tied": lambda shape: rng.integers(-1, 2, shape) * 1.0,
        "17 digits": rng.random,
    }
    rivals = {
        "nashpy (floats)": lambda a, b: nashpy.Game(a, b).vertex_enumeration(),
        "quantecon (floats)": lambda a, b: vertex_enumeration(NormalFormGame([Player(a), Player(b.T)])),
    }
    rivals["quantecon (floats)"](np.eye(3), np.eye(3))
    for size in (6, 9):
        for kind, draw in kinds.items():
            games = draw((count, 2, size, size))
            ours, found = timed(each(lambda game: equilibria(*game)), games)
            print(f"All equilibria, {size}x{size}, {kind}: yomi {ours * 1e3:.1f} ms", flush=True)
            rows = []
            if importlib.util.find_spec("pygambit"):
                theirs, sets = gambit_equilibria(games)
                ours_as_sets = [{(e.row, e.column) for e in own} for own in found]
                rows.append(("pygambit (exact)", theirs, sets, ours_as_sets))
            for name, solve in rivals.items():
                rows.append((name, *timed(each(float_count(solve)), games, 1), map(len, found)))
            for name, theirs, answers, expected in rows:
                differ = sum(x != y for x, y in zip(answers, expected, strict=True))
                print(
                    f"  {name:24}{theirs * 1e3:10.1f} ms {theirs / ours:10.1f}x  {differ} of {count} differ"
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=3, help="games of each kind and size to enumerate")
    count = parser.parse_args().games
    warnings.simplefilter("ignore", RuntimeWarning)
    rng = np.random.default_rng(0)
    zero_sum(rng)
    all_equilibria(rng, count)


if __name__ == "__main__":
    main()
