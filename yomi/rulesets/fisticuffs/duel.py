"""A solved duel, as the `Fight` that the trainer, the table and the page play."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.game import IDLE, Decision, Roll, Roller, Side, Step
from yomi.core.memo import remembered
from yomi.core.progress import Progress, silent
from yomi.core.scene import Scene
from yomi.rulesets.fisticuffs import facts
from yomi.rulesets.fisticuffs.best_play import ERROR
from yomi.rulesets.fisticuffs.outcomes import Effect, applied, effects, rolled
from yomi.rulesets.fisticuffs.rules import (
    ATTACKS,
    INITIATIVE_FACES,
    REPLIES,
    Action,
    Actor,
    Attempt,
    Position,
    Rules,
)
from yomi.rulesets.fisticuffs.scenario import ENOUGH, DuelScenario
from yomi.rulesets.fisticuffs.values import Values
from yomi.rulesets.fisticuffs.words import Words

_ROLL_INITIATIVE = ("roll initiative",)
_REMEMBERED_TURNS = 4_096


class Duel:
    """An open turn is the actor's decision and then, if a defence is possible, the target's.

    A secret turn is one decision for both. Initiative is rolled as soon as a sequence ends.
    """

    interventions = None

    def __init__(self, scenario: DuelScenario, progress: Progress = silent, *, ending: bool = False) -> None:
        """`ending` works out how the duel ends along with its values, which is quicker than afterwards."""
        self.scenario = scenario
        self.rules = Rules(scenario)
        self.values = Values(self.rules, progress)
        self.ending = self.values.ending() if ending or scenario.rules.sequences == ENOUGH else None
        if self.ending:
            self.rules = Rules(scenario.changed({"rules.sequences": self.ending.sequences}))
        self.words = Words(self.rules)
        self.title = scenario.heading
        self.names = scenario.names
        self.sealed = scenario.rules.secret
        self.start = self.rules.start
        self._payoffs = remembered(self._work_out_payoffs, _REMEMBERED_TURNS)
        self._decisions = remembered(self._work_out_decision, _REMEMBERED_TURNS)
        self.values.at(self.start)

    def payoffs(self, state: Position) -> Floats:
        """A's expected score for each of the actor's actions, against `stand` and against `defend`."""
        return self._payoffs(state._replace(announced=None))

    def turn(self, state: Position) -> list[tuple[Attempt, ...]]:
        """As `Rules.turn`, for whoever is to act. Empty if nobody is."""
        actor = self.rules.actor(state)
        return [] if actor is None else self.rules.turn(actor, state.clock, state.holder)

    def value(self, state: Position) -> float:
        decision = self.decision(state) if state.announced else None
        return decision.best.value if decision else self.values.at(state)

    def decision(self, state: Position) -> Decision | None:
        return self._decisions(state)

    def play(self, state: Position, a: int, b: int, roll: Roller) -> Step[Position]:
        actor, turn = self.rules.actor(state), self.turn(state)
        if actor is None:
            return self._next_sequence(Step(state, ""), roll)
        own, reply = (b, a) if actor.side else (a, b)
        moves = next(m for m in turn if m[0].action is state.announced) if state.announced else turn[own]
        if len(moves) > 1 and not state.announced and not self.sealed:
            told = f"{self.words.attempt(moves[0])}."
            return Step(state._replace(announced=moves[0].action), told, seen=told)
        move = moves[-1] if reply else moves[0]
        effect, checks = rolled(self.rules, state, move, lambda *check: roll(self.words.wanted(move, *check)))
        after = applied(self.rules, state, move, effect)
        winner = _winner(move, effect, state) if self._guessing(turn) else None
        story = self.words.story(state, move, effect, checks, after)
        return self._next_sequence(
            Step(after, story, winner, self.words.seen(state, move, effect, after)), roll
        )

    def describe(self, state: Position) -> str:
        return self.words.describe(state)

    def scene(self, state: Position) -> Scene:
        return self.words.scene(state)

    def caveat(self, state: Position) -> str:
        return ""

    def carried_on(self, state: Position) -> None:
        return None

    def facts(self, state: Position) -> Mapping[str, str]:
        return facts.facts(self.rules, state)

    def overrule(self, state: Position, key: str, value: str) -> Position:
        changed = facts.overrule(self.rules, state, key, value)
        self.values.at(changed)  # So that a change that makes the duel too large is refused here.
        return changed

    def dump(self, state: Position) -> dict[str, Any]:
        return facts.dump(state)

    def load(self, data: Mapping[str, Any]) -> Position:
        return facts.load(self.rules, data)

    def _guessing(self, turn: list[tuple[Attempt, ...]]) -> bool:
        return self.sealed and any(len(moves) > 1 for moves in turn)

    def _work_out_decision(self, state: Position) -> Decision | None:
        if self.rules.score(state) is not None:
            return None
        actor, turn = self.rules.actor(state), self.turn(state)
        if actor is None:  # Only an overruled position stops between sequences.
            nothing = np.array([[self.values.at(state)]])
            return Decision(
                (_ROLL_INITIATIVE, _ROLL_INITIATIVE), nothing, ERROR, prompt="The sequence is over"
            )
        payoffs = self.payoffs(state)
        own = tuple(str(moves[0].action) for moves in turn)
        replies: tuple[str, ...] = IDLE
        seen = f"{self.words.name(actor)} acts"
        prompt = f"{seen} on shot {self.rules.shots(state.clock)[actor]}"
        if state.announced:
            row = own.index(state.announced)
            seen, prompt = self.words.attempt(turn[row][0]), self._threat(state, turn[row])
            own, replies, payoffs = IDLE, REPLIES, payoffs[row : row + 1]
        elif self._guessing(turn):
            replies = REPLIES
        else:
            payoffs = (payoffs.max if actor.side else payoffs.min)(axis=1, keepdims=True)
        return Decision(
            (replies, own) if actor.side else (own, replies),
            payoffs.T if actor.side else payoffs,
            ERROR,
            situation=(self.words.situation(state, Side.A), self.words.situation(state, Side.B)),
            prompt=prompt,
            seen=seen,
            labels={
                each: self.words.action(actor, Action(each)) for each in own if each.startswith("special")
            },
        )

    def _work_out_payoffs(self, state: Position) -> Floats:
        self.values.at(state)  # If it is not solved, one solve from here covers all that follows.
        rows = [[self._payoff(state, move) for move in moves] for moves in self.turn(state)]
        payoffs = np.array([(row[0], row[-1]) for row in rows])
        payoffs.flags.writeable = False
        return payoffs

    def _payoff(self, state: Position, move: Attempt) -> float:
        return sum(
            chance * self.values.at(applied(self.rules, state, move, effect))
            for chance, effect in effects(self.rules, state, move)
        )

    def _threat(self, state: Position, moves: tuple[Attempt, ...]) -> str:
        own, target = state.conditions[moves[0].actor.side], state.conditions[moves[0].target]
        passive, active = (self.rules.bands(move, target)[-1].difficulty for move in moves)
        value, defence = self.rules.attack_value(moves[0], own), self.words.defence(moves[-1], target)
        return f"{self.words.attempt(moves[0])}: {value} against {passive}, or {active} with a {defence}"

    def _next_sequence(self, step: Step[Position], roll: Roller) -> Step[Position]:
        """`step`, followed by initiative if it ended a sequence and the duel goes on."""
        state = step.state
        if self.rules.to_act(state.clock) is not None or self.rules.score(state) is not None:
            return step
        faces = dict.fromkeys(INITIATIVE_FACES, 1 / len(INITIATIVE_FACES))
        a, b = (
            roll(Roll(f"{self.words.name(who)}'s initiative", "d6", faces, who.side))
            for who in (Actor.A, Actor.B)
        )
        clock = self.rules.next_sequence(state.clock, a, b)
        story = f"{step.story} {self.words.new_sequence(clock)}".lstrip()
        return Step(
            state._replace(clock=clock), story, step.winner, f"{step.seen} A new sequence starts.".lstrip()
        )


def _winner(move: Attempt, effect: Effect, before: Position) -> Side | None:
    """An attack is won by the attacker if it tells on its target, and otherwise by the target."""
    if move.action not in ATTACKS:
        return move.actor.side if effect.gripped else None
    told = effect.victim is move.target and effect.after != before.conditions[move.target]
    return move.actor.side if told or effect.gripped else move.target
