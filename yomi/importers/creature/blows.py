"""From a creature's attacks to its blows in a brawl: a `weapon` that can be taken from it, and a `punch`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from yomi.importers.creature.attacks import Attack
from yomi.importers.creature.weapon_names import held_by_name

DEFAULT_PUNCH = "no melee attack that deals damage, so the default punch (d3)"

_A_PUNCH = re.compile(r"punch(es)?|fists?|unarmed.*|(melee )?(attack|strike)|melee|.{41,}|")
"""Names that tell no more than "punch" does, are too long for a sentence, or are empty."""
_LIVING_WEAPON = re.compile(r"\b(flying|animated|dancing|living) (\w+)$")


@dataclass
class Blows:
    keys: dict[str, Any] = field(default_factory=dict)
    """`weapon`, `punch` and `punch_name`, where there is one."""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    main: Attack | None = None
    """The one that hits harder, which a winning punch rolls."""


def choose_blows(creature: str, attacks: Sequence[Attack]) -> Blows:
    blows = Blows()
    for attack in attacks:
        if not attack.damage:
            blows.notes += [f"{attack.label} left out: {note}" for note in attack.notes]
            blows.doubts += [f"{attack.label} left out: {doubt}" for doubt in attack.doubts]
    damaging = [attack for attack in attacks if attack.damage]
    usable = [attack for attack in damaging if not attack.catch] or damaging
    for held in (True, False):
        rivals = (each for each in usable if _is_held(creature, each) == held)
        if best := max(rivals, key=lambda each: each.mean, default=None):
            weapon = {"name": best.name or "weapon", "damage": best.damage}
            blows.keys |= {"weapon": weapon} if held else _punch(best)
            blows.notes += _about(best, held)
            blows.doubts += [f"{best.label}: {doubt}" for doubt in best.doubts]
            if best.name and not held and held_by_name(best.name) is None:
                said = blows.doubts if best.held is None else blows.notes
                said.append(f"punch is {best.name}, taken to be no held weapon")
            blows.main = best if blows.main is None or best.mean > blows.main.mean else blows.main
    if blows.main is None:
        blows.notes.append(DEFAULT_PUNCH)
    else:
        stronger = (each for each in damaging if each.mean > blows.main.mean)
        blows.notes += [f"{each.label} left out: it {each.catch}" for each in stronger]
    return blows


def _punch(attack: Attack) -> dict[str, Any]:
    """Its name is for sentences, so "Bite (Wolf Form Only)" is a bite."""
    name = attack.name.partition("(")[0].strip().lower()
    return {"punch": attack.damage} | ({} if _A_PUNCH.fullmatch(name) else {"punch_name": name})


def _about(attack: Attack, held: bool) -> list[str]:
    notes = [f"{attack.label}: {note}" for note in attack.notes]
    if attack.catch:
        notes.append(f"{attack.label}: used freely, though it {attack.catch}")
    if not attack.name and not held:
        notes.insert(0, "the attack has no name, so it is the punch")
    return notes


def _is_held(creature: str, attack: Attack) -> bool:
    itself = _LIVING_WEAPON.search(creature.casefold())
    if itself and held_by_name(itself[2]):
        return False
    named = held_by_name(attack.name)
    return bool(attack.held) if named is None else named
