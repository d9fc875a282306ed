"""Players' moves go in their histories, where the foes can read them."""

import pytest

from yomi.app.players import forget, rename
from yomi.errors import InputError
from yomi.play.arenas import open_history
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import read_plan

from .conftest import ORDER, Game

BRAWL = ("leave pip", "leave thug 2", "challenge thug 1", "accept")
PUNCH = ("npc grab", "punch", "else taps, 0")


def moves(player):
    return [(bout.info.opponent, move.action) for bout in open_history().past(player) for move in bout.moves]


def test_moves_are_filed_once_and_taken_back_with_an_undo(begin):
    game = begin()
    game(*BRAWL, *PUNCH, "npc dodge", "grab", "else taps, 0")
    assert moves("Brakka") == [("Thug 1", "punch"), ("Thug 1", "grab")]
    game = game.reopened()
    game("undo")
    assert moves("Brakka") == [("Thug 1", "punch")]
    game("hit thug 1 14")
    assert [each.result for each in open_history().bouts("Brakka")] == [1.0]
    game("undo", "undo", "undo")
    assert moves("Brakka") == []


def test_an_encounter_follows_a_player_who_is_renamed_or_forgotten(begin):
    game = begin()
    game(*BRAWL, *PUNCH)
    rename("Brakka", "Sam")
    game.encounter.refresh()
    game(*PUNCH)
    assert (len(moves("Sam")), moves("Brakka")) == (2, [])
    forget("Sam")
    game.encounter.refresh()
    game(*PUNCH)
    assert moves("Sam") == moves("Brakka") == []


@pytest.mark.parametrize("several", [False, True])
@pytest.mark.slow
def test_with_a_risk_the_foe_leans_on_a_habit(keys, several):
    keys["foes"] = [keys["foes"][0] | {"size": "large", "hp": 40}]
    keys["party"] = [each | {"punch": 1, "wrench": 1} for each in keys["party"]]
    shares = []
    for risk in (None, 1.0):
        game = Game(Encounter.start(read_plan(keys), seed=1, risk=risk))
        game(ORDER, "leave thug 2", *BRAWL[2:], *BRAWL[2:] if several else ["leave pip"])
        game(*("npc grab", *["punch"] * (1 + several)) * 6)
        world = game.encounter.now.world
        held = world.pile.moves["Thug 1"] if world.pile else game.encounter.now.match.sealed()
        shares.append(held.mix[1])
    assert shares[0] < shares[1] == pytest.approx(1)


def test_no_record_keeps_them_out(keys):
    with pytest.raises(InputError, match="needs a player on record"):
        Encounter.start(read_plan(keys), recorded=False, risk=0.1)
    Game(Encounter.start(read_plan(keys), recorded=False))(ORDER, *BRAWL, *PUNCH)
    assert moves("Brakka") == []
