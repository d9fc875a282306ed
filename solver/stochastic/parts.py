"""The strongly connected parts of a game, in the order in which they can be solved."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Indices, Ints

_STRIDE = 20_000
"""The search reports its progress after this many positions."""


class PartOrder(NamedTuple):
    """A part leads only to itself and to lower tiers, so the parts of one tier can be solved at once."""

    positions: Ints
    """Tier by tier and part by part, rising within each part."""
    ends: Ints
    """[place in `positions`]: the place at which that part ends."""
    places: Ints
    """[position]: its place in `positions`; -1 if it has none."""


class Parts(NamedTuple):
    order: PartOrder
    tiers: Ints
    """The place at which each tier ends."""
    reached: NDArray[np.bool_]
    """[position]: whether it is unfinished, and play can get there from the first start."""
    loop: int
    """A position that can recur, or -1."""


class Links(NamedTuple):
    """The other unfinished positions that each leads to: `targets[first[position] : first[position + 1]]`."""

    first: Indices
    targets: Ints
    loops: NDArray[np.bool_]
    """[position]: whether it can follow itself."""


def parts_of(links: Links, starts: Ints, over: NDArray[np.bool_], progress: Callable[[float], None]) -> Parts:
    """Tarjan's search in plain Python. `search.find_parts` does the same with no list of links.

    A mark is 0 for a position not yet seen, its height in `waiting` while its part is open, and then minus
    its part's tier.
    """
    first, targets = links.first.tolist(), links.targets.data
    marks, leaders, waiting, found = [0] * len(over), [0] * len(over), [], 0

    def search(position: int) -> None:
        nonlocal found
        waiting.append(position)
        marks[position] = low = 1
        below, onward, path = 0, iter(targets[first[position] : first[position + 1]]), []
        while True:
            for target in onward:
                mark = marks[target]
                if mark < 0:
                    if mark < below:
                        below = mark
                elif not mark:
                    path.append((position, onward, low, below))
                    waiting.append(target)
                    position, onward = target, iter(targets[first[target] : first[target + 1]])
                    marks[position] = low = len(waiting)
                    below = 0
                    break
                elif mark < low:
                    low = mark
            else:
                if not (found := found + 1) % _STRIDE:
                    progress(found / len(over))
                if low == marks[position]:
                    below -= 1
                    while len(waiting) >= low:
                        member = waiting.pop()
                        marks[member], leaders[member] = below, position
                if not path:
                    return
                position, onward, own_low, own_below = path.pop()
                low, below = min(low, own_low), min(below, own_below)

    if not over[starts[0]]:
        search(int(starts[0]))
    reached = np.array(marks) < 0
    for start in starts[~over[starts]].tolist():
        if not marks[start]:
            search(start)
    tier, leader = -np.array(marks), np.array(leaders)
    positions = np.flatnonzero(tier)
    positions = positions[np.lexsort((leader[positions], tier[positions]))]
    cuts = np.flatnonzero(np.diff(leader[positions], prepend=-1, append=-1))
    ends, places = np.repeat(cuts[1:], np.diff(cuts)), np.full(len(over), -1, np.int32)
    places[positions] = np.arange(len(positions))
    recurring = positions[links.loops[positions] | (leader[positions] != positions)]
    return Parts(
        PartOrder(positions.astype(np.int32), ends.astype(np.int32), places),
        np.bincount(tier[positions])[1:].cumsum(dtype=np.int32),
        reached,
        int(recurring[0]) if len(recurring) else -1,
    )
