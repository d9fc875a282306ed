"""Initiative, rounds and turns."""

from collections.abc import Mapping

from yomi.app.encounter.moment import Moment
from yomi.app.encounter.world import Member, World
from yomi.core.dice import Dice
from yomi.core.fields import read_whole
from yomi.errors import InputError, blaming

_D20 = Dice(((1, 20),))


def read_initiative(typed: str, key: str = "initiative") -> int:
    with blaming(key=key):
        return read_whole(typed, -20, 99)


def rolled_for(moment: Moment, member: Member) -> Member:
    if member.initiative is not None:
        return member
    return member.but(
        initiative=moment.roll(_D20, f"initiative {member.name}") + moment.sheet(member).initiative
    )


def begin(moment: Moment, scores: Mapping[str, str]) -> None:
    world = moment.world
    if world.round:
        raise InputError("The order is already set. Change one fighter's initiative instead.")
    typed = {name: score for name, score in scores.items() if score.strip()}
    world = world.having(*(world.member(n).but(initiative=read_initiative(s, n)) for n, s in typed.items()))
    world = world.having(*(rolled_for(moment, each) for each in world.members.values()))
    moment.world = world.but(round=1, turn=world.order[0].name)
    told = f"Initiative: {', '.join(f'{each.name} ({each.initiative})' for each in world.order)}."
    moment.tell(told, seen=f"Initiative: {', '.join(each.name for each in world.order)}.")
    moment.tell("Round 1", kind="round", seen=True)


def end_turn(moment: Moment, name: str) -> None:
    """Somebody who acts out of turn leaves the turn where it is."""
    world = moment.world
    if world.turn != name or world.over:
        return
    order = [each.name for each in world.order]
    after = (order.index(name) + 1) % len(order)
    moment.world = world.but(turn=order[after], round=world.round + (after == 0))
    if after == 0:
        moment.tell(f"Round {moment.world.round}", kind="round", seen=True)


def outcome(world: World) -> str:
    """Of an encounter that is over."""
    sides = {each.foe for each in world.standing}
    return "Nobody is left standing" if not sides else "The foes win" if True in sides else "The party wins"
