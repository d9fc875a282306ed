"""A player's progress over all their bouts and drills."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from trainer.analysis.postmortem import FEW_MOVES
from trainer.analysis.scoring import Scores
from trainer.analysis.tells import Tells, find_tells
from trainer.bouts.review import score_lines
from trainer.course.lesson import LessonStatus
from trainer.drills.repetition import unfixed
from trainer.history.store import BoutSummary, History
from trainer.ladder.ratings import Rating, passed, ratings
from trainer.wording import Unit, counted

_PERIODS = 6
_PERIOD = 30
"""The fewest choices that are worth a row of their own."""

COLUMNS = (
    "player", "started", "game", "kind", "side", "opponent", "unit", "result", "choices", "exchanges",
    "mistakes", "mistake_cost", "read_odds", "read_edge", "reading_gain", "reading_on_offer",
)  # fmt: skip
"""The keys of `Stats.rows`."""


@dataclass(frozen=True)
class Period:
    """A run of bouts, numbered from 1."""

    first: int
    last: int
    started: str
    scores: Scores

    @property
    def mistake_rate(self) -> float:
        return self.scores.mistakes / self.scores.choices

    @property
    def reading_rate(self) -> float | None:
        """The share taken of what perfect reads would have gained; None if they would have gained nothing."""
        return self.scores.reading / self.scores.on_offer if self.scores.on_offer > 1e-5 else None

    @property
    def read_edge(self) -> float | None:
        return self.scores.edge if self.scores.watched >= FEW_MOVES else None

    def to_json(self) -> dict[str, Any]:
        names = ("first", "last", "started", "mistake_rate", "read_edge", "reading_rate")
        return {**{name: getattr(self, name) for name in names}, "scores": self.scores.to_json()}


@dataclass(frozen=True)
class Progress:
    """A player's record in one kind of game."""

    kind: str
    unit: Unit
    bouts: tuple[BoutSummary, ...]
    tells: Tells

    @cached_property
    def scores(self) -> Scores:
        return Scores.total(bout.scores for bout in self.bouts)

    @property
    def heading(self) -> str:
        return f"{self.kind}: {counted(len(self.bouts), 'bout')}, {counted(self.scores.choices, 'choice')}"

    @property
    def lines(self) -> list[tuple[str, str]]:
        return score_lines(self.scores, self.unit, self.tells)

    @property
    def trend(self) -> str:
        """How readable the player was in the earlier and the later half of their bouts."""
        edges = [period.read_edge for period in self.periods(2)]
        if len(edges) < 2 or edges[0] is None or edges[1] is None:
            return ""
        return (
            f"The Reader's edge on each of your moves went from {edges[0]:+z.0%} in your earlier bouts "
            f"to {edges[1]:+z.0%} in your later ones. At 0% or less it cannot read you."
        )

    def periods(self, most: int = _PERIODS) -> list[Period]:
        """The bouts in at most this many runs, of about equal numbers of choices."""
        size = max(self.scores.choices / most, _PERIOD)
        runs: list[list[int]] = [[]]
        held, left = 0, self.scores.choices
        for index, bout in enumerate(self.bouts):
            if held >= size and left >= size / 2:
                runs.append([])
                held = 0
            runs[-1].append(index)
            held, left = held + bout.scores.choices, left - bout.scores.choices
        return [self._period(run) for run in runs]

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "unit": self.unit.value,
            "heading": self.heading,
            "scores": self.scores.to_json(),
            "sentences": dict(self.lines),
            "periods": [period.to_json() for period in self.periods()],
            "trend": self.trend,
            "tells": self.tells.to_json(),
        }

    def _period(self, run: Sequence[int]) -> Period:
        scores = Scores.total(self.bouts[index].scores for index in run)
        return Period(run[0] + 1, run[-1] + 1, self.bouts[run[0]].started, scores)


@dataclass(frozen=True)
class Stats:
    player: str
    bouts: tuple[BoutSummary, ...]
    games: tuple[Progress, ...]
    drills: dict[str, tuple[int, int]]
    """For each kind of question, how many were answered rightly, and how many at all."""
    waiting: int
    """How many questions the drills will bring back: one for mistakes that are alike, and those missed."""
    lessons: tuple[LessonStatus, ...]

    @property
    def ratings(self) -> tuple[Rating, Rating]:
        return ratings(self.bouts)

    @property
    def rungs(self) -> int:
        """How many have been passed."""
        return len(passed(self.bouts))

    @property
    def drill_sentences(self) -> list[str]:
        found = []
        if self.drills:
            right, asked = map(sum, zip(*self.drills.values(), strict=True))
            found.append(f"Right in drills: {right} of {asked}.")
        if self.waiting:
            found.append(f"{counted(self.waiting, 'past mistake')} to fix in drills.")
        return found

    @property
    def course_sentences(self) -> list[str]:
        """How far the player has got, and a line for each lesson that they have begun."""
        begun = [each for each in self.lessons if each.best or each.underway]
        if not begun:
            return []
        passed = f"{sum(each.passed for each in begun)} of {len(self.lessons)} lessons passed."
        return [passed, *(f"{each.number}. {each.title}: {each.standing}." for each in begun)]

    def rows(self) -> list[dict[str, Any]]:
        """One for each bout, for a spreadsheet."""
        return [dict(zip(COLUMNS, _row(bout), strict=True)) for bout in self.bouts]

    def to_json(self) -> dict[str, Any]:
        return {
            "player": self.player,
            "exchanges": sum(bout.scores.exchanges for bout in self.bouts),
            "ratings": [rating.to_json() for rating in self.ratings],
            "rungs": self.rungs,
            "games": [game.to_json() for game in self.games],
            "drills": {
                kind: {"right": right, "asked": asked} for kind, (right, asked) in self.drills.items()
            },
            "unfixed_mistakes": self.waiting,
            "lessons": list(map(asdict, self.lessons)),
            "sentences": self.drill_sentences,
            "bouts": self.rows(),
        }


def stats(history: History, player: str, missed: int = 0, lessons: Sequence[LessonStatus] = ()) -> Stats:
    """The history holds neither the `lessons` nor the `missed` questions that wait to be asked again."""
    bouts = history.bouts(player)
    games = []
    for kind, unit in {bout.info.kind: bout.info.unit for bout in bouts}.items():
        tells = find_tells((bout.moves for bout in history.past(player, kind=kind)), unit)
        games.append(Progress(kind, unit, tuple(bout for bout in bouts if bout.info.kind == kind), tells))
    drills: dict[str, tuple[int, int]] = {}
    for answer in history.answers(player):
        right, asked = drills.get(answer.kind, (0, 0))
        drills[answer.kind] = right + answer.correct, asked + 1
    waiting = len(unfixed(history, player)) + missed
    return Stats(player, tuple(bouts), tuple(games), drills, waiting, tuple(lessons))


def _row(bout: BoutSummary) -> tuple[object, ...]:
    info, scores = bout.info, bout.scores
    read = (scores.odds, scores.edge) if scores.watched else (None, None)
    return (
        *(info.player, bout.started, info.title, info.kind, info.side.key, info.opponent, info.unit.value),
        *(bout.result, scores.choices, scores.exchanges, scores.mistakes, scores.cost),
        *(*read, scores.reading, scores.on_offer),
    )
