"""The brawl, as the rest of yomi reaches it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from trainer.game import Side
from yomi.core.coaching import Coach
from yomi.core.designing import Designing
from yomi.core.form import Form
from yomi.core.melee import Melee
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Report, RuleSet
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.rulesets.brawl.keys.scenario import BrawlScenario

if TYPE_CHECKING:
    from yomi.rulesets.brawl.fight import Brawl


class _Brawling(RuleSet[BrawlScenario, "Brawl"]):
    title = "Brawl"
    keys = BrawlScenario

    def form(self) -> Form:
        from yomi.rulesets.brawl.form import FORM

        return FORM

    def solve(
        self, scenario: BrawlScenario, progress: Progress = silent, *, exact: bool = False, keep: bool = True
    ) -> "Brawl":
        from yomi.rulesets.brawl.fight import Brawl

        return Brawl(scenario, progress, exact=exact, keep=keep)

    def study(self, scenario: BrawlScenario, progress: Progress = silent, *, exact: bool = False) -> "Brawl":
        from yomi.rulesets.brawl.fight import Brawl

        brawl = Brawl(scenario, progress, exact=exact, patience="exact" if exact else "full")
        if exact and brawl.caveat(brawl.start):
            raise TooLargeError(
                "is too large to prove with a hidden fighter. Shrink it, or leave out --exact.",
                scenario.source or "the brawl",
            )
        return brawl

    def designing(self) -> Designing[BrawlScenario]:
        from yomi.rulesets.brawl import axes, review

        return Designing(
            extra_key=axes.extra_key,
            with_extras=axes.with_extras,
            summary=Fighter.summary,
            style=lambda scenario: "lively" if scenario.rules.style == "lively" else "",
            judge=review.judge,
            rulings=review.alternatives,
            tweaks=review.tweaks,
        )

    def cost(self, scenario: BrawlScenario, *, exact: bool = False) -> int:
        from yomi.rulesets.brawl.solving.solve import cost_of

        return cost_of(scenario, exact=exact)

    def coach(self, fight: "Brawl") -> Coach[Any]:
        from yomi.rulesets.brawl.coach import BrawlCoach

        return BrawlCoach(fight)

    def motives(self) -> Mapping[str, str]:
        from yomi.rulesets.brawl.motives import MOTIVES

        return MOTIVES

    def melee(self) -> Melee:
        from yomi.rulesets.brawl.melee import Brawls

        return Brawls()

    def footing(self, fight: "Brawl", side: Side) -> Mapping[tuple[int, int], float]:
        from yomi.rulesets.brawl.outlook import footing

        return footing(fight, side)

    def report(self, fight: "Brawl", state: Any = None, *, simulate: bool = True, seed: int = 0) -> Report:
        from yomi.rulesets.brawl.hidden_report import hidden_report
        from yomi.rulesets.brawl.report import report

        if fight.rules.hidden is not None:
            return hidden_report(fight, state, simulate=simulate, seed=seed)
        return report(fight, state, simulate=simulate, seed=seed)


RULESET = _Brawling()
