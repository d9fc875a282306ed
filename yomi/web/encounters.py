"""Routes for encounters: preparing one, and playing it. `yomi table` can open the same."""

from dataclasses import asdict

from flask import Blueprint

from yomi.play.encounter import drafts
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.matchups import matchups
from yomi.play.encounter.party import delete_party, rest_party
from yomi.play.encounter.plan import Plan, read_plan
from yomi.web import asking
from yomi.web.jobs import progress
from yomi.web.live import keep
from yomi.web.setting_up import given_origin
from yomi.web.showing import Json

routes = Blueprint("encounters", __name__)


@routes.get("/prepare")
def shelf() -> Json:
    return asdict(drafts.shelf())


@routes.post("/prepare/open")
def open_named() -> Json:
    return drafts.named(asking.given("name", str))


@routes.post("/prepare/download")
def download() -> Json:
    return drafts.as_file(_plan(), given_origin().file("encounter"))


@routes.post("/prepare/fighter")
def fighter() -> Json:
    return drafts.whole_entry(asking.given("entry", object), foe=asking.given("foe", bool))


@routes.post("/prepare/matchups")
def compare() -> Json:
    return matchups(_plan(), progress).to_json()


@routes.post("/prepare/party")
def keep_party() -> Json:
    name, entries = asking.given("name", str), asking.given("party", list)
    return {"name": drafts.keep_party(name, entries, replace=asking.given("replace", bool, False))}


@routes.post("/prepare/rest")
def rest() -> Json:
    rest_party(asking.given("name", str))
    return shelf()


@routes.post("/prepare/delete")
def delete() -> Json:
    delete_party(asking.given("name", str))
    return shelf()


@routes.post("/encounters")
def start() -> Json:
    return keep(Encounter.start(_plan(), real_dice=asking.given("real", bool, False), progress=progress))


def _plan() -> Plan:
    return read_plan(asking.given("encounter", dict))


def encounter_json(encounter: Encounter, news: tuple[str, ...]) -> Json:
    return encounter.view.to_json() | {"news": news, "stage": asdict(encounter.view.stage(news))}
