"""A lesson in play: each part is a match against a scripted foe, with a question for each prompt.

A run is saved as its seed and its steps, and opened by playing them again.
"""

from collections import Counter as Tally
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from solver.arrays import Floats
from trainer.analysis.habits import Cue, Past, Pattern, Urge, What, When
from trainer.analysis.scoring import costs
from trainer.arena import Arena, pick
from trainer.choice import Choice
from trainer.course.lesson import Lesson, LessonPart, LessonResult
from trainer.drills.generators import Spot, Teller, about, best_choice, habit_text
from trainer.drills.question import Question, Verdict
from trainer.errors import PlayError
from trainer.game import Decision, Side
from trainer.match.chance import Chance
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Entry, Ledger
from trainer.reader import Reader
from trainer.stored import Hex, Stored
from trainer.wording import capital, mix_words

YOU, FOE = Side.A, Side.B
_AS_GOOD = 0.005
_LOPSIDED = 0.3
"""By how much a move's share of a short run may pass its best share."""
_COUNTER = Pattern(Cue(When.ALWAYS), Urge(What.COUNTER))
_LUCK = {(True, "lost"): "Only bad luck beat you.", (False, "won"): "You were lucky."}
_ASKING = 9
"""A stream of chance that the match does not use."""
NEXT = "next"
"""The step that leaves a finished part."""


@dataclass(frozen=True)
class Ring:
    """A part's solved fight."""

    arena: Arena
    teller: Teller
    faces: Callable[[Floats], Sequence[int]]
    """How many of a d20's faces each action of a mix gets."""


class Sparring:
    def __init__(self, part: LessonPart, ring: Ring, seed: int) -> None:
        self.part, self.ring = part, ring
        self.moves: list[Choice] = []
        """The player's moves at secret decisions."""
        self.verdicts: list[Verdict] = []
        self.latest: Verdict | None = None
        """Of the last answer, if that was marked."""
        self.answered = ""
        """The option that `latest` marks. Empty if it marks the whole part."""
        self.news: tuple[str, ...] = ()
        self._reader = Reader(seed, side=FOE) if part.they == "reader" else None
        self._guess = self._called = 0
        ledger = Ledger([Entry(ring.arena.game.start)])
        self.match = Match(ring.arena, (PERSON, self._mix), Chance(seed), ledger, self._watch)
        self.match.run_on()
        self.question = self._ask()
        """None once the part is over."""

    @property
    def marking(self) -> bool:
        """Whether the waiting question counts."""
        return self.part.goal != "unread" and len(self.moves) >= self.part.unmarked

    def answer(self, option: int) -> None:
        question, decision = self.question, self.match.decision
        assert question and decision
        self.latest = question.mark(np.eye(len(question.options))[option]) if self.marking else None
        self.news, self.answered = (), question.options[option] if self.marking else ""
        self._play(decision.actions[YOU][decision.labelled(YOU).index(question.options[option])])
        while (prompt := self.match.prompt()).kind == "choice" and not self._is_asked():
            self._play(prompt.default or prompt.choices[0].action)
        if self.latest and decision.secret:
            self.latest = self._with_luck(self.latest)
        self.question = self._ask()
        if self.question is None and self.part.goal == "unread":
            self.latest = self._how_readable()
        self.verdicts += filter(None, [self.latest])

    def on_its_own(self, question: Question) -> Question:
        """One of the part's questions, in words that need none of the story before it."""
        they = self.part.they
        if question.shuffles:
            return question
        if not isinstance(they, dict):
            text = "They play well. Pick a move that best play uses."
        elif len(they) == 1:
            text = f"They are about to {next(iter(they))}. What is best?"
        else:
            text = habit_text(tuple(they), np.array([*they.values()]) / sum(they.values()))
        return question.model_copy(update={"text": text})

    def _with_luck(self, verdict: Verdict) -> Verdict:
        """Say so if the reveal went the other way from the mark."""
        move = self.moves[-1]
        if self.part.goal != "reply" or move.opposing is None or move.opposing.max() == 1:
            return verdict
        words = f"{_LUCK.get((verdict.correct, move.outcome), '')} {verdict.explanation}"
        return verdict.model_copy(update={"explanation": words.strip()})

    def _play(self, action: str) -> None:
        self.news += self.match.play(YOU, action) or ()

    def _is_asked(self) -> bool:
        return (
            self.part.choose
            and self.match.decision is not None
            and costs(self.match.decision, YOU).any().item()
        )

    def _mix(self, state: Any, decision: Decision) -> Floats:
        they, best = self.part.they, decision.plan(FOE).mix
        if not decision.secret or they == "best":
            return best
        if self._reader:
            self._guess = int(np.argmax(self._reader.predict(decision)))
            return np.array(self._reader.mix(decision))
        if isinstance(they, dict):
            weights = np.array([they.get(action, 0.0) for action in decision.actions[FOE]])
            if len(self.moves) < self.part.unmarked:  # Or bad luck could hide the habit that is then marked.
                weights *= weights == weights.max()
        else:
            urged = _COUNTER.actions(decision, FOE, Past.of(move.turned() for move in self.moves))
            weights = best if urged is None else urged.astype(np.float64)
        return weights / weights.sum() if weights.any() else best

    def _watch(self, entry: Entry) -> None:
        if (move := entry.move) and move.decision.secret:
            self.moves.append(move)
            if self._reader:
                self._called += move.own == self._guess
                self._reader.observe(move.other, move.own, move.decision, move.winner)

    def _ask(self) -> Question | None:
        match, part = self.match, self.part
        if (decision := match.decision) is None or (decision.secret and len(self.moves) >= part.exchanges):
            return None
        decision = decision.seen_by(YOU)
        spot = Spot.in_fight(self.ring.arena, match.state, decision, YOU, self.ring.teller)
        rng = match.chance.generator(_ASKING, match.last.played)
        if (sealed := match.sealed()) is None:
            choice = best_choice(spot, rng)
            return choice and choice.dealt(rng).model_copy(
                update={"text": "You win. What do you do with it?"}
            )
        if part.goal == "roll":
            return about(spot, "lesson", *self._by_the_die(decision, int(rng.integers(1, 21))), part.why)
        return about(spot, "lesson", part.say, self._replies(decision, np.array(sealed.mix)), part.why)

    def _replies(self, decision: Decision, opposing: Floats) -> tuple[Verdict, ...]:
        """Against the mix that the foe really draws from, so that luck has no say."""
        actions, gains = decision.labelled(YOU), decision.scores(YOU) @ opposing
        regrets = costs(decision, YOU) if self.part.they == "best" else gains.max() - gains
        right = regrets <= _AS_GOOD
        best = " or ".join(action for action, good in zip(actions, right, strict=True) if good)

        return tuple(
            Verdict(correct=good, explanation="" if good else f"Best was {best}.", cost=regret)
            for good, regret in zip(right.tolist(), regrets.tolist(), strict=True)
        )

    def _by_the_die(self, decision: Decision, roll: int) -> tuple[str, tuple[Verdict, ...]]:
        actions, tops = decision.labelled(YOU), np.cumsum(self.ring.faces(decision.plan(YOU).mix))
        rows = zip(actions, (0, *tops), tops, strict=False)
        table = ", ".join(f"{low + 1}–{top} {action}" for action, low, top in rows if top > low)
        due = int(np.searchsorted(tops, roll))
        words = f"{roll} is {actions[due]}."
        key = tuple(Verdict(correct=i == due, explanation=words) for i in range(len(actions)))
        return f"{self.part.say} Your table: {table}. You roll {roll}.", key

    def _how_readable(self) -> Verdict:
        count, decision = len(self.moves), self.moves[0].decision
        best = np.mean([move.decision.plan(YOU).highest for move in self.moves], axis=0)
        own, most = Tally(move.own for move in self.moves).most_common(1)[0]
        lopsided = most / count > best[own] + _LOPSIDED
        words = f"{capital(self.match.game.names[FOE])} guessed {self._called} of your {count} moves. "
        words += f"You played {decision.labelled(YOU)[own]} {most} times. " if lopsided else ""
        words += f"Best play is {mix_words(decision.labelled(YOU), decision.plan(YOU).mix)}, at random."
        return Verdict(correct=not lopsided and 2 * self._called <= count, explanation=words)


class SavedRun(Stored):
    """It holds the seed, so it must never reach the player."""

    id: str
    player: str
    lesson: str
    seed: Hex
    steps: tuple[str, ...] = ()
    taken: tuple[str, ...] = Field(default=(), exclude=True)
    """Unused, and accepted only so that older saves open."""


class Run:
    """`rings` has a fight for each part. `keep` is given the run whenever it is saved."""

    def __init__(
        self, lesson: Lesson, rings: Sequence[Ring], record: SavedRun, keep: Callable[["Run"], None]
    ) -> None:
        """If the lesson has changed since `record`, it goes on from the first step that no longer fits."""
        self.id, self.lesson, self.player = record.id, lesson, record.player
        self._rings, self._record, self._keep = rings, record, keep
        self.parts: list[Sparring] = []
        self.missed: list[Question] = []
        """The missed questions that make sense outside the lesson, to be asked again."""
        self.over = False
        self._steps: list[str] = []
        self._begin()
        for step in record.steps:
            try:
                self.step(step)
            except PlayError:
                break

    @property
    def now(self) -> Sparring:
        return self.parts[-1]

    @property
    def result(self) -> LessonResult:
        verdicts = [each for part in self.parts for each in part.verdicts]
        mixing = [each for part in self.parts if part.part.goal == "unread" for each in part.verdicts]
        guessed = not all(each.correct for each in mixing)
        return LessonResult(
            right=sum(each.correct for each in verdicts), marked=len(verdicts), guessed=guessed
        )

    @property
    def played_out(self) -> bool:
        """Whether the last move has been made, even if its mark is still being read."""
        return len(self.parts) == len(self._rings) and self.now.question is None

    def step(self, words: str) -> None:
        """An option of the waiting question or, if none waits, `NEXT`."""
        if self.over:
            raise PlayError("The lesson is over.")
        now = self.now
        if question := now.question:
            now.answer(option := pick(words, question.options))
            words = question.options[option]
            if now.latest and not now.latest.correct and now.part.exchanges == 1:
                self.missed.append(now.on_its_own(question))
        elif words != NEXT:
            raise PlayError("This part is over. Go on to the next.")
        elif self.played_out:
            self.over = True
        else:
            self._begin()
        self._steps.append(words)

    def record(self) -> SavedRun:
        return self._record.model_copy(update={"steps": tuple(self._steps)})

    def save(self) -> None:
        self._keep(self)

    def _begin(self) -> None:
        number = len(self.parts)
        seed = int(self._record.seed, 16) * len(self._rings) + number
        self.parts.append(Sparring(self.lesson.parts[number], self._rings[number], seed))
