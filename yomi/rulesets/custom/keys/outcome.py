"""What comes of one pair of moves."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, PlainSerializer, PlainValidator

from yomi.core.dice import Dice
from yomi.core.fields import Flag, NameOrNone, one_of, read_chance, read_whole, shown
from yomi.core.section import Data, Section
from yomi.errors import InputError

MAX_AMOUNT = 1_000_000
HP = "hp"
_SLACK = 1e-6

T = TypeVar("T")


@dataclass(frozen=True)
class Change:
    """A number or a roll, added to hit points or a counter, or taken away."""

    sign: int
    dice: Dice

    @classmethod
    def read(cls, value: object) -> "Change":
        if isinstance(value, str) and re.search(r"[dw] ?\d|\d ?[-+−–] ?\d", value, re.IGNORECASE):
            sign, roll = re.split(r"(?=[^-+−–—\s])", value, maxsplit=1)
            return cls(-1 if sign.strip("+ \xa0") else 1, Dice.parse(roll))
        try:
            amount = read_whole(value, -MAX_AMOUNT, MAX_AMOUNT)
        except InputError:
            mend = f'Write a whole number up to {MAX_AMOUNT:,}, like -20, or dice in quotes, like "-2d6".'
            raise InputError(f"is {shown(value)}. {mend}") from None
        return cls(-1 if amount < 0 else 1, Dice(bonus=abs(amount)))

    @cached_property
    def chances(self) -> Mapping[int, float]:
        """The chance of each amount, with its sign."""
        return {self.sign * total: float(chance) for total, chance in self.dice.chances.items()}

    def written(self) -> int | str:
        if not self.dice.groups:
            return self.sign * self.dice.bonus
        return f"{'-' if self.sign < 0 else '+'}{'0' * str(self.dice).startswith('-')}{self.dice}"


def _read_changes(value: object) -> object:
    if not isinstance(value, Mapping):
        raise InputError(f"is {shown(value)}. Write what changes, like {{ hp = -20 }}.")
    changes = {HP if key.strip().casefold() == HP else key: each for key, each in value.items()}
    if len(changes) < len(value):
        raise InputError("is given twice, in different spellings. Keep one.", key=HP)
    return changes


def _read_share(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}/\d{1,9}", value.replace(" ", "")):
        with suppress(ZeroDivisionError):
            value = float(Fraction(value.replace(" ", "")))
    return read_chance(value)


Changes = Annotated[
    dict[str, Annotated[Change, PlainValidator(Change.read), PlainSerializer(Change.written)]],
    BeforeValidator(_read_changes),
]


class Outcome(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {"win": "wins", "winner": "wins", "then": "next"}
    FOREIGN: ClassVar[Mapping[str, str]] = dict.fromkeys(
        (HP, "damage", "a", "b"), "belongs to a role. Write it like defender = { hp = -20 }."
    )

    chance: Annotated[float, BeforeValidator(_read_share)] = 1.0
    attacker: Changes = {}  # noqa: RUF012
    defender: Changes = {}  # noqa: RUF012
    wins: Annotated[str, one_of("attacker", "defender", "draw")] | None = None
    next: NameOrNone = None
    swap: Flag = False


def numbered(read: Callable[[Any], T], entries: Iterable[Any]) -> tuple[T, ...]:
    """Each entry of a list. A mistake in one is told with its number, from 1."""
    found = []
    for number, each in enumerate(entries, 1):
        try:
            found.append(read(each))
        except InputError as error:
            raise type(error)(error.problem, key=f"{number}.{error.key}".removesuffix(".")) from None
    return tuple(found)


def _read_one_of_several(data: Data) -> Outcome:
    outcome = Outcome.read(data)
    if "chance" not in outcome.model_fields_set:
        raise InputError("is missing. In a list of outcomes, each needs one.", key="chance")
    return outcome


def _read_draw(value: object) -> tuple[Outcome, ...]:
    listed: list[Any] = value if isinstance(value, list) else [value]
    if not listed or not all(isinstance(each, Mapping) for each in listed):
        raise InputError(
            f"is {shown(value)}. Write an outcome, like {{ defender = {{ hp = -20 }} }}, "
            "a list of them with chances, or {} if nothing happens."
        )
    outcomes = (Outcome.read(listed[0]),) if len(listed) == 1 else numbered(_read_one_of_several, listed)
    total = math.fsum(each.chance for each in outcomes)
    if abs(total - 1) > _SLACK:
        mend = 'Make them add up to 100%; a third is "1/3".'
        raise InputError(f"has chances that add up to {100 * total:.7g}%. {mend}")
    return outcomes


def _write_draw(outcomes: tuple[Outcome, ...]) -> Data | list[Data]:
    return outcomes[0].data() if len(outcomes) == 1 else [each.data() for each in outcomes]


Draw = Annotated[tuple[Outcome, ...], PlainValidator(_read_draw), PlainSerializer(_write_draw, Any)]
"""One outcome, or several with their chances."""
