from functools import cache
from itertools import product

import numpy as np
import pytest

from trainer.game import Side
from yomi.advice.character import Character, Mind
from yomi.advice.forecast import forecast


def worked_out(fight, character):
    """A's wins, B's wins, the length and each side's losses, over every way that a diceless fight can go."""
    mind = Mind(fight, character)

    @cache
    def onward(state):
        if (decision := fight.decision(state)) is None:
            lost = np.subtract(fight.start.position.hp, state.position.hp)
            return np.array([state.ending.loser is Side.B, state.ending.loser is Side.A, 0, *lost])
        a, b = (mind.policy(state).mix if s is mind.side else decision.plan(s).mix for s in Side)
        pairs = product(np.flatnonzero(a), np.flatnonzero(b))
        later = sum(a[i] * b[j] * onward(fight.play(state, i, j, None).state) for i, j in pairs)
        return later + np.eye(5)[2] * decision.secret

    return onward(fight.start)


@pytest.mark.parametrize("character", [Character(Side.B, "brute"), Character(Side.A, "coward", "hurt", 0.5)])
@pytest.mark.slow
def test_a_forecast_agrees_with_working_it_out(brawl, character):
    fight = brawl(
        a__punch=3, b__punch=2, a__str=16, b__dex=14, b__con=14, terrain__landing=2, rules__rounds=5
    )
    found, wanted = forecast(fight, character), worked_out(fight, character)
    assert (found.a_wins, found.b_wins) == pytest.approx(wanted[:2], abs=0.03)
    assert (found.exchanges, *found.hp_lost.values()) == pytest.approx(wanted[2:], abs=0.15)
    assert found.unfinished == pytest.approx(1 - wanted[:2].sum(), abs=0.04)


def test_with_luck_taken_out_a_master_wins_as_often_as_was_solved(brawl, monkeypatch):
    monkeypatch.setattr("yomi.advice.forecast._EFFORT", 0)
    fight = brawl(rules__style="lively", a__hp=24, b__hp=20)
    found = forecast(fight, Character(), 3)
    assert found.a_wins == pytest.approx(fight.value(fight.start), abs=0.003) and found.fights == 60
    assert found == forecast(fight, Character(), 3)


@pytest.mark.slow
def test_solve_forecasts_against_the_character(run, run_json, monkeypatch):
    monkeypatch.setattr("yomi.advice.forecast._EFFORT", 0)
    args = ("giant", "--temperament", "brute")
    plain, found = run_json("solve", "giant"), run_json("solve", *args)
    assert found["value"] == plain["value"] < found["outlook"]["a_wins"] - 0.05
    assert found["character"]["mix"] == run_json("advise", *args)["mix"]
    said = " ".join(run("solve", *args).stdout.split())
    assert (
        "With Giant in character (brute): Brakka wins 6 in 10" in said and "1-13 punch, 14-18 dodge" in said
    )
    assert "Leave out" in run("solve", *args, "--against", "punch", status=2).stderr
