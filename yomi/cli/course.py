"""The course, played in a terminal."""

from typing import Any

from trainer.course.run import NEXT, Run
from yomi.app import course
from yomi.app.train import Training
from yomi.cli.choosing import goes_on
from yomi.cli.keys import Keyboard, Pipe
from yomi.cli.practice_view import Screen
from yomi.cli.quizzing import ask, show_mark
from yomi.cli.screen import progress_bar, scene_view


def play_course(training: Training, number: int | None, source: Keyboard | Pipe, screen: Screen) -> Any:
    """From lesson `number`, or the first not yet passed. A pipe plays one. Returns the results as JSON."""
    asked, results = training.request, []
    known = None if asked.guest else training.player
    if number is None:
        for each in course.syllabus(known):
            screen.say(f"{each.number}. {each.title}{f' ({each.best})' if each.best else ''}", style="dim")
        screen.say()
        number = course.next_lesson(known) or 1
    while True:
        with progress_bar() as progress:
            run = course.begin(training.player, number, progress, asked.seed, asked.guest)
        ending = _play(run, source, screen)
        passed = bool(ending and ending.passed)
        results.append(
            {"number": number, "title": run.lesson.title, **run.result.model_dump(), "passed": passed}
        )
        if ending is None or isinstance(source, Pipe) or (passed and not ending.following):
            break
        number += passed
        if not goes_on(source, screen, f"lesson {number}" if passed else "another try"):
            break
    return {"player": training.player, "lessons": results}


def _play(run: Run, source: Keyboard | Pipe, screen: Screen) -> course.Ending | None:
    shown = course.lesson_view(run)
    screen.say(f"Lesson {shown.number}: {shown.title}. Player: {run.player}", style="bold")
    brief = ""
    while not shown.ending:
        if question := run.now.question:
            if question.text == brief and shown.stage.asking.text:
                question = question.model_copy(update={"text": f"{shown.stage.asking.text}."})
            brief = shown.brief
            if shown.stage.asking.kind == "move":
                screen.say(scene_view(shown.scene))
            if not ask(question, lambda words: run.step(str(words)), source, screen):
                return None
            run.save()
            shown = course.lesson_view(run)
            cards = " ".join(
                f"{hand.name}: {hand.label}." for hand in shown.stage.hands if not question.shuffles
            )
            screen.say(*filter(None, (cards, *shown.stage.lines)))
            if shown.mark:
                show_mark(shown.mark.correct, screen, shown.mark.words)
            else:
                screen.say()
        elif run.played_out or goes_on(source, screen, "the next part"):
            run.step(NEXT)
            shown = course.lesson_view(run)
        else:
            return None
    screen.say(shown.ending.headline, style="bold")
    screen.say(shown.ending.moral, "")
    if shown.ending.passed and not shown.ending.following:
        screen.say("Now meet your rivals: yomi train ladder")
    return shown.ending
