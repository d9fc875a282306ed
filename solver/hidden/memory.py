"""What the unaware player remembers of the play so far.

Whole histories are far too many, so a strategy depends on the position and on a `Memory`. A *lane* is a
memory together with one of the types that it leaves possible. Lanes lie side by side in every array.
"""

from collections.abc import Iterable
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from solver.arrays import Indices
from solver.attrition.game import ACTIONS
from solver.hidden.game import INFORMED, UNAWARE, HiddenGame, Singles

Types = tuple[int, ...]


class Turn(NamedTuple):
    """What both see of a turn."""

    unaware: int
    informed: int
    winner: int
    """`UNAWARE`, `INFORMED` or `NOBODY`."""


class Memory(NamedTuple):
    types: Types
    """Those that the winners so far leave possible."""
    leads: tuple[int, ...] = (0,) * ACTIONS
    """For each of the informed player's actions, how many more times it was played than their rarest."""
    opening: tuple[Turn, ...] | None = None
    """Every turn so far, while they are few."""


class Recall(NamedTuple):
    """How much a memory holds."""

    lead: int
    """The greatest lead. An action that would pass it takes one off each of the others instead."""
    turns: int = 0
    """The longest opening."""

    def blank(self, types: Types) -> Memory:
        return Memory(types, opening=() if self.turns and len(types) > 1 else None)

    def after(self, memory: Memory, turn: Turn, types: Types) -> Memory:
        """`memory` after a turn whose winner leaves `types` possible."""
        if len(types) == 1:
            return Memory(types)
        opening = memory.opening
        opening = (*opening, turn) if opening is not None and len(opening) < self.turns else None
        return Memory(types, _leads_after(memory.leads, turn.informed, self.lead), opening)

    def lanes(self, types: int) -> int:
        """About how many a game has whose `types`, a power of two, are every way to own some ties."""
        openings: int = sum(ACTIONS ** (2 * turns) for turns in range(1, self.turns + 1))
        return types * ((types - 1) * (1 + ACTIONS * self.lead * (self.lead + 1)) + 1 + openings)


@cache
def _leads_after(leads: tuple[int, ...], action: int, most: int) -> tuple[int, ...]:
    raised = [lead + (each == action) for each, lead in enumerate(leads)]
    excess = max(min(raised), max(raised) - most)
    return tuple(max(lead - excess, 0) for lead in raised)


class Lanes:
    """Every memory that play can lead to, and where each turn takes each lane."""

    def __init__(self, game: HiddenGame, recall: Recall, told: Iterable[Types] = ()) -> None:
        """`told` are sets of types that the unaware player may be left with by other means than play."""
        self.recall = recall
        self.start = recall.blank(tuple(range(len(game.prior))))
        queue = list(dict.fromkeys([self.start, *map(Memory, told)]))
        sights, onward = cache(partial(_sights, game)), {memory: list[Memory]() for memory in queue}
        for memory in queue:
            onward[memory] = [recall.after(memory, *seen) for seen in sights(memory.types)[0]]
            for after in onward[memory]:
                if after not in onward:
                    onward[after] = []
                    queue.append(after)
        self.memories = sorted(queue, key=lambda memory: -len(memory.types))
        self.number = {memory: number for number, memory in enumerate(self.memories)}
        # First come the first types of all memories, then the second types, so that sums are of slices.
        self._widths = [sum(len(each.types) > k for each in queue) for k in range(len(game.prior))]
        lanes = [
            (number, self.memories[number].types[k])
            for k, width in enumerate(self._widths)
            for number in range(width)
        ]
        self.count = len(lanes)
        self.memory: Indices
        self.type: Indices
        self.memory, self.type = np.array(lanes, np.intp).T.copy()
        self.lane = np.full((len(queue), len(game.prior)), -1, np.intp)
        """[memory, type]: -1 if the type is ruled out."""
        self.lane[self.memory, self.type] = np.arange(self.count)
        weights = (self.lane >= 0) * game.prior
        self.plain_belief = weights / weights.sum(axis=1, keepdims=True)
        """[memory, type]: its chance, going by the winners alone."""
        self.certain = np.flatnonzero((self.lane >= 0).sum(axis=1)[self.memory] == 1)
        """The lanes in which the type has been found out."""
        following = np.stack(
            [np.take([self.number[each] for each in onward[m]], sights(m.types)[1]) for m in self.memories]
        )
        self.following: Indices = self.lane[following[self.memory], self.type.reshape(-1, 1, 1, 1, 1)]
        """[lane, pattern, unaware action, informed action, winner]: the next lane, if that can happen."""

    def remembering(self, turns: Iterable[Turn], types: Types) -> Memory:
        """After these turns, with `types` left. They need not be of this game, if `types` was `told`."""
        memory = self.recall.blank(types)
        for turn in turns:
            memory = self.recall.after(memory, turn, types)
        return memory if memory in self.number else memory._replace(opening=None)

    def of(self, memory: Memory) -> Indices:
        """The lanes of its types, in order."""
        return self.lane[self.number[memory], list(memory.types)]

    def summed(self, lanes: Singles) -> Singles:
        """The last axis, added up over the types of each memory."""
        at = self._widths[0]
        total = lanes[..., :at].copy()
        for width in self._widths[1:]:
            total[..., :width] += lanes[..., at : at + width]
            at += width
        return total


def _sights(game: HiddenGame, types: Types) -> tuple[list[tuple[Turn, Types]], Indices]:
    """What a turn can show, with the types that it leaves; and which of those each of `winners` is."""
    fits = game.winners[list(types)] > 0
    found: dict[tuple[Turn, Types], int] = {}
    which = np.zeros(fits.shape[1:], np.intp)
    for pattern, a, b, winner in np.argwhere(fits.any(axis=0)).tolist():
        real = game.real[pattern]  # A copy counts as the first action.
        turn = Turn(a * int(real[UNAWARE, a]), b * int(real[INFORMED, b]), winner)
        seen = turn, tuple(compress(types, fits[:, pattern, a, b, winner]))
        which[pattern, a, b, winner] = found.setdefault(seen, len(found))
    return list(found), which
