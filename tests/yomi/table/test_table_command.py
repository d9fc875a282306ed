import os
import re
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from yomi.play.arenas import open_history

FIGHT = ("open-ground", "--set", "rules.rounds=30", "--seed", "5", "--player", "Bard")
PATIENCE = 60


@contextmanager
def terminal(*args):
    """`yomi table` on a pseudo-terminal, as a function that types a line and reads up to the next prompt."""
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "yomi", "table", *args]
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)

    def send(line=None):
        if line is not None:
            os.write(ours, f"{line}\r".encode())
        seen = b""
        while not seen.endswith(b"> "):
            assert select.select([ours], [], [], PATIENCE)[0], seen
            seen += os.read(ours, 65_536)
        return re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", seen.decode())

    try:
        yield send
    finally:
        process.kill()
        process.wait()
        os.close(ours)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.slow
def test_a_table_killed_mid_fight_resumes_with_nothing_lost(run_json):
    lines = ["npc grab", "p", "2", "hit a 1", "npc punch", "g", "3", "p"]
    unbroken = run_json("table", *FIGHT[:-1], "Jo", "--dice", "real", input="\n".join(lines))
    with terminal(*FIGHT, "--dice", "real") as send:
        assert "has sealed" in send()
        assert "not a choice here" in send("kick")
        assert "Enter rolls it" in [send(line) for line in lines[:6]][-1]
    with terminal(*FIGHT) as send:  # The first was killed while it waited for a die.
        assert re.search(r"resumed.*Enter rolls it", send(), re.DOTALL)
        sealed = re.search(r"sealed (\w{16})", send(lines[6]))[1]
    with terminal("--resume") as send:  # The second was killed with a move sealed.
        assert sealed in send()
        send(lines[7])
    resumed = run_json("table", "--resume")
    assert resumed["id"] != unbroken["id"]
    assert all(resumed[key] == unbroken[key] for key in ("log", "facts", "prompt", "steps"))
    bard, jo = ([move.action for move in open_history().past(name)[0].moves] for name in ("Bard", "Jo"))
    assert bard == jo and bard[:2] == ["punch", "grab"]


def test_the_same_command_resumes_only_the_same_unfinished_fight(run_json):
    def opened(*args, **options):
        return run_json("table", "cliff", *args, **options)["id"]

    assert [opened(), opened(), opened("--new"), opened("--npc", "a")] == [f"cliff-{n}" for n in (1, 1, 2, 3)]
    assert [opened(input="hit a 20"), opened()] == ["cliff-2", "cliff-1"]
    left = run_json("table", "--delete", "cliff-3")
    assert [(each["id"], each["over"]) for each in left] == [("cliff-2", True), ("cliff-1", False)]


def test_a_bad_piped_line_stops_there_and_keeps_the_rest(run, run_json):
    error = run("table", *FIGHT, input="set a.hp 3\nset a.hq 2\np\n", status=2).stderr
    assert "standard input, line 2" in error and "a.hp" in error
    assert run_json("table", "--resume")["steps"] == 1


def test_looking_things_up_changes_nothing(run, run_json):
    shown = run("table", *FIGHT, input="?\nset\nlog\nlook\nmore\nq\np\n").stdout
    assert "surprise NAME" in shown and "b.hp" in shown and "yomi table --resume open-ground-1" in shown
    assert run_json("table", "--resume")["revision"] == 1


def test_an_attack_can_be_weighed_at_the_present_position(run, run_json):
    shown = run("table", "cliff", input="set a.hp 2\nask Bandit 1d6 + 1 70%\n").stdout
    alone = run_json(
        "shoot", "cliff", "--set", "a.hp=2", "--set", "a.max_hp=9", "--hit", 0.7, "--damage", "d6+1"
    )
    assert alone["headline"] in shown and run_json("table", "cliff")["steps"] == 1


def test_a_long_map_is_cropped_until_it_is_looked_at(run):
    args = ("table", "open-ground", "--set", f"terrain.map={'#' * 40}.AB.{'#' * 40}")
    assert ".AB." in (near := run(*args).stdout) and "#" * 40 not in near
    assert "#" * 40 in run(*args, input="look\n").stdout


def test_spare_lines_in_a_pipe_do_no_harm(run):
    assert "from line 3 on was not used" in run("table", "cliff", input="\nhit b 9\np\nundo\n").stderr


def test_moves_go_under_the_fighters_name_unless_told_otherwise(run):
    run("table", "cliff", "--no-record", input="npc grab\np\n")
    assert open_history().players() == []
    run("table", "cliff", input="npc grab\np\n")
    assert open_history().players() == ["Mara"]


def test_a_damaged_history_is_mentioned_once(run, home):
    home.mkdir()
    (home / "history.sqlite").write_text("not a database")
    assert run("table", *FIGHT, input="npc punch\np\n" * 3).stderr.count("history is behind") == 1


def test_names_are_shown_as_text(run):
    shown = run("table", "cliff", "--set", "b.name=[red]x\x1b[2J", input="npc grab\np\n").stdout
    assert "[red]x" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((), "no table to resume"),
        (("cliff", "--resume"), "does not go with"),
        (("--list", "--npc", "a"), "--npc does not go with"),
        (("cliff", "--no-record", "--risk", 0.1), "needs a player"),
    ],
)
def test_bad_requests_name_the_mend(run, args, message):
    assert message in run("table", *args, status=2).stderr
