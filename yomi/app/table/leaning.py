"""What a character expects of a player whose habits it may lean on."""

import copy
from collections.abc import Sequence
from functools import cached_property

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Decision
from trainer.history import BoutInfo, History
from trainer.history.filing import common
from trainer.reader import Reader
from yomi.advice.advise import reader_of, recent_bouts


class Leaning:
    def __init__(self, history: History, info: BoutInfo) -> None:
        self._history, self._info = history, info
        self._reader: tuple[Reader, Sequence[Choice]] | None = None
        self.problem = ""
        """Why the history could not be read."""

    def predict(self, moves: Sequence[Choice], decision: Decision) -> Floats:
        """The player's chances at `decision`, from their earlier bouts and `moves` in this one."""
        if self._reader is None or common(self._reader[1], moves) < len(self._reader[1]):
            self._reader = copy.deepcopy(self._earlier), ()
        reader, seen = self._reader
        for move in moves[len(seen) :]:
            reader.observe(move.other, move.own, move.decision, move.winner)
        self._reader = reader, moves
        return reader.predict(decision)

    @cached_property
    def _earlier(self) -> Reader:
        try:
            past = recent_bouts(self._history, self._info.player, self._info.id)
        except self._history.failure as error:
            past, self.problem = [], f"The character knows only this fight's moves. {error}"
        return reader_of(past, self._info.side.other)
