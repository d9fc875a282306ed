"""A few hundred simple guesses at the next move in a ring, each made from the moves so far.

X is the player being read and Y the Reader; X1 is the player's last move and X2 the one before. Guesses
at the Reader's own next move count too: they are what a player who reads the Reader would answer.
"""

import numpy as np

from trainer.reader.cycle import POINTS, Points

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
_MEMORIES = (0.87, 1.0)
"""The share of a context's counts that is kept each time it comes up."""
_DOUBT = 2.0
"""Imagined earlier visits to each context, which favoured no move."""

# Counts are kept for each memory, for each of the two players' moves, and for each cell of each context.
_WIDTH = max(map(len, _CONTEXTS))
_PADDED = np.array([[*context, *[_FIXED] * (_WIDTH - len(context))] for context in _CONTEXTS])
_SUMS = np.concatenate([_PADDED.reshape(-1, 2 * _DEPTH), _ECHOES])
_DIGITS = np.array([0, *3 ** np.arange(_WIDTH - 1)])
_MEMORY_OF, _PLAYER_OF, _CONTEXT_OF = np.indices((len(_MEMORIES), 2, CONTEXTS)).reshape(3, -1)
_KEPT = np.array(_MEMORIES)[_MEMORY_OF]
_FIRST_CELLS = np.arange(len(_KEPT)) * 3 ** (_WIDTH - 1)
_SPARE_CELL = len(_KEPT) * 3 ** (_WIDTH - 1)
_ORIGIN_OF = _CONTEXT_OF * _WIDTH
_PLAYED = [[POINTS[np.where(_PLAYER_OF, own, other)] for other in range(3)] for own in range(3)]
_PAIRS = [(complex(other), complex(own)) for other in POINTS for own in POINTS]

_THROWS_NEEDED = ((_SUMS != 0) * (np.arange(2 * _DEPTH) // 2 + 1)).max(axis=1)
_CONTEXT_NEEDS = _THROWS_NEEDED[: CONTEXTS * _WIDTH].reshape(-1, _WIDTH).max(axis=1)[_CONTEXT_OF]
_ECHO_NEEDS = _THROWS_NEEDED[CONTEXTS * _WIDTH :]

ECHOES = len(_ECHOES)


class Patterns:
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
