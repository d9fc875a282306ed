"""A spreadsheet or Markdown table with a fighter on each row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from yomi.core.dice import Dice
from yomi.core.spreadsheet import Row, plain_number
from yomi.core.text import closest
from yomi.errors import InputError, blaming
from yomi.importers.creature.attacks import Attack, is_missile
from yomi.importers.creature.draft import MOST_SOAK, SCORES, Candidate, Draft, score_doubts, without_remark
from yomi.importers.documents import number
from yomi.importers.fighters import Fighter
from yomi.importers.text.markup import plain_line
from yomi.importers.text.short_attacks import line_attacks, without_damage
from yomi.importers.text.stat_block import hit_dice_count, read_hit_points

_OWN_KEYS = ("hp", "max_hp", *SCORES, "size", "punch", "disarmed", "hit", "throw", "blows")
_TITLE_ROWS = 30
_MOST_FIELDS = 100
_COLUMNS = {
    **{key: key for key in _OWN_KEYS},
    **dict.fromkeys(
        ("name", "character", "character_name", "monster", "creature", "fighter", "npc", "pc"), "name"
    ),
    **dict.fromkeys(("hd", "hit_dice"), "hd"),
    **dict.fromkeys(("current_hp", "hp_current"), "hp"),
    **dict.fromkeys(("unarmed", "unarmed_damage", "punch_damage"), "punch"),
    **dict.fromkeys(("weapon", "weapon_name"), "weapon"),
    **dict.fromkeys(("attack", "atk", "melee"), "attack"),
    **dict.fromkeys(
        ("attacks", "att", "no_of_attacks", "number_of_attacks", "#_attacks", "#at", "#att", "#_at"),
        "attacks",
    ),
    **dict.fromkeys(("damage", "dmg", "weapon_damage", "weapon_dmg"), "damage"),
}
_LESSER_COLUMNS = {
    **dict.fromkeys(("ac", "aac", "armor_class", "armour_class"), "ac"),
    **dict.fromkeys(("attack_bonus", "atk_bonus", "hit_bonus", "to_hit", "attack_mod", "ab"), "bonus"),
    "thac0": "thac0",
    **{key: key for key in ("wil", "soak", "flies", "formless", "resists", "may_resist")},
    **dict.fromkeys(("armor", "armour"), "armour"),
    **dict.fromkeys(("dr", "damage_reduction", "hardness"), "reduction"),
    **dict.fromkeys(("speed", "move", "movement", "mv"), "speed"),
    **dict.fromkeys(("fly_speed", "flying_speed", "flight"), "flies"),
    **dict.fromkeys(("type", "creature_type", "tags"), "kind"),
    **dict.fromkeys(("resistances", "resistance", "resist", "damage_resistances"), "resistances"),
    **dict.fromkeys(("immunities", "immune", "damage_immunities"), "immunities"),
    "condition_immunities": "conditions",
    **dict.fromkeys(("traits", "special", "special_abilities", "abilities", "features"), "traits"),
}
"""These alone make no header, and of two for one thing the first counts."""


def is_roster(rows: list[Row]) -> bool:
    return any(map(_is_header, _upright(rows)[:_TITLE_ROWS]))


def entries(rows: list[Row]) -> Iterator[Candidate]:
    columns: list[str] = []
    rows = _upright(rows)
    for row, below in zip_longest(rows, rows[1:]):
        if _is_header(row):
            columns = _checked_columns(row)
        elif row.delimiter == "|" and below and re.fullmatch(r"(?::?-{3,}+:?)+", "".join(below.cells)):
            columns = []  # The header of another table.
        elif columns and not _is_decoration(row):
            cells = {key: cell for key, cell in zip(columns, row.cells, strict=False) if key and cell}
            name = cells.pop("name", "")
            name = _unmarked(name) if row.delimiter == "|" else re.sub(r"^'(?=[-=+@])", "", name)
            yield Candidate(name, row.place, partial(_read_row, name, cells, len(row.cells) - len(columns)))


def _unmarked(name: str) -> str:
    """Without Markdown's link and emphasis. A tag such as <b> is only text."""
    return re.sub(r"^\[(.+)\]\([^()]*\)$|^\[\[(.+)\]\]$", r"\1\2", name.strip("*_")).rstrip("\\*")


def _upright(rows: list[Row]) -> list[Row]:
    """A sheet with a column for each fighter, turned so that each has a row."""
    if len(rows) > _MOST_FIELDS or any(map(_is_header, rows[:_TITLE_ROWS])):
        return rows
    table = [row for row in rows if len(row.cells) > 1 and not _is_decoration(row)]
    if not table or _column(table[0].cells[0] or "name") != "name":
        return rows
    if {"mod", "save"} <= {plain_line(cell[:20]).casefold() for cell in table[0].cells}:
        return rows  # The scores of a 2024 stat block.
    columns = zip_longest(("name", *table[0].cells[1:]), *(row.cells for row in table[1:]), fillvalue="")
    turned = [_Column(at, cells, table[0].delimiter, table[0].sheet) for at, cells in enumerate(columns, 1)]
    return [*turned] if _is_header(turned[0]) else rows


class _Column(Row):
    @property
    def place(self) -> str:
        return f"sheet {self.sheet!r}, column {self.line}" if self.sheet else f"column {self.line}"


def _column(title: str) -> str:
    title = re.sub(r"\(.*\)|[.:]| score$", " ", plain_line(title[:60]), flags=re.IGNORECASE)
    if title.strip().casefold() in ("rage", "rages"):  # It comes and goes, unlike a scenario's `rage`.
        return "rage"
    return (_COLUMNS | _LESSER_COLUMNS).get(Fighter.spelling(title), "")


def _is_header(row: Row) -> bool:
    if sum(cell[:1].isdigit() for cell in row.cells[:200]) > 1:
        return False
    known = set(map(_column, row.cells[:200])) - {"", *_LESSER_COLUMNS.values()}
    vital = bool(known & {"hp", "max_hp", "hd"})
    return (vital or len(known) > 2) if "name" in known else (vital and len(known) > 2)


def _is_decoration(row: Row) -> bool:
    """A Markdown table's rule, or the text around it."""
    is_rule = all(re.fullmatch(r":?-*:?", cell) for cell in row.cells)
    return is_rule or (row.delimiter == "|" and len(row.cells) == 1) or row.cells[0].startswith(("# ", "```"))


def _checked_columns(header: Row) -> list[str]:
    columns = [_column(title) for title in header.cells]
    for index, (title, key) in enumerate(zip(header.cells, columns, strict=True)):
        guess = None if key or len(title) < 6 else closest(title, ("hit points", *SCORES.values()))
        if guess and guess[:3] == title[:3].casefold() and _column(guess) not in columns and " " not in title:
            raise InputError(f"has a column {title[:40]!r}. Did you mean {guess}?", place=header.place)
        if key and key in columns[:index]:
            if key not in ("name", *_LESSER_COLUMNS.values()):
                raise InputError(f"has two columns for {key}. Keep one.", place=header.place)
            columns[index] = ""
    if not {"hp", "max_hp", "hd"} & set(columns):
        raise InputError("has no column for hit points. Add one called hp.", place=header.place)
    return columns


# One row

_LETTER = re.compile(r"[^\W\d]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")
_BLANK = re.compile(r"[-–—]*|n/?a|none", re.IGNORECASE)
_BRACKETED_CHOICE = re.compile(r"^([^()]*d\d[^()]*?) ?\(([^()]*d\d[^()]*)\)", re.IGNORECASE)
_ATTACK_COUNT = re.compile(r"[x×]?(\d\d?)(?:[.,]0)? ?(?:[x×]|attacks?|/ ?round)?", re.IGNORECASE)
_YES = re.compile(r"true|yes|y|x|✓|✔|☑|[1-9]\d*(?: ?(?:ft|feet|m|')\.?)?(?: \(hover\))?", re.IGNORECASE)
_NO = re.compile(r"false|no|n|☐|0(?: ?ft\.?)?", re.IGNORECASE)
_DICE_START = re.compile(r"(?<![^\s(:])(?:\d+ ?\(|\()?\d*[dw]\d|(?<![^\s(:])\(?\d", re.IGNORECASE)


def _read_row(name: str, cells: dict[str, str], surplus: int) -> Draft:
    if name.casefold().rstrip("s:") in ("total", "sum", "average"):
        raise InputError("looks like a row of totals. Rename it if it is a fighter.")
    if surplus > 0:
        raise InputError('has more cells than the header. Put a cell that holds the separator in "quotes".')
    cells = {key: cell for key, cell in cells.items() if not _BLANK.fullmatch(cell)}
    if dated := next((key for key, cell in cells.items() if _DATE.fullmatch(cell)), ""):
        raise InputError("was turned into a date. Format the cell as text and type it again.", key=dated)
    draft = Draft({key: cells[key] for key in _OWN_KEYS if key in cells})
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
    if int(found[1]) <= MOST_SOAK and ("wil" in draft.keys or not (is_old_school or draft.armour)):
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
        if not draft.attacks:
            draft.doubts.append(f"its damage {damage[:40]!r} was not read as a blow")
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
