"""Advice on a duel, in the duel's own terms."""

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.wording import capital
from yomi.core.coaching import Bent, Coach, Look, Wish
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.duel import Duel
from yomi.rulesets.fisticuffs.odds import lines
from yomi.rulesets.fisticuffs.rules import Position

_LIKED = {"bold": ("strike", "special", "stand"), "wary": ("defend", "escape", "special_escape", "wait")}


class DuelCoach(Coach[Position]):
    fight: Duel

    def chooser(self, state: Position, side: Side) -> str:
        actor = self.fight.rules.actor(state)
        if actor is None or actor.side is not side:
            return super().chooser(state, side)
        return self.fight.words.name(actor)

    def odds(self, state: Position, side: Side, action: int) -> str:
        name, actor = self.decision(state).actions[side][action], self.fight.rules.actor(state)
        for line in () if actor is None else lines(self.fight.rules, state, actor):
            if line.action == name:
                undefended = ", undefended" if line.defended else ""
                return f"{capital(line.label)} ({line.passive.roll}{undefended}) {line.passive.summary}."
        return ""

    def answers(self, state: Position) -> bool:
        return state.announced is not None

    def is_exchange(self, state: Position) -> bool:
        return state.announced is None

    def liked(self, decision: Decision, side: Side, bent: Bent) -> Floats:
        return np.array([action in _LIKED[bent] for action in decision.actions[side]], np.float64)

    def wish(self, side: Side, motive: str) -> Wish[Position]:
        raise InputError("is for brawls only. In Fisticuffs, set rules.aim instead.", key="motive")

    def look(self, state: Position) -> Look:
        """Without the shot, which would give nearly every turn a row of its own."""
        actor = self.fight.words.name(self.fight.turn(state)[0][0].actor)
        _, *seen = super().look(state).circumstances
        return Look((f"{actor} acts", *(tag for tag in seen if not tag.endswith(("winning", "losing")))))
