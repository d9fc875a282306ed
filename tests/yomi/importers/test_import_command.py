import json
import os
import subprocess
import sys

import pytest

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
    assert (changed.count("replaced"), "22 more had a namesake too." in changed) == (8, True)
