import numpy as np
import pytest

from trainer.game import Side
from yomi.advice.advise import advise
from yomi.advice.card import card
from yomi.advice.character import TEMPERAMENTS, Character, Mind

ALLIES = [{"name": "Pip", "hit": 0.95, "damage": "d2"}, {"name": "Odo", "hit": 0.05, "damage": "d2"}]


@pytest.fixture
def fight(brawl):
    return brawl(rules__style="lively", a__hp=16, b__hp=16, b__allies=ALLIES)


@pytest.mark.parametrize("temperament", TEMPERAMENTS)
def test_allies_shoot_when_it_helps_whatever_the_temperament(fight, temperament):
    mind = Mind(fight, Character(temperament=temperament, motive="hurt"))
    assert [mind.policy(fight.start._replace(ally=i)).mix.tolist() for i in (0, 1)] == [[1, 0], [0, 1]]


def test_a_poor_shot_holds_fire_when_nothing_can_change_the_result(brawl):
    fight = brawl(a__allies=ALLIES, rules__rounds=1, rules__on_break_up="a")
    state = fight.start._replace(ally=1)
    assert np.ptp(fight.decision(state).payoffs) < 1e-9
    assert Mind(fight, Character(Side.A)).policy(state).mix.tolist() == [0, 1]


def test_advice_and_the_card_say_who_should_shoot(fight, monkeypatch):
    monkeypatch.setattr("yomi.advice.card._EXCHANGES", 100)
    rng = np.random.default_rng(0)
    assert advise(fight, Character(), rng).remarks == (
        "As things stand, Pip should shoot; Odo should hold fire.",
    )
    assert advise(fight, Character(), rng, state=fight.start._replace(ally=1)).headline == "Odo: hold fire."
    orders = card(fight, Character(), rng).briefing[-1]
    assert orders == "Pip should shoot at Ann after every exchange. Odo should hold fire."


def test_the_card_gives_a_condition_where_it_pays(brawl, monkeypatch):
    """A toss of a coin for the whole fight suits whoever is losing."""
    monkeypatch.setattr("yomi.advice.card._EXCHANGES", 200)
    fight = brawl(
        rules__style="lively", a__hp=20, b__hp=20, b__allies=[{"name": "Pip", "hit": 0.5, "damage": 20}]
    )
    assert "Pip should shoot only while " in card(fight, Character(), np.random.default_rng(0)).briefing[-1]
