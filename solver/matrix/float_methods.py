"""Fast ways to solve a zero-sum game that rounding may spoil, and the test that finds out if it did.

These are plain Python functions that kernels can also call.
"""

from typing import Any

from solver.matrix import three

EPSILON = 2.0**-52
GRAIN = 1e-9
"""For `simplex` in floats."""


def certified_value(m: Any, x: Any, y: Any) -> float:
    """The value, if `x` and `y` are optimal but for rounding; otherwise NaN.

    Each reply is judged on the scale of the payoffs that it really meets, measured from the value. So a
    huge payoff that is never reached, or a huge amount added to all of them, hides no mistake.
    """
    rows, columns = len(x), len(y)
    value = stakes = 0.0
    for i in range(rows):
        for j in range(columns):
            value += x[i] * y[j] * m[i][j]
    for i in range(rows):
        for j in range(columns):
            stakes += x[i] * y[j] * abs(m[i][j] - value)
    tolerance = 4 * EPSILON * (rows + columns) ** 2
    allowed = tolerance * stakes + 8 * EPSILON * abs(value)
    sound = allowed < float("inf")
    for j in range(columns):
        lead = 0.0
        for i in range(rows):
            lead += x[i] * (m[i][j] - value + tolerance * abs(m[i][j] - value))
        sound &= lead >= -allowed
    for i in range(rows):
        lead = 0.0
        for j in range(columns):
            lead += y[j] * (m[i][j] - value - tolerance * abs(m[i][j] - value))
        sound &= lead <= allowed
    return value if sound else float("nan")


def safest(m: three.Matrix) -> three.Triple:
    """The candidate with the best guarantee."""
    best, most = (1.0, 0.0, 0.0), -float("inf")
    for x in three.candidates(m):
        floor = three.guarantee(m, x)
        if floor > most:
            best, most = x, floor
    return best


def moved(row: three.Triple, centre: float, scale: float) -> three.Triple:
    return (row[0] - centre) * scale, (row[1] - centre) * scale, (row[2] - centre) * scale


def first_at(levels: three.Triple, level: float) -> three.Triple:
    """The first action whose entry in `levels` is `level`, as a mix."""
    first = 1.0 if levels[0] == level else 0.0
    second = 1.0 - first if levels[1] == level else 0.0
    return first, second, 1.0 - first - second


def solve_three(m: three.Matrix) -> tuple[float, three.Triple, three.Triple]:
    """The value, or NaN, and both mixes of a three by three game."""
    r, s, t = m
    floors = min(r[0], r[1], r[2]), min(s[0], s[1], s[2]), min(t[0], t[1], t[2])
    ceilings = max(r[0], s[0], t[0]), max(r[1], s[1], t[1]), max(r[2], s[2], t[2])
    low, high = max(floors), min(ceilings)
    if low == high:
        return low, first_at(floors, low), first_at(ceilings, high)
    # Of the places where the value may be, measuring from the one nearest zero loses fewest digits.
    centre, gap = min(max(low, 0.0), high), high - low
    unit = moved(r, centre, 1 / gap), moved(s, centre, 1 / gap), moved(t, centre, 1 / gap)
    x, y = safest(unit), safest(three.opposed(unit))
    return centre + gap * certified_value(unit, x, y), x, y


def simplex(table: Any, labels: Any, grain: Any, x: Any, y: Any) -> None:
    """Maximise the sum of `y` subject to `payoffs @ y <= 1`; `x` gets the prices. Neither is scaled.

    `table` has the positive payoffs, then a column of ones and one of ones that each differ by about
    `grain`, which breaks ties. Under them is a row of -1 for each payoff column, then zeros. `labels`
    counts from 0 through the rows and then the columns. Numbers may be floats or decimals.
    """
    rows, columns = len(x), len(y)
    for _ in range(50 * (rows + columns)):
        c = r = -1
        steepest = -grain / 10_000
        for j in range(columns):
            if table[rows][j] < steepest:
                c, steepest = j, table[rows][j]
        if c < 0:
            break
        for i in range(rows):
            if table[i][c] > grain and (r < 0 or table[i][-1] * table[r][c] < table[r][-1] * table[i][c]):
                r = i
        if r < 0:
            break
        pivot(table, r, c)
        labels[r], labels[rows + c] = labels[rows + c], labels[r]
    for i in range(rows):
        if labels[i] >= rows and table[i][columns] > grain / 100_000:
            y[labels[i] - rows] = table[i][columns]
    for j in range(columns):
        if labels[rows + j] < rows and table[rows][j] > grain / 100_000:
            x[labels[rows + j]] = table[rows][j]


def pivot(table: Any, r: int, c: int) -> None:
    lead = table[r]
    inverse = 1 / lead[c]
    for j in range(len(lead)):
        lead[j] *= inverse
    for i in range(len(table)):
        row = table[i]
        factor = row[c]
        if i != r and factor != 0:
            for j in range(len(lead)):
                row[j] -= factor * lead[j]
            row[c] = -factor * inverse
    lead[c] = inverse


def jitter(i: int) -> float:
    """A number from 0 to 1 for row `i`. Those of different rows have no simple relation."""
    return float((i + 2.3) ** 0.5 * 1000.0 % 1.0)
