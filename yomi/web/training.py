"""Routes for Train: bouts, the ladder, replays and progress."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint

from trainer.arena import Arena
from trainer.bouts.opponents import manner
from trainer.bouts.turns import SURENESS
from trainer.game import Side
from trainer.ladder.match import RivalMatch
from yomi.app.bouts import SKIPPED, KeptBout, TrainRequest
from yomi.app.ladder import HOW, result_json, standing
from yomi.app.stats import bouts_csv, heading, player_stats, replay
from yomi.play import arenas
from yomi.web import asking, showing
from yomi.web.jobs import progress
from yomi.web.live import keep, opened
from yomi.web.showing import Json

_CHART_POINTS = 20

routes = Blueprint("training", __name__)


@routes.post("/bouts")
def start_bout() -> Json:
    return keep(KeptBout.start(trainee(asking.given("opponent", str)), chosen_game(), progress))


@routes.post("/bouts/<name>/again")
def again(name: str) -> Json:
    with opened(KeptBout, name) as bout:
        return keep(bout.again(progress))


@routes.post("/ladder")
def ladder() -> Json:
    player = named_player()
    place, unfinished = standing(arenas.open_history(), player), KeptBout.unfinished_matches(player)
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
def start_match() -> Json:
    return keep(KeptBout.climb(named_player(), asking.given("rival", str, "") or None, progress))


@routes.get("/replays/<name>")
@routes.get("/replays/<name>/<any(a, b):side>")
def look_back(name: str, side: str = "") -> Json:
    return asdict(replay(name, Side.of(side) if side else None))


@routes.post("/progress")
def player_progress() -> Json:
    found = player_stats(asking.given("player", str))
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


def named_player() -> str:
    return arenas.player_name(asking.given("player", str))


def trainee(opponent: str) -> TrainRequest:
    return TrainRequest(named_player(), asking.side("side"), opponent)


def chosen_game() -> str | None:
    return None if asking.given("game", str) == arenas.RPS else asking.scenario().to_toml()


def bout_json(kept: KeptBout, news: tuple[str, ...]) -> Json:
    bout = kept.play
    shown: Json = bout.to_json() | {"over": kept.over, "stage": asdict(kept.stage(news))}
    shown |= {
        "scene": scene(bout.arena, bout.match.state),
        "name": arenas.opponent_name(bout.setup.opponent),
    }
    if isinstance(bout, RivalMatch):
        shown |= {"about": bout.rival.about, "ladder": _climbing(kept, bout)}
    else:
        shown["about"] = f"{shown['name']} {manner(bout.setup.opponent, bout.arena.secret)}."
    if kept.over:
        return shown | {"prompt": None, "review": bout.review().to_json()}
    if (prompt := bout.prompt) and prompt.seal:
        labels, shares = prompt.decision.labelled(prompt.side), prompt.decision.plan(prompt.side).mix
        shown["prompt"]["mix"] = showing.mix("Best play", prompt.side, labels, shares)
        theirs = prompt.decision.actions[prompt.side.other]
        shown["calls"] = [{"action": action, "label": prompt.decision.label(action)} for action in theirs]
        shown["sureness"] = SURENESS
    return shown


def _climbing(kept: KeptBout, match: RivalMatch) -> Json:
    if not match.over:
        return {}
    guess = kept.record.guess
    return result_json(match, None if guess == SKIPPED else guess) | {
        "asking": guess is None and bool(match.suspects),
        "ratings": [each.to_json() for each in standing(arenas.open_history(), match.setup.player).ratings],
    }


def scene(arena: Arena, state: Any) -> Json | None:
    return asdict(found) if (found := arenas.scene_of(arena, state)) else None
