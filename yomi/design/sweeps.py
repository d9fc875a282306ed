"""A sweep: a scenario solved for every combination of values of one or two keys, and what that shows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from itertools import pairwise, product
from math import prod
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from solver.arrays import Floats
from trainer.wording import capital
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Scenario
from yomi.core.scale import SMALL, Scale
from yomi.core.text import spreadsheet_cell
from yomi.design.axes import MAX_CELLS, Axis, read_axis, variant
from yomi.design.cells import Batch, Cell, CellJob
from yomi.errors import InputError, TooLargeError
from yomi.storage.plots import caption, figure

if TYPE_CHECKING:
    from matplotlib.axis import Axis as Ruler

Place = tuple[int, ...]
"""A cell's index along each axis."""
_PARTY, _ROSTER = "the party", "the roster"

_STOPPED = Cell(problem="the sweep was stopped first")

_MOST_NAMED = 4
_MOST_PROBLEMS = 8
_LEAP = 0.05
"""The least step that is pointed out, if it is also twice the usual one."""

_MOST_NUMBERED = (200, 20)
"""The most rows and columns whose cells have room for their scores."""
_MOST_TICKS = (200, 60)


class AxisStep(NamedTuple):
    """From one value of a key to the next."""

    start: str
    end: str
    worth: float
    """The change in A's score, averaged over the other key's values."""


@dataclass(frozen=True)
class Sweep:
    """What `sweep` returns: its cells, and what each step along a key is worth."""

    title: str
    names: tuple[str, str]
    """What to call A and B. A side whose fighter varies is `PARTY` or `ROSTER`."""
    axes: tuple[Axis, ...]
    cells: Mapping[Place, Cell]
    """Row by row."""
    chances: bool = False
    """Whether each score is also a chance of winning."""

    @property
    def scores(self) -> Floats:
        """A's score, with a dimension for each key; NaN where a cell has a problem."""
        flat = [np.nan if cell.value is None else cell.value for cell in self.cells.values()]
        return np.array(flat).reshape([len(axis.labels) for axis in self.axes])

    def naming(self, place: Place) -> str:
        return ", ".join(axis.naming(index) for axis, index in zip(self.axes, place, strict=True))

    def lines(self, dimension: int) -> Floats:
        """`scores` with a row for each value of one key."""
        return np.moveaxis(self.scores, dimension, 0).reshape(len(self.axes[dimension].labels), -1)

    def steps(self, dimension: int) -> list[AxisStep]:
        """What each step along a key is worth, where both of its ends were solved."""
        axis = self.axes[dimension]
        changes = (line[~np.isnan(line)] for line in np.diff(self.lines(dimension), axis=0))
        return [
            AxisStep(start, end, float(known.mean()))
            for (start, end), known in zip(pairwise(axis.labels), changes, strict=True)
            if known.size and not axis.fighters
        ]

    def to_csv(self) -> str:
        """A line for each cell, with its score and best play."""
        return _csv_text(self)

    def plot(self, path: str | PathLike[str]) -> None:
        """Save a heat map as .png, .svg or .pdf."""
        _heat_map(self, Path(path))

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "axes": [
                {"key": axis.key, "values": list(axis.labels), "steps": [s._asdict() for s in self.steps(i)]}
                for i, axis in enumerate(self.axes)
            ],
            "cells": [
                {"at": {axis.key: axis.labels[i] for axis, i in zip(self.axes, place, strict=True)}}
                | asdict(cell)
                for place, cell in self.cells.items()
            ],
            "notes": [note for axis in self.axes for note in axis.notes],
        }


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
    jobs = {i: CellJob(s.SYSTEM, s.data(), exact) for i, s in enumerate(made) if isinstance(s, Scenario)}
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
        axis.key: {"a": _PARTY, "b": _ROSTER}[axis.key] if axis.labels[1:] else axis.labels[0]
        for axis in axes
        if axis.fighters
    }
    names = swapped.get("a", scenario.names[0]), swapped.get("b", scenario.names[1])
    title = " against ".join(names) if swapped else scenario.heading
    return (capital(title) if names[0] == _PARTY else title), names


# What a sweep shows, in sentences.


def score_text(swept: Sweep, cell: Cell) -> str:
    if cell.value is None:
        return "-"
    score = Scale(swept.chances).show(cell.value)
    return f"~{score}" if cell.approximate else score


def what_scores_are(swept: Sweep) -> str:
    who = "each of the party" if swept.names[0] == _PARTY else swept.names[0]
    if swept.chances:
        return f"The chance that {who} wins, with best play."
    return f"Scores for {who} with best play, from 0 (lost) to 1 (won). Not win chances."


def findings(swept: Sweep) -> list[str]:
    """For each key, how far it moves the score; for each list of fighters, who does best and worst."""
    return [sentence for dimension in range(len(swept.axes)) if (sentence := _finding(swept, dimension))]


def caveats(swept: Sweep) -> list[str]:
    """The cells that are approximate or missing, and what a roster lacked."""
    lines = []
    if any(cell.approximate for cell in swept.cells.values()):
        lines.append("~ Approximate: too large to solve exactly. See --exact.")
    places = _problems(swept)
    for problem, names in list(places.items())[:_MOST_PROBLEMS]:
        more = [f"{len(names) - _MOST_NAMED} more"] if len(names) > _MOST_NAMED else []
        lines.append(f"Not solved ({'; '.join(names[:_MOST_NAMED] + more)}): {problem}")
    if len(places) > _MOST_PROBLEMS:
        lines.append("Others were not solved either; --csv and --json name them all.")
    return lines + [note for axis in swept.axes for note in axis.notes]


def _problems(swept: Sweep) -> dict[str, list[str]]:
    """Where each problem is. A row or column that has it throughout is named once."""
    found: dict[str, set[tuple[int, ...]]] = {}
    for place, cell in swept.cells.items():
        if cell.problem:
            found.setdefault(cell.problem, set()).add(place)
    names: dict[str, list[str]] = {problem: [] for problem in found}
    for problem, places in found.items():
        for dimension, axis in enumerate(swept.axes):
            counts = Counter(place[dimension] for place in places)
            full = {i for i, count in counts.items() if count * len(axis.labels) == len(swept.cells)}
            names[problem] += map(axis.naming, sorted(full))
            places = {place for place in places if place[dimension] not in full}
        names[problem] += map(swept.naming, sorted(places))
    return names


def _finding(swept: Sweep, dimension: int) -> str:
    """Values are compared only on the cells that were solved for all of them."""
    axis, lines, show = swept.axes[dimension], swept.lines(dimension), Scale(swept.chances).show
    solved = np.flatnonzero(~np.isnan(lines).all(axis=1)).tolist()
    shared = lines[solved][:, ~np.isnan(lines[solved]).any(axis=0)]
    if len(solved) < 2 or not shared.size:
        return ""
    means = shared.mean(axis=1)
    average = " on average" if shared.shape[1] > 1 else ""
    if np.ptp(means) < SMALL or show(means.min()) == show(means.max()):
        return "" if axis.fighters else f"{axis.key} makes almost no difference{average}."
    steps = np.diff(means) * np.sign(means[-1] - means[0])
    if not axis.fighters and steps.min() > -SMALL and np.ptp(means) - steps.sum() < SMALL:
        labels, k = [axis.labels[i] for i in solved], int(steps.argmax())
        leap = f" The largest step is from {labels[k]} to {labels[k + 1]}."
        return (
            f"{axis.key} from {labels[0]} to {labels[-1]} takes {swept.names[0]} "
            f"from {show(means[0])} to {show(means[-1])}{average}."
        ) + (leap if steps[k] > max(2 * steps.mean(), _LEAP) else "")
    high, low = (f"{axis.naming(solved[i])} ({show(means[i])})" for i in (means.argmax(), means.argmin()))
    if axis.key == "b":
        return f"Hardest opponent{average}: {low}. Easiest: {high}."
    best = "Best" if axis.fighters else f"Best for {swept.names[0]}"
    return f"{best}{average}: {high}. Worst: {low}."


# A sweep as a spreadsheet, and as a heat map.


def _csv_text(swept: Sweep) -> str:
    cells = swept.cells
    actions = list(
        dict.fromkeys(
            (side, action) for side in "ab" for c in cells.values() for action in c.mix.get(side, ())
        )
    )
    stream = io.StringIO()
    writer = csv.writer(stream)
    keys = (spreadsheet_cell(axis.key) for axis in swept.axes)
    shares = (spreadsheet_cell(f"{side} plays {action}") for side, action in actions)
    writer.writerow([*keys, "score", "approximate", *shares, "problem"])
    for place, cell in cells.items():
        writer.writerow(
            [
                *(_label_cell(axis.labels[i]) for axis, i in zip(swept.axes, place, strict=True)),
                _number(cell.value),
                str(cell.approximate).lower(),
                *(_number(cell.mix.get(side, {}).get(action)) for side, action in actions),
                spreadsheet_cell(cell.problem),
            ]
        )
    return stream.getvalue()


def _label_cell(label: str) -> str:
    """A negative number stays a number."""
    return label if re.fullmatch(r"-\d+(\.\d+)?", label, re.ASCII) else spreadsheet_cell(label)


def _number(number: float | None) -> str:
    return "" if number is None else f"{number:.6f}"


def _heat_map(swept: Sweep, path: Path) -> None:
    """The first key runs down and the second across, as in the table."""
    from matplotlib.ticker import PercentFormatter

    scores = swept.lines(0)
    rows, columns = scores.shape
    size = float(np.clip(3.5 + 0.65 * columns, 6.5, 16)), float(np.clip(2 + 0.32 * rows, 3.5, 50))
    with figure(path, size) as drawn:
        plot = drawn.subplots()
        plot.set_facecolor("0.7")
        image = plot.imshow(scores, cmap="RdBu", vmin=0, vmax=1, aspect="auto", interpolation="nearest")
        ticks = PercentFormatter(1) if swept.chances else None
        drawn.colorbar(image, format=ticks, label=Scale(swept.chances).noun)
        drawn.suptitle(caption(swept.title, 60))
        _mark(plot.yaxis, swept.axes[0], _MOST_TICKS[0])
        plot.set_xticks([])
        if swept.axes[1:]:
            _mark(plot.xaxis, swept.axes[1], _MOST_TICKS[1])
            if max(map(len, swept.axes[1].labels)) > 7 or columns > _MOST_NUMBERED[1]:
                plot.tick_params(axis="x", labelrotation=90)
        numbered = rows <= _MOST_NUMBERED[0] and columns <= _MOST_NUMBERED[1]
        for (row, column), cell in zip(np.ndindex(rows, columns), swept.cells.values(), strict=True):
            mark = "~" if cell.approximate else ""
            if label := score_text(swept, cell) if numbered else mark:
                dark = cell.value is not None and abs(cell.value - 0.5) > 0.3
                plot.text(column, row, label, ha="center", va="center", color="white" if dark else "black")
        notes = [caption(what_scores_are(swept), 110)]
        if any(cell.approximate for cell in swept.cells.values()):
            notes.append("~ approximate.")
        if np.isnan(scores).any():
            notes.append("Grey: not solved.")
        drawn.supxlabel(" ".join(notes), fontsize="small")


def _mark(ruler: "Ruler", axis: Axis, most: int) -> None:
    ticks = range(0, len(axis.labels), -(-len(axis.labels) // most))
    ruler.set_ticks(ticks, [caption(axis.labels[i]) for i in ticks])
    ruler.set_label_text("" if axis.fighters else caption(axis.key))
