"""Fighters out of pasted text or an opened file, ready to go into a draft."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from yomi.core.section import Data
from yomi.errors import InputError

if TYPE_CHECKING:
    from yomi.importers import ImportedFighter


@dataclass(frozen=True)
class Found:
    fighter: Data
    summary: str
    assumed: list[str]
    doubts: list[str]


@dataclass(frozen=True)
class FoundFighters:
    fighters: list[Found]
    unread: list[str]


def fighters_in(given: str | bytes, source: str = "") -> FoundFighters:
    from yomi.importers import import_fighters  # Loading it would delay the static site's first answer.

    imported = import_fighters(given, source)
    if not imported.fighters:
        raise InputError(f"could not be read. {imported.unread[0]}", source)
    return FoundFighters([_found(each) for each in imported.fighters], list(map(str, imported.unread)))


def _found(read: "ImportedFighter") -> Found:
    from yomi.importers.fighters import DOUBT
    from yomi.importers.saving import as_narrated

    return Found(
        as_narrated(read.fighter).data(),
        read.summary(),
        [note for note in read.assumed if not note.startswith(DOUBT)],
        [note for note in read.assumed if note.startswith(DOUBT)],
    )
