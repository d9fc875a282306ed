"""What people tend to play next, as a small network fitted on real games.

The network scores each of the three moves from the same clues, turned so that the move in question is at 1.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from solver.arrays import Floats

PRIORS_FILE = Path(__file__).with_name("priors.json")


@dataclass(frozen=True, eq=False)
class Priors:
    """The weights of a network with one hidden layer."""

    hidden: Floats
    output: Floats

    def chances(self, clues: Floats) -> Floats:
        """The chance of each move, given one row of clues for each."""
        odds = np.exp(np.maximum(clues.dot(self.hidden), 0).dot(self.output))
        return np.asarray(odds / sum(odds.tolist()))


@cache
def bundled_priors() -> Priors:
    """The priors that come with the package."""
    stored = json.loads(PRIORS_FILE.read_text(encoding="utf-8"))
    return Priors(np.array(stored["hidden"]), np.array(stored["output"]))
