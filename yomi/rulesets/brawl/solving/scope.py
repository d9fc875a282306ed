"""What one solve takes in, and which positions it can answer for."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from solver.attrition.game import Horizon
from trainer.game import Side
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import around
from yomi.rulesets.brawl.position import Position
from yomi.rulesets.brawl.solving.gauge import Gauges
from yomi.rulesets.brawl.solving.limits import stride
from yomi.rulesets.brawl.solving.region import KIT, Region
from yomi.rulesets.brawl.solving.surroundings import at_hand, flood, props_at_hand, within_a_move

_WIDEST_GAP = 3
_FINE_UNIT = 2
_LEAST_LEFT = 0.2
"""Counters coarser than that stop serving below this share of the stamina, where finer ones would fit."""


@dataclass(frozen=True)
class Scope:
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
        for _ in range(_WIDEST_GAP * self.window):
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
