"""The value of any position: from memory, from the cache, or by solving what is missing."""

import json
from collections.abc import Mapping
from typing import Self

from solver.arrays import Floats
from trainer.game import Side
from yomi.core.progress import Progress
from yomi.rulesets.fisticuffs import backward
from yomi.rulesets.fisticuffs.backward import Dazes, DuelStage, Stages, Wounds
from yomi.rulesets.fisticuffs.endings import Ending, solve_to_end
from yomi.rulesets.fisticuffs.rules import Actor, Clock, Position, Rules
from yomi.storage import cache

VERSION = 1
"""Raise this whenever a rule or the layout of a solution changes."""

_NOT_RULES = {
    **dict.fromkeys(("name", "shot", "wounds", "daze", "holding", "unconscious"), True),
    "special": {"name"},
    "partner": {"name"},
}


class _Solution:
    """The stages that were solved in one go. Those from the cache are read and checked when first used."""

    def __init__(
        self, wounds: Wounds, dazes: Mapping[str, Dazes], source: cache.CacheFile | None = None
    ) -> None:
        notes = source.notes if source else {}
        self.wounds = wounds
        self.dazes = dict(dazes)
        self.arrays: dict[str, Floats] = {}
        self.rows = {
            each: {pair: row for row, pair in enumerate(sorted(each))} for each in set(dazes.values())
        }
        self.endings = {opening: Ending(*each) for opening, each in notes.get("endings", {}).items()}
        """By the start and length that they were worked out for."""
        self._source = source

    @classmethod
    def read(cls, source: cache.CacheFile) -> Self:
        a, b = (range(*span) for span in source.notes["wounds"])
        sets = [frozenset(map(tuple, pairs)) for pairs in source.notes["dazes"]]
        return cls((a, b), {name: sets[index] for name, index in source.notes["stages"].items()}, source)

    def write(self, key: str) -> None:
        index = {dazes: i for i, dazes in enumerate(self.rows)}
        notes = {
            "wounds": [(span.start, span.stop) for span in self.wounds],
            "dazes": [sorted(dazes) for dazes in index],
            "stages": {name: index[dazes] for name, dazes in self.dazes.items()},
            "endings": self.endings,
        }
        cache.store(key, self.arrays, notes)

    def block(self, name: str, dazes: Dazes, a_wounds: int, b_wounds: int) -> Floats | None:
        """A stage's values from these wounds up, if it has them for all of `dazes`."""
        a, b = self.wounds
        if a_wounds not in a or b_wounds not in b or not dazes <= self.dazes.get(name, frozenset()):
            return None
        if name not in self.arrays and self._source:
            found = self._source.arrays(name)
            if found is None:
                self.dazes.clear()
                return None
            self.arrays.update(found)
        return self.arrays[name][:, a_wounds - a.start :, b_wounds - b.start :]


class Values:
    def __init__(self, rules: Rules, progress: Progress, *, keep: bool = True) -> None:
        self._rules, self._keep = rules, keep
        self._progress = progress
        fighters = [fighter.model_dump(exclude=_NOT_RULES) for fighter in rules.fighters]  # type: ignore[arg-type]
        rulings = rules.rulings.model_dump(exclude={"sequences"})
        self._key = cache.cache_key("fisticuffs", VERSION, fighters, rulings)
        self._solutions = [_Solution.read(found) for found in cache.stored(self._key)]
        self._missed: set[int] = set()
        """The sequences in which a position has had to be solved."""
        self.solved = 0
        """How many positions had to be worked out rather than read."""

    def at(self, position: Position) -> float:
        """A's expected score with best play, before any action is announced."""
        score = self._rules.score(position)
        if score is not None:
            return score
        while (value := self._look_up(position)) is None:
            self._solve(position)
        return value

    def ending(self) -> Ending:
        """How the scenario's duel ends. Ask before `at`, since working it out solves the duel as well."""
        rules = self._rules
        opening = json.dumps((rules.start, rules.rulings.sequences))
        for solution in self._solutions:
            if opening in solution.endings:
                return solution.endings[opening]
        ending, stages, values = solve_to_end(rules, self._progress)
        self._add(backward.wounds_ahead(rules, rules.start), stages, values, {opening: ending})
        return ending

    def _look_up(self, position: Position) -> float | None:
        a, b = position.conditions
        name, pair = DuelStage(position.clock, position.holder).name, (a.daze, b.daze)
        for solution in self._solutions:
            block = solution.block(name, frozenset((pair,)), a.wounds, b.wounds)
            if block is not None:
                return float(block[solution.rows[solution.dazes[name]][pair], 0, 0])
        return None

    def _solve(self, start: Position) -> None:
        wounds, before = self._scope(start)
        known: dict[DuelStage, tuple[Dazes, Floats]] = {}

        def solved(stage: DuelStage, dazes: Dazes) -> bool:
            for solution in () if stage in before else self._solutions:
                block = solution.block(stage.name, dazes, wounds[0].start, wounds[1].start)
                if block is not None:
                    known[stage] = solution.dazes[stage.name], block
                    return True
            return False

        stages = backward.reachable(self._rules, wounds, [backward.stage_of(start), *before.items()], solved)
        values = backward.solve_stages(self._rules, wounds, stages, known, self._progress)
        self._add(wounds, stages, values, {})

    def _scope(self, start: Position) -> tuple[Wounds, Stages]:
        """The wounds to solve for, and the stages to solve from besides `start`.

        A sequence that was kept only as its ends is solved from where play enters it. If play comes to it
        twice it is being simulated, and will come by many more ways, so then all of it is solved.
        """
        wounds, left = backward.wounds_ahead(self._rules, start), start.clock.sequences
        again = left in self._missed
        self._missed.add(left)
        ends = [DuelStage(Clock(left + 1, (0,) * len(Actor)), holder) for holder in (None, *Side)]
        for solution in self._solutions if again else ():
            before = {end: solution.dazes[end.name] for end in ends if end.name in solution.dazes}
            kept = any(
                DuelStage(clock, end.holder).name in solution.dazes
                for end in before
                for clock in self._rules.next_sequences(end.clock)
            )
            covers = all(own.start in span for own, span in zip(wounds, solution.wounds, strict=True))
            if before and covers and not kept:
                return solution.wounds, before
        return wounds, {}

    def _add(
        self, wounds: Wounds, stages: Stages, values: dict[DuelStage, Floats], endings: dict[str, Ending]
    ) -> None:
        solution = _Solution(wounds, {stage.name: stages[stage] for stage in values})
        solution.arrays = {stage.name: array for stage, array in values.items()}
        solution.endings = endings
        if self._keep:
            solution.write(self._key)
        self._progress(1.0)
        self._solutions.append(solution)
        self.solved += backward.positions_in(stages, wounds)
