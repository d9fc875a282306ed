"""What each order does. An encounter is a function of its record, so this is all free of input and output."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import Any, Self

from trainer.game import Side
from trainer.match.engine import Match
from trainer.match.prompt import Option, Prompt
from trainer.wording import listed
from yomi.advice.interventions import ShotAdvice, hit_chance, read_hit, shoot
from yomi.core.dice import Dice
from yomi.core.protocol import Fight
from yomi.errors import InputError, TooLargeError, blaming
from yomi.play import orders
from yomi.play.answers import answer_prompt, chosen, force, read_dice
from yomi.play.encounter import brawls, counsel, doubts, people, piles, turns
from yomi.play.encounter.counsel import Counsel
from yomi.play.encounter.moment import Fights, Moment
from yomi.play.encounter.party import Party
from yomi.play.encounter.players import Players
from yomi.play.encounter.record import Clash, Doubt, EncounterRecord, Engagement, Event, Member, Pile, World
from yomi.play.table.brinks import going_on
from yomi.play.table.deeds import NO_WIN, Free, Improvised, OutsideAttack, improvise, latest_win, stunt
from yomi.play.table.versions import VersionedFight

MAX_STEPS = 5_000
_SEALS_KEPT = 32
_PERSONAL = {"leave": people.leave, "rally": people.rally, "part": people.part}


@dataclass(frozen=True)
class EncounterState:
    """A record, the world after each of its steps, and what is asked next."""

    record: EncounterRecord
    worlds: tuple[World, ...]
    fights: Fights
    players: Players
    remark: str = ""
    """What there is to say of a step that adds nothing to the story."""

    @property
    def world(self) -> World:
        return self.worlds[-1]

    def moment(self) -> Moment:
        record = self.record
        return Moment(record.system, record.setting, self.world, record, self.fights, self.players)

    @property
    def heroes(self) -> list[Member]:
        """The party, without its bystanders."""
        moment = self.moment()
        return [each for each in self.world.members.values() if not each.foe and moment.sheet(each).acts]

    @property
    def latest(self) -> tuple[Event, ...]:
        """The latest order's step, and those that followed from it."""
        entries = self.record.entries
        return entries[next(n for n in reversed(range(len(entries))) if not entries[n].follows) :]

    @cached_property
    def match(self) -> Match | None:
        return brawls.match_of(self.moment(), self.world.clash) if self.world.clash else None

    @cached_property
    def counsel(self) -> Counsel:
        world = self.world
        if world.challenge:
            return counsel.on_challenge(self.moment(), world.challenge)
        if world.choosing:
            return Counsel([], piles.advice(self.moment(), world.choosing))
        if world.clash or world.over or world.turn is None or world.brawls_of(world.turn):
            return Counsel([])
        return counsel.on_turn(self.moment(), world.members[world.turn])

    @property
    def doubt(self) -> Doubt | None:
        """The one that the game master is asked now."""
        return self.world.doubts[0] if self.world.doubts and not self.world.under_way else None

    @cached_property
    def prompt(self) -> Prompt:
        return doubts.question(self.world, self.doubt) if self.doubt else self._turn_prompt

    @cached_property
    def _turn_prompt(self) -> Prompt:
        """What the turn asks for, which can be answered with a doubt still open."""
        world = self.world
        if self.match and world.clash:
            return self._of_clash(self.match, world.clash)
        if world.choosing and not world.challenge:
            return piles.prompt(self.moment(), world.choosing, world.choosing.unchosen[0])
        if world.over:
            return Prompt("over", f"{turns.outcome(world)}.")
        choices = tuple(Option(each.label, each.label) for each in self.counsel.offers)
        if asked := world.challenge:
            best = self.counsel.best
            return Prompt("choice", f"Does {asked.host} accept?", None, choices, best.label if best else None)
        if world.turn is None:
            return Prompt("wait", "Initiative")
        return Prompt("choice", f"{world.turn}'s turn", None, choices, counsel.NEXT.label, ranked=True)

    @property
    def revealed_at(self) -> int:
        """The step that began the latest match, and so turned its cards over."""
        steps = range(len(self.worlds) - 1, 0, -1)
        return next(n for n in steps if not ((clash := self.worlds[n - 1].clash) and clash.begun))

    def stamped(self, record: EncounterRecord) -> Self:
        """With a record that differs only in its bookkeeping, so that nothing is worked out again."""
        same = replace(self, record=record)
        vars(same).update(match=self.match, counsel=self.counsel, prompt=self.prompt)
        return same

    @cached_property
    def fight(self) -> tuple[Fight[Any], Any] | None:
        """The match's, with its present state."""
        game = self.match.game if self.match else None
        return game.at(self.match.state) if self.match and isinstance(game, VersionedFight) else None

    @cached_property
    def changes(self) -> Counter[str]:
        """What its own steps have added to each fighter's hit points in all."""
        totals = Counter(dict.fromkeys(self.world.members, 0))
        for before, entry in zip(self.worlds, self.record.entries[1:], strict=False):
            for name, each in entry.world.members.items():
                if name in before.members and not entry.outside:
                    totals[name] += each.hp - before.members[name].hp
        return totals

    def with_wounds(self, wounds: Mapping[str, int]) -> Self:
        """With those of a saved party, once nothing is under way. This replaces any earlier news of them."""

        def differing(world: World) -> dict[str, int]:
            due = {
                name: world.members[name].hurt_by(wounds[name]) for name in wounds if name in world.members
            }
            return {name: each.hp for name, each in due.items() if each.hp != world.members[name].hp}

        if self.world.under_way or not differing(self.world):
            return self
        own = self.without_news()
        if not (hp := differing(own.world)):
            return own
        moment = own.moment()
        brawls.set_aside(moment)
        people.catch_up(moment, hp)
        return own._with(moment, outside=True)

    def without_news(self) -> Self:
        """As its own latest step left it."""
        return self._cut(-1).without_news() if self.record.entries[-1].outside else self

    def noting(self, aside: str, **changes: Any) -> Self:
        """After a step that only changes the record, which undoing does not change back."""
        moment = self.moment()
        moment.tell(aside, kind="aside")
        return self._with(moment, **changes)

    def scores(self, member: Member) -> dict[str, str]:
        """All that can be changed of a fighter."""
        return people.scores(self.moment(), member)

    def weigh(self, order: orders.Shoot) -> ShotAdvice:
        moment = self.moment()
        brawl, deed = _aimed(moment, order)
        fight, state = moment.fights.at(moment.scenario(brawl))
        return shoot(fight, Side.of(deed.at), deed.hit, Dice.parse(deed.damage), state)

    def after(self, order: orders.Command, party: Party | None = None, *, follows: bool = False) -> Self:
        """Raises `InputError` or `PlayError` if it cannot be done. Nothing here ever changes."""
        match order:
            case orders.Plain(kind="undo"):
                return self.without_news()._undo()
            case orders.Plain(kind="back"):
                return self.without_news()._back()
            case orders.UseDice():
                return self._dice(real=order.real)
            case orders.Respond() if answered := self._after_doubt(order, follows=follows):
                return answered
            case orders.Respond() if not (self.match or (self.world.choosing and not self.world.challenge)):
                return self.after(self._meant(order.answer))
            case orders.Improvise():
                return self.without_news()._improvise(stunt(order))._run_on()
        moment = self.moment()
        self._obey(moment, order, party)
        seal = self._turn_prompt.seal if isinstance(order, orders.Respond) else None
        shown = (*self.record.shown, seal) if seal and not moment.world.choosing else self.record.shown
        return self._with(moment, follows=follows, shown=shown[-_SEALS_KEPT:])._run_on()

    def _after_doubt(self, given: orders.Respond, *, follows: bool) -> Self | None:
        """None if it answers something else. A further move in a brawl that waits means that it goes on."""
        world = self.world
        own = world.doubts_of(given.who) if given.who else world.doubts
        if self.doubt is None or not own or given.answer in (each.label for each in self.counsel.offers):
            return None
        if verdict := doubts.read_answer(self.moment(), own[0], given.answer):
            return self.after(verdict)
        if world.clash or world.choosing:
            return None
        doubt = (*world.waits_for(world.turn or ""), own[0])[0]
        now = self.after(going_on(doubt.brink).model_copy(update={"who": doubt.name}), follows=follows)
        if world.pile or world.turn != now.world.turn or now.world.under_way:
            return now
        asked = now.world.clash or now.world.choosing or now.world.waits_for(now.world.turn or "")
        return now.after(given, follows=True) if asked else now

    def _run_on(self) -> Self:
        """With a step for each further attack or pair that can be settled now."""
        world, pile, moment = self.world, self.world.pile, self.moment()
        if world.clash or world.challenge:
            return self
        if world.attacks:
            _next_attack(moment)
        elif pile and not (world.choosing or world.doubts_of(pile.host, pile.waiting[0])):
            brawls.play_pair(moment, pile)
        else:
            return self
        return self._with(moment, follows=True)._run_on()

    def _of_clash(self, match: Match, clash: Clash) -> Prompt:
        prompt, held = match.prompt(), match.sealed()
        if prompt.kind != "move" or prompt.side is None:
            return prompt
        other = clash.brawl.pair[prompt.side.other]
        seen = held and not held.chosen and prompt.seal in self.record.shown
        note = f"{other} keeps the move that was shown before the undo." if seen else ""
        return replace(prompt, text=f"{prompt.text} against {other}", note=note)

    def _meant(self, answer: str) -> orders.Command:
        prompt = self._turn_prompt
        if not prompt.choices:
            if prompt.kind == "over" or answer.strip():
                raise InputError(
                    f"{prompt.text} There is nothing left to answer."
                    if self.world.over
                    else "Set the initiative first."
                )
            return orders.Initiative()
        action = chosen(answer, prompt.choices, prompt.default)
        return next(each.order for each in self.counsel.offers if each.label == action)

    def _obey(self, moment: Moment, order: orders.Command, party: Party | None) -> None:
        world = self.world
        match order, world.clash or world.choosing, world.challenge:
            case orders.Respond(), Pile() as pile, None:
                piles.choose(moment, pile, order.answer, order.who)
            case orders.Force(), Pile() as pile, None:
                piles.reseal(moment, pile, order.answer)
            case orders.Plain(kind="redraw"), Pile() as pile, None:
                piles.reseal(moment, pile, None)
            case orders.Respond(side=str(key)), Clash() as clash, _:
                brawls.play(moment, clash, lambda match: match.submit(order.answer, Side.of(key)))
            case orders.Respond(), Clash() as clash, _:
                brawls.play(moment, clash, lambda match: answer_prompt(match, order.answer))
            case orders.Force(), Clash() as clash, _:
                brawls.play(moment, clash, lambda match: force(match, order.answer))
            case orders.Plain(kind="redraw"), Clash() as clash, _:
                brawls.play(moment, clash, Match.redraw)
            case orders.Plain(kind="accept" | "decline"), _, Engagement() as asked:
                brawls.set_aside(moment)
                _reply(moment, asked, accepts=order.kind == "accept")
            case _ if world.under_way:
                raise InputError(
                    f"Something is under way: {self.prompt.text.rstrip('?')}. Answer that first, or undo it."
                )
            case orders.Plain(kind="carry-on"), _, _:
                brawls.set_aside(moment)
                brawls.carry_on(moment, self.without_news().record.entries[-1].played)
            case _:
                brawls.set_aside(moment)
                _between(moment, order, party)

    def _with(
        self, moment: Moment, *, outside: bool = False, follows: bool = False, **changes: object
    ) -> Self:
        self._settle(moment)
        if len(self.record.entries) > MAX_STEPS:
            raise TooLargeError(f"An encounter holds {MAX_STEPS:,} steps. Save the party, and start another.")
        if moment.world.over and not self.world.over:
            moment.tell(f"{turns.outcome(moment.world)}.", seen=True)
        told = {"lines": tuple(moment.lines), "played": moment.played, "exchange": moment.exchange}
        event = Event.between(self.world, moment.world, outside=outside, follows=follows, **told)
        record = self.record.model_copy(update={"entries": (*self.record.entries, event), **changes})
        return replace(self, record=record, worlds=(*self.worlds, moment.world), remark="")

    def _settle(self, moment: Moment) -> None:
        brawls.settle(moment)

    def _cut(self, steps: int, remark: str = "") -> Self:
        record = self.record.model_copy(update={"entries": self.record.entries[:steps]})
        return replace(self, record=record, worlds=self.worlds[:steps], remark=remark)

    def _undo(self) -> Self:
        if len(self.worlds) == 1:
            raise InputError("There is nothing to undo.")
        lines, steps = [line for entry in self.latest for line in entry.lines], len(self.latest)
        told, before = [line.text for line in lines if line.kind != "round"], self.worlds[-steps - 1]
        if before == self.world and all(line.kind == "aside" for line in lines):
            return self._cut(-1, "The party stays saved. Undo again to take back the step before that.")
        remark = f"Undone: {told[-1]}" if told else f"Undone: it is {before.turn}'s turn again."
        return self._cut(-steps, remark)

    def _back(self) -> Self:
        """If the latest step ran on by itself, only its last die or choice is taken back and asked for."""
        entry, earlier = self.record.entries[-1], self.worlds[-2:][0]
        if (clash := entry.played or self.world.clash) is None or not clash.begun:
            return self._undo()
        known = len(earlier.clash.entries) if earlier.clash and earlier.clash.number == clash.number else 1
        kept = clash.entries[:-1]
        walked_up = clash.kind == "free" and known == 1 and not earlier.challenge
        if len(kept) <= known or walked_up:
            return self._cut(-1)._back() if entry.follows else self._undo()
        before, first = (
            self._cut(-1),
            next((line for each in clash.entries[known:] for line in each.story), ""),
        )
        moment = before.moment()
        moment.lines += takewhile(lambda line: line.text != first, entry.lines)
        brawls.tell(moment, kept[known:])
        moment.world = _as_it_began(moment, clash).but(clash=clash.model_copy(update={"entries": kept}))
        remark = " ".join(("One step back.", *clash.entries[-1].story[-1:]))
        return replace(before._with(moment, follows=entry.follows), remark=remark)

    def _dice(self, *, real: bool) -> Self:
        changed = replace(self, record=self.record.model_copy(update={"real_dice": real}), remark="")
        if not real and self.world.clash and self.prompt.roll:
            return changed.after(orders.Respond())
        return replace(changed, remark="Dice will be asked for." if real else "Dice will be rolled for you.")

    def _improvise(self, deed: Improvised) -> Self:
        """The steps since the moves were shown are taken back, and told afresh as one."""
        clash = self.record.entries[-1].played or self.world.clash
        if clash is None or clash.kind != "exchange" or not clash.begun:
            raise InputError(NO_WIN)
        before = self._cut(self.revealed_at)
        moment = before.moment()
        win = latest_win(brawls.match_of(moment, clash))
        shifted = clash.brawl.pair[win.by if deed.own_move else win.by.other] if win and deed.square else None
        brawls.play(
            moment, clash.model_copy(update={"shifted": shifted}), lambda match: improvise(match, deed)
        )
        return before._with(moment, follows=self.record.entries[self.revealed_at].follows)


def _as_it_began(moment: Moment, clash: Clash) -> World:
    """The world that `clash` was played in, from the `moment` before one of its steps."""
    if moment.world.clash and moment.world.clash.number == clash.number:
        return moment.world
    brawls.set_aside(moment)
    world = moment.world
    unanswered = tuple(each for each in world.doubts if (each.name, each.brink) != (clash.actor, clash.brink))
    return world.but(challenge=None, doubts=unanswered, attacks=world.attacks[1:])


def _between(moment: Moment, order: orders.Command, party: Party | None) -> None:
    """An order that is given while nothing else is under way."""
    turn = moment.world.turn
    match order:
        case orders.Initiative():
            turns.begin(moment, order.scores)
        case orders.Wound():
            people.wound(moment, order)
            if order.ends_turn and order.by:
                turns.end_turn(moment, order.by)
        case orders.Blast():
            people.blast(moment, order)
            if order.by:
                turns.end_turn(moment, order.by)
        case orders.Decide():
            brawls.decide(moment, order)
        case orders.Move():
            people.move(moment, order)
        case orders.Change():
            people.change(moment, order)
        case orders.Join():
            people.join(moment, order, party)
        case orders.Personal():
            _PERSONAL[order.kind](moment, order.who)
        case orders.Plain(kind="rest"):
            people.rest(moment)
        case _ if turn is None:
            raise InputError("Set the initiative first.")
        case orders.Challenge():
            _challenge(moment, order)
        case orders.Shoot():
            _shoot(moment, order)
        case orders.Attacks():
            _queue(moment, order)
        case orders.Plain(kind="next") if not moment.world.over:
            turns.end_turn(moment, turn)
        case _:
            raise InputError("That cannot be done now: no challenge, sealed move or turn is waiting for it.")


def _check_free(world: World, name: str) -> None:
    if opponents := world.opponents(name):
        raise InputError(f"{name} is in a brawl with {listed(opponents)}. Part them first.")


def _challenge(moment: Moment, order: orders.Challenge) -> None:
    by, whom = moment.standing(order.by), moment.standing(order.whom)
    if by is whom:
        raise InputError(f"{by.name} needs somebody else to challenge.")
    _check_free(moment.world, by.name)
    if not moment.has_room(whom, by):
        _check_free(moment.world, whom.name)
    moment.world, brawl = moment.meeting(by, whom)
    if order.surprise:
        moment.tell(f"{by.name} takes {whom.name} by surprise.", seen=True)
        _free_action(moment, brawl)
    else:
        moment.tell(f"{by.name} challenges {whom.name}.", seen=True)
        moment.world = moment.world.but(challenge=brawl)


def _reply(moment: Moment, brawl: Engagement, *, accepts: bool) -> None:
    moment.world = moment.world.but(challenge=None)
    if accepts:
        moment.fights.at(moment.scenario(brawl, on_map=False))  # One too large to solve must not begin.
        moment.tell(f"{brawl.host} accepts. They fight on {brawl.host}'s turns.", seen=True)
        brawls.engage(moment, brawl)
    else:
        moment.tell(f"{brawl.host} declines.", seen=True)
        _free_action(moment, brawl)


def _free_action(moment: Moment, brawl: Engagement) -> None:
    deed = Free.model_validate({"by": brawl.side(brawl.challenger).key})
    clash = Clash(kind="free", brawl=brawl, actor=brawl.challenger, number=moment.number)
    brawls.play(moment, clash, lambda match: match.begin(deed))


def _shoot(moment: Moment, order: orders.Shoot) -> None:
    brawl, deed = _aimed(moment, order)
    clash = Clash(kind="shot", brawl=brawl, actor=deed.name, number=moment.number)
    brawls.play(moment, clash, lambda match: match.begin(deed))


def _queue(moment: Moment, order: orders.Attacks) -> None:
    """All are checked first, since dice may be asked for between them."""
    for each in order.each:
        if isinstance(each, orders.Shoot):
            _aimed(moment, each)
        else:
            moment.standing(each.by or "")
            moment.standing(each.who)
            read_dice(each.amount, "amount")
    moment.world = moment.world.but(attacks=order.each)


def _next_attack(moment: Moment) -> None:
    """It is not made if an earlier one has put its target out, or ended their brawl."""
    attack, *later = moment.world.attacks
    moment.world = world = moment.world.but(attacks=tuple(later))
    by = attack.by or world.turn or ""
    if isinstance(attack, orders.Wound):
        if not world.members[attack.who].fate:
            people.wound(moment, attack)
    elif world.brawls_of(attack.at):
        _shoot(moment, attack)
        return
    if not later and (isinstance(attack, orders.Shoot) or attack.ends_turn):
        turns.end_turn(moment, by)


def _aimed(moment: Moment, order: orders.Shoot) -> tuple[Engagement, OutsideAttack]:
    by, target = moment.standing(order.by or moment.world.turn or ""), moment.standing(order.at)
    _check_free(moment.world, by.name)
    if (brawl := moment.brawl_under_fire(by, target.name)) is None:
        raise InputError(f"{target.name} is in no brawl. Roll the attack as usual, and enter its damage.")
    at, (hit, damage) = brawl.side(target.name), moment.shot(by, target)
    if order.hit:
        with blaming(key="hit"):
            hit = hit_chance(
                moment.fights.at(moment.scenario(brawl, on_map=False))[0], at, read_hit(order.hit)
            )
    damage = read_dice(order.damage, "damage") if order.damage else damage
    return brawl, OutsideAttack(at=at.key, hit=hit, damage=str(damage), name=by.name)
