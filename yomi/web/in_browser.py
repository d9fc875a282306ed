"""The app on the static site, where requests come from the page's own worker (static/js/site/worker.js)."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Protocol

from flask import Flask
from werkzeug.test import Client

from yomi.web import files
from yomi.web.app import PREFIX, create_app
from yomi.web.jobs import WATCHER

_FIRST_SCREEN = ("menus", "drafts", "brawl")


class Buffer(Protocol):
    """JavaScript's ArrayBuffer, as Pyodide shows it."""

    def to_bytes(self) -> bytes: ...


@cache
def _app() -> Flask:
    return create_app(None)


def respond(
    method: str, address: str, kind: str, body: Buffer | None, go_on: Callable[[float], bool]
) -> tuple[int, str]:
    """The status and JSON of the reply. `go_on` takes a solve's progress, and says if it is wanted."""
    reply = Client(_app(), use_cookies=False).open(
        address,
        method=method,
        content_type=kind,
        data=None if body is None else body.to_bytes(),
        environ_overrides={WATCHER: go_on},
    )
    return reply.status_code, reply.text


def first_answers() -> str:
    """As JSON, the replies that draw the first screen, by address. They are kept for when Python loads."""
    addresses = (f"{PREFIX}/{path}" for path in _FIRST_SCREEN)
    replies = {address: respond("GET", address, "", None, lambda _: True) for address in addresses}
    return json.dumps({address: text for address, (status, text) in replies.items() if status == 200})


def page(python: Mapping[str, object], scripts: Iterable[str]) -> str:
    """`python` says where the runtime and the packages are. `scripts` are all fetched at once."""
    with _app().app_context():
        return files.page(python=python, scripts=scripts)
