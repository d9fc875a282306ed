"""What a strategy of the unaware player is sure to score: the informed player's exact best reply to it.

The informed player knows the lane, so their best reply is one backward pass. Where turns can stay in a
block, its scores start at 0 and rise, so they are lower bounds wherever that is cut short.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Indices
from solver.attrition.game import ACTIONS, Horizon
from solver.hidden.game import Singles
from solver.hidden.layout import Layout
from solver.hidden.rows import Block, row_numbers

Mixes = Callable[[Block], Singles]
"""The unaware player's mixes in a block: [row, action, node, memory]."""

_SETTLED = 2e-4
_MOST_PASSES = 400
_ROUNDING = 2e-5
"""Taken off the result, for sums in single precision and for the error of the known game."""


class Guarantee(NamedTuple):
    by_type: Floats
    """The least that the strategy scores against each type."""
    settled: bool
    """False if it may be far too low, since play can go round for very long with no loss."""


def guarantee(
    layout: Layout, start: int, mixes: Mixes, progress: Callable[[float], None] = lambda done: None
) -> Guarantee:
    """From node `start` at the horizon. Open choices are made as `Layout` says."""
    stages = [np.zeros(layout.shape, np.float32) for _ in range(len(layout.informed_shots) + 1)]
    settled = True
    for block in layout.blocks:
        reply = _Reply(layout, block, stages, mixes)
        for _ in range(_MOST_PASSES):
            if reply.improve() < _SETTLED:
                break
        else:
            settled = False
        progress(block.rows.stop / layout.shape[0])
    value = reply.value[-1, start, layout.lanes.of(layout.lanes.start)]
    return Guarantee(np.maximum(value.astype(np.float64) - _ROUNDING, 0.0), settled)


def guarantee_of(layout: Layout, start: int, mixes: Singles) -> float:
    """On average over the types, for mixes that are [row, action, node, memory]."""
    return float(guarantee(layout, start, lambda block: mixes[block.rows]).by_type @ layout.game.prior)


def stretched(mixes: Singles, horizon: Horizon, readings: tuple[Floats, Floats]) -> Mixes:
    """Mixes that were found for a smaller `horizon`. `readings` has, for each player, what each counter from
    1 up comes to there; between two whole numbers, the mixes are blended."""
    numbers = row_numbers(horizon)

    def at(block: Block) -> Singles:
        rows = numbers[min(block.turns, horizon.turns)]
        r, c = (readings[player][block.counters[:, player] - 1] for player in range(2))
        blend = np.zeros((len(r), *mixes.shape[1:]), np.float32)
        for row, p in _either_side(r):
            for column, q in _either_side(c):
                blend += (p * q).astype(np.float32).reshape(-1, 1, 1, 1) * mixes[rows[row, column]]
        return blend

    return at


def _either_side(readings: Floats) -> list[tuple[Indices, Floats]]:
    part = readings % 1
    return [(np.floor(readings).astype(np.intp), 1 - part), (np.ceil(readings).astype(np.intp), part)]


class _Reply:
    """The best reply in one block, given the scores of earlier ones."""

    def __init__(self, layout: Layout, block: Block, stages: list[Singles], mixes: Mixes) -> None:
        self._layout, self._block, self._stages = layout, block, stages
        self._settlement, self._shots = layout.settlement(block), layout.shots(block)
        self._fires = [layout.unaware_fires(block, shot) for shot in range(len(self._shots))]
        self._loops = not layout.horizon.turns and layout.harmless.any()
        for scores in stages:
            scores[block.rows, layout.live :] = self._settlement[:, layout.live :]
        if layout.plays(block):
            arrivals = layout.arrivals(block)
            self._mix = mixes(block).take(layout.lanes.memory, axis=3)
            self._worth = arrivals.expected(stages[0])
            self._elsewhere = self._worth[:, layout.harmless > 0]
            width, count = len(block.counters), layout.lanes.count
            corner = np.arange(width).reshape(-1, 1, 1) * self._worth[0].size + np.arange(count)
            self._taken = [taken * count + corner for taken in layout.unaware_options(arrivals)]

    def improve(self) -> float:
        """One pass. Gives the most that another could learn from it: the greatest rise of a score."""
        layout, stages, rows, live = self._layout, self._stages, self._block.rows, self._layout.live
        before = stages[0][rows, :live].copy()
        stop = np.float32(layout.horizon.stop if layout.plays(self._block) else 1)
        self.value = self._turn(before) if layout.plays(self._block) else before
        stages[-1][rows, :live] = stop * self._settlement[:, :live] + (1 - stop) * self.value
        for stage in reversed(range(len(self._shots))):
            held = stages[stage + 1][rows, :live]
            fired = self._shots[stage].expected(stages[stage + 1])[:, 0, :live]
            fires = fired < held if layout.informed_shots[stage] else self._fires[stage]
            stages[stage][rows, :live] = np.where(fires, fired, held)
        layout.settle_certain(stages[0], self._block)
        return float((stages[0][rows, :live] - before).max()) if self._loops else 0.0

    def _turn(self, here: Singles) -> Singles:
        layout, (width, live, count) = self._layout, here.shape
        for number, loss in enumerate(np.flatnonzero(layout.harmless) if self._loops else ()):
            self._worth[:, loss, :live] = self._elsewhere[:, number, :live] + layout.harmless[loss] * here
        worth = self._worth.reshape(width, -1, count)
        picks = np.empty((width, len(layout.options), live, count), np.float32)
        for pick, options in enumerate(layout.options):
            if pick < ACTIONS and len(options) > 1:
                picks[:, pick] = worth.take(self._taken[pick], mode="wrap")
                continue
            picks[:, pick] = worth[:, options[0]]
            for option in options[1:]:
                np.minimum(picks[:, pick], worth[:, option], out=picks[:, pick])
        cells = layout.cells(picks.reshape(width, -1).take(layout.outcomes, axis=1, mode="wrap"))
        value: Singles = np.einsum("rabnl,ranl->rbnl", cells, self._mix).min(axis=1)
        return value
