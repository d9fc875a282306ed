"""Everybody on the ground at one time, and the brawl that any two would have, in preparation or in play."""

import math
from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from yomi.core.dice import Dice
from yomi.core.melee import Corner, Ground, Melee, Roster, Sheet, Square
from yomi.core.protocol import Scenario
from yomi.core.section import Data
from yomi.errors import InputError
from yomi.play.encounter.record import Engagement, Member, World, melee, roster


def named(square: Square) -> str:
    return f"row {square[0] + 1}, column {square[1] + 1}"


def beside(square: Square) -> list[Square]:
    r, c = square
    return [(r + down, c + right) for down in (0, -1, 1) for right in (0, -1, 1) if down or right]


def apart(one: Member, other: Member) -> float:
    return math.dist(one.square, other.square) if one.square and other.square else 0.0


def check_room(ground: Ground, taken: Collection[Square], square: Square) -> None:
    if not ground.rows:
        raise InputError("This encounter has no map to stand on. Leave the square out.")
    if square not in ground.floor or square in taken:
        raise InputError(f"There is no room at {named(square)}. Pick an empty floor square.")


def placed(ground: Ground, world: World, new: Iterable[Member]) -> World:
    """With `new` on the map: where they asked to be, on their side's marks, or near those with elbow room."""
    for each in sorted(new, key=lambda each: each.square is None):
        if each.square:
            check_room(ground, world.taken(each.name), each.square)
        elif ground.rows and not each.fate:
            each = each.but(square=_spot(ground, world.taken(each.name), each))
        world = world.having(each)
    return world


def approach(ground: Ground, world: World, mover: Member, target: Member, *, flies: bool) -> Square | None:
    """The square beside `target` that is the shortest walk for `mover`, round people and drops."""
    if mover.square is None or target.square is None:
        return None
    gaps = frozenset[Square]() if flies else ground.drops
    passable = (ground.floor | ground.drops) - gaps - world.taken(mover.name)
    near = (each for each in beside(target.square) if not _across(gaps, each, target.square))
    wanted = set(near) & passable & ground.floor
    seen, queue, found = {mover.square}, deque([mover.square]), []
    while queue:
        if (square := queue.popleft()) in wanted:
            if square in ground.safe or square == mover.square:
                return square
            found.append(square)
        steps = [
            s for s in beside(square) if s in passable and s not in seen and not _across(gaps, square, s)
        ]
        seen.update(steps)
        queue.extend(steps)
    if not found:
        raise InputError(f"{mover.name} cannot get next to {target.name}. Move somebody first.")
    return found[0]


def _across(drops: Collection[Square], one: Square, other: Square) -> bool:
    """Whether a drop runs between two squares that touch at a corner."""
    return (one[0], other[1]) in drops and (other[0], one[1]) in drops


def _spot(ground: Ground, taken: Collection[Square], member: Member) -> Square:
    free = sorted(each for each in ground.safe if each not in taken)
    if not free:
        raise InputError(f"The map has no room for {member.name}. Use a larger one, or fewer fighters.")
    own, other = ground.starts[member.foe], ground.starts[not member.foe]
    ends = min(ground.safe), max(ground.safe)
    home, away = (*own, ends[member.foe])[0], (*other, ends[not member.foe])[0]

    def badness(square: Square) -> float:
        near, crowd = math.dist(square, home), sum(each in taken for each in beside(square))
        return near + 1.2 * crowd + 4 * (math.dist(square, away) <= near)

    return next((each for each in own if each in free), None) or min(free, key=badness)


@dataclass
class Battlefield:
    system: str
    setting: Data
    """The keys that all of its brawls share."""
    world: World

    @property
    def rules(self) -> Melee:
        return melee(self.system)

    @property
    def roster(self) -> Roster:
        return roster(self.system)

    @cached_property
    def ground(self) -> Ground:
        """As it was before any prop was spent."""
        return self.roster.ground(self.setting)

    def sheet(self, member: Member) -> Sheet:
        return self.roster.sheet(member.keys, self.setting)

    def shot(self, shooter: Member, target: Member) -> tuple[float, Dice]:
        """The chance to hit, and the damage."""
        damage = Dice.parse(shooter.shot) if shooter.shot else self.sheet(shooter).damage
        return self.rules.aim(shooter.keys, target.keys), damage

    def standing(self, name: str) -> Member:
        if (member := self.world.member(name)).fate:
            raise InputError(f"{name} is out of the fight ({member.fate}). Bring them back first.")
        return member

    def meeting(self, by: Member, whom: Member) -> tuple[World, Engagement]:
        """The world once `by` has walked up to `whom`, and the brawl that they would have."""
        return self.world.having(by.but(square=self._approach(by, whom))), self.brawl(by, whom)

    def can_challenge(self, by: Member, whom: Member) -> bool:
        if not self.has_room(whom, by):
            return False
        try:
            self._approach(by, whom)
        except InputError:
            return False
        return True

    def _approach(self, by: Member, whom: Member) -> Square | None:
        return approach(self.ground, self.world, by, whom, flies=self.sheet(by).flies)

    def brawl(self, by: Member, whom: Member) -> Engagement:
        a, b = (whom, by) if by.foe and not whom.foe else (by, whom)
        alone = self.rules.pair(self.setting, (Corner(a.now), Corner(b.now)), {})
        fresh = self.rules.standoff(alone, self.rules.start(alone)).limits
        fixed = self.world.limit(a.name), self.world.limit(b.name)
        first, second = (new if old is None else old for old, new in zip(fixed, fresh, strict=True))
        return Engagement(pair=(a.name, b.name), challenger=by.name, limits=(first, second))

    def has_room(self, whom: Member, by: Member) -> bool:
        """Whether `whom` could take on `by` as well as those whom they are fighting."""
        if not (opponents := [self.world.members[name].keys for name in self.world.opponents(whom.name)]):
            return True
        return len(opponents) < self.rules.several.most_brawls(whom.keys, [*opponents, by.keys])

    def brawl_under_fire(self, shooter: Member, target: str) -> Engagement | None:
        """Of the target's brawls, that with the fighter whom a miss would hit: the nearest to `shooter`."""
        members, brawls = self.world.members, self.world.brawls_of(target)
        return min(brawls, key=lambda each: apart(shooter, members[each.other(target)]), default=None)

    def scenario(self, brawl: Engagement, world: World | None = None, *, on_map: bool = True) -> Scenario:
        """`brawl` as things stand, with everybody else in the way and the free ones ready to shoot."""
        world = world or self.world

        def corner(name: str, limit: int) -> Corner:
            own, other = world.members[name], world.members[brawl.other(name)]
            friends = world.free(foe=own.foe, besides=brawl.pair) if own.foe is not other.foe else []
            shots = [self.shot(each, other) for each in friends]
            keys = self.rules.with_health(own.keys, own.stamina) | {"name": name}
            limit = limit if limit < own.stamina else 0  # They are being asked, and may fight on.
            return Corner(keys, own.square if on_map else None, limit, shots, world.beset(name, brawl))

        a, b = map(corner, brawl.pair, brawl.limits)
        crowd = world.taken(*brawl.pair)
        carried = brawl.carried | world.learned.get(world.acquaintance(brawl.pair), {})
        scenario: Scenario = self.rules.pair(self.setting, (a, b), carried, crowd, world.spent)
        return scenario.with_source(" against ".join(brawl.pair))
