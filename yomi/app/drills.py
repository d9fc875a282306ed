"""Drills, as the terminal and the page ask for them, and as they are kept on disk between answers."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, Self

from trainer.arena import Arena
from trainer.drills.drill import KINDS, QUESTIONS, Drill, SavedDrill, from_bouts, in_turns, kinds_in
from trainer.drills.generators import Teller, spots
from trainer.drills.question import Question
from trainer.errors import PlayError
from trainer.history import History
from trainer.wording import listed
from yomi.app import profiles
from yomi.app.bouts import GONE, KEPT, Kept, KeptFile, Training, TrainRequest, kept_arena
from yomi.core.progress import Progress
from yomi.errors import InputError
from yomi.play.arenas import fight_of, open_history
from yomi.play.orders import Command, Respond
from yomi.play.session import News
from yomi.storage.saves import Store


def new_drill(training: Training, arena: Arena, kinds: Sequence[str] = (), count: int = QUESTIONS) -> Drill:
    """Without `kinds`, a little of each; but past mistakes would make a seeded drill vary.

    It is empty only if past mistakes alone are asked for, and none is waiting.
    """
    kinds = kinds or [kind for kind in KINDS if kind != "mistake" or training.request.seed is None]
    setup, only_mistakes = training.setup(remembers=True), set(kinds) == {"mistake"}
    rng = setup.generator(0)
    found = [] if only_mistakes else spots(arena, setup.side, rng, _teller(arena))
    made = in_turns(kinds, count, found, _retries(training.history, training.player), rng)
    if not made and not only_mistakes:
        offered = [f"{KINDS[kind]} ({kind})" for kind in kinds_in(found, rng)]
        mend = f"It has: {listed(offered)}." if offered else "Try another game."
        raise InputError(f"This game has no such question. {mend}", key="kind")
    title = "Past mistakes" if only_mistakes else arena.game.title  # They come from any game.
    return drill_of(training, title, [each.dealt(rng) for each in made])


def drill_of(training: Training, title: str, questions: Sequence[Question]) -> Drill:
    note = profiles.noter(training.player) if training.history else None
    return Drill(title, questions, training.setup(remembers=True), training.history, note)


def _teller(arena: Arena) -> Teller | None:
    fight = fight_of(arena)
    return fight.scenario.ruleset.coach(fight) if fight else None


def _retries(history: History | None, player: str) -> Iterator[Question]:
    """All that is still to be fixed, due or not: mistakes from bouts and missed questions.

    Those that have waited longest come first, so that a few which keep being missed hold up no others.
    """
    if history:
        asked = {identity: place for place, identity in enumerate(profiles.profile_of(player).cards)}
        waiting = (*from_bouts(history, player), *profiles.missed(player))
        yield from sorted(waiting, key=lambda each: asked.get(each.identity, -1))


class DrillFile(KeptFile):
    """Only format 1 has a `scenario`, from which it makes its questions again."""

    format: Literal[1, 2] = 2  # type: ignore[assignment]
    record: SavedDrill
    day: date | None = None
    """If it is a daily set."""


class KeptDrill(Kept[Drill]):
    STORE = Store("drill", "page/drills", DrillFile, GONE, KEPT)
    record: DrillFile

    @classmethod
    def start(
        cls, request: TrainRequest, scenario: str | None, kinds: Sequence[str], progress: Progress
    ) -> Self:
        drill = new_drill(Training(request), kept_arena(scenario, request, progress), kinds)
        if not drill.questions:
            raise InputError(drill.summary, key="kind")
        return cls.keeping(drill)

    @classmethod
    def _resumed(cls, file: DrillFile, progress: Progress) -> Drill:
        record, history = file.record, open_history()
        if record.questions is None:
            arena = kept_arena(file.scenario, record.setup, progress)
            record = record.with_questions(arena, history, _teller(arena))
        return Drill.resume(record, history, profiles.noter(record.player))

    def _play(self, command: Command) -> tuple[DrillFile, News]:
        if not isinstance(command, Respond):
            raise PlayError("A drill takes only answers.")
        self.play.answer(command.answer if command.shares is None else command.shares, save=False)
        return self._recorded(), ()

    def _pass_on(self) -> None:
        self.play.save()
        if (day := self.record.day) and not self.play.question:
            profiles.update(self.play.setup.player, lambda old: {"days": tuple(sorted({*old.days, day}))})
