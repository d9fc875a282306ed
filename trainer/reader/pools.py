"""Two ways to make one forecast of many guesses, by how each has done so far."""

from collections.abc import Sequence

import numpy as np

from trainer.reader.cycle import Points


class Contest:
    """Follows the guesses with the best record, each turned and scaled as its record suggests.

    Each guess is a regression of the move on that guess alone, weighted by the variance it has explained.
    There is one forecast for each of `memories`, the share of a record that is kept at each throw.
    """

    _DOUBT = 4.0

    def __init__(self, guesses: int, memories: Sequence[float], keenness: float) -> None:
        self._memories = np.array(memories)[:, None]
        self._keenness = keenness
        self._agreement = np.zeros((len(memories), guesses), np.complex128)
        self._boldness = np.zeros((len(memories), guesses))
        self.fits: Points = self._agreement.copy()
        """For each memory and guess, the factor that would have made the guess most accurate."""
        self._weights = self._agreement.copy()

    def forecasts(self, guesses: Points) -> Points:
        return np.asarray(self._weights.dot(guesses))

    def learn(self, guesses: Points, played: complex) -> None:
        undone = guesses.conj()
        self._agreement *= self._memories
        self._agreement += played * undone
        self._boldness *= self._memories
        self._boldness += (guesses * undone).real
        self.fits = self._agreement * (1 / (self._boldness + self._DOUBT))
        explained = (self.fits * self._agreement.conj()).real * self._keenness
        trust = np.exp(np.maximum(explained - explained.max(axis=1, keepdims=True), -50))
        self._weights = self.fits * (trust / trust.sum(axis=1, keepdims=True))


class Blend:
    """Adds the guesses up, with weights learned by normalised least mean squares at each of `rates`."""

    _DOUBT = 10.0

    def __init__(self, guesses: int, rates: Sequence[float]) -> None:
        self._rates = np.array(rates)
        self._weights = np.zeros((len(rates), guesses), np.complex128)

    def forecasts(self, guesses: Points) -> Points:
        return np.asarray(self._weights.dot(guesses))

    def learn(self, guesses: Points, played: complex) -> None:
        steps = (played - self.forecasts(guesses)) * self._rates
        self._weights += steps[:, None] * (guesses.conj() / (np.vdot(guesses, guesses).real + self._DOUBT))
