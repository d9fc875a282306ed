"""Spaced repetition: mistakes from bouts that are still to be fixed, and when a missed question is due."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time

import numpy as np

from trainer.analysis.scoring import costs
from trainer.drills.question import Question
from trainer.history.store import History, PastMistake
from trainer.stored import Stored

FIXED_AFTER = 2
"""A mistake stops coming back after this many right answers in a row."""
_TRIVIAL = 0.002
"""Mistakes that cost less than this share of the game's stakes are not worth a question."""


def unfixed(
    history: History, player: str, until: int | None = None, *, each: bool = False
) -> dict[str, PastMistake]:
    """The mistakes that the player has yet to fix, by subject, the costliest first.

    Mistakes that differ only in numbers such as hit points count as one, the latest. `each` keeps them apart,
    for opening a drill that was saved in format 1.
    """
    groups, latest = {}, {}
    for mistake in history.mistakes(player, until):
        if _weight(mistake) >= _TRIVIAL:
            subject = _subject(mistake)
            groups[subject] = subject if each else _likeness(mistake)
            latest[groups[subject]] = mistake
    streaks = dict.fromkeys(latest, 0)
    for answer in history.answers(player, until):
        if (group := groups.get(answer.subject)) and answer.mark > latest[group].mark:
            streaks[group] = streaks[group] + 1 if answer.correct else 0
    left = (latest[group] for group, streak in streaks.items() if streak < FIXED_AFTER)
    return {_subject(mistake): mistake for mistake in sorted(left, key=_weight, reverse=True)}


def _likeness(mistake: PastMistake) -> str:
    """The same wherever the same moves are wrong, and the same ties are the player's."""
    decision, side = mistake.move.decision, mistake.move.side
    wins = None if decision.wins is None else decision.wins.tolist()
    return repr((mistake.info.kind, side, decision.actions, wins, (costs(decision, side) > 0).tolist()))


def _subject(mistake: PastMistake) -> str:
    """The same for the same choice, however far into a matrix game's bout it came."""
    move = mistake.move
    shape = (move.decision.payoffs - move.decision.payoffs.min()).round(5)
    identity = json.dumps([move.side, move.decision.actions, shape.tolist()])
    return hashlib.sha256(identity.encode()).hexdigest()[:24]


def _weight(mistake: PastMistake) -> float:
    move = mistake.move
    stakes = float(np.ptp(move.decision.payoffs)) if mistake.info.unit == "points" else 1.0
    return float(costs(move.decision, move.side)[move.own]) / (stakes or 1.0)


class Recall(Stored):
    id: str
    day: date
    correct: bool


class Flashcard(Stored):
    question: Question
    attempts: tuple[Recall, ...]
    """From the first miss on."""
    due: date

    @property
    def fixed(self) -> bool:
        return all(each.correct for each in self.attempts[-FIXED_AFTER:])


def noted(cards: Mapping[str, Flashcard], question: Question, attempt: Recall) -> dict[str, Flashcard]:
    """The cards after an answer, with the answered card last. A repeated `attempt` changes nothing."""
    card = cards.get(question.identity)
    if card:
        earlier = card.attempts
    elif attempt.correct and question.subject:
        earlier = (Recall(id="bout", day=attempt.day, correct=False),)
    else:
        earlier = ()
    if (attempt.correct and not earlier) or any(each.id == attempt.id for each in earlier):
        return dict(cards)
    attempts, question = (*earlier, attempt), question.model_copy(update={"again": True})
    others = {identity: each for identity, each in cards.items() if each is not card}
    return {**others, question.identity: Flashcard(question=question, attempts=attempts, due=_due(attempts))}


def _due(attempts: Sequence[Recall]) -> date:
    """By FSRS with its usual weights: the day when the chance of recalling the answer falls to 90%."""
    import fsrs

    scheduler = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    card = fsrs.Card(card_id=0)
    for each in sorted(attempts, key=lambda each: each.day):
        rating = fsrs.Rating.Good if each.correct else fsrs.Rating.Again
        card, _ = scheduler.review_card(card, rating, datetime.combine(each.day, time(), UTC))
    return card.due.date()
