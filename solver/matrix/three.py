"""Zero-sum games of three rows and three columns, in closed form.

Some optimal mix of the row player is a pure row, a point between two rows where two columns pay the
same, or the point where all three columns do. Each formula here returns a valid mix even where that
point does not exist, so the best guarantee among the candidates needs no case analysis for ties, and
is a true lower bound on the value however the arithmetic rounds.

These are plain Python functions that kernels can also call. `value` and what it uses do not branch,
so they accept SIMD lanes in place of floats.
"""

from typing import cast

Triple = tuple[float, float, float]
Matrix = tuple[Triple, Triple, Triple]

SAME_MIX = 1e-3
"""Mixes whose shares all differ by less than this are one mix, seen through rounding."""

TINY = 1e-100


def opposed(m: Matrix) -> Matrix:
    """The same game with the column player as the maximising row player."""
    r, s, t = m
    return (-r[0], -s[0], -t[0]), (-r[1], -s[1], -t[1]), (-r[2], -s[2], -t[2])


def guarantee(m: Matrix, x: Triple) -> float:
    """What the mix `x` scores against its best reply."""
    r, s, t = m
    first = x[0] * r[0] + x[1] * s[0] + x[2] * t[0]
    second = x[0] * r[1] + x[1] * s[1] + x[2] * t[1]
    third = x[0] * r[2] + x[1] * s[2] + x[2] * t[2]
    return min(min(first, second), third)


def crossing(lead_r: float, lead_s: float) -> float:
    """The share of row r that cancels one column's leads over another in rows r and s."""
    return abs(lead_s) / (abs(lead_r) + abs(lead_s) + TINY)


def crossings(r: Triple, s: Triple) -> Triple:
    """For each pair of columns, the share of row `r` beside row `s` at which they pay the same."""
    return (
        crossing(r[0] - r[1], s[0] - s[1]),
        crossing(r[0] - r[2], s[0] - s[2]),
        crossing(r[1] - r[2], s[1] - s[2]),
    )


def full_mix(m: Matrix) -> Triple:
    """The mix at which all three columns pay the same: the cross product of their differences."""
    r, s, t = m
    u = (r[0] - r[1], s[0] - s[1], t[0] - t[1])
    w = (r[0] - r[2], s[0] - s[2], t[0] - t[2])
    x = abs(u[1] * w[2] - u[2] * w[1]) + TINY
    y = abs(u[2] * w[0] - u[0] * w[2])
    z = abs(u[0] * w[1] - u[1] * w[0])
    scale = 1.0 / (x + y + z)
    return x * scale, y * scale, z * scale


def blend_guarantee(r: Triple, s: Triple, share: float) -> float:
    """`guarantee` for a mix of two rows."""
    first = s[0] + share * (r[0] - s[0])
    second = s[1] + share * (r[1] - s[1])
    third = s[2] + share * (r[2] - s[2])
    return min(min(first, second), third)


def edge_guarantee(r: Triple, s: Triple) -> float:
    """The best guarantee of row `r` alone and of its crossings with row `s`."""
    p = crossings(r, s)
    pure = min(min(r[0], r[1]), r[2])
    return max(
        max(pure, blend_guarantee(r, s, p[0])), max(blend_guarantee(r, s, p[1]), blend_guarantee(r, s, p[2]))
    )


def value(m: Matrix) -> float:
    """The value of the game."""
    r, s, t = m
    return max(
        max(edge_guarantee(r, s), edge_guarantee(s, t)), max(edge_guarantee(t, r), guarantee(m, full_mix(m)))
    )


def candidates(m: Matrix) -> tuple[Triple, ...]:
    """Mixes that include every corner of the set of optimal ones, those with fewer actions first."""
    r, s, t = m
    p, q, u = crossings(r, s), crossings(s, t), crossings(t, r)
    return (
        (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0),
        (p[0], 1.0 - p[0], 0.0), (p[1], 1.0 - p[1], 0.0), (p[2], 1.0 - p[2], 0.0),
        (0.0, q[0], 1.0 - q[0]), (0.0, q[1], 1.0 - q[1]), (0.0, q[2], 1.0 - q[2]),
        (1.0 - u[0], 0.0, u[0]), (1.0 - u[1], 0.0, u[1]), (1.0 - u[2], 0.0, u[2]),
        full_mix(m),
    )  # fmt: skip


def preferred(m: Matrix, floor: float, columns: Triple) -> Triple:
    """Of the candidates that guarantee `floor`, the one that does best against the mix `columns`."""
    r, s, t = m
    gains = (
        r[0] * columns[0] + r[1] * columns[1] + r[2] * columns[2],
        s[0] * columns[0] + s[1] * columns[1] + s[2] * columns[2],
        t[0] * columns[0] + t[1] * columns[1] + t[2] * columns[2],
    )
    best, most = (0.0, 0.0, 0.0), -float("inf")
    for x in candidates(m):
        gain = x[0] * gains[0] + x[1] * gains[1] + x[2] * gains[2]
        distance = max(abs(x[0] - best[0]), abs(x[1] - best[1]), abs(x[2] - best[2]))
        if gain > most + 1e-12 and distance > SAME_MIX and guarantee(m, x) >= floor:
            best, most = x, gain
    return best


def padded(cells: list[list[float]]) -> Matrix:
    """The same game as three by three, with its last row and column repeated."""
    rows = [(*row, row[-1], row[-1])[:3] for row in cells]
    return cast(Matrix, (*rows, rows[-1], rows[-1])[:3])


def folded(mix: Triple, size: int) -> list[float]:
    """A mix of a padded game as one of `size` actions: the repeats' shares go back to the last."""
    return [*mix[: size - 1], sum(mix[size - 1 :])]
