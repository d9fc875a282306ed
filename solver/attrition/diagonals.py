"""Solve a game with NumPy alone: every node, at many pairs of counters at once.

Pairs with one sum cannot reach each other, so they make a batch; with a limit on turns, any pairs do. A batch
is settled by Newton's method from a guess made of solved neighbours. As in `sweep`, the iteration proves
nothing. The proof is that each matrix's value lies between what a row mix guarantees and what a column mix
concedes.

Scores are kept in layers of [pair, node], with pairs in the table's order and then a row of zeros for those
that have run out. A batch's own arrays end in [node, pair].
"""

import functools
from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Indices
from solver.attrition.game import ACTIONS, PICKS, Graph, Horizon
from solver.attrition.schedule import stay_chances
from solver.attrition.table import locate_each, table_size
from solver.matrix import three_stacked

_BATCH = 60_000
"""The most positions in a batch, unless one pair has more."""
_GATHERED = 100_000
"""How many scores are copied out at a time, to be averaged."""
_NEWTON_STEPS = 200
"""After this many, what is left is done by Shapley's iteration, which is slow but sure."""
_BOLD_STEPS = 4
"""After this many, a position whose step turns back on its last leans towards Shapley's step."""
_RELAXATIONS = 400


def solve_diagonals(
    graph: Graph, horizon: Horizon, allowed: float, progress: Callable[[float], None]
) -> tuple[Floats, float, NDArray[np.uint16]]:
    """The table, its largest residual, and which shots to fire."""
    nodes, live = len(graph.settlement), len(graph.pattern)
    pairs, options = _Pairs(horizon), _Options(graph, horizon)
    shots = [_Shot(graph, pairs, loss, player) for loss, player in graph.shots.tolist()]
    losses = _Losses(graph, pairs, np.arange(len(graph.both_out) - len(shots)), stays=horizon.turns > 0)
    table = np.zeros(table_size(horizon, nodes))
    fired = np.zeros(len(table) if shots else 0, np.uint16)
    layer, worst = pairs.new_layer(nodes), 0.0
    for turns in range(horizon.turns + 1):
        earlier, layer = layer, pairs.new_layer(nodes) if horizon.turns else layer
        for batch in pairs.batches(max(_BATCH // nodes, 1)):
            alive = functools.partial(progress, (turns + batch.start / pairs.count) / (horizon.turns + 1))
            alive()
            values = graph.settlement @ np.stack([np.ones_like(pairs.row[batch]), *pairs.counters(batch)])
            if not horizon.turns:
                turn = _Turn(graph, options, losses.expected(layer, batch), values, horizon.stop)
                values = turn.guess(layer, pairs, batch)
                for shot in shots:
                    shot.aim(batch)
                residual, after = _settle(turn, values, shots, allowed, alive)
                for shot in shots[::-1]:
                    shot.scores[batch] = after.T
                    after = shot.choose(after)
            else:
                residual, after = 0.0, values[:live]
                if turns:
                    turn = _Turn(graph, options, losses.expected(earlier, batch), values, horizon.stop)
                    after, residual = turn.once(earlier[batch, :live].T)
                for shot in shots[::-1]:
                    shot.scores[batch] = after.T
                    shot.aim(batch)
                    after = shot.choose(after)
                values[:live] = after
            layer[batch], worst = values.T, max(worst, residual)
            start, step = locate_each(horizon, nodes, turns, *pairs.counters(batch))
            places = start + np.arange(nodes)[:, None] * step
            table[places] = values
            for bit, shot in enumerate(shots):
                fired[places[:live]] |= shot.fires.astype(np.uint16) << bit
    progress(1.0)
    return table, worst, fired


class _Pairs:
    """The pairs of counters, numbered by their sum and then by the row player's."""

    def __init__(self, horizon: Horizon) -> None:
        self.horizon, self.count = horizon, horizon.row * horizon.column
        row, column = np.divmod(np.arange(self.count), horizon.column)
        order = np.argsort(row + column, kind="stable")
        self.row, self.column = row[order] + 1, column[order] + 1
        self._first = np.searchsorted((row + column)[order], np.arange(horizon.row + horizon.column))
        self._numbers = np.full((horizon.row + 1, horizon.column + 1), self.count)
        self._numbers[self.row, self.column] = np.arange(self.count)

    def new_layer(self, nodes: int) -> Floats:
        return np.zeros((self.count + 1, nodes))

    def batches(self, most: int) -> Iterator[slice]:
        cuts = [0, self.count] if self.horizon.turns else self._first.tolist()
        for first, end in pairwise(cuts):
            yield from (slice(start, min(start + most, end)) for start in range(first, end, most))

    def counters(self, batch: slice) -> tuple[Indices, Indices]:
        return self.row[batch], self.column[batch]

    def numbers(self, row: Indices, column: Indices) -> Indices:
        """Each pair's row in a layer."""
        return self._numbers[np.maximum(row, 0), np.maximum(column, 0)]


class _Losses:
    """Some of a graph's losses, as a matrix of chances over the distinct amounts that they take."""

    def __init__(self, graph: Graph, pairs: _Pairs, losses: Indices, *, stays: bool) -> None:
        """Without `stays`, outcomes that take nothing off are left out."""
        owner = np.repeat(np.arange(len(graph.both_out)), np.diff(graph.first_outcome))
        kept = (owner >= losses[0]) & (owner <= losses[-1]) & (graph.taken.any(axis=1) | stays)
        down, across = np.minimum(graph.taken[kept], pairs.horizon[:2]).T
        amounts, which = np.unique(down * (pairs.horizon.column + 1) + across, return_inverse=True)
        self._down, self._across = np.divmod(amounts[:, None], pairs.horizon.column + 1)
        self._chances = np.zeros((len(losses), len(amounts)))
        np.add.at(self._chances, (owner[kept] - losses[0], which), graph.chance[kept])
        self._pairs, self._both_out = pairs, graph.both_out[losses, None]

    def expected(self, layer: Floats, batch: slice) -> Floats:
        """[loss, pair, node]: the score of taking the loss and arriving at the node."""
        row, column = self._pairs.counters(batch)
        row, column = row - self._down, column - self._across
        numbers, chances = self._pairs.numbers(row, column), self._chances
        (amounts, count), nodes = numbers.shape, layer.shape[1]
        scores = np.empty((len(chances), count * nodes))
        most = max(_GATHERED // max(amounts * nodes, 1), 1)
        for first in range(0, count, most):
            out = scores[:, first * nodes : (first + most) * nodes]
            there = layer.take(numbers[:, first : first + most], axis=0)
            np.matmul(chances, there.reshape(amounts, out.shape[1]), out=out)
        scores = scores.reshape(len(chances), count, nodes)
        if (beaten := column <= 0).any():
            run_out = chances @ (beaten & (row > 0)) + self._both_out * (chances @ (beaten & (row <= 0)))
            scores += run_out[:, :, None]
        return scores


class _Shot:
    """One shot, and the layer of scores once it has been fired or passed up."""

    def __init__(self, graph: Graph, pairs: _Pairs, loss: int, player: int) -> None:
        self.scores = pairs.new_layer(len(graph.pattern))
        self.stay = float(stay_chances(graph)[loss])
        self._loss, self._player = _Losses(graph, pairs, np.array([loss]), stays=False), player

    def aim(self, batch: slice) -> None:
        self._if_fired = self._loss.expected(self.scores, batch)[0].T

    def choose(self, after: Floats) -> Floats:
        """The batch's scores before the shot, given those after it. It sets `fires`."""
        fired = self._if_fired + self.stay * after
        self.fires = fired < after if self._player else fired > after
        return np.where(self.fires, fired, after)


class _Lists:
    """A list of numbers for each pick, arranged so that one operation reads the k-th of every list.

    The picks are taken longest list first, so those that have a k-th are always the first few.
    """

    def __init__(self, pick: Indices, entry: Indices, picks: int) -> None:
        """`pick` is in order, and says whose each entry is."""
        lengths = np.bincount(pick, minlength=picks)
        order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
        first = (np.cumsum(lengths) - lengths)[order]
        self.picks, self.first, self.entries = order, first, entry
        self.columns = [entry[first[: np.count_nonzero(lengths > k)] + k] for k in range(lengths.max())]


class _Options:
    """A graph's options. Picks are numbered [pick, node], and the column player's worths are negated.

    A sure option leads only to solved positions. An open one may take nothing off the counters.
    """

    def __init__(self, graph: Graph, horizon: Horizon) -> None:
        nodes, live = len(graph.settlement), len(graph.pattern)
        node, pick = np.divmod(np.repeat(np.arange(live * PICKS), np.diff(graph.first_option)), PICKS)
        order = np.argsort(pick, kind="stable")
        picks, loss, target = (pick * live + node)[order], graph.loss[order], graph.target[order]
        stays = stay_chances(graph) * (horizon.turns == 0)
        is_open, negated = stays[loss] > 0, pick[order] >= ACTIONS
        keys = ((~is_open * 2 + negated) * len(stays) + loss) * np.int64(nodes) + target
        _, first, lookup = np.unique(keys, return_index=True, return_inverse=True)
        self.loss, self.target = loss[first].astype(np.intp), target[first].astype(np.intp)
        self.sign = 1.0 - 2.0 * negated[first, None]
        """Those three are by lookup: each distinct option of each player, the open ones first."""
        self.stay = stays[self.loss[: np.count_nonzero(is_open[first])]]
        self.sure = _Lists(picks[~is_open], lookup[~is_open], live * PICKS)
        self.open = _Lists(picks[is_open], lookup[is_open], live * PICKS)
        self.wins = graph.wins[graph.pattern].transpose(1, 2, 3, 0).copy()
        """[player, row action, column action, node]"""


class _Turn:
    """A turn at every position of a batch."""

    def __init__(
        self, graph: Graph, options: _Options, expected: Floats, settlement: Floats, stop: float
    ) -> None:
        self.options, self.settlement, self.stop = options, settlement, stop
        self.live, self.pairs = len(graph.pattern), settlement.shape[1]
        found = expected[options.loss, :, options.target]
        found *= options.sign
        self._found, self._sure = found[: len(options.stay)], np.full((PICKS * self.live, self.pairs), -2.0)
        if options.sure.columns:
            best = found.take(options.sure.columns[0], axis=0)
            for column in options.sure.columns[1:]:
                np.maximum(best[: len(column)], found.take(column, axis=0), out=best[: len(column)])
            self._sure[options.sure.picks] = best

    def guess(self, layer: Floats, pairs: _Pairs, batch: slice) -> Floats:
        """The plane through three solved neighbours; at an edge, the one neighbour."""
        row, column = pairs.counters(batch)
        above, beside, corner = (
            layer[pairs.numbers(row - down, column - across), : self.live].T
            for down, across in ((1, 0), (0, 1), (1, 1))
        )
        values = self.settlement.copy()
        if row[0] + column[0] > 2:
            values[: self.live] = (above + beside - corner).clip(0.0, 1.0)
        return values

    def gains(self, values: Floats, own: Floats) -> tuple[Floats, Indices]:
        """[pick, position]: its worth, less `own`. And for each pick with open options, which is its best.

        That is a number from 1, or 0 where a sure one is as good.
        """
        options, worths = self.options, self._sure
        chosen = np.zeros(
            (len(options.open.picks), self.pairs), np.min_scalar_type(len(options.open.columns))
        )
        if options.open.columns:
            count = len(options.stay)
            found = values.take(options.target[:count], axis=0)
            found *= options.stay[:, None] * options.sign[:count]
            found += self._found
            best, worths = worths.take(options.open.picks, axis=0), worths.copy()
            for k, column in enumerate(options.open.columns, 1):
                worth, some, which = found.take(column, axis=0), best[: len(column)], chosen[: len(column)]
                np.maximum(which, (worth > some) * chosen.dtype.type(k), out=which)
                np.maximum(some, worth, out=some)
            worths[options.open.picks] = best
        worths, gains = worths.reshape(PICKS, -1), np.empty((PICKS, own.size))
        np.subtract(worths[:ACTIONS], own.ravel(), out=gains[:ACTIONS])
        np.subtract(-own.ravel(), worths[ACTIONS:], out=gains[ACTIONS:])
        return gains, chosen

    def play(self, gains: Floats, positions: Indices) -> tuple[Floats, Floats, Floats]:
        """Bounds on the values of these positions' matrices, and the chance that each pick wins the turn."""
        a, b = self.options.wins.take(positions // self.pairs, axis=3)
        low, high, x, y = three_stacked.bracket(a * gains[:ACTIONS, None] + b * gains[ACTIONS:])
        chances = np.concatenate([x * np.einsum("ijn,jn->in", a, y), y * np.einsum("ijn,in->jn", b, x)])
        return low, high, chances

    def once(self, own: Floats) -> tuple[Floats, float]:
        """The scores, given those with a turn fewer, and how far out they may be."""
        low, high, _ = self.play(self.gains(own, own)[0], np.arange(own.size))
        scores = self.stop * self.settlement[: self.live] + (1 - self.stop) * (own + low.reshape(own.shape))
        return scores, float((high - low).max())


def _settle(
    turn: _Turn, values: Floats, shots: list[_Shot], allowed: float, alive: Callable[[], None]
) -> tuple[float, Floats]:
    """Move `values` until their residual is within `allowed`. Gives it, and the scores after the shots.

    In exact arithmetic the steps allowed would shrink any error by e to the 50th, so if they run out,
    rounding is what is left. The residual is true either way.
    """
    own, stop, go = values[: turn.live], turn.stop, 1 - turn.stop
    played, chances = np.full((PICKS, own.size), 9.0), np.zeros((PICKS, own.size))
    low, high = np.zeros((2, own.size))
    last, trust = np.zeros(own.shape), np.ones(own.shape)

    def through_shots(scores: Floats) -> Floats:
        for shot in shots[::-1]:
            scores = shot.choose(scores)
        return scores

    limit = _NEWTON_STEPS + int(50 / stop)
    for taken in range(limit + 1):
        alive()
        gains, chosen = turn.gains(values, own)
        # A matrix's value moves no further than its payoffs, so one that has hardly moved keeps its bounds.
        drift = np.abs(gains - played).max(axis=0)
        stale = np.flatnonzero(drift > allowed / 4)
        if len(stale) == own.size:
            low, high, chances = turn.play(gains, stale)
            played = gains
        elif len(stale):
            played[:, stale] = some = gains.take(stale, axis=1)
            low[stale], high[stale], chances[:, stale] = turn.play(some, stale)
        drift[stale] = 0.0
        staying = own + stop * (turn.settlement[: turn.live] - own)
        least, most = (staying + go * each.reshape(own.shape) for each in (low - drift, high + drift))
        residual = float(
            max((through_shots(most) - own).max(), (own - through_shots(least)).max(), (most - least).max())
        )
        if residual <= allowed or taken == limit:
            break
        wanted = through_shots(staying + go * np.einsum("kn,kn->n", chances, gains).reshape(own.shape)) - own
        if taken < _NEWTON_STEPS:
            passed_on = np.full(own.shape, go)
            for shot in shots:
                passed_on *= np.where(shot.fires, shot.stay, 1.0)
            close = max(allowed / 4, residual * min(3 * residual, 0.1))
            step = _newton_step(turn, wanted, passed_on, chances, chosen, close)
            if taken >= _BOLD_STEPS:
                trust = np.where(step * last < 0, trust / 2, np.minimum(trust * 1.2, 1.0))
            wanted, last = wanted + trust * (step - wanted), step
        np.clip(own + wanted, 0.0, 1.0, out=own)
    return residual, least


def _newton_step(
    turn: _Turn, residuals: Floats, passed_on: Floats, chances: Floats, chosen: Indices, close: float
) -> Floats:
    """The change that would leave no residual if everybody kept to their mixes and options.

    `passed_on` is how much of a change in a position's matrix reaches its score.
    """
    options, size, pairs = turn.options, residuals.size, turn.pairs
    picks, passed_on = options.open.picks, passed_on.ravel()
    weights = chances.reshape(-1, pairs).take(picks, axis=0)
    links = np.flatnonzero((chosen > 0) & (weights > 0))
    which, pair = np.divmod(links, pairs)
    lookup = options.open.entries[options.open.first[which] + chosen.take(links) - 1]
    source, target = picks[which] % turn.live * pairs + pair, options.target[lookup] * pairs + pair
    weights = weights.take(links) * options.stay[lookup] * passed_on[source]
    returning = np.bincount(source, weights * (source == target), size)
    slope = 1 - passed_on * (1 - chances.sum(axis=0)) - returning
    step = change = residuals.ravel() / slope
    weights *= (source != target) * (target < size) / slope[source]
    target = np.minimum(target, size - 1)
    for _ in range(_RELAXATIONS if len(links) else 0):
        change = np.bincount(source, weights * change.take(target), size)
        step = step + change
        if np.abs(change).max() <= close:
            break
    return np.reshape(step, residuals.shape)
