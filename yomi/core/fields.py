"""The kinds of value in a scenario, read as people write them: `"9"`, `"5%"`, `"5 ft"`, `"Large"`."""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, PlainValidator

from trainer.wording import listed
from yomi.core.dice import Dice
from yomi.core.text import closest, typed
from yomi.errors import InputError

MAX_NAME = 200
MAX_METRES = 1_000

_NUMBER = re.compile(r"([-+]?(?:\d{1,12}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:e[-+]?\d{1,2})?) ?(\D*)", re.ASCII)
# Five feet to the metre and a half, as metric editions of the games have it.
_METRES_IN = {
    **dict.fromkeys(("", "m", "metre", "metres", "meter", "meters"), Decimal(1)),
    **dict.fromkeys(("ft", "ft.", "foot", "feet", "'", "’"), Decimal("0.3")),
}
_FLAGS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    if isinstance(value, Mapping | list):
        return "a table" if isinstance(value, Mapping) else "a list"
    return repr(value[:40]) if isinstance(value, str) else str(value).lower()[:40]


def _quantity(value: object, units: Mapping[str, Decimal], wanted: str) -> Decimal:
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        if isinstance(value, int) or math.isfinite(value):
            return Decimal(str(value))
    elif isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).strip().casefold().replace("−", "-").replace("–", "-")
        found = _NUMBER.fullmatch(text)
        thousands = re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", text)  # 1,000 could be one or a thousand.
        if found and found[2] in units and not thousands:
            return Decimal(found[1].replace(",", ".")) * units[found[2]]
    raise InputError(f"is {shown(value)}. Write {wanted}.")


def read_whole(value: object, low: int, high: int) -> int:
    wanted = f"a whole number from {low} to {high}"
    number = _quantity(value, {"": Decimal(1)}, wanted)
    if not low <= number <= high or number != int(number):
        raise InputError(f"is {shown(value)}. Write {wanted}.")
    return int(number)


def read_number(value: object, low: int, high: int) -> int | float:
    """A whole number is returned as an `int`."""
    wanted = f"a number from {low} to {high}"
    if not low <= (number := _quantity(value, {"": Decimal(1)}, wanted)) <= high:
        raise InputError(f"is {shown(value)}. Write {wanted}.")
    return int(number) if number == int(number) else float(number)


@dataclass(frozen=True)
class Whole:
    """Reads a whole number, and tells a form whether it may need a sign."""

    low: int
    high: int

    def __call__(self, value: object) -> int:
        return read_whole(value, self.low, self.high)


def whole(low: int, high: int) -> BeforeValidator:
    """For `Annotated[int, whole(1, 30)]`."""
    return BeforeValidator(Whole(low, high))


def read_word(value: object, words: tuple[str, ...], aliases: Mapping[str, str] | None = None) -> str:
    word = value.strip().casefold() if isinstance(value, str) else ""
    word = (aliases or {}).get(word, word)
    if word in words:
        return word
    guess = closest(word, words)
    choices = listed((f'"{each}"' for each in words), "or")
    raise InputError(f"is {shown(value)}. " + (f'Did you mean "{guess}"?' if guess else f"Write {choices}."))


@dataclass(frozen=True, eq=False)
class OneOf:
    """Reads one of a few words, and tells a form which to offer."""

    words: tuple[str, ...]
    aliases: Mapping[str, str]

    def __call__(self, value: object) -> str:
        return read_word(value, self.words, self.aliases)


def one_of(*words: str, **aliases: str) -> BeforeValidator:
    """For `Annotated[str, one_of("coin", "nothing")]`. Any letter case will do."""
    return BeforeValidator(OneOf(words, aliases))


def read_flag(value: object) -> bool:
    word = str(value).strip().casefold()
    if word not in _FLAGS:
        raise InputError(f"is {shown(value)}. Write true or false.")
    return _FLAGS[word]


def read_chance(value: object) -> float:
    wanted = 'a number from 0 to 1, or a percentage like "5%"'
    number = _quantity(value, {"": Decimal(1), "%": Decimal("0.01")}, wanted)
    if not 0 <= number <= 1:
        raise InputError(f"is {shown(value)}. Write {wanted}.")
    return float(number)


def _read_metres(value: object) -> Decimal:
    wanted = f'metres from 0 to {MAX_METRES}, like 1.5, or feet, like "5 ft"'
    number = _quantity(value, _METRES_IN, wanted)
    if not 0 <= number <= MAX_METRES:
        raise InputError(f"is {shown(value)}. Write {wanted}.")
    return number


def _read_name(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or not str(value).strip():
        raise InputError(f"is {shown(value)}. Write some text in quotes.")
    name = " ".join(typed(str(value)).encode(errors="replace").decode().split())
    if len(name) > MAX_NAME:
        raise InputError(f"is longer than {MAX_NAME} characters. Shorten it.")
    return name


def _read_dice(value: object) -> Dice:
    if isinstance(value, Dice):
        return value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f'is {shown(value)}. Write a whole number, or dice in quotes like "2d6+1".')
    return Dice.parse(value)


def _read_list(value: object) -> object:
    """One number, or several as text: "8, 5 and 2"."""
    if isinstance(value, str):
        return re.findall(r"[^\s,;/\[\]]+", value.replace(" and ", " "))
    return [value] if isinstance(value, int) else value


several = BeforeValidator(_read_list)
"""For `Annotated[tuple[int, ...], several]`."""
Flag = Annotated[bool, BeforeValidator(read_flag)]
Chance = Annotated[float, BeforeValidator(read_chance)]
Name = Annotated[str, BeforeValidator(_read_name)]
NameOrNone = Annotated[Name | None, BeforeValidator(lambda value: None if value == "" else value)]
Metres = Annotated[Decimal, PlainValidator(_read_metres), PlainSerializer(float)]
Damage = Annotated[Dice, PlainValidator(_read_dice), PlainSerializer(str)]
