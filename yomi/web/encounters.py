"""Routes for encounters: preparing one, and playing it. `yomi table` can open the same."""

from collections.abc import Callable
from dataclasses import asdict

from flask import Blueprint, abort

from yomi.app.encounter import drafts, orders
from yomi.app.encounter.encounter import Encounter
from yomi.app.encounter.matchups import matchups
from yomi.app.encounter.party import PARTIES, filed, rest_party
from yomi.app.encounter.plan import Plan, read_plan
from yomi.app.encounter.story import markdown
from yomi.web import asking
from yomi.web.jobs import progress
from yomi.web.live import keep, opened, ticket
from yomi.web.setting_up import given_origin
from yomi.web.showing import Json
from yomi.web.tabling import given_stunt

routes = Blueprint("encounters", __name__)

_ORDERS: dict[str, Callable[[], orders.Order]] = {
    "order": lambda: orders.read_order(asking.given("order", dict)),
    "answer": lambda: orders.Answer(answer=asking.given("answer", str)),
    "improvise": given_stunt,
    "undo": lambda: orders.Plain(kind="undo"),
    "redraw": lambda: orders.Plain(kind="redraw"),
}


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
    return {"name": drafts.keep_party(asking.given("name", str), asking.given("party", list))}


@routes.post("/prepare/rest")
def rest() -> Json:
    rest_party(asking.given("name", str))
    return shelf()


@routes.post("/prepare/delete")
def delete_party() -> Json:
    PARTIES.delete(filed(asking.given("name", str)))
    return shelf()


@routes.post("/encounters")
def start() -> Json:
    return keep(Encounter.start(_plan(), real_dice=asking.given("real", bool, False), progress=progress))


@routes.get("/encounters/<name>")
def look(name: str) -> Json:
    with opened(Encounter, name) as encounter:
        return _shown(encounter, ())


@routes.get("/encounters/<name>/story")
def story(name: str) -> Json:
    with opened(Encounter, name) as encounter:
        return {"name": f"{encounter.id}.md", "text": markdown(encounter.now)}


@routes.post("/encounters/<name>/<change>")
def step(name: str, change: str) -> Json:
    if change not in _ORDERS:
        abort(404)
    with opened(Encounter, name) as encounter:
        return _shown(encounter, encounter.take(_ORDERS[change](), ticket()).news)


def _plan() -> Plan:
    return read_plan(asking.given("encounter", dict))


def _shown(encounter: Encounter, news: tuple[str, ...]) -> Json:
    encounter.look_ahead()
    return encounter.view.to_json() | {"news": news, "stage": asdict(encounter.view.stage(news))}
