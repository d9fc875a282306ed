"""Fisticuffs, as the rest of yomi reaches it."""

from typing import TYPE_CHECKING, Any

from yomi.core.coaching import Coach
from yomi.core.form import Form
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Odds, Report, RuleSet
from yomi.core.skirmish import Skirmish
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.scenario import DuelScenario

if TYPE_CHECKING:
    from yomi.rulesets.fisticuffs.duel import Duel


def _awake(scenario: DuelScenario) -> DuelScenario:
    for key, fighter in zip("ab", scenario.fighters, strict=True):
        if fighter.unconscious:
            raise InputError(
                "is true, and a duel cannot start with an unconscious fighter. They wake the instant "
                "before an attack, so remove it, or ask `yomi odds` about that attack.",
                scenario.source_of(f"{key}.unconscious"),
                key=f"{key}.unconscious",
            )
    return scenario


class _Fisticuffs(RuleSet[DuelScenario, "Duel"]):
    title = "Fisticuffs"
    keys = DuelScenario

    def form(self) -> Form:
        from yomi.rulesets.fisticuffs.form import FORM

        return FORM

    def solve(
        self, scenario: DuelScenario, progress: Progress = silent, *, exact: bool = False, keep: bool = True
    ) -> "Duel":
        """A duel is always solved in full or refused, so `exact` changes nothing."""
        from yomi.rulesets.fisticuffs.duel import Duel

        return Duel(_awake(scenario), progress)

    def study(self, scenario: DuelScenario, progress: Progress = silent, *, exact: bool = False) -> "Duel":
        from yomi.rulesets.fisticuffs.duel import Duel

        return Duel(_awake(scenario), progress, ending=True)

    def coach(self, fight: "Duel") -> Coach[Any]:
        from yomi.rulesets.fisticuffs.coach import DuelCoach

        return DuelCoach(fight)

    def skirmish(self) -> Skirmish:
        from yomi.rulesets.fisticuffs.skirmish import Scenes

        return Scenes()

    def odds(self, scenario: DuelScenario) -> Odds:
        from yomi.rulesets.fisticuffs.odds import odds

        return odds(scenario)

    def report(self, fight: "Duel", state: Any = None, *, simulate: bool = True, seed: int = 0) -> Report:
        from yomi.rulesets.fisticuffs.report import report

        return report(fight, state, ending=simulate)


RULESET = _Fisticuffs()
