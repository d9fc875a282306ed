"""Routes for Table: live fights, which `yomi table` can open too."""

from collections.abc import Callable
from dataclasses import asdict

from flask import Blueprint, abort

from trainer.match.engine import Match
from trainer.match.tickets import Ticket
from yomi.advice.interventions import read_hit
from yomi.app import resuming
from yomi.app.table.deeds import Improvised
from yomi.app.table.improvising import stunt
from yomi.app.table.table import Table
from yomi.app.table.tables import TableRequest, start_table
from yomi.app.table.view import TableView
from yomi.core.dice import Dice
from yomi.core.protocol import SYSTEMS, ruleset
from yomi.web import advising, asking, showing
from yomi.web.jobs import progress
from yomi.web.live import keep, opened, ticket
from yomi.web.showing import Json

routes = Blueprint("tabling", __name__)

_CHANGES: dict[str, Callable[[Table, Ticket], TableView]] = {
    "answer": lambda table, at: asking.read("answer", lambda answer: table.answer(answer, at)),
    "attack": lambda table, at: table.attack(
        asking.side("at"), asking.read("damage", Dice.parse), asking.read("hit", read_hit), at
    ),
    "decline": lambda table, at: table.decline(asking.side("by").other, at),
    "correct": lambda table, at: table.correct(
        {key: str(value) for key, value in asking.given("changes", dict).items()}, at
    ),
    "improvise": lambda table, at: table.improvise(given_stunt(), at),
    "force": lambda table, at: table.force(asking.given("action", str), at),
    "dice": lambda table, at: table.use_real_dice(asking.given("real", bool), at),
    "carry-on": Table.carry_on,
    "redraw": lambda table, at: table.change(Match.redraw, at),
    "undo": lambda table, at: table.change(Match.undo, at),
    "back": lambda table, at: table.change(Match.back, at),
}


@routes.get("/tables")
def listing() -> Json:
    rules = {name: ruleset(name) for name in SYSTEMS}
    offers = {
        name: {"motives": each.motives(), "intervenes": each.melee() is not None}
        for name, each in rules.items()
    }
    return {"tables": list(map(asdict, resuming.saved())), "offers": offers}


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


@routes.get("/tables/<name>")
def look(name: str) -> Json:
    with opened(Table, name) as table:
        return _shown(table.view, ())


@routes.delete("/tables/<name>")
def delete(name: str) -> Json:
    resuming.store_of(name).delete(name)
    return listing()


@routes.post("/tables/<name>/<change>")
def step(name: str, change: str) -> Json:
    if change not in _CHANGES:
        abort(404)
    with opened(Table, name) as table:
        view = _CHANGES[change](table, ticket())
        return _shown(view, view.news)


@routes.post("/tables/<name>/ask/<any(challenge, shoot, best):question>")
def ask(name: str, question: str) -> Json:
    with opened(Table, name) as table:
        if question == "best":
            return showing.answer(table.fight, table.state)
        return advising.QUESTIONS[question](table.fight, table.state)


def given_stunt() -> Improvised:
    words, damage, square = (asking.given(key, str, "") for key in ("words", "damage", "square"))
    own_move, disarms = (asking.given(key, bool, False) for key in ("own_move", "disarms"))
    return stunt(words, damage, square, own_move=own_move, disarms=disarms)


def _shown(view: TableView, news: tuple[str, ...]) -> Json:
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
