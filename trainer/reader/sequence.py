"""Forecast the next move in a ring from the order of the moves so far.

A few hundred simple guesses are pooled by how each has done, and also feed a small network that was fitted
on real games. In the guesses, X is the player being read and Y the Reader; X1 is the player's last move and
X2 the one before. Guesses at the Reader's own next move count too: they are what a player who reads the
Reader would answer.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from solver.arrays import Floats
from trainer.reader import cycle
from trainer.reader.cycle import POINTS, UNDO, Points

# Simple guesses

_DEPTH = 7
_MOVES = np.eye(2 * _DEPTH, dtype=np.intp)
_X, _Y = _MOVES[0::2], _MOVES[1::2]
X1, Y1, X2, Y2, X3, Y3, X4, Y4 = _MOVES[:8]
_FIXED = 0 * X1

# Sums of recent moves, modulo 3, taken as guesses. The first `SHORT_ECHOES` are ones that people use.
_ECHOES = [
    *(_FIXED, X1, Y1, X2, Y2, X3, Y3, X4, Y4),
    *(-X1 - Y1, 2 * X1 - X2, 2 * Y1 - Y2, X1 + Y1 - Y2, X1 + Y1 - X2),
    *_MOVES[8:],
    *(X1 + _X[lag] - _X[lag + 1] for lag in range(1, _DEPTH - 1)),
]
SHORT_ECHOES = 14

# Each context is an origin from which the next move is measured, then the things it is counted by.
_CONTEXTS = [
    (_FIXED,),
    (_FIXED, X1),
    (_FIXED, Y1),
    (_FIXED, X2),
    (_FIXED, Y2),
    (_FIXED, X1, Y1),
    (_FIXED, X1, X2),
    (_FIXED, Y1, Y2),
    (_FIXED, X1, Y1, X2),
    (_FIXED, X1, Y1, Y2),
    (_FIXED, X1, X2, X3),
    (_FIXED, Y1, Y2, Y3),
    (_FIXED, X1, Y1, X2, Y2),
    (_FIXED, X1, X2, X3, X4),
    (_FIXED, Y1, Y2, Y3, Y4),
    (X1,),
    (Y1,),
    (X2,),
    (Y2,),
    (X1 + Y1,),
    (X1, X1 - Y1),
    (X1, X1 - X2),
    (Y1, Y1 - Y2),
    (X1, X1 - Y1, X1 - X2),
    (X1, X1 - Y1, X2 - Y2),
    (X1, X1 - X2, X2 - X3),
    (Y1, Y1 - Y2, Y2 - Y3),
    (X1, X1 - Y1, X1 - X2, X2 - Y2),
    (X1, X1 - X2, X2 - X3, X3 - X4),
]
CONTEXTS = len(_CONTEXTS)
_COUNT_MEMORIES = (0.87, 1.0)
"""The share of a context's counts that is kept each time it comes up."""
_DOUBT = 2.0
"""Imagined earlier visits to each context, which favoured no move."""

# Counts are kept for each memory, for each of the two players' moves, and for each cell of each context.
_WIDTH = max(map(len, _CONTEXTS))
_PADDED = np.array([[*context, *[_FIXED] * (_WIDTH - len(context))] for context in _CONTEXTS])
_SUMS = np.concatenate([_PADDED.reshape(-1, 2 * _DEPTH), _ECHOES])
_DIGITS = np.array([0, *3 ** np.arange(_WIDTH - 1)])
_MEMORY_OF, _PLAYER_OF, _CONTEXT_OF = np.indices((len(_COUNT_MEMORIES), 2, CONTEXTS)).reshape(3, -1)
_KEPT = np.array(_COUNT_MEMORIES)[_MEMORY_OF]
_FIRST_CELLS = np.arange(len(_KEPT)) * 3 ** (_WIDTH - 1)
_SPARE_CELL = len(_KEPT) * 3 ** (_WIDTH - 1)
_ORIGIN_OF = _CONTEXT_OF * _WIDTH
_PLAYED = [[POINTS[np.where(_PLAYER_OF, own, other)] for other in range(3)] for own in range(3)]
_PAIRS = [(complex(other), complex(own)) for other in POINTS for own in POINTS]

_THROWS_NEEDED = ((_SUMS != 0) * (np.arange(2 * _DEPTH) // 2 + 1)).max(axis=1)
_CONTEXT_NEEDS = _THROWS_NEEDED[: CONTEXTS * _WIDTH].reshape(-1, _WIDTH).max(axis=1)[_CONTEXT_OF]
_ECHO_NEEDS = _THROWS_NEEDED[CONTEXTS * _WIDTH :]

ECHOES = len(_ECHOES)


class Guesses:
    """Echoes of recent moves, counts by context, and what followed the longest match in the history.

    `guesses` starts with the `ECHOES`, then the `CONTEXTS` short-memory counts of the player's moves.
    """

    def __init__(self) -> None:
        self._recent = np.zeros(2 * _DEPTH, np.intp)
        self._throws = 0
        self._totals = np.zeros(_SPARE_CELL + 1, np.complex128)
        self._visits = np.zeros(_SPARE_CELL + 1)
        self._matches = _Matches()
        self._look()

    def observe(self, own: int, other: int) -> None:
        self._totals[self._cells] = self._total * _KEPT + _PLAYED[own][other] * self._origins.conj()
        self._visits[self._cells] = self._visit * _KEPT + 1
        self._recent[2:] = self._recent[:-2]
        self._recent[0], self._recent[1] = other, own
        self._throws += 1
        self._matches.observe(own, other)
        self._look()

    def new_bout(self) -> None:
        self._throws = 0
        self._matches.new_bout()
        self._look()

    def _look(self) -> None:
        sums = _SUMS.dot(self._recent) % 3
        points = POINTS[sums]
        echoes, self._origins = points[-ECHOES:], points[_ORIGIN_OF]
        self._cells = _FIRST_CELLS + sums[:-ECHOES].reshape(-1, _WIDTH).dot(_DIGITS)[_CONTEXT_OF]
        if self._throws < _DEPTH:
            echoes[self._throws < _ECHO_NEEDS] = 0
            self._origins[self._throws < _CONTEXT_NEEDS] = 0
            self._cells[self._throws < _CONTEXT_NEEDS] = _SPARE_CELL
        self._total, self._visit = self._totals[self._cells], self._visits[self._cells]
        leaning = self._total * self._origins
        shares = leaning / (self._visit + _DOUBT)
        favourites = leaning / (np.abs(leaning) + 0.01)
        self.guesses: Points = np.concatenate([echoes, shares, favourites, self._matches.guesses()])


class _Matches:
    """Finds the latest longest repeat of the player's last moves, of the Reader's, and of both."""

    _WINDOW = 1000

    def __init__(self) -> None:
        # Newest first. -1 stands for no move, and matches nothing.
        self._symbols = np.full((3, self._WINDOW), -1, np.int32)
        self._lengths = np.zeros((3, self._WINDOW), np.int32)

    def observe(self, own: int, other: int) -> None:
        symbols = np.array([[other], [own], [3 * other + own]], np.int32)
        self._lengths += 1
        self._lengths *= self._symbols == symbols
        flat = self._symbols.ravel()
        flat[1:] = flat[:-1]
        self._symbols[:, :1] = symbols

    def new_bout(self) -> None:
        self._lengths[:] = 0

    def guesses(self) -> Points:
        """For each kind of repeat, both players' moves that came next. No guess if nothing repeats."""
        found: list[complex] = []
        for kind, lag in enumerate(self._lengths.argmax(axis=1).tolist()):
            found += _PAIRS[self._symbols.item(2, lag)] if self._lengths.item(kind, lag) else (0j, 0j)
        return np.array(found)


# Two ways to pool guesses, by how each has done so far


class Contest:
    """Follows the guesses with the best record, each turned and scaled as its record suggests.

    Each guess is a regression of the move on that guess alone, weighted by the variance it has explained.
    There is one forecast for each of `memories`, the share of a record that is kept at each throw.
    """

    _DOUBT = 4.0

    def __init__(self, guesses: int, memories: Sequence[float], keenness: float) -> None:
        shape = len(memories), guesses
        # Constants have the records' own shape and type, which spares numpy a conversion on every throw.
        self._memories = np.full(shape, np.array(memories)[:, None])
        self._complex_memories = self._memories.astype(np.complex128)
        self._keenness = keenness
        self._agreement = np.zeros(shape, np.complex128)
        self._boldness = np.zeros(shape)
        self._shrinkage = np.zeros(shape)
        self._weights = self._agreement.copy()
        self._trust = np.ones(shape)

    def forecasts(self, guesses: Points) -> Points:
        """A guess of zero abstains, and leaves the say to the others."""
        return np.asarray(self._weights.dot(guesses) / (self._trust.dot(guesses != 0) + 1e-300))

    def corrected(self, guesses: Points) -> Points:
        """The leading guesses, each turned and scaled by its record under the first memory."""
        return guesses * self._agreement[0, : len(guesses)] * self._shrinkage[0, : len(guesses)]

    def learn(self, guesses: Points, played: complex) -> None:
        self._agreement *= self._complex_memories
        self._agreement += played * guesses.conj()
        self._boldness *= self._memories
        self._boldness += np.square(np.abs(guesses))
        self._shrinkage = np.reciprocal(self._boldness + self._DOUBT)
        explained = np.square(np.abs(self._agreement))
        explained *= self._shrinkage
        explained -= np.maximum.reduce(explained, axis=1, keepdims=True)
        self._trust = np.exp(explained * self._keenness)
        self._weights = self._agreement * (self._trust * self._shrinkage)


class Blend:
    """Adds the guesses up, with weights learned by normalised least mean squares at each of `rates`."""

    _DOUBT = 10.0

    def __init__(self, guesses: int, rates: Sequence[float]) -> None:
        self._rates = np.array(rates, np.complex128)
        self._weights = np.zeros((len(rates), guesses), np.complex128)

    def forecasts(self, guesses: Points) -> Points:
        return np.asarray(self._weights.dot(guesses))

    def learn(self, guesses: Points, played: complex) -> None:
        size = float(np.vdot(guesses, guesses).real) + self._DOUBT
        steps = (played - self._weights.dot(guesses)) * self._rates / size
        self._weights += steps[:, None] * guesses.conj()


# What people tend to play

PRIORS_FILE = Path(__file__).with_name("priors.json")


@dataclass(frozen=True, eq=False)
class Priors:
    """What people tend to play next, as the weights of a network with one hidden layer.

    It scores each of the three moves from the same clues, turned so that the move in question is at 1.
    """

    hidden: Floats
    output: Floats

    def chances(self, clues: Floats) -> Floats:
        """The chance of each move, given one row of clues for each."""
        odds = np.exp(np.maximum(clues.dot(self.hidden), 0).dot(self.output))
        return np.asarray(odds / sum(odds.tolist()))


@cache
def bundled_priors() -> Priors:
    """The priors that come with the package."""
    stored = json.loads(PRIORS_FILE.read_text(encoding="utf-8"))
    return Priors(np.array(stored["hidden"]), np.array(stored["output"]))


# The forecasts

_MEMORIES = (0.65, 0.88, 0.97, 0.998)
_KEENNESS = 0.6
_RATES = (0.1, 0.4)
_FINAL_MEMORY = 0.995
_FINAL_KEENNESS = 1.0
_RESULT_MEMORIES = np.array([0.0, 0.5, 0.8, 0.95])
_TURNS = UNDO[:, None]


class Clues:
    """What can be told from one player's moves with no knowledge of people."""

    def __init__(self) -> None:
        self._simple = Guesses()
        self._contest = Contest(len(self._simple.guesses), _MEMORIES, _KEENNESS)
        self._blend = Blend(len(self._simple.guesses), _RATES)
        self._results = np.zeros(len(_RESULT_MEMORIES), np.complex128)
        self._throws = 0
        self._look()

    def observe(self, own: int, other: int) -> None:
        self._contest.learn(self._simple.guesses, POINTS[other])
        self._blend.learn(self._simple.guesses, POINTS[other])
        self._simple.observe(own, other)
        result = POINTS[other - own]
        self._results = result + (self._results - result) * _RESULT_MEMORIES
        self._throws += 1
        self._look()

    def new_bout(self) -> None:
        self._simple.new_bout()
        self._results[:] = 0
        self._look()

    def _look(self) -> None:
        guesses = self._simple.guesses
        self.pooled = np.concatenate([self._contest.forecasts(guesses), self._blend.forecasts(guesses)])
        echoes = guesses[:SHORT_ECHOES]
        lately = self._contest.corrected(echoes)
        pointing = np.concatenate([echoes, 2 * lately, guesses[ECHOES : ECHOES + CONTEXTS], 3 * self.pooled])
        table = np.empty((3, len(pointing) + len(self._results) + 1), np.complex128)
        table[:, : len(pointing)] = _TURNS * pointing
        table[:, len(pointing) : -1] = self._results
        table[:, -1] = complex(1, 10 / (10 + self._throws))
        self.table: Floats = table.view(np.float64)
        """The network's input: a row for each move."""


class Sequences:
    """Makes two forecasts: what a person would play, and what has worked best on this player."""

    def __init__(self, priors: Priors) -> None:
        self._priors = priors
        self._clues = Clues()
        self._final = Contest(len(self._clues.pooled) + 1, [_FINAL_MEMORY], _FINAL_KEENNESS)
        self._look()

    def observe(self, own: int, other: int) -> None:
        self._final.learn(self._finalists, POINTS[other])
        self._clues.observe(own, other)
        self._look()

    def new_bout(self) -> None:
        self._clues.new_bout()
        self._look()

    def _look(self) -> None:
        person = self._priors.chances(self._clues.table)
        self._finalists = np.concatenate([self._clues.pooled, [person.dot(POINTS)]])
        self.forecasts: Floats = np.array([person, cycle.chances(self._final.forecasts(self._finalists)[0])])
