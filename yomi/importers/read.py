"""Read every creature in a file or a paste that can be read, and name those that cannot.

The format is told from the content. Only what has no structure at all is searched as prose.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from trainer.wording import listed
from yomi.core.spreadsheet import Row, Worksheet, is_workbook, read_rows, read_workbook
from yomi.core.text import closest, decode, read_start, tidy
from yomi.errors import InputError, TooLargeError, blaming
from yomi.importers import documents, roster
from yomi.importers.creature.draft import Candidate, Draft
from yomi.importers.creature.finish import UNNAMED, finish
from yomi.importers.data import fight_club, obsidian, records
from yomi.importers.fighters import ImportedFighter
from yomi.importers.foreign import refuse_foreign_file, refuse_foreign_text
from yomi.importers.text import columns, paste
from yomi.importers.text.labels import ARMOUR, HIT_DICE, HIT_POINTS
from yomi.importers.text.long_attacks import OPENING
from yomi.importers.text.markup import flat
from yomi.scenario.library import slug

MAX_BYTES = 50_000_000
"""Only JSON and XML come near it."""
MAX_ENTRIES = 10_000

_OPEN5E_ROW = re.compile(rb'"model": ?"api_v2\.creature')
_NOTHING = (
    "holds no creature that yomi can find. Give a stat block or line with hit points or hit dice, "
    "monster JSON, a Foundry actor, or a roster with columns name, hp, str, dex and con."
)
MAX_CHARACTERS = 2_000_000
MAX_LINES = 50_000
_HEADER = "Give a roster a header with name and hp, and if you have them str, dex and con."
_OWN_LINE = re.compile(rf"(?:{ARMOUR}|{HIT_POINTS}|{HIT_DICE})[ :]*\d|\d+ HP,", re.IGNORECASE)


@dataclass(frozen=True)
class Unread:
    """An entry that could not be made a fighter."""

    name: str
    place: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name} ({self.place}): {self.reason}"


@dataclass(frozen=True)
class Imported:
    fighters: tuple[ImportedFighter, ...]
    unread: tuple[Unread, ...]

    def only(self, names: Iterable[str]) -> "Imported":
        """Just the entries with these names, in any letter case. A name that none has is listed as unread.

        Raises `InputError` if that leaves no entry at all.
        """
        known = [slug(each.fighter.name or "") for each in self.fighters]
        known += [slug(each.name) for each in self.unread]
        wanted = {slug(name): name[:80] for name in names}
        absent = {name: _mend(key, known) for key, name in wanted.items() if key not in known}
        if absent and len(absent) == len(wanted):
            name, mend = next(iter(absent.items()))
            raise InputError(f"has no entry called {name!r}. {mend}")
        return Imported(
            tuple(each for each in self.fighters if slug(each.fighter.name or "") in wanted),
            (
                *(each for each in self.unread if slug(each.name) in wanted),
                *(Unread(name, "--only", f"no entry has that name. {mend}") for name, mend in absent.items()),
            ),
        )


def _mend(name: str, known: list[str]) -> str:
    guess = closest(name, known)
    return f"Did you mean {guess!r}?" if guess else "Import it all to see the names."


def import_fighters(text: str | bytes, source: str = "", *, guess: bool = True) -> Imported:
    """Read every creature in `text`, or in the bytes of a file. `source` only labels messages.

    An entry with a fault is listed in `unread`. Raises `InputError` if the text as a whole cannot be read or
    has no entry at all. `guess` counts Multiattack, and fills in a missing Strength and size.
    """
    with blaming(source):
        entries = list(islice(_entries(text), MAX_ENTRIES + 1))
        if len(entries) > MAX_ENTRIES:
            raise TooLargeError(f"has more than {MAX_ENTRIES:,} entries. Split it.")
        if not entries:
            raise InputError(_NOTHING)
    fighters, unread = [], []
    for entry in entries:
        try:
            fighters.append(finish(entry.read(), entry.name, guess))
        except InputError as error:
            reason = f"{error.key} {error.problem}".strip()
            unread.append(Unread(entry.name[:80] or UNNAMED, entry.place, reason))
    return Imported(tuple(fighters), tuple(unread))


def import_file(path: Path, *, guess: bool = True) -> Imported:
    """As `import_fighters`, for a file of text or a workbook."""
    return import_fighters(file_bytes(path), str(path), guess=guess)


def import_files(files: Sequence[tuple[str, bytes]], *, guess: bool = True) -> Imported:
    """As `import_fighters`, for several sources, each with its bytes. Open5e's tables are read as one."""
    tables = [(source, data) for source, data in files if _OPEN5E_ROW.search(data)]
    if tables[1:]:
        joined = (listed(source for source, _ in tables), b"\n".join(data for _, data in tables))
        files = [joined, *(file for file in files if file not in tables)]
    fighters: list[ImportedFighter] = []
    unread: list[Unread] = []
    for source, data in files:
        part = import_fighters(data, source, guess=guess)
        fighters += part.fighters
        unread += (replace(entry, place=f"{source}, {entry.place}") for entry in part.unread)
    return Imported(tuple(fighters), tuple(unread))


def file_bytes(path: Path) -> bytes:
    """Up to one past the limit, which is enough to refuse it."""
    return read_start(path, MAX_BYTES + 1)


def _entries(text: str | bytes) -> Iterable[Candidate]:
    if len(text) > MAX_BYTES:
        raise TooLargeError(f"is larger than the limit of {MAX_BYTES / 1e6:g} MB. Split it.")
    if isinstance(text, str):
        return _text_entries(tidy(text))
    refuse_foreign_file(text)
    if is_workbook(text):
        return _sheet_entries(read_workbook(text, ""))
    return _text_entries(decode(text, ""))


def _text_entries(text: str) -> Iterable[Candidate]:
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
    if obsidian.is_note(text):
        return obsidian.entries(text, _written_entries)
    if documents.is_yaml(data):
        return records.entries(documents.load_yaml(data), "YAML")
    if toml := documents.load_toml(data):
        return records.entries([toml[side] for side in "ab" if side in toml] or [toml], "TOML")
    return _written_entries(text)


def _written_entries(text: str) -> Iterable[Candidate]:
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


def _beside_blocks(rows: list[Candidate], text: str) -> list[Candidate]:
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


def _with_attack_unread(row: Candidate) -> Draft:
    draft = row.read()
    if not draft.attacks:
        draft.doubts.append("an attack outside its table was not read")
    return draft


def _sheet_entries(sheets: list[Worksheet]) -> Iterator[Candidate]:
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
