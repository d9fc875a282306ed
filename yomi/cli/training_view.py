"""How bouts, reviews and drills look on a terminal."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence

from rich.columns import Columns
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from trainer.analysis.tells import Tells
from trainer.bouts.review import Review
from yomi.cli.keyboard import Keyboard, Pipe
from yomi.cli.screen import bullets, console, grid, text
from yomi.play.arenas import opponent_name


class Screen:
    """Where play is shown. With --json that is standard error for a person, and nowhere for a pipe."""

    def __init__(self, source: Keyboard | Pipe | None = None, as_json: bool = False) -> None:
        self.stderr = as_json
        hidden = as_json and isinstance(source, Pipe)
        self._console = Console(file=io.StringIO(), quiet=True) if hidden else console(stderr=as_json)
        self._held: list[Callable[[], None]] | None = None

    def hold(self) -> None:
        """Keep back what is said from now until `release`."""
        self._held = self._held or []

    def release(self) -> None:
        held, self._held = self._held or [], None
        for say in held:
            say()

    def say(self, *lines: str | RenderableType, style: str = "", end: str = "\n") -> None:
        """As `screen.say`, but without the spaces that pad a table's lines."""
        if self._console.quiet:
            return
        if self._held is not None:
            self._held.append(lambda: self.say(*lines, style=style, end=end))
            return
        for line in lines or ("",):
            drawn = text(line, style) if isinstance(line, str) else line
            if end != "\n":
                self._console.print(drawn, end=end)
                continue
            for segments in self._console.render_lines(drawn, pad=False):
                row = Text.assemble(*((part.text, part.style or "") for part in segments))
                row.rstrip()
                self._console.print(row, soft_wrap=True)


def menu(keys: Mapping[str, str], notes: Mapping[str, str] | None = None) -> RenderableType:
    """Options beside their keys, in as many columns as fit."""
    notes = notes or {}
    items = [
        Text.assemble(text(f"[{key}]", "bold"), " ", text(option), text(notes.get(option, ""), "dim"))
        for key, option in keys.items()
    ]
    return Columns(items, padding=(0, 2), column_first=True)


def figures(rows: Sequence[Sequence[str]]) -> Table:
    """A table whose first row is its header, with every column set to the right."""
    table = grid(rows[1:], header=rows[0])
    for column in table.columns:
        column.justify = "right"
    return table


def labelled(lines: Iterable[tuple[str, str | RenderableType]]) -> Table:
    table = grid((text(label, "bold"), words) for label, words in lines)
    if table.columns:
        table.columns[0].no_wrap = True
    return table


def tells_line(tells: Tells, *, brief: bool = False) -> tuple[str, RenderableType]:
    sentences = tells.sentences[: 1 if brief else None]
    return "Tells", bullets(sentences) if len(sentences) > 1 else text(sentences[0])


def review_view(review: Review, marking: str = "") -> list[RenderableType]:
    said = f"{opponent_name(review.info.opponent)}: “{review.debrief}”" if review.debrief else ""
    lines = filter(None, (marking, *review.lessons.sentences, said))
    return [text(review.ending, "bold"), *map(text, lines)]


def ledger_view(review: Review) -> list[RenderableType]:
    labels, amounts = zip(*review.parts, strict=True)
    lines: list[tuple[str, str | RenderableType]] = [*review.lines]
    if review.moments:
        lines.insert(1, ("", bullets(moment.sentence for moment in review.moments)))
    if review.scores.exchanges:
        lines.append(tells_line(review.tells, brief=True))
    sums = figures([labels, (*amounts[:-1], f"= {amounts[-1]}")])
    return [text(review.verdict, "bold"), sums, text(""), labelled(lines)]
