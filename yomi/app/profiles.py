"""Each player's own record of learning. A player is a name, filed as the history files it."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date
from typing import Literal

from pydantic import Field

from trainer.course.lesson import LessonResult
from trainer.drills.drill import Noter
from trainer.drills.question import Question
from trainer.drills.repetition import Flashcard, Recall, noted
from trainer.history import player_key
from trainer.stored import Stored
from yomi.errors import StorageError
from yomi.play.arenas import open_history, player_name
from yomi.storage.saves import MissingError, Store


class PlayerProfile(Stored):
    format: Literal[1] = 1
    name: str
    lessons: dict[str, LessonResult] = Field(default_factory=dict)
    """The best result in each lesson that has been played to its end."""
    underway: dict[str, str] = Field(default_factory=dict)
    """For each lesson that was left halfway, the name of its save."""
    cards: dict[str, Flashcard] = Field(default_factory=dict)
    """Missed questions, the longest unasked first."""
    daily: tuple[date, str] | None = None
    """The latest daily set's day and drill."""
    days: tuple[date, ...] = ()
    """Those whose set was finished."""


STORE = Store("profile", "profiles", PlayerProfile, "Add the player again.")


def profile_of(player: str) -> PlayerProfile:
    """The player's profile, or an empty one if they have none yet."""
    try:
        return STORE.read(filed(player))
    except MissingError:
        return PlayerProfile(name=player_name(player))


def update(player: str, change: Callable[[PlayerProfile], Mapping[str, object]]) -> None:
    """`change` gives the fields to set. Any number of tabs and terminals may do so at once."""
    with STORE.locked():
        before = profile_of(player)
        after = before.model_copy(update=change(before))
        if after != before or not STORE.path(filed(player)).exists():
            STORE.write(filed(player), after)


def joined(own: PlayerProfile, other: PlayerProfile) -> PlayerProfile:
    """One player's profiles from two computers: the better of each lesson, and the longer of each card."""
    lessons, cards = dict(own.lessons), dict(own.cards)
    for key, result in other.lessons.items():
        lessons[key] = max(lessons.get(key, result), result, key=lambda each: each.rank)
    for key, card in other.cards.items():
        cards[key] = max(cards.get(key, card), card, key=lambda each: len(each.attempts))
    daily = max(filter(None, (own.daily, other.daily)), key=lambda each: each[0], default=None)
    days = tuple(sorted({*own.days, *other.days}))
    changes = {"lessons": lessons, "underway": other.underway | own.underway, "cards": cards}
    return own.model_copy(update=changes | {"daily": daily, "days": days})


def today() -> date:
    return date.today()


def noter(player: str) -> Noter:
    """Keeps the questions that the player misses, and their later answers to them."""

    def note(name: str, question: Question, correct: bool) -> None:
        attempt = Recall(id=name, day=today(), correct=correct)
        update(player, lambda profile: {"cards": noted(profile.cards, question, attempt)})

    return note


def missed(player: str) -> list[Question]:
    """The missed questions from lessons and drills that are not yet fixed."""
    cards = profile_of(player).cards.values()
    return [card.question for card in cards if not (card.fixed or card.question.subject)]


def players() -> list[str]:
    """Everyone with a profile or a history."""
    names = []
    for file in STORE.names():
        with suppress(StorageError):  # It is reported to its owner, and keeps nobody else out.
            names.append(STORE.read(file).name)
    known = {player_key(name): name for name in (*names, *open_history().players())}
    return [known[key] for key in sorted(known)]


def add_player(typed: str) -> str:
    """Returns the name as it is already spelled, if it is known."""
    name = player_name(typed)
    name = next((each for each in players() if player_key(each) == player_key(name)), name)
    update(name, lambda profile: {})
    return name


def filed(player: str) -> str:
    """The name of their profile's file."""
    return hashlib.sha256(player_key(player_name(player)).encode()).hexdigest()[:24]
