"""What `yomi solve` says of a custom game: the mix and its reasons, flaws, and a chart by health."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, product
from typing import Any

import numpy as np

from solver import recommend, solve_zero_sum
from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.wording import listed, points, score
from yomi.core.answer import Answer, Chart, Matrix, Mix, in_ten, rulings_line
from yomi.core.d20 import table_line
from yomi.core.mix_text import write_mix
from yomi.errors import InputError
from yomi.rulesets.custom import words
from yomi.rulesets.custom.fight import CustomGame
from yomi.rulesets.custom.rules import State
from yomi.rulesets.custom.solution import tie_margin
from yomi.rulesets.custom.words import counted

_STALL_STATES = 40
_NO_COST = 1e-6
_RARE = 0.005
_MOST_NAMED = 4
_IDLE = {
    "spare": "never worth playing: the other moves always do as well",
    "not offered": "never on offer: nobody gets there with enough",
}
_MOST_POINTS = 100
_MOST_LINES = 5
_CLEAR_CHANGE = 0.1
"""The share of a mix that must move for that to be worth a line."""
_CLOSED_FORM = 3


class CustomReport:
    """Pairs are indexed by `Side`."""

    def __init__(self, game: CustomGame, state: State) -> None:
        if (decision := game.decision(state)) is None:
            raise InputError(f"The game is over, so there is no move to make. {game.describe(state)}.")
        self._game, self._state, self.decision = game, state, decision
        self.value = decision.best.value
        self.error = game.solution(state).error
        """A proven bound on the error of the value and of each payoff."""
        self.mix = {
            side.key: dict(zip(decision.actions[side], decision.plan(side).mix.tolist(), strict=True))
            for side in Side
        }
        self.stalemate = not state.turns and _stalls(game, state)
        self.reasons = list(_reasons(game, state, decision))
        self.warnings = list(_warnings(game))
        rules, (rows, columns) = game.rules, decision.actions
        self.cells = [
            [words.cell_words(rules, state.stage, rules.results(state.stage, a, b)) for b in columns]
            for a in rows
        ]

    @cached_property
    def charts(self) -> list[Chart]:
        return [chart for side in Side if (chart := _health_chart(self._game, self._state, side))]

    def answer(self) -> Answer:
        game, scene = self._game, self._game.scene(self._state)
        return Answer(
            game.title,
            game.names,
            self.value,
            self._headline(),
            [Mix(game.names[side], side, self.mix[side.key]) for side in Side],
            self.reasons,
            scene,
            [", ".join(filter(None, (each.summary, *each.notes))) for each in scene.fighters],
            rulings_line(game.scenario.rules.differences(("turns",))),
            meaning=f"1 is a win, 0 a loss, and {words.BETWEEN[game.rules.on_time]}.",
            mixed=not _nothing_at_stake(self.decision),
            warnings=self.warnings,
            matrix=Matrix(self.decision.actions, self.decision.payoffs.tolist(), self.cells),
            charts=self.charts,
        )

    def _headline(self) -> str:
        rules, name = self._game.rules, self._game.names[Side.A]
        if self.stalemate:
            return "A stalemate: with best play, nobody ever finishes it."
        if rules.rulings.timed and rules.on_time == "health":
            lead = self._game.names[self.value < 0.5]
            standing = "It is about even" if abs(self.value - 0.5) < 0.025 else f"{lead} has the better of it"
            return f"{standing}: {name} can expect a score of {score(self.value)}."
        draws = ", counting a draw as half" if rules.may_draw() else ""
        return f"{name} wins {in_ten(self.value)}{draws}."

    def to_json(self) -> dict[str, Any]:
        def pair(values: Any) -> dict[str, Any]:
            return dict(zip("ab", values, strict=True))

        decision, stage = self.decision, self._state.stage
        return {
            "system": self._game.scenario.SYSTEM,
            "title": self._game.title,
            "names": pair(self._game.names),
            "situation": stage.situation,
            "attacker": stage.attacker.key,
            "value": self.value,
            "error": self.error,
            "actions": pair(map(list, decision.actions)),
            "payoffs": decision.payoffs.tolist(),
            "mix": self.mix,
            "several_mixes": pair(decision.plan(side).several for side in Side),
            "d20": {key: table_line(list(mix), mix.values()) for key, mix in self.mix.items()},
            "unused": pair(_unused_costs(decision, side) for side in Side),
            "by_health": {
                each.side.key: {"axis": each.axis, "hp": each.points, "mix": each.shares}
                for each in self.charts
            },
            "cells": self.cells,
            "stalemate": self.stalemate,
            "reasons": self.reasons,
            "warnings": self.warnings,
        }


# Why the mix is as it is, and what is amiss in the game's design


def _unused_costs(decision: Decision, side: Side) -> dict[str, float]:
    """What each move outside the mix would lose against the other side's best play."""
    scores = decision.scores(side) @ decision.plan(side.other).mix
    own = zip(decision.actions[side], decision.plan(side).mix, scores.tolist(), strict=True)
    return {move: max(decision.value(side) - score, 0.0) for move, share, score in own if not share}


def _nothing_at_stake(decision: Decision) -> bool:
    return bool(np.ptp(decision.payoffs) < _NO_COST)


def _reasons(game: CustomGame, state: State, decision: Decision) -> Iterator[str]:
    if _nothing_at_stake(decision):
        yield (
            "Nothing that is chosen now changes the result."
            if decision.payoffs.size > 1
            else "Nobody has a choice yet."
        )
        return
    for side in Side:
        if jobs := _jobs(decision, side):
            yield f"{game.names[side]}'s {'; '.join(jobs)}."
    for side in Side:
        unused = sorted(_unused_costs(decision, side).items(), key=lambda each: each[1])
        costs = {move: points(cost) if cost > _NO_COST else "nothing" for move, cost in unused}
        if len(costs) > 1:
            each_cost = ", ".join(f"{move} {cost}" for move, cost in costs.items())
            yield f"What {game.names[side]}'s other moves would cost in score: {each_cost}."
        elif costs:
            ((move, cost),) = costs.items()
            yield f"{game.names[side]} leaves out {move}. Its cost in score would be {cost}."
    for side in Side:
        for move, share in zip(decision.actions[side], decision.plan(side).mix.tolist(), strict=True):
            if 0 < share < _RARE:
                yield f"{game.names[side]}'s {move} is too rare for a d20: 1 turn in {1 / share:,.0f}."
    barred: dict[str, list[str]] = {}
    for side in Side:
        for each in game.rules.moves(state.stage, side):
            if each.name not in decision.actions[side]:
                needs = listed(counted(level, name) for name, level in each.needs.items() if level)
                barred.setdefault(f"use {each.name} yet: it needs {needs}", []).append(game.names[side])
    for use, names in list(barred.items())[:_MOST_NAMED]:
        yield f"Neither can {use}." if names[1:] else f"{names[0]} cannot {use}."


def _jobs(decision: Decision, side: Side) -> list[str]:
    """What each move in the mix beats."""
    if decision.wins is None:
        return []
    wins = decision.wins[side].T if side else decision.wins[side]
    wins, jobs = wins * (decision.scores(side) > decision.value(side)), []  # Chip damage is no victory.
    for move, share, chances in zip(decision.actions[side], decision.plan(side).mix, wins, strict=True):
        beaten = [
            reply for reply, won in zip(decision.actions[side.other], chances, strict=True) if won > 0.5
        ]
        if share and beaten:
            jobs.append(
                f"{move} beats {listed(beaten) if len(beaten) <= _MOST_NAMED else f'{len(beaten)} moves'}"
            )
    return jobs


def _stalls(game: CustomGame, state: State) -> bool:
    """Whether best play keeps to a few states, and never wins or loses. For a game with no clock."""
    rules, met = game.rules, [state]
    for each in met:
        decision = game.decision(each)
        assert decision is not None
        used = (
            [move for move, share in zip(decision.actions[s], decision.plan(s).mix, strict=True) if share]
            for s in Side
        )
        for result in (result for pair in product(*used) for result in rules.results(each.stage, *pair)):
            if result.ending:
                return False
            after = [each._replace(stage=result.stage)]
            for gauge, change in result.changes:
                after = [rules.shifted(one, gauge, amount) for one in after for amount in change.chances]
                if len(after) > _STALL_STATES:
                    return False
            met += [one for one in dict.fromkeys(after) if one not in met]
            if len(met) > _STALL_STATES or any(rules.knockout(one.levels) for one in after):
                return False
    return True


def _warnings(game: CustomGame) -> Iterator[str]:
    """Judged over every position that play can get to from the start."""
    uses = game.solution(game.start).uses
    for name, situation in game.scenario.situations.items():
        roles = uses.get(name, {})
        if all(use == "not offered" for moves in roles.values() for use in moves.values()):
            yield f"The situation {name} cannot be reached. Make some outcome lead to it, or remove it."
            continue
        idle: dict[tuple[str, str], list[str]] = {}
        for role, moves in roles.items():
            # With nothing at stake every move is spare, and that is not news about any of them.
            for move, use in moves.items():
                if use == "not offered" or (use == "spare" and "needed" in moves.values()):
                    idle.setdefault((move, use), []).append(role)
        alike: dict[tuple[str, str], list[str]] = {}
        for (move, use), own in idle.items():
            if own[1:] or use != "spare" or not situation.even:
                alike.setdefault(("" if own[1:] else f"the {own[0]}'s ", use), []).append(move)
        for (whose, use), names in alike.items():
            yield f"In {name}, {whose}{listed(names)} {'are' if names[1:] else 'is'} {_IDLE[use]}."


# How a mix changes as hit points fall


def _health_chart(game: CustomGame, state: State, side: Side) -> Chart | None:
    """Against the other's hit points or else its own. None if neither makes a difference to the mix."""
    if not game.rules.has_hp or len(game.rules.offered(state, side)) == 1:
        return None
    return _chart(game, state, side, side.other) or _chart(game, state, side, side)


def _chart(game: CustomGame, state: State, side: Side, victim: Side) -> Chart | None:
    moves = game.rules.offered(state, side)
    levels = [hp for hp in game.solution(state).space.axes[1 + victim] if hp > 0]
    falling = levels[:: -len(levels) // _MOST_POINTS]
    mixes = {hp: _mix(game, state.at(victim, hp), side) for hp in falling}
    if np.ptp(list(mixes.values()), axis=0).max() < _CLEAR_CHANGE / 2:
        return None
    lethal = _lethal(game, state, victim.other, levels)
    jumps = {low: np.abs(mixes[low] - mixes[high]).sum() / 2 for high, low in pairwise(falling)}
    steep = (hp for hp in sorted(jumps, key=lambda hp: -jumps[hp]) if jumps[hp] >= _CLEAR_CHANGE)
    told = [*dict.fromkeys([state.levels[victim], *lethal, falling[-1], *steep])]
    told, lines = told[: min(max(len(lethal) + 1, 3), _MOST_LINES)], []
    for hp in sorted(told, reverse=True):
        decision = game.decision(state.at(victim, hp))
        assert decision is not None
        why = (["now"] if hp == state.levels[victim] else []) + lethal.get(hp, [])
        mix = "anything will do" if _nothing_at_stake(decision) else write_mix(moves, decision.plan(side).mix)
        lines.append(f"At {hp} hp{' (' + '; '.join(why) + ')' if why else ''}: {mix}")
    points = falling[::-1]
    return Chart(
        f"{game.names[side]}'s mix as {game.names[victim]} is worn down"
        if victim is not side
        else f"{game.names[side]}'s mix when worn down",
        side,
        f"{game.names[victim]}'s hit points",
        points,
        {move: [float(mixes[hp][k]) for hp in points] for k, move in enumerate(moves)},
        lines,
        [hp for hp in lethal if hp in told and hp < points[-1]],
    )


def _mix(game: CustomGame, state: State, side: Side) -> Floats:
    """Choosing among equal mixes takes too long in a large matrix to be done a hundred times."""
    solution = game.solution(state)
    payoffs = solution.payoffs(state)
    if max(payoffs.shape) <= _CLOSED_FORM:
        best = recommend(payoffs, tie_margin(game.rules, solution.error))
        return (best.column if side else best.row).mix
    solved = solve_zero_sum(payoffs.round(12))
    return solved.column if side else solved.row


def _lethal(game: CustomGame, state: State, side: Side, levels: list[int]) -> dict[int, list[str]]:
    """The most hit points from which each of the moves of `side` can finish the other, highest first."""
    rules, killers = game.rules, defaultdict(list)
    for move in rules.offered(state, side):
        results = rules.results_of(state.stage, side, move, rules.offered(state, side.other))
        results = (each for each in results if not each.ending)
        hits = (
            -min(change.chances) for each in results for gauge, change in each.changes if gauge == side.other
        )
        hardest = max(hits, default=0)
        if within := [hp for hp in levels if hp <= hardest]:
            killers[within[-1]].append(move)
    return {hp: [f"{listed(killers[hp])} can kill"] for hp in sorted(killers, reverse=True)}
