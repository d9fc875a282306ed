"""Several on one."""

from itertools import product

import numpy as np
import pytest

from trainer.game import Decision, Side
from yomi.errors import InputError
from yomi.play.encounter.battlefield import beside
from yomi.play.encounter.piles import together
from yomi.play.seats.moves import InEncounter, play

GIANT = {"name": "Giant", "hp": 30, "str": 18, "dex": 8, "con": 19, "size": "huge"}
GIANT |= {"punch": 3, "wrench": 2, "trick": 1, "blows": 2}
ORDER = "brakka 20 pip 15 giant 10"
BOTH = ("challenge giant", "accept") * 2
YARD = {"map": "......\n.A....\n..B...\n.A....\n......", "landing": 0, "slam": 0}


@pytest.fixture
def pile(begin, keys):
    """The giant's turn, with both of the party on it. Every blow is a fixed amount."""

    def start(lines=BOTH, **changes):
        party = [each | {"hp": 20, "punch": 4, "wrench": 1, "trick": 1} for each in keys["party"]]
        game = begin(ORDER, **{"party": party, "foes": [GIANT]} | changes)
        game(*lines)
        return game

    return start


def instead(game, choice):
    """Take back the giant's own choice, and all since, for this one."""
    while choice not in [each.label for each in game.view.prompt.choices]:
        game("back")
    return game(choice)


def hp(game):
    return [each.hp for each in game.view.fighters]


def test_it_has_one_more_brawl_for_each_size_over_its_largest_challenger(pile):
    game = pile()
    seen = {each["name"]: (each["against"], each["brawling"]) for each in game.view.to_json()["fighters"]}
    assert seen["Giant"] == ("Brakka", ("Brakka", "Pip")) and seen["Pip"] == ("Giant", ("Giant",))
    game("join party ogre hp 9 size large", "join party odo hp 9", "join party mara")
    with pytest.raises(InputError, match="Giant is in a brawl with Brakka and Pip"):
        game("ogre challenges giant")
    assert game("odo challenges giant", "accept") and len(game["Giant"].brawling) == 3
    with pytest.raises(InputError, match="Part them first"):
        game("mara challenges giant")


def test_its_first_brawl_fixes_where_it_gives_up(pile):
    game = pile((*BOTH[:2], "hit giant 10", *BOTH[2:], "part brakka"))
    assert "gives up at 15" in game["Giant"].notes and game["Giant"].brawling == ("Pip",)


def test_nothing_is_shown_until_all_have_chosen_and_one_seal_serves_them_all(pile):
    game = pile()
    first = game.view
    assert first.prompt.text == "Brakka's move against Giant" and "estimate" in first.advice
    second = game("punch")
    assert (second.news, second.prompt.seal) == (("Brakka's move is in.",), first.prompt.seal)
    game = game.reopened()
    game("dodge")
    while game.view.round == 1:
        game("")
    shown = [line.partition("Giant: ")[2] for line in game.view.log if "The seal was" in line]
    assert len(shown) == 2 and shown[0] == shown[1]


def test_each_pair_has_its_whole_effect_and_one_undo_takes_back_them_all(pile):
    game = pile()
    view = game("npc punch", "grab", "grab")
    assert hp(game) == [14, 14, 30] and (view.round, view.prompt.text) == (2, "Brakka's move against Giant")
    assert sum("takes 6" in line for line in view.news) == 2
    assert game("undo").prompt.text == "Pip's move against Giant" and hp(game) == [20, 20, 30]


def test_the_pairs_are_in_turn_order_and_stop_when_it_is_out(pile):
    game = pile()
    view = game("set pip initiative 30", "set giant hp 16", "set pip punch 16", "npc grab", "punch", "punch")
    assert view.prompt.kind == "over" and not any(line.startswith("Brakka: ") for line in view.log)


def test_one_dodge_shakes_off_all_whom_it_beats_with_one_step(pile):
    game = pile(terrain=YARD)
    game("npc dodge", "grab", "grab", "climb", "climb")
    assert [each.posture for each in game.view.fighters] == ["at height 1", "at height 1", ""]
    game("npc dodge", "punch", "punch")
    view = instead(game, "step east and play a trick")
    assert hp(game) == [19, 19, 28] and game["Giant"].square == (2, 3) and view.round == 3
    for each in view.fighters[:2]:
        assert each.square in beside((2, 3)) and "at height 1" not in each.notes


def test_it_throws_one_and_wrenches_the_others_and_never_follows(pile):
    game = pile(terrain=YARD)
    game("npc grab", "dodge", "dodge")
    view = instead(game, "throw Brakka 1 square north")
    assert view.round == 2 and "wrenches Pip" in " ".join(view.news)
    assert (game["Giant"].square, game["Brakka"].square) == ((2, 2), (1, 1))
    instead(game, "wrench Brakka")
    assert instead(game, "throw Pip 1 square south").round == 2


def test_whoever_steps_away_comes_back_unless_a_stunt_moves_it(pile):
    game = pile(terrain=YARD)
    game("npc punch", "dodge", "dodge", "step west and play a trick")
    assert (game["Giant"].square, game["Brakka"].square) == ((2, 2), (1, 1))
    view = game("else trips him, to 1,6")
    assert game["Giant"].square == (0, 5) and view.round == 2
    assert {game[name].square for name in ("Brakka", "Pip")} <= set(beside((0, 5)))


def test_a_chosen_move_outlasts_whatever_is_entered_meanwhile(pile):
    game = pile()
    game("npc grab", "punch", "hit pip 1", "dice real", "join party odo", "odo attacks giant", "hit", "")
    assert game.view.prompt.text == "Pip's move against Giant"
    assert game("punch").news[0].startswith("Brakka: punch. Giant: grab.")


def test_a_brawl_that_it_began_moves_to_its_own_turn(pile):
    game = pile(("next", "next", "challenge pip", "accept", "challenge giant", "accept"))
    assert (game.view.turn, game["Giant"].brawling) == ("Giant", ("Pip", "Brakka"))


def test_a_large_hero_makes_one_move_against_several_foes(begin, keys):
    game = begin("thugs 9 brakka 1", party=[keys["party"][0] | {"size": "large", "punch": 2}])
    view = game("challenge brakka", "accept", "challenge brakka", "accept")
    assert view.prompt.text == "Brakka's move against Thug 1 and Thug 2"
    game("npc grab", "punch")
    assert hp(game) == [12, 12, 20]


def test_seats_choose_in_any_order_and_learn_nothing_until_all_have(pile):
    game = pile()
    game("npc grab")
    seated = InEncounter(game.encounter)
    before = {who: seated.sight(who, "nothing") for who in ("Brakka", "Pip")}
    play(seated, "Pip", before["Pip"].turn, "punch", "1")
    assert seated.sight("Brakka", "nothing") == before["Brakka"]
    assert seated.sight("Pip", "nothing").question.text == "You chose punch. Waiting for Brakka."
    play(seated, "Brakka", before["Brakka"].turn, "punch", "2")
    assert hp(game) == [20, 20, 22] and seated.sight("Brakka", "nothing").reveal.verdict == "You win"


@pytest.mark.slow
def test_a_large_fight_is_solved_roughly_once_there_are_several_in_it(pile):
    game = pile(terrain="tavern", foes=[GIANT | {"hp": 120, "punch": "3d8", "weapon": "club 3d8+5"}])
    moment, (brawl, _) = game.encounter.now.moment(), game.encounter.now.world.brawls
    alone = moment.scenario(brawl, moment.world.without_brawl("Pip"))
    assert moment.fights.cost(moment.scenario(brawl)) < moment.fights.cost(alone)


@pytest.mark.parametrize("seed", range(5))
def test_its_mix_does_best_on_the_sum_of_the_pairs(seed):
    moves, payoffs = ("punch", "dodge", "grab"), np.random.default_rng(seed).random((3, 3, 3))
    mix = together([Decision((moves, moves), each) for each in payoffs], [Side.B] * 3, moves).plan(Side.B).mix

    def worth(shares):
        return sum((1 - each @ shares).min() for each in payoffs)

    grid = (np.array([a, b, 60 - a - b]) / 60 for a, b in product(range(61), repeat=2) if a + b <= 60)
    assert worth(mix) >= max(map(worth, grid)) - 1e-9
