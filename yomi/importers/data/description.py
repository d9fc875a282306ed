"""What a monster is, how it moves and what it shrugs off, put back into a stat block's words."""

import re
from typing import Any

from yomi.importers.creature.draft import Draft
from yomi.importers.documents import is_json, load_json
from yomi.importers.fighters import Fighter
from yomi.importers.lookup import dig, members, number, speed_words, spoken

_KIND = re.compile(r"(?:creature_?|size_?|sub_?)?types?|meta|tags|trait_\d+")
_SPEED = re.compile(r"speeds?(?:_json|_all)?|move(?:ment)?|mv")
_WAYS = ("walk", "fly", "swim", "climb", "burrow")
_RESISTED = re.compile(r"(?:damage_?)?resist(?:ances?|s)?")
_IGNORED = re.compile(r"(?:damage_?|condition_?)?immun(?:e|ity|ities)")
_REDUCTION = ("dr", "damage_reduction", "damagereduction")
_MOST_ARMOUR = 3
"""Of the kind that takes damage off, as in Cairn. More is an armour class."""


def describe(draft: Draft, record: dict[str, Any]) -> None:
    """Fill in all that the natures are told from, once the traits are read."""
    for holder in ("resistances_and_immunities", "defenses"):
        if isinstance(record.get(holder), dict):
            record = record | record[holder]
    tags = [each for each in members(record, "traits") if isinstance(each, str) and len(each) < 20]
    swarm = ["swarm"] if dig(record, "type.swarmsize", "swarm") else []
    draft.kind = ", ".join(filter(None, [*swarm, _under(record, _KIND), *tags]))
    draft.speed = _speed(record)
    draft.resistances = _under(record, _RESISTED) or _in_health(record, "Resistances")
    draft.immunities = _under(record, _IGNORED) or _in_health(record, "Immunities")
    if reduction := spoken(dig(record, *_REDUCTION)):
        draft.traits += f"\nDR {reduction}"
    for key, value in record.items():
        if value is True and Fighter.spelling(key) in ("flies", "formless"):
            draft.keys[Fighter.spelling(key)] = True
    if soak := number(record.get("soak")) or _armour(draft, record):
        draft.keys.setdefault("soak", soak)


def _under(record: dict[str, Any], label: re.Pattern[str]) -> str:
    """Open5e has a list, and beside it the fuller words for display."""
    found = (record.get(f"{key}_display") or value for key, value in record.items() if label.fullmatch(key))
    return "; ".join(filter(None, map(spoken, found)))


def _in_health(record: dict[str, Any], label: str) -> str:
    """Pathfinder's second edition lists them after the hit points."""
    line = spoken(dig(record, "health", "hp"))
    found = re.search(rf"\b{label}:? (.*?)(?=[;,]? (?:Weakness|Resistance|Immunitie)|$)", line)
    return found[1] if found else ""


def _speed(record: dict[str, Any]) -> str:
    found = next((value for key, value in record.items() if value and _SPEED.fullmatch(key)), record)
    if isinstance(found, str) and is_json(found):
        found = load_json(found)[0]
    if not isinstance(found, dict):
        return spoken(found)
    speeds = {way: dig(found, way, f"{way}_speed") for way in _WAYS}
    speeds = {way: speeds["walk"] if each is True else each for way, each in speeds.items()}
    return speed_words({way: spoken(each) for way, each in speeds.items()})


def _armour(draft: Draft, record: dict[str, Any]) -> int | None:
    armour = number(dig(record, "armor", "armour", "armor.value", "armour.value"))
    has_class = draft.armour or "ac" in draft.keys
    return armour if armour and 0 < armour <= _MOST_ARMOUR and not has_class else None
