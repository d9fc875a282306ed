"""Routes for looking after what is saved: a backup out and in, and a player renamed or forgotten."""

import base64
import io

from flask import request

from yomi.app import backup, players
from yomi.errors import blaming
from yomi.web.guard import MAX_BACKUP_BYTES
from yomi.web.routes import Json, Routes, file

routes = Routes("backup")


@routes.post("/backup")
def back_up() -> Json:
    made = backup.back_up()
    contents = base64.b64encode(made.contents).decode()
    return {"name": backup.usual_name(), "base64": contents, "left_out": made.left_out}


@routes.post("/restore")
def restore() -> Json:
    request.max_content_length = MAX_BACKUP_BYTES
    with blaming("That file"):
        return {"told": backup.restore(io.BytesIO(file()))}


@routes.post("/players/rename")
def rename(player: str, to: str) -> Json:
    return {"player": players.rename(player, to)}


@routes.post("/players/forget")
def forget(player: str) -> Json:
    players.forget(player)
    return {}
