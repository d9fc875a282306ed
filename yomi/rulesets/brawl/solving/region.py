"""Which boards a solution covers, and the number of each. A board is a position less its hit points."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from solver.arrays import Ints
from trainer.game import Side
from yomi.rulesets.brawl.moves import Deed, Move
from yomi.rulesets.brawl.position import DISARMED, FIRST_PROP, HOLDS_ITEM, ITEM_HELD, Gear, Stance
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.surroundings import AtHand, Placement, at_hand

KIT = FIRST_PROP - 1
"""The flags for weapons and the item."""
EXITS = (0, *HOLDS_ITEM)
"""The ways the item can lie when somebody leaves, in the order of their nodes, after the two drops."""


def kits(rules: Rules, gear: Gear) -> tuple[Gear, ...]:
    """Every way that the weapons and the item can come to be held, starting from `gear`."""
    weapons = [
        (0, flag) if fighter.weapon and (gear & flag or not fighter.holds_fast) else (0,)
        for fighter, flag in zip(rules.fighters, DISARMED, strict=True)
    ]
    return tuple(sum(flags) for flags in product(*weapons, EXITS if rules.item else (0,)))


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
            if move.deed is Deed.LEAVE
            else self.board(move.stance, move.change.apply(gear))
        )

    def drop_node(self, dropped: Side) -> int:
        return self.boards + dropped

    def exit_node(self, gear: Gear) -> int:
        return self.boards + 2 + EXITS.index(gear & ITEM_HELD)

    def final_settlements(self) -> Iterator[tuple[float, float, float]]:
        yield from ((float(dropped is Side.B), 0.0, 0.0) for dropped in Side)
        yield from map(self.rules.settlement, EXITS)
