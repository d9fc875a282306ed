"""The yardstick for the brawl solver: plain Shapley iteration, compiled with numba.

One thread, one pair of hit points at a time, every choice evaluated again on every sweep, to the same
proven tolerance. It shares the payoff builder and the closed-form value of a matrix with yomi.

    python benchmarks/baseline.py SCENARIO
"""

import json
import sys

import numba
import numpy as np

import solver.attrition.callable  # noqa: F401
from solver.arrays import Floats
from solver.attrition.game import ACTIONS, PICKS, Graph, relative_payoffs, run_out_score
from solver.matrix import three
from solver.stochastic.game import TOLERANCE
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.boards import build_graph
from yomi.rulesets.brawl.solving.budget import Extent
from yomi.scenario.load import load_scenario


@numba.njit(cache=True, error_model="numpy")
def shapley(graph: Graph, hp_a: int, hp_b: int, stop: float, tolerance: float) -> tuple[Floats, Floats]:
    """Every position's score on arrival, and the value of each board at full hit points."""
    pattern, wins, _, first_option, target, loss, first_outcome, taken, chance, both_out, settlement, _ = (
        graph
    )
    boards = len(pattern)
    table = np.zeros((hp_a + 1, hp_b + 1, len(settlement)))
    values, picks = np.zeros(boards), np.zeros(PICKS)
    for a in range(1, hp_a + 1):
        for b in range(1, hp_b + 1):
            stopped = settlement[:, 0] + a * settlement[:, 1] + b * settlement[:, 2]
            table[a, b] = stopped
            change = np.inf
            while change > tolerance * stop:
                for node in range(boards):
                    for pick in range(PICKS):
                        best = 0.0 if pick < ACTIONS else 1.0
                        for option in range(
                            first_option[node * PICKS + pick], first_option[node * PICKS + pick + 1]
                        ):
                            worth = 0.0
                            for outcome in range(
                                first_outcome[loss[option]], first_outcome[loss[option] + 1]
                            ):
                                left, right = a - taken[outcome, 0], b - taken[outcome, 1]
                                if left > 0 and right > 0:
                                    worth += chance[outcome] * table[left, right, target[option]]
                                else:
                                    worth += chance[outcome] * run_out_score(
                                        left, right, both_out[loss[option]]
                                    )
                            best = max(best, worth) if pick < ACTIONS else min(best, worth)
                        picks[pick] = best
                    rows, columns = (picks[0], picks[1], picks[2]), (picks[3], picks[4], picks[5])
                    own = table[a, b, node]
                    values[node] = own + three.value(
                        relative_payoffs(wins, pattern[node], rows, columns, own)
                    )
                change = 0.0
                for node in range(boards):
                    new = (1 - stop) * values[node] + stop * stopped[node]
                    change = max(change, abs(new - table[a, b, node]))
                    table[a, b, node] = new
    return table, values


def main() -> None:
    scenario = load_scenario(sys.argv[1])
    if not isinstance(scenario, BrawlScenario) or scenario.rules.rounds:
        sys.exit("The baseline solves brawls with no limit on rounds.")
    rules = Rules(scenario)
    start = rules.start
    region = Extent.around(rules, start).whole().region
    _, values = shapley(build_graph(region), *rules.bodies.stamina(start.hp), rules.stop, TOLERANCE)
    print(json.dumps({"value": values[region.board(start.stance, start.gear)]}))


if __name__ == "__main__":
    main()
