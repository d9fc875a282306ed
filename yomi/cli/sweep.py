"""`yomi sweep`: vary one or two keys, or pit a party against a roster."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import click
from rich.cells import cell_len
from rich.table import Table

from solver.runtime import usable_cores
from trainer.game import Side
from trainer.wording import listed
from yomi.cli.options import Request, UsualFirst, json_option, scenario_options
from yomi.cli.screen import console, grid, print_json, progress_bar, say, warn
from yomi.core.d20 import table_line
from yomi.core.protocol import Scenario, scenario_type
from yomi.core.section import Section
from yomi.core.text import printable, typed
from yomi.design.sweeps import Stopped, Sweep, caveats, findings, score_text, sweep, what_scores_are
from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.inline import read_fighter, read_setting, system_of
from yomi.storage.home import write_file
from yomi.storage.plots import plot_format

_INTERRUPTED = 130
_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path)


@click.command("sweep", cls=UsualFirst, usual="--vary --party --roster")
@scenario_options
@click.option("--vary", metavar="KEY=VALUES", multiple=True, help="A key and its values. Once or twice.")
@click.option("--party", metavar="FIGHTERS", multiple=True, help="Fighters to try as A. May be repeated.")
@click.option("--roster", metavar="FIGHTERS", multiple=True, help="Fighters to try as B, in the same way.")
@click.option("--csv", "csv_path", type=_FILE, help="Save a line for each cell; - prints them instead.")
@click.option("--plot", "plot_path", type=_FILE, help="Save a heat map: .png, .svg or .pdf.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes to use; one per core.")
@json_option
def command(
    request: Request,
    vary: tuple[str, ...],
    party: tuple[str, ...],
    roster: tuple[str, ...],
    csv_path: Path | None,
    plot_path: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Vary one or two keys, or pit a party against a roster.

    \b
    yomi sweep ledge --vary a.str=10..18:2 --vary rules.until=half,knock-out
    yomi sweep ledge --vary shift.north=0..1
    yomi sweep --a tamsin --b bear --vary terrain=open,cliff,alley
    yomi sweep --party mara,scout --roster ogre --roster monsters.csv

    VALUES is a range or a list: 8..18, 5%..20%:5%, d6..d6+3, small,large. The keys shift.north, .south,
    .east and .west move both fighters, and a.allies=0..2 is how many of A's allies join in. FIGHTERS is
    names with commas between, a one-line fighter, or any file that `yomi import` reads.
    """
    csv_printed = csv_path == Path("-")
    files = [str(path) for path in (None if csv_printed else csv_path, plot_path) if path]
    if csv_printed and as_json:
        raise InputError("and --json both want standard output. Give --csv a file name.", "--csv -")
    if plot_path:
        plot_format(plot_path)
    sides = {side: list(_fighters(given)) for side, given in (("b", roster), ("a", party)) if given}
    axes = _axes(vary, sides)
    swapped = {key: list(axes[key]) for key in axes if key in ("a", "b")}
    scenario, settings = _scenario(request, swapped)
    if request.source is None:
        axes |= {
            side: [_complete(each, scenario.annotations()[side]) for each in axes[side]] for side in swapped
        }
    try:
        with progress_bar("Sweeping") as progress:
            processes = jobs or usable_cores()
            swept = sweep(
                scenario, axes, settings=settings, processes=processes, exact=request.exact, progress=progress
            )
    except Stopped as stopped:
        _print(stopped.partial, as_json, csv_printed)
        warn("Stopped. No file was written." if files else "Stopped.")
        raise click.exceptions.Exit(_INTERRUPTED) from None
    solved = not all(cell.problem for cell in swept.cells.values())
    try:  # Files come first, as printing ends the program if its reader has gone.
        if solved and csv_path and not csv_printed:
            write_file(csv_path, swept.to_csv().encode("utf-8-sig", "replace"))  # Excel needs the mark.
        if solved and plot_path:
            swept.plot(plot_path)
    finally:
        _print(swept, as_json, csv_printed)
    if not solved:
        raise InputError("no cell could be solved.", scenario.source)
    if files:
        warn(f"Wrote {listed(files)}.")


def _axes(vary: tuple[str, ...], sides: Mapping[str, list[str | Path]]) -> dict[str, str | Iterable[object]]:
    """Rows first. A party is usually the shorter list, so it goes across."""
    pairs: list[tuple[str, str | Iterable[object]]] = [("b", sides["b"])] if "b" in sides else []
    for setting in vary:
        key, equals, values = (part.strip() for part in typed(setting).partition("="))
        if not (key and equals):
            raise InputError(f"{setting[:80]!r} is not KEY=VALUES. Write it like a.str=10..18.", "--vary")
        side = key.casefold()
        pairs.append((side, list(_fighters([values]))) if side in ("a", "b") else (key, values))
    pairs += [("a", sides["a"])] if "a" in sides else []
    if not pairs:
        raise InputError("Say what to vary, like `--vary a.str=10..18`, or give --party or --roster.")
    if len(dict(pairs)) < len(pairs):
        raise InputError("names something that is already varied. List all its values once.", "--vary")
    return dict(pairs)


def _fighters(given: Iterable[str]) -> Iterator[str | Path]:
    """Commas part names and files. They also come inside one-line fighters, which have numbers."""
    known = library.entries("fighter")
    for entry in given:
        parts = [part.strip() for part in entry.split(",") if part.strip()]
        lone_numbers = any(
            word[0].isdigit()
            for part in parts
            if library.slug(part) not in known
            for word in part.split()[1:]
        )
        whole = lone_numbers or library.slug(entry) in known or _is_file(entry)
        for part in [entry] if whole else parts:
            named = part in known
            looks_like_file = Path(part).suffix[1:].isalpha() and not lone_numbers
            yield Path(part) if not named and (_is_file(part) or looks_like_file) else part


def _is_file(name: str) -> bool:
    try:
        return Path(name).exists() and not Path(name).is_dir()
    except (OSError, ValueError):
        return False


def _complete(entry: object, model: type[Section]) -> object:
    """With no scenario there is no fighter to take missing keys from."""
    if not isinstance(entry, str):
        return entry
    try:
        return model.read(read_fighter(entry, model, {}))
    except InputError as error:  # A damaged file that the entry names is still named itself.
        raise type(error)(error.problem, error.source or entry[:60], error.place, error.key) from None


def _scenario(request: Request, swapped: Mapping[str, list[object]]) -> tuple[Scenario, dict[str, object]]:
    """The scenario, and the settings that must wait until each fighter has taken their place."""
    for side in swapped:
        if getattr(request, side) is not None:
            raise InputError("would be replaced in every cell. Add that fighter to the list.", f"--{side}")

    def waits(key: str) -> bool:
        """The other fighter's keys wait too, as they may need something of this one, like armour class."""
        side, _, rest = key.strip().casefold().partition(".")
        return side in swapped or (bool(swapped) and side in ("a", "b") and rest != "name")

    flagged = {key: value for settings in request.flags.values() for key, value in settings.items()}
    later = {
        key: value for key, value in (*flagged.items(), *map(read_setting, request.settings)) if waits(key)
    }
    request = replace(request, settings=tuple(s for s in request.settings if not waits(read_setting(s)[0])))
    if request.source is None:
        lines = [each for entries in swapped.values() for each in entries if isinstance(each, str)]
        keys = scenario_type(system_of(request.a, request.b, *lines)).annotations()["a"].required()
        anyone = " ".join(f"{key} 1" for key in keys)  # Holds the place of one whom every cell replaces.
        a, b = (anyone if side in swapped else getattr(request, side) for side in "ab")
        request = replace(request, a=a, b=b)
    return request.load(), later


def _print(swept: Sweep, as_json: bool, as_csv: bool) -> None:
    if as_json:
        print_json(swept.to_json())
    elif as_csv:
        click.echo(swept.to_csv().encode(errors="replace"), nl=False)
    else:
        say(swept.title, style="bold")
        say(what_scores_are(swept), style="dim")
        for table in _squares(swept) if swept.axes[1:] else [_line(swept)]:
            say("", table)
        if closing := findings(swept) + caveats(swept):
            say("", *closing)
        return
    for line in caveats(swept):
        warn(line)


def _line(swept: Sweep) -> Table:
    """For one key: each score, and best play as d20 tables wherever it changes."""
    (axis,) = swept.axes
    sides = [side for side in Side if any(side.key in cell.mix for cell in swept.cells.values())]
    rows, above = [], [""] * len(sides)
    for label, cell in zip(axis.labels, swept.cells.values(), strict=True):
        plays = [_play(cell.mix.get(side.key, {})) for side in sides]
        told = ("same" if play and play == old else play for play, old in zip(plays, above, strict=True))
        rows.append([label, score_text(swept, cell), *told])
        above = plays
    names = [f"{swept.names[side]} (d20)" for side in sides]
    return grid(rows, ["" if axis.fighters else axis.key, "wins" if swept.chances else "score", *names])


def _play(mix: Mapping[str, float]) -> str:
    return table_line(list(mix), mix.values()).removeprefix("1-20 ") if mix else ""


def _squares(swept: Sweep) -> Iterator[Table]:
    """For two keys: the scores, in as many tables as the terminal's width calls for."""
    down, across = swept.axes
    corner = " \\ ".join(axis.key for axis in swept.axes if not axis.fighters)
    if down.fighters and not across.fighters:
        corner += ":"
    width = console().width
    margin = min(max(cell_len(printable(label)) for label in (corner, *down.labels)), width // 2)
    groups: list[list[int]] = []
    room = 0
    for column, label in enumerate(across.labels):
        needed = max(cell_len(printable(label)), len("~0.00")) + 2
        if needed > room:
            groups.append([])
            room = width - margin
        groups[-1].append(column)
        room -= needed
    for columns in groups:
        rows = (
            [label, *(score_text(swept, swept.cells[r, c]) for c in columns)]
            for r, label in enumerate(down.labels)
        )
        yield grid(rows, [corner, *(across.labels[c] for c in columns)])
