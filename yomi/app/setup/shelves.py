"""What there is to start from, and how fights and fighters join it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yomi.app.encounter.muster import melee_system
from yomi.app.encounter.party import parties
from yomi.app.setup import drafts
from yomi.app.setup.layout import SIDES, layout
from yomi.app.setup.tables import scenario_of
from yomi.core.protocol import SYSTEMS, Scenario, scenario_type
from yomi.core.section import Data
from yomi.core.text import decode, read_file
from yomi.errors import InputError
from yomi.importers import Saved, save_fighters
from yomi.matrix.sheet import read_csv
from yomi.scenario import library
from yomi.scenario.catalogue import Entry, catalogue
from yomi.scenario.load import parse_scenario
from yomi.storage.home import write_file


@dataclass(frozen=True)
class Borrowed:
    """A fighter out of a saved party, or out of a fight for a rule set that has no saved ones."""

    system: str
    source: str
    fighter: Data


@dataclass(frozen=True)
class Shelves:
    scenarios: list[Entry]
    terrains: list[Entry]
    fighters: list[Entry]
    borrowed: list[Borrowed]


@dataclass(frozen=True)
class Filed:
    name: str
    saved: bool
    """False if another fight has that name."""


@dataclass(frozen=True)
class Origin:
    """The saved fight that a draft was opened from, as it then was."""

    name: str
    was: Data


@dataclass(frozen=True)
class Moved:
    name: str
    """Empty if it was deleted."""
    uncovered: bool
    """Whether a bundled one that it hid is back."""


def shelves() -> Shelves:
    scenarios = catalogue("scenario")
    lending = [system for system in SYSTEMS if not layout(system).imports]
    fights = (_scenario(library.find("scenario", each.name)) for each in scenarios if each.system in lending)
    borrowed = [
        Borrowed(each.SYSTEM, each.heading, each.data().get(side, {})) for each in fights for side in SIDES
    ]
    for party in parties():
        borrowed += [Borrowed(melee_system(), party.name, m.keys | {"name": m.name}) for m in party.members]
    return Shelves(scenarios, catalogue("terrain"), catalogue("fighter"), borrowed)


def entry(kind: library.Kind, name: str, system: str) -> Data:
    """A whole draft, or the table of one that a terrain or a fighter fills."""
    if kind == "scenario":
        return drafts.draft_of(_scenario(library.find(kind, name)))
    data: Data = _table(system, "a" if kind == "fighter" else kind, library.read_entry(kind, name)).data()
    return data


def opened(file: bytes) -> Data:
    return drafts.draft_of(parse_scenario(decode(file, "That file"), "That file"))


def from_table(text: str, system: str) -> Data:
    return drafts.draft_of(scenario_of(read_csv(text, ""), "", system))


def file_name(scenario: Scenario) -> str:
    return f"{library.slug(scenario.heading) or 'scenario'}.toml"


def save(scenario: Scenario, name: str, origin: Origin, *, replace: bool = False) -> Filed:
    """Another fight of that name gives way if told to, or if it is the `origin` and has not changed since."""
    there = library.entries("scenario").get(slug := library.slug(name))
    own = there if there and not library.is_bundled(there) else None
    saved = not there or replace or bool(own and slug == origin.name and _holds(own, origin.was))
    if saved:
        write_file(own or library.saved_path("scenario", name), scenario.to_toml())
    return Filed(slug, saved)


def rename(kind: library.Kind, name: str, to: str) -> Moved:
    library.rename(kind, name, to)
    return Moved(library.slug(to), library.slug(name) in library.entries(kind).keys() - {library.slug(to)})


def delete(kind: library.Kind, name: str) -> Moved:
    library.delete(kind, name)
    return Moved("", library.slug(name) in library.entries(kind))


def keep_fighters(fighters: list[object], system: str) -> list[Saved]:
    if not layout(system).imports:
        raise InputError("This rule set's fighters are kept with their fights. Save the fight.")
    return save_fighters([_table(system, "a", each) for each in fighters])


def _table(system: str, key: str, data: object) -> Any:
    model = scenario_type(system).table(key)
    if model is None:
        raise InputError(f"This rule set has no {key}.")
    if not isinstance(data, dict):
        raise InputError("That is not a table of keys. Reload the page.")
    return model.read(data)


def _scenario(path: Path) -> Scenario:
    return parse_scenario(read_file(path), path.name)


def _holds(path: Path, draft: Data) -> bool:
    with suppress(InputError):
        return drafts.draft_of(_scenario(path)) == drafts.draft_of(drafts.read(draft))
    return False
