"""Positions and orders as a card gives them: by what can be seen at a glance, with no squares."""

from trainer.game import Side
from yomi.core.coaching import Look
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import Deed, Move
from yomi.rulesets.brawl.position import DISARMED, Action, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import item_holder


def look(rules: Rules, position: Position) -> Look:
    names, gear, seen = rules.scenario.names, position.gear, []
    for side, name in zip(Side, names, strict=True):
        moves = [move for action in Action for move in rules.options(position, side, action)]
        deeds = {move.deed for move in moves}
        tags = {
            f"{name} disarmed": gear & DISARMED[side],
            f"{name} at height {position.stance.height}": side is rules.climber and position.stance.height,
            f"{name} cornered": Action.DODGE not in rules.actions(position.stance, side),
            f"{names[side.other]} can be thrown off": any(move.plunge(side, side.other) for move in moves),
            f"{name} a step from an exit": Deed.LEAVE in deeds,
            f"{name} can reach a prop": Deed.PROP in deeds,
        }
        seen += [tag for tag, holds in tags.items() if holds]
    if rules.item and (holder := item_holder(gear)) is not item_holder(rules.start.gear):
        item = rules.item.name
        seen.append(f"{item} on the ground" if holder is None else f"{names[holder]} has the {item}")
    return Look(tuple(seen), (_health(rules, position, Side.A), _health(rules, position, Side.B)))


def _health(rules: Rules, position: Position, side: Side) -> str:
    """Above or below the middle of the way to defeat."""
    limit = rules.bodies.limit[side]
    half = (rules.start.hp[side] + limit) // 2
    span = f"{limit + 1}-{half}" if position.hp[side] <= half else f"{half + 1}+"
    return f"{rules.scenario.names[side]} {span} hp"


def anywhere(rules: Rules, position: Position, side: Side, move: Move) -> str:
    """An order that can be followed from any square."""
    order = " ".join(words.advised(rules, side, move._replace(heading=None)).split())
    if move.deed is Deed.PROP and move.subject and len({rules.ground[p].label for p in rules.prop_flags}) > 1:
        return order.replace(f"use the {rules.ground[move.subject].label}", "use the best prop in reach")
    drops, exits = (
        [at for at, each in rules.ground.items() if each.kind == kind] for kind in ("drop", "exit")
    )
    props = [at for at, flag in rules.prop_flags.items() if not position.gear & flag]
    feared = [[] if fighter.flies else drops for fighter in rules.fighters]
    aims = {
        "away from the edge": (feared[side], 1),
        "towards the exit": (exits, -1),
        "towards a prop": (props, -1),
    }

    def gained(mover: Side, squares: list[Square]) -> int:
        return _distance(move.stance.of(mover), squares) - _distance(position.stance.of(mover), squares)

    for aim, (squares, sign) in aims.items() if move.deed in (Deed.STEP, Deed.TRICK) else ():
        if sign * gained(side, squares) > 0:
            order = order.replace("aside", aim, 1)
    if move.deed is Deed.THROW and gained(side.other, feared[side.other]) < 0:
        order += " towards the edge"
    return words.with_dice(order, move)


def _distance(square: Square, others: list[Square]) -> int:
    return min((max(abs(r - square[0]), abs(c - square[1])) for r, c in others), default=0)


def ties(rules: Rules) -> str:
    """Who wins when both pick the same action, on the ground and from above."""
    ground = words.tie_owners(rules, 0, grounds=False)
    if rules.climber is None or not rules.rulings.climber_wins_ties:
        return f"Ties: {ground}."
    return f"Ties on the ground: {ground}. From height 1 up, {rules.names[rules.climber]} wins them all."
