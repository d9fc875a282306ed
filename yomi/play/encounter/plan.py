"""An encounter's file: who is there, on what ground, under which rulings."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, ClassVar

from yomi.advice.character import MASTER
from yomi.core.fields import Flag, NameOrNone, one_of
from yomi.core.protocol import SYSTEMS
from yomi.core.section import Data, Section, merged, nested
from yomi.errors import InputError
from yomi.play.encounter.battlefield import placed
from yomi.play.encounter.muster import disarmed, enlisted, read_entry
from yomi.play.encounter.party import Party, party_of, read_party, with_saved_wounds
from yomi.play.encounter.record import USUAL_SYSTEM, Member, World, in_pairs, roster, situation_of
from yomi.play.naming import one_meant
from yomi.scenario import library
from yomi.scenario.load import ENCOUNTER, locate
from yomi.scenario.toml_text import line_of, parse_toml

_PAIR_KEY = "is for a fight of two. In an encounter, list the fighters under `party` and `foes`."
_RULESET_ALIASES = dict.fromkeys(("feng shui", "feng_shui", "feng-shui"), "fisticuffs")


class _Keys(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {"enemies": "foes", "monsters": "foes", "players": "party"}
    FOREIGN: ClassVar[Mapping[str, str]] = {
        "a": _PAIR_KEY,
        "b": _PAIR_KEY,
        "map": "belongs under [terrain]. Move it there.",
    }

    system: object = ENCOUNTER
    ruleset: Annotated[str, one_of(*SYSTEMS, **_RULESET_ALIASES)] = USUAL_SYSTEM
    title: NameOrNone = None
    party: object
    foes: object
    style: object = None
    unarmed: Flag = False
    hidden: Flag = False
    terrain: object = None
    rules: object = None


@dataclass(frozen=True)
class EncounterPlan:
    title: str
    setting: Data
    """The keys that every brawl of it shares."""
    world: World
    party: str | None
    """The saved party that takes part."""
    keys: Data
    """What it was read from, in their usual spelling."""
    source: str = ""
    system: str = USUAL_SYSTEM
    unarmed: bool = False

    def side(self, *, foe: bool) -> list[Member]:
        return [each for each in self.world.members.values() if each.foe is foe]


def load_plan(
    source: str, changes: Mapping[str, object] | None = None, temperament: str = MASTER
) -> EncounterPlan:
    """From a file, or the saved or bundled encounter of that name. `changes` are dotted keys."""
    text = library.read(locate(source, ENCOUNTER))
    data = parse_toml(text, source)
    try:
        data = _Keys.fold(data)
        for key, value in (changes or {}).items():
            data = merged(_with_terrain(data) if "." in key else data, _Keys.fold(nested(key, value)))
        return read_plan(data, source, temperament)
    except InputError as error:
        if error.source:
            raise
        if any(error.key == key for key in changes or ()):
            raise type(error)(error.problem, "--set", key=error.key) from None
        line = line_of(text, error.key.split("."))
        raise type(error)(error.problem, source, f"line {line}" if line else "", error.key) from None


def read_plan(data: Data, source: str = "", temperament: str = MASTER) -> EncounterPlan:
    keys, data = _Keys.read(data), _Keys.fold(data)
    system, rules = keys.ruleset, roster(keys.ruleset)
    given = merged({}, {"terrain": _with_terrain(data).get("terrain"), "rules": keys.rules})
    usual = dict(rules.usual_rulings) | ({"style": keys.style} if keys.style else {})
    blank = {key: Data() for key in rules.setting.annotations()} | {"rules": usual}
    setting = rules.setting.read(merged(blank, rules.setting.fold(given))).data()
    party, name = _read_party(keys.party, system, temperament)
    foes, ground = _read_side(keys.foes, "foes", system, temperament), rules.ground(setting)
    if keys.hidden:
        if not in_pairs(system):
            raise InputError("is for brawls. A scene has no ties to hide. Remove it.", key="hidden")
        foes = [each.but(keys=rules.changed(each.keys, rules.knacks["hide"])) for each in foes]
    with _under("foes"):
        members = [*(party := enlisted((), party)), *enlisted(party, foes)]
    members = [disarmed(each) for each in members] if keys.unarmed else members
    with _under("terrain"):
        world = placed(ground, World(members={each.name: each.but(square=None) for each in members}), members)
    if not in_pairs(system):
        world = _with_holds(world)
        situation_of(system, setting, world).check()
    title = keys.title or f"{name or 'The party'} against {_summary(foes)}"
    return EncounterPlan(title, setting, world, name, data, source, system, keys.unarmed)


def _with_holds(world: World) -> World:
    with _under("holding"):
        marks = {name: each.mark for name, each in world.members.items()}
        holders = (each for each in world.members.values() if each.holds)
        return world.having(*(each.but(holds=one_meant(each.holds or "", marks)[0]) for each in holders))


def _with_terrain(data: Data) -> Data:
    if not isinstance(name := data.get("terrain"), str):
        return data
    with _under("terrain"):
        return data | {"terrain": library.read_entry("terrain", name)}


def _read_party(given: object, system: str, temperament: str) -> tuple[list[Member], str | None]:
    """With the name of the saved party whose wounds they have, if any."""
    if isinstance(given, str):
        with _under("party"):
            saved: Party | None = (named := read_party(given))
        members = list(named.members)
        if any(each.system != system for each in members):
            raise InputError(
                f"is {named.name}, who play by other rules. Change `ruleset`, or the party.", key="party"
            )
    else:
        saved = party_of(members := _read_side(given, "party", system, temperament))
    members = [with_saved_wounds(each, saved) for each in members]
    return [
        each if each.hp else each.but(fate=roster(system).down) for each in members
    ], saved.name if saved else None


def _read_side(entries: object, key: str, system: str, temperament: str) -> list[Member]:
    entries = entries if isinstance(entries, list) else [entries]
    if not entries:
        raise InputError('has nobody in it. Add a fighter, like "thug".', key=key)
    found: list[Member] = []
    for number, entry in enumerate(entries, 1):
        with _under(f"{key}.{number}"):
            found += read_entry(entry, foe=key == "foes", system=system, temperament=temperament)
        with _under(key):
            enlisted((), found)  # A very long list is refused before all of it is read.
    return found


def _summary(foes: list[Member]) -> str:
    kinds = {each.name: sum(other.name == each.name for other in foes) for each in foes}
    if len(kinds) > 2:
        return f"{len(foes)} foes"
    return " and ".join(name if count == 1 else f"{count} × {name}" for name, count in kinds.items())


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.source:
            raise
        raise InputError(error.problem, key=".".join(filter(None, (key, error.key)))) from None
