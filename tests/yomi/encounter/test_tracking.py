"""What a game master keeps track of besides the brawls."""

import json

import pytest

from yomi.errors import InputError
from yomi.play.encounter.matchups import matchups
from yomi.play.encounter.party import PARTIES, read_party
from yomi.play.encounter.plan import read_plan

BRAWL = ("challenge thug 1", "accept")


def hp(game):
    return [each.hp for each in game.view.fighters]


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("hit thugs 2", [20, 10, 12, 12]),
        ("hit thug 1, thug 2 half, pip 7", [20, 3, 7, 11]),
        ("hit thugs and pip for 7, half pip and thug 2", [20, 7, 7, 11]),
        ("hit brakka saves pip 9", [16, 1, 14, 14]),
    ],
)
def test_damage_to_several_is_one_step_with_half_for_those_who_save(begin, line, left):
    game = begin()
    assert game(line).turn == "Brakka" and hp(game) == left
    assert game("undo") and hp(game) == [20, 10, 14, 14]


def test_it_is_rolled_once_for_all(begin):
    game = begin()
    game("hit thugs, brakka half 3d4")
    assert game["Thug 1"].hp == game["Thug 2"].hp == 14 - (rolled := 14 - game["Thug 2"].hp) < 14
    assert game["Brakka"].hp == 20 - rolled // 2


@pytest.mark.parametrize(
    "line",
    [
        "hit thugs", "hit pip, brakka, nobody 3", "hit pip 3 brakka", "hit thugs 1 and 2 8", "note pip",
        "note pip none", "set pip temp lots", "attack thug 1 3, pip 4", "attack thug 1 3, d66", "attack ,",
    ],
)  # fmt: skip
def test_a_bad_line_changes_nothing(begin, line):
    game = begin()
    before = game.view
    with pytest.raises(InputError):
        game(line)
    assert game.view is before


def test_temporary_hit_points_go_first_in_a_brawl_and_out_of_one(begin):
    game = begin()
    game("set brakka temp 9", "hit brakka 2", *BRAWL, "next")
    assert game["Brakka"].conditions == ("7 temporary hp",) and "gives up at 10" in game["Brakka"].notes
    game("npc dodge", "punch", "else kicks, 4")
    assert (game["Brakka"].hp, game.reopened()["Brakka"].scores["temp"]) == (20, "3")
    game("else kicks, 16")
    assert (game["Brakka"].hp, game["Brakka"].conditions, game.view.prompt.text) == (11, (), "Thug 2's turn")


def test_a_note_ends_on_the_same_turn_so_many_rounds_later(begin):
    game = begin()
    game("next", "note thug 1 prone", "note thug 1 blinded 2", "next", "next", "next")
    assert game["Thug 1"].conditions == ("prone", "blinded for 2 rounds")
    game = game.reopened()
    game("next", "set thug 1 note blinded for 1 round, hexed", "next", "next", "next")
    assert game["Thug 1"].conditions == ("blinded for 1 round", "hexed")
    assert game("next").news == ("Thug 1: no longer blinded.",) and game.view.turn == "Pip"
    assert game("note thug 1 none").news == ("Thug 1: no longer hexed.",)


def test_several_attacks_use_one_turn_and_are_each_soaked(begin):
    game = begin()
    view = game("set thug 1 soak 2", "attack thug 1 5, 6, thug 2 14, 3")
    assert hp(game) == [20, 10, 7, 0] and view.turn == "Pip" and len(view.news) == 4
    assert game("undo").turn == "Brakka" and hp(game) == [20, 10, 14, 14]


def test_the_listed_attack_into_a_brawl_makes_all_that_the_fighter_has(begin):
    game = begin("thug 1 9 thug 2 8 brakka 2 pip 1", real_dice=True)
    game("set thug 2 blows 2", "challenge brakka", "accept", "attack Brakka in the brawl", "hit", "2")
    game = game.reopened()
    assert game.view.turn == "Thug 2" and game("miss", "3").turn == "Brakka"
    assert (game["Brakka"].hp, game["Thug 1"].hp) == (18, 11)


@pytest.mark.parametrize("rows", ["AA..B", "A.~.B", "A.~#\n.~.B"])
def test_a_challenger_walks_neither_through_others_nor_across_a_drop(begin, rows):
    party = ["mara", "pip"] if rows.count("A") > 1 else ["mara"]
    game = begin("mara 30", terrain={"map": rows}, party=party, foes=["thug"])
    assert [each.label for each in game.view.offers] == ["next turn"]
    with pytest.raises(InputError, match="cannot get next to"):
        game("challenge thug")
    assert game("leave pip" if len(party) > 1 else "set mara flies true", "challenge thug", "accept")


def test_nobody_is_told_to_take_on_a_foe_whom_they_cannot_get_to(keys):
    keys = {"party": [keys["party"][0]], "foes": ["goblin"]}
    found = [matchups(read_plan(keys | {"terrain": {"map": rows}})).pairs for rows in ("A...B", "A.~.B")]
    assert list(map(len, found)) == [1, 0]


def test_unarmed_leaves_weapons_out_of_the_encounter_but_not_of_a_saved_party(run):
    lines = "join thug\nsave party Us\n"
    fighters = json.loads(run("table", "last-call", "--unarmed", "--json", input=lines).stdout)["fighters"]
    assert {each["scores"]["weapon"] for each in fighters} == {""}
    assert any("weapon" in each.keys for each in read_party("Us").members)


def test_a_poll_reads_only_its_own_party(begin, monkeypatch):
    game, read = begin(), []
    game("save party Others", "save party Us")
    monkeypatch.setattr(type(PARTIES), "parse", _noting(type(PARTIES).parse, read))
    game.encounter.refresh()
    game("hit pip 1")
    assert set(read) == {"us"}


def _noting(parse, read):
    return lambda store, name, saved: (read.append(name), parse(store, name, saved))[1]
