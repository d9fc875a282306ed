"""Routes for Table: live fights, which `yomi table` can open too."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint

from yomi.core.protocol import SYSTEMS, ruleset
from yomi.play import saved_fights
from yomi.play.encounter.encounter import Encounter
from yomi.play.table.table import Table, TableRequest, start_table
from yomi.web import advising, asking, showing
from yomi.web.jobs import progress
from yomi.web.live import keep, opened
from yomi.web.showing import Json

routes = Blueprint("tabling", __name__)


@routes.get("/tables")
def listing() -> Json:
    rules = {name: ruleset(name) for name in SYSTEMS}
    offers = {
        name: {"motives": each.motives(), "intervenes": each.melee() is not None}
        for name, each in rules.items()
    }
    return {"tables": list(map(asdict, saved_fights.saved())), "offers": offers}


@routes.post("/tables")
def start() -> Json:
    request = TableRequest(
        asking.scenario(),
        advising.character(),
        asking.given("player", str, "").strip() or None,
        record=asking.given("record", bool, True),
        lean=asking.given("lean", bool, False),
        real_dice=asking.given("real", bool, False),
    )
    return keep(start_table(request, progress))


@routes.delete("/tables/<name>")
def delete(name: str) -> Json:
    saved_fights.store_of(name).delete(name)
    return listing()


@routes.get("/<any(tables, encounters):kind>/<name>/story")
def story(kind: str, name: str) -> Json:
    saved: Any = Table if kind == "tables" else Encounter
    with opened(saved, name) as session:
        return {"name": f"{session.id}.md", "text": session.story()}


@routes.post("/tables/<name>/ask/<any(challenge, shoot, best):question>")
def ask(name: str, question: str) -> Json:
    with opened(Table, name) as table:
        if question == "best":
            return showing.answer(table.fight, table.state)
        return advising.QUESTIONS[question](table.fight, table.state)


def table_json(table: Table, news: tuple[str, ...]) -> Json:
    view = table.view
    return view.to_json() | {
        "role": view.role,
        "intervenes": view.intervenes,
        "forcible": list(map(asdict, view.forcible)),
        "labels": view.labels,
        "scores": view.scores,
        "switches": list(map(vars, view.switches)),
        "improviser": None if view.improviser is None else view.names[view.improviser],
        "news": news,
        "stage": asdict(view.stage(news)),
    }
