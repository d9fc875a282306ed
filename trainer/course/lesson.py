"""What a lesson is made of. It names no right answer: those come from the solved fight."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from trainer.stored import Count, Stored

_PASS = 0.75


class LessonPart(Stored):
    """A few exchanges from the start of one fight, with the player as A."""

    say: str
    why: str
    """Told once the part has been played."""
    they: dict[str, Annotated[float, Field(gt=0)]] | Literal["best", "counter", "reader"]
    """The foe's moves by weight; or best play, what beats the player's last move, or the Reader."""
    goal: Literal["reply", "unread", "roll"] = "reply"
    """Make the best reply to the foe's real mix, keep the Reader guessing, or follow a d20."""
    exchanges: Annotated[int, Field(ge=1)] = 1
    unmarked: Count = 0
    """How many of them are for watching."""
    choose: bool = False
    """Whether the player picks what a win does. Otherwise the best is taken."""
    changes: dict[str, Any] = Field(default_factory=dict)
    """Dotted keys that differ from the lesson's fight."""


class Lesson(Stored):
    key: str
    title: str
    moral: str
    """The idea in a sentence or two, for the end."""
    fight: dict[str, Any]
    """The keys of a scenario."""
    parts: tuple[LessonPart, ...]


class LessonResult(Stored):
    right: Count
    marked: Count
    guessed: bool = False
    """Whether a test of mixing was failed. Its one mark stands for many moves, so it fails the lesson."""

    @property
    def share(self) -> float:
        return self.right / (self.marked or 1)

    @property
    def passed(self) -> bool:
        return self.share >= _PASS and not self.guessed

    @property
    def rank(self) -> tuple[bool, float]:
        """The higher is the better result."""
        return self.passed, self.share

    @property
    def words(self) -> str:
        marks = f"{self.right} of {self.marked}"
        return f"{marks}, but too easy to guess" if self.guessed else marks


@dataclass(frozen=True)
class LessonStatus:
    """A lesson, and how a player stands in it."""

    number: int
    title: str
    passed: bool
    best: str
    """Such as "4 of 5"; empty if it has not been played to its end."""
    underway: bool
    """Whether it was left halfway."""

    @property
    def standing(self) -> str:
        best = self.best and f"{'passed' if self.passed else 'not passed'} with {self.best}"
        return "; ".join(filter(None, (best, "left halfway" if self.underway else "")))
