"""The rules of the brawl. The payoff builder, live play and the explanations all ask here."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

import numpy as np

from solver.arrays import Floats
from trainer.game import Side
from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.rulesets.brawl.keys.fighter import Ally, Unknown, chance_to_hit
from yomi.rulesets.brawl.keys.scenario import LEAST_BREAK_UP, BrawlScenario
from yomi.rulesets.brawl.keys.terrain import Feature, Square, neighbours
from yomi.rulesets.brawl.moves import (
    DISARMED,
    FIRST_PROP,
    HEADINGS,
    HOLDS_ITEM,
    ITEM_HELD,
    Action,
    Blow,
    Bodies,
    Gear,
    GearChange,
    Guard,
    Heading,
    Move,
    MoveKind,
    Position,
    Shot,
    Stance,
    around,
)

CLIMBING_DICE = {height: Dice(((1, sides),)) for height, sides in enumerate((4, 6, 8, 10), 1)}
_FIXED_BASE = {"draw": 0.5, "a": 1.0, "b": 0.0}
_ENDLESS_FLOOR = ((0, 0), (0, 1))


class Rules:
    """The rules as they apply to one scenario."""

    def __init__(self, scenario: BrawlScenario) -> None:
        self.scenario = scenario
        self.fighters, self.names = scenario.fighters, scenario.names
        self.terrain = terrain = scenario.terrain
        self.rulings = scenario.rules.in_force
        self.stop = LEAST_BREAK_UP if self.rulings.to_a_finish else self.rulings.break_up_chance
        """The chance of a break-up that the brawl is solved with."""
        self.ground: dict[Square, Feature] = {
            (r, c): terrain.features[mark] for r, row in enumerate(terrain.rows) for c, mark in enumerate(row)
        }
        self.open = {square: feature for square, feature in self.ground.items() if not feature.blocks}
        """The squares that a fighter can enter. Everything else, on the map or off it, blocks."""
        props = self.squares_of("prop")
        once = [square for square in props if not self.ground[square].reusable]
        self.prop_flags = dict.fromkeys(props, 0) | {square: FIRST_PROP << i for i, square in enumerate(once)}
        """For each prop, the flag that says it is spent; 0 if it never is."""
        self._props_round: dict[Square, list[Square]] = {}
        for prop in props:
            for square in around(prop):
                self._props_round.setdefault(square, []).append(prop)
        a, b = self.fighters
        self.item = a.item or b.item
        self._weapon_is_better = [bool(f.weapon and f.weapon.damage.outdoes(f.punch)) for f in self.fighters]
        self.smaller = None if a.rank == b.rank else Side(b.rank < a.rank)
        self.climber = None if max(a, b, key=lambda each: each.rank).formless else self.smaller
        self.top = 0 if self.climber is None else abs(a.rank - b.rank)
        """The greatest height."""
        self.hidden = next((side for side in Side if self.fighters[side].tie_chances), None)
        self.owners = tuple(map(self._owner, Action))
        """Who really has the higher score for each action; None if they are equal, or one is unknown."""
        chances = {} if self.hidden is None else self.fighters[self.hidden].tie_chances
        self.doubts = {
            Action(tie): chance
            for tie, chance in chances.items()
            if 0 < chance < 1 and not self.size_wins_tie(Action(tie), 0)
        }
        """The ties that the other fighter is unsure of, each with the chance that the hidden one wins it."""
        self.reach = self._reach(Side.A), self._reach(Side.B)
        """How many squares each side can throw the other."""
        until = self.rulings.until
        guards = Guard(a.soak, a.resists), Guard(b.soak, b.resists)
        self.bodies = Bodies((a.full_hp, b.full_hp), (a.limit(until), b.limit(until)), guards)
        self.shots = tuple(
            self._shot(side, number, ally)
            for side in Side
            for number, ally in enumerate(self.fighters[side].allies, 1)
        )
        """What each ally may do after an exchange, in the order that they choose."""

    @property
    def start(self) -> Position:
        a, b = self.fighters
        squares = (*self.terrain.squares("A"), *self.terrain.squares("B")) or _ENDLESS_FLOOR
        gear = 0
        for side, fighter in zip(Side, self.fighters, strict=True):
            gear |= DISARMED[side] if fighter.weapon and fighter.disarmed else 0
            gear |= HOLDS_ITEM[side] if fighter.item and not fighter.item.dropped else 0
        stance = Stance(squares[0], squares[1], a.height + b.height)
        return Position(stance, gear, (a.hp, b.hp), self.rulings.rounds or 0)

    def throwable(self, side: Side) -> bool:
        """Whether the other fighter could throw `side`, given the strength."""
        return side.other is not self.smaller and not self.fighters[side].formless

    def _reach(self, side: Side) -> int:
        fighter = self.fighters[side]
        if not self.throwable(side.other):
            return 0
        metres = Fraction(self.rulings.modifier(fighter.strength) if fighter.throw is None else fighter.throw)
        return max(self.rulings.min_throw, int(metres / Fraction(self.terrain.square)))

    def _owner(self, action: Action) -> Side | None:
        a, b = (fighter.stats[action] for fighter in self.fighters)
        if self.hidden is not None and self.unknown(action):
            return {1.0: self.hidden, 0.0: self.hidden.other}.get(
                self.fighters[self.hidden].tie_chances[action]
            )
        return None if a == b else Side(b > a)

    def unknown(self, action: Action) -> bool:
        """Whether a score for its tie is written `?`."""
        return any(isinstance(fighter.stats[action], Unknown) for fighter in self.fighters)

    def _shot(self, side: Side, number: int, ally: Ally) -> Shot:
        which = f"ally {number}" if len(self.fighters[side].allies) > 1 else "ally"
        name = ally.name or f"{self.names[side]}'s {which}"
        hit = self.hit_chance(side.other, ally.attack or 0) if ally.hit is None else ally.hit
        return Shot(name, side, hit, ally.damage)

    def hit_chance(self, at: Side, bonus: int) -> float:
        if (armour := self.fighters[at].ac) is None:
            name = self.names[at]
            raise InputError(f"{name} has no armour class. Set {at.key}.ac, or give a chance like 60%.")
        return chance_to_hit(bonus, armour)

    # Who wins an exchange

    def actions(self, stance: Stance, side: Side) -> tuple[Action, ...]:
        """What a side may pick. Dodging needs a square to step to, even if it is a drop."""
        if not self.ground or any(self.steps(stance, side)):
            return tuple(Action)
        return Action.PUNCH, Action.GRAB

    def tie_owner(self, action: Action, height: int) -> Side | None:
        """Who wins when both pick `action`; None if their stats are equal, or if that is hidden."""
        if self.size_wins_tie(action, height):
            return self.smaller
        return None if action in self.doubts else self.owners[action]

    def tie_is_hidden(self, action: Action, height: int) -> bool:
        return action in self.doubts and not self.size_wins_tie(action, height)

    def size_wins_tie(self, action: Action, height: int) -> bool:
        """Whether the tie goes to the smaller fighter, whatever the stats."""
        grabs = action is Action.GRAB and self.rulings.small_wins_grabs and self.smaller is not None
        return grabs or (height > 0 and self.rulings.climber_wins_ties)

    def win_chances(self, a: Action, b: Action, height: int) -> tuple[float, float]:
        """The chances that A and that B win the exchange. With what is left, nobody acts."""
        winner = self.tie_owner(a, height) if a == b else Side(b.beats(a))
        if winner is None and a in self.doubts:
            return (
                (1 - self.doubts[a], self.doubts[a]) if self.hidden else (self.doubts[a], 1 - self.doubts[a])
            )
        if winner is None:
            return (0.5, 0.5) if self.rulings.equal_stats == "coin" else (0.0, 0.0)
        return float(winner is Side.A), float(winner is Side.B)

    def wins(self, stance: Stance) -> Floats:
        """[side, A's action, B's action]: that side's chance to win, for the actions that are allowed."""
        rows, columns = (self.actions(stance, side) for side in Side)
        cells = [[self.win_chances(a, b, stance.height) for b in columns] for a in rows]
        return np.array(cells).transpose(2, 0, 1)

    # What the winner can do

    def options(self, position: Position, side: Side, action: Action) -> list[Move]:
        """What `side` can do after winning with `action`."""
        return [
            move for move in self.moves(position.stance, side, action) if move.change.allows(position.gear)
        ]

    def moves(self, stance: Stance, side: Side, action: Action) -> Iterator[Move]:
        """The options at a stance, whatever the gear. Each says in its `change` what gear it needs.

        Among options that are worth the same, play takes the first, so the decisive ones come first.
        """
        if action is Action.PUNCH:
            return self._punches(stance, side)
        return self._dodges(stance, side) if action is Action.DODGE else self._grabs(stance, side)

    def _punches(self, stance: Stance, side: Side) -> Iterator[Move]:
        fighter = self.fighters[side]
        above = stance.height and side is self.climber
        extra = (
            (Blow(side.other, CLIMBING_DICE[stance.height], "the height", soakable=True),) if above else ()
        )
        if weapon := fighter.weapon:
            blow = Blow(side.other, weapon.damage, f"the {weapon.name}", soakable=True)
            yield Move(MoveKind.WEAPON, stance, (blow,) * fighter.blows + extra, GearChange(DISARMED[side]))
        # More damage never lowers a score, so a punch that the weapon outdoes is no choice while armed.
        unarmed = DISARMED[side] if self._weapon_is_better[side] else 0
        blow = Blow(side.other, fighter.punch, f"the {fighter.punch_name or 'punch'}", soakable=True)
        yield Move(
            MoveKind.PUNCH, stance, (blow,) * fighter.blows + extra, GearChange(unarmed, unarmed, unarmed)
        )

    def steps(self, stance: Stance, side: Side) -> Iterator[tuple[Heading, Square]]:
        """The squares that `side` can step to."""
        (r, c), other = stance.of(side), stance.of(side.other)
        for heading in HEADINGS:
            square = r + heading[0], c + heading[1]
            if square in self.open and square != other:
                yield heading, square

    def can_stand(self, square: Square) -> bool:
        return square in self.open and self.open[square].kind != "drop"

    def squares_of(self, kind: str) -> list[Square]:
        return [square for square, feature in self.ground.items() if feature.kind == kind]

    def props_round(self, square: Square) -> Sequence[Square]:
        return self._props_round.get(square, ())

    def _dodges(self, stance: Stance, side: Side) -> Iterator[Move]:
        fall = self._fall(stance)
        if not self.ground:
            yield from self._after_step(side, stance._replace(height=0), fall, None)
        drops = []
        for heading, square in self.steps(stance, side):
            feature = self.open[square]
            if feature.kind == "drop":
                drops.append(
                    self._at_edge(
                        MoveKind.STEP_OFF, side, stance, (stance._replace(height=0), fall), heading, square
                    )
                )
                continue
            after = _followed(side, square, stance.of(side), stance.of(side.other))
            blows = (*_hazard(feature, side), *fall)
            if feature.kind == "exit":
                yield Move(MoveKind.LEAVE, after, blows, heading=heading, subject=square)
            for prop in self.props_round(square):
                flag, used = self.prop_flags[prop], self.ground[prop]
                blow = Blow(side.other, used.damage, f"the {used.label}")
                yield Move(
                    MoveKind.PROP, after, (*blows, blow), GearChange(flag, 0, flag), heading, subject=prop
                )
            yield from self._after_step(side, after, blows, heading)
        yield from self._distinct(drops)

    def _after_step(
        self, side: Side, stance: Stance, blows: tuple[Blow, ...], heading: Heading | None
    ) -> Iterator[Move]:
        if self.fighters[side].weapon:
            yield Move(
                MoveKind.TAKE_WEAPON, stance, blows, GearChange(DISARMED[side], DISARMED[side]), heading
            )
        if self.item:
            yield Move(MoveKind.TAKE_ITEM, stance, blows, GearChange(ITEM_HELD, 0, HOLDS_ITEM[side]), heading)
        if trick := self.fighters[side].trick:  # Like a wrench, it is never worse than doing nothing.
            yield Move(
                MoveKind.TRICK, stance, (*blows, Blow(side.other, trick, "the trick")), heading=heading
            )
        else:
            yield Move(MoveKind.STEP, stance, blows, heading=heading)

    def _grabs(self, stance: Stance, side: Side) -> Iterator[Move]:
        other, victim, wrench = side.other, self.fighters[side.other], self._wrench(side)
        if self.reach[side]:
            throws = list(self._throws(stance, side))
            at_edge = self._distinct([move for move in throws if move.deed is MoveKind.THROW_OFF])
            plain = [move for move in throws if move.deed is not MoveKind.THROW_OFF]
            yield from (*plain, *at_edge) if victim.flies else (*at_edge, *plain)
        if victim.weapon and not victim.holds_fast:
            yield Move(MoveKind.DISARM, stance, change=GearChange(DISARMED[other], 0, DISARMED[other]))
        if self.item and not victim.formless:
            yield Move(MoveKind.KNOCK_ITEM, stance, change=GearChange(ITEM_HELD, HOLDS_ITEM[other]))
        if side is self.climber and stance.height < self.top:
            yield Move(MoveKind.CLIMB, stance._replace(height=stance.height + 1), wrench)
        yield Move(MoveKind.WRENCH if wrench else MoveKind.NOTHING, stance, wrench)

    def _wrench(self, side: Side) -> tuple[Blow, ...]:
        dice = self.fighters[side].wrench
        return (Blow(side.other, dice, "the wrench"),) if dice else ()

    def _throws(self, stance: Stance, side: Side) -> Iterator[Move]:
        victim, thrower, more = side.other, stance.of(side), (*self._wrench(side), *self._fall(stance))
        landing = (Blow(victim, self.terrain.landing, "the landing"), *more)
        slam = (Blow(victim, self.terrain.slam, "the slam"), *more)
        if not self.ground:
            yield Move(MoveKind.THROW, stance._replace(height=0), landing)
            return
        for heading in HEADINGS:
            here, after = stance.of(victim), Stance(stance.a, stance.b, 0)
            for distance in range(1, self.reach[side] + 1):
                ahead = here[0] + heading[0], here[1] + heading[1]
                feature = self.open.get(ahead)
                if ahead == thrower:
                    break
                if feature is None:
                    yield Move(MoveKind.SLAM, after, slam, heading=heading, distance=distance, subject=ahead)
                    break
                if feature.kind == "drop":
                    yield self._at_edge(MoveKind.THROW_OFF, victim, stance, (after, slam), heading, ahead)
                    break
                here, after = ahead, _followed(victim, ahead, here, thrower)
                blows = (*landing, *_hazard(feature, victim))
                yield Move(MoveKind.THROW, after, blows, heading=heading, distance=distance, subject=ahead)
                if feature.kind == "hazard":
                    break

    def _at_edge(
        self,
        deed: MoveKind,
        victim: Side,
        stance: Stance,
        caught: tuple[Stance, tuple[Blow, ...]],
        heading: Heading,
        drop: Square,
    ) -> Move:
        catch = self.fighters[victim].safe_at_edge
        after, blows = caught if catch else (stance, ())
        return Move(deed, after, blows, heading=heading, subject=drop, catch=catch, caught=caught)

    @staticmethod
    def _distinct(drops: list[Move]) -> Iterable[Move]:
        """Of the ways to a drop that come to the same thing, the straightest."""
        found: dict[Stance, Move] = {}
        for move in sorted(drops, key=lambda move: all(move.heading or ())):
            found.setdefault(move.stance, move)
        return found.values()

    def _fall(self, stance: Stance) -> tuple[Blow, ...]:
        if self.climber is None or not stance.height:
            return ()
        return (Blow(self.climber, self.rulings.fall, "the fall"),) * stance.height

    # The score

    def settlement(self, gear: Gear) -> tuple[float, float, float]:
        """(c, a, b), for a score of c + a * hp_a + b * hp_b if the brawl breaks up."""
        worth = self.item.worth if self.item else 0.0
        prize = 1.0 if gear & HOLDS_ITEM[Side.A] else 0.0 if gear & HOLDS_ITEM[Side.B] else 0.5
        base = _FIXED_BASE.get(self.rulings.on_break_up, 0.5)
        weight = 0.5 * (1 - worth) if self.rulings.on_break_up == "health" else 0.0
        a, b = self.fighters
        return (1 - worth) * base + worth * prize, weight / a.full_hp, -weight / b.full_hp

    def break_up_score(self, gear: Gear, hp: tuple[int, int]) -> float:
        constant, per_a, per_b = self.settlement(gear)
        return constant + per_a * hp[0] + per_b * hp[1]


def _hazard(feature: Feature, victim: Side) -> tuple[Blow, ...]:
    return (Blow(victim, feature.damage, f"the {feature.label}"),) if feature.kind == "hazard" else ()


def _followed(mover: Side, square: Square, left: Square, other: Square) -> Stance:
    """The other fighter stays if still a neighbour, or else follows to the square that the mover left."""
    if not neighbours(square, other):
        other = left
    return Stance(other, square, 0) if mover else Stance(square, other, 0)
