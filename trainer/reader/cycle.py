"""Three moves that beat each other in a ring, as points on the unit circle.

A forecast is one complex number: the average of the three points, weighted by their chances. Zero means
"no idea". Multiplying by a point turns a forecast one move on, so "he expects that and goes one better"
is a coefficient that can be learned like any other.
"""

import itertools
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from trainer.game import Decision

Points = NDArray[np.complex128]

POINTS: Points = np.exp(2j * np.pi * np.arange(3) / 3)
UNDO: Points = POINTS.conj()
"""Multiplying by `UNDO[move]` turns `move` to 1, so the real part says how far a forecast favours it."""

_LEAST_CHANCE = 0.004

Places = tuple[list[int], list[int]]


def chances(forecast: complex) -> list[float]:
    """The three chances that a forecast stands for, none of them zero."""
    shares = [max(lean + 0.5, 1.5 * _LEAST_CHANCE) for lean in (forecast * UNDO).real.tolist()]
    total = sum(shares)
    return [share / total for share in shares]


@lru_cache(maxsize=16)  # Several steps of judging one move ask for it.
def places(decision: Decision) -> Places | None:
    """For each side, where its actions stand in a ring in which each beats the one before. None without one.

    The game's `wins` say what beats what. Without them, an action beats another if it does better to play it
    against that one than the other way round, or where that cannot be played, than to match it.
    """
    if max(decision.payoffs.shape) > 3:
        return None
    if decision.wins is not None:
        return _ring(decision.actions, tuple(np.sign(decision.wins[0] - decision.wins[1]).ravel().tolist()))
    rows, columns = _folded(decision.actions)
    if len({*rows, *columns}) < 3 or not ({*rows} <= {*columns} or {*columns} <= {*rows}):
        return None
    cells = dict(zip(itertools.product(rows, columns), decision.payoffs.ravel().tolist(), strict=True))
    mirrors = (next(cells[key] for key in ((b, a), (a, a), (b, b)) if key in cells) for a, b in cells)
    leads = ((cell > other) - (cell < other) for cell, other in zip(cells.values(), mirrors, strict=True))
    return _ring(decision.actions, tuple(leads)) if len(cells) == decision.payoffs.size else None


def _folded(actions: tuple[tuple[str, ...], tuple[str, ...]]) -> tuple[list[str], list[str]]:
    return [name.casefold() for name in actions[0]], [name.casefold() for name in actions[1]]


@lru_cache(maxsize=256)
def _ring(actions: tuple[tuple[str, ...], tuple[str, ...]], leads: tuple[float, ...]) -> Places | None:
    """`leads` has, row by row, 1 where A's action beats B's and -1 where it is beaten."""
    rows, columns = _folded(actions)
    names = list(dict.fromkeys(rows + columns))
    for order in ((0, 1, 2), (0, 2, 1)) if 1 < len(names) <= 3 else ():
        place = dict(zip(names, order, strict=False))
        cells = zip(itertools.product(rows, columns), leads, strict=True)
        if all(a == b or lead == (0, 1, -1)[place[a] - place[b]] for (a, b), lead in cells):
            return [place[name] for name in rows], [place[name] for name in columns]
    return None
