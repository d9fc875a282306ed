"""An NPC or a player character: scores, hit points and armour class."""

from typing import Any

from yomi.errors import InputError
from yomi.importers.creature.draft import SCORES, Draft
from yomi.importers.data.description import speed_words, spoken
from yomi.importers.foreign import BY_HAND
from yomi.importers.foundry.effects import enchanted, system_of, why_no_magic
from yomi.importers.foundry.formulas import read_bonus
from yomi.importers.foundry.sheet import Sheet
from yomi.importers.foundry.weapons import melee_attacks
from yomi.importers.lookup import dig, members, number, words
from yomi.importers.text.markup import flat

_DEX = "@abilities.dex.mod"
_UNARMOURED = {
    "mage": f"13 + {_DEX}",
    "draconic": f"13 + {_DEX}",
    "unarmoredMonk": f"10 + {_DEX} + @abilities.wis.mod",
    "unarmoredBarb": f"10 + {_DEX} + @abilities.con.mod",
    "unarmoredBard": f"10 + {_DEX} + @abilities.cha.mod",
}


def is_actor(record: object) -> bool:
    """Other files have a `data` too, but no `type` beside it."""
    return isinstance(dig(record, "system"), dict) or (
        isinstance(dig(record, "data"), dict) and bool(words(record, "type"))
    )


def read_actor(record: object) -> Draft:
    sheet = Sheet(record)
    if (
        not any(dig(sheet.system, f"abilities.{key}.value") for key in SCORES)
        or words(record, "type") == "vehicle"
    ):
        raise InputError(f"is not an NPC or a player character of Foundry's dnd5e system. {BY_HAND}")
    keys = {key: sheet.value(f"abilities.{key}.value") for key in SCORES}
    for key, score in keys.items():
        if score is None:
            raise InputError(f"has no {SCORES[key].title()} score. Set it and export the actor again.")
    keys |= _hit_points(sheet) | {"size": sheet.value("traits.size")}
    if (armour := _armour_class(sheet)) is not None:
        keys["ac"] = armour
    features = (
        f"{words(item, 'name')[:80]}. {flat(words(system_of(item), 'description.value')[:600])}"
        for item in sheet.items_of("feat", "weapon")
    )
    draft = Draft(keys, melee_attacks(sheet), sheet.notes, sheet.doubts, traits="\n".join(features))
    _describe(draft, sheet)
    return draft


def _describe(draft: Draft, sheet: Sheet) -> None:
    kind = dig(sheet.system, "details.type")
    swarm = "swarm" if dig(kind, "swarm") else ""
    draft.kind = " ".join(filter(None, (swarm, spoken(dig(kind, "value") or kind), words(kind, "subtype"))))
    races = [dig(system_of(race), "movement") for race in sheet.items_of("race")]
    flying = (
        sheet.formula("attributes.movement.speeds.fly")
        or sheet.formula("attributes.movement.fly")
        or next((words(race, "speeds.fly", "fly") for race in races), "")
    )
    draft.speed = speed_words({"fly": flying}) or spoken(dig(sheet.system, "attributes.speed"))
    draft.resistances = _defences(sheet, "dr")
    draft.immunities = "; ".join(filter(None, (_defences(sheet, "di"), _defences(sheet, "ci"))))
    if (change := read_bonus([sheet.formula("traits.dm.amount.bludgeoning")], sheet, "con") or 0) < 0:
        draft.keys["soak"] = -change


def _defences(sheet: Sheet, key: str) -> str:
    """Old versions have one type, `physical`, for all nonmagical weapons."""
    kinds = spoken(sheet.value(f"traits.{key}.value")).replace("physical", "nonmagical bludgeoning")
    if "bludgeoning" in kinds and "mgc" in members(sheet.system, f"traits.{key}.bypasses"):
        kinds += " from nonmagical attacks"
    return "; ".join(filter(None, (kinds, words(sheet.system, f"traits.{key}.custom")[:200])))


def _hit_points(sheet: Sheet) -> dict[str, Any]:
    now = number(dig(sheet.system, "attributes.hp.value"))
    stored = number(dig(sheet.system, "attributes.hp.max"))
    full = _points(sheet, "max") + (0 if stored else _hit_points_by_level(sheet))
    if (number(dig(sheet.system, "attributes.exhaustion")) or 0) >= 4:
        sheet.doubts.append("its exhaustion halves its maximum hit points under the 2014 rules")
    if not full:
        if not now:
            raise InputError("has no hit points. Set them and export the actor again.")
        sheet.notes.append("no maximum hit points given, so the current ones")
    elif change := _points(sheet, "tempmax"):
        full += change
        now = now and min(now, full)
        sheet.notes.append(f"its maximum hit points are changed by {change:+} for now, as on the sheet")
    if spare := number(dig(sheet.system, "attributes.hp.temp")):
        sheet.notes.append(f"left out {spare} temporary hit points")
    if not now or now < 0:
        sheet.notes.append("no current hit points, so the maximum")
        return {"hp": full}
    if now < full:
        sheet.notes.append(f"wounded as on the sheet, at {now} of {full} hit points")
        return {"hp": now, "max_hp": full}
    if now > full > 0:
        sheet.doubts.append(f"it has {now} hit points, but its maximum works out at {full}")
    return {"hp": now}


def _points(sheet: Sheet, key: str) -> int:
    """A part of the maximum, which an effect may have made a formula."""
    found = read_bonus([sheet.formula(f"attributes.hp.{key}")], sheet, "con")
    if found is None:
        sheet.doubts.append(f"the formula in attributes.hp.{key} could not be read")
    return found or 0


def _hit_points_by_level(sheet: Sheet) -> int:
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


def _armour_class(sheet: Sheet) -> int | None:
    if not isinstance(dig(sheet.system, "attributes.ac"), dict):
        return None
    method, flat_value = sheet.formula("attributes.ac.calc"), sheet.formula("attributes.ac.flat")
    stored = number(dig(sheet.system, "attributes.ac.value"))
    if method == "flat" or (not method and stored):
        return number(flat_value) or stored
    worn = [system for item in sheet.items_of("equipment") if dig(system := enchanted(item)[0], "equipped")]
    kinds = {words(system, "type.value", "armor.type"): system for system in reversed(worn)}
    suit = next((kind for kind in ("heavy", "medium", "light", "natural") if kind in kinds), "")
    armour, limit = _protection(kinds.get(suit)) or 10, number(dig(kinds.get(suit), "armor.dex"))
    dexterity = 0 if suit == "heavy" else min(sheet.modifier("dex"), 99 if limit is None else limit)
    bases = {**_UNARMOURED, "natural": flat_value, "custom": sheet.formula("attributes.ac.formula")}
    base = bases.get(method) or "@attributes.ac.armor + @attributes.ac.dex"
    base = base.replace("@attributes.ac.armor", str(armour)).replace("@attributes.ac.dex", str(dexterity))
    found = read_bonus([base, sheet.formula("attributes.ac.bonus")], sheet, "dex")
    if found is None:
        sheet.notes.append("left out its armour class, whose formula could not be read")
        return None
    return found + _protection(kinds.get("shield"))


def _protection(system: object) -> int:
    magic = 0 if why_no_magic(system) else number(dig(system, "armor.magicalBonus")) or 0
    return (number(dig(system, "armor.value")) or 0) + magic
