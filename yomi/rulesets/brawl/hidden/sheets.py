"""The sheets that a hidden fighter might have, as far as ties go. The solver calls each a type."""

from itertools import product

import numpy as np

from solver.arrays import Floats
from solver.attrition.game import Graph
from trainer.game import Side
from yomi.rulesets.brawl.moves import Action, Lore, Ties
from yomi.rulesets.brawl.rules import Rules


class Sheets:
    def __init__(self, rules: Rules) -> None:
        assert rules.hidden is not None
        self._rules, self.hidden, self.unaware = rules, rules.hidden, rules.hidden.other
        self.all: list[Ties] = self._every((False, True))
        self._fitting = {ties: self._agreeing(ties) for ties in self._every((None, False, True))}
        self.prior = np.array([self._chance(sheet) for sheet in self.all])

    def _every(self, answers: Ties) -> list[Ties]:
        return list(product(*(answers if action in self._rules.doubts else (None,) for action in Action)))

    def _chance(self, sheet: Ties) -> float:
        return float(np.prod([p if sheet[action] else 1 - p for action, p in self._rules.doubts.items()]))

    def fitting(self, ties: Ties) -> tuple[int, ...]:
        """The numbers of those that agree with `ties`, which is None wherever there is no doubt."""
        return self._fitting[ties]

    def _agreeing(self, ties: Ties) -> tuple[int, ...]:
        return tuple(
            number
            for number, sheet in enumerate(self.all)
            if all(ties[action] in (None, sheet[action]) for action in self._rules.doubts)
        )

    def narrowings(self) -> list[tuple[int, ...]]:
        """All that `fitting` can give."""
        return list(self._fitting.values())

    def owning(self, action: Action) -> Floats:
        """1 for each sheet with which the hidden fighter wins that tie."""
        return np.array([bool(sheet[action]) for sheet in self.all], np.float64)

    def truth(self, lore: Lore) -> Ties:
        """As far as the hidden fighter knows it. A `?`, or a coin that is not yet tossed, is open."""
        rules = self._rules
        scores = [None if owner is None else owner is self.hidden for owner in rules.owners]
        return tuple(
            next(
                (tie for tie in (lore.shown[each], lore.tossed[each], scores[each]) if tie is not None), None
            )
            if each in rules.doubts
            else None
            for each in Action
        )

    def real(self, lore: Lore, belief: Floats) -> Floats:
        """Each sheet's chance of being the real one. A coin is even, and a `?` goes by `belief`."""
        truth = self.truth(lore)
        weights = np.zeros(len(self.all))
        weights[list(self.fitting(truth))] = 1.0
        weights *= belief + 1e-9 * self.prior
        for action in self._rules.doubts:
            if truth[action] is None and not self._rules.unknown(action):
                owning = self.owning(action)
                weights /= np.where(owning, weights @ owning, weights @ (1 - owning))
        return np.asarray(weights / weights.sum())

    def wins(self, graph: Graph) -> Floats:
        """The graph's `wins` for each sheet. As it was built, it has the chances in their place."""
        wins = np.repeat(graph.wins[None], len(self.all), axis=0)
        for pattern, a, b in np.argwhere(graph.wins[:, Side.A] % 1 > 0).tolist():
            if (action := Action(a * int(graph.real[pattern, Side.A, a]))) in self._rules.doubts:
                wins[:, pattern, self.hidden, a, b] = self.owning(action)
                wins[:, pattern, self.unaware, a, b] = 1 - self.owning(action)
        return wins
