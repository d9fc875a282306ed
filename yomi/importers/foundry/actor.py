"""An NPC or a player character: scores, hit points and armour class."""

import re

from yomi.errors import InputError
from yomi.importers.characters import class_traits, set_hit_points
from yomi.importers.creature.draft import SCORES, Draft
from yomi.importers.foreign import BY_HAND
from yomi.importers.foundry.effects import enchanted, system_of, why_no_magic
from yomi.importers.foundry.formulas import read_bonus
from yomi.importers.foundry.sheet import Sheet
from yomi.importers.foundry.weapons import melee_attacks
from yomi.importers.lookup import dig, members, number, speed_words, spoken, words
from yomi.importers.text.markup import flat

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
    draft = Draft(keys | {"size": sheet.value("traits.size")}, notes=sheet.notes, doubts=sheet.doubts)
    _read_hit_points(draft, sheet)
    if (armour := _armour_class(sheet)) is not None:
        draft.keys["ac"] = armour
    draft.attacks = melee_attacks(sheet)
    _describe(draft, sheet)
    return draft


def _describe(draft: Draft, sheet: Sheet) -> None:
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
    if (change := read_bonus([sheet.formula("traits.dm.amount.bludgeoning")], sheet, "con") or 0) < 0:
        draft.keys["soak"] = -change


def _defences(sheet: Sheet, key: str) -> str:
    """Old versions have one type, `physical`, for all nonmagical weapons."""
    kinds = spoken(sheet.value(f"traits.{key}.value", [])).replace("physical", "nonmagical bludgeoning")
    if "bludgeoning" in kinds and "mgc" in members(sheet.system, f"traits.{key}.bypasses"):
        kinds += " from nonmagical attacks"
    return "; ".join(filter(None, (kinds, words(sheet.system, f"traits.{key}.custom")[:200])))


def _read_hit_points(draft: Draft, sheet: Sheet) -> None:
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
    worn = [system for item in sheet.items_of("equipment") if dig(system := enchanted(item)[0], "equipped")]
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
        read_bonus(
            [re.sub(r"@attributes\.ac\.(armor|dex|flat)", lambda part: str(parts[part[1]]), each)],
            sheet,
            "dex",
        )
        for each in formulas or ["@attributes.ac.flat"]
    ]
    bonus, least = (
        read_bonus([sheet.formula(f"attributes.ac.{key}")], sheet, "dex") for key in ("bonus", "min")
    )
    if None in bases or bonus is None:
        sheet.doubts.append("its armour class is left out, as a way to work it out could not be read")
        return None
    return (
        max(max(base or 0 for base in bases) + _protection(kinds.get("shield")) + bonus, least or 0) or None
    )


def _armour_formulas(sheet: Sheet, method: str, wearing: dict[str, bool]) -> list[str]:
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
    magic = 0 if why_no_magic(system) else number(dig(system, "armor.magicalBonus")) or 0
    return (number(dig(system, "armor.value")) or 0) + magic
