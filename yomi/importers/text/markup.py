"""Plain text from what Markdown, web pages and PDFs put on the clipboard."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from yomi.core.html_text import html_lines

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LOOK_ALIKES = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("\u00ad\u200b\u2060\ufeff"),
        "’": "'",
        **dict.fromkeys("⬻⬺⬹⬽⬲⭓❖", " "),  # Pathfinder's marks for actions.
        "½": " 1/2",
        "¼": " 1/4",
    }
)
_LOOSE_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()]*\)(?:\{[^{}]*\})?")
"""Beyond CommonMark, it may have spaces in its path, or Homebrewery's style after it."""
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\x1b\[[\d;]*m", ""),  # A terminal's colours.
        (r"\[\[/\w+ ([^\[\]]*)\]\](?:\{[^{}]*\})?", r"\1"),  # A Foundry roll.
        (r"!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1"),  # A wiki's link.
        (r"==(?=\w)|(?<=\w)==|^==+ | ==+$|'{2,3}(?=[A-Z])|(?<=[a-z.])'{2,3}", ""),  # Also a wiki's emphasis.
        (r"\[![\w-]+\][-+]?", ""),  # An Obsidian callout.
        (r"\{\{[\w,:#%.-]*|\}\}|^```\w*|\\(?:page|column)\w*|\\$", " "),  # Homebrewery's layout.
        (r"^(?:[\s>#•▶►◆●]|\*\s|\+\s(?!\d)|-\s(?!\d+\)))++", ""),  # A wrapped "+ 3)" is no bullet.
        (r"[*_`\\]+", ""),
        (r"\||::", " "),
        (r"--(?=\d)", "-"),
        (r"(?:(?<=\b\d)|(?<=\b\d\d)|(?<=\())[Ww](?=\d)", "d"),  # German dice: 2W4.
        (r"(?<=\d) ?\+ ?-(?=\d)", "-"),  # A generator's "2d6 + -2".
        (r"^[\s:=-]+$", ""),
    )
]
_FIVE_TOOLS = {"h": "Hit: ", "hit": "+", "dc": "DC ", "actSave": "Saving Throw "}


def plain_line(line: str) -> str:
    """One line without its Markdown or HTML, and with single spaces."""
    return without_markdown(" ".join(_shown(line)))


def shown_lines(line: str) -> list[str]:
    """One line of source as HTML would show it, Markdown and all. A table's row stays one line."""
    return [" ".join(_shown(line))] if line.lstrip("> ").startswith("|") else _shown(line)


def without_markdown(line: str) -> str:
    """As `plain_line`, for one of the `shown_lines`."""
    line = unicodedata.normalize("NFKC", line.translate(_LOOK_ALIKES))
    if "](" in line:
        tokens = _links().parseInline(_LOOSE_IMAGE.sub("", line))[0].children or ()
        line = "".join(token.content for token in tokens if token.type == "text")
    for pattern, plain in _REWRITES:
        line = pattern.sub(plain, line)
    return " ".join(line.split())


def _shown(line: str) -> list[str]:
    return html_lines(line) if "<" in line or "&" in line else [line]


@cache
def _links() -> "MarkdownIt":
    """Parses only links and images. Marks of emphasis are just deleted, as a copy may break their pairs."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"maxNesting": 3}).enable(["link", "image"])
    # "AC 3 [16](shield)" is no link.
    parser.validateLink = lambda url: bool(re.search("[/#.]", url))  # type: ignore[method-assign]
    return parser


def flat(text: str) -> str:
    """A paragraph as one plain line, with the words that a line end split put back together."""
    text = re.sub(r"\{@(\w+) ?([^{}|]*)[^{}]*\}", _untagged, text)
    return re.sub(r"(?<=[a-z])- (?=[a-z])", "", plain_line(" ".join(text.split())))


def _untagged(tag: re.Match[str]) -> str:
    """5etools writes `{@atk mw} {@hit 4} to hit. {@h}5 ({@damage 1d6 + 2})`."""
    if tag[1] == "recharge":
        return "(Recharge)"
    if tag[1] in ("atk", "atkr"):
        return "Melee Attack:" if "m" in tag[2] else "Ranged Attack:"
    return _FIVE_TOOLS.get(tag[1], "") + tag[2]
