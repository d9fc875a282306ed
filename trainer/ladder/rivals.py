"""Who stands on each rung, and the habits that each can have.

They are made-up regulars of a games night, who run the other fighter.
"""

from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from solver.arrays import Floats
from trainer.analysis.habits import (
    FROM_FAVOURITE,
    FROM_WINNER,
    KEEPING,
    PATIENCES,
    Cue,
    Past,
    Pattern,
    Urge,
    Voice,
    What,
    When,
)
from trainer.bouts.setup import RIVAL
from trainer.errors import PlayError
from trainer.game import Decision, Side, draw
from trainer.wording import capital

MOVES = ("punch", "dodge", "grab")
"""Each beats the one before."""
_HIS = {"he": "his", "she": "her", "it": "its"}
_SUSPECTS = 6

Habit = tuple[Pattern, ...]
"""No two of its cues hold at once."""
Family = dict[Habit, float]
"""Habits, each with its weight in the draw. A player's secret picks one by its place, so keep their order."""

SEEN = {
    When.ALWAYS: {What.REPEAT: 9, What.CYCLE: 18, What.CYCLE_BACK: 15, What.COPY: 6, What.COUNTER: 29},
    When.WON: {What.REPEAT: 30, What.CYCLE: 10, What.COPY: 7},
    When.LOST: {What.REPEAT: 7, What.COPY: 26, What.COUNTER: 28},
}
"""How many of 97 people showed each lean in the games of Brockbank and Vul (2024), Cognitive Psychology
151:101654 (CC0). `benchmarks/ladder.py --people` counts them. After a win or a loss, the urges left out
are the same moves as those kept."""
SEEN_THROWS = {When.ALWAYS: 37, When.WON: 28, When.LOST: 31}
"""The same for leaning to one throw, added over the three."""


def _playing(cue: Cue, move: str) -> Pattern:
    return Pattern(cue, Urge(What.PLAY, move))


def _throws(when: When) -> Family:
    return {(_playing(Cue(when), move),): SEEN_THROWS[when] / len(MOVES) for move in MOVES}


def _reactions(when: When) -> Family:
    return {(Pattern(Cue(when), Urge(what)),): people for what, people in SEEN[when].items()}


def _either(first: Cue, second: Cue) -> Family:
    return {(_playing(first, a), _playing(second, b)): 1 for a, b in permutations(MOVES, 2)}


def _always(*urges: Urge) -> Family:
    return {(Pattern(Cue(When.ALWAYS), urge),): 1 for urge in urges}


FAVOURITES = _throws(When.ALWAYS)
ECHOES = _reactions(When.ALWAYS)
AFTER_WINS = _reactions(When.WON) | _throws(When.WON)
AFTER_LOSSES = _reactions(When.LOST) | _throws(When.LOST)
MOODS = _either(Cue(When.SITUATION, "ahead"), Cue(When.SITUATION, "losing"))
STREAKS = _either(Cue(When.LOST_TWICE), Cue(When.WON_TWICE))
GRUDGES: Family = {(_playing(Cue(When.OTHER, yours), move),): 1 for yours, move in product(MOVES, MOVES)}
LAYERS = _always(*(Urge(what, patience=times) for times, what in product(PATIENCES, KEEPING)))
WATCHERS = _always(*map(Urge, (*FROM_FAVOURITE, *FROM_WINNER)))
BAITS = _always(*(Urge(What.BAIT, move, times) for move, times in product(MOVES, PATIENCES)))
TRICKS = MOODS | STREAKS | LAYERS | WATCHERS | BAITS


@dataclass(frozen=True, eq=False)
class Rival:
    name: str
    he: str
    about: str
    """Who they are, and where to look for the habit."""
    family: Family
    hello: str
    crows: tuple[str, str]
    """On winning a fight."""
    groans: tuple[str, str]
    read: str
    """On being passed."""
    unread: str
    strength: float = 0.85
    """How often the habit is followed where it applies. Otherwise they play best."""

    @property
    def key(self) -> str:
        return self.name.split()[-1].lower()

    @property
    def opponent(self) -> str:
        """As the history has it."""
        return RIVAL + self.key

    @property
    def rung(self) -> int:
        return RIVALS.index(self) + 1

    @property
    def voice(self) -> Voice:
        return Voice(self.he, _HIS[self.he])

    def sentence(self, habit: Habit) -> str:
        return f"{capital('; '.join(map(self._words, habit)))}."

    def lean(self, habit: Habit, decision: Decision, side: Side, past: Past) -> tuple[Floats, str]:
        """The mix that the rival draws from, and what gives it away."""
        for pattern in habit:
            if (urged := pattern.actions(decision, side, past)) is not None:
                tip = self._tip(pattern, decision.actions[side][urged.argmax()], past)
                return pattern.mix(decision, side, past, self.strength), tip
        return decision.plan(side).mix, ""

    def _words(self, pattern: Pattern) -> str:
        return pattern.words(self.voice, MOVES, "" if pattern.urge.patience else "nearly always")

    def _tip(self, pattern: Pattern, action: str, past: Past) -> str:
        (what, bait, patience), (he, his, *_) = pattern.urge, self.voice
        if what in KEEPING and past.pets[pattern.urge].new:
            return f"you had answered {his} pet move {PATIENCES[patience]}, so {he} moved on"
        if what in KEEPING:
            return f"{he} was keeping to {action} until you beat it {PATIENCES[patience]}"
        if what is What.BAIT and action == bait:
            return f"{he} was dangling {bait} as bait"
        if what is What.BAIT:
            return f"you had taken the bait with {past.latest[-1].other_action}, so {he} sprang"
        if what in FROM_FAVOURITE:
            return f"you had been favouring {past.favourite}, and {self._words(pattern)}"
        if what in FROM_WINNER:
            return f"you had last won with {past.winner}, and {self._words(pattern)}"
        return self._words(pattern)

    def draw(self, secret: int) -> tuple[Habit | None, list[Habit]]:
        """The habit that a player with this secret meets, and the few to pick it out from."""
        if not self.family:
            return None, []
        rng = np.random.default_rng([secret, *self.key.encode()])
        family = list(self.family)
        habit = family[draw(np.array([*self.family.values()], np.float64), rng)]
        decoys = [family[i] for i in rng.permutation(len(family)) if family[i] is not habit][: _SUSPECTS - 1]
        return habit, [each for each in family if each is habit or each in decoys]


RIVALS = (
    Rival(
        "Dob", "he", "The potboy. He has found one move that he likes.", FAVOURITES,
        "I've got a system. It's a secret system.",
        ("The system works!", "Did everyone see that?"),
        ("That's not supposed to happen.", "Must be the dice. Can't be the system."),
        "Who told you my system?", "Nobody ever cracks the system.",
    ),
    Rival(
        "Wren", "she", "A fiddler who always plays off the exchange before.", ECHOES,
        "I never plan. One thing just leads to the next.",
        ("And that's the chorus.", "Keep up, keep up."),
        ("Ooh, sour note.", "From the top, then."),
        "You were humming along, weren't you?", "You never did find the beat.",
    ),
    Rival(
        "Sir Aldous", "he", "A knight, by his own account. Winning goes to his head.", AFTER_WINS,
        "You may tell your grandchildren that you lost to me.",
        ("Naturally.", "Someone should be writing this down."),
        ("The sun was in my eyes. Indoors, yes.", "I allowed that."),
        "Predictable? I prefer the word 'classical'.", "Genius is so hard to follow.", 0.9,
    ),
    Rival(
        "Marl", "she", "A smith with a short fuse. See what she does when stung.", AFTER_LOSSES,
        "I'm perfectly calm. Sit down.",
        ("Good. Next.", "Still calm."),
        ("That table was already cracked.", "Again. NOW."),
        "I do NOT always do that. ...Do I?", "Told you. Calm.", 0.9,
    ),
    Rival(
        "Pell", "he", "A tally clerk. He plays by who has the fuller share of hit points.", MOODS,
        "One moment, I like to know where we stand.",
        ("Carried forward, with thanks.", "That balances nicely."),
        ("I shall have to write that off.", "A rounding error."),
        "You have been through my books.", "The figures were there for anyone to see.", 0.9,
    ),
    Rival(
        "Jinx", "she", "A gambler who believes in streaks, good and bad.", STREAKS,
        "Once is nothing, love. Twice is a sign.",
        ("Don't touch my dice, they're warm.", "I felt that coming in my knee."),
        ("Somebody whistled.", "Swap chairs with me."),
        "That wasn't luck, was it? How horrible.", "The signs were all there, love.", 0.9,
    ),
    Rival(
        "Granny Moss", "she", "She forgives all of your moves but one.", GRUDGES,
        "Play whatever you like, dear. I shan't take offence.",
        ("There. Have a biscuit.", "Your mother fell for that too."),
        ("I'll remember that, dear.", "No biscuit."),
        "Sharp little thing, aren't you?", "You never asked what upset me.", 0.9,
    ),
    Rival(
        "Corvin", "he", "A fencing master. Punish him and he notices.", LAYERS,
        "Show me my mistake, and I will thank you by not repeating it.",
        ("You answered the last question.", "Late. Again."),
        ("Touched. Noted.", "Good. It will not work twice."),
        "You were waiting where I was going. Well fenced.", "You fought the man I was a moment ago.",
    ),
    Rival(
        "Ysolde", "she", "A magistrate. Her moves are about yours.", WATCHERS,
        "I have no habits. I have your record.",
        ("As the evidence suggested.", "A repeat offender."),
        ("Out of character. Interesting.", "I shall hear the appeal."),
        "You planted that evidence.", "You told me everything yourself.",
    ),
    Rival(
        "Fennick", "he", "A horse dealer. If it looks like a gift, count its teeth.", BAITS,
        "I'm hopeless at this, friend. You'll see it straight away.",
        ("Beginner's luck, friend.", "No refunds."),
        ("Have that one on me.", "You're robbing me, friend."),
        "Took the cheese and left the trap. I'm hurt.", "Pleasure doing business.",
    ),
    Rival(
        "Mother Ash", "she", "She taught the others. She has kept one of their tricks, and hides it.",
        TRICKS,
        "You have met my pupils. Which of them am I tonight?",
        ("Look again.", "You saw it, and did not believe it."),
        ("Hm.", "Was that sight, or luck?"),
        "Yes. Go up. It is waiting.", "Not yet. Come back when you are quieter.", 0.75,
    ),
    Rival(
        "The Reader", "it", "It has no habit, and remembers all of yours. Mislead it.", {},
        "I have watched you climb.",
        ("As expected.", "You have done that before."),
        ("New. I will keep it.", "Adjusting."),
        "You knew what I would think. That is yomi.", "You are still the easier of us to read.",
    ),
)  # fmt: skip
_BY_KEY = {rival.key: rival for rival in RIVALS}


def rival_named(key: str) -> Rival:
    if key not in _BY_KEY:
        raise PlayError(f"{key[:80]!r} is not on the ladder. Choose from: {', '.join(_BY_KEY)}.")
    return _BY_KEY[key]


def rival_of(opponent: str) -> Rival | None:
    """The rival behind an opponent's name in the history."""
    return _BY_KEY.get(opponent.removeprefix(RIVAL)) if opponent.startswith(RIVAL) else None
