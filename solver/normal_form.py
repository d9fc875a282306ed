"""A two-player game with names for its players and actions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from solver import exact
from solver.checks import Numbers, exact_game
from solver.errors import GameError

MAX_ACTIONS = 100
"""The most actions that a player may have in a game file."""


@dataclass(frozen=True)
class NormalForm:
    """`a` pays the row player and `b` the column player. Both have a row for each row action."""

    a: exact.Matrix
    b: exact.Matrix
    title: str
    players: tuple[str, str]
    actions: tuple[tuple[str, ...], tuple[str, ...]]
    """The names of the rows, and of the columns."""

    @classmethod
    def of(
        cls,
        a: Numbers,
        b: Numbers = None,
        *,
        title: str = "",
        players: Sequence[str] = ("", ""),
        actions: Sequence[Sequence[str]] = ((), ()),
    ) -> "NormalForm":
        """A checked game. Blank names are filled in, and repeated ones are numbered to tell them apart."""
        first, second = exact_game(a, b)
        if len(players) != 2 or len(actions) != 2:
            raise GameError("Give two players, and a list of actions for each.")
        row, column = _distinct([players[0].strip() or "Row", players[1].strip() or "Column"], 2)
        names = _distinct(actions[0], len(first)), _distinct(actions[1], len(first[0]))
        return cls(first, second, title, (row, column), names)

    @property
    def payoff_matrices(self) -> tuple[exact.Matrix, exact.Matrix]:
        """Both matrices, under the name that nashpy gives them."""
        return self.a, self.b

    @property
    def constant_sum(self) -> Fraction | None:
        """What the two payoffs add up to, or None if that differs from cell to cell."""
        return exact.constant_sum(self.a, self.b)

    def scores(self, player: int) -> exact.Matrix:
        """The payoffs of player 0 (rows) or 1 (columns), with that player's actions as the rows."""
        return exact.transposed(self.b) if player else self.a


def _distinct(names: Sequence[str], size: int) -> tuple[str, ...]:
    if len(names) not in (0, size):
        raise GameError(f"There are {len(names)} names for {size} actions. Give one for each.")
    chosen: list[str] = []
    for number, given in enumerate(names or [""] * size, 1):
        name = " ".join(given.split()) or str(number)
        while name in chosen:
            name = f"{name} ({number})"
        chosen.append(name)
    return tuple(chosen)
