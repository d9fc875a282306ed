"""The Reader: predicts the other player and answers the prediction within a limit on risk."""

import math
from collections import defaultdict
from collections.abc import Hashable

import numpy as np

import solver
from solver.arrays import Floats
from trainer.game import Decision, Side, draw

_MOVES = ("rock", "paper", "scissors")
PLAIN = Decision((_MOVES, _MOVES), np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]]), total=0.0)


class Reader:
    """Learns the other player's habits. Without a decision it plays rock (0), paper (1), scissors (2)."""

    def __init__(
        self, seed: int | np.random.Generator | None = None, *, risk: float = math.inf, side: Side = Side.B
    ) -> None:
        self.risk = risk
        self.side = side
        self._rng = np.random.default_rng(seed)
        self._counts: defaultdict[Hashable, float] = defaultdict(float)
        self._evidence = np.zeros(5)
        self._last = ("", "")

    @property
    def baited(self) -> bool:
        """Whether it has fallen back to equilibrium play."""
        return False

    def predict(self, decision: Decision | None = None) -> Floats:
        """The chances of the other player's actions."""
        weights = np.exp(self._evidence - self._evidence.max())
        return np.asarray(weights @ self._forecasts(decision or PLAIN) / weights.sum())

    def mix(self, decision: Decision | None = None) -> Floats:
        """The mix that `choose` draws from."""
        decision = decision or PLAIN
        scores, belief = decision.scores(self.side), self.predict(decision)
        if self.risk == math.inf:
            return np.asarray(np.eye(len(scores))[(scores @ belief).argmax()])
        return solver.safe_exploit(scores, belief, self.risk)

    def choose(self, decision: Decision | None = None) -> int:
        """Draw its own next action."""
        return draw(self.mix(decision), self._rng)

    def observe(
        self, own: int, other: int, decision: Decision | None = None, winner: Side | None = None
    ) -> None:
        """Learn from what was really played."""
        decision = decision or PLAIN
        self._evidence = 0.98 * self._evidence + np.log(self._forecasts(decision)[:, other])
        name = decision.actions[self.side.other][other]
        for context in self._contexts(decision):
            self._counts[context, name] += 1
        self._last = (decision.actions[self.side][own], name)

    def new_bout(self) -> None:
        """Forget the last moves, and keep what has been learned."""
        self._last = ("", "")

    def _contexts(self, decision: Decision) -> list[Hashable]:
        return list(enumerate(("", *self._last, self._last, decision.situation[self.side.other])))

    def _forecasts(self, decision: Decision) -> Floats:
        names = decision.actions[self.side.other]
        counts = np.array(
            [[1 + self._counts.get((c, n), 0) for n in names] for c in self._contexts(decision)]
        )
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))
