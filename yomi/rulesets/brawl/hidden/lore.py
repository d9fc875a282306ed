"""Who wins an exchange against a hidden fighter, what that shows, and the coins that are tossed in secret."""

from collections.abc import Container, Iterable
from dataclasses import replace

import numpy as np

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Roll, Roller, Side, Step
from yomi.core.interventions import SO_OR_NOT
from yomi.rulesets.brawl import play
from yomi.rulesets.brawl.hidden.sheets import Sheets
from yomi.rulesets.brawl.hidden.solution import HiddenSolution, after, given_move
from yomi.rulesets.brawl.moves import NO_LORE, Action, Lore, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.scene import CLIMBING
from yomi.rulesets.brawl.state import State

_NEVER_SURE = 0.01
"""Whatever the moves suggest of a `?`, either side may be entered as the winner of its tie."""


def contest(
    rules: Rules,
    solution: HiddenSolution,
    position: Position,
    actions: tuple[int, int],
    roll: Roller,
    winner: Side | None,
) -> Step[State]:
    """As `play.contest`. It rolls as often whatever the real scores, so no later die depends on them."""
    sheets, stance = solution.sheets, position.stance
    a, b = (rules.actions(stance, side)[actions[side]] for side in Side)
    own, lore = (a, b)[sheets.hidden], position.lore
    chances = solution.real(position)
    coins = [each for each in rules.doubts if rules.owners[each] is None and not rules.unknown(each)]
    lore = _tossed(sheets, lore, chances, coins, roll)
    position = position._replace(lore=lore)
    if a is b and rules.tie_is_hidden(own, stance.height):
        won = sheets.truth(lore)[own] if winner is None else winner is sheets.hidden
        if won is None:
            if own in (solved := solution.rules.actions(stance, sheets.hidden)):
                chances = given_move(solution.exchange(position), chances)[:, solved.index(own)]
            chance = float(np.clip(chances @ sheets.owning(own), _NEVER_SURE, 1 - _NEVER_SURE))
            asked = f"Both {own.word}. Does {rules.names[sheets.hidden]} win the tie?"
            won = play.succeeds(asked, SO_OR_NOT, chance, roll)
        if rules.owners[own] is None:
            position = position._replace(
                lore=lore._replace(tossed=(*lore.tossed[:own], won, *lore.tossed[own + 1 :]))
            )
        step = play.won(rules, position, (a, b), sheets.hidden if won else sheets.unaware)
    else:
        step = play.contest(rules, position, *actions, roll, winner)
    position = position._replace(lore=after(rules, position, (a, b), step.winner))
    return replace(step, state=step.state._replace(position=position))


def recalled(rules: Rules, position: Position, past: Iterable[Choice]) -> Position:
    """With what these earlier choices, made when nobody was hidden, showed of the fighter who is now."""
    lore = NO_LORE
    for move in (each for each in past if each.decision.secret):
        a, b = (move.other_action, move.action) if move.side else (move.action, move.other_action)
        climbing = any(CLIMBING in own for own in move.decision.situation)
        then = position._replace(stance=position.stance._replace(height=int(climbing)), lore=lore)
        lore = after(rules, then, (Action[a.upper()], Action[b.upper()]), move.winner)
    return position._replace(lore=lore)


def dealt(rules: Rules, position: Position, roll: Roller, *, afresh: bool) -> Position:
    """With every hidden tie settled in secret. With `afresh`, by its chance, whatever the real scores."""
    if not rules.doubts:
        return position
    sheets, lore = Sheets(rules), position.lore
    belief = sheets.prior * np.isin(range(len(sheets.all)), sheets.fitting(lore.shown))
    chances = belief / belief.sum() if afresh else sheets.real(lore, belief)
    return position._replace(lore=_tossed(sheets, lore, chances, rules.doubts, roll))


def _tossed(sheets: Sheets, lore: Lore, chances: Floats, ties: Container[Action], roll: Roller) -> Lore:
    possible = {number: chance for number, chance in enumerate(chances.tolist()) if chance > 0}
    sheet = sheets.all[roll(Roll("The hidden ties", "", possible))]
    return lore._replace(tossed=tuple(sheet[each] if each in ties else lore.tossed[each] for each in Action))
