"""What somebody in a scene should do, from the solved duel that they would have with each enemy.

Between two that is the whole answer. Among more, each duel is taken alone and to the end of the sequence.
To it is added what the act does to a hostage, and to the next blow of everybody else.
"""

import json
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from trainer.game import Side
from yomi.core.progress import silent
from yomi.core.skirmish import Act
from yomi.errors import TooLargeError
from yomi.rulesets.fisticuffs.odds import Harm, chances_of
from yomi.rulesets.fisticuffs.rules import ESCAPES, Action, Clock, Position, Rules
from yomi.rulesets.fisticuffs.scenario import MAX_STAT
from yomi.rulesets.fisticuffs.scene import OTHER, Scene, duel_of
from yomi.rulesets.fisticuffs.values import Values

MOST_AHEAD = 3
"""Sequences that a scene of two looks at, if it has a limit. One without looks at two."""
_MOST_NAMED = 4
"""Named enemies whom a named fighter weighs at one turn."""
_MOOK = 0.25
"""What a mook is worth, beside a named fighter."""
_RESCUE = 0.25
"""What it is worth to free somebody who is to be rescued. Harm to them counts double."""
_SHOT = 0.01
"""What a named fighter in a crowd could do with a shot, against somebody whom their duel leaves out."""
_MOST_BLOWS = 3
"""Of friends and of enemies, how many have their next blow counted."""
_MOST_POSITIONS = 40_000_000
_SAME = 1e-9

_held: dict[str, Values] = {}
"""Solved duels, the latest last. A scene would push everything else out of the cache on disk."""
_lock = threading.Lock()


def _value(rules: Rules, key: str, position: Position) -> float:
    with _lock:
        values = _held[key] = _held.pop(key) if key in _held else Values(rules, silent, keep=False)
        known, value = values.solved, values.at(position)
        while (
            values.solved > known
            and len(_held) > 1
            and sum(v.solved for v in _held.values()) > _MOST_POSITIONS
        ):
            del _held[next(iter(_held))]
        return value


@dataclass(frozen=True)
class Pairing:
    """The duel that two in a scene would have. To be held by somebody else is taken as so much daze."""

    scene: Scene
    own: str
    other: str
    sequences: int

    @cached_property
    def _side(self) -> Side:
        """Of `own`. A is whoever is out to capture the other, or else whoever is of the party."""
        scene, foe = self.scene, self.scene.cast[self.own].foe
        if self.other in scene.wanted("capture", foe=foe):
            return Side.A
        return Side.B if foe or self.own in scene.wanted("capture", foe=not foe) else Side.A

    @cached_property
    def _names(self) -> tuple[str, str]:
        return (self.other, self.own) if self._side else (self.own, self.other)

    @cached_property
    def _duel(self) -> tuple[Rules, str]:
        scene, (a, b) = self.scene, self._names
        rulings = scene.rulings.for_duel(capture=b in scene.wanted("capture", foe=scene.cast[a].foe))
        keys = [
            {k: v for k, v in scene.cast[name].keys.items() if k not in ("name", "daze")} for name in (a, b)
        ]
        return duel_of(scene.person(a), scene.person(b), rulings), json.dumps(
            [keys, rulings.data()], sort_keys=True
        )

    def worth(self, scene: Scene) -> float:
        """The score of `own` in `scene`. With no `sequences` to look at, it is only the harm done."""
        if not self.sequences:
            now = scene.condition(self.other)
            return _loss(scene, self.other, now.wounds, float(now.fall is not None))
        (a, b), conditions = self._names, []
        for name in self._names:
            now, holder = scene.condition(name), scene.holders.get(name)
            grip = scene.person(holder).strength if holder and holder not in self._names else 0
            conditions.append(now._replace(daze=min(now.daze + grip, MAX_STAT)))
        holding = Side.A if scene.cast[a].holds == b else Side.B if scene.cast[b].holds == a else None
        clock = Clock(self.sequences, (scene.cast[a].shot, scene.cast[b].shot, 0, 0))
        value = _value(*self._duel, Position(clock, holding, (conditions[0], conditions[1])))
        return 1 - value if self._side else value


def pairing(scene: Scene, own: str, other: str, sequences: int) -> Pairing | None:
    """It looks as far ahead as can be solved, up to `sequences`. None if not even one can."""
    for ahead in range(sequences, 0, -1):
        try:
            (found := Pairing(scene, own, other, ahead)).worth(scene)
        except TooLargeError:
            continue
        return found
    return None


class Rating(NamedTuple):
    gain: float
    """Over spending three shots on nothing."""
    defended: bool
    """Whether its target does best to defend."""


@dataclass(frozen=True)
class Adviser:
    scene: Scene
    actor: str

    @cached_property
    def crowded(self) -> bool:
        return sum(not role.fate for role in self.scene.cast.values()) > 2

    @cached_property
    def ratings(self) -> dict[Act, Rating]:
        """Of the acts that are worth thinking about."""
        found: dict[Act, Rating] = {}
        acts, wait = list(self.scene.acts(self.actor)), Act(self.actor, Action.WAIT)
        for duel in self._duels():
            rate = _Rater(self, duel)
            found |= {act: rate(act) for act in acts if act.target == duel.other}
            if not self.crowded or self.scene.mate(self.actor) or self.scene.person(self.actor).daze:
                found[wait] = max(rate(wait), found.get(wait, Rating(-1.0, False)))
        return found

    @cached_property
    def best(self) -> Act:
        scene, name, wait = self.scene, self.actor, Act(self.actor, Action.WAIT)
        if self.ratings:
            top = max(each.gain for each in self.ratings.values())
            act = next(act for act, each in self.ratings.items() if each.gain > top - _SAME)
            return act if top > -_SAME or wait in self.ratings else wait
        if held := scene.cast[name].holds:  # A hostage is cover, for as long as friends do the fighting.
            friends = (each for each in scene.fighting(foe=scene.cast[name].foe) if not scene.mate(each))
            return wait if any(friends) else Act(name, Action.RELEASE, held)
        usual = (act for act in scene.acts(name) if act.action in ESCAPES or self._is_enemy(act.target))
        return next(usual, wait)

    def _is_enemy(self, name: str) -> bool:
        return name in self.scene.fighting(foe=not self.scene.cast[self.actor].foe)

    def _duels(self) -> Iterator[Pairing]:
        """Whoever is in a hold thinks only of that."""
        scene, name = self.scene, self.actor
        enemies = [
            each for each in scene.fighting(foe=not scene.cast[name].foe) if scene.mate(name) in (None, each)
        ]
        named = sorted(
            (each for each in enemies if not scene.person(each).mook), key=lambda n: scene.cast[n].left
        )
        captives = scene.wanted("capture", foe=scene.cast[name].foe)
        skipped = () if scene.person(name).mook else named[_MOST_NAMED:]
        for each in enemies:
            if self.crowded and scene.person(name).mook and each not in captives:
                yield Pairing(scene, name, each, 0)  # In a duel it would think only of saving itself.
            elif each not in skipped and (found := pairing(scene, name, each, self._ahead)):
                yield found

    @property
    def _ahead(self) -> int:
        rulings = self.scene.rulings
        if self.crowded:
            return 1
        if rulings.sequences:
            return min(max(rulings.sequences - self.scene.sequence + 1, 1), MOST_AHEAD)
        return 1 if "capture" in (rulings.aim.goal, rulings.foes_aim.goal) else 2


class _Rater:
    """Of acts on one enemy."""

    def __init__(self, adviser: Adviser, duel: Pairing) -> None:
        self._scene, self._crowded, self._duel = adviser.scene, adviser.crowded, duel
        self._foe = self._scene.cast[duel.own].foe
        mook = self._crowded and self._scene.person(duel.other).mook
        self._weight = _MOOK if mook and duel.sequences else 1.0
        self._shot = _SHOT if self._crowded and not mook else _SAME
        self._blows: dict[tuple[int, str | None], float] = {}
        self._idle = self._expected(Act(duel.own, OTHER), defended=False)

    def __call__(self, act: Act) -> Rating:
        stood = self._expected(act, defended=False)
        met = self._expected(act, defended=True) if self._scene.can_defend(act) else stood
        defends = met < stood - self._shot
        return Rating((met if defends else stood) - self._idle, defends)

    def _expected(self, act: Act, *, defended: bool) -> float:
        total = 0.0
        for chance, after in self._scene.outcomes(act, defended):
            total += chance * self._weight * self._duel.worth(after)
            total += chance * (self._hostage(after) + self._next_blows(after)) if self._crowded else 0.0
        return total

    def _hostage(self, after: Scene) -> float:
        before = self._scene
        if (name := before.cast[self._duel.other].holds) in (None, self._duel.own) or name is None:
            return 0.0
        wounds = after.condition(name).wounds - before.condition(name).wounds
        harm = _loss(before, name, wounds, float(after.cast[name].fate == "out"))
        freed = (
            name in before.wanted("rescue", foe=self._foe)
            and not after.cast[name].fate
            and not after.mate(name)
        )
        return _RESCUE * freed + _stake(before, name, foe=self._foe) * harm

    def _next_blows(self, after: Scene) -> float:
        """What a hold or a daze does for friends who attack this enemy, and against enemies who attack us."""
        before, own, other = self._scene, self._duel.own, self._duel.other
        if after.cast[other].fate:
            after = before
        key = after.person(other).daze, after.cast[own].holds
        if key not in self._blows:
            scene = before.dazed(other, key[0]).but(own, holds=key[1])
            scene = scene.but(other, holds=None) if key[1] else scene
            alone = before.fighting(foe=self._foe) == [own]  # Then cover only puts things off.
            self._blows[key] = 0.0 if alone else _blows_on(scene, other, own) - _blows_on(scene, own, other)
        return self._blows[key]


def _blows_on(scene: Scene, target: str, besides: str) -> float:
    """What the next blow of a few of their enemies is worth to those."""
    foe, total = not scene.cast[target].foe, 0.0
    free = (n for n in scene.fighting(foe=foe) if n != besides and scene.cast[n].shot and not scene.mate(n))
    for name in sorted(free, key=lambda each: scene.person(each).mook)[:_MOST_BLOWS]:
        actions = (Action.STRIKE, Action.SPECIAL) if scene.person(name).special else (Action.STRIKE,)
        found = (chances_of(*scene.framed(Act(name, action, target))[:3]) for action in actions)
        total += max(
            0.0, *(_swing(scene, each.target, foe) + _swing(scene, each.hostage, foe) for each in found)
        )
    return total


def _swing(scene: Scene, harm: Harm | None, foe: bool) -> float:
    return _stake(scene, harm.name, foe=foe) * _loss(scene, harm.name, harm.wounds, harm.out) if harm else 0.0


def _loss(scene: Scene, name: str, wounds: float, out: float) -> float:
    """On a duel's scale, where all of a fighter's wounds are worth a half, and their fall the rest."""
    own = scene.person(name)
    return _MOOK * 0.5 * out if own.mook else 0.5 * (wounds / own.out_at + out)


def _stake(scene: Scene, name: str, *, foe: bool) -> float:
    """What harm to somebody is worth to a side. Only the party minds a bystander."""
    if name in scene.wanted("rescue", foe=foe):
        return -2.0
    if scene.person(name).bystander:
        return 0.0 if foe else -1.0
    return -1.0 if scene.cast[name].foe is foe else 1.0
