"""All that a seat's token opens: its page, that page's files, its view, and its own move."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Annotated

from flask import Blueprint, Response, abort, current_app, g, jsonify, request
from pydantic import Field
from werkzeug.exceptions import HTTPException

from solver.errors import GameError
from trainer.errors import StaleError
from yomi.errors import InputError, YomiError
from yomi.play.seats import moves
from yomi.play.seats.moves import KINDS, Seated
from yomi.storage.saves import MissingError
from yomi.web import files
from yomi.web.guard import SEAT
from yomi.web.routes import Sent, body, checked
from yomi.web.sessions import opened

_PATIENCE = 0.15
"""Seconds. While a fight is busy its phones are turned away to ask again, and so hold no threads."""

routes = Blueprint(SEAT, __name__, url_prefix="/seat/<token>")


class SeatMove(Sent):
    turn: str
    action: str
    step: Annotated[str, Field(pattern=r"^[ -~]{1,64}$")]


@routes.get("/")
def page(token: str) -> str:
    return files.page(seat=True)


@routes.get("/static/<path:filename>")
def file(token: str, filename: str) -> Response:
    return files.send(filename)


@routes.get("/view")
def look(token: str) -> Response:
    with _game() as game:
        return _shown(game)


@routes.post("/move")
def move(token: str) -> tuple[Response, int]:
    try:
        sent = checked(SeatMove, body())
    except InputError:
        abort(400)
    with _game() as game:
        try:
            moves.play(game, g.seat.who, sent.turn, sent.action, sent.step)
        except StaleError:
            return _shown(game), 409
        game.session.look_ahead()
        return _shown(game), 200


@contextmanager
def _game() -> Iterator[Seated]:
    """No error's words reach a seat: they may hold a path or a foe's numbers."""
    seat = g.seat
    try:
        kind = KINDS[seat.seating.kind]
        with opened(kind.saved, seat.seating.name, _PATIENCE) as held:
            game = kind.seated(held)
            if game.session.match_id != seat.match_id or seat.who not in game.people:
                raise MissingError("")
            yield game
    except MissingError:
        abort(410, "This fight is no longer there.")
    except HTTPException:
        abort(423, "The table is busy.")
    except (YomiError, GameError) as error:
        if request.method == "POST":
            current_app.logger.warning("A seat's move was not played: %s", error)
        abort(503, "yomi could not do that. Ask the game master.")


def _shown(game: Seated) -> Response:
    seen = game.sight(g.seat.who, g.seat.seating.shows)
    return jsonify(asdict(seen) | {"turn": seen.turn})
