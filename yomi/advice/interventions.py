"""Whether to intervene in a fight: to accept a challenge, or to attack into a brawl from outside.

A declined challenge, or a surprise, is one free action and then one ordinary attack in return. An attack
from outside that misses one brawler hits the other.
"""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from trainer.game import Side
from trainer.wording import percent
from yomi.core.dice import Dice
from yomi.core.fields import read_chance
from yomi.core.interventions import FreeAction
from yomi.core.protocol import Fight, interventions_of
from yomi.core.scale import Scale
from yomi.errors import InputError

_LEVEL = 0.0005


@dataclass(frozen=True)
class ChallengeAdvice:
    """`accept` and `decline` are A's scores."""

    title: str
    names: tuple[str, str]
    by: Side
    accept: float
    free: FreeAction[Any]
    notes: tuple[str, ...]
    scale: Scale

    @property
    def decline(self) -> float:
        return self.free.score

    @property
    def gain(self) -> float:
        """What the challenged fighter gains by accepting."""
        return self.by.other.sign * (self.accept - self.decline)

    @property
    def verdict(self) -> str:
        return _verdict(self.gain, "accept", "decline")

    @property
    def headline(self) -> str:
        name = self.names[self.by.other]
        if self.verdict == "either":
            return f"{name} may accept or decline: it makes no difference."
        return f"{name} should {self.verdict}{self.scale.barely(self.gain)}."

    @property
    def side(self) -> Side:
        """Whose choice it is."""
        return self.by.other

    @property
    def lines(self) -> list[str]:
        return [self.free_words]

    @property
    def cases(self) -> dict[str, float]:
        return {"Accept": self.accept, "Decline": self.decline}

    @property
    def free_words(self) -> str:
        return f"{self.names[self.by]}'s best free action: {self.free.words}."

    @property
    def warning(self) -> str | None:
        name, fatal = self.names[self.by.other], self.free.fatal
        fate = self.free.fate
        if fatal > 1 - 1e-9:
            return f"Declining, or being surprised, is fatal: {name} {fate} before striking back."
        if fatal > 1e-9:
            return f"Declining, or being surprised, can be fatal: {name} {fate} {percent(fatal)} of the time."
        return None

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "by": self.by.key,
            "accept": self.accept,
            "decline": self.decline,
            "verdict": self.verdict,
            "headline": self.headline,
            "free_action": {"action": self.free.action, "then": self.free.order},
            "fatal": self.free.fatal,
            "warning": self.warning,
            "notes": list(self.notes),
        }


def challenge(fight: Fight[Any], by: Side, state: Any = None) -> ChallengeAdvice:
    """Whether to accept a challenge from `by`, at `state` or at the start."""
    state = fight.start if state is None else state
    best = interventions_of(fight).free_actions(state, by)[0]
    notes = fight.scene(state).notes
    return ChallengeAdvice(
        fight.title, fight.names, by, fight.value(state), best, notes, Scale(fight.scenario.score_is_chance)
    )


class Bonus(NamedTuple):
    """An attack bonus, to set against the target's armour class."""

    amount: int


@dataclass(frozen=True)
class ShotAdvice:
    """Scores are A's. The attacker is a friend of whoever is not the target."""

    title: str
    names: tuple[str, str]
    at: Side
    hit: float
    damage: Dice
    before: float
    on_hit: float
    on_miss: float
    noise: float
    notes: tuple[str, ...]
    scale: Scale
    warning = None

    @property
    def after(self) -> float:
        return self.hit * self.on_hit + (1 - self.hit) * self.on_miss

    @property
    def gain(self) -> float:
        """For the attacker's friend."""
        return self.at.other.sign * (self.after - self.before)

    @property
    def break_even(self) -> float | None:
        """The hit chance at which the attack changes nothing; None if it never changes anything."""
        if abs(self.on_hit - self.on_miss) <= self.noise:
            return None
        return min(max((self.before - self.on_miss) / (self.on_hit - self.on_miss), 0.0), 1.0)

    @property
    def verdict(self) -> str:
        return _verdict(self.gain, "shoot", "hold")

    @property
    def headline(self) -> str:
        friend = self.names[self.at.other]
        if self.verdict == "either":
            return f"Attacking {self.names[self.at]} makes next to no difference to {friend}."
        lead = f"Attack {self.names[self.at]}" if self.verdict == "shoot" else "Hold fire"
        if barely := self.scale.barely(self.gain):
            return f"{lead}{barely}."
        change = "it gains" if self.gain > 0 else "attacking would cost"
        return f"{lead}: {change} {friend} {self.scale.between(self.before, self.after)}."

    @property
    def break_even_words(self) -> str:
        if self.break_even is None:
            return "Hit or miss, the fight stands the same."
        friend, needed = self.names[self.at.other], percent(self.break_even)
        return (
            f"A miss hits {friend}, so it needs {needed} to hit to break even, and has {percent(self.hit)}."
        )

    @property
    def side(self) -> Side:
        """Whose friend attacks."""
        return self.at.other

    @property
    def lines(self) -> list[str]:
        return [self.break_even_words]

    @property
    def cases(self) -> dict[str, float]:
        return {"Hold fire": self.before, "Attack": self.after}

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "at": self.at.key,
            "hit": self.hit,
            "damage": str(self.damage),
            "before": self.before,
            "after": self.after,
            "change": self.after - self.before,
            "on_hit": self.on_hit,
            "on_miss": self.on_miss,
            "break_even": self.break_even,
            "verdict": self.verdict,
            "headline": self.headline,
            "notes": list(self.notes),
        }


def shoot(fight: Fight[Any], at: Side, hit: float | Bonus, damage: Dice, state: Any = None) -> ShotAdvice:
    """Whether to attack the brawler `at`, between exchanges, at `state` or at the start."""
    hit = hit_chance(fight, at, hit)
    state = fight.start if state is None else state
    on_hit, on_miss = (interventions_of(fight).struck(state, victim, damage) for victim in (at, at.other))
    decision = fight.decision(state)
    assert decision is not None
    noise, notes = 2 * decision.error + 1e-12, fight.scene(state).notes
    before, scale = fight.value(state), Scale(fight.scenario.score_is_chance)
    return ShotAdvice(fight.title, fight.names, at, hit, damage, before, on_hit, on_miss, noise, notes, scale)


def read_hit(text: str) -> float | Bonus:
    """A chance like 0.6 or 60%, or a bonus, which has a sign: +5."""
    if found := re.fullmatch(r"([-+−]) ?(\d{1,2})", text.strip()):
        return Bonus(int(found[2]) * (1 if found[1] == "+" else -1))
    try:
        return read_chance(text)
    except InputError as error:
        raise InputError(f"{error.problem} For an attack bonus, give its sign: +5.") from None


def hit_chance(fight: Fight[Any], at: Side, hit: float | Bonus) -> float:
    if isinstance(hit, Bonus):
        return interventions_of(fight).hit_chance(at, hit.amount)
    if not 0 <= hit <= 1:
        raise InputError(f"is {hit}. Write a chance from 0 to 1.", key="hit")
    return hit


def _verdict(gain: float, yes: str, no: str) -> str:
    return "either" if abs(gain) < _LEVEL else yes if gain > 0 else no
