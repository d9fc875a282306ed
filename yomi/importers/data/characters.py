"""The rules that every character sheet shares, whichever program keeps it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, held_by_name
from yomi.importers.creature.draft import Draft

STOWED = "is not equipped"
"""The catch of a weapon that is not in hand."""

_EXTRA_ATTACKS = {"fighter": (5, 11, 20), **dict.fromkeys(("barbarian", "monk", "paladin", "ranger"), (5,))}
"""The levels at which a class of fifth edition gains another attack."""


def proficiency(level: int) -> int:
    """Fifth edition's bonus, for a level or a challenge rating."""
    return (max(level, 1) + 7) // 4


def set_hit_points(draft: Draft, now: int | None, full: int, spare: int | None = None) -> None:
    """`now` is None if the sheet keeps no wounds, and `spare` are temporary hit points."""
    if not full and not now:
        raise InputError("has no hit points. Set them and export it again.")
    if spare:
        draft.notes.append(f"left out {spare} temporary hit points")
    draft.keys["hp"] = now if now and now > 0 else full
    if not full:
        draft.notes.append("no maximum hit points given, so the current ones")
    elif now is None or now == full:
        return
    elif now <= 0:
        draft.notes.append("no current hit points, so the maximum")
    elif now < full:
        draft.keys["max_hp"] = full
        draft.notes.append(f"wounded as on the sheet, at {now} of {full} hit points")
    else:
        draft.doubts.append(f"it has {now} hit points, but its maximum works out at {full}")


def in_hand(attacks: list[Attack]) -> list[Attack]:
    """Many players never mark a weapon as equipped. Then any of theirs may be."""
    if any(each.held and held_by_name(each.name) is not False and not each.catch for each in attacks):
        return attacks
    return [replace(each, catch="") if each.catch == STOWED else each for each in attacks]


def class_traits(levels: Mapping[str, int], features: Iterable[str]) -> str:
    """What counts of a character of fifth edition, as a monster's traits would say it.

    `levels` is by class, in lower case. The text of a feature is no guide, since it tells of later levels.
    """
    names = {name.partition("(")[0].strip().casefold() for name in features}
    extra = [sum(at <= level for at in _EXTRA_ATTACKS.get(name, ())) for name, level in levels.items()]
    extra.append(1 if names & {"extra attack", "thirsting blade"} else 0)
    traits = [f"Extra Attack. It makes {max(extra) + 1} attacks."] if any(extra) else []
    if "rage" in names or levels.get("barbarian"):
        traits.append("Rage.")
    return "\n".join(traits)
