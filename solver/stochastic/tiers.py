"""Solve a game with NumPy alone, a tier at a time, and find the moves that it needs."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Indices, Ints, runs
from solver.matrix.stacks import bracket
from solver.stochastic.game import NEEDED, SPARE, ArrayGame
from solver.stochastic.linear import Relax, Sparse, eliminated
from solver.stochastic.newton import PLAIN_STEPS, SMALL, Aim, Equations, LargePart, SweepOrder, held_back
from solver.stochastic.parts import Links, PartOrder, Parts, parts_of
from solver.stochastic.turns import Rules, Turns


def find_parts(
    game: ArrayGame, over: NDArray[np.bool_], starts: Ints, progress: Callable[[float], None]
) -> Parts:
    rules, positions = Rules(game, len(over)), np.flatnonzero(~over).astype(np.int32)
    counts, loops, targets = np.zeros(len(over) + 1, np.intp), np.zeros_like(over), [positions[:0]]
    for some in rules.batches(len(positions)):
        turns = Turns(rules, positions[some])
        onward = turns.leaves & ~over.take(turns.targets)
        counts[positions[some] + 1] = np.bincount(turns.owner[onward], minlength=some.stop - some.start)
        loops[positions[some]] = turns.loops
        targets.append(turns.targets[onward].astype(np.int32))
        progress(some.stop / len(positions) / 4)
    links = Links(counts.cumsum(), np.concatenate(targets), loops)
    return parts_of(links, starts, over, lambda done: progress((1 + 3 * done) / 4))


def solve_tiers(
    game: ArrayGame, table: Floats, parts: Parts, aim: Aim, progress: Callable[[float], None]
) -> float:
    """Gives a bound on every residual."""
    rules, order, worst, done = Rules(game, len(table)), parts.order, 0.0, 0.0

    def alive() -> None:
        progress(done)

    for begin, end in pairwise([0, *parts.tiers.tolist()]):
        firsts = begin + np.flatnonzero(np.diff(order.ends[begin:end], prepend=-1))
        sizes = order.ends[firsts] - firsts
        alone = order.positions[firsts[sizes == 1]]
        for some in rules.batches(len(alone)):
            roots = Turns(rules, alone[some]).roots(table, table[alone[some]], aim)
            table[alone[some]], worst = roots.value, max(worst, float(roots.after.max()))
            alive()
        left, unsettled = _solve_small(
            rules, table, order, firsts[(sizes > 1) & (sizes <= SMALL)], aim, alive
        )
        worst = max(worst, left)
        for first in (*unsettled.tolist(), *firsts[sizes > SMALL].tolist()):
            worst = max(worst, _NumpyPart(rules, table, order, first, alive).solve(aim))
        done = end / len(order.positions)
        alive()
    return worst


def _equations(
    rules: Rules, table: Floats, order: PartOrder, places: Indices, prizes: Floats, aim: Aim,
    alive: Callable[[], None],
) -> tuple[Floats, Sparse, Floats]:  # fmt: skip
    """As `Equations`, with a bound for each position. `places` are those of whole parts, in order."""
    bounds, moves, starts = np.empty(len(places)), np.empty(len(places)), np.zeros(len(places) + 1, np.int32)
    columns, weights = [], []
    for some in rules.batches(len(places)):
        alive()
        turns = Turns(rules, order.positions[places[some]])
        roots = turns.roots(table, prizes[some], aim)
        bounds[some], moves[some] = roots.before, roots.value - table[turns.positions]
        chances, there, here = (
            turns.chances(roots),
            order.places.take(turns.targets),
            places[some][turns.owner],
        )
        inside = np.flatnonzero((chances > 0) & (there >= 0) & (order.ends[there] == order.ends[here]))
        owner = turns.owner[inside]
        columns.append((some.start + owner + there[inside] - here[inside]).astype(np.int32))
        weights.append((1 - aim.stop) * chances[inside] / roots.slope[owner])
        starts[1:][some] = np.bincount(owner, minlength=len(turns.positions))
    return (
        bounds,
        Sparse(starts.cumsum(dtype=np.int32), np.concatenate(columns), np.concatenate(weights)),
        moves,
    )


def _solve_small(
    rules: Rules, table: Floats, order: PartOrder, firsts: Indices, aim: Aim, alive: Callable[[], None]
) -> tuple[float, Indices]:
    """Take plain Newton steps in all these parts at once. Those that do not settle are left as they were.

    Gives a bound on the residuals of the others, and the first place of each of those.
    """
    places, part, begins = runs(firsts, order.ends[firsts])
    prizes, last, reach, worst = (
        table[order.positions[places]],
        np.zeros(len(places)),
        np.ones(len(firsts)),
        0.0,
    )
    for _ in range(PLAIN_STEPS):
        if not len(firsts):
            break
        bounds, matrix, moves = _equations(rules, table, order, places, prizes, aim, alive)
        left = np.maximum.reduceat(bounds, begins)
        going = left > aim.residual
        worst, kept = max(worst, float(left[~going].max(initial=0.0))), going[part]
        if going.any():
            values = table[order.positions[places]]
            step = eliminated(matrix, moves, alive).clip(-values, 1 - values)
            last, reach = held_back(step * kept, last, reach, begins)
            table[order.positions[places]] = values + last
        firsts, reach, prizes, last = firsts[going], reach[going], prizes[kept], last[kept]
        places, part, begins = runs(firsts, order.ends[firsts])
    table[order.positions[places]] = prizes
    return worst, firsts


class _NumpyPart(LargePart):
    def __init__(
        self, rules: Rules, table: Floats, order: PartOrder, first: int, alive: Callable[[], None]
    ) -> None:
        super().__init__(rules.game, table, order, first, alive)
        self._rules = rules

    def sweep(self, order: SweepOrder, prizes: Floats, aim: Aim) -> None:
        for line in np.split(order.members, order.cuts[1:-1]):
            for some in self._rules.batches(len(line)):
                self.alive()
                turns = Turns(self._rules, self.positions[line[some]])
                self.table[turns.positions] = turns.roots(self.table, prizes[line[some]], aim).value

    def equations(self, prizes: Floats, aim: Aim) -> Equations:
        places = np.arange(*self.span)
        bounds, matrix, moves = _equations(
            self._rules, self.table, self.order, places, prizes, aim, self.alive
        )
        return Equations(float(bounds.max()), matrix, moves)

    def relaxing(self, matrix: Sparse) -> Relax:
        order, lines = self.sweep_orders[0], []
        for line in np.split(order.members, order.cuts[1:-1]):
            entries, rows, _ = runs(matrix.starts[line], matrix.starts[line + 1])
            lines.append((line, rows, matrix.columns[entries], matrix.weights[entries]))

        def relax(sources: Floats, values: Floats) -> None:
            self.alive()
            for line, rows, columns, weights in lines:
                values[line] = sources[line] + np.bincount(rows, weights * values.take(columns), len(line))

        return relax


def mark_needed(
    game: ArrayGame, table: Floats, among: NDArray[np.bool_], kinds: Ints, margin: float, found: Ints,
    alive: Callable[[], None],
) -> None:  # fmt: skip
    """Raise each kind's entry in `found` to the most that it comes to; see `solve.needed_moves`."""
    rules, positions = Rules(game, len(table)), np.flatnonzero(among).astype(np.int32)
    for some in rules.batches(len(positions)):
        if (found == NEEDED).all():
            break
        alive()
        _mark_needed(Turns(rules, positions[some]), table, kinds, margin, found)


def _mark_needed(turns: Turns, table: Floats, kinds: Ints, margin: float, found: Ints) -> None:
    gains, offered = turns.gains(table), [kinds[moves] for moves in turns.moves]
    counts = turns.heights, turns.widths

    def value_without(side: int, first: int, some: Indices) -> Floats:
        """The values once one side's moves from `first` on are made ruinous, unless they are needed."""
        ruined = found[offered[side][:, some]] != NEEDED
        ruined[:first] = False
        matrices = np.where(ruined if side else ruined[:, None], 2.0 if side else -2.0, gains[:, :, some])
        low, high, _, _ = bracket(matrices, turns.heights[some], turns.widths[some], margin / 4)
        return (low + high) / 2

    for own in offered:
        found[own] = np.maximum(found[own], SPARE)
    todo = [np.flatnonzero((found[own] != NEEDED).any(axis=0)) for own in offered]
    values, either = np.zeros(len(turns.positions)), np.union1d(*todo)
    values[either] = value_without(0, len(gains), either)
    while True:
        todo = [
            own[np.abs(value_without(side, 0, own) - values[own]) > margin] for side, own in enumerate(todo)
        ]
        if not (waiting := [(own[0], side) for side, own in enumerate(todo) if len(own)]):
            return
        position, side = min(waiting)
        for move in reversed(range(counts[side][position])):
            if abs(value_without(side, move, todo[side][:1])[0] - values[position]) > margin:
                found[offered[side][move, position]] = NEEDED
        todo[side] = todo[side][1:]
