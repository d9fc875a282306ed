"""Arguments and options that several commands share."""

import functools
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import click
from click.core import ParameterSource

from trainer.game import Side
from yomi.core.protocol import Scenario
from yomi.core.spreadsheet import plain_number
from yomi.errors import InputError, UnknownKeyError
from yomi.scenario.inline import FLAGS, read_setting
from yomi.scenario.load import UNARMED, load_scenario

Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), metavar="N", help="Make the random draws repeatable."
)


class UsualFirst(click.Command):
    """Its help leads with the `usual` options, in that order, and lists the rest below them."""

    def __init__(self, *args: Any, usual: str, **options: Any) -> None:
        super().__init__(*args, **options)
        self.usual = usual.split()

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        rows = {each.opts[-1]: row for each in options if (row := each.get_help_record(ctx))}
        with formatter.section("Usual options"):
            formatter.write_dl([rows.pop(flag) for flag in self.usual])
        with formatter.section("More options"):
            formatter.write_dl(list(rows.values()))


@dataclass(frozen=True)
class Request:
    """The scenario that a command line asks for."""

    source: str | None
    a: str | None
    b: str | None
    terrain: str | None
    settings: tuple[str, ...]
    exact: bool
    """Pass this on to `Scenario.solve`."""
    flags: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """The settings that each of --style, --until, --hidden and --unarmed stands for, if it was given."""

    def load(self) -> Scenario:
        flagged = {key: value for settings in self.flags.values() for key, value in settings.items()}
        settings = dict(map(read_setting, self.settings)) | flagged
        try:
            return load_scenario(self.source, a=self.a, b=self.b, terrain=self.terrain, settings=settings)
        except InputError as error:
            flag = next((flag for flag, keys in self.flags.items() if error.key in keys), None)
            if flag and error.source == "--set":
                foreign = isinstance(error, UnknownKeyError)
                raise InputError(
                    "is for brawls only. Leave it out." if foreign else error.problem, flag
                ) from None
            raise


def refuse_options(names: Container[str | None], why: str) -> None:
    """Refuse any of these parameters that was given, as it would be ignored."""
    context = click.get_current_context()
    for parameter in context.command.params:
        given = context.get_parameter_source(parameter.name or "") is ParameterSource.COMMANDLINE
        if given and parameter.name in names:
            raise InputError(
                f"{parameter.opts[0] if isinstance(parameter, click.Option) else 'A scenario'} {why}"
            )


def scenario_options(command: Command) -> Command:
    """Adds SCENARIO, --a, --b, and the options that change it; the command gets them as `request`."""

    @click.argument("source", metavar="[SCENARIO]", required=False)
    @click.option("--a", metavar="FIGHTER", help='Fighter A: a name, or "Mara hp 9 str 16 dex 12 con 14".')
    @click.option("--b", metavar="FIGHTER", help="Fighter B, in the same way.")
    @click.option("--terrain", metavar="NAME", help="The ground they stand on; see `yomi list`.")
    @click.option("--style", metavar="NAME", help="classic for the house rules as written, or lively.")
    @click.option("--until", metavar="WHEN", help="When a fighter has lost: knock-out, half or first-blood.")
    @side_option("--hidden", "hidden", None, "Whose scores the other cannot see.", required=False)
    @click.option("--unarmed", is_flag=True, help="Leave both fighters' weapons out.")
    @click.option(
        "--set", "settings", metavar="KEY=VALUE", multiple=True, help="Change any key: b.disarmed=true."
    )
    @click.option("--exact", is_flag=True, help="Solve even a very large fight in full, or refuse.")
    @functools.wraps(command)
    def gather(**given: Any) -> None:
        flags = {
            flag: {key: value} for key, flag in FLAGS.items() if (value := given.pop(flag[2:])) is not None
        }
        if (hidden := given.pop("hidden")) is not None:
            flags["--hidden"] = {f"{hidden.key}.hidden": True}
        if given.pop("unarmed"):
            flags["--unarmed"] = UNARMED
        source, a, b, terrain, settings, exact = map(
            given.pop, ("source", "a", "b", "terrain", "settings", "exact")
        )
        command(request=Request(source, a, b, terrain, settings, exact, flags), **given)

    return gather


def risk_option(help: str) -> Callable[[Command], Command]:
    """--risk, as 0.02 or 2%. Unlike a chance it may pass 1, since a matrix's payoffs are on any scale."""
    return click.option("--risk", type=_read_risk, metavar="SCORE", help=help)


def _read_risk(given: str) -> float:
    number = plain_number(given.strip().removesuffix("%"))
    with suppress(ValueError):
        if (risk := float(f"{number}e-2" if "%" in given else number)) >= 0:
            return risk
    raise InputError(f"is {given[:40]!r}. Make it 0 or more, such as 0.02 or 2%.", "--risk")


def side_option(
    flag: str, name: str, default: str | None, help: str, *, required: bool = True
) -> Callable[[Command], Command]:
    """An option that takes `a` or `b` and gives the command a `Side`. A default stands in for `required`."""
    extra: dict[str, Any] = {"default": default, "show_default": True} if default else {"required": required}
    return click.option(
        flag,
        name,
        type=click.Choice(["a", "b"], case_sensitive=False),
        callback=lambda _context, _parameter, key: key and Side.of(key),
        help=help,
        **extra,
    )
