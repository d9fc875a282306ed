"""Moves and endings in plain words."""

from collections import Counter
from collections.abc import Sequence

from trainer.game import Side
from trainer.wording import counted, listed, percent
from yomi.core.dice import Dice
from yomi.rulesets.brawl.keys.terrain import Square, distance
from yomi.rulesets.brawl.moves import HEADINGS, Action, Guard, Move, MoveKind, Position, Shot, Stance
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import Ending

STATS = ("Strength", "Dexterity", "Constitution")
"""The stat that settles a tie of each action."""

_ALSO_VERBS = (
    "bite", "bludgeon", "butt", "claw", "constrict", "gore", "kick", "maul", "peck", "pummel", "ram", "rend",
    "slam", "sting", "stomp", "trample",
)  # fmt: skip
"""Names of natural attacks that can tell the deed by themselves."""

_Clause = tuple[str, str]
"""A verb and the rest."""


def order(rules: Rules, side: Side, move: Move) -> str:
    """A move's name: "step north and use the statue". Distinct among a win's options, and held in saves."""
    return listed(f"{verb} {rest}".strip() for verb, rest in _clauses(rules, side, move))


def advised(rules: Rules, side: Side, move: Move) -> str:
    """A move as an instruction that suits the creature: a wolf is told to bite."""
    return listed(f"{verb} {rest}".strip() for verb, rest in _suited(rules, side, move))


def anywhere(rules: Rules, position: Position, side: Side, move: Move) -> str:
    """An order that can be followed from any square."""
    said = " ".join(advised(rules, side, move._replace(heading=None)).split())
    if (
        move.deed is MoveKind.PROP
        and move.subject
        and len({rules.ground[p].label for p in rules.prop_flags}) > 1
    ):
        return said.replace(f"use the {rules.ground[move.subject].label}", "use the best prop in reach")
    drops, exits = rules.squares_of("drop"), rules.squares_of("exit")
    props = [at for at, flag in rules.prop_flags.items() if not position.gear & flag]
    feared = [[] if fighter.flies else drops for fighter in rules.fighters]
    aims = {
        "away from the edge": (feared[side], 1),
        "towards the exit": (exits, -1),
        "towards a prop": (props, -1),
    }

    def gained(mover: Side, squares: list[Square]) -> int:
        return _nearest(move.stance.of(mover), squares) - _nearest(position.stance.of(mover), squares)

    for aim, (squares, sign) in aims.items() if move.deed in (MoveKind.STEP, MoveKind.TRICK) else ():
        if sign * gained(side, squares) > 0:
            said = said.replace("aside", aim, 1)
    if move.deed is MoveKind.THROW and gained(side.other, feared[side.other]) < 0:
        said += " towards the edge"
    return with_dice(said, move)


def _nearest(square: Square, others: list[Square]) -> int:
    return min((distance(square, other) for other in others), default=0)


def deed(rules: Rules, side: Side, move: Move) -> str:
    """A move as narration: "Mara steps north and uses the statue"."""
    clauses = _suited(rules, side, move)
    return f"{rules.names[side]} {listed(f'{third_person(verb)} {rest}'.strip() for verb, rest in clauses)}"


def contest(rules: Rules, picks: tuple[Action, Action], winner: Side, height: int) -> str:
    """Why an exchange went to `winner`."""
    name, action = rules.names[winner], picks[winner]
    if picks[0] != picks[1]:
        return f"{name}'s {action.word} beats the {picks[winner.other].word}."
    return f"Both {action.word}: {name} wins {tie_ground(rules, action, height)}."


def contest_seen(rules: Rules, picks: tuple[Action, Action], winner: Side) -> str:
    """The same, but for why a tie went as it did, which would compare their scores."""
    if picks[0] != picks[1]:
        return contest(rules, picks, winner, 0)
    return f"Both {picks[0].word}: {rules.names[winner]} wins the tie."


def tie_ground(rules: Rules, action: Action, height: int) -> str:
    if rules.size_wins_tie(action, height):
        return "from above" if height and rules.rulings.climber_wins_ties else "by being the smaller"
    level = rules.tie_owner(action, height) is None and action not in rules.doubts
    return "the coin toss" if level else f"on {STATS[action]}"


def tie_owners(rules: Rules, height: int, *, grounds: bool) -> str:
    """Who wins when both pick the same action: "punch and grab to Mara; dodge to a coin"."""
    owners: dict[str, list[str]] = {}
    for action in Action:
        ground = "size" if rules.size_wins_tie(action, height) else STATS[action][:3]
        said = f"{action.word} ({ground})" if grounds else action.word
        owners.setdefault(_tie_goes(rules, action, height), []).append(said)
    return "; ".join(f"{listed(won)} {goes}" for goes, won in owners.items())


def _tie_goes(rules: Rules, action: Action, height: int) -> str:
    if (owner := rules.tie_owner(action, height)) is not None:
        return f"to {rules.names[owner]}"
    if rules.hidden is not None and action in rules.doubts:
        return f"hidden, {percent(rules.doubts[action])} likely to be {rules.names[rules.hidden]}'s"
    return "to a coin" if rules.rulings.equal_stats == "coin" else "to nobody"


def with_dice(words: str, move: Move) -> str:
    """`words`, followed by the damage that the move deals: "Mara punches (d3 + d4 damage)"."""
    if 0 < move.catch < 1:
        return f"{words} ({percent(move.catch)} to catch hold)"
    victims = dict.fromkeys(blow.victim for blow in move.blows if blow.dice)
    rolls = [
        _sum_words([blow.dice for blow in move.blows if blow.victim == each and blow.dice])
        for each in victims
    ]
    return f"{words} ({'; '.join(rolls)} damage)" if rolls else words


def _sum_words(rolls: Sequence[Dice]) -> str:
    """Dice as one roll, "2d12+6", unless one of them could be floored at 0 by itself."""
    if any(dice.bonus < 0 or any(count < 0 for count, _ in dice.groups) for dice in rolls):
        return " + ".join(map(str, rolls))
    counts: Counter[int] = Counter()
    for count, sides in (group for dice in rolls for group in dice.groups):
        counts[sides] += count
    return str(Dice(tuple((count, sides) for sides, count in counts.items()), sum(d.bonus for d in rolls)))


def saved_from_drop(rules: Rules, actor: Side, move: Move) -> str:
    """The end of a sentence that tells of a step or a throw towards a drop, if nobody goes in."""
    side = move.teetering(actor)
    assert side is not None
    if not rules.fighters[side].flies:
        return f", but {rules.names[side]} catches hold"
    return "" if side is actor else f", but {rules.names[side]} takes to the air"


def shaken_off(rules: Rules, before: Stance, move: Move) -> str:
    """The end of a sentence that tells of a climber's fall, if the move brings one."""
    if rules.climber is None or move.stance.height >= before.height:
        return ""
    return f", and {rules.names[rules.climber]} falls to the ground"


def shot_prompt(rules: Rules, shot: Shot) -> str:
    target, friend = (rules.names[side] for side in (shot.side.other, shot.side))
    return f"{shot.name} can shoot at {target}, {percent(shot.hit)} to hit; a miss hits {friend}"


def damage_words(
    names: Sequence[str], rolled: Sequence[int], guards: Sequence[Guard], causes: Sequence[Sequence[str]]
) -> tuple[str, str]:
    """What each side lost, and to what: "Bandit takes 4 from the slam". Players hear only what was rolled."""
    hurt, seen = [], []
    for name, whole, guard, sources in zip(names, rolled, guards, causes, strict=True):
        if sources:
            source = f" from {listed(dict.fromkeys(sources))}" if sources[0] else ""
            hurt.append(f"{name} takes {guard.felt(whole) or 'nothing'}{_lessened(whole, guard)}{source}")
            seen.append(f"{name} {f'is hit for {whole}' if whole else 'takes nothing'}{source}")
    return listed(hurt), listed(seen)


def _lessened(rolled: int, guard: Guard) -> str:
    """How less was taken than was rolled: " (9 less 2 for armour, halved)"."""
    through = guard.unsoaked(rolled)
    halved = guard.felt(rolled) < through
    if through < rolled:
        return f" ({rolled} less {guard.soak} for armour{', halved' if halved else ''})"
    return f" (half of {rolled})" if halved else ""


def ending_words(names: Sequence[str], ending: Ending) -> str:
    if ending.who is None:
        return "Time is up" if ending.reason == "out of rounds" else "The brawl is broken up"
    who, other = names[ending.who], names[ending.who.other]
    if ending.reason == "left":
        return f"{who} gets away"
    fate = {"dropped": "falls", "gave up": "gives up"}.get(ending.reason, "is knocked out")
    return f"{who} {fate}: {other} wins"


def _suited(rules: Rules, side: Side, move: Move) -> list[_Clause]:
    own, them = rules.fighters[side], rules.names[side.other]
    swaps: dict[_Clause, _Clause] = {}
    if own.punch_name:
        verb = own.punch_name.casefold().removesuffix("s")
        swaps["punch", ""] = (verb, "") if verb in _ALSO_VERBS else ("strike", f"with the {own.punch_name}")
    if own.formless or (own.punch_name and not own.weapon):  # It has no hands for sand or a stool.
        swaps["play", "a trick"] = "lash", "out"
        swaps["wrench", them] = "envelop" if own.formless else "maul", them
    step = "slip" if own.formless else "swoop" if own.flies else "step"
    clauses = (swaps.get(each, each) for each in _clauses(rules, side, move))
    return [(step if verb == "step" else verb, rest) for verb, rest in clauses]


def _clauses(rules: Rules, side: Side, move: Move) -> list[_Clause]:
    own, other = rules.fighters[side], rules.fighters[side.other]
    them = rules.names[side.other]
    way = HEADINGS[move.heading] if move.heading else ""
    item = rules.item.name if rules.item else ""
    match move.deed:
        case MoveKind.PUNCH:
            return [("punch", "")]
        case MoveKind.WEAPON:
            return [("strike", f"with the {own.weapon.name if own.weapon else ''}")]
        case MoveKind.DISARM:
            return [("knock", f"the {other.weapon.name if other.weapon else ''} from {them}'s hand")]
        case MoveKind.KNOCK_ITEM:
            return [("knock", f"the {item} loose")]
        case MoveKind.CLIMB:
            return [("climb", f"to height {move.stance.height}")]
        case MoveKind.WRENCH if side is rules.climber and move.stance.height:
            return [("hold", "on"), ("wrench", them)]
        case MoveKind.WRENCH if other.formless:
            return [("tear", f"at {them}")]
        case MoveKind.WRENCH:
            return [("wrench", them)]
        case MoveKind.NOTHING if other.formless:
            return [("find", "nothing to hold")]
        case MoveKind.NOTHING:
            return [("hold", "on" if side is rules.climber and move.stance.height else "fast, doing no harm")]
        case MoveKind.STEP_OFF if own.flies:
            return [("take", "to the air")]
        case MoveKind.THROW_OFF if other.flies and move.subject:
            return [("throw", f"{them} {way} towards the {rules.ground[move.subject].name or 'edge'}")]
        case MoveKind.STEP_OFF:
            return [("step", f"{way}, {_into(rules, move.subject)}".removeprefix(", "))]
        case MoveKind.THROW_OFF | MoveKind.SLAM:
            verb = "slam" if move.deed is MoveKind.SLAM else "throw"
            return [(verb, f"{them} {way} {_into(rules, move.subject)}")]
        case MoveKind.THROW if move.subject:
            far = counted(move.distance, "square")
            return [("throw", f"{them} {far} {way}{_onto(rules, move.subject)}")]
        case MoveKind.THROW:
            return [("throw", f"{them} down")]
    here = move.stance.of(side)
    step = ("twist", "free") if move.stays else ("step", f"{way or 'aside'}{_onto(rules, here)}")
    match move.deed:
        case MoveKind.TRICK:
            return [step, ("play", "a trick")]
        case MoveKind.TAKE_WEAPON:
            return [step, ("pick", f"up the {own.weapon.name if own.weapon else ''}")]
        case MoveKind.TAKE_ITEM:
            return [step, ("snatch", f"up the {item}")]
        case MoveKind.LEAVE:
            return [step, ("leave", f"by the {rules.ground[here].label}")]
        case MoveKind.PROP if move.subject:
            return [step, ("use", _prop(rules, here, move.subject))]
    return [step]


def third_person(verb: str) -> str:
    return verb + ("es" if verb.endswith(("ch", "sh")) else "s")


def _into(rules: Rules, square: Square | None) -> str:
    feature = rules.ground.get(square) if square else None
    if feature and feature.kind == "drop" and not feature.name:
        return "over the edge"
    return f"into the {feature.label if feature else 'wall'}"


def _onto(rules: Rules, square: Square) -> str:
    feature = rules.ground.get(square)
    return f" onto the {feature.label}" if feature and feature.kind == "hazard" else ""


def _prop(rules: Rules, here: Square, prop: Square) -> str:
    label = rules.ground[prop].label
    twins = sum(rules.ground[other].label == label for other in rules.props_round(here)) > 1
    return f"the {label}" + (f" to the {HEADINGS[prop[0] - here[0], prop[1] - here[1]]}" if twins else "")
