"""An attack into a brawl from outside. If it misses one brawler, it hits the other."""

from dataclasses import dataclass
from typing import Any

from trainer.game import Roller, Side, Step
from yomi.advice.challenge import attack_hits
from yomi.brawl.fight import Brawl
from yomi.brawl.moves import Blow, loss_of
from yomi.brawl.play import strike, told
from yomi.brawl.position import Position
from yomi.brawl.rules import Rules
from yomi.brawl.state import Ending, State
from yomi.dice import Dice
from yomi.errors import InputError
from yomi.text import percent, points

_CLOSE = 0.0005
_CAUSE = "the attack"


@dataclass(frozen=True)
class Shot:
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
        return "either" if abs(self.gain) < _CLOSE else "shoot" if self.gain > 0 else "hold"

    @property
    def headline(self) -> str:
        friend = self.names[self.at.other]
        if self.verdict == "either":
            return f"Attacking {self.names[self.at]} makes next to no difference to {friend}."
        lead = f"Attack {self.names[self.at]}" if self.verdict == "shoot" else "Hold fire"
        change = "gains" if self.gain > 0 else "would cost"
        return f"{lead}: it {change} {friend} {points(self.gain)} in score."

    @property
    def break_even_words(self) -> str:
        if self.break_even is None:
            return "Hit or miss, the score stays the same."
        return f"It breaks even at a hit chance of {percent(self.break_even)}."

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


def shoot(brawl: Brawl, at: Side, hit: float, damage: Dice, position: Position | None = None) -> Shot:
    """Whether to attack the brawler `at`, between exchanges, at `position` or at the start."""
    check_hit(hit)
    state = State(position) if position else brawl.start
    on_hit, on_miss = (_score_after(brawl, state.position, victim, damage) for victim in (at, at.other))
    noise = 2 * brawl.solution(state.position).solved.error + 1e-12
    notes = brawl.scene(state).notes
    return Shot(brawl.title, brawl.names, at, hit, damage, brawl.value(state), on_hit, on_miss, noise, notes)


def check_hit(hit: float) -> None:
    if not 0 <= hit <= 1:
        raise InputError(f"is {hit}. Write a chance from 0 to 1.", key="hit")


def play_attack(
    rules: Rules, position: Position, at: Side, hit: float, damage: Dice, roll: Roller
) -> Step[State]:
    """Carry out an attack from outside. It is no exchange, so there is no roll for a break-up."""
    attack = f"The attack on {rules.scenario.names[at]}"
    victim = at if attack_hits(attack, hit, roll) else at.other
    after, hurt = strike(rules, position, [Blow(victim, damage, _CAUSE)], roll, named=False)
    return told(rules, f"{attack} {'hits' if victim is at else 'misses'}; {hurt}", _landed(after, victim))


def _landed(position: Position, victim: Side) -> State:
    return State(position, ending=None if position.hp[victim] else Ending("knocked out", victim))


def _score_after(brawl: Brawl, position: Position, victim: Side, damage: Dice) -> float:
    loss, (a, b) = loss_of((Blow(victim, damage, _CAUSE),), victim, position.hp), position.hp
    return sum(
        chance * brawl.value(_landed(position._replace(hp=(a - to_a, b - to_b)), victim))
        for (to_a, to_b), chance in zip(loss.taken, loss.chance, strict=True)
    )
