"""Linear programs in whole numbers: the tableau under every exact algorithm here, and a game's maximin.

Each pivot divides by the one before it, and the division is exact (Edmonds 1967, Bareiss 1968), so
numbers grow no larger than the determinants of the input. Python's integers cannot overflow.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from solver.matrix.payoffs import Matrix, Mix, whole

_HEIGHT = -1
"""The variable for what a mix guarantees, counted from just below the lowest payoff."""
_MARGIN = -2
"""The variable for how far that guarantee is above a floor."""


class Tableau(NamedTuple):
    """A corner of a polytope whose variables are all at least zero. Nothing in it is ever changed.

    Row `r` says: `scale * basic[r] + sum(rows[r][c] * nonbasic[c]) = rows[r][-1]`, where `basic` and
    `nonbasic` hold the numbers that name the variables. The nonbasic ones are zero at this corner.
    """

    rows: list[list[int]]
    basic: list[int]
    nonbasic: list[int]
    scale: int = 1

    def pivot(self, r: int, c: int) -> "Tableau":
        """The corner at which the variables of row `r` and column `c` have changed places."""
        lead, scale = self.rows[r], self.scale
        pivot = lead[c]
        rows = []
        for row in self.rows:
            if row is lead:
                new = lead.copy()
                new[c] = scale
            else:
                factor = row[c]
                new = [(x * pivot - factor * y) // scale for x, y in zip(row, lead)]  # noqa: B905
                new[c] = -factor
            rows.append(new)
        basic, nonbasic = self.basic.copy(), self.nonbasic.copy()
        basic[r], nonbasic[c] = nonbasic[c], basic[r]
        return Tableau(rows, basic, nonbasic, pivot)

    def levels_after(self, r: int, c: int) -> tuple[list[int], list[int]]:
        """The basic variables and last column that `pivot` would give, without the cost of the rest."""
        pivot, level = self.rows[r][c], self.rows[r][-1]
        levels = [(row[-1] * pivot - row[c] * level) // self.scale for row in self.rows]
        basic = self.basic.copy()
        basic[r], levels[r] = self.nonbasic[c], level
        return basic, levels

    def blocking_row(self, c: int, order: Iterable[int]) -> int:
        """The row whose variable first reaches zero as that of column `c` grows.

        Ties are broken as if the variables in `order`, the basis that the walk began at, had each
        been raised by far less than the one before. A walk therefore never goes round in circles.
        """
        best, top, bottom = -1, 1, 0
        for r, row in enumerate(self.rows):
            if row[c] > 0:
                lead = row[-1] * bottom - top * row[c]
                if lead < 0 or (lead == 0 and self._blocks_first(r, best, c, order)):
                    best, top, bottom = r, row[-1], row[c]
        return best

    def _blocks_first(self, r: int, s: int, c: int, order: Iterable[int]) -> bool:
        first, second = self.rows[r], self.rows[s]
        for variable in order:
            if variable in self.nonbasic:
                k = self.nonbasic.index(variable)
                if lead := first[k] * second[c] - second[k] * first[c]:
                    return lead < 0
            elif variable in (self.basic[r], self.basic[s]):
                return variable == self.basic[s]
        raise AssertionError("The rows of a basis are independent.")

    def levels(self, variables: Iterable[int]) -> list[int]:
        """The values of `variables`, times `scale`."""
        known = {variable: row[-1] for variable, row in zip(self.basic, self.rows, strict=True)}
        return [known.get(variable, 0) for variable in variables]

    def row_for(self, weights: Mapping[int, int]) -> list[int]:
        """The row that a weighted sum of variables would have."""
        total = [-self.scale * weights.get(variable, 0) for variable in self.nonbasic] + [0]
        for variable, row in zip(self.basic, self.rows, strict=True):
            if weight := weights.get(variable):
                total = [x + weight * y for x, y in zip(total, row, strict=True)]
        return total

    def maximise(self, *goals: Mapping[int, int]) -> "Tableau":
        """The best corner for a weighted sum of variables. Later goals only break ties."""
        corner, order = self, self.basic
        while True:
            costs = list(zip(*(corner.row_for(goal)[:-1] for goal in goals), strict=True))
            if not costs or min(costs) >= (0,) * len(goals):
                return corner
            c = costs.index(min(costs))
            corner = corner.pivot(corner.blocking_row(c, order), c)


class Maximin:
    """The game's value, one optimal mix for each player, and the row player's other safe mixes.

    Variable `i` is the share of row `i`, and variable `rows + j` is what column `j` concedes beyond
    the guarantee.
    """

    def __init__(self, payoffs: Matrix) -> None:
        cells, self._unit = whole(payoffs)
        self._base = min(map(min, cells)) - 1
        self._rows = len(cells)
        self._top = top = _pure_corner(cells, self._base).maximise({_HEIGHT: 1})
        self.value = Fraction(top.levels([_HEIGHT])[0] + self._base * top.scale, top.scale * self._unit)
        self.row = self._mix(top)
        prices = dict(zip(top.nonbasic, top.row_for({_HEIGHT: 1})[:-1], strict=True))
        self.column = tuple(Fraction(prices.get(self._rows + j, 0), top.scale) for j in range(len(cells[0])))

    def best_mix(self, gains: Sequence[Fraction], risk: Fraction) -> Mix:
        """Of the mixes that guarantee `value - risk`, the one that gains most; on a tie, the safest."""
        return self._mix(self._best(gains, risk))

    def best_corner(self, gains: Sequence[Fraction], slack: Fraction) -> Mix:
        """As `best_mix`, but `slack` only forgives near ties, and is not spent on slivers of poor actions."""
        corner = self._best(gains, slack)
        if _MARGIN in corner.nonbasic:
            c = corner.nonbasic.index(_MARGIN)
            corner = corner.pivot(corner.blocking_row(c, corner.basic), c)
        return self._mix(corner)

    def extremes(self, slack: Fraction = Fraction(0)) -> list[Mix]:
        """Safe mixes among which each action has its lowest and its highest share."""
        if self._stands_alone(slack):
            return [self.row]
        actions = range(self._rows)
        return [
            self.best_corner([Fraction(sign * (i == action)) for i in actions], slack)
            for action in actions
            for sign in (1, -1)
        ]

    def _stands_alone(self, slack: Fraction) -> bool:
        """Whether every edge from the optimal corner ends more than `slack` below it."""
        top = self._top
        for c, cost in enumerate(top.row_for({_HEIGHT: 1})[:-1]):
            row = top.rows[top.blocking_row(c, top.basic)]
            if cost * row[-1] <= slack * self._unit * top.scale * row[c]:
                return False
        return True

    def _best(self, gains: Sequence[Fraction], risk: Fraction) -> Tableau:
        top = self._top
        floor = (self.value - risk) * self._unit - self._base
        margin = top.row_for({_HEIGHT: floor.denominator})
        margin[-1] -= floor.numerator * top.scale
        safe = Tableau([*top.rows, margin], [*top.basic, _MARGIN], top.nonbasic, top.scale)
        return safe.maximise(dict(enumerate(whole([gains])[0][0])), {_HEIGHT: 1})

    def _mix(self, corner: Tableau) -> Mix:
        return tuple(Fraction(level, corner.scale) for level in corner.levels(range(self._rows)))


def _pure_corner(cells: list[list[int]], base: int) -> Tableau:
    """The corner at which the safest single row is played, and claims no more than `base`."""
    start = max(range(len(cells)), key=lambda i: min(cells[i]))
    others = [i for i in range(len(cells)) if i != start]
    rows = [[cell - cells[i][j] for i in others] + [1, cell - base] for j, cell in enumerate(cells[start])]
    columns = range(len(cells), len(cells) + len(rows))
    return Tableau([*rows, [1] * len(others) + [0, 1]], [*columns, start], [*others, _HEIGHT])
