import json
import re
from pathlib import Path

import pytest

from tests.yomi.brawl.test_oracle import Oracle
from trainer.game import Side
from yomi.advice.interventions import challenge, shoot
from yomi.core.dice import Dice
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.moves import DISARMED, HOLDS_ITEM, Position, Stance
from yomi.rulesets.brawl.state import State

REFERENCE = Path(__file__).parents[1] / "brawl" / "reference"


def position_of(fight, state):
    rules = fight.rules
    squares = (state["at", 0], state["at", 1]) if rules.ground else rules.start.stance[:2]
    gear = sum(DISARMED[i] for i in (0, 1) if rules.fighters[i].weapon and not state["armed", i])
    gear += sum(rules.prop_flags[prop] for prop in state["used"])
    gear += 0 if state["holder"] is None else HOLDS_ITEM[state["holder"]]
    return Position(
        Stance(*squares, state["height"]), gear, (state["hp", 0], state["hp", 1]), state["left"] or 0
    )


def declined_by_brute_force(fight, data, by):
    """Every free action, every roll of its dice, and then the return attack, from the slow rules."""
    oracle, other = Oracle(data), 1 - by

    def worth(end):
        if not isinstance(end, dict):
            return end
        return fight.value(State(position_of(fight, end), ally=end["ally"]))

    def ended(state, option):
        return sum(p * worth(end) for p, end in oracle.result(state, by, option) if p)

    def answered(after):
        if not isinstance(after, dict):
            return after
        hit = data["ab"[other]]["hit"]
        return hit * ended(after, oracle.punch(after, other)[-1]) + (1 - hit) * ended(after, ({}, [], None))

    def score(changes, hurt, special):
        kind, who = special or (None, 0)
        if kind == "leaves":
            return ended(oracle.start, (changes, hurt, special))
        stays = oracle.stays(special)
        landed = oracle.damaged(oracle.start | changes, by, hurt, special) if stays else []
        return (1 - stays) * who + stays * sum(p * answered(after) for p, after in landed)

    options = [each for act in (oracle.punch, oracle.dodge, oracle.grab) for each in act(oracle.start, by)]
    return (min if by else max)(score(*option) for option in options)


def average(fight, play):
    """The expected value of `play(roller)`, over every sequence of rolls that it can ask for."""

    class WantedError(Exception):
        pass

    def after(rolls):
        left = list(rolls)

        def roll(wanted):
            if not left:
                raise WantedError(wanted)
            return left.pop(0)

        try:
            return fight.value(play(roll).state)
        except WantedError as error:
            return sum(p * after([*rolls, result]) for result, p in error.args[0].chances.items())

    return after([])


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.sweep
def test_declining_agrees_with_brute_force_and_with_live_play(random_data, seed):
    data = random_data(seed)
    data["a"]["hit"], data["b"]["hit"] = [(0.5, 0.8), (1, 0.3), (0, 1)][seed % 3]
    fight = BrawlScenario.read(data).solve()
    for by in Side:
        found, start = challenge(fight, by), fight.start
        assert found.decline == pytest.approx(declined_by_brute_force(fight, data, by), abs=3e-6)
        for free in (found.free, fight.interventions.free_actions(start, by)[-1]):
            live = average(fight, free.play)
            # A fight to a finish is solved with a break-up of 0.001, which play never rolls.
            assert live == pytest.approx(free.score, abs=1e-3 if fight.rules.rulings.to_a_finish else 3e-6)


@pytest.mark.parametrize("name", ["armed", "cliff", "colossus", "getaway", "idol", "last-orders"])
def test_the_commands_give_the_reference_answers(run_json, name):
    wanted, file = json.loads((REFERENCE / "answers.json").read_text())[name], REFERENCE / f"{name}.toml"
    for who, score in wanted["declined"].items():
        found = run_json("challenge", file, "--by", who)
        assert (found["accept"], found["decline"]) == pytest.approx((wanted["value"], score), abs=1e-5)
    if "after_d8" not in wanted:
        return
    shot = run_json("shoot", file, "--at", "b", "--hit", "60%", "--damage", "1D8")
    assert shot["after"] == pytest.approx(
        0.6 * wanted["after_d8"]["b"] + 0.4 * wanted["after_d8"]["a"], abs=1e-5
    )


def test_a_fatal_free_action_is_warned_of(brawl):
    assert "is fatal: Bo goes over the edge" in challenge(brawl(map="AB~"), Side.A).warning
    assert "knocked out 33% of the time" in challenge(brawl(b__hp=3, a__str=10), Side.A).warning
    assert challenge(brawl(), Side.A).warning is None


def test_a_sure_return_blow_makes_declining_right(brawl):
    found = challenge(brawl(b__hit=1, b__punch=20), Side.A)
    assert (found.decline, found.verdict, found.headline) == (0, "decline", "Bo should decline.")


@pytest.mark.parametrize("at", Side)
def test_a_shot_breaks_even_where_it_says_and_matches_live_play(brawl, at):
    fight, damage = brawl(a__hp=5, rules__rounds=2), Dice.parse("d6-1")
    shot = shoot(fight, at, 0.9, damage)
    assert shoot(fight, at, shot.break_even, damage).after == pytest.approx(shot.before)
    assert (shot.verdict, shoot(fight, at, 0.1, damage).verdict) == ("shoot", "hold")
    live = average(fight, lambda roll: fight.interventions.attack(fight.start, at, 0.9, damage, roll))
    assert live == pytest.approx(shot.after)


@pytest.mark.parametrize(("bonus", "hit"), [("+5", 0.65), ("-1", 0.35), ("+1", 0.45), ("+30", 0.95)])
def test_a_signed_hit_is_a_bonus_against_armour_class(run_json, bonus, hit):
    assert run_json("shoot", "open-ground", "--set", "b.ac=13", "--hit", bonus, "--damage", 2)["hit"] == hit


def test_a_fight_to_a_finish_speaks_of_winning_and_not_of_a_score(run):
    for command in (
        ["shoot", "--hit", 0.9, "--damage", 2],
        ["challenge"],
        ["advise", "--temperament", "brute"],
    ):
        said = run(*command, "open-ground", "--set", "rules.style=lively").stdout
        assert "score" not in said and ("chance to win" in said or "in 100" in said)


def test_a_harmless_shot_has_no_break_even(brawl):
    shot = shoot(brawl(), Side.B, 0.5, Dice.parse(0))
    assert (shot.break_even, shot.verdict) == (None, "either")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("challenge", "mook"), "brawls only"),
        (("shoot", "mook", "--hit", 1, "--damage", 1), "brawls only"),
        (("card", "mook"), "for secret moves"),
        (("shoot", "cliff", "--hit", 60, "--damage", "d8"), "--hit: is '60'"),
        (("shoot", "cliff", "--hit", "+5", "--damage", "d8"), "Set b.ac"),
        (("shoot", "cliff", "--hit", "nan", "--damage", "d8"), "--hit: is 'nan'"),
        (("shoot", "cliff", "--hit", 1, "--damage", "1-6"), "--damage: '1-6' could be a range"),
    ],
)
def test_bad_requests_name_the_mend(run, args, message):
    assert message in run(*args, status=2).stderr


def test_the_gain_of_a_shot_is_the_gap_between_the_chances_shown(run):
    for hit in range(60, 100, 3):
        shown = run("shoot", "ledge", "--hit", f"{hit}%", "--damage", "d8").stdout
        held, attacked = map(int, re.findall(r"(?:fire|Attack) +(\d+)%", shown))
        assert f"Tamsin {attacked - held} win" in shown
