"""A win that is used for something that the rules do not list."""

from trainer.game import Roller, Side, Step, rolled_by
from yomi.core.interventions import Stunt
from yomi.errors import InputError
from yomi.rulesets.brawl.keys.terrain import Square, neighbours, square_name
from yomi.rulesets.brawl.moves import DISARMED, Blow, Position, Stance, around
from yomi.rulesets.brawl.play import go_on, hurting, openly, strike
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import Ending, State, defeat


def improvise(rules: Rules, position: Position, by: Side, stunt: Stunt, roll: Roller) -> Step[State]:
    names, other = rules.names, by.other
    told, blows = [f"{names[by]} {stunt.words}"], [Blow(other, stunt.damage, "the blow")]
    if stunt.disarms:
        weapon = rules.fighters[other].weapon
        if weapon is None or position.gear & DISARMED[other]:
            raise InputError(f"{names[other]} holds no weapon to drop.")
        position = position._replace(gear=position.gear | DISARMED[other])
        told.append(f"{names[other]} drops the {weapon.name}")
    if stunt.square:
        mover = by if stunt.own_move else other
        feature = rules.open.get(stunt.square)
        if not rules.ground:
            raise InputError("This brawl has no map to move on. Leave the square out.")
        if feature is None:
            raise InputError(f"There is no room at {square_name(stunt.square)}. Pick an open square.")
        if feature.kind == "drop" and not rules.fighters[mover].flies:
            fallen = State(position, ending=Ending("dropped", mover))
            return go_on(
                rules, openly(fallen, "; ".join((*told, f"{names[mover]} goes over the edge"))), roll
            )
        if feature.kind == "drop":
            position = position._replace(stance=position.stance._replace(height=0))
            told.append(f"{names[mover]} takes to the air")
        else:
            position = position._replace(stance=_moved(rules, position.stance, mover, stunt.square))
            told.append(f"{names[mover]} ends up at {square_name(stunt.square)}")
        blows += [Blow(mover, feature.damage, f"the {feature.label}")] * (feature.kind == "hazard")
    blows = [blow for blow in blows if blow.dice]
    named = any(blow.cause != "the blow" for blow in blows)
    after, hurt = strike(rules, position, blows, rolled_by(by, roll), named=named)
    step = openly(State(after, ending=defeat(rules, after, by)), "; ".join(told))
    return go_on(rules, hurting(step, hurt), roll)


def _moved(rules: Rules, stance: Stance, mover: Side, square: Square) -> Stance:
    """The other fighter follows to the nearest square in reach."""
    r, c = other = stance.of(mover.other)
    if not neighbours(square, other):
        if not (beside := list(filter(rules.can_stand, around(square)))):
            raise InputError(f"Nobody could stand beside {square_name(square)}. Pick another square.")
        other = min(beside, key=lambda each: (each[0] - r) ** 2 + (each[1] - c) ** 2)
    return Stance(other, square, 0) if mover else Stance(square, other, 0)
