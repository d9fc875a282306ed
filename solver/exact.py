"""Exact numbers: how they are read, written and turned into whole numbers."""

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from solver.errors import GameError

Mix = tuple[Fraction, ...]
Matrix = tuple[tuple[Fraction, ...], ...]

MAX_DIGITS = 400
"""The longest written number, and its largest exponent. Every float fits."""

_MAX_SCALE = 10**4000
_NUMBER = re.compile(r"[+-]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:[eE](?P<exponent>[+-]?\d+))?)", re.ASCII)


def read_number(text: str) -> Fraction:
    """The number written as `3`, `-.5`, `1/3` or `1e2`."""
    if len(text) > MAX_DIGITS:
        raise GameError(f"{text[:20]!r}... is too long. A number may have {MAX_DIGITS} digits.")
    found = _NUMBER.fullmatch(text)
    if not found:
        raise GameError(f"{text[:40]!r} is not a number. Write one like 3, -0.5 or 1/3.")
    if abs(int(found["exponent"] or 0)) > MAX_DIGITS:
        raise GameError(f"{text[:40]!r} is out of range. Keep exponents within {MAX_DIGITS}.")
    try:
        return Fraction(text)
    except ZeroDivisionError:
        raise GameError(f"{text[:40]!r} divides by zero. Write a number like 1/3.") from None


def fraction(number: object) -> Fraction:
    """Any real number as a fraction. A float is the decimal that it prints as, so 0.1 is 1/10."""
    if isinstance(number, int | numbers.Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, float) and math.isfinite(number):
        return Fraction(*Decimal(str(number)).as_integer_ratio())
    return read_number(str(number).strip())


def write_number(number: Fraction) -> str:
    """`number` as a decimal if it has a short one, else as a fraction. Nothing is rounded."""
    for places in range(1, 41):
        if number.denominator > 1 and 10**places % number.denominator == 0:
            digits = str(abs(number) * 10**places).zfill(places + 1)
            return f"{'-' * (number < 0)}{digits[:-places]}.{digits[-places:]}"
    return write_fraction(number)


def write_fraction(number: Fraction) -> str:
    """As `str`, which refuses numbers of thousands of digits."""
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}".removesuffix("/1")


def transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def negated(matrix: Matrix) -> Matrix:
    return tuple(tuple(-cell for cell in row) for row in matrix)


def dot(first: Iterable[Fraction], second: Iterable[Fraction]) -> Fraction:
    return sum((x * y for x, y in zip(first, second, strict=True) if x and y), Fraction(0))


def whole(matrix: Sequence[Sequence[Fraction]]) -> tuple[list[list[int]], int]:
    """`matrix` times the least number that makes every entry whole, and that number."""
    scale = 1
    for denominator in {cell.denominator for row in matrix for cell in row}:
        scale = math.lcm(scale, denominator)
        if scale > _MAX_SCALE:
            raise GameError("The payoffs' common denominator has more than 4,000 digits. Round them.")
    return [[cell.numerator * (scale // cell.denominator) for cell in row] for row in matrix], scale


def constant_sum(a: Matrix, b: Matrix) -> Fraction | None:
    """What the two payoffs add up to, if that is the same in every cell."""
    totals = {x + y for r, s in zip(a, b, strict=True) for x, y in zip(r, s, strict=True)}
    return totals.pop() if len(totals) == 1 else None
