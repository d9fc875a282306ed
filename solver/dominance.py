"""Actions that are never better than some other way to play."""

from dataclasses import dataclass
from fractions import Fraction

from solver.checks import Numbers, exact_matrix
from solver.exact import Matrix, Mix, dot
from solver.maximin import Maximin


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
