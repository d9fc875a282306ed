"""People decide who gives up, and what comes of a fall."""

import pytest

from yomi.errors import InputError
from yomi.play.seats.moves import InEncounter, play

from .conftest import THUGS

BRAWL = ("challenge thug 1", "accept", "next")
BEATEN = (*BRAWL, "npc grab", "punch", "else jabs, 7")
OVER = ("challenge thug 1", "accept", "next", "npc dodge", "grab", "1")
"""On the cliff, Thug 1 is thrown over the edge."""


@pytest.mark.parametrize("lines", [BEATEN, (*BRAWL, "hit thug 1 7"), (*BRAWL, "pip attacks thug 1 7")])
def test_whatever_brings_a_fighter_to_their_point_they_are_asked(begin, lines):
    game = begin()
    view = game(*lines)
    assert view.prompt.text == "Thug 1 is down to 7/14 hp. Give up?" and view.prompt.default is None
    assert game["Thug 1"].fate is None and "gives up" not in " ".join(view.log)
    game = game.reopened()
    assert game("give up").news[0] == "Thug 1 gives up: Brakka wins."
    assert (game["Thug 1"].fate, game["Brakka"].against) == ("gave up", None)
    game("undo", "stay")
    assert (game["Thug 1"].fate, game["Brakka"].against) == (None, None)
    game("undo", "fight on", "hit thug 1 6")
    assert game["Thug 1"].against == "Brakka" and "Give up" not in game.view.prompt.text


def test_other_orders_leave_it_open_and_a_further_move_fights_on(begin):
    game = begin()
    view = game(*BEATEN, "attack pip 2", "attack thug 1 1")
    assert (view.turn, view.prompt.text) == ("Thug 1", "Thug 1 is down to 6/14 hp. Give up?")
    view = game("grab")
    assert view.news[0] == "Thug 1 fights on." and view.news[1].startswith("Brakka: grab.")
    assert "Give up?" in game("undo").prompt.text


def test_it_lapses_with_healing_or_with_the_brawl(begin):
    game = begin()
    game(*BEATEN)
    for line in ("heal thug 1 1", "part brakka", "hit brakka 20", "hit thug 1 7"):
        assert "Give up" not in game(line).prompt.text
        game("undo")


def test_a_free_action_can_raise_it_with_no_brawl(begin):
    game = begin(real_dice=True)
    assert "Give up?" in game("hit thug 1 8", "surprise thug 1", "punch", "4", "next").prompt.text
    assert game("fight on") and (game["Thug 1"].fate, game["Thug 1"].against) == (None, None)
    assert game("undo", "give up") and game["Thug 1"].fate == "gave up"


def test_a_fall_is_asked_about(begin):
    game = begin(terrain="cliff", real_dice=True)
    assert game(*OVER).prompt.text == "Thug 1 goes over the edge. What comes of it?"
    assert game["Thug 1"].fate is None and game("out") and game["Thug 1"].fate == "fell"
    game("undo", "fall 2d6")
    game = game.reopened()
    game("9")
    assert (game["Thug 1"].hp, game["Thug 1"].fate, game["Brakka"].against) == (5, None, None)
    game("undo", "undo", "caught hold", "1", "4")
    assert (game["Thug 1"].hp, game["Thug 1"].against, game.view.turn) == (9, "Brakka", "Thug 2")


def test_a_fall_outlasts_the_thrower(begin):
    game = begin(terrain="cliff")
    assert "over the edge" in game(*OVER, "leave brakka").prompt.text
    assert game("fall 3").news == ("Thug 1 falls.", "Thug 1 takes 3.") and game["Thug 1"].fate is None
    with pytest.raises(InputError, match="Nobody is waiting"):
        game("fall 3")


def test_the_other_pairs_wait_only_while_the_large_one_is_asked(begin, keys):
    ogre = {"name": "Ogre", "hp": 8, "str": 18, "dex": 8, "con": 16, "size": "large", "punch": 5}
    party = [each | {"hp": 10, "punch": 4} for each in keys["party"]]
    game = begin("brakka 9 pip 8 ogre 1", party=party, foes=[ogre])
    game(*("challenge ogre", "accept") * 2, "npc punch", "grab", "grab")
    assert [each.hp for each in game.view.fighters] == [5, 5, 8]
    assert game.view.prompt.text.startswith("Brakka") and game("no").prompt.text.startswith("Pip is down")
    assert game("no", "npc grab", "punch", "punch").prompt.text == "Ogre is down to 4/8 hp. Give up?"
    assert game("fight on").prompt.kind == "over"


def test_a_player_is_asked_on_their_seat_and_learns_nothing_of_a_foes_point(begin):
    def sights(game):
        return [InEncounter(game.encounter).sight(who, "nothing") for who in ("Brakka", "Pip")]

    game, stubborn = begin(), begin(foes=[{**THUGS, "gives_up_at": 0}])
    for line in (*BEATEN, "next", "fight on"):
        game(line)
        if line != "fight on":
            stubborn(line)
        assert sights(game) == sights(stubborn)
    game("hit brakka 10")
    own, friend = sights(game)
    assert [each.label for each in own.question.buttons] == ["fight on", "give up"]
    assert own.question.text == "You are down to 10/20 hp. Give up?" and friend.question.passing
    play(InEncounter(game.encounter), "Brakka", own.turn, "give up", "1")
    assert game["Brakka"].fate == "gave up"
