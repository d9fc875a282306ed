import os
import re
import subprocess
import sys

import pytest

from yomi.app import ladder

MOVES = ("punch", "dodge", "grab")


@pytest.fixture(autouse=True)
def _one_fight(monkeypatch):
    monkeypatch.setattr(ladder, "FIGHTS", ("honour",))


def match(run_json, line, *flags):
    (bout,) = run_json("train", "ladder", *flags, input=f"{line}\n" * 45)["bouts"]
    return bout


def test_a_rival_keeps_a_habit_and_reading_it_opens_the_next_rung(run, run_json):
    assert "Read Dob first" in run("train", "--opponent", "wren", input="", status=2).stderr
    first = match(run_json, "dodge")
    thrown = [turn["opponent"] for turn in first["turns"] if turn["secret"]]
    favourite = max(MOVES, key=thrown.count)
    answer = MOVES[(MOVES.index(favourite) + 1) % 3]
    second = match(run_json, f"call {favourite} sure\n{answer}", "--opponent", "dob")
    assert second["ladder"]["passed"] and second["review"]["lessons"][2] == "Next comes Wren."
    assert sum(second["review"]["split"].values()) == pytest.approx(second["review"]["result"])
    assert second["review"]["split"]["unexplained"] == pytest.approx(0, abs=1e-3)
    assert "Rung 2 of 12: Wren" in run("train", "ladder", input="").stdout
    assert "Rung 1 of 12: Dob" in run("train", "ladder", "--player", "Zed", input="").stdout
    (player,) = run_json("stats")["players"]
    assert player["rungs"] == 1 and len(player["ratings"][0]["points"]) == 2
    frame = run_json("stats", "--replay")["frames"][0]
    assert frame["tip"].startswith(f"He nearly always plays {favourite}") and "90% sure" in frame["played"]
    assert run_json("stats", "--replay", 1)["frames"][0]["actions"] == ["dodge", thrown[0]]
    assert "from 1 to 2" in run("stats", "--replay", 3, status=2).stderr
    loser = MOVES[MOVES.index(favourite) - 1]
    rematch = match(run_json, loser, "--opponent", "dob")["review"]["ending"]
    assert rematch.endswith("You did not read Dob this time, but rung 1 stays passed.")
    assert first["review"]["ending"].endswith("yet.") != first["ladder"]["passed"]


def test_leaving_early_gives_no_habit_away_and_the_match_carries_on(run, run_json):
    shown = run("train", "ladder", input="punch\ngrab\n").stdout + run("stats", "--replay").stdout
    assert "Exchange 2" in shown and not re.search("nearly always|likely|Their mix", shown)
    turns = match(run_json, "dodge")["turns"]
    assert [turn["player"] for turn in turns if turn["secret"]][:3] == ["punch", "grab", "dodge"]
    (bout,) = run_json("stats")["players"][0]["bouts"]
    assert bout["result"] is not None


def test_a_seeded_match_repeats_is_not_saved_and_asks_for_the_habit(run, run_json):
    def play(lines):
        return run_json("train", "--opponent", "marl", "--seed", 1, input=lines)["bouts"][0]

    first = play("punch\n" * 45)
    moves = "punch\n" * sum(turn["secret"] for turn in first["turns"])
    named = [play(f"{moves}{number}\n") for number in range(1, 7)]
    assert all(each["turns"] == first["turns"] for each in named)
    assert sum(each["ladder"]["named_right"] for each in named) == 1
    assert run_json("stats")["players"] == []


def test_what_does_not_fit_the_ladder_is_refused(run):
    assert "--as" in run("train", "ladder", "--as", "b", input="", status=2).stderr
    assert "only on the ladder" in run("train", "ledge", "--opponent", "dob", input="", status=2).stderr
    assert "not on the ladder" in run("train", "ladder", "--opponent", "rookie", input="", status=2).stderr
    assert "line 1" in run("train", "rps", input="call rock 150%\nrock\n", status=2).stderr


def test_a_fight_saved_as_ladder_keeps_its_name(run, home):
    (home / "scenarios").mkdir(parents=True)
    (home / "scenarios" / "ladder.toml").write_text(ladder.load_scenario("cliff").to_toml())
    assert "On the cliff edge" in run("train", "ladder", input="").stdout


def test_stats_says_from_the_whole_record_whether_you_can_be_read(run, run_json):
    run("train", "rps", "--rounds", 2, "--bouts", 10, "--seed", 1, input="rock\n" * 20)
    (game,) = run_json("stats")["players"][0]["games"]
    assert [tell["habit"] for tell in game["tells"]["found"]] == ["you play rock"]
    assert (
        game["sentences"]["Being read"] == f"Yes: your {game['scores']['exchanges']} exchanges show a tell."
    )


def test_a_loss_by_sound_moves_is_not_blamed_on_mistakes(run_json):
    review = run_json("train", "tavern", "--seed", 3, input="grab\n" * 40)["bouts"][0]["review"]
    assert review["sentences"]["Mistakes"].startswith("None") and review["split"]["player"] < -0.5
    assert "your moves were sound" in review["verdict"] and len(review["lessons"]) == 3


def test_a_move_has_one_name_in_hints_and_typing(run):
    shown = run("train", "alive", "--as", "b", "--set", "b.shot=12", "--seed", 1, input="?\nBlast\n").stdout
    assert "> Blast" in shown and "special" not in shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_keys_make_a_call_and_one_enter_too_many_keeps_the_review():
    import pty

    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "yomi", "train", "rps", "--rounds", "1"]
    with subprocess.Popen(command, stdin=theirs, stdout=subprocess.PIPE) as process:
        assert any(b"Sealed" in line for line in process.stdout)
        os.write(ours, b"!3pr\n\nlvq")
        shown = process.stdout.read().decode()
    os.close(ours)
    os.close(theirs)
    assert "Exchange 1. You" not in shown and "your choices" in shown
    assert "You had called paper, 90% sure" in shown
