"""Feng Shui's roll, and what it makes of one move: for given dice, or over all dice with exact chances.

The roll is one d6 minus another, where a six is rolled again and added, without limit. Such a die is six
times its number of sixes, plus a last face from 1 to 5. The difference of two counts of sixes is k with
chance 5/7 * 6 ** -abs(k), and the difference of two last faces is a triangle. So any tail of the roll is a
sum of nine geometric series, and nothing is cut off.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import NamedTuple

from trainer.game import Side
from yomi.rulesets.fisticuffs.rules import (
    ATTACKS,
    BLOWS,
    GRIPS,
    Attempt,
    Condition,
    HitBand,
    Position,
    Rules,
    with_item,
)

_WIDEST = 60
"""The largest result that can be typed in. Anything beyond has a chance of about 1 in 100 million."""

_Roller = Callable[[bool, int, int], int]
"""Gives a roll, told whether it is for an attack, the value it is added to and the Difficulty."""


def exact_at_least(result: int) -> Fraction:
    """The chance of rolling `result` or more."""
    terms = (Fraction(5 - abs(faces), 25) * _sixes_ahead(-((faces - result) // 6)) for faces in range(-4, 5))
    return sum(terms, Fraction())


def _sixes_ahead(lead: int) -> Fraction:
    """The chance that the first die shows at least `lead` more sixes than the second."""
    return Fraction(6, 7 * 6**lead) if lead >= 0 else 1 - _sixes_ahead(1 - lead)


@cache
def at_least(result: int) -> float:
    return float(exact_at_least(result))


@cache
def exactly(result: int) -> float:
    return float(exact_at_least(result) - exact_at_least(result + 1))


def excess(result: int, below: int | None = None) -> float:
    """How far the roll beats `result` on average. A lower roll counts as 0, as does `below` or more."""
    if below is not None:
        return sum((roll - result) * exactly(roll) for roll in range(result, below))
    # From 0 up, each six further is a sixth as likely.
    start = max(result + 1, 0)
    return sum(map(at_least, range(result + 1, start))) + sum(map(at_least, range(start, start + 6))) * 6 / 5


@cache
def table_results() -> dict[int, float]:
    """Every result that a table could see, with its chance. The two ends stand for all beyond them."""
    results = range(-_WIDEST, _WIDEST + 1)
    return {result: at_least(_WIDEST) if abs(result) == _WIDEST else exactly(result) for result in results}


class Effect(NamedTuple):
    """What the dice decided. The default is that nothing came of it."""

    victim: Side | None = None
    """Whom a blow hit."""
    after: Condition | None = None
    """That fighter's condition afterwards."""
    gripped: bool = False
    """Whether a hold or an escape succeeded."""


class SkillCheck(NamedTuple):
    """One roll, as it fell."""

    value: int
    roll: int
    difficulty: int

    @property
    def outcome(self) -> int:
        return self.value + self.roll - self.difficulty


def rolled(rules: Rules, position: Position, move: Attempt, dice: _Roller) -> tuple[Effect, list[SkillCheck]]:
    """Settle a move with dice. Also returns the rolls that it took."""
    own, other = position.conditions[move.actor.side], position.conditions[move.target]
    checks = []
    if move.action in ATTACKS:
        value, bands = rules.attack_value(move, own), rules.bands(move, other)
        roll = dice(True, value, bands[-1].difficulty)
        band = next((band for band in reversed(bands) if value + roll >= band.difficulty), bands[0])
        checks.append(check := SkillCheck(value, roll, band.difficulty))
        if check.outcome < 0:
            return Effect(), checks
        if move.action in BLOWS:
            after = rules.land(move, band.victim, position.conditions[band.victim], check.outcome)
            return Effect(band.victim, after), checks
    if move.action in GRIPS:
        value, difficulty = rules.grip_check(move, own)
        checks.append(check := SkillCheck(value, dice(False, value, difficulty), difficulty))
        return Effect(gripped=check.outcome >= 0), checks
    return Effect(), checks


def effects(rules: Rules, position: Position, move: Attempt) -> Iterator[tuple[float, Effect]]:
    """Everything that can come of a move, with chances that add up to 1."""
    own, other = position.conditions[move.actor.side], position.conditions[move.target]
    reach = 1.0
    if move.action in ATTACKS:
        value, bands = rules.attack_value(move, own), rules.bands(move, other)
        reach = at_least(bands[0].difficulty - value)
        yield 1 - reach, Effect()
        for band in bands if move.action in BLOWS else ():
            for chance, after in hits(rules, position, move, band):
                yield chance, Effect(band.victim, after)
    if move.action in GRIPS:
        grips = grip_chance(rules, move, own)
        yield reach * grips, Effect(gripped=True)
        yield reach * (1 - grips), Effect()
    elif move.action not in ATTACKS:
        yield 1.0, Effect()


def hits(rules: Rules, position: Position, move: Attempt, band: HitBand) -> list[tuple[float, Condition]]:
    """For each Outcome in one band of a blow, its chance and the victim's condition afterwards."""
    needed = band.difficulty - rules.attack_value(move, position.conditions[move.actor.side])
    landings = islice(rules.landings(move, band.victim, position.conditions[band.victim]), band.width)
    return [(outcome_chance(needed, i, band, bool(after.fall)), after) for i, after in enumerate(landings)]


def outcome_chance(needed: int, outcome: int, band: HitBand, or_more: bool) -> float:
    """The chance of an Outcome in a band whose lowest result takes a roll of `needed`."""
    if not or_more:
        return exactly(needed + outcome)
    return at_least(needed + outcome) - (0.0 if band.width is None else at_least(needed + band.width))


def grip_chance(rules: Rules, move: Attempt, own: Condition) -> float:
    value, difficulty = rules.grip_check(move, own)
    return at_least(difficulty - value)


def applied(rules: Rules, position: Position, move: Attempt, effect: Effect) -> Position:
    """The position after a move, before any new sequence is rolled."""
    a, b = position.conditions
    conditions = (
        Condition(a.wounds, rules.daze_after(move, Side.A, a.daze)),
        Condition(b.wounds, rules.daze_after(move, Side.B, b.daze)),
    )
    own_goal = False
    if effect.victim is not None and effect.after is not None:
        conditions = with_item(conditions, effect.victim, effect.after)
        own_goal = effect.after.fall is not None and effect.victim is move.actor.side
    holder = rules.holder_after(move, effect.gripped)
    return Position(rules.tick(position.clock, move), holder, conditions, own_goal=own_goal)
