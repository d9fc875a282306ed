"""Why a character makes the move that it drew, in one line."""

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from trainer.game import Decision
from trainer.wording import capital
from yomi.advice.character import Mind, Policy, is_follow_up
from yomi.brawl import words
from yomi.brawl.fight import Brawl
from yomi.brawl.moves import Deed
from yomi.brawl.position import Position
from yomi.fight import Fight
from yomi.text import percent

if TYPE_CHECKING:
    from yomi.fisticuffs.duel import Duel

_SAME = 1e-9
_LONG_SHOT = 0.25
_ROUTINE = (Deed.PUNCH, Deed.STEP, Deed.THROW, Deed.NOTHING)
"""Deeds that are not worth naming as a threat."""


def why(mind: Mind, state: Any, decision: Decision, policy: Policy, action: int) -> str:
    if isinstance(mind.fight, Brawl) and not is_follow_up(mind.fight, state):
        return _exchange(mind, mind.fight, state.position, policy, action)
    name = decision.actions[mind.side][action]
    weighed = _guess if decision.secret else _margin
    return f"{_odds(mind.fight, state, name)} {weighed(mind, decision, policy, action)}".strip()


def label(fight: Fight[Any], state: Any, action: str) -> str:
    """An action as the players know it: a special attack goes by its own name."""
    if not action.startswith("special") or isinstance(fight, Brawl):
        return action
    duel = cast("Duel", fight)
    move = next(moves[0] for moves in duel.turn(state) if moves[0].action == action)
    return duel.words.action(move.actor, move.action)


def _exchange(mind: Mind, brawl: Brawl, position: Position, policy: Policy, index: int) -> str:
    rules, side, height = brawl.rules, mind.side, position.stance.height
    action, replies = rules.actions(position.stance, side)[index], rules.actions(position.stance, side.other)
    pairs = ((reply, action) if side else (action, reply) for reply in replies)
    wins = np.array([rules.win_chances(a, b, height)[side] for a, b in pairs])
    if policy.wanting and policy.wanting.wishes[index].max() > policy.wanting.wishes.min(axis=0).max():
        granted = percent(float(policy.wanting.wishes[index] @ policy.expected))
        return f"{mind.name} wants {mind.wants}, and a {action.word} gets that {granted} of the time."
    grounds = []
    for reply in filter(action.beats, replies):
        threat = brawl.best_move(position, side.other, reply)
        feared = "" if threat.deed in _ROUTINE else f" (to {words.order(rules, side.other, threat)})"
        grounds.append(f"beats {mind.other}'s {reply.word}{feared}")
    if action in replies and (tie := wins[replies.index(action)]):
        ground = words.tie_ground(rules, action, height)
        grounds.append(f"takes ties {ground}" if tie == 1 else "takes half the ties")
    if not grounds:
        return f"It cannot win here, but it limits what {mind.other} can do."
    chance = float(wins @ policy.expected)
    ground = " and ".join(grounds)
    if chance >= _LONG_SHOT:
        return f"It {ground}, so it wins {percent(chance)} of the time."
    if policy.mix[index] < 1 - _SAME and not policy.exposure:
        return f"A long shot that keeps {mind.other} guessing: it {ground}."
    return f"It {ground}, though {mind.other} is unlikely to allow that."


def _guess(mind: Mind, decision: Decision, policy: Policy, action: int) -> str:
    row, replies = policy.scores[action], decision.actions[mind.side.other]
    if np.ptp(row) < _SAME:
        return f"It scores {row[0]:.1%} whatever {mind.other} picks."
    high, low = int(row.argmax()), int(row.argmin())
    return f"It scores {row[high]:.1%} against {replies[high]}, and {row[low]:.1%} against {replies[low]}."


def _margin(mind: Mind, decision: Decision, policy: Policy, action: int) -> str:
    scores, names = policy.scores[:, 0], decision.actions[mind.side]
    rest = [i for i in range(len(names)) if i != action]
    if not rest:
        return "There is nothing else to do."
    rival = max(rest, key=lambda i: scores[i])
    if abs(scores[rival] - scores[action]) < _SAME:
        return f"It scores {scores[action]:.1%}, as does {names[rival]}."
    verdict = "next best is" if scores[rival] < scores[action] else "best would be"
    return f"It scores {scores[action]:.1%}; {verdict} {names[rival]}, at {scores[rival]:.1%}."


def _odds(fight: Fight[Any], state: Any, action: str) -> str:
    """The chances of a duel's action, if it needs a roll."""
    if isinstance(fight, Brawl) or not (turn := cast("Duel", fight).turn(state)):
        return ""
    from yomi.fisticuffs.odds import lines

    for line in lines(cast("Duel", fight).rules, state, turn[0][0].actor):
        if line.action == action:
            undefended = ", undefended" if line.defended else ""
            return f"{capital(line.label)} ({line.passive.roll}{undefended}) {line.passive.summary}."
    return ""
