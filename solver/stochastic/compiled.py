"""Solve a game's parts with the kernels, on every core."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from solver.arrays import Floats
from solver.runtime import MOST_THREADS, usable_cores
from solver.stochastic import settle
from solver.stochastic.game import ArrayGame
from solver.stochastic.linear import Relax, Sparse
from solver.stochastic.newton import Aim, Equations, LargePart, SweepOrder
from solver.stochastic.parts import PartOrder, Parts
from solver.stochastic.turn import Work, new_work

_SHARED = 20_000
"""A tier with fewer outcomes than this is done sooner than another thread could be woken."""
_TASK = 2_000_000
_CHUNK = 200_000


def solve_tiers(
    game: ArrayGame, table: Floats, parts: Parts, aim: Aim, progress: Callable[[float], None]
) -> float:
    """Gives a bound on every residual."""
    order, local, cancelled = parts.order, threading.local(), threading.Event()
    caller, done = threading.current_thread(), 0.0

    def alive() -> None:
        if threading.current_thread() is caller:
            progress(done)
        elif cancelled.is_set():
            raise InterruptedError

    def run(first: int, end: int) -> float:
        if not hasattr(local, "room"):
            local.room = new_work(game), settle.new_rows(game), settle.new_dense()
        work, equations, dense = local.room
        worst = 0.0
        while first < end:
            first, left = settle.solve_parts(game, work, table, order, (first, end), aim, equations, dense)
            worst = max(worst, left)
            if first < end:
                worst = max(worst, CompiledPart(game, table, order, first, alive, work, equations).solve(aim))
                first = int(order.ends[first])
        return worst

    threads, residual = min(usable_cores(), MOST_THREADS), 0.0
    with ThreadPoolExecutor(max(threads - 1, 1)) as pool:
        try:
            for cuts in _rounds(parts, game.widest, threads):
                own, *others = pairwise(cuts)
                helpers = [pool.submit(run, *span) for span in others]
                residual = max(residual, run(*own), *(helper.result() for helper in helpers))
                done = cuts[-1] / len(order.positions)
                progress(done)
        finally:
            cancelled.set()
    return residual


def _rounds(parts: Parts, outcomes: int, threads: int) -> Iterator[list[int]]:
    """Places that cut the work into spans to run at once: shares of a wide tier, or narrow ones whole."""
    ends, tiers = parts.order.ends, parts.tiers
    begins = np.concatenate([[0], tiers[:-1]])[: len(tiers)]
    wide = tiers - begins >= max(_SHARED // max(outcomes, 1), 2)
    first, task = 0, max(_TASK // max(outcomes, 1), 1)
    for begin, end in (
        *zip(begins[wide].tolist(), tiers[wide].tolist(), strict=True),
        (len(ends), len(ends)),
    ):
        for limit, shares in ((begin, 1), (end, threads)):
            while first < limit:
                length = min(limit - first, task * shares)
                cuts = {int(ends[first + (length * k - 1) // shares]) for k in range(1, shares + 1)}
                yield [first, *sorted(cuts)]
                first = max(cuts)


class CompiledPart(LargePart):
    def __init__(
        self, game: ArrayGame, table: Floats, order: PartOrder, first: int, alive: Callable[[], None],
        work: Work, rows: settle.Rows,
    ) -> None:  # fmt: skip
        super().__init__(game, table, order, first, alive)
        self._work, self._rows = work, rows

    def sweep(self, order: SweepOrder, prizes: Floats, aim: Aim) -> None:
        for first in range(0, len(prizes), _CHUNK):
            self.alive()
            some = order.members[first : first + _CHUNK]
            settle.sweep(self.game, self._work, self.table, self.positions[some], prizes[some], aim)

    def equations(self, prizes: Floats, aim: Aim) -> Equations:
        out, size = self._rows, len(prizes)
        worst, moves, starts, columns, weights = 0.0, np.empty(size), np.zeros(size + 1, np.int32), [], []
        for k in range(0, size, len(out.residuals)):
            self.alive()
            some = prizes[k : k + len(out.residuals)]
            args = self.game, self._work, self.table, self.order, self.span, self.span[0] + k
            worst = max(worst, settle.linearise(*args, some, aim, out))
            own, diagonal = out.starts[: len(some) + 1], out.diagonal[: len(some)]
            starts[k : k + len(own)] = starts[k] + own
            columns.append(out.others[: own[-1]].copy())
            weights.append(out.weights[: own[-1]] / np.repeat(diagonal, np.diff(own)))
            moves[k : k + len(some)] = out.residuals[: len(some)] / diagonal
        return Equations(worst, Sparse(starts, np.concatenate(columns), np.concatenate(weights)), moves)

    def relaxing(self, matrix: Sparse) -> Relax:
        def relax(sources: Floats, values: Floats) -> None:
            self.alive()
            settle.relax(*matrix, sources, values)

        return relax
