"""An encounter's file, its match-ups, the saved party and the story, from the command line."""

from pathlib import Path

import pytest
import tomlkit
from markdown_it import MarkdownIt

from yomi.core.answer import in_ten
from yomi.play.encounter.matchups import matchups, values_alone
from yomi.play.encounter.muster import read_entry
from yomi.play.encounter.party import read_party
from yomi.play.encounter.plan import load_plan
from yomi.scenario import library


@pytest.fixture
def write(keys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def written(**changes):
        Path("night.toml").write_text(tomlkit.dumps({"system": "encounter", **keys, **changes}))
        return "night.toml"

    return written


@pytest.mark.parametrize("style", ["lively", "classic"])
def test_the_value_of_each_matchup_is_of_those_two_alone(write, run_json, style):
    found = run_json("solve", write(terrain="cliff"), *["--style", style] * (style == "classic"))["matchups"]
    assert [(each["a"], each["b"]) for each in found] == [
        (a, f"Thug {n}") for a in ("Brakka", "Pip") for n in (1, 2)
    ]
    pair = "--a", "Pip hp 10 str 9 dex 16 con 10", "--b", "Thug hp 14 str 15 dex 11 con 14 weapon mace d6"
    alone = run_json("solve", *pair, "--terrain", "cliff", "--style", style)["value"]
    assert found[3]["value"] == pytest.approx(alone, abs=1e-6)


def test_the_strong_take_the_dangerous_and_nobody_is_sent_to_lose(write, keys, run, run_json):
    found = run_json("solve", write(foes=["goblin", "goblin", "thug"]))
    assert found["pairs"] == [{"a": "Brakka", "b": "Thug"}, {"a": "Pip", "b": "Goblin 1"}]
    found = run_json("solve", write(foes=["goblin", "giant"]))
    assert "Deadly: Brakka and Pip should keep away from Giant." in found["notes"]
    uphill = run_json("solve", write(party=[keys["party"][1]], foes=["Tough hp 12 str 12 dex 12 con 12"]))
    assert 0.25 < uphill["matchups"][0]["value"] < 0.45 and not uphill["pairs"]
    assert "Brakka against Thug. Dull" in run("solve", write(rules={"style": "classic"})).stdout


def test_new_and_bundled_ones_read_and_are_listed(write, run):
    run("new", "--system", "encounter", "mine")
    run("new", "--from", "last-call", "copy")
    assert all(load_plan(name).world.members for name in ("mine", "copy.toml", *library.entries("encounter")))
    assert "last-call" in run("list", "encounters").stdout


def test_saved_fighters_change_no_bundled_encounter():
    before = [load_plan(name).world for name in library.entries("encounter")]
    for name in library.entries("fighter"):
        library.save("fighter", name, {"hp": 1, "str": 1, "dex": 1, "con": 1})
    assert [load_plan(name).world for name in library.entries("encounter")] == before


@pytest.mark.parametrize("command", ["advise", "review", "train", "card", "odds"])
def test_other_commands_say_what_takes_an_encounter(write, run, command):
    for source in (write(), "last-call"):
        assert "`yomi solve` and `yomi table` take it" in run(command, source, status=2).stderr


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"foes": []}, "foes: has nobody in it"),
        ({"foes": ["3 wyverns"]}, "foes.1: there is no fighter"),
        ({"foes": ["thug", {"name": "thug", "hp": "many"}]}, "foes.2.hp: is 'many'"),
        ({"foes": [{"name": "thug", "count": 0}]}, "foes.1.count"),
        ({"foes": ["40 thugs", "19 goblins"]}, "the limit is 60"),
        ({"foes": [{"name": "Ma", "martial_arts": 13}]}, "Fisticuffs"),
        ({"foes": [7]}, "foes.1: is 7"),
        ({"party": "Nobody"}, "party: There is no saved party"),
        ({"terrain": {"map": "AB."}}, "no room for"),
        ({"terrain": {"map": "A?B"}}, "terrain.map"),
        ({"rules": {"until": "dawn"}}, "rules.until"),
        ({"a": "mara"}, "a: is for a fight of two"),
    ],
)
def test_a_bad_file_says_where_and_what(write, run, changes, said):
    error = run("table", write(**changes), status=2).stderr
    assert "night.toml" in error and said in error


def test_options_for_two_are_refused(write, run):
    assert "--npc is for a fight of two" in run("table", write(), "--npc", "a", status=2).stderr


def test_sixty_fighters_play(write, run_json):
    found = run_json("table", write(foes=["58 goblins"]), input="\n\n\n")
    assert len({each["mark"] for each in found["fighters"]}) == 60 and found["steps"] == 3


def test_it_is_resumed_listed_and_deleted_as_a_table_is(write, run, run_json):
    run("table", write(), input="\nhit pip 3\n")
    assert run_json("table", write())["steps"] == run_json("table", "--resume")["steps"] == 2
    assert run_json("table", write(), "--new")["id"] == "night-e2"
    assert [each["id"] for each in run_json("table", "--delete", "night-e2")] == ["night-e1"]


def test_a_party_keeps_its_wounds_until_it_rests(write, run, run_json):
    def hp(*options, lines=""):
        return {each["name"]: each["hp"] for each in run_json("table", *options, input=lines)["fighters"]}

    hp(write(), lines="hit brakka 7\nrage brakka\nsave party Zoë's 龍\nhit pip 10\nhit brakka 8\nundo\n")
    later = write(party="Zoë's 龍", foes=["goblin"])
    assert "Brakka 13/20 hp, Pip 0/10 hp" in run("list", "encounters").stdout
    assert run_json("solve", later)["matchups"][1]["forecast"] == "Pip is down."
    assert not any("Pip" in note for note in run_json("solve", later)["notes"])
    assert hp(later, lines="hit brakka 2\n") == {"Brakka": 11, "Pip": 0, "Goblin": 7}
    hp("--resume", "night-e1", lines="heal brakka 5\n")
    assert read_party("Zoë's 龍").about == "Brakka 16/20 hp, Pip 0/10 hp"
    hp(later, lines="rest\n")
    assert hp(later, "--new") == {"Brakka": 20, "Pip": 10, "Goblin": 7}


def test_the_story_is_markdown_in_which_names_stay_text(begin, keys):
    name = "1. <b>*X*</b> [a](b) `c` |_d_ &amp; ~~e~~ \\"
    game = begin(None, title="# <i>Night</i> #", party=[keys["party"][0] | {"name": name}])
    game("", f"hit {name} 3", "set thug 1 str 3")
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(game.encounter.story())
    inline = [child for token in tokens for child in token.children or ()]
    texts = [child.content for child in inline]
    assert {child.type for child in inline} == {"text"}
    assert {"# <i>Night</i> #", "Round 1", name, f"{name} takes 3.", "17/20 hp"} <= set(texts)
    assert not any("Strength" in text for text in texts)


def test_a_story_replaces_only_an_earlier_one_of_itself(write, run):
    run("table", write(), input="\nsave story tale\nhit pip 3\nsave story tale\n")
    Path("tale.md").write_text(edited := Path("tale.md").read_text() + "My notes.\n")
    assert "already exists" in run("table", write(), input="save story tale\n", status=2).stderr
    assert "- Pip takes 3." in edited == Path("tale.md").read_text()


def test_a_line_takes_what_an_encounter_adds_to_a_fighter():
    line = "2 thugs, shot d8 + 3, init 12, weapon sling shot d4 temperament brute"
    first, _ = read_entry(line, foe=True)
    assert (first.shot, first.initiative, first.temperament) == ("d8+3", 12, "brute")
    assert first.keys["weapon"] == {"name": "sling shot", "damage": "d4"}


@pytest.mark.parametrize("ground", [{}, {"terrain": "cliff"}])
@pytest.mark.slow
def test_a_brawl_is_forecast_as_the_table_will_have_it(write, begin, keys, run_json, ground):
    party = [*keys["party"], "Odo hp 12 str 16 dex 10 con 14 ac 18 attack 5 weapon hammer d8+3"]
    night = {"party": party, "foes": ["giant hp 36", "goblin"], **ground}
    first = run_json("solve", write(**night))["matchups"][0]
    game = begin("brakka 20 giant 15 pip 9 odo 8 goblin 7", **night)
    game("challenge giant", "accept")
    fight, state = game.encounter.now.fight
    assert first["with_friends"] == pytest.approx(fight.value(state), abs=1e-6)
    assert first["value"] < 0.25 < first["with_friends"] and "deadly" not in first["flags"]
    assert f"wins {in_ten(first['with_friends'])}" in first["forecast"]


def test_each_later_challenge_is_forecast_with_the_friends_who_are_left(write):
    ann = "Ann hp 20 str 17 dex 14 con 16 attack 9 shot 9"
    found = matchups(load_plan(write(party=[f"2 {ann}"])))
    assert [(each.a, each.b) for each in found.pairs] == [("Ann 1", "Thug 1"), ("Ann 2", "Thug 2")]
    assert found.pairs[0] == found.matchups[0]
    alone = values_alone(load_plan("night.toml"))["Ann 2", "Thug 2"]
    assert found.pairs[1].with_friends == pytest.approx(alone, abs=1e-6) != found.pairs[0].with_friends


def test_armour_and_regeneration_count_against_ordinary_attacks(begin):
    game = begin(
        "brakka 20 pip 15 troll 1", foes=["Troll hp 40 str 18 dex 9 con 9 soak 2 may_resist regeneration"]
    )
    game("attack troll 8")
    assert game["Troll"].hp == 34
    for label, hp in (("regenerate", 31), ("stop regenerating", 25)):
        command = next(each.order for each in game["Troll"].offers if each.label == label)
        game.encounter.take(game.encounter.order(command))
        game("hit troll 8")
        assert game["Troll"].hp == hp
