"""Brawl now: one hero against one foe, inside a fight that is tracked elsewhere."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from yomi.core.protocol import Scenario, ruleset
from yomi.core.section import Data, merged
from yomi.errors import InputError, blaming
from yomi.play.encounter.muster import read_entry
from yomi.play.encounter.party import parties
from yomi.play.encounter.record import USUAL_SYSTEM, melee
from yomi.play.table.record import TABLES, FightListing, left_open
from yomi.scenario import library
from yomi.scenario.load import UNARMED
from yomi.scenario.toml_text import parse_toml
from yomi.storage.home import bundled_folder

Better = Literal["hero", "even", "foe"]

OPEN_GROUND = "open"
_SAMPLE_PARTY = "encounters/last-call.toml"


@dataclass(frozen=True)
class Heroes:
    party: str
    """Empty for the samples that stand in until one is saved."""
    members: list[Data]
    """Each one's keys, with the hit points that they now have."""


@dataclass(frozen=True)
class Foe:
    entry: str
    name: str
    hp: int
    about: str
    saved: bool


@dataclass(frozen=True)
class Choices:
    heroes: list[Heroes]
    foes: list[Foe]
    grounds: list[str]
    unfinished: FightListing | None


def choices() -> Choices:
    heroes = [
        Heroes(party.name, [each.now for each in party.members]) for party in parties(USUAL_SYSTEM).values()
    ]
    grounds = sorted(library.entries("terrain"), key=lambda name: name != OPEN_GROUND)
    return Choices(heroes or [_samples()], _foes(), grounds, left_open(TABLES))


def _samples() -> Heroes:
    entries = parse_toml(library.read(bundled_folder() / _SAMPLE_PARTY), _SAMPLE_PARTY)["party"]
    return Heroes("", [each.now for entry in entries for each in read_entry(entry, foe=False)])


def _foes() -> list[Foe]:
    """A file that holds no brawler is left out. `yomi list` says what is wrong with it."""
    found = []
    for entry, path in library.entries("fighter").items():
        with suppress(InputError):
            found.append(_foe(entry, library.read(path), saved=not library.is_bundled(path)))
    return found


@lru_cache(4_096)
def _foe(entry: str, text: str, *, saved: bool) -> Foe:
    """The static site asks for a whole bestiary again after every move."""
    fighter = melee(USUAL_SYSTEM).fighter.read(parse_toml(text, entry))
    keys = fighter.data()
    name = keys["name"] if library.slug(keys.get("name", "")) == entry else entry
    return Foe(entry, name, keys["hp"], ruleset(USUAL_SYSTEM).designing().summary(fighter), saved)


@dataclass(frozen=True)
class Sketch:
    """A foe that is on no list."""

    name: str
    size: str
    damage: str
    soak: str
    better: Mapping[str, Better]


def lineup(
    hero: Data,
    foe: str | Sketch,
    hp: tuple[str, str],
    ground: str = OPEN_GROUND,
    *,
    unarmed: bool = False,
    knock_out: bool = False,
    hidden: bool = False,
) -> Scenario:
    """The hero is A. `foe` may name a saved fighter, and `hp` is as typed for each, if it was."""
    rules = ruleset(USUAL_SYSTEM)
    a = _with_hp(hero, hp[0], "a.hp")
    b = _sketched(foe, hero, hp[1]) if isinstance(foe, Sketch) else _with_hp(_listed(foe), hp[1], "b.hp")
    data = merged(dict(rules.form().new), {"a": a, "b": b, "terrain": library.read_entry("terrain", ground)})
    scenario: Scenario = rules.keys.read(data)
    to_the_last = {"rules.until": "knock-out", "a.gives_up_at": None, "b.gives_up_at": None}
    asked = (unarmed, UNARMED), (knock_out, to_the_last), (hidden, {"b.hidden": True})
    return scenario.changed({key: value for on, settings in asked if on for key, value in settings.items()})


def _listed(name: str) -> Data:
    return melee(USUAL_SYSTEM).fighter.read(library.read_entry("fighter", name)).data()


def _sketched(foe: Sketch, hero: Data, hp: str) -> Data:
    from yomi.importers.sketch import sketched  # The importers would delay the static site's first answer.

    given = {"name": foe.name, "hp": hp, "size": foe.size, "punch": foe.damage, "soak": foe.soak}
    return sketched({key: value for key, value in given.items() if value.strip()}, hero, foe.better)


def _with_hp(keys: Data, typed: str, key: str) -> Data:
    """More than they are known to have is their new most."""
    if not typed.strip():
        return keys
    rules = melee(USUAL_SYSTEM)
    with blaming(key=key):
        hp = rules.health(keys | {"hp": typed, "max_hp": typed})[0]
    return keys | {"hp": hp, "max_hp": max(hp, rules.health(keys)[1])}
