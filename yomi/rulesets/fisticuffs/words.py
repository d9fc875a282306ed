"""A duel in words: who is who, where things stand, and what just happened."""

from trainer.game import Roll, Side
from trainer.wording import counted
from yomi.core.scene import Scene, Standing
from yomi.rulesets.fisticuffs.outcomes import Effect, SkillCheck, table_results
from yomi.rulesets.fisticuffs.rules import (
    ATTACKS,
    ESCAPES,
    Action,
    Actor,
    Attempt,
    Clock,
    Condition,
    Fall,
    Position,
    Rules,
)
from yomi.rulesets.fisticuffs.scenario import ENOUGH
from yomi.rulesets.fisticuffs.sheet import GUNS

_CLEAR_LEAD = 0.1
"""The gap in health, from 0 to 1, at which one fighter counts as winning."""


class Words:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.names = rules.scenario.names

    def name(self, actor: Actor) -> str:
        partner = self._rules.fighters[actor.side].partner if actor.is_partner else None
        if partner is None:
            return self.names[actor.side]
        return partner.name or f"{self.names[actor.side]}'s partner"

    def action(self, actor: Actor, action: Action) -> str:
        """An action's name, with a special attack called what the scenario calls it."""
        special = self._rules.fighters[actor.side].special
        if special and action in (Action.SPECIAL, Action.SPECIAL_ESCAPE):
            return special.name if action is Action.SPECIAL else f"{special.name} escape"
        return str(action)

    # Where things stand

    def describe(self, position: Position) -> str:
        if ending := self._ending(position):
            return ending
        parts = [
            f"{self.names[side]} {self._summary(position, side)}{f', daze {now.daze}' if now.daze else ''}"
            for side, now in zip(Side, position.conditions, strict=True)
        ]
        if position.holder is not None:
            parts.append(f"{self.names[position.holder]} holds {self.names[position.holder.other]}")
        return "; ".join(parts)

    def scene(self, position: Position) -> Scene:
        a, b = (self._standing(position, side) for side in Side)
        if ending := self._ending(position):
            return Scene((a, b), notes=(ending,))
        time = self._time(position.clock)
        return Scene((a, b), notes=(*self._partners(position.clock), time), seen=(time,))

    def situation(self, position: Position, side: Side) -> tuple[str, ...]:
        impairment = self._rules.impairment(side, position.conditions[side], position.holder)
        lead = self._health(position, side) - self._health(position, side.other)
        tags = {
            "held": position.holder is side.other,
            "holding": position.holder is side,
            "dazed": impairment.daze > 0,
            "badly hurt": impairment.wounds > 0,
            "losing": lead < -_CLEAR_LEAD,
            "winning": lead > _CLEAR_LEAD,
        }
        return tuple(tag for tag, applies in tags.items() if applies)

    def _health(self, position: Position, side: Side) -> float:
        now = position.conditions[side]
        return 0.0 if now.fall else 1 - now.wounds / self._rules.fighters[side].out_at

    def _summary(self, position: Position, side: Side) -> str:
        fighter = self._rules.fighters[side]
        harm = "a mook" if fighter.mook else f"{position.conditions[side].wounds}/{fighter.out_at} wounds"
        return f"{harm}, shot {position.clock.counts[side]}"

    def _standing(self, position: Position, side: Side) -> Standing:
        now = position.conditions[side]
        notes = [now.fall.value] if now.fall else self._impairments(position, side)
        holding = [f"holding {self.names[side.other]}"] if position.holder is side else []
        seen = notes if now.fall else holding
        numbers = self._health(position, side), self._summary(position, side)
        return Standing(self.names[side], *numbers, tuple(notes), tuple(seen))

    def _impairments(self, position: Position, side: Side) -> list[str]:
        parts = self._rules.impairment(side, position.conditions[side], position.holder)
        other = self.names[side.other]
        notes = {
            f"holding {other}": position.holder is side,
            f"Impairment {parts.total} in all": sum(map(bool, parts)) > 1,
            f"-{parts.wounds} for wounds until healed": parts.wounds,
            f"-{parts.daze} for daze through the next action": parts.daze,
            f"-{parts.hold} until free of {other}'s hold": position.holder is side.other,
        }
        return [note for note, applies in notes.items() if applies]

    def _partners(self, clock: Clock) -> list[str]:
        shots = self._rules.shots(clock)
        return [
            f"{self.name(actor)}, with {self.names[actor.side]}, "
            + (f"acts on shot {shots[actor]}" if shots[actor] else "has no shot left")
            for actor in (Actor.A_PARTNER, Actor.B_PARTNER)
            if self._rules.fighters[actor.side].partner
        ]

    def _time(self, clock: Clock) -> str:
        left = (
            "last sequence"
            if clock.sequences == 1
            else f"{counted(clock.sequences - 1, 'more sequence')} to come"
        )
        actor = self._rules.to_act(clock)
        acting = "Nobody has a shot" if actor is None else f"{self.name(actor)} to act"
        return acting if self._rules.rulings.sequences == ENOUGH else f"{acting}; {left}"

    def _ending(self, position: Position, *, numbers: bool = True) -> str:
        if self._rules.score(position) is None:
            return ""
        for side, now in zip(Side, position.conditions, strict=True):
            if now.fall:
                return f"{self.names[side]} is {now.fall.value}{self._verdict(position, side, now.fall)}"
        if self._rules.rulings.aim == "capture":
            fate = f"held by {self.names[0]}" if position.holder is Side.A else "not captured"
            return f"Time runs out with {self.names[1]} {fate}"
        if not numbers:
            return "Time runs out"
        a, b = (
            f"{self.names[side]} on {counted(position.conditions[side].wounds, 'wound')}" for side in Side
        )
        return f"Time runs out with {a} and {b}"

    def _verdict(self, position: Position, side: Side, fall: Fall) -> str:
        if side is Side.B and not self._rules.fall_score(side, fall, position.own_goal):
            return ", not taken alive"
        return f", felled by {self.name(Actor(side + Actor.A_PARTNER))}" if position.own_goal else ""

    # What happens

    def attempt(self, move: Attempt) -> str:
        """What the actor sets out to do, with no full stop."""
        who, whom = self.name(move.actor), self.names[move.target]
        power = self.action(move.actor, Action.SPECIAL)
        choking = move.holder is move.actor.side and not move.actor.is_partner
        ranged = self._rules.is_ranged(move.actor, move.action)
        deed = {
            Action.STRIKE: f"fires at {whom}" if ranged else f"strikes at {whom}",
            Action.SPECIAL: f"fires at {whom}" if power == GUNS else f"uses {power} on {whom}",
            Action.HOLD: f"goes for a hold on {whom}",
            Action.INCAPACITATE: f"tries to {'choke' if choking else 'knock'} {whom} out",
            Action.ESCAPE: f"strains against {whom}'s grip",
            Action.SPECIAL_ESCAPE: f"turns {power} on {whom}'s grip",
            Action.RELEASE: f"lets {whom} go",
            Action.WAIT: f"keeps hold of {whom}" if choking else "waits",
        }[move.action]
        if move.action in ATTACKS and self._rules.into_hostage(move):
            return f"{who} {deed} past {self.names[move.actor.side]}"
        return f"{who} {deed}"

    def story(
        self, before: Position, move: Attempt, effect: Effect, checks: list[SkillCheck], after: Position
    ) -> str:
        """One line for a move, with every roll in it. An attack that was announced is not told again."""
        side, rolls = move.actor.side, self._rolls(before, move, effect, checks) if checks else ""
        reply = self._reply(move, before.conditions[move.target])
        if before.announced:
            sentences = [f"{self.names[move.target]} {reply}", f"{self.name(move.actor)}'s {rolls}"]
        elif checks:
            sentences = [f"{self.attempt(move)}{self._if_defended(move, reply)}: {rolls}"]
        else:
            sentences = [f"{self.attempt(move)} on shot {self._rules.shots(before.clock)[move.actor]}"]
        if move.action in ATTACKS and before.holder is not None and after.holder is None:
            sentences.append("The hold ends")
        if before.conditions[side].daze and not after.conditions[side].daze:
            sentences.append(f"{self.names[side]}'s head clears")
        if ending := self._ending(after):
            sentences.append(ending)
        return ". ".join(sentences) + "."

    def seen(self, before: Position, move: Attempt, effect: Effect, after: Position) -> str:
        """The same for onlookers: what was tried and whether it landed, without a roll or a wound."""
        if before.announced:
            told = f"{self.names[move.target]} {'defends' if move.defended else 'stands'}"
        else:
            told = f"{self.attempt(move)}, who defends" if move.defended else self.attempt(move)
        if effect.victim is not None:
            told += f": {self.names[effect.victim]} is hit"
        elif move.action in ATTACKS | ESCAPES:
            what = "escape" if move.action in ESCAPES else "hold" if move.action is Action.HOLD else "attack"
            told += f": the {what} {'works' if effect.gripped else 'fails'}"
        return ". ".join(filter(None, (told, self._ending(after, numbers=False)))) + "."

    def wanted(self, move: Attempt, attacking: bool, value: int, difficulty: int) -> Roll:
        what = self.action(move.actor, move.action)
        if move.action is Action.HOLD and not attacking:
            what = "Strength check"
        elif move.action is Action.INCAPACITATE:
            what = "knock-out blow"
        seen = f"{self.name(move.actor)}'s {what}"
        label = f"{seen}, {value} against {difficulty}"
        return Roll(label, "exploding d6-d6", table_results(), move.actor.side, seen)

    def new_sequence(self, clock: Clock) -> str:
        a, b = (f"{self.names[side]} on shot {clock.counts[side]}" for side in Side)
        return f"A new sequence starts with {a} and {b}."

    def defence(self, move: Attempt, target: Condition) -> str:
        """The active defence that the target would use: "dodge", "parry" or "hostage parry"."""
        options = self._rules.defences(move, target)
        del options["passive"]
        return max(options, key=options.__getitem__, default="hostage parry")

    def _reply(self, move: Attempt, target: Condition) -> str:
        if not move.defended:
            return "stands"
        verbs = {"dodge": "dodges", "parry": "parries"}
        return verbs.get(self.defence(move, target), f"drags {self.names[move.actor.side]} into the way")

    def _if_defended(self, move: Attempt, reply: str) -> str:
        if not move.defended:
            return ""
        return ", who is dragged into the way" if self._rules.into_hostage(move) else f", who {reply}"

    def _rolls(self, before: Position, move: Attempt, effect: Effect, checks: list[SkillCheck]) -> str:
        first, last = (f"{c.value}{c.roll:+} against {c.difficulty}" for c in (checks[0], checks[-1]))
        if move.action in ESCAPES:
            return f"{first} {'breaks free' if effect.gripped else 'is not enough'}"
        if checks[0].outcome < 0:
            return f"{first} misses"
        if effect.victim is None or effect.after is None:
            result = "locks the hold" if effect.gripped else "cannot keep the grip"
            return f"{first} connects, {'and' if effect.gripped else 'but'} Strength {last} {result}"
        whom = f" {self.names[effect.victim]}" if self._rules.into_hostage(move) else ""
        return f"{first} hits{whom}{self._harm(before.conditions[effect.victim], effect.after)}"

    def _harm(self, old: Condition, new: Condition) -> str:
        if new.wounds > old.wounds:
            total = f" ({new.wounds} in all)" if old.wounds else ""
            return f" for {counted(new.wounds - old.wounds, 'wound')}{total}"
        if new.daze > old.daze:
            total = f" ({new.daze} in all)" if old.daze else ""
            return f" for {new.daze - old.daze} daze{total}"
        return " cleanly" if new.fall else ", but too lightly to tell"
