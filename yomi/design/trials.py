"""Solve variants of a fight, one at a time, for as long as a budget lasts."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from yomi.core.designing import Settings, Tweak
from yomi.core.progress import Progress, span
from yomi.core.protocol import Fight, Scenario
from yomi.errors import InputError
from yomi.scenario.inline import as_flags, read_setting

BUDGET = 80_000_000
"""The positions to solve for rulings, and again for remedies. Not a time, so that reviews are repeatable.

Variants are solved as fully as the fight is, or skipped: an approximation can blur what decides the mix.
"""
_CONTENT = 3_000_000
"""Takes the place of the budget once a good remedy is in hand, and only a smaller one is sought."""
TOO_SLOW = "too slow"

T = TypeVar("T")


@dataclass(frozen=True)
class Skipped:
    part: str
    """Either `ruling` or `remedy`."""
    settings: Settings
    reason: str


@dataclass
class Trials:
    scenario: Scenario
    exact: bool
    thorough: bool
    approximate: bool
    content: bool = False
    spent: Counter[str] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)

    def run(
        self, part: str, wanted: list[Settings], look: Callable[[Fight[Any]], T], progress: Progress
    ) -> Iterator[tuple[int, T]]:
        """The index of each variant that could be solved, and what `look` sees in it."""
        for i, settings in enumerate(wanted):
            share = span(progress, i / len(wanted), (i + 1) / len(wanted))
            try:
                yield i, look(self._solve(part, settings, share))
            except InputError as error:
                self.skipped.append(Skipped(part, settings, f"{error.key} {error.problem}".strip()))

    def _solve(self, part: str, settings: Settings, progress: Progress) -> Fight[Any]:
        scenario = varied(self.scenario, settings)
        cost = scenario.ruleset.cost(scenario, exact=self.exact)
        if not self.thorough and self.spent[part] + cost > (_CONTENT if self.content else BUDGET):
            raise InputError(TOO_SLOW)
        self.spent[part] += cost
        fight: Fight[Any] = scenario.ruleset.solve(scenario, progress, exact=self.exact, keep=False)
        self.approximate |= bool(fight.caveat(fight.start))
        return fight


def varied(scenario: Scenario, settings: Settings) -> Scenario:
    """Read as the command line would, so that the options shown make the fight that was solved."""
    return scenario.changed(dict(read_setting(f"{key}={value}") for key, value in settings.items()))


def how(tweak: Tweak) -> str:
    return tweak.edit or as_flags(tweak.settings)
