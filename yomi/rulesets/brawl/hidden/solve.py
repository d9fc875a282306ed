"""Solve a brawl with a hidden fighter: quickly for live play, or at length and with a proof.

Strategies are found with hit points in coarse steps. They are then played on the real hit points, against
the hidden side's best reply, which proves what they guarantee. A fight too large for that gets an estimate.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.attrition.game import Graph, Horizon
from solver.attrition.lumping import merged
from solver.hidden.game import HiddenGame
from solver.hidden.guarantee import guarantee, stretched
from solver.hidden.known import Known, solve_known
from solver.hidden.layout import Layout
from solver.hidden.memory import Lanes, Recall
from solver.hidden.regret import Strategies, find_strategies
from solver.hidden.rows import row_count
from trainer.game import Side
from yomi.core.background import Task
from yomi.core.progress import Progress, span
from yomi.rulesets.brawl.hidden.sheets import Sheets
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.moves import NO_LORE, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.ahead import SOLVE_AHEAD
from yomi.rulesets.brawl.solving.boards import build_graph
from yomi.rulesets.brawl.solving.budget import Extent, Size, finest_side
from yomi.rulesets.brawl.solving.gauge import Gauges, StaminaGauge
from yomi.rulesets.brawl.solving.reach import dice_against
from yomi.rulesets.brawl.solving.solution import Scope
from yomi.rulesets.brawl.solving.solve import rules_key
from yomi.storage import cache

VERSION = 3
"""Raise this with any change to the search, or to the order of rows and lanes."""


class Effort(NamedTuple):
    """A *cell* is a position, a memory and a sheet. In the search it counts for more with dice and allies."""

    boards: int
    pools: int
    known: int
    """What solving for every sheet as if it were known may cost, as `Extent` counts."""
    cells: int
    """In the search for strategies."""
    side: int
    """The square root of the most pairs of counters in it."""
    work: int
    """Its cells times its rounds."""
    rounds: tuple[int, int]
    """The fewest and the most."""
    proof: int
    """The most cells in a proof."""
    noise: float
    """How far it may leave a payoff from the truth."""
    guess: bool = True
    """Whether a cautious guess is tried beside the search."""


Patience = Literal["glance", "quick", "full", "exact"]
EFFORTS: dict[Patience, Effort] = {
    "exact": Effort(12_000, 6, 400_000_000, 460_000, 40, 16_000_000, (30, 300), 300_000_000, 0.005),
    "full": Effort(2_400, 3, 40_000_000, 460_000, 40, 16_000_000, (30, 300), 36_000_000, 0.005),
    "quick": Effort(400, 1, 400_000, 130_000, 11, 3_000_000, (14, 30), 0, 0.008),
    "glance": Effort(100, 1, 60_000, 24_000, 4, 350_000, (10, 16), 0, 0.015, guess=False),
}
"""From most to least. A glance is only to tell sound moves from blunders."""

_RECALLS = (
    (Recall(3, 3), 1.0),
    (Recall(3, 2), 1.0),
    (Recall(3), 1.0),
    (Recall(2), 0.6),
    (Recall(1), 0.3),
    (Recall(0), 0.0),
)
"""Each length of memory, with the share of each counter's steps that it must leave room for."""
_WITH_FIXED_DAMAGE = tuple((recall, 1.0) for recall, _ in _RECALLS if recall.lead)
"""These are tried first. With no dice to blur it, the count of blows left matters more than a long memory."""
_BLOCK_CELLS = 1_500
"""A block takes as long as this many cells, however small it is."""
_MANY_AMOUNTS = 14
"""With this many amounts of damage, half of the search goes on averaging over them."""
_ON_A_MAP = 2.5
"""With many ways to use a win, a search that is to be proven needs this many times the rounds."""
_MOST_TURNS = 12
"""With more rounds left than this, the search plays as if there were this many."""
_HELD = 3
_QUICK = "The advice is a quick estimate."
_UNPROVEN = "An estimate: the fight is too large or too long to prove what the advice guarantees."


class HiddenSolutions:
    """The solutions that a live brawl holds."""

    def __init__(self, rules: Rules, patience: Patience, *, keep: bool) -> None:
        self._rules, self._patience, self._keep = rules, patience, keep
        self._held: list[HiddenSolution] = []
        self._next: tuple[Position, Task[HiddenSolution]] | None = None

    def at(self, position: Position, progress: Progress) -> HiddenSolution:
        """The first that serves `position`."""
        if found := self._serving(position):
            return found
        root = position._replace(lore=NO_LORE)
        task = self._take_next(root)
        found = task.result(progress) if task else self._solver(root)(progress)
        self._held = [*self._held[:1], *self._held[1:][1 - _HELD :], found]
        return found

    def prepare(self, position: Position) -> None:
        """Start on the very solve that `at` would make, so that no answer depends on timing."""
        if not self._serving(position):
            root = position._replace(lore=NO_LORE)
            self._next = root, self._take_next(root) or Task(self._solver(root), SOLVE_AHEAD)

    def _serving(self, position: Position) -> HiddenSolution | None:
        return next((each for each in self._held if each.serves(position)), None)

    def _take_next(self, root: Position) -> Task[HiddenSolution] | None:
        """The solve under way, if it is from `root`. Any other is given up."""
        coming, self._next = self._next, None
        if coming and coming[0] != root:
            coming[1].cancel()
            return None
        return coming[1] if coming else None

    def _solver(self, root: Position) -> Callable[[Progress], HiddenSolution]:
        """Only the opening is worth more than a quick solve."""
        first = not self._held
        patience = self._patience if first or self._patience == "glance" else "quick"
        return partial(_solution, Extent.around(self._rules, root), patience, keep=self._keep and first)


def _solution(extent: Extent, patience: Patience, progress: Progress, *, keep: bool) -> HiddenSolution:
    rules, efforts = extent.rules, list(EFFORTS.values())
    key = rules_key(rules), "hidden", VERSION, rules.hidden, rules.doubts, extent.position
    for effort in efforts[: list(EFFORTS).index(patience) + 1] if keep else ():
        for stored in cache.stored(cache.cache_key(*key, effort)):
            if arrays := stored.arrays():
                return Plan(extent, effort, stored.notes["sides"]).solution(arrays, stored.notes["proven"])
    plan = Plan(extent, EFFORTS[patience])
    arrays, proven = plan.solved(progress)
    if keep:
        cache.store(cache.cache_key(*key, EFFORTS[patience]), arrays, {"sides": plan.sides, "proven": proven})
    progress(1.0)
    return plan.solution(arrays, proven)


class Plan:
    """The two games that one solve works on: as fine as can be afforded, and coarse enough to search."""

    def __init__(self, extent: Extent, effort: Effort, sides: Sequence[int] | None = None) -> None:
        """`sides` are those of an earlier solve, which may have had a compiler where this has none."""
        self._extent, self._effort, self._sheets = extent, effort, Sheets(extent.rules)
        rules, position = extent.rules, extent.position
        scope = _ground(extent, effort)
        self._graph, self._nodes = merged(build_graph(scope.region), 0)
        self.start = int(self._nodes[scope.region.board(position.stance, position.gear)])
        self._turns = min(position.rounds, _MOST_TURNS)
        self.sides = fine, coarse, *recall = sides or self._sides(scope)
        self._scope = replace(scope, gauges=extent.gauges.coarsened(rules, fine))
        self._gauges = extent.gauges.coarsened(rules, coarse)
        self.fine = self._game(self._graph, self._scope.gauges, position.rounds)
        self._coarse = self._game(self._graph, self._gauges, self._turns)
        self._lanes = Lanes(self._coarse, Recall(*recall), self._sheets.narrowings())

    def _game(self, graph: Graph, gauges: Gauges, turns: int) -> HiddenGame:
        sheets, horizon = self._sheets, Horizon(*gauges.counts, self._extent.rules.stop, turns)
        return HiddenGame(
            gauges.applied(graph), horizon, sheets.wins(graph), sheets.prior, int(sheets.hidden)
        )

    def _sides(self, scope: Scope) -> Sequence[int]:
        """The `Size.side` of each game, and the `Recall`."""
        extent, effort, types = self._extent, self._effort, len(self._sheets.all)
        nodes, pairs = len(self._graph.pattern), math.prod(extent.gauges.counts)
        fine = finest_side(extent, nodes * types, effort.known)
        exact = scope.exact and not extent.gauges.coarsened(extent.rules, fine).coarse
        provable = exact and self._proof_cells(Recall(0).lanes(types)) <= effort.proof
        blows = (dice for side in Side for dice in dice_against(extent.rules, side))
        fixed = any(len(dice.chances) == 1 and dice.mean > 0 for dice in blows)
        for recall, least in (*_WITH_FIXED_DAMAGE, *_RECALLS) if fixed else _RECALLS:
            lanes = recall.lanes(types)
            room = min(effort.cells / (lanes * nodes * (self._turns + 1) * self._weight), effort.side**2)
            side = math.ceil(math.sqrt(pairs)) if pairs <= room else max(math.isqrt(int(room)), 2)
            fits = room >= least**2 * pairs
            if fits and (not provable or self._proof_cells(lanes) <= effort.proof):
                break
        return max(fine, side), side, *recall

    @property
    def _weight(self) -> float:
        """What a cell of the search counts for."""
        amounts = len(np.unique(self._graph.taken, axis=0))
        return 1 + min(amounts / _MANY_AMOUNTS, 1) ** 2 + len(self._graph.shots) / 2

    def _proof_cells(self, lanes: int) -> int:
        rows = math.prod(self._extent.gauges.counts) * (self._extent.position.rounds + 1)
        return rows * len(self._graph.pattern) * lanes * (1 + len(self._graph.shots))

    def solved(self, progress: Progress) -> tuple[dict[str, Any], bool]:
        """The arrays of a solution, and whether its guarantee is proven."""
        effort, lanes, start = self._effort, self._lanes, self.start
        known = solve_known(self.fine, span(progress, 0, 0.08))
        rough = (
            known
            if self._coarse.horizon == self.fine.horizon
            else solve_known(self._coarse, span(progress, 0.08, 0.1))
        )
        layout = Layout(self._coarse, rough, lanes)
        cells = row_count(layout.horizon) * layout.live * lanes.count + _BLOCK_CELLS * len(layout.blocks)
        work = effort.work * (_ON_A_MAP if effort.proof and self._extent.rules.ground else 1)
        rounds = int(np.clip(work / cells / self._weight, *effort.rounds))
        found = find_strategies(layout, start, rounds, span(progress, 0.1, 0.8), guess=effort.guess)
        proven = False
        if self._scope.exact and self._proof_cells(lanes.count) <= effort.proof:
            a, b = map(_readings, self._scope.gauges, self._gauges)
            mixes = stretched(found.unaware, layout.horizon, (a, b))
            least, proven = guarantee(
                Layout(self.fine, known, lanes), start, mixes, span(progress, 0.8, 0.99)
            )
        if not proven:
            least = found.secret[-2, start, lanes.of(lanes.start)] + known.scores[-2, start]
        return known._asdict() | found._asdict() | {"least": least}, proven

    def solution(self, arrays: Any, proven: bool) -> HiddenSolution:
        return HiddenSolution(
            self._scope,
            self._nodes,
            Known(*(arrays[name] for name in Known._fields)),
            self._gauges,
            self._coarse.horizon,
            self._lanes,
            Strategies(*(arrays[name] for name in Strategies._fields)),
            float(np.clip(arrays["least"] @ self._sheets.prior, 0, 1)),
            "" if proven else _UNPROVEN if self._effort.proof else _QUICK,
            self._effort.noise,
        )


def _ground(extent: Extent, effort: Effort) -> Scope:
    """All of the map, or as much of it as there are boards for."""
    if not extent.rules.ground or extent.boards(extent.placements, len(extent.props)) <= effort.boards:
        return extent.whole()
    pools = min(len(extent.props), effort.pools)
    placements = min(effort.boards // extent.boards(1, pools), extent.placements)
    return Size(max(extent.gauges.counts), pools, placements).scope(extent)


def _readings(fine: StaminaGauge, coarse: StaminaGauge) -> Floats:
    """What each of the exact counters comes to on the coarse gauge."""
    return np.array([coarse.reading(fine.top - lost * fine.step) for lost in reversed(range(fine.size))])
