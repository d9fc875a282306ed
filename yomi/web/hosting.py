"""The game master's routes for seats, and for a match between two people."""

from dataclasses import asdict
from typing import cast, get_args
from urllib.parse import urlsplit

from flask import Blueprint, abort, current_app, request

from yomi.core.fields import read_word
from yomi.play.arenas import RPS
from yomi.play.seats import tokens
from yomi.play.seats.moves import KINDS
from yomi.play.seats.player_view import Shows
from yomi.play.seats.versus import MATCHES, Versus, matches
from yomi.web import asking
from yomi.web.jobs import progress
from yomi.web.live import keep, opened
from yomi.web.showing import Json

routes = Blueprint("hosting", __name__)


@routes.post("/seats/<kind>/<name>")
def arrange(kind: str, name: str) -> Json:
    """Every seat with its link, after taking one `back` or changing what it `shows`."""
    if kind not in KINDS:
        abort(404)
    shows = asking.read("shows", lambda text: read_word(text, get_args(Shows)) if text else None, "")
    with opened(KINDS[kind].saved, name) as held:
        game = KINDS[kind].seated(held)
        match, people = game.session.match_id, game.people
        found = tokens.arrange(match, kind, name, people, asking.given("back", str, ""), cast(Shows, shows))
    access, own = current_app.extensions["access"], urlsplit(request.host_url)
    addresses = access.addresses_now() or access.addresses
    host = f"{addresses[0]}:{own.port or 80}" if addresses and own.hostname not in addresses else own.netloc
    links = {who: f"http://{host}/seat/{tokens.token(match, found, who)}/" for who in people}
    seats = [
        {"who": who, "name": people[who], "link": link, "code": _qr_code(link)} for who, link in links.items()
    ]
    return {"seats": seats, "shows": found.shows, "lan": bool(addresses)}


@routes.get("/versus")
def listing() -> Json:
    return {"matches": list(map(asdict, matches()))}


@routes.delete("/versus/<name>")
def delete(name: str) -> Json:
    MATCHES.delete(name)
    return listing()


@routes.post("/versus")
def start() -> Json:
    scenario = None if asking.given("game", str) == RPS else asking.scenario().to_toml()
    players = asking.given("player-a", str), asking.given("player-b", str)
    return keep(Versus.start(players, scenario, progress))


def _qr_code(link: str) -> list[str]:
    """A row of ones and zeros for each row of squares."""
    import segno

    return ["".join(map(str, row)) for row in segno.make_qr(link).matrix_iter(border=4)]
