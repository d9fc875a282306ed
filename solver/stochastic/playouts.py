"""Play a solved game many times by its recommended mixes."""

from typing import Any, NamedTuple

import numpy as np

import solver.stochastic.callable  # noqa: F401
from solver import three
from solver.arrays import Floats, Ints
from solver.jit import kernel, shared
from solver.stochastic.game import ACTIONS, PICKS, Graph, Horizon, Loss, relative_payoffs, run_out_score
from solver.stochastic.solve import Solution
from solver.stochastic.table import expected_score, locate

_MOST_TURNS = 500_000
"""Games that drag on are played fewer times: no new one starts after this many turns in all."""


class Endings(NamedTuple):
    """How each game ended."""

    node: Ints
    row: Ints
    column: Ints
    """The counters, of which at least one is at or below 0 unless the game stopped."""
    turns: Ints
    score: Floats


def play_out(
    graph: Graph,
    horizon: Horizon,
    solution: Solution,
    start: tuple[int, int, int, int],
    games: int,
    rng: np.random.Generator,
) -> Endings:
    """Play from `start`, which is a node, the two counters and the turns left."""
    ends, scores = np.zeros((games, 4), np.int32), np.zeros(games)
    picks = np.zeros(PICKS), np.zeros(PICKS, np.int64)
    slack = 2 * solution.error + 1e-12
    played = _play(graph, horizon, solution.table, slack, start, rng, picks, ends, scores)
    node, row, column, turns = ends[:played].T
    return Endings(node, row, column, turns, scores[:played])


@kernel
def _play(
    graph: Graph, horizon: Horizon, table: Floats, slack: float, start: tuple[int, int, int, int],
    rng: np.random.Generator, picks: tuple[Floats, Any], ends: Ints, scores: Floats,
) -> int:  # fmt: skip
    worth, best = picks
    nodes, spent = len(graph.settlement), 0
    for game in range(len(scores)):
        if spent > _MOST_TURNS:
            return game
        node, row, column, left = start
        turns, both_out, going = 0, 0.0, True
        while going:
            turns, left = turns + 1, max(left - 1, 0)
            for pick in range(PICKS):
                worth[pick], best[pick] = _best_option(
                    graph, horizon, table, slack, node, pick, left, row, column
                )
            first, step = locate(horizon, nodes, left, row, column)
            pattern = graph.pattern[node]
            rows, columns = (worth[0], worth[1], worth[2]), (worth[3], worth[4], worth[5])
            payoffs = relative_payoffs(graph.wins, pattern, rows, columns, table[first + node * step])
            i = _draw_action(payoffs, slack, graph.real, pattern, 1, rng.random())
            j = _draw_action(three.opposed(payoffs), slack, graph.real, pattern, 0, rng.random())
            coin, row_wins = rng.random(), graph.wins[pattern, 0, i, j]
            if coin < row_wins + graph.wins[pattern, 1, i, j]:
                option = best[i if coin < row_wins else ACTIONS + j]
                outcome = _draw_outcome(graph, graph.loss[option], rng.random())
                node, both_out = graph.target[option], graph.both_out[graph.loss[option]]
                row, column = row - graph.taken[outcome, 0], column - graph.taken[outcome, 1]
            over = row <= 0 or column <= 0 or node >= len(graph.pattern) or (horizon.turns > 0 and left == 0)
            going = not over and rng.random() >= horizon.stop
        spent += turns
        ends[game, 0], ends[game, 1], ends[game, 2], ends[game, 3] = node, row, column, turns
        settled = (
            graph.settlement[node, 0] + graph.settlement[node, 1] * row + graph.settlement[node, 2] * column
        )
        scores[game] = settled if row > 0 and column > 0 else run_out_score(row, column, both_out)
    return len(scores)


@shared
def _best_option(
    graph: Graph, horizon: Horizon, table: Floats, slack: float,
    node: int, pick: int, turns: int, row: int, column: int,
) -> tuple[float, int]:  # fmt: skip
    """A pick's worth, and the first of its options that is as good as any to within `slack`."""
    sign = 1.0 if pick < ACTIONS else -1.0
    most, chosen = -np.inf, 0
    for option in range(
        graph.first_option[node * PICKS + pick + 1] - 1, graph.first_option[node * PICKS + pick] - 1, -1
    ):
        index = graph.loss[option]
        first, end = graph.first_outcome[index], graph.first_outcome[index + 1]
        taken: Any = graph.taken[first:end]
        chance: Any = graph.chance[first:end]
        loss = Loss(taken, chance, graph.both_out[index])
        gain = sign * expected_score(
            table, horizon, len(graph.settlement), graph.target[option], turns, row, column, loss
        )
        most = max(most, gain)
        if gain >= most - slack:
            chosen = option
    return sign * most, chosen


@shared
def _draw_action(
    payoffs: three.Matrix, slack: float, real: Floats, pattern: int, other: int, u: float
) -> int:
    uniform = real[pattern, other, 0], real[pattern, other, 1], real[pattern, other, 2]
    mix = three.preferred(payoffs, three.value(payoffs) - slack, uniform)
    return 0 if u < mix[0] else 1 if u < mix[0] + mix[1] else 2


@shared
def _draw_outcome(graph: Graph, loss: int, u: float) -> int:
    last = int(graph.first_outcome[loss + 1]) - 1
    for outcome in range(graph.first_outcome[loss], last):
        u -= graph.chance[outcome]
        if u < 0:
            return outcome
    return last
