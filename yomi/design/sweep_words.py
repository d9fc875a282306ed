"""What a sweep shows, in sentences."""

from collections import Counter

import numpy as np

from yomi.core.scale import SMALL, Scale
from yomi.design.cells import Cell
from yomi.design.grid import PARTY, Grid

_MOST_NAMED = 4
_MOST_PROBLEMS = 8
_LEAP = 0.05
"""The least step that is pointed out, if it is also twice the usual one."""


def score_text(swept: Grid, cell: Cell) -> str:
    return "-" if cell.value is None else "~" * cell.approximate + Scale(swept.chances).show(cell.value)


def what_scores_are(swept: Grid) -> str:
    who = "each of the party" if swept.names[0] == PARTY else swept.names[0]
    if swept.chances:
        return f"The chance that {who} wins, with best play."
    return f"Scores for {who} with best play, from 0 (lost) to 1 (won). Not win chances."


def findings(swept: Grid) -> list[str]:
    """For each key, how far it moves the score; for each list of fighters, who does best and worst."""
    return [sentence for dimension in range(len(swept.axes)) if (sentence := _finding(swept, dimension))]


def caveats(swept: Grid) -> list[str]:
    """The cells that are approximate or missing, and what a roster lacked."""
    lines = []
    if any(cell.approximate for cell in swept.cells.values()):
        lines.append("~ Approximate: too large to solve exactly. See --exact.")
    places = _problems(swept)
    for problem, names in list(places.items())[:_MOST_PROBLEMS]:
        more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
        lines.append(f"Not solved ({'; '.join(names[:_MOST_NAMED] + more)}): {problem}")
    if len(places) > _MOST_PROBLEMS:
        lines.append("Others were not solved either; --csv and --json name them all.")
    return lines + [note for axis in swept.axes for note in axis.notes]


def _problems(swept: Grid) -> dict[str, list[str]]:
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


def _finding(swept: Grid, dimension: int) -> str:
    """Values are compared only on the cells that were solved for all of them."""
    axis, lines, show = swept.axes[dimension], swept.lines(dimension), Scale(swept.chances).show
    solved = np.flatnonzero(~np.isnan(lines).all(axis=1)).tolist()
    shared = lines[solved][:, ~np.isnan(lines[solved]).any(axis=0)]
    if len(solved) < 2 or not shared.size:
        return ""
    means, average = shared.mean(axis=1), " on average" * (shared.shape[1] > 1)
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
    return f"Best{f' for {swept.names[0]}' * (not axis.fighters)}{average}: {high}. Worst: {low}."
