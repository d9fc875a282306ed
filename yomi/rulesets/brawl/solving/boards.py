"""The boards that a solution covers, the number of each, and the game of attrition that is played on them.

A board is a position less its hit points. The rules are asked once for each stance. What they allow under
each gear is then worked out with arrays, since a map with a few props has many times more boards than
stances.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from solver.arrays import Floats, Ints
from solver.attrition.game import PICKS, Graph, pack_losses
from trainer.game import Side
from yomi.core.progress import Progress, silent
from yomi.rulesets.brawl.moves import (
    DISARMED,
    FIRST_PROP,
    HOLDS_ITEM,
    ITEM_HELD,
    Action,
    Blow,
    Gear,
    GearChange,
    Move,
    MoveKind,
    Stance,
)
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.reach import AtHand, Placement, at_hand

KIT = FIRST_PROP - 1
"""The flags for weapons and the item."""
_EXITS = (0, *HOLDS_ITEM)
"""The ways the item can lie when somebody leaves, in the order of their nodes, after the two drops."""

_Pattern = tuple[int, tuple[Action, ...], tuple[Action, ...]]
"""What decides who wins each cell: the height, and the action behind each row and each column."""

_LEAVES = -1
_DROPS = (-2, -3)
"""Stand-ins for a stance number, for moves that end the brawl."""


def kits(rules: Rules, gear: Gear) -> tuple[Gear, ...]:
    """Every way that the weapons and the item can come to be held, starting from `gear`."""
    weapons = [
        (0, flag) if fighter.weapon and (gear & flag or not fighter.holds_fast) else (0,)
        for fighter, flag in zip(rules.fighters, DISARMED, strict=True)
    ]
    return tuple(sum(flags) for flags in product(*weapons, _EXITS if rules.item else (0,)))


@dataclass(frozen=True)
class Region:
    """Every placement, at every height, with every kit, and each pool of props spent or not."""

    rules: Rules
    placements: tuple[Placement, ...]
    kits: tuple[Gear, ...]
    pools: tuple[Gear, ...]
    """Flags of single-use props. Using one spends its whole pool, and props in no pool count as spent."""

    @cached_property
    def stances(self) -> list[Stance]:
        return [Stance(a, b, height) for a, b in self.placements for height in range(self.rules.top + 1)]

    @cached_property
    def tracked(self) -> Gear:
        return KIT | sum(self.pools)

    def pooled(self, gear: Gear) -> Gear:
        """`gear` as the region has it."""
        return gear & KIT | sum(pool for pool in self.pools if gear & pool)

    @cached_property
    def gears(self) -> dict[Gear, int]:
        """Each gear's number. Props are never unspent, so gears with more spent come first."""
        spent = product(*((pool, 0) for pool in self.pools))
        return {gear: i for i, gear in enumerate(sum(flags) | kit for flags in spent for kit in self.kits)}

    @cached_property
    def boards(self) -> int:
        return len(self.gears) * len(self.placements) * (self.rules.top + 1)

    @cached_property
    def _numbers(self) -> dict[Placement, int]:
        return {placement: i for i, placement in enumerate(self.placements)}

    @cached_property
    def _stand_ins(self) -> dict[Placement, int]:
        return {}

    @cached_property
    def squares(self) -> Ints:
        """[placement]: A's row and column, then B's."""
        return np.array(self.placements, np.int32).reshape(-1, 4)

    @cached_property
    def alike(self) -> dict[tuple[AtHand, AtHand], list[int]]:
        """The numbers of the placements, by what they have at hand."""
        found: dict[tuple[AtHand, AtHand], list[int]] = {}
        for number, placement in enumerate(self.placements):
            found.setdefault(at_hand(self.rules, placement), []).append(number)
        return found

    @cached_property
    def _choices(self) -> dict[tuple[AtHand, AtHand] | None, tuple[Ints, Ints]]:
        every = {None: np.arange(len(self.placements))} | self.alike
        return {key: (np.array(each, np.int32), self.squares[each].T.copy()) for key, each in every.items()}

    def holds(self, stance: Stance) -> bool:
        return (stance.a, stance.b) in self._numbers

    def stance_number(self, stance: Stance) -> int:
        """A stance outside the region counts as the nearest one inside that has the same features at hand."""
        placement = stance.a, stance.b
        number = self._numbers.get(placement)
        if number is None:
            if placement not in self._stand_ins:
                numbers, squares = self._choices.get(at_hand(self.rules, placement)) or self._choices[None]
                gaps = np.square(squares - np.reshape(placement, (4, 1))).sum(axis=0)
                self._stand_ins[placement] = int(numbers[gaps.argmin()])
            number = self._stand_ins[placement]
        return number * (self.rules.top + 1) + stance.height

    def board(self, stance: Stance, gear: Gear) -> int:
        return self.gears[self.pooled(gear)] * len(self.stances) + self.stance_number(stance)

    def target(self, move: Move, actor: Side, gear: Gear) -> int:
        """The node that a move leads to."""
        dropped = move.dropped(actor)
        if dropped is not None:
            return self.drop_node(dropped)
        return (
            self.exit_node(gear)
            if move.deed is MoveKind.LEAVE
            else self.board(move.stance, move.change.apply(gear))
        )

    def drop_node(self, dropped: Side) -> int:
        return self.boards + dropped

    def exit_node(self, gear: Gear) -> int:
        return self.boards + 2 + _EXITS.index(gear & ITEM_HELD)

    def final_settlements(self) -> Iterator[tuple[float, float, float]]:
        yield from ((float(dropped is Side.B), 0.0, 0.0) for dropped in Side)
        yield from map(self.rules.settlement, _EXITS)


def build_graph(region: Region, progress: Progress = silent) -> Graph:
    """The game on a region's boards. Its counters are each fighter's stamina."""
    rules, listed = region.rules, _Listing(region)
    for number in range(len(region.stances)):
        listed.add(number)
        if number % 256 == 0:
            progress(number / len(region.stances))
    first_option, target, loss = _for_every_gear(region, listed)
    wins, real = _patterns(rules, list(listed.patterns))
    by_gear = np.repeat([rules.settlement(gear) for gear in region.gears], len(region.stances), axis=0)
    settlement = np.concatenate([by_gear, list(region.final_settlements())])
    settlement[:, 0] += settlement[:, 1:] @ rules.bodies.limit
    losses = [
        *(rules.bodies.loss_of(*key) for key in listed.losses),
        *map(rules.bodies.shot_loss, rules.shots),
    ]
    shots = [(index, shot.side) for index, shot in enumerate(rules.shots, len(listed.losses))]
    return Graph(
        np.tile(np.array(listed.pattern, np.int32), len(region.gears)),
        wins,
        real,
        first_option,
        target,
        loss,
        *pack_losses(losses),
        settlement,
        np.array(shots, np.int32).reshape(-1, 2),
    )


class _Listing:
    """Every stance's moves, as numbers."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self.patterns: dict[_Pattern, int] = {}
        self.changes: dict[GearChange, int] = {}
        self.losses: dict[tuple[tuple[Blow, ...], Side, Side | None, float], int] = {}
        """By the arguments of `Bodies.loss_of`."""
        self.pattern: list[int] = []
        self.first_option = [0]
        self.options: list[int] = []
        """Three numbers for each option: its next stance, its change and its loss."""

    def add(self, number: int) -> None:
        stance, rules = self.region.stances[number], self.region.rules
        played = []
        for side in Side:
            # A fighter who cannot dodge gets a second punch, which changes no value.
            allowed = rules.actions(stance, side)
            played.append(tuple(action if action in allowed else Action.PUNCH for action in Action))
            for action in played[side]:
                self._add_pick(number, side, action)
        self.pattern.append(self.patterns.setdefault((stance.height, *played), len(self.patterns)))  # type: ignore[arg-type]

    def _add_pick(self, number: int, side: Side, action: Action) -> None:
        region, changes, losses = self.region, self.changes, self.losses
        distinct: dict[tuple[int, int, int], None] = {}
        last = None
        for move in region.rules.moves(region.stances[number], side, action):
            # Most moves differ from the one before only in their square, and hashing dice is slow.
            if last != (last := (move.deed, move.blows, move.change, move.catch)):
                dropped = move.dropped(side)
                end = (
                    _DROPS[dropped] if dropped is not None else _LEAVES if move.deed is MoveKind.LEAVE else 0
                )
                change = changes.setdefault(move.change, len(changes))
                harm = move.blows, side, move.teetering(side) if move.catch else None, move.catch
                loss = losses.setdefault(harm, len(losses))
            distinct[end or region.stance_number(move.stance), change, loss] = None
        for option in distinct:
            self.options += option
        self.first_option.append(self.first_option[-1] + len(distinct))


def _for_every_gear(region: Region, listed: _Listing) -> tuple[Ints, Ints, Ints]:
    """`first_option`, `target` and `loss` for all boards."""
    after, change, loss = np.array(listed.options, np.int32).reshape(-1, 3).T
    next_gear = np.array(
        [[_next_gear(region, gear, each) for each in listed.changes] for gear in region.gears], np.int32
    )[:, change]
    target = next_gear * np.int32(len(region.stances)) + after
    target[:, after == _LEAVES] = np.array([[region.exit_node(gear)] for gear in region.gears])
    for side in Side:
        target[:, after == _DROPS[side]] = region.drop_node(side)
    allowed = next_gear >= 0
    counts = np.add.reduceat(allowed, listed.first_option[:-1], axis=1, dtype=np.int32)
    first_option = np.zeros(region.boards * PICKS + 1, np.int32)
    np.cumsum(counts, out=first_option[1:])
    return first_option, target[allowed], np.broadcast_to(loss, allowed.shape)[allowed]


def _next_gear(region: Region, gear: int, change: GearChange) -> int:
    """The number of the gear after `change`; -1 if it is not allowed, or uses a prop that is not tracked."""
    allowed = change.allows(gear) and not change.mask & ~region.tracked
    return region.gears[region.pooled(change.apply(gear))] if allowed else -1


def _patterns(rules: Rules, patterns: list[_Pattern]) -> tuple[Floats, Floats]:
    wins = [
        [[rules.win_chances(a, b, height) for b in columns] for a in rows]
        for height, rows, columns in patterns
    ]
    real = [[np.equal(played, list(Action)) for played in sides] for _, *sides in patterns]
    return np.array(wins).transpose(0, 3, 1, 2).copy(), np.array(real, np.float64)
