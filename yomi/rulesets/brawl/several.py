"""Several brawlers on one larger creature. See `yomi.core.melee.Several` for what the methods mean."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from trainer.game import Decision, Side
from yomi.core.melee import Ground, Square
from yomi.core.memo import remembered
from yomi.core.section import Data
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.rulesets.brawl.keys.terrain import neighbours
from yomi.rulesets.brawl.moves import Action, Move, MoveKind, Stance, around
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import State

_STEP, _THROW = "step", "throw"
"""What it can do only once in a turn. Saves hold these words."""
_THROWING = ("throw ", "slam ")
"""How the names of those moves begin."""


class SeveralOnOne:
    def most_brawls(self, keys: Data, opponents: Sequence[Data]) -> int:
        largest = max(Fighter.read(each).rank for each in opponents)
        return 1 + max(Fighter.read(keys).rank - largest, 0)

    def one_pair(self, fight: Brawl, host: Side, used: Collection[str]) -> Brawl:
        return _OnePair(fight, _PairRules(fight.rules, host, used))

    def uses_up(self, action: str, follow_up: str) -> str | None:
        if action == Action.DODGE.word:
            return _STEP
        return _THROW if follow_up.startswith(_THROWING) else None

    def stands(self, before: Square, after: Square, opponent: Square) -> Square:
        """It never follows, which it would have done only if the other had gone out of its reach."""
        return after if opponent == before or neighbours(opponent, before) else before

    def rejoins(self, ground: Ground, taken: Collection[Square], own: Square, host: Square) -> Square | None:
        if neighbours(own, host):
            return own
        free = [each for each in around(host) if each in ground.floor and each not in taken]
        return min(free, key=lambda each: (math.dist(each, own), each not in ground.safe), default=None)


class _PairRules(Rules):
    def __init__(self, rules: Rules, host: Side, used: Collection[str]) -> None:
        vars(self).update(vars(rules))
        self._host, self._used = host, used

    def actions(self, stance: Stance, side: Side) -> tuple[Action, ...]:
        """A dodge stands, though an earlier pair has taken its last square."""
        return tuple(Action)

    def moves(self, stance: Stance, side: Side, action: Action) -> Iterator[Move]:
        used, moves = self._used if side is self._host else (), super().moves(stance, side, action)
        if action is Action.GRAB and _THROW in used:
            return (move for move in moves if move.deed in (MoveKind.WRENCH, MoveKind.NOTHING))
        if action is Action.DODGE and (_STEP in used or action not in super().actions(stance, side)):
            shaken = self._after_step(side, stance._replace(height=0), self._fall(stance), None)
            return (move._replace(stays=True) for move in shaken)
        return moves


class _OnePair(Brawl):
    """It shares the solutions of `whole`, so later exchanges are valued as if the two were alone."""

    def __init__(self, whole: Brawl, rules: _PairRules) -> None:
        vars(self).update(vars(whole))
        self._whole, self.rules = whole, rules
        self._decision = remembered(self._new_decision)

    def _open_decision(self, state: State) -> Decision:
        """A dodge that the whole fight does not have is given that fight's value."""
        decision = super()._open_decision(state)
        if not decision.secret:
            return decision
        payoffs = np.full((len(Action), len(Action)), self._whole.value(state))
        rows, columns = (self._whole.rules.actions(state.position.stance, side) for side in Side)
        payoffs[np.ix_(rows, columns)] = decision.payoffs
        return replace(decision, payoffs=payoffs)
