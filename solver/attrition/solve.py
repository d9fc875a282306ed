"""Solve a whole game, by NumPy or by the kernels on every core, with a proven bound on the error."""

import functools
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from solver.attrition.diagonals import solve_diagonals
from solver.attrition.game import ACTIONS, PICKS, Graph, Horizon, Loss, pack_losses
from solver.attrition.schedule import make_schedule
from solver.attrition.table import LANES, new_recent, table_size
from solver.dispatch import use_kernels
from solver.errors import GameError
from solver.runtime import MOST_THREADS, usable_cores
from solver.stochastic.game import TOLERANCE

_TASK_NODES = 4_000
"""Blocks are handed to threads in runs of about this many nodes: a millisecond or two of work."""


class SolvedTable(NamedTuple):
    table: Floats
    """Every position's score on arrival; see `solver.attrition.table`."""
    error: float
    """No entry of the table is further than this from the truth."""
    fired: NDArray[np.uint16]
    """See `ShotLayers.fired`. Empty if the game has no shots."""


class _Task(NamedTuple):
    """A run of blocks in one strip of eight row counters."""

    turns: int
    strip: int
    run: int
    columns: tuple[int, int]


def solve(
    graph: Graph,
    horizon: Horizon,
    tolerance: float = TOLERANCE,
    progress: Callable[[float], None] = lambda done: None,
) -> SolvedTable:
    """Solve every position up to `horizon`. `progress` gets the share done, and may raise to cancel."""
    if not (horizon.turns or tolerance * horizon.stop > 100 * _rounding(graph)):
        raise GameError("The tolerance times the chance of stopping is too small for floats. Raise either.")
    # Shots are valued from scores that may themselves be out by as much as the residual.
    doubt = 2 if len(graph.shots) else 1
    allowed = (tolerance * horizon.stop - _rounding(graph)) / doubt
    method = _solve_blocks if use_kernels(_numpy_seconds(graph, horizon), rehearse) else solve_diagonals
    table, residual, fired = method(graph, horizon, allowed, progress)
    # Each step shrinks errors by 1 - stop, so a residual builds up to a geometric series at most.
    error = (doubt * residual + _rounding(graph)) * (horizon.turns or 1 / horizon.stop)
    return SolvedTable(table, error, fired)


def _numpy_seconds(graph: Graph, horizon: Horizon) -> float:
    """So much for each position, and so much for each batch however small."""
    positions = table_size(horizon, len(graph.settlement))
    if horizon.turns:
        return 0.6e-6 * positions + 0.7e-3 * horizon.turns
    return 2.2e-6 * positions + 1.4e-3 * (horizon.row + horizon.column)


@functools.cache
def rehearse() -> None:
    """Run the kernel on no blocks of the smallest game."""
    from solver.attrition.sweep import new_work, solve_blocks

    zeros = np.zeros(PICKS, np.int32)
    graph = Graph(
        zeros[:1],
        np.zeros((1, 2, ACTIONS, ACTIONS)),
        np.ones((1, 2, ACTIONS)),
        np.arange(PICKS + 1, dtype=np.int32),
        zeros,
        zeros,
        *pack_losses([Loss([(1, 0)], [1.0], 0.0)]),
        np.zeros((1, 3)),
    )
    horizon = Horizon(1, 1, 1.0)
    schedule, table = make_schedule(graph, horizon), np.zeros(table_size(horizon, 1))
    recent, work = new_recent(graph, horizon, 1), new_work(graph, schedule)
    solve_blocks(graph, schedule, horizon, table, recent, work, 0, 1, (1, 1), 1.0)


def _solve_blocks(
    graph: Graph, horizon: Horizon, allowed: float, progress: Callable[[float], None]
) -> tuple[Floats, float, NDArray[np.uint16]]:
    """As `solve_diagonals`, by the kernel."""
    from solver.attrition.sweep import new_work, solve_blocks

    schedule = make_schedule(graph, horizon)
    table = np.zeros(table_size(horizon, len(graph.settlement)))
    length, strips = max(_TASK_NODES // len(graph.settlement), 1), _strips(horizon)
    recent = new_recent(graph, horizon, len(strips) * length)
    local = threading.local()

    def run(task: _Task) -> float:
        if not hasattr(local, "work"):
            local.work = new_work(graph, schedule)
        row = 1 + task.strip * LANES
        return solve_blocks(
            graph, schedule, horizon, table, recent, local.work, task.turns, row, task.columns, allowed
        )

    def needs(task: _Task, earlier: _Task) -> bool:
        overwrites = earlier.turns < task.turns or earlier.run <= task.run - len(strips)
        return (earlier.strip <= task.strip and earlier.run <= task.run) or (
            overwrites and bool(len(graph.shots))
        )

    residual, done = 0.0, 0
    blocks = (horizon.turns + 1) * sum(len(columns) for columns in strips)
    for task, worst in _in_parallel(run, _tasks(horizon, length), needs):
        residual, done = max(residual, worst), done + len(range(*task.columns))
        progress(done / blocks)
    return table, residual, recent.fired


def _rounding(graph: Graph) -> float:
    """A bound on the rounding in one step: sums over a loss's outcomes, then a few dozen operations."""
    outcomes = np.diff(graph.first_outcome)
    return float(outcomes.max() + 2 * (outcomes[graph.shots[:, 0]] + 4).sum() + 64) * 2.0**-52


def _strips(horizon: Horizon) -> list[range]:
    """For each strip, the columns of its blocks. Lanes run diagonally, so they overhang the table."""
    rows = range(1, horizon.row + 1, LANES)
    return [range(1, horizon.column + min(LANES, horizon.row - row + 1)) for row in rows]


def _tasks(horizon: Horizon, length: int) -> Iterator[_Task]:
    """Tasks in waves. Each needs only the run before it in its strip, and its own run in the strip before.

    A run covers the same `length` sums of counters in every strip.
    """
    strips = _strips(horizon)
    tasks = []
    for strip, columns in enumerate(strips):
        shift = strip * LANES
        for run in range((columns.start + shift) // length, (columns[-1] + shift) // length + 1):
            first = run * length - shift
            tasks.append((strip, run, (max(first, columns.start), min(first + length, columns.stop))))
    tasks.sort(key=lambda task: task[0] + task[1])
    return (_Task(turns, *task) for turns in range(horizon.turns + 1) for task in tasks)


def _in_parallel(
    run: Callable[[_Task], float], tasks: Iterator[_Task], needs: Callable[[_Task, _Task], bool]
) -> Iterator[tuple[_Task, float]]:
    """Run tasks on threads, each after those it needs, and give the results in order."""

    def after(needed: list[Future[float]], task: _Task) -> float:
        for future in needed:
            future.result()
        return run(task)

    threads = min(usable_cores(), MOST_THREADS)
    pending: deque[tuple[_Task, Future[float]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for task in tasks:
            needed = [future for earlier, future in pending if needs(task, earlier)]
            pending.append((task, pool.submit(after, needed, task)))
            if len(pending) > 4 * threads:
                oldest, future = pending.popleft()
                yield oldest, future.result()
        for oldest, future in pending:
            yield oldest, future.result()
    finally:
        pool.shutdown(cancel_futures=True)
