"""A match against a rival: a series of fights played as one bout, and the mark that it earns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Any, NamedTuple, cast

import numpy as np

from solver.arrays import Floats
from trainer.analysis.habits import Past
from trainer.analysis.postmortem import UNFINISHED, Takeaways
from trainer.analysis.scoring import Scores, score
from trainer.arena import prepare
from trainer.bouts.bout import Bout
from trainer.bouts.opponents import Opponent, ReaderOpponent
from trainer.bouts.review import Review
from trainer.choice import Choice
from trainer.game import IDLE, Decision, Game, Roller, Side, Step
from trainer.ladder.rivals import RIVALS, Habit, Rival
from trainer.wording import counted

EXCHANGES = 30
"""No fight starts after this many."""
_MOST = 45
"""A fight that is still going then is left as it stands."""
_LEAST = 0.4
_SURE = 2.1
"""The pass mark is at least this many standard deviations of a perfect mixer's share."""
_STEEP = 0.55
"""A pass mark above this needs explaining."""
_FEW_CALLS = 5
_NOTHING = 1e-3
SELDOM = "The habit came up too seldom to tell reading from luck. Try to provoke it."


class SeriesState(NamedTuple):
    inner: Any
    exchanges: int = 0
    results: tuple[float, ...] = ()
    """The player's score in each earlier fight."""


class Series:
    """The player is A. Both sides' open choices are made as best play has them, so an exchange is one move.

    A value is that of the fight in hand, since what a move can change ends with it.
    """

    def __init__(self, fights: Sequence[Game[Any]], rival: Rival) -> None:
        self.fights, self.rival = fights, rival
        self.title, self.names = f"Rung {rival.rung}: {rival.name}", ("You", rival.name)
        self.start = SeriesState(fights[0].start)

    def fight(self, number: int) -> Game[Any]:
        return self.fights[number % len(self.fights)]

    def at(self, state: SeriesState) -> Game[Any]:
        return self.fight(len(state.results))

    def decision(self, state: SeriesState) -> Decision | None:
        if decision := self.at(state).decision(state.inner):
            return decision if state.exchanges < _MOST else None
        if state.exchanges >= EXCHANGES:
            return None
        following = self.fight(len(state.results) + 1)
        return Decision((("next fight",), IDLE), np.array([[following.value(following.start)]]))

    def value(self, state: SeriesState) -> float:
        return self.at(state).value(state.inner)

    def play(self, state: SeriesState, a: int, b: int, roll: Roller) -> Step[SeriesState]:
        fight, number = self.at(state), len(state.results)
        if fight.decision(state.inner) is None:
            results = (*state.results, self.value(state))
            after = SeriesState(self.fight(number + 1).start, state.exchanges, results)
            return Step(after, f"{self._remark(results)}{self.billing(after)}")
        steps = [fight.play(state.inner, a, b, roll)]
        while (decision := fight.decision(steps[-1].state)) and not decision.secret:
            a, b = (int(decision.plan(side).mix.argmax()) for side in Side)
            steps.append(fight.play(steps[-1].state, a, b, roll))
        after = SeriesState(steps[-1].state, state.exchanges + 1, state.results)
        return Step(after, " ".join(step.story for step in steps if step.story), steps[0].winner)

    def _remark(self, results: Sequence[float]) -> str:
        """What the rival says of the latest fight, until they have run out of things to say."""
        lost = results[-1] < 0.5
        used = sum((each < 0.5) == lost for each in results[:-1])
        lines = self.rival.crows if lost else self.rival.groans
        return f"{self.rival.name}: “{lines[used]}” " if used < len(lines) else ""

    def prepare(self, state: SeriesState) -> None:
        prepare(self.at(state), state.inner)

    def billing(self, state: SeriesState) -> str:
        fight = self.at(state)
        return f"Fight {len(state.results) + 1}: you are {fight.names[0]}, against {fight.names[1]}."

    def describe(self, state: SeriesState) -> str:
        return f"Fight {len(state.results) + 1}: {self.at(state).describe(state.inner)}"


@dataclass(frozen=True)
class Mark:
    """How well a rival was read, judged against the mixes that they drew from and never the draws or dice."""

    moves: float
    """The share that the player's moves took of what perfect reads would have gained."""
    calls: float | None
    """The same share for their calls, if they made more than a few."""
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


class RivalOpponent(Opponent):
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
    """The rivals that the player has already passed. A caller with a history sets this."""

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
            return replace(found, debrief="", lessons=Takeaways(UNFINISHED, "", ""))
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
        return RivalOpponent(self.rival, self._habit) if self._habit else ReaderOpponent(self.memory.reader)

    def _annotated(self, move: Choice) -> Choice:
        return replace(super()._annotated(move), excused=bool(self._habit and self._opponent.tip))
