"""The d20 tables for the situations that a fight can reach.

Simulated fights show which positions come up, and a search finds the rare situations that they miss.
Positions that look alike at the table share one row.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.wording import capital
from yomi.advice.character import MASTER, Character, Mind
from yomi.advice.forecast import Simulation
from yomi.advice.reasons import shared_then
from yomi.core.d20 import FACES, bands, face_counts
from yomi.core.protocol import Fight
from yomi.core.scale import Scale
from yomi.core.scene import Scene
from yomi.errors import InputError

ROWS = 14
STRAY = 0.3
"""How often the simulated player picks at random instead of simulation well."""

_EXCHANGES = 1_500
_SEARCHED = 20
"""How many situations the search looks onward from."""
_ASKED = 30
"""How many of a row's likeliest positions decide what it does with a win."""
_RARE = 0.01
"""The weight of a position that only the search found, where each simulated visit weighs 1."""
_ANOTHER_TABLE = 0.15
"""The share of faces that hit points must move before they get rows of their own."""

_WORTH_A_SPLIT = 0.0003
"""And what those rows must save in the average exchange."""
_PLAIN = "None of those below"

_Weights = dict[Any, float]
_Situation = tuple[tuple[str, ...], tuple[str, ...]]
"""What can be seen, and the character's actions."""


@dataclass(frozen=True)
class CardCell:
    faces: str
    then: str


@dataclass(frozen=True)
class CardRow:
    when: str
    cells: dict[str, CardCell]
    """By action; one that is not to be used is absent."""
    share: float
    """Of the simulated exchanges."""
    cost: float
    """The score that the table gives up, on average, to someone who knows it."""


@dataclass(frozen=True)
class Card:
    title: str
    names: tuple[str, str]
    side: Side
    briefing: tuple[str, ...]
    manner: str
    columns: dict[str, tuple[str, ...]]
    """Each action, and those that it beats."""
    scene: Scene
    scale: Scale
    opening: CardRow | None
    """None if the fight does not begin with a secret choice."""
    situations: tuple[tuple[CardRow, ...], ...]
    """The rows of each, with those that can best be spared last."""

    @property
    def rows(self) -> list[CardRow]:
        """As they are printed: the opening, then from plain to particular."""
        rows = (row for situation in self.situations for row in situation)
        order = sorted(rows, key=lambda row: (not row.when.startswith(_PLAIN), row.when.count(";"), row.when))
        return [*filter(None, [self.opening]), *order]

    @property
    def coverage(self) -> float:
        """The share of the simulated exchanges that some row is for."""
        return min(sum(row.share for row in self.rows), 1.0)

    @property
    def cost(self) -> float:
        return _cost(self.rows) / (self.coverage or 1)

    def to_json(self) -> dict[str, Any]:
        summary = {"title": self.title, "npc": self.side.key, "coverage": self.coverage, "cost": self.cost}
        rows = [*map(asdict, self.rows)]
        return {**summary, "rows": rows, "briefing": list(self.briefing), "notes": list(self.scene.notes)}


def card(fight: Fight[Any], character: Character, rng: np.random.Generator) -> Card:
    if not fight.sealed:
        raise InputError("A card is for secret moves, and this fight has none. Try `yomi advise`.")
    mind = Mind(fight, character)
    maker = _Maker(Simulation(mind, rng, STRAY))
    opening = maker.row("The opening", {fight.start: 1.0}) if maker.secret(fight.start) else None
    columns: dict[str, tuple[str, ...]] = {}
    for weights in ([fight.start] if opening else [], *maker.groups.values()):
        for state in list(weights)[:1]:
            columns = _beaten(mind.decision(state), mind.side) | columns
    return Card(
        title=fight.title,
        names=fight.names,
        side=mind.side,
        briefing=(*mind.coach.briefing(), *mind.coach.standing_orders(maker.visits)),
        manner=mind.manner,
        columns=columns,
        scene=fight.scene(fight.start),
        scale=Scale(fight.scenario.score_is_chance),
        opening=opening,
        situations=maker.situations(),
    )


def _beaten(decision: Decision, side: Side) -> dict[str, tuple[str, ...]]:
    own, other = ([*map(decision.label, decision.actions[each])] for each in (side, side.other))
    wins = np.zeros((2, *decision.payoffs.shape)) if decision.wins is None else decision.wins
    return {
        action: tuple(reply for reply, won in zip(other, row, strict=True) if won == 1 and reply != action)
        for action, row in zip(own, wins[side].T if side else wins[side], strict=True)
    }


class _Maker:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._mind, self._coach = simulation, simulation.mind, simulation.mind.coach
        self._look = cache(self._coach.look)
        self.visits: Counter[Any] = Counter()
        self._total = 0
        for _ in range(_EXCHANGES):
            *states, _ = simulation.fight()
            self.visits.update(states)
            self._total += sum(map(self.secret, states))
            if self._total >= _EXCHANGES:
                break
        self.groups: defaultdict[_Situation, _Weights] = defaultdict(dict)
        for state, weight in (dict.fromkeys(self._searched(), _RARE) | dict(self.visits)).items():
            if state != self._mind.fight.start and self.secret(state):
                self.groups[self._situation(state)][state] = weight

    def secret(self, state: Any) -> bool:
        return self._coach.decision(state).secret

    def situations(self) -> tuple[tuple[CardRow, ...], ...]:
        """The rows of each, with no mention of a circumstance that changes nothing."""
        rows = self._chosen()
        if idle := _idle(rows):
            groups, self.groups = self.groups, defaultdict(dict)
            for situation, weights in groups.items():
                self.groups[_without(situation, idle)] |= weights
            rows = self._chosen()
        return tuple(rows.values())

    def _chosen(self) -> dict[_Situation, tuple[CardRow, ...]]:
        """The likeliest, after one for each circumstance. Room that is left goes to hit points."""
        likeliest = sorted(self.groups, key=lambda each: (-self._share(self.groups[each]), len(each[0])))
        firsts = {tag: each for each in reversed(likeliest) for tag in each[0]}.values()
        common = [each for each in likeliest if self._share(self.groups[each]) >= _RARE]
        wanted = [*common[:2], *(each for each in likeliest if each in firsts), *common]
        rows = {each: self._rows(each) for each in list(dict.fromkeys(wanted))[:ROWS]}
        for each in likeliest:
            room = ROWS - sum(map(len, rows.values()))
            if room and (each in common or each not in rows):
                rows[each] = self._rows(each, room + 1 if each in rows else 0)
        return rows

    def row(self, when: str, weights: _Weights) -> CardRow:
        side, states, shares = self._mind.side, list(weights), _normal(weights)
        decisions, policies = [*map(self._mind.decision, states)], [*map(self._simulation.policy, states)]
        mix = self._table(weights)
        gaps = [d.value(side) - (mix @ p.scores).min() for d, p in zip(decisions, policies, strict=True)]
        labels = [*map(decisions[0].label, decisions[0].actions[side])]
        cells = {
            band.action: CardCell(band.faces, self._then(weights, mix, labels.index(band.action)))
            for band in bands(labels, mix)
        }
        return CardRow(when, cells, self._share(weights), max(float(shares @ gaps), 0.0))

    def _rows(self, situation: _Situation, room: int = 0) -> tuple[CardRow, ...]:
        """One row, or with `room`, one for each state of health if that changes the play."""
        telling = (tag for tag in situation[0] if not all(tag in each[0] for each in self.groups))
        weights, when = self.groups[situation], capital("; ".join(telling)) or _PLAIN
        best: tuple[CardRow, ...] = (self.row(when, weights),)
        table = self._table(weights)
        for sides in ([Side.A], [Side.B], list(Side)) if room else ():
            parts = defaultdict[str, _Weights](dict)
            for state, weight in weights.items():
                parts[", ".join(self._look(state).health[side] for side in sides)][state] = weight
            moved = max(np.abs(self._table(part) - table).sum() / 2 for part in parts.values())
            if len(parts) <= room and moved >= _ANOTHER_TABLE:
                split = tuple(self.row(f"{when}\n{health}", part) for health, part in parts.items())
                best = split if _cost(best) - _cost(split) >= _WORTH_A_SPLIT else best
        return best

    def _table(self, weights: _Weights) -> Floats:
        shares, policies = _normal(weights), [*map(self._simulation.policy, weights)]
        usual = np.array(face_counts(shares @ np.array([policy.mix for policy in policies])))
        if self._mind.character.temperament != MASTER or any(policy.pursuit for policy in policies):
            return np.asarray(usual / FACES)
        return _safest_table(np.array([policy.scores for policy in policies]), shares, usual) / FACES

    def _then(self, weights: _Weights, mix: Floats, action: int) -> str:
        """The commonest use of a win. Only the opening, where the squares are known, has directions."""
        anywhere = list(weights) != [self._mind.fight.start]
        usual, wished, picked = defaultdict[str, float](float), defaultdict[str, float](float), 1e-12
        for state in sorted(weights, key=lambda state: -weights[state])[:_ASKED]:
            policy, weight = self._simulation.policy(state), weights[state]
            usual[self._coach.then(state, self._mind.side, action, anywhere=anywhere)] += weight
            picked += (weight := weight * policy.mix[action])
            if (pursuit := policy.pursuit) and pursuit.action == action:
                wished[pursuit.anywhere if anywhere else pursuit.then] += weight * policy.wishful
        then = max(usual, key=usual.__getitem__)
        if not wished:
            return then
        return shared_then(
            mix, action, sum(wished.values()) / picked, max(wished, key=wished.__getitem__), then
        )

    def _share(self, weights: _Weights) -> float:
        return sum(self.visits[state] for state in weights) / (self._total or 1)

    def _situation(self, state: Any) -> _Situation:
        return self._look(state).circumstances, self._coach.decision(state).actions[self._mind.side]

    def _searched(self) -> Iterator[Any]:
        """What every pair of actions, and every use of a win, leads to from each situation."""
        queue, seen = [self._mind.fight.start], set[_Situation]()
        for state in queue:
            for after in self._onward(state):
                yield after
                if len(seen) < _SEARCHED and (situation := self._situation(after)) not in seen:
                    seen.add(situation)
                    queue.append(after)

    def _onward(self, state: Any, depth: int = 0) -> Iterator[Any]:
        """The next secret decisions. Past the first open one, only one way is followed."""
        actions, side = self._coach.decision(state).actions, self._mind.side
        pairs = list(product(range(len(actions[side])), range(len(actions[side.other]))))
        for pair in pairs if depth < 2 else pairs[: depth < _SEARCHED]:
            if self._simulation.going(after := self._simulation.play(state, *pair)):
                yield from [after] if self.secret(after) else self._onward(after, depth + 1)


def _without(situation: _Situation, tags: Container[str]) -> _Situation:
    return tuple(tag for tag in situation[0] if tag not in tags), situation[1]


def _idle(rows: dict[_Situation, tuple[CardRow, ...]]) -> set[str]:
    """The circumstances whose rows read the same as those without them, wherever there are both."""
    alike = defaultdict[str, list[bool]](list)
    for situation, own in rows.items():
        for tag in situation[0]:
            if plainer := rows.get(_without(situation, [tag])):
                alike[tag].append([row.cells for row in own] == [row.cells for row in plainer])
    return {tag for tag, verdicts in alike.items() if all(verdicts)}


def _cost(rows: Sequence[CardRow]) -> float:
    return sum(row.share * row.cost for row in rows)


def _normal(weights: _Weights) -> Floats:
    return np.fromiter(weights.values(), np.float64) / sum(weights.values())


def _safest_table(scores: Floats, shares: Floats, counts: Any) -> Floats:
    """The d20 table with the best worst case, averaged over the positions. Past 3 actions, `counts`."""
    actions = scores.shape[1]
    if actions > 3:
        return np.asarray(counts, np.float64)
    splits = np.indices([FACES + 1] * actions).reshape(actions, -1).T
    tables = splits[splits.sum(axis=1) == FACES].astype(np.float64)
    outcomes = tables / FACES @ scores
    worst, usual = shares @ outcomes.min(axis=2), shares @ outcomes.mean(axis=2)
    return np.asarray(tables[np.where(worst >= worst.max() - 1e-7, usual, -np.inf).argmax()])
