"""Find the tables in a page of Markdown, wiki source or HTML, and take the markup off their cells."""

import re
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from yomi.core.html_text import html_rows
from yomi.core.spreadsheet import Row, read_rows, trimmed
from yomi.core.text import tidy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BARS = str.maketrans(dict.fromkeys("│┃║", "|"))
_RULE = re.compile(r"(?=.*[|+┼╋╬┬┴┳┻╦╩])(?=.*[-=─━═])[-=:|+\s\u2500-\u257f]+")
_WIKI_TABLE = re.compile(r"^ *\{\|.*?(?:^ *\|\}|\Z)", re.MULTILINE | re.DOTALL)
_HTML_TABLE = re.compile(r"<table\b.*?(?:</table>|\Z)", re.IGNORECASE | re.DOTALL)
_LINKS = (
    (r"\[\[(?:File|Image):[^\[\]]*?\b(?:link|alt)=([^|\[\]]+)[^\[\]]*\]\]", r" \1 "),
    (r"\[\[(?:File|Image):[^\[\]]*\]\]", ""),
    (r"\[\[(?:[^|\[\]]*\|)?([^\[\]]*)\]\]", r"\1"),
    (r"\{\{[^{}|]*diagonal[^{}|]*\|([^{}|]*)\|([^{}|]*)\}\}", r"\1 \\ \2"),
    (r"\{\{(?:[^{}]*\|)?([^{}|]*)\}\}", r"\1"),
)
"""These hold bars of their own, so they go before a row is split."""
_DIALECTS = (
    (r"\[\^\w+\]|'{2,5}", ""),
    (r"==(?=\S)(.+?)(?<=\S)==", r"\1"),
    (r"^\$(.+)\$$", r"\1"),
    (r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2"),
    (r"\\(?:mathbf|textbf|text|underline)\{([^{}]*)\}", r"\1"),
)
"""What CommonMark lacks: footnotes, a wiki's emphasis, highlights and LaTeX."""
_LONGEST_CELL = 1000


def tables(text: str, source: str) -> list[list[Row]]:
    """The rows of each table, after a row for its title if it has one. Text without markup is one table."""
    text = tidy(text)
    if text.startswith("sep="):
        return [read_rows(text, source)]
    for pattern, as_html in ((_WIKI_TABLE, _wiki_as_html), (_HTML_TABLE, str)):
        if found := list(pattern.finditer(text)):
            return [_spread(as_html(each[0]), text.count("\n", 0, each.start()) + 1) for each in found[:50]]
    lines = [line.lstrip("> ") for line in text.translate(_BARS).split("\n")]
    if any(_RULE.fullmatch(line[:_LONGEST_CELL]) for line in lines) or re.match(
        r"\s*(\^|\|\|).*\n *\|", text
    ):
        return _barred_tables(lines)
    if re.match(r"\s*+\[\s*+\[", text):
        # A list of lists, as a program prints one.
        text = re.sub(r"\]\s*+,?\s*+\[", "\n", text).strip("[] \n")
    return [[_without_emphasis(row) for row in read_rows(text, source)]]


def _plain(cell: str) -> str:
    """What a reader of the page sees in a cell."""
    _, cells = html_rows(f"<td>{cell}")[0]
    return _without_markdown(cells[0].text)


def _without_markdown(cell: str) -> str:
    if len(cell) > _LONGEST_CELL:
        return cell
    if re.search(r"[\[*_`\\]", cell):
        cell = "".join(token.content for token in _markdown().parseInline(cell)[0].children or ())
    for pattern, seen in _DIALECTS:
        cell = re.sub(pattern, seen, cell.strip())
    return " ".join(cell.split())


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 3}).disable(["html_inline", "entity"])


def _without_emphasis(row: Row) -> Row:
    """Outside a marked-up table a name such as <b>x</b> is only text, so no more than bold is taken off."""
    if row.delimiter == "|":
        return replace(row, cells=tuple(cell if cell.startswith("'") else _plain(cell) for cell in row.cells))
    return replace(row, cells=tuple(re.sub(r"^(\*\*|__)(.+)\1$", r"\2", cell) for cell in row.cells))


def _without_links(line: str) -> str:
    for pattern, seen in _LINKS:
        line = re.sub(pattern, seen, line, flags=re.IGNORECASE)
    return line


def _barred_tables(lines: list[str]) -> list[list[Row]]:
    """Runs of lines with bars in them. The title is the heading above, or else a lone line of text."""
    found: list[list[Row]] = []
    between: list[tuple[int, str]] = []
    for is_table, run in groupby(enumerate(lines, 1), lambda each: _is_barred(each[1])):
        filled = [(n, line.strip()) for n, line in run if line.strip() and not line.startswith("```")]
        if not is_table:
            between = filled
            continue
        rows = [Row(n, _barred_cells(line), "|") for n, line in filled if not _is_rule(line)]
        if between or not found or len(rows) < len(filled):  # Empty lines alone do not end a table.
            headings = [each for each in between if each[1].startswith("#")][-1:]
            title = headings or (between if len(between) == 1 else [])
            found.append([Row(n, (f"'{_plain(line.strip('# '))}",), "|") for n, line in title])
        found[-1] += (row for row in rows if row.cells)
    return found


def _is_barred(line: str) -> bool:
    return "|" in line or line.count("^") > 1 or _is_rule(line)


def _is_rule(line: str) -> bool:
    return bool(_RULE.fullmatch(line[:_LONGEST_CELL]))


def _barred_cells(line: str) -> tuple[str, ...]:
    """Jira doubles the bars of a header, and DokuWiki has carets."""
    if line.startswith("||") and line.endswith("||"):
        line = line.replace("||", "|")
    bars = r"[|^]" if line.startswith("^") or line.endswith("^") else r"(?<!\\)\|"
    return trimmed(map(_plain, re.split(bars, _without_links(line).removeprefix("|").removeprefix("^"))))


def _wiki_as_html(table: str) -> str:
    """Line for line. A row starts on the line after its `|-`."""
    lines, opening = [], ""
    for written in table.split("\n"):
        line, shown = _without_links(written.strip()), ""
        if line.startswith("|+"):
            shown = f"<caption>{line[2:].rpartition('|')[2]}<tr>"
        elif line.startswith(("|", "!")) and not line.startswith(("|-", "|}")):
            cells = (cell.rpartition("|") for cell in re.split(r"\|\||!!", line[1:]))
            shown = "".join(f"<td {_spans(attributes)}>{content}" for attributes, _, content in cells)
        lines.append(opening + shown)
        opening = "<tr>" if line.startswith("|-") else ""
    return "\n".join(lines)


def _spans(attributes: str) -> str:
    return " ".join(map("=".join, re.findall(r"""\b(colspan|rowspan) *= *["']?(\d+)""", attributes, re.I)))


def _spread(table: str, first_line: int) -> list[Row]:
    """A merged cell leaves empty ones where it reaches, as it does in a spreadsheet."""
    rows: list[Row] = []
    covered: dict[int, int] = {}  # For each column, the first row that no merged cell reaches.
    for at, (line, written) in enumerate(html_rows(table)):
        cells: list[str] = []
        for cell in written:
            while covered.get(len(cells), 0) > at:
                cells.append("")
            covered |= dict.fromkeys(range(len(cells), len(cells) + cell.columns), at + cell.rows)
            cells.append(_without_markdown(cell.text))
        if any(cells):
            rows.append(Row(first_line + line, trimmed(cells), "|"))
    return rows
