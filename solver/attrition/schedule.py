"""Sort a graph's options by how often they need evaluating, and into the order that reads memory best.

An option that surely takes something off a counter leads to positions that are already solved, so it is
evaluated once for each pair of counters. Only the others, the open options, take part in the iteration.
Options with the same loss and target share one lookup, and lookups with the same loss are made together,
in the order of their targets, so that the table is read in long, even strides.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solver.arrays import Floats, Ints
from solver.attrition.game import PICKS, Graph, Horizon
from solver.attrition.table import LANES

Indices = NDArray[np.uint32]
"""Unsigned, so that kernels need not check for negative indices."""

_LEAST_STAGE = 256
_LONGEST_BATCH = 256


class Schedule(NamedTuple):
    """Options are in lists by pick, like `Graph.first_option`. A slot is an offset into scratch space."""

    stages: Ints
    """[stage]: its first node, gamble and batch. No open option leads to a later stage."""
    first_lookup: Indices
    """By batch. A batch is lookups of one stage and one loss, few enough to stay in the fastest cache."""
    batch_loss: Indices
    lookup_target: Indices
    first_sure: Indices
    sure_slot: Indices
    """Where the option's lookup is, among those of its stage."""
    first_open: Indices
    open_slot: Indices
    """The target's slot if the option takes nothing off; else that of a gamble, after the nodes' slots."""
    gamble_target: Indices
    """Gambles are the open options that may or may not take something off, each kind once a stage."""
    gamble_slot: Indices
    gamble_stay: Floats
    """The chance that a gamble takes nothing off."""


def stay_chances(graph: Graph) -> Floats:
    """By loss: its chance of taking nothing off."""
    return np.add.reduceat(graph.chance * ~graph.taken.any(axis=1), graph.first_outcome[:-1])


def make_schedule(graph: Graph, horizon: Horizon) -> Schedule:
    nodes, live = len(graph.settlement), len(graph.pattern)
    harmless = ~graph.taken.any(axis=1)
    stay = stay_chances(graph)
    never_harms = np.logical_and.reduceat(harmless, graph.first_outcome[:-1])
    # With a limit on turns even a harmless option leads to solved positions: those with a turn fewer.
    is_open = ((stay > 0) & (horizon.turns == 0))[graph.loss]
    opened, sure = np.flatnonzero(is_open), np.flatnonzero(~is_open)
    first_open = np.searchsorted(opened, graph.first_option)
    slot = graph.target[opened]
    starts = _stage_starts(np.where(slot < live, slot, 0), first_open[::PICKS])
    is_gamble = ~never_harms[graph.loss[opened]]
    gambles = opened[is_gamble]
    first_of_stage = graph.first_option[starts * PICKS]
    _, distinct, which = np.unique(_keys(graph, gambles, first_of_stage), True, True)
    first_gambles = np.searchsorted(np.sort(gambles[distinct]), first_of_stage)
    gambles, slot[is_gamble] = gambles[distinct], nodes + which
    lookups = _Lookups.of(graph, np.concatenate([sure, gambles]), first_of_stage)
    return Schedule(
        stages=np.stack([starts, first_gambles, lookups.first_batch], axis=1).astype(np.int32),
        first_lookup=_indices(lookups.first_lookup),
        batch_loss=_indices(lookups.batch_loss),
        lookup_target=_indices(lookups.target),
        first_sure=_indices(graph.first_option - first_open),
        sure_slot=_indices(lookups.slot[: len(sure)]),
        first_open=_indices(first_open),
        open_slot=_indices(slot * LANES),
        gamble_target=_indices(graph.target[gambles]),
        gamble_slot=_indices(lookups.slot[len(sure) :]),
        gamble_stay=stay[graph.loss[gambles]],
    )


class _Lookups(NamedTuple):
    first_batch: NDArray[np.intp]
    first_lookup: NDArray[np.intp]
    batch_loss: NDArray[np.intp]
    target: NDArray[np.intp]
    slot: NDArray[np.intp]

    @classmethod
    def of(cls, graph: Graph, options: NDArray[np.intp], first_of_stage: Ints) -> "_Lookups":
        nodes, losses = len(graph.settlement), len(graph.both_out)
        keys, lookup = np.unique(_keys(graph, options, first_of_stage), return_inverse=True)
        group, target = np.divmod(keys, nodes)
        place = np.arange(len(keys)) - np.searchsorted(group, group)
        first = np.flatnonzero(place % _LONGEST_BATCH == 0)
        stages = np.arange(len(first_of_stage)) * losses
        slot = ((np.arange(len(keys)) - np.searchsorted(group, stages)[group // losses]) * LANES)[lookup]
        return cls(
            np.searchsorted(group[first], stages),
            np.append(first, len(keys)),
            group[first] % losses,
            target,
            slot,
        )


def _keys(graph: Graph, options: NDArray[np.intp], first_of_stage: Ints) -> NDArray[np.intp]:
    """Numbers that sort options by stage, loss and target, and are equal where all three are."""
    stage = np.searchsorted(first_of_stage, options, side="right") - 1
    group: NDArray[np.intp] = stage * len(graph.both_out) + graph.loss[options]
    return group * len(graph.settlement) + graph.target[options]


def _stage_starts(target: Ints, first_of_node: NDArray[np.intp]) -> NDArray[np.intp]:
    """Nodes that no open option of an earlier node reaches or passes, not too close together; and the end."""
    furthest = np.concatenate([[-1], np.maximum.accumulate(target)])[first_of_node]
    cuts = np.flatnonzero(furthest < np.arange(len(first_of_node)))
    return np.append(cuts[:-1][np.diff(cuts[:-1] // _LEAST_STAGE, prepend=-1) > 0], cuts[-1])


def _indices(values: ArrayLike) -> Indices:
    return np.asarray(values).astype(np.uint32)
