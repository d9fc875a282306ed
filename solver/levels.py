"""Level-k play: each player thinks one step further than they believe the other does."""

from numbers import Integral

import numpy as np

from solver.arrays import Floats
from solver.checks import Numbers, float_game, float_mix
from solver.errors import GameError
from solver.profile import Profile

MAX_LEVEL = 1000

_ROUNDING = 1e-13


def level_k(
    a: Numbers, b: Numbers, level: int, *, row_habit: Numbers = None, column_habit: Numbers = None
) -> Profile:
    """How both players mix at `level` (Nagel 1995; Stahl and Wilson 1995).

    Level 0 plays its habit, which is uniform unless given. Each higher level plays the best reply to
    the other player's level below, and splits ties evenly. `b` may be None, as for `equilibria`.
    """
    first, second = float_game(a, b)
    if not isinstance(level, Integral) or not 0 <= level <= MAX_LEVEL:
        raise GameError(f"The level must be a whole number from 0 to {MAX_LEVEL}, not {level!r}.")
    row = _habit(row_habit, first.shape[0], "row habit")
    column = _habit(column_habit, first.shape[1], "column habit")
    for _ in range(level):
        row, column = _best_reply(first, column), _best_reply(second.T, row)
    return Profile(row, column)


def _habit(shares: Numbers, size: int, name: str) -> Floats:
    return np.full(size, 1 / size) if shares is None else np.array(float_mix(shares, size, name))


def _best_reply(payoffs: Floats, belief: Floats) -> Floats:
    gains, doubt = payoffs @ belief, _ROUNDING * np.abs(payoffs) @ belief
    best = gains + doubt >= (gains - doubt).max()
    return np.asarray(best / best.sum(), dtype=np.float64)
