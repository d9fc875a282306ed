"""What can be done on a turn, and for a foe, one line on what is best."""

from dataclasses import dataclass

from trainer.wording import percent
from yomi.advice.interventions import challenge, shoot
from yomi.core.protocol import Scenario
from yomi.core.scale import SMALL, Scale
from yomi.errors import TooLargeError
from yomi.play import orders
from yomi.play.encounter.battlefield import apart
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.record import Engagement, Member, World

_AT_ONCE = 8_000_000
"""Choices are compared on the map if that takes no more positions than this. Otherwise on open ground."""
_WORTH_DECLINING = 0.1
"""Less is not: the challenger need not ask again, and others may take a free action before the foe's turn."""
_MOST_WEIGHED = 8
"""Of the fighters to challenge, the nearest."""


@dataclass(frozen=True)
class Offer:
    label: str
    order: orders.Command
    note: str = ""
    into: str | None = None
    """The brawler whom it attacks."""


@dataclass(frozen=True)
class Counsel:
    offers: list[Offer]
    line: str = ""
    """Empty where the choice is a player's."""
    best: Offer | None = None


NEXT = Offer("next turn", orders.Plain(kind="next"))
USUAL = Offer("attack as usual", NEXT.order)
"""Only ever advised: the table rolls it, and enters a hit."""


def shots(moment: Moment, member: Member) -> list[Offer]:
    """Into each brawl that has a friend on one side and an enemy on the other."""
    world, found = moment.world, []
    for brawl in world.brawls:
        friend, target = sorted(map(world.member, brawl.pair), key=lambda each: each.foe is not member.foe)
        if friend.foe is not target.foe and brawl is moment.brawl_under_fire(member, target.name):
            hit, damage = moment.shot(member, target)
            shot = orders.Shoot(by=member.name, at=target.name)
            count = 1 if member.shot else moment.sheet(member).attacks
            note = f"{percent(hit)} to hit, {damage}; a miss hits {friend.name}"
            order, note = (
                (orders.Attacks(each=(shot,) * count), f"{count} × {note}") if count > 1 else (shot, note)
            )
            found.append(Offer(f"attack {target.name} in the brawl", order, note, target.name))
    return found


def challenges(moment: Moment, member: Member) -> list[Offer]:
    """Of each enemy who could take them on, nearest first."""
    enemies = [
        m for m in moment.world.standing if m.foe is not member.foe and moment.can_challenge(member, m)
    ]
    return [
        Offer(f"challenge {each.name}", orders.Challenge(by=member.name, whom=each.name))
        for each in sorted(enemies, key=lambda each: apart(member, each))
    ]


def on_turn(moment: Moment, member: Member) -> Counsel:
    """For somebody who is in no brawl."""
    firing, calling = shots(moment, member), challenges(moment, member)
    if not member.foe:
        return Counsel([*firing, *calling, NEXT])
    try:
        return _advised(moment, member, firing, calling)
    except TooLargeError as error:
        return Counsel([*firing, *calling, NEXT], f"No advice. {error}")


def _advised(moment: Moment, member: Member, firing: list[Offer], calling: list[Offer]) -> Counsel:
    best, line = NEXT, "has nobody to brawl with"
    if calling:
        best, line = USUAL, f"should {USUAL.label} ({moment.sheet(member).usual}): no brawl favours it"
    elif moment.world.free(foe=False):
        best, line = USUAL, f"cannot get to anybody, but may {USUAL.label} ({moment.sheet(member).usual})"
    elif firing:
        line = "should hold fire: a miss would hit a friend"
    if (meeting := _best_meeting(moment, member, calling)) and (chance := _worth(moment, meeting[1])) >= 0.5:
        best, scenario = meeting
        line = f"should {best.label}, and {_wins(moment.world, scenario, chance)}"
    elif firing:
        gain, scale, offer = max((_gain(moment, member, each) for each in firing), key=lambda each: each[0])
        if gain >= SMALL:
            best, line = offer, f"should {offer.label}{_gains(scale, gain)}"
            line += " (an estimate)" if moment.world.crowded else ""
    first = NEXT if best is USUAL else best
    others = [each for each in (*firing, *calling, NEXT) if each is not first]
    return Counsel([first, *others], f"{member.name} {line}.", best)


def on_challenge(moment: Moment, brawl: Engagement) -> Counsel:
    """A decline is valued as the free action, the foe's own ordinary attack, and a second challenge."""
    accept = Offer("accept", orders.Plain(kind="accept"))
    decline = Offer(
        "decline", orders.Plain(kind="decline"), f"no brawl, but {brawl.challenger} acts for free"
    )
    if not moment.world.members[brawl.host].foe:
        return Counsel([accept, decline])
    fight, state = moment.fights.at(moment.scenario(brawl))
    found = challenge(fight, brawl.side(brawl.challenger), state)
    if found.gain <= -_WORTH_DECLINING and not moment.world.brawls_of(brawl.host):
        line = f"{brawl.host} should decline, and attack as usual{_gains(found.scale, found.gain)}."
        return Counsel([accept, decline], line, decline)
    wins = _wins(moment.world, fight.scenario, 1 - found.accept if found.side else found.accept)
    fatal = f" Declining is fatal {percent(found.free.fatal)} of the time." if found.free.fatal >= 0.5 else ""
    return Counsel([accept, decline], f"{brawl.host} should accept, and {wins}.{fatal}", accept)


def _best_meeting(moment: Moment, member: Member, offers: list[Offer]) -> tuple[Offer, Scenario] | None:
    """Of the challenges that can be made, the foe's best, with its fight on the map."""
    met = []
    for offer in offers[:_MOST_WEIGHED]:
        assert isinstance(offer.order, orders.Challenge)
        met.append((offer, *moment.meeting(member, moment.world.members[offer.order.whom])))
    compared = real = [moment.scenario(brawl, world) for _, world, brawl in met]
    if sum(map(moment.fights.cost, real)) > _AT_ONCE:
        compared = [moment.scenario(brawl, world, on_map=False) for _, world, brawl in met]
    best = max(range(len(met)), key=lambda n: _worth(moment, compared[n]), default=None)
    return None if best is None else (met[best][0], real[best])


def _worth(moment: Moment, scenario: Scenario) -> float:
    """To the foe, who is B."""
    fight, state = moment.fights.at(scenario)
    return 1 - fight.value(state)


def _gain(moment: Moment, member: Member, offer: Offer) -> tuple[float, Scale, Offer]:
    assert offer.into is not None
    world, target = moment.world, offer.into
    brawl = moment.brawl_under_fire(member, target)
    assert brawl is not None
    scenario = moment.scenario(brawl)
    if moment.fights.cost(scenario) * len(world.brawls) > _AT_ONCE:
        scenario = moment.scenario(brawl, on_map=False)
    fight, state = moment.fights.at(scenario)
    found = shoot(fight, brawl.side(target), *moment.shot(member, world.members[target]), state)
    return found.gain, found.scale, offer


def _gains(scale: Scale, gain: float) -> str:
    """A gain that is no chance of winning would mean nothing at a glance."""
    return f": it gains {scale.gap(gain)}" if scale.chance else ""


def _wins(world: World, scenario: Scenario, value: float) -> str:
    """Says when others are counted."""
    pair, shown = scenario.names, Scale(scenario.score_is_chance).show(value)
    odds = "is the favourite" if value > 0.6 else "is the underdog" if value < 0.4 else "has an even fight"
    said = f"wins the brawl {shown} of the time" if scenario.score_is_chance else odds
    sides = {world.members[name].foe for name in pair}
    helped = len(sides) > 1 and any(world.free(foe=foe, besides=pair) for foe in sides)
    said = f"{said}, counting others' attacks" if helped else said
    return f"{said} (an estimate, for this pair alone)" if any(map(world.brawls_of, pair)) else said
