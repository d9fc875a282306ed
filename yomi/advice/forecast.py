"""Simulated fights, and how they tend to go when a character is run as it really will be."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.arena import dealt
from trainer.game import Side, draw, random_roller
from yomi.advice.character import Character, Mind
from yomi.core.answer import Outlook
from yomi.core.protocol import Fight

_LONGEST = 1_000
"""Decisions after which a fight that drags on is cut short."""

_FEWEST_FIGHTS = 60
_EFFORT = 6_000
"""No further fight starts after this many decisions, where one at a new position counts `_NEW` times."""
_NEW = 10


class Simulation:
    """Fights against a player who picks at random a share `stray` of the time, and otherwise plays well."""

    def __init__(self, mind: Mind, rng: np.random.Generator, stray: float = 0.0) -> None:
        self.mind, self._rng, self._roll = mind, rng, random_roller(rng)
        self.policy, self.player = cache(mind.policy), cache(partial(_player, mind, stray))

    def play(self, state: Any, own: int, other: int) -> Any:
        a, b = (other, own) if self.mind.side else (own, other)
        return self.mind.fight.play(state, a, b, self._roll).state

    def going(self, state: Any) -> bool:
        """A fight that leaves what is solved is cut short."""
        return self.mind.coach.at_hand(state) and self.mind.fight.decision(state) is not None

    def fight(self, *, afresh: bool = False) -> Iterator[Any]:
        """Every state of one fight, the last included. With `afresh`, any secret is dealt by its chances."""
        fight = self.mind.fight
        state = dealt(fight, self._roll, afresh=True) if afresh else fight.start
        for _ in range(_LONGEST):
            if not self.going(state):
                break
            yield state
            mixes = self.policy(state).mix, self.player(state)
            state = self.play(state, *(draw(mix, self._rng) if len(mix) > 1 else 0 for mix in mixes))
        yield state


def forecast(fight: Fight[Any], character: Character, seed: int = 0) -> Outlook:
    """How the fight tends to go for the character, against an opponent who plays well."""
    simulation = Simulation(Mind(fight, character), np.random.default_rng(seed))
    picks = Counter[str](), Counter[str]()
    results: list[list[float]] = []
    while len(results) < _FEWEST_FIGHTS or _effort(simulation) + len(results) < _EFFORT:
        results.append(_played(simulation, picks))
    score, a_wins, b_wins, exchanges, climbs, *lost = _steadied(np.array(results)).tolist()
    wins = np.clip([a_wins, b_wins], 0, 1)
    a_wins, b_wins = (wins / max(wins.sum(), 1)).tolist()
    return Outlook(
        a_wins=a_wins,
        b_wins=b_wins,
        unfinished=round(abs(1 - a_wins - b_wins), 6),
        exchanges=exchanges,
        score=min(max(score, 0.0), 1.0),
        fights=len(results),
        shares={
            side.key: {move: n / picks[side].total() for move, n in picks[side].items()} for side in Side
        },
        hp_lost={side.key: max(lost[side], 0.0) for side in Side},
        climbs=min(max(climbs, 0.0), 1.0),
    )


def _player(mind: Mind, stray: float, state: Any) -> Floats:
    side = mind.side.other
    decision = mind.coach.decision(state).seen_by(side)
    if (count := len(decision.actions[side])) == 1:
        return np.ones(1)
    sound = decision.plan(side).mix if decision.secret else np.eye(count)[mind.coach.best(state, side)]
    return np.asarray((1 - stray) * sound + stray / count)


def _effort(simulation: Simulation) -> int:
    known = simulation.policy.cache_info()
    return known.hits // 2 + _NEW * known.misses


def _played(simulation: Simulation, picks: tuple[Counter[str], Counter[str]]) -> list[float]:
    """One fight's luck, score, winner, length and losses. It adds each exchange's mixes to `picks`."""
    mind, coach = simulation.mind, simulation.mind.coach
    *states, last = simulation.fight(afresh=True)
    luck, exchanges, expected = 0.0, 0, mind.fight.value(mind.fight.start)
    for state in states:
        decision = coach.decision(state)
        a, b = (
            simulation.policy(state).mix if side is mind.side else simulation.player(state) for side in Side
        )
        luck += decision.best.value - expected
        expected = float(a @ decision.payoffs @ b)
        exchanges += coach.is_exchange(state)
        if decision.secret:
            for own, actions, mix in zip(picks, decision.actions, (a, b), strict=True):
                own.update(dict(zip(actions, mix.tolist(), strict=True)))
    if coach.at_hand(last) and mind.fight.decision(last) is None:
        score, winner = mind.fight.value(last), coach.winner(last)
        wins = [float(winner is side) for side in Side]
    else:  # Cut short: a fight to a finish is shared out by how it stands.
        score = expected
        wins = [score, 1 - score] if mind.fight.scenario.score_is_chance else [0.0, 0.0]
    return [
        luck + score - expected,
        score,
        *wins,
        exchanges,
        any(map(coach.climbing, [*states, last])),
        *coach.hp_lost(last),
    ]


def _steadied(results: Floats) -> Floats:
    """The mean of each later column, less what the first explains.

    The first is a fight's luck: how far each draw and roll moved the solved value from what was expected.
    That averages 0, so it is a control variate, and a few hundred fights do the work of many thousands.
    """
    luck, rest = results[:, 0], results[:, 1:]
    slopes = (luck - luck.mean()) @ rest / (len(luck) * luck.var() + 1e-9)
    return np.asarray(rest.mean(axis=0) - slopes * luck.mean())
