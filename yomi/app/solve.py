"""The answer to "what should they do?", for a fight of any rule set."""

from typing import Any

from yomi.core.answer import Answer
from yomi.core.protocol import Fight, Odds, Scenario
from yomi.errors import InputError


def report(fight: Fight[Any], state: Any = None, *, simulate: bool = True, seed: int = 0) -> Any:
    """What `yomi solve` shows, at `state` or at the start.

    `simulate` adds a brawl's `outlook`, its estimated win chances and length, drawn with `seed`;
    and a duel's, which is exact.
    """
    return fight.scenario.ruleset.report(fight, state, simulate=simulate, seed=seed)


def answer(fight: Fight[Any], state: Any = None, *, simulate: bool = False, seed: int = 0) -> Answer:
    """The report, ready to draw."""
    return fight.scenario.ruleset.report(fight, state, simulate=simulate, seed=seed).answer()


def odds(scenario: Scenario) -> Odds:
    if (found := scenario.ruleset.odds(scenario)) is None:
        raise InputError(
            f"`yomi odds` is for Fisticuffs only, and this is a {scenario.SYSTEM} scenario. "
            'Try `yomi solve`, or put system = "fisticuffs" on the first line.',
            scenario.source,
        )
    return found
