"""`yomi import`: read fighters from stat blocks, monster data or a roster."""

import sys
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from trainer.wording import counted
from yomi.cli.options import json_option
from yomi.cli.screen import console, print_json, say, text, warn
from yomi.core.text import listed
from yomi.errors import InputError, blaming
from yomi.importers import Imported, save_fighters
from yomi.importers.fighters import DOUBT
from yomi.importers.read import MAX_BYTES, file_bytes, import_files

_STANDARD_INPUT = "standard input"
_NAMES_SHOWN = 8
_FAIR_HP = 32
"""Of a foe worth suggesting to the bundled Tamsin."""


@click.command("import")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--only", metavar="NAME", multiple=True, help="Take just this entry. May be repeated.")
@click.option("--name", metavar="NAME", help="Call the fighter this, if there is just one.")
@click.option(
    "--guess/--no-guess",
    default=True,
    help="Count several attacks, and guess a missing Strength and size. On by default.",
)
@click.option("--save", is_flag=True, help="Keep the fighters for use by name: --b ogre.")
@click.option("--replace", "overwrite", is_flag=True, help="Save over a fighter of the same name.")
@json_option
def command(
    files: tuple[str, ...],
    only: tuple[str, ...],
    name: str | None,
    guess: bool,
    save: bool,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Read fighters from stat blocks, monster JSON or a roster.

    FILE is stat blocks or old-school stat lines, monster JSON, a Foundry actor, an Obsidian note, Fight Club
    XML, or a roster as CSV or a workbook. With no FILE, or -, standard input is read, so you can paste.
    """
    imported = _gathered(files or ("-",), only, guess)
    try:
        if not imported.fighters:
            raise InputError("no fighter could be read.", _sources(files))
        if name is not None:
            imported = _renamed(imported, name)
        # Before anything is printed, since a reader such as `head` may stop listening.
        saved = _saved(imported, overwrite) if save or overwrite else []
    finally:
        for entry in imported.unread:
            warn(f"Could not read {entry}")
    if as_json:
        print_json([each.fighter.data() for each in imported.fighters])
        for each in imported.fighters:
            if each.assumed:
                warn(f"Warning: {each.fighter.name}: {'; '.join(each.assumed)}.")
    else:
        _show(imported)
    for line in (*_to_look_at(imported), *saved):
        (warn if as_json else say)(line)
    if not (saved or as_json):
        say(f"Add --save to use {'them' if imported.fighters[1:] else 'it'} by name.", style="dim")


def _sources(files: tuple[str, ...]) -> str:
    return listed(_STANDARD_INPUT if file == "-" else file for file in files or ("-",))


def _gathered(files: tuple[str, ...], only: tuple[str, ...], guess: bool) -> Imported:
    given = [(_sources((file,)), _pasted() if file == "-" else file_bytes(Path(file))) for file in files]
    whole = import_files(given, guess=guess)
    with blaming(_sources(files)):
        return whole.only(only) if only else whole


def _pasted() -> bytes:
    if sys.stdin is None:
        raise InputError("is closed. Name a file.", _STANDARD_INPUT)
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        warn(f"Paste the stats, then press {end} on a new line.")
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def _renamed(imported: Imported, name: str) -> Imported:
    only, *others = imported.fighters
    if others:
        raise InputError(
            f"names one fighter, and {len(others) + 1} were read. Pick one with --only.", "--name"
        )
    return replace(imported, fighters=(only.named(name),))


def _show(imported: Imported) -> None:
    width = console().width
    for each in imported.fighters:
        heading = text(each.fighter.name or "", "bold")
        say(heading + text(f": {each.summary()}"))
        for note in each.assumed:
            wrapped = textwrap.fill(note, width, initial_indent="  - ", subsequent_indent="    ")
            say(wrapped, style="yellow" if note.startswith(DOUBT) else "")
    missed = f"; {len(imported.unread)} could not be read" if imported.unread else ""
    say("", f"Read {counted(len(imported.fighters), 'fighter')}{missed}.")


def _to_look_at(imported: Imported) -> Iterator[str]:
    if doubtful := [each.fighter.name or "" for each in imported.fighters if each.doubtful]:
        more = len(doubtful) - _NAMES_SHOWN
        names = doubtful if more <= 0 else [*doubtful[:_NAMES_SHOWN], f"{more} more"]
        yield f"Check {listed(names)} against the source."


def _saved(imported: Imported, overwrite: bool) -> list[str]:
    fighters = [each.fighter for each in imported.fighters]
    saved = save_fighters(imported.fighters, replace=overwrite)
    pairs = list(zip(fighters, saved, strict=True))
    lines = [f"{fighter.name}: {each.note}." for fighter, each in pairs if each.note]
    if (more := len(lines) - _NAMES_SHOWN) > 1:
        lines[_NAMES_SHOWN:] = [f"{more} more had a namesake too."]
    names = list(dict.fromkeys(each.name for each in saved))
    shown = listed(names) if len(names) <= _NAMES_SHOWN else f"{len(names)} fighters"
    _, fair = min(pairs, key=lambda pair: abs(pair[0].hp - _FAIR_HP))
    return [*lines, f"Saved {shown}. Try: yomi solve --a tamsin --b {fair.name}"]
