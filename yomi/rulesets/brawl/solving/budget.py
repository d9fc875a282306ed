"""How large a brawl is, and how one that is too large is cut to fit a budget.

This is worked out before anything large is allocated, and gives up first what the value depends on least.
Costs are counted in positions. Boards and stances also take time and memory of their own, which is
counted as the number of positions that would take as much.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from solver.attrition.table import LANES
from solver.runtime import has_compiler
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.keys.scenario import USUAL_BREAK_UP
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import Gear, Position, around
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.boards import Region, kits
from yomi.rulesets.brawl.solving.gauge import Gauges
from yomi.rulesets.brawl.solving.reach import Placement, among, at_hand, flood, stride, within_a_move
from yomi.rulesets.brawl.solving.solution import Scope

EXACT_COST = 100_000_000
"""Up to this, a brawl is solved whole."""
MOST_COST = 1_000_000_000
"""The most that `exact` takes on, if the computer has the memory."""

_NUMPY_COST = 40
"""Without the compiler, each position counts as this many."""
_EXACT_IN_NUMPY, _MOST_IN_NUMPY, _ROUGH_IN_NUMPY = 40_000_000, 300_000_000, 12_000_000
"""The three limits then. They suit a browser: its memory, and a Python that is some three times slower."""

_SLIGHT_COST = 2_000_000
"""Below this, saving counters is not worth a new solve whenever an outside attack lands between them."""
_BOARD_COST = 400
_STANCE_COST = 4_000
_USUAL_REACH = 10
"""Those two costs allow for throws of this many squares between both fighters. Longer ones add moves."""

ROUGH_COST = 45_000_000
"""What an approximate answer may cost. Its positions take longer than exact ones, and it needs a check."""

_LADDER = (
    ("side", 24), ("pools", 6), ("side", 18), ("placements", 1_500), ("side", 15), ("pools", 5),
    ("placements", 700), ("pools", 4), ("side", 12), ("placements", 350), ("pools", 3), ("placements", 120),
    ("pools", 2), ("placements", 60), ("pools", 1), ("placements", 1), ("side", 4),
)  # fmt: skip
"""In turn, each of these shrinks as far as its number, until the fight fits."""

_MOST_THINNED = 16
"""A window draws on at most this many placements for each that it keeps."""
_THINNING = 3
"""The share that is kept falls with this power of the distance."""
_GOLDEN = (math.sqrt(5) - 1) / 2
"""Its multiples fall evenly between whole numbers, with no pattern that a map could have."""


@dataclass(frozen=True)
class Extent:
    """All that can matter from a position."""

    rules: Rules
    position: Position
    gauges: Gauges
    radius: int | None = None
    """See `Scope.radius`."""

    @classmethod
    def around(cls, rules: Rules, position: Position) -> "Extent":
        """The extent from a position, narrowed only where that saves much: a wide one serves more."""
        extent = cls(rules, position, Gauges.plain(rules, position))
        if not extent.affordable or (position.rounds and extent.cost > _SLIGHT_COST):
            extent = replace(extent, gauges=Gauges.least(rules, position))
        if position.rounds and rules.ground and not extent.affordable:
            # Allies choose after the move, and before the exchange is counted off.
            near = replace(extent, radius=(position.rounds - (not rules.shots)) * stride(rules))
            extent = near if len(near.steps) < len(extent.steps) else extent
        return extent

    @cached_property
    def steps(self) -> dict[Square, int]:
        """How far each square is from the nearer fighter, nearest first."""
        return flood(self.rules, self.position.stance, self.radius) if self.rules.ground else {}

    @cached_property
    def props(self) -> list[Square]:
        """The unspent single-use props that can be reached, nearest first."""
        rules, flags = self.rules, self.rules.prop_flags
        squares = self.steps if self.radius is None else flood(rules, self.position.stance, self.radius + 1)
        beside = dict.fromkeys(prop for square in squares for prop in rules.props_round(square))
        return [prop for prop in beside if flags[prop] and not flags[prop] & self.position.gear]

    @cached_property
    def placements(self) -> int:
        return sum(other in self.steps for square in self.steps for other in around(square)) or 1

    @cached_property
    def kits(self) -> tuple[Gear, ...]:
        return kits(self.rules, self.position.gear)

    @property
    def positions(self) -> int:
        boards = self.boards(self.placements, len(self.props))
        return boards * math.prod(self.gauges.counts) * (self.position.rounds or 1)

    @property
    def cost(self) -> int:
        return self.cost_of(self.placements, len(self.props), self.gauges.counts)

    @property
    def affordable(self) -> bool:
        """Whether it is solved whole without being asked to."""
        return self.cost <= self.most(exact=False)

    def most(self, *, exact: bool) -> int:
        """The greatest cost that is paid for an exact answer."""
        usual = EXACT_COST if has_compiler() else _EXACT_IN_NUMPY
        if not exact:
            return min(usual, self.rules.scenario.BUDGET or usual)
        return max(usual, min(MOST_COST, _memory() // 16) if has_compiler() else _MOST_IN_NUMPY)

    def boards(self, placements: int, pools: int) -> int:
        return placements * len(self.kits) * (self.rules.top + 1) << pools

    def cost_of(self, placements: int, pools: int, counts: tuple[int, int]) -> int:
        boards = self.boards(placements, pools)
        return self.graph_cost(placements, pools) + boards * self.node_cost(counts)

    def graph_cost(self, placements: int, pools: int) -> int:
        across = math.isqrt(len(self.steps)) // 2
        moves = max(sum(min(reach, across) for reach in self.rules.reach) // _USUAL_REACH, 1)
        stances = placements * (self.rules.top + 1)
        return moves * (self.boards(placements, pools) * _BOARD_COST + stances * _STANCE_COST)

    def node_cost(self, counts: tuple[int, int]) -> int:
        a, b = counts
        # Lanes that overhang the table cost as much as the others.
        pairs = a * b + LANES * (a + b) // 2 if has_compiler() else a * b * _NUMPY_COST
        return (pairs + pairs * len(self.rules.shots) // 2) * (self.position.rounds + 1)

    def whole(self) -> Scope:
        pools = [self.rules.prop_flags[prop] for prop in self.props]
        return self.scope([self.position.stance[:2], *among(self.steps)], pools, self.gauges)

    def scope(self, placements: Iterable[Placement], pools: Iterable[Gear], gauges: Gauges) -> Scope:
        region = Region(self.rules, tuple(sorted(set(placements))), self.kits, tuple(sorted(pools)))
        return Scope(region, self.position, gauges, self.radius, len(region.placements) < self.placements)

    def refusal(self, verdict: str) -> TooLargeError:
        a, b = self.position.hp
        shrink = {
            f"the {len(self.props)} single-use props (each doubles it; reusable ones are free)": self.props,
            f"the map ({len(self.steps):,} squares)": self.steps,
            f"the hit points ({a} by {b})": True,
            f"rules.rounds ({self.position.rounds}; break_up alone costs far less)": self.position.rounds,
        }
        mends = ", or ".join(mend for mend, applies in shrink.items() if applies)
        return TooLargeError(
            f"{verdict}: {_count_words(self.positions)} positions. Shrink {mends}.",
            self.rules.scenario.source or "the brawl",
        )


def _count_words(count: int) -> str:
    """A large count, roughly: "24 million"."""
    if count >= 10**15:
        return "more than a thousand trillion"
    for size, word in ((10**12, "trillion"), (10**9, "billion"), (10**6, "million")):
        if count >= size:
            return f"{count / size:.{int(count < 10 * size)}f} {word}"
    return f"{count:,}"


def _memory() -> int:
    """The computer's memory in bytes."""
    import psutil

    return psutil.virtual_memory().total


class Size(NamedTuple):
    side: int
    """The square root of the pairs of counters."""
    pools: int
    placements: int

    @classmethod
    def within(cls, extent: Extent, cost: int) -> "Size":
        for size in _descent(extent):
            if size.cost(extent) <= cost:
                return size
        if size.cost(extent) > extent.most(exact=False):
            raise extent.refusal("is too large to solve")
        return size

    def cost(self, extent: Extent) -> int:
        return extent.cost_of(self.placements, self.pools, extent.gauges.shared_out(self.side))

    def scope(self, extent: Extent) -> Scope:
        gauges = extent.gauges.coarsened(extent.rules, self.side)
        return extent.scope(_window(extent, self.placements), _pools(extent, self.pools), gauges)

    def rougher(self, extent: Extent, scope: Scope) -> "Size":
        """Worse in each way that `scope` is approximate, to show how much those matter."""
        return Size(
            max(self.side // 2, 2) if scope.gauges.coarse else self.side,
            self.pools - scope.pooling,
            self.placements // 3 if scope.window else self.placements,
        )


def allowance(extent: Extent) -> int:
    rules, cost = extent.rules, ROUGH_COST if has_compiler() else _ROUGH_IN_NUMPY
    cost = min(cost, rules.scenario.BUDGET or cost)
    if extent.position.rounds or all(each.trick and each.wrench for each in rules.fighters):
        return cost
    # Where a win may do no harm, the rarer a break-up, the more sweeps each position takes.
    return int(cost * min(rules.stop / USUAL_BREAK_UP, 1) ** 0.25)


def finest_side(extent: Extent, nodes: int, cost: int) -> int:
    """The greatest `Size.side` at which a table of `nodes` stays within `cost`."""
    side = max(extent.gauges.counts)
    while side > 2 and nodes * extent.node_cost(extent.gauges.shared_out(side)) > cost:
        side = _less(side)
    return side


def _descent(extent: Extent) -> Iterator[Size]:
    size = Size(max(extent.gauges.counts), len(extent.props), extent.placements)
    yield size
    near = len(_next_placements(extent))
    for name, floor in _LADDER:
        least = max(floor, near) if name == "placements" else floor
        while (now := getattr(size, name)) > least:
            size = size._replace(**{name: max(_less(now), least)})
            yield size


def _less(number: int) -> int:
    return number * 31 // 32


def _next_placements(extent: Extent) -> list[Placement]:
    """The least that a window holds. With these, all that two exchanges can use has its real effect."""
    now, *later = within_a_move(extent.rules, extent.position.stance[:2])
    return [now, *(each for each in later if all(square in extent.steps for square in each))]


def _window(extent: Extent, size: int) -> list[Placement]:
    """The `size` placements that matter most: all that are near the fighters, and ever fewer further off.

    That keeps what a plain circle loses: how many throws it is to the cliff.
    """
    steps, found = extent.steps, dict.fromkeys(_next_placements(extent))
    # A smaller budget must still see as far: no check would notice a cliff that both solves leave out.
    thinned = _MOST_THINNED if has_compiler() else _MOST_THINNED * ROUGH_COST // _ROUGH_IN_NUMPY
    nearest = list(islice(among(steps), size * thinned))
    remoteness = {
        (a, b): (i * _GOLDEN % 1) * (steps[a] + steps[b]) ** _THINNING
        for i, (a, b) in enumerate(sorted(nearest))
    }
    kinds = {at_hand(extent.rules, placement): placement for placement in reversed(nearest)}
    one_of_each = sorted(kinds.values(), key=lambda each: steps[each[0]] + steps[each[1]])[: size // 3]
    spread = heapq.nsmallest(size, nearest, key=remoteness.__getitem__)
    for placement in chain(nearest[: size // 4], one_of_each, spread):
        if len(found) >= size:
            break
        found[placement] = None
    return list(found)


def _pools(extent: Extent, count: int) -> list[Gear]:
    """Share the props out, so that those in one pool are far apart and the nearest is alone if it can be."""
    groups = [[prop] for prop in extent.props[:count]]
    for prop in extent.props[count:] if count else ():
        shared = groups[count > 1 :]
        max(shared, key=lambda group: min(math.dist(prop, each) for each in group)).append(prop)
    return [sum(extent.rules.prop_flags[prop] for prop in group) for group in groups]
