"""Five minutes a day: the missed questions that are due, and new ones from the course's fights."""

import itertools
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from trainer.drills.drill import MOST_DAILY, Drill, daily_set, from_bouts
from trainer.drills.generators import spots
from trainer.drills.question import Question
from trainer.game import Side
from trainer.history import History
from trainer.wording import counted
from yomi.app import profiles
from yomi.app.bouts import Training
from yomi.app.course import lessons, ring
from yomi.app.drills import KeptDrill, drill_of
from yomi.core.progress import Progress
from yomi.play.arenas import open_history
from yomi.storage.saves import MissingError

TITLE = "Today's set"
_FIGHTS = 5
_FROM_BOUTS = 3
"""How many mistakes from bouts join the schedule in a day."""


@dataclass(frozen=True)
class Today:
    begun: bool
    done: bool
    words: str


def fresh_set(training: Training, progress: Progress) -> Drill:
    rng, fights = training.setup(remembers=True).generator(0), []
    for number in rng.permutation(len(lessons()))[:_FIGHTS]:
        lesson = lessons()[number]
        fought = ring(lesson, lesson.parts[rng.integers(len(lesson.parts))], progress)
        fights.append(spots(fought.arena, Side.A, rng, fought.teller))
    due = _due(training.history, training.player) if training.history else []
    return drill_of(training, TITLE, daily_set(due, fights, rng))


def todays_set(training: Training, progress: Progress) -> KeptDrill:
    """The player's daily drill, which is the same all day, in the terminal and on the page."""
    day, latest = profiles.today(), profiles.profile_of(training.player).daily
    if latest and latest[0] == day:
        with suppress(MissingError):
            return KeptDrill.open(latest[1], progress)
    kept = KeptDrill.keeping(fresh_set(training, progress), day=day)
    profiles.update(training.player, lambda profile: {"daily": (day, kept.id)})
    return kept


def standing(player: str) -> Today:
    profile, day = profiles.profile_of(player), profiles.today()
    done = day in profile.days
    back = (day - timedelta(ago) for ago in itertools.count(0 if done else 1))
    streak = len(list(itertools.takewhile(set(profile.days).__contains__, back)))
    if done:
        due = min(sum(card.due <= day + timedelta(1) for card in profile.cards.values()), MOST_DAILY)
        coming = f"{counted(due, 'question')} to try again" if due else "new questions"
        words = f"Done for today. Tomorrow brings {coming}."
    elif due := len(_due(open_history(), player)):
        words = f"{counted(due, 'question')} that you missed {'is' if due == 1 else 'are'} due."
    else:
        words = "A few quick questions. Any that you miss will come back on a later day."
    begun = profile.daily is not None and profile.daily[0] == day
    return Today(begun, done, f"{words} {streak} days in a row." if streak > 1 else words)


def _due(history: History, player: str) -> list[Question]:
    """The longest overdue first. The day's mistakes from bouts get their places however many are due."""
    cards = profiles.profile_of(player).cards
    due = sorted((card for card in cards.values() if card.due <= profiles.today()), key=lambda card: card.due)
    slips = (each for each in from_bouts(history, player) if each.identity not in cards)
    questions, new = [card.question for card in due], list(itertools.islice(slips, _FROM_BOUTS))
    questions[MOST_DAILY - len(new) : MOST_DAILY - len(new)] = new
    return questions
