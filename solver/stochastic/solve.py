"""Solve every position that can be reached, by NumPy or by the kernels, with a proven bound on the error."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Ints
from solver.dispatch import use_kernels
from solver.errors import GameError
from solver.stochastic import tiers
from solver.stochastic.game import NOT_OFFERED, TOLERANCE, ArrayGame, Builder
from solver.stochastic.newton import Aim

_SEARCH_SHARE = 0.35
_LONG_AXIS = 12


class Solved(NamedTuple):
    error: float
    """No value in the table, and no matrix's value made from them, is further than this from the truth."""
    reached: NDArray[np.bool_]
    """[position]: whether it is unfinished, and play can get there from the first start."""
    compiled: bool
    """Whether the kernels did it."""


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
    if compiled := use_kernels(_numpy_seconds(game, len(table)), rehearse):
        from solver.stochastic.compiled import solve_tiers
        from solver.stochastic.search import find_parts
    else:
        from solver.stochastic.tiers import find_parts, solve_tiers
    parts = find_parts(game, over, starts, lambda done: progress(done * _SEARCH_SHARE))
    if parts.loop >= 0 and not stop:
        raise EndlessError(parts.loop)
    # One turn shrinks errors by 1 - stop, so residuals add up to a geometric series at most.
    turns = 1 / max(stop, 1 / max(len(parts.tiers), 1) if parts.loop < 0 else 0.0)
    rounding = _rounding(game)
    allowed = max(min(TOLERANCE / turns / 2 - rounding, 1e-9), rounding / 4)
    aim = Aim(float(stop), min(allowed / 4, 1e-13), allowed)
    residual = solve_tiers(
        game, table, parts, aim, lambda done: progress(_SEARCH_SHARE + done * (1 - _SEARCH_SHARE))
    )
    error = (residual + rounding) * turns + rounding
    if not error <= TOLERANCE:
        raise GameError(
            f"With a chance of stopping of {stop:g}, the answer can only be proven to within {error:.2g} "
            "of the score's range. Raise that chance."
        )
    table[(parts.order.places < 0) & ~over] = np.nan
    return Solved(error, parts.reached, compiled)


def _rounding(game: ArrayGame) -> float:
    """A bound on the rounding in one residual, from each outcome's chance through to the mixes' sums."""
    shifts, moves = np.diff(game.branches[:, 1]).max(initial=0), game.nodes[:, :2].max()
    return float(4 * shifts + 2 * moves + 24) * 2.0**-53


def _numpy_seconds(game: ArrayGame, size: int) -> float:
    """So much for each outcome, and for each tier however narrow. Long cycles take ten times as long."""
    levels = game.axes[:, 0]
    depth = levels.sum() if len(levels) else len(game.nodes) / 4
    seconds = size * (3e-6 + 2e-7 * game.widest) + 4e-3 * float(depth)
    axis = np.repeat(game.shifts[:, 0], game.shifts[:, 2] - game.shifts[:, 1])
    both_ways = np.intersect1d(axis[game.steps < 0], axis[game.steps > 0])
    return seconds * (10 if (levels[both_ways] > _LONG_AXIS).any() else 1)


def needed_moves(
    game: ArrayGame, table: Floats, solved: Solved, kinds: Ints, margin: float,
    alive: Callable[[], None] = lambda: None,
) -> Ints:  # fmt: skip
    """For each kind of move, the most that it comes to wherever play can get to.

    `kinds` gives a number to each move of each node. All the spare kinds can be given up together, and no
    position loses more than `margin` in one turn. Of two that do the same job, the first is the one needed.
    """
    found = np.full(kinds.max() + 1, NOT_OFFERED, np.int32)
    if solved.compiled:
        from solver.stochastic import needed

        needed.mark_needed(game, table, solved.reached, kinds, margin, found)
    else:
        tiers.mark_needed(game, table, solved.reached, kinds, margin, found, alive)
    return found


@functools.cache
def rehearse() -> None:
    """Run every kernel on a game of one position."""
    from solver.stochastic import compiled, needed, search, settle, turn

    builder, first = Builder(), np.zeros(1, np.int32)
    builder.add(1, 1, [[(1.0, 0, ())]])
    game, table, aim = builder.game(), np.zeros(1), Aim(0.5, 1e-9, 1e-9)
    parts = search.find_parts(game, np.zeros(1, np.bool_), first, lambda done: None)
    compiled.solve_tiers(game, table, parts, aim, lambda done: None)
    room = turn.new_work(game), settle.new_rows(game)
    part = compiled.CompiledPart(game, table, parts.order, 0, lambda: None, *room)
    part.solve(aim)
    part.relaxing(part.equations(table, aim).matrix)(table, table)
    needed.mark_needed(game, table, parts.reached, np.zeros(2, np.int32), 1e-9, first)
