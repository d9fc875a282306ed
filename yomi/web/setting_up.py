"""Routes for Set up: what there is to pick from, and scenario files in and out."""

from dataclasses import asdict

from flask import Blueprint

from trainer.bouts.opponents import LADDER
from trainer.bouts.setup import DEFAULT_PLAYER
from trainer.drills.sets import KINDS
from yomi.advice.character import TEMPERAMENTS
from yomi.app.setup import checks, drafts, shelves
from yomi.app.setup.form import layout
from yomi.app.setup.importing import fighters_in
from yomi.core.protocol import SYSTEMS
from yomi.scenario import library
from yomi.web import asking
from yomi.web.showing import Json

routes = Blueprint("setting_up", __name__)


@routes.get("/menus")
def menus() -> Json:
    return {
        "forms": {system: asdict(layout(system)) for system in SYSTEMS},
        "opponents": LADDER,
        "questions": KINDS,
        "player": DEFAULT_PLAYER,
        "temperaments": {name: each.blurb for name, each in TEMPERAMENTS.items()},
    }


@routes.post("/check")
def check() -> Json:
    return asdict(checks.check(asking.given("scenario", dict)))


@routes.get("/library")
def listing() -> Json:
    return asdict(shelves.shelves())


@routes.post("/library/<any(scenario, terrain, fighter):kind>")
def entry(kind: library.Kind) -> Json:
    return shelves.entry(kind, asking.given("name", str), asking.system())


@routes.post("/library/<any(scenario, fighter):kind>/rename")
def rename(kind: library.Kind) -> Json:
    name = asking.given("name", str)
    return asdict(asking.read("to", lambda to: shelves.rename(kind, name, to)))


@routes.post("/library/<any(scenario, fighter):kind>/delete")
def delete(kind: library.Kind) -> Json:
    return asdict(shelves.delete(kind, asking.given("name", str)))


@routes.post("/upload")
def upload() -> Json:
    return shelves.opened(asking.file())


@routes.post("/from-table")
def from_table() -> Json:
    return asking.read("text", lambda text: shelves.from_table(text, asking.system()))


@routes.post("/download")
def download() -> dict[str, str]:
    name = shelves.file_name(asking.scenario())
    return {"name": name, "text": shelves.file_text(asking.given("scenario", dict), given_origin())}


@routes.post("/save")
def save() -> Json:
    asking.scenario()  # A mistake in it is told as the form's, and not as the name's.
    draft, origin = asking.given("scenario", dict), given_origin()
    replace = asking.given("replace", bool, False)
    return asdict(asking.read("name", lambda name: shelves.save(draft, name, origin, replace=replace)))


def given_origin() -> shelves.Origin:
    given = asking.given
    return shelves.Origin(given("opened", str, ""), given("was", dict, {}), given("text", str, ""))


@routes.get("/drafts")
def kept_drafts() -> Json:
    return {"snapshots": drafts.snapshots()}


@routes.post("/drafts")
def keep_draft() -> Json:
    given = asking.given
    drafts.keep_snapshot(
        given("name", str), given("edited", int), given("draft", dict), given("replaces", list)
    )
    return {}


@routes.post("/paste")
def paste() -> Json:
    return asdict(asking.read("text", fighters_in))


@routes.post("/import")
def import_file() -> Json:
    return asdict(fighters_in(asking.file(), "That file"))


@routes.post("/keep")
def keep() -> Json:
    kept = shelves.keep_fighters(asking.given("fighters", list), asking.system())
    return {"kept": list(map(asdict, kept))}
