"""What to expect of a solved brawl: how it tends to end, and how good each square is to stand on."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from solver.arrays import Floats
from solver.attrition.best_play import play_out
from trainer.game import Side, draw, random_roller
from yomi.core.answer import Outlook
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.hidden import lore
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import PLUNGE, Action, Move, MoveKind, Position
from yomi.rulesets.brawl.play import act, fire, go_on, openly
from yomi.rulesets.brawl.solving.reach import among
from yomi.rulesets.brawl.solving.solution import Solution
from yomi.rulesets.brawl.state import State

FIGHTS = 4_000
LONGEST = 1_000
"""A fight to a finish that lasts this many exchanges counts as unfinished."""
_FEWEST_HIDDEN, _HIDDEN_EXCHANGES, _LONGEST_HIDDEN = 20, 500, 60
"""Fights with a hidden fighter are played one by one, so there are few."""


def outlook(
    brawl: Brawl, position: Position | None = None, *, seed: int = 0, fights: int = FIGHTS
) -> Outlook:
    """Play up to `fights` brawls by the recommended mixes; fewer if they are very long."""
    position = position or brawl.start.position
    solution = brawl.solution(position)
    if not isinstance(solution, Solution):
        return _against_any_sheet(brawl, solution, position, np.random.default_rng(seed), fights)
    region = solution.region
    heights = np.zeros(len(solution.graph.settlement), np.int32)
    heights[solution.nodes[: region.boards]] = np.arange(region.boards) % (brawl.rules.top + 1)
    longest = LONGEST if brawl.rules.rulings.to_a_finish else 0
    start, rng = solution.place(position), np.random.default_rng(seed)
    ends = play_out(solution.graph, solution.horizon, solution.solved, start, fights, rng, heights, longest)
    drops = solution.nodes[[region.drop_node(side) for side in Side]]
    finished = (ends.row <= 0) | (ends.column <= 0) | np.isin(ends.node, drops)
    gauges, shares = solution.scope.gauges, ends.actions / ends.turns.sum()
    lost = [
        np.minimum((start[1 + side] - left) % PLUNGE * gauges[side].unit, position.hp[side]).mean()
        for side, left in zip(Side, (ends.row, ends.column), strict=True)
    ]
    return Outlook(
        a_wins=float((finished & (ends.score == 1)).mean()),
        b_wins=float((finished & (ends.score == 0)).mean()),
        unfinished=float((~finished).mean()),
        exchanges=float(ends.turns.mean()),
        score=float(ends.score.mean()),
        fights=len(ends.score),
        shares={side.key: {each.word: float(shares[side, each]) for each in Action} for side in Side},
        hp_lost={side.key: float(lost[side]) for side in Side},
        climbs=float((ends.highest > 0).mean()),
    )


def _against_any_sheet(
    brawl: Brawl, solution: HiddenSolution, start: Position, rng: np.random.Generator, most: int
) -> Outlook:
    """The hidden ties are dealt anew for each fight. Ground that was left out counts as the nearest."""
    rules, roll = brawl.rules, random_roller(rng)
    shares, ends = np.zeros((len(Side), len(Action))), list[tuple[float, ...]]()
    while len(ends) < _FEWEST_HIDDEN or (shares[0].sum() < _HIDDEN_EXCHANGES and len(ends) < most):
        state, length, climbed = State(lore.dealt(rules, start, roll, afresh=True)), 0, False
        while not state.ending and length < _LONGEST_HIDDEN:
            length += 1
            state = _exchanged(solution, state.position, rng, shares)
            climbed |= state.position.stance.height > 0
        stay = Move(MoveKind.NOTHING, state.position.stance)
        score = brawl.value(state) if state.ending else solution.worth(state.position, Side.A, stay)
        decided = state.ending.loser is not None if state.ending else brawl.scenario.score_is_chance
        lost = np.subtract(start.hp, state.position.hp)
        ends.append((decided * score, decided * (1 - score), not decided, length, score, climbed, *lost))
    a_wins, b_wins, unfinished, exchanges, score, climbs, *losses = np.mean(ends, axis=0).tolist()
    shares /= shares.sum(axis=1, keepdims=True)
    return Outlook(
        *(a_wins, b_wins, unfinished, exchanges, score, len(ends)),
        shares={side.key: {each.word: float(shares[side, each]) for each in Action} for side in Side},
        hp_lost={side.key: losses[side] for side in Side},
        climbs=climbs,
    )


def _exchanged(
    solution: HiddenSolution, position: Position, rng: np.random.Generator, shares: Floats
) -> State:
    """One exchange as advised, without the work of making a `Decision` of it. Its mixes go into `shares`."""
    rules, roll, (by_sheet, unaware) = solution.rules, random_roller(rng), solution.mixes(position)
    a, b = (solution.real(position) @ by_sheet if side is rules.hidden else unaware for side in Side)
    for side, mix in zip(Side, (a, b), strict=True):
        shares[side, list(rules.actions(position.stance, side))] += mix
    step = lore.contest(rules, solution, position, (draw(a, rng), draw(b, rng)), roll, None)
    if won := step.state.won:
        step = act(rules, step.state.position, won[0], solution.best_move(step.state.position, *won), roll)
    state = go_on(rules, step, roll).state
    while (ally := state.ally) is not None:
        shot, position = rules.shots[ally], state.position
        weights = solution.real(position) if shot.side is rules.hidden else solution.belief(position)
        fired, held = solution.shot_worths(position, ally, weights)
        step = (
            fire(rules, position, shot, roll)
            if shot.side.sign * (fired - held) > 0
            else openly(State(position), "")
        )
        state = go_on(rules, step, roll, ally + 1).state
    return state


def footing(brawl: Brawl, side: Side) -> dict[Square, float]:
    """The opening score of `side` on each square, averaged over the squares where the other could stand.

    Everything else is as the brawl starts. Squares that the solution does not cover are left out.
    """
    start = brawl.start.position
    solution = brawl.solution(start)
    if not (brawl.rules.ground and isinstance(solution, Solution)):
        return {}
    scores: defaultdict[Square, list[float]] = defaultdict(list)
    for a, b in sorted(among(solution.scope.squares)):
        value = solution.value(start._replace(stance=start.stance._replace(a=a, b=b)))
        scores[b if side else a].append(1 - value if side else value)
    return {square: fmean(found) for square, found in scores.items()}
