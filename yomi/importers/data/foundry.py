"""An actor of Foundry's dnd5e system, which stores the parts of a number and works out the sum in play.

In order: active effects and enchantments, the actor's numbers after them, roll formulas, melee attacks, and
the draft that `read_actor` makes of all these.
"""

import copy
import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import OUT_OF_TURN, Attack, average, total
from yomi.importers.creature.draft import SCORES, USUAL_SCORE, Draft, modifier
from yomi.importers.data.characters import (
    STOWED,
    class_traits,
    in_hand,
    proficiency,
    set_hit_points,
)
from yomi.importers.documents import dig, is_json, load_json, members, number, speed_words, spoken, words
from yomi.importers.foreign import BY_HAND
from yomi.importers.text.long_attacks import read_attack
from yomi.importers.text.markup import flat
from yomi.scenario.library import slug

# Active effects, which change an actor, and enchantments, which change an item

_MODES = {"1": "multiply", "2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}
_ORDER = ("custom", *_MODES.values())
"""Without a priority, a change has ten times its place here. Only a module knows what a custom one does."""
_EVERY_ATTACK = "activities[attack]."


@dataclass(frozen=True)
class _EffectChange:
    path: str
    mode: str
    value: str
    effect: str
    priority: int
    has_conditions: bool

    def is_clear(self, old: Any) -> bool:
        """Whether `applied` gives what Foundry would."""
        is_sum = number(self.value) is not None and (number(old) is not None or not old)
        return not self.has_conditions and (
            self.mode in ("add", "override") or (is_sum and self.mode != "custom")
        )

    def applied(self, old: Any) -> Any:
        amount, was = number(self.value), number(old)
        if not self.is_clear(old):
            return old
        if self.mode == "override" and isinstance(old, list):
            return _values(self.value)
        if self.mode == "override" and "{}" in self.value:
            return self.value.replace("{}", str(old or ""))[:2_000]
        if self.mode == "override":
            return {"true": True, "false": False}.get(self.value, self.value if amount is None else amount)
        if self.mode == "add" and isinstance(old, list):
            return [*old, *_values(self.value)]
        if amount is None or (was is None and old):  # A formula.
            return " + ".join(filter(None, (str(old or ""), self.value)))
        was = was or 0
        results = (was * amount, was + amount, min(was, amount), max(was, amount))
        return results[_ORDER.index(self.mode) - 1]


def system_of(document: object) -> Any:
    return dig(document, "system", "data")


def _lacks_attunement(system: object) -> bool:
    """Old versions store 1 for an item that needs attunement, and 2 once it has it."""
    return words(system, "attunement") in ("required", "1") and not dig(system, "attuned")


def _why_no_magic(system: object) -> str:
    """Why an item's magical bonus does not count, if it does not."""
    properties = dig(system, "properties")
    if isinstance(properties, list) and "mgc" not in properties:
        return "it is not marked as magical"
    return "it is not attuned" if _lacks_attunement(system) else ""


def _actor_changes(record: object) -> list[_EffectChange]:
    """Old versions copy an item's effects to its owner. The copy counts instead, and lapses with it."""
    effects, lapsed = [], set()
    copied = {(_origin(each), _effect_name(each)) for each in members(record, "effects") if _origin(each)}
    for item in members(record, "items"):
        if dig(system_of(item), "equipped") is False or _lacks_attunement(system_of(item)):
            lapsed.add(words(item, "_id"))
        else:
            riders = members(item, "flags.dnd5e.riders.effect")  # These only come with an enchantment.
            effects += [
                each
                for each in members(item, "effects")
                if dig(each, "transfer")
                and dig(each, "_id") not in riders
                and (words(item, "_id"), _effect_name(each)) not in copied
            ]
    lapsed.discard("")
    own = (each for each in members(record, "effects") if _origin(each) not in lapsed)
    return _changes([each for each in (*own, *effects) if not _is_enchantment(each)])


def _enchanted(item: object) -> tuple[Any, list[str], list[str]]:
    """An item's data after its enchantments, their names, and the names of those that are not clear.

    One that it can put on others is not on it.
    """
    system = system_of(item)
    offered = {
        words(each, "_id") for way in members(system, "activities") for each in members(way, "effects")
    }
    effects = [
        effect
        for effect in members(item, "effects")
        if _is_enchantment(effect)
        and _origin(effect) not in ("", words(item, "_id"))
        and words(effect, "_id") not in offered - {""}
    ]
    changes = _changes(effects)
    if not changes or not isinstance(system, dict):
        return system, [], []
    system = copy.deepcopy(system)
    unclear = [
        change.effect
        for change in changes
        for holder, path in _targets(system, change.path)
        if not _put(holder, path, change) and re.search("damage|magicalBonus|ability", path)
    ]
    return system, list(dict.fromkeys(change.effect for change in changes)), unclear


def _effect_name(effect: object) -> str:
    return words(effect, "name", "label")[:60]


def _origin(effect: object) -> str:
    return words(effect, "origin", "system.origin.activity", "system.origin.item").rpartition(".")[2]


def _is_enchantment(effect: object) -> bool:
    return "enchantment" in (words(effect, "type"), words(effect, "flags.dnd5e.type"))


def _changes(effects: list[Any]) -> list[_EffectChange]:
    """In the order that Foundry applies them."""
    changes = (
        _change(change, effect)
        for effect in effects
        if not (dig(effect, "disabled") or dig(effect, "duration.expired"))
        for change in members(effect, "changes", "system.changes")
    )
    return sorted(dict.fromkeys(changes), key=lambda change: change.priority)


def _change(stored: object, effect: object) -> _EffectChange:
    """New versions name the mode, and store a value as JSON and not in a string."""
    path = words(stored, "key").removeprefix("system.").removeprefix("data.")
    mode, value = words(stored, "mode", "type"), dig(stored, "value")
    written = (
        json.dumps(value, default=str, skipkeys=True)
        if isinstance(value, dict | list | bool)
        else words(stored, "value")
    )
    if mode == "subtract":
        mode, written = "add", f"-({written})" if number(value) is None else str(-(number(value) or 0))
    mode = _MODES.get(mode, mode if mode in _ORDER else "custom")
    priority = number(dig(stored, "priority"))
    conditions = (dig(stored, "conditions"), dig(effect, "system.conditions"))
    return _EffectChange(
        path,
        mode,
        written,
        _effect_name(effect),
        10 * _ORDER.index(mode) if priority is None else priority,
        has_conditions=any(each and each != "{}" for each in conditions),
    )


def _targets(system: dict[str, Any], path: str) -> Iterator[tuple[Any, str]]:
    """Keys from before there were activities still work, and mean every attack."""
    attacks = [each for each in members(system, "activities") if words(each, "type") == "attack"]
    moved = {"damage.parts": "damage.parts", "attack.bonus": "attack.bonus", "ability": "attack.ability"}
    if path.startswith(_EVERY_ATTACK) or (attacks and path in moved):
        yield from ((attack, moved.get(path, path.removeprefix(_EVERY_ATTACK))) for attack in attacks)
    else:
        yield system, path


def _put(holder: Any, path: str, change: _EffectChange) -> bool:
    """Make the change, and say whether it was clear."""
    *tables, key = path.split(".")[:10]
    for table in tables:
        if not isinstance(holder.get(table), dict):
            holder[table] = {}
        holder = holder[table]
    old = holder.get(key, [] if key in ("parts", "properties", "modifiers") else None)
    holder[key] = change.applied(old)
    return change.is_clear(old)


def _values(written: str) -> list[Any]:
    """What is added to a list: a word, or JSON such as `[["1d4", "fire"]]`."""
    try:
        value = load_json(written)[0] if is_json(written) else written
    except InputError:
        return [written]
    return (
        value if isinstance(value, list) and all(isinstance(each, list | dict) for each in value) else [value]
    )


# An actor's numbers after its effects

_OLD_PATHS = (
    (re.compile(r"^rolls\.(attack|damage)\.(\w[ws]ak)\.bonus$"), r"bonuses.\2.\1"),
    (re.compile(r"^attributes\.movement\.speeds\.(\w+)$"), r"attributes.movement.\1"),
)
"""Where things were before version 6. Effects may go on naming those places."""


class _Actor:
    def __init__(self, record: object) -> None:
        self.system = system_of(record)
        self.is_player = words(record, "type") == "character"
        self.items = members(record, "items")
        self.classes = self.items_of("class")
        self.notes: list[str] = []
        self.doubts: list[str] = []
        self._changes = _actor_changes(record)

    def items_of(self, *kinds: str) -> list[Any]:
        return [item for item in self.items if words(item, "type") in kinds]

    def value(self, path: str, unset: object = None) -> Any:
        """A stored number or formula after the active effects on it."""
        paths = (path, *(pattern.sub(old, path) for pattern, old in _OLD_PATHS))
        value = dig(self.system, *paths)
        value = unset if value is None else value
        for change in self._changes:
            if change.path in paths and change.is_clear(value):
                value = change.applied(value)
                self.notes.append(f"the effect {change.effect} is counted")
            elif change.path in paths:
                self.doubts.append(f"the effect {change.effect} on {path} could not be worked out")
        return value

    def formula(self, path: str) -> str:
        return words({"found": self.value(path)}, "found")

    def modifier(self, ability: str) -> int:
        score = number(self.value(f"abilities.{ability}.value"))
        return modifier(USUAL_SCORE if score is None else score)

    @property
    def levels(self) -> dict[str, int]:
        return {_identifier(each): _levels(each) for each in self.classes}

    @property
    def level(self) -> int:
        return sum(map(_levels, self.classes))

    @property
    def proficiency(self) -> int:
        return proficiency(self.level if self.is_player else number(dig(self.system, "details.cr")) or 0)

    @property
    def spellcasting(self) -> str:
        return words(self.system, "attributes.spellcasting") or "int"

    def reference(self, path: str) -> str | None:
        """What `@path` stands for in a formula, if that is known."""
        if ability := re.fullmatch(r"abilities\.(\w+)\.mod", path):
            return str(self.modifier(ability[1]))
        if path in ("attributes.spell.mod", "attributes.spellmod"):
            return str(self.modifier(self.spellcasting))
        if path in ("prof", "attributes.prof", "details.level"):
            return str(self.level if path == "details.level" else self.proficiency)
        kind, owner, name, part = [*path.split("."), "", "", ""][:4]
        item = next((each for each in self.items if _identifier(each) == owner and _grows(each)), None)
        if item and (kind, name) == ("classes", "levels"):
            return str(_levels(item))
        if item and kind == "scale":
            return self._scaled(item, name, part)
        stored = number(self.value(path))
        return None if stored is None else str(stored)

    def _scaled(self, item: object, name: str, part: str) -> str | None:
        """A value that grows with a class's level, such as a monk's die."""
        parent = words(system_of(item), "classIdentifier")
        owner = next((each for each in self.classes if _identifier(each) == parent), item)
        level = _levels(owner) or self.level
        for step in members(system_of(item), "advancement"):
            scale = dig(step, "configuration.scale")
            if (words(step, "configuration.identifier") or slug(words(step, "title", "name"))) != name:
                continue
            reached: dict[str, Any] = {}
            for at in sorted(scale, key=lambda key: number(key) or 0) if isinstance(scale, dict) else ():
                if (number(at) or 0) <= level and isinstance(scale[at], dict):
                    reached |= {key: value for key, value in scale[at].items() if value is not None}
            count, faces = words(reached, "number", "n"), words(reached, "faces", "die")
            if not faces:
                return words(reached, "value") or "0"
            die = f"d{faces}{_die_modifiers(reached)}"
            return {"number": count or "1", "faces": faces, "denom": f"d{faces}", "": count + die}.get(
                part, die
            )
        return None


def _die_modifiers(dice: object) -> str:
    """The `r1` or `min3` that new versions keep beside a die."""
    return "".join(each for each in members(dice, "modifiers") if isinstance(each, str))


def _levels(item: object) -> int:
    return number(dig(system_of(item), "levels")) or 0


def _grows(item: object) -> bool:
    return words(item, "type") in ("class", "subclass") or bool(members(system_of(item), "advancement"))


def _identifier(item: object) -> str:
    return words(system_of(item), "identifier") or slug(words(item, "name"))


# Roll formulas as plain dice: `2d6r<=2[fire] + @mod`, `(floor(@details.level / 2))d6`

_TWISTS = {
    r"rr?(?:[<>]?=?\d+)?": "rerolls",
    r"min\d+": "minimum",
    r"xo?(?:[<>]?=?\d+)?": "exploding",
}
"""What may follow a die and be left out, since it changes the roll only a little."""
_NUMBER = r"-?\d+(?:/\d+)?"
_BRACKETS = re.compile(r"(floor|ceil|round|max|min)?\(([^()]*)\)")


def _read_formula(formula: str, sheet: _Actor, ability: str) -> tuple[Dice, list[str]]:
    """The dice, and notes on what they leave out. `@mod` is the modifier of `ability`."""

    def referred(found: re.Match[str]) -> str:
        value = str(sheet.modifier(ability)) if found[1] == "mod" else sheet.reference(found[1])
        return found[0] if value is None else value

    text = re.sub(r"\[[^\[\]]*\]", "", formula[:200])  # 1d6[fire]
    text = re.sub(r"@([\w.]+(?:-[a-z][\w.]*)*)", referred, text).replace(" ", "")
    with suppress(InputError, ValueError, ZeroDivisionError):
        for _ in range(text.count("(")):
            text = _BRACKETS.sub(_worked_out, text)
        notes = []
        for twist, name in (*_TWISTS.items(), *_TWISTS.items()):
            text, count = re.subn(rf"(d\d+){twist}(?=[-+mrx]|$)", r"\1", text)
            if count:
                notes.append(f"left out the {name} of its dice")
        text = re.sub(r"(?<![\dd])(\d+)\*(\d+)(?![\dd])", lambda both: str(int(both[1]) * int(both[2])), text)
        rolled = Dice.parse(f"d2+{text}")  # The spare die lets "1 + -3" and "1-1" be sums.
        return Dice(rolled.groups[1:], rolled.bonus), notes
    raise InputError(f"its formula {formula[:60]!r} is more than dice and numbers")


def _read_bonus(formulas: list[str], sheet: _Actor, ability: str) -> int | None:
    """The sum of the numbers in `formulas`, without the dice of a blessing. None if one cannot be read."""
    try:
        return sum(_read_formula(formula, sheet, ability)[0].bonus for formula in formulas if formula)
    except InputError:
        return None


def _worked_out(found: re.Match[str]) -> str:
    """The innermost brackets as a number. Around dice they are dropped, if that changes nothing."""
    function, inside = found.groups()
    if "d" in inside:
        around = found.string[: found.start()][-1:] + found.string[found.end() :][:1]
        return found[0] if function or around.strip("+()") else inside
    values = [_sum(each) for each in inside.split(",")]
    value = min(values) if function == "min" else max(values)
    rounding = {
        "floor": math.floor,
        "ceil": math.ceil,
        "round": lambda each: math.floor(each + Fraction(1, 2)),
    }
    return str(rounding[function](value) if function in rounding else value)


def _sum(text: str) -> Fraction:
    terms = re.split(r"\+|(?<=\d)(?=-)", text)
    if not all(re.fullmatch(rf"{_NUMBER}(?:\*{_NUMBER})*", term) for term in terms):
        raise ValueError(text)
    return Fraction(sum(math.prod(map(Fraction, term.split("*"))) for term in terms))


# Melee attacks, with the bonuses that Foundry adds when it rolls


@dataclass(frozen=True)
class _Roll:
    damage: list[str]
    """The formulas that a hit adds up."""
    ability: str
    """What `@mod` stands for in them."""
    action: str
    aim: object
    """The table with the attack's own `bonus`, which is all of it if `flat`."""


def _melee_attacks(sheet: _Actor) -> list[Attack]:
    return in_hand([attack for item in sheet.items_of("weapon", "feat") if (attack := _attack(sheet, item))])


def _attack(sheet: _Actor, item: object) -> Attack | None:
    (system, enchantments, unclear), name = _enchanted(item), words(item, "name")
    kind, is_weapon = words(system, "type.value", "weaponType"), words(item, "type") == "weapon"
    described = read_attack(name, words(system, "description.value"))
    has_activities = members(system, "activities") or dig(system, "damage.base")
    roll = _activity_roll(sheet, system, kind, is_weapon) if has_activities else _old_roll(sheet, system)
    if roll is None:
        return described
    if OUT_OF_TURN.search(words(system, "activation.type")):
        return None
    held = is_weapon and kind != "natural"
    attack = replace(described or read_attack(name, "Melee Attack:") or Attack(name, None), held=held)
    if sheet.is_player and held and dig(system, "equipped") is False:
        attack = replace(attack, catch=STOWED)
    elif (number(dig(system, "uses.max")) and not held) or dig(system, "recharge.value"):
        attack = replace(attack, catch="has limited uses")
    notes = [f"the enchantment {each} is counted" for each in enchantments]
    magic = words(system, "magicalBonus")
    if magic not in ("", "0") and (why := _why_no_magic(system)):
        magic, notes = "", [*notes, f"left out its +{magic[:20]}, since {why}"]
    bonus = _bonus(sheet, system, roll, magic)
    attack = attack if bonus is None else replace(attack, bonus=bonus)
    extras = (
        words(system, "damage.bonus", "damageBonus"),
        magic,
        sheet.formula(f"rolls.damage.{roll.action}.bonus"),
        sheet.formula("rolls.damage.bonus"),
    )
    roll = replace(roll, damage=[*roll.damage, *filter(None, extras)])
    attack = _with_damage(attack, sheet, roll, notes, [*_extras(system)])
    doubts = [f"the enchantment {each} could not be worked out" for each in unclear]
    told = described.damage if described and not (sheet.is_player or notes or any(extras)) else None
    if told and abs(average(told) - attack.mean) >= 1:
        doubts.append(f"its text says {told}, but Foundry rolls {attack.damage}")
    return replace(attack, doubts=(*attack.doubts, *doubts))


def _with_damage(attack: Attack, sheet: _Actor, roll: _Roll, notes: list[str], extras: list[str]) -> Attack:
    base, *riders = roll.damage or ["0"]
    # Modules store a rider that needs a failed save beside one that does not; only the text tells.
    unsure = [note for note in attack.notes if note.startswith("left out")] if attack.damage else []
    left_out = {note.split()[2] for note in unsure}
    formulas = [base, *(rider for rider in riders if rider.replace(" ", "") not in left_out)]
    try:
        parts = [_read_formula(formula, sheet, roll.ability) for formula in formulas]
        damage = total(dice for dice, _ in parts)
    except InputError as error:
        return attack if attack.damage else replace(attack, notes=(), doubts=(error.problem,))
    if not damage:
        return attack
    if any("@mod" in formula for formula in formulas) and (bonus := sheet.modifier(roll.ability)):
        notes = [f"added the {roll.ability.title()} bonus, {bonus:+}", *notes]
    twists = (note for _, said in parts for note in said)
    return replace(attack, damage=damage, notes=(*notes, *twists, *(unsure or extras)), doubts=())


def _old_roll(sheet: _Actor, system: object) -> _Roll | None:
    action = words(system, "actionType")
    if action not in ("mwak", "msak"):
        return None
    ability = _ability(sheet, words(system, "ability"), system, spell=action == "msak", nimble=False)
    aim = dig(system, "attack") or {"bonus": dig(system, "attackBonus")}
    return _Roll([*filter(None, map(_formula, members(system, "damage.parts")))], ability, action, aim)


def _activity_roll(sheet: _Actor, system: object, kind: str, is_weapon: bool) -> _Roll | None:
    usual = "ranged" if kind.endswith("R") or kind == "siege" else "melee"
    for activity in _activities(system) or [{"type": "attack"}]:
        if words(activity, "type") != "attack" or (words(activity, "attack.type.value") or usual) != "melee":
            continue
        spell = words(activity, "attack.type.classification") == "spell"
        base = (
            _formula(dig(system, "damage.base")) if dig(activity, "damage.includeBase") is not False else ""
        )
        formulas = [base, *map(_formula, members(activity, "damage.parts"))]
        if re.search(r"d\d|@scale", base) and "@mod" not in base and not (spell and kind == "natural"):
            formulas.append("@mod")
        nimble = kind == "natural" or not (is_weapon or sheet.is_player)
        ability = _ability(sheet, words(activity, "attack.ability"), system, spell=spell, nimble=nimble)
        return _Roll([*filter(None, formulas)], ability, "msak" if spell else "mwak", dig(activity, "attack"))
    return None


def _ability(sheet: _Actor, chosen: str, system: object, *, spell: bool, nimble: bool) -> str:
    if chosen == "spellcasting" or (spell and not chosen):
        return sheet.spellcasting
    if chosen:
        return chosen[:4]
    finesse = dig(system, "properties.fin") or "fin" in members(system, "properties")
    return max(("str", "dex"), key=sheet.modifier) if finesse or nimble else "str"


def _bonus(sheet: _Actor, system: object, roll: _Roll, magic: str) -> int | None:
    formulas = [words(roll.aim, "bonus")]
    if not dig(roll.aim, "flat"):
        trained = "@prof" if _is_proficient(sheet, system) else ""
        formulas += [
            "@mod",
            trained,
            magic,
            sheet.formula(f"rolls.attack.{roll.action}.bonus"),
            sheet.formula("rolls.attack.bonus"),
        ]
    return _read_bonus(formulas, sheet, roll.ability)


def _is_proficient(sheet: _Actor, system: object) -> bool:
    if (stored := dig(system, "proficient")) is not None:
        return bool(stored)
    known, kind = members(sheet.system, "traits.weaponProf.value"), words(system, "type.value", "weaponType")
    if not (sheet.is_player and known and kind.startswith(("simple", "martial"))):
        return True
    return kind[:3] in known or words(system, "type.baseItem", "baseItem") in known


def _extras(system: object) -> Iterator[str]:
    if words(system, "damage.versatile", "damage.versatile.denomination"):
        yield "left out its versatile damage"
    for activity in _activities(system)[1:]:
        if members(activity, "damage.parts"):
            yield f"left out the damage of its {words(activity, 'name', 'type')[:60]}"


def _activities(system: object) -> list[Any]:
    return sorted(members(system, "activities"), key=lambda each: number(dig(each, "sort")) or 0)


def _formula(part: object) -> str:
    """Old versions store a formula beside a type of damage, and new ones its pieces."""
    if isinstance(part, list):
        return part[0] if part and isinstance(part[0], str) else ""
    if isinstance(part, str):
        return part
    if dig(part, "custom.enabled"):
        return re.sub(
            r"d\d+", lambda die: die[0] + _die_modifiers(part), words(part, "custom.formula"), count=1
        )
    die = words(part, "denomination")
    dice = f"{words(part, 'number') or 1}d{die}{_die_modifiers(part)}" if die not in ("", "0") else ""
    return " + ".join(filter(None, (dice, words(part, "bonus"))))


# The draft: scores, hit points, armour class and defences

_DEX = "@abilities.dex.mod"
_SUITED = "@attributes.ac.armor + @attributes.ac.dex"
_METHODS: dict[str, dict[str, object]] = {
    "natural": {"formula": "@attributes.ac.flat"},
    "default": {"formula": _SUITED},
    "armored": {"formula": _SUITED, "armored": True},
    "unarmored": {"formula": f"10 + {_DEX}", "armored": False},
    "mage": {"formula": f"13 + {_DEX}", "armored": False},
    "draconic": {"formula": f"13 + {_DEX}", "armored": False},
    "unarmoredMonk": {"formula": f"10 + {_DEX} + @abilities.wis.mod", "armored": False, "shielded": False},
    "unarmoredBarb": {"formula": f"10 + {_DEX} + @abilities.con.mod", "armored": False},
    "unarmoredBard": {"formula": f"10 + {_DEX} + @abilities.cha.mod", "armored": False},
}
"""The ways to work out armour class. Since version 6, some hold only with or without armour or a shield."""
_ARMOUR_KEYS = {"calc", "calcs", "formulas", "override", "value"}
"""A layout that we know has one of these, or nothing but blanks."""


def is_actor(record: object) -> bool:
    """Other files have a `data` too, but no `type` beside it."""
    return isinstance(dig(record, "system"), dict) or (
        isinstance(dig(record, "data"), dict) and bool(words(record, "type"))
    )


def read_actor(record: object) -> Draft:
    sheet = _Actor(record)
    if (
        not any(dig(sheet.system, f"abilities.{key}.value") for key in SCORES)
        or words(record, "type") == "vehicle"
    ):
        raise InputError(f"is not an NPC or a player character of Foundry's dnd5e system. {BY_HAND}")
    keys = {key: sheet.value(f"abilities.{key}.value") for key in SCORES}
    for key, score in keys.items():
        if score is None:
            raise InputError(f"has no {SCORES[key].title()} score. Set it and export the actor again.")
    draft = Draft(keys | {"size": sheet.value("traits.size")}, notes=sheet.notes, doubts=sheet.doubts)
    _read_hit_points(draft, sheet)
    if (armour := _armour_class(sheet)) is not None:
        draft.keys["ac"] = armour
    draft.attacks = _melee_attacks(sheet)
    _describe(draft, sheet)
    return draft


def _describe(draft: Draft, sheet: _Actor) -> None:
    features = [(words(item, "name")[:80], system_of(item)) for item in sheet.items_of("feat", "weapon")]
    if sheet.is_player:
        draft.traits = class_traits(sheet.levels, (name for name, _ in features))
    else:
        texts = ((name, flat(words(system, "description.value")[:1_000])) for name, system in features)
        draft.traits = "\n".join(f"{name}. {text}" for name, text in texts)
    kind = dig(sheet.system, "details.type")
    swarm = "swarm" if dig(kind, "swarm") else ""
    draft.kind = " ".join(filter(None, (swarm, spoken(dig(kind, "value") or kind), words(kind, "subtype"))))
    inborn = (
        words(system_of(race), "movement.speeds.fly", "movement.fly") for race in sheet.items_of("race")
    )
    flying = sheet.formula("attributes.movement.speeds.fly") or next(inborn, "")
    draft.speed = speed_words({"fly": flying}) or spoken(dig(sheet.system, "attributes.speed"))
    draft.resistances = _defences(sheet, "dr")
    draft.immunities = "; ".join(filter(None, (_defences(sheet, "di"), _defences(sheet, "ci"))))
    if (change := _read_bonus([sheet.formula("traits.dm.amount.bludgeoning")], sheet, "con") or 0) < 0:
        draft.keys["soak"] = -change


def _defences(sheet: _Actor, key: str) -> str:
    """Old versions have one type, `physical`, for all nonmagical weapons."""
    kinds = spoken(sheet.value(f"traits.{key}.value", [])).replace("physical", "nonmagical bludgeoning")
    if "bludgeoning" in kinds and "mgc" in members(sheet.system, f"traits.{key}.bypasses"):
        kinds += " from nonmagical attacks"
    return "; ".join(filter(None, (kinds, words(sheet.system, f"traits.{key}.custom")[:200])))


def _read_hit_points(draft: Draft, sheet: _Actor) -> None:
    now = number(dig(sheet.system, "attributes.hp.value")) or 0
    stored = number(dig(sheet.system, "attributes.hp.max"))
    full = _points(sheet, "max") + (0 if stored else _hit_points_by_level(sheet))
    if (number(dig(sheet.system, "attributes.exhaustion")) or 0) >= 4:
        draft.doubts.append("its exhaustion halves its maximum hit points under the 2014 rules")
    if full and (change := _points(sheet, "tempmax")):
        full += change
        now = min(now, full)
        draft.notes.append(f"its maximum hit points are changed by {change:+} for now, as on the sheet")
    set_hit_points(draft, now, full, number(dig(sheet.system, "attributes.hp.temp")))


def _points(sheet: _Actor, key: str) -> int:
    """A part of the maximum, which an effect may have made a formula."""
    found = _read_bonus([sheet.formula(f"attributes.hp.{key}")], sheet, "con")
    if found is None:
        sheet.doubts.append(f"the formula in attributes.hp.{key} could not be read")
    return found or 0


def _hit_points_by_level(sheet: _Actor) -> int:
    """A player character stores no maximum, only what each class level gave."""
    rolls = []
    for system in map(system_of, sheet.classes):
        die = number(words(system, "hd.denomination", "hitDice").lstrip("d")) or 0
        named = {"max": die, "avg": die // 2 + 1}
        for step in members(system, "advancement"):
            gains = members(step, "value") if words(step, "type") == "HitPoints" else []
            rolls += [named.get(gain, 0) if gain in ("max", "avg") else number(gain) or 0 for gain in gains]
    if not rolls:
        return 0
    each, once = _points(sheet, "bonuses.level"), _points(sheet, "bonuses.overall")
    return sum(max(roll + sheet.modifier("con"), 1) + each for roll in rolls) + once


def _armour_class(sheet: _Actor) -> int | None:
    stored = dig(sheet.system, "attributes.ac")
    if not isinstance(stored, dict):
        return None
    if any(stored.values()) and not stored.keys() & _ARMOUR_KEYS:
        sheet.doubts.append("its armour class is stored in a way that yomi does not know, and is left out")
        return None
    if (override := number(sheet.value("attributes.ac.override"))) is not None:
        return override
    method, natural = sheet.formula("attributes.ac.calc"), sheet.formula("attributes.ac.flat")
    if method == "flat" or (not method and "calcs" not in stored and number(stored.get("value"))):
        return number(natural) or number(stored.get("value"))
    worn = [system for item in sheet.items_of("equipment") if dig(system := _enchanted(item)[0], "equipped")]
    kinds = {words(system, "type.value", "armor.type"): system for system in reversed(worn)}
    suit = next((kind for kind in ("heavy", "medium", "light", "natural") if kind in kinds), "")
    limit = number(dig(kinds.get(suit), "armor.dex"))
    parts = {
        "armor": _protection(kinds.get(suit)) or 10,
        "dex": 0 if suit == "heavy" else min(sheet.modifier("dex"), 99 if limit is None else limit),
        "flat": natural or 0,
    }
    formulas = _armour_formulas(sheet, method, {"armored": bool(suit), "shielded": "shield" in kinds})
    bases = [
        _read_bonus(
            [re.sub(r"@attributes\.ac\.(armor|dex|flat)", lambda part: str(parts[part[1]]), each)],
            sheet,
            "dex",
        )
        for each in formulas or ["@attributes.ac.flat"]
    ]
    bonus, least = (
        _read_bonus([sheet.formula(f"attributes.ac.{key}")], sheet, "dex") for key in ("bonus", "min")
    )
    if None in bases or bonus is None:
        sheet.doubts.append("its armour class is left out, as a way to work it out could not be read")
        return None
    return (
        max(max(base or 0 for base in bases) + _protection(kinds.get("shield")) + bonus, least or 0) or None
    )


def _armour_formulas(sheet: _Actor, method: str, wearing: dict[str, bool]) -> list[str]:
    """Those that apply, of which the best counts. Before version 6 there was one, which always applied."""
    known = _METHODS | {"custom": {"formula": sheet.formula("attributes.ac.formula") or _SUITED}}
    if dig(sheet.system, "attributes.ac.calcs", "attributes.ac.formulas") is None:
        return [words(known.get(method or "default"), "formula") or method]
    names = members({"calcs": sheet.value("attributes.ac.calcs", ["unarmored", "armored"])}, "calcs")
    own = members({"formulas": sheet.value("attributes.ac.formulas", [])}, "formulas")
    ways = [*(known.get(str(name), name) for name in (*names, method) if name), *own]
    return [
        words(way, "formula") or str(way)
        for way in ways
        if all(dig(way, key) in (None, worn) for key, worn in wearing.items())
    ]


def _protection(system: object) -> int:
    magic = 0 if _why_no_magic(system) else number(dig(system, "armor.magicalBonus")) or 0
    return (number(dig(system, "armor.value")) or 0) + magic
