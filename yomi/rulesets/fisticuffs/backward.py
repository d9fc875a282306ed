"""Backward induction: find the positions that a duel can reach, and solve them from the last shot back.

Positions are grouped into stages: a clock and who holds whom. A stage has the pairs of dazes that can
occur in it and, for each pair, every wound total from the present ones up. Its values are one array, indexed
by pair of dazes, A's wounds and B's wounds. A blow moves one fighter along one of those axes, so its expected
result over the whole stage is a matrix product.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from solver.matrix import three
from trainer.game import Side
from trainer.wording import listed
from yomi.core.memo import remembered
from yomi.core.progress import Progress
from yomi.errors import TooLargeError
from yomi.rulesets.fisticuffs.outcomes import at_least, grip_chance, outcome_chance
from yomi.rulesets.fisticuffs.rules import (
    ATTACKS,
    BLOWS,
    GRIPS,
    Action,
    Attempt,
    Clock,
    Condition,
    HitBand,
    Position,
    Rules,
    with_item,
)

MAX_IN_SEQUENCE = 200_000_000
"""Positions in one sequence. They are in memory together, at eight bytes each."""
MAX_POSITIONS = 1_500_000_000
MAX_STAGES = 15_000

Dazes = frozenset[tuple[int, int]]
Wounds = tuple[range, range]

KEEP_WHOLE = 100_000_000
"""Past this many positions, later sequences are kept only as the values that they start with."""

_STAGE_OVERHEAD = 20_000
"""A stage takes as long as this many positions, however small it is. Used only to report progress."""

_Indices = NDArray[np.intp]


class DuelStage(NamedTuple):
    clock: Clock
    holder: Side | None

    @property
    def between_sequences(self) -> bool:
        return not any(self.clock.counts)

    @property
    def name(self) -> str:
        """For the cache."""
        holder = "-" if self.holder is None else self.holder.key
        return " ".join(map(str, (self.clock.sequences, *self.clock.counts, holder)))


def wounds_ahead(rules: Rules, position: Position) -> Wounds:
    """The wound totals that each fighter can come to have and still stand."""
    a, b = (
        range(now.wounds, now.wounds + 1 if fighter.mook else fighter.out_at)
        for fighter, now in zip(rules.fighters, position.conditions, strict=True)
    )
    return a, b


def reachable(
    rules: Rules, start: Position, solved: Callable[[DuelStage, Dazes], bool]
) -> dict[DuelStage, Dazes]:
    """The stages that can follow `start`, earliest first, stopping short of any that are `solved`."""
    search = _Search(rules, wounds_ahead(rules, start))
    search.add(
        DuelStage(start.clock, start.holder),
        frozenset({(start.conditions[0].daze, start.conditions[1].daze)}),
    )
    found = {}
    for stage, dazes in search.in_order():
        if not solved(stage, dazes):
            found[stage] = dazes
            search.expand(stage, dazes)
    return found


def solve_stages(
    rules: Rules,
    wounds: Wounds,
    stages: Mapping[DuelStage, Dazes],
    known: Mapping[DuelStage, tuple[Dazes, Floats]],
    progress: Progress,
) -> dict[DuelStage, Floats]:
    """The values of `stages`, which are in order of play and lead only to each other and to `known`."""
    cells = len(wounds[0]) * len(wounds[1])
    sizes = {stage: len(dazes) * cells for stage, dazes in stages.items()}
    whole = sum(sizes.values()) <= KEEP_WHOLE
    work, done = sum(sizes.values()) + _STAGE_OVERHEAD * len(stages), 0
    backward = _BackwardPass(rules, wounds, {*stages.values(), *(dazes for dazes, _ in known.values())})
    for stage, (dazes, values) in known.items():
        backward.add(stage, dazes, values)
    sequence = 1
    for stage in reversed(list(stages)):
        progress(done / work)
        if not whole and not stage.between_sequences and stage.clock.sequences > sequence:
            sequence = stage.clock.sequences
            backward.forget(lambda old: old in stages and not old.between_sequences)
        backward.add(stage, stages[stage], backward.values(stage, stages[stage]))
        done += sizes[stage] + _STAGE_OVERHEAD
    return {stage: block.values for stage, block in backward.blocks.items() if stage in stages}


class _Search:
    def __init__(self, rules: Rules, wounds: Wounds) -> None:
        self._rules = rules
        self._wounds = wounds
        self._waiting: dict[DuelStage, set[Dazes]] = {}
        self._queue: list[tuple[int, int, int, DuelStage]] = []
        self._added = 0
        self._sizes: Counter[int] = Counter()
        self._distinct: dict[Dazes, Dazes] = {}
        self._after: dict[tuple[Attempt, Dazes], Dazes] = {}
        self._dazed_to: dict[tuple[Attempt, Side, int], list[int]] = {}

    def add(self, stage: DuelStage, dazes: Dazes) -> None:
        if stage not in self._waiting:
            self._waiting[stage] = set()
            self._added += 1
            # Every action lowers a count, so this order has each stage after all that lead to it.
            order = (-stage.clock.sequences, -sum(stage.clock.counts), self._added)
            heapq.heappush(self._queue, (*order, stage))
        self._waiting[stage].add(dazes)

    def in_order(self) -> Iterator[tuple[DuelStage, Dazes]]:
        while self._queue:
            stage = heapq.heappop(self._queue)[-1]
            dazes: Dazes = frozenset().union(*self._waiting.pop(stage))
            yield stage, self._distinct.setdefault(dazes, dazes)

    def expand(self, stage: DuelStage, dazes: Dazes) -> None:
        self._count(stage, dazes)
        rules = self._rules
        actor = rules.to_act(stage.clock)
        if actor is None:
            for clock in rules.next_sequences(stage.clock):
                self.add(DuelStage(clock, stage.holder), dazes)
            return
        for moves in rules.turn(actor, *stage):
            for move in moves:
                clock, after = rules.tick(stage.clock, move), self._dazes_after(move, dazes)
                self.add(DuelStage(clock, rules.holder_after(move)), after)
                if move.action in GRIPS:
                    self.add(DuelStage(clock, rules.holder_after(move, gripped=True)), after)

    def _dazes_after(self, move: Attempt, dazes: Dazes) -> Dazes:
        if (move, dazes) not in self._after:
            left = self._rules.daze_after
            kept = frozenset((left(move, Side.A, a), left(move, Side.B, b)) for a, b in dazes)
            bands = self._rules.bands(move, Condition(0, 0)) if move.action is Action.INCAPACITATE else ()
            after = kept.union(
                with_item(pair, band.victim, daze)
                for band in bands
                for pair in kept
                for daze in self._gains(move, band.victim, band.width, pair[band.victim])
            )
            self._after[move, dazes] = self._distinct.setdefault(after, after)
        return self._after[move, dazes]

    def _gains(self, move: Attempt, victim: Side, width: int | None, daze: int) -> list[int]:
        """The dazes that a blow can leave a victim standing with. More wounds only shorten the list."""
        if (move, victim, daze) not in self._dazed_to:
            landings = self._rules.landings(move, victim, Condition(self._wounds[victim].start, daze))
            self._dazed_to[move, victim, daze] = [end.daze for end in islice(landings, width) if not end.fall]
        return self._dazed_to[move, victim, daze]

    def _count(self, stage: DuelStage, dazes: Dazes) -> None:
        sequence = stage.clock.sequences
        self._sizes[sequence] += len(dazes) * len(self._wounds[0]) * len(self._wounds[1])
        if self._sizes[sequence] > MAX_IN_SEQUENCE:
            self._refuse(f"{MAX_IN_SEQUENCE:,} positions in one sequence")
        if self._sizes.total() > MAX_POSITIONS:
            self._refuse(f"{MAX_POSITIONS:,} positions")
        if self._added > MAX_STAGES:
            self._refuse(f"{MAX_STAGES:,} combinations of shots and holds")

    def _refuse(self, limit: str) -> None:
        rules = self._rules
        late = len(self._sizes) > 1
        melee = any(fighter.partner and not fighter.partner.ranged for fighter in rules.fighters)
        mends = (
            "lower rules.sequences" if late else "",
            "lower `speed`" if late else "start on a lower `shot`",
            "bring `wounds` and `out_at` closer",
            "lower `highest_av`",
            "make a partner `ranged`" if melee else "",
        )
        raise TooLargeError(
            f"This duel has more than {limit}, which is the limit. To shrink it, "
            f"{listed(filter(None, mends), 'or')}. `yomi odds` works at any size.",
            rules.scenario.source,
        )


class _Block(NamedTuple):
    """The values of one stage."""

    rows: _Indices
    """The row of `values` for A's daze and B's daze, or -1."""
    values: Floats


class _BlowTable(NamedTuple):
    """One band of an attack. Arrays begin with the roll needed to hit, less the least it can be."""

    victim: Side
    standing: Floats
    """The chance of each new wound total, by old total; or of each new daze, by old daze and tier."""
    fallen: Floats
    """The chance of a fall times its score, by the same things."""


class _AttackTable(NamedTuple):
    need: tuple[_Indices, _Indices]
    """Each side's part of the roll needed to hit, by daze and tier. Their sum indexes the other arrays."""
    miss: Floats
    blows: list[_BlowTable]


class _BackwardPass:
    def __init__(self, rules: Rules, wounds: Wounds, all_dazes: set[Dazes]) -> None:
        self._rules = rules
        self._wounds = wounds
        a, b = (
            max(fighter.faints_at, *(pair[side] + 1 for dazes in all_dazes for pair in dazes))
            for side, fighter in enumerate(rules.fighters)
        )
        self._tables = _Tables(rules, wounds, (a, b))
        self._axes = self._tables.axes
        self._rows = {dazes: _row_table(dazes, (a, b)) for dazes in all_dazes}
        self._pairs = {dazes: np.array(sorted(dazes), np.intp).T for dazes in all_dazes}
        self._after = remembered(self._dazes_after)
        self._groups = remembered(self._grouped)
        self.blocks: dict[DuelStage, _Block] = {}

    def add(self, stage: DuelStage, dazes: Dazes, values: Floats) -> None:
        self.blocks[stage] = _Block(self._rows[dazes], values)

    def forget(self, unwanted: Callable[[DuelStage], bool]) -> None:
        self.blocks = {stage: block for stage, block in self.blocks.items() if not unwanted(stage)}

    def values(self, stage: DuelStage, dazes: Dazes) -> Floats:
        rules = self._rules
        actor = rules.to_act(stage.clock)
        if actor is None:
            return self._between_sequences(stage, dazes)
        payoffs = [[self._payoff(stage, dazes, move) for move in row] for row in rules.turn(actor, *stage)]
        if actor.side is Side.A:
            return _turn_value(payoffs, rules.rulings.secret)
        return -_turn_value([[np.negative(x, out=x) for x in row] for row in payoffs], rules.rulings.secret)

    def _between_sequences(self, stage: DuelStage, dazes: Dazes) -> Floats:
        if starts := self._rules.next_sequences(stage.clock):
            blocks = (self.blocks[DuelStage(clock, stage.holder)] for clock in starts)
            return reduce(np.add, (_take(block, self._pairs[dazes]) for block in blocks)) / len(starts)
        a_wounds, b_wounds = self._wounds
        scores = [[self._rules.time_score(stage.holder, a, b) for b in b_wounds] for a in a_wounds]
        return np.tile(scores, (len(dazes), 1, 1))

    def _payoff(self, stage: DuelStage, dazes: Dazes, move: Attempt) -> Floats:
        """A's expected score after a move, at every position of a stage."""
        rules, pairs, after = self._rules, self._pairs[dazes], self._after(move, dazes)
        clock = rules.tick(stage.clock, move)
        block = self.blocks[DuelStage(clock, rules.holder_after(move))]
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
            gain = _take(self.blocks[DuelStage(clock, rules.holder_after(move, gripped=True))], after)
            gain -= unchanged
            gain *= self._spread(grips)
            unchanged += gain
        return unchanged

    def _wound(self, result: Floats, blow: _BlowTable, need: _Indices, ahead: Floats) -> None:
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
        self,
        result: Floats,
        blow: _BlowTable,
        need: _Indices,
        block: _Block,
        after: _Indices,
        groups: _Indices,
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

    def _dazes_after(self, move: Attempt, dazes: Dazes) -> _Indices:
        pairs = self._pairs[dazes].tolist()
        return np.array([[self._rules.daze_after(move, side, daze) for daze in pairs[side]] for side in Side])

    def _grouped(self, move: Attempt, dazes: Dazes, victim: Side) -> _Indices:
        """Rows in groups that leave the other fighter the same daze, padded with repeats to one length."""
        other = self._after(move, dazes)[victim.other]
        groups = [np.flatnonzero(other == daze) for daze in set(other.tolist())]
        longest = max(map(len, groups))
        return np.array([np.resize(group, longest) for group in groups])


def _take(block: _Block, pairs: _Indices) -> Floats:
    rows: _Indices = block.rows[pairs[0], pairs[1]]
    return block.values[rows]


def _row_table(dazes: Iterable[Sequence[int]], shape: tuple[int, int]) -> _Indices:
    """A `Block`'s rows, which are its pairs of dazes in order."""
    rows = np.full(shape, -1, np.intp)
    for row, (a, b) in enumerate(sorted(map(tuple, dazes))):
        rows[a, b] = row
    return rows


def _turn_value(payoffs: Sequence[Sequence[Floats]], secret: bool) -> Floats:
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


class _Tables:
    """The rules, evaluated for every daze and wound total and laid out as arrays.

    Each entry comes from calling `Rules`. Wounds change a fighter's AVs only at a few thresholds, so tables
    of AVs have one column for each tier of wounds between two thresholds.
    """

    def __init__(self, rules: Rules, wounds: Wounds, dazes: tuple[int, int]) -> None:
        self.rules = rules
        self.axes = _Axis(rules, Side.A, wounds[0], dazes[0]), _Axis(rules, Side.B, wounds[1], dazes[1])
        self.attack = remembered(self._attack)
        self.grip = remembered(self._grip)
        self._ends = remembered(self._find_ends)

    def _grip(self, move: Attempt) -> Floats:
        """The chance of making or breaking the hold, by the actor's daze and tier."""
        return self.axes[move.actor.side].table(lambda own: grip_chance(self.rules, move, own)).astype(float)

    def _attack(self, move: Attempt) -> _AttackTable:
        rules = self.rules
        value = self.axes[move.actor.side].table(lambda own: rules.attack_value(move, own)).astype(np.intp)
        bare = (
            self.axes[move.target].table(lambda other: rules.bands(move, other)[0].difficulty).astype(np.intp)
        )
        needs = range(bare.min() - value.max(), bare.max() - value.min() + 1)
        parts = value.max() - value, bare - bare.min()
        # A change of condition moves all the bands together, so any condition gives their spacing.
        bands = rules.bands(move, Condition(0, 0)) if move.action in BLOWS else ()
        blows = [
            self._blow(move, band, [need + band.difficulty - bands[0].difficulty for need in needs])
            for band in bands
        ]
        miss = np.array([1 - at_least(need) for need in needs])
        return _AttackTable(parts[::-1] if move.actor.side else parts, miss, blows)

    def _blow(self, move: Attempt, band: HitBand, needs: Sequence[int]) -> _BlowTable:
        ends, size, score = self._ends(move._replace(defended=False), band.victim)
        last = ends.shape[-1] - 1
        spread = np.zeros((ends[..., 0].size, size + 1, len(needs)))
        starts = np.arange(len(spread))
        for outcome in range(last + 1)[: band.width]:
            chances = [outcome_chance(need, outcome, band, outcome == last) for need in needs]
            spread[starts, ends[..., outcome].ravel()] += chances
        by_need = np.moveaxis(spread, -1, 0).reshape(len(needs), *ends.shape[:-1], size + 1)
        return _BlowTable(band.victim, by_need[..., :size].copy(), by_need[..., size] * score)

    def _find_ends(self, move: Attempt, victim: Side) -> tuple[_Indices, int, float]:
        """The index that each start and Outcome lead to, the index that means a fall, and a fall's score."""
        axis = self.axes[victim]
        dazing = move.action is Action.INCAPACITATE
        if dazing:
            starts = [condition for row in axis.conditions() for condition in row]
            shape, size = [len(axis.dazes), len(axis.tiers)], len(axis.dazes)
        else:
            starts = [Condition(total, 0) for total in axis.wounds]
            shape, size = [len(starts)], len(starts)
        landings = [list(self.rules.landings(move, victim, start)) for start in starts]
        ends = np.full((len(starts), max(map(len, landings))), size)
        for row, (*standing, _) in zip(ends, landings, strict=True):
            row[: len(standing)] = [
                end.daze if dazing else end.wounds - axis.wounds.start for end in standing
            ]
        fall = landings[0][-1].fall
        assert fall is not None
        score = self.rules.fall_score(victim, fall, own_goal=victim is move.actor.side)
        return ends.reshape(*shape, -1), size, score


class _Axis:
    """One fighter's dazes and wound totals."""

    def __init__(self, rules: Rules, side: Side, wounds: range, dazes: int) -> None:
        self.wounds = wounds
        self.dazes = range(dazes)
        runs = groupby(wounds, lambda total: rules.impairment(side, Condition(total, 0), None))
        lengths = [len(list(run)) for _, run in runs]
        ends = np.cumsum(lengths).tolist()
        self.tiers = [slice(end - length, end) for end, length in zip(ends, lengths, strict=True)]
        self.tier_of = np.repeat(np.arange(len(lengths)), lengths)
        """By index into `wounds`."""

    def conditions(self) -> list[list[Condition]]:
        """One for each daze and tier."""
        return [[Condition(self.wounds[tier.start], daze) for tier in self.tiers] for daze in self.dazes]

    def table(self, rule: Callable[[Condition], float]) -> NDArray[np.generic]:
        return np.array([[rule(condition) for condition in row] for row in self.conditions()])
