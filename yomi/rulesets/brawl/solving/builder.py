"""The payoff builder: turn a brawl's rules into the arrays of a stochastic game.

The rules are asked once for each stance. What they allow under each gear is then worked out with
arrays, since a map with a few props has many times more boards than stances.
"""

import numpy as np

from solver.arrays import Floats, Ints
from solver.attrition.game import PICKS, Graph, pack_losses
from trainer.game import Side
from yomi.core.progress import Progress, silent
from yomi.rulesets.brawl.moves import Blow, Deed
from yomi.rulesets.brawl.position import Action, Change
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.region import Region

_Pattern = tuple[int, tuple[Action, ...], tuple[Action, ...]]
"""What decides who wins each cell: the height, and the action behind each row and each column."""

_LEAVES = -1
_DROPS = (-2, -3)
"""Stand-ins for a stance number, for moves that end the brawl."""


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
        self.changes: dict[Change, int] = {}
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
                end = _DROPS[dropped] if dropped is not None else _LEAVES * (move.deed is Deed.LEAVE)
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


def _next_gear(region: Region, gear: int, change: Change) -> int:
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
