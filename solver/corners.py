"""List every corner of a best-reply polytope."""

from collections import deque
from collections.abc import Iterator
from math import comb

from solver.tableau import Tableau


def most_corners(dimensions: int, faces: int) -> int:
    """The most corners that a polytope can have (McMullen's upper bound theorem)."""
    half = dimensions // 2
    return comb(faces - dimensions + half, half) + comb(faces - half - 1, dimensions - half - 1)


def corners(origin: Tableau) -> dict[int, list[int]]:
    """For each corner but the origin: a bit for each variable above zero, and the mix, unscaled."""
    found = {}
    actions = origin.nonbasic
    for basic, levels in _bases(origin):
        positive = sum([1 << variable for variable, level in zip(basic, levels, strict=True) if level])
        if positive not in found:
            known = dict(zip(basic, levels, strict=True))
            found[positive] = [known.get(action, 0) for action in actions]
    return found


def _bases(origin: Tableau) -> Iterator[tuple[list[int], list[int]]]:
    """The basic variables and their levels at each corner, once ties are broken by `blocking_row`.

    With ties broken, every edge has just two ends. Keeping the edges of which only one end is known
    means that each ratio test finds a new corner, and that a dead end needs no full pivot.
    """
    order = origin.basic
    zeros = sum(1 << variable for variable in origin.nonbasic)
    loose = {zeros ^ 1 << variable for variable in origin.nonbasic}
    waiting = deque([(origin, zeros)])
    while waiting:
        corner, zeros = waiting.popleft()
        for c, entering in enumerate(corner.nonbasic):
            edge = zeros ^ 1 << entering
            if edge not in loose:
                continue
            r = corner.blocking_row(c, order)
            reached = edge | 1 << corner.basic[r]
            edges = {reached ^ 1 << variable for variable in corner.nonbasic if variable != entering}
            loose ^= edges
            loose.remove(edge)
            if loose.isdisjoint(edges):
                yield corner.levels_after(r, c)
            else:
                following = corner.pivot(r, c)
                waiting.append((following, reached))
                yield following.basic, [row[-1] for row in following.rows]
