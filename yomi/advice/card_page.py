"""A card as one self-contained HTML page, which prints on one sheet of A4 or Letter."""

import textwrap
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from trainer.wording import capital, listed, percent
from yomi.advice.card import STRAY, Card, CardRow
from yomi.core.scale import SMALL
from yomi.core.text import printable

_LINES = 56
"""Lines of briefing and table text that fit on Letter paper, the shorter of the two."""
_BRIEFING_WIDTH, _WHEN_WIDTH, _THENS_WIDTH = 80, 32, 72
"""Characters to a line, on the low side. The actions' columns share the last."""
_MAP_MM = 30
_MARK = '<meta name="generator" content="yomi card">'
"""A line near the top of `card.html`."""


def fitted(card: Card) -> Card:
    """`card` less the rows that it can best spare, if it would spill onto a second sheet."""
    head = sum(min(_lines(line, _BRIEFING_WIDTH), 2) for line in card.briefing)
    while card.situations and head + sum(_height(row, len(card.columns)) for row in card.rows) > _LINES:
        card = replace(card, situations=card.situations[:-1])
    return card


def coverage_words(card: Card) -> str:
    share = percent(min(card.coverage, 0.999))  # A simulation cannot show that nothing else happens.
    return (
        f"The rows cover {share} of the exchanges against a player who picks at random "
        f"{percent(STRAY)} of the time."
    )


def card_html(card: Card) -> str:
    from jinja2 import StrictUndefined, Template

    template = Template(
        files("yomi.advice").joinpath("card.html").read_text("utf-8"),
        autoescape=True,
        finalize=lambda value: printable(str(value)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    card = fitted(card)
    rows = card.scene.rows
    page: str = template.render(
        card=card,
        wins_have_uses=any(cell.then for row in card.rows for cell in row.cells.values()),
        square_mm=min(4.0, _MAP_MM / len(rows), 2 * _MAP_MM / max(map(len, rows))) if rows else None,
        coverage=coverage_words(card),
        gain=f"{card.scale.gap(card.cost)} an exchange" if card.cost >= SMALL else "next to nothing",
        capital=capital,
        listed=listed,
    )
    return page


def is_card(path: Path) -> bool:
    """Whether the file is an earlier card, which can be made again."""
    try:
        with path.open("rb") as stream:
            return _MARK.encode() in stream.read(500)
    except OSError:
        return False


def _height(row: CardRow, columns: int) -> float:
    """In lines, with its padding."""
    when = sum(_lines(line, _WHEN_WIDTH) for line in row.when.splitlines())
    return 0.55 + max(
        when, *(1 + _lines(cell.then, max(_THENS_WIDTH // columns, 1)) for cell in row.cells.values())
    )


def _lines(words: str, width: int) -> int:
    wide = "".join("mm" if letter in "MWmw@" or not letter.isascii() else letter for letter in words)
    return len(textwrap.wrap(wide, width))
