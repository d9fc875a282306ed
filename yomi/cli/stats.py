"""`yomi stats`: how a player's three scores have changed, and what still gives them away."""

from dataclasses import asdict
from pathlib import Path

import click

from trainer.bouts.setup import DEFAULT_PLAYER
from trainer.stats import Progress, Stats
from trainer.wording import capital, listed
from yomi.app.stats import bouts_csv, numbered_replay, player_stats, players_on_record, plot_progress
from yomi.cli.keyboard import player_input
from yomi.cli.options import json_option, refuse_options
from yomi.cli.review_view import ratings_view, show_replay
from yomi.cli.screen import print_json, say, warn
from yomi.cli.training_view import Screen, figures, labelled, tells_line
from yomi.core.text import printable
from yomi.errors import InputError
from yomi.storage.home import write_file
from yomi.storage.plots import plot_format

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


@click.command("stats")
@click.option(
    "--player", metavar="NAME", envvar="YOMI_PLAYER", help="Whose progress to show.  [default: everyone's]"
)
@click.option("--plot", type=_FILE, metavar="FILE", help="Draw one player's progress: .png, .svg or .pdf.")
@click.option("--csv", "sheet", type=_FILE, metavar="FILE", help="Write a row for each bout to a .csv file.")
@click.option(
    "--replay",
    type=int,
    is_flag=False,
    flag_value=-1,
    metavar="[N]",
    help="Step through the latest bout, or the Nth. -2 is the one before the latest.",
)
@click.option("--rename", metavar="NAME", help="Give the --player this name, in all that is kept.")
@click.option("--forget", is_flag=True, help="Delete all that is kept of the --player, after asking.")
@json_option
def command(
    player: str | None,
    plot: Path | None,
    sheet: Path | None,
    replay: int | None,
    rename: str | None,
    forget: bool,
    as_json: bool,
) -> None:
    """Show a player's ratings, progress and tells."""
    if rename is not None or forget:
        refuse_options(
            {"plot", "sheet", "replay", "as_json", *(("rename",) if forget else ())},
            "does not go with renaming or forgetting a player. Leave it out.",
        )
        _change(player, rename)
        return
    if replay is not None:
        if plot or sheet:
            raise InputError("shows one bout. Leave out --plot and --csv.", "--replay")
        _replay(players_on_record(player), replay, as_json)
        return
    if plot:
        plot_format(plot)
    if sheet and sheet.suffix.lower() != ".csv":
        raise InputError("is not the name of a spreadsheet. End it with .csv.", str(sheet))
    names = players_on_record(player)
    if plot and len(names) > 1:
        raise InputError(f"draws one player. Add --player with one of: {listed(names, 'or')}.", "--plot")
    players = list(map(player_stats, names))
    if plot:
        if not (players and players[0].bouts):
            raise InputError("has no bouts to draw yet. Play one with `yomi train rps`.", "--plot")
        plot_progress(plot, players[0])
    if sheet:
        write_file(sheet, bouts_csv(players))
    if as_json:
        print_json({"players": [each.to_json() for each in players]})
    else:
        _show(players)
    for path in filter(None, (plot, sheet)):
        warn(f"Wrote {path}")


def _change(player: str | None, to: str | None) -> None:
    """Without a new name, they are forgotten."""
    from yomi.app import players

    if player is None:
        raise InputError("is needed, to say whom you mean.", "--player")
    name = players.known_player(player)
    if to is not None:
        try:
            say(f"{name} is now {players.rename(name, to)}.")
        except InputError as error:
            raise InputError(error.problem, "--rename") from None
        return
    click.confirm(f"Delete {printable(name)}'s bouts, course and progress for good?", abort=True)
    players.forget(name)
    say(f"{name} is forgotten.")


def _replay(names: list[str], number: int, as_json: bool) -> None:
    if len(names) > 1:
        raise InputError(f"shows one player. Add --player with one of: {listed(names, 'or')}.", "--replay")
    found = numbered_replay(names[0] if names else DEFAULT_PLAYER, number)
    if as_json:
        print_json(asdict(found))
        return
    screen = Screen()
    screen.say(f"{found.heading}: {found.player}, {found.started[:10]}", style="bold")
    with player_input() as source:
        show_replay(found.frames, source, screen)
    screen.say("", *filter(None, (found.note, *found.lessons)))


def _show(players: list[Stats]) -> None:
    screen = Screen()
    if not players:
        screen.say("Nobody has played yet. Start with: yomi drill --course")
    for number, player in enumerate(players):
        if number:
            screen.say()
        screen.say(f"Player: {player.player}", style="bold")
        if any(rating.points for rating in player.ratings):
            screen.say(ratings_view(player.ratings, player.rungs))
        if player.course_sentences:
            screen.say(labelled([("The course", "\n".join(player.course_sentences))]))
        elif not (player.games or player.drill_sentences):
            screen.say("Nothing played yet. Start with: yomi drill --course")
        for game in player.games:
            screen.say()
            _show_game(game, screen)
        if player.drill_sentences:
            screen.say("", *player.drill_sentences)


def _show_game(game: Progress, screen: Screen) -> None:
    screen.say(capital(game.heading), style="bold")
    screen.say(labelled([*game.lines, *([tells_line(game.tells)] if game.scores.exchanges else [])]))
    if len(periods := game.periods()) > 1:
        rows = [
            (
                f"{run.first}-{run.last}" if run.last > run.first else str(run.first),
                run.started[:10],
                f"{run.mistake_rate:.0%}",
                *("-" if rate is None else f"{rate:+z.0%}" for rate in (run.read_edge, run.reading_rate)),
            )
            for run in periods
        ]
        screen.say("", figures([("bouts", "from", "mistakes", "being read", "reading"), *rows]))
        if game.trend:
            screen.say(game.trend)
