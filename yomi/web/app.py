"""Put the page together: its guards, its routes, and how a failure is told to the browser."""

from dataclasses import asdict
from typing import Any

from flask import Flask, Response, g, jsonify, request
from werkzeug.exceptions import HTTPException

from solver.errors import GameError
from trainer.errors import StaleError
from yomi.app.setup.checks import fault_in
from yomi.errors import InputError, TakenError, YomiError
from yomi.storage.saves import MissingError
from yomi.web import backup, brawl_now, files, jobs, play, seat, setup, solve, table, train
from yomi.web.guard import MAX_REQUEST_BYTES, Access, guard
from yomi.web.sessions import Sessions, unless_seen

PREFIX = "/page"


def create_app(access: Access | None) -> Flask:
    """With no `access` there is no guard, which suits only an app that no network reaches."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions |= {"jobs": jobs.Jobs(), "sessions": Sessions()}
    if access:
        guard(app, access)
    app.after_request(unless_seen)
    for module in (brawl_now, setup, solve, train, table, play, backup):
        app.register_blueprint(module.routes.blueprint, url_prefix=PREFIX)
    app.register_blueprint(jobs.routes, url_prefix=PREFIX)
    app.register_blueprint(seat.routes)
    app.add_url_rule("/", "index", files.page)
    app.add_url_rule("/static/<path:filename>", "static", files.send)
    for kind in (YomiError, GameError):
        app.register_error_handler(kind, _mendable)
    app.register_error_handler(HTTPException, _refused)
    return app


def _mendable(error: Exception) -> tuple[Response, int]:
    """`key` names the field at fault, and `problem` is the sentence that follows its name."""
    told: dict[str, Any] = {"message": str(error)}
    if isinstance(error, StaleError):
        return jsonify(told), 409
    if isinstance(error, InputError):
        told |= {"key": error.key, "problem": error.problem}
        if fault := "draft" in g and fault_in(g.draft, error):
            told |= {"fault": asdict(fault), "message": fault.message}
        if isinstance(error, TakenError):
            return jsonify(told), 412
        return jsonify(told), 404 if isinstance(error, MissingError) else 400
    return jsonify(told), 400 if isinstance(error, GameError) else 507


def _refused(error: HTTPException) -> tuple[Response, int]:
    status = error.code or 500
    if status == 413:
        limit = (request.max_content_length or 0) / 1e6
        return jsonify(message=f"That is larger than the limit of {limit:g} MB. Shorten it."), status
    return jsonify(message=error.description), status
