"""Read a player's habits from the trainer's history, quickly enough for the table."""

from trainer.game import Side
from trainer.history import History, PastBout, remembering
from trainer.reader import Reader

RECENT = 400
"""How many of a player's latest exchanges are read. Each takes time, and older habits have often changed."""


def recent_bouts(history: History, player: str, leave_out: str | None = None) -> list[PastBout]:
    """The player's latest `RECENT` secret exchanges, oldest first. `leave_out` is a bout's id."""
    return history.past(player, most=RECENT, leave_out=leave_out)


def reader_of(past: list[PastBout], side: Side) -> Reader:
    """A Reader on `side` that has watched `past`. It only predicts, so it draws and risks nothing."""
    return remembering(past, 0, 0.0, side)
