"""`yomi game`: solve any two-player matrix game exactly."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from rich.cells import cell_len
from rich.text import Text

from solver import GameError, GameTooLargeError, NormalForm
from solver.matrix.bounded_rationality import MAX_LEVEL
from trainer.game import Side
from yomi.advice.habits import DEFAULT_RISK, HabitReplies
from yomi.cli.answer_view import show_reply
from yomi.cli.options import UsualFirst, json_option, risk_option, side_option
from yomi.cli.screen import SIDE_STYLES, bullets, console, grid, mix_bars, print_json, say, text, warn
from yomi.core.d20 import table_line
from yomi.core.mix_text import read_exact_mix, write_mix
from yomi.errors import InputError, TooLargeError
from yomi.matrix.files import export_format, read_game, write_game
from yomi.matrix.imperfect_play import (
    Habits,
    ImperfectPlay,
    MixRating,
    floats,
    level_play,
    noisy_play,
    plot_learning,
    rate_mix,
    reply_in_game,
)
from yomi.matrix.report import GameReport, mix_words, report_game, short, spoken
from yomi.storage.plots import plot_format

Answer = MixRating | HabitReplies | ImperfectPlay

_MOST_SHOWN = 20
_MOST_ROLLED = 10
"""A d20 is too coarse for a mix of more actions."""
_FILE = click.Path(path_type=Path, readable=False)


@click.command("game", cls=UsualFirst, usual="--one --against --plot")
@click.argument("file", type=_FILE)
@click.option("--one", is_flag=True, help="Find one equilibrium only, however large the game.")
@side_option("--as", "side", "a", "The player you are: a picks a row and b a column.")
@click.option("--mix", metavar="MIX", help='Rate your own mix, such as "rock 50, paper 50".')
@click.option("--against", metavar="MIX", help="Find the best and the safe reply to the other's habit.")
@risk_option(f"The most the safe reply may lose.  [default: {DEFAULT_RISK}]")
@click.option(
    "--precision",
    type=click.FloatRange(min=0),
    metavar="P",
    help="Show noisy play (quantal response): 0 is random, and higher is sharper.",
)
@click.option(
    "--level",
    type=click.IntRange(0, MAX_LEVEL),
    metavar="K",
    help="Show play that thinks K steps ahead of --mix and --against, or of random play.",
)
@click.option("--plot", type=_FILE, metavar="FILE", help="Plot how learners would play (.png, .svg, .pdf).")
@click.option("--export", type=_FILE, metavar="FILE", help="Write the game as .nfg or .csv.")
@json_option
def command(
    file: Path,
    one: bool,
    side: Side,
    mix: str | None,
    against: str | None,
    risk: float | None,
    precision: float | None,
    level: int | None,
    plot: Path | None,
    export: Path | None,
    as_json: bool,
) -> None:
    """Solve any two-player matrix game exactly.

    FILE is a table (CSV, a workbook, Markdown or a wiki's) or a Gambit .nfg or .gbt file. Each cell holds the
    row player's payoff or win rate, or a pair such as (3, -1) for both players.
    """
    if risk is not None and against is None:
        raise InputError("limits the reply to a habit. Give the habit with --against.", "--risk")
    if plot:
        plot_format(plot)
    if export:
        export_format(export)
    game = read_game(file)
    habits = {
        owner: read_exact_mix(written, game.actions[owner], option)
        for owner, written, option in ((side, mix, "--mix"), (side.other, against, "--against"))
        if written is not None
    }
    try:
        report = report_game(game, complete=not one)
        answers = _what_if(game, side, habits, DEFAULT_RISK if risk is None else risk, precision, level)
        if plot:
            plot_learning(plot, game, habits)
    except GameTooLargeError as error:
        raise TooLargeError(f"{error.problem} Add --one to find one equilibrium.", str(file)) from None
    except GameError as error:
        raise InputError(str(error), str(file)) from None
    if export:
        write_game(export, game)
    if as_json:
        print_json(report.to_json() | {key: answer.to_json() for key, answer in answers.items()})
    else:
        _show(report, answers.values())
    for written in filter(None, (plot, export)):
        warn(f"Wrote {written}.")


def _what_if(
    game: NormalForm, side: Side, habits: Habits, risk: float, precision: float | None, level: int | None
) -> dict[str, Answer]:
    """The answers that were asked for, under their JSON keys."""
    answers: dict[str, Answer] = {}
    if side in habits:
        answers["mix"] = rate_mix(game, side, habits[side])
    if side.other in habits:
        answers["against"] = reply_in_game(game, side, habits[side.other], risk)
    if precision is not None:
        answers["quantal"] = noisy_play(game, precision)
    if level is not None:
        answers["level_k"] = level_play(game, level, habits)
    return answers


def _show(report: GameReport, answers: Iterable[Answer]) -> None:
    game = report.game
    say(game.title, style="bold")
    _show_lead(report)
    if notes := list(report.notes()):
        say("", bullets(notes))
    say("", report.kind())
    _show_payoffs(game)
    _show_equilibria(report)
    for answer in answers:
        say()
        if isinstance(answer, HabitReplies):
            show_reply(answer, game.players)
        elif isinstance(answer, MixRating):
            say(answer.summary())
        else:
            say(answer.heading, style="bold")
            _show_bars(game, (answer.profile.row, answer.profile.column))


def _show_lead(report: GameReport) -> None:
    """A mix for each player, commonest action first; just one if they agree, as in a match-up chart."""
    game, names, mixes = report.game, [], []
    for side, mix in zip(Side, (report.lead.row, report.lead.column), strict=True):
        ranked = sorted(zip(spoken(game, side), floats(mix), strict=True), key=lambda each: -each[1])
        names.append([name for name, share in ranked if share])
        mixes.append([share for _, share in ranked if share])
    written = list(map(write_mix, names, mixes))
    rows: list[tuple[str | Text, str | Text]] = []
    for side in list(Side)[: len(set(written))]:
        player = game.players[side] if len(set(written)) > 1 else "Both"
        rows.append((text(player, SIDE_STYLES[side]), text(written[side], "bold")))
        if 1 < len(mixes[side]) <= _MOST_ROLLED:
            rows.append(("", text(f"d20: {table_line(names[side], mixes[side])}", "dim")))
    say(grid(rows), report.verdict())


def _show_payoffs(game: NormalForm) -> None:
    single = game.constant_sum is not None
    table = [["", *game.actions[1]]]
    for name, a, b in zip(game.actions[0], game.a, game.b, strict=True):
        cells = (short(x) if single else f"{short(x)}, {short(y)}" for x, y in zip(a, b, strict=True))
        table.append([name, *cells])
    width = sum(max(map(cell_len, column)) + 2 for column in zip(*table, strict=True))
    if width > console().width or len(table) > _MOST_SHOWN + 1:
        say("The payoffs do not fit on the screen; --json lists them.", "")
    else:
        say(f"Payoffs to {game.players[0] if single else ', then '.join(game.players)}", style="bold")
        say(grid(table[1:], table[0]), "")


def _show_equilibria(report: GameReport) -> None:
    game, found = report.game, report.equilibria
    if len(found) == 1 and not 2 < sum(map(bool, (*found[0].row, *found[0].column))) <= _MOST_ROLLED:
        say(f"{report.headline()}. --json has it in exact fractions.")
        return
    say(report.headline(), style="bold")
    rows = [
        (
            "" if side else f"{number}.",
            text(game.players[side], SIDE_STYLES[side]),
            mix_words(spoken(game, side), mix),
            f"scores {short(score)}",
        )
        for number, e in enumerate(found[:_MOST_SHOWN], 1)
        for side, mix, score in zip(Side, (e.row, e.column), report.scores(e), strict=True)
    ]
    say(grid(row[len(found) == 1 :] for row in rows))
    if len(found) > _MOST_SHOWN:
        say(f"And {len(found) - _MOST_SHOWN:,} more; --json lists them all.")


def _show_bars(game: NormalForm, mixes: Sequence[Iterable[float]]) -> None:
    for side, mix in zip(Side, mixes, strict=True):
        say(f"{game.players[side]}, with faces on a d20", style=SIDE_STYLES[side])
        say(mix_bars(spoken(game, side), mix, SIDE_STYLES[side]))
