"""The words of a Feng Shui character sheet, as the keys that the rules use."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from yomi.core.section import Data

ORDINARY = 5
"""An attribute of somebody whose sheet nobody has written."""
GUNS = "Guns"

_HANDGUN = 10
_SECONDARY = {"strength": "body", "constitution": "body", "toughness": "body", "speed": "reflexes"}


class _Skill(NamedTuple):
    name: str
    ranged: bool
    escapes: bool


SKILLS = {
    "guns": _Skill(GUNS, ranged=True, escapes=False),
    "sorcery": _Skill("Sorcery", ranged=True, escapes=True),
    "creature_powers": _Skill("Creature Powers", ranged=False, escapes=True),
}
_WORDS = (*SKILLS, "weapon", "body", "reflexes")


def implied(given: Mapping[str, Any]) -> Data:
    """The required keys that others stand in for. Of their values, only those of flags are looked at."""
    unwritten = given.get("mook") or given.get("bystander")
    found = {key: given.get(primary, ORDINARY if unwritten else None) for key, primary in _SECONDARY.items()}
    if given.get("bystander") or any(skill in given for skill in SKILLS):
        found["martial_arts"] = given.get("speed", found["speed"])
    return {key: value for key, value in found.items() if value is not None}


def in_rule_keys(given: Data) -> Data:
    """`given` has been checked. The best of the other combat skills becomes the special attack."""
    keys = {key: value for key, value in given.items() if key not in _WORDS}
    weapon = given.get("weapon", {}).get("damage")
    best = max((skill for skill in SKILLS if skill in given), key=given.__getitem__, default=None)
    if best != "guns" and weapon is not None:
        keys["damage"], weapon = weapon, None
    elif best and weapon is None and given[best] > given["martial_arts"]:
        weapon = keys.pop("damage", None)
    if best:
        special = keys.get("special", {})
        damage = special.get("damage", _HANDGUN if best == "guns" else None) if weapon is None else weapon
        keys["special"] = SKILLS[best]._asdict() | special | {"av": given[best]}
        keys["special"] |= {} if damage is None else {"damage": damage}
    return keys
