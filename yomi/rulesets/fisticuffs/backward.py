"""Solve a duel from its last shot back to its first, a stage at a time.

A stage's values are one array, indexed by pair of dazes, A's wounds and B's wounds. A blow moves one
fighter along one of those axes, so its expected result over the whole stage is a matrix product.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.matrix import three
from trainer.game import Side
from yomi.core.memo import remembered
from yomi.core.progress import Progress
from yomi.rulesets.fisticuffs.rules import Rules
from yomi.rulesets.fisticuffs.stages import Dazes, Stage, Wounds
from yomi.rulesets.fisticuffs.state import ATTACKS, BLOWS, GRIPS, Action, Attempt
from yomi.rulesets.fisticuffs.tables import Blow, Indices, Tables

KEEP_WHOLE = 100_000_000
"""Past this many positions, later sequences are kept only as the values that they start with."""

_STAGE_OVERHEAD = 20_000
"""A stage takes as long as this many positions, however small it is. Used only to report progress."""


class Block(NamedTuple):
    """The values of one stage."""

    rows: Indices
    """The row of `values` for A's daze and B's daze, or -1."""
    values: Floats


def row_table(dazes: Iterable[Sequence[int]], shape: tuple[int, int]) -> Indices:
    """A `Block`'s rows, which are its pairs of dazes in order."""
    rows = np.full(shape, -1, np.intp)
    for row, (a, b) in enumerate(sorted(map(tuple, dazes))):
        rows[a, b] = row
    return rows


def solve_stages(
    rules: Rules,
    wounds: Wounds,
    stages: Mapping[Stage, Dazes],
    known: Mapping[Stage, tuple[Dazes, Floats]],
    progress: Progress,
) -> dict[Stage, Floats]:
    """The values of `stages`, which are in order of play and lead only to each other and to `known`."""
    cells = len(wounds[0]) * len(wounds[1])
    sizes = {stage: len(dazes) * cells for stage, dazes in stages.items()}
    whole = sum(sizes.values()) <= KEEP_WHOLE
    work, done = sum(sizes.values()) + _STAGE_OVERHEAD * len(stages), 0
    sweep = _Sweep(rules, wounds, {*stages.values(), *(dazes for dazes, _ in known.values())})
    for stage, (dazes, values) in known.items():
        sweep.add(stage, dazes, values)
    sequence = 1
    for stage in reversed(list(stages)):
        progress(done / work)
        if not whole and not stage.between_sequences and stage.clock.sequences > sequence:
            sequence = stage.clock.sequences
            sweep.forget(lambda old: old in stages and not old.between_sequences)
        sweep.add(stage, stages[stage], sweep.values(stage, stages[stage]))
        done += sizes[stage] + _STAGE_OVERHEAD
    return {stage: block.values for stage, block in sweep.blocks.items() if stage in stages}


def turn_value(payoffs: Sequence[Sequence[Floats]], secret: bool) -> Floats:
    """What the actor can guarantee, from each action's payoffs against `stand` and perhaps `defend`."""
    sure = reduce(np.maximum, (reduce(np.minimum, row) for row in payoffs))
    if not secret:
        return sure
    stand, defend = (reduce(np.maximum, (row[reply] for row in payoffs)) for reply in (0, -1))
    mixed = np.minimum(stand, defend) > sure
    rows = [(row[0][mixed], row[-1][mixed]) for row in payoffs]
    best = sure[mixed]
    # Against two replies, some best mix has only two actions, in shares that make the replies equal.
    for r, s in combinations(rows, 2):
        share = three.crossing(r[0] - r[1], s[0] - s[1])  # type: ignore[arg-type]
        best = np.maximum(best, np.minimum(s[0] + share * (r[0] - s[0]), s[1] + share * (r[1] - s[1])))
    sure[mixed] = best
    return sure


class _Sweep:
    def __init__(self, rules: Rules, wounds: Wounds, all_dazes: set[Dazes]) -> None:
        self._rules = rules
        self._wounds = wounds
        a, b = (
            max(fighter.faints_at, *(pair[side] + 1 for dazes in all_dazes for pair in dazes))
            for side, fighter in enumerate(rules.fighters)
        )
        self._tables = Tables(rules, wounds, (a, b))
        self._axes = self._tables.axes
        self._rows = {dazes: row_table(dazes, (a, b)) for dazes in all_dazes}
        self._pairs = {dazes: np.array(sorted(dazes), np.intp).T for dazes in all_dazes}
        self._after = remembered(self._dazes_after)
        self._groups = remembered(self._grouped)
        self.blocks: dict[Stage, Block] = {}

    def add(self, stage: Stage, dazes: Dazes, values: Floats) -> None:
        self.blocks[stage] = Block(self._rows[dazes], values)

    def forget(self, unwanted: Callable[[Stage], bool]) -> None:
        self.blocks = {stage: block for stage, block in self.blocks.items() if not unwanted(stage)}

    def values(self, stage: Stage, dazes: Dazes) -> Floats:
        rules = self._rules
        actor = rules.to_act(stage.clock)
        if actor is None:
            return self._between_sequences(stage, dazes)
        payoffs = [[self._payoff(stage, dazes, move) for move in row] for row in rules.turn(actor, *stage)]
        if actor.side is Side.A:
            return turn_value(payoffs, rules.rulings.secret)
        return -turn_value([[np.negative(x, out=x) for x in row] for row in payoffs], rules.rulings.secret)

    def _between_sequences(self, stage: Stage, dazes: Dazes) -> Floats:
        if starts := self._rules.next_sequences(stage.clock):
            blocks = (self.blocks[Stage(clock, stage.holder)] for clock in starts)
            return reduce(np.add, (_take(block, self._pairs[dazes]) for block in blocks)) / len(starts)
        a_wounds, b_wounds = self._wounds
        scores = [[self._rules.time_score(stage.holder, a, b) for b in b_wounds] for a in a_wounds]
        return np.tile(scores, (len(dazes), 1, 1))

    def _payoff(self, stage: Stage, dazes: Dazes, move: Attempt) -> Floats:
        """A's expected score after a move, at every position of a stage."""
        rules, pairs, after = self._rules, self._pairs[dazes], self._after(move, dazes)
        clock = rules.tick(stage.clock, move)
        block = self.blocks[Stage(clock, rules.holder_after(move))]
        unchanged = _take(block, after)
        grips: Floats | float = 1.0
        if move.action in ATTACKS:
            attack = self._tables.attack(move)
            need = attack.need[0][pairs[0], :, None] + attack.need[1][pairs[1], None, :]
            if move.action in BLOWS:
                result = unchanged * self._spread(attack.miss[need])
                for blow in attack.blows:
                    if move.action is Action.INCAPACITATE:
                        self._daze(result, blow, need, block, after, self._groups(move, dazes, blow.victim))
                    else:
                        self._wound(result, blow, need, unchanged)
                return result
            grips = 1 - attack.miss[need]
        if move.action in GRIPS:
            side = move.actor.side
            grips = grips * np.expand_dims(self._tables.grip(move)[pairs[side]], 1 + side.other)
            gain = _take(self.blocks[Stage(clock, rules.holder_after(move, gripped=True))], after)
            gain -= unchanged
            gain *= self._spread(grips)
            unchanged += gain
        return unchanged

    def _wound(self, result: Floats, blow: Blow, need: Indices, ahead: Floats) -> None:
        """Add the part of a payoff in which a blow wounds its victim."""
        if blow.victim is Side.A:
            result, need, ahead = result.swapaxes(1, 2), need.swapaxes(1, 2), ahead.swapaxes(1, 2)
        tier_of = self._axes[blow.victim].tier_of
        totals = np.arange(len(tier_of))
        for tier, part in enumerate(self._axes[blow.victim.other].tiers):
            rows = need[:, tier, tier_of], totals
            hit = ahead[:, part] @ blow.standing[rows].swapaxes(1, 2)
            hit += blow.fallen[rows][:, None]
            result[:, part] += hit

    def _daze(
        self, result: Floats, blow: Blow, need: Indices, block: Block, after: Indices, groups: Indices
    ) -> None:
        """Add the part of a payoff in which a blow dazes its victim."""
        victim = blow.victim
        # A daze that is missing from the block has no chance, so it does no harm that -1 picks the last row.
        by_other = block.rows if victim else block.rows.T
        ahead = block.values[by_other[after[victim.other][groups[:, 0]]]]
        tiers = np.expand_dims(np.arange(len(self._axes[victim].tiers)), victim.other)
        rows = need, after[victim][:, None, None], tiers
        standing = blow.standing[rows][groups]
        hit = np.empty((*groups.shape, *result.shape[1:]))
        for i, a_part in enumerate(self._axes[0].tiers):
            for j, b_part in enumerate(self._axes[1].tiers):
                part = ahead[:, :, a_part, b_part]
                product = standing[:, :, i, j] @ part.reshape(*part.shape[:2], -1)
                hit[:, :, a_part, b_part] = product.reshape(*groups.shape, *part.shape[2:])
        place = np.empty(len(result), np.intp)
        place[groups.ravel()] = np.arange(groups.size)
        result += hit.reshape(-1, *result.shape[1:])[place]
        result += self._spread(blow.fallen[rows])

    def _spread(self, by_tier: Floats) -> Floats:
        """From tiers to wound totals. An axis of length 1 is left to broadcast."""
        for side in (Side.B, Side.A):
            if by_tier.shape[1 + side] > 1:
                by_tier = by_tier.take(self._axes[side].tier_of, axis=1 + side)
        return by_tier

    def _dazes_after(self, move: Attempt, dazes: Dazes) -> Indices:
        pairs = self._pairs[dazes].tolist()
        return np.array([[self._rules.daze_after(move, side, daze) for daze in pairs[side]] for side in Side])

    def _grouped(self, move: Attempt, dazes: Dazes, victim: Side) -> Indices:
        """Rows in groups that leave the other fighter the same daze, padded with repeats to one length."""
        other = self._after(move, dazes)[victim.other]
        groups = [np.flatnonzero(other == daze) for daze in set(other.tolist())]
        longest = max(map(len, groups))
        return np.array([np.resize(group, longest) for group in groups])


def _take(block: Block, pairs: Indices) -> Floats:
    rows: Indices = block.rows[pairs[0], pairs[1]]
    return block.values[rows]
