"""How a side's mix changes as hit points fall, and where hits become lethal."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from solver import recommend, solve_zero_sum
from solver.arrays import Floats
from trainer.game import Side
from yomi.core.answer import Chart
from yomi.core.mix_text import write_mix
from yomi.core.text import listed
from yomi.rulesets.custom.fight import CustomGame
from yomi.rulesets.custom.reasons import nothing_at_stake
from yomi.rulesets.custom.rules import State
from yomi.rulesets.custom.solution import tie_margin

_MOST_POINTS = 100
_MOST_LINES = 5
_CLEAR_CHANGE = 0.1
"""The share of a mix that must move for that to be worth a line."""
_CLOSED_FORM = 3


def health_chart(game: CustomGame, state: State, side: Side) -> Chart | None:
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
        why = ["now"] * (hp == state.levels[victim]) + lethal.get(hp, [])
        mix = "anything will do" if nothing_at_stake(decision) else write_mix(moves, decision.plan(side).mix)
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
