"""`yomi new`: a commented scenario file to start from."""

import os
from pathlib import Path

import click

from yomi.cli.screen import say
from yomi.core.protocol import SYSTEMS
from yomi.core.text import read_file, shell_word
from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.catalogue import template
from yomi.scenario.load import ENCOUNTER
from yomi.storage.home import write_file


@click.command("new")
@click.argument("file", default="scenario.toml", type=click.Path(allow_dash=True))
@click.option(
    "--system",
    type=click.Choice((*SYSTEMS, ENCOUNTER), case_sensitive=False),
    default=SYSTEMS[0],
    show_default=True,
    help="The rule set, or an encounter of many.",
)
@click.option(
    "--from",
    "model",
    metavar="NAME",
    help="Copy a scenario from `yomi list` instead, or add hit points to a table of damage.",
)
def command(file: str, system: str, model: str | None) -> None:
    """Write a commented scenario to FILE (scenario.toml), or with - to standard output."""
    if model and Path(model).suffix not in ("", ".toml"):
        from yomi.app.setup.shelves import scenario_of
        from yomi.matrix.files import read_game

        text = scenario_of(read_game(Path(model)), model, system).to_toml()
    else:
        kind: library.Kind = (
            ENCOUNTER if library.slug(model or "") in library.entries(ENCOUNTER) else "scenario"
        )
        text = read_file(library.find(kind, model) if model else template(system))
    if file == "-":
        click.echo(text, nl=False)
        return
    path = Path(file if Path(file).suffix else f"{file}.toml")
    if os.path.lexists(path):
        raise InputError("already exists, and was left as it is. Choose another name.", str(path))
    write_file(path, text)
    say(f"Wrote {path}. Edit it, then run: yomi solve {shell_word(str(path))}")
