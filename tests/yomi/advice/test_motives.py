from collections import Counter

import numpy as np
import pytest

from trainer.game import Side, draw, random_roller
from yomi.advice.advise import advise
from yomi.advice.character import Character, Mind, motives
from yomi.errors import InputError
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.scenario.load import load_scenario


def advised(fight, seed=0, **character):
    return advise(fight, Character(**character), np.random.default_rng(seed))


@pytest.mark.parametrize("temperament", ["master", "brute"])
@pytest.mark.parametrize("weight", [0, 0.1, 0.5, 1])
def test_the_weight_is_the_share_of_exchanges_spent_on_the_wish(temperament, weight):
    fight, who = load_scenario("cliff").solve(), {"side": Side.A, "temperament": temperament}
    plain, wishing = advised(fight, **who), advised(fight, **who, motive="drop", weight=weight)
    assert wishing.policy.mix == pytest.approx((1 - weight) * plain.policy.mix + weight * np.eye(3)[2])


def test_it_says_what_a_wish_costs_and_how_to_answer_it(run_json):
    found = run_json("advise", "cliff", "--npc", "a", "--motive", "drop", "--weight", 1)
    assert found["exposure"] == pytest.approx(found["value"])  # Bandit takes the tie, and throws her off.
    assert found["motive"]["counter"] == "grab" and "the answer is to grab" in found["remarks"][-1]
    assert found["motive"]["equilibria"] == [{"a": found["mix"], "b": {"punch": 0, "dodge": 0, "grab": 1}}]


@pytest.mark.parametrize("seed", range(14))
def test_more_motive_never_makes_the_wish_less_likely(random_data, seed):
    fight, side, tried = BrawlScenario.read(random_data(seed)).solve(), Side(seed % 2), 0
    for motive in motives():
        try:
            found = [advised(fight, side=side, motive=motive, weight=weight) for weight in (0, 0.3, 1)]
        except InputError:
            continue
        none, some, only = (each.motive["chance"] for each in found)
        assert some == pytest.approx(0.7 * none + 0.3 * only) and only >= none - 1e-9
        assert found[0].policy.exposure == 0
        tried += 1
    assert tried


def test_advice_and_live_play_both_use_a_win_for_the_wish_in_that_share_of_exchanges(brawl):
    fight, rng = brawl(map="ABd\n...", b__str=18, b__dex=18, b__punch="d6"), np.random.default_rng(0)
    character = Character(temperament="coward", motive="escape", weight=0.25)
    advice = Counter("leave" in advise(fight, character, rng).drawn.then for _ in range(120))
    assert advice[True] / 120 == pytest.approx(0.25, abs=0.09)
    mind, won = Mind(fight, character), fight.play(fight.start, 0, 1, random_roller(rng)).state
    leave = next(i for i, order in enumerate(fight.decision(won).actions[Side.B]) if "leave" in order)
    assert mind.policy(fight.start).mix[1] * mind.policy(won).mix[leave] == pytest.approx(0.25)
    assert "leave by the door; else " in advise(fight, character, rng).to_json()["follow_ups"]["dodge"]


def test_a_wish_that_is_out_of_reach_is_worked_towards(brawl):
    fight, rng = brawl(map="AB.#d\n##...", a__hp=3), np.random.default_rng(0)
    mind, state = Mind(fight, Character(motive="escape", weight=1)), fight.start
    assert "bring that nearer" in advised(fight, motive="escape", weight=1).why
    for _ in range(6):
        if fight.decision(state):
            state = fight.play(state, 0, draw(mind.policy(state).mix, rng), lambda roll: 0).state
    assert fight.describe(state) == "Bo gets away"


def test_a_wish_to_hurt_is_for_the_hardest_blow_and_not_the_likeliest(brawl):
    fight = brawl(rules__style="lively", a__hp=30, b__hp=30, b__dex=14, b__weapon={"damage": "4d6"})
    assert advised(fight, motive="hurt").motive["action"] == "punch"


def test_a_caught_edge_makes_a_drop_less_likely(brawl):
    sure, caught = (
        advised(brawl(map="~AB.\n....", a__catch=catch), motive="drop", weight=1).policy.pursuit.granted
        for catch in (0, 0.75)
    )
    assert caught == pytest.approx(sure / 4) and sure.any()


def test_a_weapon_that_cannot_be_lost_is_no_motive(brawl):
    fight = brawl(b__weapon={"damage": "d6"}, b__keeps_weapon=True)
    for side, motive in ((Side.A, "disarm"), (Side.B, "weapon")):
        with pytest.raises(InputError, match="can lose"):
            advised(fight, side=side, motive=motive)
