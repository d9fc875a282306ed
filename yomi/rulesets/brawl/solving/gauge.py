"""How a fighter's stamina is counted in the solver's table: point for point, or with fewer counters.

Two savings are exact: counting in a divisor of all damage, and leaving out what the rounds left cannot
take. The third is not: a coarse counter stands for several points, and damage is rounded up or down at
random so that its mean, and as far as possible its variance, stay as they were.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from solver.attrition.game import Graph, Loss, loss_at, pack_losses
from trainer.game import Side
from yomi.core.dice import Dice
from yomi.rulesets.brawl.moves import PLUNGE, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.reach import dice_against, most_rolled

_SNAP = 0.025
"""Fixed damage may be changed by this share, to make it a whole number of counters."""
_FEWEST = 0.8
"""The share of the counters allowed that is kept at least, when looking for a number that suits the dice."""

Shares = list[tuple[int, float]]
"""Whole numbers of counters, each with a chance."""


class StaminaGauge(NamedTuple):
    top: int
    """The highest stamina."""
    size: int
    """The counter that stands for it."""
    step: int = 1
    """A divisor of all damage."""
    steps: int = 0
    """The counters that an exact count needs, if it has fewer. Otherwise 0."""
    pace: int = 0
    """If the lowest stamina is left out, the most that one exchange can take. Otherwise 0."""

    @property
    def unit(self) -> float:
        """The stamina in a counter. Defeat is half a counter below the first, however many there are."""
        return self.step * ((self.steps - 0.5) / (self.size - 0.5) if self.steps else 1)

    def reading(self, stamina: int) -> float:
        return max(self.size - (self.top - stamina) / self.unit, 1)

    def covers(self, stamina: int, rounds: int) -> bool:
        lost = self.top - stamina
        left = (self.steps or self.size) * self.step - lost
        return lost >= 0 and (self.steps > 0 or lost % self.step == 0) and left > rounds * self.pace

    def coarsened(self, most: int, blows: Iterable[Dice]) -> "StaminaGauge":
        """With `most` counters or a few less, whichever blurs the heavy and steady `blows` least."""
        if most >= self.size:
            return self
        moments = [_moments(dice) for dice in blows]
        counts = range(most, math.ceil(most * _FEWEST) - 1, -1)
        return min(
            (self._replace(size=count, steps=self.size) for count in counts),
            key=lambda gauge: gauge.unit**2 / 8 + sum(gauge._blur(*each) for each in moments),
        )

    def counters(self, amount: float, *, fixed: bool) -> float:
        """What `amount` comes to. A fixed one is made whole if it still takes as many blows to win."""
        share = amount / self.unit
        whole = round(share)
        if fixed and whole and abs(whole - share) <= _SNAP * share:
            same = math.ceil(self.size / whole) == math.ceil((self.steps or self.size) * self.step / amount)
            return whole if same else share
        return share

    def spread(self, chances: dict[int, float]) -> dict[int, Shares]:
        """For each amount of one loss, the counters that it takes."""
        found = {amount: [(-(-amount // self.step), 1.0)] for amount in chances} | {PLUNGE: [(PLUNGE, 1.0)]}
        hurts = [amount for amount in chances if 0 < amount < self.top]
        if not self.steps:
            return found
        found |= {each: [(math.ceil(each / self.unit), 1.0)] for each in chances if self.top <= each < PLUNGE}
        if hurts:
            weights = np.array([chances[each] for each in hurts]) / sum(chances[each] for each in hurts)
            shares = np.array([self.counters(each, fixed=len(hurts) == 1) for each in hurts])
            # Rounding adds variance, so the amounts are first drawn towards their mean to make room for it.
            mean = weights @ shares
            drawn = mean + np.linspace(1, 0, 101)[:, None] * (shares - mean)
            added = (drawn - mean) ** 2 + drawn % 1 * (1 - drawn % 1) - (shares - mean) ** 2
            found |= zip(hurts, map(between, drawn[np.abs(added @ weights).argmin()].tolist()), strict=True)
        return found

    def _blur(self, mean: float, variance: float) -> float:
        part = self.counters(mean, fixed=not variance) % 1
        return max(part * (1 - part) * self.unit**2 - variance, 0.0) if mean >= self.unit else 0.0


class Gauges(NamedTuple):
    a: StaminaGauge
    b: StaminaGauge

    @classmethod
    def plain(cls, rules: Rules, position: Position) -> "Gauges":
        return cls(*(StaminaGauge(stamina, stamina) for stamina in rules.bodies.stamina(position.hp)))

    @classmethod
    def least(cls, rules: Rules, position: Position) -> "Gauges":
        """The fewest counters that are exact."""
        return cls(*(_least(rules, position, side) for side in Side))

    @property
    def counts(self) -> tuple[int, int]:
        return self.a.size, self.b.size

    @property
    def coarse(self) -> bool:
        return bool(self.a.steps or self.b.steps)

    def shared_out(self, side: int) -> tuple[int, int]:
        """Counts that make about `side` squared pairs, as even as they can be."""
        a, b = self.counts
        return min(a, max(side, side**2 // b)), min(b, max(side, side**2 // a))

    def coarsened(self, rules: Rules, side: int) -> "Gauges":
        most = self.shared_out(side)
        return Gauges(*(self[each].coarsened(most[each], dice_against(rules, each)) for each in Side))

    def applied(self, graph: Graph) -> Graph:
        """A game whose counters are stamina, with these in their place."""
        if all(gauge == StaminaGauge(gauge.top, gauge.top) for gauge in self):
            return graph
        losses = [self._spread(loss_at(graph, index)) for index in range(len(graph.both_out))]
        first_outcome, taken, chance, _ = pack_losses(losses)
        settlement = graph.settlement * [1, self.a.unit, self.b.unit]
        settlement[:, 0] += graph.settlement[:, 1:] @ [each.top - each.size * each.unit for each in self]
        return graph._replace(first_outcome=first_outcome, taken=taken, chance=chance, settlement=settlement)

    def corners(self, stamina: tuple[int, int]) -> Iterator[tuple[int, int, float]]:
        """The pairs of counters round `stamina`, and the weight of each."""
        for (a, p), (b, q) in product(*(between(self[side].reading(stamina[side])) for side in Side)):
            yield a, b, p * q

    def _spread(self, loss: Loss) -> Loss:
        a, b = (self[side].spread(_amounts(loss, side)) for side in Side)
        return _joined(loss, a, b)


@lru_cache(maxsize=1_024)
def from_the_top(gauges: Gauges, stamina: tuple[int, int], loss: Loss) -> Loss:
    """What must come off the highest counters to arrive where `loss` leaves `stamina`.

    Only the table is coarse here: the dice are the real ones, and so is the point of defeat.
    """

    def taken(side: Side) -> dict[int, Shares]:
        gauge, amounts = gauges[side], _amounts(loss, side)
        fixed, start = sum(0 < each < gauge.top for each in amounts) == 1, gauge.reading(stamina[side])
        return {
            each: between(gauge.size - max(start - gauge.counters(each, fixed=fixed), 1))
            if each < stamina[side]
            else [(gauge.size, 1.0)]
            for each in amounts
        }

    return _joined(loss, taken(Side.A), taken(Side.B))


def between(number: float) -> Shares:
    """The whole numbers on each side, with chances that make `number` their mean."""
    low, part = divmod(round(number, 9), 1)
    return [(int(low), 1 - part), (int(low) + 1, part)] if part else [(int(low), 1.0)]


def _amounts(loss: Loss, side: Side) -> dict[int, float]:
    chances = defaultdict[int, float](float)
    for taken, chance in zip(loss.taken, loss.chance, strict=True):
        chances[int(taken[side])] += chance
    return chances


def _joined(loss: Loss, a: dict[int, Shares], b: dict[int, Shares]) -> Loss:
    chances = defaultdict[tuple[int, int], float](float)
    for (to_a, to_b), chance in zip(loss.taken, loss.chance, strict=True):
        for (x, p), (y, q) in product(a[to_a], b[to_b]):
            chances[x, y] += chance * p * q
    return Loss(tuple(chances), tuple(chances.values()), loss.both_out)


def _moments(dice: Dice) -> tuple[float, float]:
    mean = dice.mean
    return mean, sum((total - mean) ** 2 * float(chance) for total, chance in dice.chances.items())


def _least(rules: Rules, position: Position, side: Side) -> StaminaGauge:
    stamina = rules.bodies.stamina(position.hp)[side]
    totals = (total for dice in dice_against(rules, side) for total in dice.chances)
    guard = rules.bodies.guards[side]
    step = math.gcd(guard.soak, *totals) or 2 * stamina
    if guard.resists:
        step = 1 if step % 2 else step // 2
    steps, pace = -(-stamina // step), rules.bodies.guard(side).felt(most_rolled(rules, side))
    # One exchange more than there are allows for the allies' turn, and for a declined challenge.
    enough = (position.rounds + 1) * pace // step + 1
    if position.rounds and enough < steps:
        return StaminaGauge(stamina, enough, step, pace=pace)
    return StaminaGauge(stamina, steps, step)
