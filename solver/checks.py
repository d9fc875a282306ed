"""Turn what callers pass into matrices and mixes, or say what is wrong with it."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from solver.arrays import Floats
from solver.errors import GameError
from solver.exact import Matrix, Mix, fraction, negated

Numbers: TypeAlias = Any
"""Lists, tuples or arrays of whole numbers, floats, fractions, decimals or strings such as "1/3"."""

_SUM_TOLERANCE = 1e-6
_NOT_A_MATRIX = "Payoffs must be a matrix: one or more rows, each with one or more numbers."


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
    second = negated(first) if b is None else exact_matrix(b)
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
