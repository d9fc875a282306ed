"""A decision as the Reader sees it from its side."""

from functools import cached_property, lru_cache

import numpy as np

from solver import solve_zero_sum
from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.reader import cycle


class Perspective:
    """Ours means the Reader's, and theirs the other player's."""

    def __init__(self, decision: Decision, side: Side, known: dict[str, int]) -> None:
        """`known` has each name's place in its ring so far, which a change of menu must not shift."""
        self.decision, self.side = decision, side
        self.ours, self.theirs = decision.actions[side], decision.actions[side.other]
        self.our_tags, self.their_tags = decision.situation[side], decision.situation[side.other]
        self.scores = decision.scores(side)
        self.ring: cycle.Places | None = None
        """Where our actions and theirs stand in a ring, if they do."""
        self._known = known
        if places := cycle.places(decision):
            names = [name.casefold() for name in self.ours + self.theirs]
            found = dict(zip(names, places[side] + places[side.other], strict=True))
            turn = next((known[name] - place for name, place in found.items() if name in known), 0)
            known |= {name: (place + turn) % 3 for name, place in found.items()}
            turned = [known[name] for name in names]
            self.ring = turned[: len(self.ours)], turned[len(self.ours) :]

    @cached_property
    def best(self) -> tuple[Floats, Floats]:
        """Our best mix and theirs."""
        if max(self.scores.shape) <= 3:
            return self.decision.plan(self.side).mix, self.decision.plan(self.side.other).mix
        shape_of_game = ((self.scores - self.scores.min()) / self._unit).round(9)
        return _optimal_mixes(shape_of_game.tobytes(), len(self.ours))

    def edge(self, own: int, other: int) -> float:
        """What `own` gains over best play against `other`, in halves of the range of the payoffs."""
        scores = self.scores[:, other]
        return float(scores[own] - self.best[0].dot(scores)) / self._unit

    @cached_property
    def _unit(self) -> float:
        cells = self.scores.ravel().tolist()
        return float(max(cells) - min(cells)) / 2 or 1.0

    def their_index(self, name: str | None, turns: int = 0) -> int | None:
        """Their action with this name, or the one that many places further round the ring."""
        if name is None:
            return None
        if self.ring is None:
            return self.theirs.index(name) if name in self.theirs and not turns else None
        start = self._known.get(name.casefold())
        wanted = None if start is None else (start + turns) % 3
        return self.ring[1].index(wanted) if wanted in self.ring[1] else None

    def their_answer(self, name: str | None) -> int | None:
        """Their action that beats ours of this name."""
        if self.ring is not None:
            return self.their_index(name, turns=1)
        return int(self.scores[self.ours.index(name)].argmin()) if name in self.ours else None


@lru_cache(maxsize=16)
def _optimal_mixes(cells: bytes, rows: int) -> tuple[Floats, Floats]:
    """In a large game a full recommendation is too slow to make for every exchange of a long history."""
    solved = solve_zero_sum(np.frombuffer(cells).reshape(rows, -1))
    return solved.row, solved.column
