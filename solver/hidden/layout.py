"""A hidden game laid out for whole-array steps, which finding strategies and proving them share.

An array of scores is [row, node, lane], with the rows of `solver.hidden.rows`. Turns lead to earlier blocks,
or to the same block if they take nothing off the counters.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Indices
from solver.attrition.game import ACTIONS, PICKS, Loss, loss_at
from solver.errors import GameError
from solver.hidden.game import INFORMED, NOBODY, HiddenGame, Singles
from solver.hidden.known import Known
from solver.hidden.memory import Lanes
from solver.hidden.rows import Block, blocks, row_numbers

CELLS = ACTIONS * ACTIONS
_NO_LOSS = Loss([(0, 0)], [1.0], 0.0)
_FIRST_IF_WITHIN = 1e-6
"""Of two options that are this close, the earlier is taken."""


class Arrivals(NamedTuple):
    """Where some losses lead from the rows of one block."""

    sources: Indices
    """[row, amount]: the row that is left when that pair of amounts comes off."""
    chances: Singles
    """[loss, amount]"""
    ended: Singles
    """[row, loss]: the part of the score that comes of a counter running out."""
    runs: list[tuple[slice, slice]]
    """For each amount, the rows of the block that survive it, and their `sources`. Both are in a run."""

    def expected(self, scores: Singles) -> Singles:
        """[row, loss, node, lane]: the score of taking that loss and arriving at that node."""
        found = self.chances @ scores.reshape(len(scores), -1).take(self.sources, axis=0)
        found += self.ended[:, :, None]
        return found.reshape(*found.shape[:2], *scores.shape[1:])

    def spread(self, flow: Singles, into: Singles) -> None:
        """The reverse of `expected`: add to `into` the chance of arriving at each place."""
        parts = self.chances.T @ flow.reshape(*flow.shape[:2], -1)
        flat = into.reshape(len(into), -1)
        for amount, (alive, landing) in enumerate(self.runs):
            flat[landing] += parts[alive, amount]


class _Losses:
    """Some losses as one matrix over the pairs of amounts that any of them takes."""

    def __init__(self, game: HiddenGame, losses: Sequence[Loss]) -> None:
        self._game = game
        most = game.horizon.row, game.horizon.column
        taken = np.concatenate([np.minimum(loss.taken, most) for loss in losses])
        self._amounts, which = np.unique(taken, axis=0, return_inverse=True)
        self._chances = np.zeros((len(losses), len(self._amounts)))
        owner = np.repeat(np.arange(len(losses)), [len(loss.chance) for loss in losses])
        np.add.at(self._chances, (owner, which.ravel()), np.concatenate([loss.chance for loss in losses]))
        self._both_out = np.array([loss.both_out for loss in losses])
        self.harmless: Singles = (self._chances @ ~self._amounts.any(axis=1)).astype(np.float32)
        """[loss]: the chance that it takes nothing."""

    def arrivals(self, counters: Indices, numbers: Indices) -> Arrivals:
        r, c = np.moveaxis(np.maximum(counters[:, None] - self._amounts, 0), -1, 0)
        alive, chances = (r > 0) & (c > 0), self._chances.T
        won = ((r > 0) & (c == 0)) @ chances + ((r == 0) & (c == 0)) @ chances * self._both_out
        ended = won if self._game.informed else ~alive @ chances - won
        used = alive.any(axis=0)
        sources, alive = numbers[r, c][:, used], alive[:, used]
        first = alive.argmax(axis=0)
        spans = zip(first.tolist(), sources.min(axis=0).tolist(), alive.sum(axis=0).tolist(), strict=True)
        runs = [(slice(row, row + count), slice(to, to + count)) for row, to, count in spans]
        return Arrivals(sources, self._chances[:, used].astype(np.float32), ended.astype(np.float32), runs)


class Layout:
    """Final nodes that no option leads to are left out. A *pick* is a way to win a turn: each of the unaware
    player's actions, then each of the informed player's, and last nobody's win."""

    def __init__(self, game: HiddenGame, known: Known, lanes: Lanes) -> None:
        self.game, self.lanes = game, lanes
        graph, self.horizon = game.graph, game.horizon
        self.live = len(graph.pattern)
        self.kept = np.union1d(np.arange(self.live), graph.target)
        """The graph's number for each node."""
        self.numbers = row_numbers(self.horizon)
        self.shape = (self.numbers.max() + 1, len(self.kept), lanes.count)
        self.blocks = list(blocks(self.horizon))
        used, loss = np.unique(graph.loss, return_inverse=True)
        nobody = [_NO_LOSS] if game.winners[..., NOBODY].any() else []
        self._losses = _Losses(game, [*(loss_at(graph, each) for each in used), *nobody])
        self.harmless = self._losses.harmless
        self.options = self._options(loss * len(self.kept) + np.searchsorted(self.kept, graph.target))
        """For each pick, [option, node]: the loss times the number of nodes, plus the next node."""
        if nobody:
            self.options.append(len(used) * len(self.kept) + np.arange(self.live)[None])
        self._shots = [_Losses(game, [loss_at(graph, index)]) for index in graph.shots[:, 0]]
        self.informed_shots = [bool(player == game.informed) for player in graph.shots[:, 1]]
        self._outcomes()
        self._beliefs, which = np.unique(lanes.plain_belief, axis=0, return_inverse=True)
        self._belief_of_lane = which.ravel()[lanes.memory]
        self.known = known.scores[:, self.kept]
        """[row, node, type]: the score on arrival if the type were known."""
        self._fired = known.fired

    def _options(self, arrival: Indices) -> list[Indices]:
        """A node with fewer options than others repeats its last."""
        first = self.game.graph.first_option
        starts, counts = first[:-1].reshape(-1, PICKS).T, np.diff(first).reshape(-1, PICKS).T
        found = [
            arrival[start + np.minimum(np.arange(count.max())[:, None], count - 1)]
            for start, count in zip(starts, counts, strict=True)
        ]
        return found if self.game.informed else found[ACTIONS:] + found[:ACTIONS]

    def _outcomes(self) -> None:
        """Each pair of actions has a first winner. In some pairs, a coin may give the turn to a second."""
        lanes, pattern = self.lanes, self.game.graph.pattern
        chances = self.game.winners[lanes.type]
        if ((chances > 0).sum(axis=-1) > 2).any():
            raise GameError("A pair of actions has three possible winners. Two is the most.")
        first, second = np.moveaxis(np.argsort(-chances, axis=-1, kind="stable")[..., :2, None], -2, 0)
        share = np.take_along_axis(chances, second, -1)
        second = np.where(share > 0, second, first)
        a, b = np.indices((ACTIONS, ACTIONS))[..., None]

        def by_cell(found: NDArray[Any]) -> NDArray[Any]:
            return found.reshape(lanes.count, -1, CELLS).T[:, pattern]

        def places(winner: Indices) -> Indices:
            pick = by_cell(np.where(winner == NOBODY, PICKS, np.where(winner == INFORMED, ACTIONS + b, a)))
            lane = by_cell(np.take_along_axis(lanes.following, winner, -1))
            return np.asarray((pick * self.live + np.arange(self.live)[:, None]) * lanes.count + lane)

        self.coins = np.flatnonzero(by_cell(share).any(axis=(1, 2)))
        """The pairs of actions that have a second winner."""
        self.coin_shares: Singles = by_cell(share)[self.coins].astype(np.float32)
        self.outcomes = np.concatenate([places(first), places(second)[self.coins]])
        """[outcome, node, lane]: its place in an array of [pick, node, lane]."""

    def known_scores(self) -> Singles:
        """Scores on arrival if each lane's type were known."""
        return self.known.take(self.lanes.type, axis=2)

    def settle_certain(self, scores: Singles, block: Block) -> None:
        """Where the type has been found out, both play the known game."""
        certain = self.lanes.certain
        scores[block.rows, :, certain] = self.known[block.rows, :, self.lanes.type[certain]]

    def plays(self, block: Block) -> bool:
        """Whether a turn is left."""
        return block.turns > 0 or not self.horizon.turns

    def settlement(self, block: Block) -> Singles:
        """[row, node, 1]: the score if the game stops."""
        terms = self.game.graph.settlement[self.kept]
        return self.game.own(terms[:, 0] + block.counters @ terms[:, 1:].T).astype(np.float32)[..., None]

    def arrivals(self, block: Block) -> Arrivals:
        return self._losses.arrivals(block.counters, self.numbers[max(block.turns - 1, 0)])

    def shots(self, block: Block) -> list[Arrivals]:
        return [shot.arrivals(block.counters, self.numbers[block.turns]) for shot in self._shots]

    def cells(self, outcomes: Singles) -> Singles:
        """[row, unaware action, informed action, node, lane], from [row, outcome, node, lane]."""
        for extra, cell in enumerate(self.coins):
            outcomes[:, cell] += self.coin_shares[extra] * (outcomes[:, CELLS + extra] - outcomes[:, cell])
        return outcomes[:, :CELLS].reshape(len(outcomes), ACTIONS, ACTIONS, *outcomes.shape[2:])

    # The unaware player's open choices. They go by the known scores of the types that are still possible.

    def unaware_options(self, arrivals: Arrivals) -> list[Indices]:
        """For each of their picks, [row, node, lane]: the option taken, as in `options`."""
        width, found = len(arrivals.sources), []
        worth = arrivals.expected(self.known).reshape(width, -1, len(self.game.prior))
        worth = worth @ self._beliefs.T.astype(np.float32)
        for options in self.options[:ACTIONS]:
            if len(options) == 1:
                found.append(np.broadcast_to(options[0][:, None], (width, self.live, self.lanes.count)))
            else:
                found.append(best_options(worth, options).take(self._belief_of_lane, axis=2))
        return found

    def unaware_fires(self, block: Block, shot: int) -> NDArray[np.bool_]:
        """[row, node, lane]: whether they would more likely than not take the shot if they knew the type."""
        fired = self._fired[block.rows, : self.live] >> shot & 1
        fires: NDArray[np.bool_] = fired @ self._beliefs.T > 0.5
        return fires.take(self._belief_of_lane, axis=2)


def best_options(worth: Singles, options: Indices) -> Indices:
    """[row, node, lane]: of `options`, the one with most `worth`, which is [row, arrival, lane]."""
    most = worth[:, options[0]]
    best = np.broadcast_to(options[0][:, None], most.shape).copy()
    for option in options[1:]:
        other = worth[:, option]
        np.copyto(best, option[:, None], where=other > most + _FIRST_IF_WITHIN)
        np.maximum(most, other, out=most)
    return best
