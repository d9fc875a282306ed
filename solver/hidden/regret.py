"""Both players' strategies, by regret matching at every position and memory.

This is predictive CFR+ (Farina, Kroer and Sandholm, 2021), on a graph in place of a tree. Each round goes
forwards, for the chance of reaching each lane, and then backwards, for the scores and the regrets. A turn
that stays in its block sees the round before. Since memories forget, nothing says that this must converge:
`solver.hidden.guarantee` finds what the result is really worth. Where one slip can lose the game it closes in
slowly, so the unaware player keeps a cautious guess instead if that guarantees more.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solver.arrays import Indices
from solver.attrition.game import ACTIONS
from solver.hidden.game import Singles
from solver.hidden.guarantee import guarantee_of
from solver.hidden.guess import cautious_guess, guessed_mixes
from solver.hidden.layout import CELLS, Layout, best_options
from solver.hidden.rows import Block

_SLIP = 0.2
"""The share of random play in the unaware player's forward pass, so that what they avoid is learned too."""
_STRAY = 1e-5
"""The chance of starting anywhere at all, so that every position and memory gets a strategy."""
_ANSWERS = 2
"""How often the players answer each other in a round. That is cheaper than another round."""
_RECHOOSE = 2
"""The informed player's options are chosen afresh once in this many rounds."""
_LEAST_SHARE = 0.01
"""A smaller share of a mix is left over from the first rounds, and is dropped."""
_LAST_PASSES = 2
"""To bring the scores into line with the average strategies."""
_TINY = np.float32(1e-25)


class Strategies(NamedTuple):
    """Rows are those of `solver.hidden.rows`, and nodes those that are not final."""

    unaware: Singles
    """[row, action, node, memory]"""
    informed: Singles
    """[row, action, node, lane]"""
    belief: Singles
    """[row, node, lane]: the chance of the lane's type, given its memory and the position."""
    secret: Singles
    """[row, node, lane]: the score on arrival when both play so, less that of the known game."""


def find_strategies(
    layout: Layout,
    start: int,
    rounds: int,
    progress: Callable[[float], None] = lambda done: None,
    *,
    guess: bool = True,
) -> Strategies:
    """For a game that begins at node `start`, with the counters and turns of the horizon.

    Trying a `guess` as well takes as long as several rounds, or far more where turns can pass with no loss.
    """
    search = _Search(layout, start)
    for number in range(1, rounds + 1):
        search.forwards(number)
        search.backwards(number)
        progress(number / rounds)
    return search.averages(guess=guess)


class _Learner:
    """One player's regrets and mixes in one block: [row, action, node, memory or lane]."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.regret = np.zeros(shape, np.float32)
        self.mix = np.full(shape, 1 / ACTIONS, np.float32)
        self.total = np.zeros(shape, np.float32)

    def learn(self, gains: Singles) -> None:
        """`gains` is what each action would have won, and is overwritten. It also predicts the next."""
        gains -= np.einsum("ranl,ranl->rnl", gains, self.mix)[:, None]
        self.regret += gains
        np.maximum(self.regret, 0, out=self.regret)
        gains += self.regret
        np.maximum(gains, _TINY, out=gains)
        np.divide(gains, gains.sum(axis=1, keepdims=True), out=self.mix)

    def settle(self) -> None:
        """Play the average from now on."""
        total = self.total + _TINY
        total *= total >= _LEAST_SHARE * total.sum(axis=1, keepdims=True)
        self.mix = total / total.sum(axis=1, keepdims=True)


class _Part:
    """All that the search keeps for one block."""

    def __init__(self, layout: Layout, block: Block) -> None:
        self.block, self.rows = block, block.rows
        width, live, lanes = len(block.counters), layout.live, layout.lanes
        self.settlement, self.shots = layout.settlement(block), layout.shots(block)
        self.fires = [layout.unaware_fires(block, shot) for shot in range(len(self.shots))]
        self.arrivals = layout.arrivals(block)
        self.taken = layout.unaware_options(self.arrivals)
        self.unaware = _Learner((width, ACTIONS, live, len(lanes.memories)))
        self.informed = _Learner((width, ACTIONS, live, lanes.count))
        self.unaware_by_lane = self.informed.mix.copy()
        self.reach = np.zeros((width, live, lanes.count), np.float32)
        self.places: Indices = np.zeros(0, np.intp)
        """[row, outcome, node, lane]: its place in what `arrivals` gives."""


class _Search:
    def __init__(self, layout: Layout, start: int) -> None:
        self.layout, self.start, self.lanes = layout, start, layout.lanes
        self.parts = [_Part(layout, block) for block in layout.blocks]
        stages = len(layout.informed_shots) + 1
        self.scores = [layout.known_scores() for _ in range(stages)]
        """Before each shot, and last before the roll to stop."""
        self.inflow = [np.zeros(layout.shape, np.float32) for _ in range(stages)]
        self.plain = self.lanes.plain_belief[self.lanes.memory, self.lanes.type].astype(np.float32)
        self.visits = self.plain
        """[lane]: how often it was met in the last round, anywhere."""
        self.forks = any(len(options) > 1 for options in layout.options[ACTIONS:])
        for part in self.parts:
            if layout.plays(part.block):
                self._choose(part, part.arrivals.expected(self.scores[0]))
            else:
                self.scores[-1][part.rows] = part.settlement

    def _choose(self, part: _Part, worth: Singles) -> None:
        layout, (width, _, _, count) = self.layout, worth.shape
        loss = -worth.reshape(width, -1, count)
        taken = [*part.taken, *(best_options(loss, options) for options in layout.options[ACTIONS:])]
        places = np.stack(taken, axis=1) * count + np.arange(count)
        places += np.arange(width).reshape(-1, 1, 1, 1) * worth[0].size
        part.places = places.reshape(width, -1).take(layout.outcomes, axis=1)

    def forwards(self, number: int) -> None:
        layout, lanes, live = self.layout, self.lanes, self.layout.live
        self.inflow[-1][-2, self.start, lanes.of(lanes.start)] += layout.game.prior
        stray = (self.visits + _STRAY * self.plain) * np.float32(_STRAY / (layout.shape[0] * live))
        self.visits = np.zeros_like(self.visits)
        weight = np.float32(number**2)
        for part in reversed(self.parts):
            for stage, shot in enumerate(part.shots):
                flow = self._drained(stage, part)
                fired = np.zeros((len(flow), 1, *layout.shape[1:]), np.float32)
                fired[:, 0, :live] = flow * part.fires[stage]
                self.inflow[stage + 1][part.rows, :live] += flow - fired[:, 0, :live]
                shot.spread(fired, self.inflow[stage + 1])
            part.reach = self._drained(-1, part)
            if not layout.plays(part.block):
                continue
            part.reach *= np.float32(1 - layout.horizon.stop)
            self.visits += part.reach.sum(axis=(0, 1))
            part.reach += stray
            played = part.informed.mix * part.reach[:, None]
            part.informed.total += weight * played
            self._pass_on(part, played)

    def _drained(self, stage: int, part: _Part) -> Singles:
        flow = self.inflow[stage][part.rows, : self.layout.live].copy()
        self.inflow[stage][part.rows] = 0
        return flow

    def _pass_on(self, part: _Part, played: Singles) -> None:
        layout, width = self.layout, len(played)
        slipping = part.unaware_by_lane * np.float32(1 - _SLIP) + np.float32(_SLIP / ACTIONS)
        outcomes = np.empty(part.places.shape, np.float32)
        for action in range(ACTIONS):
            cells = outcomes[:, ACTIONS * action : ACTIONS * (action + 1)]
            np.multiply(slipping[:, action, None], played, out=cells)
        for extra, cell in enumerate(layout.coins):
            outcomes[:, CELLS + extra] = outcomes[:, cell] * layout.coin_shares[extra]
            outcomes[:, cell] -= outcomes[:, CELLS + extra]
        flow = np.zeros((width, len(part.arrivals.chances), *layout.shape[1:]), np.float32)
        np.add.at(flow.ravel(), part.places.ravel(), outcomes.ravel())
        part.arrivals.spread(flow, self.inflow[0])

    def backwards(self, number: int) -> None:
        """In round 0 nobody learns, and only the scores are brought up to date."""
        layout, live, stop = self.layout, self.layout.live, np.float32(self.layout.horizon.stop)
        for part in self.parts:
            if layout.plays(part.block):
                worth = part.arrivals.expected(self.scores[0])
                if self.forks and number % _RECHOOSE == 0:
                    self._choose(part, worth)
                value = self._turn(part, layout.cells(worth.take(part.places, mode="wrap")), number)
                self.scores[-1][part.rows, :live] = stop * part.settlement[:, :live] + (1 - stop) * value
            for stage in reversed(range(len(part.shots))):
                held = self.scores[stage + 1][part.rows, :live]
                fired = part.shots[stage].expected(self.scores[stage + 1])[:, 0, :live]
                if layout.informed_shots[stage]:
                    part.fires[stage] = fired < held
                self.scores[stage][part.rows, :live] = np.where(part.fires[stage], fired, held)
            layout.settle_certain(self.scores[0], part.block)

    def _turn(self, part: _Part, cells: Singles, number: int) -> Singles:
        for _ in range(_ANSWERS if number else 0):
            gains = np.einsum("rabnl,rbnl->ranl", cells, part.informed.mix)
            gains *= part.reach[:, None]
            part.unaware.learn(self.lanes.summed(gains))
            part.unaware.total += np.float32(number**2) * part.unaware.mix
            conceded = self._conceded(part, cells)
            part.informed.learn(-conceded)
        if not number:
            conceded = self._conceded(part, cells)
        value: Singles = np.einsum("rbnl,rbnl->rnl", conceded, part.informed.mix)
        return value

    def _conceded(self, part: _Part, cells: Singles) -> Singles:
        """The score against each of the informed player's actions."""
        part.unaware_by_lane = part.unaware.mix.take(self.lanes.memory, axis=3, mode="wrap")
        conceded: Singles = np.einsum("rabnl,ranl->rbnl", cells, part.unaware_by_lane)
        return conceded

    def averages(self, *, guess: bool) -> Strategies:
        layout, lanes = self.layout, self.lanes
        reach = np.concatenate([part.informed.total.sum(axis=1) for part in self.parts]) + _TINY
        for part in self.parts:
            part.unaware.settle()
            part.informed.settle()
        unaware = np.concatenate([part.unaware.mix for part in self.parts])
        if guess:
            guessed = guessed_mixes(layout, cautious_guess(layout, self.start))
            unaware = max(unaware, guessed, key=lambda mixes: guarantee_of(layout, self.start, mixes))
            for part in self.parts:
                part.unaware.mix = unaware[part.rows]
        for _ in range(_LAST_PASSES):
            self.backwards(0)
        return Strategies(
            unaware,
            np.concatenate([part.informed.mix for part in self.parts]),
            reach / lanes.summed(reach).take(lanes.memory, axis=2),
            (self.scores[0] - layout.known_scores())[:, : layout.live],
        )
