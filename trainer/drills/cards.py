"""Missed questions, and the day on which each comes back."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time

from trainer.drills.mistakes import FIXED_AFTER
from trainer.drills.question import Question
from trainer.stored import Stored


class Attempt(Stored):
    id: str
    day: date
    correct: bool


class Card(Stored):
    question: Question
    attempts: tuple[Attempt, ...]
    """From the first miss on."""
    due: date

    @property
    def fixed(self) -> bool:
        return all(each.correct for each in self.attempts[-FIXED_AFTER:])


def noted(cards: Mapping[str, Card], question: Question, attempt: Attempt) -> dict[str, Card]:
    """The cards after an answer, with its own last. One that they have heard of changes nothing."""
    card = cards.get(question.identity)
    if card:
        earlier = card.attempts
    elif attempt.correct and question.subject:
        earlier = (Attempt(id="bout", day=attempt.day, correct=False),)
    else:
        earlier = ()
    if (attempt.correct and not earlier) or any(each.id == attempt.id for each in earlier):
        return dict(cards)
    attempts, question = (*earlier, attempt), question.model_copy(update={"again": True})
    others = {identity: each for identity, each in cards.items() if each is not card}
    return {**others, question.identity: Card(question=question, attempts=attempts, due=_due(attempts))}


def _due(attempts: Sequence[Attempt]) -> date:
    """By FSRS with its usual weights: the day when the chance of recalling the answer falls to 90%."""
    import fsrs

    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card = fsrs.Card(card_id=0)
    for each in sorted(attempts, key=lambda each: each.day):
        rating = fsrs.Rating.Good if each.correct else fsrs.Rating.Again
        card, _ = scheduler.review_card(card, rating, datetime.combine(each.day, time(), UTC))
    return card.due.date()
