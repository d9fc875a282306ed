"""A war of attrition on a graph.

A position is a node and two counters, one for each player. Both pick one of three actions at once, and
the pair decides who wins the turn. The winner takes one of their action's options: it leads to a node
and takes a random amount off the counters. If nobody wins, nothing changes. A player whose counter
runs out has lost. Then come the shots: each is a further loss that one player may take or pass up.
Last, the game may stop, and is then scored by the node and the counters.

Scores are the row player's, from 0 to 1.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.matrix.three import Matrix, Triple

ACTIONS = 3
PICKS = 2 * ACTIONS
"""Each node has one list of options for each of the row player's actions, then the column player's."""


class Loss(NamedTuple):
    """A joint distribution of what comes off the two counters."""

    taken: Sequence[Sequence[int]]
    """For each outcome, what comes off the row player's counter and off the column player's."""
    chance: Sequence[float]
    both_out: float
    """The score if both counters run out at once."""


class Graph(NamedTuple):
    """The game as flat arrays. Nodes past `len(pattern)` are final: the game stops on reaching one.

    Any node order is correct. Solving is fastest when options that may take nothing off the counters
    lead to nearby or earlier nodes.
    """

    pattern: Ints
    """For each node that is not final, its index into `wins` and `real`."""
    wins: Floats
    """[pattern, player, row action, column action]: the chance that the player wins the turn."""
    real: Floats
    """[pattern, player, action]: 1, or 0 for a copy of the first action standing in for a missing one."""
    first_option: Ints
    """Options `first_option[PICKS * node + pick]` up to the next entry belong to that pick; never none."""
    target: Ints
    """Each option's next node."""
    loss: Ints
    """Each option's index into `first_outcome` and `both_out`."""
    first_outcome: Ints
    taken: Ints
    """[outcome, player]: how much comes off that counter."""
    chance: Floats
    both_out: Floats
    settlement: Floats
    """[node]: (c, r, k), for a score of c + r * row counter + k * column counter if the game stops."""
    shots: Ints = np.zeros((0, 2), np.int32)
    """[shot]: its loss, and the player who chooses. They follow, in order, each turn that ends on a node
    that is not final. There are at most 16, and their losses are the last, each used for nothing else."""


class Horizon(NamedTuple):
    """How much of a game to solve, and how it ends when both counters hold out."""

    row: int
    column: int
    """The highest value of each counter."""
    stop: float
    """The chance of stopping after each turn. Must be above 0 if there is no limit on turns."""
    turns: int = 0
    """The most turns that are left; 0 for no limit."""


def pack_losses(losses: Sequence[Loss]) -> tuple[Ints, Ints, Floats, Floats]:
    """`first_outcome`, `taken`, `chance` and `both_out` of a `Graph`."""
    return (
        np.cumsum([0, *(len(loss.chance) for loss in losses)], dtype=np.int32),
        np.array([taken for loss in losses for taken in loss.taken], np.int32),
        np.array([chance for loss in losses for chance in loss.chance], np.float64),
        np.array([loss.both_out for loss in losses], np.float64),
    )


def loss_at(graph: Graph, index: int) -> Loss:
    first, end = graph.first_outcome[index], graph.first_outcome[index + 1]
    taken: Any = graph.taken[first:end]
    chance: Any = graph.chance[first:end]
    return Loss(taken, chance, graph.both_out[index])


def run_out_score(row: int, column: int, both_out: float) -> float:
    """The score when at least one counter is at or below 0."""
    if row <= 0 and column <= 0:
        return both_out
    return 0.0 if row <= 0 else 1.0


def relative_payoffs(wins: Floats, pattern: int, rows: Triple, columns: Triple, own: float) -> Matrix:
    """A node's payoff matrix less `own`, the score when nobody wins the turn.

    `rows` and `columns` are what winning with each action is worth, to the row player in both cases.
    """
    against = columns[0] - own, columns[1] - own, columns[2] - own
    return (
        relative_row(wins, pattern, 0, rows[0] - own, against),
        relative_row(wins, pattern, 1, rows[1] - own, against),
        relative_row(wins, pattern, 2, rows[2] - own, against),
    )


def relative_row(wins: Floats, pattern: int, row: int, won: float, lost: Triple) -> Triple:
    return (
        wins[pattern, 0, row, 0] * won + wins[pattern, 1, row, 0] * lost[0],
        wins[pattern, 0, row, 1] * won + wins[pattern, 1, row, 1] * lost[1],
        wins[pattern, 0, row, 2] * won + wins[pattern, 1, row, 2] * lost[2],
    )
