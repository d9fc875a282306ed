"""Whether a brawl is worth playing, judged on whole fights."""

from collections.abc import Iterator
from math import log

from trainer.game import Side
from yomi.core.d20 import bands
from yomi.core.designing import Judgement
from yomi.core.outlook import Outlook
from yomi.core.text import listed, percent
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.position import Action
from yomi.rulesets.brawl.report.outlook import outlook
from yomi.rulesets.brawl.report.stalemate import find_stalemate
from yomi.rulesets.brawl.words import third_person

UNFINISHED = 0.05
"""A lively fight is unfinished less often than this, and exceeds neither of the next two."""
EXCHANGES = 12
COMMONEST = 0.8

_HOPELESS = 0.05
_BRIEF = 2
"""Fewer exchanges are no fault, but a remedy that leaves more is a better one."""


def faults(ending: Outlook) -> dict[str, float]:
    """How far the fight misses each mark that it misses. Empty if it is lively."""
    share = max(max(mix.values()) for mix in ending.shares.values())
    marks = (
        ("unfinished", ending.unfinished >= UNFINISHED, 2 * (ending.unfinished - UNFINISHED)),
        ("long", ending.exchanges > EXCHANGES, log(ending.exchanges / EXCHANGES)),
        ("one move", share > COMMONEST, 5 * (share - COMMONEST)),
    )
    return {fault: excess for fault, missed, excess in marks if missed}


def judge(brawl: Brawl) -> Judgement:
    ending, opening = outlook(brawl), brawl.decision(brawl.start)
    assert opening is not None
    found = faults(ending)
    stalemate = ending.unfinished == 1 and find_stalemate(brawl) is not None
    used = {band.action for side in Side for band in bands(opening.actions[side], opening.plan(side).mix)}
    told = ending.given(opening.best.value) if brawl.scenario.score_is_chance and ending.finishes else ending
    return Judgement(
        bool(found),
        sum(found.values()) if found else float(ending.exchanges < _BRIEF),
        told.sentence(brawl.names),
        "Stalemate: with best play nobody gets hurt." if stalemate else _verdict(ending, brawl.names),
        {
            "faults": list(found),
            "outlook": ending.to_json(),
            "stalemate": stalemate,
            "unused": [action.word for action in Action if action.word not in used],
        },
    )


def _verdict(ending: Outlook, names: tuple[str, str]) -> str:
    if faults(ending):
        return f"Dull: {listed(_complaints(ending, names))}."
    if min(ending.a_wins, ending.b_wins) < _HOPELESS:
        return f"Lively but one-sided: {names[ending.b_wins < ending.a_wins]} hardly ever wins."
    return "Lively: it ends soon, and both keep the other guessing."


def _complaints(ending: Outlook, names: tuple[str, str]) -> Iterator[str]:
    found = faults(ending)
    if "unfinished" in found:
        often = f"{percent(ending.unfinished)} of fights end with no winner"
        yield "it hardly ever has a winner" if ending.unfinished > 0.9 else often
    if "long" in found:
        yield f"it drags on for over {EXCHANGES} exchanges"
    for name, mix in zip(names, ending.shares.values(), strict=True):
        for action, share in mix.items():
            if share > COMMONEST:
                often = "every time" if share > 0.995 else f"{percent(share)} of the time"
                yield f"{name} {third_person(action)} {often}"
