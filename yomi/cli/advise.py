"""`yomi advise`: one drawn move for a character, with a reason."""

from dataclasses import asdict

import click
import numpy as np

from yomi.advice.advise import advise, styles
from yomi.advice.character import Character
from yomi.advice.habits import DEFAULT_RISK
from yomi.cli.advice_options import chance_option, character_options
from yomi.cli.advice_view import show_advice, show_styles
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options, seed_option
from yomi.cli.screen import print_json, progress_bar
from yomi.core.scale import Scale
from yomi.errors import InputError
from yomi.play.arenas import open_history


@click.command(cls=UsualFirst, usual="--a --b --terrain --npc --temperament")
@scenario_options
@character_options
@click.option("--player", metavar="NAME", help="Lean on this player's recorded habits.")
@chance_option("--risk", f"The most that leaning may cost if it is seen coming.  [default: {DEFAULT_RISK}]")
@click.option("--compare", is_flag=True, help="Also show every temperament's table and cost.")
@seed_option
@json_option
def command(
    request: Request,
    character: Character,
    player: str | None,
    risk: float | None,
    compare: bool,
    seed: int | None,
    as_json: bool,
) -> None:
    """Draw the next move of the character whom you run, and say what follows it and why.

    \b
    Examples:
      yomi advise ledge --npc b
      yomi advise ledge --temperament brute
      yomi advise ledge --motive drop
      yomi advise bar-fight --player Tamsin --risk 0.05
    """
    if risk is not None and player is None:
        raise InputError("limits leaning on a player. Add --player NAME, or leave it out.", "--risk")
    with progress_bar() as progress:
        fight = request.load().study(progress, exact=request.exact)
        advice = advise(
            fight,
            character,
            np.random.default_rng(seed),
            player=player,
            history=open_history(),
            risk=DEFAULT_RISK if risk is None else risk,
        )
    compared = styles(fight, character) if compare else []
    if as_json:
        print_json(advice.to_json() | ({"temperaments": list(map(asdict, compared))} if compare else {}))
        return
    show_advice(advice)
    if compared:
        show_styles(compared, Scale(fight.scenario.score_is_chance))
