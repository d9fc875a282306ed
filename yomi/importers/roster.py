"""A spreadsheet or Markdown table with a fighter on each row."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import zip_longest

from yomi.core.spreadsheet import Row
from yomi.core.text import closest
from yomi.errors import InputError
from yomi.importers.creature.draft import SCORES, Entry
from yomi.importers.fighters import Fighter
from yomi.importers.roster_row import OWN_KEYS, read_row
from yomi.importers.text.markup import plain_line

_TITLE_ROWS = 30
_MOST_FIELDS = 100
_COLUMNS = {
    **{key: key for key in OWN_KEYS},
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


def entries(rows: list[Row]) -> Iterator[Entry]:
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
            yield Entry(name, row.place, partial(read_row, name, cells, len(row.cells) - len(columns)))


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
        return f"sheet {self.sheet!r}, " * bool(self.sheet) + f"column {self.line}"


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
