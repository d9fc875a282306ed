"""The answer to "what should they do?", for a fight of either rule set."""

from typing import TYPE_CHECKING, Any

from yomi.fight import Fight

if TYPE_CHECKING:
    from yomi.brawl.report import Report as BrawlReport
    from yomi.fisticuffs.report import Report as DuelReport


def report(
    fight: Fight[Any], state: Any = None, *, simulate: bool = True, seed: int = 0
) -> "BrawlReport | DuelReport":
    """What `yomi solve` shows, at `state` or at the start.

    `simulate` adds a brawl's `outlook`, its estimated win chances and length, drawn with `seed`.
    """
    solved: Any = fight
    if fight.scenario.SYSTEM == "brawl":
        from yomi.brawl.report import report as brawl_report

        return brawl_report(solved, state, simulate=simulate, seed=seed)
    from yomi.fisticuffs.report import report as duel_report

    return duel_report(solved, state)
