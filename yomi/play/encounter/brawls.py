"""The matches of an encounter: each is set out from the world, played, and written back into it."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import Any

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Entry, Ledger, UnfitError
from yomi.advice.character import Character, Mind
from yomi.core.protocol import Scenario
from yomi.core.section import merged
from yomi.errors import InputError
from yomi.play.answers import GOES_ON, NOT_BROKEN_UP, carried_on
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.record import Clash
from yomi.play.encounter.turns import end_turn
from yomi.play.table.record import SavedEntry
from yomi.play.table.versions import VersionedFight
from yomi.play.table.view import match_view


def scenario_of(moment: Moment, clash: Clash) -> Scenario:
    """A shot moves nobody, so it needs no map to be solved."""
    return moment.scenario(clash.brawl, on_map=clash.kind != "shot")


def match_of(moment: Moment, clash: Clash) -> Match:
    """Players choose their own moves. Between two foes, the game master chooses the challenger's."""
    fight, start = moment.fights.at(scenario_of(moment, clash))
    game, second = VersionedFight(fight), moment.world.members[clash.brawl.pair[1]]

    def policy(state: Any, decision: Decision) -> Floats:
        return Mind(fight, Character(Side.B, second.temperament)).policy(state).mix

    first = Entry(start, sealed=clash.brawl.chosen if clash.kind == "exchange" else None)
    entries = [each.entry(game) for each in clash.entries] or [first]
    ledger = Ledger(entries, moment.record.real_dice, clash.drawn, dict(clash.draws))
    match = Match(game.arena, (PERSON, policy if second.foe else PERSON), moment.chance(clash.number), ledger)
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
        _write_back(moment, clash, match.state)
        end_turn(moment, clash.actor)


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


def settle(moment: Moment) -> None:
    """Go on to a turn that somebody can use, and set out its exchange if it has one."""
    world = moment.world
    if world.clash or world.challenge or world.turn is None or world.over:
        return
    brawl = world.brawl_of(world.turn)
    if world.members[world.turn].fate or (brawl and brawl.challenger == world.turn):
        end_turn(moment, world.turn)
        settle(moment)
    elif brawl:
        play(moment, Clash(kind="exchange", brawl=brawl, actor=brawl.host, number=moment.number))


def _write_back(moment: Moment, clash: Clash, state: Any) -> None:
    left, world, brawl = moment.rules.standoff(scenario_of(moment, clash), state), moment.world, clash.brawl
    for side, name in zip(Side, brawl.pair, strict=True):
        old = world.members[name]
        keys = merged(old.keys, left.changes[side])
        square = left.squares[side] if left.squares else old.square
        fate = left.fates[side] or (None if left.hp[side] else "knocked out")
        world = world.having(old.but(hp=left.hp[side], keys=keys, square=square, fate=fate))
    chosen = brawl.chosen if clash.kind == "shot" else None
    kept = brawl.model_copy(update={"carried": left.carried, "chosen": chosen})
    world = world.but(clash=None, spent=tuple(sorted({*world.spent, *left.spent})))
    if left.over or (clash.kind == "free" and not left.entangled):
        moment.world = world.without_brawl(brawl.host)
        return
    moment.world = world.with_brawl(kept)
    if clash.kind == "free":
        moment.tell(f"That makes it a brawl, to be fought on {brawl.host}'s turn.", seen=True)
