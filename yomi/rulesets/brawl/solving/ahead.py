"""The solutions that a live brawl holds, and the next one, worked out while the players think.

Which solution answers never depends on timing, so a seed plays the same on any computer: the next is
taken up after a fixed number of steps, or sooner if nothing else serves, and is waited for if need be.
"""

from concurrent.futures import CancelledError
from contextlib import suppress
from functools import partial

from trainer.game import Side
from yomi.core.background import Task
from yomi.core.progress import Progress
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.moves import Position
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.budget import Extent
from yomi.rulesets.brawl.solving.reach import most_rolled, props_at_hand
from yomi.rulesets.brawl.solving.solution import Scope, Solution
from yomi.rulesets.brawl.solving.solve import compute, solution_for

SOLVE_AHEAD = "solve ahead"
"""The name of the thread."""

_HELD = 2
_SHARE = 0.25
"""Of the usual budget, so that it is ready within a step or two."""
_STEPS, _STEPS_IF_EXACT = 3, 8
_STALE = 0.6
"""Coarse counters are renewed when this share of the stamina is left."""


class Solutions:
    def __init__(self, rules: Rules, *, exact: bool, keep: bool) -> None:
        self._rules, self._exact, self._keep = rules, exact, keep
        self._held: list[Solution] = []
        """The newest first."""
        self._next: _Job | None = None

    def at(self, position: Position, progress: Progress) -> Solution:
        """A solution that serves `position`, solving afresh if none does."""
        if (job := self._next) and (job.steps_left <= 0 or not self._serving(position)):
            self._next = None
            with suppress(TooLargeError, CancelledError):
                self._hold(job.task.result(progress))
        return self._serving(position) or self._hold(
            solution_for(self._rules, position, progress, exact=self._exact, keep=self._keep)
        )

    def prepare(self, position: Position) -> None:
        """Start on the next solution, if the one in use is approximate and no longer suits `position`."""
        if job := self._next:
            job.steps_left -= 1
        now = self._serving(position)
        if now is None or now.scope.exact:
            return
        coming = job.root if job else now.scope.root
        urgent = coming.stance[:2] != position.stance[:2] and _needs_own_pool(now.scope, position)
        if urgent or not (job or _suits(now.scope, position)):
            if job:
                job.task.cancel()
            self._next = _Job(Extent.around(self._rules, position))

    def _serving(self, position: Position) -> Solution | None:
        """The oldest exact one, as the cache gives to a fight that is opened again; or else the newest."""
        exact = [each for each in reversed(self._held) if each.scope.exact]
        return next((each for each in (*exact, *self._held) if each.serves(position)), None)

    def _hold(self, solution: Solution) -> Solution:
        self._held = [solution, *self._held[: _HELD - 1]]
        return solution


class _Job:
    """One solve, which does not hold up the program's exit. Nothing of it is cached."""

    def __init__(self, extent: Extent) -> None:
        self.root = extent.position
        self.steps_left = _STEPS_IF_EXACT if extent.affordable else _STEPS
        self.task = Task(partial(compute, extent, share=_SHARE), SOLVE_AHEAD)


def _needs_own_pool(scope: Scope, position: Position) -> bool:
    """Whether a dodge could use a prop now, and so spend others that are not."""
    usable = props_at_hand(scope.region.rules, [position.stance[:2]]) & ~position.gear
    return any(pool & usable and pool.bit_count() > 1 for pool in scope.region.pools)


def _suits(scope: Scope, position: Position) -> bool:
    """Whether a new solve would be little better, and this one will still serve after any blow."""
    region, rules = scope.region, scope.region.rules
    stamina = rules.bodies.stamina(position.hp)
    a, b = (position.hp[side] - min(most_rolled(rules, side), stamina[side] - 1) for side in Side)
    return position == scope.root or (
        not (scope.window and position.stance[:2] != scope.root.stance[:2])
        and region.pooled(position.gear) == position.gear & region.tracked
        and all(
            not gauge.steps or left > _STALE * gauge.top
            for gauge, left in zip(scope.gauges, stamina, strict=True)
        )
        and scope.serves(position._replace(hp=(a, b)))
    )
