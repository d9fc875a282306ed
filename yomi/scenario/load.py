"""Build a scenario from a file, a name, one-line fighters and settings, in that order."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Final

from yomi.core.fields import read_word
from yomi.core.protocol import SYSTEMS, Scenario, ruleset, scenario_type
from yomi.core.section import merged, nested, option_for
from yomi.errors import EncounterError, InputError, blaming
from yomi.scenario import library
from yomi.scenario.inline import read_fighter, system_of
from yomi.scenario.toml_text import line_of, parse_toml

ENCOUNTER: Final = "encounter"
"""The `system` of a file that is no scenario, but holds many."""
UNARMED: Final[dict[str, object]] = dict.fromkeys(("a.weapon", "a.disarmed", "b.weapon", "b.disarmed"))
"""The settings that leave both fighters' weapons out."""


def load_scenario(
    source: str | PathLike[str] | None = None,
    *,
    a: str | None = None,
    b: str | None = None,
    terrain: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Scenario:
    """Read a scenario file, or the saved or bundled scenario of that name.

    `a` and `b` replace a fighter by name or in one line ("Mara hp 9 str 16 dex 12 con 14"), `terrain`
    replaces the ground by name, and `settings` changes dotted keys ({"b.disarmed": True}).
    With both fighters given, no source is needed, and the rest is as in any new fight: a brawl is lively,
    and a duel has enough sequences to be decided.
    """
    if source is None and not (a and b):
        raise InputError("Name a scenario, like `ledge`, or give both fighters, like `--a tamsin --b bear`.")
    text = "" if source is None else library.read(locate(source))
    if text.strip() and ("=" not in text or text.lstrip().startswith("{")):
        raise InputError(
            "is not a scenario, whose lines are `key = value`. `yomi new` writes one; "
            "`yomi import` reads stat blocks and rosters, and `yomi game` a matrix.",
            str(source),
        )
    if not text.strip() and not (a and b):
        raise InputError("is empty. `yomi new` writes a scenario to start from.", str(source))
    return parse_scenario(text, str(source or ""), a=a, b=b, terrain=terrain, settings=settings)


def parse_scenario(
    text: str,
    source: str = "",
    *,
    a: str | None = None,
    b: str | None = None,
    terrain: str | None = None,
    settings: Mapping[str, object] | None = None,
) -> Scenario:
    """As `load_scenario`, from the text of a file. `source` only labels messages; no path is opened."""
    raw = parse_toml(text, source)
    if is_encounter(raw):
        raise EncounterError(source=source)
    settings = settings or {}
    blame = _Blame(text, source)
    with blame.explaining():
        systems = [value for key, value in (*raw.items(), *settings.items()) if key.casefold() == "system"]
        if not systems:
            _refuse_unnamed_system(raw)
        given = systems[-1] if systems else "brawl" if raw else system_of(a, b)
        with blaming(key="system"):
            model = scenario_type(read_word(given, (*SYSTEMS, ENCOUNTER)))
        data = model.fold(raw if text.strip() else ruleset(model.SYSTEM).form().new, written=blame.written)
    for side, line in (("a", a), ("b", b)):
        if line is not None:
            with blame.option(f"--{side}", side):
                current = data[side] if isinstance(data.get(side), dict) else {}
                data[side] = read_fighter(line, model.annotations()[side], current)
    if terrain is not None:
        with blame.option("--terrain", "terrain"):
            data |= model.fold({"terrain": library.read_entry("terrain", terrain)})
    if any(given is not None for given in (a, b, terrain)):
        data.pop("title", None)  # It described another fight.
    for key, value in settings.items():
        spelled: dict[str, str] = {}
        with blame.option("--set"):
            data = merged(data, model.fold(nested(key, value), written=spelled))
        path = list(spelled)[: key.count(".") + 1]
        new_tables = (table for table in path if table.count(".") == 1 and table not in blame.written)
        blame.options[next(new_tables, path[-1])] = "--set"
    if "system" in data or model.SYSTEM != "brawl":
        data["system"] = model.SYSTEM
    with blame.explaining():
        return model.read(data).with_source(source, blame.options)


def _refuse_unnamed_system(raw: Mapping[str, object]) -> None:
    """A file that names no system is a brawl, unless it has what only another kind of file needs."""
    brawl = scenario_type("brawl")
    strange = [key for key in raw if brawl.spelling(key) not in brawl.annotations()]
    for key in strange:
        models = map(scenario_type, SYSTEMS)
        fitting = [model.SYSTEM for model in models if model.spelling(key) in model.required()]
        fitting += [ENCOUNTER] if key.casefold() in ("party", "foes") else []
        if fitting:
            mend = f'Put system = "{fitting[0]}" on the first line.'
            raise InputError(f"is missing, and a brawl has no `{key[:40]}`. {mend}", key="system")


def is_encounter(raw: Mapping[str, object]) -> bool:
    return any(k.casefold() == "system" and str(v).strip().casefold() == ENCOUNTER for k, v in raw.items())


def locate(source: str | PathLike[str], kind: library.Kind = "scenario") -> Path:
    path = Path(source)
    looks_like_file = not isinstance(source, str) or path.suffix or path.name != source
    try:
        if looks_like_file or (path.exists() and not path.is_dir()):
            return path
        if (beside := path.with_name(f"{path.name}.toml")).is_file() and source not in library.entries(kind):
            return beside
    except (OSError, ValueError):
        pass  # Not a usable file name, so it can only be an entry's.
    return library.find(kind, str(source))


class _Blame:
    """Knows where each key came from, to put a source and a line on errors."""

    def __init__(self, text: str, source: str) -> None:
        self.text = text
        self.source = source
        self.written: dict[str, str] = {}
        self.options: dict[str, str] = {}

    @contextmanager
    def option(self, option: str, key: str = "") -> Iterator[None]:
        """Errors in the block, and later ones under `key`, are the fault of `option`."""
        if key:
            self.options[key] = option
        try:
            yield
        except InputError as error:
            raise type(error)(error.problem, error.source or option, error.place, error.key) from None

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if option := option_for(error.key, self.options):
                raise type(error)(error.problem, option, error.place, error.key) from None
            parts = error.key.split(".")
            prefixes = [".".join(parts[: i + 1]) for i in range(len(parts))]
            path = [self.written.get(key, part) for key, part in zip(prefixes, parts, strict=True)]
            line = line_of(self.text, path)
            place = error.place or (f"line {line}" if line else "")
            raise type(error)(error.problem, self.source, place, error.key) from None
