"""A match against a rival, and the mark that it earns."""

from dataclasses import dataclass, replace
from math import sqrt
from typing import cast

from solver.arrays import Floats
from trainer.analysis.habits import Past
from trainer.analysis.lessons import UNFINISHED, Lessons
from trainer.analysis.scoring import Scores, score
from trainer.bouts.bout import Bout
from trainer.bouts.opponents import Opponent, Reading
from trainer.bouts.review import Review
from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.ladder.rivals import RIVALS, Habit, Rival
from trainer.ladder.series import Series
from trainer.wording import counted

_LEAST = 0.4
_SURE = 2.1
"""The pass mark is at least this many standard deviations of a perfect mixer's share."""
_STEEP = 0.55
"""A pass mark above this needs explaining."""
_FEW_CALLS = 5
_NOTHING = 1e-3
SELDOM = "The habit came up too seldom to tell reading from luck. Try to provoke it."


@dataclass(frozen=True)
class Mark:
    """How well a rival was read, judged against the mixes that they drew from and never the draws or dice."""

    moves: float
    """The share that the player's moves took of what perfect reads would have gained."""
    calls: float | None
    """The same for their calls, if they made more than a few."""
    spread: float
    """The standard deviation of a perfect mixer's `moves`."""

    @classmethod
    def of(cls, scores: Scores) -> "Mark | None":
        """None if the rival never left best play."""
        if min(scores.punishable, scores.call_offer) < _NOTHING:
            return None
        calls = scores.call_gain / scores.call_offer if scores.calls >= _FEW_CALLS else None
        return cls(scores.punished / scores.punishable, calls, sqrt(scores.variance) / scores.punishable)

    @property
    def share(self) -> float:
        return self.moves if self.calls is None else max(self.moves, self.calls)

    @property
    def needed(self) -> float:
        return round(max(_LEAST, _SURE * self.spread), 2)

    @property
    def passed(self) -> bool:
        return round(self.share, 2) >= self.needed

    @property
    def sentence(self) -> str:
        if self.needed > 1:
            return SELDOM
        moves = f"{self.moves:.0%}" if self.moves >= 0.005 else "none"
        calls = "" if self.calls is None else f", and your calls {max(self.calls, 0):.0%}"
        why = " this time, to rule out luck" if self.needed > _STEEP else ""
        return (
            f"Your moves took {moves} of what perfect reads would gain{calls}. "
            f"A pass is {self.needed:.0%}{why}."
        )


class Habitual(Opponent):
    def __init__(self, rival: Rival, habit: Habit) -> None:
        super().__init__(Side.B)
        self._rival, self._habit = rival, habit
        self._past = Past()

    def mix(self, decision: Decision) -> Floats:
        mix, self.tip = self._rival.lean(self._habit, decision, self.side, self._past)
        return mix

    def observe(self, move: Choice) -> None:
        if move.decision.secret:
            self._past = self._past.after(move)


class RivalMatch(Bout):
    """Its arena's game is a `Series`, and its setup has the player's `secret`."""

    beaten: frozenset[Rival] = frozenset()
    """The rivals that the player is known to have passed, for whoever has their record to set."""

    @property
    def series(self) -> Series:
        return cast(Series, self.arena.game)

    @property
    def rival(self) -> Rival:
        return self.series.rival

    @property
    def suspects(self) -> list[str]:
        """The habits from which the player is asked to name the true one."""
        return [self.rival.sentence(habit) for habit in self._suspects]

    @property
    def culprit(self) -> int | None:
        return self._suspects.index(self._habit) if self._habit else None

    @property
    def mark(self) -> Mark | None:
        return Mark.of(score(turn.move for turn in self.turns)) if self.over else None

    @property
    def passed(self) -> bool:
        return bool((mark := self.mark) and mark.passed)

    @property
    def following(self) -> Rival | None:
        """Whom a pass leads on to: the next up the ladder who is not yet beaten."""
        above = (each for each in RIVALS[self.rival.rung :] if each not in self.beaten)
        return next(above, None) if self.passed else None

    @property
    def marking(self) -> str:
        if not self.over:
            return ""
        return mark.sentence if (mark := self.mark) else SELDOM

    def review(self) -> Review:
        """Scores are added over the fights. The habit is not named, as the next match has it too."""
        found, rival, place = super().review(), self.rival, self.match.state
        if not found.scores.choices:
            return found
        results = (*place.results, found.result)
        fights = map(self.series.fight, range(len(results)))
        found = replace(found, par=sum(each.value(each.start) for each in fights), result=sum(results))
        if not self.over:
            return replace(found, debrief="", lessons=Lessons(UNFINISHED, "", ""))
        won = f"won {sum(result > 0.5 for result in results)} of {counted(len(results), 'fight')}"
        if not self.passed:
            unread = f"You have not read {rival.name} yet."
            if rival in self.beaten:
                unread = f"You did not read {rival.name} this time, but rung {rival.rung} stays passed."
            return replace(found, ending=f"You {won}. {unread}", debrief=rival.unread)
        following = self.following
        step = f"Next comes {following.name}." if following else "There is nobody left to climb past."
        lessons = found.lessons if found.lessons.leaked else found.lessons._replace(practise=step)
        ending = f"You read {rival.name}, and {won}: rung {rival.rung} is passed."
        return replace(found, ending=ending, debrief=rival.read, lessons=lessons)

    def _make_opponent(self) -> Opponent:
        self._habit, self._suspects = self.rival.draw(self.setup.secret)
        return Habitual(self.rival, self._habit) if self._habit else Reading(self.memory.reader)

    def _annotated(self, move: Choice) -> Choice:
        return replace(super()._annotated(move), excused=bool(self._habit and self._opponent.tip))
