"""Routes for Set up: what there is to pick from, fights and encounters in and out, and saved parties."""

from typing import Any

from pydantic import Field

from trainer.bouts.opponents import LADDER
from trainer.bouts.setup import DEFAULT_PLAYER
from trainer.drills.drill import KINDS
from yomi.advice.character import TEMPERAMENTS
from yomi.app.setup import checks, drafts, links, shelves
from yomi.app.setup.form import layout
from yomi.app.setup.importing import fighters_in
from yomi.core.protocol import SYSTEMS
from yomi.errors import blaming
from yomi.play.encounter import drafts as encounters
from yomi.play.encounter.matchups import matchups
from yomi.play.encounter.party import delete_party, rest_party
from yomi.play.encounter.plan import read_plan
from yomi.scenario.library import Kind
from yomi.web.jobs import progress
from yomi.web.routes import FightDraft, Json, Routes, Sent, System, file

routes = Routes("setup")


class Opened(Sent):
    """The file that a draft came from, so that saving keeps its comments."""

    opened: str = ""
    was: Json = Field(default_factory=dict)
    text: str = ""

    @property
    def origin(self) -> shelves.Origin:
        return shelves.Origin(self.opened, self.was, self.text)


@routes.get("/menus")
def menus() -> Json:
    return {
        "forms": {system: layout(system) for system in SYSTEMS},
        "opponents": LADDER,
        "questions": KINDS,
        "player": DEFAULT_PLAYER,
        "temperaments": {name: each.blurb for name, each in TEMPERAMENTS.items()},
    }


@routes.post("/check")
def check(scenario: Json) -> object:
    return checks.check(scenario)


@routes.get("/drafts")
def kept_drafts() -> Json:
    return {"snapshots": drafts.snapshots()}


@routes.post("/drafts")
def keep_draft(name: str, edited: int, draft: Json, replaces: list[Any]) -> Json:
    drafts.keep_snapshot(name, edited, draft, replaces)
    return {}


# Saved fights and fighters


@routes.get("/library")
def listing() -> object:
    return shelves.shelves()


@routes.post("/library/<any(scenario, terrain, fighter):kind>")
def entry(kind: Kind, name: str, rules: System) -> Json:
    return shelves.entry(kind, name, rules.system)


@routes.post("/library/<any(scenario, fighter):kind>/rename")
def rename(kind: Kind, name: str, to: str) -> object:
    with blaming(key="to"):
        return shelves.rename(kind, name, to)


@routes.post("/library/<any(scenario, fighter):kind>/delete")
def delete(kind: Kind, name: str) -> object:
    return shelves.delete(kind, name)


@routes.post("/save")
def save(draft: FightDraft, source: Opened, name: str, replace: bool = False) -> object:
    draft.read()  # A mistake in it is told as the form's, and not as the name's.
    with blaming(key="name"):
        return shelves.save(draft.scenario, name, source.origin, replace=replace)


@routes.post("/keep")
def keep_fighters(fighters: list[Any], rules: System) -> Json:
    return {"kept": shelves.keep_fighters(fighters, rules.system)}


# Files and pasted text


@routes.post("/upload")
def upload() -> Json:
    return shelves.opened(file())


@routes.post("/download")
def download(draft: FightDraft, source: Opened) -> Json:
    return {"name": shelves.file_name(draft.read()), "text": shelves.file_text(draft.scenario, source.origin)}


@routes.post("/link")
def open_link(link: str) -> Json:
    return links.opened(link)


@routes.post("/share")
def share(scenario: Json) -> Json:
    return {"link": links.link_to(scenario)}


@routes.post("/from-table")
def from_table(text: str, rules: System) -> Json:
    with blaming(key="text"):
        return shelves.from_table(text, rules.system)


@routes.post("/paste")
def paste(text: str) -> object:
    with blaming(key="text"):
        return fighters_in(text)


@routes.post("/import")
def import_file() -> object:
    return fighters_in(file(), "That file")


# Encounters and parties


@routes.get(f"/prepare/<any({', '.join(SYSTEMS)}):system>")
def encounter_shelf(system: str) -> object:
    return encounters.shelf(system)


@routes.post("/prepare/open")
def open_encounter(name: str) -> Json:
    return encounters.named(name)


@routes.post("/prepare/download")
def download_encounter(encounter: Json, source: Opened) -> Json:
    return encounters.as_file(read_plan(encounter), source.origin.file("encounter"))


@routes.post("/prepare/fighter")
def whole_fighter(entry: Any, foe: bool, rules: System) -> Json:
    return encounters.whole_entry(entry, foe=foe, system=rules.system)


@routes.post("/prepare/matchups")
def compare(encounter: Json) -> Json:
    return matchups(read_plan(encounter), progress).to_json()


@routes.post("/prepare/party")
def keep_party(name: str, party: list[Any], rules: System, replace: bool = False) -> Json:
    return {"name": encounters.keep_party(name, party, replace=replace, system=rules.system)}


@routes.post("/prepare/rest")
def rest(name: str, rules: System) -> object:
    rest_party(name)
    return encounters.shelf(rules.system)


@routes.post("/prepare/delete")
def disband(name: str, rules: System) -> object:
    delete_party(name)
    return encounters.shelf(rules.system)
