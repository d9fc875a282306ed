"""`yomi drill`: the course, the daily set, and short questions on any game."""

import click

from trainer.drills.drill import KINDS, MAX_QUESTIONS, QUESTIONS
from trainer.game import Side
from yomi.app import daily
from yomi.app.bouts import TrainRequest
from yomi.app.drills import KeptDrill, new_drill
from yomi.cli.course import play_course
from yomi.cli.keyboard import Keyboard, Pipe, player_input
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options, seed_option
from yomi.cli.prompts import ask, goes_on, show_mark
from yomi.cli.screen import print_json, progress_bar
from yomi.cli.training_options import (
    as_option,
    begin_training,
    open_arena,
    player_option,
    save_option,
)
from yomi.cli.training_view import Screen, figures, labelled
from yomi.errors import InputError, StorageError

_KINDS = "\b\nKinds of question:\n" + "\n".join(f"  {name:8} {words}" for name, words in KINDS.items())
_OF_A_GAME = ("source", "a", "b", "terrain", "settings", "side", "kinds", "count")


@click.command("drill", epilog=_KINDS, cls=UsualFirst, usual="--course --daily --player")
@click.option(
    "--course",
    "lesson",
    is_flag=False,
    flag_value=0,
    type=int,
    metavar="[N]",
    help="Play the course, from your next lesson or from lesson N.",
)
@click.option(
    "--daily", "is_daily", is_flag=True, help="Five minutes of questions, with those that are due again."
)
@scenario_options
@as_option
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(list(KINDS), case_sensitive=False),
    metavar="KIND",
    multiple=True,
    help="Ask only this kind of question; see below. May be repeated.",
)
@click.option(
    "--questions",
    "count",
    type=click.IntRange(1, MAX_QUESTIONS),
    default=QUESTIONS,
    metavar="N",
    show_default=True,
    help="How many to ask.",
)
@player_option
@seed_option
@save_option
@json_option
def command(
    request: Request,
    lesson: int | None,
    is_daily: bool,
    side: Side,
    kinds: tuple[str, ...],
    count: int,
    player: str,
    seed: int | None,
    guest: bool,
    as_json: bool,
) -> None:
    """Take the course, or answer short questions.

    SCENARIO is a fight such as `ledge`, `rps` for rock-paper-scissors with changing stakes (the default), or
    a zero-sum matrix in a .csv or .nfg file. Your past mistakes come from every game that you have played.
    """
    _check_flags(lesson is not None, is_daily)
    training = begin_training(TrainRequest(player, side, seed=seed, guest=guest))
    if lesson is not None:
        with player_input() as source:
            results = play_course(training, lesson or None, source, Screen(source, as_json))
        if as_json:
            print_json(results)
        return
    with progress_bar() as progress:
        if not is_daily:
            session = KeptDrill.unfiled(
                new_drill(training, open_arena(request, training, progress), kinds, count)
            )
        elif guest:
            session = KeptDrill.unfiled(daily.fresh_set(training, progress))
        else:
            session = daily.todays_set(training, progress)
    with player_input() as source:
        screen, drill = Screen(source, as_json), session.play
        _play(session, source, screen)
        if session.record.day and not drill.question:
            screen.say(daily.standing(training.player).words)
    if as_json:
        print_json(drill.to_json())
    if drill.unsaved:
        raise StorageError(f"Some answers were not saved. {drill.unsaved}")


def _check_flags(is_course: bool, is_daily: bool) -> None:
    origin = click.get_current_context().get_parameter_source
    if is_course and is_daily:
        raise InputError("cannot go with --course. Leave one out.", "--daily")
    if (is_course or is_daily) and any(
        origin(name) is click.core.ParameterSource.COMMANDLINE for name in _OF_A_GAME
    ):
        problem = "picks its own fights and questions. Leave out the scenario, --as, --kind and --questions."
        raise InputError(problem, "--daily" if is_daily else "--course")


def _play(session: KeptDrill, source: Keyboard | Pipe, screen: Screen) -> None:
    drill = session.play
    screen.say(f"{drill.title}. Player: {drill.setup.player}", style="dim")
    stakes: tuple[tuple[str, str], ...] = ()
    while question := drill.question:
        number = f"Question {len(drill.verdicts) + 1} of {len(drill.questions)}"
        screen.say(f"{number}, which you missed before" if question.again else number, style="bold")
        for part in filter(None, (question.setting, question.picture)):
            screen.say(part)
        if question.stakes and question.stakes != stakes:
            screen.say(labelled(question.stakes))
        elif question.table and not question.stakes:
            screen.say(figures(question.table))
        stakes = question.stakes
        if not ask(question, session, source, screen):
            break
        verdict = drill.verdicts[-1]
        show_mark(verdict.correct, screen, verdict.explanation, "" if verdict.correct else question.advice)
        if drill.question and not goes_on(source, screen, "the next question"):
            break
    screen.say(drill.summary, style="bold")
