"""`yomi shoot`: whether a friend should attack into a brawl."""

import click

from trainer.game import Side
from yomi.advice.interventions import Bonus, read_hit, shoot
from yomi.app.advise import open_fight
from yomi.cli.advice_options import read_with
from yomi.cli.advice_view import show_verdict
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options, side_option
from yomi.cli.screen import print_json, progress_bar
from yomi.core.dice import Dice


@click.command(cls=UsualFirst, usual="--a --b --at --hit --damage")
@scenario_options
@side_option("--at", "at", "b", "The target.")
@click.option(
    "--hit",
    metavar="CHANCE",
    callback=read_with(read_hit),
    required=True,
    help="The chance to hit, like 60%, or an attack bonus against the target's ac, like +5.",
)
@click.option("--damage", metavar="DICE", callback=read_with(Dice.parse), required=True, help="Like d8+2.")
@json_option
def command(request: Request, at: Side, hit: float | Bonus, damage: Dice, as_json: bool) -> None:
    """Say whether a friend should attack into the brawl, given that a miss hits the other brawler.

    \b
    Examples:
      yomi shoot ledge --at b --hit 60% --damage d8
      yomi shoot giant --hit +5 --damage d8+3
    """
    with progress_bar() as progress:
        found = shoot(open_fight(request.load(), progress, exact=request.exact), at, hit, damage)
    if as_json:
        print_json(found.to_json())
    else:
        show_verdict(found)
