"""The failures that a caller of the trainer can mend. Their messages are written for the user."""

from solver.errors import GameError


class PlayError(GameError):
    """A move, an answer or a setting that cannot be used. Nothing has changed."""


class HistoryError(Exception):
    """The history could not be read or written. What was on disk is untouched."""


class StaleError(PlayError):
    """Play has moved on since the caller last saw it. The step was not taken."""

    def __init__(self, message: str = "Play has moved on, so that was not played. Look again.") -> None:
        super().__init__(message)


class OverError(PlayError):
    """An answer came after the game had ended."""
