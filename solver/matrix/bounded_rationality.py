"""Players who fall short of equilibrium: level-k thinking, and logit quantal response.

The quantal responses for all precisions form curves (McKelvey and Palfrey 1995). The principal one starts
from uniform play at precision 0 and may bend backwards, so it is followed by its length rather than by
precision, and in the logarithms of the shares, which keep their accuracy near zero (Turocy 2005).
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from solver.arrays import Floats
from solver.errors import GameError
from solver.matrix.payoffs import Numbers, amount, float_game, float_mix

MAX_LEVEL = 1000

_ROUNDING = 1e-13

MAX_SHARPNESS = 1e9
"""The largest precision times the spread of the payoffs. Beyond it rounding decides the answer."""

_MAX_STEPS = 20_000
_NEWTON_STEPS = 8
_STRAIGHT = 0.98
"""The least cosine between the curve's directions at the two ends of a step."""
_MAX_MOVE = 0.1
"""The most that a share may change in a step."""
_FORK = 1e-5
"""A fork that is still there in a step this short is real, and not two curves that pass close by."""


@dataclass(frozen=True, eq=False)
class Profile:
    """How each player mixes, in floats."""

    row: Floats
    column: Floats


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


def quantal_response(a: Numbers, b: Numbers, precision: float) -> Profile:
    """The mixes in which each action's share is proportional to `exp(precision * its expected payoff)`.

    Of several such pairs, this is the first that the principal branch reaches. Where a symmetry makes
    the branch fork, it goes straight on. `b` may be None, as for `equilibria`.
    """
    first, second = float_game(a, b)
    # A player's choice does not change if a number is added to all their replies to one action.
    first, second = first / 2 - first.max(axis=0) / 2, second.T / 2 - second.max(axis=1) / 2
    half_spread = -float(min(first.min(), second.min()))
    target = amount(precision, "precision") * half_spread * 2
    if not target <= MAX_SHARPNESS:
        raise GameError(
            f"The precision is too high for these payoffs: times their spread it may be {MAX_SHARPNESS:g}. "
            "Lower it, or ask for the equilibria."
        )
    branch = _Branch(first / (half_spread or 1.0), second / (half_spread or 1.0))
    with np.errstate(all="ignore"):
        point = branch.leap(target)
        row, column = np.split(branch.shares(branch.follow(target) if point is None else point), [len(first)])
    return Profile(row / row.sum(), column / column.sum())


class _Branch:
    """A point holds the logarithm of every share, a normalising term for each player, and the precision."""

    def __init__(self, first: Floats, second: Floats) -> None:
        rows, columns = first.shape
        self.size = rows + columns
        self.payoffs = np.block([[np.zeros((rows, rows)), first], [second, np.zeros((columns, columns))]])
        self.owner = np.repeat(np.eye(2), [rows, columns], axis=0)
        self.upward = np.eye(self.size + 3)[-1]
        logs = np.log([rows, columns])
        self.start = np.concatenate([-self.owner @ logs, logs, [0.0]])

    def shares(self, point: Floats) -> Floats:
        return np.exp(point[: self.size])

    def leap(self, target: float) -> Floats | None:
        """A game that is zero-sum in all but name has one response, so any that Newton finds is the one."""
        rows = self.owner[:, 0] > 0
        total = (self.payoffs + self.payoffs.T)[rows][:, ~rows]
        if np.ptp(total - total[:1], axis=1).max() > 1e-12:
            return None
        point = self.start + target * self.upward
        for _ in range(2 * _NEWTON_STEPS):
            misses, slopes = self._equations(point, self.upward)
            if np.abs(misses).max() <= 1e-13:
                return np.asarray(point)
            point = point - _solve(slopes, misses)
        return None

    def follow(self, target: float) -> Floats:
        """The first point whose precision is `target`."""
        point, length = self.start, 0.5
        heading, side = self._direction(point, self.upward)
        for _ in range(_MAX_STEPS):
            last = point[-1] + length * heading[-1] >= target
            step = (target - point[-1]) / heading[-1] if last else length
            reached = self._advance(point, heading, step, self.upward if last else heading)
            if reached is not None and (last or reached[-1] < target):
                onward, new_side = self._direction(reached, heading)
                short = step < _FORK * (1 + point[-1])
                if last and short:
                    return reached
                hides_peak = heading[-1] > 0 > onward[-1] and point[-1] + step * heading[-1] * 2 > target
                if onward @ heading > _STRAIGHT and (short or (new_side == side and not hides_peak)):
                    if last:
                        return reached
                    point, heading, side, length = reached, onward, new_side, step * 2
                    continue
            length = step * 0.4
        raise GameError("Rounding hides the quantal response at this precision. Try a lower one.")

    def _advance(self, point: Floats, heading: Floats, step: float, normal: Floats) -> Floats | None:
        """Step along `heading`, then return to the curve at right angles to `normal`, if it is near."""
        guess = reached = point + step * heading
        tolerance = 1e-13 + 4e-15 * abs(guess[-1])
        for _ in range(_NEWTON_STEPS):
            if not np.abs(self.shares(reached) - self.shares(point)).max() <= _MAX_MOVE:
                return None
            misses, slopes = self._equations(reached, normal)
            if np.abs(misses).max() <= tolerance:
                return reached if np.linalg.norm(reached - guess) <= 0.2 * step + 1e-9 else None
            reached = reached - _solve(slopes, misses)
        return None

    def _direction(self, point: Floats, heading: Floats) -> tuple[Floats, float]:
        """The curve's direction nearest to `heading`, and a sign that only a fork or a jump changes."""
        slopes = self._equations(point, heading)[1]
        tangent = _solve(slopes, self.upward)
        return tangent / np.linalg.norm(tangent), float(np.linalg.slogdet(slopes)[0])

    def _equations(self, point: Floats, normal: Floats) -> tuple[Floats, Floats]:
        """How far `point` is from meeting each equation, and their derivatives, with `normal` as the last."""
        n, precision, shares = self.size, point[-1], self.shares(point)
        gains = self.payoffs @ shares
        logit = point[:n] + self.owner @ point[n:-1] - precision * gains
        slopes = np.zeros((n + 3, n + 3))
        slopes[:n, :n] = np.eye(n) - precision * self.payoffs * shares
        slopes[:n, n:-1] = self.owner
        slopes[:n, -1] = -gains
        slopes[n:-1, :n] = self.owner.T * shares
        slopes[-1] = normal
        return np.concatenate([logit, shares @ self.owner - 1, [0.0]]), slopes


def _solve(matrix: Floats, wanted: Floats) -> Floats:
    """NaN for a singular matrix, which makes the step fail and be tried shorter."""
    try:
        return np.asarray(np.linalg.solve(matrix, wanted), dtype=np.float64)
    except np.linalg.LinAlgError:
        return np.full_like(wanted, np.nan)
