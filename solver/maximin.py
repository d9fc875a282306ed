"""The row player's side of a zero-sum game, as an exact linear program."""

from collections.abc import Sequence
from fractions import Fraction

from solver.exact import Matrix, Mix, whole
from solver.tableau import Tableau

_HEIGHT = -1
"""The variable for what a mix guarantees, counted from just below the lowest payoff."""
_MARGIN = -2
"""The variable for how far that guarantee is above a floor."""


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
