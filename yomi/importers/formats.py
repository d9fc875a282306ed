"""Tell the format from the content. Only what has no structure at all is searched as prose."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from yomi.core.spreadsheet import Row, Worksheet, read_rows
from yomi.core.text import listed
from yomi.errors import InputError, TooLargeError
from yomi.importers import documents, roster
from yomi.importers.creature.draft import Draft, Entry
from yomi.importers.data import fight_club, notes, records
from yomi.importers.foreign import refuse_foreign_text
from yomi.importers.text import columns, paste
from yomi.importers.text.labels import ARMOUR, HIT_DICE, HIT_POINTS
from yomi.importers.text.long_attacks import OPENING
from yomi.importers.text.markup import flat

MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000

_HEADER = "Give a roster a header with name and hp, and if you have them str, dex and con."
_OWN_LINE = re.compile(rf"(?:{ARMOUR}|{HIT_POINTS}|{HIT_DICE})[ :]*\d|\d+ HP,", re.IGNORECASE)


def text_entries(text: str) -> Iterable[Entry]:
    text = text.replace("\u00a0", " ")  # A web page's spaces, which YAML and TOML would take for letters.
    fence = re.match(r"\s*+```(?!statblock)\w*", text)
    data = text[fence.end() :].rstrip().removesuffix("```") if fence else text
    if documents.is_json(data):
        return records.entries(documents.load_json(data), "JSON")
    if fight_club.is_xml(data):
        return records.entries(fight_club.creatures(data), "XML")
    refuse_foreign_text(data)
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise TooLargeError(f"is longer than {MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines. Split it.")
    if notes.is_note(text):
        return notes.entries(text, _written_entries)
    if documents.is_yaml(data):
        return records.entries(documents.load_yaml(data), "YAML")
    if toml := documents.load_toml(data):
        return records.entries([toml[side] for side in "ab" if side in toml] or [toml], "TOML")
    return _written_entries(text)


def _written_entries(text: str) -> Iterable[Entry]:
    """A roster, or else stat blocks."""
    text = columns.one_after_another(text)
    first_rows = _first_rows(text)
    if roster.is_roster(first_rows):
        rows = [*roster.entries(read_rows(text, ""))]
        return _beside_blocks(rows, text) if any(row.delimiter == "|" for row in first_rows) else rows
    if _is_table(first_rows):
        titles = listed(repr(cell[:20]) for cell in first_rows[0].cells[:4])
        raise InputError(f"is a table with columns such as {titles}, which holds no creature. {_HEADER}")
    return paste.entries(text)


def _beside_blocks(rows: list[Entry], text: str) -> list[Entry]:
    """A page may list its creatures in a table and then give them in full, which counts for more."""
    listing = {row.place for row in rows}
    lines = ["" if f"line {number}" in listing else line for number, line in enumerate(text.split("\n"), 1)]
    if not any(
        OPENING.search(flat(line)) or _OWN_LINE.match(flat(line)) for line in lines if "|" not in line
    ):
        return rows
    blocks = [*paste.entries("\n".join(lines))]
    if not blocks:
        return [replace(row, read=partial(_with_attack_unread, row)) for row in rows]
    named = {block.name.casefold() for block in blocks}
    return [row for row in rows if row.name.casefold() not in named] + blocks


def _with_attack_unread(row: Entry) -> Draft:
    draft = row.read()
    draft.doubts += ["an attack outside its table was not read"] * (not draft.attacks)
    return draft


def sheet_entries(sheets: list[Worksheet]) -> Iterator[Entry]:
    """The fighters on every sheet that is a roster."""
    rosters = [sheet for sheet in sheets if roster.is_roster(sheet.rows)]
    if not rosters:
        raise InputError(f"is a workbook with no roster on any sheet. {_HEADER}")
    for sheet in rosters:
        yield from roster.entries(sheet.rows)


def _first_rows(text: str) -> list[Row]:
    try:
        return read_rows(text[:20_000], "")
    except InputError:
        return []


def _is_table(rows: list[Row]) -> bool:
    """Whether it is CSV under a header of its own, and not lines that happen to have commas."""
    if len(rows) < 2 or len(rows[0].cells) < 3 or rows[0].delimiter == "|":
        return False
    if re.search(r"\b(?:AC|HP|HD|armou?r class|hit (?:points|dice))\b", rows[1].cells[0], re.IGNORECASE):
        return False
    titled = all(len(cell) < 30 and not re.search(r"\b\d", cell) for cell in rows[0].cells)
    return titled and all(3 <= len(row.cells) <= len(rows[0].cells) for row in rows[1:20])
