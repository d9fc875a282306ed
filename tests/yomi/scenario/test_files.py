import random

import pytest

from yomi.errors import InputError
from yomi.scenario.load import load_scenario, parse_scenario
from yomi.storage.home import bundled_folder

CLEAN = '''\
title = "Café"
[a]
hp = 9
str = 16
dex = 12
con = 14
[b]
hp = 8
str = 12
dex = 14
con = 12
size = "large"
[terrain]
square = 1.5
map = """
#...
.AB.
~~~~
"""
[rules]
break_up = 0.05
'''


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_editor_can_save_it(tmp_path, encoding, newline):
    path = tmp_path / "fight.toml"
    path.write_bytes(CLEAN.replace("\n", newline).encode(encoding))
    assert load_scenario(path).data() == parse_scenario(CLEAN).data()


@pytest.mark.parametrize(
    ("clean", "written"),
    [
        ("hp = 9", "HP = 9"),
        ("hp = 9", 'hp = "9"'),
        ("hp = 9", "hp = 9.0"),
        ("hp = 9", '"Hit Points" = 9'),
        ("str = 16", "Strength = 16"),
        ("[a]", "[A]"),
        ("hp = 9", "hp\xa0=\xa09"),
        (CLEAN, f"```toml\n{CLEAN}```\n"),
        ('"large"', '"Large"'),
        ("1.5", '"5 ft"'),
        ("1.5", '"1,5 m"'),
        ("break_up = 0.05", 'Break-Up = "5%"'),
        ("#...\n.AB.\n~~~~\n", "    #...\n    .AB.\n    ~~~~\n    "),
        ("#...\n.AB.\n~~~~\n", "\n\t#...  \n\t.AB. \n\t~~~~\t\n\n"),
    ],
)
def test_loose_spellings_read_as_the_clean_file(clean, written):
    assert parse_scenario(CLEAN.replace(clean, written)).data() == parse_scenario(CLEAN).data()


@pytest.mark.parametrize(
    ("clean", "written", "said"),
    [
        ("str = 16", "strenght = 16", "line 4, a.strenght: is not a key here. Did you mean `str`?"),
        ("str = 16", "str = 16\nStrength = 3", "line 5, a.str: is given twice"),
        ("str = 16\ndex = 12\n", "", "line 2, a.str: is missing. Add `str` and `dex`."),
        (".AB.", ".A..", "line 15, terrain.map: has no B"),
        (".AB.", "AAB.", "A at row 2, column 1 and again at row 2, column 2"),
        (".AB.", "A..B", "A at row 2, column 1 and B at row 2, column 4"),
        (".AB.", ".AB?", "unknown '?' at row 2, column 4. Add it to [terrain.legend]"),
        ("hp = 9", "hp = 9\nmax_hp = 8", "line 3, a.hp: is 9, above max_hp (8)"),
        ("hp = 9", "hp = true", "a.hp: is true. Write a whole number"),
        ("hp = 9", 'hp = "1,000"', "a.hp: is '1,000'"),
        ("hp = 9", "hp = nan", "a.hp: is nan"),
        ("hp = 9", "hp = 9\nheight = 2", "a.height: is 2, but"),
        ("hp = 9", "hp = 9\nweapon = 'axe'", "line 4, a.weapon.damage: is missing"),
        ("hp = 9", "hp = 9\nweapon = 6", "line 4, a.weapon: is 6. Write a table"),
        ("hp = 9", "hp = 9\nweapon = { damage = 'd66' }", "line 4, a.weapon.damage: 'd66'"),
        ("hp = 9", "hp = 9\npunch = d6", 'Text and dice need quotes: punch = "d6"'),
        ("hp = 9", "hp = 9\nname = “Mara”", "straight quotes"),
        ("hp = 9", "hp = 9\ntoughness = 7", 'put system = "fisticuffs"'),
        ('"large"', '"larg"', 'Did you mean "large"?'),
        ("0.05", "0.0001", "rules.break_up: is 0.0001, too rare to solve for"),
        ("0.05", "5", 'a percentage like "5%"'),
        ("0.05", "0.05\nlanding = 0", "belongs under [terrain]"),
        ("[rules]", "[terrain.legend]\nA = 'wall'\n[rules]", "terrain.legend.A: cannot be in the legend"),
        ("title", "system = 'chess'\ntitle", 'line 1, system: is \'chess\'. Write "brawl", "fisticuffs", '),
        ("title", "system = 'encounters'\ntitle", 'Did you mean "encounter"?'),
    ],
)
def test_a_mistake_gets_the_file_the_place_and_the_mend(run, tmp_path, clean, written, said):
    path = tmp_path / "fight.toml"
    path.write_text(CLEAN.replace(clean, written, 1), encoding="utf-8")
    result = run("solve", path, "--json", status=2)
    assert result.stderr.startswith(f"Error: {path}, ")
    assert said in result.stderr
    assert result.stdout == ""


def test_missing_and_binary_files(run, tmp_path):
    assert "Did you mean 'cliff'?" in run("solve", "clif", status=2).stderr
    assert "cannot be read" in run("solve", tmp_path / "none.toml", status=2).stderr
    assert "cannot be read" in run("solve", tmp_path, status=2).stderr
    (tmp_path / "empty.toml").touch()
    assert "is empty" in run("solve", tmp_path / "empty.toml", status=2).stderr
    (tmp_path / "picture.toml").write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00\x00")
    assert "not a text file" in run("solve", tmp_path / "picture.toml", status=2).stderr


def test_a_blank_title_is_no_title():
    assert parse_scenario(CLEAN.replace("Café", "")).heading == "A against B"


def test_a_scenario_written_out_reads_back():
    scenario = load_scenario("idol", settings={"a.name": 'say "hi" \\', "terrain.square": "5 ft"})
    assert parse_scenario(scenario.to_toml()).data() == scenario.data()


@pytest.mark.parametrize("name", ["idol", "last-orders", "colossus", "alive"])
def test_mangled_files_are_read_or_refused_clearly(name):
    text, rng = (bundled_folder() / "scenarios" / f"{name}.toml").read_text(), random.Random(name)
    values = [
        "[]",
        "{}",
        "[[1]]",
        "-1",
        "1e99",
        "inf",
        '""',
        "true",
        "1979-05-27",
        "{ a = 1 }",
        '"\\u0000"',
        "0x" + "f" * 900,
    ]
    refused = 0
    for _ in range(400):
        lines = text.split("\n")
        at = rng.randrange(len(lines))
        line, cut = lines[at], rng.randrange(len(lines[at]) + 1)
        lines[at] = rng.choice(
            [
                "",
                rng.choice(lines),
                f"{line.partition('=')[0]}= {rng.choice(values)}",
                line[:cut] + rng.choice('[]{}".=#A ') + line[cut:],
            ]
        )
        try:
            parse_scenario("\n".join(lines), "file")
        except InputError as error:
            assert error.source == "file"
            refused += 1
    assert 100 < refused < 400


def test_a_file_given_to_the_wrong_command_is_sent_to_the_right_one(run, tmp_path):
    roster, fight = tmp_path / "party.csv", tmp_path / "fight.toml"
    roster.write_text("name,hp\nPip,3")
    fight.write_text(CLEAN)
    assert "`yomi import` reads" in run("solve", roster, status=2).stderr
    assert "`yomi import FILE --save`" in run("solve", "cliff", "--b", "party.csv", status=2).stderr
    assert "`yomi solve`" in run("game", fight, status=2).stderr
