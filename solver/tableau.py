"""Exact pivoting on whole numbers, which every exact algorithm here is built on.

Each pivot divides by the one before it, and the division is exact (Edmonds 1967, Bareiss 1968), so
numbers grow no larger than the determinants of the input. Python's integers cannot overflow.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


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


def best_reply_polytope(payoffs: Sequence[Sequence[int]], replies: range, actions: range) -> Tableau:
    """The origin of `{y >= 0: payoffs @ y <= 1}`, once the payoffs are shifted to be positive.

    Any other corner, scaled to add up to one, is a mix of `actions`; the `replies` whose slack is zero
    there are the best ones against it. The ranges number the variables.
    """
    shift = 1 - min(map(min, payoffs))
    return Tableau([[cell + shift for cell in row] + [1] for row in payoffs], list(replies), list(actions))
