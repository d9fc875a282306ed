"""Bouts and drills, as the terminal and the page ask for them."""

import math
from dataclasses import dataclass, replace

from trainer.arena import Arena
from trainer.bouts.bout import Bout
from trainer.bouts.setup import Setup
from trainer.game import Side
from yomi.app.ladder import new_match, rival_to_meet
from yomi.app.practice import open_history, player_name
from yomi.core.progress import Progress
from yomi.errors import InputError


@dataclass(frozen=True)
class TrainRequest:
    player: str
    side: Side = Side.A
    opponent: str = "reader"
    risk: float | None = None
    seed: int | None = None
    memory: bool | None = None
    """Whether past bouts are remembered. By default they are, unless there is a seed."""
    guest: bool = False
    """A guest's history is neither read nor written."""


class Training:
    """One player's run of bouts. A history that cannot be used raises `StorageError` before any play."""

    def __init__(self, request: TrainRequest) -> None:
        if request.risk is not None and request.opponent != "reader":
            raise InputError(f"limits the reader, not the {request.opponent}. Leave it out.", "--risk")
        if request.guest and request.memory:
            raise InputError("needs the history, which --no-save leaves shut. Leave one out.", "--memory")
        self.request, self.player = request, player_name(request.player)
        self.history = None if request.guest else open_history()
        self.bouts: list[Bout] = []
        self._now = self.history.mark() if self.history else 0

    def next_bout(self, arena: Arena) -> Bout:
        asked = self.request
        setup = self.setup(asked.seed is None if asked.memory is None else asked.memory)
        self.bouts.append(Bout(arena, setup, self.history, self.bouts[-1].memory if self.bouts else None))
        return self.bouts[-1]

    def next_friendly(self, key: str | None, progress: Progress) -> Bout:
        """A guest's match on the ladder, against the rival with this key or else the first."""
        rival = rival_to_meet(None, self.player, key)
        match, _ = new_match(None, self.player, rival, progress, self.request.seed, len(self.bouts) + 1)
        self.bouts.append(match)
        return match

    def setup(self, remembers: bool) -> Setup:
        asked, number = self.request, len(self.bouts) + 1
        risk = math.inf if asked.risk is None else asked.risk
        setup = Setup(
            self.player, asked.side, asked.opponent, risk, number=number, memory=self._now * remembers
        )
        return setup if asked.seed is None else replace(setup, seed=asked.seed)
