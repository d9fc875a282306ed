"""A declined challenge, an attack from outside, and a win that is used for something else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from solver.attrition.game import Loss, run_out_score
from trainer.game import Roller, Side, Step, rolled_by
from yomi.core.dice import Dice
from yomi.core.interventions import HIT_OR_MISS, Brink, FreeAction, Stunt
from yomi.errors import InputError
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.hidden.solution import HiddenSolution
from yomi.rulesets.brawl.keys.terrain import Square, neighbours, square_name
from yomi.rulesets.brawl.moves import (
    DISARMED,
    Action,
    Blow,
    Move,
    MoveKind,
    Position,
    Shot,
    Stance,
    around,
    telltale,
)
from yomi.rulesets.brawl.play import (
    act,
    fallen,
    fire,
    followed,
    go_on,
    hurting,
    last_words,
    openly,
    strike,
    succeeds,
    told,
)
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.solution import Solution
from yomi.rulesets.brawl.state import Ending, Reason, Reprieve, State, defeat


@dataclass(frozen=True)
class BrawlInterventions:
    """See `yomi.core.interventions.Interventions`."""

    rules: Rules
    solution: Callable[[Position], Solution | HiddenSolution]
    value: Callable[[State], float]
    contested: Callable[[Position, int, int, Roller, Side | None], Step[State]]

    moves: ClassVar[tuple[str, ...]] = tuple(action.word for action in Action)
    to_the_last: ClassVar[Mapping[str, object]] = {"gives_up_at": 0}

    def check(self, state: State) -> None:
        if state.waiting:
            raise InputError("The brawl waits for an answer. Give that first.")
        if state.ending:
            raise InputError("The brawl is over.")
        if state.won or state.ally is not None:
            raise InputError("That comes between exchanges. Finish this one first, or undo it.")

    def free_actions(self, state: State, by: Side) -> list[FreeAction[State]]:
        self.check(state)
        rules, position = self.rules, state.position
        found = [
            self._free_action(position, by, action, move)
            for action in rules.actions(position.stance, by)
            for move in rules.options(position, by, action)
        ]
        return sorted(found, key=lambda each: (-round(by.sign * each.score, 9), -each.fatal))

    def hit_chance(self, at: Side, bonus: int) -> float:
        return self.rules.hit_chance(at, bonus)

    def attack(
        self, state: State, at: Side, hit: float, damage: Dice, roll: Roller, name: str = ""
    ) -> Step[State]:
        """It is no exchange, so no ally acts and there is no roll for a break-up."""
        if not state.waiting:
            self.check(state)
        step = fire(self.rules, state.position, Shot(name, at.other, hit, damage), roll)
        if state.waiting and all(step.state.position.hp):
            return followed(replace(step, state=state._replace(position=step.state.position)), ".")
        if state.waiting:
            out = Ending("knocked out", Side(step.state.position.hp.index(0)))
            step = replace(step, state=State(step.state.position, ending=out))
        return told(self.rules, step)

    def contest(self, state: State, a: int, b: int, roll: Roller, winner: Side | None = None) -> Step[State]:
        self.check(state)
        return self.contested(state.position, a, b, roll, winner)

    def improvise(self, state: State, stunt: Stunt, roll: Roller) -> Step[State]:
        if state.won is None:
            raise InputError("Nobody has just won an exchange.")
        return _improvise(self.rules, state.position, state.won[0], stunt, roll)

    def struck(self, state: State, victim: Side, damage: Dice) -> float:
        self.check(state)
        loss = self.rules.bodies.shot_loss(Shot("", victim.other, 1.0, damage))
        return self._average(state.position, loss, lambda hurt: self.value(State(hurt)))

    def asking(self, step: Step[State]) -> Step[State]:
        state, last = step.state, last_words(self.rules, step.state)
        if state.reprieve is None:
            return step
        waiting = state.reprieved(asked=True)
        return Step(waiting, step.story.removesuffix(last), step.winner, step.seen.removesuffix(last))

    def brink(self, state: State) -> Brink | None:
        if not (state.waiting and state.reprieve and state.ending and state.ending.who is not None):
            return None
        return Brink(
            kind="falling" if state.ending.reason == "dropped" else "giving up",
            side=state.ending.who.key,
            sequel=state.reprieve.model_dump_json(),
        )

    def at_brink(self, state: State, brink: Brink) -> State:
        reason: Reason = "dropped" if brink.kind == "falling" else "gave up"
        reprieve = Reprieve.model_validate_json(brink.sequel)
        return State(state.position, ending=Ending(reason, Side.of(brink.side), reprieve))

    def conceded(self, state: State, damage: Dice, roll: Roller) -> Step[State]:
        (who, _), rules = _asked(state), self.rules
        ended = State(state.position, ending=state.ending and state.ending._replace(reprieve=None))
        if not damage:
            return openly(ended, last_words(rules, ended).strip())
        after, hurt = strike(rules, state.position, [Blow(who, damage, "the fall")], roll, named=True)
        return followed(
            Step(ended._replace(position=after), hurt[0], seen=hurt[1]), f".{last_words(rules, ended)}"
        )

    def spared(self, state: State, roll: Roller) -> Step[State]:
        (who, reprieve), rules, position = _asked(state), self.rules, state.position
        if reprieve.stance:
            position = position._replace(stance=Stance(*reprieve.stance))
        after, hurt = strike(rules, position, reprieve.damage(), roll, named=True)
        story = f"{rules.names[who]} {'catches hold' if reprieve.stance else 'fights on'}"
        step = hurting(openly(State(after, ending=defeat(rules, after, who)), story), hurt)
        step = told(rules, step) if reprieve.ally is None else go_on(rules, step, roll, reprieve.ally)
        # That somebody fights on would tell players where their giving-up point was.
        return step if reprieve.stance else replace(step, seen=step.seen.removeprefix(f"{story}.").strip())

    def _free_action(self, position: Position, by: Side, action: Action, move: Move) -> FreeAction[State]:
        order, worth = words.order(self.rules, by, move), self.solution(position).worth
        how, loss = (
            words.with_dice(words.advised(self.rules, by, move), move),
            self.rules.bodies.loss(move, by),
        )
        if move.dropped(by) is not None or move.deed is MoveKind.LEAVE:
            score, fatal = worth(position, by, move), float(move.dropped(by) is by.other)
        else:
            hit, back = self._return_attack(position, by, move)
            missing = Move(MoveKind.NOTHING, move.stance, change=move.change)
            landing = missing._replace(blows=back)
            score = self._average(
                position,
                loss,
                lambda hurt: hit * worth(hurt, by, landing) + (1 - hit) * worth(hurt, by, missing),
            )
            as_if_all_else_lost = self._average(position, loss, lambda _: float(by))
            fatal = round(abs(as_if_all_else_lost - by), 12)
        limit = self.rules.bodies.limit[by.other]
        return FreeAction(
            action.word,
            order,
            how if move.deed is MoveKind.PUNCH else f"{action.word}, to {how}",
            score,
            fatal,
            "goes over the edge" if move.plunge(by, by.other) else "is beaten" if limit else "is knocked out",
            partial(self._play_free_action, position, by, move),
            move in telltale(self.rules.options(position, by, action)),
        )

    def _play_free_action(self, position: Position, by: Side, move: Move, roll: Roller) -> Step[State]:
        """The free action and the attack in return count as one exchange."""
        rules, name = self.rules, self.rules.names[by.other]
        step = act(rules, position, by, move, roll)
        if not (step.state.ending or rules.scenario.OWN_TURNS):
            hit, back = self._return_attack(position, by, move)
            own = rolled_by(by.other, roll)
            if succeeds(f"{name}'s return attack", HIT_OR_MISS, hit, own):
                after, hurt = strike(rules, step.state.position, back, own, named=False)
                step = replace(step, state=State(after, ending=defeat(rules, after)))
                step = hurting(followed(step, f". {name} strikes back"), hurt)
            else:
                step = followed(step, f". {name} swings back and misses")
        return go_on(rules, step, roll)

    def _return_attack(self, position: Position, by: Side, move: Move) -> tuple[float, tuple[Blow, ...]]:
        """Its chance, and the blows of the weapon if that is still held, or else of the punch."""
        after = position._replace(stance=move.stance, gear=move.change.apply(position.gear))
        options = self.rules.options(after, by.other, Action.PUNCH)
        return self.rules.fighters[by.other].hit, max(
            options, key=lambda each: each.deed is MoveKind.WEAPON
        ).blows

    def _average(self, position: Position, loss: Loss, value: Callable[[Position], float]) -> float:
        """A's expected score after `loss`, given what each position is worth in which both fight on."""
        total = 0.0
        for (to_a, to_b), chance in zip(loss.taken, loss.chance, strict=True):
            hurt = position._replace(hp=(position.hp[0] - to_a, position.hp[1] - to_b))
            stamina = self.rules.bodies.stamina(hurt.hp)
            total += chance * (value(hurt) if min(stamina) > 0 else run_out_score(*stamina, loss.both_out))
        return total


def _asked(state: State) -> tuple[Side, Reprieve]:
    if state.reprieve is None or state.ending is None or state.ending.who is None:
        raise InputError("Nobody is about to give up or fall.")
    return state.ending.who, state.reprieve


def _improvise(rules: Rules, position: Position, by: Side, stunt: Stunt, roll: Roller) -> Step[State]:
    """Use a win for something that the rules do not list."""
    names, other = rules.names, by.other
    deeds, blows = [f"{names[by]} {stunt.words}"], [Blow(other, stunt.damage, "the blow")]
    if stunt.disarms:
        weapon = rules.fighters[other].weapon
        if weapon is None or position.gear & DISARMED[other]:
            raise InputError(f"{names[other]} holds no weapon to drop.")
        position = position._replace(gear=position.gear | DISARMED[other])
        deeds.append(f"{names[other]} drops the {weapon.name}")
    if stunt.square:
        mover = by if stunt.own_move else other
        feature = rules.open.get(stunt.square)
        if not rules.ground:
            raise InputError("This brawl has no map to move on. Leave the square out.")
        if feature is None:
            raise InputError(f"There is no room at {square_name(stunt.square)}. Pick an open square.")
        if feature.kind == "drop" and not rules.fighters[mover].flies:
            over = fallen(position, mover, position.stance._replace(height=0), blows)
            return go_on(rules, openly(over, "; ".join((*deeds, f"{names[mover]} goes over the edge"))), roll)
        if feature.kind == "drop":
            position = position._replace(stance=position.stance._replace(height=0))
            deeds.append(f"{names[mover]} takes to the air")
        else:
            position = position._replace(stance=_moved(rules, position.stance, mover, stunt.square))
            deeds.append(f"{names[mover]} ends up at {square_name(stunt.square)}")
        if feature.kind == "hazard":
            blows.append(Blow(mover, feature.damage, f"the {feature.label}"))
    blows = [blow for blow in blows if blow.dice]
    named = any(blow.cause != "the blow" for blow in blows)
    after, hurt = strike(rules, position, blows, rolled_by(by, roll), named=named)
    step = openly(State(after, ending=defeat(rules, after, by)), "; ".join(deeds))
    return go_on(rules, hurting(step, hurt), roll)


def _moved(rules: Rules, stance: Stance, mover: Side, square: Square) -> Stance:
    """The other fighter follows to the nearest square in reach."""
    r, c = other = stance.of(mover.other)
    if not neighbours(square, other):
        if not (beside := list(filter(rules.can_stand, around(square)))):
            raise InputError(f"Nobody could stand beside {square_name(square)}. Pick another square.")
        other = min(beside, key=lambda each: (each[0] - r) ** 2 + (each[1] - c) ** 2)
    return Stance(other, square, 0) if mover else Stance(square, other, 0)
