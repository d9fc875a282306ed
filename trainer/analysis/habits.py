"""The one list of habits: when one applies, what it makes a player do, and the words for it.

Rivals and characters play these patterns, tells look for them and drills ask about them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.reader import cycle

Mask = NDArray[np.bool_]

PATIENCES = {1: "once", 2: "twice running"}
_LATELY = 5
_VERBS = {
    "are": "is",
    "avoid": "avoids",
    "copy": "copies",
    "keep": "keeps",
    "offer": "offers",
    "play": "plays",
    "repeat": "repeats",
    "switch": "switches",
    "take": "takes",
}
"""As they follow "you", and "he"."""


class Voice(NamedTuple):
    """The pronouns for whoever has the habit, and for the other side."""

    who: str
    own: str
    other: str = "you"
    others: str = "your"

    def say(self, words: str, **more: str) -> str:
        """Fill in the pronouns, and the verbs in braces."""
        singular = self.who in ("he", "she", "it")
        verbs = {verb: form if singular else verb for verb, form in _VERBS.items()}
        if self.who == "I":
            verbs["are"] = "am"
        return words.format(**self._asdict(), **verbs, **more)


YOU = Voice("you", "your", "they", "their")
ME = Voice("I", "my")
THEY = Voice("they", "their")


class When(StrEnum):
    ALWAYS = ""
    OPENING = "at the start of a bout"
    WON = "after winning an exchange"
    LOST = "after losing an exchange"
    TIED = "after a drawn exchange"
    WON_TWICE = "after two wins"
    LOST_TWICE = "after two losses"
    TWICE = "after the same move twice running"
    OWN = "after {own} own {word}"
    OTHER = "after {others} {word}"
    SITUATION = "when {who} {are} {word}"


class What(StrEnum):
    PLAY = "{play} {word}"
    AVOID = "{avoid} {word}"
    REPEAT = "{repeat} {own} last move"
    SWITCH = "{switch} to another move"
    CYCLE = "{play} what beats {own} own last move"
    CYCLE_BACK = "{play} what loses to {own} own last move"
    COPY = "{copy} {others} last move"
    COUNTER = "{play} what beats {others} last move"
    YIELD = "{play} what loses to {others} last move"
    COPY_FAVOURITE = "{copy} {others} commonest move lately"
    COUNTER_FAVOURITE = "{play} what beats {others} commonest move lately"
    YIELD_TO_FAVOURITE = "{play} what loses to {others} commonest move lately"
    COPY_WINNER = "{copy} the move {other} last won with"
    COUNTER_WINNER = "{play} what beats the move {other} last won with"
    YIELD_TO_WINNER = "{play} what loses to the move {other} last won with"
    KEEP_THEN_COPY = "{keep} to one move until {other} beat it {times}, then {take} up {others} answer"
    KEEP_THEN_COUNTER = (
        "{keep} to one move until {other} beat it {times}, then {play} what beats {others} answer"
    )
    BAIT = "{offer} {word} as bait, and when {other} have taken it {times} {play} what beats {others} answer"


# Each of these starts from one move, and goes no, one or two steps round the ring from it.
FROM_OWN = (What.REPEAT, What.CYCLE, What.CYCLE_BACK)
FROM_OTHER = (What.COPY, What.COUNTER, What.YIELD)
FROM_FAVOURITE = (What.COPY_FAVOURITE, What.COUNTER_FAVOURITE, What.YIELD_TO_FAVOURITE)
FROM_WINNER = (What.COPY_WINNER, What.COUNTER_WINNER, What.YIELD_TO_WINNER)
KEEPING = {What.KEEP_THEN_COPY: 1, What.KEEP_THEN_COUNTER: 2}
"""How many steps round the ring a pet move goes when it is given up."""
_STREAKS = {"won": When.WON_TWICE, "lost": When.LOST_TWICE}


class Cue(NamedTuple):
    when: When
    word: str = ""


class Urge(NamedTuple):
    what: What
    word: str = ""
    patience: int = 0
    """How many times running the other side must answer a pet move or a bait."""


_FOLLOWING = [[*map(Urge, whats)] for whats in (FROM_OWN, FROM_OTHER, FROM_FAVOURITE, FROM_WINNER)]


class Pet(NamedTuple):
    """A move that is kept to, and how many times running it has been beaten."""

    move: str
    beaten: int = 0
    new: bool = False
    """Whether the last exchange drove its owner to it."""


@dataclass(frozen=True)
class Past:
    """All that a habit can turn on, of one side's secret moves in a bout."""

    latest: tuple[Choice, ...] = ()
    winner: str = ""
    """The move that the other side last won with."""
    pets: Mapping[Urge, Pet] = field(default_factory=dict)
    """Where each way of keeping to a move has got to, starting from the bout's first."""

    @staticmethod
    def of(moves: Iterable[Choice]) -> "Past":
        return reduce(Past.after, moves, Past())

    def after(self, move: Choice) -> "Past":
        if self.latest:
            beating = answers(move.decision, move.side)
            pets = {urge: _kept(pet, urge, move.other_action, beating) for urge, pet in self.pets.items()}
        else:
            pets = {Urge(what, patience=times): Pet(move.action) for what in KEEPING for times in PATIENCES}
        winner = move.other_action if move.outcome == "lost" else self.winner
        return Past((*self.latest, move)[-_LATELY:], winner, pets)

    @property
    def favourite(self) -> str:
        """The other side's commonest move lately; of equals, the latest."""
        seen = [move.other_action for move in self.latest]
        return max(reversed(seen), key=seen.count, default="")

    def met(self, action: str, times: int) -> bool:
        """Whether the other side's last moves, this many of them, were all `action`."""
        return [move.other_action for move in self.latest[-times:]] == [action] * times


@dataclass(frozen=True)
class Pattern:
    cue: Cue
    urge: Urge

    def words(self, voice: Voice, ring: Sequence[str] = (), how_often: str = "") -> str:
        """As a clause: "after losing an exchange you play punch". In a `ring` each beats the one before."""
        cue = voice.say(self.cue.when, word=self.cue.word)
        what, word, patience = self.urge
        if ring and not cue and what in (What.CYCLE, What.CYCLE_BACK):
            order = (ring[0], *(ring[1:] if what is What.CYCLE else ring[:0:-1]))
            what, word = What.PLAY, f"{', '.join(order)} in turn"
        urge = voice.say(what, word=word, times=PATIENCES.get(patience, ""))
        return " ".join(filter(None, (cue, voice.who, how_often, urge)))

    def actions(self, decision: Decision, side: Side, past: Past) -> Mask | None:
        """The actions that the pattern calls for here, or None if it does not apply."""
        if self.cue not in cues(decision, side, past):
            return None
        return urges(decision, side, past).get(self.urge)

    def mix(self, decision: Decision, side: Side, past: Past, strength: float) -> Floats:
        """With chance `strength` follow the pattern where it applies, and otherwise play best."""
        best, urged = decision.plan(side).mix, self.actions(decision, side, past)
        return best if urged is None else (1 - strength) * best + strength * urged / urged.sum()


def cues(decision: Decision, side: Side, past: Past) -> list[Cue]:
    """The cues that hold for `side`."""
    situation = dict.fromkeys(decision.situation[side])
    found = [Cue(When.ALWAYS), *(Cue(When.SITUATION, word) for word in situation)]
    if not past.latest:
        return [*found, Cue(When.OPENING)]
    *earlier, last = past.latest
    found += [Cue(When[last.outcome.upper()]), Cue(When.OWN, last.action), Cue(When.OTHER, last.other_action)]
    if earlier and earlier[-1].action == last.action:
        found.append(Cue(When.TWICE))
    if earlier and earlier[-1].outcome == last.outcome and last.outcome in _STREAKS:
        found.append(Cue(_STREAKS[last.outcome]))
    return found


def urges(decision: Decision, side: Side, past: Past) -> dict[Urge, Mask]:
    """Every urge that `side` could follow here, with the actions that would follow it."""
    actions, beating = decision.actions[side], answers(decision, side)
    only, playing, avoiding = _plain_urges(actions)
    in_ring = cycle.places(decision) is not None
    wanted: dict[Urge, str] = {}
    if past.latest:
        last = past.latest[-1]
        starts = last.action, last.other_action, past.favourite, past.winner
        for following, move in zip(_FOLLOWING, starts, strict=True):
            for urge in following if in_ring else following[:2]:
                wanted[urge], move = move, beating.get(move, "")
    if in_ring:
        wanted |= {urge: pet.move for urge, pet in past.pets.items()}
        for bait in dict.fromkeys((*actions, *beating)):
            for times in PATIENCES:
                taken = past.met(beating.get(bait, ""), times)
                wanted[Urge(What.BAIT, bait, times)] = _beyond(bait, 2, beating) if taken else bait
    found = playing | {urge: only[action] for urge, action in wanted.items() if action in only} | avoiding
    if Urge(What.REPEAT) in found:
        found[Urge(What.SWITCH)] = ~found[Urge(What.REPEAT)]
    return found


@lru_cache(maxsize=256)
def _plain_urges(actions: tuple[str, ...]) -> tuple[dict[str, Mask], dict[Urge, Mask], dict[Urge, Mask]]:
    """Each action's mask, the urges to play it, and those to avoid it."""
    only = dict(zip(actions, np.eye(len(actions), dtype=np.bool_), strict=True))
    avoiding = {Urge(What.AVOID, action): ~mask for action, mask in only.items() if len(actions) > 2}
    return only, {Urge(What.PLAY, action): mask for action, mask in only.items()}, avoiding


@lru_cache(maxsize=16)
def answers(decision: Decision, side: Side) -> Mapping[str, str]:
    """What a person would say beats each of the other side's actions: the next in the ring, or else the best
    reply. An action is left out if the next in the ring cannot be played."""
    own, theirs = decision.actions[side], decision.actions[side.other]
    if (places := cycle.places(decision)) is None:
        replies = decision.scores(side).argmax(axis=0)
        return {action: own[reply] for action, reply in zip(theirs, replies, strict=True)}
    standing = dict(zip(places[side], own, strict=True))
    following = ((place + 1) % 3 for place in places[side.other])
    return {action: standing[at] for action, at in zip(theirs, following, strict=True) if at in standing}


def ring(decision: Decision, side: Side) -> tuple[str, ...]:
    """What people call a side's three actions, each beating the one before. Empty if they make no ring."""
    places = cycle.places(decision)
    if places is None or len(set(places[side])) < 3:
        return ()
    return tuple(label for _, label in sorted(zip(places[side], decision.labelled(side), strict=True)))


def _beyond(move: str, steps: int, beating: Mapping[str, str]) -> str:
    """What beats `move`, what beats that, and so on. Empty if it cannot be played."""
    for _ in range(steps):
        move = beating.get(move, "")
    return move


def _kept(pet: Pet, urge: Urge, other_action: str, beating: Mapping[str, str]) -> Pet:
    if other_action != beating.get(pet.move):
        return Pet(pet.move)
    if pet.beaten + 1 < urge.patience:
        return Pet(pet.move, pet.beaten + 1)
    return Pet(_beyond(pet.move, KEEPING[urge.what], beating) or pet.move, new=True)
