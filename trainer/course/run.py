"""One player's way through a lesson. It is its seed and its steps, so it can be saved and played again."""

from collections.abc import Callable, Sequence

from pydantic import Field

from trainer.arena import pick
from trainer.course.lesson import Lesson, Result
from trainer.course.sparring import Ring, Sparring
from trainer.drills.question import Question
from trainer.errors import PlayError
from trainer.stored import Hex, Stored

NEXT = "next"
"""The step that leaves a finished part."""


class SavedRun(Stored):
    """It holds the seed, so it must never reach the player."""

    id: str
    player: str
    lesson: str
    seed: Hex
    steps: tuple[str, ...] = ()
    taken: tuple[str, ...] = Field(default=(), exclude=True)
    """Earlier saves have it."""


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
        """Those that make sense on their own, to be asked again."""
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
    def result(self) -> Result:
        verdicts = [each for part in self.parts for each in part.verdicts]
        mixing = [each for part in self.parts if part.part.goal == "unread" for each in part.verdicts]
        guessed = not all(each.correct for each in mixing)
        return Result(right=sum(each.correct for each in verdicts), marked=len(verdicts), guessed=guessed)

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
