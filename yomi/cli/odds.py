"""`yomi odds`: the exact chance of every Fisticuffs action."""

import click

from yomi.app.solve import odds
from yomi.cli.answer_view import show_odds
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options
from yomi.cli.screen import print_json


@click.command(cls=UsualFirst, usual="--a --b --set")
@scenario_options
@json_option
def command(request: Request, as_json: bool) -> None:
    """Show the exact chance of everything that each fighter or partner could try, defended or not.

    \b
    Examples:
      yomi odds alive
      yomi odds alive --set a.holding=true
      yomi odds mook --set b.unconscious=true
    """
    found = odds(request.load())
    if as_json:
        print_json(found.to_json())
    else:
        show_odds(found.sheet())
