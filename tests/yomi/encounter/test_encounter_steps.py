"""Turns, names and taking back, where an encounter has hurt the wrong fighter or lost a turn."""

import pytest

from tests.yomi.typed import obey
from yomi.errors import InputError
from yomi.play.lines import read_line


def turns(game, count):
    return [game("next").turn for _ in range(count)]


def test_a_second_attack_never_falls_to_whoever_is_next(begin):
    game = begin("brakka 20 thug 1 10 thug 2 5 pip 1")
    game("pip challenges thug 1", "accept", "brakka attacks thug 2 3", "next")
    assert game.view.turn == "Thug 2"
    with pytest.raises(InputError, match="Thug 2 attacking Thug 1"):
        game("attack thug 1 5")
    game("brakka attacks thug 1 5")
    assert (game["Thug 1"].hp, game["Pip"].hp, game.view.turn) == (9, 10, "Thug 2")
    game("attack at thug 1 1")
    assert (game["Thug 1"].hp, game["Pip"].hp) == (8, 10)


@pytest.mark.parametrize(
    ("before", "change", "wanted"),
    [
        (0, "set brakka initiative 1", ["Pip", "Thug 1", "Thug 2", "Pip", "Thug 1", "Thug 2", "Brakka"]),
        (3, "set thug 2 initiative 30", ["Thug 2", "Brakka", "Pip", "Thug 1", "Thug 2"]),
        (1, "set thug 2 initiative 30", ["Thug 2", "Thug 1", "Thug 2", "Brakka"]),
        (2, "set brakka initiative 1", ["Thug 2", "Pip"]),
    ],
)
def test_everybody_acts_once_a_round_whatever_initiative_changes(begin, before, change, wanted):
    game = begin()
    turns(game, before)
    game(change)
    assert turns(game, len(wanted)) == wanted


def test_a_newcomer_whose_place_has_gone_by_waits_for_the_next_round(begin):
    game = begin()
    game("next", "join goblin initiative 18", "join bandit initiative 7")
    assert turns(game, 6) == ["Thug 1", "Bandit", "Thug 2", "Brakka", "Goblin", "Pip"]


def test_a_tie_goes_to_the_quicker_and_a_score_may_have_a_fraction(begin):
    game = begin("thug 2 12.5 thug 1 12 brakka 12 pip 12")
    assert [each.name for each in game.view.fighters] == ["Thug 2", "Pip", "Brakka", "Thug 1"]
    assert "Thug 2 (12.5), Pip (12)" in game.view.log[0]


def test_a_name_is_known_without_its_accents_or_its_curly_apostrophe(begin, keys):
    names = ("Éloi", "D’Arn", "Łukasz", "René", "Rene", "किला", "केला")
    game = begin(None, party=[keys["party"][0] | {"name": name} for name in names])
    game("hit eloi 1", "hit d'arn 2", "hit lukasz 3", "hit rené 4", "hit rene 5", "hit किला 6", "hit केला 7")
    assert [20 - game[name].hp for name in names] == [1, 2, 3, 4, 5, 6, 7]


def test_more_of_a_foe_from_the_file_can_join_as_the_first_came(begin):
    game = begin("brakka 20", foes=["Rat hp 4 str 6 dex 14 con 9 temperament coward"])
    game("hit rat 1", "set rat str 18", "join rat", "join 2 rats")
    assert [game[f"Rat {n}"].hp for n in (2, 3, 4)] == [4, 4, 4] and game["Rat 4"].scores["str"] == "6"
    assert game.encounter.now.world.members["Rat 4"].temperament == "coward"


@pytest.mark.parametrize("use", ["knock", "throw over the edge"])
def test_something_else_replaces_a_disarm_or_a_throw_over_the_edge(begin, keys, use):
    game = begin("brakka 20 thug 1", party=keys["party"][:1], foes=["thug"], terrain="cliff")
    game("challenge thug", "accept", "npc dodge", "grab", use)
    assert game.view.improviser == "Brakka"
    game("else trips him, 2")
    assert (game["Thug"].most - game["Thug"].hp, game["Thug"].fate, game["Thug"].against) == (
        2,
        None,
        "Brakka",
    )
    assert "disarmed" not in game["Thug"].notes and game.reopened().view.log == game.view.log


@pytest.mark.parametrize("use", ["knock", "throw over the edge"])
def test_so_it_does_at_a_table(run_json, use):
    lines = f"npc dodge\ngrab\n{use}\nelse trips him, 2\n"
    facts = run_json("table", "--a", "tamsin", "--b", "thug", "--terrain", "cliff", input=lines)["facts"]
    assert (facts["b.disarmed"], facts["over"]) == ("false", "false")


def test_back_asks_for_a_die_that_was_rolled_for_you(begin):
    game = begin()
    game("challenge thug 1", "accept", "next", "npc grab", "punch")
    assert game["Thug 1"].hp < 14
    asked = game("back")
    assert (asked.prompt.kind, game["Thug 1"].hp) == ("roll", 14)
    assert game.reopened().view.to_json()["prompt"] == asked.to_json()["prompt"]
    game("4")
    assert game["Thug 1"].hp == 10 and sum("The seal was" in line for line in game.view.log) == 1


def test_back_asks_for_the_dice_of_a_shot(begin):
    game = begin()
    game("challenge thug 1", "accept", "shoot thug 1 d4 100%")
    assert game("back").prompt.roll.dice == "d4"
    assert game("3").turn == "Thug 1" and game["Thug 1"].hp == 11


def test_a_brawl_that_was_broken_up_can_carry_on(begin):
    game = begin(rules={"break_up": 1})
    game("challenge thug 1", "accept", "next", "npc grab", "punch")
    assert game["Brakka"].against is None
    game("on")
    assert game["Brakka"].against == "Thug 1"
    with pytest.raises(InputError, match="not been broken up"):
        game("on")


def test_an_attack_can_be_weighed_without_being_made(begin):
    game = begin()
    before = game("challenge thug 1", "accept")
    sure, wild = (read_line(f"ask thug 1 d8 {hit}", game.encounter.context).shot for hit in ("95%", "5%"))
    assert game.encounter.weigh(sure).gain > 0 > game.encounter.weigh(wild).gain
    assert game.view is before


SHARED = [
    "hit thug 2",
    "heal thug 1",
    "miss thug 2",
    "shoot thug d1 100%",
    "wield thug chair d6",
    "rage thug",
]


def test_a_line_does_the_same_at_a_table_as_in_an_encounter(begin, keys, run_json):
    pair = "--a", "Brakka hp 20 str 17 dex 14 con 16", "--b", "Thug hp 14 str 15 dex 11 con 14"
    lines = [*SHARED, "set thug hp -1", "attack thug 4"]
    table = run_json("table", *pair, input="\n".join(lines))
    game = begin("pip 20 brakka 10 thug 5", foes=[pair[3]])
    game("brakka challenges thug", "accept")
    for line in lines:
        obey(game.encounter, f"pip {line}" if line.startswith(("miss", "shoot", "attack")) else line)
    assert (game["Brakka"].hp, game["Thug"].hp) == (18, 9)
    assert (table["facts"]["a.hp"], table["facts"]["b.hp"]) == ("18", "9")


@pytest.mark.parametrize("fight", ["last-call", "ledge"])
def test_a_story_is_saved_as_markdown_whatever_its_name(run, tmp_path, monkeypatch, fight):
    monkeypatch.chdir(tmp_path)
    run("table", fight, input=f"hit {'odo' if fight == 'last-call' else 'b'} 3\nsave story Ch. 2\n")
    assert "takes 3." in (tmp_path / "Ch. 2.md").read_text("utf-8")
