"""A position as plain data: what a game master may overrule, and what a saved table holds."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from trainer.game import Side
from trainer.wording import listed
from yomi.core.fields import read_flag, read_whole, whole
from yomi.core.section import Section
from yomi.core.text import closest
from yomi.errors import InputError, blaming
from yomi.rulesets.fisticuffs.rules import (
    Action,
    Actor,
    Attempt,
    Clock,
    Condition,
    Fall,
    Position,
    Rules,
    with_item,
)
from yomi.rulesets.fisticuffs.scenario import MAX_LIST, MAX_SEQUENCES, MAX_SHOT, MAX_STAT

_MOST = 1_000
"""More wounds or daze than any blow can leave."""


def facts(rules: Rules, position: Position) -> dict[str, str]:
    """Keys are those of the scenario file where it has them."""
    found: dict[str, object] = {}
    shots = rules.shots(position.clock)
    for side, fighter, now in zip(Side, rules.fighters, position.conditions, strict=True):
        own: dict[str, object] = {"out": now.fall is Fall.OUT} if fighter.mook else {"wounds": now.wounds}
        own |= {"shot": shots[side], "daze": now.daze, "holding": position.holder is side}
        own["unconscious"] = now.fall is Fall.UNCONSCIOUS
        if fighter.partner:
            own["partner.shot"] = shots[side + Actor.A_PARTNER]
        found |= {f"{side.key}.{name}": value for name, value in own.items()}
    found["sequences"] = position.clock.sequences
    return {key: str(value).lower() for key, value in found.items()}


def overrule(rules: Rules, position: Position, key: str, value: str) -> Position:
    key = key.strip().casefold()
    known = facts(rules, position)
    if key not in known:
        guess = closest(key, known)
        mend = f"Did you mean {guess}?" if guess else f"Choose from {listed(known, 'or')}."
        raise InputError(f"cannot be overruled. {mend}", key=key[:80])
    with blaming(key=key):
        changed = _changed(rules, position, key, value)
    same_actor = rules.to_act(changed.clock) is rules.to_act(position.clock)
    same_falls = all(
        old.fall is new.fall for old, new in zip(position.conditions, changed.conditions, strict=True)
    )
    return changed._replace(
        announced=changed.announced if same_actor and _may_answer(rules, changed) else None,
        own_goal=changed.own_goal and same_falls,
    )


def _changed(rules: Rules, position: Position, key: str, value: str) -> Position:
    clock = position.clock
    if key == "sequences":
        return position._replace(clock=clock._replace(sequences=read_whole(value, 1, MAX_SEQUENCES)))
    side, name = Side.of(key[0]), key[2:]
    if name == "holding":
        let_go = None if position.holder is side else position.holder
        return position._replace(holder=side if read_flag(value) else let_go)
    if name.endswith("shot"):
        counts = list(clock.counts)
        if name == "shot":
            counts[side] = read_whole(value, 0, MAX_SHOT)
        else:
            counts[side + Actor.A_PARTNER] = _turns_from(rules, side, read_whole(value, 0, MAX_SHOT))
        return position._replace(clock=clock._replace(counts=tuple(counts)))
    condition = _condition(rules, side, position.conditions[side], name, value)
    return position._replace(conditions=with_item(position.conditions, side, condition))


def _turns_from(rules: Rules, side: Side, shot: int) -> int:
    shots = rules.partner_shots[side]
    if shot and shot not in shots:
        raise InputError(
            f"is {shot}. Write one of the partner's shots ({listed(map(str, shots), 'or')}), or 0."
        )
    return sum(each <= shot for each in shots)


def _condition(rules: Rules, side: Side, now: Condition, name: str, value: str) -> Condition:
    if name == "daze":
        return now._replace(daze=read_whole(value, 0, MAX_STAT))
    if name == "wounds":
        after = rules.wounded(side, now, read_whole(value, 0, _MOST) - now.wounds)
        return after._replace(fall=now.fall) if now.fall is Fall.UNCONSCIOUS and not after.fall else after
    fall = Fall(name)
    if read_flag(value):
        return now if now.fall is Fall.OUT else now._replace(fall=fall)
    return rules.woken(now) if now.fall is fall else now


def _may_answer(rules: Rules, position: Position) -> bool:
    """Whether the announced attack is one that the next actor can make and its target can defend against."""
    actor = rules.actor(position)
    if actor is None or rules.rulings.secret:
        return False
    if position.announced is None or position.announced not in rules.actions(actor, position.holder):
        return False
    return rules.can_defend(Attempt(actor, position.announced, position.holder), position.clock)


class _SavedSide(Section):
    shot: Annotated[int, whole(0, MAX_SHOT)]
    partner_turns: Annotated[int, whole(0, MAX_LIST)]
    wounds: Annotated[int, whole(0, _MOST)]
    daze: Annotated[int, whole(0, _MOST)]
    fall: Fall | None


class _Saved(Section):
    version: Literal[1]
    sequences: Annotated[int, whole(1, MAX_SEQUENCES)]
    a: _SavedSide
    b: _SavedSide
    holder: Literal["a", "b"] | None
    announced: Action | None
    own_goal: bool


def dump(position: Position) -> dict[str, Any]:
    counts = position.clock.counts
    a, b = (
        _SavedSide(shot=counts[side], partner_turns=counts[side + Actor.A_PARTNER], **now._asdict())
        for side, now in enumerate(position.conditions)
    )
    saved = _Saved(
        version=1,
        sequences=position.clock.sequences,
        a=a,
        b=b,
        holder=None if position.holder is None else "b" if position.holder else "a",
        announced=position.announced,
        own_goal=position.own_goal,
    )
    return saved.model_dump(mode="json")


def load(rules: Rules, data: Mapping[str, Any]) -> Position:
    mend = "Start the fight again."
    try:
        saved = _Saved.read(data)
    except (InputError, AttributeError):
        raise InputError(f"The saved position is damaged, or from a newer yomi. {mend}") from None
    a, b = saved.a, saved.b
    position = Position(
        Clock(saved.sequences, (a.shot, b.shot, a.partner_turns, b.partner_turns)),
        None if saved.holder is None else Side.of(saved.holder),
        (Condition(a.wounds, a.daze, a.fall), Condition(b.wounds, b.daze, b.fall)),
        saved.announced,
        saved.own_goal,
    )
    fits = all(
        own.partner_turns <= len(rules.partner_shots[side])
        and (own.fall or (own.wounds < rules.fighters[side].out_at and own.daze <= MAX_STAT))
        for side, own in zip(Side, (a, b), strict=True)
    )
    if not fits or (saved.announced and not _may_answer(rules, position)):
        raise InputError(f"The saved position cannot arise in this duel. {mend}")
    return position
