"""The unaware player's plainest strategy: guess a type, and play the known game against it."""

import numpy as np

from solver.attrition.game import ACTIONS
from solver.hidden.game import Singles
from solver.hidden.layout import Layout
from solver.hidden.rows import row_count
from solver.matrix import three_stacked

_SLACK = 1e-6


def cautious_guess(layout: Layout, start: int) -> int:
    """The type whose known score, times the chance of a type that is no worse to meet, is greatest."""
    scores = layout.known[-2, start]
    no_worse = scores >= scores[:, None] - _SLACK
    return int((scores * (no_worse @ layout.game.prior)).argmax())


def guessed_mixes(layout: Layout, guess: int) -> Singles:
    """[row, action, node, memory]. Once `guess` is ruled out, the type that is most like it stands in."""
    game, lanes, scores = layout.game, layout.lanes, layout.known
    unlike = (game.winners != game.winners[guess]).sum(axis=(1, 2, 3, 4))
    nearest = [min(memory.types, key=unlike.item) for memory in lanes.memories]
    wins = game.winners[:, game.graph.pattern].transpose(4, 2, 3, 1, 0)[:, :, :, None]
    mixes = np.full((row_count(layout.horizon), ACTIONS, layout.live, len(unlike)), 1 / ACTIONS, np.float32)
    for block in filter(layout.plays, layout.blocks):
        worth = layout.arrivals(block).expected(scores).reshape(len(block.counters), -1, len(unlike))
        own = np.stack([worth[:, each].max(axis=1) for each in layout.options[:ACTIONS]])
        other = np.stack([worth[:, each].min(axis=1) for each in layout.options[ACTIONS : 2 * ACTIONS]])
        cells = wins[0] * own[:, None] + wins[1] * other
        for stays in layout.options[2 * ACTIONS :]:
            cells += wins[2] * worth[:, stays[0]]
        cells = cells.reshape(ACTIONS, ACTIONS, -1)
        mix = three_stacked.preferred(cells, _SLACK, np.ones(cells.shape[1:]))
        mixes[block.rows] = mix.reshape(own.shape).swapaxes(0, 1)
    return mixes.take(nearest, axis=3)
