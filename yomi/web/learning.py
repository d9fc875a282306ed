"""Routes for Train: profiles, the course, the daily set and drills."""

from dataclasses import asdict

from flask import Blueprint

from yomi.app import course, daily, profiles
from yomi.app.bouts import Training, TrainRequest
from yomi.app.course import KeptLesson
from yomi.app.drills import KeptDrill
from yomi.app.pictures import drawing
from yomi.app.recent import recent_bouts, unfinished_drills
from yomi.web import asking
from yomi.web.jobs import progress
from yomi.web.live import keep
from yomi.web.showing import Json
from yomi.web.training import chosen_game, named_player, trainee

routes = Blueprint("learning", __name__)


@routes.get("/players")
def players() -> Json:
    return {"players": profiles.players()}


@routes.post("/players")
def add_player() -> Json:
    return {"player": profiles.add_player(named_player())}


@routes.post("/recent/<any(bouts, drills):kinds>")
def recent(kinds: str) -> Json:
    found = (recent_bouts if kinds == "bouts" else unfinished_drills)(named_player())
    return {"recent": list(map(asdict, found))}


@routes.post("/standing")
def standing() -> Json:
    return {
        "lessons": list(map(asdict, course.syllabus(named_player()))),
        "today": asdict(daily.standing(named_player())),
    }


@routes.post("/lessons")
def start_lesson() -> Json:
    return keep(KeptLesson.start(named_player(), asking.given("number", int), progress))


@routes.post("/daily")
def start_daily_set() -> Json:
    return {"id": daily.todays_set(Training(TrainRequest(named_player())), progress).id}


@routes.post("/drills")
def start_drill() -> Json:
    kind = asking.given("kind", str, "")
    return keep(KeptDrill.start(trainee("reader"), chosen_game(), [kind] if kind else [], progress))


def drill_json(kept: KeptDrill) -> Json:
    drill, shown = kept.play, kept.play.to_json()
    for question in filter(None, (shown["question"], *shown["answered"][-1:])):
        question["map"] = drawing(question["picture"])
    today = daily.standing(drill.setup.player).words if kept.record.day and not drill.question else None
    return shown | {"daily": kept.record.day is not None, "today": today}
