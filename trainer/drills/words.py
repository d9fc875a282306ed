"""An exchange in the fight's own words, for a player who knows dice and not payoffs."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.wording import Unit, capital, how_much, listed

_SURE = 0.999
_MOST_MOVES = 6


class Teller(Protocol):
    """What a fight can add to its decisions. Either may say nothing."""

    def then(self, state: Any, side: Side, action: int, *, anywhere: bool = False) -> str:
        """The best use of a win with this action."""

    def tie_ground(self, state: Any, action: int, side: Side) -> str:
        """Why `side` wins when both pick its action: "on Strength"."""


def chances(decision: Decision, side: Side) -> tuple[Floats, Floats] | None:
    """Of winning and of losing the exchange, with a row for each action of `side`; None if unknown."""
    if decision.wins is None:
        return None
    wins = decision.wins.transpose(0, 2, 1) if side else decision.wins
    return wins[side], wins[side.other]


def stakes(decision: Decision, side: Side, state: Any, teller: Teller | None) -> tuple[tuple[str, str], ...]:
    """What beats what, who wins each tie, and what each side's wins do. Nothing if a table is shorter."""
    if max(decision.payoffs.shape) > _MOST_MOVES:
        return ()
    own, theirs = decision.labelled(side), decision.labelled(side.other)
    if (known := chances(decision, side)) is None:
        return _by_reply(own, theirs, decision.scores(side))
    won, lost = known
    ahead = [(own[i], theirs[j]) for i, j in np.argwhere(won > _SURE)]
    behind = [(theirs[j], own[i]) for i, j in np.argwhere(lost > _SURE)]
    rings = {"Moves": ahead + behind} if set(own) & set(theirs) else {"Yours": ahead, "Theirs": behind}
    ties: dict[str, list[str]] = {}
    for i, j in ((i, theirs.index(action)) for i, action in enumerate(own) if action in theirs):
        owner = "you win" if won[i, j] > _SURE else "they win" if lost[i, j] > _SURE else ""
        ground = owner and teller and teller.tie_ground(state, *((i, side) if won[i, j] else (j, side.other)))
        tied = f"{own[i]} ({ground})" if ground else own[i]
        ties.setdefault(owner or ("a coin settles" if won[i, j] else "nobody wins"), []).append(tied)
    lines = {
        **{
            label: ", ".join(f"{a} beats {b}" for a, b in dict.fromkeys(ring) if a != b)
            for label, ring in rings.items()
        },
        "Ties": "; ".join(f"{who} {listed(moves)}" for who, moves in ties.items())
        if len(ties) != 1
        else f"{next(iter(ties))} them",
    }
    for label, each in (("Your wins", side), ("Their wins", side.other)) if teller else ():
        deeds = (
            teller.then(state, each, i, anywhere=True) for i in range(len(decision.actions[each])) if teller
        )
        lines[label] = "; ".join(filter(None, deeds)).replace(" damage)", ")")
    return tuple((label, f"{capital(words)}.") for label, words in lines.items() if words)


def _by_reply(own: Sequence[str], theirs: Sequence[str], scores: Floats) -> tuple[tuple[str, str], ...]:
    """For a game in which nothing simply beats anything."""
    replies: dict[str, list[str]] = {}
    for reply, row in zip(theirs, scores.T, strict=True):
        gap = float(np.ptp(row))
        words = f"{capital(own[row.argmax()])} is best, and {own[row.argmin()]} {how_much(gap)} worse."
        replies.setdefault(words if gap > 1e-6 else "It is all one.", []).append(reply)
    return tuple((f"Against {listed(moves)}", words) for words, moves in replies.items())


def fares(decision: Decision, side: Side, action: int, opposing: Floats) -> str:
    """How often an action wins the exchange against a mix; empty if the game does not say."""
    if (known := chances(decision, side)) is None:
        return ""
    won, lost = (float(each[action] @ opposing) for each in known)
    if max(won, lost) > _SURE:
        return f"{decision.labelled(side)[action]} always {'wins' if won > lost else 'loses'}"
    wins = f"wins {won:.0%}" if won else "never wins"
    return f"{decision.labelled(side)[action]} {wins} and {f'loses {lost:.0%}' if lost else 'never loses'}"


def worse(cost: float, unit: Unit) -> str:
    """A sentence on what an answer gives away."""
    if unit is Unit.POINTS:
        return f"Yours costs {unit.amount(cost)}."
    return f"Yours is {how_much(cost)} worse."
