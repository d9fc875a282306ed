import pytest

from yomi.advice.character import Character
from yomi.play.table.table import TableRequest, start_table
from yomi.scenario.load import load_scenario


@pytest.fixture
def start():
    """Start a table for the player Bard, with dotted keys changed: `start("cliff", a__hp=3)`."""

    def begin(name="open-ground", *, seed=1, real_dice=False, character=None, risk=None, **changes):
        scenario = load_scenario(name, settings={key.replace("__", "."): v for key, v in changes.items()})
        who = character or Character()
        return start_table(TableRequest(scenario, who, "Bard", risk=risk, real_dice=real_dice, seed=seed))

    return begin
