"""The text and the tables in pasted HTML, as a browser would show them."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

_BLOCK = re.compile(
    "p|div|br|hr|li|ul|ol|dl|tr|table|caption|h[1-6]|pre|blockquote|center|details|summary|figure|figcaption"
    "|article|aside|header|footer|main|nav|html|head|body"
)
_CELLS = ("td", "th", "dt", "dd")
_HIDDEN = ("sup", "ref", "script", "style")
"""Footnote marks, which would run into the number before them, and code."""
_INLINE = ("a", "b", "i", "u", "em", "strong", "span", "small", "wbr", "section", "thead", "tbody", "col")
_ANGLE = re.compile(r"<(?:!--[^<>]*-->|/?([a-z][\w:-]*+)[^<>]*>)?", re.IGNORECASE)


@dataclass
class HtmlCell:
    columns: int = 1
    rows: int = 1
    """How many it spans."""
    parts: list[str] = field(default_factory=list)
    picture: str = ""
    """The words that stand for an image in it."""

    @property
    def text(self) -> str:
        return " ".join(("".join(self.parts).strip() or self.picture).split())


def html_lines(source: str) -> list[str]:
    """The lines that one line of source is shown as."""
    return "".join(_Page(source).parts).split("\0")


def html_rows(table: str) -> list[tuple[int, list[HtmlCell]]]:
    """Each row that has cells, with the line of `table` that it starts on, from 0. A caption is a row."""
    return [(line, cells) for line, cells in _Page(table).rows if cells]


class _Page(HTMLParser):
    """Its `parts` are all the text, with a null character wherever a line is broken."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.rows: list[tuple[int, list[HtmlCell]]] = [(0, [])]
        self._cell = HtmlCell()
        self._hidden = False
        self.feed(_with_angles_escaped(source))
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_endtag(tag)
        self._hidden = self._hidden or tag in _HIDDEN
        given = dict(attrs)
        if tag in ("tr", "caption"):
            self.rows.append((self.getpos()[0] - 1, []))
        if tag in ("td", "th", "caption"):
            self._cell = HtmlCell(_span(given.get("colspan")), _span(given.get("rowspan")))
            self.rows[-1][1].append(self._cell)
        elif tag == "img":
            self._cell.picture = given.get("alt") or ""

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN:
            self._hidden = False
        elif tag in _CELLS or _BLOCK.fullmatch(tag):
            self._hidden = False
            self.parts.append(" " if tag in _CELLS else "\0")
            self._cell.parts.append(" ")
        if tag in ("td", "th", "caption", "tr", "table"):
            self._cell = HtmlCell()

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.parts.append(data)
            self._cell.parts.append(data)


def _span(written: str | None) -> int:
    found = re.match(r"\s*([1-9]\d?)", written or "")
    return int(found[1]) if found else 1


def _with_angles_escaped(source: str) -> str:
    """The parser would take the `<` of "bite <d6>" or "hp <half" for a tag, and drop the text after it."""
    names = {*_CELLS, *_HIDDEN, *_INLINE, *re.findall(r"</([\w:-]+)", source.casefold())}

    def escaped(found: re.Match[str]) -> str:
        name = (found[1] or "").casefold()
        is_tag = name in names or _BLOCK.fullmatch(name) or "=" in found[0] or found[0].startswith("<!")
        return found[0] if is_tag else f"&lt;{found[0][1:]}"

    return _ANGLE.sub(escaped, source)
