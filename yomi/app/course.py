"""The course: its lessons' files and fights, a player's place in it, and a lesson as it is shown."""

import secrets
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Self

from trainer.course.lesson import Lesson, LessonPart, LessonStatus
from trainer.course.run import FOE, Ring, Run, SavedRun
from trainer.errors import PlayError
from trainer.match.view import view
from yomi.app import profiles
from yomi.app.bouts import GONE, KEPT, Kept, KeptFile
from yomi.core.d20 import face_counts
from yomi.core.progress import Progress
from yomi.core.protocol import Scenario, scenario_type
from yomi.core.scene import Scene
from yomi.errors import InputError
from yomi.play.arenas import fight_arena, fight_of, player_name
from yomi.play.orders import Command, Respond
from yomi.play.session import News
from yomi.play.stage import Asking, Button, Stage, stage
from yomi.storage.home import bundled_folder
from yomi.storage.saves import MissingError, Store


@dataclass(frozen=True)
class AnswerMark:
    correct: bool
    answer: str
    words: str


@dataclass(frozen=True)
class LessonEnding:
    passed: bool
    headline: str
    moral: str
    following: LessonStatus | None


@dataclass(frozen=True)
class LessonView:
    title: str
    player: str
    number: int
    part: int
    parts: int
    brief: str
    """What to do now. Empty once the part has been played."""
    seen: str
    """The foe's moves so far, where there is a habit to find."""
    mark: AnswerMark | None
    stakes: tuple[tuple[str, str], ...]
    scene: Scene
    stage: Stage
    ending: LessonEnding | None


@cache
def lessons() -> tuple[Lesson, ...]:
    """The course's lessons, in order. Each file's name has its number and its key."""
    return tuple(
        Lesson(key=path.stem.partition("-")[2], **tomllib.loads(path.read_text("utf-8")))
        for path in sorted((bundled_folder() / "lessons").glob("*.toml"))
    )


def stranger() -> Scenario:
    """The fight of the lesson on hidden scores, for a bout against a foe whose ties are new each time."""
    (fight,) = (each.fight for each in lessons() if each.key == "stranger")
    return scenario_type(fight["system"]).read(fight)


def ring(lesson: Lesson, part: LessonPart, progress: Progress) -> Ring:
    scenario = scenario_type(lesson.fight["system"]).read(lesson.fight).changed(part.changes)
    fight = scenario.solve(progress)
    return Ring(fight_arena(fight), scenario.ruleset.coach(fight), face_counts)


def syllabus(player: str | None) -> list[LessonStatus]:
    """Each lesson with the player's standing in it. None is a guest, who has passed nothing."""
    profile = profiles.profile_of(player) if player else profiles.PlayerProfile(name="")
    listed = []
    for number, lesson in enumerate(lessons(), 1):
        best, underway = profile.lessons.get(lesson.key), lesson.key in profile.underway
        listed.append(
            LessonStatus(
                number, lesson.title, bool(best and best.passed), best.words if best else "", underway
            )
        )
    return listed


def next_lesson(player: str | None) -> int | None:
    return next((each.number for each in syllabus(player) if not each.passed), None)


def begin(player: str, number: int, progress: Progress, seed: int | None = None, guest: bool = False) -> Run:
    seed = secrets.randbits(128) if seed is None else seed
    name, key = secrets.token_hex(12), _numbered(number).key
    return _run(SavedRun(id=name, player=player_name(player), lesson=key, seed=hex(seed)), progress, guest)


def _numbered(number: int) -> Lesson:
    if not 1 <= number <= len(lessons()):
        raise InputError(f"has lessons 1 to {len(lessons())}. Pick one of those.", "--course")
    return lessons()[number - 1]


def _run(record: SavedRun, progress: Progress, guest: bool = False) -> Run:
    lesson = next((each for each in lessons() if each.key == record.lesson), None)
    if lesson is None:
        raise InputError("That lesson is no longer in the course. Start another.")
    rings = [ring(lesson, part, progress) for part in lesson.parts]
    return Run(lesson, rings, record, (lambda run: None) if guest else _keep)


def _keep(run: Run) -> None:
    for number, question in enumerate(run.missed):
        profiles.noter(run.player)(f"{run.id}/{number}", question, False)

    key, name = run.lesson.key, run.id

    def with_result(profile: profiles.PlayerProfile) -> dict[str, object]:
        best = max(profile.lessons.get(key, run.result), run.result, key=lambda each: each.rank)
        others = {lesson: each for lesson, each in profile.underway.items() if each != name}
        return {"lessons": profile.lessons | {key: best}, "underway": others}

    if run.played_out:
        profiles.update(run.player, with_result)


def lesson_view(run: Run) -> LessonView:
    now, number = run.now, lessons().index(run.lesson) + 1
    match, question, part = now.match, now.question, now.part
    told = (now.latest.explanation if now.latest else "", "" if question else part.why)
    mark = AnswerMark(now.latest.correct, now.answered, " ".join(filter(None, told))) if now.latest else None
    asked = Asking("over", "")
    if question:
        choosing = match.prompt().kind == "choice"
        count = f"Exchange {len(now.moves) + 1} of {part.exchanges}"
        text = "" if choosing else count if part.exchanges > 1 else "Your move"
        buttons = tuple(Button(option, option) for option in question.options)
        asked = Asking("choice" if choosing else "move", text, buttons, ranked=choosing)
    opening = "Their move is chosen. Make yours to turn the card over."
    shown = stage(view(match), ("You", match.game.names[FOE]), FOE, asked, now.news, opening)
    fight = fight_of(match.arena)
    assert fight
    return LessonView(
        run.lesson.title,
        run.player,
        number,
        len(run.parts),
        len(run.lesson.parts),
        question.text if question else "",
        ", ".join(move.labels[FOE] for move in now.moves if question and part.unmarked),
        mark,
        question.stakes if question else (),
        fight.scene(match.state),
        shown,
        _ending(run, number) if run.over else None,
    )


def _ending(run: Run, number: int) -> LessonEnding:
    result = run.result
    headline = f"{'Passed' if result.passed else 'Not yet'}: {result.right} of {result.marked} right."
    if result.guessed:
        headline = "Not yet: you were too easy to guess."
    return LessonEnding(result.passed, headline, run.lesson.moral, next(iter(syllabus(None)[number:]), None))


class LessonFile(KeptFile):
    record: SavedRun


class KeptLesson(Kept[Run]):
    STORE = Store("lesson", "page/lessons", LessonFile, GONE, KEPT)

    @classmethod
    def start(cls, player: str, number: int, progress: Progress) -> Self:
        """A lesson that was left halfway is carried on."""
        if name := profiles.profile_of(player).underway.get(_numbered(number).key):
            with suppress(MissingError):
                if not (kept := cls.open(name, progress)).play.played_out:
                    return kept
        return cls.keeping(begin(player, number, progress))

    @classmethod
    def _resumed(cls, file: LessonFile, progress: Progress) -> Run:
        return _run(file.record, progress)

    def _play(self, command: Command) -> tuple[LessonFile, News]:
        if not isinstance(command, Respond):
            raise PlayError("A lesson takes only answers.")
        self.play.step(command.answer)
        return self._recorded(), ()

    def _pass_on(self) -> None:
        (run := self.play).save()
        if self.id and self.record.record.steps and not run.played_out:
            profiles.update(run.player, lambda old: {"underway": old.underway | {run.lesson.key: self.id}})
