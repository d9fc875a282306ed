"""Review a fight before play: is it dull, and does the advice hang on a ruling?"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, TypeVar

import numpy as np

from trainer.game import Decision, Side
from yomi.core.d20 import FACES, face_counts
from yomi.core.designing import Judgement, Ruling, Settings, Tweak
from yomi.core.progress import Progress, silent, span
from yomi.core.protocol import Fight, Scenario
from yomi.design.cells import Cell, Mixes, mixes, opening_cell
from yomi.errors import InputError
from yomi.scenario.inline import as_flags, read_setting

_MOST_CHANGES = 3

_COSTLY = 0.01
_COSTLY_SHARE = 0.05
"""In a long fight no one exchange is worth much, so this share of what is at stake in it is costly too."""
_NEGLIGIBLE = 0.001

BUDGET = 80_000_000
"""The positions to solve for rulings, and again for remedies. Not a time, so that reviews are repeatable.

Variants are solved as fully as the fight is, or skipped: an approximation can blur what decides the mix.
"""
_CONTENT = 3_000_000
"""Takes the place of the budget once a good remedy is in hand, and only a smaller one is sought."""
TOO_SLOW = "too slow"

T = TypeVar("T")


class RulingVerdict(StrEnum):
    FLIPS = "flips"
    """The present mix would cost something, and the new one is of another kind."""
    SHIFTS = "shifts"
    """The present mix would cost something, and the new one has the same actions in slightly other shares."""
    SWITCHES = "switches"
    """Another kind of mix would be recommended, but the present one would be about as safe."""
    HOLDS = "holds"


@dataclass(frozen=True)
class RulingCheck:
    """The opening exchange under another ruling."""

    change: str
    """The ruling in words."""
    settings: Settings
    value: float
    mix: Mixes
    cost: Mapping[str, float]
    """What each side would give up, against the best reply, by keeping its present mix for that exchange."""
    verdicts: Mapping[str, RulingVerdict]

    @property
    def verdict(self) -> RulingVerdict:
        """The graver of the two sides' verdicts."""
        return min(self.verdicts.values(), key=list(RulingVerdict).index)


@dataclass(frozen=True)
class Remedy:
    """A change, and the fight that it makes."""

    tweak: Tweak
    opening: Cell
    judgement: Judgement


@dataclass(frozen=True)
class Skipped:
    part: str
    """Either `ruling` or `remedy`."""
    settings: Settings
    reason: str


@dataclass(frozen=True)
class DesignReview:
    title: str
    names: tuple[str, str]
    value: float
    mix: Mixes
    judgement: Judgement
    rulings: tuple[RulingCheck, ...]
    remedies: tuple[Remedy, ...]
    """Those that work, the smallest first, and then those that move the odds least."""
    remedies_tried: int
    skipped: tuple[Skipped, ...]
    approximate: bool
    """Whether the fight, or any variant of it, was too large to solve exactly."""

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "value": self.value,
            "mix": self.mix,
            "approximate": self.approximate,
            "rulings": [asdict(each) | {"verdict": each.verdict} for each in self.rulings],
            "dull": self.judgement.dull,
            **self.judgement.facts,
            "remedies": [
                {
                    "change": each.tweak.words,
                    "settings": each.tweak.settings,
                    "options": as_flags(each.tweak.settings),
                    "value": each.opening.value,
                    "mix": each.opening.mix,
                    "outlook": each.judgement.facts.get("outlook"),
                }
                for each in self.remedies
            ],
            "remedies_tried": self.remedies_tried,
            "skipped": [asdict(each) for each in self.skipped],
        }


def review(
    scenario: Scenario, *, thorough: bool = False, exact: bool = False, progress: Progress = silent
) -> DesignReview:
    """Try other rulings and, if the fight is dull, small changes. `thorough` skips nothing for speed."""
    designing = scenario.ruleset.designing()
    if designing.judge is None:
        raise InputError(
            "`yomi review` is for brawls only. Try `yomi solve` or `yomi sweep`.", scenario.source
        )
    fight = scenario.solve(span(progress, 0.0, 0.2), exact=exact)
    present, judgement = _opening(fight), designing.judge(fight)
    trials = _Trials(scenario, exact, thorough, approximate=bool(fight.caveat(fight.start)))
    del fight  # So that only one solve is in memory at a time.
    middle = 0.5 if judgement.dull else 0.99
    wanted = list(designing.rulings(scenario))
    others = trials.run("ruling", [each.settings for each in wanted], _opening, span(progress, 0.2, middle))
    rulings = tuple(check(wanted[i], present, other) for i, other in others)
    tweaks = designing.tweaks(scenario) if judgement.dull else []
    tried = _remedies(trials, tweaks, designing.judge, span(progress, middle, 0.99))
    working = [each for each in tried if not each.judgement.dull]
    value = present.best.value
    working.sort(key=lambda r: (r.judgement.dullness, r.tweak.size, abs((r.opening.value or 0) - value)))
    progress(1.0)
    return DesignReview(
        scenario.heading,
        scenario.names,
        value,
        mixes(present),
        judgement,
        rulings,
        tuple(working),
        len(tried),
        tuple(trials.skipped),
        trials.approximate,
    )


def check(ruling: Ruling, present: Decision, other: Decision) -> RulingCheck:
    """No ruling changes which actions are allowed, so the two decisions have the same shape."""
    costly = max(min(_COSTLY, _COSTLY_SHARE * float(np.ptp(other.payoffs))), _NEGLIGIBLE)
    costs, verdicts = dict[str, float](), dict[str, RulingVerdict]()
    for side in Side:
        kept = present.plan(side).mix
        costs[side.key] = cost = max(other.value(side) - float((kept @ other.scores(side)).min()), 0.0)
        old, new = np.array(face_counts(kept)), np.array(face_counts(other.plan(side).mix))
        unlike = ((old > 0) != (new > 0)).any() or np.abs(old - new).max() >= FACES // 4
        if cost >= costly and (old != new).any():
            verdicts[side.key] = RulingVerdict.FLIPS if unlike else RulingVerdict.SHIFTS
        else:
            verdicts[side.key] = RulingVerdict.SWITCHES if unlike else RulingVerdict.HOLDS
    return RulingCheck(*ruling, other.best.value, mixes(other), costs, verdicts)


@dataclass
class _Trials:
    """Solves variants of a fight, one at a time, for as long as a budget lasts."""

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


def _remedies(
    trials: _Trials, tweaks: list[Tweak], judge: Callable[[Any], Judgement], progress: Progress
) -> list[Remedy]:
    """Single changes. While none will do, each is added to the two that came nearest."""
    tried: list[Remedy] = []
    wanted = tweaks
    for done in range(_MOST_CHANGES):
        part = span(progress, 1 - 0.5**done, 1 - 0.5 ** (done + 1))
        seen = trials.run("remedy", [t.settings for t in wanted], lambda f: (opening_cell(f), judge(f)), part)
        latest = []
        for i, (opening, judgement) in seen:
            latest.append(Remedy(wanted[i], opening, judgement))
            trials.content |= not judgement.dull and not judgement.dullness
        latest.sort(key=lambda each: each.judgement.dullness)
        tried += latest
        if not all(each.judgement.dull for each in latest):
            break
        joined = filter(None, (_combined(near.tweak, more) for more in tweaks for near in latest[:2]))
        wanted = list({frozenset(each.settings.items()): each for each in joined}.values())
    return tried


def _combined(one: Tweak, other: Tweak) -> Tweak | None:
    if other.kind in one.kind.split(" and ") or one.settings.keys() & other.settings.keys():
        return None
    return Tweak(
        f"{one.kind} and {other.kind}",
        f"{one.words}, and {other.words}",
        {**one.settings, **other.settings},
        f"{how(one)}; {how(other)}" if one.edit or other.edit else "",
        one.size + other.size,
    )


def _opening(fight: Fight[Any]) -> Decision:
    decision = fight.decision(fight.start)
    assert decision is not None  # A scenario starts with both fighters standing.
    return decision


def varied(scenario: Scenario, settings: Settings) -> Scenario:
    """Read as the command line would, so that the options shown make the fight that was solved."""
    return scenario.changed(dict(read_setting(f"{key}={value}") for key, value in settings.items()))


def how(tweak: Tweak) -> str:
    return tweak.edit or as_flags(tweak.settings)
