"""What advice and cards say of a custom game in its own terms."""

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from yomi.core.coaching import Bent, Coach, Look
from yomi.rulesets.custom import words
from yomi.rulesets.custom.fight import CustomGame, StagedDecision
from yomi.rulesets.custom.rules import State
from yomi.rulesets.custom.scenario import MAX_AMOUNT


class CustomCoach(Coach[State]):
    fight: CustomGame

    def look(self, state: State) -> Look:
        """A counter shows only by the moves that it bars, or a card would have a row for every level."""
        rules, names = self.fight.rules, self.fight.names
        barred = (
            f"{names[side]} cannot {move.name}"
            for side in Side
            for move in rules.moves(state.stage, side)
            if move.name not in rules.offered(state, side)
        )
        a, b = (self._health(state, side) for side in Side)
        return Look((*filter(None, [words.stage_words(rules, state.stage)]), *barred), (a, b))

    def _health(self, state: State, side: Side) -> str:
        rules = self.fight.rules
        third = rules.gauges[side].most // 3 if rules.has_hp else 0
        if not third:
            return ""
        band = f"{third + 1}+" if state.levels[side] > third else f"1-{third}"
        return f"{self.fight.names[side]} {band} hp"

    def hp_lost(self, state: State) -> tuple[int, int]:
        if not self.fight.rules.has_hp:
            return 0, 0
        a, b = (max(self.fight.start.levels[side] - state.levels[side], 0) for side in Side)
        return a, b

    def liked(self, decision: Decision, side: Side, bent: Bent) -> Floats:
        """The bold like the move that hurts most. Baiting a reply that needs a counter is too subtle."""
        if bent != "bold" or not isinstance(decision, StagedDecision):
            return super().liked(decision, side, bent)
        rules, stage = self.fight.rules, decision.stage
        replies = [move.name for move in rules.moves(stage, side.other) if not any(move.needs.values())]
        harms = np.zeros(len(decision.actions[side]))
        for k, move in enumerate(decision.actions[side]):
            for result in rules.results_of(stage, side, move, replies):
                outright = MAX_AMOUNT if result.ending == side.key else 0
                harms[k] += result.chance * max(outright, rules.damage(result, side.other))
        if not harms.any():
            return super().liked(decision, side, bent)
        return np.asarray(harms == harms.max(), np.float64)

    def answers(self, state: State) -> bool:
        return False

    def at_hand(self, state: State) -> bool:
        return bool(state.ending or self.fight.solved(state))
