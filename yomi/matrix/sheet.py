"""Payoff matrices as spreadsheets: one number a cell for a zero-sum game, or a pair for any other."""

import csv
import io
import re
from dataclasses import replace

from solver import NormalForm
from solver.matrix.normal_form import MAX_ACTIONS
from solver.matrix.payoffs import write_number
from trainer.wording import counted
from yomi.core.spreadsheet import Row
from yomi.core.text import spreadsheet_cell
from yomi.errors import InputError
from yomi.matrix.cells import is_blank, is_name, is_payoff
from yomi.matrix.grid import Cell, Grid, check_size
from yomi.matrix.layout import PLAYERS, is_summary, table_rows, with_names_first
from yomi.matrix.markup import tables
from yomi.matrix.pairings import read_pairings

_OPENS = re.compile(r"[(\[][^()\[\]]*\Z")
_CLOSES = re.compile(r"[^()\[\]]*[)\]]")
_WORD = re.compile(r"[(\[][^()\[\]]*[)\]]|\S+")
_CORNER_WORD = re.compile(r"vs\.?|name|fighter|character|deck|strategy|action|move|.*[/\\].*", re.IGNORECASE)
_SECOND_TABLE = "starts a second table. Keep one, with both payoffs in each cell, like (3, -1)."


def read_csv(text: str, source: str) -> NormalForm:
    """The game in CSV, or in the one table of numbers on a page of Markdown, wiki source or HTML."""
    found = tables(text, source)
    first, *others = list(filter(has_payoffs, found)) or found[:1] or [[]]
    if others:
        raise InputError(_SECOND_TABLE, source, others[0][0].place)
    return read_table(first, source)


def has_payoffs(rows: list[Row]) -> bool:
    """Whether there are numbers enough for a game, as there are not in a legend or on a cover sheet."""
    return sum(any(map(is_payoff, row.cells[1:])) for row in rows) > 1


def read_table(rows: list[Row], source: str) -> NormalForm:
    """Titles above the payoffs, a header row and a first column of names are all optional."""
    check_size(len(rows), source, MAX_ACTIONS * (MAX_ACTIONS + 1))
    check_size(max((len(row.cells) for row in rows), default=0), source, 4 * MAX_ACTIONS)
    rows = _split_at_spaces(table_rows(list(map(_with_whole_pairs, rows)), source))
    top = next(
        (i for i in range(len(rows) - 1) if not _is_title(rows[i], rows[i + 1])), max(len(rows) - 1, 0)
    )
    grid = read_pairings(rows[top:], source) or _grid(with_names_first(rows[top:], source), source)
    cells = grid.payoffs()
    return NormalForm.of(
        [[cell[0] for cell in row] for row in cells],
        [[cell[1] if len(cell) == 2 else -cell[0] for cell in row] for row in cells],
        title=_name(", ".join(filter(None, rows[0].cells))) if top else "",
        players=grid.players,
        actions=(grid.rows, grid.column_names(cells)),
    )


def write_csv(game: NormalForm) -> str:
    """A sheet that `read_csv` reads back as `game`."""
    out = io.StringIO()
    sheet = csv.writer(out, lineterminator="\n")
    if game.title:
        sheet.writerow([_label(game.title)])
    corner = PLAYERS.join(game.players)
    sheet.writerow([_label(corner), *map(_label, game.actions[1])])
    zero_sum = game.constant_sum == 0
    for name, a, b in zip(game.actions[0], game.a, game.b, strict=True):
        pairs = zip(map(write_number, a), map(write_number, b), strict=True)
        sheet.writerow([_label(name), *(x if zero_sum else f"({x}, {y})" for x, y in pairs)])
    # A name full of semicolons would otherwise make them look like the delimiter, or a tag like markup.
    return ("sep=,\n" if re.search("[;|<│┃║]", out.getvalue()) else "") + out.getvalue()


def _label(name: str) -> str:
    """A name that is taken for nothing else: a formula, a payoff, a comment or a total."""
    misleads = (
        name.startswith(("'", "# ", "[", "```", "**", "__"))
        or not is_name(name)
        or is_summary(name)
        or is_blank(name)
    )
    return f"'{name}" if misleads else spreadsheet_cell(name)


def _name(label: str) -> str:
    return label.removeprefix("'")


def _with_whole_pairs(row: Row) -> Row:
    """Mend pairs that were typed without quotation marks, and so were split at their comma."""
    cells: list[str] = []
    for cell in row.cells:
        if cells and _OPENS.search(cells[-1]) and _CLOSES.match(cell):
            cells[-1] += row.delimiter + cell
        else:
            cells.append(cell)
    return replace(row, cells=tuple(cells))


def _split_at_spaces(rows: list[Row]) -> list[Row]:
    """In a file without delimiters, spaces part the payoffs."""
    if any(len(row.cells) > 1 for row in rows):
        return rows
    split = [replace(row, cells=tuple(_WORD.findall(row.cells[0]))) for row in rows]
    # Words are a title, unless there is one over each column of a table whose rows have names.
    last = split[-1].cells if split else ()
    heads = len(last) - 1 if last and is_name(last[0]) else 0
    return [
        old if any(map(is_name, new.cells[1:])) and len(new.cells) != heads else new
        for old, new in zip(rows, split, strict=True)
    ]


def _is_title(row: Row, below: Row) -> bool:
    """Words alone on a line, or words above the header."""
    if len(row.cells) == 1:
        return is_name(row.cells[0])
    heads = all(is_name(cell) and not is_blank(cell) for cell in below.cells[1:])
    above_header = _is_header(below) and (PLAYERS in below.cells[0] or heads)
    return all(map(is_name, filter(None, row.cells))) and above_header and len(set(below.cells[:2])) > 1


def _is_header(row: Row) -> bool:
    return _has_corner(row) or all(map(is_name, row.cells))


def _has_corner(row: Row) -> bool:
    """Whether the first cell is plainly the corner above the names of the rows."""
    first, *rest = row.cells
    numbered = len(rest) > 1 and rest == [str(number) for number in range(1, len(rest) + 1)]
    return (
        not first or PLAYERS in first or (numbered and is_name(first) and bool(_CORNER_WORD.fullmatch(first)))
    )


def _heads(row: Row, below: list[Row]) -> bool:
    """As `_is_header`, but numbers may name columns if most names are words, or the row is a cell short."""
    words = [is_name(cell) and not is_blank(cell) for cell in row.cells]
    if _is_header(row) or not below or not all(is_name(each.cells[0]) for each in below):
        return _is_header(row)
    short = all(len(each.cells) == len(row.cells) + 1 for each in below)
    return (short and (any(words[1:]) or not words[0])) or 2 * sum(words[1:]) > len(words) - 1


def _grid(rows: list[Row], source: str) -> Grid:
    header = rows[0] if rows and _heads(rows[0], rows[1:]) else None
    rows = rows[bool(header) :]
    if not any(is_payoff(cell) for row in rows for cell in row.cells):
        raise InputError("has no payoffs. Write a row of numbers for each action, such as 0,-1,1.", source)
    for row in rows[1:]:
        if len(row.cells) > 2 and not row.cells[0] and all(map(is_name, row.cells[1:])):
            raise InputError(_SECOND_TABLE, source, row.place)
    skip = int(_has_names(rows, header))
    width = _width(rows, header, skip, source)
    players, columns = _read_header(header, width, bool(skip), source)
    cells = [
        [Cell(row.cell(j), f"{row.place}, column {row.column(j) + 1}") for j in range(skip, skip + width)]
        for row in rows
    ]
    names = [_name(row.cells[0]) for row in rows] if skip else []
    check_size(max(len(rows), width), source)
    return Grid(cells, names, columns, players, rows[0].delimiter, source)


def _width(rows: list[Row], header: Row | None, skip: int, source: str) -> int:
    """How many payoffs a row has. In a square chart, rows may stop short where the rest is blank."""
    widths = [len(row.cells) - skip for row in rows]
    size = len(rows)
    square = len(header.cells) - size in (0, 1) if header else widths[0] == size
    if skip and square and max(widths) <= size:
        chart = header and {row.cells[0] for row in rows} <= set(header.cells)
        triangle = widths in (list(range(size)), list(range(1, size + 1)))
        if chart or triangle or widths == [size] * (size - 1) + [size - 1]:
            return size
    for row, width in zip(rows, widths, strict=True):
        if not width or width != widths[0]:
            wanted = f"{rows[0].place} has {widths[0]}" if widths[0] else "needs some"
            raise InputError(
                f"has {counted(width, 'payoff')}, but {wanted}. Fill in every cell.", source, row.place
            )
    return widths[0]


def _has_names(rows: list[Row], header: Row | None) -> bool:
    """Whether the first column holds names. One word among numbers is a mistake, not a name."""
    if header and _has_corner(header) and max(len(row.cells) for row in rows) >= len(header.cells):
        return True
    names = sum(is_name(row.cells[0]) for row in rows)
    return any(len(row.cells) > 1 for row in rows) and 2 * names > len(rows)


def _read_header(header: Row | None, width: int, named: bool, source: str) -> tuple[list[str], list[str]]:
    """The players, from a corner cell such as "Mara \\ Thug", and the names of the columns."""
    if header is None:
        return ["", ""], []
    names = [_name(cell) for cell in header.cells]
    corner = names.pop(0) if not names[0] or (named and len(names) > width) else ""
    if len(names) != width:
        raise InputError(
            f"names {len(names)} columns, but the rows below have {width} payoffs. Name each column once.",
            source,
            header.place,
        )
    return corner.split(PLAYERS, 1) if PLAYERS in corner else ["", ""], names
