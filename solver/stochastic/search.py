"""Find the strongly connected parts that can be reached, in compiled code."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Ints
from solver.stochastic.game import ArrayGame
from solver.stochastic.parts import PartOrder, Parts
from solver.stochastic.turn import Outcomes, kernel, new_work, spread, wide

_STRIDE = 1_000_000
"""The search reports its progress after this many steps."""
_DEPTH, _WAITING, _PARTS, _START, _LOOP, _FOUND = range(6)


def find_parts(
    game: ArrayGame, over: NDArray[np.bool_], starts: Ints, progress: Callable[[float], None]
) -> Parts:
    size = len(over)
    marks = -over.astype(np.int32)
    tier, count, waiting = (np.zeros(size + 1, np.int32) for _ in range(3))
    path, state = np.zeros((size, 4), np.int32), np.array([0, 0, 1, 0, -1, 0])
    out = new_work(game).outcomes

    def search(roots: Ints) -> None:
        while not _search(game, out, roots, marks, tier, count, waiting, path, state):
            progress(state[_FOUND] / size)

    search(starts[:1])
    reached = marks < -1
    search(starts)
    found, parts = int(state[_FOUND]), int(state[_PARTS])
    tiers = np.zeros(tier[:parts].max() + 1, np.int32)
    order = PartOrder(waiting[:found], np.empty(found, np.int32), marks)
    _arrange(order, tiers, tier[:parts], count)
    return Parts(order, tiers[1:], reached, int(state[_LOOP]))


@kernel
def _search(
    game: ArrayGame,
    out: Outcomes,
    starts: Ints,
    marks: Ints,
    tier: Ints,
    count: Ints,
    waiting: Ints,
    path: Ints,
    state: NDArray[np.int64],
) -> bool:
    """Tarjan's search without recursion, a stretch at a time. True once it is done.

    A mark is 0 for a position not yet seen, its height in `waiting` while its part is open, and then
    `-1 - part`; part 0 is the finished positions. `path` has a position, its next outcome, the lowest height
    that it leads back to, and the highest tier that it leads to.
    """
    depth, height = state[_DEPTH], state[_WAITING]
    fresh = -1
    for _ in range(_STRIDE):
        if depth == 0:
            while state[_START] < len(starts) and marks[starts[state[_START]]]:
                state[_START] += 1
            if state[_START] == len(starts):
                state[_DEPTH] = state[_WAITING] = 0
                return True
            fresh = starts[state[_START]]
        else:
            position, low, below = path[depth - 1, 0], path[depth - 1, 2], path[depth - 1, 3]
            rows, columns = spread(game, out, wide(position), len(marks))
            for k in range(path[depth - 1, 1], out.ends[rows * columns]):
                mark = marks[out.targets[k]]
                if mark == 0:
                    fresh = out.targets[k]
                    path[depth - 1, 1], path[depth - 1, 2], path[depth - 1, 3] = k, low, below
                    break
                if mark < 0:
                    below = max(below, tier[-1 - mark])
                else:
                    low, state[_LOOP] = min(low, mark), position
            if fresh < 0:
                depth -= 1
                if low == marks[position]:
                    part = state[_PARTS]
                    tier[part], count[part] = below + 1, height - low + 1
                    for k in range(low - 1, height):
                        marks[waiting[k]] = -1 - part
                    height, state[_PARTS] = low - 1, part + 1
                else:
                    path[depth - 1, 2] = min(path[depth - 1, 2], low)
                    path[depth - 1, 3] = max(path[depth - 1, 3], below)
        if fresh >= 0:
            waiting[height] = fresh
            height += 1
            marks[fresh] = height
            path[depth, 0], path[depth, 1], path[depth, 2], path[depth, 3] = fresh, 0, height, 0
            depth, fresh = depth + 1, -1
            state[_FOUND] += 1
    state[_DEPTH], state[_WAITING] = depth, height
    return False


@kernel
def _arrange(order: PartOrder, tiers: Ints, tier: Ints, count: Ints) -> None:
    """A counting sort, which turns the search's marks into places. A placed part's `tier` is `-1 - place`."""
    for part in range(1, len(tier)):
        tiers[tier[part]] += count[part]
    total = 0
    for k in range(len(tiers)):
        tiers[k], total = total, total + tiers[k]
    for position in range(len(order.places)):
        part = -1 - order.places[position]
        order.places[position] = -1
        if part > 0:
            if tier[part] > 0:
                first = tiers[tier[part]]
                tiers[tier[part]] = count[part] = first + count[part]
                tier[part] = -1 - first
            place = -1 - tier[part]
            tier[part] -= 1
            order.positions[place], order.ends[place], order.places[position] = position, count[part], place
