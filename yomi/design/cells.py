"""The cells of a sweep: jobs that are solved here, on this computer's cores, or by someone's executor."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from solver.errors import GameError
from trainer.game import IDLE, Decision, Side
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Fight, Scenario, scenario_type
from yomi.errors import InputError

Mixes = Mapping[str, Mapping[str, float]]
"""For "a" and "b", each action's share. A side that has no say is absent."""

HEAVY_COST = 20_000_000
"""A fight above this is solved on its own. Its threads fill the cores, and several would fill the memory."""
WORTH_PROCESSES = 3.0
"""The seconds of work left at which starting more processes pays."""


@dataclass(frozen=True)
class Cell:
    value: float | None = None
    """A's expected score with best play. None if there is a `problem`."""
    error: float = 0.0
    """A bound on the value's error, unless the cell is `approximate`."""
    mix: Mixes = field(default_factory=dict)
    """Best play at the first decision."""
    approximate: bool = False
    """Whether the fight was too large to solve exactly."""
    problem: str = ""


@dataclass(frozen=True)
class CellJob:
    """A whole scenario as plain data, with no name or path left to look up."""

    system: str
    data: Mapping[str, Any]
    exact: bool

    def scenario(self) -> Scenario:
        return scenario_type(self.system).read(self.data)


def _solve_cell(job: CellJob, progress: Progress = silent) -> Cell:
    try:
        scenario = job.scenario()
        return opening_cell(scenario.ruleset.solve(scenario, progress, exact=job.exact, keep=False))
    except (InputError, GameError) as error:
        return Cell(problem=str(error))


def _solve_cell_up_to(job: CellJob, cost: int) -> Cell | None:
    """As `_solve_cell`, but None for a fight that costs more."""
    scenario = job.scenario()
    return _solve_cell(job) if scenario.ruleset.cost(scenario, exact=job.exact) <= cost else None


def mixes(decision: Decision) -> Mixes:
    return {
        side.key: dict(
            zip(decision.actions[side], decision.seen_by(side).plan(side).mix.tolist(), strict=True)
        )
        for side in Side
        if decision.actions[side] != IDLE
    }


def opening_cell(fight: Fight[Any]) -> Cell:
    approximate = bool(fight.caveat(fight.start))
    value, decision = float(fight.value(fight.start)), fight.decision(fight.start)
    return Cell(value, float(decision.error), mixes(decision), approximate) if decision else Cell(value)


class Batch:
    """Jobs by number. `cells` fills as they finish, so it is of use even after an interruption."""

    def __init__(self, jobs: Mapping[int, CellJob], progress: Progress) -> None:
        self.cells: dict[int, Cell] = {}
        self._left = dict(jobs)
        self._count = len(jobs)
        self._progress = progress

    def run_on(self, executor: Executor, solve: Callable[[CellJob], Cell | None] = _solve_cell) -> None:
        """A job that `solve` declines stays undone. The executor is left open."""
        futures: dict[Future[Cell | None], int] = {}
        try:
            for number, job in self._left.items():
                futures[_submitted(executor, solve, job)] = number
            for future in as_completed(futures):
                if (cell := _result(future)) is not None:
                    self._finish(futures[future], cell)
        finally:
            for future in futures:
                future.cancel()

    def run_here(self, processes: int) -> None:
        """One by one, turning to more processes once that has proved slow."""
        spent: list[float] = []
        while self._left:
            began = time.monotonic()
            number, job = next(iter(self._left.items()))
            self._finish(number, _solve_cell(job, self._report))
            spent.append(time.monotonic() - began)
            # The first job also loads or compiles the solver, so it says nothing of the others.
            ahead = len(self._left) * sum(spent[1:]) / max(len(spent) - 1, 1)
            if min(processes, len(self._left)) > 1 and ahead > WORTH_PROCESSES:
                with _pool(min(processes, len(self._left))) as pool:
                    self.run_on(pool, partial(_solve_cell_up_to, cost=HEAVY_COST))
                processes = 1

    def _finish(self, number: int, cell: Cell) -> None:
        self.cells[number] = cell
        del self._left[number]
        self._report(0.0)

    def _report(self, of_present: float) -> None:
        self._progress((len(self.cells) + min(of_present, 0.99)) / self._count)


def _submitted(
    executor: Executor, solve: Callable[[CellJob], Cell | None], job: CellJob
) -> Future[Cell | None]:
    try:
        return executor.submit(solve, job)
    except BrokenExecutor as error:
        failed: Future[Cell | None] = Future()
        failed.set_exception(error)
        return failed


def _result(future: Future[Cell | None]) -> Cell | None:
    try:
        return future.result()
    except Exception as error:  # Each executor has its own errors for a lost worker.
        return Cell(problem=f"its worker failed ({type(error).__name__}: {str(error)[:200]})")


class _Pool(ProcessPoolExecutor):
    """Its workers never see Ctrl-C, even while they start: `submit` starts them with the signal blocked."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(fn, *args, **kwargs)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(fn, *args, **kwargs)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _pool(processes: int) -> Iterator[Executor]:
    """Worker processes that end at once, in mid-job, if this one is interrupted or killed."""
    context = multiprocessing.get_context("spawn")
    far_end, lifeline = context.Pipe(duplex=False)
    most = min(processes, 61) if os.name == "nt" else processes  # Windows allows no more.
    pool = _Pool(most, context, _start_worker, (far_end,))
    try:
        yield pool
        pool.shutdown()
    finally:
        lifeline.close()
        pool.shutdown(cancel_futures=True)
        far_end.close()


def _start_worker(lifeline: Any) -> None:
    def end_with_it() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()
