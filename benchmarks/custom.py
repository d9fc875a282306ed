"""Time the general solver: beside open_spiel's value iteration, beside the brawl `rooftop`, and on cycles.

pip install -e '.[bench]'
python benchmarks/custom.py [--only spiel|size|cycles]
"""

import argparse
import statistics
import time
from typing import Any

from brawl import HERE, ROOFTOP, median, show
from processes import Run

from solver import solve_stochastic

STALL = HERE / "heal-and-stall.toml"
COINS, SIZE = 10, 2
OSHI_ZUMO = f"oshi_zumo(coins={COINS},size={SIZE},min_bid=1)"
HEALING = "situations.footsies.outcomes.hang back.hang back={ attacker = { hp = 2 }, defender = { hp = 2 } }"

Bout = tuple[int, int, int]
"""Each player's coins, and how far the wrestler has been pushed towards the second."""


def oshi_zumo(state: Bout) -> Any:
    first, second, place = state
    if abs(place) > SIZE or not (first or second):
        return (place > 0) - (place < 0)
    bids, replies = (range(min(coins, 1), coins + 1) for coins in (first, second))
    return [[[(1, (first - a, second - b, place + (a > b) - (a < b)))] for b in replies] for a in bids]


def bout_of(text: str) -> Bout:
    """From open_spiel's "Coins: 10 10, Field: #..W..#"."""
    _, first, second, _, field = text.replace(",", "").split()
    return int(first), int(second), field.index("W") - SIZE - 1


def against_open_spiel() -> None:
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    times = []
    for _ in range(8):  # The first loads the compiled code.
        began = time.perf_counter()
        solution = solve_stochastic((COINS, COINS, 0), oshi_zumo)
        times.append(time.perf_counter() - began)
    began = time.perf_counter()
    values = value_iteration(pyspiel.load_game(OSHI_ZUMO), -1, 1e-6)
    theirs, ours = time.perf_counter() - began, statistics.median(times[1:])
    gap = max(abs(solution.value(bout_of(text)) - value) for text, value in values.items())
    print(f"{OSHI_ZUMO}: open_spiel {theirs:.1f} s, solve_stochastic {1000 * ours:.1f} ms")
    print(f"{theirs / ours:,.0f} times as fast; {len(values)} values differ by at most {gap:.0e}", flush=True)


def size() -> None:
    def wake_up(hp: int, *more: str, runs: int = 3) -> Any:
        return median("wake-up", "--set", f"a.hp={hp}", "--set", f"b.hp={hp}", *more, runs=runs)

    wake_up(158, runs=1)  # These two compile the kernels.
    median("tavern", runs=1)
    show("wake-up", median("wake-up", runs=3))
    show("rooftop", rooftop := median(ROOFTOP, runs=3))
    show("wake-up, 158 hit points: 0.9 million", small := wake_up(158))
    large = wake_up(500)
    show(
        "wake-up, 500 hit points: 9 million",
        large,
        f"{large.seconds / rooftop.seconds:.1f} times rooftop's time; {large.seconds / small.seconds:.1f}"
        f" times the time and {large.megabytes / small.megabytes:.1f} times the memory of a tenth the size",
    )
    show("wake-up with healing, 60 hit points", wake_up(60, "--set", HEALING, runs=1))


def cycles() -> None:
    """Each size has ten times the positions of the one before."""

    def stall(hp: int) -> Run:
        return median(STALL, "--set", f"a.hp={hp}", "--set", f"b.hp={hp}", runs=1)

    stall(316)  # It compiles the kernels.
    rounds = [[stall(hp) for hp in (100, 316)] for _ in range(3)]
    before = None
    for hp, runs in zip((100, 316, 1000), [*zip(*rounds, strict=True), [stall(1000)]], strict=True):
        run = min(runs, key=lambda run: run.processor)
        ratio = f", {run.processor / before.processor:.1f} times the last" if before else ""
        show(f"heal-and-stall, {hp} hit points", run, f"processor time {run.processor:.1f} s{ratio}")
        before = run


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=["spiel", "size", "cycles"])
    only = parser.parse_args().only
    for name, measure in (("spiel", against_open_spiel), ("size", size), ("cycles", cycles)):
        if only in (None, name):
            measure()
