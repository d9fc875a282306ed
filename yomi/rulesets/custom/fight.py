"""A solved custom game, as the `Fight` that the trainer, the table and the page play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solver import solve_zero_sum
from solver.arrays import Floats
from trainer.game import Decision, Roller, Side, Step
from yomi.core.memo import remembered
from yomi.core.progress import Progress, silent
from yomi.core.scene import Scene
from yomi.rulesets.custom import overrule, play, words
from yomi.rulesets.custom.keys.scenario import CustomScenario
from yomi.rulesets.custom.rules import WON, Result, Rules, Stage, State
from yomi.rulesets.custom.solution import Solution, solution_for, tie_margin

_SOLUTIONS_HELD = 3
_DECISIONS_HELD = 8_192
_CLEAR_GAIN = 0.05
"""Of the range of a turn's payoffs: the least gain that clearly helps one side."""
_CHIP = 0.25
"""Of a turn's hardest hit: anything less is light."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StagedDecision(Decision):
    stage: Stage


class CustomGame:
    """Get one from `CustomScenario.solve`. See `yomi.core.protocol.Fight` for what the methods mean."""

    interventions = None

    def __init__(self, scenario: CustomScenario, progress: Progress = silent, *, keep: bool = True) -> None:
        self.scenario, self.title, self.names = scenario, scenario.heading, scenario.names
        self.rules = Rules(scenario)
        self.start = self.rules.start
        self.progress, self._keep = progress, keep
        self._solutions = [solution_for(self.rules, self.start, progress, keep=keep)]
        self._decision = remembered(self._new_decision, _DECISIONS_HELD)
        situations = (scenario.situations[stage.situation] for stage in self._solutions[0].space.stages)
        self.sealed = any(len(each.attacker) > 1 and len(each.defender) > 1 for each in situations)

    def solved(self, state: State) -> Solution | None:
        return next((each for each in self._solutions if each.serves(state)), None)

    def solution(self, state: State) -> Solution:
        """A solution that serves `state`, solving afresh if none at hand does. The start's is always held."""
        found = self.solved(state)
        if found is None:
            found = solution_for(self.rules, state, self.progress, keep=self._keep)
            first, *later = self._solutions
            self._solutions = [first, *later[2 - _SOLUTIONS_HELD :], found]
        return found

    def decision(self, state: State) -> Decision | None:
        return None if state.ending else self._decision(state)

    def value(self, state: State) -> float:
        return self.rules.score(state) if state.ending else self._decision(state).best.value

    def play(self, state: State, a: int, b: int, roll: Roller) -> Step[State]:
        decision = self._decision(state)
        picks = decision.actions[Side.A][a], decision.actions[Side.B][b]
        result = play.draw(self.rules, state, picks, roll)
        step = play.carry_out(self.rules, state, picks, result, roll)
        if decision.wins is None:
            return step
        winner, chances = self._hurts_less(result), decision.wins[:, a, b]
        if chances.max() > 1 - 1e-9:
            winner = Side(int(chances.argmax()))
        return replace(step, winner=winner if chances.any() else None)

    def describe(self, state: State) -> str:
        return words.describe(self.rules, state)

    def scene(self, state: State) -> Scene:
        return words.scene(self.rules, state)

    def caveat(self, state: State) -> str:
        return ""

    def carried_on(self, state: State) -> State | None:
        broken_up = state.ending == "stopped" and (state.turns or not self.rules.rulings.turns)
        return state._replace(ending="") if broken_up else None

    def facts(self, state: State) -> Mapping[str, str]:
        return overrule.facts(self.rules, state)

    def overrule(self, state: State, key: str, value: str) -> State:
        return overrule.overrule(self.rules, state, key, value)

    def dump(self, state: State) -> dict[str, Any]:
        return overrule.dump_state(self.rules, state)

    def load(self, data: Mapping[str, Any]) -> State:
        return overrule.load_state(self.rules, data)

    def _new_decision(self, state: State) -> Decision:
        rules, solution = self.rules, self.solution(state)
        rows, columns = (rules.offered(state, side) for side in Side)
        payoffs = solution.payoffs(state)
        return StagedDecision(
            (rows, columns),
            payoffs,
            tie_margin(rules, solution.error),
            situation=(words.situation(rules, state, Side.A), words.situation(rules, state, Side.B)),
            stage=state.stage,
            prompt=words.prompt(rules, state.stage),
            wins=self._wins(state.stage, rows, columns, payoffs) if min(payoffs.shape) > 1 else None,
        )

    def _wins(self, stage: Stage, rows: Sequence[str], columns: Sequence[str], payoffs: Floats) -> Floats:
        """What beats what. Where nobody is hurt, unlike moves go to the side that they clearly help.

        Chip damage is no victory: nobody wins a pair whose only hits are light and set back their dealer.
        """
        wins, hits = np.zeros((len(Side), *payoffs.shape)), np.zeros(payoffs.shape)
        for a, b in np.ndindex(payoffs.shape):
            for result in self.rules.results(stage, rows[a], columns[b]):
                if (winner := self._hurts_less(result)) is not None:
                    wins[winner, a, b] += result.chance
                    hits[a, b] = max(float(hits[a, b]), np.inf if result.ending else abs(self._lead(result)))
        light = hits < _CHIP * hits[np.isfinite(hits)].max(initial=0)
        gains, clear = payoffs - solve_zero_sum(payoffs).value, max(_CLEAR_GAIN * np.ptp(payoffs), 1e-5)
        for a, b in np.argwhere(abs(gains) > clear).tolist():
            helped = Side(int(gains[a, b] < 0))
            if not hits[a, b] and rows[a] != columns[b]:
                wins[helped, a, b] = 1.0
            elif light[a, b] and not wins[helped, a, b]:
                wins[helped.other, a, b] = 0.0
        return wins

    def _hurts_less(self, result: Result) -> Side | None:
        if result.ending:
            return Side(WON.index(result.ending)) if result.ending in WON else None
        lead = self._lead(result)
        return Side(lead < 0) if abs(lead) > 1e-9 else None

    def _lead(self, result: Result) -> float:
        """How much more damage B takes than A."""
        return self.rules.damage(result, Side.B) - self.rules.damage(result, Side.A)
