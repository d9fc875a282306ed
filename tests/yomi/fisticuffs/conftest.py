import pytest

from yomi.core.section import merged
from yomi.rulesets.fisticuffs.scenario import DuelScenario

PLAIN = {
    "a": {"name": "Wei", "martial_arts": 15, "strength": 8, "constitution": 7, "toughness": 7, "speed": 7},
    "b": {"name": "Thug", "martial_arts": 13, "strength": 6, "constitution": 5, "toughness": 6, "speed": 5},
}


@pytest.fixture
def scenario():
    """Wei on shot 4 against Thug on shot 3, with any tables changed: `scenario(b={"wounds": 30})`."""
    start = merged(PLAIN, {"a": {"shot": 4}, "b": {"shot": 3}})
    return lambda **changes: DuelScenario.read(merged(start, changes))
