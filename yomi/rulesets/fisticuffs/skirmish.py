"""A scene, as an encounter asks about it. See `yomi.core.skirmish` for what the methods mean."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from trainer.game import Roller, Step
from trainer.wording import counted, listed, percent
from yomi.core.dice import Dice
from yomi.core.melee import Fate, Ground, Sheet, Square
from yomi.core.section import Data, merged
from yomi.core.skirmish import Act, Cast, Possibilities, Possibility, Role
from yomi.core.text import closest
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.odds import Harm, chances_of
from yomi.rulesets.fisticuffs.rules import ESCAPES, INITIATIVE_FACES, Action
from yomi.rulesets.fisticuffs.scene import OTHER, Scene, person
from yomi.rulesets.fisticuffs.scene_advice import MOST_AHEAD, Adviser, pairing
from yomi.rulesets.fisticuffs.scene_keys import Person, Setting
from yomi.rulesets.fisticuffs.sheet import GUNS
from yomi.rulesets.fisticuffs.words import Words

_SCORES = {
    "daze": "daze",
    "martial_arts": "Martial Arts",
    "damage": "damage",
    "dodge": "Dodge",
    "strength": "Strength",
    "constitution": "Constitution",
    "toughness": "Toughness",
    "speed": "Speed",
    "cover": "cover",
    "special.av": "special attack",
    "special.damage": "special attack's damage",
}
_LEADS = ((0.8, "far ahead"), (0.55, "ahead"), (0.45, "even"), (0.2, "behind"), (0.0, "far behind"))
_WORTH_SAYING = 0.005


@dataclass(frozen=True)
class _Situation:
    scene: Scene

    @property
    def cast(self) -> Cast:
        return self.scene.cast

    @property
    def actor(self) -> str | None:
        return self.scene.actor

    @property
    def ending(self) -> str:
        return self.scene.ending

    def check(self) -> None:
        self.scene.check()

    def notes(self, name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        scene, role, own = self.scene, self.cast[name], self.scene.person(name)
        if role.fate:
            return (), ()
        seen = (
            f"holding {role.holds}" if role.holds else "",
            f"held by {scene.holders[name]}" if name in scene.holders else "",
        )
        impairment = 0 if own.bystander else scene.impairment(name)
        notes = (
            f"shot {role.shot}" if scene.sequence and not own.bystander else "",
            *seen,
            f"Impairment {impairment}{', dazed' if own.daze else ''}" if impairment else "",
        )
        return tuple(filter(None, notes)), tuple(filter(None, seen))

    def acts(self) -> Possibilities:
        name, adviser = self._adviser.actor, self._adviser
        found = {act: self._possibility(act) for act in self.scene.acts(name)}
        found[self.idle()] = Possibility("something else", "3 shots", self.idle())
        ranked = sorted(found, key=lambda act: self._rank(act, list(found)))
        best, estimate = found[adviser.best], " (an estimate)" if adviser.crowded else ""
        advice = f"{name} should {best.label}{estimate}{f': {best.odds}' if best.act.target else ''}."
        asked = f"Shot {self.cast[name].shot}: {name}"
        return Possibilities(asked, tuple(found.values()), tuple(found[act] for act in ranked), advice)

    def idle(self) -> Act:
        return Act(self._adviser.actor, OTHER)

    def answers(self, act: Act) -> Possibilities | None:
        if not self.scene.can_defend(act):
            return None
        rules, position, move, _ = self.scene.framed(act, defended=True)
        words = Words(rules)
        defence = words.defence(move, position.conditions[move.target])
        both = (
            Possibility("stand", self._odds(act, defended=False), act),
            Possibility(defence, f"1 shot; {self._odds(act, defended=True)}", act, defended=True),
        )
        return Possibilities(words.attempt(move), both, both[::-1] if self._defends(act) else both)

    def play(self, act: Act, defended: bool, roll: Roller) -> Step[Cast]:
        return self.scene.play(act, defended, roll)

    @cached_property
    def _adviser(self) -> Adviser:
        assert self.scene.actor is not None
        return Adviser(self.scene, self.scene.actor)

    def _defends(self, act: Act) -> bool:
        return act in self._adviser.ratings and self._adviser.ratings[act].defended

    def _rank(self, act: Act, acts: list[Act]) -> tuple[bool, bool, bool, float]:
        """The same again on another of a group comes late, and harm to friends last."""
        ratings = self._adviser.ratings
        if act not in ratings:
            on_friend = bool(act.target) and self.cast[act.target].foe is self.cast[act.actor].foe
            return (
                act != self._adviser.best,
                True,
                on_friend and act.target != self.scene.mate(act.actor),
                0.0,
            )
        earlier = (each for each in acts[: acts.index(act)] if each.action == act.action and each in ratings)
        again = any(self.cast[each.target].keys == self.cast[act.target].keys for each in earlier)
        return act != self._adviser.best, False, again, -ratings[act].gain

    def _possibility(self, act: Act) -> Possibility:
        own, held = self.scene.person(act.actor), self.cast[act.actor].holds
        if not act.target:
            label = f"keep hold of {held}" if held else "wait"
            return Possibility(label, "1 shot, and the daze ends" if own.daze else "1 shot", act)
        power = own.special.name if own.special else ""
        labels: dict[str, str] = {
            Action.SPECIAL: f"shoot {act.target}" if power == GUNS else f"use {power} on {act.target}",
            Action.ESCAPE: "escape",
            Action.SPECIAL_ESCAPE: f"escape with {power}",
        }
        label = labels.get(act.action, f"{act.action} {act.target}")
        if act.action == Action.RELEASE:
            return Possibility(label, "1 shot", act)
        defended = self.cast[act.target].foe and self._defends(act)
        return Possibility(label, self._odds(act, defended=defended, naming=defended), act)

    def _odds(self, act: Act, *, defended: bool, naming: bool = False) -> str:
        """With `naming`, they say what defence they allow for."""
        found = chances_of(*self.scene.framed(act, defended)[:3])
        if act.action in ESCAPES or act.action == Action.HOLD:
            words = f"{'holds' if act.action == Action.HOLD else 'frees'} {percent(found.success)}"
        elif found.hostage:
            struck = (each for each in (found.target, found.hostage) if each)
            words = f"hits {', '.join(f'{each.name} {percent(each.hit)}' for each in struck)}"
        else:
            assert found.target is not None
            words = self._harm_words(found.target, dazing=act.action == Action.INCAPACITATE)
        return f"{words}, against a {found.reply}" if naming else words

    def _harm_words(self, harm: Harm, *, dazing: bool) -> str:
        if self.scene.person(harm.name).mook:
            return f"knocks out {percent(harm.unconscious)}" if dazing else f"drops {percent(harm.out)}"
        if dazing:
            first, end, chance = f"dazes {percent(harm.dazed)}", "knocks out", harm.unconscious
        else:
            first, end, chance = f"hits {percent(harm.hit)} for {harm.wounds / harm.hit:.0f}", "out", harm.out
        return f"{first}, {end} {percent(chance)}" if chance >= _WORTH_SAYING else first


class Scenes:
    fighter = Person
    setting = Setting
    knacks: Mapping[str, Mapping[str, str]] = {}
    usual_rulings: Mapping[str, object] = {}
    kindred: Collection[str] = ()
    down: Fate = "out"

    def situation(self, setting: Data, cast: Cast, sequence: int) -> _Situation:
        return _Situation(Scene(Setting.read(setting).rules, cast, sequence).tidied())

    def duel(self, setting: Data, a: Role, b: Role) -> tuple[float, str]:
        rulings, cast = Setting.read(setting).rules, {}
        for name, role in zip("ab", (a, b), strict=True):
            cast[name] = Role(role.foe, role.keys, role.left, role.shot or person(role.keys).first_shot)
        aims = {
            "aim": rulings.aim._replace(
                whom="b" if rulings.aim.names(str(b.keys.get("name"))) else rulings.aim.whom
            )
        }
        scene = Scene(rulings.model_copy(update=aims), cast, 1)
        if (found := pairing(scene, "a", "b", min(rulings.sequences or 2, MOST_AHEAD))) is None:
            raise InputError(
                "is too large to solve, even for one sequence. Lower `out_at` or `highest_av`.", key="foes"
            )
        value = found.worth(scene)
        return value, next(word for least, word in _LEADS if value >= least - 1e-9)

    def unarmed(self, keys: Data) -> Data:
        raise InputError("is for brawls. In a scene, leave the weapons out of the fighters.", key="unarmed")

    def ground(self, setting: Data, spent: Collection[Square] = ()) -> Ground:
        return Ground()

    def sheet(self, keys: Data, setting: Data) -> Sheet:
        own = person(keys)
        values: dict[str, object] = {
            **dict(own),
            "damage": own.damage_or_default(own.damage),
            "dodge": own.dodge_av,
        }
        if special := own.special:
            values |= {"special.av": special.av, "special.damage": own.damage_or_default(special.damage)}
        scores = {key: str(values[key]) for key in _SCORES if key in values}
        return Sheet(0, Dice(), "", (), scores, acts=not own.bystander)

    def health(self, keys: Data) -> tuple[int, int]:
        own = person(keys)
        return (1, 1) if own.mook else (own.out_at - own.wounds, own.out_at)

    def with_health(self, keys: Data, left: int) -> Data:
        own = person(keys)
        return merged(keys, {"wounds": None if own.mook else (own.out_at - max(left, 1)) or None})

    def health_words(self, keys: Data, left: int) -> str:
        own = person(keys)
        return "mook" if own.mook else f"{own.out_at - left}/{own.out_at} wounds"

    def initiative(self, keys: Data, setting: Data, roll: Callable[[Dice], int]) -> int:
        return person(keys).speed + roll(Dice(((1, len(INITIATIVE_FACES)),)))

    def changed(self, keys: Data, changes: Mapping[str, str]) -> Data:
        for key, value in changes.items():
            if key not in (known := self.sheet(keys, {}).scores):
                guess = closest(key, known)
                mend = (
                    f"Did you mean `{guess}`?"
                    if guess
                    else f"You can change {listed(('wounds', 'shot', 'holding', *known))}."
                )
                raise InputError(f"is not something to change here. {mend}", key=key[:80])
            table, _, inner = key.partition(".")
            keys = merged(keys, {table: {inner: value or None} if inner else value or None})
        return Person.read(keys).data()

    def change_words(self, name: str, before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
        differing = (key for key in after if before[key] != after[key])
        return [f"{name}'s {_SCORES[key]} goes from {before[key]} to {after[key]}." for key in differing]

    def hurt(self, keys: Data, rolled: int) -> tuple[int, str, str]:
        """The table has taken Toughness off already."""
        hit = f"{keys['name']} is hurt"
        return rolled, hit if person(keys).mook else f"{keys['name']} takes {counted(rolled, 'wound')}", hit
