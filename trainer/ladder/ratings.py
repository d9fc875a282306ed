"""Two ratings from 1000 to 2000, and a player's place on the ladder. All follow from the history alone.

Each is a Kalman filter: skill drifts a little between bouts, and a bout measures it with a known error.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

from trainer.history.store import BoutSummary
from trainer.ladder.match import EXCHANGES, Mark
from trainer.ladder.rivals import RIVALS, Rival, rival_of

LOWEST, HIGHEST = 1000, 2000
_DOUBT = 400.0
"""The standard deviation of a stranger's rating."""
_DRIFT = 25.0
"""The standard deviation of the change in skill over a match's worth of exchanges."""
_PER_RUNG = 50
_FORM = 0.1
"""The standard deviation of a player's share from match to match, beyond the luck of their guesses."""


class Point(NamedTuple):
    bout: int
    """Counted from 1, over all of the player's bouts."""
    rating: int
    margin: int
    """Two standard deviations."""


@dataclass(frozen=True)
class Rating:
    name: str
    about: str
    unrated: str
    points: tuple[Point, ...]

    @property
    def now(self) -> str:
        return f"{self.points[-1].rating} ± {self.points[-1].margin}" if self.points else self.unrated

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"now": self.now, "points": [point._asdict() for point in self.points]}


class _Measure(NamedTuple):
    bout: int
    value: float
    variance: float
    exchanges: int


def ratings(bouts: Sequence[BoutSummary]) -> tuple[Rating, Rating]:
    return (
        Rating(
            "Reading",
            f"{LOWEST} reads nobody; {HIGHEST} reads the top rung perfectly.",
            "Finish a match on the ladder to be rated.",
            _filtered(_readings(bouts), 1200),
        ),
        Rating(
            "Unreadable",
            f"{LOWEST} is an open book; {HIGHEST} mixes perfectly.",
            "Play some twenty exchanges against the Reader to be rated.",
            _filtered(_hidings(bouts), 1600),
        ),
    )


def passed(bouts: Sequence[BoutSummary]) -> set[Rival]:
    return {rival for _, rival, mark in marked(bouts) if mark.passed}


def marked(bouts: Sequence[BoutSummary]) -> Iterator[tuple[int, Rival, Mark]]:
    """The finished matches against rivals, each with its number among the bouts."""
    for number, bout in enumerate(bouts, 1):
        rival = rival_of(bout.info.opponent)
        if rival and bout.result is not None and (mark := Mark.of(bout.scores)):
            yield number, rival, mark


def next_rival(beaten: set[Rival]) -> Rival:
    return next((rival for rival in RIVALS if rival not in beaten), RIVALS[-1])


def _readings(bouts: Sequence[BoutSummary]) -> Iterator[_Measure]:
    """A low rung is worth less, so that reading it for ever earns only so much."""
    for number, rival, mark in marked(bouts):
        worth = HIGHEST - LOWEST - _PER_RUNG * (len(RIVALS) - rival.rung)
        yield _Measure(number, LOWEST + worth * mark.share, worth**2 * (mark.spread**2 + _FORM**2), EXCHANGES)


def _hidings(bouts: Sequence[BoutSummary]) -> Iterator[_Measure]:
    """How many moves the Reader named beyond what a perfect mixer gives away, of those that it could have."""
    for number, bout in enumerate(bouts, 1):
        scores, span = bout.scores, HIGHEST - LOWEST
        if (room := scores.watched - scores.allowed) > 0.1:
            given = (scores.called - scores.allowed) / room
            variance = span**2 * scores.allowed / room / scores.watched
            yield _Measure(number, HIGHEST - span * given, variance, scores.watched)


def _filtered(measures: Iterable[_Measure], rating: float) -> tuple[Point, ...]:
    variance, points = _DOUBT**2, []
    for measure in measures:
        variance += _DRIFT**2 * measure.exchanges / EXCHANGES
        trust = variance / (variance + measure.variance)
        rating, variance = rating + trust * (measure.value - rating), (1 - trust) * variance
        if 2 * sqrt(variance) > _DOUBT:
            continue  # Too rough to show.
        shown = round(min(max(rating, LOWEST), HIGHEST))
        points.append(Point(measure.bout, shown, round(round(2 * sqrt(variance)), -1)))
    return tuple(points)
