"""Who may use the page, and what the browser may do with it."""

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Flask, abort, redirect, render_template, request
from werkzeug import Response

MAX_REQUEST_BYTES = 2_000_000

_LOOPBACK = ("127.0.0.1", "localhost")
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
    """What this computer may be called besides loopback."""
    token: str | None = None
    """If there is one, every request needs it."""


def guard(app: Flask, access: Access) -> None:
    @app.before_request
    def admit() -> Response | None:
        _check_source(access)
        return None if access.token is None else _check_token(access.token)

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _check_source(access: Access) -> None:
    """Another site's page can reach this server by its address, or by pointing its own name at it."""
    host = request.headers.get("Host", "").lower()
    name, _, port = host.partition(":")
    if name not in (*_LOOPBACK, *access.addresses) or (port and not port.isdecimal()):
        abort(403, "yomi does not answer to that name. Use the link that `yomi serve` printed.")
    foreign = request.headers.get("Origin", f"http://{host}").lower() != f"http://{host}"
    embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and request.path != "/"
    if foreign or embedded:
        abort(403, "yomi answers only its own page.")


def _check_token(token: str) -> Response | None:
    """The link carries the token once. A cookie takes over, so that it leaves the address bar."""
    cookie = f"yomi-{urlsplit(request.host_url).port}"  # Ports share cookies, so each server names its own.
    if request.path == "/" and _same(request.args.get("token", ""), token):
        response = redirect("/", 303)
        response.set_cookie(cookie, token, httponly=True, samesite="Lax")
        return response
    if _same(request.cookies.get(cookie, ""), token):
        return None
    if request.path != "/":
        abort(403, "This link is out of date. Scan the code that `yomi serve --lan` shows now.")
    return Response(render_template("locked.html"), 403, mimetype="text/html")


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())
