"""What another ruling would do to the opening advice."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from trainer.game import Decision, Side
from yomi.core.d20 import FACES, face_counts
from yomi.core.designing import Ruling, Settings
from yomi.design.cells import Mixes, mixes

_COSTLY = 0.01
_COSTLY_SHARE = 0.05
"""In a long fight no one exchange is worth much, so this share of what is at stake in it is costly too."""
_NEGLIGIBLE = 0.001


class Verdict(StrEnum):
    FLIPS = "flips"
    """The present mix would cost something, and the new one is of another kind."""
    SHIFTS = "shifts"
    """The present mix would cost something, and the new one has the same actions in slightly other shares."""
    SWITCHES = "switches"
    """Another kind of mix would be recommended, but the present one would be about as safe."""
    HOLDS = "holds"


@dataclass(frozen=True)
class Check:
    """The opening exchange under another ruling."""

    change: str
    """The ruling in words."""
    settings: Settings
    value: float
    mix: Mixes
    cost: Mapping[str, float]
    """What each side would give up, against the best reply, by keeping its present mix for that exchange."""
    verdicts: Mapping[str, Verdict]

    @property
    def verdict(self) -> Verdict:
        """The graver of the two sides'."""
        return min(self.verdicts.values(), key=list(Verdict).index)


def check(ruling: Ruling, present: Decision, other: Decision) -> Check:
    """No ruling changes which actions are allowed, so the two decisions have the same shape."""
    costly = max(min(_COSTLY, _COSTLY_SHARE * float(np.ptp(other.payoffs))), _NEGLIGIBLE)
    costs, verdicts = {}, {}
    for side in Side:
        kept = present.plan(side).mix
        costs[side.key] = cost = max(other.value(side) - float((kept @ other.scores(side)).min()), 0.0)
        old, new = np.array(face_counts(kept)), np.array(face_counts(other.plan(side).mix))
        unlike = ((old > 0) != (new > 0)).any() or np.abs(old - new).max() >= FACES // 4
        if cost >= costly and (old != new).any():
            verdicts[side.key] = Verdict.FLIPS if unlike else Verdict.SHIFTS
        else:
            verdicts[side.key] = Verdict.SWITCHES if unlike else Verdict.HOLDS
    return Check(*ruling, other.best.value, mixes(other), costs, verdicts)
