"""The saved and bundled fights, terrains and fighters that a draft can start from, and saving more."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from solver import NormalForm
from yomi.app.setup import drafts
from yomi.app.setup.form import SIDES, layout
from yomi.core.protocol import SYSTEMS, Scenario, ruleset, scenario_type
from yomi.core.section import Data
from yomi.core.text import decode, read_file
from yomi.errors import InputError, blaming
from yomi.matrix.sheet import read_csv
from yomi.play.encounter import drafts as encounters
from yomi.play.encounter.party import parties
from yomi.scenario import library
from yomi.scenario.catalogue import CatalogueEntry, catalogue
from yomi.scenario.load import ENCOUNTER, is_encounter, parse_scenario
from yomi.scenario.toml_text import parse_toml, plain_toml
from yomi.storage.home import write_file

if TYPE_CHECKING:
    from yomi.importers import Saved


def scenario_of(table: NormalForm, source: str, system: str) -> Scenario:
    """A fight made from a payoff table, by the rule set `system` or else by the first that can."""
    with blaming(source):
        made = (ruleset(each).from_table(table) for each in (system, *SYSTEMS))
        scenario: Scenario = next(each for each in made if each is not None)
    return scenario


@dataclass(frozen=True)
class Borrowed:
    """A fighter out of a saved party, or out of a fight for a rule set that has no saved ones."""

    system: str
    source: str
    fighter: Data


@dataclass(frozen=True)
class Shelves:
    scenarios: list[CatalogueEntry]
    terrains: list[CatalogueEntry]
    fighters: list[CatalogueEntry]
    borrowed: list[Borrowed]


@dataclass(frozen=True)
class Filed:
    name: str
    saved: bool
    """False if another fight has that name."""
    encounter: bool = False
    """Whether that other is an encounter, which would be hidden and not replaced."""


@dataclass(frozen=True)
class Origin:
    """What a draft was opened from."""

    name: str = ""
    """The saved fight, if it was one."""
    was: Data = field(default_factory=dict)
    """Its keys at that time."""
    text: str = ""
    """The file, if one was opened."""

    def file(self, kind: library.Kind) -> str:
        """The text whose comments and layout are to be kept, if there is any."""
        path = library.entries(kind).get(self.name)
        with suppress(InputError):
            return read_file(path) if path and not library.is_bundled(path) else self.text
        return self.text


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
    for party in parties().values():
        borrowed += [Borrowed(m.system, party.name, m.keys | {"name": m.name}) for m in party.members]
    return Shelves(scenarios, catalogue("terrain"), catalogue("fighter"), borrowed)


def entry(kind: library.Kind, name: str, system: str) -> Data:
    """A whole draft, or the table of one that a terrain or a fighter fills."""
    if kind == "scenario":
        path = library.find(kind, name)
        return _draft(library.read(path), path.name)
    written = library.read_entry(kind, name)
    table = _table(system, "a" if kind == "fighter" else kind, written)
    data: Data = drafts.as_written(table.data(), table.fold(written))
    return data


def opened(file: bytes, source: str = "That file") -> Data:
    """The `keys` of a fight or an encounter, and the file's `text`."""
    text = decode(file, source)
    if is_encounter(data := parse_toml(text, source)):
        return {"keys": encounters.draft_of(data), "text": text}
    return {"keys": _draft(text, source), "text": text}


def from_table(text: str, system: str) -> Data:
    return drafts.draft_of(scenario_of(read_csv(text, ""), "", system))


def file_name(scenario: Scenario) -> str:
    return f"{library.slug(scenario.heading) or 'scenario'}.toml"


def file_text(draft: Data, origin: Origin) -> str:
    """The draft as a file: the one that it came from, with only its changes, or else a new one."""
    scenario = drafts.read(draft)
    wanted = drafts.draft_of(scenario, draft)
    with suppress(InputError):
        if _draft(text := plain_toml(origin.file("scenario")), "")["system"] == scenario.SYSTEM:
            return _rewritten(text, wanted)
    return _rewritten(scenario.to_toml(), wanted)


def _rewritten(text: str, draft: Data) -> str:
    from yomi.core.toml_writing import rewritten

    spelled: dict[str, str] = {}
    drafts.model_of(draft).fold(parse_toml(text, ""), written=spelled)
    return rewritten(text, draft, lambda each: _draft(each, ""), spelled)


def save(draft: Data, name: str, origin: Origin, *, replace: bool = False) -> Filed:
    """Another fight of that name gives way if told to, or if it is the `origin` and has not changed since."""
    there = library.entries("scenario").get(slug := library.slug(name))
    own = there if there and not library.is_bundled(there) else None
    hides = not there and slug in library.entries(ENCOUNTER)
    saved = not (there or hides) or replace or bool(own and slug == origin.name and _holds(own, origin.was))
    if saved:
        write_file(own or library.saved_path("scenario", name), file_text(draft, origin))
    return Filed(slug, saved, hides)


def rename(kind: library.Kind, name: str, to: str) -> Moved:
    if kind == "scenario" and library.slug(to) in library.entries(ENCOUNTER):
        raise InputError(f"There is already an encounter called {library.slug(to)}. Choose another name.")
    library.rename(kind, name, to)
    return Moved(library.slug(to), library.slug(name) in library.entries(kind).keys() - {library.slug(to)})


def delete(kind: library.Kind, name: str) -> Moved:
    library.delete(kind, name)
    return Moved("", library.slug(name) in library.entries(kind))


def keep_fighters(fighters: list[object], system: str) -> list["Saved"]:
    from yomi.importers import save_fighters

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
    return parse_scenario(library.read(path), path.name)


def _draft(text: str, source: str) -> Data:
    return drafts.draft_of(parse_scenario(text, source), parse_toml(text, source))


def _holds(path: Path, draft: Data) -> bool:
    with suppress(InputError):
        return drafts.draft_of(_scenario(path)) == drafts.draft_of(drafts.read(draft))
    return False
