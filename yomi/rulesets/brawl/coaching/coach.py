"""Advice on a brawl, in the brawl's own terms."""

from collections.abc import Mapping

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from yomi.core.coaching import Bent, Coach, Look
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.coaching import allies, looks
from yomi.rulesets.brawl.coaching.motives import BrawlWish
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.moves import Deed, Move
from yomi.rulesets.brawl.position import Action
from yomi.rulesets.brawl.state import State

_LIKED = {"bold": Action.PUNCH.word, "wary": Action.DODGE.word}
_ROUTINE = (Deed.PUNCH, Deed.STEP, Deed.TRICK, Deed.THROW, Deed.WRENCH, Deed.NOTHING)
"""Deeds that are not worth naming as a threat."""


class BrawlCoach(Coach[State]):
    def __init__(self, brawl: Brawl) -> None:
        super().__init__(brawl)
        self._brawl, self._rules = brawl, brawl.rules

    def chooser(self, state: State, side: Side) -> str:
        return super().chooser(state, side) if state.ally is None else self._rules.shots[state.ally].name

    def then(self, state: State, side: Side, action: int, *, anywhere: bool = False) -> str:
        if not self.decision(state).secret:
            return ""
        move = self._best(state, side, action)
        if anywhere:
            return looks.anywhere(self._rules, state.position, side, move)
        return words.with_dice(words.advised(self._rules, side, move), move)

    def threat(self, state: State, side: Side, action: int) -> str:
        move = self._best(state, side, action)
        routine = move.deed in _ROUTINE or move.catch == 1
        return "" if routine else words.advised(self._rules, side, move)

    def tie_ground(self, state: State, action: int, side: Side) -> str:
        stance = state.position.stance
        return words.tie_ground(self._rules, self._rules.actions(stance, side)[action], stance.height)

    def odds(self, state: State, side: Side, action: int) -> str:
        return "" if state.ally is None else f"{self.decision(state).prompt}."

    def best(self, state: State, side: Side) -> int:
        return super().best(state, side) if state.ally is None else int(not allies.shoots(self._brawl, state))

    def aside(self, state: State, side: Side) -> str:
        return allies.orders_now(self._brawl, state, side) if self.decision(state).secret else ""

    def liked(self, decision: Decision, side: Side, bent: Bent) -> Floats:
        return np.array([action == _LIKED[bent] for action in decision.actions[side]], np.float64)

    def wish(self, side: Side, motive: str) -> BrawlWish:
        return BrawlWish(self._brawl, side, motive)

    def look(self, state: State) -> Look:
        return looks.look(self._rules, state.position)

    def briefing(self) -> list[str]:
        pairs = zip(Side, self._brawl.names, self._rules.fighters, strict=True)
        return [
            *(f"{side.name} {name}: {each.summary()}" for side, name, each in pairs),
            looks.ties(self._rules),
        ]

    def standing_orders(self, visits: Mapping[State, int]) -> list[str]:
        return allies.standing_orders(self._brawl, visits)

    def climbing(self, state: State) -> bool:
        return state.position.stance.height > 0

    def winner(self, state: State) -> Side | None:
        return state.ending.loser.other if state.ending and state.ending.loser is not None else None

    def hp_lost(self, state: State) -> tuple[int, int]:
        start, now = self._brawl.start.position.hp, state.position.hp
        return start[0] - now[0], start[1] - now[1]

    def at_hand(self, state: State) -> bool:
        return bool(state.ending) or self._brawl.solution(self._brawl.start.position).serves(state.position)

    def _best(self, state: State, side: Side, action: int) -> Move:
        position = state.position
        return self._brawl.best_move(position, side, self._rules.actions(position.stance, side)[action])
