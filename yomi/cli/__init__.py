"""The `yomi` command. Each subcommand is a module with a `command`, imported only when it is run."""

import errno
import importlib
from typing import Any

import click

from solver.errors import GameError
from yomi.core.text import closest, printable
from yomi.errors import InputError, YomiError

_SECTIONS = {
    "Start here": {
        "serve": "Open yomi in a browser, on this computer or a phone.",
        "table": "Run a brawl or an encounter in the terminal.",
        "solve": "Show who wins, and how often to use each move.",
        "import": "Read fighters from stat blocks, monster JSON or a roster.",
        "train": "Play bouts against an opponent that reads you.",
    },
    "One question at the table": {
        "advise": "Draw a character's move, with a reason.",
        "challenge": "Say whether to accept a challenge.",
        "shoot": "Say whether a friend should attack into the brawl.",
        "odds": "Show the exact chance of every Fisticuffs action.",
        "card": "Write a printable page of d20 tables.",
    },
    "More practice": {
        "drill": "Take the course, or answer short questions.",
        "stats": "Show a player's progress and tells.",
    },
    "Files and design": {
        "list": "List the scenarios, terrains and fighters on hand.",
        "new": "Write a commented scenario file to edit.",
        "backup": "Write all that is saved to one file, or restore it.",
        "review": "Check a fight for dullness and for rulings that matter.",
        "sweep": "Vary keys, or pit a party against a roster.",
        "game": "Solve any two-player matrix game exactly.",
    },
}
_COMMANDS = [name for section in _SECTIONS.values() for name in section]


class _Yomi(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:
                return None
            guess = closest(cmd_name, _COMMANDS)
            ctx.fail(f"No such command {cmd_name!r}." + (f" Did you mean {guess!r}?" if guess else ""))
        module = f"{cmd_name}_" if cmd_name in ("import", "list") else cmd_name
        command: click.Command = importlib.import_module(f"yomi.cli.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:9}", summary) for name, summary in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (YomiError, GameError) as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, InputError | GameError) else 1)
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # The reader has had enough, as `head` does; click ends quietly.
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}.")) from error


@click.group(cls=_Yomi, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="yomi-brawl", prog_name="yomi")
def main() -> None:
    """Run and solve tabletop fist fights, and practise the mind game. Try: yomi solve ledge"""
    from yomi.cli.screen import show_notices
    from yomi.storage.home import keep_private

    show_notices()
    keep_private()
