"""Foes whose scores are hidden, and what each hero learns of their kind."""

from tests.yomi.encounter.conftest import ORDER, THUGS

FOES = [THUGS | {"hp": 60}, {"name": "Rat", "hp": 4, "str": 3, "dex": 12, "con": 8}]


def hidden(game):
    return [each.name for each in game.view.fighters if each.scores["hidden"] == "true"]


def test_one_tap_hides_every_foe_and_one_foe_hides_its_kind(begin):
    game = begin(None, foes=FOES)
    (offer,) = game.view.switches
    game.encounter.take(game.encounter.order(offer.order))
    assert hidden(game) == ["Thug 1", "Thug 2", "Rat"] == hidden(begin(None, foes=FOES, hidden=True))
    game("unhide thug 2")
    assert hidden(game) == ["Rat"]
    game("hide thug 1", "join thug", f"{ORDER} thug 3 2 rat 1")
    assert len(hidden(game)) == 4 and not game.view.switches


def test_what_a_hero_has_learned_of_a_kind_lasts_through_the_encounter(begin):
    game = begin(f"{ORDER} rat 1", foes=FOES, hidden=True)
    game("challenge thug 1", "accept", "next", "npc punch", "punch", "")
    game("part brakka", "thug 2 challenges brakka", "accept")
    while game.view.prompt.kind != "move":
        game("next")
    view = game.reopened().view
    assert view.asked == ("Brakka", "Thug 2") and view.notes[0].startswith("Brakka won the punch tie.")
    game("part brakka", "thug 1 challenges pip", "accept")
    while game.view.prompt.kind != "move":
        game("next")
    assert game.view.notes[0] == "Thug 1's scores are hidden."


def test_several_take_on_one_hidden_creature(begin):
    ogre = {"name": "Ogre", "hp": 40, "str": 19, "dex": 8, "con": 16, "size": "large", "hidden": True}
    game = begin("brakka 20 pip 15 ogre 10", foes=[ogre])
    game("challenge ogre", "accept", "challenge ogre", "accept", "npc dodge", "dodge", "dodge")
    learned = game.encounter.now.world.learned
    assert [each["lore.b"]["shown"] for each in learned.values()] == [{"dodge": False}] * 2
