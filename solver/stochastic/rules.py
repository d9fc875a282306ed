"""Solve a game whose rules are a Python function."""

import math
from collections.abc import Callable, Hashable, Iterable
from numbers import Number
from typing import Any, Generic, SupportsFloat, TypeVar

import numpy as np

from solver.arrays import Floats
from solver.errors import GameError, GameTooLargeError
from solver.matrix.zero_sum import solve_zero_sum
from solver.stochastic.game import ArrayGame, Branch, Builder, payoffs

MAX_STATES = 2_000_000
_OUTCOMES_EACH = 25
_SLACK = 1e-9

State = TypeVar("State", bound=Hashable)
Cells = Iterable[Iterable[Iterable[tuple[SupportsFloat, State]]]]


class StochasticSolution(Generic[State]):
    """Best play from every state that the start can lead to."""

    def __init__(
        self,
        numbers: dict[State, int],
        game: ArrayGame,
        table: Floats,
        scores: list[float],
        scale: "_Scale",
        error: float,
    ) -> None:
        self._numbers, self._game, self._table, self._scores, self._scale = (
            numbers,
            game,
            table,
            scores,
            scale,
        )
        self.error = error
        """No value is further than this from the truth. It is at most a millionth of the scores' range."""

    def value(self, state: State) -> float:
        """The row player's expected score before a turn is played, or the score of a finished game."""
        number = self._number(state)
        if not self._game.nodes[number, 0]:
            return self._scores[number]
        return self._scale.score(solve_zero_sum(payoffs(self._game, self._table, number)).value)

    def mixes(self, state: State) -> tuple[Floats, Floats]:
        """The chance of each row and of each column."""
        number = self._number(state)
        if not self._game.nodes[number, 0]:
            raise GameError(f"The game is over at {_shown(state)}, so nobody has a move. Ask for its value.")
        solved = solve_zero_sum(payoffs(self._game, self._table, number))
        return solved.row, solved.column

    def _number(self, state: State) -> int:
        if state not in self._numbers:
            raise GameError(f"{_shown(state)} cannot be reached from the start. Solve again, starting there.")
        return self._numbers[state]


class _Scale:
    """Moves scores to run from 0 to 1, and back. Halves keep the widest range of floats from overflowing."""

    def __init__(self, scores: list[float]) -> None:
        self.low, self.high = min(scores), max(scores)
        self.half = self.high / 2 - self.low / 2

    def units(self, scores: list[float]) -> Floats:
        return np.asarray((np.array(scores) / 2 - self.low / 2) / (self.half or 1.0))

    def score(self, unit: float) -> float:
        return 2 * (self.low / 2 + unit * self.half)

    def error(self, unit: float) -> float:
        return 2 * unit * self.half + math.ulp(max(-self.low, self.high)) if self.half else 0.0


def solve_stochastic(
    start: State,
    rules: Callable[[State], SupportsFloat | Cells[State]],
    stop: float = 0.0,
    on_stop: Callable[[State], SupportsFloat] | None = None,
    *,
    max_states: int = MAX_STATES,
) -> StochasticSolution[State]:
    """Solve a two-player zero-sum game with simultaneous moves, chance and cycles (Shapley 1953).

    `rules(state)` is the row player's score if the game is over. Otherwise it is rows of cells, each a list
    of (chance, next state). After each turn that does not finish the game, play stops with chance `stop` and
    scores `on_stop` of the new state, or 0 without one. `stop` may be 0 if no state can recur.
    """
    from solver.stochastic.solve import EndlessError, solve

    stop = _finite(stop, "`stop`")
    if not 0 <= stop <= 1:
        raise GameError(f"`stop` is {stop:g}. Give a chance from 0 to 1.")
    numbers, game, finals = _explore(start, rules, max_states)
    states, over = list(numbers), game.nodes[:, 0] == 0
    if stop and on_stop:
        scores = [
            finals[k] if k in finals else _finite(on_stop(state), f"`on_stop` of {_shown(state)}")
            for k, state in enumerate(states)
        ]
    else:
        unused = 0.0 if stop else next(iter(finals.values()), 0.0)
        scores = [finals.get(k, unused) for k in range(len(states))]
    scale = _Scale(scores)
    table = scale.units(scores)
    try:
        error = solve(game, table, over, np.zeros(1, np.int32), stop).error
    except EndlessError as endless:
        raise GameError(
            f"{_shown(states[endless.position])} can recur, and with no chance of stopping such a cycle "
            "might never end. Give `stop`, such as 1e-6, and `on_stop`."
        ) from None
    return StochasticSolution(numbers, game, table, scores, scale, scale.error(error))


def _explore(
    start: State, rules: Callable[[State], Any], limit: int
) -> tuple[dict[State, int], ArrayGame, dict[int, float]]:
    """Number the states that `start` leads to. Gives those, their game and the finished ones' scores."""
    try:
        numbers, states = {start: 0}, [start]
    except TypeError:
        raise GameError(f"The start, {_shown(start)}, cannot be hashed. Use tuples for lists.") from None
    builder, finals, outcomes = Builder(), {}, 0

    def branches(cell: Any) -> list[Branch]:
        found: list[Branch] = []
        for written, after in cell:
            chance = float(written)
            if not chance >= 0:
                raise GameError(f"has a chance of {chance:g}. Give chances from 0 to 1.")
            if chance:
                number = numbers.setdefault(after, len(states))
                if number == len(states):
                    states.append(after)
                found.append((chance, number, ()))
        if len(found) == 1 and found[0][0] == 1:
            return found
        total = math.fsum(branch[0] for branch in found)
        if not abs(total - 1) <= _SLACK:
            raise GameError(f"has chances that add up to {total:.12g}. Make them add up to 1.")
        return [(chance / total, number, ()) for chance, number, _ in found]

    for number, state in enumerate(states):
        given = rules(state)
        if isinstance(given, Number | np.bool_):
            finals[number] = _finite(given, f"The score of {_shown(state)}")
            builder.add(0, 0, ())
            continue
        rows, cells = _matrix(given, state), []
        try:
            for row in rows:
                for cell in row:
                    cells.append(branches(cell))
        except (TypeError, ValueError, OverflowError) as error:
            i, j = divmod(len(cells), len(rows[0]))
            problem = f"is not a list of (chance, next state) with hashable states: {error}."
            said = error if isinstance(error, GameError) else problem
            raise GameError(f"At {_shown(state)}, the cell in row {i}, column {j} {said}") from None
        builder.add(len(rows), len(rows[0]), cells)
        outcomes += sum(map(len, cells))
        if len(states) > limit or outcomes > _OUTCOMES_EACH * max(limit, MAX_STATES):
            raise GameTooLargeError(
                f"The game has too many states: the limit is {limit:,}, "
                f"with {_OUTCOMES_EACH * max(limit, MAX_STATES):,} outcomes among them.",
                "Check that nothing in a state grows for ever, or raise `max_states`.",
            )
    return numbers, builder.game(), finals


def _matrix(given: Any, state: object) -> list[list[Any]]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise GameError(
            f"The rules give {_shown(given)} for {_shown(state)}. Give a score, or rows of cells."
        )
    rows = [list(row) if isinstance(row, Iterable) else [] for row in given]
    if not rows or not all(rows):
        raise GameError(
            f"The matrix of {_shown(state)} has no rows, or a row with no cells. Give each side a move."
        )
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise GameError(
                f"The matrix of {_shown(state)} is ragged: row 0 has {len(rows[0])} cells and row {i} has "
                f"{len(row)}. Give every row a cell for each column."
            )
    return rows


def _finite(value: Any, what: str) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise GameError(f"{what} is {_shown(value)}. Give a finite number.")
    return number


def _shown(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."
