"""Best play, read from a solved table: what each choice is worth, and whole games played by it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import solver.attrition.callable  # noqa: F401  # noqa: F401
from solver.arrays import Floats, Ints
from solver.attrition.game import (
    ACTIONS,
    PICKS,
    Graph,
    Horizon,
    loss_at,
    read_only,
    relative_payoffs,
    run_out_score,
)
from solver.attrition.solve import SolvedTable
from solver.attrition.table import expected_score, locate
from solver.jit import kernel, shared
from solver.matrix import three

Picks = tuple[Floats, Any]
"""Scratch space: for each pick, its worth and its best option."""

_MOST_TURNS = 500_000
"""Games that drag on are played fewer times: no new one starts after this many turns in all."""


def _new_picks() -> Picks:
    return np.zeros(PICKS), np.zeros(PICKS, np.int64)


def values_below(
    graph: Graph, horizon: Horizon, table: Floats, position: tuple[int, int, int, int], span: tuple[int, int]
) -> Floats:
    """[i, j]: the value of a turn at `position`, with i off the row counter and j off the column's.

    A position is a node, the two counters and the turns left. Where a counter has run out, it is 0 or 1.
    """
    values = np.zeros((span[0] + 1, span[1] + 1))
    _fill_values(Graph(*map(read_only, graph)), horizon, read_only(table), position, _new_picks(), values)
    return values


def shot_choice(
    graph: Graph, horizon: Horizon, table: Floats, position: tuple[int, int, int, int], shot: int
) -> tuple[float, float]:
    """The scores for firing `shot` and for passing it up, with `position`'s turns left after this one."""
    node, row, column, turns = position
    losses = [loss_at(graph, loss) for loss in graph.shots[shot:, 0]]
    reach = np.minimum(sum(np.max(loss.taken, axis=0) for loss in losses), (row, column))
    rows, columns = row - np.arange(reach[0] + 1)[:, None], column - np.arange(reach[1] + 1)
    scores = (
        graph.settlement[node, 0] + graph.settlement[node, 1] * rows + graph.settlement[node, 2] * columns
    )
    if turns or not horizon.turns:
        playing = values_below(graph, horizon, table, position, (reach[0], reach[1]))
        scores = horizon.stop * scores + (1 - horizon.stop) * playing
    over = (rows <= 0) | (columns <= 0)
    scores = np.where(over, rows > 0, scores)
    for loss, player in zip(losses[::-1], graph.shots[shot:, 1][::-1], strict=True):
        fired = sum(
            chance
            * scores[np.minimum(row - rows + down, reach[0]), np.minimum(column - columns + across, reach[1])]
            for (down, across), chance in zip(loss.taken, loss.chance, strict=True)
        )
        choice = float(np.asarray(fired)[0, 0]), float(scores[0, 0])
        scores = np.where(over, scores, (np.minimum if player else np.maximum)(scores, fired))
    return choice


@kernel
def _fill_values(
    graph: Graph, horizon: Horizon, table: Floats, position: tuple[int, int, int, int],
    picks: Picks, values: Floats,
) -> None:  # fmt: skip
    node, top_row, top_column, turns = position
    for down in range(values.shape[0]):
        for across in range(values.shape[1]):
            row, column = top_row - down, top_column - across
            if row > 0 and column > 0:
                payoffs, own = _matrix(
                    graph, horizon, table, 0.0, picks, node, max(turns - 1, 0), row, column
                )
                values[down, across] = own + three.value(payoffs)
            else:
                values[down, across] = run_out_score(row, column, 0.5)


@shared
def _matrix(
    graph: Graph, horizon: Horizon, table: Floats, slack: float, picks: Picks,
    node: int, turns: int, row: int, column: int,
) -> tuple[three.Matrix, float]:  # fmt: skip
    """The payoffs of a turn that leaves `turns`, less the score if nobody wins it; and that score."""
    worth, best = picks
    for pick in range(PICKS):
        worth[pick], best[pick] = _best_option(graph, horizon, table, slack, node, pick, turns, row, column)
    first, step = locate(horizon, len(graph.settlement), turns, row, column)
    own = table[first + node * step]
    rows, columns = (worth[0], worth[1], worth[2]), (worth[3], worth[4], worth[5])
    return relative_payoffs(graph.wins, graph.pattern[node], rows, columns, own), own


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
        loss = loss_at(graph, graph.loss[option])
        gain = sign * expected_score(
            table, horizon, len(graph.settlement), graph.target[option], turns, row, column, loss
        )
        most = max(most, gain)
        if gain >= most - slack:
            chosen = option
    return sign * most, chosen


class Endings(NamedTuple):
    """How each game ended."""

    node: Ints
    row: Ints
    column: Ints
    """The counters, of which at least one is at or below 0 unless the game stopped."""
    turns: Ints
    highest: Ints
    """The greatest of `levels` among the nodes that it passed through."""
    score: Floats
    actions: Ints
    """[player, action]: how often it was picked, in all the games together."""


def play_out(
    graph: Graph,
    horizon: Horizon,
    solution: SolvedTable,
    start: tuple[int, int, int, int],
    games: int,
    rng: np.random.Generator,
    levels: Ints,
    longest: int = 0,
) -> Endings:
    """Play from `start`, which is a node, the two counters and the turns left.

    With `longest`, a game stops after that many turns, in place of the roll to stop.
    """
    ends, scores = np.zeros((games, 5), np.int32), np.zeros(games)
    actions = np.zeros((2, ACTIONS), np.int32)
    slack = 2 * solution.error + 1e-12
    graph, table, fired = Graph(*map(read_only, graph)), read_only(solution.table), read_only(solution.fired)
    played = _play(
        graph, horizon, table, fired, slack, start, longest, levels, rng, _new_picks(), ends, scores, actions
    )
    node, row, column, turns, highest = ends[:played].T
    return Endings(node, row, column, turns, highest, scores[:played], actions)


@kernel
def _play(
    graph: Graph, horizon: Horizon, table: Floats, fired: NDArray[np.uint16], slack: float,
    start: tuple[int, int, int, int], longest: int, levels: Ints, rng: np.random.Generator, picks: Picks,
    ends: Ints, scores: Floats, actions: Ints,
) -> int:  # fmt: skip
    live, spent = len(graph.pattern), 0
    for game in range(len(scores)):
        if spent > _MOST_TURNS:
            return game
        node, row, column, left = start
        turns, highest, both_out, going = 0, levels[node], 0.0, True
        while going:
            turns, left = turns + 1, max(left - 1, 0)
            payoffs, _ = _matrix(graph, horizon, table, slack, picks, node, left, row, column)
            pattern = graph.pattern[node]
            i = _draw_action(payoffs, slack, graph.real, pattern, 1, rng.random())
            j = _draw_action(three.opposed(payoffs), slack, graph.real, pattern, 0, rng.random())
            actions[0, i if graph.real[pattern, 0, i] else 0] += 1
            actions[1, j if graph.real[pattern, 1, j] else 0] += 1
            coin, row_wins = rng.random(), graph.wins[pattern, 0, i, j]
            if coin < row_wins + graph.wins[pattern, 1, i, j]:
                option = picks[1][i if coin < row_wins else ACTIONS + j]
                outcome = _draw_outcome(graph, graph.loss[option], rng.random())
                node, both_out = graph.target[option], graph.both_out[graph.loss[option]]
                row, column = row - graph.taken[outcome, 0], column - graph.taken[outcome, 1]
                highest = max(highest, levels[node])
            for shot in range(len(graph.shots)):
                if row > 0 and column > 0 and node < live:
                    first, step = locate(horizon, len(graph.settlement), left, row, column)
                    if fired[first + node * step] >> shot & 1:
                        outcome = _draw_outcome(graph, graph.shots[shot, 0], rng.random())
                        row, column = row - graph.taken[outcome, 0], column - graph.taken[outcome, 1]
            over = row <= 0 or column <= 0 or node >= live or (horizon.turns > 0 and left == 0)
            going = not over and (turns < longest if longest else rng.random() >= horizon.stop)
        spent += turns
        ends[game, 0], ends[game, 1], ends[game, 2] = node, row, column
        ends[game, 3], ends[game, 4] = turns, highest
        settled = (
            graph.settlement[node, 0] + graph.settlement[node, 1] * row + graph.settlement[node, 2] * column
        )
        scores[game] = settled if row > 0 and column > 0 else run_out_score(row, column, both_out)
    return len(scores)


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
