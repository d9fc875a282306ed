"""Initiative, rounds and turns."""

from collections.abc import Collection, Mapping

from yomi.core.melee import TurnSlot
from yomi.errors import InputError, blaming
from yomi.play.encounter import notes
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.muster import read_initiative
from yomi.play.encounter.record import Member, World


def with_initiative(moment: Moment, member: Member, typed: str = "", key: str = "initiative") -> Member:
    """As typed, or as they have it already, or else rolled."""
    with blaming(key=key):
        score = read_initiative(typed) if typed.strip() else member.initiative
    if score is None:
        purpose = f"initiative {member.name}"
        score = moment.roster.initiative(member.keys, moment.setting, lambda dice: moment.roll(dice, purpose))
    return member.but(initiative=score, precedence=moment.sheet(member).precedence)


def begin(moment: Moment, scores: Mapping[str, str]) -> None:
    world = moment.world
    if world.round:
        raise InputError("The order is already set. Change one fighter's initiative instead.")
    typed = {world.member(name).name: score for name, score in scores.items()}
    world = world.having(*(with_initiative(moment, m, typed.get(n, ""), n) for n, m in world.members.items()))
    moment.world = world.but(round=1, turn=world.order[0].name)
    told = f"Initiative: {', '.join(f'{each.name} ({each.initiative})' for each in world.order)}."
    moment.tell(told, seen=f"Initiative: {', '.join(each.name for each in world.order)}.")
    moment.tell("Round 1", kind="round", seen=True)


def arrive(moment: Moment, names: Collection[str]) -> None:
    """Newcomers whose place in the order has gone by wait for the next round."""
    world = moment.world
    order = [each.name for each in world.order]
    if world.turn:
        late = [name for name in order[: order.index(world.turn)] if name in names]
        moment.world = world.but(acted=(*world.acted, *late))


def end_turn(moment: Moment, name: str) -> None:
    """Somebody who acts out of turn leaves the turn where it is."""
    if moment.world.turn != name or moment.world.over:
        return
    world = moment.world.but(acted=(*moment.world.acted, name))
    if (turn := _next(moment, world)) is None:
        world = world.but(round=world.round + 1, acted=())
        turn = _next(moment, world)
        moment.tell(f"Round {world.round}", kind="round", seen=True)
    moment.world = world.but(turn=turn)
    notes.expire(moment)


def _next(moment: Moment, world: World) -> str | None:
    return moment.rules.next_turn(
        [TurnSlot(m.name, m.initiative or 0, m.name in world.acted) for m in world.order]
    )


def outcome(world: World) -> str:
    """Of an encounter that is over."""
    if world.scene:
        return world.scene.ending
    sides = {each.foe for each in world.standing}
    return "Nobody is left standing" if not sides else "The foes win" if True in sides else "The party wins"
