"""`yomi challenge`: whether to accept a challenge to a brawl."""

import click

from trainer.game import Side
from yomi.advice.interventions import challenge
from yomi.app.advise import open_fight
from yomi.cli.advice_view import show_verdict
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options, side_option
from yomi.cli.screen import print_json, progress_bar


@click.command(cls=UsualFirst, usual="--a --b --terrain --by")
@scenario_options
@side_option("--by", "by", "a", "The challenger.")
@json_option
def command(request: Request, by: Side, as_json: bool) -> None:
    """Say whether to accept a challenge. Declining, like being surprised, gives away a free action.

    \b
    Examples:
      yomi challenge ledge --by a
      yomi challenge --a mara --b ogre --by b
    """
    with progress_bar() as progress:
        found = challenge(open_fight(request.load(), progress, exact=request.exact), by)
    if as_json:
        print_json(found.to_json())
    else:
        show_verdict(found)
