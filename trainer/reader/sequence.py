"""Forecast the next move in a ring from the order of the moves so far."""

import numpy as np

from solver.arrays import Floats
from trainer.reader import cycle
from trainer.reader.cycle import POINTS, UNDO
from trainer.reader.patterns import CONTEXTS, ECHOES, SHORT_ECHOES, Patterns
from trainer.reader.people import Priors
from trainer.reader.pools import Blend, Contest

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
        self._patterns = Patterns()
        self._contest = Contest(len(self._patterns.guesses), _MEMORIES, _KEENNESS)
        self._blend = Blend(len(self._patterns.guesses), _RATES)
        self._results = np.zeros(len(_RESULT_MEMORIES), np.complex128)
        self._throws = 0
        self._look()

    def observe(self, own: int, other: int) -> None:
        self._contest.learn(self._patterns.guesses, POINTS[other])
        self._blend.learn(self._patterns.guesses, POINTS[other])
        self._patterns.observe(own, other)
        result = POINTS[other - own]
        self._results = result + (self._results - result) * _RESULT_MEMORIES
        self._throws += 1
        self._look()

    def new_bout(self) -> None:
        self._patterns.new_bout()
        self._results[:] = 0
        self._look()

    def _look(self) -> None:
        guesses = self._patterns.guesses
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
