"""Read every creature in a file or a paste that can be read, and name those that cannot."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from yomi.core.spreadsheet import is_workbook, read_workbook
from yomi.core.text import closest, decode, listed, tidy
from yomi.errors import InputError, TooLargeError, blaming
from yomi.importers import formats
from yomi.importers.creature.draft import Entry
from yomi.importers.creature.finish import UNNAMED, finish
from yomi.importers.fighters import ImportedFighter
from yomi.importers.foreign import refuse_foreign_file
from yomi.scenario.library import slug

MAX_BYTES = 50_000_000
"""Only JSON and XML come near it."""
MAX_ENTRIES = 10_000

_OPEN5E_ROW = re.compile(rb'"model": ?"api_v2\.creature')
_NOTHING = (
    "holds no creature that yomi can find. Give a stat block or line with hit points or hit dice, "
    "monster JSON, a Foundry actor, or a roster with columns name, hp, str, dex and con."
)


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
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check the path.", str(path)) from error


def _entries(text: str | bytes) -> Iterable[Entry]:
    if len(text) > MAX_BYTES:
        raise TooLargeError(f"is larger than the limit of {MAX_BYTES / 1e6:g} MB. Split it.")
    if isinstance(text, str):
        return formats.text_entries(tidy(text))
    refuse_foreign_file(text)
    if is_workbook(text):
        return formats.sheet_entries(read_workbook(text, ""))
    return formats.text_entries(decode(text, ""))
