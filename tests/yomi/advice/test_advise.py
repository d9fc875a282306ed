import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.history import BoutInfo
from yomi.advice.advise import RECENT, advise, styles
from yomi.advice.character import TEMPERAMENTS, Character, Habit, Mind, snapped
from yomi.core.coaching import Coach
from yomi.play.arenas import open_history
from yomi.rulesets.brawl.solving.solution import Solution
from yomi.scenario.load import load_scenario


def rng(seed=0):
    return np.random.default_rng(seed)


def test_moves_are_drawn_from_the_best_mix(brawl):
    fight, draws = brawl(), rng()
    counts = Counter(advise(fight, Character(), draws).drawn.action for _ in range(400))
    decision = fight.decision(fight.start)
    shares = [counts[action] / 400 for action in decision.actions[Side.B]]
    assert shares == pytest.approx(decision.plan(Side.B).mix, abs=0.06)


def test_the_screen_leads_with_the_move_its_follow_up_and_why(run, run_json):
    found, lines = (
        run_json("advise", "cliff", "--seed", 4),
        run("advise", "cliff", "--seed", 4).stdout.splitlines(),
    )
    assert lines[:2] == [f"Bandit: {found['action']}.", f"If it wins: {found['then']}."]
    assert lines[2].startswith("Why: ") and lines[lines.index("") + 1].startswith("d20")
    assert "over the edge" in found["follow_ups"]["grab"]


@pytest.mark.parametrize("name", TEMPERAMENTS)
def test_a_temperament_is_the_same_at_any_stakes(name):
    cells = np.array([[0.5, 0.1, 0.9], [0.7, 0.4, 0.2], [0.0, 1.0, 0.6]])
    actions = ("punch", "dodge", "grab")
    big, small = (
        TEMPERAMENTS[name].mix(Coach(None), Decision((actions, actions), m, 1e-12), Side.A)
        for m in (cells, 0.6 + cells / 500)
    )
    assert big == pytest.approx(small) and big.sum() == pytest.approx(1)


def test_temperaments_lean_as_named_and_cost_what_they_say(brawl):
    fight = brawl()
    decision = fight.decision(fight.start)
    policies = {name: Mind(fight, Character(Side.B, name)).policy(fight.start) for name in TEMPERAMENTS}
    assert policies["brute"].mix.argmax() == 0 and policies["coward"].mix.argmax() == 1
    assert policies["master"].cost == policies["master"].exposure == 0
    assert policies["veteran"].exposure < policies["brute"].exposure
    for style in styles(fight, Character()):
        for_a = decision.payoffs @ policies[style.name].mix
        assert style.exposure == pytest.approx(for_a.max() - decision.best.value, abs=1e-5)
        assert style.cost == pytest.approx(decision.best.row.mix @ for_a - decision.best.value, abs=1e-5)


def test_noise_is_snapped_away_and_real_gaps_are_kept():
    assert snapped(np.array([0.5 + 4e-7, 0.2, 0.5 - 4e-7, 0.50001]), 1e-6).tolist() == [
        0.5 - 4e-7,
        0.2,
        0.5 - 4e-7,
        0.50001,
    ]


def record_a_puncher(count=40):
    fight = load_scenario("open-ground").solve()
    moves = {step: Choice(fight.decision(fight.start), Side.A, 0, step % 3) for step in range(count)}
    open_history().record(BoutInfo("1", "Bard", Side.A, "", ""), moves)


def test_only_recent_moves_are_read(run_json):
    record_a_puncher(RECENT + 5)
    assert f"last {RECENT} moves" in run_json("advise", "open-ground", "--player", "Bard")["remarks"][0]


def test_leaning_on_a_habit_gains_within_the_risk(run_json):
    record_a_puncher()
    plain = run_json("advise", "open-ground")
    leaning = run_json("advise", "open-ground", "--player", "bard", "--risk", "1%")
    assert leaning["mix"]["dodge"] > plain["mix"]["dodge"] and leaning["habit"]["gain"] > 0
    assert 0 < leaning["exposure"] <= 0.01 + 1e-9
    assert "Did you mean Bard?" in run_json("advise", "open-ground", "--player", "Bardd")["remarks"][0]


def test_a_flawed_character_risks_no_more_than_it_is_told(brawl):
    fight = brawl()
    mind = Mind(fight, Character(Side.B, "brute"))
    plain, leaning = mind.policy(fight.start), mind.policy(fight.start, Habit(np.array([0.0, 1, 0]), 0.003))
    assert leaning.gain > 0 and leaning.exposure == pytest.approx(plain.exposure + 0.003)


def test_a_duel_gets_a_move_for_the_actor_and_answers_for_the_target(run_json):
    solved = run_json("solve", "alive")
    assert run_json("advise", "alive", "--npc", "a")["action"] == solved["best"]
    waiting = run_json("advise", "alive", "--npc", "b")
    assert waiting["action"] is None
    assert waiting["replies"] == {action: reply for action, reply in solved["replies"].items() if reply}


def test_a_secret_duel_gets_a_mix(run_json):
    args = ("alive", "--set", "rules.secret=true")
    assert run_json("advise", *args)["mix"] == pytest.approx(run_json("solve", *args)["mix"]["b"])


def test_a_secret_move_in_a_duel_is_justified_by_what_the_other_side_plays():
    fight = load_scenario("informer").solve()
    found = {(each := advise(fight, Character(), rng(seed))).drawn.action: each.why for seed in range(8)}
    assert "Jun's hold" in found["stand"] and "Jun's strike" in found["defend"]


def test_advice_on_a_duel_shows_shots_and_wounds_and_answers_only_attacks(run, run_json):
    assert "21/35 wounds, shot 6" in run("advise", "hostage").stdout
    assert list(run_json("advise", "hostage")["replies"]) == ["strike"]


def test_a_cost_names_all_its_causes(run_json):
    record_a_puncher()
    args = ("advise", "open-ground", "--temperament", "brute", "--motive", "hurt", "--player", "Bard")
    assert "That, the wish and the leaning cost " in run_json(*args)["remarks"][-1]


def test_an_approximate_answer_says_so_in_every_command(run, run_json, monkeypatch):
    monkeypatch.setattr(Solution, "caveat", "Approximate.")
    for command in (["advise"], ["challenge"], ["shoot", "--hit", 1, "--damage", 2]):
        assert "Approximate." in run_json(*command, "cliff")["notes"]
        assert "Approximate." in run(*command, "cliff").stdout
    assert "Approximate." in run("card", "cliff", "-o", "-").stdout
    assert "Approximate." in run_json("table", "cliff")["scene"]["notes"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("cliff", "--motive", "escape"), "needs an exit"),
        (("mook", "--motive", "hurt"), "brawls only"),
        (("cliff", "--weight", 0.5), "Add --motive"),
        (("cliff", "--risk", 0.5), "Add --player"),
        (("cliff", "--player", ""), "name must have"),
        (("cliff", "--motive", "drop", "--weight", 3), "--weight: is '3'"),
    ],
)
def test_bad_requests_name_the_mend(run, args, message):
    assert message in run("advise", *args, status=2).stderr


def test_advice_on_a_solved_fight_loads_no_heavy_library(run):
    args = ["advise", "cliff", "--motive", "drop", "--temperament", "brute", "--player", "Bard", "--compare"]
    record_a_puncher()
    run(*args)
    code = f"import sys, yomi.cli; yomi.cli.main({args}, standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"numba", "scipy", "nashpy", "matplotlib"} & set(loaded.split())
