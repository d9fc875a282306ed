"""The options that describe the game master's character."""

import functools
from collections.abc import Callable
from typing import Any

import click

from trainer.wording import listed
from yomi.advice.character import MASTER, TEMPERAMENTS, USUAL_WEIGHT, Character, motives
from yomi.cli.options import Command, side_option
from yomi.core.fields import read_chance
from yomi.errors import InputError, blaming


def read_with(reader: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, Any], object]:
    """A callback that reads an option's text, and names the option in any error."""

    def read(_context: click.Context, parameter: click.Parameter, given: str | None) -> object:
        with blaming(parameter.opts[0]):
            return None if given is None else reader(given)

    return read


def chance_option(flag: str, help: str) -> Callable[[Command], Command]:
    """An option that takes 0.6 or 60%."""
    return click.option(flag, metavar="SHARE", callback=read_with(read_chance), help=help)


class _MotiveOption(click.Option):
    """Only --help pays for listing the motives."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = f"What it wants besides winning a brawl: {listed(motives(), 'or')}."
        return super().get_help_record(ctx)


def character_options(command: Command) -> Command:
    """Adds --npc, --temperament, --motive and --weight; the command gets them as `character`."""

    @side_option("--npc", "npc", "b", "The fighter whom you run.")
    @click.option(
        "--temperament",
        type=click.Choice(list(TEMPERAMENTS), case_sensitive=False),
        metavar="NAME",
        default=MASTER,
        help=f"How well it plays: {listed(TEMPERAMENTS, 'or')} (the default).",
    )
    @click.option(
        "--motive",
        cls=_MotiveOption,
        type=str.casefold,
        metavar="WISH",
    )
    @chance_option(
        "--weight", f"The share of exchanges in which it goes for that.  [default: {USUAL_WEIGHT}]"
    )
    @functools.wraps(command)
    def gather(**given: Any) -> None:
        side, temperament, motive, weight = map(given.pop, ("npc", "temperament", "motive", "weight"))
        if weight is not None and motive is None:
            raise InputError("is the weight of a motive. Add --motive, or leave it out.", "--weight")
        weight = USUAL_WEIGHT if weight is None else weight
        command(character=Character(side, temperament, motive, weight), **given)

    return gather
