"""The values that a sweep gives a key: `8..18`, `5%..20%:5%`, `d4..d12`, `small,large`."""

import re
import unicodedata
from decimal import Decimal

from yomi.core.dice import Dice
from yomi.errors import InputError, TooLargeError
from yomi.scenario.inline import read_setting

MAX_CELLS = 10_000

_MAX_LENGTH = 100_000
_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20)
_NUMBER = re.compile(r"([-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})) ?(%|ft|m|)", re.ASCII)
_RANGE = re.compile(r"([^.:]{0,40}(?:\.\d[^.:]{0,40})?)\.{2,3}([^:]{0,40})(?::(.{0,40}))?")
_FORMS = "Write a range like 8..18, 0.1..0.5:0.2 or d4..d12, or a list like 8,12,16."


def read_values(text: str) -> list[tuple[str, object]]:
    """Each value's label, and the value as `Scenario.changed` takes it. `none` unsets the key."""
    if len(text) > _MAX_LENGTH:
        raise TooLargeError(f"is longer than {_MAX_LENGTH:,} characters. Write a range, like 8..18.")
    labels: list[str] = []
    for part in _parts(text):
        labels += _expanded(part)
        if len(labels) > MAX_CELLS:
            raise _too_many()
    return [(each, None if each.casefold() == "none" else read_setting(f"x={each}")[1]) for each in labels]


def _parts(text: str) -> list[str]:
    """Split at commas, or at semicolons if there are any, but not inside quotes or brackets."""
    pieces = re.findall(r"""\"[^"]*"|.""", text, re.DOTALL)
    separator = ";" if ";" in pieces else ","
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in pieces:
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == separator and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(piece)
    return [joined for part in parts if (joined := "".join(part).strip())]


def _expanded(part: str) -> list[str]:
    if part.startswith(("[", "{", '"', "'")):
        return [part]
    text = unicodedata.normalize("NFKC", part).replace("−", "-").replace("–", "-")
    if dashed := re.fullmatch(r"(\d{1,9}) ?- ?(\d{1,9})", text):
        raise InputError(f"{part!r} is unclear. For a range, write {dashed[1]}..{dashed[2]}.")
    if ".." not in text:
        return [part]
    found = _RANGE.fullmatch(text)
    first, last, step = (each.strip() for each in found.groups("")) if found else ("", "", "")
    ends = _NUMBER.fullmatch(first), _NUMBER.fullmatch(last)
    if ends[0] and ends[1]:
        return _numbers(ends[0], ends[1], step)
    if first and last and not step and (dice := _dice(first, last)):
        return dice
    raise InputError(f"{part[:40]!r} is not a range. {_FORMS}")


def _numbers(first: re.Match[str], last: re.Match[str], step: str) -> list[str]:
    """With no step given, it is one in the last decimal place written."""
    given = _NUMBER.fullmatch(step)
    units = {found[2] for found in (first, last, given) if found and found[2]}
    if len(units) > 1:
        raise InputError(f"mixes {' and '.join(sorted(units))} in one range. Use one unit.")
    start, stop = _decimal(first), _decimal(last)
    if step and not (given and _decimal(given)):
        raise InputError(f"has a step of {step!r}. Write a number above 0 after the colon, like 8..18:2.")
    places = min(int(end.as_tuple().exponent) for end in (start, stop))
    stride = (_decimal(given) if given else Decimal(1).scaleb(places)).copy_sign(stop - start)
    count = int((stop - start) / stride) + 1
    if count > MAX_CELLS:
        raise _too_many()
    return [f"{(start + i * stride).normalize() + 0:f}{''.join(units)}" for i in range(count)]


def _decimal(found: re.Match[str]) -> Decimal:
    return Decimal(found[1].replace(",", "."))


def _dice(first: str, last: str) -> list[str]:
    """From one roll to another that differs in just one of the count, the sides and the bonus."""
    try:
        ends = Dice.parse(first), Dice.parse(last)
    except InputError:
        return []
    if any(len(end.groups) != 1 for end in ends):
        return []
    (count, sides, bonus), to = ((*end.groups[0], end.bonus) for end in ends)
    if (count != to[0]) + (sides != to[1]) + (bonus != to[2]) > 1:
        raise InputError(
            f"changes more than one thing from {first} to {last}. "
            "Write d4..d12, d6..4d6 or d6..d6+4, or list the dice."
        )
    return [
        str(Dice(((n, s),), b))
        for n in _between(count, to[0])
        for s in _between(sides, to[1])
        if s in (sides, to[1], *_USUAL_SIDES)
        for b in _between(bonus, to[2])
    ]


def _between(first: int, last: int) -> range:
    step = 1 if last >= first else -1
    return range(first, last + step, step)


def _too_many() -> TooLargeError:
    return TooLargeError(f"has more than {MAX_CELLS:,} values. Take longer steps, like 10..500:10.")
