"""Sort a graph's options by how often they need evaluating.

An option that surely takes something off a counter leads to positions that are already solved, so it is
evaluated once for each pair of counters. Only the others take part in the iteration.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats, Ints
from solver.stochastic.game import PICKS, Graph, Horizon
from solver.stochastic.table import LANES

Indices = NDArray[np.uint32]
"""Unsigned, so that kernels need not check for negative indices."""


class Plan(NamedTuple):
    """Options in lists by pick, like `Graph.first_option`. A slot is an offset into the working values."""

    first_sure: Indices
    sure_target: Indices
    sure_loss: Indices
    first_open: Indices
    open_slot: Indices
    """The target's slot if the option takes nothing off; else that of a gamble."""
    gamble_target: Indices
    """Gambles are the options that may or may not take something off. Their slots follow the nodes'."""
    gamble_loss: Indices
    gamble_stay: Floats
    """The chance that a gamble takes nothing off."""
    stages: Ints
    """[stage]: its first node and first gamble. No open option leads to a later stage."""


def make_plan(graph: Graph, horizon: Horizon) -> Plan:
    nodes, live = len(graph.settlement), len(graph.pattern)
    harmless = ~graph.taken.any(axis=1)
    stay = np.add.reduceat(graph.chance * harmless, graph.first_outcome[:-1])
    never_harms = np.logical_and.reduceat(harmless, graph.first_outcome[:-1])
    # With a limit on turns even a harmless option leads to solved positions: those with a turn fewer.
    is_open = ((stay > 0) & (horizon.turns == 0))[graph.loss]
    opened, sure = np.flatnonzero(is_open), np.flatnonzero(~is_open)
    first_open = np.searchsorted(opened, graph.first_option)
    target = graph.target[opened]
    gambles = np.flatnonzero(~never_harms[graph.loss[opened]])
    slot = target.copy()
    slot[gambles] = nodes + np.arange(len(gambles))
    starts = _stage_starts(np.where(target < live, target, 0), first_open[::PICKS])
    gamble_loss = graph.loss[opened[gambles]]
    return Plan(
        first_sure=(graph.first_option - first_open).astype(np.uint32),
        sure_target=graph.target[sure].view(np.uint32),
        sure_loss=graph.loss[sure].view(np.uint32),
        first_open=first_open.astype(np.uint32),
        open_slot=slot.view(np.uint32) * np.uint32(LANES),
        gamble_target=target[gambles].view(np.uint32),
        gamble_loss=gamble_loss.view(np.uint32),
        gamble_stay=stay[gamble_loss],
        stages=np.stack([starts, np.searchsorted(gambles, first_open[starts * PICKS])], 1).astype(np.int32),
    )


def _stage_starts(target: Ints, first_of_node: NDArray[np.intp]) -> NDArray[np.intp]:
    """Every node, and the end, that no option of an earlier node reaches or passes."""
    furthest = np.concatenate([[-1], np.maximum.accumulate(target)])[first_of_node]
    return np.flatnonzero(furthest < np.arange(len(first_of_node)))
