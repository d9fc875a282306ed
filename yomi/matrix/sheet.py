"""Payoff matrices as spreadsheets: one number a cell for a zero-sum game, or a pair for any other.

The payoffs may have titles, notes and totals around them, or be listed with a row for each pairing.
"""

import csv
import io
import logging
import re
from dataclasses import replace
from itertools import takewhile
from unicodedata import normalize

from solver import GameError, NormalForm
from solver.matrix.normal_form import MAX_ACTIONS
from solver.matrix.payoffs import write_fraction, write_number
from trainer.wording import counted, listed
from yomi.core.spreadsheet import Row, trimmed
from yomi.core.text import spreadsheet_cell
from yomi.errors import InputError
from yomi.matrix.markup import tables
from yomi.matrix.payoffs import Grid, GridCell, check_size, is_blank, is_name, is_payoff, read_payoff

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
    rows = _split_at_spaces(_table_rows(list(map(_with_whole_pairs, rows)), source))
    top = next(
        (i for i in range(len(rows) - 1) if not _is_title(rows[i], rows[i + 1])), max(len(rows) - 1, 0)
    )
    grid = _read_pairings(rows[top:], source) or _grid(_with_names_first(rows[top:], source), source)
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
        or _is_summary(name)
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
        [GridCell(row.cell(j), f"{row.place}, column {row.column(j) + 1}") for j in range(skip, skip + width)]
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


# What stands around the payoffs: notes, totals, ranks and the players' names

PLAYERS = " \\ "
"""What parts the players' names in the corner cell."""

_SUMMARY = re.compile(
    r"(?:(?:grand|row|col|column) )?(?:totals?|sums?):?|maximin|minimax"
    r"|(?:row|col\.?|column) (?:min|max|minimum|maximum|minima|maxima|mean|average):?",
    re.IGNORECASE,
)
_EXTRA = re.compile(
    r"(?:avg|average|mean|overall|total|weighted|win ?(?:rate|%))\b.*|win ?%|wr|score|points"
    r"|rank(?:ing)?|tier|\+ ?/ ?[-−–]|[±Σ#]|no\.|id|games|matches|notes?|comments?|remarks?"
    r"|source|min|max|all",
    re.IGNORECASE,
)
"""Headings that stand beside a chart, but might be actions elsewhere."""
_RULE = re.compile(r"```.*|(?: ?[-=]{3,}+ *+)++")
"""A code fence, or a line under a header."""
_log = logging.getLogger(__name__)


def _table_rows(rows: list[Row], source: str) -> list[Row]:
    """The titles, header and payoffs of a sheet, with nothing else."""
    rows = [row for row in rows if any(row.cells) and not _RULE.fullmatch(" ".join(row.cells))]
    used = {i for row in rows for i, cell in enumerate(row.cells) if cell}
    unused = set(range(max(used, default=0))) - used
    rows = [row.without(unused) for row in rows]
    rows = _with_pairs_joined(_with_players_in_corner(_without_notes(rows)), source)
    return [row for row in _without_extras(rows, source) if any(row.cells)]


def _with_names_first(rows: list[Row], source: str) -> list[Row]:
    """A last column of words holds the rows' names if the first has none, and otherwise remarks."""
    last = max((len(row.cells) for row in rows), default=0) - 1
    words = [row.cell(last) for row in rows if row.cell(last)]
    if last < 2 or len(words) < 2 or not all(is_name(word) and not is_blank(word) for word in words):
        return rows
    if len(words) == len(rows) and not any(is_name(row.cells[0]) for row in rows[1:]):
        return [replace(row, cells=(row.cells[last], *row.cells[:last])) for row in rows]
    if not _EXTRA.fullmatch(rows[0].cell(last)):
        return rows
    _log.info("%s: left out the column %r, which holds only words.", source, words[0])
    return [replace(row, cells=trimmed(row.cells[:last])) for row in rows if any(row.cells[:last])]


def _is_summary(name: str) -> bool:
    """Whether a row or column of this name may be left out, as one that only sums up the others."""
    return bool(_SUMMARY.fullmatch(name) or _EXTRA.fullmatch(name))


def _without_notes(rows: list[Row]) -> list[Row]:
    """Drop comments from the end, and words that stand apart under the table."""
    end = len(rows)
    while end > 1 and (rows[end - 1].cells[0].startswith("# ") or _is_prose(rows[end - 1])):
        end -= 1
    apart = 0 < end < len(rows) and rows[end].line > rows[end - 1].line + 1 and len(rows[end - 1].cells) > 1
    return rows[:end] if apart or all(row.cells[0].startswith("# ") for row in rows[end:]) else rows


def _is_prose(row: Row) -> bool:
    return len(row.cells) == 1 and bool(re.search(r"[^\W\d]{2}:? [^\W\d]", row.cells[0][:200]))


def _with_players_in_corner(rows: list[Row]) -> list[Row]:
    """Textbooks put one player's name above the columns, and the other's to the left of the rows."""
    at = next((i for i in range(1, len(rows)) if rows[i].cells[:2] == ("", "")), 0)
    above = [cell for cell in rows[at - 1].cells if cell] if at else []
    beside = [row.cells[0] for row in rows[at + 1 :] if row.cells[0]]
    if len(above) != 1 or len(beside) != 1 or rows[at - 1].cells[0]:
        return rows
    header = replace(rows[at], cells=(beside[0] + PLAYERS + above[0], *rows[at].cells[2:]))
    body = (row.without([0]) for row in rows[at + 1 :] if row.cells[1:])
    return [*rows[: at - 1], header, *body]


def _with_pairs_joined(rows: list[Row], source: str) -> list[Row]:
    """A spreadsheet may give each player's payoff a cell, under a name that is merged over the two."""
    at = next((i for i, row in enumerate(rows) if len(row.cells) > 3 and not any(row.cells[2::2])), len(rows))
    body = rows[at + 1 :]
    if body and all(map(is_name, body[0].cells[1:])) and len(set(body[0].cells[1:])) == 2:
        body = body[1:]  # The players' names, over and over.
    if not body or not all(map(is_name, rows[at].cells[1::2])):
        return rows
    if any(len(row.cells) != len(rows[at].cells) + 1 or len(row.cells) % 2 == 0 for row in body):
        return rows
    _log.info("%s: took the two cells under each name as the row player's payoff and the other's.", source)
    header = replace(rows[at], cells=(rows[at].cells[0], *rows[at].cells[1::2]))
    joined = (
        replace(row, cells=(row.cells[0], *map("({}; {})".format, row.cells[1::2], row.cells[2::2])))
        for row in body
    )
    return [*rows[:at], header, *joined]


def _without_extras(rows: list[Row], source: str) -> list[Row]:
    """Drop totals from the bottom and the right, and from a square chart its averages and ranks too."""
    at = next(
        (i for i, row in enumerate(rows[:-1]) if len(row.cells) > 1 and len(rows[i + 1].cells) > 1), None
    )
    if at is None:
        return rows
    header, *body = rows[at:]
    dropped = []
    named_second = all(len(row.cells) > 2 and is_name(row.cells[1]) for row in body)
    if len(header.cells) > 2 and _EXTRA.fullmatch(header.cells[0]) and named_second:
        dropped.append(f"the column {header.cells[0]!r}")
        header, *body = (row.without([0]) for row in (header, *body))
    names = [row.cells[0] for row in body]
    full = max(len(row.cells) for row in (header, *body))
    totals, extras = (
        [len(list(takewhile(test, each[:0:-1]))) for each in (header.cells, names)]
        for test in (_SUMMARY.fullmatch, _is_summary)
    )
    square = len(body) - extras[1] == full - 1 - extras[0] > 2 and not all(map(is_payoff, names))
    right, below = extras if square else totals
    dropped += [f"the column {name!r}" for name in header.cells[len(header.cells) - right :]]
    dropped += [f"the row {name!r}" for name in names[len(names) - below :]]
    for each in dropped:
        _log.info("%s: left out %s. If it is an action, rename it.", source, each)
    kept = [replace(row, cells=row.cells[: full - right]) for row in body[: len(body) - below]]
    return [*rows[:at], replace(header, cells=header.cells[: len(header.cells) - right]), *kept]


# A row for each pairing

_VERSUS = re.compile(r" (?:vs?\.?|versus) ", re.IGNORECASE)
_OTHER_SIDE = re.compile(r"opponent|enemy|against|\bvs\b|column|defender|(?:2|[\W_]b)$", re.IGNORECASE)
_RATE = re.compile(r"(?:\b|_|win)(?:rate|ratio|wr\b)|%|percent|pct|chance|prob|odds", re.IGNORECASE)
_PAYOFF = re.compile(rf"pay|utility|value|score|result|reward|{_RATE.pattern}", re.IGNORECASE)
_COUNTS = {"wins": r"\bwins?\b|won|^w$", "losses": r"loss|lost|^l$", "draws": r"draw|ties?\b|^d$"}
_GAMES = re.compile(r"games|matches|played|total|sample|count|^n$", re.IGNORECASE)


def _read_pairings(rows: list[Row], source: str) -> Grid | None:
    """A table with a row for each pairing, such as "Ansa, Borik, 60". None for any other layout.

    `rows` start at the header, if there is one.
    """
    top = rows[0].cells if rows else ()
    headed = len(set(top[:2])) > 1 and all(map(is_name, filter(None, top)))
    body, titles = rows[headed:], list(top) if headed else []
    if body and all(len(_VERSUS.split(row.cells[0])) == 2 for row in body):
        body = [replace(row, cells=trimmed((*_VERSUS.split(row.cells[0]), *row.cells[1:]))) for row in body]
        titles = ["", "", *titles[1:]] if titles else []
    elif titles and all(len(row.cells) <= len(titles) for row in body):
        order = _sides_first(body, titles)
        body = [replace(row, cells=trimmed(map(row.cell, order))) for row in body]
        titles = [titles[k] for k in order]
    if not _is_list(body, titles):
        return None
    names: dict[str, str] = {}
    keys = [
        tuple(names.setdefault(normalize("NFKC", n).casefold(), n) for n in row.cells[:2]) for row in body
    ]
    firsts, seconds = (list(dict.fromkeys(side)) for side in zip(*keys, strict=True))
    if len(set(keys)) < len(firsts) * len(seconds) and set(firsts) & set(seconds):
        firsts = seconds = list(dict.fromkeys(firsts + seconds))
    players = titles[:2] or ["", ""]
    grid = Grid([], firsts, seconds, players, rows[0].delimiter, source)
    found: dict[tuple[str, ...], GridCell] = {}
    for key, row, text in zip(keys, body, _payoff_texts(body, titles, grid), strict=True):
        if found.setdefault(key, GridCell(text, row.place)).text != text:
            problem = f"gives {key[0]} against {key[1]} again, unlike {found[key].place}. Keep one."
            raise InputError(problem, source, row.place)
    check_size(max(len(firsts), len(seconds)), source)
    return replace(
        grid, cells=[[found.get((a, b), GridCell("", f"{a} against {b}")) for b in seconds] for a in firsts]
    )


def _sides_first(body: list[Row], titles: list[str]) -> list[int]:
    """The order of the columns in which the two of names lead, the row player's before the other's."""
    columns = ({row.cell(k) for row in body} for k in range(len(titles)))
    sides = [k for k, cells in enumerate(columns) if len(cells) > 1 and all(map(is_name, cells))][:2]
    sides.sort(key=lambda k: bool(_OTHER_SIDE.search(titles[k])))
    sides = sides if len(sides) == 2 else []
    return sides + [k for k, title in enumerate(titles) if k not in sides and (title or not sides)]


def _is_list(body: list[Row], titles: list[str]) -> bool:
    """Two columns of names, of which some come again. Numbers are names too under a telling header."""
    if len(body) < 2 or any(len(row.cells) < 2 or not all(row.cells[:2]) for row in body):
        return False
    firsts, seconds = ({row.cells[side] for row in body} for side in (0, 1))
    if min(len(firsts), len(seconds)) < 2 or not any(
        is_payoff(cell) for row in body for cell in row.cells[2:]
    ):
        return False
    if sum(map(is_name, seconds)) * 2 > len(seconds):
        return len(firsts | seconds) < 2 * len(body)
    every = len(body) == len(firsts) * len(seconds)
    unmirrored = firsts == seconds and len(body) == len(firsts) * (len(firsts) - 1) > 2
    return (every or unmirrored) and any(map(_PAYOFF.search, titles[2:]))


def _payoff_texts(body: list[Row], titles: list[str], grid: Grid) -> list[str]:
    """Each row's payoff, from the columns that the header shows to hold it."""
    width = max(len(row.cells) for row in body)
    numeric = [k for k in range(2, width) if any(is_payoff(row.cell(k)) for row in body)]
    if titles and len(titles) < width:
        long = next(row for row in body if len(row.cells) == width)
        raise InputError("has more cells than the header. Put a pair in brackets.", grid.source, long.place)
    if len(numeric) > 1 and titles:
        for pattern in (_RATE, _PAYOFF):
            if chosen := [k for k in numeric if pattern.search(titles[k])]:
                won = [k for k in chosen if "win" in titles[k].casefold()]
                numeric = (won or chosen)[:1] if pattern is _RATE else chosen
                break
        else:
            if rates := _win_rates(body, {k: titles[k] for k in numeric}, grid):
                return rates
        grid.say(f"took the payoffs from {listed(repr(titles[k]) for k in numeric[:2])}.")
    if len(numeric) > 2:
        raise InputError(
            "has several columns of numbers. Head the one that counts Payoff or Win rate.",
            grid.source,
            body[0].place,
        )
    texts = ([row.cell(k) for k in numeric] for row in body)
    return [own[0] if len(own) == 1 or all(map(is_blank, own)) else f"({'; '.join(own)})" for own in texts]


def _win_rates(body: list[Row], titles: dict[int, str], grid: Grid) -> list[str]:
    """From counts of games, of which a draw is half a win. Empty if the columns are not such counts."""
    wins, losses, draws = ([k for k in titles if re.search(p, titles[k], re.I)] for p in _COUNTS.values())
    games = [k for k in titles if _GAMES.search(titles[k]) and k not in wins + losses + draws]
    if not wins or not (wins[1:] or losses or games):
        return []
    played = wins + losses + draws if wins[1:] or losses else games[:1]
    rates = []
    for row in body:
        try:
            count = {k: read_payoff(row.cell(k) or "0", ";")[0] for k in titles}
        except GameError as error:
            raise InputError(str(error), grid.source, row.place) from None
        total = sum(count[k] for k in played)
        rates.append(
            write_fraction((count[wins[0]] + sum(count[k] / 2 for k in draws)) / total) if total else ""
        )
    grid.say(f"took {titles[wins[0]]!r} as a share of the games played.")
    return rates
