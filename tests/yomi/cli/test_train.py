import csv
import hashlib
import os
import re
import subprocess
import sys

import pytest
from rich.console import Console

from trainer.history import History
from trainer.wording import Unit, points, score
from yomi.cli.keyboard import hotkeys

THROWS = "rock\npaper\nrock\nrock\nscissors\n"


def actions(document):
    return [turn["player"] for bout in document["bouts"] for turn in bout["turns"] if turn["secret"]]


def test_a_seed_replays_exactly_whatever_the_history_holds(run, run_json):
    first, second = (run("train", "rps", "--seed", 1, input=THROWS * 6).stdout for _ in range(2))
    assert first == second != run("train", "rps", "--seed", 2, input=THROWS * 6).stdout
    assert "It remembers 90 exchanges" in run("train", "rps", "--seed", 1, "--memory", input="").stdout
    assert run_json("stats")["players"][0]["exchanges"] == 90


def test_the_seals_on_screen_can_be_checked(run):
    shown = run("train", "rps", input=THROWS).stdout
    opened = re.findall(r"Seal: (.+)", shown)
    assert len(opened) == 5
    assert [hashlib.sha256(seal.encode()).hexdigest()[:16] for seal in opened] == re.findall(
        r"Sealed: (\w+)", shown
    )[:5]


@pytest.mark.parametrize(
    "typed",
    [
        "r\np\ns",
        "rps\n",
        "1\n2\n3\n",
        "Rock, PAPER scissors\n",
        "# warm up\n\n ro \r\n?\r\npap\r\nsciss\r\nq\r\nrock\r\n",
        "\ufeffrock\rpaper\rscissors\r",
        "rock\r\npaper\r\nscissors\r\n".encode("utf-16"),
    ],
)
def test_piped_moves_as_people_write_them(run_json, typed):
    assert actions(run_json("train", "rps", input=typed)) == ["rock", "paper", "scissors"]


def test_a_bad_line_is_named_and_earlier_moves_are_kept(run, run_json):
    result = run("train", "rps", input="rock\n\npapre\n", status=2)
    assert "standard input, line 3: 'papre' is not a choice here. Did you mean 'paper'?" in result.stderr
    assert run_json("stats")["players"][0]["exchanges"] == 1


def test_moves_that_are_left_over_are_reported_or_played(run, run_json):
    assert "left over" in run("train", "rps", "--rounds", 2, input=THROWS).stderr
    assert len(actions(run_json("train", "rps", "--rounds", 2, "--bouts", 9, input=THROWS))) == 5


@pytest.mark.parametrize("side", "ab")
def test_a_script_need_not_know_which_exchanges_it_wins(run_json, side):
    script = ["grab", "dodge", "punch"] * 10
    args = ("--as", side, "--opponent", "rookie", "--seed", 1, "--bouts", 99)
    played = run_json("train", "cliff", *args, input="\n".join(script))
    assert actions(played) == script
    assert any(turn["player"] and not turn["secret"] for bout in played["bouts"] for turn in bout["turns"])
    for bout in played["bouts"]:
        parts = [bout["review"]["split"][part] for part in ("position", "player", "opponent", "luck")]
        assert sum(parts) == pytest.approx(bout["review"]["result"], abs=1e-5)


def test_an_open_duel_has_no_seals_and_scores_only_mistakes(run_json):
    (bout,) = run_json("train", "hostage", "--seed", 1, input="best\n" * 50)["bouts"]
    assert bout["over"] and not any(turn["seal"] for turn in bout["turns"])
    assert list(bout["review"]["sentences"]) == ["Mistakes"]
    assert bout["review"]["scores"]["mistakes"]["count"] == 0
    assert bout["review"]["split"]["unexplained"] == pytest.approx(0, abs=1e-5)


def test_an_opponent_claims_no_habit_where_nothing_is_secret(run):
    assert "hidden habit" not in run("train", "hostage", "--opponent", "rookie").stdout
    assert "hidden habit" in run("train", "informer", "--opponent", "rookie").stdout


def test_the_review_fits_a_screen(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    shown = run("train", "bookshelves", "--seed", 1, "--bouts", 6, input="dpdpgp\n" * 40).stdout
    reviews = re.findall(
        r"\n\n([^\n]+\n(?:Your best|You made no|There was no).*?\nTells.*?)(?:\n\n|\Z)", shown, re.DOTALL
    )
    assert len(reviews) == 6
    assert max(review.count("\n") for review in reviews) < 23


@pytest.mark.parametrize("command", ["train", "drill"])
def test_a_long_map_is_cropped(run, command):
    shown = run(command, "open-ground", "--set", f"terrain.map={'#' * 40}.AB.{'#' * 40}").stdout
    assert "#" * 8 in shown and "#" * 20 not in shown


def test_a_matrix_file(run, run_json, tmp_path):
    path = tmp_path / "penalty.csv"
    path.write_text(",left,right\n[red]left,0.3,0.9\nquick,1,0.4\n")
    (bout,) = run_json("train", path, "--rounds", 2, input="quick\n[red]left\n")["bouts"]
    assert bout["review"]["split"]["position"] == pytest.approx(1.3)
    assert "Your [red]left meets" in run("train", path, input="[red]left\n").stdout
    path.write_text("1,2\n" * 31)
    assert "more than 30 actions" in run("train", path, status=2).stderr
    path = path.with_suffix(".nfg")
    path.write_text('NFG 1 R "Dilemma" { "A" "B" } { 2 2 }\n3 3 5 0 0 5 1 1\n')
    assert "not a pure contest" in run("train", path, status=2).stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["rps", "--opponent", "rookie", "--risk", 0.1], "limits the reader"),
        (["rps", "--risk", "nan"], "Make it 0 or more"),
        (["cliff", "--rounds", 3], "rules.rounds"),
        (["rps", "--set", "a.hp=3"], "matrix game"),
        (["rps", "--player", " "], "name"),
    ],
)
def test_settings_that_cannot_apply_are_refused(run, args, message):
    assert message in run("train", *args, status=2).stderr


def test_a_damaged_history_is_reported_and_a_guest_can_still_play(run, home):
    home.mkdir()
    (home / "history.sqlite").write_text("not a database")
    for command in ("train", "drill", "stats"):
        assert "left untouched" in run(command, status=1).stderr
    run("train", "rps", "--no-save", input=THROWS)
    assert (home / "history.sqlite").read_text() == "not a database"


def test_a_drill_from_a_pipe(run, run_json):
    args = ("drill", "--seed", 1, "--kind", "mix", "--questions", 7)
    assert run_json(*args, input="1/3 1/3 1/3\n" * 7)["summary"] == "1 of 7 right."
    assert "line 1" in run(*args, input="lizard 100\n", status=2).stderr
    assert run_json("stats")["players"][0]["drills"] == {"mix": {"right": 1, "asked": 7}}


def test_stats_show_progress_and_export_it(run, run_json, tmp_path):
    assert "Nobody has played" in run("stats").stdout
    run("train", "rps", "--player", "=Ann", "--seed", 1, input="r" * 30)
    run("train", "rps", "--player", "=ann", "--seed", 2, input="rppsrsprrspsprsspprrsrpspsrrps")
    run("train", "rps", "--player", "Bo", input="r" * 12)
    (game,) = run_json("stats", "--player", "=ANN")["players"][0]["games"]
    early, late = game["periods"]
    assert early["read_edge"] > 0.5 > late["read_edge"]
    assert game["tells"]["sentences"][0].startswith("Your old tell is fading: you play rock")
    assert "Evidence against luck" in " ".join(run("stats").stdout.split())
    assert "Did you mean 'Bo'" in run("stats", "--player", "Bob", status=2).stderr
    assert "--player" in run("stats", "--plot", tmp_path / "all.png", status=2).stderr

    run("stats", "--player", "=Ann", "--plot", tmp_path / "ann.png", "--csv", tmp_path / "ann.csv")
    assert (tmp_path / "ann.png").read_bytes().startswith(b"\x89PNG")
    rows = list(csv.DictReader((tmp_path / "ann.csv").read_text().splitlines()))
    assert [(row["player"], row["exchanges"]) for row in rows] == [("'=Ann", "30"), ("'=ann", "30")]


def test_keys_go_by_initial_where_they_can():
    assert hotkeys(["punch", "parry", "quick", "1st"], "q") == {
        "p": "punch",
        "2": "parry",
        "3": "quick",
        "1": "1st",
    }


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_one_key_a_move_on_a_terminal(run_json):
    import pty
    import termios

    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)[3] & (termios.ECHO | termios.ICANON)
    command = [sys.executable, "-m", "yomi", "train", "rps"]
    with subprocess.Popen(command, stdin=theirs, stdout=subprocess.PIPE) as process:
        assert any(b"Sealed" in line for line in process.stdout)
        os.write(ours, b"R\x1bOPx?sq")  # A capital, the F1 key, a stray letter, a hint, a move, and quit.
        shown = process.stdout.read().decode()
    assert termios.tcgetattr(theirs)[3] & (termios.ECHO | termios.ICANON) == before
    os.close(ours)
    os.close(theirs)
    assert re.findall(r"Your (\w+) meets", shown) == ["rock", "scissors"]
    assert "Best play: rock 34%" in shown and "You left early." in shown and "your choices" not in shown


def test_a_duels_open_choices_are_not_given_away(run_json):
    (bout,) = run_json("train", "hostage", "--seed", 1, input="strike\n")["bouts"]
    assert not bout["prompt"]["follow_up"]
    assert bout["review"]["moments"][0]["played"] == "strike"


def test_piped_moves_share_writes_and_none_is_shown_before_it_is_saved(run, monkeypatch):
    saved, shown, record, draw = [], [], History.record, Console.render_lines

    def count_saved(history, info, moves, result=None):
        record(history, info, moves, result)
        saved.append(len(moves))

    def count_shown(console, line, *more, **options):
        if " meets their " in str(line):
            shown.append(sum(saved))
        return draw(console, line, *more, **options)

    monkeypatch.setattr(History, "record", count_saved)
    monkeypatch.setattr(Console, "render_lines", count_shown)
    run("train", "rps", "--rounds", 300, "--opponent", "rookie", input="r\n" * 210)
    assert saved == [200, 10] and shown == [200] * 200 + [210] * 10


def test_a_script_that_waits_for_each_outcome_gets_it_and_a_kill_loses_nothing(run_json):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "yomi", "train", "rps"], **pipes) as process:
        for _ in range(3):
            print("rock", file=process.stdin, flush=True)
            assert any("Your rock meets" in line for line in process.stdout)
        process.kill()
    assert run_json("stats")["players"][0]["exchanges"] == 3


@pytest.mark.parametrize("size", [1e-5, 0.0005, 0.004, 0.0095, 0.04, 0.77])
def test_the_trainer_writes_scores_as_the_other_commands_do(size):
    assert (Unit.SHARE.amount(size), Unit.SHARE.show(size)) == (points(size), score(size, fine=True))


def test_a_situation_is_said_once(run):
    assert run("train", "wake-up", input="").stdout.count("Knockdown, with Vex attacking") == 1


def test_a_drill_says_whose_moves_are_whose_when_the_sides_share_none(run):
    asked = run("drill", "wake-up", "--seed", 1, input="").stdout
    assert "Yours   Block beats shimmy, tech beats throw." in asked
    assert "Theirs  Throw beats block, meaty beats tech" in asked


def test_a_replay_says_what_an_open_choice_was_about(run):
    run("train", "covering-fire", "--seed", 1, input="punch\n" * 3)
    shown = " ".join(run("stats", "--replay", input="").stdout.split())
    assert re.search(r"Yew can shoot at Warlord, [^.]+\. You chose", shown)


def test_a_bout_for_points_ends_with_who_won(run_json):
    reviews = [
        run_json("train", "rps", "--rounds", 1, "--seed", 1, "--no-save", input=move)["bouts"][0]["review"]
        for move in "rps"
    ]
    endings = {review["result"]: review["ending"].partition(".")[0] for review in reviews}
    assert endings == {1: "You win", 0: "A draw", -1: "You lose"}
