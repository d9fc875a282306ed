"""Fisticuffs among any number. Each action is set out as a move in a duel, whose rules then settle it.

Whoever attacks into a hold, or out of somebody else's, does so as a partner does there.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

from trainer.game import Roller, Side, Step
from trainer.wording import listed
from yomi.core.melee import Fate
from yomi.core.skirmish import Act, Cast
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.outcomes import Effect, applied, effects, rolled
from yomi.rulesets.fisticuffs.rules import (
    ATTACKS,
    Action,
    Actor,
    Attempt,
    Clock,
    Condition,
    Fall,
    Position,
    Rules,
    cost,
)
from yomi.rulesets.fisticuffs.scenario import MAX_STAT, DuelScenario, Fighter, Partner, Rulings
from yomi.rulesets.fisticuffs.scene_keys import Person, SceneRulings
from yomi.rulesets.fisticuffs.words import Words

OTHER = "other"
"""An action that the rules do not cover. It costs as much as a strike."""

_FATES: dict[Fall, Fate] = {Fall.OUT: "out", Fall.UNCONSCIOUS: "unconscious"}


class Framed(NamedTuple):
    """An act as a move in a duel whose B is its target."""

    rules: Rules
    position: Position
    move: Attempt
    names: tuple[str, str]


@lru_cache(maxsize=512)
def _person(keys: str) -> Person:
    return Person.read(json.loads(keys))


def person(keys: dict[str, object]) -> Person:
    return _person(json.dumps(keys))


def duel_of(a: Fighter, b: Fighter, rulings: Rulings) -> Rules:
    """All three have been checked already."""
    return Rules(DuelScenario.model_construct(a=a, b=b, rules=rulings))


@dataclass(frozen=True)
class Scene:
    rulings: SceneRulings
    cast: Cast
    sequence: int

    # Who is who

    def person(self, name: str) -> Person:
        return person(self.cast[name].keys)

    def condition(self, name: str) -> Condition:
        role, own = self.cast[name], self.person(name)
        fall = next((fall for fall, fate in _FATES.items() if fate == role.fate), None)
        return Condition(0 if own.mook else own.out_at - role.left, own.daze, fall)

    @cached_property
    def holders(self) -> dict[str, str]:
        """By whom they hold."""
        return {role.holds: name for name, role in self.cast.items() if role.holds}

    def mate(self, name: str) -> str | None:
        """The other one in their hold."""
        return self.cast[name].holds or self.holders.get(name)

    def fighting(self, *, foe: bool) -> list[str]:
        own = (name for name, role in self.cast.items() if role.foe is foe and not role.fate)
        return [name for name in own if not self.person(name).bystander]

    def wanted(self, goal: str, *, foe: bool) -> list[str]:
        """Those whom a side aims to capture, or to rescue."""
        aim = self.rulings.of(foe=foe)
        if aim.goal != goal:
            return []
        if aim.whom:
            return [name for name in self.cast if aim.names(name)]
        return [n for n, role in self.cast.items() if role.foe is not foe and not self.person(n).bystander]

    def but(self, name: str, **changes: object) -> Self:
        return replace(self, cast={**self.cast, name: replace(self.cast[name], **changes)})  # type: ignore[arg-type]

    def dazed(self, name: str, daze: int) -> Self:
        if daze == self.person(name).daze:
            return self
        return self.but(name, keys=self.cast[name].keys | {"daze": min(daze, MAX_STAT)})

    def tidied(self) -> Self:
        """Whoever is down or gone has no shots, and is in no hold."""
        scene = self
        for name, role in self.cast.items():
            if role.shot and (role.fate or self.person(name).bystander):
                scene = scene.but(name, shot=0)
            if role.holds and (role.fate or role.holds not in self.cast or self.cast[role.holds].fate):
                scene = scene.but(name, holds=None)
        return scene

    def check(self) -> None:
        for key, aim in (("aim", self.rulings.aim), ("foes_aim", self.rulings.foes_aim)):
            if aim.whom and not any(map(aim.names, self.cast)):
                mend = f"Name {listed(list(self.cast)[:12], 'or')}."
                raise InputError(
                    f"names {aim.whom[:80]}, who is not in this scene. {mend}", key=f"rules.{key}"
                )
        for name, role in self.cast.items():
            if role.holds and (
                role.holds == name or self.cast[role.holds].holds or self.holders[role.holds] != name
            ):
                raise InputError(f"{name} cannot hold {role.holds}: nobody is in two holds at once.")
            if role.holds and self.person(name).bystander:
                raise InputError(f"{name} is a bystander, and so holds nobody.")

    # Time

    @cached_property
    def actor(self) -> str | None:
        """Ties go to the party, and then to whoever came first."""
        name = max(self.cast, key=lambda each: (self.cast[each].shot, not self.cast[each].foe))
        return name if self.cast[name].shot else None

    @cached_property
    def ending(self) -> str:
        standing = [foe for foe in (False, True) if self.fighting(foe=foe)]
        for foe in (False, True):
            if (saved := self.wanted("rescue", foe=foe)) and all(self.cast[n].fate == "left" for n in saved):
                return f"{listed(saved)} {'are' if len(saved) > 1 else 'is'} rescued"
        if len(standing) < 2:
            beaten = "The party is beaten" if True in standing else "The foes are beaten"
            return self._with_verdicts(beaten if standing else "Nobody is left standing")
        if self.actor or not self.sequence:
            return ""
        if self.rulings.sequences:
            return self._with_verdicts("Time runs out") if self.sequence >= self.rulings.sequences else ""
        caught = (self.wanted("capture", foe=foe) and self._has_all_held(foe=foe) for foe in (False, True))
        return self._with_verdicts("The sequence ends") if any(caught) else ""

    def _has_all_held(self, *, foe: bool) -> bool:
        return all(self._is_held_by(name, foe=foe) for name in self.fighting(foe=not foe))

    def _is_held_by(self, name: str, *, foe: bool) -> bool:
        return name in self.holders and self.cast[self.holders[name]].foe is foe

    def _with_verdicts(self, ending: str) -> str:
        found: dict[str, list[str]] = {}
        for foe in (False, True):
            in_charge = bool(self.fighting(foe=foe))
            for name in self.wanted("capture", foe=foe):
                taken = in_charge and (
                    self.cast[name].fate == "unconscious" or self._is_held_by(name, foe=foe)
                )
                found.setdefault("taken alive" if taken else "not taken alive", []).append(name)
            for name in self.wanted("rescue", foe=foe):
                safe = in_charge and self.cast[name].fate != "out" and not self._is_held_by(name, foe=not foe)
                found.setdefault("rescued" if safe else "not rescued", []).append(name)
        said = (f"{listed(names)} {'are' if len(names) > 1 else 'is'} {how}" for how, names in found.items())
        return "; ".join((ending, *said))

    # What can be done

    def acts(self, actor: str) -> Iterator[Act]:
        """On enemies first. Somebody who is unconscious can be attacked, and wakes for it."""
        own, mate = self.cast[actor], self.mate(actor)
        if mate:
            rules, position = self._pair(actor, mate)
            with_mate = rules.actions(Actor.A, position.holder)
            yield from (Act(actor, each, mate) for each in with_mate if each is not Action.WAIT)
        others = (
            n
            for n, role in self.cast.items()
            if n not in (actor, mate) and role.fate in (None, "unconscious")
        )
        for name in () if own.holds else sorted(others, key=lambda each: self._distance(actor, each)):
            for action in self._pair(actor, name)[0].actions(Actor.A, None):
                if action in ATTACKS and not (action is Action.HOLD and (mate or name in self.holders)):
                    yield Act(actor, action, name)
        yield Act(actor, Action.WAIT)

    def _distance(self, actor: str, name: str) -> tuple[bool, bool, bool]:
        role = self.cast[name]
        return bool(role.fate), self.person(name).bystander, role.foe is self.cast[actor].foe

    def can_defend(self, act: Act) -> bool:
        if act.action not in ATTACKS or (act.action == Action.HOLD and self.cast[act.target].holds):
            return False
        rules, position, move, _ = self.framed(act)
        return rules.can_defend(move, position.clock)

    def framed(self, act: Act, defended: bool = False) -> Framed:
        actor, action, target = act.actor, Action(act.action), act.target
        rules, position = self._pair(actor, target)
        own, theirs = self.mate(actor), self.mate(target)
        if action is Action.HOLD and theirs:  # The hostage is cover, but is not caught by it.
            a, b = rules.fighters
            rules = duel_of(a, b.model_copy(update={"dodge": b.dodge_av + b.cover}), rules.rulings)
        if action is Action.HOLD or own == target or not (own or theirs):
            return Framed(
                rules, position, Attempt(Actor.A, action, position.holder, defended), (actor, target)
            )
        hampered, start = self._pair(actor, own or target)
        attack = Attempt(Actor.A, action, start.holder)
        partner = Partner.model_construct(
            name=actor,
            av=hampered.attack_value(attack, start.conditions[0]),
            damage=hampered.damage(attack),
            ranged=hampered.is_ranged(Actor.A, action),
            shots=(1,),
        )
        rules, position = self._pair(theirs or actor, target)
        a, b = rules.fighters
        helped = {"partner": partner, "special": self.person(actor).special, "highest_av": a.faints_at}
        position = position._replace(clock=Clock(2, (*position.clock.counts[:2], 1, 0)))
        move = Attempt(Actor.A_PARTNER, action, position.holder, defended)
        return Framed(
            duel_of(a.model_copy(update=helped), b, rules.rulings), position, move, (theirs or actor, target)
        )

    def _pair(self, a: str, b: str) -> tuple[Rules, Position]:
        """Both are awake, and time does not run out."""
        first, second = (self.person(name).model_copy(update={"name": name}) for name in (a, b))
        own, other = (self.condition(name)._replace(fall=None) for name in (a, b))
        holder = Side.A if self.cast[a].holds == b else Side.B if self.cast[b].holds == a else None
        clock = Clock(2, (self.cast[a].shot, self.cast[b].shot, 0, 0))
        return duel_of(first, second, self._rulings), Position(clock, holder, (own, other))

    @cached_property
    def _rulings(self) -> Rulings:
        return self.rulings.for_duel()

    def impairment(self, name: str) -> int:
        rules, position = self._pair(name, self.mate(name) or name)
        return rules.impairment(Side.A, position.conditions[0], position.holder).total

    # What comes of it

    def outcomes(self, act: Act, defended: bool = False) -> Iterator[tuple[float, Self]]:
        if not act.target:
            yield 1.0, self._paid(act, defended)
            return
        framed, paid = self.framed(act, defended), self._paid(act, defended)
        for chance, effect in effects(*framed[:3]):
            yield chance, paid._affected(act, framed, effect)

    def play(self, act: Act, defended: bool, roll: Roller) -> Step[Cast]:
        paid, name = self._paid(act, defended), act.actor
        if not act.target:
            held = self.cast[name].holds
            deed = (
                "does something else" if act.action == OTHER else f"keeps hold of {held}" if held else "waits"
            )
            cleared = f" {name}'s head clears." if self.person(name).daze else ""
            return Step(paid.cast, f"{name} {deed}.{cleared}", seen=f"{name} {deed}.")
        framed = rules, position, move, _ = self.framed(act, defended)
        words = Words(rules)
        effect, checks = rolled(rules, position, move, lambda *check: roll(words.wanted(move, *check)))
        after, scene = applied(rules, position, move, effect), paid._affected(act, framed, effect)
        first = f"{act.target} wakes. " if self.cast[act.target].fate else ""
        hostage = self.cast[act.target].holds
        freed = hostage not in (None, name, *scene.holders) and not scene.cast[hostage or ""].fate
        last = f" {hostage} is free." if freed else ""
        story = words.story(position, move, effect, checks, after)
        return Step(
            scene.cast, first + story + last, seen=first + words.seen(position, move, effect, after) + last
        )

    def _paid(self, act: Act, defended: bool) -> Self:
        spent = cost(Action.STRIKE if act.action == OTHER else Action(act.action))
        scene = self.but(act.actor, shot=max(self.cast[act.actor].shot - spent, 0)).dazed(act.actor, 0)
        if not act.target:
            return scene
        return scene.but(act.target, shot=self.cast[act.target].shot - defended, fate=None)

    def _affected(self, act: Act, framed: Framed, effect: Effect) -> Self:
        scene, (a, b) = self, framed.names
        if effect.victim is not None and effect.after is not None:
            name, (wounds, daze, fall) = framed.names[effect.victim], effect.after
            own, fate = self.person(name), _FATES[fall] if fall else None
            left = 0 if fall is Fall.OUT else self.cast[name].left if own.mook else own.out_at - wounds
            scene = scene.but(name, left=left, fate=fate).dazed(name, 0 if fall else daze)
        holder = framed.rules.holder_after(framed.move, effect.gripped)
        if holder is not framed.position.holder:  # Whoever is caught lets go of their own hostage.
            scene = scene.but(a, holds=b if holder is Side.A else None).but(b, holds=None)
        return scene.tidied() if effect.after and effect.after.fall else scene
