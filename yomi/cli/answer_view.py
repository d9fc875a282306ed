"""Print what `solve` and `odds` have to say for any rule set, and the replies to a habit."""

from collections.abc import Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from trainer.game import Side
from yomi.advice.habits import HabitReplies
from yomi.cli.screen import (
    SIDE_STYLES,
    bar,
    beside_map,
    bullets,
    console,
    grid,
    lettered,
    mix_bars,
    say,
    scene_view,
    text,
)
from yomi.core.answer import Answer, Listing, Matrix, Mix, OddsSheet
from yomi.core.d20 import table_line
from yomi.core.scale import Scale
from yomi.core.scene import cropped
from yomi.scenario.inline import as_flags

_WIDE = 76
_GAP = 4
_LEAST_COLUMN = 11


def show_answer(answer: Answer) -> None:
    say(answer.title, style="dim")
    mend = f" Add {as_flags(answer.mend)} to end it." if answer.mend else ""
    say(f"{answer.headline}{mend}", style="bold")
    for warning in filter(None, (answer.caveat, *answer.warnings)):
        say(warning, style="bold red")
    if answer.mixed:
        mixes = [_mix(each) for each in answer.mixes]
        fits = sum(console().measure(each).maximum + _GAP for each in mixes) - _GAP <= console().width
        say("", grid([mixes], gap=_GAP) if fits else grid((mix,) for mix in mixes))
    say("", bullets(answer.reasons))
    for chart in answer.charts:
        say("", text(chart.title, SIDE_STYLES[chart.side]), *chart.lines)
    say("", _as_read(answer))
    if answer.matrix:
        columns = len(answer.matrix.moves[1])
        fits = columns <= 3 or _LEAST_COLUMN * (columns + 1) <= console().width
        say("", _matrix(answer, answer.matrix) if fits else "The grid is too wide to show; --json lists it.")
    for listing in answer.listings:
        _show_listing(listing)
    if answer.meaning:
        value = f"{'about ' if answer.caveat else ''}{Scale(answer.chance).show(answer.value)}"
        say("", Text.assemble(text(f"Score for {answer.names[0]}: {value}. "), text(answer.meaning, "dim")))


def show_odds(sheet: OddsSheet) -> None:
    say(sheet.title, style="bold")
    say(scene_view(sheet.scene))
    for listing in sheet.listings:
        _show_listing(listing)
    say("", *sheet.notes, style="dim")


def _mix(mix: Mix) -> Table:
    style, moves = SIDE_STYLES[mix.side], list(mix.shares)
    bars = mix_bars(moves, mix.shares.values(), style, width=16)
    return grid(
        [(text(mix.name, f"bold {style}"),), (bars,), (f"d20: {table_line(moves, mix.shares.values())}",)]
    )


def _as_read(answer: Answer) -> RenderableType:
    scene = answer.scene
    fighters = grid(
        (
            (text(lettered(side.name, answer.names[side]), SIDE_STYLES[side]), answer.fighters[side])
            for side in Side
        ),
        gap=1,
    )
    rows = cropped(scene).rows
    part = "The map is shown only near the fighters." if rows != scene.rows else ""
    notes = (note for note in scene.notes if note != answer.caveat)
    lines = filter(None, (*answer.facts, *notes, "; ".join(scene.legend), part))
    return beside_map(rows, grid([(fighters,), *((line,) for line in lines)]))


def _matrix(answer: Answer, matrix: Matrix) -> Table:
    (a, b), scale = answer.names, Scale(answer.chance)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    table.add_column(text(f"{a}'s {scale.noun}", SIDE_STYLES[0]), max_width=14, overflow="fold")
    for move in matrix.moves[1]:
        table.add_column(text(f"{b}: {move}", SIDE_STYLES[1]), overflow="fold")
    for move, scores, cells in zip(matrix.moves[0], matrix.payoffs, matrix.cells, strict=True):
        told = (
            Text.assemble((f"{scale.show(value, fine=True)} ", "bold"), text(cell))
            for value, cell in zip(scores, cells, strict=True)
        )
        table.add_row(text(move, SIDE_STYLES[0]), *told)
    return table


def _show_listing(listing: Listing) -> None:
    style, rows = SIDE_STYLES[listing.side], []
    for row in listing.rows:
        cells = (f"{'  ' * row.under}{row.cells[0]}", *row.cells[1:])
        bars = [bar(row.bar, style=style)] if row.bar is not None and console().width >= _WIDE else []
        rows.append([*(text(cell, "bold" if row.marked else "") for cell in cells), *bars])
    say("", text(listing.title, f"bold {style}"), grid(rows, listing.header))


def show_reply(result: HabitReplies, names: Sequence[str]) -> None:
    """The best and the safe reply, as bars and d20 tables. `names` are A's and B's."""
    own, other, limit = names[result.side], names[result.side.other], f"{result.risk_limit:g}"
    if result.chance and 0.005 <= result.risk_limit <= 1:
        limit = result.safe.show(result.risk_limit)
    shown = [(f"Best reply for {own}", result.best)]
    if not result.best_is_safe:
        shown.append((f"Safe reply for {own}, risking at most {limit}", result.safe))
    say(result.summary(names))
    for heading, reply in shown:
        say()
        say(heading, style="bold")
        say(mix_bars(reply.actions, reply.mix, SIDE_STYLES[result.side]))
        say(f"d20: {table_line(reply.actions, reply.mix)}", reply.summary(other))
    rolled = result.safe.show(result.safe.d20_risk)
    if result.safe.d20_risk > result.risk_limit and rolled != result.safe.show(result.risk_limit):
        say(f"Rounding to a d20 raises that risk to {rolled}.")
    if result.best_is_safe:
        say(f"The best reply risks no more than {limit}, so it is also the safe reply.")
