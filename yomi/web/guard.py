"""Who may use the page, and what the browser may do with it.

The game master's link carries a token. A browser that shows it is given two passes, which outlast a restart.
One is a cookie, and opens only the page and its files, since a browser hands a cookie to every port of the
host, whoever listens there. The other opens the saved data: the page keeps it, and sends it in a header.
"""

import hashlib
import re
import secrets
import socket
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from flask import Flask, abort, g, redirect, render_template, request
from itsdangerous import TimestampSigner
from werkzeug import Response

from yomi.errors import StorageError
from yomi.play.seats.tokens import same, seat_of

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 2_000_000
MAX_BACKUP_BYTES = 100_000_000
SEAT = "seat"
"""The only blueprint that a seat's token opens. Every other route is the game master's."""
PASS_SECONDS = 12 * 3_600
"""For how long after a scan another device is let in by a server that has restarted."""

_ON_A_NETWORK = re.compile(r"\d{1,3}(\.\d{1,3}){3}|[\w-]+\.local")
"""Addresses, and names that no site on the internet can point at this computer."""
_HERE = "here"
"""What the pass of a browser on this computer says."""
_COOKIE_SECONDS = 365 * 24 * 3_600
_DOORS = ("index", f"{SEAT}.page")
"""What a link elsewhere may lead to."""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    addresses: tuple[str, ...] = ()
    """Where phones could reach this computer at the start. There are none unless they are let in."""
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16), repr=False)
    """The key in the game master's link."""
    key: bytes = field(default_factory=secrets.token_bytes, repr=False)
    """Signs the passes."""
    addresses_now: Callable[[], tuple[str, ...]] = tuple
    """Looks again, as a laptop may have moved to another network."""
    launched: Callable[[str], bool] = lambda token: False
    """Whether a token is the one that a browser was started with, coming from that browser."""


def guard(app: Flask, access: Access) -> None:
    app.extensions["access"] = access

    @app.before_request
    def admit() -> Response | None:
        if not _is_our_name(access):
            return _locked("yomi does not answer to that name.", "Use the link that it showed as it started.")
        _check_source()
        return _check_seat() if request.blueprint == SEAT else _check_game_master(access)

    @app.after_request
    def restrict(response: Response) -> Response:
        if "page_pass" in g:
            response.set_cookie(_cookie(), g.page_pass, _COOKIE_SECONDS, httponly=True, samesite="Lax")
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _is_our_name(access: Access) -> bool:
    """Another site's page could reach this server by pointing its own name at it."""
    name, _, port = request.headers.get("Host", "").lower().partition(":")
    if port and not port.isdecimal():
        return False
    if name in (LOOPBACK, "localhost"):
        return True
    return bool(access.addresses and (_ON_A_NETWORK.fullmatch(name) or name == socket.gethostname().lower()))


def _check_source() -> None:
    own = f"http://{request.headers['Host']}".lower()
    foreign = request.headers.get("Origin", own).lower() != own
    embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if foreign or (embedded and request.endpoint not in _DOORS):
        abort(403, "yomi answers only its own page.")


def _check_seat() -> Response | None:
    try:
        g.seat = seat_of((request.view_args or {})["token"])
    except StorageError:  # The phone asks again. The error's words hold a path.
        abort(503, "yomi could not do that. Ask the game master.")
    return None if g.seat else _locked("This seat is no longer yours.", "Ask the game master for a new code.")


def _check_game_master(access: Access) -> Response | None:
    given = request.args.get("token", "") if request.endpoint == "index" else ""
    if given and (same(given, access.token) or access.launched(given)):
        says = _HERE if request.remote_addr == LOOPBACK else _this_start(access)
        g.page_pass, g.data_pass = (_signer(access, use).sign(says).decode() for use in ("page", "data"))
        return None
    sent = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if same(sent, access.token) or _is_pass(sent, access, "data"):
        return None
    if request.endpoint in ("index", "static") and _is_pass(
        request.cookies.get(_cookie(), ""), access, "page"
    ):
        return None
    if request.endpoint == "index" and request.host.startswith("localhost:"):  # Passes are kept by name.
        return redirect(f"http://{request.host.replace('localhost', LOOPBACK)}/", 303)
    return _locked(
        "This table is private.",
        "Open the whole link, or scan the code, that yomi showed as it last started. Your fights are saved.",
    )


def _is_pass(held: str, access: Access, use: str) -> bool:
    says = held.partition(".")[0]
    if says == _HERE and request.remote_addr != LOOPBACK:
        return False
    lasts = None if says in (_HERE, _this_start(access)) else PASS_SECONDS
    return _signer(access, use).validate(held.encode(errors="replace"), lasts)


def _this_start(access: Access) -> str:
    """Names this run of the server, without giving its token away."""
    return hashlib.sha256(access.token.encode()).hexdigest()[:16]


def _signer(access: Access, use: str) -> TimestampSigner:
    return TimestampSigner(access.key, salt=use)


def _cookie() -> str:
    """Ports share cookies, so each server names its own."""
    return f"yomi-{urlsplit(request.host_url).port}"


def _locked(why: str, mend: str) -> Response:
    if request.endpoint not in _DOORS:
        abort(403, f"{why} {mend}")
    return Response(render_template("locked.html", why=why.rstrip("."), mend=mend), 403, mimetype="text/html")
