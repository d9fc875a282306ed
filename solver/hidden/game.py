"""The game of `solver.attrition.game`, when only one player knows which of several tables says who wins.

The *informed* player has a *type*, drawn once, which picks the table. The *unaware* player knows the
chance of each type, and sees both actions and the winner of every turn. Scores in this package are the
unaware player's own, and their actions come first, whichever of the two has the rows of the graph.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from solver.attrition.game import Graph, Horizon

Singles = NDArray[np.float32]

_Score = TypeVar("_Score", float, Floats)

UNAWARE, INFORMED, NOBODY = range(3)
"""Who may win a turn."""


@dataclass(frozen=True, eq=False)
class HiddenGame:
    graph: Graph
    """Its own `wins` are not read."""
    horizon: Horizon
    wins: Floats
    """[type]: that type's `Graph.wins`. A pair of actions has at most two possible winners for one type."""
    prior: Floats
    """[type]: its chance, above 0."""
    informed: int
    """0 if the row player knows the type, 1 if the column player does."""

    @cached_property
    def winners(self) -> Floats:
        """[type, pattern, unaware action, informed action, winner]: the chance of that winner."""
        wins = self.wins if self.informed else self.wins[:, :, ::-1].swapaxes(3, 4)
        nobody = 1 - wins.sum(axis=2, keepdims=True)
        return np.moveaxis(np.concatenate([wins, nobody.round(12)], axis=2), 2, -1)

    @cached_property
    def real(self) -> Floats:
        """`Graph.real`, with the unaware player first."""
        return self.graph.real if self.informed else self.graph.real[:, ::-1]

    def own(self, score: _Score) -> _Score:
        """The unaware player's score for the row player's, or the other way about."""
        return score if self.informed else 1 - score
