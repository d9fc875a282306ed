"""Everybody on the ground at one time, and the brawl that any two would have, in preparation or in play."""

import json
from dataclasses import dataclass
from functools import cached_property, lru_cache

from yomi.app.encounter.places import approach
from yomi.app.encounter.world import Brawl, Member, World, melee
from yomi.core.dice import Dice
from yomi.core.melee import Corner, Ground, Melee, Sheet
from yomi.core.protocol import Scenario
from yomi.core.section import Data
from yomi.errors import InputError


@lru_cache(maxsize=256)
def _sheet(system: str, keys_and_setting: str) -> Sheet:
    """Every view asks for everybody's, and they seldom change."""
    return melee(system).sheet(*json.loads(keys_and_setting))


@dataclass
class Battlefield:
    system: str
    setting: Data
    """The keys that all of its brawls share."""
    world: World

    @property
    def rules(self) -> Melee:
        return melee(self.system)

    @cached_property
    def ground(self) -> Ground:
        """As it was before any prop was spent."""
        return self.rules.ground(self.setting)

    def sheet(self, member: Member) -> Sheet:
        return _sheet(self.system, json.dumps((member.keys, self.setting)))

    def shot(self, shooter: Member, target: Member) -> tuple[float, Dice]:
        """The chance to hit, and the damage."""
        damage = Dice.parse(shooter.shot) if shooter.shot else self.sheet(shooter).damage
        return self.rules.aim(shooter.keys, target.keys), damage

    def standing(self, name: str) -> Member:
        if (member := self.world.member(name)).fate:
            raise InputError(f"{name} is out of the fight ({member.fate}). Bring them back first.")
        return member

    def meeting(self, by: Member, whom: Member) -> tuple[World, Brawl]:
        """The world once `by` has walked up to `whom`, and the brawl that they would have."""
        world = self.world.having(by.but(square=approach(self.ground, self.world, by, whom)))
        return world, self.brawl(by, whom)

    def brawl(self, by: Member, whom: Member) -> Brawl:
        a, b = (whom, by) if by.foe and not whom.foe else (by, whom)
        alone = self.rules.pair(self.setting, (Corner(a.now), Corner(b.now)), {})
        limits = self.rules.standoff(alone, self.rules.start(alone)).limits
        return Brawl(pair=(a.name, b.name), challenger=by.name, limits=limits)

    def scenario(self, brawl: Brawl, world: World | None = None, *, on_map: bool = True) -> Scenario:
        """`brawl` as things stand, with everybody else in the way and the free ones ready to shoot."""
        world = world or self.world

        def corner(name: str, limit: int) -> Corner:
            own, other = world.members[name], world.members[brawl.other(name)]
            friends = world.free(foe=own.foe, besides=brawl.pair) if own.foe is not other.foe else []
            shots = [self.shot(each, other) for each in friends]
            return Corner(own.now, own.square if on_map else None, limit, shots)

        a, b = map(corner, brawl.pair, brawl.limits)
        crowd = world.taken(*brawl.pair)
        scenario: Scenario = self.rules.pair(self.setting, (a, b), brawl.carried, crowd, world.spent)
        return scenario.with_source(" against ".join(brawl.pair))
