"""Positions to ask about."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from trainer.arena import Arena
from trainer.drills.words import Teller
from trainer.game import Decision, Side, draw, random_roller
from trainer.matrix import MatrixGame

_WALKS, _WALK = 12, 12
_VARIED = 4
"""How many of a matrix's actions get their stakes raised."""


@dataclass(frozen=True)
class Spot:
    """A position at which the player on `side` has a choice."""

    arena: Arena
    state: Any
    decision: Decision
    side: Side
    setting: str
    teller: Teller | None = None

    @classmethod
    def in_fight(
        cls, arena: Arena, state: Any, decision: Decision, side: Side, teller: Teller | None
    ) -> Self:
        setting = f"You are {arena.game.names[side]}. {arena.game.describe(state)}."
        return cls(arena, state, decision, side, setting, teller)


def spots(arena: Arena, side: Side, rng: np.random.Generator, teller: Teller | None = None) -> list[Spot]:
    """Positions to ask about, in random order: those of some short bouts, or variations on a matrix."""
    if isinstance(arena.game, MatrixGame):
        found = _variations(arena, arena.game, side)
    else:
        game, roll, states = arena.game, random_roller(rng), {}
        for _ in range(_WALKS):
            state = game.start
            for _ in range(_WALK):
                if (decision := game.decision(state)) is None:
                    break
                states[state] = decision
                a, b = (draw(decision.plan(each).mix, rng) for each in Side)
                state = game.play(state, a, b, roll).state
        found = [
            Spot.in_fight(arena, state, decision, side, teller)
            for state, decision in states.items()
            if len(decision.actions[side]) > 1
        ]
    return [found[i] for i in rng.permutation(len(found))]


def _variations(arena: Arena, game: MatrixGame, side: Side) -> list[Spot]:
    """One round as it is, and with one action's winning rounds worth more."""
    variants = {f"One round of {game.title}.": game.payoffs}
    for index, action in enumerate(game.actions[side][:_VARIED]):
        for factor, word in ((2, "double"), (3, "triple")):
            raised = np.zeros(game.payoffs.shape, dtype=np.bool_)
            for each in Side:
                if game.actions[each][index : index + 1] == (action,):
                    wins = each.sign * (game.payoffs - game.par) > 1e-9
                    own = np.indices(wins.shape)[each] == index
                    raised |= wins & own
            if raised.any() and game.total == 0 and abs(game.par) < 1e-9:
                words = f"One round of {game.title}, but a win with {action} pays {word}."
                variants[words] = np.where(raised, factor * game.payoffs, game.payoffs)
    found = []
    for words, payoffs in variants.items():
        decision = Decision(game.actions, payoffs, total=game.total)
        found.append(Spot(arena, game.start, decision, side, words))
    return found
