"""The melee attack of a weapon or feature, with the bonuses that Foundry adds when it rolls."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from yomi.errors import InputError
from yomi.importers.characters import STOWED, in_hand
from yomi.importers.creature.attacks import OUT_OF_TURN, Attack, average, total
from yomi.importers.foundry.effects import enchanted, why_no_magic
from yomi.importers.foundry.formulas import read_bonus, read_formula
from yomi.importers.foundry.sheet import Sheet, die_modifiers
from yomi.importers.lookup import dig, members, number, words
from yomi.importers.text.long_attacks import read_attack


@dataclass(frozen=True)
class _Roll:
    damage: list[str]
    """The formulas that a hit adds up."""
    ability: str
    """What `@mod` stands for in them."""
    action: str
    aim: object
    """The table with the attack's own `bonus`, which is all of it if `flat`."""


def melee_attacks(sheet: Sheet) -> list[Attack]:
    return in_hand([attack for item in sheet.items_of("weapon", "feat") if (attack := _attack(sheet, item))])


def _attack(sheet: Sheet, item: object) -> Attack | None:
    (system, enchantments, unclear), name = enchanted(item), words(item, "name")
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
    if magic not in ("", "0") and (why := why_no_magic(system)):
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


def _with_damage(attack: Attack, sheet: Sheet, roll: _Roll, notes: list[str], extras: list[str]) -> Attack:
    base, *riders = roll.damage or ["0"]
    # Modules store a rider that needs a failed save beside one that does not; only the text tells.
    unsure = [note for note in attack.notes if note.startswith("left out")] if attack.damage else []
    left_out = {note.split()[2] for note in unsure}
    formulas = [base, *(rider for rider in riders if rider.replace(" ", "") not in left_out)]
    try:
        parts = [read_formula(formula, sheet, roll.ability) for formula in formulas]
        damage = total(dice for dice, _ in parts)
    except InputError as error:
        return attack if attack.damage else replace(attack, notes=(), doubts=(error.problem,))
    if not damage:
        return attack
    if any("@mod" in formula for formula in formulas) and (bonus := sheet.modifier(roll.ability)):
        notes = [f"added the {roll.ability.title()} bonus, {bonus:+}", *notes]
    twists = (note for _, said in parts for note in said)
    return replace(attack, damage=damage, notes=(*notes, *twists, *(unsure or extras)), doubts=())


def _old_roll(sheet: Sheet, system: object) -> _Roll | None:
    action = words(system, "actionType")
    if action not in ("mwak", "msak"):
        return None
    ability = _ability(sheet, words(system, "ability"), system, spell=action == "msak", nimble=False)
    aim = dig(system, "attack") or {"bonus": dig(system, "attackBonus")}
    return _Roll([*filter(None, map(_formula, members(system, "damage.parts")))], ability, action, aim)


def _activity_roll(sheet: Sheet, system: object, kind: str, is_weapon: bool) -> _Roll | None:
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


def _ability(sheet: Sheet, chosen: str, system: object, *, spell: bool, nimble: bool) -> str:
    if chosen == "spellcasting" or (spell and not chosen):
        return sheet.spellcasting
    if chosen:
        return chosen[:4]
    finesse = dig(system, "properties.fin") or "fin" in members(system, "properties")
    return max(("str", "dex"), key=sheet.modifier) if finesse or nimble else "str"


def _bonus(sheet: Sheet, system: object, roll: _Roll, magic: str) -> int | None:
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
    return read_bonus(formulas, sheet, roll.ability)


def _is_proficient(sheet: Sheet, system: object) -> bool:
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
            r"d\d+", lambda die: die[0] + die_modifiers(part), words(part, "custom.formula"), count=1
        )
    die = words(part, "denomination")
    dice = f"{words(part, 'number') or 1}d{die}{die_modifiers(part)}" if die not in ("", "0") else ""
    return " + ".join(filter(None, (dice, words(part, "bonus"))))
