"""The page, its scripts and its styles. Their address changes when they do, so each is fetched once."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from flask import Response, render_template, send_from_directory

_FOLDER = Path(__file__).with_name("static")
_EDITION = re.compile(r"^[0-9a-f]{12}/")
_FOR_GOOD = "private, max-age=31536000, immutable"


def edition() -> str:
    contents = b"".join(path.read_bytes() for path in sorted(_FOLDER.rglob("*.*")) if path.is_file())
    return hashlib.sha256(contents).hexdigest()[:12]


def page(*, seat: bool = False, python: Mapping[str, object] | None = None) -> str:
    """`python` is given for the static site, whose page brings its own."""
    return render_template("index.html", static=f"static/{edition()}", seat=seat, python=python)


def send(filename: str) -> Response:
    name = _EDITION.sub("", filename)
    kind = {".js": "text/javascript", ".css": "text/css"}.get(Path(name).suffix)  # Windows may guess wrong.
    response = send_from_directory(_FOLDER, name, mimetype=kind)
    if name != filename:
        response.headers["Cache-Control"] = _FOR_GOOD
    return response
