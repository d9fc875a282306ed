"""The value of any position: from memory, from the cache, or by solving what is missing."""

from collections.abc import Mapping
from typing import Self

from solver.arrays import Floats
from yomi.core.progress import Progress
from yomi.rulesets.fisticuffs.backward import Dazes, DuelStage, Wounds, reachable, solve_stages, wounds_ahead
from yomi.rulesets.fisticuffs.rules import Position, Rules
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
        self.wounds = wounds
        self.dazes = dict(dazes)
        self.arrays: dict[str, Floats] = {}
        self.rows = {
            each: {pair: row for row, pair in enumerate(sorted(each))} for each in set(dazes.values())
        }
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

    def _look_up(self, position: Position) -> float | None:
        a, b = position.conditions
        name, pair = DuelStage(position.clock, position.holder).name, (a.daze, b.daze)
        for solution in self._solutions:
            block = solution.block(name, frozenset((pair,)), a.wounds, b.wounds)
            if block is not None:
                return float(block[solution.rows[solution.dazes[name]][pair], 0, 0])
        return None

    def _solve(self, start: Position) -> None:
        wounds = wounds_ahead(self._rules, start)
        known: dict[DuelStage, tuple[Dazes, Floats]] = {}

        def solved(stage: DuelStage, dazes: Dazes) -> bool:
            for solution in self._solutions:
                block = solution.block(stage.name, dazes, wounds[0].start, wounds[1].start)
                if block is not None:
                    known[stage] = solution.dazes[stage.name], block
                    return True
            return False

        stages = reachable(self._rules, start, solved)
        values = solve_stages(self._rules, wounds, stages, known, self._progress)
        solution = _Solution(wounds, {stage.name: stages[stage] for stage in values})
        solution.arrays = {stage.name: array for stage, array in values.items()}
        if self._keep:
            solution.write(self._key)
        self._progress(1.0)
        self._solutions.append(solution)
        self.solved += sum(map(len, stages.values())) * len(wounds[0]) * len(wounds[1])
