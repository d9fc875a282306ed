"""A decision with a hidden fighter, as each side knows it."""

from dataclasses import replace

import numpy as np

from solver import Plan, Recommendation
from solver.arrays import Floats
from trainer.game import Decision, Side, two_views
from yomi.rulesets.brawl.hidden.solution import HiddenSolution, averaged, given_move
from yomi.rulesets.brawl.moves import Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import State

_LEEWAY = 10
"""Times the noise in payoffs: how far a share of a mix may be out. A habit within that is no tell."""


def sided(rules: Rules, solution: HiddenSolution, state: State, decision: Decision) -> Decision:
    """`decision` has the actions and the words."""
    position = state.position
    belief = solution.belief(position)

    def view(weights: Floats) -> Decision:
        if state.ally is not None:
            worths = np.array(solution.shot_worths(position, state.ally, weights))
        elif state.won:
            worths = solution.worths(position, state.won[0], rules.options(position, *state.won), weights)
        else:
            return _exchange(solution, position, decision, weights, found_out=np.count_nonzero(belief) == 1)
        return replace(decision, payoffs=worths.reshape(decision.payoffs.shape))

    public, private = view(belief), view(solution.real(position))
    a, b = (private if side is solution.sheets.hidden else public for side in Side)
    return two_views(a, b)[solution.sheets.unaware]


def _exchange(
    solution: HiddenSolution, position: Position, decision: Decision, weights: Floats, *, found_out: bool
) -> Decision:
    exchange, hidden = solution.exchange(position), solution.sheets.hidden
    own, given = weights @ exchange.hidden, given_move(exchange, weights)
    # The rules in play may allow a dodge that was not solved for. It keeps its payoffs, and is not advised.
    solved = [
        [decision.actions[side].index(each.word) for each in solution.rules.actions(position.stance, side)]
        for side in Side
    ]
    assert decision.wins is not None
    payoffs, wins, cells = decision.payoffs.copy(), decision.wins.copy(), np.ix_(*solved)
    payoffs[cells] = averaged(exchange, weights, hidden)
    wins[:, cells[0], cells[1]] = np.einsum(
        "swab,sb->wab" if hidden else "swab,sa->wab", exchange.wins, given
    ).round(9)
    if found_out:
        return replace(decision, payoffs=payoffs, wins=wins)
    a, b = (
        (own if side is hidden else exchange.unaware) @ np.eye(len(decision.actions[side]))[solved[side]]
        for side in Side
    )
    advice = Recommendation(float(a @ payoffs @ b), *(_plan(mix, _LEEWAY * solution.noise) for mix in (a, b)))
    return replace(decision, payoffs=_levelled(payoffs, a, b), wins=wins, error=solution.noise, advice=advice)


def _plan(mix: Floats, leeway: float) -> Plan:
    return Plan(mix, (mix - leeway).clip(0.0, 1.0), np.where(mix > 0, mix + leeway, 0.0).clip(0.0, 1.0))


def _levelled(payoffs: Floats, a: Floats, b: Floats) -> Floats:
    """The payoffs with whole rows and columns shifted, so that the two mixes solve them as a matrix game.

    Against the hidden side's real mix, or by what its move shows, one action would seem better than another
    to a side that cannot act on it. Advice and training take every decision for a plain matrix.
    """
    value = a @ payoffs @ b
    rows, columns = payoffs @ b - value, a @ payoffs - value
    rows = np.where(a > 0, rows, np.maximum(rows, 0))
    columns = np.where(b > 0, columns, np.minimum(columns, 0))
    return np.asarray(payoffs - rows[:, None] - columns)
