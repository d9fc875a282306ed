"""From a draft to a checked fighter, with every gap filled aloud."""

import re
import unicodedata
from typing import Any

from trainer.wording import listed
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack
from yomi.importers.creature.blows import Blows, choose_blows, several_attacks
from yomi.importers.creature.build import guessed_build, read_size
from yomi.importers.creature.draft import SCORES, USUAL_SCORE, Draft, name_doubts
from yomi.importers.creature.natures import read_natures
from yomi.importers.fighters import DOUBT, NO_NAME, Fighter, ImportedFighter

UNNAMED = "Unnamed"
_TURN = 19
"""An armour class or THAC0 that counts down is taken from this, which keeps every chance to hit."""
_NUMBERS = re.compile(
    r"\s*(?P<first>[-+]?\d{1,3})(?![\dd])(?: ?[\[(/] ?(?P<second>[-+]?\d{1,2}) ?(?:[\])]|$))?"
)


def finish(draft: Draft, name: str, guess: bool) -> ImportedFighter:
    """Raises `InputError`. `guess` counts Multiattack, and fills in a missing Strength and size."""
    name = re.sub(r"^(\*\*|__)(.+)\1$", r"\2", unicodedata.normalize("NFC", name))
    keys = {"name": name or UNNAMED, **draft.keys}
    notes, doubts = [*draft.notes], [*name_doubts(name), *draft.doubts]
    if not name:
        notes.append(NO_NAME)
    build, guessed = guessed_build(draft, name)
    if guess and build:
        keys |= build
        notes.append(guessed)
    if (wil := keys.pop("wil", None)) is not None and "con" not in keys:
        keys["con"] = wil
        notes.append("Con is its WIL")
    if missing := [key for key in SCORES if key not in keys]:
        keys |= dict.fromkeys(missing, USUAL_SCORE)
        each = "scores of" if len(missing) > 1 else "a score of"
        notes.append(f"no {listed(map(str.title, missing), 'or')} given, so {each} {USUAL_SCORE}")
    keys["size"] = read_size(keys.get("size"), notes)
    blows = Blows()
    if draft.attacks or not ("punch" in keys or "weapon" in keys):
        blows = choose_blows(name, draft)
        keys, notes, doubts = blows.keys | keys, notes + blows.notes, doubts + blows.doubts
    several = several_attacks(draft, blows.main)
    more = {"blows": several.blows} if several and several.blows > 1 else {}
    notes += [several.note(counted=guess)] if several else []
    natures = read_natures(draft, name)
    fighter = _with_aim(draft, keys | (more if guess else {}) | natures.keys, blows.main, notes)
    assumed = [*(DOUBT + doubt for doubt in doubts + natures.doubts), *notes, *natures.notes]
    return ImportedFighter(fighter, tuple(dict.fromkeys(assumed)), guesses=build | more)


def _with_aim(draft: Draft, keys: dict[str, Any], main: Attack | None, notes: list[str]) -> Fighter:
    """`ac` and `attack` change nothing inside a brawl, so a fighter is not lost over either."""
    bonuses = (main.bonus if main else None, draft.bonus, _thac0_bonus(draft.thac0))
    bonus = next((each for each in bonuses if each is not None), None)
    found = {"ac": _armour_class(draft, notes), "attack": bonus}
    keys = {key: value for key, value in found.items() if value is not None} | keys
    while True:
        try:
            return Fighter.read(keys)
        except InputError as error:
            if error.key not in found:
                raise
            notes.append(f"left out {error.key} {str(keys.pop(error.key))[:20]}, which a fighter cannot have")


def _armour_class(draft: Draft, notes: list[str]) -> int | None:
    """Counted upwards, whichever way the source counts it."""
    found = _NUMBERS.match(draft.armour)
    if not found:
        return None
    first = int(found["first"])
    if found["second"] and first + int(found["second"]) in (_TURN, _TURN + 1):  # "3 [16]" gives both ways.
        return max(first, int(found["second"])) if first != 10 else int(found["second"])
    if not _counts_down(draft, first):
        return first
    notes.append(f"AC {first} is taken to count down, so ac {_TURN - first}")
    return _TURN - first


def _thac0_bonus(written: str) -> int | None:
    """The +5 of `14 [+5]`, which a bare 14 implies."""
    found = _NUMBERS.match(written)
    if not found:
        return None
    return int(found["second"]) if found["second"] else _TURN - int(found["first"])


def _counts_down(draft: Draft, armour: int) -> bool:
    if draft.thac0:
        return armour <= 10
    if any(attack.bonus is not None for attack in draft.attacks):
        return False
    return armour < (5 if "str" in draft.keys else 10)
