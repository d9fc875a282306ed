"""The fighter whom the game master runs: its temperament, its motive, and how it decides."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from solver import level_k, quantal_response, safe_exploit
from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.wording import listed
from yomi.core.coaching import Bent, Coach, Pursuit
from yomi.core.protocol import SYSTEMS, Fight, ruleset
from yomi.core.scale import Scale
from yomi.errors import InputError

MASTER = "master"

_ROUNDING = 1e-12
_LIKING = 0.75
"""What a liked action adds to the character's payoff, as a share of the gap from worst cell to best."""

USUAL_WEIGHT = 0.3


@dataclass(frozen=True)
class Temperament:
    """A way to play less than perfectly, which players can learn to recognise."""

    name: str
    blurb: str
    precision: float | None = None
    """For a quantal response. Payoffs are scaled to run from 0 to 1, so it means the same in any fight."""
    bent: Bent | None = None
    level: int | None = None
    """For level-k play."""
    sound: float = 0.0
    """The share of the time that it plays flawlessly instead."""

    def mix(self, coach: Coach[Any], decision: Decision, side: Side) -> Floats:
        if self.sound == 1:
            return decision.plan(side).mix
        scores, noise = decision.scores(side), 2 * decision.error + _ROUNDING
        own, other = _scaled(scores, noise), _scaled(decision.total - scores, noise)
        if self.precision is None:
            flawed = level_k(own, other, self.level or 0).row
        else:
            liked = _LIKING * coach.liked(decision, side, self.bent)[:, None] if self.bent else 0
            flawed = quantal_response(own + liked, other, self.precision).row
        return np.asarray(self.sound * decision.plan(side).mix + (1 - self.sound) * flawed)


TEMPERAMENTS = {
    each.name: each
    for each in (
        Temperament("mindless", "picks at random", level=0),
        Temperament("brute", "would rather hit than think", 2.5, "bold"),
        Temperament("coward", "would rather not be hit", 2.5, "wary"),
        Temperament("novice", "makes the obvious move", level=1),
        Temperament("cunning", "often counters the obvious move", level=2, sound=0.5),
        Temperament("veteran", "plays well, with the odd slip", 12.0),
        Temperament(MASTER, "plays perfectly", sound=1.0),
    )
}


def motives() -> dict[str, str]:
    """Every motive, with words to follow "wants". This loads every rule set."""
    return {name: wish for system in SYSTEMS for name, wish in ruleset(system).motives().items()}


@dataclass(frozen=True)
class Character:
    side: Side = Side.B
    temperament: str = MASTER
    motive: str | None = None
    weight: float = USUAL_WEIGHT
    """The share of exchanges in which it goes for what it wants. In the rest it follows its temperament."""

    def __post_init__(self) -> None:
        for key, known in (("temperament", TEMPERAMENTS), ("motive", motives() if self.motive else {})):
            if (name := getattr(self, key)) is not None and name not in known:
                raise InputError(f"is {str(name)[:40]!r}. Choose {listed(known, 'or')}.", key=key)
        if not 0 <= self.weight <= 1:
            raise InputError(f"is {self.weight}. Write a number from 0 to 1.", key="weight")

    @property
    def flawless(self) -> bool:
        return self.temperament == MASTER and not (self.motive and self.weight)


@dataclass(frozen=True, eq=False)
class Habit:
    """What a player is expected to do at one decision, and how much may be staked on it."""

    chances: Floats
    risk: float


@dataclass(frozen=True, eq=False)
class Policy:
    """How a character plays one decision. Scores are its own, with best play from the next decision on."""

    mix: Floats
    scores: Floats
    """A row for each of its actions."""
    expected: Floats
    """What it expects of the other side."""
    pursuit: Pursuit | None = None
    """How it goes for its wish, if it can here."""
    wishful: float = 0.0
    """Of the times that it picks the pursuit's action, the share that are for the wish."""
    read: bool = False
    """Whether that comes from the player's habits, and not from best play."""
    gain: float = 0.0
    """What leaning on a habit adds to its score, if the habit holds."""
    cost: float = 0.0
    """What it gives up against the other side's best play."""
    exposure: float = 0.0
    """What it gives up against someone who knows its mix."""


class Mind:
    """A character in one fight. Raises `InputError` if its motive makes no sense there."""

    def __init__(self, fight: Fight[Any], character: Character) -> None:
        self.fight, self.character, self.side = fight, character, character.side
        self.name, self.other = fight.names[self.side], fight.names[self.side.other]
        self.scale = Scale(fight.scenario.score_is_chance)
        self.coach = fight.scenario.ruleset.coach(fight)
        self.wish = self.coach.wish(self.side, character.motive) if character.motive else None

    def meeting(self, fight: Fight[Any]) -> "Mind":
        """The same character once a fighter has changed. A wish that no longer makes sense is given up."""
        try:
            return Mind(fight, self.character)
        except InputError:
            mind = Mind(fight, replace(self.character, motive=None))
            mind.character = self.character
            return mind

    @property
    def manner(self) -> str:
        """Who it is, in a sentence."""
        wants = f", and wants {self.wish.words}" if self.wish else ""
        return f"{self.name} {TEMPERAMENTS[self.character.temperament].blurb}{wants}."

    def decision(self, state: Any) -> Decision:
        """As this character knows it."""
        return self.coach.decision(state).seen_by(self.side)

    def policy(self, state: Any, habit: Habit | None = None, decision: Decision | None = None) -> Policy:
        """How it plays at `state`, which is not the end. A `decision` takes the place of the fight's own."""
        decision, side = decision or self.decision(state), self.side
        scores, best_play = decision.scores(side), decision.plan(side.other).mix
        if len(scores) == 1:
            return Policy(np.ones(1), scores, best_play)
        if decision.follow_up:
            return _costed(decision, side, Policy(self._follow_up(state, decision), scores, best_play))
        temperament, weight = TEMPERAMENTS[self.character.temperament], self.character.weight
        pursuit = self.wish.pursuit(state) if self.wish and weight else None
        free, fixed = (1 - weight, weight * pursuit.scores) if pursuit else (1.0, 0.0)
        policy = Policy(temperament.mix(self.coach, decision, side), scores, best_play)
        if habit:
            if temperament.name == MASTER and not pursuit:
                leaning = safe_exploit(scores, habit.chances, habit.risk)
            else:
                leaning = _shifted(policy.mix, free * scores + fixed, habit)
            gain = max(free * float((leaning - policy.mix) @ scores @ habit.chances), 0.0)
            policy = Policy(leaning, scores, habit.chances, read=True, gain=gain)
        return _costed(decision, side, _wishing(policy, pursuit, weight) if pursuit else policy)

    def _follow_up(self, state: Any, decision: Decision) -> Floats:
        """Temperament has no say in this, so nobody steps off a cliff or shoots a friend for nothing."""
        options, mix = decision.actions[self.side], np.zeros(len(decision.actions[self.side]))
        mix[self.coach.best(state, self.side)] = 1
        if self.wish and (won := self.wish.exchange(state)):
            before, actions = self.policy(won[0]), self.coach.decision(won[0]).actions[self.side]
            if before.pursuit and actions[before.pursuit.action] == won[1]:
                mix *= 1 - before.wishful
                mix[options.index(before.pursuit.order)] += before.wishful
        return mix


def snapped(values: Floats, noise: float) -> Floats:
    """`values` with each run that lies within `noise` of its lowest made equal, so that ties stay ties."""
    result, anchor = values.astype(np.float64).ravel(), -np.inf
    for index in np.argsort(result):
        anchor = anchor if result[index] - anchor <= noise else result[index]
        result[index] = anchor
    return result.reshape(values.shape)


def _scaled(payoffs: Floats, noise: float) -> Floats:
    cells = snapped(payoffs, noise)
    return np.asarray((cells - cells.min()) / (np.ptp(cells) or 1.0))


def _shifted(mix: Floats, scores: Floats, habit: Habit) -> Floats:
    """A flawed `mix`, moved towards the best reply until its worst case has fallen by the habit's risk."""
    reply = np.eye(len(mix))[(scores @ habit.chances).argmax()]
    now, then = mix @ scores, reply @ scores
    floor = now.min() - habit.risk
    share = min([1.0, *((x - floor) / (x - y) for x, y in zip(now, then, strict=True) if y < floor)])
    return np.asarray(mix + share * (reply - mix))


def _wishing(policy: Policy, pursuit: Pursuit, weight: float) -> Policy:
    mix, scores, action = (1 - weight) * policy.mix, policy.scores.copy(), pursuit.action
    mix[action] += weight
    wishful = weight / float(mix[action])
    scores[action] += wishful * (pursuit.scores - scores[action])
    return replace(policy, mix=mix, scores=scores, pursuit=pursuit, wishful=wishful)


def _costed(decision: Decision, side: Side, policy: Policy) -> Policy:
    """`policy` with how far it falls short of best play, where that is more than the solver's error."""
    outcomes = policy.mix @ policy.scores
    gaps = decision.value(side) - np.array([outcomes @ decision.plan(side.other).mix, outcomes.min()])
    cost, exposure = np.where(gaps > 4 * decision.error + 1e-9, gaps, 0.0).tolist()
    return replace(policy, cost=cost, exposure=exposure)
