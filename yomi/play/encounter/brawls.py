"""The matches of an encounter: each is set out from the world, played, and written back into it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.match.chance import Chance
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Draw, Entry, Ledger, UnfitError
from yomi.advice.character import Character, Mind
from yomi.core.interventions import Brink
from yomi.core.melee import Square
from yomi.core.protocol import Scenario, interventions_of
from yomi.core.section import merged
from yomi.errors import InputError
from yomi.play.answers import GOES_ON, NOT_BROKEN_UP, carried_on
from yomi.play.encounter import doubts, people, piles
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.record import Clash, Doubt, Engagement, Pile, World
from yomi.play.encounter.turns import end_turn
from yomi.play.orders import Decide, Verdict, Wound
from yomi.play.table import brinks
from yomi.play.table.record import SavedEntry
from yomi.play.table.versions import VersionedFight
from yomi.play.table.view import match_view

_CAUGHT: Verdict = "caught hold"


class _SharedSeals(Chance):
    """Each pair of a pile has its own dice, but the host's one move has one seal."""

    def __init__(self, own: Chance, seals: Chance) -> None:
        self._own, self._seals = own, seals

    def generator(self, *key: int) -> np.random.Generator:
        return self._own.generator(*key)

    def salts(self) -> np.random.Generator:
        return self._seals.salts()


def scenario_of(moment: Moment, clash: Clash) -> Scenario:
    """What moves nobody needs no map to be solved."""
    moves = clash.verdict.answer == _CAUGHT if clash.verdict else clash.kind != "shot"
    return moment.scenario(clash.brawl, on_map=moves)


def match_of(moment: Moment, clash: Clash) -> Match:
    """Players choose their own moves. Between two foes, the game master chooses the challenger's."""
    fight, start = moment.fights.at(scenario_of(moment, clash))
    chance, sealed = moment.chance(clash.number), clash.brawl.chosen if clash.kind == "exchange" else None
    second = moment.world.members[clash.brawl.pair[1]]
    if pile := _pile_of(moment.world, clash):
        fight = moment.rules.several.one_pair(fight, clash.brawl.side(pile.host), pile.used)
        chance = _SharedSeals(chance, moment.chance(pile.number))
        sealed = _sealed(pile.moves[second.name], fight.decision(start), person=not second.foe)
    if clash.brink:
        start = interventions_of(fight).at_brink(start, clash.brink)
    game = VersionedFight(fight, lambda version: moment.fights.at(version)[0], asks=True)

    def policy(state: Any, decision: Decision) -> Floats:
        habit = None if pile else moment.habit(clash.brawl, decision)
        return Mind(fight, Character(Side.B, second.temperament)).policy(game.at(state)[1], habit).mix

    def knowing(state: Any, side: Side, past: Sequence[Choice]) -> Decision:
        earlier = moment.players.against_kind(moment.record, moment.world, clash.brawl.pair)
        return game.at_a_seat(state, side, [*earlier, *past])

    entries = [each.entry(game) for each in clash.entries] or [Entry(start, sealed=sealed)]
    ledger = Ledger(entries, moment.record.real_dice, clash.drawn, dict(clash.draws))
    seats, on_record = (
        (PERSON, policy if second.foe else PERSON),
        clash.brawl.pair[0] in moment.record.players,
    )
    match = Match(game.arena, seats, chance, ledger, knowing=knowing if on_record and second.foe else None)
    if not clash.entries:
        try:
            match.sealed()
        except UnfitError:  # The move that was chosen is no longer on offer.
            ledger.entries[0] = Entry(start)
    return match


def play(moment: Moment, clash: Clash, change: Callable[[Match], str | None] = Match.run_on) -> None:
    """Take one step of `clash`, and if that finishes it, end the turn that it used."""
    match = match_of(moment, clash)
    before, game = match.ledger, match.game
    assert isinstance(game, VersionedFight)
    match.take(lambda: change(match))
    tell(moment, match.ledger.since(before))
    ledger, decision = match.ledger, match.decision
    entries = tuple(SavedEntry.of(entry, game) for entry in ledger.entries)
    clash = clash.model_copy(update={"entries": entries, "drawn": ledger.drawn, "draws": ledger.draws})
    moment.world = moment.world.but(clash=clash)
    if match.last.played and not match.last.pending and not (decision and decision.follow_up):
        moment.played = clash
        if clash.kind == "exchange":
            moment.exchange = match_view(match)[0].exchange
        _write_back(moment, clash, game.at(match.state)[1])
        if brink := game.brink(match.state):
            _doubt(moment, clash.brawl, brink)
        if pile := _pile_of(moment.world, clash):
            moment.world = moment.world.but(pile=_after_pair(moment, pile, clash, match))
        elif not (clash.verdict or moment.world.attacks):
            end_turn(moment, clash.actor)


def decide(moment: Moment, given: Decide) -> None:
    doubt = doubts.answered_by(moment.world, given)
    deed, name = brinks.deed(doubt.brink, given), doubt.name
    world = moment.world.but(doubts=tuple(each for each in moment.world.doubts if each is not doubt))
    fights_on = deed.goes_on and doubt.brink.kind == "giving up"
    moment.world = world = _to_the_last(world, name) if fights_on else world
    brawl = next((each for each in world.brawls if each.pair == doubt.brawl.pair), doubt.brawl)
    other = world.members[brawl.other(name)]
    if other.fate or (given.answer == _CAUGHT and _squares(world, brawl) != doubt.squares):
        _decide_alone(moment, doubt, given)
        return
    clash = Clash(
        kind="verdict", brawl=brawl, actor=name, number=moment.number, brink=doubt.brink, verdict=given
    )
    play(moment, clash, lambda match: match.begin(deed))
    if fights_on and world.members[name].foe and moment.world.opponents(name) == world.opponents(name):
        moment.lines[:] = [
            line.model_copy(update={"seen": ""}) for line in moment.lines
        ]  # It tells its point.


def play_pair(moment: Moment, pile: Pile) -> None:
    """Show the moves of the next pair."""
    brawl = next(each for each in moment.world.brawls_of(pile.host) if pile.waiting[0] in each.pair)
    clash = Clash(kind="exchange", brawl=brawl, actor=pile.host, number=moment.number)
    play(moment, clash, lambda match: match.submit(pile.moves[brawl.pair[0]].action, Side.A))


def engage(moment: Moment, brawl: Engagement) -> None:
    """Begin it. One who is then in several brawls fights them all on its own turn."""
    world = moment.world.with_brawl(brawl)
    for each in world.brawls_of(brawl.host):
        world = world.with_brawl(each.model_copy(update={"challenger": each.other(brawl.host)}))
    moment.world = world


def tell(moment: Moment, entries: Iterable[Entry | SavedEntry]) -> None:
    for entry in entries:
        for line, seen in zip_longest(entry.story, entry.seen, fillvalue=""):
            moment.tell(line, kind="aside" if entry.sealed else "story", seen=seen)


def carry_on(moment: Moment, clash: Clash | None) -> None:
    """Ignore the roll that broke up the brawl of `clash`, which has just been played."""
    if (
        clash is None
        or clash.kind != "exchange"
        or any(moment.world.members[name].fate for name in clash.brawl.pair)
    ):
        raise InputError(NOT_BROKEN_UP)
    scenario = scenario_of(moment, clash)
    fight, _ = moment.fights.at(scenario)
    carried = moment.rules.standoff(scenario, carried_on(fight, fight.load(clash.entries[-1].state))).carried
    moment.world = moment.world.with_brawl(
        clash.brawl.model_copy(update={"carried": carried, "chosen": None})
    )
    moment.tell(GOES_ON, seen=True)


def set_aside(moment: Moment) -> None:
    """Drop an exchange that has not begun, to be set out afresh. A move that somebody chose is kept."""
    world = moment.world
    if clash := world.clash:
        held = clash.entries[-1].sealed
        kept = clash.brawl.model_copy(update={"chosen": held if held and held.chosen else None})
        moment.world = world.but(clash=None).with_brawl(kept)
    if pile := world.choosing:
        moment.world = world.but(pile=pile.but(aside=True))


def settle(moment: Moment) -> None:
    """Go on to a turn that somebody can use, and set out its exchange if it has one."""
    if moment.world.clash or moment.world.challenge:
        return
    doubts.review(moment)
    if moment.world.attacks or _pile_goes_on(moment):
        return
    world, pile = moment.world.but(pile=None), moment.world.pile
    moment.world = world
    if world.turn is None or world.over:
        return
    own = world.brawls_of(world.turn)
    if world.members[world.turn].fate or any(each.challenger == world.turn for each in own):
        end_turn(moment, world.turn)
        settle(moment)
    elif world.waits_for(world.turn):
        return
    elif len(own) > 1:
        piles.set_out(moment, world.turn, pile.moves if pile and pile.host == world.turn else {})
    elif own:
        play(moment, Clash(kind="exchange", brawl=own[0], actor=world.turn, number=moment.number))


def _pile_goes_on(moment: Moment) -> bool:
    """False if there is none, if it was set aside, or if it has just ended, with its turn."""
    world, pile = moment.world, moment.world.pile
    if pile is None or pile.aside or pile.host != world.turn:
        return False
    if pile.unchosen:
        return True
    if waiting := tuple(name for name in pile.waiting if name in world.opponents(pile.host)):
        moment.world = world.but(pile=pile.but(waiting=waiting))
        return True
    moment.world = world.but(pile=None)
    end_turn(moment, pile.host)
    return False


def _doubt(moment: Moment, brawl: Engagement, brink: Brink) -> None:
    world = moment.world
    free = brawl.pair[1] not in world.opponents(brawl.pair[0])
    if brink.kind == "falling" or not any(world.members[name].fate for name in brawl.pair):
        moment.world = world.doubting(
            Doubt(brawl=brawl, brink=brink, free=free, squares=_squares(world, brawl))
        )


def _squares(world: World, brawl: Engagement) -> tuple[Square | None, ...]:
    return tuple(world.members[name].square for name in brawl.pair)


def _to_the_last(world: World, name: str) -> World:
    for brawl in world.brawls_of(name):
        limits = tuple(
            0 if who == name else limit for who, limit in zip(brawl.pair, brawl.limits, strict=True)
        )
        world = world.with_brawl(brawl.model_copy(update={"limits": limits}))
    return world


def _decide_alone(moment: Moment, doubt: Doubt, given: Decide) -> None:
    """The other fighter has gone, or the two have moved, so there is no match left to finish."""
    member, falling = moment.world.members[doubt.name], doubt.brink.kind == "falling"
    if given.answer == brinks.going_on(doubt.brink).answer:
        moment.tell(f"{member.name} {'catches hold' if falling else 'fights on'}.", seen=falling)
        return
    moment.tell(f"{member.name} {'falls' if falling else 'gives up'}.", seen=True)
    fate = None if _stays(given) else "fell" if falling else "gave up"
    moment.world = moment.world.without_brawl(member.name).having(member.but(fate=fate))
    if given.answer == brinks.TAKES_DAMAGE:
        people.wound(moment, Wound(kind="hurt", who=member.name, amount=given.damage))


def _stays(given: Decide | None) -> bool:
    """Whether they are out of their brawl, but not of the encounter."""
    return given is not None and (given.stays or given.answer == brinks.TAKES_DAMAGE)


def _pile_of(world: World, clash: Clash) -> Pile | None:
    return world.pile if clash.kind == "exchange" else None


def _sealed(move: Draw, decision: Decision | None, *, person: bool) -> Draw:
    """As B's move in one pair, which may offer more than there was to choose from."""
    assert decision is not None
    actions = decision.actions[Side.B]
    mix = move.mix if len(move.mix) == len(actions) else tuple(float(a == move.action) for a in actions)
    return move.model_copy(update={"mix": mix, "by": Side.B.key if person else None})


def _after_pair(moment: Moment, pile: Pile, clash: Clash, match: Match) -> Pile:
    shown, last, side = moment.exchange, match.last.move, clash.brawl.side(pile.host)
    used = None
    if shown and shown.winner is side:
        follow_up = "" if last is None else last.action if last.side is side else last.other_action
        used = moment.rules.several.uses_up(shown.actions[side], follow_up)
    return pile.but(waiting=pile.waiting[1:], used=(*pile.used, used) if used else pile.used)


def _write_back(moment: Moment, clash: Clash, state: Any) -> None:
    left, world, brawl = moment.rules.standoff(scenario_of(moment, clash), state), moment.world, clash.brawl
    beset = next((world.members[n] for n in brawl.pair if world.beset(n, brawl)), None)
    for side, name in zip(Side, brawl.pair, strict=True):
        old = world.members[name]
        keys = merged(old.keys, left.changes[side])
        square = left.squares[side] if left.squares else old.square
        fate = left.fates[side] or (None if left.hp[side] else "knocked out")
        if fate and left.hp[side] and _stays(clash.verdict):
            fate, world = None, world.without_brawl(name)
        world = world.having(old.left_with(left.hp[side]).but(keys=keys, square=square, fate=fate))
    chosen = brawl.chosen if clash.kind in ("shot", "verdict") else None
    kept = brawl.model_copy(update={"carried": left.carried, "chosen": chosen})
    if left.learned:
        world = world.but(learned=world.learned | {world.acquaintance(brawl.pair): left.learned})
    world = world.but(clash=None, spent=tuple(sorted({*world.spent, *left.spent})))
    moment.world = world
    if left.over or (clash.kind == "free" and not left.entangled):
        moment.world = world.without_brawl(*brawl.pair)
    elif clash.kind == "free":
        engage(moment, kept)
        moment.tell(f"That makes it a brawl, to be fought on {brawl.host}'s turn.", seen=True)
    elif brawl.pair[1] in world.opponents(brawl.pair[0]):
        moment.world = world.with_brawl(kept)
    for name in brawl.pair:
        if world.members[name].fate:
            moment.world = moment.world.without_brawl(name)
    if beset and beset.square:
        _close_up(moment, clash, beset.name, beset.square)


def _close_up(moment: Moment, clash: Clash, name: str, before: Square) -> None:
    """Put one who is in several brawls where it stands, and its opponents beside it."""
    several, members = moment.rules.several, moment.world.members
    square, opponent = members[name].square, members[clash.brawl.other(name)].square
    assert square and opponent
    if clash.shifted != name:
        square = several.stands(before, square, opponent)
    moment.world = moment.world.having(members[name].but(square=square))
    for each in map(members.__getitem__, moment.world.opponents(name)):
        assert each.square
        if near := several.rejoins(moment.ground, moment.world.taken(), each.square, square):
            moment.world = moment.world.having(each.but(square=near))
        else:
            moment.world = moment.world.without_brawl(each.name)
            moment.tell(f"{each.name} cannot get next to {name}, and is out of that brawl.", seen=True)
