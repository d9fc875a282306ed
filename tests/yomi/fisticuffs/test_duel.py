"""A duel as a `Fight`: its answers, live play, overruling, saving and the cache."""

import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from trainer.game import Side, draw, random_roller
from yomi.errors import InputError, TooLargeError
from yomi.rulesets.fisticuffs import backward
from yomi.rulesets.fisticuffs.report import report
from yomi.scenario.load import load_scenario

REFERENCE = Path(__file__).with_name("reference")
ANSWERS = json.loads((REFERENCE / "answers.json").read_text())
LIN = {"name": "Lin", "av": 14, "damage": 8, "shots": [5, 2]}
HURT = {"wounds": 28}


def solved(name):
    return load_scenario(REFERENCE / f"{name}.toml").solve()


def scripted(*dice):
    rolls = iter(dice)
    return lambda _: next(rolls)


@pytest.mark.parametrize("name", ANSWERS)
def test_reference_answers(name):
    got, want = report(solved(name)).to_json(), ANSWERS[name]
    assert (got["to_act"], list(got["payoffs"])) == (want["to_act"], list(want["payoffs"]))
    assert got["value"] == pytest.approx(want["value"], abs=1e-9)
    for action, row in want["payoffs"].items():
        assert got["payoffs"][action] == pytest.approx(row, abs=1e-9)


@pytest.mark.parametrize("name", ["alive", "hostage", "second-wind", "worn-down"])
@pytest.mark.sweep
def test_simulated_duels_reach_the_value(name):
    duel, rng, scores = solved(name), np.random.default_rng(7), []
    for _ in range(600):
        state = duel.start
        while decision := duel.decision(state):
            a, b = (draw(decision.plan(side).mix, rng) for side in Side)
            state = duel.play(state, a, b, random_roller(rng)).state
        scores.append(duel.value(state))
    assert abs(np.mean(scores) - duel.value(duel.start)) < 3.5 * np.std(scores) / np.sqrt(len(scores))


def average_after(duel, state, a, b, dice=()):
    """The mean value after a pair of actions, over every result of every roll that `play` asks for."""
    asked, rolls = [], iter(dice)

    def roller(wanted):
        asked.append(wanted)
        return next(rolls, 1)

    step = duel.play(state, a, b, roller)
    if len(asked) == len(dice):
        return duel.value(step.state)
    chances = asked[len(dice)].chances.items()
    return sum(p * average_after(duel, state, a, b, (*dice, result)) for result, p in chances if p > 1e-6)


@pytest.mark.parametrize("secret", [False, True])
def test_play_averages_to_the_payoff(scenario, secret):
    held = {**HURT, "partner": LIN, "shot": 1, "speed": 0}
    duel = scenario(a=held, b={**HURT, "holding": True, "shot": 1}, rules={"secret": secret}).solve()
    last = scenario(a={**HURT, "shot": 1}, b={**HURT, "shot": 0}, rules={"sequences": 2}).solve()
    announced = duel.play(duel.start, 0, 0, scripted(-9)).state
    for game, state in ((duel, duel.start), (duel, announced)):
        payoffs = game.decision(state).payoffs
        for a, b in itertools.product(*map(range, payoffs.shape)):
            assert average_after(game, state, a, b) == pytest.approx(payoffs[a, b], abs=1e-4)
    assert average_after(last, last.start, 3, 0) == pytest.approx(last.payoffs(last.start)[3, 0])


def test_stories_give_every_roll(scenario):
    duel = scenario(a={"daze": 1}, b={"wounds": 30}, rules={"secret": True, "aim": "capture"}).solve()
    strike, hold = duel.play(duel.start, 0, 1, scripted(2)), duel.play(duel.start, 1, 0, scripted(0, -2))
    assert strike.story == (
        "Wei strikes at Thug, who dodges: 14+2 against 14 hits for 5 wounds (35 in all). "
        "Wei's head clears. Thug is out, not taken alive."
    )
    assert "14+0 against 11 connects, but Strength 7-2 against 6 cannot keep the grip" in hold.story
    assert (strike.winner, hold.winner) == (Side.A, Side.B)


def test_no_story_repeats_the_one_before(scenario):
    duel = scenario(a=HURT, b=HURT).solve()
    announced = duel.play(duel.start, 0, 0, scripted())
    assert announced.story == "Wei strikes at Thug."
    rolled = duel.play(announced.state, 0, 1, scripted(-3))
    assert rolled.story == "Thug dodges. Wei's 14-3 against 15 misses."
    first = duel.play(duel.start, 3, 0, scripted())
    assert [first.story, duel.play(first.state, 3, 0, scripted()).story] == [
        "Wei waits on shot 4.",
        "Wei waits on shot 3.",
    ]


@pytest.mark.parametrize("columns", ["80", "50"])
def test_the_screen_echoes_rulings_and_gives_no_score_as_a_percentage(run, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    shown = run("solve", "mook").stdout
    assert "aim = capture" in shown and "Score for Wei: 0.87" in shown
    assert "incapacitate 0.951 0.874 defend 0.874" in " ".join(shown.split())


def test_the_scene_says_when_each_impairment_ends(scenario):
    duel = scenario(a={"wounds": 25, "daze": 2}, b={"holding": True}).solve()
    wei, thug = duel.scene(duel.start).fighters
    assert wei.notes == (
        "Impairment 9 in all",
        "-1 for wounds until healed",
        "-2 for daze through the next action",
        "-6 until free of Thug's hold",
    )
    assert (wei.summary, thug.notes) == ("25/35 wounds, shot 4", ("holding Wei",))
    assert duel.decision(duel.start).situation == (
        ("held", "dazed", "badly hurt", "losing"),
        ("holding", "winning"),
    )


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("a.wounds", "20"),
        ("b.wounds", "33"),
        ("b.shot", "7"),
        ("a.daze", "20"),
        ("b.holding", "true"),
        ("sequences", "2"),
    ],
)
def test_an_overruled_position_is_worth_what_that_scenario_is(scenario, monkeypatch, key, value):
    start = scenario(a={**HURT, "speed": 1}, b={**HURT, "speed": 1})
    duel = start.solve()
    state = duel.overrule(duel.start, key, value)
    monkeypatch.setattr("yomi.storage.cache.stored", lambda key: [])
    monkeypatch.setattr("yomi.storage.cache.store", lambda *_: None)
    afresh = start.changed({key if "." in key else f"rules.{key}": value}).solve()
    assert duel.facts(state)[key] == value
    assert duel.payoffs(state) == pytest.approx(afresh.payoffs(afresh.start), abs=1e-12)


def test_overruling_can_end_a_duel_and_restart_it(scenario):
    duel = scenario(a=HURT, b={**HURT, "daze": 3}).solve()
    out = duel.overrule(duel.start, "b.wounds", "40")
    assert (duel.decision(out), duel.value(out)) == (None, 1)
    assert duel.overrule(out, "b.wounds", "28") == duel.start
    woken = duel.overrule(duel.overrule(duel.start, "b.unconscious", "yes"), "b.unconscious", "no")
    assert woken.conditions[1] == (28, 0, None)


def test_taking_away_the_last_shots_leads_to_initiative(scenario):
    duel = scenario(a=HURT, b={**HURT, "shot": 0}, rules={"sequences": 2}).solve()
    state = duel.overrule(duel.start, "a.shot", "0")
    assert duel.decision(state).actions == (("roll initiative",),) * 2
    assert (
        duel.play(state, 0, 0, scripted(1, 2)).story
        == "A new sequence starts with Wei on shot 8 and Thug on shot 7."
    )


def test_an_announced_attack_lapses_only_if_it_must(scenario):
    duel = scenario(a=HURT, b=HURT).solve()
    announced = duel.play(duel.start, 1, 0, scripted()).state
    assert duel.overrule(announced, "b.wounds", "30").announced == "hold"
    for key, value in (("b.shot", "0"), ("b.shot", "5"), ("b.holding", "true"), ("b.wounds", "35")):
        assert duel.overrule(announced, key, value).announced is None


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("a.wound", "3", "Did you mean a.wounds"),
        ("a.shot", "-1", "from 0 to"),
        ("a.partner.shot", "4", "5 or 2"),
    ],
)
def test_an_impossible_overrule_says_why(scenario, key, value, words):
    duel = scenario(a={**HURT, "partner": LIN}, b=HURT).solve()
    with pytest.raises(InputError, match=words):
        duel.overrule(duel.start, key, value)


def test_every_state_of_a_wild_table_can_be_saved_and_shown(scenario):
    duel = scenario(a={"wounds": 33, "partner": LIN, "speed": 0}, b={"mook": True, "speed": 0}).solve()
    rng, dice, state = random.Random(1), random_roller(np.random.default_rng(1)), duel.start
    for _ in range(250):
        if (decision := duel.decision(state)) and rng.random() < 0.6:
            assert report(duel, state).reasons if duel.turn(state) else decision.prompt
            state = duel.play(state, *(rng.randrange(len(own)) for own in decision.actions), dice).state
        else:
            key = rng.choice(list(duel.facts(state)))
            values = {"a.wounds": ["32", "36"], "sequences": ["1", "2"], "a.partner.shot": ["0", "2", "5"]}
            usual = ["0", "2", "4"] if key.endswith(("shot", "daze")) else ["no", "no", "no", "yes"]
            state = duel.overrule(state, key, rng.choice(values.get(key, usual)))
        assert duel.load(json.loads(json.dumps(duel.dump(state)))) == state
        assert duel.describe(state) and duel.scene(state).notes and 0 <= duel.value(state) <= 1 + 1e-12


def test_the_first_saved_format_is_still_read(scenario):
    duel = scenario(a=HURT, b=HURT).solve()
    a, b = ({"shot": shot, "partner_turns": 0, "wounds": 28, "daze": 0, "fall": None} for shot in (4, 3))
    saved = {
        "version": 1,
        "sequences": 1,
        "a": a,
        "b": b,
        "holder": None,
        "announced": None,
        "own_goal": False,
    }
    assert duel.load(saved) == duel.start
    damage = [{"version": 2}, {"a": 3}, {"announced": "escape"}, {"a": a | {"partner_turns": 1}}]
    for data in (*(saved | change for change in damage), saved | {"b": b | {"wounds": 35}}, {}, []):
        with pytest.raises(InputError, match="saved position"):
            duel.load(data)


def test_the_cache_serves_any_position_it_holds_but_not_other_rules(scenario):
    first = scenario(a=HURT, b=HURT).solve()
    later = scenario(a={"wounds": 30, "shot": 1, "name": "Other"}, b=HURT).solve()
    assert first.values.solved > 0 == later.values.solved
    assert scenario(a={**HURT, "toughness": 8}, b=HURT).solve().values.solved > 0
    assert scenario(a=HURT, b=HURT, rules={"aim": "capture"}).solve().values.solved > 0


def test_a_damaged_cache_is_worked_out_again(scenario, home):
    first = scenario(a=HURT, b=HURT).solve()
    (path,) = home.rglob("*.solution")
    path.write_bytes(path.read_bytes()[:-3000])
    again = scenario(a=HURT, b=HURT).solve()
    assert again.values.solved > 0
    assert again.payoffs(again.start) == pytest.approx(first.payoffs(first.start), abs=1e-12)


def test_a_long_duel_keeps_less_and_answers_the_same(scenario, monkeypatch):
    monkeypatch.setenv("YOMI_CACHE_MB", "0")
    slow = {"wounds": 32, "speed": 0}
    long = scenario(a={**slow, "shot": 1}, b={**slow, "shot": 0}, rules={"sequences": 3})
    whole = long.solve()
    monkeypatch.setattr(backward, "KEEP_WHOLE", 0)
    lean = long.solve()
    later = lean.play(lean.start, 3, 0, scripted(5, 4)).state
    assert lean.value(later) == pytest.approx(whole.value(later), abs=1e-12)
    assert whole.values.solved < lean.values.solved < 1.5 * whole.values.solved


def test_progress_rises_to_1(scenario):
    seen = []
    scenario().solve(seen.append)
    assert seen == sorted(seen) and len(seen) > 10 and seen[-1] == 1


@pytest.mark.parametrize(
    ("fighter", "rules", "mend"),
    [
        ({"shot": 30, "out_at": 200, "partner": LIN}, {}, "lower `shot`"),
        ({"speed": 50, "wounds": 34}, {"sequences": 20}, "lower rules.sequences"),
    ],
)
def test_too_large_a_duel_is_refused_before_any_work(scenario, fighter, rules, mend):
    seen = []
    with pytest.raises(TooLargeError, match=mend):
        scenario(a=fighter, b=fighter, rules=rules).solve(seen.append)
    assert not seen


def test_solving_imports_nothing_slow():
    code = (
        "import sys; from yomi import load_scenario, report;"
        "report(load_scenario('informer').solve()); print({'numba', 'scipy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"
