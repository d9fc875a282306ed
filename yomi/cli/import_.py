"""`yomi import`: read fighters from stat blocks, monster data or a roster."""

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from trainer.wording import capital, counted, listed
from yomi.cli.options import json_option
from yomi.cli.screen import console, print_json, say, text, warn
from yomi.errors import InputError, blaming
from yomi.importers import Imported, Saved, save_fighters
from yomi.importers.fighters import DOUBT
from yomi.importers.read import MAX_BYTES, file_bytes, import_files

_STANDARD_INPUT = "standard input"
_NAMES_SHOWN = 8
_TOLD_IN_FULL = 20
"""Of more fighters than this, only the doubts are listed, and the rest is summed up."""
_NATURES = {
    "blows": "with several blows",
    "flies": "flying",
    "formless": "that cannot be held",
    "resists": "taking half damage",
    "soak": "with armour that takes damage off",
}
_CHUNK = 1 << 16
"""A Windows console refuses one large read."""
_END_OF_PASTE = b"\x04"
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
@click.option("--replace", "overwrite", is_flag=True, help="Save, and drop any namesake saved before.")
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
    if not sys.stdin.isatty():
        return _read_until(b"")
    if sys.platform == "win32":
        warn("Paste the stats, then press Ctrl-Z and Enter on a new line.")
        return _read_until(b"")
    with _lines_of_any_length():
        warn("Paste the stats, then press Ctrl-D.")
        typed = _read_until(_END_OF_PASTE)
    kept, *after_erasing = typed.decode(errors="surrogateescape").split("\x7f")
    for more in after_erasing:
        kept = kept[:-1] + more
    return kept.encode(errors="surrogateescape")


def _read_until(end: bytes) -> bytes:
    """Standard input, up to `end` if there is one, and not far past the limit."""
    data = bytearray()
    while len(data) <= MAX_BYTES and (chunk := sys.stdin.buffer.read1(_CHUNK)):  # type: ignore[union-attr]
        if end and end in chunk:
            return bytes(data + chunk.partition(end)[0])
        data += chunk
    return bytes(data)


@contextmanager
def _lines_of_any_length() -> Iterator[None]:
    """A terminal that edits lines drops what is past 1,024 bytes of one on macOS, and 4,096 on Linux."""
    import termios
    import tty

    usual, mode = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    mode[tty.LFLAG] &= ~termios.ICANON
    mode[tty.CC][termios.VMIN], mode[tty.CC][termios.VTIME] = 1, 0
    termios.tcsetattr(sys.stdin, termios.TCSANOW, mode)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, usual)


def _renamed(imported: Imported, name: str) -> Imported:
    only, *others = imported.fighters
    if others:
        raise InputError(
            f"names one fighter, and {len(others) + 1} were read. Pick one with --only.", "--name"
        )
    return replace(imported, fighters=(only.named(name),))


def _show(imported: Imported) -> None:
    width = console().width
    in_full = len(imported.fighters) <= _TOLD_IN_FULL
    for each in imported.fighters:
        heading = text(each.fighter.name or "", "bold")
        say(heading + text(f": {each.summary()}"))
        for note in each.assumed:
            if in_full or note.startswith(DOUBT):
                wrapped = textwrap.fill(note, width, initial_indent="  - ", subsequent_indent="    ")
                say(wrapped, style="yellow" if note.startswith(DOUBT) else "")
    missed = f"; {len(imported.unread)} could not be read" if imported.unread else ""
    say("", f"Read {counted(len(imported.fighters), 'fighter')}{missed}.")
    if not in_full:
        say(*_summed_up(imported))


def _summed_up(imported: Imported) -> Iterator[str]:
    keys = Counter(key for each in imported.fighters for key, value in each.fighter.data().items() if value)
    if natures := [f"{keys[key]} {words}" for key, words in _NATURES.items() if keys[key]]:
        yield f"Among them are {listed(natures)}."
    notes = (note for each in imported.fighters for note in each.assumed)
    gaps = Counter(re.sub("^guessed.*", "a guessed Strength or size", note).split(",")[0] for note in notes)
    if filled := [
        f"{count} had {gap}" for gap, count in gaps.most_common() if gap.startswith(("no ", "a guess"))
    ]:
        yield f"{listed(filled)}."
    yield "Add --only NAME to see all that was assumed of one."


def _to_look_at(imported: Imported) -> Iterator[str]:
    if doubtful := [each.fighter.name or "" for each in imported.fighters if each.doubtful]:
        yield f"Check {_some(doubtful)} against the source."


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return listed(names if more <= 0 else [*names[:_NAMES_SHOWN], f"{more} more"])


def _saved(imported: Imported, overwrite: bool) -> list[str]:
    saved = save_fighters(imported.fighters, replace=overwrite)
    pairs = [(each.fighter, result) for each, result in zip(imported.fighters, saved, strict=True)]
    lines = [f"{fighter.name}: {each.note}." for fighter, each in pairs if each.note]
    if len(lines) > _NAMES_SHOWN:
        lines = [*_namesakes(saved)]
    names = list(dict.fromkeys(each.name for each in saved))
    shown = listed(names) if len(names) <= _NAMES_SHOWN else f"{len(names)} fighters"
    _, fair = min(pairs, key=lambda pair: abs(pair[0].hp - _FAIR_HP))
    return [*lines, f"Saved {shown}. Try: yomi solve --a tamsin --b {fair.name}"]


def _namesakes(saved: list[Saved]) -> Iterator[str]:
    """What became of many fighters saved before."""
    if updated := sum(each.updated for each in saved):
        yield f"Brought {counted(updated, 'saved fighter')} up to date."
    if older := [each.older for each in saved if each.older]:
        yield f"Those saved before that are different are now called {_some(older)}."
    notes = [each.note for each in saved if each.note and not (each.updated or each.older)]
    yield from (f"{capital(note)}." for note in notes[:_NAMES_SHOWN])
    if notes[_NAMES_SHOWN:]:
        yield f"{len(notes) - _NAMES_SHOWN} more had a namesake too."
