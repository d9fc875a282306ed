"""The hot loop: solve every node at eight pairs of counters at once.

A block is the pairs (row + l, column - l) for each lane l. Its nodes are iterated in place, stage by
stage, from a guess made of solved neighbours (Shapley, "Stochastic games", 1953). The iteration proves
nothing. The proof is a last pass that changes nothing and brackets each matrix's value between what a
row mix guarantees and what a column mix concedes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import solver.attrition.callable  # noqa: F401  # noqa: F401
from solver.arrays import Floats
from solver.attrition.game import PICKS, Graph, Horizon, relative_payoffs, run_out_score
from solver.attrition.lanes import Lanes, lane, load, spread, store
from solver.attrition.schedule import Schedule, stay_chances
from solver.attrition.table import LANES, ShotLayers, locate, locate_recent
from solver.jit import kernel, shared
from solver.matrix import three

unsigned: Callable[[int], int] = np.uint32  # type: ignore[assignment]
"""An index of this type spares numba its check for negative ones."""


class Work(NamedTuple):
    """One thread's scratch space. Arrays of floats hold lanes."""

    values: Floats
    """By slot: the nodes, then the gambles."""
    best_sure: Floats
    """By pick: the best of its sure options."""
    found: Floats
    """The present stage's lookups. A gamble's leaves out its chance of taking nothing off."""
    run_out: Floats
    """By loss: what it is worth through a counter running out."""
    weight: Floats
    """By outcome: its chance, in the lanes where both counters hold out."""
    reads: NDArray[np.int64]
    """[outcome]: where it finds node 0 in the table, and the step to the next node."""
    last_read: NDArray[np.int64]
    """By loss: the end of its outcomes, after leaving out those that no lane survives."""
    block: Floats
    """For this block: which lanes are in use, their row counters and their column counters."""
    if_fired: Floats
    """[shot, node]: what firing is worth, less its chance of taking nothing off."""
    after_shot: Floats
    """[shot, node]: the score once that shot has been fired or passed up."""
    shot_stay: Floats
    """By shot, and not in lanes: its chance of taking nothing off."""


def new_work(graph: Graph, schedule: Schedule) -> Work:
    def lanes(count: int) -> Floats:
        raw = np.zeros((count + 1) * LANES)
        return raw[-raw.ctypes.data % 64 // 8 :][: count * LANES]  # On a cache line.

    gambles, losses, outcomes = len(schedule.gamble_stay), len(graph.both_out), len(graph.chance)
    return Work(
        lanes(len(graph.settlement) + gambles),
        lanes(len(graph.pattern) * PICKS),
        lanes(int(np.diff(schedule.first_lookup[schedule.stages[:, 2]]).max())),
        lanes(losses),
        lanes(outcomes),
        np.zeros((outcomes, 2), np.int64),
        np.zeros(losses, np.int64),
        lanes(3),
        lanes(len(graph.shots) * len(graph.settlement)),
        lanes(len(graph.shots) * len(graph.settlement)),
        stay_chances(graph)[graph.shots[:, 0]],
    )


@kernel
def solve_blocks(
    graph: Graph, schedule: Schedule, horizon: Horizon, table: Floats, recent: ShotLayers, work: Work,
    turns: int, row: int, columns: tuple[int, int], allowed: float,
) -> float:  # fmt: skip
    """Solve the blocks at `row` for a range of columns, and return their largest residual."""
    worst = 0.0
    for column in range(columns[0], columns[1]):
        low, high = max(0, column - horizon.column), min(LANES, column, horizon.row - row + 1)
        _aim(graph, horizon, recent.depth, work, max(turns - 1, 0), row, column, low, high)
        _guess(graph, horizon, table, work, turns, row, column)
        _look_up_shots(graph, recent, work)
        if turns > 0 or horizon.turns == 0:
            for stage in range(len(schedule.stages) - 1):
                _look_up(graph, schedule, table, work, stage)
                _choose_sure(schedule, work, stage)
                worst = max(worst, _converge(graph, schedule, horizon, work, stage, allowed))
        else:
            for node in range(len(graph.pattern)):
                store(
                    work.values,
                    node * LANES,
                    _through_shots(graph, work, node, load(work.values, node * LANES)),
                )
        start, step = locate(horizon, len(graph.settlement), turns, row, column)
        _write(table, work.values, len(graph.settlement), start, step, low, high)
        _keep_shots(graph, horizon, recent, work, (start, step), row, column, low, high)
    return worst


@shared
def _aim(
    graph: Graph,
    horizon: Horizon,
    depth: int,
    work: Work,
    turns: int,
    row: int,
    column: int,
    low: int,
    high: int,
) -> None:
    """Work out where each loss leads from this block. Unused lanes get zeros throughout."""
    for at in range(LANES):
        used = 1.0 if low <= at < high else 0.0
        work.block[at] = used
        work.block[LANES + at] = used * (row + at)
        work.block[2 * LANES + at] = used * (column - at)
    for loss in range(len(graph.both_out)):
        store(work.run_out, loss * LANES, spread(0.0))
        read, shot = int(graph.first_outcome[loss]), loss - len(graph.both_out) + len(graph.shots)
        for outcome in range(graph.first_outcome[loss], graph.first_outcome[loss + 1]):
            left, right = row - graph.taken[outcome, 0], column - graph.taken[outcome, 1]
            if left == row and right == column and (horizon.turns == 0 or shot >= 0):
                continue  # It stays in this block, and is the iteration's business.
            chance, survives = graph.chance[outcome], False
            store(work.weight, read * LANES, spread(0.0))
            for at in range(low, high):
                if left + at > 0 and right - at > 0:
                    work.weight[read * LANES + at] = chance
                    survives = True
                else:
                    score = run_out_score(left + at, right - at, graph.both_out[loss])
                    work.run_out[loss * LANES + at] += chance * score
            if survives:
                if shot >= 0:
                    start, step = locate_recent(horizon, len(graph.settlement), depth, shot, left, right)
                else:
                    start, step = locate(horizon, len(graph.settlement), turns, left, right)
                work.reads[read, 0] = start
                work.reads[read, 1] = step
                read += 1
        work.last_read[loss] = read


@shared
def _settlement(settlement: Floats, block: Floats, node: int) -> Lanes:
    used, row, column = load(block, 0), load(block, LANES), load(block, 2 * LANES)
    return settlement[node, 0] * used + settlement[node, 1] * row + settlement[node, 2] * column


@shared
def _guess(
    graph: Graph, horizon: Horizon, table: Floats, work: Work, turns: int, row: int, column: int
) -> None:
    """Start each node from its settlement, or better, from the plane through its three solved neighbours.

    With a limit on turns this is no guess: it is the node's score with a turn fewer.
    """
    nodes = len(graph.settlement)
    for node in range(nodes):
        store(work.values, node * LANES, _settlement(graph.settlement, work.block, node))
    used = load(work.block, 0)
    if turns > 0:
        start, step = locate(horizon, nodes, turns - 1, row, column)
        for node in range(len(graph.pattern)):
            store(work.values, node * LANES, used * load(table, start + node * step))
    if horizon.turns > 0 or row + column < 4:
        return
    above = min(load(work.block, LANES), load(work.block, 2 * LANES)) - 1.0
    inside = max(min(above, used), 0.0)
    near, near_step = locate(horizon, nodes, 0, row - 1, column)
    far, far_step = locate(horizon, nodes, 0, row - 1, column - 1)
    for node in range(len(graph.pattern)):
        beside = near + node * near_step
        plane = load(table, beside) + load(table, beside + 1) - load(table, far + node * far_step)
        plain = load(work.values, node * LANES)
        store(work.values, node * LANES, plain + inside * (min(max(plane, 0.0), 1.0) - plain))


@shared
def _look_up(graph: Graph, schedule: Schedule, table: Floats, work: Work, stage: int) -> None:
    """Work out what each of a stage's lookups is worth, from the solved part of the table."""
    base = schedule.first_lookup[schedule.stages[stage, 2]]
    for batch in range(schedule.stages[stage, 2], schedule.stages[stage + 1, 2]):
        loss, first, end = (
            schedule.batch_loss[batch],
            schedule.first_lookup[batch],
            schedule.first_lookup[batch + 1],
        )
        for lookup in range(first, end):
            store(work.found, (lookup - base) * LANES, load(work.run_out, loss * LANES))
        for read in range(graph.first_outcome[loss], work.last_read[loss]):
            weight, start, step = load(work.weight, read * LANES), work.reads[read, 0], work.reads[read, 1]
            for lookup in range(first, end):
                slot, index = (lookup - base) * LANES, start + schedule.lookup_target[lookup] * step
                store(work.found, slot, load(work.found, slot) + weight * load(table, index))


@shared
def _choose_sure(schedule: Schedule, work: Work, stage: int) -> None:
    for pick in range(schedule.stages[stage, 0] * PICKS, schedule.stages[stage + 1, 0] * PICKS):
        highest, lowest = spread(0.0), spread(1.0)
        for option in range(schedule.first_sure[unsigned(pick)], schedule.first_sure[unsigned(pick + 1)]):
            worth = load(work.found, schedule.sure_slot[option])
            highest, lowest = max(highest, worth), min(lowest, worth)
        store(work.best_sure, pick * LANES, highest if unsigned(pick) % unsigned(PICKS) < 3 else lowest)


@shared
def _highest(schedule: Schedule, work: Work, pick: int) -> Lanes:
    best = load(work.best_sure, pick * LANES)
    for option in range(schedule.first_open[unsigned(pick)], schedule.first_open[unsigned(pick + 1)]):
        best = max(best, load(work.values, schedule.open_slot[option]))
    return best


@shared
def _lowest(schedule: Schedule, work: Work, pick: int) -> Lanes:
    best = load(work.best_sure, pick * LANES)
    for option in range(schedule.first_open[unsigned(pick)], schedule.first_open[unsigned(pick + 1)]):
        best = min(best, load(work.values, schedule.open_slot[option]))
    return best


@shared
def _matrix(graph: Graph, schedule: Schedule, work: Work, node: int, own: Lanes) -> three.Matrix:
    """The node's payoffs, less `own`, which is its present value and the payoff when nobody wins."""
    pick = node * PICKS
    rows = (
        _highest(schedule, work, pick),
        _highest(schedule, work, pick + 1),
        _highest(schedule, work, pick + 2),
    )
    columns = (
        _lowest(schedule, work, pick + 3),
        _lowest(schedule, work, pick + 4),
        _lowest(schedule, work, pick + 5),
    )
    return relative_payoffs(graph.wins, unsigned(graph.pattern[unsigned(node)]), rows, columns, own)


@shared
def _refresh_gambles(graph: Graph, schedule: Schedule, work: Work, stage: int) -> None:
    for gamble in range(schedule.stages[stage, 1], schedule.stages[stage + 1, 1]):
        stays = schedule.gamble_stay[gamble] * load(work.values, schedule.gamble_target[gamble] * LANES)
        store(
            work.values,
            (len(graph.settlement) + gamble) * LANES,
            stays + load(work.found, schedule.gamble_slot[gamble]),
        )


@shared
def _sweep(graph: Graph, schedule: Schedule, work: Work, stage: int, stop: float) -> float:
    """Update each node of a stage in place, and return the largest change."""
    change = spread(0.0)
    for node in range(schedule.stages[stage, 0], schedule.stages[stage + 1, 0]):
        own = load(work.values, node * LANES)
        played = three.value(_matrix(graph, schedule, work, node, own))
        step = (1.0 - stop) * played + stop * (_settlement(graph.settlement, work.block, node) - own)
        if len(graph.shots):
            step = _through_shots(graph, work, node, own + step) - own
        store(work.values, node * LANES, own + step)
        change = max(change, abs(step))
    return _largest(change, work.block)


@shared
def _prove(graph: Graph, schedule: Schedule, horizon: Horizon, work: Work, stage: int) -> float:
    """Bound how far each node of a stage is from one exact step of Shapley's iteration.

    With a limit on turns, that step is the whole solution, so it is taken first.
    """
    most, stop = spread(0.0), horizon.stop
    for node in range(schedule.stages[stage, 0], schedule.stages[stage + 1, 0]):
        own = load(work.values, node * LANES)
        payoffs = _matrix(graph, schedule, work, node, own)
        stopping = stop * (_settlement(graph.settlement, work.block, node) - own)
        least_step = stopping + (1.0 - stop) * three.value(payoffs)
        most_step = stopping - (1.0 - stop) * three.value(three.opposed(payoffs))
        if len(graph.shots):
            most = max(most, most_step - least_step)
            most_step = _through_shots(graph, work, node, own + most_step) - own
            least_step = _through_shots(graph, work, node, own + least_step) - own
        if horizon.turns > 0:
            store(work.values, node * LANES, own + least_step)
            most = max(most, most_step - least_step)
        else:
            most = max(most, max(most_step, -least_step))
    return _largest(most, work.block)


@shared
def _largest(lanes: Lanes, block: Floats) -> float:
    most = 0.0
    for at in range(LANES):
        most = max(most, lane(lanes, at) * block[at])
    return most


@shared
def _converge(
    graph: Graph, schedule: Schedule, horizon: Horizon, work: Work, stage: int, allowed: float
) -> float:
    """Sweep a stage until its residual is within `allowed`, and return the residual.

    In exact arithmetic the sweeps allowed would shrink any error by e to the 50th, so if they run out,
    rounding is what is left. The residual is true either way.
    """
    change, sweeps_left = np.inf, 0 if horizon.turns > 0 else int(50 / horizon.stop)
    while True:
        _refresh_gambles(graph, schedule, work, stage)
        if change <= allowed or sweeps_left == 0:
            residual = _prove(graph, schedule, horizon, work, stage)
            if residual <= allowed or sweeps_left == 0:
                return residual
        change, sweeps_left = _sweep(graph, schedule, work, stage, horizon.stop), sweeps_left - 1


@shared
def _look_up_shots(graph: Graph, recent: ShotLayers, work: Work) -> None:
    """Fill `work.if_fired`. Each shot's loss has been aimed at its own layer."""
    for shot in range(len(graph.shots)):
        loss, base = graph.shots[shot, 0], shot * len(graph.settlement) * LANES
        for node in range(len(graph.pattern)):
            worth = load(work.run_out, loss * LANES)
            for read in range(graph.first_outcome[loss], work.last_read[loss]):
                there = load(recent.scores, work.reads[read, 0] + node * work.reads[read, 1])
                worth = worth + load(work.weight, read * LANES) * there
            store(work.if_fired, base + node * LANES, worth)


@shared
def _through_shots(graph: Graph, work: Work, node: int, score: Lanes) -> Lanes:
    """A node's score before the shots, given its score after them all. It fills `work.after_shot`."""
    for shot in range(len(graph.shots) - 1, -1, -1):
        slot = (shot * len(graph.settlement) + node) * LANES
        store(work.after_shot, slot, score)
        fired = load(work.if_fired, slot) + work.shot_stay[shot] * score
        score = min(score, fired) if graph.shots[shot, 1] else max(score, fired)
    return score


@shared
def _keep_shots(
    graph: Graph, horizon: Horizon, recent: ShotLayers, work: Work,
    place: tuple[int, int], row: int, column: int, low: int, high: int,
) -> None:  # fmt: skip
    """Write a solved block's layers, and which shots to fire. `place` is where the block is in the table."""
    nodes, live = len(graph.settlement), len(graph.pattern)
    for shot in range(len(graph.shots)):
        base, sign = shot * nodes * LANES, 1.0 - 2.0 * graph.shots[shot, 1]
        start, step = locate_recent(horizon, nodes, recent.depth, shot, row, column)
        _write(recent.scores, work.after_shot[base:], live, start, step, low, high)
        passing = 1.0 - work.shot_stay[shot]
        for node in range(live):
            for at in range(low, high):
                slot = base + node * LANES + at
                gains = sign * (work.if_fired[slot] - passing * work.after_shot[slot]) > 0
                recent.fired[place[0] + node * place[1] + at] |= int(gains) << shot


@shared
def _write(table: Floats, values: Floats, nodes: int, start: int, step: int, low: int, high: int) -> None:
    """Copy each node's lanes from `low` up to `high` into a table."""
    for node in range(nodes):
        if high - low == LANES:
            store(table, start + node * step, load(values, node * LANES))
        else:
            for at in range(low, high):
                table[start + node * step + at] = values[node * LANES + at]
