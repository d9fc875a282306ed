"""A question as plain data, marking included, so that it can be saved and asked again without its game."""

import hashlib
from typing import Any, Self

import numpy as np
from pydantic import model_validator

from solver.arrays import Floats
from trainer.stored import Stored
from trainer.wording import Unit

NEAR = 0.1
"""A named mix is right if each of its shares is within this of an optimal mix's."""
WEIGHING = (
    "Weigh how often each of your moves beats what they play, ties included, by what the win does "
    "and what a loss would cost you."
)
_DECOYS = 3


class Verdict(Stored):
    correct: bool
    explanation: str
    cost: float = 0.0
    """The score that the answer gives away, where that has a meaning."""


class MixKey(Stored):
    """What a named mix is marked against."""

    best: str
    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    losses: dict[str, tuple[float, ...]]
    """For each reply, how far each option falls short of what best play guarantees."""
    error: float
    unit: Unit

    def mark(self, mix: Floats) -> Verdict:
        reply = max(self.losses, key=lambda each: float(mix @ self.losses[each]))
        loss, words = float(mix @ self.losses[reply]), f"The best mix is {self.best}."
        if loss <= 2 * self.error + 1e-6:
            return Verdict(correct=True, explanation=f"{words} Nothing exploits yours.")
        near = (np.array(self.lowest) - NEAR <= mix + 1e-9) & (mix - 1e-9 <= np.array(self.highest) + NEAR)
        if self.unit is Unit.POINTS:
            words += f" Against {reply}, yours gives up {self.unit.amount(loss)}."
        else:
            words += " Yours is close enough." if near.all() else f" Yours is punished by their {reply}."
        return Verdict(correct=bool(near.all()), explanation=words, cost=loss)


class Question(Stored):
    kind: str
    text: str
    options: tuple[str, ...]
    key: tuple[Verdict, ...] | MixKey
    """A verdict for each option, unless the answer is a mix of them."""
    principle: str
    setting: str = ""
    picture: str = ""
    """The position in plain text, to be shown in a fixed-width font."""
    stakes: tuple[tuple[str, str], ...] = ()
    """The exchange in the fight's words, as labelled lines. With these, the `table` is only for who asks."""
    table: tuple[tuple[str, ...], ...] = ()
    """Payoffs or past exchanges; the first row is the header."""
    subject: str = ""
    """Identifies a mistake from a bout."""
    shuffles: bool = False
    """Whether the options have no order of their own, as a game's moves have."""
    again: bool = False
    """Whether the player has missed it before."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        key = self.key
        rows = (key.lowest, key.highest, *key.losses.values()) if isinstance(key, MixKey) else (key,)
        if {len(row) for row in rows} != {len(self.options)} or (isinstance(key, MixKey) and not key.losses):
            raise ValueError("the key does not fit the options")
        return self

    @property
    def wants_mix(self) -> bool:
        return isinstance(self.key, MixKey)

    @property
    def advice(self) -> str:
        """The advice shown after a wrong answer. A lesson's principle makes no sense outside the lesson."""
        return WEIGHING if self.kind == "lesson" else self.principle

    @property
    def identity(self) -> str:
        """The same however often it is asked, and in whatever order its options are."""
        asked = repr((self.kind, self.setting, self.picture, self.table, self.text))
        return self.subject or hashlib.sha256(asked.encode()).hexdigest()[:24]

    def mark(self, shares: Floats) -> Verdict:
        return self.key.mark(shares) if isinstance(self.key, MixKey) else self.key[int(shares.argmax())]

    def dealt(self, rng: np.random.Generator) -> Self:
        """If it `shuffles`, with the first right option and a few clearly wrong, in any order."""
        if not self.shuffles or isinstance(self.key, MixKey):
            return self
        key, order = self.key, rng.permutation(len(self.options)).tolist()
        right = [i for i, each in enumerate(key) if each.correct]
        least = max(each.cost for each in key) / 4 if len(order) > _DECOYS + 1 else 0.0
        wrong = [i for i in order if not key[i].correct and key[i].cost >= least]
        kept = rng.permutation(right[:1] + wrong[:_DECOYS]).tolist()
        dealt = {"options": tuple(self.options[i] for i in kept), "key": tuple(key[i] for i in kept)}
        return self.model_copy(update=dealt)

    def to_json(self, verdict: Verdict | None = None) -> dict[str, Any]:
        """All that the player may see, before answering or after."""
        names = ("kind", "setting", "picture", "stakes", "table", "text", "options", "wants_mix", "again")
        shown = {name: getattr(self, name) for name in names}
        if verdict is None:
            return shown
        told = {"correct": verdict.correct, "explanation": verdict.explanation}
        return shown | told | {"principle": None if verdict.correct else self.advice}
