"""The app on the static site, where requests come from the page's own worker (static/js/site/worker.js)."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Protocol

from flask import Flask
from werkzeug.test import Client

from yomi.web import files
from yomi.web.app import PREFIX, create_app
from yomi.web.jobs import WATCHER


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


def first_answers() -> dict[str, str]:
    """The reply to each plain GET while nothing is saved. The page is drawn from them as Python loads."""
    rules = [rule for rule in _app().url_map.iter_rules() if "GET" in (rule.methods or ())]
    plain = [rule.rule for rule in rules if rule.rule.startswith(PREFIX) and not rule.arguments]
    replies = {address: respond("GET", address, "", None, lambda _: True) for address in plain}
    return {address: text for address, (status, text) in replies.items() if status == 200}


def page(python: Mapping[str, object]) -> str:
    """`python` says where the runtime and the packages are."""
    with _app().app_context():
        return files.page(python=python)
