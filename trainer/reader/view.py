"""A decision as the Reader sees it from its side."""

from functools import cached_property

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.reader import cycle


class View:
    """Ours means the Reader's, and theirs the other player's."""

    def __init__(self, decision: Decision, side: Side) -> None:
        self.decision, self.side = decision, side
        self.ours, self.theirs = decision.actions[side], decision.actions[side.other]
        self.our_tags, self.their_tags = decision.situation[side], decision.situation[side.other]
        self.scores = decision.scores(side)
        places = cycle.places(decision.actions)
        self.ring = None if places is None else (places[side], places[side.other])
        """Where our actions and theirs stand in a ring, if they do."""

    @cached_property
    def their_best(self) -> Floats:
        return self.decision.plan(self.side.other).mix

    @cached_property
    def edges(self) -> list[list[float]]:
        """How much more each action of ours scores than best play, against each of theirs.

        The unit is half the range of the payoffs, so that a win at rock-paper-scissors is 1.
        """
        unit = float(self.scores.max() - self.scores.min()) / 2 or 1.0
        edges = (self.scores - self.decision.plan(self.side).mix.dot(self.scores)) / unit
        return list(edges.tolist())

    def their_index(self, name: str | None, turns: int = 0) -> int | None:
        """Their action with this name, or the one that many places further round the ring."""
        if name is None:
            return None
        if self.ring is None:
            return self.theirs.index(name) if name in self.theirs and not turns else None
        start = cycle.PLACES.get(name.casefold())
        wanted = None if start is None else (start + turns) % 3
        return self.ring[1].index(wanted) if wanted in self.ring[1] else None

    def their_answer(self, name: str | None) -> int | None:
        """Their action that beats ours of this name."""
        if self.ring is not None:
            return self.their_index(name, turns=1)
        return int(self.scores[self.ours.index(name)].argmin()) if name in self.ours else None
