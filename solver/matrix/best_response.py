"""Best responses: to one mix, within a stated risk, and the dominated actions that need never be one.

The row player maximises.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from solver.arrays import Floats
from solver.matrix import three
from solver.matrix.linear_program import Maximin
from solver.matrix.payoffs import (
    Matrix,
    Mix,
    Numbers,
    amount,
    dot,
    exact_matrix,
    exact_mix,
    float_matrix,
    float_mix,
    fraction,
    transposed,
    unit_amount,
    unit_cells,
)

_ROUNDING = 4e-15
_SAME_GAIN = 1e-12


@dataclass(frozen=True)
class BestResponse:
    """The rows that score most against a mix, and what they score."""

    actions: tuple[int, ...]
    payoff: Fraction


def best_response(payoffs: Numbers, belief: Numbers) -> BestResponse:
    """The row player's best replies to `belief`, a mix of the columns."""
    matrix = exact_matrix(payoffs)
    mix = exact_mix(belief, len(matrix[0]), "belief")
    gains = [dot(row, mix) for row in matrix]
    most = max(gains)
    return BestResponse(tuple(i for i, gain in enumerate(gains) if gain == most), most)


def exploitability(payoffs: Numbers, mix: Numbers) -> Fraction:
    """How far below the game's value the row player's `mix` scores against a perfect reply."""
    matrix = exact_matrix(payoffs)
    shares = exact_mix(mix, len(matrix), "mix")
    return Maximin(matrix).value - min(dot(column, shares) for column in transposed(matrix))


def safe_exploit(payoffs: Numbers, belief: Numbers, risk: float) -> Floats:
    """The mix that gains most against `belief` among those whose exploitability is at most `risk`.

    With a risk of 0 it is an optimal mix, and with `math.inf` a best response. Of mixes that gain the
    same, it is the safest. These are the epsilon-safe best responses of McCracken and Bowling (2004).
    """
    cells = float_matrix(payoffs).tolist()
    chances = float_mix(belief, len(cells[0]), "belief")
    risk = amount(risk, "risk")
    if len(cells) <= 3 and len(chances) <= 3:
        unit, low, high = unit_cells(cells)
        mix = _small_exploit(three.padded(unit), [*chances, 0.0, 0.0], unit_amount(risk, low, high))
        return np.array(three.folded(mix, len(cells)))
    matrix = exact_matrix(payoffs)
    shares = exact_mix(belief, len(chances), "belief")
    allowed = max(map(max, matrix)) - min(map(min, matrix)) if risk == np.inf else fraction(risk)
    return np.array(Maximin(matrix).best_mix([dot(row, shares) for row in matrix], allowed), dtype=np.float64)


def _small_exploit(m: three.Matrix, belief: list[float], risk: float) -> three.Triple:
    """Cut the triangle of all mixes down to those that every column lets pass, and take its best corner."""
    floor = three.value(m) - max(risk, _ROUNDING)
    corners = [(1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)]
    for r, s, t in zip(*m, strict=True):
        corners = _clipped(corners, r - floor, s - floor, t - floor)
    r, s, t = (row[0] * belief[0] + row[1] * belief[1] + row[2] * belief[2] for row in m)
    gains = [x * r + y * s + z * t for x, y, z in corners]
    enough = max(gains) - _SAME_GAIN
    best = [corner for corner, gain in zip(corners, gains, strict=True) if gain >= enough]
    if len(best) == 1 and risk > _ROUNDING:
        return best[0]
    tied = [(x, y, z) for x, y, z in three.candidates(m) if x * r + y * s + z * t >= enough]
    return max(tied + best, key=lambda mix: three.guarantee(m, mix))


def _clipped(corners: list[three.Triple], r: float, s: float, t: float) -> list[three.Triple]:
    """The part of a convex polygon of mixes in which rows that pay `r`, `s` and `t` score at least 0."""
    kept = []
    u, v, w = corners[-1]
    before = u * r + v * s + w * t
    for x, y, z in corners:
        now = x * r + y * s + z * t
        if before < 0 < now or now < 0 < before:
            p, q = now / (now - before), before / (before - now)
            kept.append((p * u + q * x, p * v + q * y, p * w + q * z))
        if now >= 0:
            kept.append((x, y, z))
        u, v, w, before = x, y, z, now
    return kept


@dataclass(frozen=True)
class Dominated:
    """A row, and a mix of other rows that never does worse and sometimes does better."""

    action: int
    by: Mix
    strictly: bool
    """Whether `by` does better against every column."""


def dominated_actions(payoffs: Numbers) -> list[Dominated]:
    """The row player's dominated actions, exactly. For the column player, pass the transpose of theirs.

    Strict dominance is reported rather than weak, and then a single action rather than a mix.
    """
    matrix = exact_matrix(payoffs)
    found = (_dominator(matrix, action) for action in range(len(matrix)))
    return [dominated for dominated in found if dominated]


def _dominator(matrix: Matrix, action: int) -> Dominated | None:
    others = matrix[:action] + matrix[action + 1 :]
    leads = tuple(tuple(x - y for x, y in zip(row, matrix[action], strict=True)) for row in others)
    if not leads or any(max(column) < 0 for column in zip(*leads, strict=True)):
        return None
    totals = [sum(row, Fraction(0)) for row in leads]
    best = max(range(len(leads)), key=lambda i: (min(leads[i]), totals[i]))
    mix = tuple(Fraction(i == best) for i in range(len(leads)))
    margin = min(leads[best])
    if margin <= 0:
        game = Maximin(leads)
        if game.value > 0:
            mix = game.row
        elif margin < 0 or not totals[best]:
            mix = game.best_mix(totals, Fraction(0))
        margin = game.value
    if margin < 0 or not dot(mix, totals):
        return None
    return Dominated(action, (*mix[:action], Fraction(0), *mix[action:]), margin > 0)
