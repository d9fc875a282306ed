"""Everything that `yomi solve` says about one exchange of a brawl: the mixes, and the reasons for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solver.matrix.three import SAME_MIX
from trainer.game import Decision, Side
from trainer.wording import counted, listed, percent
from yomi.core.answer import Answer, Matrix, Mix, Outlook, in_ten, rulings_line
from yomi.core.d20 import FACES, face_counts, table_line
from yomi.core.scale import SMALL, Scale
from yomi.core.scene import Scene
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.keys.scenario import Rulings
from yomi.rulesets.brawl.moves import Action, Move, Position
from yomi.rulesets.brawl.outlook import outlook
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.solution import Solution
from yomi.rulesets.brawl.stalemate import Stalemate, ending_settings, find_stalemate, possible_stall
from yomi.rulesets.brawl.state import State

_SCORE_MEANING = "1 is a win, 0 a loss, and an unfinished brawl falls between. It is not a chance of winning."

_VERBS = {action.word: words.third_person(action.word) for action in Action}
_NOTICEABLE = 0.01
_WIDE_CHOICE = 0.1
"""Safe mixes are worth mentioning if some move's share can differ by this much."""


@dataclass(frozen=True)
class BrawlReport:
    """Pairs are indexed by `Side`."""

    title: str
    names: tuple[str, str]
    fighters: tuple[str, ...]
    scene: Scene
    ties: str
    rulings: list[str]
    """Those that differ from the defaults."""
    warnings: list[str]
    decision: Decision
    follow_ups: tuple[dict[str, str], ...]
    """What to do after winning with each action."""
    cells: list[list[str]]
    """What happens for each pair of actions."""
    outlook: Outlook | None
    reasons: list[str]
    stalemate: Stalemate | None
    caveat: str
    """Empty unless the answer is approximate."""
    error_estimate: float
    """How far the value is likely to be out, at most. Unlike `error`, it is not proven if approximate."""
    chance: bool
    """Whether the value is A's chance of winning."""
    allies: list[str]
    mend: dict[str, object]
    """If most fights go unfinished, the settings that would end them."""

    @property
    def value(self) -> float:
        """A's expected score with best play."""
        return self.decision.best.value

    @property
    def error(self) -> float:
        """A proven bound on the value's error. For an approximate answer, only that scores are 0 to 1."""
        return max(self.value, 1 - self.value) if self.caveat else self.decision.error

    @property
    def mix(self) -> dict[str, dict[str, float]]:
        """How often "a" and "b" should use each action."""
        actions, plan = self.decision.actions, self.decision.plan
        return {side.key: dict(zip(actions[side], plan(side).mix.tolist(), strict=True)) for side in Side}

    @property
    def d20(self) -> dict[str, str]:
        """The same as tables to roll on."""
        return {key: table_line(list(mix), mix.values()) for key, mix in self.mix.items()}

    def answer(self) -> Answer:
        names, mix = self.names, self.mix
        outlook = self.outlook.given(self.value) if self.outlook and self.chance else self.outlook
        plain = f"{names[0]} wins {in_ten(self.value)}." if self.chance else ""
        return Answer(
            self.title,
            names,
            self.value,
            outlook.sentence(names) if outlook else plain,
            [Mix(names[side], side, mix[side.key], self.follow_ups[side]) for side in Side],
            self.reasons,
            self.scene,
            self.fighters,
            [self.ties, *self.allies, *rulings_line(self.rulings)],
            self.chance,
            "" if self.chance else _SCORE_MEANING,
            caveat=self.caveat,
            warnings=self.warnings,
            outlook=outlook,
            mend=self.mend,
            matrix=Matrix(self.decision.actions, self.decision.payoffs.tolist(), self.cells),
        )

    def to_json(self) -> dict[str, Any]:
        def pair(values: Any) -> dict[str, Any]:
            return dict(zip("ab", values, strict=True))

        return {
            "system": "brawl",
            "title": self.title,
            "names": pair(self.names),
            "value": self.value,
            "error": self.error,
            "error_estimate": self.error_estimate,
            "chance": self.chance,
            "approximate": bool(self.caveat),
            "actions": pair(map(list, self.decision.actions)),
            "payoffs": self.decision.payoffs.tolist(),
            "mix": self.mix,
            "several_mixes": pair(self.decision.plan(side).several for side in Side),
            "d20": self.d20,
            "follow_ups": pair(self.follow_ups),
            "cells": self.cells,
            "stalemate": self.stalemate is not None,
            "reasons": self.reasons,
            "warnings": [*filter(None, [self.caveat]), *self.warnings],
            **({"outlook": self.outlook.to_json()} if self.outlook else {}),
        }


def report(brawl: Brawl, state: State | None = None, *, simulate: bool = True, seed: int = 0) -> BrawlReport:
    """The report on the exchange at `state`, by default the first. `simulate` adds the outlook."""
    rules, position = brawl.rules, (state or brawl.start).position
    found, solution = described(brawl, position, simulate=simulate, seed=seed), brawl.solution(position)
    assert isinstance(solution, Solution)
    rows, columns = (rules.actions(position.stance, side) for side in Side)
    best = _best_moves(brawl, position)
    cells = [[_cell(brawl, position, (a, b), (best[0][a], best[1][b])) for b in columns] for a in rows]
    stalemate = find_stalemate(brawl, position)
    chance = found.chance and stalemate is None
    why = _Reasons(brawl, solution, position, found.decision, cells, Scale(chance))
    return replace(
        found,
        cells=cells,
        reasons=[*([stalemate.sentence] if stalemate else []), *why.all(stalls=stalemate is None)],
        stalemate=stalemate,
        error_estimate=solution.estimate or found.decision.error,
        chance=chance,
    )


def described(brawl: Brawl, position: Position, *, simulate: bool, seed: int) -> BrawlReport:
    """A report with no cells and no reasons."""
    rules, decision, best = brawl.rules, brawl.decision(State(position)), _best_moves(brawl, position)
    assert decision is not None
    seen = outlook(brawl, position, seed=seed) if simulate else None
    return BrawlReport(
        title=brawl.title,
        names=brawl.names,
        fighters=tuple(_fighter_line(rules, side) for side in Side),
        scene=brawl.scene(State(position)),
        ties=_ties_line(rules, position.stance.height),
        rulings=_unusual_rulings(rules),
        warnings=list(_idle_keys(rules)),
        decision=decision,
        follow_ups=tuple(
            {action.word: words.advised(rules, side, move) for action, move in best[side].items()}
            for side in Side
        ),
        cells=[],
        outlook=seen,
        reasons=[],
        stalemate=None,
        caveat=brawl.solution(position).caveat,
        error_estimate=decision.error,
        chance=brawl.scenario.score_is_chance and (seen is None or seen.finishes),
        allies=_ally_lines(rules),
        mend=ending_settings(brawl.scenario) if seen and seen.unfinished > 0.5 else {},
    )


def _best_moves(brawl: Brawl, position: Position) -> list[dict[Action, Move]]:
    return [
        {each: brawl.best_move(position, side, each) for each in brawl.rules.actions(position.stance, side)}
        for side in Side
    ]


def _cell(brawl: Brawl, position: Position, picks: tuple[Action, Action], moves: tuple[Move, Move]) -> str:
    chances = brawl.rules.win_chances(*picks, position.stance.height)
    if all(chances):
        return f"a coin decides whose {picks[0].word} wins"
    if not any(chances):
        return "nobody acts"
    winner = Side(chances[Side.B] > 0)
    return words.with_dice(words.deed(brawl.rules, winner, moves[winner]), moves[winner])


@dataclass(frozen=True)
class _Reasons:
    """Why the best mixes are what they are: a cause in the fight's own terms, then what it is worth."""

    brawl: Brawl
    solution: Solution
    position: Position
    decision: Decision
    cells: Sequence[Sequence[str]]
    """What happens for each pair of actions."""
    scale: Scale

    def all(self, *, stalls: bool) -> Iterator[str]:
        for side in Side:
            yield from self._natures(side)
        if np.ptp(self.decision.payoffs) < SMALL:
            yield f"Whatever either fighter picks now, the {self.scale.noun} hardly changes."
        else:
            for side in Side:
                yield from self._unused(side)
            yield from self._stakes()
            yield from self._cost_of_a_habit()
            for side in Side:
                yield from (*self._choice(side), *self._coarse_die(side))
        for side in Side:
            yield from (*self._allies(side), *(self._stall(side) if stalls else ()))

    def _natures(self, side: Side) -> Iterator[str]:
        """What the other fighter cannot do to this one."""
        rules, (name, other) = self.brawl.rules, (self.brawl.names[each] for each in (side, side.other))
        fighter = rules.fighters[side]
        if fighter.formless:
            yield f"{name} has nothing to hold, so {other} cannot throw, climb or disarm it."
        elif fighter.flies and rules.terrain.has("drop"):
            yield f"{name} flies, so {other} cannot win by a throw over the edge."
        if fighter.soak:
            spared = ", but nothing off a trick or a wrench" if rules.fighters[side.other].trick else ""
            yield f"{name}'s armour takes {fighter.soak} off each punch{spared}."

    def _unused(self, side: Side) -> Iterator[str]:
        name, other = self.brawl.names[side], self.brawl.names[side.other]
        own, plan = self.decision.actions[side], self.decision.plan(side)
        dodges = self.brawl.rules.options(self.position, side, Action.DODGE)
        unused = np.flatnonzero(plan.highest < SAME_MIX / 10).tolist()
        if not dodges:
            yield f"{name} cannot dodge: there is no square to step to."
        elif Action.DODGE in unused and all(move.plunge(side, side) for move in dodges):
            unused.remove(Action.DODGE)
            yield f"{name} never dodges: the only step is over the edge."
        if plan.mix.max() > 1 - SAME_MIX / 10 and not plan.several:
            always = _VERBS[own[plan.mix.argmax()]]
            yield f"{name} always {always}: even if {other} knows it, nothing else does better."
        else:
            yield from (self._never(side, action) for action in unused)

    def _never(self, side: Side, action: int) -> str:
        """Names the reply that makes the action cost most."""
        rules, names, decision = self.brawl.rules, self.brawl.names, self.decision
        own, theirs = (rules.actions(self.position.stance, each) for each in (side, side.other))
        scores, mix, their_mix = decision.scores(side), decision.plan(side).mix, decision.plan(side.other).mix
        shortfalls = mix @ scores - scores[action]
        cost = float(shortfalls @ their_mix)
        reply = int((shortfalls * their_mix if cost >= SMALL else shortfalls).argmax())
        cell = (reply, action) if side else (action, reply)
        height, other, verb = self.position.stance.height, names[side.other], _VERBS[theirs[reply].word]
        if rules.wins(self.position.stance)[side.other][cell] == 1:
            deed = self.cells[cell[0]][cell[1]].removeprefix(f"{other} ")
            plain = deed.startswith(verb)
            then = deed.removeprefix(verb) if plain else f" and {deed}"
            if own[action] is theirs[reply]:
                tie = f"wins the tie {words.tie_ground(rules, own[action], height)}"
                then = f" too, and {tie}" if plain else f" too, {tie},{then}"
            elif theirs[reply] is Action.PUNCH:
                verb, then = deed, ""  # A bite or a sword is plainly the punch.
            cause = f"it goes badly when {other} {verb}{then}"
        else:
            better = own[int(np.where(mix > 0, scores[:, reply], -np.inf).argmax())]
            owned = better is theirs[reply] and rules.tie_owner(better, height) is side
            ground = f", winning the tie {words.tie_ground(rules, better, height)}" if owned else ""
            cause = f"when {other} {verb}, a {better.word} does more{ground}"
        price = f" It would cost {self.scale.gap(cost)}." if cost >= _NOTICEABLE else ""
        return f"{names[side]} never {_VERBS[own[action].word]}: {cause}.{price}"

    def _stakes(self) -> Iterator[str]:
        """The pair of actions on the d20 tables that swings the score most."""
        decision, names = self.decision, self.brawl.names
        used = np.outer(*(np.array(face_counts(decision.plan(side).mix)) > 0 for side in Side))
        swings = (decision.payoffs - decision.best.value) * used
        i, j = divmod(int(np.abs(swings).round(5).argmax()), swings.shape[1])
        if abs(swings[i, j]) >= 2 * _NOTICEABLE:
            side, (a, b) = (
                Side(bool(swings[i, j] < 0)),
                (_VERBS[decision.actions[0][i]], _VERBS[decision.actions[1][j]]),
            )
            when = f"both {decision.actions[0][i]}" if a == b else f"{names[0]} {a} and {names[1]} {b}"
            yield (
                f"Most is at stake when {when}: {self.cells[i][j]}, "
                f"which gains {names[side]} {self.scale.gap(swings[i, j])}."
            )

    def _cost_of_a_habit(self) -> Iterator[str]:
        decision, names, habits = self.decision, self.brawl.names, []
        for side in Side:
            favourite = int(decision.plan(side).mix.argmax())
            scores = decision.scores(side)[favourite]
            habits.append((decision.value(side) - float(scores.min()), side, favourite, int(scores.argmin())))
        cost, side, favourite, answer = max(habits, key=lambda habit: round(habit[0], 5))
        if cost >= _NOTICEABLE:
            yield (
                f"Mixing matters: if {names[side]} were sure to {decision.actions[side][favourite]}, "
                f"{names[side.other]} would {decision.actions[side.other][answer]} "
                f"and gain {self.scale.gap(cost)}."
            )

    def _choice(self, side: Side) -> Iterator[str]:
        plan = self.decision.plan(side)
        spans = list(zip(self.decision.actions[side], plan.lowest, plan.highest, strict=True))
        name, best = self.brawl.names[side], "this one does best against random play"
        if alone := [action for action, low, high in spans if high - low >= _WIDE_CHOICE and high > 0.995]:
            yield f"{name} has a choice of safe mixes, and could always {listed(alone, 'or')}; {best}."
        elif free := [
            f"{action} {f'from {low:.0%}' if low >= 0.005 else 'up'} to {high:.0%}"
            for action, low, high in spans
            if high - low >= _WIDE_CHOICE
        ]:
            yield f"{name} has a choice of safe mixes ({listed(free)}); {best}."

    def _coarse_die(self, side: Side) -> Iterator[str]:
        rolled = np.array(face_counts(self.decision.plan(side).mix)) / FACES
        cost = self.decision.value(side) - float((rolled @ self.decision.scores(side)).min())
        if cost >= 2 * _NOTICEABLE:
            yield (
                f"A d20 is coarse for {self.brawl.names[side]} here, and can cost {self.scale.gap(cost)}. "
                "Roll the percentages on a d100."
            )

    def _allies(self, side: Side) -> Iterator[str]:
        shots = self.brawl.rules.shots
        fired = self.solution.fired(self.position)
        orders = [
            f"{listed(who)} should {order}"
            for order, firing in (("shoot", True), ("hold fire", False))
            if (
                who := [
                    shot.name
                    for shot, fires in zip(shots, fired, strict=True)
                    if shot.side is side and fires is firing
                ]
            )
        ]
        if orders:
            yield f"At these hit points {', and '.join(orders)}. A miss hits {self.brawl.names[side]}."

    def _stall(self, side: Side) -> Iterator[str]:
        if found := possible_stall(self.brawl.rules, self.position, side):
            why, mend = found
            name, dodging = self.brawl.names[side], self.decision.plan(side).highest[Action.DODGE]
            stall = (
                "can stall by always dodging"
                if dodging > 1 - SAME_MIX
                else "could stall by always dodging, but does better to fight"
            )
            yield f"{why}, so {name} {stall}." + (
                f" Setting {'='.join(mend)} prevents a stall." if mend else ""
            )


# What was read from the scenario, said back so that a slip can be caught.


def _fighter_line(rules: Rules, side: Side) -> str:
    reach = rules.reach[side]
    summary = rules.fighters[side].model_copy(update={"throw": None}).summary()
    return f"{summary}, throws {counted(reach, 'square')}" if reach else f"{summary}, cannot throw"


def _ties_line(rules: Rules, height: int) -> str:
    """Who wins when both pick the same action."""
    if height and rules.rulings.climber_wins_ties and rules.climber is not None:
        return f"Ties: {rules.names[rules.climber]} wins them all while climbing."
    return f"Ties: {words.tie_owners(rules, height, grounds=True)}."


def _ally_lines(rules: Rules) -> list[str]:
    found = []
    for side, name in zip(Side, rules.names, strict=True):
        own = [
            f"{shot.name} ({percent(shot.hit)} to hit, {shot.damage})"
            for shot in rules.shots
            if shot.side is side
        ]
        if own:
            found.append(f"Shooting for {name}: {listed(own)}.")
    return found


def _unusual_rulings(rules: Rules) -> list[str]:
    """The style, and the settings that differ from its defaults, as `key = value`."""
    rulings = rules.rulings
    usual = Rulings(style=rulings.style, rounds=rulings.rounds).in_force
    usual = usual.model_copy(update={"break_up": usual.break_up_chance, "style": "classic", "rounds": None})
    given = rulings.model_copy(update={"break_up": rulings.break_up_chance})
    return rules.terrain.differences({"map", "legend"}) + given.differences(usual=usual)


def _idle_keys(rules: Rules) -> Iterator[str]:
    """Keys that are allowed but do nothing in this scenario."""
    for side, fighter in zip(Side, rules.fighters, strict=True):
        if fighter.disarmed and not fighter.weapon:
            yield f"{side.key}.disarmed does nothing: {rules.names[side]} has no weapon."
    if rules.item and rules.rulings.to_a_finish and not rules.terrain.has("exit"):
        yield (
            f"The {rules.item.name} counts only if the brawl breaks up, and this one never does. "
            "Add an exit, or set rules.rounds."
        )
    for mark, feature in rules.terrain.legend.items():
        if feature.damage and feature.kind not in ("hazard", "prop"):
            yield f"The damage of {mark!r} does nothing: only a hazard or a prop deals its own."
