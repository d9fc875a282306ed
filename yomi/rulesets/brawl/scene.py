"""How a brawl looks from outside: the map, each fighter's state, and what a player may be reacting to."""

from collections.abc import Collection, Mapping

from trainer.game import Side
from trainer.wording import counted, listed
from yomi.core.dice import Dice
from yomi.core.scene import Scene, Standing
from yomi.core.section import Data
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.rulesets.brawl.keys.terrain import Square, Terrain
from yomi.rulesets.brawl.moves import DISARMED, HOLDS_ITEM, Action, MoveKind, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import State, item_holder, spent_props
from yomi.rulesets.brawl.words import ending_words

CLIMBING = "climbing"
"""In a `situation`."""
_SPENT_MARKS = "%&+=?!"
_CLEAR_LEAD = 0.15
"""The lead in share of hit points at which a fighter feels ahead."""


def scene(rules: Rules, state: State, caveat: str = "", learned: str = "", seen: str = "") -> Scene:
    """`learned` is of a hidden fighter, and `seen` is the same for players."""
    position = state.position
    general = []
    if rules.item and item_holder(position.gear) is None:
        general.append(f"The {rules.item.name} is on the ground.")
    if position.rounds and not state.result:
        general.append("Last exchange." if position.rounds == 1 else f"{position.rounds} exchanges left.")
    fighters = standing(rules, position, Side.A), standing(rules, position, Side.B)
    rows, legend, features = drawn(rules.terrain, spent_props(rules, position.gear))
    if rules.ground:
        gone = state.result.who if state.result and state.result.reason in ("dropped", "left") else None
        rows = marked(rows, {position.stance.of(side): side.name for side in Side if side is not gone})
    notes, public = (tuple(filter(None, each)) for each in ((learned, *general, caveat), (seen, *general)))
    return Scene(fighters, rows if rules.ground else (), legend, notes, features, public)


def drawn(
    terrain: Terrain, spent: Collection[Square]
) -> tuple[tuple[str, ...], tuple[str, ...], dict[str, Data]]:
    """The rows, legend and features of the ground, with a character of their own for the props used up."""
    legend, features = terrain.key_lines(), {mark: each.data() for mark, each in terrain.features.items()}
    mark = next((each for each in _SPENT_MARKS if each not in features), "#")
    if spent and mark not in features:
        name = f"spent {listed(sorted({terrain.features[terrain.rows[r][c]].label for r, c in spent}), 'or')}"
        legend, features = (
            (*legend, f"{mark} {name} (blocks)"),
            features | {mark: {"kind": "spent", "name": name}},
        )
    return marked(terrain.rows, dict.fromkeys(spent, mark)), legend, features


def marked(rows: tuple[str, ...], marks: Mapping[Square, str]) -> tuple[str, ...]:
    """`rows` with these marks, and no other A or B."""
    return tuple(
        "".join(marks.get((r, c), "." if mark in "AB" else mark) for c, mark in enumerate(row))
        for r, row in enumerate(rows)
    )


def arms(fighter: Fighter, *, disarmed: bool) -> tuple[str, str]:
    """What they strike with, if not a fist: with its dice, and as a foe sees it."""
    if fighter.weapon is None:
        return (f"{fighter.punch_name} {repeated(fighter, fighter.punch)}" if fighter.punch_name else ""), ""
    if disarmed:
        return "disarmed", "disarmed"
    return f"{fighter.weapon.name} {repeated(fighter, fighter.weapon.damage)}", fighter.weapon.name


def repeated(fighter: Fighter, damage: Dice) -> str:
    return f"{fighter.blows} × {damage}" if fighter.blows > 1 else str(damage)


def standing(rules: Rules, position: Position, side: Side) -> Standing:
    fighter, gear, plain = rules.fighters[side], position.gear, []
    if rules.item and gear & HOLDS_ITEM[side]:
        plain.append(f"has the {rules.item.name}")
    if side is rules.climber and position.stance.height:
        plain.append(f"at height {position.stance.height}")
    notes, seen = (
        list(filter(None, (each, *plain))) for each in arms(fighter, disarmed=bool(gear & DISARMED[side]))
    )
    notes += fighter.natures()
    if limit := rules.bodies.limit[side]:
        notes.append(f"gives up at {limit}")
    summary = f"{position.hp[side]}/{fighter.full_hp} hp"
    ties = [each.word for each in Action if rules.tie_owner(each, position.stance.height) is side]
    edge = f"wins {listed(ties)} ties" if ties else ""
    return Standing(
        rules.names[side], _health(rules, position, side), summary, tuple(notes), tuple(seen), edge
    )


def describe(rules: Rules, state: State) -> str:
    if state.result:
        return ending_words(rules.names, state.result)
    fighters = (standing(rules, state.position, side) for side in Side)
    parts = [", ".join((f"{each.name} {each.summary}", *each.notes)) for each in fighters]
    if rounds := state.position.rounds:
        parts.append(f"{counted(rounds, 'exchange')} left")
    return "; ".join(parts)


def situation(rules: Rules, position: Position, side: Side) -> tuple[str, ...]:
    """Words that follow "when you are". History stores them, so they never hold names or change."""
    stance, gear = position.stance, position.gear
    lead = _health(rules, position, side) - _health(rules, position, side.other)
    threats = rules.options(position, side.other, Action.GRAB)
    at_edge = any(move.deed is MoveKind.THROW_OFF for move in threats) or any(
        rules.open[square].kind == "drop" for _, square in rules.steps(stance, side)
    )
    tags = {
        "disarmed": gear & DISARMED[side],
        "losing": lead <= -_CLEAR_LEAD,
        "ahead": lead >= _CLEAR_LEAD,
        "near a drop": at_edge and not rules.fighters[side].flies,
        "cornered": Action.DODGE not in rules.actions(stance, side),
        CLIMBING: side is rules.climber and stance.height,
        "being climbed": side.other is rules.climber and stance.height,
        "holding the prize": gear & HOLDS_ITEM[side],
        **{
            f"winning {action.word} ties": rules.tie_owner(action, stance.height) is side for action in Action
        },
    }
    return tuple(tag for tag, holds in tags.items() if holds)


def _health(rules: Rules, position: Position, side: Side) -> float:
    return position.hp[side] / rules.fighters[side].full_hp
