import pytest

from tests.yomi.typed import obey
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import read_plan

BRAKKA = {"name": "Brakka", "hp": 20, "str": 17, "dex": 14, "con": 16, "ac": 15, "attack": 5}
PIP = {"name": "Pip", "hp": 10, "str": 9, "dex": 16, "con": 10, "ac": 14, "attack": 7, "shot": "d8+3"}
THUGS = {"name": "Thug", "count": 2, "hp": 14, "str": 15, "dex": 11, "con": 14, "ac": 11, "weapon": "mace d6"}
ORDER = "brakka 20 pip 15 thug 1 10 thug 2 5"


class Game:
    """An encounter that is typed at."""

    def __init__(self, encounter):
        self.encounter = encounter

    def __call__(self, *lines):
        for line in lines:
            obey(self.encounter, line)
        return self.view

    def __getitem__(self, name):
        return next(each for each in self.view.fighters if each.name == name)

    @property
    def view(self):
        return self.encounter.view

    def reopened(self):
        return Game(Encounter.open(self.encounter.id))


@pytest.fixture
def keys():
    return {"party": [BRAKKA, PIP], "foes": [THUGS]}


@pytest.fixture
def begin(keys):
    """Brakka, Pip and two thugs, in that order unless `order` is None."""

    def start(order=ORDER, *, seed=1, real_dice=False, **changes):
        game = Game(Encounter.start(read_plan(keys | changes), seed=seed, real_dice=real_dice))
        game(*filter(None, [order]))
        return game

    return start
