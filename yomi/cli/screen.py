"""Everything that commands print goes through here, so that users' text is never markup or a control code."""

import json
import logging
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from trainer.wording import percents
from yomi.core.d20 import bands
from yomi.core.progress import Progress
from yomi.core.scene import Scene
from yomi.core.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

SIDE_STYLES = ("cyan", "yellow")
_PATIENCE = 1.0
"""Seconds before a job counts as long and gets a progress bar."""


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def text(words: str, style: str = "") -> Text:
    """Any string, safe to print or to put in a table cell."""
    return Text(printable(words), style=style, overflow="fold")


def say(*lines: str | RenderableType, style: str = "") -> None:
    """Print each argument on a line of its own; with none, a blank line."""
    out = console()
    for line in lines or ("",):
        out.print(text(line, style) if isinstance(line, str) else line)


def warn(message: str) -> None:
    click.echo(printable(message), err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def grid(rows: Iterable[Sequence[str | RenderableType]], header: Sequence[str] = (), gap: int = 2) -> Table:
    """Columns without rules between them."""
    table = Table(box=None, show_header=bool(header), padding=(0, gap, 0, 0), pad_edge=False)
    for title in header:
        table.add_column(text(title), overflow="fold")
    for row in rows:
        table.add_row(*(text(cell) if isinstance(cell, str) else cell for cell in row))
    return table


def bullets(lines: Iterable[str]) -> Table:
    return grid((("-", line) for line in lines), gap=1)


def bar(share: float, width: int = 20, style: str = "") -> Text:
    full, empty = "#." if console().options.ascii_only else "█·"
    filled = round(min(max(share, 0.0), 1.0) * width)
    return Text.assemble((full * filled, style), (empty * (width - filled), "dim"))


def mix_bars(actions: Sequence[str], mix: Iterable[float], style: str = "", width: int = 20) -> Table:
    """A mix as one bar for each action, with its share and its faces on a d20."""
    shares = list(mix)
    faces = {band.action: band.faces for band in bands(actions, shares)}
    return grid(
        (
            (action, bar(share, width, style), shown.rjust(4), faces.get(action, "-"))
            for action, share, shown in zip(actions, shares, percents(shares), strict=True)
        ),
        gap=1,
    )


def map_text(rows: Sequence[str]) -> Text:
    drawn = text("\n".join(rows))
    for pattern, style in (("[#.]", "dim"), ("~", "blue"), *zip("AB", SIDE_STYLES, strict=True)):
        drawn.highlight_regex(pattern, style)
    drawn.no_wrap, drawn.overflow = True, "ellipsis"
    return drawn


def lettered(letter: str, name: str) -> str:
    """A fighter's name after their letter on the map. One with no name has only the letter."""
    return name if name == letter else f"{letter} {name}"


def scene_view(scene: Scene) -> RenderableType:
    """The map, with both fighters' state beside it."""
    fighters = grid(
        (
            (
                text(lettered(letter, fighter.name), style),
                bar(fighter.health, 10, style),
                ", ".join((fighter.summary, *fighter.notes)),
            )
            for letter, fighter, style in zip("AB", scene.fighters, SIDE_STYLES, strict=True)
        ),
        gap=1,
    )
    footnotes = filter(None, ("; ".join(scene.legend), *scene.notes))
    facts = grid([(fighters,), *((text(line, "dim"),) for line in footnotes)])
    return beside_map(scene.rows, facts)


def beside_map(rows: Sequence[str], facts: RenderableType) -> RenderableType:
    """`facts` to the right of a narrow map, or under a wide one."""
    if not rows:
        return facts
    if max(map(len, rows)) > console().width // 3:
        return grid([(map_text(rows),), (facts,)])
    layout = grid([(map_text(rows), facts)], gap=3)
    layout.columns[0].no_wrap = True
    return layout


@contextmanager
def progress_bar(label: str = "Solving") -> Iterator[Progress]:
    """A `Progress` that draws on standard error once the job has proved to be long."""
    with ExitStack() as stack:
        shown: Bar | None = None
        began: float | None = None
        announced = False

        def report(done: float) -> None:
            nonlocal shown, began, announced
            began = began or time.monotonic()
            if not announced and done < 1 and time.monotonic() - began > _PATIENCE:
                announced = True
                if sys.stderr.isatty():
                    shown = stack.enter_context(_new_bar(label))
                else:
                    warn(f"{label}...")
            if shown is not None:
                shown.update(shown.task_ids[0], completed=done)
            if done >= 1:  # A live fight may solve again later, with the same reporter.
                stack.close()
                shown, began, announced = None, None, False

        yield report


def _new_bar(label: str) -> "Bar":
    from rich.progress import Progress as Bar

    drawn = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
    drawn.add_task(label, total=1.0)
    return drawn


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def show_notices() -> None:
    """Send the libraries' notices to standard error, and let any name print in any encoding."""
    for name in ("solver", "trainer", "yomi"):
        log = logging.getLogger(name)
        log.setLevel(logging.INFO)
        if not any(isinstance(handler, _Notices) for handler in log.handlers):
            log.addHandler(_Notices())
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
