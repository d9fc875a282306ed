"""The closed form of `three`, for many games at once in NumPy.

The last axis of every array runs over the games: payoffs are [row, column, game] and mixes [action, game].
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.matrix.three import SAME_MIX, TINY

_AT_ONCE = 1_500
"""This many games keep all the working in the processor's cache."""

_NEXT = np.array([1, 2, 0])
_PURE, _FULL = 3, 12
"""Among `three.candidates`: how many are pure rows, and the number of the full mix."""
_FROM = np.eye(3)[:, [0, 1, 2, 1, 1, 1, 2, 2, 2, 0, 0, 0, 0]]
_TOWARDS = np.eye(3)[:, [0, 1, 2, 0, 0, 0, 1, 1, 1, 2, 2, 2, 0]] - _FROM
"""[action, candidate]: each but the full mix is `_FROM` plus a share of this."""
_EARLINESS = np.arange(_FULL, -1, -1, dtype=np.uint8)[:, None]


class Bracket(NamedTuple):
    """A mix for each player, and what each guarantees. The value lies between, however floats round."""

    low: Floats
    high: Floats
    row: Floats
    column: Floats


def opposed(m: Floats) -> Floats:
    """The same games with the column player as the maximising row player."""
    return -m.swapaxes(0, 1)


def bracket(m: Floats) -> Bracket:
    """Each player's safest mix."""
    count = m.shape[2]
    floors, mixes = np.empty((2, count)), np.empty((3, 2, count))
    for first in range(0, count, _AT_ONCE):
        some = slice(first, first + _AT_ONCE)
        floor, mix = _safest(np.concatenate([m[:, :, some], opposed(m[:, :, some])], axis=2))
        floors[:, some], mixes[:, :, some] = floor.reshape(2, -1), mix.reshape(3, 2, -1)
    return Bracket(floors[0], -floors[1], mixes[:, 0], mixes[:, 1])


def value(m: Floats) -> Floats:
    return np.asarray(_candidates(m)[0].max(axis=0))


def preferred(m: Floats, slack: float, columns: Floats) -> Floats:
    """Of the candidates within `slack` of the value, the one that does best against the mix `columns`."""
    floors, shares, full = _candidates(m)
    mixes = _FROM[:, :, None] + _TOWARDS[:, :, None] * shares
    mixes[:, _FULL] = full
    gains = np.einsum("ikn,in->kn", mixes, np.einsum("ijn,jn->in", m, columns))
    safe = floors >= floors.max(axis=0) - slack
    best, most = np.zeros(full.shape), np.full(m.shape[2], -np.inf)
    for k in np.flatnonzero(safe.any(axis=1)):
        better = safe[k] & (gains[k] > most + 1e-12) & (np.abs(mixes[:, k] - best).max(axis=0) > SAME_MIX)
        best, most = np.where(better, mixes[:, k], best), np.where(better, gains[k], most)
    return best


def _safest(m: Floats) -> tuple[Floats, Floats]:
    floors, shares, full = _candidates(m)
    floor, count = floors.max(axis=0), m.shape[2]
    first = _FULL - ((floors == floor) * _EARLINESS).max(axis=0).astype(np.intp)
    mix = _FROM.take(first, axis=1) + _TOWARDS.take(first, axis=1) * shares.take(
        first * count + np.arange(count)
    )
    return floor, np.where(first == _FULL, full, mix)


def _candidates(m: Floats) -> tuple[Floats, Floats, Floats]:
    """[candidate, game]: what it guarantees, and its share of `_TOWARDS`. Then the full mix."""
    count = m.shape[2]
    floors, shares = np.empty((_FULL + 1, count)), np.zeros((_FULL + 1, count))
    m.min(axis=1, out=floors[:_PURE])

    leads = np.empty((3, 3, count))
    np.subtract(m[:, :1], m[:, 1:], out=leads[:, :2])
    np.subtract(m[:, 1], m[:, 2], out=leads[:, 2])
    turned = leads.take(_NEXT, axis=0)
    full = np.abs(leads[:, 0] * turned[:, 1] - turned[:, 0] * leads[:, 1]).take(_NEXT, axis=0)
    full[0] += TINY
    full /= full.sum(axis=0)
    np.einsum("in,ijn->jn", full, m).min(axis=0, out=floors[_FULL])

    share, blend = (each[_PURE:_FULL].reshape(3, 3, count) for each in (shares, floors))
    np.abs(leads, out=leads)
    leads += np.abs(turned, out=turned)
    leads += TINY
    np.divide(turned, leads, out=share)
    other = m.take(_NEXT, axis=0)
    rise = m - other
    for column in range(3):
        paid = np.multiply(share, rise[:, column, None], out=leads if column else blend)
        paid += other[:, column, None]
        if column:
            np.minimum(blend, paid, out=blend)
    return floors, shares, full
