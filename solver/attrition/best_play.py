"""Best play, read from a solved table: what each choice is worth, and whole games played by it."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Indices, Ints, runs
from solver.attrition.game import ACTIONS, PICKS, Graph, Horizon, loss_at
from solver.attrition.solve import SolvedTable
from solver.attrition.table import locate_each
from solver.matrix import three_stacked

_MOST_TURNS = 500_000
"""Games that drag on are played fewer times: none counts after this many turns in all."""
_OUTCOMES_AT_ONCE = 30_000


def values_below(
    graph: Graph, horizon: Horizon, table: Floats, position: tuple[int, int, int, int], span: tuple[int, int]
) -> Floats:
    """[i, j]: the value of a turn at `position`, with i off the row counter and j off the column's.

    A position is a node, the two counters and the turns left. Where a counter has run out, it is 0 or 1.
    """
    node, top_row, top_column, turns = position
    down, across = np.indices((span[0] + 1, span[1] + 1))
    row, column = top_row - down, top_column - across
    values, going = _run_out_scores(row, column, 0.5), (row > 0) & (column > 0)
    if going.any():
        nodes = np.full(np.count_nonzero(going), node)
        turn = _turn(graph, horizon, table, nodes, max(turns - 1, 0), row[going], column[going], 0.0)
        values[going] = turn.own + three_stacked.value(turn.payoffs)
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


def _run_out_scores(row: Indices, column: Indices, both_out: Floats | float) -> Floats:
    """As `game.run_out_score`."""
    return np.where(row > 0, 1.0, (column <= 0) * both_out)


class _Turn(NamedTuple):
    """A turn at each of some positions, which are the last axis."""

    payoffs: Floats
    """Less `own`."""
    own: Floats
    """The score if nobody wins the turn."""
    options: Indices
    """[pick]: the first of its options that is as good as any, to within a slack."""


def _turn(
    graph: Graph, horizon: Horizon, table: Floats,
    node: Indices, turns: int, row: Indices, column: Indices, slack: float,
) -> _Turn:  # fmt: skip
    """`turns` are left after this one."""
    picks = (node[:, None] * PICKS + np.arange(PICKS)).ravel()
    option, pick, first = runs(graph.first_option[picks], graph.first_option[picks + 1])
    signs = np.tile(np.repeat([1.0, -1.0], ACTIONS), len(node))
    gains = signs[pick] * _worths(
        graph, horizon, table, option, turns, row[pick // PICKS], column[pick // PICKS]
    )
    most = np.maximum.reduceat(gains, first)
    chosen = np.minimum.reduceat(np.where(gains >= most[pick] - slack, option, len(graph.target)), first)
    start, step = locate_each(horizon, len(graph.settlement), turns, row, column)
    own = table[start + node * step]
    worth = (signs * most).reshape(-1, PICKS).T - own
    a, b = graph.wins[graph.pattern[node]].transpose(1, 2, 3, 0)
    payoffs = np.ascontiguousarray(a * worth[:ACTIONS, None] + b * worth[ACTIONS:])
    return _Turn(payoffs, own, chosen.reshape(-1, PICKS).T)


def _worths(
    graph: Graph, horizon: Horizon, table: Floats, options: Indices, turns: int, row: Indices, column: Indices
) -> Floats:
    """As `table.expected_score`, for each option at its own counters."""
    loss, worths = graph.loss[options], np.empty(len(options))
    begin, end = graph.first_outcome[loss], graph.first_outcome[loss + 1]
    most = max(_OUTCOMES_AT_ONCE * len(options) // int((end - begin).sum(dtype=np.int64)), 1)
    for some in (slice(k, k + most) for k in range(0, len(options), most)):
        outcome, which, first = runs(begin[some], end[some])
        left = row[some].take(which) - graph.taken[:, 0].take(outcome)
        right = column[some].take(which) - graph.taken[:, 1].take(outcome)
        start, step = locate_each(horizon, len(graph.settlement), turns, left, right)
        scores = table.take(start + graph.target[options[some]].take(which) * step, mode="clip")
        out = np.flatnonzero(np.minimum(left, right) <= 0)
        scores[out] = _run_out_scores(left[out], right[out], graph.both_out[loss[some][which[out]]])
        worths[some] = np.add.reduceat(scores * graph.chance.take(outcome), first)
    return worths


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
    advice, draw = _Advice(graph, horizon, solution), _Dice(graph, rng)
    live, left = len(graph.pattern), start[3]
    nodes, rows, columns = (np.full(games, each, np.intp) for each in start[:3])
    turns, highest, both_out = np.zeros(games, np.int32), levels[nodes], np.zeros(games)
    picked, going, turn = np.zeros((games, PICKS), np.int32), np.arange(games), 0
    while len(going):
        turn, left = turn + 1, max(left - 1, 0)
        node, row, column = nodes[going], rows[going], columns[going]
        pattern, (shares, options) = graph.pattern[node], advice.at(node, left, row, column)
        i, j = (rng.random((len(going), 2, 1)) >= shares).sum(axis=2).T
        picked[going, i * (graph.real[pattern, 0, i] > 0)] += 1
        picked[going, ACTIONS + j * (graph.real[pattern, 1, j] > 0)] += 1
        coin, row_wins = rng.random(len(going)), graph.wins[pattern, 0, i, j]
        won = np.flatnonzero(coin < row_wins + graph.wins[pattern, 1, i, j])
        option = options[won, np.where(coin < row_wins, i, ACTIONS + j)[won]]
        node[won], both_out[going[won]] = graph.target[option], graph.both_out[graph.loss[option]]
        draw.take_off(graph.loss[option], won, row, column)
        for shot, loss in enumerate(graph.shots[:, 0]):
            fit = np.flatnonzero((row > 0) & (column > 0) & (node < live))
            first, step = locate_each(horizon, len(graph.settlement), left, row[fit], column[fit])
            firing = fit[solution.fired[first + node[fit] * step] >> shot & 1 > 0]
            draw.take_off(np.full(len(firing), loss), firing, row, column)
        nodes[going], rows[going], columns[going], turns[going] = node, row, column, turn
        highest[going] = np.maximum(highest[going], levels[node])
        if (horizon.turns and not left) or turn == longest:
            break
        playing = (row > 0) & (column > 0) & (node < live)
        going = going[playing if longest else playing & (rng.random(len(going)) >= horizon.stop)]
        if turn * games > _MOST_TURNS:
            going = going[going < _counted(turns)]
    settled = (graph.settlement[nodes] * np.c_[np.ones(games), rows, columns]).sum(axis=1)
    scores = np.where((rows > 0) & (columns > 0), settled, _run_out_scores(rows, columns, both_out))
    count = _counted(turns)
    node, row, column, turns, highest = np.array([nodes, rows, columns, turns, highest], np.int32)[:, :count]
    actions = picked[:count].sum(axis=0, dtype=np.int32).reshape(2, ACTIONS)
    return Endings(node, row, column, turns, highest, scores[:count], actions)


def _counted(turns: Ints) -> int:
    """How many games count, given the turns that each has taken so far."""
    return int(np.searchsorted(turns[:-1].cumsum(), _MOST_TURNS, "right")) + 1


class _Advice:
    """The recommended mixes and options, worked out once for each position that play comes to."""

    def __init__(self, graph: Graph, horizon: Horizon, solution: SolvedTable) -> None:
        self._graph, self._horizon, self._solution = graph, horizon, solution
        self._numbers: dict[int, int] = {}
        """By index in the table."""
        self._shares, self._options = np.zeros((0, 2, ACTIONS - 1)), np.zeros((0, PICKS), np.intp)

    def at(self, node: Indices, turns: int, row: Indices, column: Indices) -> tuple[Floats, Indices]:
        """[position, player]: the running total of the mix, less its last. [position, pick]: its option."""
        graph, numbers, known = self._graph, self._numbers, len(self._numbers)
        start, step = locate_each(self._horizon, len(graph.settlement), turns, row, column)
        places, first, which = np.unique(start + node * step, return_index=True, return_inverse=True)
        found = np.array([numbers.setdefault(place, len(numbers)) for place in places.tolist()], np.intp)
        if len(numbers) > len(self._options):
            self._shares = np.resize(self._shares, (2 * len(numbers), 2, ACTIONS - 1))
            self._options = np.resize(self._options, (2 * len(numbers), PICKS))
        if len(new := first[found >= known]):
            table, slack = self._solution.table, 2 * self._solution.error + 1e-12
            turn = _turn(graph, self._horizon, table, node[new], turns, row[new], column[new], slack)
            both = np.concatenate([turn.payoffs, three_stacked.opposed(turn.payoffs)], axis=2)
            uniform = graph.real[graph.pattern[node[new]], ::-1].transpose(2, 1, 0).reshape(ACTIONS, -1)
            mixes = three_stacked.preferred(both, slack, uniform).reshape(ACTIONS, 2, -1)
            self._shares[known : len(numbers)] = mixes[:-1].cumsum(axis=0).T
            self._options[known : len(numbers)] = turn.options.T
        return self._shares[found[which]], self._options[found[which]]


class _Dice:
    def __init__(self, graph: Graph, rng: np.random.Generator) -> None:
        self._graph, self._rng = graph, rng
        self._before = np.concatenate([[0.0], graph.chance.cumsum()])

    def take_off(self, loss: Ints, games: Indices, row: Indices, column: Indices) -> None:
        """Draw an outcome of each loss, and take it off the counters of its game."""
        first, end = self._graph.first_outcome[loss], self._graph.first_outcome[loss + 1]
        drawn = np.searchsorted(self._before, self._before[first] + self._rng.random(len(loss)), "right")
        taken = self._graph.taken[np.minimum(drawn, end) - 1]
        row[games] -= taken[:, 0]
        column[games] -= taken[:, 1]
