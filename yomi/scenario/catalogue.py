"""One line about each scenario, terrain and fighter that can be asked for by name."""

from dataclasses import dataclass
from pathlib import Path

from yomi.core.protocol import SYSTEMS, ruleset
from yomi.core.section import Data
from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.load import ENCOUNTER, parse_scenario
from yomi.scenario.toml_text import parse_toml
from yomi.storage.home import bundled_folder


@dataclass(frozen=True)
class CatalogueEntry:
    name: str
    about: str
    system: str
    """The rule set that it is for; empty if the file cannot be read, and `about` then says why."""
    saved: bool
    """Whether it is the user's own rather than bundled."""
    style: str = ""
    """The word, if any, for which its rule set puts a scenario first."""


def catalogue(kind: library.Kind) -> list[CatalogueEntry]:
    found = []
    for name, path in library.entries(kind).items():
        try:
            about, system, style = _about(kind, path)
        except InputError as error:
            about, system, style = f"Unreadable: {error}", "", ""
        found.append(CatalogueEntry(name, about, system, not library.is_bundled(path), style))
    return sorted(found, key=lambda entry: not entry.style)


def template(system: str) -> Path:
    """A file to start from: the rule set's commented one, or else its first bundled scenario."""
    own = bundled_folder() / "templates" / f"{system}.toml"
    bundled = sorted((bundled_folder() / "scenarios").glob("*.toml"))
    found = own if own.exists() else next((p for p in bundled if _about("scenario", p)[1] == system), None)
    if found is None:
        raise InputError("has no file to start from. Copy one of your own with --from.", "--system")
    return found


def _about(kind: library.Kind, path: Path) -> tuple[str, str, str]:
    text = library.read(path)
    if kind == "scenario":
        scenario = parse_scenario(text, path.name)
        return scenario.heading, scenario.SYSTEM, scenario.ruleset.designing().style(scenario)
    if kind == ENCOUNTER:
        return str(parse_toml(text, path.name).get("title", "")), ENCOUNTER, ""
    if kind == "fighter":
        return *_fighter(parse_toml(text, path.name)), ""
    first_line = text.partition("\n")[0]
    system = next(each for each in SYSTEMS if ruleset(each).keys.table("terrain"))
    return first_line[1:].strip() if first_line.startswith("#") else "", system, ""


def _fighter(data: Data) -> tuple[str, str]:
    """A fighter's file names no rule set, so it is for the first that can read it."""
    errors = []
    for system in SYSTEMS:
        rules = ruleset(system)
        try:
            return rules.designing().summary(rules.keys.annotations()["a"].read(data)), system
        except InputError as error:
            errors.append(error)
    raise errors[0]
