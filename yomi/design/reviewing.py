"""Review a fight before play: is it dull, and does the advice hang on a ruling?"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from trainer.game import Decision
from yomi.core.designing import Judgement, Tweak
from yomi.core.progress import Progress, silent, span
from yomi.core.protocol import Fight, Scenario
from yomi.design.cells import Cell, Mixes, mixes, opening_cell
from yomi.design.rulings import Check, check
from yomi.design.trials import Skipped, Trials, how
from yomi.errors import InputError
from yomi.scenario.inline import as_flags

_MOST_CHANGES = 3


@dataclass(frozen=True)
class Remedy:
    """A change, and the fight that it makes."""

    tweak: Tweak
    opening: Cell
    judgement: Judgement


@dataclass(frozen=True)
class Review:
    title: str
    names: tuple[str, str]
    value: float
    mix: Mixes
    judgement: Judgement
    rulings: tuple[Check, ...]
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
) -> Review:
    """Try other rulings and, if the fight is dull, small changes. `thorough` skips nothing for speed."""
    designing = scenario.ruleset.designing()
    if designing.judge is None:
        raise InputError(
            "`yomi review` is for brawls only. Try `yomi solve` or `yomi sweep`.", scenario.source
        )
    fight = scenario.solve(span(progress, 0.0, 0.2), exact=exact)
    present, judgement = _opening(fight), designing.judge(fight)
    trials = Trials(scenario, exact, thorough, approximate=bool(fight.caveat(fight.start)))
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
    return Review(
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


def _remedies(
    trials: Trials, tweaks: list[Tweak], judge: Callable[[Any], Judgement], progress: Progress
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
