"""`yomi table`: run a live fight."""

from dataclasses import asdict

import click

from yomi.advice.character import Character
from yomi.app import resuming
from yomi.app.seats.sharing import Shared
from yomi.app.table.lines import asked, help_lines, obey
from yomi.app.table.table import Table
from yomi.app.table.tables import TableRequest, find_unfinished, start_table
from yomi.cli import encounter, player_view, table_view
from yomi.cli.advice_options import chance_option, character_options
from yomi.cli.options import Request, json_option, refuse_options, scenario_options, seed_option
from yomi.cli.screen import print_json, progress_bar, say, warn
from yomi.cli.table_loop import converse
from yomi.errors import EncounterError, InputError

_LATEST = "(latest)"


@click.command()
@scenario_options
@character_options
@click.option("--player", metavar="NAME", help="Whose history the moves go in.  [default: their fighter's]")
@click.option("--no-record", is_flag=True, help="Keep the player's moves out of the history.")
@chance_option("--risk", "Let the character lean on the player's habits, risking at most this.")
@click.option(
    "--dice",
    type=click.Choice(["auto", "real"], case_sensitive=False),
    help="Roll for you (the default), or ask for each roll.",
)
@click.option(
    "--view",
    type=click.Choice(["master", "player"], case_sensitive=False),
    help="With player, print only what the player may know.",
)
@click.option("--new", is_flag=True, help="Start afresh, even if this fight was left unfinished.")
@click.option(
    "--resume", metavar="[NAME]", is_flag=False, flag_value=_LATEST, help="Open a saved table, or the latest."
)
@click.option("--list", "listing", is_flag=True, help="List the saved tables.")
@click.option("--delete", metavar="NAME", help="Remove a saved table.")
@seed_option
@json_option
def command(
    request: Request,
    character: Character,
    player: str | None,
    no_record: bool,
    risk: float | None,
    dice: str | None,
    view: str | None,
    new: bool,
    resume: str | None,
    listing: bool,
    delete: str | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Run a live fight: type the player's move, and the character's sealed one is revealed.

    Every step is saved. The same command picks an unfinished fight up again. Type ? at the table for help.

    \b
    Examples:
      yomi table bar-fight
      yomi table ledge --temperament brute --dice real
      yomi table last-call      (an encounter: a party and its foes)
      yomi table --resume
    """
    if listing or delete is not None:
        _alone("listing" if listing else "delete")
        _manage(delete, as_json)
        return
    if no_record and player is not None:
        raise InputError("cannot go with --no-record. Leave one out.", "--player")
    with progress_bar() as progress:
        if resume is not None or not (request.source or request.a or request.b):
            _alone("resume", "dice", "view")
            if resume in (None, _LATEST):
                _warn_of_damage()
            found: str | None = resuming.latest() if resume in (None, "", _LATEST) else resume
            if found and resuming.is_encounter(found):
                encounter.resume(found, dice, view, progress, as_json=as_json)
                return
        else:
            try:
                scenario = request.load()
            except EncounterError:
                _warn_of_damage()
                encounter.begin(request, character, dice, view, seed, progress, new=new, as_json=as_json)
                return
            wanted = TableRequest(
                scenario,
                character,
                player,
                not no_record,
                risk,
                exact=request.exact,
                real_dice=dice == "real",
                seed=seed,
            )
            found = None if new else find_unfinished(wanted)
            _warn_of_damage()
        table = Table.open(found, progress) if found else start_table(wanted, progress)
        if dice and table.view.real_dice != (dice == "real"):
            table.use_real_dice(dice == "real")
        if view == "player":
            player_view.run(Shared.table(table), as_json=as_json)
        else:
            _run(table, resumed=bool(found), as_json=as_json)


def _alone(*allowed: str) -> None:
    """Refuse options that would be ignored."""
    refuse_options(
        {each.name for each in click.get_current_context().command.params} - {*allowed, "as_json"},
        "does not go with resuming, listing or deleting a table. "
        "Leave it out, or name a scenario to start one, like `yomi table ledge`.",
    )


def _manage(delete: str | None, as_json: bool) -> None:
    if delete is not None:
        resuming.store_of(delete).delete(delete)
    if as_json:
        print_json([asdict(each) for each in resuming.saved()])
    elif delete is not None:
        say(f"Deleted {delete}.")
    else:
        table_view.show_list(resuming.saved())


def _warn_of_damage() -> None:
    for each in resuming.saved():
        if each.problem:
            warn(each.problem)


def _run(table: Table, *, resumed: bool, as_json: bool) -> None:
    """With `as_json`, carry out piped lines quietly, and print the table as it then stands."""
    screen = None if as_json else table_view.Screen(help_lines(table))

    def enter(line: str) -> None:
        view = table.view
        if not (line or view.prompt.default or view.prompt.roll):
            return
        if screen is None:
            obey(table, line)
        elif screen.looks_up(line, view):
            return
        elif shot := asked(table, line):
            say(shot.headline, shot.break_even_words)
        else:
            screen.tell(obey(table, line, view.ticket))

    if screen:
        screen.open(table.view, resumed)
    converse(
        (lambda: screen.ask(table.view)) if screen else None, enter, lambda: table.view.prompt.kind == "over"
    )
    if screen:
        screen.close(table.view)
    else:
        print_json(table.view.to_json())
