"""`yomi solve`: the best mix for a fight, and why."""

from pathlib import Path
from typing import Any

import click

from trainer.game import Side
from yomi.advice.character import Character
from yomi.advice.habits import DEFAULT_RISK, reply_to_habit
from yomi.app.solve import answer, report
from yomi.cli.advice_options import character_options
from yomi.cli.options import (
    Request,
    UsualFirst,
    json_option,
    risk_option,
    scenario_options,
    seed_option,
    side_option,
)
from yomi.cli.screen import print_json, progress_bar, say, warn
from yomi.core.protocol import Fight
from yomi.errors import EncounterError, InputError


@click.command("solve", cls=UsualFirst, usual="--a --b --terrain --unarmed --until")
@scenario_options
@character_options
@click.option(
    "--against", metavar="MIX", help='Answer the other side\'s habit: "punch 60, dodge 30, grab 10".'
)
@side_option("--as", "side", "a", "The side that answers the habit.")
@risk_option(f"The most that the safe answer may lose if it is seen coming.  [default: {DEFAULT_RISK}]")
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write this exchange as a Gambit .nfg or a .csv matrix.",
)
@click.option("--outlook", is_flag=True, help="With --json, add a brawl's win chances and length.")
@seed_option
@json_option
def command(
    request: Request,
    character: Character,
    against: str | None,
    side: Side,
    risk: float | None,
    export: Path | None,
    outlook: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Show how often to use each move, and why.

    SCENARIO is a file or a name from `yomi list`. For a quick question, leave it out:

    \b
    yomi solve --a "Kess hp 44 str 17 dex 12 con 16" --b ogre

    With --temperament or --motive, it forecasts the fight against that character.
    For an encounter, it says who should take on whom.
    """
    if risk is not None and against is None:
        raise InputError(
            'limits the answer to a habit. Add one, like --against "punch 60, grab 40".', "--risk"
        )
    if against is not None and not character.flawless:
        raise InputError("is a habit of its own. Leave out --temperament and --motive.", "--against")
    if export:
        from yomi.matrix.files import export_format

        export_format(export)
    try:
        scenario = request.load()
    except EncounterError:
        from yomi.cli.encounter import solve

        solve(request, character, as_json)
        return
    with progress_bar() as progress:
        fight = scenario.study(progress, exact=request.exact)
    decision = fight.decision(fight.start)
    assert decision is not None
    replies = None
    if against is not None:
        risk = DEFAULT_RISK if risk is None else risk
        replies = reply_to_habit(decision.seen_by(side), side, against, risk, chance=scenario.score_is_chance)
    if export:
        from yomi.matrix.files import export_decision

        export_decision(export, decision, fight.names, fight.title)
        warn(f"Wrote {export}.")
    if not character.flawless:
        _forecast(fight, character, seed or 0, as_json)
    elif as_json:
        found = report(fight, simulate=outlook, seed=seed or 0)
        print_json(found.to_json() | ({"against": replies.to_json()} if replies else {}))
    elif replies:
        from yomi.cli.answer_view import show_reply

        say(fight.title, style="bold")
        say(*fight.scene(fight.start).notes, fight.describe(fight.start))
        show_reply(replies, fight.names)
    else:
        from yomi.cli.answer_view import show_answer

        show_answer(answer(fight, simulate=True, seed=seed or 0))


def _forecast(fight: Fight[Any], character: Character, seed: int, as_json: bool) -> None:
    from yomi.app.advise import answer_against, report_against
    from yomi.cli.answer_view import show_answer

    if as_json:
        print_json(report_against(fight, character, seed))
    else:
        show_answer(answer_against(fight, character, seed))
