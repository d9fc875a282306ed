"""What one cell of a payoff table may hold: a number or a pair, in the ways that people write them."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache

from solver import GameError
from solver.matrix.payoffs import read_number
from yomi.core.spreadsheet import plain_number

Payoff = tuple[Fraction, ...]
"""One number, or one for each player."""

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "−–‐‑‒"), "-")
"""Full-width forms and dashes. Unicode's own normal form would also turn 5² into 52."""
_DECORATION = re.compile(
    r"\^?\*|[★☆⭐✓✔†\u200b-\u200f\ufe0f]|(?<=[\d%])\[\w{1,2}\]|^±(?=0)|[$€£¥] *(?=[-+(\d.])| ?[$€£¥]"
)
"""Stars on best replies, footnote marks and currency."""
_EMPHASIS = re.compile(r"^(_{1,3}|`|'{2,5})(.+)\1$")
_SAMPLE = re.compile(r"(?<=\d%) ?(?:\((?:n ?= ?)?[\d,./-]+(?: games)?\)|± ?[\d.]+%?)$")
"""How many games a win rate rests on, or its margin."""
_BLANK = re.compile(r"[-—―xX×✕/\\·•.?= ]*|n/?a|nan|null|none|mirror(?: match)?|ditto", re.IGNORECASE)
_MISHAP = re.compile(r"[-+]?(?:inf|infinity)|nan|n/?a|null|#.*[!?]|#n/a|[-+\d.,/:% ;|()\[\]]+", re.IGNORECASE)
"""A payoff that went wrong, which must not pass for the name of an action."""
_ONE_OR_TWO = re.compile(r"[+-]?([1-9]\d{0,2},\d{3}|\d+,0\d+)")
"""Its comma more likely marks thousands or decimals than a pair."""
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?:(?:,\d{3})+\.\d+|(?:,\d{3}){2,}|(?:['’\xa0\u202f]\d{3})+(?:[.,]\d+)?)"
)
_VULGAR = re.compile(r"([-+]?)(\d{0,9})([¼-¾⅐-⅞])")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: .*)?|\d\d:\d\d:\d\d|\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d")
_ODDS = re.compile(r"(\d{1,9}(?:[.,]\d{1,9})?)%? ?([-:/]) ?(\d{1,9}(?:[.,]\d{1,9})?)%?")
_SLASHED = (
    re.compile(r"[(\[]?([-+]?[\d.,]+%?) ?/ ?([-+]?[\d.,]+%?)[)\]]?"),
    re.compile(r"[(\[]?([-+]?[\d.,/]+%?) / ([-+]?[\d.,/]+%?)[)\]]?"),
)
"""`30 / -30`, and two fractions: `1/2 / -1/2`."""


def bare(cell: str) -> str:
    """A payoff in ASCII, without what only decorates it."""
    cell = _EMPHASIS.sub(r"\2", cell.translate(_NARROW))
    if re.fullmatch(r"[$€£¥] *-|- *[$€£¥]", cell):
        return "0"  # As accountants write it.
    return _SAMPLE.sub("", _DECORATION.sub("", cell).strip())


def is_blank(cell: str) -> bool:
    """Whether it is empty, or has what people put where there is nothing to say."""
    return bool(_BLANK.fullmatch(bare(cell)))


def is_payoff(cell: str) -> bool:
    """Whether it was meant for a payoff, even if it cannot be read as one."""
    return not is_blank(cell) and not is_name(cell)


@lru_cache(256)
def is_name(cell: str) -> bool:
    """Each guess at a table's layout asks this of the same few cells."""
    try:
        read_payoff(cell, ";")
    except GameError:
        return bool(cell) and not _MISHAP.fullmatch(bare(cell)) and not _DATE.fullmatch(cell)
    return False


def read_odds(cell: str) -> tuple[Fraction, str, Fraction] | None:
    """The two sides of "6-4", "55:45" or "7/3", and the mark between them."""
    found = _ODDS.fullmatch(bare(cell))
    return (_number(found[1]), found[2], _number(found[3])) if found else None


def slashed(cell: str) -> tuple[str, str] | None:
    """What stands on each side of a slash, whether that makes a fraction or a pair."""
    written = " ".join(bare(cell).split())
    found = _SLASHED[0].fullmatch(written) or _SLASHED[1].fullmatch(written)
    return (found[1], found[2]) if found else None


def is_fraction(above: str, below: str) -> bool:
    """Nobody writes a fraction with a sign, a zero or a decimal below the line."""
    return bool(re.fullmatch(r"[-+]?\d+", above) and re.fullmatch(r"0*[1-9]\d*", below))


def read_payoff(written: str, delimiter: str) -> Payoff:
    """One number or two. A bare "3,1" is a pair where commas part the cells, and 3.1 elsewhere."""
    cell = bare(written)
    if not cell:
        raise GameError("the cell is empty. Write a number in it, such as 0.")
    if _DATE.fullmatch(cell):
        raise GameError(
            f"{cell!r} is a date or time, as a spreadsheet makes of 6-4 or 1/2. "
            "Format the cells as text and type it again."
        )
    brackets = cell[0] + cell[-1] if cell[0] + cell[-1] in ("()", "[]") else ""
    inside = cell[1:-1].strip() if brackets else cell
    if _GROUPED.fullmatch(inside):
        inside = re.sub(r"['’\xa0\u202f]|,(?=\d{3}[,.])|(?<=,\d{3}),", "", inside)
    if delimiter != "," and re.fullmatch(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+,\d+%?", inside):
        inside = inside.replace(".", "")
    if delimiter == "," and not brackets and _ONE_OR_TWO.fullmatch(inside):
        raise GameError(
            f"{written!r} could be one number or two. Write a number without a comma, or a pair in brackets."
        )
    inside = re.sub(r"^([-+]) ", r"\1", " ".join(inside.split())).replace(" %", "%")
    parts = re.split(r" ?[;|] ?| ?, | ", inside)
    if len(parts) == 1 and (brackets or delimiter == ","):
        parts = inside.split(",")
    if len(parts) == 1 and brackets == "()" and not inside.startswith(("-", "+")):
        return (-_number(inside),)  # As accountants write a loss.
    if len(parts) > 2 or (brackets and len(parts) == 1) or re.fullmatch(r"-?\d+ (?:0\d\d|\d+/\d+)", inside):
        raise GameError(f"{written[:40]!r} is not a payoff. Write one number, or a pair such as (3, -1).")
    return tuple(map(_number, parts))


def _number(written: str) -> Fraction:
    if vulgar := _VULGAR.fullmatch(written):
        size = int(vulgar[2] or 0) + Fraction(unicodedata.numeric(vulgar[3])).limit_denominator(10)
        return -size if vulgar[1] == "-" else size
    written = plain_number(re.sub(r"^([\d.,]+)-$", r"-\1", written))
    return read_number(written[:-1]) / 100 if written.endswith("%") else read_number(written)
