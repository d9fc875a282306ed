"""One fighter from the cells of a roster, each under the key of its column."""

import re
from dataclasses import replace

from yomi.core.dice import Dice
from yomi.core.spreadsheet import plain_number
from yomi.errors import InputError, blaming
from yomi.importers.creature.attacks import Attack
from yomi.importers.creature.checks import score_doubts
from yomi.importers.creature.draft import SCORES, Draft, without_remark
from yomi.importers.creature.weapon_names import is_missile
from yomi.importers.lookup import number
from yomi.importers.text.hit_points import hit_dice_count, read_hit_points
from yomi.importers.text.markup import plain_line
from yomi.importers.text.short_attacks import without_damage
from yomi.importers.text.stat_line import line_attacks

OWN_KEYS = ("hp", "max_hp", *SCORES, "size", "punch", "disarmed", "hit", "throw", "blows")
_LETTER = re.compile(r"[^\W\d]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")
_BLANK = re.compile(r"[-–—]*|n/?a|none", re.IGNORECASE)
_BRACKETED_CHOICE = re.compile(r"^([^()]*d\d[^()]*?) ?\(([^()]*d\d[^()]*)\)", re.IGNORECASE)
_ATTACK_COUNT = re.compile(r"[x×]?(\d\d?)(?:[.,]0)? ?(?:[x×]|attacks?|/ ?round)?", re.IGNORECASE)
_YES = re.compile(r"true|yes|y|x|✓|✔|☑|[1-9]\d*(?: ?(?:ft|feet|m|')\.?)?(?: \(hover\))?", re.IGNORECASE)
_NO = re.compile(r"false|no|n|☐|0(?: ?ft\.?)?", re.IGNORECASE)
_MOST_SOAK = 3
"""The most armour that Cairn and Into the Odd allow."""
_DICE_START = re.compile(r"(?<![^\s(:])(?:\d+ ?\(|\()?\d*[dw]\d|(?<![^\s(:])\(?\d", re.IGNORECASE)


def read_row(name: str, cells: dict[str, str], surplus: int) -> Draft:
    if name.casefold().rstrip("s:") in ("total", "sum", "average"):
        raise InputError("looks like a row of totals. Rename it if it is a fighter.")
    if surplus > 0:
        raise InputError('has more cells than the header. Put a cell that holds the separator in "quotes".')
    cells = {key: cell for key, cell in cells.items() if not _BLANK.fullmatch(cell)}
    if dated := next((key for key, cell in cells.items() if _DATE.fullmatch(cell)), ""):
        raise InputError("was turned into a date. Format the cell as text and type it again.", key=dated)
    draft = Draft({key: cells[key] for key in OWN_KEYS if key in cells})
    draft.keys |= {key: without_remark(cells[key]) for key in ("hp", *SCORES) if key in cells}
    _read_scores(draft, cells)
    _read_aim(draft, {key: plain_line(cell[:60]) for key, cell in cells.items()})
    _read_hit_points(draft, cells)
    _read_blow(draft, cells)
    _read_natures(draft, cells)
    _read_armour(draft, cells)
    if count := _ATTACK_COUNT.fullmatch(cells.get("attacks", "")):
        draft.attack_count = int(count[1])
    return draft


def _read_natures(draft: Draft, cells: dict[str, str]) -> None:
    words = {key: re.sub(r"^(\d+)[.,]0+$", r"\1", plain_line(cell[:2_000])) for key, cell in cells.items()}
    draft.kind, draft.speed, draft.traits = (words.get(key, "") for key in ("kind", "speed", "traits"))
    draft.resistances = words.get("resistances", "")
    draft.immunities = f"{words.get('immunities', '')}; {words.get('conditions', '')}"
    for key in (key for key in ("flies", "formless", "resists") if key in words):
        if _YES.fullmatch(words[key]):
            draft.keys[key] = True
        elif _NO.fullmatch(words[key]):
            draft.keys[key] = False
        elif key == "resists":
            draft.resistances += f"; {words[key]}"
        else:
            raise InputError(f"is {words[key][:40]!r}. Write yes or no.", key=key)
    draft.keys |= {key: words[key] for key in ("soak", "may_resist") if key in words}
    if "reduction" in words:
        draft.resistances += f"; DR {words['reduction']}"
    if "rage" in words and not _NO.fullmatch(words["rage"]):
        draft.traits += "\nRage."
    if re.fullmatch(r"\d\d?", wil := str(without_remark(words.get("wil", ""))).strip()):  # "+3" is a save.
        draft.keys["wil"] = wil


def _read_armour(draft: Draft, cells: dict[str, str]) -> None:
    """A column called Armor takes damage off in some games, and is an armour class or only kit in others."""
    found = re.match(r"(\d\d?)(?:[.,]0)?(?: |$)", cells.get("armour", ""))
    if not found or "soak" in draft.keys:
        return
    is_old_school = bool(cells.keys() & {"hd", "thac0"})
    if int(found[1]) <= _MOST_SOAK and ("wil" in draft.keys or not (is_old_school or draft.armour)):
        draft.keys |= {"soak": found[1]} if int(found[1]) else {}
    elif not draft.armour and (is_old_school or int(found[1]) >= 10):
        draft.armour = plain_line(cells["armour"][:60])
    elif not draft.armour:
        draft.doubts.append(f"armour {found[1]} is left out. Call its column soak or AC")


def _read_aim(draft: Draft, cells: dict[str, str]) -> None:
    draft.armour, draft.thac0 = cells.get("ac", ""), cells.get("thac0", "")
    hit, attack = cells.get("hit", "0.5"), cells.get("attack", "")
    bonus = cells.get("bonus") or ("" if _LETTER.search(attack) else attack)
    if not re.fullmatch(r"0?[.,]\d+|[\d.,]+ ?%|\d[.,\d]*[eE]-\d+", hit):
        del draft.keys["hit"]
        if not bonus and hit.startswith(("+", "-")):
            bonus = hit
        else:
            draft.notes.append(f"left out hit {hit[:20]}, which is not a chance like 60%")
    draft.bonus = number(plain_number(bonus))
    if bonus and draft.bonus is None:
        draft.notes.append(f"left out attack {bonus[:20]}, which is not a bonus like +5")
    if draft.armour and not re.match(r"-?\d", draft.armour):
        draft.notes.append(f"left out AC {draft.armour[:20]}, which is not a number")


def _read_scores(draft: Draft, cells: dict[str, str]) -> None:
    scores = {key: plain_line(draft.keys[key]) for key in SCORES if key in draft.keys}
    # A spreadsheet drops the sign of +3, but not that of -1.
    signs = [written[0] for written in scores.values() if written.startswith(("-", "+"))]
    is_signed = "-" in signs or len(signs) > 1
    if (
        is_signed
        and len(scores) > 1
        and all(re.fullmatch(r"[-+]\d\d?|[0-5]", each) for each in scores.values())
    ):
        draft.take_modifiers(scores)
        return
    for key, written in scores.items():
        draft.doubts += score_doubts(key, plain_line(cells[key][:40]))
        if re.fullmatch(r"[-+−–]\d+|\d+[dD].*", written):
            raise InputError("is not a score. Write the score, like 14, in place of its modifier.", key=key)
    if scores and all(re.fullmatch("[0-5]", written) for written in scores.values()):
        draft.doubts.append("its numbers are taken as scores, though they are low enough to be modifiers")


def _read_hit_points(draft: Draft, cells: dict[str, str]) -> None:
    draft.hit_dice = hit_dice_count(f"HD {plain_line(cells.get('hd', '')[:60])}")
    if wounded := re.fullmatch(r"(\d+) ?/ ?(\d+)", cells.get("hp", "")):
        draft.keys |= {"hp": wounded[1], "max_hp": wounded[2]}
    elif thousands := re.fullmatch(r"(\d)[,.\s](?!000)(\d{3})", cells.get("hp", "")):
        draft.keys["hp"] = thousands[1] + thousands[2]
    elif "hp" not in cells and "max_hp" in cells:
        draft.keys["hp"] = draft.keys.pop("max_hp")
    elif "hp" not in cells:
        if draft.hit_dice is None:
            raise InputError("has no hit points. Fill in its hp.")
        read_hit_points(draft, f"HD {plain_line(cells['hd'][:60])}", number_first=False, slack=0)


def _read_blow(draft: Draft, cells: dict[str, str]) -> None:
    weapon, damage = cells.get("weapon", ""), cells.get("damage", "")
    # Without a letter, it is a bonus to hit or a number of attacks.
    worded = (cells.get(key, "") for key in ("attack", "attacks"))
    attack = next((cell for cell in worded if _LETTER.search(cell) and not _ATTACK_COUNT.fullmatch(cell)), "")
    if is_missile(weapon):
        draft.notes.append(f"{weapon[:40]} left out: it is a ranged weapon")
        weapon = damage = ""
    written = weapon or attack
    if attack and (weapon or not damage):
        draft.attacks = line_attacks(f"Attacks: {plain_line(attack[:500])}")
    if not (weapon or damage):
        return
    if not weapon and (attack[:1].isdigit() or ("hd" in cells and not re.fullmatch(r"[-+\dd ]+", damage))):
        attack = attack or cells.get("attacks", "")
        draft.attacks = line_attacks(
            f"Attacks: {plain_line(attack[:500])}\nDamage: {plain_line(damage[:500])}"
        )
        draft.doubts += [f"its damage {damage[:40]!r} was not read as a blow"] * (not draft.attacks)
        return
    if not damage:
        start = _DICE_START.search(weapon)
        if start is None:
            draft.attacks.append(without_damage(weapon))
            return
        written, damage = weapon[: start.start()].strip(" :,"), weapon[start.start() :]
    damage, *others = re.split(r" ?/ ?| or ", _BRACKETED_CHOICE.sub(r"\1/\2", damage[:300]))
    with blaming(key="damage"):
        blow = Attack(written, Dice.parse(damage), tuple(f"left out {each[:40]}" for each in others[:1]))
    draft.attacks.append(replace(blow, held=True) if weapon else blow)
