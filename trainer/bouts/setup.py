"""The settings from which a bout or a drill can be played again exactly."""

import math
import secrets
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field

from trainer.bouts.opponents import LADDER
from trainer.errors import PlayError
from trainer.game import Side
from trainer.history import History, player_key
from trainer.stored import Hex, SideKey, Stored

DEFAULT_PLAYER = "me"
RIVAL = "ladder:"
"""Starts the name of an opponent who is one of `trainer.ladder`'s."""


@dataclass(frozen=True)
class Setup:
    """Whoever knows the seed can work out every sealed move, so keep a setup from the player."""

    player: str = DEFAULT_PLAYER
    side: Side = Side.A
    """The player's."""
    opponent: str = "reader"
    """A name on the `LADDER`."""
    risk: float = math.inf
    """The most expected score that the Reader's mix may lose in one exchange to a perfect reply."""
    seed: int = field(default_factory=lambda: secrets.randbits(128), repr=False)
    number: int = 1
    """Which of a run of bouts from one seed this is."""
    memory: int | None = None
    """The `History.mark` up to which the player is remembered. None is now, and 0 makes them a stranger."""
    id: str = field(default_factory=lambda: secrets.token_hex(12))
    """Names the bout in the history. It is safe to show."""
    secret: int = field(default=0, repr=False)
    """Draws a rival's habit. Unlike the seed, it stays the same from match to match."""

    def __post_init__(self) -> None:
        player_key(self.player)
        if self.opponent not in LADDER and not self.opponent.startswith(RIVAL):
            raise PlayError(f"There is no opponent {self.opponent[:80]!r}. Choose from: {', '.join(LADDER)}.")
        if not self.risk >= 0:
            raise PlayError(f"The risk is {self.risk}. Make it 0 or more.")
        if min(self.seed, self.number, self.memory or 0) < 0:
            raise PlayError("The seed, the bout's number and its memory cannot be negative.")

    def fixed(self, history: History | None) -> Self:
        """The same, with a `memory` of "now" pinned to the present point in the history."""
        return replace(self, memory=history.mark() if history else 0) if self.memory is None else self

    def generator(self, stream: int) -> np.random.Generator:
        """One of any number of independent generators."""
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(self.number, stream)))


class SavedSetup(Stored):
    """It holds the seed, so it must never reach the player."""

    version: Literal[1] = 1
    id: str
    player: str
    side: SideKey
    opponent: str
    risk: float | None
    seed: Hex
    number: int
    memory: int | None
    taken: tuple[str, ...] = Field(default=(), exclude=True)
    """Unused, and accepted only so that older saves open."""
    secret: Hex = "0x0"

    @classmethod
    def of(cls, setup: Setup, **more: Any) -> Self:
        risk = setup.risk if math.isfinite(setup.risk) else None
        written = {"side": setup.side.key, "risk": risk, "seed": hex(setup.seed), "secret": hex(setup.secret)}
        return cls.model_validate(vars(setup) | written | more)

    @property
    def setup(self) -> Setup:
        side, risk = Side.of(self.side), math.inf if self.risk is None else self.risk
        seed, secret = int(self.seed, 16), int(self.secret, 16)
        return Setup(self.player, side, self.opponent, risk, seed, self.number, self.memory, self.id, secret)
