"""What one exchange can reach: how far it moves a fighter, the features at hand, and the most damage.

Most of this is known without listing the moves. The tests hold it to the rules.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from trainer.game import Side
from yomi.core.dice import Dice
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import HEADINGS, Action, Gear, Stance, around
from yomi.rulesets.brawl.rules import CLIMBING_DICE, Rules

Placement = tuple[Square, Square]


class AtHand(NamedTuple):
    """What one exchange can use, for a fighter on some square."""

    props: Gear = 0
    """The flags of the single-use props that they can dodge to."""
    others: frozenset[str] = frozenset()
    """The labels of the other features that they can dodge to, or be thrown into."""


_found = WeakKeyDictionary[Rules, list[dict[Square, AtHand]]]()


def at_hand(rules: Rules, placement: Placement) -> tuple[AtHand, AtHand]:
    """For A and for B, ignoring that each may be in the other's way."""
    if rules not in _found:
        _found[rules] = [_survey(rules, side) for side in Side]
    a, b = _found[rules]
    return a.get(placement[0], AtHand()), b.get(placement[1], AtHand())


def props_at_hand(rules: Rules, placements: Iterable[Placement]) -> Gear:
    flags = 0
    for a, b in (at_hand(rules, placement) for placement in placements):
        flags |= a.props | b.props
    return flags


def within_a_move(rules: Rules, placement: Placement) -> list[Placement]:
    """`placement`, and wherever one exchange can leave fighters who stand so."""
    stance = Stance(*placement, 0)
    moves = (rules.moves(stance, side, action) for side in Side for action in Action)
    return list(dict.fromkeys([placement, *(move.stance[:2] for each in moves for move in each)]))


def flood(rules: Rules, stance: Stance, radius: int | None) -> dict[Square, int]:
    """The steps from the nearer fighter to each square that can be walked to, nearest first."""
    steps = {stance.a: 0, stance.b: 0}
    queue = list(steps)
    for square in queue:
        if steps[square] == radius:
            break
        for other in filter(rules.can_stand, around(square)):
            if other not in steps:
                steps[other] = steps[square] + 1
                queue.append(other)
    return steps


def _survey(rules: Rules, side: Side) -> dict[Square, AtHand]:
    """It works outwards from the features, since most squares have none near."""
    props, others = defaultdict[Square, Gear](int), defaultdict[Square, set[str]](set)
    for square, feature in rules.ground.items():
        if feature.kind in ("prop", "exit"):
            steps = filter(rules.can_stand, around(square)) if feature.kind == "prop" else [square]
            for start in (start for step in steps for start in around(step)):
                if flag := rules.prop_flags.get(square):
                    props[start] |= flag
                else:
                    others[start].add(feature.label)
        elif feature.kind in ("drop", "hazard"):
            for down, right in HEADINGS:
                for distance in range(1, rules.reach[side.other] + 1):
                    start = square[0] + distance * down, square[1] + distance * right
                    if not rules.can_stand(start):
                        break
                    others[start].add(feature.label)
                    if rules.open[start].kind == "hazard":
                        break
    return {square: AtHand(props[square], frozenset(others[square])) for square in {*props, *others}}


def among(squares: Iterable[Square]) -> Iterator[Placement]:
    """The placements among more and more of `squares`."""
    seen: set[Square] = set()
    for square in squares:
        for other in filter(seen.__contains__, around(square)):
            yield from ((square, other), (other, square))
        seen.add(square)


def stride(rules: Rules) -> int:
    """How many squares a fighter can be moved."""
    return max(1, *rules.reach)


def dice_against(rules: Rules, side: Side) -> list[Dice]:
    """Everything that can be rolled as damage to `side`."""
    rolls = [dice for way in _ways(rules, side) for dice in way]
    return list(dict.fromkeys([*rolls, *(shot.damage for shot in rules.shots)]))


def most_rolled(rules: Rules, side: Side) -> int:
    """The most damage that can be rolled against `side`, the allies' included."""
    shots = sum(max(shot.damage.chances) for shot in rules.shots)
    return shots + max(sum(max(dice.chances) for dice in way) for way in _ways(rules, side))


def _ways(rules: Rules, side: Side) -> list[list[Dice]]:
    """Sets of rolls, such that any action's rolls against `side` are among those of one set."""
    other, terrain = rules.fighters[side.other], rules.terrain
    features = {(each.kind, each.damage): None for each in rules.ground.values()}
    hazards, props = ([[dice] for kind, dice in features if kind == each] for each in ("hazard", "prop"))
    heights = range(1, rules.top + 1) if rules.climber is side.other else ()
    above = [[], *([CLIMBING_DICE[height]] for height in heights)]
    fists = [other.punch, *([other.weapon.damage] if other.weapon else [])]
    ways = [[other.trick or Dice()], *props, *hazards, [wrench := other.wrench or Dice()]]
    if rules.reach[side.other]:
        ways += [[wrench, terrain.landing, *hazard] for hazard in ([], *hazards)]
        if rules.ground:
            ways.append([wrench, terrain.slam])
    fall = [rules.rulings.fall] * rules.top if rules.climber is side else []
    return [*(way + fall for way in ways), *([fist] * other.blows + more for fist in fists for more in above)]
