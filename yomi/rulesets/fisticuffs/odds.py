"""The exact chances of everything that anyone could try at one position. Nothing is solved."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from trainer.game import Side
from trainer.wording import percent
from yomi.core.answer import Listing, ListingRow, OddsSheet
from yomi.core.scene import Scene
from yomi.rulesets.fisticuffs.outcomes import at_least, excess, grip_chance, hits
from yomi.rulesets.fisticuffs.rules import (
    ATTACKS,
    BLOWS,
    ESCAPES,
    GRIPS,
    MOOK_FALLS_AT,
    Action,
    Actor,
    Attempt,
    Fall,
    HitBand,
    Position,
    Rules,
    cost,
)
from yomi.rulesets.fisticuffs.scenario import DuelScenario
from yomi.rulesets.fisticuffs.words import Words

_ENDLESS = 100
"""Shots past which the length of a hold is not worth printing."""


@dataclass(frozen=True)
class Harm:
    """What one try at a blow does to one fighter. Chances and averages are over all tries, misses too."""

    name: str
    hit: float
    wounds: float
    """On average."""
    dealt: dict[int, float]
    """The chance of a hit for each number of wounds or daze. One that fells stands for all higher."""
    dazed: float
    """The chance of gaining daze and staying conscious."""
    unconscious: float
    out: float


@dataclass(frozen=True)
class Chances:
    """One action against one reply."""

    reply: str
    """"passive", or the active defence: "dodge", "parry" or "hostage parry"."""
    value: int
    difficulty: int
    success: float
    """The chance of hitting the target, locking the hold or breaking free."""
    miss: float
    """The chance that the first roll fails."""
    target: Harm | None
    hostage: Harm | None
    hold_shots: float | None
    """For an escape: how many of the held fighter's shots go by, on average, if they keep trying it."""
    summary: str

    @property
    def roll(self) -> str:
        return f"{self.value} v {self.difficulty}"


@dataclass(frozen=True)
class ActionOdds:
    action: str
    label: str
    """The action as a person would call it: a special attack goes by its name."""
    passive: Chances
    defended: Chances | None
    """None if the target has no active defence, or no shot to pay for it."""
    escapes: tuple["ActionOdds", ...] = ()
    """For a hold: the ways out of it."""


@dataclass(frozen=True)
class ActorOdds:
    """All that one fighter or partner could try, leaving out what needs no roll."""

    key: str
    name: str
    side: Side
    lines: tuple[ActionOdds, ...]


@dataclass(frozen=True)
class DuelOdds:
    title: str
    scene: Scene
    actors: tuple[ActorOdds, ...]
    notes: tuple[str, ...]

    def sheet(self) -> OddsSheet:
        idle = [ListingRow(("wait or release", "", "nothing to roll for while holding"))]
        listings = [
            Listing(actor.name, actor.side, [row for line in actor.lines for row in _rows(line)] or idle)
            for actor in self.actors
        ]
        notes = ["Wounds are the average for a hit. Defending costs 1 shot.", *self.notes]
        return OddsSheet(self.title, self.scene, listings, notes)

    def to_json(self) -> dict[str, Any]:
        actors = {
            actor.key: {"name": actor.name, "actions": {line.action: asdict(line) for line in actor.lines}}
            for actor in self.actors
        }
        return {"title": self.title, "actors": actors, "notes": list(self.notes)}


def odds(scenario: DuelScenario) -> DuelOdds:
    rules = Rules(scenario)
    words, position = Words(rules), rules.start
    actors = [
        ActorOdds(actor.key, words.name(actor), actor.side, lines(rules, position, actor))
        for actor in sorted(Actor, key=lambda actor: actor.side)
        if not actor.is_partner or rules.fighters[actor.side].partner
    ]
    return DuelOdds(scenario.heading, words.scene(position), tuple(actors), _notes(scenario))


def lines(rules: Rules, position: Position, actor: Actor) -> tuple[ActionOdds, ...]:
    turn = rules.turn(actor, position.clock, position.holder)
    return tuple(_action_odds(rules, position, moves) for moves in turn if moves[0].action in BLOWS | GRIPS)


def _notes(scenario: DuelScenario) -> tuple[str, ...]:
    notes = []
    for name, fighter in zip(scenario.names, scenario.fighters, strict=True):
        if fighter.unconscious:
            notes.append(f"{name} wakes the instant before an attack, with no daze: there is no free hit.")
        if fighter.mook:
            notes.append(f"{name} is a mook, and drops on an Outcome of {MOOK_FALLS_AT} or more.")
        if fighter.fu.av or fighter.fu.damage:
            notes.append(f"{name}'s Fu is counted in; what it costs is not.")
    return tuple(notes)


def _action_odds(rules: Rules, position: Position, moves: tuple[Attempt, ...]) -> ActionOdds:
    move = moves[0]
    passive, *defended = (chances_of(rules, position, each) for each in moves)
    escapes: tuple[ActionOdds, ...] = ()
    if move.action is Action.HOLD:
        held = position._replace(holder=move.actor.side)
        escapes = tuple(line for line in lines(rules, held, Actor(move.target)) if line.action in ESCAPES)
    label = Words(rules).action(move.actor, move.action)
    return ActionOdds(str(move.action), label, passive, defended[0] if defended else None, escapes)


def chances_of(rules: Rules, position: Position, move: Attempt) -> Chances:
    own, other = position.conditions[move.actor.side], position.conditions[move.target]
    if move.action not in ATTACKS:
        return _escape(rules, position, move)
    value, bands = rules.attack_value(move, own), rules.bands(move, other)
    reply = Words(rules).defence(move, other) if move.defended else "passive"
    reach = at_least(bands[0].difficulty - value)
    target = hostage = None
    if move.action is Action.HOLD:
        grip = grip_chance(rules, move, own)
        strength, against = rules.grip_check(move, own)
        success = reach * grip
        steps = f"hit {percent(reach)}, then Strength {strength} v {against} {percent(grip)}"
        summary = f"holds {percent(success)} ({steps})"
    else:
        harms = {band.victim: _harm(rules, position, move, band) for band in bands}
        target, hostage = harms.get(move.target), harms.get(move.actor.side)
        success = target.hit if target else 0.0
        parts = [_harm_summary(harm, named=bool(hostage)) for harm in (target, hostage) if harm]
        summary = "; ".join([*parts, f"misses {percent(1 - reach)}"] if hostage else parts)
    return Chances(reply, value, bands[-1].difficulty, success, 1 - reach, target, hostage, None, summary)


def _escape(rules: Rules, position: Position, move: Attempt) -> Chances:
    own = position.conditions[move.actor.side]
    clear = own._replace(daze=rules.daze_after(move, move.actor.side, own.daze))
    first, later = grip_chance(rules, move, own), grip_chance(rules, move, clear)
    shots = cost(move.action) * (1 + (1 - first) / later)
    length = f"over {_ENDLESS}" if shots > _ENDLESS else f"about {shots:.0f}"
    summary = f"frees {percent(first)}, so the hold lasts {length} shots"
    return Chances("passive", *rules.grip_check(move, own), first, 1 - first, None, None, shots, summary)


def _harm(rules: Rules, position: Position, move: Attempt, band: HitBand) -> Harm:
    before, results = position.conditions[band.victim], hits(rules, position, move, band)
    dealt: defaultdict[int, float] = defaultdict(float)
    for chance, after in results:
        dealt[after.wounds - before.wounds + after.daze - before.daze] += chance
    wounds = sum(chance * (after.wounds - before.wounds) for chance, after in results)
    if results and results[-1][1].wounds > before.wounds:  # Past the last Outcome, each adds a wound.
        needed = band.difficulty - rules.attack_value(move, position.conditions[move.actor.side])
        wounds += excess(needed + len(results) - 1, None if band.width is None else needed + band.width)
    return Harm(
        name=rules.scenario.names[band.victim],
        hit=sum(dealt.values(), 0.0),
        wounds=float(wounds),
        dealt=dict(dealt),
        dazed=sum((chance for chance, after in results if after.daze > before.daze and not after.fall), 0.0),
        unconscious=sum((chance for chance, after in results if after.fall is Fall.UNCONSCIOUS), 0.0),
        out=sum((chance for chance, after in results if after.fall is Fall.OUT), 0.0),
    )


def _harm_summary(harm: Harm, named: bool) -> str:
    ends = {"dazes": harm.dazed, "knocks out": harm.unconscious, "out": harm.out}
    hit = f"hits {harm.name} {percent(harm.hit)}" if named else f"hits {percent(harm.hit)}"
    if harm.wounds:
        hit += f" for {harm.wounds / harm.hit:.1f} wounds"
    return ", ".join([hit, *(f"{end} {percent(chance)}" for end, chance in ends.items() if chance > 1e-6)])


def _rows(line: ActionOdds) -> Iterator[ListingRow]:
    def row(label: str, chances: Chances, *, under: bool = True) -> ListingRow:
        """An attack into a hostage gets a line for each thing that it may hit."""
        return ListingRow((label, chances.roll, chances.summary.replace("; ", "\n")), under=under)

    yield row(line.label, line.passive, under=False)
    if line.defended:
        yield row(line.defended.reply, line.defended)
    yield from (row(f"then {way_out.label}", way_out.passive) for way_out in line.escapes)
