"""The page, its scripts and its styles. Their address changes when they do, so each is fetched once."""

import hashlib
import re
from pathlib import Path

from flask import Response, render_template, send_from_directory

_FOLDER = Path(__file__).with_name("static")
_EDITION = re.compile(r"^[0-9a-f]{12}/")
_FOR_GOOD = "private, max-age=31536000, immutable"


def edition() -> str:
    contents = b"".join(path.read_bytes() for path in sorted(_FOLDER.rglob("*.*")) if path.is_file())
    return hashlib.sha256(contents).hexdigest()[:12]


def page(*, seat: bool = False, **site: object) -> str:
    """`site` is for templates/site.html, which only the static site's page includes."""
    return render_template("index.html", static=f"static/{edition()}", seat=seat, **site)


def send(filename: str) -> Response:
    name = _EDITION.sub("", filename)
    kind = {".js": "text/javascript", ".css": "text/css"}.get(Path(name).suffix)  # Windows may guess wrong.
    response = send_from_directory(_FOLDER, name, mimetype=kind)
    if name != filename:
        response.headers["Cache-Control"] = _FOR_GOOD
    return response
