"""A solved brawl, as the `Fight` that the trainer, the table and the page play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from trainer.arena import Secret
from trainer.game import IDLE, Decision, Roller, Side, Step
from yomi.core.memo import remembered
from yomi.core.progress import Progress, silent
from yomi.core.scene import Scene
from yomi.rulesets.brawl import scene, words
from yomi.rulesets.brawl.hidden import decisions, lore, reading
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.hidden.solve import HiddenSolutions, Patience
from yomi.rulesets.brawl.interventions import BrawlInterventions
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import Action, Move, Position, telltale
from yomi.rulesets.brawl.play import act, contest, fire, followed, go_on, openly
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.ahead import Solutions
from yomi.rulesets.brawl.solving.solution import Solution
from yomi.rulesets.brawl.state import State, dump_state, facts, load_state, overrule, resumed

SHOT_ORDERS: tuple[str, ...] = ("shoot", "hold fire")

_DECISIONS_HELD = 8_192


class Brawl:
    """Get one from `BrawlScenario.solve`. See `yomi.core.protocol.Fight` for what the methods mean."""

    sealed = True

    def __init__(
        self,
        scenario: BrawlScenario,
        progress: Progress = silent,
        *,
        exact: bool = False,
        keep: bool = True,
        patience: Patience = "quick",
    ) -> None:
        """Without `keep`, nothing is cached: trial variants would push out the fights that get played.

        `patience` is for a hidden fighter. A better answer is taken if it is in the cache.
        """
        self.scenario = scenario
        self.title = scenario.heading
        self.names = scenario.names
        self.rules = Rules(scenario)
        self.start = State(self.rules.start)
        self.progress = progress
        """Hears of every solve, including those that a later state calls for."""
        self._solutions = (
            HiddenSolutions(self.rules, patience, keep=keep)
            if self.rules.doubts
            else Solutions(self.rules, exact=exact, keep=keep)
        )
        self._decision = remembered(self._new_decision, _DECISIONS_HELD)
        self._blind: dict[Side, Brawl] = {}
        if patience != "glance":
            self.solution(self.start.position)

    def solution(self, position: Position) -> Solution | HiddenSolution:
        """A solution that serves `position`, solving afresh if none at hand does."""
        return self._solutions.at(position, self.progress)

    def prepare(self, state: State) -> None:
        if not state.ending:
            for brawl in (self, *self._blind.values()):
                brawl._solutions.prepare(state.position)

    def decision(self, state: State) -> Decision | None:
        return None if state.ending else self._decision(state)

    def value(self, state: State) -> float:
        if state.ending is None:
            return self._decision(state).best.value
        if state.ending.loser is not None:
            return float(state.ending.loser is Side.B)
        return self.rules.break_up_score(state.position.gear, state.position.hp)

    def play(self, state: State, a: int, b: int, roll: Roller) -> Step[State]:
        position, rules = state.position, self.rules
        if state.ally is not None:
            shot = rules.shots[state.ally]
            held = openly(State(position), f"{shot.name} holds fire")
            return go_on(
                rules, held if (a, b)[shot.side] else fire(rules, position, shot, roll), roll, state.ally + 1
            )
        if state.won:
            winner, action = state.won
            move = rules.options(position, winner, action)[(a, b)[winner]]
            return go_on(rules, act(rules, position, winner, move, roll), roll)
        opening = self.contest(position, a, b, roll)
        position = opening.state.position
        if opening.state.won is None:
            return go_on(rules, opening, roll)
        options = rules.options(position, *opening.state.won)
        if len(options) > 1:
            return opening
        step = go_on(rules, act(rules, position, opening.state.won[0], options[0], roll), roll)
        return followed(replace(opening, state=step.state), f" {step.story}", f" {step.seen}")

    def contest(
        self, position: Position, a: int, b: int, roll: Roller, winner: Side | None = None
    ) -> Step[State]:
        """An exchange as far as who wins it."""
        if solution := self.hidden(position):
            return lore.contest(self.rules, solution, position, (a, b), roll, winner)
        return contest(self.rules, position, a, b, roll, winner)

    def hidden(self, position: Position) -> HiddenSolution | None:
        """The solution, if some tie is hidden."""
        return (
            self._solutions.at(position, self.progress)
            if isinstance(self._solutions, HiddenSolutions)
            else None
        )

    def blind(self, side: Side) -> "Brawl":
        """This brawl for a `side` that cannot see the other's scores. It is solved when first asked."""
        if side not in self._blind:
            hidden = self.scenario.changed({f"{side.other.key}.hidden": True})
            self._blind[side] = Brawl(hidden, keep=False, patience="glance")
        return self._blind[side]

    def dealt(self, roll: Roller, *, afresh: bool = False) -> State:
        return State(lore.dealt(self.rules, self.start.position, roll, afresh=afresh))

    def secret(self, state: State, side: Side) -> Secret | None:
        solution = self.hidden(self.start.position) if self.rules.hidden is side.other else None
        return reading.secret(solution, state.position) if solution else None

    def best_move(self, position: Position, side: Side, action: Action) -> Move:
        """What `side` should do after winning with `action`."""
        solution = self.solution(position)
        if isinstance(solution, HiddenSolution):
            return solution.best_move(position, side, action)
        return solution.best(position, side, action)[0]

    def describe(self, state: State) -> str:
        return scene.describe(self.rules, state)

    def scene(self, state: State) -> Scene:
        solution = None if state.ending else self.hidden(state.position)
        learned = (reading.learned(self.rules, state.position, each) for each in (solution, None))
        return scene.scene(self.rules, state, self.caveat(state), *learned)

    def caveat(self, state: State) -> str:
        return "" if state.ending else self.solution(state.position).caveat

    def carried_on(self, state: State) -> State | None:
        return resumed(self.rules, state) if state.ending and state.ending.reason == "interrupted" else None

    @property
    def interventions(self) -> BrawlInterventions:
        return BrawlInterventions(self.rules, self.solution, self.value, self.contest)

    def facts(self, state: State) -> Mapping[str, str]:
        return facts(self.rules, state)

    def overrule(self, state: State, key: str, value: str) -> State:
        return overrule(self.rules, state, key, value)

    def dump(self, state: State) -> dict[str, Any]:
        return dump_state(self.rules, state)

    def load(self, data: Mapping[str, Any]) -> State:
        return load_state(self.rules, data)

    def _new_decision(self, state: State) -> Decision:
        decision, solution = self._open_decision(state), self.hidden(state.position)
        return decisions.sided(self.rules, solution, state, decision) if solution else decision

    def _open_decision(self, state: State) -> Decision:
        position, rules = state.position, self.rules
        solution = self.solution(position)
        a, b = (scene.situation(rules, position, side) for side in Side)
        decision = partial(Decision, error=solution.error, situation=(a, b))
        if state.ally is not None:
            shot = rules.shots[state.ally]
            side, prompt, orders = shot.side, words.shot_prompt(rules, shot), SHOT_ORDERS
            seen, withheld = f"{shot.name} can shoot at {self.names[side.other]}", frozenset[str]()
            worths: Sequence[float] = solution.shot_choice(position, state.ally)
        elif state.won:
            side, action = state.won
            options, prompt = (
                rules.options(position, side, action),
                f"{self.names[side]} wins the exchange with a {action.word}",
            )
            orders = tuple(words.order(rules, side, move) for move in options)
            seen, withheld = prompt, frozenset(words.order(rules, side, move) for move in telltale(options))
            worths = [solution.worth(position, side, move) for move in options]
        else:
            rows, columns = (
                tuple(each.word for each in rules.actions(position.stance, side)) for side in Side
            )
            return decision((rows, columns), solution.payoffs(position), wins=rules.wins(position.stance))
        actions, payoffs = (
            ((IDLE, orders), np.array([worths])) if side else ((orders, IDLE), np.c_[list(worths)])
        )
        return decision(actions, payoffs, prompt=prompt, follow_up=True, seen=seen, withheld=withheld)
