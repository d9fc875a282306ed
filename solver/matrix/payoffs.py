"""Payoffs and mixes as numbers: reading, checking, scaling and writing them, exactly or in floats."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from solver.arrays import Floats
from solver.errors import GameError

Mix = tuple[Fraction, ...]
Matrix = tuple[tuple[Fraction, ...], ...]

MAX_DIGITS = 400
"""The longest written number, and its largest exponent. Every float fits."""

_MAX_SCALE = 10**4000
_NUMBER = re.compile(r"[+-]?(?:\d+/\d+|(?:\d+\.?\d*|\.\d+)(?:[eE](?P<exponent>[+-]?\d+))?)", re.ASCII)

Numbers: TypeAlias = Any
"""Lists, tuples or arrays of whole numbers, floats, fractions, decimals or strings such as "1/3"."""

_SUM_TOLERANCE = 1e-6
_NOT_A_MATRIX = "Payoffs must be a matrix: one or more rows, each with one or more numbers."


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
            sign = "-" if number < 0 else ""
            return f"{sign}{digits[:-places]}.{digits[-places:]}"
    return write_fraction(number)


def write_fraction(number: Fraction) -> str:
    """As `str`, which refuses numbers of thousands of digits."""
    return f"{Decimal(number.numerator)}/{Decimal(number.denominator)}".removesuffix("/1")


def transposed(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


def _negated(matrix: Matrix) -> Matrix:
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


def exact_matrix(payoffs: Numbers) -> Matrix:
    rows = [_items(row, _NOT_A_MATRIX) for row in _items(payoffs, _NOT_A_MATRIX)]
    for i, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise GameError(
                f"Row {i} has {len(row)} payoffs and row 1 has {len(rows[0])}. Make the rows equally long."
            )
    return tuple(_fractions(row, f"Row {i}, column") for i, row in enumerate(rows, 1))


def exact_game(a: Numbers, b: Numbers = None) -> tuple[Matrix, Matrix]:
    """Both players' payoffs. Without `b`, `a` is a zero-sum game, a `NormalForm` or a `nashpy.Game`."""
    if b is None and hasattr(a, "payoff_matrices"):
        a, b = a.payoff_matrices
    first = exact_matrix(a)
    second = _negated(first) if b is None else exact_matrix(b)
    shapes = [f"{len(matrix)}x{len(matrix[0])}" for matrix in (first, second)]
    if shapes[0] != shapes[1]:
        raise GameError(
            f"The players' payoffs are {shapes[0]} and {shapes[1]}. "
            "Give both with a row for each of the first player's actions."
        )
    return first, second


def float_game(a: Numbers, b: Numbers = None) -> tuple[Floats, Floats]:
    first, second = exact_game(a, b)
    return _rounded(first), _rounded(second)


def float_matrix(payoffs: Numbers) -> Floats:
    matrix = _plain_floats(payoffs)
    if matrix is not None and matrix.ndim == 2 and matrix.size and np.isfinite(matrix).all():
        return matrix
    return _rounded(exact_matrix(payoffs))


def float_games(payoffs: Numbers) -> Floats:
    """One matrix, or a stack of equally large ones."""
    stack = _plain_floats(payoffs)
    if stack is not None and stack.ndim == 3 and all(stack.shape[1:]) and np.isfinite(stack).all():
        return stack
    if _depth(payoffs) != 3:
        return float_matrix(payoffs)
    games = []
    for k, game in enumerate(payoffs, 1):
        try:
            games.append(float_matrix(game))
        except GameError as error:
            raise GameError(f"Game {k} of the stack: {error}") from None
    if len({game.shape for game in games}) > 1:
        raise GameError("The games of a stack differ in size. Solve each size on its own.")
    return np.array(games)


def exact_mix(shares: Numbers, size: int, name: str) -> Mix:
    """Chances that add up to one, but for rounding, scaled so that they do so exactly."""
    mix = _fractions(_items(shares, f"The {name} must be a list of {size} chances."), f"The {name}, entry")
    if len(mix) != size:
        raise GameError(f"The {name} has {len(mix)} chances. Give {size}, one for each action.")
    total = sum(mix, Fraction(0))
    if min(mix) < -_SUM_TOLERANCE or abs(total - 1) > _SUM_TOLERANCE:
        raise GameError(f"The {name} is not a mix. Give chances from 0 to 1 that add up to 1.")
    mix = tuple(max(share, Fraction(0)) for share in mix)
    total = sum(mix, Fraction(0))
    return tuple(share / total for share in mix)


def float_mix(shares: Numbers, size: int, name: str) -> list[float]:
    mix = _plain_floats(shares)
    if mix is not None and mix.shape == (size,):
        chances: list[float] = mix.tolist()
        if min(chances) >= 0 and abs(sum(chances) - 1) <= _SUM_TOLERANCE:
            return chances
    return [float(share) for share in exact_mix(shares, size, name)]


def amount(number: Any, name: str) -> float:
    """A number from zero to infinity."""
    try:
        size = float(number)
    except (TypeError, ValueError, OverflowError):
        size = math.nan
    if not size >= 0:
        raise GameError(f"The {name} must be a number, zero or more, not {number!r}.")
    return size


def unit_cells(cells: list[list[float]]) -> tuple[list[list[float]], float, float]:
    """The payoffs moved to run from 0 to 1, then the lowest and the highest as they were."""
    low, high = min(map(min, cells)), max(map(max, cells))
    if high - low == float("inf"):
        return unit_cells([[cell / 2 for cell in row] for row in cells])[0], low, high
    spread = high - low or 1.0
    return [[(cell - low) / spread for cell in row] for row in cells], low, high


def unit_amount(amount: float, low: float, high: float) -> float:
    """A difference in payoff on the scale of `unit_cells`, where 1 is as good as any more."""
    if high - low == float("inf"):
        return unit_amount(amount / 2, low / 2, high / 2)
    return 1.0 if amount >= high - low else amount / (high - low)


def _plain_floats(numbers: Numbers) -> Floats | None:
    try:
        array = np.asarray(numbers)
    except (TypeError, ValueError):
        return None
    return array.astype(np.float64, copy=False) if array.dtype.kind in "biuf" else None


def _is_list(given: object) -> bool:
    if isinstance(given, np.ndarray):
        return given.ndim > 0
    return hasattr(given, "__len__") and not isinstance(given, str | bytes | Mapping | set | frozenset)


def _depth(given: Numbers) -> int:
    depth = 0
    while depth < 4 and _is_list(given) and len(given):
        depth, given = depth + 1, next(iter(given))
    return depth


def _items(given: Numbers, problem: str) -> list[Any]:
    if hasattr(given, "__array__"):
        given = np.asarray(given)
    if not _is_list(given) or not len(given):
        raise GameError(problem)
    # Narrow floats stay as they are: widened, 0.1 would print as 0.10000000149.
    if isinstance(given, np.ndarray) and given.ndim == 1 and given.dtype.char not in "ef":
        return list(given.tolist())
    return list(given)


def _fractions(numbers: list[Any], place: str) -> tuple[Fraction, ...]:
    read: list[Fraction] = []
    try:
        for number in numbers:
            read.append(fraction(number))
    except GameError as error:
        raise GameError(f"{place} {len(read) + 1}: {error}") from None
    return tuple(read)


def _rounded(matrix: Matrix) -> Floats:
    try:
        return np.array(matrix, dtype=np.float64)
    except OverflowError:
        raise GameError("A payoff is larger than 1e308. Divide all payoffs by the same number.") from None
