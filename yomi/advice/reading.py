"""Read a player's habits from the trainer's history, quickly enough for the table."""

from dataclasses import replace

from trainer.game import Side
from trainer.history import History, PastBout, remembering
from trainer.reader import Reader

RECENT = 400
"""How many of a player's latest exchanges are read. Each takes time, and older habits have often changed."""


def recent_bouts(history: History, player: str, leave_out: str = "") -> list[PastBout]:
    """The player's latest `RECENT` secret exchanges, oldest first. `leave_out` is a bout's id."""
    found, room = [], RECENT
    for bout in reversed(history.past(player)):
        if room > 0 and bout.info.id != leave_out:
            found.append(replace(bout, moves=bout.moves[-room:]))
            room -= len(bout.moves)
    return found[::-1]


def reader_of(past: list[PastBout], side: Side) -> Reader:
    """A Reader on `side` that has watched `past`. It only predicts, so it draws and risks nothing."""
    return remembering(past, 0, 0.0, side)
