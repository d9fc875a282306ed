"""The rules of Fisticuffs, each written once, and the positions and moves that they work on.

The solver, live play and the odds all read them here.
"""

from collections.abc import Iterator
from enum import Enum, IntEnum, StrEnum
from itertools import count, product
from typing import NamedTuple, TypeVar

from trainer.game import Side
from yomi.rulesets.fisticuffs.scenario import DuelScenario

T = TypeVar("T")

REPLIES = ("stand", "defend")

_ACTIVE_DEFENCE = 3
MOOK_FALLS_AT = 5
INITIATIVE_FACES = range(1, 7)


class Actor(IntEnum):
    """In the order that ties for a shot go."""

    A = 0
    B = 1
    A_PARTNER = 2
    B_PARTNER = 3

    @property
    def side(self) -> Side:
        return Side.B if self % 2 else Side.A

    @property
    def is_partner(self) -> bool:
        return self >= Actor.A_PARTNER

    @property
    def key(self) -> str:
        return f"{self.side.key}.partner" if self.is_partner else self.side.key


class Action(StrEnum):
    STRIKE = "strike"
    SPECIAL = "special"
    HOLD = "hold"
    INCAPACITATE = "incapacitate"
    ESCAPE = "escape"
    SPECIAL_ESCAPE = "special_escape"
    RELEASE = "release"
    WAIT = "wait"


BLOWS = frozenset((Action.STRIKE, Action.SPECIAL, Action.INCAPACITATE))
"""Attacks that wound or daze."""
ATTACKS = BLOWS | {Action.HOLD}
ESCAPES = frozenset((Action.ESCAPE, Action.SPECIAL_ESCAPE))
GRIPS = ESCAPES | {Action.HOLD}
"""Actions settled by a check against the other fighter's Strength."""


class Fall(Enum):
    OUT = "out"
    UNCONSCIOUS = "unconscious"


class Condition(NamedTuple):
    wounds: int
    daze: int
    fall: Fall | None = None


class Clock(NamedTuple):
    sequences: int
    """How many are left, the present one included."""
    counts: tuple[int, ...]
    """By `Actor`: a fighter's shot, and how many turns a partner has left in this sequence."""


class Attempt(NamedTuple):
    """An action and its answer, with all that decides how it works apart from wounds and daze."""

    actor: Actor
    action: Action
    holder: Side | None
    defended: bool = False

    @property
    def target(self) -> Side:
        return self.actor.side.other


class Position(NamedTuple):
    clock: Clock
    holder: Side | None
    conditions: tuple[Condition, Condition]
    announced: Action | None = None
    """In an open duel, the attack whose target is deciding whether to defend."""
    own_goal: bool = False
    """Whether the fallen fighter was felled by their own partner."""


def with_item(pair: tuple[T, T], side: Side, item: T) -> tuple[T, T]:
    """`pair` with one side's item replaced."""
    return (pair[0], item) if side else (item, pair[1])


class Impairment(NamedTuple):
    wounds: int
    daze: int
    hold: int

    @property
    def total(self) -> int:
        return self.wounds + self.daze + self.hold


class HitBand(NamedTuple):
    """A run of attack results that all hit one fighter."""

    victim: Side
    difficulty: int
    """The lowest result in the run. The Outcome is counted from here."""
    width: int | None = None
    """How many results the run has, if it has an end."""


def cost(action: Action) -> int:
    """In shots."""
    return 1 if action in (Action.RELEASE, Action.WAIT) else 3


class Rules:
    """The rules as they apply to one scenario's fighters and rulings."""

    def __init__(self, scenario: DuelScenario) -> None:
        self.scenario = scenario
        self.fighters = scenario.fighters
        self.rulings = scenario.rules
        self.partner_shots = [f.partner.shots if f.partner else () for f in self.fighters]
        self._next_shots = [(0, *reversed(shots)) for shots in self.partner_shots]

    @property
    def start(self) -> Position:
        """Where the scenario begins. An unconscious fighter is taken as they wake."""
        a, b = self.fighters
        holder = Side.A if a.holding else Side.B if b.holding else None
        first, second = (
            self.woken(Condition(f.wounds, f.daze)) if f.unconscious else Condition(f.wounds, f.daze)
            for f in self.fighters
        )
        clock = self.sequence(self.rulings.most_sequences, a.first_shot, b.first_shot)
        return Position(clock, holder, (first, second))

    # Time

    def sequence(self, left: int, a_shot: int, b_shot: int) -> Clock:
        """The clock of a sequence in which no partner has acted yet."""
        return Clock(left, (a_shot, b_shot, *map(len, self.partner_shots)))

    def next_sequence(self, clock: Clock, a_die: int, b_die: int) -> Clock:
        a, b = self.fighters
        return self.sequence(clock.sequences - 1, a.speed + a_die, b.speed + b_die)

    def next_sequences(self, clock: Clock) -> list[Clock]:
        """The equally likely starts of the sequence after this one. None after the last."""
        dice = product(INITIATIVE_FACES, repeat=2) if clock.sequences > 1 else ()
        return [self.next_sequence(clock, a, b) for a, b in dice]

    def shots(self, clock: Clock) -> tuple[int, int, int, int]:
        """The shot that each `Actor` next acts on, or 0."""
        a, b, a_turns, b_turns = clock.counts
        return a, b, self._next_shots[0][a_turns], self._next_shots[1][b_turns]

    def to_act(self, clock: Clock) -> Actor | None:
        shots = self.shots(clock)
        return Actor(shots.index(max(shots))) if any(shots) else None

    def actor(self, position: Position) -> Actor | None:
        """Who is to act. Nobody is, between sequences or once the duel is over."""
        return self.to_act(position.clock) if self.score(position) is None else None

    def tick(self, clock: Clock, move: Attempt) -> Clock:
        """The clock once the action and any defence are paid for."""
        counts = list(clock.counts)
        counts[move.actor] = max(counts[move.actor] - (1 if move.actor.is_partner else cost(move.action)), 0)
        counts[move.target] -= move.defended
        return Clock(clock.sequences, tuple(counts))

    # What is allowed

    def actions(self, actor: Actor, holder: Side | None) -> tuple[Action, ...]:
        special = self.fighters[actor.side].special
        free, holding, held = holder is None, holder is actor.side, holder is actor.side.other
        if actor.is_partner:
            allowed = {Action.STRIKE: True, Action.INCAPACITATE: not self.is_ranged(actor, Action.STRIKE)}
        else:
            allowed = {
                Action.STRIKE: not holding,
                Action.SPECIAL: special is not None,
                Action.HOLD: free,
                Action.INCAPACITATE: not holding or self.rulings.strangle,
                Action.ESCAPE: held,
                Action.SPECIAL_ESCAPE: held and special is not None and special.escapes,
                Action.RELEASE: holding,
            }
        return (*(action for action, is_open in allowed.items() if is_open), Action.WAIT)

    def is_ranged(self, actor: Actor, action: Action) -> bool:
        fighter = self.fighters[actor.side]
        source = (
            fighter.partner if actor.is_partner else fighter.special if action is Action.SPECIAL else None
        )
        return source is not None and source.ranged

    def into_hostage(self, move: Attempt) -> bool:
        """Whether this is a third party's attack on a holder."""
        return move.actor.is_partner and move.holder is move.target

    def can_defend(self, move: Attempt, clock: Clock) -> bool:
        """Whether the target has an active defence, and a shot to spend on it."""
        if move.action not in ATTACKS or not clock.counts[move.target]:
            return False
        if move.holder is move.target:
            return self.into_hostage(move) and self.rulings.hostage_parry
        return move.holder is None or not self.is_ranged(move.actor, move.action)

    def turn(self, actor: Actor, clock: Clock, holder: Side | None) -> list[tuple[Attempt, ...]]:
        """For each action, its move against `stand` and, if a defence is possible, against `defend`."""
        moves = (Attempt(actor, action, holder) for action in self.actions(actor, holder))
        return [(m, m._replace(defended=True)) if self.can_defend(m, clock) else (m,) for m in moves]

    # Action Values and Difficulties

    def impairment(self, side: Side, condition: Condition, holder: Side | None) -> Impairment:
        wounds = sum(condition.wounds >= threshold for threshold in self.fighters[side].impaired_at)
        hold = self.fighters[side.other].strength if holder is side.other else 0
        return Impairment(wounds, condition.daze, hold)

    def impaired(self, value: int, side: Side, condition: Condition, holder: Side | None) -> int:
        return max(value - self.impairment(side, condition, holder).total, 0)

    def attack_value(self, move: Attempt, own: Condition) -> int:
        """The AV of an attack. `own` is the condition of the fighter on the attacker's side."""
        fighter = self.fighters[move.actor.side]
        if move.actor.is_partner and fighter.partner:
            return fighter.partner.av
        special = fighter.special if move.action is Action.SPECIAL else None
        value = special.av if special else fighter.martial_arts + fighter.fu.av
        return self.impaired(value, move.actor.side, own, move.holder)

    def defences(self, move: Attempt, target: Condition) -> dict[str, int]:
        """The Difficulties that the target may choose from, by name, leaving cover aside."""
        fighter = self.fighters[move.target]
        passive = self.impaired(fighter.dodge_av, move.target, target, move.holder)
        options = {}
        if move.defended and move.holder is None:
            options["dodge"] = passive + _ACTIVE_DEFENCE
        if move.defended and move.holder is not move.target and not self.is_ranged(move.actor, move.action):
            skill = self.impaired(fighter.martial_arts, move.target, target, move.holder)
            options["parry"] = skill + _ACTIVE_DEFENCE
        return options | {"passive": passive}

    def bands(self, move: Attempt, target: Condition) -> tuple[HitBand, ...]:
        """Whom each result of an attack hits, lowest results first. Anything lower misses."""
        bare = max(self.defences(move, target).values())
        if not self.into_hostage(move):
            return (HitBand(move.target, bare),)
        if self.rulings.hostage == "always":
            return (HitBand(move.actor.side, bare),)
        shield = self.fighters[move.target].cover + _ACTIVE_DEFENCE * move.defended
        return HitBand(move.actor.side, bare, shield), HitBand(move.target, bare + shield)

    def grip_check(self, move: Attempt, own: Condition) -> tuple[int, int]:
        """The value and Difficulty of the check that makes or breaks a hold."""
        side, fighter = move.actor.side, self.fighters[move.actor.side]
        if move.action is Action.SPECIAL_ESCAPE and fighter.special:
            value = self.impaired(fighter.special.av, side, own, move.holder)
        else:
            value = self.impaired(fighter.strength, side, own, None)
        return value, self.fighters[move.target].strength

    # What comes of it

    def damage(self, move: Attempt) -> int:
        fighter = self.fighters[move.actor.side]
        if move.actor.is_partner and fighter.partner:
            return fighter.partner.damage
        if move.action is Action.SPECIAL and fighter.special:
            return fighter.damage_or_default(fighter.special.damage)
        return fighter.damage_or_default(fighter.damage) + fighter.fu.damage

    def land(self, move: Attempt, victim: Side, before: Condition, outcome: int) -> Condition:
        """The victim's condition after a blow with an Outcome of 0 or more."""
        fighter = self.fighters[victim]
        dazing = move.action is Action.INCAPACITATE
        if fighter.mook:
            fall = Fall.UNCONSCIOUS if dazing else Fall.OUT
            return before._replace(fall=fall) if outcome >= MOOK_FALLS_AT else before
        if not dazing:
            return self.wounded(victim, before, max(outcome + self.damage(move) - fighter.toughness, 0))
        if outcome <= fighter.constitution:
            return before
        after = Condition(before.wounds, before.daze + outcome - fighter.constitution)
        faints = self.impairment(victim, after, move.holder).total >= fighter.faints_at
        return after._replace(fall=Fall.UNCONSCIOUS) if faints else after

    def wounded(self, side: Side, before: Condition, wounds: int) -> Condition:
        total = before.wounds + wounds
        return Condition(total, before.daze, Fall.OUT if total >= self.fighters[side].out_at else None)

    def woken(self, before: Condition) -> Condition:
        return Condition(before.wounds, daze=0)

    def landings(self, move: Attempt, victim: Side, before: Condition) -> Iterator[Condition]:
        """`land` for the Outcomes 0, 1, 2... The last is a fall, and stands for all higher ones too."""
        for outcome in count():
            yield (after := self.land(move, victim, before, outcome))
            if after.fall:
                return

    def holder_after(self, move: Attempt, gripped: bool = False) -> Side | None:
        """Who holds whom afterwards. `gripped` says that a hold or an escape succeeded."""
        if gripped:
            return move.actor.side if move.action is Action.HOLD else None
        by_holder = move.holder is move.actor.side and not move.actor.is_partner
        return None if by_holder and (move.action in BLOWS or move.action is Action.RELEASE) else move.holder

    def daze_after(self, move: Attempt, side: Side, daze: int) -> int:
        """What is left of a fighter's old daze: their own action ends it."""
        return 0 if side is move.actor.side and not move.actor.is_partner else daze

    # The score

    def fall_score(self, victim: Side, fall: Fall, own_goal: bool) -> float:
        if victim is Side.A:
            return 0.0
        return float(self.rulings.aim == "defeat" or fall is Fall.UNCONSCIOUS or own_goal)

    def time_score(self, holder: Side | None, a_wounds: int, b_wounds: int) -> float:
        if self.rulings.aim == "capture":
            return float(holder is Side.A)
        a, b = self.fighters
        return 0.5 + 0.5 * (b_wounds / b.out_at - a_wounds / a.out_at)

    def score(self, position: Position) -> float | None:
        """A's score if the duel is over."""
        a, b = position.conditions
        if fall := a.fall or b.fall:
            return self.fall_score(Side.A if a.fall else Side.B, fall, position.own_goal)
        if position.clock.sequences == 1 and not any(position.clock.counts):
            return self.time_score(position.holder, a.wounds, b.wounds)
        return None
