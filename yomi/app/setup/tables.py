"""Make a scenario from a payoff table of damage."""

from solver import NormalForm
from yomi.core.protocol import SYSTEMS, Scenario, ruleset
from yomi.errors import blaming


def scenario_of(table: NormalForm, source: str, system: str) -> Scenario:
    """By the rule set `system` if it can, or else by the first that does."""
    with blaming(source):
        made = (ruleset(each).from_table(table) for each in (system, *SYSTEMS))
        scenario: Scenario = next(each for each in made if each is not None)
    return scenario
