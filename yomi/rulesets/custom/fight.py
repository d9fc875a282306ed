"""A solved custom game, as the `Fight` that the trainer, the table and the page play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast, get_args

import numpy as np

from solver import solve_zero_sum
from solver.arrays import Floats
from trainer.game import Decision, Roll, Roller, Side, Step
from yomi.core.fields import read_flag, read_whole, read_word
from yomi.core.memo import remembered
from yomi.core.progress import Progress, silent
from yomi.core.scene import Scene
from yomi.errors import InputError, blaming
from yomi.rulesets.custom import words
from yomi.rulesets.custom.rules import WON, Ending, Result, Rules, Stage, State
from yomi.rulesets.custom.scenario import HP, MAX_AMOUNT, CustomScenario, check_known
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
        result = _drawn_result(self.rules, state, picks, roll)
        step = _carry_out(self.rules, state, picks, result, roll)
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
        return _facts(self.rules, state)

    def overrule(self, state: State, key: str, value: str) -> State:
        return _overruled(self.rules, state, key, value)

    def dump(self, state: State) -> dict[str, Any]:
        return _dump_state(self.rules, state)

    def load(self, data: Mapping[str, Any]) -> State:
        return _load_state(self.rules, data)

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


# One turn, with real or random dice


def _drawn_result(rules: Rules, state: State, picks: tuple[str, str], roll: Roller) -> Result:
    """One of a pair's results. Chances that fit a d6, a d20 or a d100 can be rolled by hand."""
    results = rules.results(state.stage, *picks)
    if len(results) == 1:
        return results[0]
    label = " against ".join(picks)
    for sides in (6, 20, 100):
        counts = [each.chance * sides for each in results]
        if all(abs(count - round(count)) < 1e-12 for count in counts):
            faces = [each for each, count in zip(results, counts, strict=True) for _ in range(round(count))]
            chances = dict.fromkeys(range(1, sides + 1), 1 / sides)
            return faces[roll(Roll(f"How {label} turns out", f"d{sides}", chances)) - 1]
    return results[roll(Roll(f"How {label} turns out", "", dict(enumerate(each.chance for each in results))))]


def _carry_out(
    rules: Rules, state: State, picks: tuple[str, str], result: Result, roll: Roller
) -> Step[State]:
    after, changes = state, []
    for gauge, change in result.changes:
        chances = {abs(amount): chance for amount, chance in change.chances.items()}
        label = words.roll_label(rules, gauge, change.sign)
        owner = rules.gauges[gauge].side
        wanted = Roll(label, str(change.dice), chances, owner.other if change.sign < 0 else owner)
        amount = roll(wanted) if len(chances) > 1 else next(iter(chances))
        after = rules.shifted(after, gauge, change.sign * amount)
        if moved := abs(after.levels[gauge] - state.levels[gauge]):
            wounds = rules.has_hp and gauge < len(Side) and change.sign < 0
            changes.append((gauge, change.sign, amount if wounds else moved))
    ending = result.ending or rules.knockout(after.levels)
    if not ending and state.turns == 1:
        ending = "stopped"
    if not ending and (chance := rules.rulings.break_up):
        broken = chance == 1 or roll(Roll("A break-up", "", {0: 1 - chance, 1: chance}))
        ending = "stopped" if broken else ""
    after = State(result.stage, after.levels, max(state.turns - 1, 0), ending)
    # Healing stops at the most hit points, so its amount would tell a player how near that their foe is.
    unhealed = [(gauge, sign, n) for gauge, sign, n in changes if sign < 0 or rules.gauges[gauge].name != HP]
    happened = (
        words.result_words(rules, state.stage, result._replace(ending=ending), each)
        for each in (changes, unhealed)
    )
    story, seen = (words.story(rules, state, picks, each, after) for each in happened)
    return Step(after, story, seen=seen)


# A state as named facts, to be changed by hand, saved and read back


def _facts(rules: Rules, state: State) -> dict[str, str]:
    found = {gauge.key: str(level) for gauge, level in zip(rules.gauges, state.levels, strict=True)}
    found |= {"situation": state.stage.situation, "attacker": state.stage.attacker.key}
    if rules.rulings.turns:
        found["turns"] = str(state.turns)
    return found | {"over": "true" if state.ending else "false"}


def _overruled(rules: Rules, state: State, key: str, value: str) -> State:
    """`state` with one fact changed. Hit points and counters may be given as a change: +3, or -2."""
    known, key = _facts(rules, state), key.strip()
    key = key if key in known else next((each for each in known if each.casefold() == key.casefold()), key)
    check_known(key, known, "something to change here", key[:80], "change the file")
    with blaming(key=key):
        changed = _changed(rules, state, key, value.strip())
    if changed.ending == state.ending and state.ending == _forced_ending(rules, state):
        changed = changed._replace(ending="")
    forced = _forced_ending(rules, changed)
    if forced and key == "over" and not read_flag(value):
        mend = "turns" if forced == "stopped" else "hit points"
        raise InputError(f"cannot be false with no {mend} left. Give some first.", key=key)
    return changed._replace(ending=changed.ending or forced)


def _forced_ending(rules: Rules, state: State) -> Ending:
    return rules.knockout(state.levels) or ("stopped" if rules.rulings.turns and not state.turns else "")


def _changed(rules: Rules, state: State, key: str, value: str) -> State:
    if key == "over":
        return state._replace(ending=(state.ending or "stopped") if read_flag(value) else "")
    if key == "turns":
        return state._replace(turns=read_whole(value, 0, MAX_AMOUNT))
    if key == "attacker":
        return state._replace(stage=state.stage._replace(attacker=Side.of(read_word(value, ("a", "b")))))
    if key == "situation":
        check_known(value, rules.scenario.situations, "a situation", key, "add it to the file")
        return state._replace(stage=state.stage._replace(situation=value))
    gauge = [each.key for each in rules.gauges].index(key)
    if value.startswith(("+", "-", "−")):
        return rules.shifted(state, gauge, read_whole(value, -MAX_AMOUNT, MAX_AMOUNT))
    return state.at(gauge, read_whole(value, 0, rules.gauges[gauge].most))


def _dump_state(rules: Rules, state: State) -> dict[str, Any]:
    return {key: value for key, value in _facts(rules, state).items() if key != "over"} | {
        "ending": state.ending
    }


def _load_state(rules: Rules, data: Mapping[str, Any]) -> State:
    state = rules.start
    keys = _dump_state(rules, state).keys()
    if not isinstance(data, Mapping) or data.keys() != keys or data["ending"] not in get_args(Ending):
        raise InputError("is not a state of this game.")
    for key in keys - {"ending"}:
        state = _changed(rules, state, key, str(data[key]))
    return state._replace(ending=cast(Ending, data["ending"]) or _forced_ending(rules, state))
