"""What is done to fighters outside a match: wounds, moves, changes, and their coming and going."""

from collections.abc import Mapping

from trainer.wording import listed
from yomi.core.fields import read_whole
from yomi.errors import InputError, blaming
from yomi.play import orders
from yomi.play.answers import read_dice
from yomi.play.encounter import notes
from yomi.play.encounter.battlefield import beside, check_room, named, placed
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.muster import disarmed, enlisted, read_entry
from yomi.play.encounter.party import Party
from yomi.play.encounter.record import EncounterRecord, Member, World
from yomi.play.encounter.turns import arrive, end_turn, with_initiative
from yomi.play.naming import read_square
from yomi.play.table.corrections import added
from yomi.scenario.library import slug

_MOST_TEMP = 999


def scores(moment: Moment, member: Member) -> dict[str, str]:
    """All that `change` can change."""
    own = {"hp": member.hp, "temp": member.temp, "initiative": member.initiative, "shot": member.shot}
    own["note"] = notes.written(moment.world, member)
    return {key: "" if value is None else str(value) for key, value in own.items()} | dict(
        moment.sheet(member).scores
    )


def wound(moment: Moment, order: orders.Wound) -> None:
    member = moment.world.member(order.who)
    rolled = moment.roll(read_dice(order.amount, "amount"), order.kind)
    if order.kind == "hurt":
        _hurt(moment, member, rolled, f"{moment.standing(order.by).name} attacks; " if order.by else "")
    elif member.hp == member.most:
        raise InputError(f"{member.name} is not hurt.")
    else:
        hp = min(member.hp + rolled, member.most)
        moment.tell(f"{member.name} regains {hp - member.hp}.", seen=f"{member.name} is healed.")
        _set_hp(moment, member, hp)


def blast(moment: Moment, order: orders.Blast) -> None:
    """It is rolled once. Those who save take half, rounded down, before anything of their own lessens it."""
    rolled = moment.roll(read_dice(order.amount, "amount"), order.kind)
    if not (names := dict.fromkeys((*order.whom, *order.halved))):
        raise InputError("Nobody is hit. Choose at least one fighter.")
    for member in [moment.world.member(name) for name in names]:
        saves = member.name in order.halved
        _hurt(moment, member, rolled // 2 if saves else rolled, "With a save, " if saves else "")


def _hurt(moment: Moment, member: Member, rolled: int, how: str) -> None:
    felt, told, seen = moment.roster.hurt(member.keys | {"name": member.name}, rolled)
    moment.tell(f"{how}{told}.", seen=f"{how}{seen}.")
    left = member.left_with(max(member.stamina - felt, 0))
    _set_hp(moment, left, left.hp)


def rest(moment: Moment) -> None:
    """After the end, nobody comes back into the fight."""
    over = moment.world.over
    hurt = [m for m in moment.world.members.values() if not m.foe and (m.wounds or (m.fate and not over))]
    if not hurt:
        raise InputError("Nobody in the party needs a rest.")
    moment.tell("The party rests.", seen=True)
    for each in hurt:
        if each.wounds:
            moment.tell(f"{each.name} regains {each.wounds}.")
        moment.world = moment.world.having(each.hurt_by(0))
        if each.fate and not over:
            _return(moment, each.name)


def catch_up(moment: Moment, hp: Mapping[str, int]) -> None:
    """Give members of a saved party the hit points that they have come to elsewhere."""
    over = moment.world.over
    for name, now in hp.items():
        member = moment.world.members[name]
        moment.tell(f"Elsewhere, {name} {'regains' if now > member.hp else 'takes'} {abs(now - member.hp)}.")
        if over and now:
            moment.world = moment.world.having(member.but(hp=now))
        else:
            _set_hp(moment, member, now)


def move(moment: Moment, order: orders.Move) -> None:
    member, square, world = moment.standing(order.who), read_square(order.square), moment.world
    check_room(moment.ground, world.taken(), square)
    for other in world.opponents(member.name):
        if world.members[other].square not in beside(square):
            raise InputError(f"{member.name} must stay next to {other}. Part them first.")
    moment.world = world.having(member.but(square=square))
    moment.tell(f"{member.name} moves to {named(square)}.", seen=True)


def change(moment: Moment, order: orders.Change) -> None:
    """What is `kindred` changes for every foe of a kind or, if nobody is named, for every foe."""
    members, kindred = moment.world.members.values(), moment.roster.kindred
    shared = {key: value for key, value in order.changes.items() if key in kindred}
    named = moment.world.member(order.who or "") if order.who or shared != order.changes else None
    if named:
        _change(moment, named, order)
    for each in members if shared else ():
        if each.foe and each is not named and (named is None or each.kind == named.kind):
            _change(moment, each, orders.Change(changes=shared))
    if not moment.lines:
        already = f"{named.name} is" if named else "they are"
        raise InputError(f"That changes nothing: {already} like that already.")


def _change(moment: Moment, member: Member, order: orders.Change) -> None:
    before = moment.world
    old, name = scores(moment, member), member.name
    wanted = {moment.roster.fighter.spelling(key): value.strip() for key, value in order.changes.items()}
    wanted = {
        key: new if key in ("attack", "note") else added(new, old.get(key, "")) for key, new in wanted.items()
    }
    typed_hp, initiative, shot = (wanted.pop(key, None) for key in ("hp", "initiative", "shot"))
    temp, noted = wanted.pop("temp", None), wanted.pop("note", None)
    changed = member.but(keys=moment.roster.changed(member.keys, wanted))
    said = moment.roster.change_words(name, moment.sheet(member).scores, moment.sheet(changed).scores)
    if initiative is not None:
        changed = with_initiative(moment, changed, initiative or "none")
        said.append(f"{name}'s initiative is now {changed.initiative}.")
    if shot is not None:
        changed = changed.but(shot=str(read_dice(shot, "shot")) if shot else None)
        said.append(f"{name} now shoots for {changed.shot or moment.sheet(changed).damage}.")
    if temp is not None:
        with blaming(key="temp"):
            changed = changed.but(temp=read_whole(temp or "0", 0, _MOST_TEMP))
        said += (
            [f"{name} has {changed.temp or 'no'} temporary hit points."]
            if changed.temp != member.temp
            else []
        )
    if noted is not None:
        changed = changed.but(notes=notes.read(before, member, noted))
        said += notes.change_words(before, member, changed)
    moment.world = before.having(changed)
    moment.tell(*said, kind="aside" if member.foe else "story")
    if typed_hp is not None and (hp := _read_hp(typed_hp, order.changes, member)) != member.hp:
        moment.tell(f"{name} {'regains' if hp > member.hp else 'takes'} {abs(hp - member.hp)}.")
        _set_hp(moment, changed, hp)


def join(moment: Moment, order: orders.Join, party: Party | None = None) -> None:
    """One of the saved `party` who was left out comes with their wounds."""
    world = moment.world
    entered = _left_out(party, world, order) or read_entry(
        order.entry, foe=order.foe, system=moment.system, known=_kinds(moment.record)
    )
    entered = [disarmed(each) for each in entered] if moment.record.unarmed else entered
    new = enlisted(
        list(world.members.values()), (m if m.hp else m.but(fate=moment.roster.down) for m in entered)
    )
    new = [_like_its_kind(moment, each) for each in new]
    new = [with_initiative(moment, each) for each in new] if world.round else new
    moment.world = placed(moment.ground, world, new)
    arrive(moment, [each.name for each in new])
    who = listed(f"{each.name} ({each.summary})" for each in new)
    joins = f"{'join' if len(new) > 1 else 'joins'} the {'foes' if order.foe else 'party'}."
    moment.tell(f"{who} {joins}", seen=f"{listed(each.name for each in new)} {joins}")


def _like_its_kind(moment: Moment, member: Member) -> Member:
    kin = next((each for each in moment.world.members.values() if each.kind == member.kind), member)
    return member.but(
        keys=member.keys | {key: kin.keys[key] for key in moment.roster.kindred if key in kin.keys}
    )


def _left_out(party: Party | None, world: World, order: orders.Join) -> list[Member]:
    if party is None or order.foe or not isinstance(order.entry, str):
        return []
    here, name = {each.id for each in world.members.values()}, slug(order.entry)
    absent = (each for each in party.members if each.id not in here and each.name not in world.members)
    return [each for each in absent if slug(each.name) == name][:1]


def _kinds(record: EncounterRecord) -> dict[str, Member]:
    """Each kind of foe that has taken part, as the first of them came, by its name."""
    foes = (each for entry in reversed(record.entries) for each in entry.world.members.values() if each.foe)
    return {each.kind: each for each in foes}


def leave(moment: Moment, name: str) -> None:
    member = moment.world.member(name)
    if member.fate == "left":
        raise InputError(f"{name} has left already.")
    moment.world = moment.world.without_brawl(name).having(member.but(fate="left"))
    moment.tell(f"{name} leaves.", seen=True)
    end_turn(moment, name)


def rally(moment: Moment, name: str) -> None:
    member = moment.world.member(name)
    if not member.fate or not member.hp:
        raise InputError(
            f"{name} has no hit points. Heal them." if member.fate else f"{name} is in the fight."
        )
    _return(moment, name)


def part(moment: Moment, name: str) -> None:
    if not (brawls := moment.world.brawls_of(moment.world.member(name).name)):
        raise InputError(f"{name} is in no brawl.")
    moment.world = moment.world.without_brawl(name)
    moment.tell(f"{listed(dict.fromkeys(n for each in brawls for n in each.pair))} step apart.", seen=True)


def _set_hp(moment: Moment, member: Member, hp: int) -> None:
    name, world = member.name, moment.world.having(member.but(hp=hp))
    moment.world, others, down = world, world.opponents(name), moment.roster.down
    if member.fate == down and hp:
        _return(moment, name)
    elif not hp and member.fate in (None, "unconscious"):
        moment.world = world.without_brawl(name).having(member.but(hp=0, temp=0, fate=down))
        winner = f": {listed(others)} {'win' if len(others) > 1 else 'wins'}" if others else ""
        moment.tell(f"{name} is {down}{winner}.", seen=True)


def _return(moment: Moment, name: str) -> None:
    """To where they were, if that is free."""
    world = moment.world
    member = world.members[name]
    square = None if member.square in world.taken() else member.square
    moment.world = placed(moment.ground, world, [member.but(fate=None, square=square)])
    moment.tell(f"{name} is back in the fight.", seen=True)


def _read_hp(typed: str, given: dict[str, str], member: Member) -> int:
    """Healing by a sign stops at full."""
    signed = any(value.strip().startswith("+") for key, value in given.items() if key.casefold() == "hp")
    with blaming(key="hp"):
        return min(read_whole(typed, 0, 10**7 if signed else member.most), member.most)
