"""All that a match leaves to chance, and the seals that keep a move secret until it is shown."""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.game import Roller, draw, random_roller

_DIGITS = 16
_SEALED, _OPEN, _DICE, _UNSEEN, _SALTS = range(5)
"""Streams of chance. Saved tables depend on these numbers."""


@dataclass(frozen=True)
class Seal:
    action: str
    salt: str

    @property
    def text(self) -> str:
        """What was hashed."""
        return f"{self.action} {self.salt}"

    @property
    def digest(self) -> str:
        """The start of the SHA-256 of `text`: the only part that is shown before the reveal."""
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()[:_DIGITS]


class Chance:
    """Each draw depends only on the seed and its place in the match, so an undo and a redo change nothing."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def generator(self, *key: int) -> np.random.Generator:
        return np.random.default_rng(np.random.SeedSequence(self._seed, spawn_key=key))

    def moment(self, state: Any, played: int) -> str:
        """A key for this point in play, which is the same after an undo and a redo."""
        return f"{played}:{state!r}"

    def secret_move(self, actions: Sequence[str], mix: Floats, drawn: int, played: int) -> tuple[str, int]:
        """The match's `drawn`th sealed move, with the number of its salt."""
        return actions[draw(mix, self.generator(_SEALED, drawn))], drawn

    def open_move(self, actions: Sequence[str], mix: Floats, played: int) -> str:
        return actions[draw(mix, self.generator(_OPEN, played))]

    def roller(self, step: int, *, by_hand: bool) -> Roller:
        """For dice that a person could roll instead, or else for those that nobody does."""
        return random_roller(self.generator(_DICE if by_hand else _UNSEEN, step))

    def seal(self, action: str, number: int) -> Seal:
        """One salt tells nothing of the seed, or of any other."""
        return Seal(action, hmac.new(self._key, b"%d" % number, "sha256").hexdigest()[:_DIGITS])

    def salts(self) -> np.random.Generator:
        return self.generator(_SALTS, 0)

    @cached_property
    def _key(self) -> bytes:
        return b"%x" % int.from_bytes(self.salts().bytes(32))
