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
from itertools import chain, groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from trainer.game import Side
from trainer.wording import listed
from yomi.core.memo import remembered
from yomi.core.progress import Progress
from yomi.errors import TooLargeError
from yomi.rulesets.fisticuffs.best_play import best_shares, turn_value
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

_REMEMBERED_BLOWS = 2 * len(BLOWS)
"""Those of one turn, which every tally uses. Each takes the room of about five stages."""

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


Stages = dict[DuelStage, Dazes]


def wounds_ahead(rules: Rules, position: Position) -> Wounds:
    """The wound totals that each fighter can come to have and still stand."""
    a, b = (
        range(now.wounds, now.wounds + 1 if fighter.mook else fighter.out_at)
        for fighter, now in zip(rules.fighters, position.conditions, strict=True)
    )
    return a, b


def stage_of(position: Position) -> tuple[DuelStage, Dazes]:
    a, b = position.conditions
    return DuelStage(position.clock, position.holder), frozenset({(a.daze, b.daze)})


def reachable(
    rules: Rules,
    wounds: Wounds,
    starts: Iterable[tuple[DuelStage, Dazes]],
    solved: Callable[[DuelStage, Dazes], bool] = lambda stage, dazes: False,
) -> Stages:
    """`starts` and the stages that can follow, earliest first, stopping short of any that are `solved`."""
    search = _Search(rules, wounds)
    for start in starts:
        search.add(*start)
    found = {}
    for stage, dazes in search.in_order():
        if not solved(stage, dazes):
            found[stage] = dazes
            search.expand(stage, dazes)
    return found


def positions_in(stages: Stages, wounds: Wounds) -> int:
    return sum(map(len, stages.values())) * len(wounds[0]) * len(wounds[1])


def fits_whole(stages: Stages, wounds: Wounds) -> bool:
    return positions_in(stages, wounds) <= KEEP_WHOLE


def last_first(stages: Stages, wounds: Wounds, progress: Progress) -> Iterator[tuple[DuelStage, Dazes]]:
    """The stages in the order of solving. The ends of a sequence come before the rest of it."""
    work, done = positions_in(stages, wounds) + _STAGE_OVERHEAD * len(stages), 0
    for stage, dazes in reversed(stages.items()):
        progress(done / work)
        yield stage, dazes
        done += positions_in({stage: dazes}, wounds) + _STAGE_OVERHEAD


def solve_stages(
    rules: Rules,
    wounds: Wounds,
    stages: Stages,
    known: Mapping[DuelStage, tuple[Dazes, Floats]],
    progress: Progress,
) -> dict[DuelStage, Floats]:
    """The values of `stages`, which are in order of play and lead only to each other and to `known`."""
    whole = fits_whole(stages, wounds)
    backward = BackwardPass(rules, wounds, {*stages.values(), *(dazes for dazes, _ in known.values())})
    scores = Tally(rules.time_score)
    for stage, (dazes, values) in known.items():
        backward.add(scores, stage, dazes, values)
    sequence = 1
    for stage, dazes in last_first(stages, wounds, progress):
        if not whole and not stage.between_sequences and stage.clock.sequences > sequence:
            sequence = stage.clock.sequences
            scores.keep(lambda old: old in known)
        backward.solve(stage, dazes, scores)
    return {stage: block.values for stage, block in scores.blocks.items() if stage in stages}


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


class _StageBlow(NamedTuple):
    """A `_BlowTable` for the rows of one stage."""

    victim: Side
    standing: Floats
    """For wounds, by row and the other fighter's tier; for daze, by group of rows and both tiers."""
    fallen: Floats | None
    """At every position. None if the fall scores nothing."""


class _AttackTable(NamedTuple):
    need: tuple[_Indices, _Indices]
    """Each side's part of the roll needed to hit, by daze and tier. Their sum indexes the other arrays."""
    miss: Floats
    blows: list[_BlowTable]


class Tally:
    """An expected amount at each stage solved so far: A's score, or the chance of one kind of ending."""

    def __init__(self, at_time: Callable[[Side | None, int, int], float], *, falls: bool = True) -> None:
        self.at_time = at_time
        """The amount when time runs out, from the holder and both fighters' wounds."""
        self.falls = falls
        """Whether a fall counts as it does in A's score. If not, it counts for nothing."""
        self.blocks: dict[DuelStage, _Block] = {}

    def at(self, position: Position) -> float:
        """The amount at a position with the fewest wounds that were solved for."""
        a, b = position.conditions
        block = self.blocks[DuelStage(position.clock, position.holder)]
        return float(block.values[block.rows[a.daze, b.daze], 0, 0])

    def keep(self, wanted: Callable[[DuelStage], bool]) -> None:
        """Forget the stages inside sequences that are not `wanted`."""
        self.blocks = {at: block for at, block in self.blocks.items() if at.between_sequences or wanted(at)}


class BackwardPass:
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
        self._blows = remembered(self._lay_out, _REMEMBERED_BLOWS)

    def add(self, tally: Tally, stage: DuelStage, dazes: Dazes, values: Floats) -> None:
        tally.blocks[stage] = _Block(self._rows[dazes], values)

    def solve(self, stage: DuelStage, dazes: Dazes, scores: Tally, *chances: Tally) -> None:
        """Add a stage to `scores`, and to each of `chances` with the best play that the scores call for."""
        actor, secret = self._rules.to_act(stage.clock), self._rules.rulings.secret
        if actor is None:
            for tally in (scores, *chances):
                self.add(tally, stage, dazes, self._between_sequences(tally, stage, dazes))
            return
        turn = self._rules.turn(actor, *stage)
        payoffs = [[self._payoff(scores, stage, dazes, move) for move in row] for row in turn]
        if actor.side is Side.B:
            payoffs = [[np.negative(x, out=x) for x in row] for row in payoffs]
        value = turn_value(payoffs, secret)
        self.add(scores, stage, dazes, -value if actor.side else value)
        if not chances:
            return
        shares = zip(chain(*turn), chain(*best_shares(payoffs, value, secret)), strict=True)
        played = [(move, share) for move, share in shares if share.any()]
        for tally in chances:
            total = np.zeros_like(value)
            for move, share in played:
                part = self._payoff(tally, stage, dazes, move)
                part *= share
                total += part
            self.add(tally, stage, dazes, total)

    def _between_sequences(self, tally: Tally, stage: DuelStage, dazes: Dazes) -> Floats:
        if starts := self._rules.next_sequences(stage.clock):
            blocks = (tally.blocks[DuelStage(clock, stage.holder)] for clock in starts)
            return reduce(np.add, (_take(block, self._pairs[dazes]) for block in blocks)) / len(starts)
        a_wounds, b_wounds = self._wounds
        amounts = [[tally.at_time(stage.holder, a, b) for b in b_wounds] for a in a_wounds]
        return np.tile(amounts, (len(dazes), 1, 1))

    def _payoff(self, tally: Tally, stage: DuelStage, dazes: Dazes, move: Attempt) -> Floats:
        """The expected amount after a move, at every position of a stage."""
        rules, pairs, after = self._rules, self._pairs[dazes], self._after(move, dazes)
        clock = rules.tick(stage.clock, move)
        block = tally.blocks[DuelStage(clock, rules.holder_after(move))]
        unchanged = _take(block, after)
        if move.action in BLOWS:
            miss, blows = self._blows(move, dazes)
            result = unchanged * miss
            for blow in blows:
                if move.action is Action.INCAPACITATE:
                    self._daze(result, blow, block, after, self._groups(move, dazes, blow.victim))
                else:
                    self._wound(result, blow, unchanged)
                if tally.falls and blow.fallen is not None:
                    result += blow.fallen
            return result
        grips = 1 - self._tables.attack(move).miss[self._need(move, dazes)] if move.action in ATTACKS else 1.0
        if move.action in GRIPS:
            side = move.actor.side
            grips = grips * np.expand_dims(self._tables.grip(move)[pairs[side]], 1 + side.other)
            gain = _take(tally.blocks[DuelStage(clock, rules.holder_after(move, gripped=True))], after)
            gain -= unchanged
            gain *= self._spread(grips)
            unchanged += gain
        return unchanged

    def _need(self, move: Attempt, dazes: Dazes) -> _Indices:
        """The index into an attack's tables, by row, A's tier and B's tier."""
        need, pairs = self._tables.attack(move).need, self._pairs[dazes]
        found: _Indices = need[0][pairs[0], :, None] + need[1][pairs[1], None, :]
        return found

    def _lay_out(self, move: Attempt, dazes: Dazes) -> tuple[Floats, list[_StageBlow]]:
        """A blow's chance to miss and its bands, picked from the tables for the rows of a stage."""
        attack, need, blows = self._tables.attack(move), self._need(move, dazes), []
        for victim, standing, fallen in attack.blows:
            axis = self._axes[victim]
            if move.action is Action.INCAPACITATE:
                tiers = np.expand_dims(np.arange(len(axis.tiers)), victim.other)
                rows = need, self._after(move, dazes)[victim][:, None, None], tiers
                stands, falls = standing[rows][self._groups(move, dazes, victim)], self._spread(fallen[rows])
            else:
                at = (
                    (need if victim else need.swapaxes(1, 2))[:, :, axis.tier_of],
                    np.arange(len(axis.wounds)),
                )
                stands, falls = standing[at], fallen[at][:, self._axes[victim.other].tier_of]
                falls = falls if victim else falls.swapaxes(1, 2)
            blows.append(_StageBlow(victim, stands, np.ascontiguousarray(falls) if fallen.any() else None))
        return self._spread(attack.miss[need]), blows

    def _wound(self, result: Floats, blow: _StageBlow, ahead: Floats) -> None:
        """Add the part of a payoff in which a blow wounds its victim and leaves them standing."""
        for tier, part in enumerate(self._axes[blow.victim.other].tiers):
            if blow.victim is Side.A:
                result[:, :, part] += blow.standing[:, tier] @ ahead[:, :, part]
            else:
                result[:, part] += ahead[:, part] @ blow.standing[:, tier].swapaxes(1, 2)

    def _daze(
        self, result: Floats, blow: _StageBlow, block: _Block, after: _Indices, groups: _Indices
    ) -> None:
        """Add the part of a payoff in which a blow dazes its victim and leaves them standing."""
        victim, standing = blow.victim, blow.standing
        # A daze that is missing from the block has no chance, so it does no harm that -1 picks the last row.
        by_other = block.rows if victim else block.rows.T
        ahead = block.values[by_other[after[victim.other][groups[:, 0]]]]
        hit = np.empty((*groups.shape, *result.shape[1:]))
        for i, a_part in enumerate(self._axes[0].tiers):
            for j, b_part in enumerate(self._axes[1].tiers):
                part = ahead[:, :, a_part, b_part]
                product = standing[:, :, i, j] @ part.reshape(*part.shape[:2], -1)
                hit[:, :, a_part, b_part] = product.reshape(*groups.shape, *part.shape[2:])
        place = np.empty(len(result), np.intp)
        place[groups.ravel()] = np.arange(groups.size)
        result += hit.reshape(-1, *result.shape[1:])[place]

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
