"""How large a brawl is, worked out before anything large is allocated.

Costs are counted in positions. Boards and stances also take time and memory of their own, which is
counted as the number of positions that would take as much.
"""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from solver.attrition.table import LANES
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import around
from yomi.rulesets.brawl.position import Gear, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.gauge import Gauges
from yomi.rulesets.brawl.solving.limits import stride
from yomi.rulesets.brawl.solving.region import Region, kits
from yomi.rulesets.brawl.solving.scope import Scope
from yomi.rulesets.brawl.solving.surroundings import Placement, flood

EXACT_COST = 100_000_000
"""Up to this, a brawl is solved whole."""
MOST_COST = 1_000_000_000
"""The most that `exact` takes on, if the computer has the memory."""

_SLIGHT_COST = 2_000_000
"""Below this, saving counters is not worth a new solve whenever an outside attack lands between them."""
_BOARD_COST = 400
_STANCE_COST = 4_000
_USUAL_REACH = 10
"""Those two costs allow for throws of this many squares between both fighters. Longer ones add moves."""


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
        """A solution with no savings answers for the most positions, so each is made only where it tells."""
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

    @staticmethod
    def most(*, exact: bool) -> int:
        """The greatest cost that is paid for an exact answer."""
        return max(EXACT_COST, min(MOST_COST, _memory() // 16) * exact)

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
        pairs = a * b + LANES * (a + b) // 2  # Lanes that overhang the table cost as much as the others.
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


def among(squares: Iterable[Square]) -> Iterator[Placement]:
    """The placements among more and more of `squares`."""
    seen: set[Square] = set()
    for square in squares:
        for other in filter(seen.__contains__, around(square)):
            yield from ((square, other), (other, square))
        seen.add(square)


def _count_words(count: int) -> str:
    """A large count, roughly: "24 million"."""
    if count >= 10**15:
        return "more than a thousand trillion"
    for size, word in ((10**12, "trillion"), (10**9, "billion"), (10**6, "million")):
        if count >= size:
            return f"{count / size:.{int(count < 10 * size)}f} {word}"
    return f"{count:,}"


def _memory() -> int:
    """The computer's memory in bytes, where the system tells."""
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError, OSError):
        return 8 * 2**30
