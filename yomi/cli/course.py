"""The course, played in a terminal."""

from typing import Any

from trainer.course.run import NEXT
from yomi.app import course
from yomi.app.bouts import Training
from yomi.cli.keyboard import Keyboard, Pipe
from yomi.cli.prompts import ask, goes_on, show_mark
from yomi.cli.screen import progress_bar, scene_view
from yomi.cli.training_view import Screen
from yomi.core.progress import Progress
from yomi.play.orders import Respond


def play_course(training: Training, number: int | None, source: Keyboard | Pipe, screen: Screen) -> Any:
    """From lesson `number`, or the first not yet passed. A pipe plays one. Returns the results as JSON."""
    asked, results = training.request, []
    known = None if asked.guest else training.player
    if number is None:
        for each in course.syllabus(known):
            screen.say(f"{each.number}. {each.title}{each.standing and f' ({each.standing})'}", style="dim")
        screen.say()
        number = course.next_lesson(known) or 1
    while True:
        with progress_bar() as progress:
            session = _open(training, number, progress)
        ending, run = _play(session, source, screen), session.play
        passed = bool(ending and ending.passed)
        results.append(
            {
                "number": number,
                "title": run.lesson.title,
                **run.result.model_dump(exclude={"guessed"}),
                "passed": passed,
            }
        )
        if ending is None or isinstance(source, Pipe) or (passed and not ending.following):
            break
        number += passed
        if not goes_on(source, screen, f"lesson {number}" if passed else "another try"):
            break
    return {"player": training.player, "lessons": results}


def _open(training: Training, number: int, progress: Progress) -> course.KeptLesson:
    """A seeded lesson, or a guest's, starts afresh every time."""
    asked = training.request
    if asked.seed is None and not asked.guest:
        return course.KeptLesson.start(training.player, number, progress)
    return course.KeptLesson.unfiled(course.begin(training.player, number, progress, asked.seed, asked.guest))


def _play(session: course.KeptLesson, source: Keyboard | Pipe, screen: Screen) -> course.LessonEnding | None:
    run = session.play
    shown = course.lesson_view(run)
    screen.say(f"Lesson {shown.number}: {shown.title}. Player: {run.player}", style="bold")
    if session.record.record.steps:
        screen.say("Carrying on from where you left it.", style="dim")
    brief = ""
    while not shown.ending:
        if question := run.now.question:
            if question.text == brief and shown.stage.asking.text:
                question = question.model_copy(update={"text": f"{shown.stage.asking.text}."})
            brief = shown.brief
            if shown.stage.asking.kind == "move":
                screen.say(scene_view(shown.scene))
            if not ask(question, session, source, screen):
                return None
            shown = course.lesson_view(run)
            cards = " ".join(
                f"{hand.name}: {hand.label}." for hand in shown.stage.hands if not question.shuffles
            )
            screen.say(*filter(None, (cards, *shown.stage.lines)))
            if shown.mark:
                show_mark(shown.mark.correct, screen, shown.mark.words)
            else:
                screen.say()
        elif run.played_out or not brief or goes_on(source, screen, "the next part"):
            session.take(session.order(Respond(answer=NEXT)))
            shown = course.lesson_view(run)
        else:
            return None
    screen.say(shown.ending.headline, style="bold")
    screen.say(shown.ending.moral, "")
    if shown.ending.passed and not shown.ending.following:
        screen.say("Now meet your rivals: yomi train ladder")
    return shown.ending
