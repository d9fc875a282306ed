"""One drawn move for a character, with what follows it and why. It can lean on a player's record."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trainer.game import Decision, Roll, Side, draw
from trainer.history import History, PastBout, player_key, remembering
from trainer.reader import Reader
from trainer.wording import counted, mix_words
from yomi.advice.character import TEMPERAMENTS, Character, Habit, Mind, Policy
from yomi.advice.habits import DEFAULT_RISK
from yomi.advice.reasons import cost_words, counters, habit_words, motive_words, shared_then, why, wish_chance
from yomi.core.d20 import table_line
from yomi.core.protocol import Fight
from yomi.core.scene import Scene
from yomi.core.text import closest
from yomi.errors import InputError

RECENT = 400
"""How many of a player's latest exchanges are read. Each takes time, and older habits have often changed."""


@dataclass(frozen=True)
class AdvisedAction:
    """One of the character's actions."""

    action: str
    label: str
    share: float
    then: str | None
    """What to do if it wins, where wins have uses."""


@dataclass(frozen=True)
class Style:
    """How one temperament would play this decision."""

    name: str
    blurb: str
    d20: str
    cost: float
    exposure: float


@dataclass(frozen=True, eq=False)
class Advice:
    """Scores are A's, as everywhere; costs and gains are the character's."""

    title: str
    name: str
    character: Character
    value: float
    headline: str
    drawn: AdvisedAction | None
    """None if the other side is to decide, and `replies` says how to answer."""
    why: str
    options: tuple[AdvisedAction, ...]
    replies: dict[str, str]
    """The character's next move after each action that the other side may announce."""
    policy: Policy
    others: tuple[str, ...]
    """The other side's actions."""
    remarks: tuple[str, ...]
    """What the temperament, the motive and the player's habits do to the advice."""
    position: str
    scene: Scene
    habit: Habit | None
    motive: dict[str, Any] | None
    """As JSON."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Notes to show with the advice, such as that the answer is approximate."""
        return self.scene.notes

    @property
    def d20(self) -> str:
        return table_line([option.label for option in self.options], (o.share for o in self.options))

    def to_json(self) -> dict[str, Any]:
        character, policy, drawn, habit = self.character, self.policy, self.drawn, self.habit
        return {
            "title": self.title,
            "npc": character.side.key,
            "name": self.name,
            "position": self.position,
            "value": self.value,
            "headline": self.headline,
            "action": drawn and drawn.action,
            "then": drawn and drawn.then,
            "why": self.why,
            "mix": {option.action: option.share for option in self.options},
            "d20": self.d20 if self.options else None,
            "follow_ups": {option.action: option.then for option in self.options if option.then},
            "replies": self.replies,
            "temperament": character.temperament,
            "cost": policy.cost,
            "exposure": policy.exposure,
            "motive": self.motive,
            "habit": habit
            and {"mix": _named(self.others, habit.chances), "risk": habit.risk, "gain": policy.gain},
            "remarks": list(self.remarks),
            "notes": list(self.notes),
        }


def advise(
    fight: Fight[Any],
    character: Character,
    rng: np.random.Generator,
    *,
    state: Any = None,
    player: str | None = None,
    history: History | None = None,
    risk: float = DEFAULT_RISK,
) -> Advice:
    """Draw the character's move at `state`, or at the start, leaning on `player`'s record in `history`."""
    state = fight.start if state is None else state
    mind = Mind(fight, character)
    decision = mind.decision(state)
    if not 0 <= risk <= 1:
        raise InputError(f"is {risk}. Write a number from 0 to 1, such as {DEFAULT_RISK}.", key="risk")
    habit, record = (
        _habit(decision, mind.side, player, history, risk) if player is not None and history else (None, "")
    )
    policy = mind.policy(state, habit)
    options, drawn, replies = _options(mind, state, decision, policy), None, {}
    if options:
        index, pursuit = draw(policy.mix, rng), policy.pursuit
        then, wishful = mind.coach.then(state, mind.side, index), False
        if pursuit and pursuit.action == index and (pursuit.then == then or rng.random() < policy.wishful):
            then, wishful = pursuit.then, True
        drawn, reason = replace(options[index], then=then or None), why(mind, state, policy, index, wishful)
        headline = f"{mind.coach.chooser(state, mind.side)}: {drawn.label}."
    else:
        replies = _replies(mind, state, decision, rng)
        headline = f"{decision.prompt or f'{mind.other} is to move'}."
        reason = f"{mind.name} has nothing to decide {'until that is announced' if replies else 'yet'}."
    remarks = (
        mind.coach.aside(state, mind.side),
        motive_words(mind, state, policy),
        record,
        habit_words(mind, policy, habit),
        cost_words(mind, decision, policy),
    )
    return Advice(
        title=fight.title,
        name=mind.name,
        character=character,
        value=fight.value(state),
        headline=headline,
        drawn=drawn,
        why=reason,
        options=options,
        replies=replies,
        policy=policy,
        others=decision.actions[mind.side.other],
        remarks=tuple(filter(None, remarks)),
        position=fight.describe(state),
        scene=fight.scene(state),
        habit=habit,
        motive=_motive(mind, state, decision, policy),
    )


def styles(fight: Fight[Any], character: Character, state: Any = None) -> list[Style]:
    """Every temperament's d20 table at one decision, and what it costs. Empty if there is no choice."""
    state = fight.start if state is None else state
    found = []
    for name, each in TEMPERAMENTS.items():
        mind = Mind(fight, replace(character, temperament=name))
        decision, policy = mind.decision(state), mind.policy(state)
        if any(labels := [decision.label(action) for action in decision.actions[mind.side]]):
            found.append(
                Style(name, each.blurb, table_line(labels, policy.mix), policy.cost, policy.exposure)
            )
    return found


def _options(mind: Mind, state: Any, decision: Decision, policy: Policy) -> tuple[AdvisedAction, ...]:
    actions, pursuit = decision.actions[mind.side], policy.pursuit
    thens = [mind.coach.then(state, mind.side, index) for index in range(len(actions))]
    if pursuit:
        index = pursuit.action
        thens[index] = shared_then(policy.mix, index, policy.wishful, pursuit.then, thens[index])
    return tuple(
        AdvisedAction(action, decision.label(action), share, then or None)
        for action, share, then in zip(actions, policy.mix.tolist(), thens, strict=True)
        if action
    )


def _motive(mind: Mind, state: Any, decision: Decision, policy: Policy) -> dict[str, Any] | None:
    if not (mind.wish and decision.secret):
        return None
    side, pursuit = mind.side, policy.pursuit
    own, others, answers = decision.actions[side], decision.actions[side.other], counters(decision, policy)
    return {
        "name": mind.character.motive,
        "weight": mind.character.weight,
        "action": pursuit and own[pursuit.action],
        "chance": wish_chance(mind, state, policy),
        "payoffs": policy.scores.tolist(),
        "counter": others[answers[0]],
        "equilibria": [
            {side.key: _named(own, policy.mix), side.other.key: _named(others, np.eye(len(others))[answer])}
            for answer in answers
        ],
    }


def _named(actions: tuple[str, ...], mix: Any) -> dict[str, float]:
    return dict(zip(actions, mix.tolist(), strict=True))


class _NeedsDiceError(Exception):
    pass


def _no_dice(roll: Roll) -> int:
    raise _NeedsDiceError


def _replies(mind: Mind, state: Any, decision: Decision, rng: np.random.Generator) -> dict[str, str]:
    fight, side, replies = mind.fight, mind.side, {}
    for index, action in enumerate(decision.actions[side.other]):
        try:
            after = fight.play(state, *((index, 0) if side else (0, index)), _no_dice).state
        except _NeedsDiceError:
            continue
        following = fight.decision(after)
        if following and len(following.actions[side]) > 1 and mind.coach.answers(after):
            reply = following.actions[side][draw(mind.policy(after).mix, rng)]
            replies[decision.label(action)] = following.label(reply)
    return replies


def _habit(
    decision: Decision, side: Side, player: str, history: History, risk: float
) -> tuple[Habit | None, str]:
    if not decision.secret:
        return None, f"Nothing is secret here, so {player}'s habits make no difference."
    past = recent_bouts(history, player)
    if not past:
        others = {
            player_key(name): name for name in history.players() if player_key(name) != player_key(player)
        }
        mend = f" Did you mean {others[guess]}?" if (guess := closest(player, others)) else ""
        return None, f"{player} has no secret moves on record to lean on.{mend}"
    chances = np.array(reader_of(past, side).predict(decision))
    seen = counted(sum(len(bout.moves) for bout in past), "move")
    expected = mix_words(decision.actions[side.other], chances)
    return Habit(chances, risk), f"From the last {seen} on record for {player}, expect {expected}."


def recent_bouts(history: History, player: str, leave_out: str | None = None) -> list[PastBout]:
    """The player's latest `RECENT` secret exchanges, oldest first. `leave_out` is a bout's id."""
    return history.past(player, most=RECENT, leave_out=leave_out)


def reader_of(past: list[PastBout], side: Side) -> Reader:
    """A Reader on `side` that has watched `past`. It only predicts, so it draws and risks nothing."""
    return remembering(past, 0, 0.0, side)
