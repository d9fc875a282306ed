"""`yomi table`: run a live fight."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import click

from yomi.advice.character import Character
from yomi.cli import encounter, player_view, table_view
from yomi.cli.advice_options import chance_option, character_options
from yomi.cli.encounter import plan_of
from yomi.cli.options import Request, UsualFirst, json_option, refuse_options, scenario_options, seed_option
from yomi.cli.screen import print_json, progress_bar, say, warn
from yomi.cli.table_loop import converse
from yomi.cli.table_view import Scroll
from yomi.errors import EncounterError, InputError, TakenError
from yomi.play import saved_fights
from yomi.play.encounter.encounter import Encounter, unfinished
from yomi.play.lines import Ask, SaveStory, help_lines, read_line
from yomi.play.orders import UseDice
from yomi.play.seats.shared_screen import Shared
from yomi.play.story import write_story
from yomi.play.table.table import Table, TableRequest, find_unfinished, start_table

_LATEST = "(latest)"


@click.command(cls=UsualFirst, usual="--a --b --terrain --unarmed --until --dice --resume")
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
      yomi table --a brakka --b ogre --terrain bridge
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
            found: str | None = saved_fights.latest() if resume in (None, "", _LATEST) else resume
            session = saved_fights.opened(found or "", progress)
        else:
            try:
                wanted = TableRequest(
                    request.load(),
                    character,
                    player,
                    not no_record,
                    risk,
                    exact=request.exact,
                    real_dice=dice == "real",
                    seed=seed,
                )
                found = None if new else find_unfinished(wanted)
                start: Callable[[], Table | Encounter] = partial(start_table, wanted, progress)
            except EncounterError:
                plan = plan_of(request, character)
                options: dict[str, Any] = {"seed": seed, "recorded": not no_record, "risk": risk}
                found = None if new else unfinished(plan, **options)
                options |= {"real_dice": dice == "real", "exact": request.exact}
                start = partial(Encounter.start, plan, progress=progress, **options)
            _warn_of_damage()
            session = saved_fights.opened(found, progress) if found else start()
        if dice and session.view.real_dice != (dice == "real"):
            session.take(session.order(UseDice(real=dice == "real")))
        if view == "player":
            player_view.run(Shared(session), as_json=as_json)
        else:
            _run(session, resumed=bool(found), as_json=as_json)


def _alone(*allowed: str) -> None:
    """Refuse options that would be ignored."""
    refuse_options(
        {each.name for each in click.get_current_context().command.params} - {*allowed, "as_json"},
        "does not go with resuming, listing or deleting a table. "
        "Leave it out, or name a scenario to start one, like `yomi table ledge`.",
    )


def _manage(delete: str | None, as_json: bool) -> None:
    if delete is not None:
        saved_fights.store_of(delete).delete(delete)
    if as_json:
        print_json([asdict(each) for each in saved_fights.saved()])
    elif delete is not None:
        say(f"Deleted {delete}.")
    else:
        table_view.show_list(saved_fights.saved())


def _warn_of_damage() -> None:
    for each in saved_fights.saved():
        if each.problem:
            warn(each.problem)


def _run(session: Table | Encounter, *, resumed: bool, as_json: bool) -> None:
    """With `as_json`, carry out piped lines quietly, and print the fight as it then stands."""
    kind: type[Scroll[Any]] = (
        table_view.TableScreen if isinstance(session, Table) else encounter.EncounterScreen
    )
    screen = None if as_json else kind(help_lines(session.context))
    if screen:
        screen.open(session.view, resumed)

    def enter(line: str) -> None:
        prompt = session.view.prompt
        if (screen and screen.looks_up(line, session.view)) or (
            not line and prompt.choices and not prompt.default
        ):
            return
        match read_line(line, session.context):
            case Ask(shot):
                weighed = session.weigh(shot)
                (say if screen else warn)(f"{weighed.headline}\n{weighed.break_even_words}")
            case SaveStory(file):
                (say if screen else warn)(f"Wrote {write_story(file or session.id, session.story())}.")
            case command:
                try:
                    view = session.take(session.order(command))
                except TakenError as error:
                    raise InputError(
                        f"{error} Choose another name, or type: replace{line[len('save') :]}"
                    ) from None
                if screen:
                    screen.tell(view)

    ask = (lambda: screen.ask(session.view)) if screen else None
    converse(ask, enter, lambda: session.view.prompt.kind == "over", session.look_ahead)
    if screen:
        screen.close(session.view)
    else:
        print_json(session.view.to_json())
