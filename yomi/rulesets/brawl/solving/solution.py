"""A solved part of a brawl, and what each move in it is worth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solver.arrays import Floats, Ints
from solver.attrition import solve as attrition
from solver.attrition.game import Graph, Horizon
from solver.attrition.table import expected_score, locate
from trainer.game import Side
from yomi.rulesets.brawl.moves import Deed, Move
from yomi.rulesets.brawl.position import Action, Position
from yomi.rulesets.brawl.solving.caveat import caveat
from yomi.rulesets.brawl.solving.gauge import from_the_top
from yomi.rulesets.brawl.solving.region import Region
from yomi.rulesets.brawl.solving.scope import Scope

_NEARLY_SURE = 0.999

Place = tuple[int, int, int, int]
"""A position as the solver has it: a node, two counters and the turns left."""


@dataclass(frozen=True, eq=False)
class Solution:
    scope: Scope
    graph: Graph
    nodes: Ints
    """The graph's node for each of the region's, since boards that behave alike may share one."""
    solved: attrition.Solution
    estimate: float = 0.0
    """If the scope is not exact, how far the score at its root is likely to be out, at most."""

    @property
    def region(self) -> Region:
        return self.scope.region

    @property
    def horizon(self) -> Horizon:
        return self.scope.horizon

    @cached_property
    def caveat(self) -> str:
        """Says how the solution is approximate. Empty for an exact one."""
        return "" if self.scope.exact else caveat(self.scope, self.estimate)

    def serves(self, position: Position) -> bool:
        return self.scope.serves(position)

    def place(self, position: Position) -> Place:
        """The nearest, if the counters are coarse."""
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
            from solver.attrition.best_play import values_below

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
        from solver.attrition.best_play import shot_choice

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
        return next(
            move for move, gain in zip(options, gains, strict=True) if gain >= floor
        ), side.sign * max(gains)

    def payoffs(self, position: Position) -> Floats:
        """A's expected score after each pair of the actions that are allowed."""
        rules, stance = self.region.rules, position.stance
        rows, columns = (rules.actions(stance, side) for side in Side)
        a_wins = [[self.best(position, Side.A, action)[1]] for action in rows]
        b_wins = [self.best(position, Side.B, action)[1] for action in columns]
        nobody = self.worth(position, Side.A, Move(Deed.NOTHING, stance))
        a, b = rules.wins(stance)
        payoffs: Floats = a * a_wins + b * b_wins + (1 - a - b) * nobody
        return payoffs.clip(0.0, 1.0)


def _counted_off(position: Position) -> Position:
    return position._replace(rounds=max(position.rounds - 1, 0))
