"""Advice on a brawl, and its card, in the brawl's own terms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.wording import listed
from yomi.core.coaching import Bent, Coach, Look
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.hidden import lore, reading
from yomi.rulesets.brawl.motives import BrawlWish
from yomi.rulesets.brawl.moves import DISARMED, Action, Move, MoveKind, Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import State, item_holder

_LIKED = {"bold": Action.PUNCH.word, "wary": Action.DODGE.word}
_ROUTINE = (MoveKind.PUNCH, MoveKind.STEP, MoveKind.TRICK, MoveKind.THROW, MoveKind.WRENCH, MoveKind.NOTHING)
"""Deeds that are not worth naming as a threat."""

_WORTH_A_RULE = 0.001
"""What a condition must gain, for each chance to shoot, over always doing the same."""


class BrawlCoach(Coach[State]):
    def __init__(self, brawl: Brawl) -> None:
        super().__init__(brawl)
        self._brawl, self._rules = brawl, brawl.rules

    def at_a_seat(self, state: State, side: Side, past: Sequence[Choice]) -> Decision:
        own = super().at_a_seat(state, side, past)
        if self._rules.hidden is not None:
            return own
        blind = self._brawl.blind(side)
        seen = blind.decision(state._replace(position=lore.recalled(blind.rules, state.position, past)))
        assert seen is not None
        if seen.actions == own.actions and not own.withheld:
            return seen
        # Other brawlers, or numbers that the player is not shown, have changed the options. Any will pass.
        return replace(own, payoffs=np.full_like(own.payoffs, seen.best.value), situation=seen.situation)

    def recalling(self, state: State, past: Sequence[Choice]) -> State:
        if not self._rules.doubts or state.position.lore.played:
            return state
        seen = state._replace(position=lore.recalled(self._rules, state.position, past))
        return self._brawl.load(self._brawl.dump(seen))  # Less whatever a change of scores has made untrue.

    def chooser(self, state: State, side: Side) -> str:
        return super().chooser(state, side) if state.ally is None else self._rules.shots[state.ally].name

    def then(self, state: State, side: Side, action: int, *, anywhere: bool = False) -> str:
        if not self.decision(state).secret:
            return ""
        move = self._best(state, side, action)
        if anywhere:
            return words.anywhere(self._rules, state.position, side, move)
        return words.with_dice(words.advised(self._rules, side, move), move)

    def threat(self, state: State, side: Side, action: int) -> str:
        move = self._best(state, side, action)
        routine = move.deed in _ROUTINE or move.catch == 1
        return "" if routine else words.advised(self._rules, side, move)

    def tie_ground(self, state: State, action: int, side: Side) -> str:
        stance = state.position.stance
        return words.tie_ground(self._rules, self._rules.actions(stance, side)[action], stance.height)

    def odds(self, state: State, side: Side, action: int) -> str:
        return "" if state.ally is None else f"{self.decision(state).prompt}."

    def best(self, state: State, side: Side) -> int:
        return super().best(state, side) if state.ally is None else int(not _shoots(self._brawl, state))

    def aside(self, state: State, side: Side) -> str:
        if not self.decision(state).secret:
            return ""
        solution = self._brawl.hidden(state.position) if side is self._rules.hidden else None
        bluff = reading.bluff(solution, state.position) if solution else ""
        return f"{bluff} {_orders_now(self._brawl, state, side)}".strip()

    def liked(self, decision: Decision, side: Side, bent: Bent) -> Floats:
        return np.array([action == _LIKED[bent] for action in decision.actions[side]], np.float64)

    def wish(self, side: Side, motive: str) -> BrawlWish:
        return BrawlWish(self._brawl, side, motive)

    def look(self, state: State) -> Look:
        return _look(self._rules, state.position)

    def briefing(self) -> list[str]:
        pairs = zip(Side, self._brawl.names, self._rules.fighters, strict=True)
        return [
            *(f"{side.name} {name}: {each.summary()}" for side, name, each in pairs),
            _ties(self._rules),
        ]

    def standing_orders(self, visits: Mapping[State, int]) -> list[str]:
        return _standing_orders(self._brawl, visits)

    def climbing(self, state: State) -> bool:
        return state.position.stance.height > 0

    def winner(self, state: State) -> Side | None:
        return state.ending.loser.other if state.ending and state.ending.loser is not None else None

    def hp_lost(self, state: State) -> tuple[int, int]:
        start, now = self._brawl.start.position.hp, state.position.hp
        return start[0] - now[0], start[1] - now[1]

    def at_hand(self, state: State) -> bool:
        return bool(state.ending) or self._brawl.solution(self._brawl.start.position).serves(state.position)

    def _best(self, state: State, side: Side, action: int) -> Move:
        position = state.position
        return self._brawl.best_move(position, side, self._rules.actions(position.stance, side)[action])


def _look(rules: Rules, position: Position) -> Look:
    """A position as a card gives it: by what can be seen at a glance, with no squares."""
    names, gear, seen = rules.scenario.names, position.gear, []
    for side, name in zip(Side, names, strict=True):
        moves = [move for action in Action for move in rules.options(position, side, action)]
        deeds = {move.deed for move in moves}
        tags = {
            f"{name} disarmed": gear & DISARMED[side],
            f"{name} at height {position.stance.height}": side is rules.climber and position.stance.height,
            f"{name} cornered": Action.DODGE not in rules.actions(position.stance, side),
            f"{names[side.other]} can be thrown off": any(move.plunge(side, side.other) for move in moves),
            f"{name} a step from an exit": MoveKind.LEAVE in deeds,
            f"{name} can reach a prop": MoveKind.PROP in deeds,
        }
        seen += [tag for tag, holds in tags.items() if holds]
    if rules.item and (holder := item_holder(gear)) is not item_holder(rules.start.gear):
        item = rules.item.name
        seen.append(f"{item} on the ground" if holder is None else f"{names[holder]} has the {item}")
    seen += reading.shown_ties(rules, position, apart=True)
    return Look(tuple(seen), (_health(rules, position, Side.A), _health(rules, position, Side.B)))


def _health(rules: Rules, position: Position, side: Side) -> str:
    """Above or below the middle of the way to defeat."""
    limit = rules.bodies.limit[side]
    half = (rules.start.hp[side] + limit) // 2
    span = f"{limit + 1}-{half}" if position.hp[side] <= half else f"{half + 1}+"
    return f"{rules.scenario.names[side]} {span} hp"


def _ties(rules: Rules) -> str:
    """Who wins when both pick the same action, on the ground and from above."""
    ground = words.tie_owners(rules, 0, grounds=False)
    if rules.climber is None or not rules.rulings.climber_wins_ties:
        return f"Ties: {ground}."
    return f"Ties on the ground: {ground}. From height 1 up, {rules.names[rules.climber]} wins them all."


# When each ally should shoot: now, and as a rule that can be followed from a card.


def _shoots(brawl: Brawl, state: State) -> bool:
    """Where it makes no difference, an ally shoots only if likelier to hit the foe than the friend."""
    gain = _gain(brawl, state)
    return gain > 0 if gain else brawl.rules.shots[state.ally or 0].hit > 0.5


def _orders_now(brawl: Brawl, state: State, side: Side) -> str:
    orders = defaultdict[str, list[str]](list)
    for index, shot in enumerate(brawl.rules.shots):
        if shot.side is side:
            orders["shoot" if _shoots(brawl, state._replace(ally=index)) else "hold fire"].append(shot.name)
    each = "; ".join(f"{listed(names)} should {order}" for order, names in orders.items())
    return f"As things stand, {each}." if each else ""


def _standing_orders(brawl: Brawl, visits: Mapping[State, int]) -> list[str]:
    """A sentence for each side that has allies. Those with the same rule are named together."""
    sides: defaultdict[Side, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for index, shot in enumerate(brawl.rules.shots):
        if met := {state: count for state, count in visits.items() if state.ally == index}:
            sides[shot.side][_rule(brawl, shot.side, met)].append(shot.name)
    return [
        " ".join(f"{listed(names)} should {rule}." for rule, names in rules.items())
        for rules in sides.values()
    ]


def _rule(brawl: Brawl, side: Side, met: Mapping[State, int]) -> str:
    """Of the rules with at most one condition on hit points, the one that gains most where it was `met`."""
    gains = np.array([count * _gain(brawl, state) for state, count in met.items()]) / sum(met.values())
    rules = {"hold fire": 0.0, f"shoot at {brawl.names[side.other]} after every exchange": gains.sum()}
    for condition, holds in _conditions(brawl.names, side, np.array([state.position.hp for state in met])):
        rules[f"shoot only while {condition}"] = gains @ holds - _WORTH_A_RULE
    return max(rules, key=rules.__getitem__)


def _gain(brawl: Brawl, state: State) -> float:
    """What shooting gains the ally's side; 0 if that is within the solver's error."""
    decision = brawl.decision(state)
    assert decision is not None and state.ally is not None
    side = brawl.rules.shots[state.ally].side
    fired, held = decision.seen_by(side).scores(side)[:, 0].tolist()
    return float(fired - held) if abs(fired - held) > 2 * decision.error else 0.0


def _conditions(names: tuple[str, str], side: Side, hp: Floats) -> Iterator[tuple[str, Floats]]:
    for who in Side:
        for level in np.unique(hp[:, who]).tolist():
            yield f"{names[who]} has {level} hp or more", hp[:, who] >= level
            yield f"{names[who]} has {level} hp or less", hp[:, who] <= level
