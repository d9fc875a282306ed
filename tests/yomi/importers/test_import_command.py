import io
import json
import os
import subprocess
import sys

import pytest

from yomi.cli import import_
from yomi.scenario import library
from yomi.scenario.load import load_scenario

GRUB = "Grub: AC 7, HD 2 (9hp), Att 1 × club (1d6)\n"
BIG_GRUB = GRUB.replace("9hp", "14hp")
MARA = "Mara hp 9 str 16 dex 12 con 14"


def saved_hp(name):
    return load_scenario(a=MARA, b=name).b.hp


def test_it_shows_what_was_read_and_assumed_and_saves_nothing_unasked(run, home):
    shown = run("import", input=GRUB).stdout
    assert "Grub: 9 hp, Str 13 Dex 10 Con 10, club d6, AC 12" in shown
    assert "scores of 10" in shown
    assert not home.exists()


def test_json_is_a_list_of_fighters_and_warnings_go_aside(run, tmp_path):
    path = tmp_path / "notes"
    path.write_text(GRUB + "Ghost: AC 3, HP 0, Att 1 × touch (1d6)", encoding="utf-16")
    result = run("import", path, "--json", "--save")
    assert json.loads(result.stdout) == [
        {"name": "Grub", "hp": 9, "str": 13, "dex": 10, "con": 10, "size": "medium", "ac": 12,
         "weapon": {"name": "club", "damage": "d6"}}
    ]  # fmt: skip
    assert "scores of 10" in result.stderr
    assert f"Could not read Ghost ({path}, line 2): hp is '0'" in result.stderr


@pytest.mark.parametrize("text", ["", "Ghost: AC 3, HP 0", "[1, 2]", "{"])
def test_nothing_read_is_bad_input(run, text):
    result = run("import", "--json", input=text, status=2)
    assert result.stdout == ""
    assert "standard input" in result.stderr


def test_a_saved_fighter_is_there_by_name_and_saving_again_changes_nothing(run, home):
    for _ in range(2):
        assert "Saved grub." in run("import", "--save", input=GRUB).stdout
    assert saved_hp("grub") == 9
    assert len(list(home.glob("fighters/*"))) == 1


def test_a_different_fighter_takes_the_name_and_the_one_before_is_kept(run):
    run("import", "--save", input=GRUB)
    assert "now called grub-old" in run("import", "--save", input=BIG_GRUB).stdout
    assert (saved_hp("grub"), saved_hp("grub-old")) == (14, 9)


def test_replace_gives_way_only_where_asked(run):
    library.save("fighter", "grub-2", {"hp": 77, "str": 1, "dex": 1, "con": 1})
    run("import", "--save", input=GRUB)
    assert "replaced" in run("import", "--replace", input=BIG_GRUB + GRUB).stdout
    assert [saved_hp(name) for name in ("grub", "grub-2", "grub-3")] == [14, 77, 9]


def test_a_saved_file_that_no_longer_reads_is_not_overwritten(run):
    path = library.save("fighter", "grub", {})
    path.write_text("half an edit =")
    run("import", "--save", input=GRUB)
    assert path.with_stem("grub-old").read_text() == "half an edit ="
    assert saved_hp("grub") == 9


def test_only_and_name(run, run_json):
    both = GRUB + GRUB.replace("Grub", "Old Grub")
    (fighter,) = run_json("import", "--only", "old grub", "--name", "Nan", input=both)
    assert fighter["name"] == "Nan"
    assert "Did you mean 'grub'" in run("import", "--only", "grubb", input=both, status=2).stderr
    assert "--only" in run("import", "--name", "Nan", input=both, status=2).stderr


@pytest.mark.parametrize("name", ["=1+1", "<b>x</b>", "[red]x", "Ægir 龍", "../up", "???", "龍" * 90])
def test_names_stay_text_and_stay_in_their_folder(run, home, name):
    twins = "".join(f"{name},{hp}\n" for hp in (5, 6))
    shown = run("import", "--save", input=f"name,hp\n{twins}").stdout
    assert name[:20] in shown
    assert [path.parent.name for path in home.parent.rglob("*.toml")] == ["fighters"] * 2


def test_an_escape_code_is_spelled_out(run):
    result = run("import", input="name,hp\n\x1b[2Jx,5\n\x1b[2Jy,no\n")
    assert "\\x1b[2Jx" in result.stdout
    assert "\x1b" not in result.output


def test_a_name_survives_a_plain_ascii_locale(home):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def yomi(*words, **more):
        done = subprocess.run(
            [sys.executable, "-m", "yomi", *words], env=ascii_only, capture_output=True, **more
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    yomi("import", "--save", "--json", input="Ægir 龍: HP 2".encode())
    names = yomi("solve", "--a", "Ægir 龍", "--b", "Zoë 1hp str 9 dex 9 con 9 punch d6−2", "--json")["names"]
    assert names == {"a": "Ægir 龍", "b": "Zoë"}


def test_a_mistyped_name_does_not_stop_the_rest(run):
    result = run("import", "--only", "grub", "--only", "old grubb", "--save", input=GRUB + "Old " + GRUB)
    assert "Did you mean 'old-grub'" in result.stderr
    assert saved_hp("grub") == 9


def test_fighters_are_saved_though_nobody_reads_what_is_printed(home):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "yomi", "import", "--save"]
    subprocess.run(command, input=b"name,hp\nGrub,9\nBad,x", stdout=writer, stderr=writer)
    os.close(writer)
    assert saved_hp("grub") == 9


def test_the_notice_names_those_to_check(run):
    assert "Check Door against the source." in run("import", input=GRUB + "Door: AC 19, hp 27").stdout


def test_guessing_is_one_switch_that_is_on(run_json):
    big = GRUB.replace("HD 2", "HD 6").replace("1 ×", "2 ×")
    read = [run_json("import", *flag, input=big)[0] for flag in ([], ["--guess"], ["--no-guess"])]
    assert [(each["size"], each.get("blows")) for each in read] == [
        ("large", 2),
        ("large", 2),
        ("medium", None),
    ]


def test_a_whole_bestiary_suggests_a_fair_foe_and_is_listed_by_name(run):
    bestiary = "name,hp\n" + "".join(f"Beast {hp},{hp}\n" for hp in range(300, 0, -10))
    assert "--b beast-30\n" in run("import", "--save", input=bestiary).stdout
    assert "beast-100, beast-110" in run("list").stdout
    assert "110 hp" in run("list", "fighters").stdout
    changed = run("import", "--replace", input=bestiary.replace("0\n", "1\n")).stdout
    assert (changed.count("Replaced"), "22 more had a namesake too." in changed) == (8, True)


def test_a_long_import_is_a_line_each_and_ends_in_a_summary(run):
    bestiary = "name,hd,speed\n" + "".join(f"Beast {n},2,{'fly 30' if n < 5 else 30}\n" for n in range(30))
    lines = run("import", input=bestiary).stdout.splitlines()
    end = " ".join(lines[30:])
    assert all(line.startswith("Beast") for line in lines[:30])
    assert "5 flying" in end and "30 had a guessed Strength or size" in end and "30 had no Dex or Con" in end


TROLL = "Troll: AC 4, HD 6+3 (30hp), Att 2 × Talon (1d6), 1 × Club (1d6), MV 30' flying\n"
OLD_TROLL = 'name = "Troll"\nhp = 30\nstr = 10\ndex = 10\ncon = 10\nsize = "medium"\npunch = "d6"\n'
OLD_TROLL += '\n[weapon]\nname = "Club"\ndamage = "d6"\n'


def stored(text):
    path = library.save("fighter", "troll", {})
    path.write_text(text)
    return path


def test_importing_again_brings_a_fighter_from_an_earlier_release_up_to_date(run):
    path = stored(OLD_TROLL)
    assert "up to date" in run("import", "--save", input=TROLL).stdout
    troll = load_scenario(a=MARA, b="troll").b
    assert (troll.blows, troll.flies, troll.strength, troll.size, troll.ac) == (3, True, 18, "large", 15)
    assert list(path.parent.iterdir()) == [path]


def test_what_was_added_by_hand_outlasts_importing_again(run):
    path = stored('# Under the bridge.\nGives_Up_At = "25%"\n' + OLD_TROLL)
    for _ in range(2):
        run("import", "--save", input=TROLL)
    troll = load_scenario(a=MARA, b="troll").b
    assert (troll.blows, troll.gives_up_at) == (3, "25%")
    assert path.read_text().startswith("# Under the bridge.")
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("edit", ["blows = 4\n", "flies = false\n", "max_hp = 30\nac = 19\n"])
def test_what_was_changed_by_hand_is_set_aside_and_said(run, edit):
    path = stored(edit + OLD_TROLL)
    assert "now called troll-old" in run("import", "--save", input=TROLL).stdout
    assert path.with_stem("troll-old").read_text() == edit + OLD_TROLL
    assert load_scenario(a=MARA, b="troll").b.blows == 3


def test_a_guess_that_was_corrected_by_hand_is_not_lost(run, home):
    run("import", "--save", input=TROLL)
    path = home / "fighters" / "troll.toml"
    path.write_text(path.read_text().replace('"large"', '"medium"'))
    assert "now called troll-old" in run("import", "--save", input=TROLL).stdout
    assert load_scenario(a=MARA, b="troll-old").b.size == "medium"


def test_the_same_monster_with_and_without_guesses_is_one_fighter(run, home):
    for flag, blows in (("--no-guess", 1), ("--guess", 3), ("--no-guess", 1)):
        run("import", "--save", flag, input=TROLL)
        assert load_scenario(a=MARA, b="troll").b.blows == blows
    assert len(list(home.glob("fighters/*"))) == 1


def test_namesakes_in_one_bestiary_keep_their_places_when_it_is_imported_again(run, home):
    for flag in ("--no-guess", "--guess"):
        run("import", "--save", flag, input=GRUB + BIG_GRUB)
    assert {path.stem: saved_hp(path.stem) for path in home.glob("fighters/*")} == {"grub": 9, "grub-2": 14}


def test_many_that_are_set_aside_are_all_counted(run):
    bestiary = "name,hp\n" + "".join(f"Beast {hp},{hp}\n" for hp in range(10, 130, 10))
    run("import", "--save", input=bestiary)
    shown = " ".join(run("import", "--save", input=bestiary.replace("0\n", "1\n")).stdout.split())
    assert "now called beast-10-old," in shown and "and 4 more." in shown


def test_a_paste_is_read_from_a_console_that_refuses_large_reads(monkeypatch):
    class Console(io.BytesIO):
        def readinto(self, buffer):
            if len(buffer) > 32 << 20:
                raise ValueError("cannot read more than 33554432 bytes")
            return super().readinto(buffer)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Console(GRUB.encode()))))
    assert import_._pasted() == GRUB.encode()


def test_a_line_pasted_into_a_terminal_may_be_longer_than_its_line_editor_takes(home):
    termios = pytest.importorskip("termios")
    keyboard, terminal = os.openpty()
    usual = termios.tcgetattr(terminal)
    usual[3] &= ~termios.ECHO  # Nobody reads the screen.
    termios.tcsetattr(terminal, termios.TCSANOW, usual)
    command = [sys.executable, "-m", "yomi", "import", "--json"]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"Paste" in process.stderr.readline()
        with open(keyboard, "wb", closefd=False) as keys:
            keys.write(b'{"name": "Grux\x7fb",' + b" " * 6_000 + b'"hd": 2}\n\x04')
        printed, _ = process.communicate(timeout=120)
    assert json.loads(printed)[0]["name"] == "Grub"
    assert termios.tcgetattr(terminal)[3] == usual[3]
    os.close(keyboard)
    os.close(terminal)
