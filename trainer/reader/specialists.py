"""Forecast an action in any game from rules such as "when disarmed, punches half of the time".

A rule joins a circumstance, an urge and a bend. Rules sleep unless their circumstance holds; those awake
forecast together, and trade weight among themselves by Bayes's rule. These are the specialists of Freund,
Schapire, Singer and Warmuth (1997).
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from trainer.reader.perspective import Perspective

# How an urge bends play. Start from a mix that is uniform or nearly all best play, multiply the urged
# action's share by a factor, then add to it.
_BENDS = [
    (best, factor, added)
    for best in (0.0, 0.99)
    for factor, added in ((0.05, 0), (1, 0), (3, 0), (1, 0.35), (1, 0.9), (1, 2.5), (1, 20))
]
_BEST, _FACTOR, _ADDED = np.array(_BENDS).T[:, :, None]
_FIRST_WEIGHTS = np.array([3.0 if (factor, added) == (1, 0) else 1.0 for _, factor, added in _BENDS])
_RENEWAL = 0.002
"""How far an awake rule's weight moves back to its first weight, in case the player changes."""

# Each circumstance also has a plain tally of actions, for mixes that no bend fits.
_TALLY_WEIGHT = 30.0
_TALLY_MEMORY = 0.99
_TALLY_DOUBT = 1.0

_UNNAMED_URGES = 7
_MOST_TAGS = 24
_MOST_PAIRS = 100


class _Exchange(NamedTuple):
    own: str | None = None
    other: str | None = None
    result: int | None = None


@dataclass(frozen=True, eq=False)
class Forecast:
    """The rules that are awake at one decision, and what they expect."""

    chances: Floats
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    weights: Floats
    """By circumstance, urge and bend."""
    expected: Floats
    """Chances by urge, bend and action."""
    tallied: Floats
    """Chances by circumstance and action."""


class Specialists:
    """Weights for every rule met so far. Rows are circumstances; columns are urges, then action names."""

    def __init__(self) -> None:
        self._rows: dict[Hashable, int] = {}
        self._columns: dict[str, int] = {}
        self._tags: dict[str, None] = {}
        self._weights = np.zeros((0, 0, len(_BENDS)))
        self._tally_weights = np.zeros(0)
        self._tallies = np.zeros((0, 0, 2))
        """How often an action was played, and how often uniform play would have played it."""
        self._last = self._before = _Exchange()

    def forecast(self, view: Perspective) -> Forecast:
        rows, columns = self._find(self._circumstances(view), view.theirs)
        weights = self._weights[rows[:, None], columns]
        expected = _bent(self._urges(view), view.best[1])
        tallies = self._tallies[rows[:, None], columns[_UNNAMED_URGES:]] + _TALLY_DOUBT
        tallied = tallies[..., 0] / tallies[..., 1]
        tallied /= tallied.sum(axis=1, keepdims=True)
        odds = weights.sum(axis=0).ravel().dot(expected.reshape(-1, len(view.theirs)))
        odds += self._tally_weights[rows].dot(tallied)
        return Forecast(odds / odds.sum(), rows, columns, weights, expected, tallied)

    def observe(self, view: Perspective, forecast: Forecast, own: int, other: int, result: int) -> None:
        """Learn from an exchange. `result` is 1 if the other player won it, -1 if they lost, else 0."""
        rows, columns = forecast.rows, forecast.columns
        kept = (1 - _RENEWAL) / forecast.chances[other]
        self._weights[rows[:, None], columns] = (
            forecast.weights * (forecast.expected[..., other] * kept) + _RENEWAL * _FIRST_WEIGHTS
        )
        self._tally_weights[rows] = (
            self._tally_weights[rows] * forecast.tallied[:, other] * kept + _RENEWAL * _TALLY_WEIGHT
        )
        seen = np.full((len(view.theirs), 2), (0, 1 / len(view.theirs)))
        seen[other, 0] = 1
        cells = rows[:, None], columns[_UNNAMED_URGES:]
        self._tallies[cells] = self._tallies[cells] * _TALLY_MEMORY + seen
        if len(self._tags) < _MOST_TAGS:
            self._tags.update(dict.fromkeys(view.their_tags))
        self._before, self._last = self._last, _Exchange(view.ours[own], view.theirs[other], result)

    def new_bout(self) -> None:
        self._last = self._before = _Exchange()

    def _circumstances(self, view: Perspective) -> list[Hashable]:
        last, tags = self._last, view.their_tags
        found: list[Hashable] = [
            "always",
            ("offered", view.theirs),
            ("exactly", frozenset(tags)),
            *(("is", tag) for tag in tags),
            *(("is not", tag) for tag in self._tags if tag not in tags),
            *(("faces", tag) for tag in view.our_tags),
            ("result", last.result),
            ("played", last.other),
            ("met", last.own),
            ("played to", last.other, last.result),
        ]
        if len(view.theirs) * max(len(view.theirs), len(view.ours)) <= _MOST_PAIRS:
            found += [("exchanged", last.other, last.own), ("ran", last.other, self._before.other)]
        return found

    def _urges(self, view: Perspective) -> Floats:
        """A row for each urge, with 1 at the action that it calls for, if it calls for one here."""
        last = self._last
        urged = [
            view.their_index(last.other),
            view.their_index(last.other, turns=1),
            view.their_index(last.other, turns=2),
            view.their_index(last.own),
            view.their_answer(last.own),
            view.their_index(last.own, turns=2),
            int(view.scores.sum(axis=0).argmin()),
        ]
        count = len(view.theirs)
        places = [count if index is None else index for index in urged]
        return np.eye(count + 1, count)[[*places, *range(count)]]

    def _find(
        self, circumstances: list[Hashable], names: tuple[str, ...]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Rows and columns, with room made for new ones. Making room changes no forecast."""
        rows = [self._rows.setdefault(each, len(self._rows)) for each in circumstances]
        named = [_UNNAMED_URGES + self._columns.setdefault(name, len(self._columns)) for name in names]
        height, width, _ = self._weights.shape
        if len(self._rows) > height or _UNNAMED_URGES + len(self._columns) > width:
            self._grow(max(height, 2 * len(self._rows)), _UNNAMED_URGES + len(self._columns))
        return np.array(rows), np.array([*range(_UNNAMED_URGES), *named])

    def _grow(self, height: int, width: int) -> None:
        self._weights = _enlarged(self._weights, (height, width, len(_BENDS)), _FIRST_WEIGHTS)
        self._tally_weights = _enlarged(self._tally_weights, (height,), _TALLY_WEIGHT)
        self._tallies = _enlarged(self._tallies, (height, width, 2), 0.0)


def _bent(urges: Floats, best: Floats) -> Floats:
    """Chances by urge, bend and action."""
    start = _BEST * best + (1 - _BEST) / len(best)
    odds = start + urges[:, None, :] * (start * (_FACTOR - 1) + _ADDED)
    return np.asarray(odds / odds.dot(np.ones((len(best), 1))))


def _enlarged(old: Floats, shape: tuple[int, ...], filling: Floats | float) -> Floats:
    new = np.full(shape, filling)
    new[tuple(map(slice, old.shape))] = old
    return new
