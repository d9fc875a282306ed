"""What can be done on a turn, and for a foe, one line on what is best."""

from dataclasses import dataclass, replace

from yomi.advice.challenge import challenge
from yomi.advice.outside import shoot
from yomi.app.encounter import orders
from yomi.app.encounter.moment import Moment
from yomi.app.encounter.places import apart
from yomi.app.encounter.world import Brawl, Member, World
from yomi.core.outlook import in_ten
from yomi.core.protocol import Scenario
from yomi.core.scale import SMALL, Scale
from yomi.core.text import percent
from yomi.errors import InputError, TooLargeError

_AT_ONCE = 8_000_000
"""Choices are compared on the map if that takes no more positions than this. Otherwise on open ground."""
_MOST_WEIGHED = 8
"""Of the fighters to challenge, the nearest."""


@dataclass(frozen=True)
class Offer:
    label: str
    order: orders.Order
    note: str = ""


@dataclass(frozen=True)
class Counsel:
    offers: list[Offer]
    line: str = ""
    """Empty where the choice is a player's."""
    best: Offer | None = None


NEXT = Offer("next turn", orders.Plain(kind="next"))


def shots(moment: Moment, member: Member) -> list[Offer]:
    """Into each brawl that has a friend on one side and an enemy on the other."""
    world, found = moment.world, []
    for brawl in world.brawls:
        friend, target = sorted(map(world.member, brawl.pair), key=lambda each: each.foe is not member.foe)
        if friend.foe is not target.foe:
            hit, damage = moment.shot(member, target)
            order = orders.Shoot(by=member.name, at=target.name)
            found.append(
                Offer(f"shoot into {friend.name}'s brawl", order, f"{percent(hit)} to hit, {damage}")
            )
    return found


def challenges(world: World, member: Member) -> list[Offer]:
    """Of each enemy who is free, nearest first."""
    return [
        Offer(f"challenge {each.name}", orders.Challenge(by=member.name, whom=each.name))
        for each in sorted(world.free(foe=not member.foe), key=lambda each: apart(member, each))
    ]


def on_turn(moment: Moment, member: Member) -> Counsel:
    """For somebody who is in no brawl."""
    firing, calling = shots(moment, member), challenges(moment.world, member)
    if not member.foe:
        return Counsel([*firing, *calling, NEXT])
    try:
        return _advised(moment, member, firing, calling)
    except TooLargeError as error:
        return Counsel([*firing, *calling, NEXT], f"No advice. {error}")


def _advised(moment: Moment, member: Member, firing: list[Offer], calling: list[Offer]) -> Counsel:
    best, line, lost = NEXT, "", ""
    if meetings := _meetings(moment, member, calling):
        offer, scenario = max(meetings, key=lambda each: _worth(moment, each[1]))[::2]
        chance = _worth(moment, scenario)
        whom = offer.label.removeprefix("challenge ")
        wins = _wins(moment.world, (member.name, whom), scenario, chance)
        if chance >= 0.5:
            best, line = offer, f"{member.name} should {offer.label}, and {wins}."
        lost = f"in a brawl with {whom}, {member.name} {wins}"
    if best is NEXT and firing:
        gain, scale, offer = max((_gain(moment, member, each) for each in firing), key=lambda each: each[0])
        if gain >= SMALL:
            best, line = offer, f"{member.name} should {offer.label}: it gains {scale.gap(gain)}."
        else:
            instead = ", and attack as usual" * bool(lost)
            line = f"{member.name} should hold fire{instead}: a miss would hit a friend."
    if not line:
        line = f"Attack as usual: {lost}." if lost else f"{member.name} has nobody to brawl with."
    others = [each for each in (*firing, *calling, NEXT) if each is not best]
    return Counsel([best, *others], line, best)


def on_challenge(moment: Moment, brawl: Brawl) -> Counsel:
    accept, decline = (Offer(kind, orders.Plain(kind=kind)) for kind in ("accept", "decline"))
    decline = replace(decline, note=f"{brawl.challenger} acts for free")
    if not moment.world.members[brawl.host].foe:
        return Counsel([accept, decline])
    fight, state = moment.fights.at(moment.scenario(brawl))
    found = challenge(fight, brawl.side(brawl.challenger), state)
    best = decline if found.verdict == "decline" else accept
    chance, fatal = 1 - found.accept if found.side else found.accept, found.free.fatal
    wins = _wins(moment.world, brawl.pair, fight.scenario, chance)
    line = f"{brawl.host} should accept, and {wins}."
    if best is decline:
        line = f"{brawl.host} should decline: in a brawl, {brawl.host} {wins}."
    elif fatal >= 0.5:
        line += f" Declining is fatal {percent(fatal)} of the time."
    return Counsel([accept, decline], line, best)


def _meetings(moment: Moment, member: Member, offers: list[Offer]) -> list[tuple[Offer, Scenario, Scenario]]:
    """Each challenge that can be made, with the fight to compare it by, and the real one."""
    found = []
    for offer in offers[:_MOST_WEIGHED]:
        assert isinstance(offer.order, orders.Challenge)
        try:
            world, brawl = moment.meeting(member, moment.world.members[offer.order.whom])
        except InputError:
            continue
        found.append((offer, moment.scenario(brawl, world, on_map=False), moment.scenario(brawl, world)))
    if sum(moment.fights.cost(real) for _, _, real in found) <= _AT_ONCE:
        return [(offer, real, real) for offer, _, real in found]
    return found


def _worth(moment: Moment, scenario: Scenario) -> float:
    """To the foe, who is B."""
    fight, state = moment.fights.at(scenario)
    return 1 - fight.value(state)


def _gain(moment: Moment, member: Member, offer: Offer) -> tuple[float, Scale, Offer]:
    assert isinstance(offer.order, orders.Shoot)
    world, target = moment.world, offer.order.at
    brawl = world.brawl_of(target)
    assert brawl is not None
    scenario = moment.scenario(brawl)
    if moment.fights.cost(scenario) * len(world.brawls) > _AT_ONCE:
        scenario = moment.scenario(brawl, on_map=False)
    fight, state = moment.fights.at(scenario)
    found = shoot(fight, brawl.side(target), *moment.shot(member, world.members[target]), state)
    return found.gain, found.scale, offer


def _wins(world: World, pair: tuple[str, str], scenario: Scenario, value: float) -> str:
    """Says when others are counted, since the match-ups before the fight were each solved as if alone."""
    said = f"wins {in_ten(value)}" if scenario.score_is_chance else f"scores {Scale(False).show(value)}"
    sides = {world.members[name].foe for name in pair}
    helped = len(sides) > 1 and any(world.free(foe=foe, besides=pair) for foe in sides)
    return said + ", counting others' shots" * helped
