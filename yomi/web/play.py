"""The two routes of all live play: look at a session, and give it an order."""

from collections.abc import Callable
from typing import Any

from trainer.bouts.bout import SURENESS
from trainer.bouts.opponents import manner
from trainer.ladder.match import RivalMatch
from yomi.app import daily
from yomi.app.bouts import SKIPPED, KeptBout
from yomi.app.course import KeptLesson, lesson_view
from yomi.app.drills import KeptDrill
from yomi.app.ladder import result_json, standing
from yomi.app.pictures import drawing
from yomi.errors import blaming
from yomi.play import arenas
from yomi.play.encounter.encounter import Encounter
from yomi.play.orders import Order
from yomi.play.seats.versus import Versus
from yomi.play.session import News, Session
from yomi.play.table.table import Table
from yomi.web import views
from yomi.web.routes import Json, Routes, body, checked
from yomi.web.sessions import opened


def _table(table: Table, news: News) -> Json:
    view = table.view
    return view.to_json() | {
        "role": view.role,
        "intervenes": view.intervenes,
        "forcible": view.forcible,
        "labels": view.labels,
        "scores": view.scores,
        "switches": view.switches,
        "totals": view.totals,
        "improviser": None if view.improviser is None else view.names[view.improviser],
        "news": news,
        "stage": view.stage(news),
    }


def _encounter(encounter: Encounter, news: News) -> Json:
    return encounter.view.to_json() | {"news": news, "stage": encounter.view.stage(news)}


def _bout(kept: KeptBout, news: News) -> Json:
    bout = kept.play
    shown: Json = bout.to_json() | {"over": kept.over, "stage": kept.stage(news)}
    shown |= {
        "scene": arenas.scene_of(bout.arena, bout.match.state),
        "name": arenas.opponent_name(bout.setup.opponent),
    }
    if isinstance(bout, RivalMatch):
        shown |= {"about": bout.rival.about, "ladder": _climbing(kept, bout)}
    else:
        shown["about"] = f"{shown['name']} {manner(bout.setup.opponent, bout.arena.secret)}."
    if kept.over:
        return shown | {"prompt": None, "review": bout.review().to_json(), "hidden": _unmasking(kept)}
    if (prompt := bout.prompt) and prompt.seal:
        labels, shares = prompt.decision.labelled(prompt.side), prompt.decision.plan(prompt.side).mix
        shown["prompt"]["mix"] = views.mix("Best play", prompt.side, labels, shares)
        theirs = prompt.decision.actions[prompt.side.other]
        shown["calls"] = [{"action": action, "label": prompt.decision.label(action)} for action in theirs]
        shown["sureness"] = SURENESS
    return shown


def _unmasking(kept: KeptBout) -> Json | None:
    """The question alone, until it has been answered."""
    if (secret := kept.play.secret) is None:
        return None
    if (guess := kept.record.guess) is None and secret.suspects:
        return {"asking": True, "question": secret.question, "suspects": secret.suspects}
    return secret.to_json(None if guess == SKIPPED else guess)


def _climbing(kept: KeptBout, match: RivalMatch) -> Json:
    if not match.over:
        return {}
    guess = kept.record.guess
    return result_json(match, None if guess == SKIPPED else guess) | {
        "asking": guess is None and bool(match.suspects),
        "ratings": [each.to_json() for each in standing(arenas.open_history(), match.setup.player).ratings],
    }


def _drill(kept: KeptDrill, news: News) -> Json:
    drill, shown = kept.play, kept.play.to_json()
    for question in filter(None, (shown["question"], *shown["answered"][-1:])):
        question["map"] = drawing(question["picture"])
    today = daily.standing(drill.setup.player).words if kept.record.day and not drill.question else None
    return shown | {"daily": kept.record.day is not None, "today": today}


_KINDS: dict[str, tuple[type[Session[Any, Any]], Callable[[Any, News], Json]]] = {
    "tables": (Table, _table),
    "encounters": (Encounter, _encounter),
    "versus": (Versus, lambda versus, _: vars(versus.view)),
    "bouts": (KeptBout, _bout),
    "lessons": (KeptLesson, lambda lesson, _: vars(lesson_view(lesson.play))),
    "drills": (KeptDrill, _drill),
}
"""Each kind's class, and how one is shown with the news of a step."""
_PATH = f"/<any({', '.join(_KINDS)}):kind>/<name>"

routes = Routes("play")


@routes.get(_PATH)
def look(kind: str, name: str) -> Json:
    with opened(_KINDS[kind][0], name) as session:
        return _shown(kind, session, ())


@routes.post(f"{_PATH}/<command>")
def take(kind: str, name: str, command: str) -> Json:
    """The body has the order's own fields, and beside them the command's."""
    sent = body()
    own = {key: sent.pop(key, None) for key in Order.model_fields if key != "command"}
    order = checked(Order, own | {"command": sent | {"kind": command}})
    with opened(_KINDS[kind][0], name) as session, blaming(key="answer" if command == "answer" else ""):
        session.take(order)
        return _shown(kind, session, session.news)


def _shown(kind: str, session: Session[Any, Any], news: News) -> Json:
    """With what an order that answers it has to say."""
    session.look_ahead()
    shown = _KINDS[kind][1](session, news)
    seen = {"match": session.match_id, "revision": session.record.revision}
    return shown | {"stage": {**(vars(shown["stage"]) if "stage" in shown else {}), **seen}}
