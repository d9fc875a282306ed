"""Custom games, as the rest of yomi reaches them."""

from typing import TYPE_CHECKING, Any

from solver import NormalForm
from yomi.core.coaching import Coach
from yomi.core.form import Form
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Report, RuleSet
from yomi.rulesets.custom.scenario import CustomScenario, game_of

if TYPE_CHECKING:
    from yomi.rulesets.custom.fight import CustomGame

_BRAWL_POSITIONS_EACH = 4
"""A position here takes the memory of this many of a brawl's, which is what `cost` counts in."""


class _Custom(RuleSet[CustomScenario, "CustomGame"]):
    title = "Custom"
    keys = CustomScenario

    def solve(
        self, scenario: CustomScenario, progress: Progress = silent, *, exact: bool = False, keep: bool = True
    ) -> "CustomGame":
        from yomi.rulesets.custom.fight import CustomGame

        return CustomGame(scenario, progress, keep=keep)

    def cost(self, scenario: CustomScenario, *, exact: bool = False) -> int:
        from yomi.rulesets.custom.rules import Rules
        from yomi.rulesets.custom.solution import Space

        rules = Rules(scenario)
        space = Space(rules, rules.start)
        space.check()
        return space.size * _BRAWL_POSITIONS_EACH

    def form(self) -> Form:
        from yomi.rulesets.custom.form import FORM

        return FORM

    def coach(self, fight: "CustomGame") -> Coach[Any]:
        from yomi.rulesets.custom.coach import CustomCoach

        return CustomCoach(fight)

    def from_table(self, table: NormalForm) -> CustomScenario:
        return game_of(table)

    def report(
        self, fight: "CustomGame", state: Any = None, *, simulate: bool = True, seed: int = 0
    ) -> Report:
        from yomi.rulesets.custom.report import CustomReport

        return CustomReport(fight, state or fight.start)


RULESET = _Custom()
