"""Three moves that beat each other in a ring, as points on the unit circle.

A forecast is one complex number: the average of the three points, weighted by their chances. Zero means
"no idea". Multiplying by a point turns a forecast one move on, so "he expects that and goes one better"
is a coefficient that can be learned like any other.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]

RINGS = (("rock", "paper", "scissors"), ("punch", "dodge", "grab"))
"""Each move beats the one before it."""
PLACES = {name: place for ring in RINGS for place, name in enumerate(ring)}

POINTS: Points = np.exp(2j * np.pi * np.arange(3) / 3)
UNDO: Points = POINTS.conj()
"""Multiplying by `UNDO[move]` turns `move` to 1, so the real part says how far a forecast favours it."""

_LEAST_CHANCE = 0.004


def chances(forecast: complex) -> list[float]:
    """The three chances that a forecast stands for, none of them zero."""
    shares = [max(lean + 0.5, 1.5 * _LEAST_CHANCE) for lean in (forecast * UNDO).real.tolist()]
    total = sum(shares)
    return [share / total for share in shares]


@lru_cache(maxsize=256)
def places(actions: tuple[tuple[str, ...], tuple[str, ...]]) -> tuple[list[int], list[int]] | None:
    """For each side, where its actions stand in a ring. None if the actions are not those of a ring."""
    first, second = ([name.casefold() for name in names] for names in actions)
    for ring in RINGS:
        if set(first + second) <= set(ring):
            return [ring.index(name) for name in first], [ring.index(name) for name in second]
    return None
