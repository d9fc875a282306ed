"""Several fights as one game, so that a match against a rival is a bout like any other."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from trainer.ahead import prepare
from trainer.game import IDLE, Decision, Game, Roller, Side, Step
from trainer.ladder.rivals import Rival

EXCHANGES = 30
"""No fight starts after this many."""
_MOST = 45
"""A fight that is still going then is left as it stands."""


class Place(NamedTuple):
    inner: Any
    exchanges: int = 0
    results: tuple[float, ...] = ()
    """The player's score in each earlier fight."""


class Series:
    """The player is A. Both sides' open choices are made as best play has them, so an exchange is one move.

    A value is that of the fight in hand, since what a move can change ends with it.
    """

    def __init__(self, fights: Sequence[Game[Any]], rival: Rival) -> None:
        self.fights, self.rival = fights, rival
        self.title, self.names = f"Rung {rival.rung}: {rival.name}", ("You", rival.name)
        self.start = Place(fights[0].start)

    def fight(self, number: int) -> Game[Any]:
        return self.fights[number % len(self.fights)]

    def at(self, state: Place) -> Game[Any]:
        return self.fight(len(state.results))

    def decision(self, state: Place) -> Decision | None:
        if decision := self.at(state).decision(state.inner):
            return decision if state.exchanges < _MOST else None
        if state.exchanges >= EXCHANGES:
            return None
        following = self.fight(len(state.results) + 1)
        return Decision((("next fight",), IDLE), np.array([[following.value(following.start)]]))

    def value(self, state: Place) -> float:
        return self.at(state).value(state.inner)

    def play(self, state: Place, a: int, b: int, roll: Roller) -> Step[Place]:
        fight, number = self.at(state), len(state.results)
        if fight.decision(state.inner) is None:
            results = (*state.results, self.value(state))
            after = Place(self.fight(number + 1).start, state.exchanges, results)
            return Step(after, f"{self._remark(results)}{self.billing(after)}")
        steps = [fight.play(state.inner, a, b, roll)]
        while (decision := fight.decision(steps[-1].state)) and not decision.secret:
            a, b = (int(decision.plan(side).mix.argmax()) for side in Side)
            steps.append(fight.play(steps[-1].state, a, b, roll))
        after = Place(steps[-1].state, state.exchanges + 1, state.results)
        return Step(after, " ".join(step.story for step in steps if step.story), steps[0].winner)

    def _remark(self, results: Sequence[float]) -> str:
        """What the rival says of the latest fight, until they have run out of things to say."""
        lost = results[-1] < 0.5
        used = sum((each < 0.5) == lost for each in results[:-1])
        lines = self.rival.crows if lost else self.rival.groans
        return f"{self.rival.name}: “{lines[used]}” " if used < len(lines) else ""

    def prepare(self, state: Place) -> None:
        prepare(self.at(state), state.inner)

    def billing(self, state: Place) -> str:
        fight = self.at(state)
        return f"Fight {len(state.results) + 1}: you are {fight.names[0]}, against {fight.names[1]}."

    def describe(self, state: Place) -> str:
        return f"Fight {len(state.results) + 1}: {self.at(state).describe(state.inner)}"
