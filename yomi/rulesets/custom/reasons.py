"""Why the mix is as it is, and what is amiss in a game's design."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from trainer.game import Decision, Side
from yomi.core.text import listed, points
from yomi.rulesets.custom.fight import CustomGame
from yomi.rulesets.custom.rules import State
from yomi.rulesets.custom.words import counted

_STALL_STATES = 40
_NO_COST = 1e-6
_RARE = 0.005
_MOST_NAMED = 4
_IDLE = {
    "spare": "never worth playing: the other moves always do as well",
    "not offered": "never on offer: nobody gets there with enough",
}


def unused_costs(decision: Decision, side: Side) -> dict[str, float]:
    """What each move outside the mix would lose against the other side's best play."""
    scores = decision.scores(side) @ decision.plan(side.other).mix
    own = zip(decision.actions[side], decision.plan(side).mix, scores.tolist(), strict=True)
    return {move: max(decision.value(side) - score, 0.0) for move, share, score in own if not share}


def nothing_at_stake(decision: Decision) -> bool:
    return bool(np.ptp(decision.payoffs) < _NO_COST)


def reasons(game: CustomGame, state: State, decision: Decision) -> Iterator[str]:
    if nothing_at_stake(decision):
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
        unused = sorted(unused_costs(decision, side).items(), key=lambda each: each[1])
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
    for words, names in list(barred.items())[:_MOST_NAMED]:
        yield f"Neither can {words}." if names[1:] else f"{names[0]} cannot {words}."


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


def stalls(game: CustomGame, state: State) -> bool:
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


def warnings(game: CustomGame) -> Iterator[str]:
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
