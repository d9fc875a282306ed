"""Fit games of up to three rows and three columns to the closed form of `solver.three`."""

from typing import cast

from solver import three


def padded(cells: list[list[float]]) -> three.Matrix:
    """The same game as three by three, with its last row and column repeated."""
    rows = [(*row, row[-1], row[-1])[:3] for row in cells]
    return cast(three.Matrix, (*rows, rows[-1], rows[-1])[:3])


def folded(mix: three.Triple, size: int) -> list[float]:
    """A mix of a padded game as one of `size` actions: the repeats' shares go back to the last."""
    return [*mix[: size - 1], sum(mix[size - 1 :])]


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
