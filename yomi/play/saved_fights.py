"""Tables and encounters as one list, since `yomi table` and the page resume either by name."""

from typing import Any

from yomi.core.progress import Progress
from yomi.errors import InputError
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.record import ENCOUNTERS, MARK
from yomi.play.table.record import TABLES, FightListing, list_tables
from yomi.play.table.table import Table
from yomi.storage.saves import Store


def is_encounter(name: str) -> bool:
    number = name.rpartition("-")[2]
    return number.startswith(MARK) and number.removeprefix(MARK).isdecimal()


def store_of(name: str) -> Store[Any]:
    return ENCOUNTERS if is_encounter(name) else TABLES


def opened(name: str, progress: Progress) -> Table | Encounter:
    return Encounter.open(name, progress) if is_encounter(name) else Table.open(name, progress)


def saved() -> list[FightListing]:
    return list_tables(TABLES, ENCOUNTERS)


def latest() -> str:
    for listing in saved():
        if not listing.problem:
            return listing.id
    raise InputError("There is no table to resume. Start one with a scenario, like `yomi table ledge`.")
