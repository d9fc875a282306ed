"""A drill: a short round of questions, how they are chosen, and their answering through any front end."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator

from solver.arrays import Floats
from trainer.arena import Arena, pick
from trainer.bouts.setup import SavedSetup, Setup
from trainer.drills import generators
from trainer.drills.generators import Spot, Teller, spots
from trainer.drills.question import MixKey, Question, Verdict
from trainer.drills.repetition import unfixed
from trainer.errors import PlayError
from trainer.history.store import History
from trainer.wording import mix_words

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
    "mix": generators.name_the_mix,
    "habit": generators.beat_the_habit,
    "tell": generators.spot_the_tell,
    "choice": generators.best_choice,
    "expect": generators.expect_a_move,
    "avoid": generators.avoid_a_move,
}
Noter = Callable[[str, Question, bool], None]
"""Called for each answer, maybe more than once, with its id, its question and whether it was right."""


def in_turns(
    kinds: Sequence[str],
    count: int,
    spots: Sequence[Spot],
    retries: Iterable[Question],
    rng: np.random.Generator,
    *,
    repeats: bool = False,
) -> list[Question]:
    """Up to `count` questions, one of each kind in turn. A kind with no new question is skipped.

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
    """The kinds of question that can be asked about these positions."""
    return [kind for kind in _MAKERS if next(_fresh(kind, spots, rng), None)]


def from_bouts(
    history: History | None, player: str, until: int | None = None, *, each: bool = False
) -> Iterator[Question]:
    for subject, mistake in unfixed(history, player, until, each=each).items() if history else ():
        yield generators.past_mistake(mistake, subject)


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


def _split(shares: object) -> object:
    """The first release stored an answer as one string."""
    return shares.split() if isinstance(shares, str) else shares


class SavedDrill(SavedSetup):
    kinds: tuple[str, ...] = ()
    count: int
    answers: tuple[Annotated[tuple[float, ...], BeforeValidator(_split)], ...]
    """A share for each option."""
    title: str = ""
    questions: tuple[Question, ...] | None = None
    """The first release kept only the `kinds`, and made the questions again from the seed."""

    def with_questions(self, arena: Arena, history: History | None, teller: Teller | None) -> Self:
        """A record of the first release, as a later one would have kept it."""
        setup, rng = self.setup, self.setup.generator(0)
        found = spots(arena, setup.side, rng, teller) if self.kinds != ("mistake",) else []
        slips = from_bouts(history, setup.player, setup.memory, each=True)
        made = in_turns(self.kinds, self.count, found, slips, rng, repeats=True)
        # It listed each way over an edge as an option of its own, and those came first.
        answers = tuple(
            (sum(shares[: extra + 1]), *shares[extra + 1 :])
            if (extra := len(shares) - len(each.options)) > 0
            else shares
            for shares, each in zip(self.answers, made, strict=False)
        )
        made[len(answers) :] = (each.dealt(rng) for each in made[len(answers) :])
        kept = {"title": arena.game.title, "questions": tuple(made), "count": len(made), "answers": answers}
        return self.model_copy(update=kept)


class Drill:
    """Only the player and the id of `setup` are used. `note` may raise `history.failure`."""

    def __init__(
        self,
        title: str,
        questions: Sequence[Question],
        setup: Setup,
        history: History | None = None,
        note: Noter | None = None,
    ) -> None:
        self.title, self.questions, self.setup = title, tuple(questions), setup
        self._history, self._note = history, note
        self.verdicts: tuple[Verdict, ...] = ()
        self.unsaved = ""
        """Why the latest answers are not in the history. Every later answer tries to save them again."""
        self._answers: list[tuple[float, ...]] = []
        self._saved = 0

    @classmethod
    def resume(cls, record: SavedDrill, history: History | None = None, note: Noter | None = None) -> Self:
        """The drill as it stood when `record()` was called."""
        drill = cls(record.title, record.questions or (), record.setup, history, note)
        for answer in record.answers:
            drill.answer(answer, save=False)
        drill.save()
        return drill

    def record(self) -> SavedDrill:
        asked = {"title": self.title, "questions": self.questions, "count": len(self.questions)}
        return SavedDrill.of(self.setup, **asked, answers=self._answers)

    @property
    def question(self) -> Question | None:
        """The one that waits for an answer; None once the drill is over."""
        return next(iter(self.questions[len(self.verdicts) :]), None)

    @property
    def summary(self) -> str:
        if not self.questions:
            return "No past mistake is waiting to be fixed."
        right = sum(verdict.correct for verdict in self.verdicts)
        return f"{right} of {len(self.verdicts)} right." if self.verdicts else "No question was answered."

    def answer(self, answer: str | Iterable[float], *, save: bool = True) -> Verdict:
        """Answer with an option's words, or with a share for each option if the question `wants_mix`."""
        if (question := self.question) is None:
            raise PlayError("The drill is over.")
        shares = _shares(answer, question)
        self.verdicts += (question.mark(shares / shares.sum()),)
        self._answers.append(tuple(shares.tolist()))
        if save:
            self.save()
        return self.verdicts[-1]

    def save(self) -> None:
        """Write any answers that the history lacks. A failure is put in `unsaved`."""
        if not self._history:
            return
        try:
            for number in range(self._saved, len(self.verdicts)):
                asked, correct, setup = self.questions[number], self.verdicts[number].correct, self.setup
                self._history.record_answer(
                    setup.player, setup.id, number, asked.kind, asked.subject, correct
                )
                if self._note:
                    self._note(f"{setup.id}/{number}", asked, correct)
                self._saved, self.unsaved = number + 1, ""
        except self._history.failure as error:
            self.unsaved = str(error)

    def to_json(self) -> dict[str, Any]:
        """All that the player may see now."""
        answered = zip(self.questions, self.verdicts, self._answers, strict=False)
        return {
            "title": self.title,
            "player": self.setup.player,
            "number": len(self.verdicts),
            "count": len(self.questions),
            "question": self.question and self.question.to_json(),
            "answered": [
                question.to_json(verdict)
                | {"answer": mix_words(question.options, np.array(shares) / sum(shares))}
                for question, verdict, shares in answered
            ],
            "summary": self.summary,
            "unsaved": self.unsaved or None,
        }


def _shares(answer: str | Iterable[float], question: Question) -> Floats:
    options = question.options
    if isinstance(answer, str):
        return np.array(np.arange(len(options)) == pick(answer, options), dtype=np.float64)
    shares = np.fromiter(answer, np.float64)
    if len(shares) != len(options) or not (shares >= 0).all() or not 0 < shares.sum() < np.inf:
        raise PlayError(f"Give a share of 0 or more for each of: {', '.join(options)}.")
    if not question.wants_mix and np.count_nonzero(shares) > 1:
        raise PlayError("This question takes one answer, not a mix.")
    return shares
