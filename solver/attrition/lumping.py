"""Merge the nodes that behave alike: those that no sequence of turns can tell apart.

Nodes start in classes by their pattern and settlement. A class is split wherever its members' picks offer
different sets of a loss and a class to go to, until nothing splits. Sets are compared by 64-bit hashes.
"""

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Ints
from solver.attrition.game import PICKS, Graph, loss_at

_WORTH_IT = 0.8
"""Classes only ever split, so the search ends once there are this many for each node."""

Numbers = NDArray[np.int64]


def merged(graph: Graph, turns: int) -> tuple[Graph, Ints]:
    """A game with the same values for up to `turns` turns (0 for any number), and each node's place in it."""
    nodes, live = len(graph.settlement), len(graph.pattern)
    pick = np.repeat(np.arange(live * PICKS), np.diff(graph.first_option))
    losses = len(graph.both_out)
    offer = (pick * losses + _same_losses(graph)[graph.loss]) * nodes
    pattern = np.append(graph.pattern, -1 - np.arange(nodes - live))
    first, classes = _numbered(np.c_[pattern, graph.settlement])
    for _ in range(turns or nodes):
        offers = np.sort(offer + classes[graph.target])
        offers = offers[np.diff(offers, prepend=-1) > 0]
        node, within = np.divmod(offers, PICKS * losses * nodes)
        hashes = _scrambled(classes - nodes)
        hashes[:live] += np.add.reduceat(_scrambled(within), np.searchsorted(node, np.arange(live)))
        before, (first, classes) = len(first), _numbered(hashes)
        if len(first) > _WORTH_IT * nodes:
            return graph, np.arange(nodes, dtype=np.int32)
        if len(first) == before:
            break
    kept = np.flatnonzero((first[classes] == np.arange(nodes))[pick // PICKS])
    kept = kept[_numbered(offer[kept] + classes[graph.target[kept]])[0]]
    starts = np.flatnonzero(np.diff(pick[kept], prepend=-1, append=-1))
    return graph._replace(
        pattern=graph.pattern[first[first < live]],
        first_option=starts.astype(np.int32),
        target=classes[graph.target[kept]].astype(np.int32),
        loss=graph.loss[kept],
        settlement=graph.settlement[first],
    ), classes.astype(np.int32)


def _same_losses(graph: Graph) -> Numbers:
    """For each loss, the first that is equal to it."""
    seen: dict[tuple[bytes, ...], int] = {}
    keys = (
        tuple(np.asarray(part).tobytes() for part in loss_at(graph, i)) for i in range(len(graph.both_out))
    )
    return np.array([seen.setdefault(key, i) for i, key in enumerate(keys)], np.int64)


def _numbered(keys: NDArray[np.generic]) -> tuple[Numbers, Numbers]:
    """Number distinct keys as they first appear: where that is, and every key's number."""
    _, first, which = np.unique(
        keys, return_index=True, return_inverse=True, axis=0 if keys.ndim > 1 else None
    )
    return np.sort(first), np.argsort(np.argsort(first))[which.ravel()]


def _scrambled(numbers: Numbers) -> NDArray[np.uint64]:
    """The output function of SplitMix64."""
    bits: NDArray[np.uint64] = numbers.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits
