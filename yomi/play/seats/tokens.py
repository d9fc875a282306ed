"""Who holds which seat. It is on disk, so that a link outlasts the server."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from trainer.stored import Stored
from yomi.errors import InputError
from yomi.play.seats.player_view import USUALLY, Shows
from yomi.storage.saves import MissingError, Store

KEPT = 200


class Seating(Stored):
    """One fight's seats, filed under its `match_id`."""

    format: Literal[1] = 1
    kind: str
    name: str
    shows: Shows = USUALLY
    keys: dict[str, str]
    """The secret of each seat."""


SEATINGS = Store("seating", "page/seats", Seating, "Open Seats again.", KEPT)


@dataclass(frozen=True)
class Seat:
    match_id: str
    who: str
    seating: Seating


def seat_of(token: str) -> Seat | None:
    """None unless the token is a seat's now. A file that cannot be read raises `StorageError`."""
    match_id, _, given = token.partition(".")
    try:
        seating = SEATINGS.read(match_id)
    except MissingError:
        return None
    held = (who for who, key in seating.keys.items() if same(given, key))
    return next((Seat(match_id, who, seating) for who in held), None)


def token(match_id: str, seating: Seating, who: str) -> str:
    return f"{match_id}.{seating.keys[who]}"


def arrange(
    match_id: str, kind: str, name: str, people: Iterable[str], back: str = "", shows: Shows | None = None
) -> Seating:
    """Give a seat to each who lacks one. Taking one `back` gives it a new secret."""
    if not SEATINGS.path(match_id).exists():
        SEATINGS.add(Seating(kind=kind, name=name, keys={}), match_id)
    with SEATINGS.locked():
        old = SEATINGS.read(match_id)
        if back and back not in old.keys:
            raise InputError("There is no such seat. Open Seats again.")
        kept = {who: key for who, key in old.keys.items() if who != back}
        keys = {who: kept.get(who) or secrets.token_urlsafe(16) for who in people}
        seating = Seating(kind=kind, name=name, shows=shows or old.shows, keys=keys)
        SEATINGS.write(match_id, seating)
    return seating


def shown_in(match_id: str) -> Shows:
    """What the game master has chosen to show in this fight."""
    try:
        return SEATINGS.read(match_id).shows
    except MissingError:
        return USUALLY


def same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
