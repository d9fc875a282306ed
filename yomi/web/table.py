"""Routes for Table: list, start and delete live fights, ask questions of one, and hand out its seats."""

from typing import Any
from urllib.parse import urlsplit

from flask import current_app, request
from pydantic import Field

from yomi.advice.habits import DEFAULT_RISK
from yomi.core.protocol import SYSTEMS, ruleset
from yomi.play import saved_fights
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import read_plan
from yomi.play.encounter.record import ENCOUNTERS
from yomi.play.seats import tokens
from yomi.play.seats.moves import KINDS
from yomi.play.seats.player_view import Shows
from yomi.play.seats.versus import MATCHES, Versus, matches
from yomi.play.table.record import left_open
from yomi.play.table.table import Table, TableRequest, start_table
from yomi.web import views
from yomi.web.jobs import progress
from yomi.web.routes import ChosenGame, FightDraft, Json, Routes, Sent
from yomi.web.sessions import keep, opened
from yomi.web.solve import ChallengeQuestion, Npc, ShotQuestion

routes = Routes("table")


@routes.get("/tables")
def listing() -> Json:
    rules = {name: ruleset(name) for name in SYSTEMS}
    offers = {
        name: {"motives": each.motives(), "intervenes": each.melee() is not None}
        for name, each in rules.items()
    }
    return {"tables": saved_fights.saved(), "offers": offers}


@routes.post("/tables")
def start(draft: FightDraft, npc: Npc, record: bool = True, real: bool = False) -> Json:
    scenario, player = draft.read(), npc.player.strip() or None
    asked = TableRequest(scenario, npc.character(), player, record=record, lean=npc.lean, real_dice=real)
    return keep(start_table(asked, progress))


@routes.get("/encounters")
def unfinished_encounter() -> Json:
    return {"unfinished": left_open(ENCOUNTERS)}


@routes.post("/encounters")
def start_encounter(encounter: Json, real: bool = False, lean: bool = False) -> Json:
    risk = DEFAULT_RISK if lean else None
    return keep(Encounter.start(read_plan(encounter), real_dice=real, risk=risk, progress=progress))


@routes.delete("/tables/<name>")
def delete(name: str) -> Json:
    saved_fights.store_of(name).delete(name)
    return listing()


@routes.get("/<any(tables, encounters):kind>/<name>/story")
def story(kind: str, name: str) -> Json:
    saved: Any = Table if kind == "tables" else Encounter
    with opened(saved, name) as session:
        return {"name": f"{session.id}.md", "text": session.story()}


@routes.post("/tables/<name>/ask/best")
def ask_best(name: str) -> Json:
    with opened(Table, name) as table:
        return views.answer(table.fight, table.state)


@routes.post("/tables/<name>/ask/challenge")
def ask_challenge(name: str, question: ChallengeQuestion) -> Json:
    with opened(Table, name) as table:
        return question.answer(table.fight, table.state)


@routes.post("/tables/<name>/ask/shoot")
def ask_shot(name: str, question: ShotQuestion) -> Json:
    with opened(Table, name) as table:
        return question.answer(table.fight, table.state)


# Person against person


class Pair(Sent):
    a: str = Field(alias="player-a")
    b: str = Field(alias="player-b")


@routes.get("/versus")
def list_matches() -> Json:
    return {"matches": matches()}


@routes.post("/versus")
def start_match(game: ChosenGame, players: Pair) -> Json:
    return keep(Versus.start((players.a, players.b), game.text(), progress))


@routes.delete("/versus/<name>")
def delete_match(name: str) -> Json:
    MATCHES.delete(name)
    return list_matches()


# Seats


@routes.post(f"/seats/<any({', '.join(KINDS)}):kind>/<name>")
def arrange(kind: str, name: str, back: str = "", shows: Shows | None = None) -> Json:
    """Every seat with its link, after taking one `back` or changing what it `shows`."""
    with opened(KINDS[kind].saved, name) as held:
        game = KINDS[kind].seated(held)
        match, people = game.session.match_id, game.people
        found = tokens.arrange(match, kind, name, people, back, shows)
    access, own = current_app.extensions["access"], urlsplit(request.host_url)
    addresses = access.addresses_now() or access.addresses
    host = f"{addresses[0]}:{own.port or 80}" if addresses and own.hostname not in addresses else own.netloc
    links = {who: f"http://{host}/seat/{tokens.token(match, found, who)}/" for who in people}
    seats = [
        {"who": who, "name": people[who], "link": link, "code": _qr_code(link)} for who, link in links.items()
    ]
    return {"seats": seats, "shows": found.shows, "lan": bool(addresses)}


def _qr_code(link: str) -> list[str]:
    """A row of ones and zeros for each row of squares."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix_iter(border=4)]
