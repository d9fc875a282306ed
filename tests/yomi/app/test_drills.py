"""Drills on real fights, the questions that come back, and the daily set."""

import json
import subprocess
import sys
from collections import Counter
from datetime import date, timedelta

import numpy as np
import pytest

from trainer.choice import Choice
from trainer.drills.drill import DAILY, KINDS
from trainer.game import Decision, Side
from trainer.history import BoutInfo
from yomi import load_scenario
from yomi.app import course, daily, profiles
from yomi.app.bouts import Training, TrainRequest
from yomi.app.drills import KeptDrill, new_drill
from yomi.app.pictures import drawing
from yomi.app.stats import player_stats
from yomi.core.progress import silent
from yomi.errors import InputError, StorageError
from yomi.play.arenas import fight_arena, open_history
from yomi.play.orders import Respond


def drill_on(name, *kinds, count=6, player="Ann", seed=1):
    arena = fight_arena(load_scenario(name).solve())
    return new_drill(Training(TrainRequest(player, seed=seed)), arena, kinds, count)


def pick(question, correct):
    return question.options[[each.correct for each in question.key].index(correct)]


def identities(questions):
    return {each.identity for each in questions}


@pytest.fixture
def days_pass(monkeypatch):
    day = [date(2030, 1, 1)]
    monkeypatch.setattr(profiles, "today", lambda: day[0])
    return lambda count: day.insert(0, day[0] + timedelta(count))


@pytest.mark.slow
def test_no_button_is_usually_the_right_one():
    questions = [each for seed in range(20) for each in drill_on("ledge", "choice", seed=seed).questions]
    places = Counter(each.options.index(pick(each, True)) for each in questions)
    assert len(places) == 4 and max(places.values()) < len(questions) / 2


def test_questions_that_look_alike_have_one_answer():
    answers = {}
    for seed in range(4):
        for each in drill_on("last-orders", "mix", count=40, seed=seed).questions:
            assert answers.setdefault((each.setting, each.picture), each.key.best) == each.key.best
            assert " left." in each.setting


@pytest.mark.parametrize("name", ["ledge", "disarmed"])
def test_a_fight_is_asked_in_words_and_a_wrong_answer_is_told_the_principle(run, name):
    args = ("drill", name, "--kind", "habit", "--questions", 1, "--seed", 1, "--no-save")
    (question,) = drill_on(name, "habit", count=1).questions
    wrong, right = (run(*args, input=f"{pick(question, each)}\n").stdout for each in (False, True))
    assert "beats grab" in wrong and "0." not in wrong
    assert question.principle in " ".join(wrong.split()) and question.principle[:30] not in right


def test_a_kind_that_the_game_lacks_is_refused_with_those_that_it_has(run):
    assert "name the mix (mix)" in " ".join(run("drill", "--kind", "choice", status=2).stderr.split())
    for kind in ("choice", "mistake"):
        with pytest.raises(InputError):
            KeptDrill.start(TrainRequest("Ann"), None, [kind], silent)
    assert not KeptDrill.STORE.names()


def test_wrong_answers_come_back_until_they_are_right_twice():
    drill = drill_on("disarmed", "habit", "tell", count=5)
    for question in drill.questions:
        drill.answer(pick(question, False))
    assert not drill_on("cliff", "mistake", player="Zed").questions
    assert drill_on("cliff", "mistake").title == "Past mistakes"
    assert player_stats("Ann").drill_sentences == [
        "Right in drills: 0 of 5.",
        "5 past mistakes to fix in drills.",
    ]
    for _ in range(2):
        retry = drill_on("cliff", "mistake")
        assert identities(retry.questions) == identities(drill.questions)
        for question in retry.questions:
            retry.answer(pick(question, True))
    assert not drill_on("cliff", "mistake").questions


@pytest.mark.slow
def test_the_daily_set_brings_back_what_is_due(days_pass):
    def play(correct):
        kept = daily.todays_set(Training(TrainRequest("Ann")), silent)
        for question in kept.play.questions:
            kept.take(kept.order(Respond(answer=pick(question, correct or question.again))))
        assert daily.todays_set(Training(TrainRequest("ann")), silent).id == kept.id
        return identities(kept.play.questions)

    missed = play(correct=False)
    assert len(missed) == DAILY and "7 questions to try again" in daily.standing("Ann").words
    days_pass(1)
    assert daily.standing("Ann").words == "7 questions that you missed are due."
    assert play(correct=True) == missed
    assert daily.standing("Ann").words.endswith("Tomorrow brings new questions. 2 days in a row.")
    days_pass(3)
    assert play(correct=True) == missed


def test_a_mistake_in_a_bout_joins_the_daily_set(run, run_json):
    run("train", "packed-in", "--as", "b", input="dodge\n")
    first = run_json("drill", "--daily", input="punch\n")
    assert first["answered"][0]["kind"] == "mistake"
    assert run_json("drill", "--daily", input="q\n") == first
    assert len(profiles.profile_of("me").cards) == 1


def test_one_slip_made_at_several_hit_points_is_one_question(run):
    for hp in (7, 8, 9):
        run("train", "packed-in", "--as", "b", "--set", f"b.hp={hp}", "--player", "Ann", input="dodge\n")
    assert player_stats("Ann").waiting == player_stats("Ann").to_json()["unfixed_mistakes"] == 1
    for _ in range(2):
        retry = drill_on("cliff", "mistake")
        assert len(retry.questions) == 1 and "the second of the two" in retry.question.setting
        retry.answer(pick(retry.question, True))
    assert not drill_on("cliff", "mistake").questions


def test_a_saved_drill_keeps_its_questions_without_its_game(monkeypatch):
    kept = KeptDrill.start(TrainRequest("Ann"), load_scenario("cliff").to_toml(), [], silent)
    monkeypatch.setattr("yomi.app.drills.kept_arena", None)
    assert KeptDrill.open(kept.id, silent).play.questions == kept.play.questions
    path = KeptDrill.STORE.path(kept.id)
    saved = json.loads(path.read_text())
    saved["record"]["questions"][1]["options"].pop()
    path.write_text(json.dumps(saved))
    with pytest.raises(StorageError, match="is damaged"):
        KeptDrill.open(kept.id, silent)


def test_a_damaged_profile_is_left_alone_and_keeps_nobody_else_out():
    profiles.add_player("Ann")
    (path,) = profiles.STORE.folder.glob("*.json")
    path.write_text("{")
    drill = drill_on("disarmed", "habit")
    drill.answer(pick(drill.question, False))
    assert "is damaged" in drill.unsaved and path.read_text() == "{"
    assert profiles.add_player(" Zed ") == profiles.add_player("zed") == "Zed"


@pytest.mark.parametrize("name", ["tavern", "crockery", "ledge", "getaway"])
@pytest.mark.sweep
def test_a_picture_is_drawn_as_its_scene_is(name):
    fight = load_scenario(name).solve()
    scene, drawn = fight.scene(fight.start), drawing(fight_arena(fight).picture(fight.start))
    assert (tuple(drawn["rows"]), tuple(drawn["legend"])) == (scene.rows, scene.legend)
    assert all(
        drawn["features"][mark]["kind"] == scene.features[mark]["kind"] for mark in "".join(scene.rows)
    )


def test_the_scheduler_is_loaded_only_for_a_missed_question():
    code = "import sys, yomi.cli.drill, yomi.cli.stats, yomi.web.app; sys.exit('fsrs' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("kinds", [(), ("mix",), ("expect",), ("habit",)])
def test_no_question_is_asked_twice_in_a_drill(kinds):
    questions = drill_on("stalemate", *kinds, count=12).questions
    asked = [(each.text, each.table if each.kind == "tell" else ()) for each in questions]
    assert asked and len(set(asked)) == len(asked)


def test_a_drill_that_names_no_kind_has_every_kind():
    assert {each.kind for each in drill_on("cliff", count=12).questions} == set(KINDS) - {"mistake"}


def slip_in_bouts(count):
    """So many mistakes of Ann's, no two alike."""
    for number in range(count):
        decision = Decision((("good", f"bad {number}"), ("",)), np.array([[0.9], [0.5 - number / 100]]))
        info = BoutInfo(f"bout-{number}", "Ann", Side.A, "Slips", "rookie")
        open_history().record(info, {0: Choice(decision, Side.A, 1, 0)})


def test_mistakes_that_keep_being_missed_hold_up_no_others():
    slip_in_bouts(13)
    missed = drill_on("disarmed", "habit", count=5)
    for question in missed.questions:
        missed.answer(pick(question, False))
    asked = set()
    for _ in range(3):
        retry = drill_on("cliff", "mistake")
        for question in retry.questions:
            retry.answer(pick(question, False))
        asked |= identities(retry.questions)
    assert len(asked) == player_stats("Ann").waiting == 18


@pytest.mark.slow
def test_nor_do_they_in_the_daily_set(days_pass):
    slip_in_bouts(12)
    asked = set()
    for _ in range(4):
        kept = daily.todays_set(Training(TrainRequest("Ann")), silent)
        for question in kept.play.questions:
            kept.take(kept.order(Respond(answer=pick(question, False))))
        asked |= {question.subject for question in kept.play.questions if question.subject}
        days_pass(1)
    assert len(asked) == 12


def test_a_question_from_a_lesson_comes_back_without_its_story(run, days_pass):
    run("drill", "--course", 5, input="punch\n")
    days_pass(1)
    part = course.lessons()[4].parts[0]
    shown = " ".join(run("drill", "--daily", input="punch\n").stdout.split())
    assert "which you missed before" in shown and "Not quite. Best was grab." in shown
    assert part.say not in shown and part.why not in shown
    assert part.why not in str(daily.todays_set(Training(TrainRequest("me")), silent).play.to_json())


def test_a_mark_comes_with_the_answer_that_was_given():
    drill = drill_on("disarmed", "mix", "habit", count=2)
    drill.answer([50, 50, 100])
    drill.answer("dodge")
    assert [each["answer"] for each in drill.to_json()["answered"]] == [
        "punch 25%, dodge 25%, grab 50%",
        "dodge",
    ]
