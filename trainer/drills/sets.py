"""Choose the questions of a drill, and of the daily set."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from trainer.drills import questions
from trainer.drills.mistakes import unfixed
from trainer.drills.question import MixKey, Question
from trainer.drills.spots import Spot
from trainer.errors import PlayError
from trainer.history.store import History

KINDS = {
    "mix": "name the mix",
    "habit": "what beats this habit",
    "tell": "spot the tell",
    "choice": "find the best open choice",
    "expect": "what will they throw",
    "avoid": "find the move to avoid",
    "mistake": "retry a past mistake",
}
QUESTIONS = 6
MAX_QUESTIONS = 200
DAILY, MOST_DAILY = 7, 10
"""Questions in a daily set, and the most that it grows to when many are due."""
_DAILY_KINDS = ("habit", "expect", "choice", "avoid", "tell", "habit", "expect", "habit", "avoid", "tell")
_PLAIN = 0.04
"""In a daily set, the least score that a wrong answer gives away, so that it can be told without sums."""
_TRIES = 60

_MAKERS = {
    "mix": questions.name_the_mix,
    "habit": questions.beat_the_habit,
    "tell": questions.spot_the_tell,
    "choice": questions.best_choice,
    "expect": questions.expect_a_move,
    "avoid": questions.avoid_a_move,
}


def in_turns(
    kinds: Sequence[str],
    count: int,
    spots: Sequence[Spot],
    retries: Iterable[Question],
    rng: np.random.Generator,
    *,
    repeats: bool = False,
) -> list[Question]:
    """The `kinds` take turns, but for those that have no new question. So there may be fewer than `count`.

    Only a drill of the first format, which is made again from its seed, `repeats` a question.
    """
    if not kinds or not set(kinds) <= set(KINDS):
        raise PlayError(f"Choose kinds of question from: {', '.join(KINDS)}.")
    if not 1 <= count <= MAX_QUESTIONS:
        raise PlayError(f"A drill has from 1 to {MAX_QUESTIONS} questions, not {count}.")
    sources = [
        retries if kind == "mistake" else _fresh(kind, spots, rng, repeats) for kind in dict.fromkeys(kinds)
    ]
    return list(
        itertools.islice(filter(None, itertools.chain.from_iterable(itertools.zip_longest(*sources))), count)
    )


def kinds_in(spots: Sequence[Spot], rng: np.random.Generator) -> list[str]:
    """Those that these positions have a question of."""
    return [kind for kind in _MAKERS if next(_fresh(kind, spots, rng), None)]


def from_bouts(
    history: History | None, player: str, until: int | None = None, *, each: bool = False
) -> Iterator[Question]:
    for subject, mistake in unfixed(history, player, until, each=each).items() if history else ():
        yield questions.past_mistake(mistake, subject)


def daily_set(
    due: Sequence[Question], fights: Sequence[Sequence[Spot]], rng: np.random.Generator
) -> list[Question]:
    """What is `due`, and then new questions, each from the next of the `fights` that has a plain one."""
    chosen, turns = [each.dealt(rng) for each in due[:MOST_DAILY]], itertools.cycle(fights)
    for kind in _DAILY_KINDS:
        if len(chosen) >= DAILY:
            break
        asked = set(map(_gist, chosen))
        made = (
            each.dealt(rng)
            for spots in itertools.islice(turns, len(fights))
            for each in itertools.islice(_fresh(kind, spots, rng), _TRIES)
        )
        chosen += itertools.islice((each for each in made if _gist(each) and _gist(each) not in asked), 1)
    return chosen


def _gist(question: Question) -> tuple[str, str] | None:
    """Its kind and answer, which a daily set does not repeat. None if telling the answer would take sums."""
    key = question.key
    if isinstance(key, MixKey) or any(not each.correct and 0 < each.cost < _PLAIN for each in key):
        return None
    return question.kind, question.options[[each.correct for each in key].index(True)]


def _point(question: Question) -> tuple[object, ...]:
    """What is asked and what is right. Questions that share it differ only in numbers that change nothing."""
    key = question.key
    if isinstance(key, MixKey):
        return question.text, key.best
    right = tuple(option for option, verdict in zip(question.options, key, strict=True) if verdict.correct)
    return question.text, question.stakes, question.options, right


def _fresh(
    kind: str, spots: Sequence[Spot], rng: np.random.Generator, repeats: bool = False
) -> Iterator[Question]:
    """Questions of one kind, until the positions yield no more."""
    asked: set[object] = set()
    failures, start = 0, int(rng.integers(len(spots) or 1))
    for spot in itertools.cycle((*spots[start:], *spots[:start])):
        question = _MAKERS[kind](spot, rng)
        if question and (repeats or _point(question) not in asked):
            asked.add(_point(question))
            failures = 0
            yield question
        elif (failures := failures + 1) > len(spots) + _TRIES:
            return
