"""The payoffs in a table's cells, in the ways that people write them.

One cell holds a number or a pair. What it means may depend on the others, so a `Grid` reads them together.
"""

import logging
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from statistics import median

from solver import GameError
from solver.matrix.normal_form import MAX_ACTIONS
from solver.matrix.payoffs import read_number, write_number
from yomi.core.spreadsheet import plain_number
from yomi.errors import InputError, TooLargeError

# One cell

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


# All the cells together

Spot = tuple[int, int]

_SCALES = tuple(map(Fraction, (1, 10, 100)))
"""What the two sides of a match-up add up to in a chart of win rates."""
_THOUSANDS = re.compile(r"[-+(]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?\)?")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GridCell:
    text: str
    place: str


@dataclass(frozen=True)
class Grid:
    cells: list[list[GridCell]]
    rows: list[str]
    columns: list[str]
    """Like `rows`, empty if the table has no such names."""
    players: list[str]
    delimiter: str
    source: str

    def payoffs(self) -> list[list[Payoff]]:
        """Every cell as a number, or every cell as a pair. Whatever is assumed is said in a notice."""
        spots = {(i, j): cell for i, row in enumerate(self.cells) for j, cell in enumerate(row)}
        written = {spot: cell for spot, cell in spots.items() if not is_blank(cell.text)}
        read = self._as_odds(written) or self._as_slashed(written) or self._as_numbers(written)
        if len(read) < len(spots):
            read |= self._left_out(read)
        if unread := [cell for spot, cell in spots.items() if spot not in read]:
            problem = f"{unread[0].text!r} is not a number" if unread[0].text else "the cell is empty"
            raise self._fault(unread[0], f"{problem}. Write a number in it, such as 0.")
        payoffs = [[read[i, j] for j in range(len(row))] for i, row in enumerate(self.cells)]
        self._doubt(payoffs)
        return payoffs

    def say(self, notice: str) -> None:
        _log.info("%s: %s", self.source, notice)

    def _fault(self, cell: GridCell, problem: str) -> InputError:
        return InputError(problem, self.source, cell.place)

    def _as_odds(self, written: dict[Spot, GridCell]) -> dict[Spot, Payoff]:
        """A chart of "6-4" pays each side its own number. "6/4" is a fraction unless all make 10 or 100."""
        odds = {spot: found for spot, cell in written.items() if (found := read_odds(cell.text))}
        if not odds or len(odds) < len(written):
            return {}
        first = min(odds)
        total, mark = odds[first][0] + odds[first][2], odds[first][1]
        unlike = [spot for spot, (own, _, other) in odds.items() if own + other != total]
        if mark == "/":
            if unlike or total not in _SCALES[1:]:
                return {}
            self.say(f"read {written[first].text} as the two sides' shares of {total}, not as a fraction.")
        elif unlike:
            raise self._fault(
                written[unlike[0]],
                f"{written[unlike[0]].text!r} does not add up to {write_number(total)}, as the first does. "
                "Write odds out of one total, a win rate such as 60%, or a pair such as (3, -1).",
            )
        return {spot: (own, other) for spot, (own, _, other) in odds.items()}

    def _as_slashed(self, written: dict[Spot, GridCell]) -> dict[Spot, Payoff]:
        """One cell that can be no fraction, such as "30 / -30" or "5/0", shows that all are pairs."""
        sides = {spot: found for spot, cell in written.items() if (found := slashed(cell.text))}
        pair = next((written[spot] for spot, found in sides.items() if not is_fraction(*found)), None)
        if pair and len(sides) == len(written):
            return {
                spot: self._read(written[spot], f"({own}; {other})") for spot, (own, other) in sides.items()
            }
        if unclear := pair or next(
            (written[spot] for spot in sides if " " in bare(written[spot].text)), None
        ):
            raise self._fault(
                unclear,
                f"{unclear.text[:40]!r} could be a fraction or a pair. "
                "Write a fraction like 1/3, or a pair like (3, -1) in every cell.",
            )
        if len(sides) == len(written) and any(
            abs(int(above)) >= int(below) for above, below in sides.values()
        ):
            self.say(f"read {written[min(sides)].text} as a fraction. For a pair, write it like (3, -1).")
        return {}

    def _read(self, cell: GridCell, text: str) -> Payoff:
        try:
            return read_payoff(text, self.delimiter)
        except GameError as error:
            raise self._fault(cell, str(error)) from None

    def _as_numbers(self, written: dict[Spot, GridCell]) -> dict[Spot, Payoff]:
        read: dict[Spot, Payoff] = {}
        mend = self._commas(list(written.values()))
        for spot, cell in written.items():
            read[spot] = self._read(cell, mend(cell.text))
            if len(read[spot]) != len(next(iter(read.values()))):
                raise self._fault(
                    cell,
                    f"{cell.text[:40]!r} is not like the first payoff. "
                    "Write one number in every cell, or a pair such as (3, -1) in every cell.",
                )
        unmarked = [cell for spot, cell in written.items() if "%" not in cell.text and abs(read[spot][0]) > 1]
        if unmarked and any("%" in cell.text for cell in written.values()):
            self.say(
                f"{unmarked[0].place} has {unmarked[0].text} among percentages, where 100% is 1. Check it."
            )
        return read

    def _commas(self, cells: list[GridCell]) -> Callable[[str], str]:
        """Rewrites a cell whose comma the other cells explain: "3,1" may be a decimal or a pair."""
        texts = [bare(cell.text) for cell in cells]
        marked = [text for text in texts if "," in text]
        if not marked:
            return str
        if self.delimiter != ";" and len(marked) < len(texts) and all(map(_THOUSANDS.fullmatch, marked)):
            self.say(f"read the comma in {marked[0]} as marking thousands.")
            return lambda text: text.replace(",", "")
        if self.delimiter == ",":
            return str
        if all(re.fullmatch(r"[-+]?[\d.]+,[-+]?[\d.]+", text) for text in texts):
            if any(re.search(r",[-+]|\.", text) for text in texts):
                return "({})".format
            if self._is_mirrored(texts) or (self.delimiter == "|" and not self._is_chart(texts)):
                self.say(f"read {texts[0]} as a pair. For one number, write it with a point.")
                return "({})".format
            self.say(f"read {texts[0]} as one number with a decimal comma. For a pair, write ({texts[0]}).")
        decimals = any(re.fullmatch(r"\W?\d+,\d+", text) for text in marked)
        for cell, text in zip(cells, texts, strict=True):
            if decimals and re.fullmatch(r"\W?[1-9]\d{0,2}\.\d{3}", text):
                raise self._fault(
                    cell, f"{text!r} is unclear among decimal commas. Write it without a point."
                )
        if any(re.fullmatch(r"[-+]?\d+(?:,\d+)?%?", text) for text in texts):
            return lambda text: re.sub(r"^\((\d+),(\d+%?)\)$", r"-\1.\2", bare(text))
        return str

    def _is_mirrored(self, texts: list[str]) -> bool:
        """Whether "0,5" has "5,0" opposite it throughout, as in a textbook game."""
        sides, size = [text.split(",") for text in texts], len(self.cells)
        return len(sides) == size**2 > 1 and all(
            sides[i * size + j] == sides[j * size + i][::-1] for i in range(size) for j in range(size)
        )

    def _is_chart(self, texts: list[str]) -> bool:
        """Whether as decimals they are chances, or "5,5" has "4,5" opposite it throughout."""
        numbers, size = [read_payoff(text, ";")[0] for text in texts], len(self.cells)
        if len(numbers) == size**2 and _is_even([numbers[i * size : (i + 1) * size] for i in range(size)]):
            return True
        return max(numbers) < 1

    def column_names(self, payoffs: list[list[Payoff]]) -> list[str]:
        """A match-up chart need not name its columns, which are its rows again."""
        is_chart = len(payoffs) > 2 and _is_even([[cell[0] for cell in row] for row in payoffs])
        return self.columns or (self.rows if is_chart else [])

    def _doubt(self, payoffs: list[list[Payoff]]) -> None:
        """Point out what would skew a match-up chart, though in another game it might be meant."""
        size = len(payoffs)
        extra = [name for name in self.columns if name not in self.rows]
        if self.rows and size > 1 and extra and len(extra) + size == len(self.columns):
            self.say(
                f"took the column {extra[0]!r} as an action, though it has no row. If it is not, delete it."
            )
        if size == len(payoffs[0]) > 2 and not any(payoffs[i][i][0] for i in range(size)):
            total, *others = {payoffs[i][j][0] + payoffs[j][i][0] for i in range(size) for j in range(i)}
            if total in _SCALES and not others:
                self.say(
                    f"took each mirror match as 0, not {write_number(total / 2)}. Leave it blank for even."
                )

    def _left_out(self, read: dict[Spot, Payoff]) -> dict[Spot, Payoff]:
        """What a match-up chart need not say: a mirror match is even, and 6 one way is 4 the other."""
        size = len(self.cells)
        if not read or size != len(self.cells[0]):
            return {}
        rows, columns = ([name.casefold() for name in names] for names in (self.rows, self.columns))
        same = bool(rows) and sorted(rows) == sorted(columns) and len(set(rows)) == size
        own = [columns.index(name) for name in rows] if same else list(range(size))
        opposite = {(i, own[j]): (j, own[i]) for i in range(size) for j in range(size)}
        mirrors = [spot for spot in opposite if opposite[spot] == spot and spot not in read]
        if not same and (len(mirrors) < size or not all(map(is_name, self.rows))):
            return {}
        first = {spot: payoff[0] for spot, payoff in read.items()}
        sums = [first[spot] + first[opposite[spot]] for spot in read if opposite[spot] in read]
        pairs = len(next(iter(read.values()))) == 2
        total = _total(
            [sum(each, Fraction(0)) for each in read.values()] if pairs else sums, list(first.values())
        )
        if total is None:
            return {}
        filled = dict.fromkeys(mirrors, total / 2)
        if mirrors:
            self.say(f"took each blank mirror match as even: {write_number(total / 2)}.")
        if same and all(each == total for each in sums):
            others = {opposite[spot]: total - first[spot] for spot in read if opposite[spot] not in read}
            if others:
                self.say(f"took each match-up that is given one way only to add up to {write_number(total)}.")
            filled |= others
        return {spot: (share, total - share) if pairs else (share,) for spot, share in filled.items()}


def check_size(actions: int, source: str, most: int = MAX_ACTIONS) -> None:
    """`most` is higher for a count that has more in it than actions."""
    if actions > most:
        raise TooLargeError(f"has more than {MAX_ACTIONS} actions for a player. Remove some.", source)


def _is_even(numbers: list[list[Fraction]]) -> bool:
    """Whether it is square, and every match-up adds up to the same as a mirror match."""
    size = len(numbers)
    return size == len(numbers[0]) and (
        len({numbers[i][j] + numbers[j][i] for i in range(size) for j in range(size)}) == 1
    )


def _total(sums: list[Fraction], numbers: list[Fraction]) -> Fraction | None:
    """What the two sides of a match-up add up to, if the chart shows it. Real ones disagree a little."""
    if len(sums) > 2 and len(set(sums)) == 1:
        return sums[0]
    if min(numbers) < 0:
        size = sum(map(abs, numbers)) / len(numbers)
        return Fraction(0) if not sums or abs(median(sums)) <= size / 4 else None
    middle, slack = (median(sums), Fraction(1, 10)) if sums else (2 * median(numbers), Fraction(1, 2))
    return next((top for top in _SCALES if max(numbers) <= top and abs(middle - top) <= slack * top), None)
