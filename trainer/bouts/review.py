"""What a bout has to teach, as figures and as sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from trainer.analysis.evidence import THRESHOLD
from trainer.analysis.postmortem import FEW_MOVES, Takeaways, judged
from trainer.analysis.scoring import Scores, Split
from trainer.analysis.tells import Tells
from trainer.choice import Choice
from trainer.history import BoutInfo
from trainer.wording import Unit, capital, counted

_MOMENTS = 3
_SUSPICIOUS = 3.0
_ROUNDING = 1e-5


@dataclass(frozen=True)
class Mistake:
    """A mistake, with the better play."""

    when: str
    position: str
    played: str
    better: str
    cost: float
    unit: Unit

    @property
    def sentence(self) -> str:
        return f"{self.when}: {self.played} cost {self.unit.amount(self.cost)}. Better: {self.better}."

    def to_json(self) -> dict[str, Any]:
        names = ("sentence", "when", "position", "played", "better", "cost")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class Review:
    """All scores are the player's."""

    info: BoutInfo
    finished: bool
    ending: str
    """A sentence."""
    par: float
    """The value of the starting position."""
    result: float
    """The final score; if the bout was left early, the value of the position it had reached."""
    split: Split
    scores: Scores
    moments: tuple[Mistake, ...]
    tells: Tells
    debrief: str
    """What the opponent says it was doing."""
    lessons: Takeaways

    @property
    def unexplained(self) -> float:
        """What the parts leave over: rounding error, unless the game's values are approximate."""
        return self.result - self.par - self.split.player - self.split.opponent - self.split.luck

    @property
    def parts(self) -> list[tuple[str, str]]:
        """The split as a sum to show: a label and a figure for each term, and last the result."""
        show, split = self.info.unit.show, self.split
        terms = {"your choices": split.player, "their choices": split.opponent, "luck": split.luck}
        if float(show(self.unexplained)) and abs(self.unexplained) > _ROUNDING:
            terms["approximation"] = self.unexplained
        changes = [(label, show(term, "+")) for label, term in terms.items()]
        last = "result" if self.finished else "when you left"
        return [("the position", show(self.par)), *changes, (last, show(self.result))]

    @property
    def verdict(self) -> str:
        """Which part moved the result most."""
        if not self.scores.choices:
            return ""
        split, least = self.split, _ROUNDING * max(abs(self.par), 1.0)
        causes = (
            (split.luck, "Good luck", "Bad luck"),
            (split.player, "Your good reads", "Your choices"),
            (split.opponent, "Their weak play", "Their choices"),
        )
        change, good, bad = max(causes, key=lambda cause: abs(cause[0]))
        if abs(change) < least:
            return "It went as best play says it should."
        if change == split.player and change**2 < 4 * split.variance and self.scores.cost < abs(change) / 2:
            return "Your guesses mattered most, but no more than chance would."
        if change == split.player < 0 and self.scores.cost < -change / 2:
            return "Being outguessed made the most difference: your moves were sound, but met the wrong ones."
        return f"{good if change > 0 else bad} made the most difference."

    @property
    def lines(self) -> list[tuple[str, str]]:
        """The three scores, each as a label and a sentence."""
        tells = Tells(self.tells.showing, self.scores.watched)
        return score_lines(self.scores, self.info.unit, tells) if self.scores.choices else []

    def to_json(self) -> dict[str, Any]:
        split = self.split
        return {
            "finished": self.finished,
            "ending": self.ending,
            "unit": self.info.unit.value,
            "result": self.result,
            "split": {
                "position": self.par,
                "player": split.player,
                "opponent": split.opponent,
                "luck": split.luck,
                "unexplained": self.unexplained,
            },
            "parts": dict(self.parts),
            "verdict": self.verdict,
            "lessons": self.lessons.sentences,
            "scores": self.scores.to_json(),
            "sentences": dict(self.lines),
            "moments": [moment.to_json() for moment in self.moments],
            "tells": self.tells.to_json(),
            "debrief": self.debrief,
        }


def score_lines(scores: Scores, unit: Unit, tells: Tells | None = None) -> list[tuple[str, str]]:
    """The three scores in words. Without secret decisions there is only the first.

    `tells` are those of the same moves, which know of exchanges that the Reader did not watch.
    """
    made = f"{scores.mistakes or 'None'} in {counted(scores.choices, 'choice')}"
    lines = [("Mistakes", f"{made}, costing {unit.amount(scores.cost)}." if scores.mistakes else f"{made}.")]
    if scores.exchanges:
        lines += [("Being read", _being_read(scores, tells)), ("Reading", _reading(scores))]
    if scores.calls:
        lines.append(("Calls", _calls(scores)))
    return lines


def _being_read(scores: Scores, tells: Tells | None) -> str:
    exchanges = counted(scores.exchanges, "exchange")
    if tells and tells.found:
        return f"Yes: your {exchanges} show a tell."
    if scores.odds >= THRESHOLD:
        return f"Yes: over {exchanges}, the Reader foresaw more than a perfect mixer gives away."
    if (watched := max(scores.watched, tells.exchanges if tells else 0)) < FEW_MOVES:
        few = f", of which {watched or 'none'} tested your mixing" if watched < scores.exchanges else ""
        return f"Too soon to say after {exchanges}{few}."
    if scores.odds >= _SUSPICIOUS:
        return f"Perhaps: the Reader did well over {exchanges}, but that could be luck."
    return f"No: nothing in your {exchanges} gave you away."


def _calls(scores: Scores) -> str:
    made = counted(scores.calls, "call")
    if scores.call_gain <= 0 or scores.call_offer < _ROUNDING:
        return f"Your {made} did no better than assuming best play."
    return f"Your {made} earned {scores.call_gain / scores.call_offer:.0%} of a perfect score."


def _reading(scores: Scores) -> str:
    if scores.on_offer < _ROUNDING:
        return "Their play left nothing to exploit."
    if (share := scores.reading / scores.on_offer) < 0.005:
        return "Your guesses did no better than rolling a d20 for best play."
    return f"Your guesses took {share:.0%} of the score that their play left on offer."


def costliest(moves: Sequence[Choice], unit: Unit) -> tuple[Mistake, ...]:
    found = [
        Mistake(
            capital(step.when), step.move.position, step.move.labels[0], step.better, step.scores.cost, unit
        )
        for step in judged(moves)
        if step.scores.cost
    ]
    return tuple(sorted(found, key=lambda moment: -moment.cost)[:_MOMENTS])
