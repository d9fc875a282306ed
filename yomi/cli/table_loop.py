"""Ask, read a line and carry it out, until the game master leaves or the pipe ends."""

from collections.abc import Callable

import click

from trainer.errors import OverError, PlayError, StaleError
from yomi.cli.keyboard import Pipe, player_input
from yomi.cli.screen import say, warn
from yomi.errors import InputError, YomiError

_QUIT = ("q", "quit", "exit")


def converse(
    ask: Callable[[], object] | None,
    obey: Callable[[str], object],
    over: Callable[[], bool],
    while_typing: Callable[[], object] = lambda: None,
) -> None:
    """With nothing to `ask`, piped lines are carried out quietly, and a keyboard is not read."""
    with player_input() as source:
        piped = isinstance(source, Pipe)
        while ask or piped:
            if ask:
                ask()
                click.echo("> ", nl=False)
            if not piped:
                while_typing()
            line = source.line()
            if ask and piped:
                say(line or "")
            if line is None or line.casefold() in _QUIT or (not line and over()):
                return
            try:
                obey(line)
            except (YomiError, PlayError) as error:
                if isinstance(source, Pipe):
                    _stop(source, error)
                    return
                say(str(error), style="red")


def _stop(source: Pipe, error: YomiError | PlayError) -> None:
    """Later lines would answer the wrong questions. Only moves left over at the end are no fault."""
    if isinstance(error, StaleError):
        raise YomiError(str(error))
    if not isinstance(error, OverError):
        raise source.error(error) if isinstance(error, InputError | PlayError) else error
    warn(f"The fight is over, so the input from line {source.number} on was not used.")
