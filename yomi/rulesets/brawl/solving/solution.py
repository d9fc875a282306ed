"""A solved part of a brawl: the positions that it answers for, what each move is worth, and its caveat."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from solver.arrays import Floats, Ints
from solver.attrition import solve as attrition
from solver.attrition.best_play import shot_choice, values_below
from solver.attrition.game import Graph, Horizon
from solver.attrition.table import expected_score, locate
from trainer.game import Side
from trainer.wording import listed
from yomi.core.scale import Scale
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import Action, Move, MoveKind, Position, around
from yomi.rulesets.brawl.solving.boards import KIT, Region
from yomi.rulesets.brawl.solving.gauge import Gauges, from_the_top
from yomi.rulesets.brawl.solving.reach import at_hand, flood, props_at_hand, stride, within_a_move

_WIDEST_GAP = 3
_FINE_UNIT = 2
_LEAST_LEFT = 0.2
"""Counters coarser than that stop serving below this share of the stamina, where finer ones would fit."""

_NEARLY_SURE = 0.999

Place = tuple[int, int, int, int]
"""A position as the solver has it: a node, two counters and the turns left."""

_MOST_NAMED = 4


@dataclass(frozen=True)
class Scope:
    """What one solve takes in, and which positions it can answer for."""

    region: Region
    root: Position
    """The position that it is for. Its hit points and rounds are the highest covered."""
    gauges: Gauges
    radius: int | None = None
    """If squares are left out because the rounds are too few to reach them, the steps to the last kept."""
    window: bool = False
    """Whether placements that can be reached are left out."""

    @cached_property
    def horizon(self) -> Horizon:
        return Horizon(*self.gauges.counts, self.region.rules.stop, self.root.rounds)

    @cached_property
    def pooling(self) -> bool:
        return any(pool.bit_count() > 1 for pool in self.region.pools)

    @cached_property
    def exact(self) -> bool:
        return not (self.window or self.pooling or self.gauges.coarse)

    def serves(self, position: Position) -> bool:
        """Whether to answer from here: exactly, or else with all that the next two exchanges can use."""
        if not self._covers(position):
            return False
        if self.exact or position == self.root:
            return True
        stamina = self.region.rules.bodies.stamina(position.hp)
        return self._has_all_near(position) and not any(
            gauge.steps and gauge.unit > _FINE_UNIT and left < _LEAST_LEFT * gauge.top
            for gauge, left in zip(self.gauges, stamina, strict=True)
        )

    def _covers(self, position: Position) -> bool:
        rules, root, spent = self.region.rules, self.root, self.root.gear & ~KIT
        stamina = rules.bodies.stamina(position.hp)
        return (
            (self.region.holds(position.stance) or (self.window and position.stance.a in self.squares))
            and position.gear & spent == spent
            and position.gear & KIT in self.region.kits
            and position.rounds <= root.rounds
            and all(self.gauges[side].covers(stamina[side], position.rounds) for side in Side)
            and (self.radius is None or self._furthest(position) <= self.radius)
        )

    def _furthest(self, position: Position) -> float:
        """The most steps from the root at which an exchange can begin."""
        now = max(self._steps.get(square, math.inf) for square in position.stance[:2])
        return now + (position.rounds - 1) * stride(self.region.rules)

    @cached_property
    def _steps(self) -> dict[Square, int]:
        return flood(self.region.rules, self.root.stance, self.radius)

    @cached_property
    def squares(self) -> set[Square]:
        """The squares that it can speak for, though a window may have no placement on them."""
        squares = {a for a, _ in self.region.placements}
        for _ in range(_WIDEST_GAP if self.window else 0):
            squares |= set(filter(self.region.rules.can_stand, chain.from_iterable(map(around, squares))))
        return squares

    def _has_all_near(self, position: Position) -> bool:
        """This exchange's moves are asked of the rules, so it is the next that needs its features here."""
        rules, region = self.region.rules, self.region
        missing = (region.pooled(position.gear) | ~region.tracked) & ~position.gear & ~KIT
        if not (self.window or missing & region.tracked):
            return True
        near = within_a_move(rules, position.stance[:2])[: 1 if position.rounds == 1 else None]
        stood_for = all(at_hand(rules, placement) in region.alike for placement in near)
        return stood_for and not missing & props_at_hand(rules, near)


@dataclass(frozen=True, eq=False)
class Solution:
    scope: Scope
    graph: Graph
    nodes: Ints
    """The graph's node for each of the region's, since boards that behave alike may share one."""
    solved: attrition.SolvedTable
    estimate: float = 0.0
    """If the scope is not exact, how far the score at its root is likely to be out, at most."""

    @property
    def region(self) -> Region:
        return self.scope.region

    @property
    def horizon(self) -> Horizon:
        return self.scope.horizon

    @property
    def error(self) -> float:
        return self.solved.error

    @cached_property
    def caveat(self) -> str:
        """Says how the solution is approximate. Empty for an exact one."""
        return "" if self.scope.exact else _caveat(self.scope, self.estimate)

    def serves(self, position: Position) -> bool:
        return self.scope.serves(position)

    def place(self, position: Position) -> Place:
        """The position's place in the table, or the nearest if the counters are coarse."""
        return max(self._places(position), key=lambda each: each[1])[0]

    def _places(self, position: Position) -> list[tuple[Place, float]]:
        node = int(self.nodes[self.region.board(position.stance, position.gear)])
        corners = self.scope.gauges.corners(self.region.rules.bodies.stamina(position.hp))
        return [((node, a, b, position.rounds), weight) for a, b, weight in corners]

    def _index(self, place: Place) -> int:
        node, a, b, rounds = place
        first, step = locate(self.horizon, len(self.graph.settlement), rounds, a, b)
        return first + step * node

    def value(self, position: Position) -> float:
        """A's score, quickly: the table has it, but from before the allies and the roll for a break-up."""
        rules, table, places = self.region.rules, self.solved.table, self._places(position)
        if rules.shots or rules.stop > _NEARLY_SURE:  # The score cannot be recovered from the table's.
            return sum(
                weight * float(values_below(self.graph, self.horizon, table, place, (0, 0))[0, 0])
                for place, weight in places
            )
        arriving = sum(weight * float(table[self._index(place)]) for place, weight in places)
        value = (arriving - rules.stop * rules.break_up_score(position.gear, position.hp)) / (1 - rules.stop)
        return min(max(value, 0.0), 1.0)

    def worth(self, position: Position, actor: Side, move: Move) -> float:
        """A's expected score if `actor` ends the exchange with `move`."""
        bodies, gauges = self.region.rules.bodies, self.scope.gauges
        return float(
            expected_score(
                self.solved.table,
                self.horizon,
                len(self.graph.settlement),
                int(self.nodes[self.region.target(move, actor, position.gear)]),
                max(position.rounds - 1, 0),
                *gauges.counts,
                from_the_top(gauges, bodies.stamina(position.hp), bodies.loss(move, actor)),
            )
        )

    def shot_choice(self, position: Position, ally: int) -> tuple[float, float]:
        """A's expected score if that ally shoots, and if they hold fire, at the end of this exchange."""
        fired, held = sum(
            weight * np.array(shot_choice(self.graph, self.horizon, self.solved.table, place, ally))
            for place, weight in self._places(_counted_off(position))
        ) + np.zeros(2)
        return float(fired), float(held)

    def fired(self, position: Position) -> list[bool]:
        """Whether each ally gains by shooting at the end of this exchange, if nothing changes before."""
        index = self._index(self.place(_counted_off(position)))
        return [bool(self.solved.fired[index] >> shot & 1) for shot in range(len(self.graph.shots))]

    def best(self, position: Position, side: Side, action: Action) -> tuple[Move, float]:
        """The best way to use a win with `action`, and A's expected score after it."""
        options = self.region.rules.options(position, side, action)
        gains = [side.sign * self.worth(position, side, move) for move in options]
        floor = max(gains) - 2 * self.solved.error
        first = next(move for move, gain in zip(options, gains, strict=True) if gain >= floor)
        return first, side.sign * max(gains)

    def payoffs(self, position: Position) -> Floats:
        """A's expected score after each pair of the actions that are allowed."""
        rules, stance = self.region.rules, position.stance
        rows, columns = (rules.actions(stance, side) for side in Side)
        a_wins = [[self.best(position, Side.A, action)[1]] for action in rows]
        b_wins = [self.best(position, Side.B, action)[1] for action in columns]
        nobody = self.worth(position, Side.A, Move(MoveKind.NOTHING, stance))
        a, b = rules.wins(stance)
        payoffs: Floats = a * a_wins + b * b_wins + (1 - a - b) * nobody
        return payoffs.clip(0.0, 1.0)


def _counted_off(position: Position) -> Position:
    return position._replace(rounds=max(position.rounds - 1, 0))


def _caveat(scope: Scope, estimate: float) -> str:
    rules, pools = scope.region.rules, scope.region.pools
    unit = max((gauge.unit for gauge in scope.gauges if gauge.steps), default=0.0)
    props = sum(pools).bit_count()
    ways = {
        f"hit points were counted in steps of {round(unit)}" if unit >= 2 else "damage was rounded": unit,
        f"at most {len(pools)} of the {props} props could be used": scope.pooling,
        _simplified_ground(scope) if scope.window else "": scope.window,
    }
    scale = Scale(rules.scenario.score_is_chance)
    how = listed([way for way, applies in ways.items() if applies])
    return f"Approximate (estimated error: up to {scale.gap(estimate)}). The fight is so large that {how}."


def _simplified_ground(scope: Scope) -> str:
    """It names only what no move in the window can use, and so nothing that two exchanges can."""
    rules, region = scope.region.rules, scope.region
    seen = {label for pair in region.alike for each in pair for label in each.others}
    props = props_at_hand(rules, region.placements)
    seen |= {rules.ground[prop].label for prop, flag in rules.prop_flags.items() if flag & props}
    every = set[str]()
    for square in flood(rules, scope.root.stance, scope.radius):
        for each in at_hand(rules, (square, square)):
            every |= each.others
    every |= {rules.ground[prop].label for prop, flag in rules.prop_flags.items() if flag & region.tracked}
    lost = [f"the {label}" for label in sorted(every - seen)]
    if len(lost) > _MOST_NAMED:
        lost[_MOST_NAMED:] = ["more"]
    return "ground further off was simplified" + (f" (leaving out {listed(lost)})" if lost else "")
