"""`yomi odds`, the report, and the scenario file's errors."""

import json
import re

import icepool
import pytest

from yomi.cli.answer_view import show_answer
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.odds import odds
from yomi.rulesets.fisticuffs.report import report
from yomi.rulesets.fisticuffs.scenario import Fighter, Rulings
from yomi.scenario.load import load_scenario, parse_scenario
from yomi.storage.home import bundled_folder

ROLL = icepool.d6.explode(depth=24) - icepool.d6.explode(depth=24)
LIN = {"name": "Lin", "av": 14, "damage": 8, "shots": [6, 2]}


def mean(function):
    return pytest.approx(float(ROLL.map(lambda roll: int(function(roll))).mean()), abs=1e-12)


def line(scenario, actor, action):
    (options,) = (each for each in odds(scenario).actors if each.key == actor)
    return next(each for each in options.lines if each.action == action)


def test_a_strikes_wounds_are_exact_past_the_point_of_falling(scenario):
    strike = line(scenario(b={"wounds": 25, "toughness": 11}), "a", "strike")
    for chances, lead in ((strike.passive, 3), (strike.defended, 0)):
        assert chances.success == mean(lambda roll, lead=lead: roll + lead >= 0)
        assert chances.target.wounds == mean(lambda roll, lead=lead: max(roll + lead - 2, 0))
        assert chances.target.out == mean(lambda roll, lead=lead: roll + lead - 2 >= 10)
    assert strike.passive.target.dealt[4] == mean(lambda roll: roll == 3)


def test_an_attack_into_a_hostage_splits_three_ways(scenario):
    chances = line(
        scenario(a={"partner": LIN, "wounds": 32}, b={"holding": True}), "a.partner", "strike"
    ).defended
    assert chances.reply == "hostage parry"
    assert chances.miss == mean(lambda roll: roll < -1)
    assert chances.hostage.hit == mean(lambda roll: -1 <= roll < 5)
    assert chances.hostage.wounds == mean(lambda roll: (roll + 2) * (-1 <= roll < 5))
    assert chances.hostage.out == mean(lambda roll: 1 <= roll < 5)
    assert chances.target.wounds == mean(lambda roll: (roll - 3) * (roll >= 5))


@pytest.mark.parametrize("rules", [{}, {"hostage": "always"}])
def test_no_cover_or_all_cover_still_adds_up(scenario, rules):
    stand_off = scenario(a={"partner": LIN}, b={"holding": True, "cover": 0}, rules=rules)
    chances = line(stand_off, "a.partner", "incapacitate").passive
    assert chances.miss + chances.hostage.hit + chances.success == pytest.approx(1)
    assert (chances.success if rules else chances.hostage.hit) == 0


def test_daze_and_knock_out(scenario):
    harm = line(scenario(), "a", "incapacitate").passive.target
    assert harm.dazed == mean(lambda roll: 1 <= roll + 2 - 5 < 13)
    assert harm.unconscious == mean(lambda roll: roll + 2 - 5 >= 13)
    assert line(scenario(b={"mook": True}), "a", "incapacitate").passive.target.unconscious == mean(
        lambda r: r >= 3
    )


def test_a_hold_lasts_until_an_escape_and_daze_hampers_only_the_first_try(scenario):
    hold = line(scenario(b={"strength": 8, "daze": 1}), "a", "hold")
    assert hold.passive.success == pytest.approx(float(ROLL.probability(">=", -3)) * 4 / 7)
    (escape,) = hold.escapes
    assert escape.passive.success == pytest.approx(3 / 7)
    assert escape.passive.hold_shots == pytest.approx(3 + 4 / 7 * 3 * 7 / 4)


def test_odds_in_the_terminal_and_as_json(run, run_json):
    assert re.search(r"hostage parry +15 v 20 +hits Kidnapper 11%", run("odds", "hostage").stdout)
    strike = run_json("odds", "hostage")["actors"]["a.partner"]["actions"]["strike"]
    assert strike["passive"]["hostage"]["hit"] == mean(lambda roll: -1 <= roll < 2)


def test_names_stay_text(run):
    out = run("odds", "alive", "--set", "b.special.name=[red]x\x1b[2J").stdout
    assert "[red]x\\x1b[2J" in out and "\x1b" not in out


def test_odds_refuses_a_brawl(run):
    assert "for Fisticuffs only" in run("odds", "cliff", status=2).stderr


@pytest.mark.parametrize("name", ["alive", "hostage", "mook", "informer"])
def test_bundled_duels_are_reported(name, capsys):
    found = report(load_scenario(name).solve())
    show_answer(found.answer())
    assert found.headline in " ".join(capsys.readouterr().out.split())
    data = json.loads(json.dumps(found.to_json(), allow_nan=False))
    assert [sum(mix.values()) for mix in data["mix"].values()] == pytest.approx([1, 1])
    assert found.best.worth == pytest.approx(found.value)


def test_the_secret_scenario_really_mixes():
    found = report(load_scenario("informer").solve())
    assert found.best.share < 0.7 and max(found.defence) < 0.7
    assert "must guess" in found.reasons[-1]


def test_the_report_looks_from_the_acting_side(scenario):
    found = report(scenario(a={"shot": 1}, b={"shot": 2, "daze": 6}).solve())
    assert (found.headline, found.target) == ("Thug should wait.", "Wei")
    assert "clears the daze" in found.reasons[0]
    assert found.own(found.best.worth) == max(found.own(option.worth) for option in found.options)


def test_the_template_works_as_it_is_and_names_every_key():
    text = (bundled_folder() / "templates" / "fisticuffs.toml").read_text(encoding="utf-8")
    assert parse_scenario(text).names == ("Hero", "Villain")
    full = parse_scenario(re.sub(r"(?m)^# (?=\w+ = )", "", text))
    assert full.rules.model_fields_set == set(Rulings.model_fields)
    assert all(re.search(rf"\b{key}\b", text) for key in set(Fighter.model_fields) - full.a.model_fields_set)


def test_defaults_follow_the_special(scenario):
    thug = scenario(b={"special": {"av": 16}, "shot": None}).b
    assert (thug.dodge_av, thug.faints_at, thug.first_shot) == (16, 16, 8)
    assert "special (AV 16, damage 7)" in thug.summary()


@pytest.mark.parametrize(
    ("changes", "key", "words"),
    [
        ({"a": {"holding": True}, "b": {"holding": True}}, "b.holding", "Only one"),
        ({"b": {"wounds": 35}}, "b.wounds", "already out"),
        ({"a": {"shot": 0}, "b": {"shot": 0}}, "a.shot", "nobody has a shot"),
        ({"a": {"holding": True, "unconscious": True}}, "a.holding", "holds nobody"),
        ({"a": {"hp": 9}}, "a.hp", "brawl key"),
        ({"terrain": {"map": "AB"}}, "terrain", "brawl key"),
        ({"rules": {"break_up": 0.1}}, "rules.break_up", "brawl key"),
        ({"aim": "capture"}, "aim", "rules.aim"),
        ({"a": {"speed": None}}, "a.speed", "missing"),
        ({"a": {"partner": {"av": 9, "damage": 9}}}, "a.partner.shots", "missing"),
        ({"a": {"partner": {**LIN, "shots": []}}}, "a.partner.shots", "lists 0 shots"),
        ({"a": {"partner": {**LIN, "shots": [3, 0]}}}, "a.partner.shots", "from 1 to"),
        ({"a": {"impaired_at": 2.5}}, "a.impaired_at", "Write a list"),
    ],
)
def test_a_bad_scenario_names_the_key_and_the_mend(scenario, changes, key, words):
    with pytest.raises(InputError, match=words) as caught:
        scenario(**changes)
    assert caught.value.key == key
