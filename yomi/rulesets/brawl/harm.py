"""What blows take off the fighters, for the solver and for live play."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from solver.attrition.game import Loss
from trainer.game import Side
from yomi.rulesets.brawl.moves import Blow, Move, Shot

PLUNGE = 2**20
"""Stands for going into a drop, among amounts of damage. It is more than anyone can take."""


class Guard(NamedTuple):
    """What lessens the damage of one action or attack."""

    soak: int = 0
    resists: bool = False

    def unsoaked(self, rolled: int) -> int:
        return max(rolled - self.soak, 0)

    def felt(self, rolled: int) -> int:
        return self.unsoaked(rolled) // (2 if self.resists else 1)


class Bodies(NamedTuple):
    """How the two fighters take damage. Pairs are indexed by `Side`."""

    full: tuple[int, int]
    limit: tuple[int, int]
    """The hit points at which each has lost."""
    guards: tuple[Guard, Guard]

    def guard(self, side: Side, blows: Iterable[Blow] = ()) -> Guard:
        """What `side` has against the blows of one action or attack."""
        guard = self.guards[side]
        return guard if any(b.soakable and b.victim == side for b in blows) else guard._replace(soak=0)

    def stamina(self, hp: Sequence[int]) -> tuple[int, int]:
        """The damage that would make each lose."""
        return hp[0] - self.limit[0], hp[1] - self.limit[1]

    def beaten(self, hp: Sequence[int], first: Side = Side.A) -> Side | None:
        """Who has lost at these hit points; `first` if both have."""
        return next((side for side in (first, first.other) if hp[side] <= self.limit[side]), None)

    def loss(self, move: Move, actor: Side) -> Loss:
        """The joint distribution of a move's damage to A and B. If both go out, `actor` has lost."""
        return self.loss_of(move.blows, actor, move.teetering(actor) if move.catch else None, move.catch)

    def loss_of(
        self, blows: tuple[Blow, ...], actor: Side, teetering: Side | None = None, catch: float = 1.0
    ) -> Loss:
        landed = _loss(self, blows, actor)
        if teetering is None:
            return landed
        plunge = Loss([(0, PLUNGE) if teetering else (PLUNGE, 0)], [1.0], landed.both_out)
        return _blend([(catch, landed), (1 - catch, plunge)])

    def shot_loss(self, shot: Shot) -> Loss:
        hit, miss = (self.loss_of((shot.blow(hits),), shot.side) for hits in (True, False))
        return _blend([(shot.hit, hit), (1 - shot.hit, miss)])


@lru_cache(maxsize=4_096)
def _loss(bodies: Bodies, blows: tuple[Blow, ...], actor: Side) -> Loss:
    a, b = (_damage(bodies, side, blows) for side in Side)
    taken = tuple((x, y) for x in a for y in b)
    return Loss(taken, tuple(p * q for p in a.values() for q in b.values()), float(actor is Side.B))


def _damage(bodies: Bodies, side: Side, blows: tuple[Blow, ...]) -> dict[int, float]:
    total, most, guard = np.ones(1), bodies.full[side], bodies.guard(side, blows)
    for dice in (blow.dice for blow in blows if blow.victim == side):
        chances = np.zeros(max(dice.chances) + 1)
        chances[list(dice.chances)] = [float(chance) for chance in dice.chances.values()]
        total = np.convolve(total, chances)
    amounts = [min(guard.felt(rolled), most) for rolled in range(len(total))]
    return {
        amount: chance for amount, chance in enumerate(np.bincount(amounts, total).tolist()) if chance > 0
    }


def _blend(parts: Iterable[tuple[float, Loss]]) -> Loss:
    chances: dict[tuple[int, ...], float] = {}
    for share, loss in parts:
        for taken, chance in zip(loss.taken, loss.chance, strict=True):
            if share:
                chances[tuple(taken)] = chances.get(tuple(taken), 0.0) + share * chance
    return Loss(tuple(chances), tuple(chances.values()), loss.both_out)
