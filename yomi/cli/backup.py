"""`yomi backup`: everything that is saved, out to one file and in again."""

from pathlib import Path

import click

from yomi.app import backup
from yomi.cli.screen import say, warn
from yomi.core.text import printable, shell_word
from yomi.errors import InputError, blaming
from yomi.storage.archive import is_backup
from yomi.storage.home import replacing


@click.command("backup")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--restore", is_flag=True, help="Add what FILE holds to what is here. Nothing here is lost.")
def command(file: Path | None, restore: bool) -> None:
    """Write every player, party and fight to FILE, to keep or to take to another computer."""
    if restore:
        _restore(file)
    else:
        _write(file or Path())


def _restore(file: Path | None) -> None:
    if file is None or not file.is_file():
        raise InputError("is not a file. Name the backup to restore.", str(file or "FILE"))
    with file.open("rb") as stream, blaming(str(file)):
        told = backup.restore(stream)
    for sentence in told:
        say(sentence)


def _write(file: Path) -> None:
    """An earlier backup is never written over: it may be all that is left of another computer."""
    if file.is_dir():
        file = _unused(file / backup.usual_name())
    if file.exists():
        with file.open("rb") as stream:
            mend = "Add --restore to bring it in, or name" if is_backup(stream) else "Name"
        raise InputError(f"is already there. {mend} a new file.", str(file))
    made = backup.back_up()
    with replacing(file, private=True) as stream:
        stream.write(made.contents)
    for why in made.left_out:
        warn(f"Left out: {why}")
    click.echo(printable(f"Wrote {file}. To bring it back: yomi backup --restore {shell_word(str(file))}"))


def _unused(usual: Path) -> Path:
    file, number = usual, 1
    while file.exists():
        number += 1
        file = usual.with_stem(f"{usual.stem}-{number}")
    return file
