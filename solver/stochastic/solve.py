"""Solve every position that can be reached, on every core, with a proven bound on the error."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Ints
from solver.errors import GameError
from solver.runtime import MOST_THREADS, usable_cores
from solver.stochastic import settle
from solver.stochastic.game import TOLERANCE, ArrayGame
from solver.stochastic.parts import Parts, find_parts
from solver.stochastic.turn import new_work

_SHARED = 20_000
"""A tier with fewer outcomes than this is done sooner than another thread could be woken."""
_TASK = 2_000_000
_SEARCH_SHARE = 0.35


class Solved(NamedTuple):
    error: float
    """No value in the table, and no matrix's value made from them, is further than this from the truth."""
    reached: NDArray[np.bool_]
    """[position]: whether it is unfinished, and play can get there from the first start."""


class EndlessError(GameError):
    """A position can recur, and nothing stops play."""

    def __init__(self, position: int) -> None:
        super().__init__(position)
        self.position = position


def solve(
    game: ArrayGame,
    table: Floats,
    over: NDArray[np.bool_],
    starts: Ints,
    stop: float,
    progress: Callable[[float], None] = lambda done: None,
) -> Solved:
    """Turn `table` from the score if play ends at each position into the value on arriving there.

    Play always ends where `over` is set. Positions that no start leads to become NaN. `progress` gets the
    share done, and may raise to cancel.
    """
    parts = find_parts(game, over, starts, lambda done: progress(done * _SEARCH_SHARE))
    if parts.loop >= 0 and not stop:
        raise EndlessError(parts.loop)
    # One turn shrinks errors by 1 - stop, so residuals add up to a geometric series at most.
    turns = 1 / max(stop, 1 / max(len(parts.tiers), 1) if parts.loop < 0 else 0.0)
    rounding = _rounding(game)
    allowed = max(min(TOLERANCE / turns / 2 - rounding, 1e-9), rounding / 4)
    aim = settle.Aim(float(stop), min(allowed / 4, 1e-13), allowed)
    residual = _solve_tiers(
        game, table, parts, aim, lambda done: progress(_SEARCH_SHARE + done * (1 - _SEARCH_SHARE))
    )
    error = (residual + rounding) * turns + rounding
    if not error <= TOLERANCE:
        raise GameError(
            f"With a chance of stopping of {stop:g}, the answer can only be proven to within {error:.2g} "
            "of the score's range. Raise that chance."
        )
    table[(parts.order.places < 0) & ~over] = np.nan
    return Solved(error, parts.reached)


def _rounding(game: ArrayGame) -> float:
    """A bound on the rounding in one residual, from each outcome's chance through to the mixes' sums."""
    shifts, moves = np.diff(game.branches[:, 1]).max(initial=0), game.nodes[:, :2].max()
    return float(4 * shifts + 2 * moves + 24) * 2.0**-53


def _solve_tiers(
    game: ArrayGame, table: Floats, parts: Parts, aim: settle.Aim, progress: Callable[[float], None]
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
            local.room = new_work(game), settle.new_equations(game), settle.new_dense()
        work, equations, dense = local.room
        worst = 0.0
        while first < end:
            first, left = settle.solve_parts(game, work, table, order, (first, end), aim, equations, dense)
            worst = max(worst, left)
            if first < end:
                from solver.stochastic.newton import LargePart

                worst = max(worst, LargePart(game, work, equations, table, order, first, alive).solve(aim))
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
