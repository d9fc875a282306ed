"""An encounter as the page edits it: a file's keys, with each fighter a whole table."""

from dataclasses import dataclass

from yomi.advice.character import MASTER, TEMPERAMENTS
from yomi.core.section import Data
from yomi.play.encounter.muster import enlisted, read_entry
from yomi.play.encounter.party import (
    Party,
    change_party,
    found_party,
    parties,
    party_of,
    recruited,
    with_saved_wounds,
)
from yomi.play.encounter.plan import EncounterPlan, read_plan
from yomi.play.encounter.record import USUAL_SYSTEM
from yomi.scenario import library
from yomi.scenario.catalogue import CatalogueEntry, catalogue
from yomi.scenario.load import ENCOUNTER
from yomi.scenario.toml_text import parse_toml, plain_toml


@dataclass(frozen=True)
class Shelf:
    """What there is to pick from."""

    system: str
    encounters: list[CatalogueEntry]
    terrains: list[CatalogueEntry]
    fighters: list[CatalogueEntry]
    parties: list[Data]
    temperaments: list[str]


def shelf(system: str = USUAL_SYSTEM) -> Shelf:
    kept = [
        {"name": each.name, "about": each.about, "hurt": any(m.hp < m.most for m in each.members)}
        | {
            "members": [
                m.keys | {"name": m.name, "member": m.id} | ({"shot": m.shot} if m.shot else {})
                for m in each.members
            ]
        }
        for each in parties(system).values()
    ]
    fighters = [each for each in catalogue("fighter") if each.system == system]
    return Shelf(system, catalogue(ENCOUNTER), catalogue("terrain"), fighters, kept, list(TEMPERAMENTS))


def whole_entry(entry: object, *, foe: bool, system: str = USUAL_SYSTEM) -> Data:
    """A name, a line or a table, as a table that needs nothing else."""
    first, *others = read_entry(entry, foe=foe, system=system)
    extras = {
        "member": first.id,
        "count": len(others) + 1 if others else None,
        "shot": first.shot,
        "temperament": None if first.temperament == MASTER else first.temperament,
        "initiative": first.initiative,
        "holding": first.holds,
        "at": first.square and f"{first.square[0] + 1},{first.square[1] + 1}",
    }
    return {key: value for key, value in (first.now | extras).items() if value is not None}


def keep_party(name: str, entries: list[object], *, replace: bool = False, system: str = USUAL_SYSTEM) -> str:
    """Changing a party is no rest: whoever was in it keeps their wounds, under any name."""
    members = enlisted(
        (), (each for entry in entries for each in read_entry(entry, foe=False, system=system))
    )
    was = party_of(members)
    if was is None or library.slug(was.name) != library.slug(name):
        return found_party(name, [with_saved_wounds(each, was) for each in members], replace=replace).name

    def edited(party: Party) -> Party:
        kept = (with_saved_wounds(each, party) for each in members)
        return party.model_copy(update={"members": tuple(recruited(each, each.id) for each in kept)})

    return change_party(name, edited).name


def named(name: str) -> Data:
    return draft_of(library.read_entry(ENCOUNTER, name))


def as_file(plan: EncounterPlan, original: str = "") -> Data:
    """It keeps the comments and layout of the `original` file."""
    from yomi.core.toml_writing import rewritten, toml_of

    if original:
        wanted = draft_of(plan.keys)
        text = rewritten(plain_toml(original), wanted, lambda each: draft_of(parse_toml(each, "")), {})
    else:
        text = toml_of({"system": ENCOUNTER} | plan.keys)
    return {"name": f"{library.slug(plan.title) or ENCOUNTER}.toml", "text": text}


def draft_of(data: Data) -> Data:
    plan = read_plan(data)
    data = {key: value for key, value in plan.keys.items() if key != "style"}
    data["rules"] = plan.setting["rules"]
    for key in ("party", "foes"):
        entries = data[key] if isinstance(data[key], list) else [data[key]]
        data[key] = (key == "party" and isinstance(data[key], str) and plan.party) or [
            whole_entry(each, foe=key == "foes", system=plan.system) for each in entries
        ]
    return data | {"system": ENCOUNTER} | ({"ruleset": plan.system} if "ruleset" in data else {})
