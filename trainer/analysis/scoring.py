"""Three scores that are not luck, and the split of a result into what caused it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from trainer.choice import Call, Choice
from trainer.game import Decision, Side

_ROUNDING = 1e-9


def sound(decision: Decision, side: Side) -> NDArray[np.bool_]:
    """Which of a side's actions appear in some optimal mix."""
    return decision.plan(side).highest > _ROUNDING


def expected(decision: Decision, side: Side) -> Floats:
    """What each action scores against the other side's recommended mix."""
    return decision.scores(side) @ decision.plan(side.other).mix


def costs(decision: Decision, side: Side) -> Floats:
    """Each action's regret against the recommended opposing mix; zero where rounding could explain it."""
    gains = expected(decision, side)
    regrets = gains.max() - gains
    noise = 2 * decision.error + _ROUNDING * float(np.ptp(decision.payoffs))
    return np.where(sound(decision, side) | (regrets <= noise), 0.0, regrets)


class _Totals:
    """Figures that add, field by field."""

    def __add__(self, other: Self) -> Self:
        return type(self)(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    @classmethod
    def total(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(sum, zip(*(vars(each).values() for each in parts), strict=True)))


@dataclass(frozen=True)
class Scores(_Totals):
    """Totals over any run of a player's moves."""

    choices: int = 0
    exchanges: int = 0
    """The choices that were secret."""
    mistakes: int = 0
    cost: float = 0.0
    """The expected score that the mistakes gave away."""
    watched: int = 0
    """The exchanges that a watcher tried to predict: those with a sound move and a sound alternative."""
    called: float = 0.0
    """How many of them it named."""
    allowed: float = 0.0
    """How many it could expect to name, at most, against best play."""
    log_odds: float = 0.0
    """The sum over them of log(predicted chance / highest share in any optimal mix)."""
    reading: float = 0.0
    """Expected score gained, over the recommended mix, against the mixes the opponent really used."""
    on_offer: float = 0.0
    """What the best replies to those mixes would have gained."""
    punished: float = 0.0
    """As `reading`, where something was on offer, but counted in `edges`."""
    punishable: float = 0.0
    """The most that `punished` could have been."""
    variance: float = 0.0
    """The variance of `punished` for a player who draws from the recommended mix."""
    calls: int = 0
    call_gain: float = 0.0
    """How much nearer the calls were than best play's mix to the mixes really used, in squared distance."""
    call_offer: float = 0.0
    """What perfect calls at every exchange would have gained."""

    @property
    def odds(self) -> float:
        """How much better the watcher predicted the moves than best play allows."""
        return math.exp(min(self.log_odds, 700.0))

    @property
    def edge(self) -> float:
        """The same for one average move, as a gain: 0.1 is 10% better. Best play holds it to 0."""
        return math.expm1(self.log_odds / self.watched) if self.watched else 0.0

    def to_json(self) -> dict[str, Any]:
        return {
            "choices": self.choices,
            "exchanges": self.exchanges,
            "mistakes": {"count": self.mistakes, "cost": self.cost},
            "being_read": {
                "odds": self.odds,
                "edge": self.edge,
                "watched": self.watched,
                "called": self.called,
                "allowed": self.allowed,
            },
            "reading": {"gain": self.reading, "on_offer": self.on_offer},
            "calls": {"count": self.calls, "gain": self.call_gain, "on_offer": self.call_offer},
        }


def score(moves: Iterable[Choice]) -> Scores:
    """The totals for some moves. A move at which the player had no choice counts for nothing."""
    total = Scores()
    for move in moves:
        if len(move.actions) > 1:
            cost = float(costs(move.decision, move.side)[move.own])
            if move.excused and _reading(move).punished > 0:
                cost = 0.0
            total += Scores(1, int(move.decision.secret), int(cost > 0), cost)
        if move.decision.secret:
            total += _being_read(move) + _reading(move) + _calling(move)
    return total


def _being_read(move: Choice) -> Scores:
    usable = sound(move.decision, move.side)
    if move.predicted is None or move.excused or not usable[move.own] or usable.sum() < 2:
        return Scores()
    chances = np.maximum(move.predicted, _ROUNDING) * usable
    chances /= chances.sum()
    highest = move.decision.plan(move.side).highest
    guesses = chances >= chances.max() - _ROUNDING
    return Scores(
        watched=1,
        called=float(guesses[move.own] / guesses.sum()),
        allowed=float(highest[guesses].mean()),
        log_odds=math.log(chances[move.own] / highest[move.own]),
    )


def _reading(move: Choice) -> Scores:
    if move.opposing is None:
        return Scores()
    gains = move.decision.scores(move.side) @ move.opposing
    mix = move.decision.plan(move.side).mix
    gains = gains - mix @ gains
    reading, on_offer = float(gains[move.own]), float(gains.max())
    if on_offer <= 2 * move.decision.error + _ROUNDING:
        return Scores(reading=reading, on_offer=on_offer)
    won = edges(move)
    marked = Scores(punished=float(won[move.own]), punishable=float(won.max()), variance=float(mix @ won**2))
    return Scores(reading=reading, on_offer=on_offer) + marked


def edges(move: Choice) -> Floats:
    """How much likelier than the best mix each action was to win the exchange, and not to lose it.

    A read is then worth the same whatever was at stake. Where nothing says who wins, the payoffs stand in.
    """
    decision, side = move.decision, move.side
    assert move.opposing is not None
    table = decision.scores(side)
    if decision.wins is not None:
        lead = decision.wins[side] - decision.wins[side.other]
        table = lead.T if side else lead
    gains = table @ move.opposing
    return gains - float(decision.plan(side).mix @ gains)


def forecast(call: Call, decision: Decision, side: Side) -> Floats:
    """A call as chances for the actions of `side`. The doubt is shared out as best play would have it."""
    named = decision.actions[side].index(call.action)
    rest = decision.plan(side).mix + 1e-3
    rest[named] = 0.0
    chances: Floats = (1 - call.sure) * rest / rest.sum()
    chances[named] = call.sure
    return chances


def _calling(move: Choice) -> Scores:
    """The Brier score that the call could expect, less that of saying nothing: a proper scoring rule."""
    if move.opposing is None:
        return Scores()
    silent = float(((move.decision.plan(move.side.other).mix - move.opposing) ** 2).sum())
    if move.call is None:
        return Scores(call_offer=silent)
    missed = float(((forecast(move.call, move.decision, move.side.other) - move.opposing) ** 2).sum())
    return Scores(calls=1, call_gain=silent - missed, call_offer=silent)


@dataclass(frozen=True)
class Split(_Totals):
    """Changes in the player's expected score, by cause. Each is computed on its own."""

    player: float = 0.0
    opponent: float = 0.0
    draws: float = 0.0
    """Luck in which action the opponent drew from its mix."""
    dice: float = 0.0
    """Luck in the rolls."""
    variance: float = 0.0
    """The variance that `player` would have if the player drew from the recommended mix."""

    @property
    def luck(self) -> float:
        return self.draws + self.dice


def split(move: Choice, opposing: Floats, after: float) -> Split:
    """The causes of one step, in which the opponent drew from `opposing` and left the player at `after`."""
    scores = move.decision.scores(move.side)
    gains = scores @ opposing
    mix = move.decision.plan(move.side).mix
    par = float(mix @ gains)
    played, cell = float(gains[move.own]), float(scores[move.own, move.other])
    variance = float(mix @ (gains - par) ** 2)
    return Split(played - par, par - move.decision.value(move.side), cell - played, after - cell, variance)
