"""The cells of a sweep, and what each step along a key is worth."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Floats
from yomi.design.axes import Axis
from yomi.design.cells import Cell

Place = tuple[int, ...]
"""A cell's index along each axis."""
PARTY, ROSTER = "the party", "the roster"


class Step(NamedTuple):
    """From one value of a key to the next."""

    start: str
    end: str
    worth: float
    """The change in A's score, averaged over the other key's values."""


@dataclass(frozen=True)
class Grid:
    title: str
    names: tuple[str, str]
    """What to call A and B. A side whose fighter varies is `PARTY` or `ROSTER`."""
    axes: tuple[Axis, ...]
    cells: Mapping[Place, Cell]
    """Row by row."""
    chances: bool = False
    """Whether each score is also a chance of winning."""

    @property
    def scores(self) -> Floats:
        """A's score, with a dimension for each key; NaN where a cell has a problem."""
        flat = [np.nan if cell.value is None else cell.value for cell in self.cells.values()]
        return np.array(flat).reshape([len(axis.labels) for axis in self.axes])

    def naming(self, place: Place) -> str:
        return ", ".join(axis.naming(index) for axis, index in zip(self.axes, place, strict=True))

    def lines(self, dimension: int) -> Floats:
        """`scores` with a row for each value of one key."""
        return np.moveaxis(self.scores, dimension, 0).reshape(len(self.axes[dimension].labels), -1)

    def steps(self, dimension: int) -> list[Step]:
        """What each step along a key is worth, where both of its ends were solved."""
        axis = self.axes[dimension]
        changes = (line[~np.isnan(line)] for line in np.diff(self.lines(dimension), axis=0))
        return [
            Step(start, end, float(known.mean()))
            for (start, end), known in zip(pairwise(axis.labels), changes, strict=True)
            if known.size and not axis.fighters
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "axes": [
                {"key": axis.key, "values": list(axis.labels), "steps": [s._asdict() for s in self.steps(i)]}
                for i, axis in enumerate(self.axes)
            ],
            "cells": [
                {"at": {axis.key: axis.labels[i] for axis, i in zip(self.axes, place, strict=True)}}
                | asdict(cell)
                for place, cell in self.cells.items()
            ],
            "notes": [note for axis in self.axes for note in axis.notes],
        }
