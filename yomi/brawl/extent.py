"""Decide how much of a brawl to solve, before anything large is allocated.

Costs are counted in positions. Boards and stances also take time and memory of their own, which is
counted as the number of positions that would take as much.
"""

import os
from collections import Counter, deque
from dataclasses import dataclass

from solver.stochastic.table import LANES
from yomi.brawl.moves import HEADINGS
from yomi.brawl.position import Position
from yomi.brawl.region import Placement, Region, kits
from yomi.brawl.rules import Rules
from yomi.brawl.terrain import Square
from yomi.errors import TooLargeError
from yomi.text import listed

EXACT_COST = 100_000_000
"""Up to this, a brawl is solved whole."""
WINDOW_COST = 60_000_000
"""What a larger one is cut down to."""
MOST_COST = 1_000_000_000
"""The most that `exact` takes on, if the computer has the memory."""

_BOARD_COST = 400
_STANCE_COST = 4_000
_ROOM_BEFORE_PROPS = 150
"""A window tracks another prop only if that leaves it this many placements: about five squares by five."""


@dataclass(frozen=True)
class Extent:
    """The part of the map that the fighters can reach from a position."""

    rules: Rules
    position: Position
    squares: list[Square]
    """Nearest first."""
    props: list[Square]
    """The unspent single-use props beside those squares, nearest first."""
    placements: int

    @classmethod
    def around(cls, rules: Rules, position: Position) -> "Extent":
        if not rules.ground:
            return cls(rules, position, [], [], 1)
        squares, pairs = _flood(rules, position)
        flags = rules.prop_flags
        beside = (prop for square in squares for prop in rules.props_round(square))
        props = [prop for prop in dict.fromkeys(beside) if flags[prop] and not flags[prop] & position.gear]
        return cls(rules, position, squares, props, pairs)

    @property
    def positions(self) -> int:
        a, b = self.position.hp
        return (
            self.placements
            * self._boards_per_placement(len(self.props))
            * a
            * b
            * (self.position.rounds or 1)
        )

    @property
    def cost(self) -> int:
        return self.placements * self._cost_per_placement(len(self.props))

    def whole(self) -> Region:
        if self.cost > min(MOST_COST, _memory() // 16):
            raise self._refusal("is too large to solve exactly")
        return Region(self.rules, tuple(sorted(self._nearest(self.placements))), tuple(sorted(self.props)))

    def window(self, cost: int = WINDOW_COST) -> Region:
        """The placements and props nearest the fighters that fit within `cost`."""
        if self._cost_per_placement(0) > EXACT_COST:
            raise self._refusal("is too large to solve")
        reach = {square: 8 * i for i, square in reversed(list(enumerate(self.squares)))}
        tracked = 0
        for prop in self.props:
            needed = min(reach.get(square, self.placements) for square in _round(prop))
            room = cost // self._cost_per_placement(tracked + 1)
            if room < min(max(needed, _ROOM_BEFORE_PROPS), self.placements):
                break
            tracked += 1
        room = max(cost // self._cost_per_placement(tracked), 1)
        return Region(self.rules, tuple(sorted(self._nearest(room))), tuple(sorted(self.props[:tracked])))

    def left_out(self, window: Region) -> str:
        """What a window lacks, for the user."""
        kept = {square for placement in window.placements for square in placement}
        lost = Counter(self.rules.ground[prop].label for prop in self.props if prop not in window.props)
        nearby = {near for square in kept for near in _round(square)}
        kinds = ("drop", "exit", "hazard")
        lost.update(
            f.label for square, f in self.rules.open.items() if f.kind in kinds and square not in nearby
        )
        parts = [f"{len(self.squares) - len(kept):,} further squares"] * (len(kept) < len(self.squares))
        parts += [
            f"{label} x{count}" if count > 1 else f"the {label}" for label, count in lost.most_common(6)
        ]
        parts += [f"{len(lost) - 6} other features"] * (len(lost) > 6)
        return (
            f"Approximate: the whole fight has {count_words(self.positions)} positions, so only the "
            f"{len(kept):,} squares nearest the fighters were solved. "
            f"Left out: {listed(parts) or 'some ways of standing on them'}."
        )

    def _boards_per_placement(self, props: int) -> int:
        return len(kits(self.rules)) * (self.rules.top + 1) << props

    def _cost_per_placement(self, props: int) -> int:
        a, b = self.position.hp
        pairs = a * b + LANES * (a + b) // 2  # Lanes that overhang the table cost as much as the others.
        per_board = pairs * (self.position.rounds + 1) + _BOARD_COST
        return self._boards_per_placement(props) * per_board + (self.rules.top + 1) * _STANCE_COST

    def _nearest(self, count: int) -> list[Placement]:
        """The present placement, then those among more and more of the squares."""
        present = self.position.stance.a, self.position.stance.b
        found: dict[Placement, None] = {present: None}
        seen: set[Square] = set()
        for square in self.squares:
            if len(found) >= count:
                break
            for other in _round(square):
                if other in seen:
                    found[square, other] = found[other, square] = None
            seen.add(square)
        return list(found)[:count]

    def _refusal(self, verdict: str) -> TooLargeError:
        a, b = self.position.hp
        shrink = [
            f"the {len(self.props)} single-use props (each doubles it; reusable ones are free)"
            * bool(self.props),
            f"the map ({len(self.squares):,} squares)" * bool(self.squares),
            f"the hit points ({a} by {b})",
            f"rules.rounds ({self.position.rounds}; break_up alone costs far less)"
            * bool(self.position.rounds),
        ]
        return TooLargeError(
            f"{verdict}: {count_words(self.positions)} positions. "
            f"Shrink {', or '.join(filter(None, shrink))}.",
            self.rules.scenario.source or "the brawl",
        )


def count_words(count: int) -> str:
    """A large count, roughly: "24 million"."""
    if count >= 10**15:
        return "more than a thousand trillion"
    for size, word in ((10**12, "trillion"), (10**9, "billion"), (10**6, "million")):
        if count >= size:
            return f"{count / size:.{int(count < 10 * size)}f} {word}"
    return f"{count:,}"


def _round(square: Square) -> list[Square]:
    return [(square[0] + down, square[1] + right) for down, right in HEADINGS]


def _flood(rules: Rules, position: Position) -> tuple[list[Square], int]:
    """The squares that can be walked to, nearest first, and how many ways two of them are neighbours."""
    a, b = position.stance.a, position.stance.b
    steps, queue, pairs = {a: 0, b: 0}, deque((a, b)), 0
    while queue:
        square = queue.popleft()
        for other in _round(square):
            if rules.can_stand(other):
                pairs += 1
                if other not in steps:
                    steps[other] = steps[square] + 1
                    queue.append(other)

    def remoteness(square: Square) -> tuple[int, int]:
        return steps[square], (2 * square[0] - a[0] - b[0]) ** 2 + (2 * square[1] - a[1] - b[1]) ** 2

    return sorted(steps, key=remoteness), pairs


def _memory() -> int:
    """The computer's memory in bytes, where the system tells."""
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError, OSError):
        return 8 * 2**30
