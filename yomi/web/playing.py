"""The two routes of all live play: look at a session, and give it an order."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from flask import Blueprint

from yomi.app.bouts import KeptBout
from yomi.app.course import KeptLesson, lesson_view
from yomi.app.drills import KeptDrill
from yomi.errors import blaming
from yomi.play.encounter.encounter import Encounter
from yomi.play.orders import Order
from yomi.play.seats.versus import Versus
from yomi.play.session import Session
from yomi.play.table.table import Table
from yomi.web import asking
from yomi.web.encounters import encounter_json
from yomi.web.learning import drill_json
from yomi.web.live import opened
from yomi.web.showing import Json
from yomi.web.tabling import table_json
from yomi.web.training import bout_json

_KINDS: dict[str, tuple[type[Session[Any, Any]], Callable[[Any, tuple[str, ...]], Json]]] = {
    "tables": (Table, table_json),
    "encounters": (Encounter, encounter_json),
    "versus": (Versus, lambda versus, _: asdict(versus.view)),
    "bouts": (KeptBout, bout_json),
    "lessons": (KeptLesson, lambda lesson, _: asdict(lesson_view(lesson.play))),
    "drills": (KeptDrill, lambda drill, _: drill_json(drill)),
}
"""Each kind's class, and how one is shown with the news of a step."""
_PATH = f"/<any({', '.join(_KINDS)}):kind>/<name>"

routes = Blueprint("playing", __name__)


@routes.get(_PATH)
def look(kind: str, name: str) -> Json:
    with opened(_KINDS[kind][0], name) as session:
        return _shown(kind, session, ())


@routes.post(f"{_PATH}/<command>")
def take(kind: str, name: str, command: str) -> Json:
    """The body has the order's own fields, and beside them the command's."""
    body = asking.body()
    own = {key: body.pop(key, None) for key in Order.model_fields if key != "command"}
    order = asking.checked(Order, own | {"command": body | {"kind": command}})
    with opened(_KINDS[kind][0], name) as session, blaming(key="answer" if command == "answer" else ""):
        session.take(order)
        return _shown(kind, session, session.news)


def _shown(kind: str, session: Session[Any, Any], news: tuple[str, ...]) -> Json:
    """With what an order that answers it has to say."""
    session.look_ahead()
    shown = _KINDS[kind][1](session, news)
    seen = {"match": session.match_id, "revision": session.record.revision}
    return shown | {"stage": shown.get("stage", {}) | seen}
