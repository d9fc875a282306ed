"""A declined challenge, or a surprise: one free action, then one ordinary attack in return."""

import copy
from dataclasses import dataclass
from typing import Any

from solver.stochastic.game import run_out_score
from trainer.game import Roll, Roller, Side, Step
from yomi.brawl import words
from yomi.brawl.fight import Brawl
from yomi.brawl.moves import Blow, Deed, Move, loss_of
from yomi.brawl.play import carry_out, end_exchange, strike, told
from yomi.brawl.position import Action, Position
from yomi.brawl.rules import Rules
from yomi.brawl.state import Ending, State
from yomi.text import percent

HIT_OR_MISS = "1 for a hit, 0 for a miss"
_CLOSE = 0.0005


@dataclass(frozen=True)
class FreeAction:
    action: Action
    move: Move
    order: str
    score: float
    """A's."""
    fatal: float
    """The chance that it ends the fight, in the challenger's favour, before any return attack."""


@dataclass(frozen=True)
class Challenge:
    """`accept` and `decline` are A's scores."""

    title: str
    names: tuple[str, str]
    by: Side
    accept: float
    free: FreeAction
    notes: tuple[str, ...]

    @property
    def decline(self) -> float:
        return self.free.score

    @property
    def gain(self) -> float:
        """What the challenged fighter gains by accepting."""
        return self.by.other.sign * (self.accept - self.decline)

    @property
    def verdict(self) -> str:
        return "either" if abs(self.gain) < _CLOSE else "accept" if self.gain > 0 else "decline"

    @property
    def headline(self) -> str:
        name = self.names[self.by.other]
        if self.verdict == "either":
            return f"{name} may accept or decline: it makes no difference."
        return f"{name} should {self.verdict}."

    @property
    def free_words(self) -> str:
        order = words.with_dice(self.free.order, self.free.move)
        how = order if self.free.move.deed is Deed.PUNCH else f"{self.free.action.word}, to {order}"
        return f"{self.names[self.by]}'s best free action: {how}."

    @property
    def warning(self) -> str | None:
        name, fatal = self.names[self.by.other], self.free.fatal
        fate = "goes over the edge" if self.free.move.deed is Deed.THROW_OFF else "is knocked out"
        if fatal > 1 - 1e-9:
            return f"Declining, or being surprised, is fatal: {name} {fate} before striking back."
        if fatal > 0:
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
            "free_action": {"action": self.free.action.word, "then": self.free.order},
            "fatal": self.free.fatal,
            "warning": self.warning,
            "notes": list(self.notes),
        }


def challenge(brawl: Brawl, by: Side, position: Position | None = None) -> Challenge:
    """Whether to accept a challenge from `by`, at `position` or at the start."""
    state = State(position) if position else brawl.start
    best = free_actions(brawl, state.position, by)[0]
    return Challenge(brawl.title, brawl.names, by, brawl.value(state), best, brawl.scene(state).notes)


def free_actions(brawl: Brawl, position: Position, by: Side) -> list[FreeAction]:
    """All that the challenger could do for free, from best to worst."""
    rules = brawl.rules
    found = [
        FreeAction(action, move, words.order(rules, by, move), *_prospects(brawl, position, by, move))
        for action in rules.actions(position.stance, by)
        for move in rules.options(position, by, action)
    ]
    return sorted(found, key=lambda each: (-round(by.sign * each.score, 9), -each.fatal))


def play_free_action(rules: Rules, position: Position, by: Side, move: Move, roll: Roller) -> Step[State]:
    """Carry out the whole of a declined challenge. It is one exchange, with one roll for a break-up."""
    unbroken = copy.copy(rules)
    unbroken.rulings = rules.rulings.model_copy(update={"break_up": 0.0})
    free = carry_out(unbroken, position._replace(rounds=0), by, move, roll)
    after = free.state.position._replace(rounds=position.rounds)
    if free.state.ending:
        return Step(State(after, ending=free.state.ending), free.story)
    name, chance = rules.scenario.names[by.other], rules.fighters[by.other].hit
    if not attack_hits(f"{name}'s return attack", chance, roll):
        return end_exchange(rules, after, f"{free.story} {name} swings back and misses", roll)
    after, hurt = strike(rules, after, _return_blows(rules, position, by, move), roll, named=False)
    story = f"{free.story} {name} hits back; {hurt}"
    if after.hp[by] == 0:
        return told(rules, story, State(after, ending=Ending("knocked out", by)))
    return end_exchange(rules, after, story, roll)


def attack_hits(label: str, chance: float, roll: Roller) -> bool:
    """Settle an ordinary attack roll, unless its result is certain."""
    return chance == 1 or (chance > 0 and bool(roll(Roll(label, HIT_OR_MISS, {0: 1 - chance, 1: chance}))))


def _return_blows(rules: Rules, position: Position, by: Side, move: Move) -> tuple[Blow, ...]:
    """The weapon if it is still held, or else the punch, with the climbing die of the new height."""
    after = position._replace(stance=move.stance, gear=move.change.apply(position.gear))
    options = rules.options(after, by.other, Action.PUNCH)
    return max(options, key=lambda option: option.deed is Deed.WEAPON).blows


def _prospects(brawl: Brawl, position: Position, by: Side, move: Move) -> tuple[float, float]:
    """A's expected score after a free `move`, and the chance that it wins at once."""
    solution = brawl.solution(position)
    if move.dropped(by) is not None or move.deed is Deed.LEAVE:
        return solution.worth(position, by, move), float(move.dropped(by) is by.other)
    loss, hit = loss_of(move.blows, by, position.hp), brawl.rules.fighters[by.other].hit
    spent, back = move._replace(blows=()), _return_blows(brawl.rules, position, by, move)
    score = fatal = 0.0
    for (to_a, to_b), chance in zip(loss.taken, loss.chance, strict=True):
        hurt = position._replace(hp=(position.hp[0] - to_a, position.hp[1] - to_b))
        if min(hurt.hp) > 0:
            struck, missed = solution.worth(hurt, by, spent, back), solution.worth(hurt, by, spent)
            score += chance * (hit * struck + (1 - hit) * missed)
        else:
            score += chance * run_out_score(*hurt.hp, loss.both_out)
            fatal += chance * (hurt.hp[by] > 0)
    return score, fatal
