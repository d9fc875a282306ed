"""Solve a variant of a brawl that nobody is going to play."""

from yomi.brawl.extent import EXACT_COST, WINDOW_COST, Extent
from yomi.brawl.fight import Brawl
from yomi.brawl.position import Position
from yomi.brawl.rules import Rules
from yomi.brawl.scenario import BrawlScenario
from yomi.brawl.solution import Solution


class Trial(Brawl):
    """A brawl that stays out of the cache, where hundreds would push out the fights prepared for play."""

    def solution(self, position: Position) -> Solution:
        if not any(each.serves(position) for each in self._solutions):
            extent = Extent.around(self.rules, position)
            whole = self._exact or extent.cost <= EXACT_COST
            region = extent.whole() if whole else extent.window()
            self._solutions.append(Solution.compute(region, position, whole=whole, progress=self.progress))
        return super().solution(position)


def cost_of(scenario: BrawlScenario, *, exact: bool) -> int:
    """The work and memory that solving takes, counted in positions."""
    rules = Rules(scenario)
    cost = Extent.around(rules, rules.start).cost
    return cost if exact or cost <= EXACT_COST else WINDOW_COST
