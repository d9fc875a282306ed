"""A sweep as a spreadsheet, and as a heat map."""

import csv
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from yomi.core.scale import Scale
from yomi.core.text import spreadsheet_cell
from yomi.design.axes import Axis
from yomi.design.grid import Grid
from yomi.design.sweep_words import score_text, what_scores_are
from yomi.storage.plots import caption, figure

if TYPE_CHECKING:
    from matplotlib.axis import Axis as Ruler

_MOST_NUMBERED = (200, 20)
"""The most rows and columns whose cells have room for their scores."""
_MOST_TICKS = (200, 60)


def csv_text(swept: Grid) -> str:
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


def heat_map(swept: Grid, path: Path) -> None:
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
            if label := score_text(swept, cell) if numbered else "~" * cell.approximate:
                dark = cell.value is not None and abs(cell.value - 0.5) > 0.3
                plot.text(column, row, label, ha="center", va="center", color="white" if dark else "black")
        notes = [caption(what_scores_are(swept), 110)]
        notes += ["~ approximate."] * any(cell.approximate for cell in swept.cells.values())
        notes += ["Grey: not solved."] * bool(np.isnan(scores).any())
        drawn.supxlabel(" ".join(notes), fontsize="small")


def _mark(ruler: "Ruler", axis: Axis, most: int) -> None:
    ticks = range(0, len(axis.labels), -(-len(axis.labels) // most))
    ruler.set_ticks(ticks, [caption(axis.labels[i]) for i in ticks])
    ruler.set_label_text("" if axis.fighters else caption(axis.key))
