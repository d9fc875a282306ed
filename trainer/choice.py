"""One choice by a player, with all that is needed to judge it later."""

from dataclasses import dataclass
from typing import Any, NamedTuple, NotRequired, Self

import numpy as np
from typing_extensions import TypedDict  # pydantic refuses the one in Python 3.11.

from solver import Plan, Recommendation
from solver.arrays import Floats
from trainer.game import Decision, Side

_FIRST_RINGS = (("rock", "paper", "scissors"), ("punch", "dodge", "grab"))
"""In records without `wins`, each of these names beats the one before it."""


class Call(NamedTuple):
    """What a player says that the other side will throw."""

    action: str
    sure: float


class SavedChoice(TypedDict):
    """The history and saved tables hold this, so later releases must keep reading it."""

    actions: list[list[str]]
    payoffs: list[list[float]]
    error: float
    total: float
    situation: list[list[str]]
    prompt: str
    value: NotRequired[float]
    plans: NotRequired[list[list[list[float]]]]
    side: int
    own: int
    other: int
    winner: int | None
    position: str
    picture: str
    opposing: list[float] | None
    predicted: list[float] | None
    labels: NotRequired[dict[str, str]]
    wins: NotRequired[list[list[list[float]]] | None]
    tip: NotRequired[str]
    excused: NotRequired[bool]
    call: NotRequired[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Choice:
    """A decision as the player on `side` met it. `own` and `other` index each side's actions."""

    decision: Decision
    side: Side
    own: int
    other: int
    winner: Side | None = None
    position: str = ""
    """`Game.describe` of the state."""
    picture: str = ""
    """The state drawn in plain text, so that a mistake can be put to the player again."""
    opposing: Floats | None = None
    """The mix that the other side really drew from, if that is known."""
    predicted: Floats | None = None
    """The chances that a watcher gave the player's actions before seeing this one."""
    tip: str = ""
    """What gave the other side's mix away: "she had just lost, and then she nearly always grabs"."""
    excused: bool = False
    """Whether a rival's habit was there to be punished, so that being predictable was right."""
    call: Call | None = None

    @property
    def actions(self) -> tuple[str, ...]:
        return self.decision.actions[self.side]

    @property
    def action(self) -> str:
        return self.actions[self.own]

    @property
    def other_action(self) -> str:
        return self.decision.actions[self.side.other][self.other]

    @property
    def labels(self) -> tuple[str, str]:
        """What people call the player's action, and the other side's."""
        return self.decision.label(self.action), self.decision.label(self.other_action)

    @property
    def outcome(self) -> str:
        """How the exchange went for the player: "won", "lost" or "tied"."""
        return "tied" if self.winner is None else "won" if self.winner == self.side else "lost"

    def turned(self) -> "Choice":
        """The same exchange as the other side saw it."""
        seen = self.winner, self.position, self.picture
        return Choice(self.decision.seen_by(self.side.other), self.side.other, self.other, self.own, *seen)

    def dump(self) -> SavedChoice:
        decision = self.decision
        plans = map(decision.plan, Side)
        saved: SavedChoice = {
            "actions": [list(own) for own in decision.actions],
            "payoffs": decision.payoffs.tolist(),
            "error": float(decision.error),
            "total": float(decision.total),
            "situation": [list(own) for own in decision.situation],
            "prompt": decision.prompt,
            "value": float(decision.best.value),
            "plans": [[plan.mix.tolist(), plan.lowest.tolist(), plan.highest.tolist()] for plan in plans],
            "side": int(self.side),
            "own": int(self.own),
            "other": int(self.other),
            "winner": None if self.winner is None else int(self.winner),
            "position": self.position,
            "picture": self.picture,
            "opposing": None if self.opposing is None else self.opposing.tolist(),
            "predicted": None if self.predicted is None else self.predicted.tolist(),
            "labels": dict(decision.labels),
            "wins": None if decision.wins is None else decision.wins.tolist(),
        }
        if self.tip:
            saved["tip"], saved["excused"] = self.tip, self.excused
        if self.call:
            saved["call"] = self.call
        return saved

    @classmethod
    def load(cls, data: SavedChoice) -> Self:
        """The move that `dump` wrote. Other data raises `ValueError`, `TypeError` or `LookupError`."""
        actions, situation = _word_pair(data["actions"]), _word_pair(data["situation"])
        payoffs = _numbers(data["payoffs"], *map(len, actions))
        side = Side(data["side"])
        mine, theirs = len(actions[side]), len(actions[side.other])
        error, total = float(data["error"]), float(data["total"])
        wins = data["wins"] if "wins" in data else _wins_by_name(actions)
        decision = Decision(
            *(actions, payoffs, error, total, situation, str(data["prompt"])),
            labels=dict(data.get("labels", {})),
            wins=None if wins is None else _numbers(wins, 2, *payoffs.shape),
        )
        if "plans" in data:  # Solving thousands of past decisions again would take minutes in a large game.
            plans = (Plan(*_numbers(data["plans"][each], 3, len(actions[each]))) for each in Side)
            already_solved(decision, Recommendation(float(data["value"]), *plans))
        call = Call(str(data["call"][0]), float(data["call"][1])) if "call" in data else None
        if call and call.action not in actions[side.other]:
            raise ValueError("the call names no action")
        return cls(
            decision,
            side,
            range(mine).index(data["own"]),
            range(theirs).index(data["other"]),
            None if data["winner"] is None else Side(data["winner"]),
            str(data["position"]),
            str(data["picture"]),
            None if data["opposing"] is None else _numbers(data["opposing"], theirs),
            None if data["predicted"] is None else _numbers(data["predicted"], mine),
            str(data.get("tip", "")),
            bool(data.get("excused")),
            call,
        )


def already_solved(decision: Decision, best: Recommendation) -> Decision:
    """`decision`, spared the work of finding its `best`."""
    vars(decision)["best"] = best
    return decision


def _wins_by_name(actions: tuple[tuple[str, ...], tuple[str, ...]]) -> list[list[list[float]]] | None:
    rows, columns = ([name.casefold() for name in own] for own in actions)
    for ring in _FIRST_RINGS:
        if {*rows, *columns} <= set(ring):
            leads = [[(ring.index(a) - ring.index(b)) % 3 for b in columns] for a in rows]
            return [[[float(lead == won) for lead in row] for row in leads] for won in (1, 2)]
    return None


def _word_pair(data: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    a, b = data
    return tuple(map(str, a)), tuple(map(str, b))


def _numbers(data: Any, *shape: int) -> Floats:
    numbers = np.array(data, dtype=np.float64)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise ValueError("the numbers do not fit the actions")
    return numbers
