"""Sequential tests of many patterns at once, under one budget for false alarms.

Each pattern is a gambler, who bets that the player will follow it, at the best odds that any optimal mix
would make fair. Against best play no gambler's wealth grows on average. Their stakes add up to at most 1,
so by Ville's inequality the chance that any of them ever holds 20 is at most 5%, however often we look.
"""

from collections.abc import Sequence

import numpy as np

from solver import Plan
from solver.arrays import Floats
from trainer.analysis.habits import (
    FROM_FAVOURITE,
    FROM_WINNER,
    KEEPING,
    PATIENCES,
    Cue,
    Mask,
    Pattern,
    Urge,
    What,
    When,
)

THRESHOLD = 20.0
_CEILING = 2_000.0
"""A bet's wealth above this is thrown away, so that a habit which has been cured is soon forgiven."""
_FORGIVEN = 1.0

_TILTS = np.array([1.35, 1.9, 3.0, 8.0])
"""The bets: by what factor the pattern multiplies the odds of its actions."""
_TILT_STAKES = np.array([0.15, 0.5, 0.2, 0.15])

_RESERVE = 0.1
"""The part of each stake that is held back and paid in over time, to catch a habit that starts late."""
_PAY_EVERY = 50

_CUE_STAKES = {
    When.ALWAYS: 0.65,
    When.OPENING: 0.01,
    When.WON: 0.05,
    When.LOST: 0.05,
    When.TIED: 0.02,
    When.WON_TWICE: 0.015,
    When.LOST_TWICE: 0.015,
    When.TWICE: 0.02,
    When.OWN: 0.05,
    When.OTHER: 0.04,
    When.SITUATION: 0.08,
}
_URGE_STAKES = {
    What.PLAY: 0.78,
    What.AVOID: 0.03,
    What.REPEAT: 0.035,
    What.SWITCH: 0.03,
    What.COUNTER: 0.025,
    What.COPY: 0.02,
    What.CYCLE: 0.015,
    What.CYCLE_BACK: 0.013,
    What.YIELD: 0.012,
    What.BAIT: 0.012,
    **dict.fromkeys((*FROM_FAVOURITE, *FROM_WINNER), 0.003),
    **dict.fromkeys(KEEPING, 0.005),
}
"""Where two urges are the same moves, as repeating a win and countering it are, the higher is named."""
_STEPS = 20
"""Following a mix in whole twentieths, as a d20 table does, counts as best play."""


def fair_chances(plan: Plan, masks: Mask) -> Floats:
    """For each row of `masks`, the highest chance that best play gives those actions together."""
    steps = plan.mix * _STEPS
    highest = np.maximum(plan.highest, np.ceil(steps - 1e-6) / _STEPS)
    lowest = np.minimum(plan.lowest, np.floor(steps + 1e-6) / _STEPS)
    chances: Floats = np.minimum(masks @ highest, 1.0 - ~masks @ lowest)
    return chances


class Evidence:
    """The wealth of every pattern met so far: rows are cues, columns urges, and layers bets."""

    def __init__(self) -> None:
        self._cues: dict[Cue, int] = {}
        self._urges: dict[Urge, int] = {}
        self._cue_stakes, self._urge_stakes = np.zeros(0), np.zeros(0)
        self._seen: list[int] = []
        self._wealth = np.zeros((0, 0, len(_TILTS)))
        self._peak = np.zeros((0, 0))
        """The most that each has held since it was last forgiven."""

    def bet(self, rows: Sequence[int], columns: Sequence[int], chances: Floats, followed: Mask) -> None:
        """Settle one move, which `followed` some of the `columns`' urges, at these fair `chances`."""
        self._pay_in(rows)
        returns = np.ones(self._wealth.shape[1:])
        fair = 1.0 + chances[:, None] * (_TILTS - 1.0)
        returns[columns] = np.where(followed[:, None], _TILTS, 1.0) / fair
        wealth = self._wealth[rows] = np.minimum(self._wealth[rows] * returns, _CEILING)
        held = wealth.sum(axis=2)
        self._peak[rows] = np.where(held < _FORGIVEN, 0.0, np.maximum(self._peak[rows], held))

    def proven(self) -> Floats:
        """The odds reached by each pattern that has met the threshold and not faded since; 0 for the rest."""
        return np.where(self._peak >= THRESHOLD, self._peak, 0.0)

    @property
    def stakes(self) -> Floats:
        """Each pattern's share of the budget."""
        return np.outer(self._cue_stakes, self._urge_stakes)

    def pattern(self, row: int, column: int) -> Pattern:
        return Pattern(list(self._cues)[row], list(self._urges)[column])

    def numbered(self, cues: Sequence[Cue], urges: Sequence[Urge]) -> tuple[list[int], list[int]]:
        """Their rows and columns. A newcomer is given its stake."""
        rows, columns = self._peak.shape
        for cue in cues:
            if cue not in self._cues:
                rank = sum(known.when is cue.when for known in self._cues)
                share = _share(rank, 8 if cue.when is When.SITUATION else 3) if cue.word else 1.0
                self._cues[cue] = len(self._cues)
                self._cue_stakes = np.append(self._cue_stakes, _CUE_STAKES[cue.when] * share)
                self._seen.append(0)
        for urge in urges:
            if urge not in self._urges:
                rank = sum(known._replace(word=urge.word) == urge for known in self._urges)
                share = _share(rank, 3) if urge.word else 1.0
                if urge.patience:
                    share /= len(PATIENCES)
                self._urges[urge] = len(self._urges)
                self._urge_stakes = np.append(self._urge_stakes, _URGE_STAKES[urge.what] * share)
        growth = (0, len(self._cues) - rows), (0, len(self._urges) - columns)
        if growth != ((0, 0), (0, 0)):
            wealth = (1 - _RESERVE) * self.stakes[:, :, None] * _TILT_STAKES
            wealth[:rows, :columns] = self._wealth
            self._wealth, self._peak = wealth, np.pad(self._peak, growth)
        return [self._cues[cue] for cue in cues], [self._urges[urge] for urge in urges]

    def _pay_in(self, rows: Sequence[int]) -> None:
        for row in rows:
            self._seen[row] += 1
            payment, early = divmod(self._seen[row], _PAY_EVERY)
            if not early:
                amount = _RESERVE * self._cue_stakes[row] / (payment * (payment + 1))
                self._wealth[row] += amount * np.outer(self._urge_stakes, _TILT_STAKES)


def _share(rank: int, usual: int) -> float:
    """Shares for an endless run of newcomers that add up to 1, the first `usual` of them getting most."""
    late = rank - usual
    return 0.93 / usual if late < 0 else 0.07 * 4 / ((late + 4) * (late + 5))
