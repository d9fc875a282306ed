"""Solve a scenario for every combination of values of one or two keys."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from itertools import product
from math import prod
from os import PathLike
from pathlib import Path

from trainer.wording import capital
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Scenario
from yomi.design import export
from yomi.design.axes import Axis, read_axis, variant
from yomi.design.cells import Cell, Job
from yomi.design.grid import PARTY, ROSTER, Grid, Place
from yomi.design.running import Batch
from yomi.design.values import MAX_CELLS
from yomi.errors import InputError, TooLargeError

_STOPPED = Cell(problem="the sweep was stopped first")


class Sweep(Grid):
    """What `sweep` returns."""

    def to_csv(self) -> str:
        """A line for each cell, with its score and best play."""
        return export.csv_text(self)

    def plot(self, path: str | PathLike[str]) -> None:
        """Save a heat map as .png, .svg or .pdf."""
        export.heat_map(self, Path(path))


class Stopped(KeyboardInterrupt):
    """Ctrl-C during a sweep. `partial` has the cells that were finished."""

    def __init__(self, partial: Sweep) -> None:
        super().__init__()
        self.partial = partial


def sweep(
    scenario: Scenario,
    vary: Mapping[str, str | Iterable[object]],
    *,
    settings: Mapping[str, object] | None = None,
    executor: Executor | None = None,
    processes: int = 1,
    exact: bool = False,
    progress: Progress = silent,
) -> Sweep:
    """Solve `scenario` for each value of one dotted key, or each pair of values of two.

    Values are listed, or written as on the command line: {"a.str": range(10, 19), "b.punch": "d4..d8"}.
    `shift.south` and its like move both fighters. `a` and `b` take whole fighters: names, one-line
    fighters, or `Path`s of files to import; `settings` then apply to each of them.

    Cells go to `executor` if there is one. Otherwise they are solved here, on up to `processes` processes.
    A cell that is invalid or too large has a `problem`. If all are invalid, `InputError` is raised.
    """
    axes = _axes(scenario, vary)
    places = list(product(*(range(len(axis.labels)) for axis in axes)))
    made = list(_variants(scenario, axes, places, settings or {}))
    jobs = {i: Job(s.SYSTEM, s.data(), exact) for i, s in enumerate(made) if isinstance(s, Scenario)}
    if not jobs and isinstance(made[0], InputError):
        raise made[0]
    chances = all(each.score_is_chance for each in made if isinstance(each, Scenario))
    batch = Batch(jobs, progress)

    def gathered() -> Sweep:
        cells = {
            place: batch.cells.get(i, _STOPPED) if i in jobs else Cell(problem=str(made[i]))
            for i, place in enumerate(places)
        }
        return Sweep(*_title_and_names(scenario, axes), axes, cells, chances)

    try:
        if executor is None:
            batch.run_here(processes)
        else:
            batch.run_on(executor)
    except KeyboardInterrupt:
        raise Stopped(gathered()) from None
    return gathered()


def _axes(scenario: Scenario, vary: Mapping[str, str | Iterable[object]]) -> tuple[Axis, ...]:
    if not 1 <= len(vary) <= 2:
        raise InputError(f"A sweep varies one or two things, and this has {len(vary)}. Fix the others.")
    axes = tuple(read_axis(scenario, key, values) for key, values in vary.items())
    if len({axis.key for axis in axes}) < len(axes):
        raise InputError("is varied twice. List all its values once.", key=axes[0].key)
    if (count := prod(len(axis.labels) for axis in axes)) > MAX_CELLS:
        raise TooLargeError(
            f"The sweep has {count:,} cells, and the limit is {MAX_CELLS:,}. Try fewer values."
        )
    return axes


def _variants(
    scenario: Scenario, axes: Sequence[Axis], places: Iterable[Place], settings: Mapping[str, object]
) -> Iterator[Scenario | InputError]:
    for place in places:
        try:
            yield variant(scenario, {a.key: a.values[i] for a, i in zip(axes, place, strict=True)}, settings)
        except InputError as error:
            yield error


def _title_and_names(scenario: Scenario, axes: Sequence[Axis]) -> tuple[str, tuple[str, str]]:
    swapped = {
        axis.key: {"a": PARTY, "b": ROSTER}[axis.key] if axis.labels[1:] else axis.labels[0]
        for axis in axes
        if axis.fighters
    }
    names = swapped.get("a", scenario.names[0]), swapped.get("b", scenario.names[1])
    title = " against ".join(names) if swapped else scenario.heading
    return (capital(title) if names[0] == PARTY else title), names
