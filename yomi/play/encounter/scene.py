"""An encounter in which everybody acts in the open, by a shot counter. What an act does is the rule set's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from trainer.game import Roller, Step
from trainer.match.ledger import Deed, Tried, attempt
from trainer.match.prompt import Option, Prompt
from yomi.core.fields import read_whole
from yomi.core.skirmish import Act, Cast, Possibilities, Possibility, Situation
from yomi.errors import InputError, blaming
from yomi.play import orders
from yomi.play.answers import chosen, read_roll
from yomi.play.encounter import notes, people
from yomi.play.encounter.counsel import Counsel, Offer
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.party import Party
from yomi.play.encounter.record import Member, SceneFacts, Underway, World, situation_of
from yomi.play.encounter.referee import EncounterState
from yomi.play.naming import one_meant
from yomi.play.table.corrections import added

_MOST_SHOTS = 60
_NOT_HERE = "That is for brawls. In a scene, pick one of the choices."


def _with_cast(world: World, cast: Cast) -> World:
    return world.having(
        *(
            world.members[name].but(keys=r.keys, hp=r.left, initiative=r.shot, holds=r.holds, fate=r.fate)
            for name, r in cast.items()
        )
    )


class _Settling(Deed):
    act: Act
    defended: bool

    def carry_out(self, game: Situation, state: Any, roll: Roller) -> Step[Cast]:
        return game.play(self.act, self.defended, roll)


@dataclass(frozen=True)
class SceneState(EncounterState):
    """An act takes a step to announce, one for its answer and one for each roll, so `back` reopens any."""

    @cached_property
    def situation(self) -> Situation:
        return situation_of(self.record.system, self.record.setting, self.world)

    @property
    def _underway(self) -> Underway | None:
        return self.world.scene.underway if self.world.scene else None

    @cached_property
    def possibilities(self) -> Possibilities | None:
        """What `asked` can choose from. None while dice or initiative are awaited, and at the end."""
        if under := self._underway:
            return self.situation.answers(under.act) if under.defended is None else None
        return self.situation.acts() if self.world.turn and not self.world.over else None

    @property
    def asked(self) -> str | None:
        """Whose choice or dice it is."""
        under = self._underway
        return under.act.target if under and under.defended is None else self.world.turn

    @cached_property
    def counsel(self) -> Counsel:
        if (found := self.possibilities) is None:
            return Counsel([])
        offers = [Offer(each.label, orders.Respond(answer=each.label), each.odds) for each in found.ranked]
        foe = self.world.members[self.asked or ""].foe
        return Counsel(offers, found.advice, offers[0]) if foe else Counsel(offers)

    @cached_property
    def prompt(self) -> Prompt:
        world, found = self.world, self.possibilities
        if world.scene and world.scene.ending:
            return Prompt("over", f"{world.scene.ending}.")
        if found:
            choices = tuple(Option(each.label, each.label) for each in found.ranked)
            return Prompt("choice", found.asked, None, choices, choices[0].action, seen=found.asked)
        if (under := self._underway) and (roll := self._tried(under).wanted):
            return Prompt("roll", f"{roll.label} ({roll.dice})", roll=roll)
        return Prompt("wait", "Initiative")

    def offers_on(self, name: str) -> list[Offer]:
        """What whoever is to act could do to one fighter."""
        found = None if self._underway else self.possibilities
        own = (each for each in found.each if each.act.target == name) if found else ()
        return [Offer(each.label, orders.Respond(answer=each.label), each.odds) for each in own]

    def scores(self, member: Member) -> dict[str, str]:
        own = {"wounds": str(member.wounds), "shot": str(member.role.shot), "holding": member.holds or ""}
        return own | {"note": notes.written(self.world, member)} | dict(self.moment().sheet(member).scores)

    def after(self, order: orders.Command, party: Party | None = None, *, follows: bool = False) -> Self:
        match order:
            case orders.Plain(kind="undo"):
                return self.without_news()._undo()
            case orders.Plain(kind="back"):
                own = self.without_news()
                return own._cut(-1, "One step back.") if own.record.entries[-1].follows else own._undo()
            case orders.UseDice():
                changed = replace(self, record=self.record.model_copy(update={"real_dice": order.real}))
                remark = "Dice will be asked for." if order.real else "Dice will be rolled for you."
                return changed._run_on() if changed._unasked() else replace(changed, remark=remark)
        moment = self.moment()
        self._obey(moment, order, party)
        return self._with(moment, follows=follows)._run_on()

    def _run_on(self) -> Self:
        return self.after(orders.Respond(), follows=True) if self._unasked() else self

    def _unasked(self) -> bool:
        """A foe answers for itself, and dice are rolled unless they are real."""
        world, under = self.world, self._underway
        if under and under.defended is None:
            return world.members[under.act.target].foe
        waiting = under or (world.round and not (world.turn or world.over))
        return bool(waiting) and not self.record.real_dice

    def _settle(self, moment: Moment) -> None:
        world = moment.world
        if world.round and not (world.scene and world.scene.underway):
            now = situation_of(moment.system, moment.setting, world)
            moment.world = _with_cast(world, now.cast).but(
                turn=now.actor, scene=SceneFacts(ending=now.ending)
            )

    def _obey(self, moment: Moment, order: orders.Command, party: Party | None) -> None:
        world, under = self.world, self._underway
        if isinstance(order, orders.Respond):
            self._answer(moment, order.answer)
        elif under:
            raise InputError(f"Something is under way: {self.prompt.text}. Answer that first, or undo it.")
        elif isinstance(order, orders.Initiative):
            self._begin_sequence(moment, order.scores)
        elif order == orders.Plain(kind="next") and self.possibilities:
            self._go_on(moment, Underway(act=self.situation.idle(), defended=False))
        else:
            moment.world = world.but(turn=None)  # It follows from the shots, whatever is done here.
            self._between(moment, order, party)

    def _answer(self, moment: Moment, answer: str) -> None:
        prompt, under = self.prompt, self._underway
        if found := self.possibilities:
            label = chosen(answer, prompt.choices, prompt.default)
            picked: Possibility = next(each for each in found.each if each.label == label)
            answerable = not under and self.situation.answers(picked.act)
            self._go_on(moment, Underway(act=picked.act, defended=None if answerable else picked.defended))
            if picked is found.ranked[0] and not picked.act.target and self.counsel.best:
                _keep_waiting(moment, picked.act)
        elif under and (roll := prompt.roll):
            roller = moment.chance(moment.number, "act").roller(0, by_hand=True)
            result = read_roll(answer, roll) if answer.strip() else roller(roll)
            self._go_on(moment, under.model_copy(update={"rolls": (*under.rolls, result)}))
        elif prompt.kind == "over":
            raise InputError(f"{prompt.text} There is nothing left to answer.")
        elif answer.strip():
            raise InputError("Set the initiative first.")
        else:
            self._begin_sequence(moment, {})

    def _tried(self, under: Underway) -> Tried:
        deed = _Settling(act=under.act, defended=bool(under.defended), rolls=under.rolls)
        return attempt(self.situation, None, deed, lambda roll: 0)  # type: ignore[arg-type]

    def _go_on(self, moment: Moment, under: Underway) -> None:
        if under.defended is not None and (step := self._tried(under).step):
            moment.world = _with_cast(moment.world, step.state).but(scene=SceneFacts())
            moment.tell(step.story, seen=step.seen)
        else:
            moment.world = moment.world.but(scene=SceneFacts(underway=under))

    def _begin_sequence(self, moment: Moment, scores: Mapping[str, str]) -> None:
        """Those of one kind share a roll."""
        world = moment.world
        if world.turn or world.over:
            raise InputError("The sequence has begun. Change one fighter's shot instead.")
        typed = {world.member(name).name: score for name, score in scores.items() if score.strip()}
        acting = [each for each in world.standing if moment.sheet(each).acts]
        for each in acting:
            if each.name in typed:
                with blaming(key=each.name):
                    shot = read_whole(typed[each.name], 0, _MOST_SHOTS)
            else:
                shot = (
                    int(each.initiative)
                    if each.initiative is not None and not world.round
                    else _rolled(moment, each)
                )
            moment.world = moment.world.having(each.but(initiative=shot))
        moment.world = world = moment.world.but(round=world.round + 1)
        order = [each for each in world.order if each.name in {member.name for member in acting}]
        moment.tell(f"Sequence {world.round}", kind="round", seen=True)
        told = f"Shots: {', '.join(f'{each.name} ({each.initiative})' for each in order)}."
        moment.tell(told, seen=f"Order: {', '.join(each.name for each in order)}.")
        notes.expire(moment)

    def _between(self, moment: Moment, order: orders.Command, party: Party | None) -> None:
        match order:
            case orders.Wound():
                people.wound(moment, order)
            case orders.Blast():
                people.blast(moment, order)
            case orders.Change():
                self._change(moment, order)
            case orders.Join():
                self._join(moment, order, party)
            case orders.Personal(kind="leave"):
                people.leave(moment, order.who)
            case orders.Personal(kind="rally"):
                people.rally(moment, order.who)
            case orders.Plain(kind="rest"):
                people.rest(moment)
            case _:
                raise InputError(_NOT_HERE if self.possibilities else "That cannot be done now.")

    def _join(self, moment: Moment, order: orders.Join, party: Party | None) -> None:
        """Newcomers act no sooner than the present shot."""
        now = self.world.members[self.world.turn].role.shot if self.world.turn else 0
        people.join(moment, order, party)
        for name in moment.world.members.keys() - self.world.members.keys():
            new = moment.world.members[name]
            moment.world = moment.world.having(new.but(holds=None))
            if self.world.round:
                shot = min(_rolled(moment, new), now)
                moment.world = moment.world.having(new.but(holds=None, initiative=shot))

    def _change(self, moment: Moment, order: orders.Change) -> None:
        member = moment.world.member(order.who or "")
        name, old = member.name, self.scores(member)
        wanted = {moment.roster.fighter.spelling(key): new.strip() for key, new in order.changes.items()}
        wanted = {"shot" if key == "initiative" else key: new for key, new in wanted.items()}
        if "shot" in wanted:
            with blaming(key="shot"):
                shot = read_whole(added(wanted.pop("shot"), old["shot"]), 0, _MOST_SHOTS)
            moment.world = moment.world.having(member := member.but(initiative=shot))
            moment.tell(f"{name} is on shot {shot}.", kind="aside")
        if "holding" in wanted:
            typed, marks = wanted.pop("holding"), {n: each.mark for n, each in moment.world.members.items()}
            held = None if typed.casefold() in ("", "none", "nobody", "false") else one_meant(typed, marks)[0]
            moment.world = moment.world.having(member.but(holds=held and moment.standing(held).name))
            situation_of(moment.system, moment.setting, moment.world).check()
            moment.tell(f"{name} holds {held or 'nobody'}.", seen=True)
        if "wounds" in wanted:
            with blaming(key="wounds"):
                wounds = read_whole(added(wanted.pop("wounds"), old["wounds"]), 0, 10**6)
            wanted["hp"] = str(max(member.most - wounds, 0))
        if wanted or not moment.lines:
            people.change(moment, order.model_copy(update={"changes": wanted}))


def _keep_waiting(moment: Moment, act: Act) -> None:
    """A foe who is advised to wait does so for as long as that holds, and nobody else is to act."""
    while (now := situation_of(moment.system, moment.setting, moment.world)).actor == act.actor:
        if now.acts().ranked[0].act != act:
            return
        moment.world = _with_cast(moment.world, now.play(act, False, lambda roll: 0).state)


def _rolled(moment: Moment, member: Member) -> int:
    purpose = f"initiative {member.foe} {member.keys.get('name', member.name)}"
    return moment.roster.initiative(member.keys, moment.setting, lambda dice: moment.roll(dice, purpose))
