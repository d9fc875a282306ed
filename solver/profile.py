"""A mix for each player."""

from dataclasses import dataclass

from solver.arrays import Floats
from solver.exact import Mix


@dataclass(frozen=True, eq=False)
class Profile:
    """How each player mixes, in floats."""

    row: Floats
    column: Floats


@dataclass(frozen=True, order=True)
class Equilibrium:
    """Two exact mixes, each a best reply to the other."""

    row: Mix
    column: Mix
