"""Spot brawls in which best play hurts nobody, and the setting that would change that."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from trainer.game import Side
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import Action, Move, MoveKind, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.budget import Extent
from yomi.rulesets.brawl.state import State

_MOST_POSITIONS = 200
"""How far best play is followed before it counts as going nowhere."""
_CHEAP = 5_000_000
"""The cost of a solve up to which a mend is tried before it is offered."""

Setting = tuple[str, str]


@dataclass(frozen=True)
class Stalemate:
    mend: Setting | None
    """A key and a value that end the stalemate."""
    sentence: str


def find_stalemate(brawl: Brawl, position: Position | None = None) -> Stalemate | None:
    """The stalemate at `position`, if recommended play from there never hurts anyone or leaves.

    With allies there is none: whoever stands to gain can shoot.
    """
    position = position or brawl.start.position
    if brawl.rules.shots or not _goes_nowhere(brawl, position):
        return None
    names, rules = brawl.names, brawl.rules
    staller = max(Side, key=lambda side: _shares(brawl, position, side).get(Action.DODGE, 0.0))
    dodges = Action.DODGE in _shares(brawl, position, staller)
    mend = next((each for each in _mends(rules, staller) if _ends_it(brawl, position, each)), None)
    how = f"{names[staller]} can dodge for ever" if dodges else "neither can gain by pressing"
    why = toothless(rules, position, staller.other) if dodges else None
    sentence = f"Stalemate: {how}, so nobody gets hurt." + (f" {why}." if why else "")
    sentence += f" Setting {'='.join(mend)} ends it." if mend else " A prop or a drop nearby may end it."
    return Stalemate(mend, sentence)


def ending_settings(scenario: BrawlScenario) -> dict[str, object]:
    """What to set, or with None to unset, so that nothing stops the brawl and every win hurts."""
    rulings = scenario.rules
    if scenario.terrain.has("exit"):
        return {}  # Leaving is what such a fight is about.
    wanted = {
        "rules.style": ("lively", rulings.style == "classic"),
        "rules.break_up": (0, rulings.break_up),
        "rules.rounds": (None, rulings.rounds),
    }
    return {key: value for key, (value, needed) in wanted.items() if needed}


def possible_stall(rules: Rules, position: Position, side: Side) -> tuple[str, Setting | None] | None:
    """Why `side` could stop the fight at will by dodging, and a setting that would prevent it."""
    why = toothless(rules, position, side.other)
    stung = any(
        harms(move, side.other)
        for move in rules.options(position, side.other, Action.DODGE)
        if move.deed in (MoveKind.PROP, MoveKind.TRICK)
    )
    safe = any(not harms(move, side) for move in rules.options(position, side, Action.DODGE))
    return (why, next(_teeth(rules, side.other), None)) if why and safe and not stung else None


def toothless(rules: Rules, position: Position, side: Side) -> str | None:
    """Why a grab by `side` cannot hurt here; None if it can."""
    if any(harms(move, side) for move in rules.options(position, side, Action.GRAB)):
        return None
    own, other = rules.names[side], rules.names[side.other]
    if rules.fighters[side.other].formless:
        return f"{other} cannot be held"
    if side is rules.smaller:
        return f"{own} is too small to throw {other}"
    return (
        f"{own}'s throws do no damage"
        if rules.reach[side]
        else f"{own} is too weak to throw {other} a square"
    )


def harms(move: Move, actor: Side) -> bool:
    return any(move.plunge(actor, side) for side in Side) or any(blow.dice for blow in move.blows)


def _shares(brawl: Brawl, position: Position, side: Side) -> dict[Action, float]:
    decision = brawl.decision(State(position))
    assert decision is not None
    mix = zip(brawl.rules.actions(position.stance, side), decision.plan(side).mix.tolist(), strict=True)
    return {action: share for action, share in mix if share > 1e-4}


def _goes_nowhere(brawl: Brawl, start: Position) -> bool:
    solution, found = brawl.solution(start), [start]
    for position in found:
        for winner, move in _recommended_moves(brawl, position):
            if harms(move, winner) or move.deed is MoveKind.LEAVE:
                return False
            gear, rounds = move.change.apply(position.gear), max(position.rounds - 1, 0)
            after = position._replace(stance=move.stance, gear=gear, rounds=rounds)
            goes_on = position.rounds != 1 and len(found) < _MOST_POSITIONS
            if goes_on and after not in found and solution.serves(after):
                found.append(after)
    return True


def _recommended_moves(brawl: Brawl, position: Position) -> Iterator[tuple[Side, Move]]:
    """What each side does, if anything, for every pair of actions that the mixes use."""
    for picks in product(*(_shares(brawl, position, side) for side in Side)):
        chances = brawl.rules.win_chances(picks[0], picks[1], position.stance.height)
        for side in Side:
            if chances[side]:
                yield side, brawl.best_move(position, side, picks[side])
            else:
                yield side, Move(MoveKind.NOTHING, position.stance)


def _teeth(rules: Rules, side: Side) -> Iterator[Setting]:
    """Settings that let a grab by `side` hurt."""
    if rules.throwable(side.other):
        if not rules.reach[side]:
            yield "rules.min_throw", "1"
        if not rules.terrain.landing:
            yield "terrain.landing", "1"
        if rules.ground and not rules.terrain.slam:
            yield "terrain.slam", "d3"


def _mends(rules: Rules, staller: Side) -> Iterator[Setting]:
    yield from _teeth(rules, staller.other)
    if rules.climber is not None and not rules.rulings.climber_wins_ties:
        yield "rules.climber_wins_ties", "true"
    if rules.rulings.on_break_up != staller.other.key:
        yield "rules.on_break_up", staller.other.key
    yield from _teeth(rules, staller)


def _ends_it(brawl: Brawl, position: Position, setting: Setting) -> bool:
    if Extent.around(brawl.rules, position).cost > _CHEAP:
        return True
    return not _goes_nowhere(Brawl(brawl.scenario.changed(dict([setting])), keep=False), position)
