"""Routes for Train: players, the course, drills, bouts, the ladder, replays and progress."""

from trainer.game import Side
from trainer.stored import SideKey
from yomi.app import course, daily, profiles
from yomi.app.bouts import KeptBout, Training, TrainRequest
from yomi.app.course import KeptLesson
from yomi.app.drills import KeptDrill
from yomi.app.ladder import HOW, standing
from yomi.app.recent import recent_bouts, unfinished_drills
from yomi.app.stats import bouts_csv, heading, player_stats, replay
from yomi.play.arenas import open_history, player_name
from yomi.web.jobs import progress
from yomi.web.routes import ChosenGame, Json, Routes
from yomi.web.sessions import keep, opened

_CHART_POINTS = 20

routes = Routes("train")


@routes.get("/players")
def players() -> Json:
    return {"players": profiles.players()}


@routes.post("/players")
def add_player(player: str) -> Json:
    return {"player": profiles.add_player(player_name(player))}


@routes.post("/recent/<any(bouts, drills):kinds>")
def recent(kinds: str, player: str) -> Json:
    return {"recent": (recent_bouts if kinds == "bouts" else unfinished_drills)(player_name(player))}


@routes.post("/standing")
def course_standing(player: str) -> Json:
    player = player_name(player)
    return {"lessons": course.syllabus(player), "today": daily.standing(player)}


@routes.post("/lessons")
def start_lesson(player: str, number: int) -> Json:
    return keep(KeptLesson.start(player_name(player), number, progress))


@routes.post("/daily")
def start_daily_set(player: str) -> Json:
    return {"id": daily.todays_set(Training(TrainRequest(player)), progress).id}


@routes.post("/drills")
def start_drill(game: ChosenGame, player: str, side: SideKey, kind: str = "") -> Json:
    asked = TrainRequest(player_name(player), Side.of(side))
    return keep(KeptDrill.start(asked, game.text(), [kind] if kind else [], progress))


@routes.post("/bouts")
def start_bout(game: ChosenGame, player: str, side: SideKey, opponent: str) -> Json:
    asked = TrainRequest(player_name(player), Side.of(side), opponent)
    return keep(KeptBout.start(asked, game.text(), progress))


@routes.post("/bouts/<name>/again")
def again(name: str) -> Json:
    with opened(KeptBout, name) as bout:
        return keep(bout.again(progress))


@routes.post("/ladder")
def ladder(player: str) -> Json:
    player = player_name(player)
    place, unfinished = standing(open_history(), player), KeptBout.unfinished_matches(player)
    rungs = [
        {name: getattr(rung.rival, name) for name in ("key", "name", "rung", "about", "hello")}
        | {"state": rung.state, "record": rung.record, "unfinished": unfinished.get(rung.rival)}
        for rung in place.rungs
    ]
    return {
        "rungs": rungs,
        "next": place.next.rung,
        "how": HOW,
        "ratings": [each.to_json() for each in place.ratings],
    }


@routes.post("/matches")
def start_match(player: str, rival: str = "") -> Json:
    return keep(KeptBout.climb(player_name(player), rival or None, progress))


@routes.get("/replays/<name>")
def look_back(name: str) -> object:
    return replay(name, None)


@routes.get("/replays/<name>/<any(a, b):side>")
def look_back_as(name: str, side: SideKey) -> object:
    return replay(name, Side.of(side))


@routes.post("/progress")
def player_progress(player: str) -> Json:
    found = player_stats(player)
    games = [
        {**game.to_json(), "periods": [period.to_json() for period in game.periods(_CHART_POINTS)]}
        for game in found.games
    ]
    past = [
        {
            "id": bout.info.id,
            "side": bout.info.side.key,
            "heading": heading(bout.info),
            "started": bout.started,
        }
        for bout in reversed(found.bouts)
    ]
    shown = {"ratings": [rating.to_json() for rating in found.ratings], "games": games, "past": past}
    return shown | {
        "course": found.course_sentences,
        "sentences": found.drill_sentences,
        "csv": bouts_csv([found]),
    }
