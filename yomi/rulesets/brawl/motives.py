"""What a brawler may want besides winning, and how it goes for that."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.wording import listed
from yomi.core.coaching import Pursuit
from yomi.errors import InputError
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.keys.terrain import Square
from yomi.rulesets.brawl.moves import DISARMED, HOLDS_ITEM, Move, MoveKind, Position, around
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.state import State


class _Outcome(NamedTuple):
    """One way for an exchange to go, as the character on `side` sees it."""

    rules: Rules
    position: Position
    side: Side
    actor: Side
    move: Move
    hardest: Callable[[Position], float]
    """The most `harm` that the character can do."""

    def does(self, *deeds: MoveKind) -> float:
        """The chance that the character does one of these and is still standing."""
        return self.stands() if self.actor is self.side and self.move.deed in deeds else 0.0

    def stands(self) -> float:
        stamina = self.rules.bodies.stamina(self.position.hp)[self.side]
        falls = self.move.dropped(self.actor) is self.side
        return 0.0 if falls else self._chance(self.side, lambda taken: taken < stamina)

    def drops(self) -> float:
        return self.move.plunge(self.actor, self.side.other)

    def hurts(self) -> float:
        """Only its hardest blow counts: where every win hurts a little, any harm would be no wish at all."""
        if self.actor is not self.side or self.harm() < self.hardest(self.position):
            return 0.0
        return max(self.drops(), self._chance(self.side.other, lambda taken: taken > 0))

    def harm(self) -> float:
        """The average damage to the other, for whom a drop takes all that they have."""
        other, loss = self.side.other, self.rules.bodies.loss(self.move, self.actor)
        most = self.rules.bodies.full[other]
        dealt = sum(p * min(taken[other], most) for taken, p in zip(loss.taken, loss.chance, strict=True))
        return most if self.drops() == 1 else dealt

    def keeps_item(self) -> float:
        return self.stands() if self.move.change.apply(self.position.gear) & HOLDS_ITEM[self.side] else 0.0

    def _chance(self, victim: Side, holds: Callable[[int], bool]) -> float:
        loss = self.rules.bodies.loss(self.move, self.actor)
        return sum(p for taken, p in zip(loss.taken, loss.chance, strict=True) if holds(taken[victim]))


@dataclass(frozen=True)
class _Motive:
    wish: str
    """Follows "wants". It may name the {weapon}, the {item} and the {other} fighter."""
    chance: Callable[[_Outcome], float]
    needs: str = ""
    possible: Callable[[Rules, Side], object] = lambda rules, side: True
    goal: str = ""
    """The kind of square that it works towards while the wish is out of reach."""


def _can_be_disarmed(rules: Rules, side: Side) -> bool:
    return bool(rules.fighters[side].weapon) and not rules.fighters[side].holds_fast


def _can_lose_item(rules: Rules, side: Side) -> bool:
    return bool(rules.item) and not rules.fighters[side].formless


_MOTIVES = {
    "weapon": _Motive(
        "the {weapon} back",
        lambda outcome: outcome.does(MoveKind.TAKE_WEAPON),
        "a weapon that the character can lose",
        lambda rules, side: _can_be_disarmed(rules, side) or rules.start.gear & DISARMED[side],
    ),
    "escape": _Motive(
        "to get away",
        lambda outcome: outcome.does(MoveKind.LEAVE),
        "an exit",
        lambda rules, side: rules.squares_of("exit"),
        "exit",
    ),
    "drop": _Motive(
        "{other} over the edge",
        _Outcome.drops,
        "a drop that the other fighter could be thrown into",
        lambda rules, side: rules.squares_of("drop") and rules.fighters[side.other].safe_at_edge < 1,
        "drop",
    ),
    "item": _Motive("to hold the {item}", _Outcome.keeps_item, "an item", lambda rules, side: rules.item),
    "disarm": _Motive(
        "to disarm {other}",
        lambda outcome: outcome.does(MoveKind.DISARM, MoveKind.KNOCK_ITEM),
        "an item, or a weapon that the other fighter can lose",
        lambda rules, side: _can_be_disarmed(rules, side.other) or _can_lose_item(rules, side.other),
    ),
    "hurt": _Motive("to hurt {other}", _Outcome.hurts),
    "climb": _Motive(
        "to climb higher",
        lambda outcome: outcome.does(MoveKind.CLIMB),
        "a bigger opponent to get hold of",
        lambda rules, side: rules.climber is side,
    ),
}
MOTIVES = {
    name: each.wish.format(weapon="weapon", item="prize", other="the foe") for name, each in _MOTIVES.items()
}


class BrawlWish:
    """See `yomi.core.coaching.Wish`."""

    def __init__(self, brawl: Brawl, side: Side, name: str) -> None:
        self._brawl, self._side, self._name, self._motive = brawl, side, name, _MOTIVES[name]
        rules = self._rules = brawl.rules
        self._harms: dict[object, float] = {}
        if not self._motive.possible(rules, side):
            usable = listed((name for name, each in _MOTIVES.items() if each.possible(rules, side)), "or")
            raise InputError(
                f"{name} needs {self._motive.needs}, and this brawl has none. Try {usable}.", key="motive"
            )
        weapon, item = rules.fighters[side].weapon, rules.item
        self.words = self._motive.wish.format(
            weapon=weapon and weapon.name, item=item and item.name, other=brawl.names[side.other]
        )

    def pursuit(self, state: State) -> Pursuit | None:
        """The action that is likeliest to grant the wish against best play, or else against any play."""
        position, side, rules = state.position, self._side, self._rules
        decision, actions = self._decision(state), rules.actions(position.stance, side)
        moves = [max(rules.options(position, side, each), key=self._appeal(position)) for each in actions]
        granted, best_play = self._cells(state, moves), decision.plan(side.other).mix
        nearer = [self._progress(position, move) for move in moves]
        if not np.ptp(granted, axis=0).any() and not any(nearer):
            return None
        gains = [
            self._score(position, move) - self._score(position, self._brawl.best_move(position, side, action))
            for action, move in zip(actions, moves, strict=True)
        ]
        scores = decision.scores(side) + self._wins(state)[0] * np.array(gains)[:, None]
        ranks = np.column_stack([granted @ best_play, granted.mean(axis=1), nearer, scores @ best_play])
        index = max(range(len(actions)), key=lambda i: ranks[i].round(9).tolist())
        order = words.order(rules, side, moves[index])
        then = words.with_dice(words.advised(rules, side, moves[index]), moves[index])
        thens = then, words.anywhere(rules, position, side, moves[index])
        return Pursuit(index, order, *thens, scores[index], granted[index])

    def chances(self, state: State) -> Floats:
        return self._cells(state, self._best_moves(state.position, self._side))

    def exchange(self, state: State) -> tuple[State, str] | None:
        return (State(state.position), state.won[1].word) if state.won else None

    def _cells(self, state: State, moves: Iterable[Move]) -> Floats:
        """The chance of the wish after each pair of actions, if the character's wins are used for `moves`."""
        position, side = state.position, self._side
        won = [[self._granted(position, side, move)] for move in moves]
        lost = [self._granted(position, side.other, move) for move in self._best_moves(position, side.other)]
        idle = self._granted(position, side, Move(MoveKind.NOTHING, position.stance))
        own, other = self._wins(state)
        return np.asarray(own * won + other * lost + (1 - own - other) * idle).round(12)

    def _appeal(self, position: Position) -> Callable[[Move], tuple[float, ...]]:
        return lambda move: (
            round(self._granted(position, self._side, move), 9),
            self._progress(position, move),
            round(self._score(position, move), 5),
        )

    def _progress(self, position: Position, move: Move) -> int:
        """How many steps nearer a move brings a wish that is out of reach."""
        if self._name == "item":
            return int(move.deed is MoveKind.KNOCK_ITEM)
        mover = self._side.other if self._motive.goal == "drop" else self._side
        before, after = (
            self._distances.get(stance.of(mover), 0) for stance in (position.stance, move.stance)
        )
        return max(before - after, 0)

    @cached_property
    def _distances(self) -> dict[Square, int]:
        """Steps to the nearest square of the motive's goal."""
        found = dict.fromkeys(queue := self._rules.squares_of(self._motive.goal), 0)
        for here in queue:
            for square in around(here):
                if square not in found and self._rules.can_stand(square):
                    found[square] = found[here] + 1
                    queue.append(square)
        return found

    def _granted(self, position: Position, actor: Side, move: Move) -> float:
        return self._motive.chance(self._outcome(position, actor, move))

    def _outcome(self, position: Position, actor: Side, move: Move) -> _Outcome:
        return _Outcome(self._rules, position, self._side, actor, move, self._hardest)

    def _hardest(self, position: Position) -> float:
        if (key := position[:2]) not in self._harms:
            actions = self._rules.actions(position.stance, self._side)
            moves = (move for action in actions for move in self._rules.options(position, self._side, action))
            self._harms[key] = max(self._outcome(position, self._side, move).harm() for move in moves)
        return self._harms[key]

    def _score(self, position: Position, move: Move) -> float:
        return self._side.sign * self._brawl.solution(position).worth(position, self._side, move)

    def _best_moves(self, position: Position, side: Side) -> list[Move]:
        actions = self._rules.actions(position.stance, side)
        return [self._brawl.best_move(position, side, action) for action in actions]

    def _wins(self, state: State) -> Floats:
        """The character's chances to win, then the other's, with a row for each of its actions."""
        wins = self._decision(state).wins
        assert wins is not None
        return wins[::-1].transpose(0, 2, 1) if self._side else wins

    def _decision(self, state: State) -> Decision:
        decision = self._brawl.decision(state)
        assert decision is not None
        return decision.seen_by(self._side)
