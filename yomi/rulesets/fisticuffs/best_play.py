"""Best play in one turn, at every position of a stage at once.

Payoffs are the actor's: for each action, an array against `stand` and, if a defence is possible, one
against `defend`.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from solver.matrix import three

ERROR = 1e-12
"""Nothing is approximated, so this allows only for rounding."""

_Payoffs = Sequence[Sequence[Floats]]
_Mask = NDArray[np.bool_]


def turn_value(payoffs: _Payoffs, secret: bool) -> Floats:
    """What the actor can guarantee."""
    sure = reduce(np.maximum, (reduce(np.minimum, row) for row in payoffs))
    if not secret:
        return sure
    mixed = np.minimum(*_most_against(payoffs)) > sure
    rows = [(row[0][mixed], row[-1][mixed]) for row in payoffs]
    sure[mixed] = reduce(np.maximum, (worth for *_, worth in _pairs(rows)), sure[mixed])
    return sure


def best_shares(payoffs: _Payoffs, value: Floats, secret: bool) -> Sequence[Sequence[Floats | _Mask]]:
    """How often each action meets each reply, laid out as `payoffs`. Of equals, the first is played."""
    good, left = value - ERROR, np.ones(value.shape, bool)
    picks = []
    for row in payoffs:
        picks.append(left & (reduce(np.minimum, row) >= good))
        left ^= picks[-1]
    if secret:
        return _secret_shares(payoffs, good, picks, left)
    shares = []
    for row, pick in zip(payoffs, picks, strict=True):
        defended = [pick & (defend < row[0] - ERROR) for defend in row[1:]]
        shares.append([reduce(np.logical_xor, defended, pick), *defended])
    return shares


def _secret_shares(payoffs: _Payoffs, good: Floats, picks: list[_Mask], mixed: _Mask) -> list[list[Floats]]:
    """`picks` has where each action is good alone, and `mixed` where none is."""
    against_stand, against_defend = _most_against(payoffs)
    defends = (against_defend < against_stand - ERROR).astype(float)
    actions = [pick.astype(float) for pick in picks]
    rows = [(row[0][mixed], row[-1][mixed]) for row in payoffs]
    good, places = good[mixed], np.flatnonzero(mixed)
    left = np.ones(len(places), bool)
    for i, j, share, worth in _pairs(rows):
        here = left & (worth >= good)
        left ^= here
        actions[i].flat[places[here]] = share[here]
        actions[j].flat[places[here]] = 1 - share[here]
        (r0, r1), (s0, s1) = rows[i], rows[j]
        defends.flat[places[here]] = _crossing(r1 - s1, r0 - s0)[here]
    return [
        [action * (1 - defends), action * defends] if len(row) > 1 else [action]
        for row, action in zip(payoffs, actions, strict=True)
    ]


def _most_against(payoffs: _Payoffs) -> tuple[Floats, Floats]:
    """The best payoff against `stand`, and against `defend`."""
    stand, defend = (reduce(np.maximum, (row[reply] for row in payoffs)) for reply in (0, -1))
    return stand, defend


def _pairs(rows: Sequence[tuple[Floats, Floats]]) -> Iterator[tuple[int, int, Floats, Floats]]:
    """Each pair of actions, with the first one's share in their mix and what that mix guarantees.

    Against two replies, some best mix has only two actions, in shares that make the replies equal.
    """
    for (i, r), (j, s) in combinations(enumerate(rows), 2):
        share = _crossing(r[0] - r[1], s[0] - s[1])
        yield i, j, share, np.minimum(s[0] + share * (r[0] - s[0]), s[1] + share * (r[1] - s[1]))


def _crossing(first: Floats, second: Floats) -> Floats:
    return three.crossing(first, second)  # type: ignore[arg-type, return-value]
