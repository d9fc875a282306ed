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
