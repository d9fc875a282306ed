"""Turns, brawls, the one map, advice and improvising."""

import pytest

from tests.yomi.typed import order
from trainer.errors import StaleError
from yomi import load_scenario
from yomi.core.progress import silent
from yomi.errors import InputError, StorageError, TooLargeError
from yomi.play.encounter.moment import Fights
from yomi.play.encounter.record import ENCOUNTERS

BRAWL = ("challenge thug 1", "accept", "next")
"""Brakka's, as far as its first exchange."""
KEG = {"kind": "prop", "name": "keg", "damage": 1}


def value(game):
    fight, state = game.encounter.now.fight
    return fight.value(state)


def test_initiative_is_typed_or_rolled(begin):
    game = begin("pip 40 thugs -9")
    assert [each.name for each in game.view.fighters] == ["Pip", "Brakka", "Thug 1", "Thug 2"]
    assert 3 <= game["Brakka"].initiative <= 22 and (game.view.round, game.view.turn) == (1, "Pip")
    view = game("", "", "", "")
    assert (view.round, view.turn) == (2, "Pip")
    assert game("set thug 2 initiative 30", "").turn == "Thug 2"


def test_the_exchange_is_on_the_turn_of_whoever_was_challenged(begin):
    game = begin()
    assert game("challenge thug 1", "accept").turn == "Pip"
    view = game("next")
    assert (view.turn, view.prompt.kind) == ("Thug 1", "move")
    assert game("npc grab", "punch", "else jabs, 1").turn == "Thug 2"
    view = game("next")
    assert (view.round, view.turn) == (2, "Pip")


@pytest.mark.parametrize("lines", [("challenge thug 1", "decline"), ("surprise thug 1",)])
def test_a_decline_or_a_surprise_gives_the_free_action(begin, lines):
    game = begin(real_dice=True)
    assert game(*lines).prompt.text == "Brakka acts for free"
    view = game("punch", "4")
    assert (game["Thug 1"].hp, game["Brakka"].hp, game["Brakka"].against, view.turn) == (10, 20, None, "Pip")


@pytest.mark.parametrize(
    "line", ["brakka hits thug 2 7", "attack t2 7", "bra attacks thug2 for 7", "shoot t2 hit 7"]
)
def test_an_ordinary_attack_is_only_entered(begin, line):
    view = begin()(line)
    assert (view.news, view.turn) == (("Brakka attacks; Thug 2 takes 7.",), "Pip")


def test_any_word_of_a_name_will_do(begin, keys):
    party, wolves = [keys["party"][0] | {"name": "Sir Aldric"}], keys["foes"][0] | {"name": "Dire Wolf"}
    for typed in ("aldric 8, wolves 2", "dire wolf 2 sir 8", "dire wolf 1 2 wolf 2 2 Aldric: 8"):
        game = begin(typed, party=party, foes=[wolves])
        assert [each.initiative for each in game.view.fighters] == [8, 2, 2]
    assert game("hit wolf 2 3").news == ("Dire Wolf 2 takes 3.",)
    with pytest.raises(InputError, match=r"Which one\? Name Dire Wolf 1 or Dire Wolf 2"):
        game("hit wolf 3")
    assert game("wolf 1 challenges aldric", "yes") and game["Sir Aldric"].against == "Dire Wolf 1"


def test_an_attack_into_a_brawl_is_rolled_unless_its_damage_is_given(begin):
    game = begin(real_dice=True)
    assert game("challenge thug 1", "accept", "attack thug 1 in the brawl").prompt.kind == "roll"
    assert game("undo", "attack thug 1 3").news == ("Pip's attack on Thug 1 hits; Thug 1 takes 3.",)
    game("pip attacks thug 1 miss 2")
    assert [line.seen for entry in game.encounter.now.record.entries[-2:] for line in entry.lines] == [
        "Pip attacks; Thug 1 is hit for 3.",
        "Pip's attack on Thug 1 misses; Brakka is hit for 2 instead.",
    ]


def test_a_free_climb_makes_a_brawl(begin):
    game = begin("brakka 20 pip 15 ogre 1", foes=["ogre hp 40 weapon none"])
    game("surprise ogre", "climb", "next")
    assert "at height 1" in game["Brakka"].notes and game.encounter.now.fight[1].position.stance.height == 1


def test_wounds_go_into_the_next_brawl_and_the_limit_is_fixed_as_each_begins(begin):
    game = begin()
    game(*BRAWL, "hit brakka 6", "heal brakka 2")
    assert "gives up at 10" in game["Brakka"].notes and "gives up at 10" in game.reopened()["Brakka"].notes
    assert game("hit thug 1 7", "give up").news[0] == "Thug 1 gives up: Brakka wins."
    game("challenge brakka", "accept")
    assert "gives up at 8" in game["Brakka"].notes and game.encounter.now.fight[1].position.hp == (16, 14)


def test_a_shot_uses_the_saved_attack_and_a_miss_hits_the_friend(begin):
    game = begin(real_dice=True)
    view = game("challenge thug 1", "accept", "1")
    assert view.prompt.roll.chances[1] == (21 + 7 - 11) / 20
    assert game("miss").prompt.text == "Damage to Brakka from the attack (d8+3)"
    assert game("5").turn == "Thug 1" and (game["Brakka"].hp, game["Thug 1"].hp) == (15, 14)
    assert game("pip shoots into brakka's brawl hit 2").turn == "Thug 1" and game["Thug 1"].hp == 12


def test_advice_counts_the_friends_who_are_free_and_they_do_not_shoot_unasked(begin):
    game = begin()
    game(*BRAWL)
    pair = {
        "a": "Brakka hp 20 str 17 dex 14 con 16",
        "b": "Thug hp 14 str 15 dex 11 con 14 weapon mace d6",
    }
    allies = {"a.allies": [{"hit": 0.85, "damage": "d8+3"}], "b.allies": [{"hit": 0.5, "damage": "d6"}]}
    helped, alone = (
        load_scenario(**pair, settings={"rules.style": "lively", **s}).solve() for s in (allies, {})
    )
    assert value(game) == pytest.approx(helped.value(helped.start), abs=1e-5)
    game("pip challenges thug 2", "accept")
    assert value(game) == pytest.approx(alone.value(alone.start), abs=1e-5)
    view = game("undo", "undo", "npc grab", "punch")
    assert not any("attack on" in line or "holds fire" in line for line in view.log)


def test_a_foe_is_told_whom_to_challenge_or_whether_to_shoot(begin):
    game = begin()
    view = game("next", "hit brakka 20", "next")
    assert (
        view.advice.startswith("Thug 1 should challenge Pip, and wins the brawl")
        and game("1").prompt.default is None
    )
    for attack, advice in ((15, "should attack Brakka in the brawl"), (-9, "should hold fire")):
        game = begin()
        view = game("leave pip", f"set thug 2 attack {attack}", *BRAWL)
        assert view.turn == "Thug 2" and advice in view.advice


def test_a_foe_that_no_brawl_favours_is_reminded_of_its_attack(begin):
    game = begin(
        "rat 20 brakka 1 pip 1", foes=["Rat hp 4 str 3 dex 3 con 3 attack 2 blows 2 weapon teeth d2"]
    )
    assert game.view.advice == "Rat should attack as usual (+2 to hit, 2 × d2): no brawl favours it."
    assert game["Rat"].notes == ("teeth 2 × d2",)


@pytest.mark.parametrize(
    ("hp", "attack", "advice"), [(16, -9, "accept"), (16, 20, "decline"), (200, 20, "accept")]
)
def test_a_foe_declines_only_if_its_own_attack_gains_much(begin, keys, hp, attack, advice):
    foe = f"Brute hp {hp} str 10 dex 3 con 3 attack {attack} punch 10"
    game = begin("brakka 20 brute 1", party=keys["party"][:1], foes=[foe])
    assert game("challenge brute").prompt.default == advice


def test_a_chance_says_when_it_counts_the_shots_of_others(begin):
    assert "counting others' attacks" in begin()("challenge thug 1").advice
    alone = begin()("leave pip", "leave thug 2", "challenge thug 1").advice
    assert "Thug 1 should" in alone and "counting" not in alone


def test_a_fight_too_large_for_advice_holds_nobody_up(begin, monkeypatch):
    def refuse(*_):
        raise TooLargeError("is too large to solve.")

    monkeypatch.setattr(Fights, "at", refuse)
    game = begin()
    assert game("next", "next").advice.startswith("No advice") and game("next").turn == "Thug 2"


def test_a_foe_at_an_edge_is_told_to_accept(begin):
    view = begin(terrain="cliff")("challenge thug 1")
    assert view.advice.startswith("Thug 1 should accept") and "fatal" in view.advice
    assert view.prompt.default == "accept"


def test_others_stand_in_the_way(begin):
    game = begin(terrain={"map": "AABB"}, party=["mara", "pip"], order="pip 20 mara 15 thug 1 10 thug 2 5")
    with pytest.raises(InputError, match="cannot get next to"):
        game("mara challenges thug 1")
    assert [each.action for each in game(*BRAWL).prompt.choices] == ["punch", "grab"]
    assert "dodge" in [each.action for each in game("leave mara").prompt.choices]


def test_a_spent_prop_is_spent_for_all(begin):
    game = begin(terrain={"map": "A.B\n.k.\nA.B", "legend": {"k": KEG}})
    game("challenge thug 1", "accept", "challenge thug 2", "accept", "npc punch")
    keg = next(each.action for each in game("dodge").prompt.choices if "keg" in each.action)
    assert "k" not in "".join(game(keg).ground.rows)
    assert not any("keg" in each.action for each in game("npc punch", "dodge").prompt.choices)
    assert "k" in "".join(game("undo", "undo", "undo").ground.rows)


def test_anyone_challenges_anyone(begin):
    game = begin()
    assert game("challenge pip", "accept", "grab").prompt.text == "Pip's move against Brakka"
    assert game("punch").improviser == "Pip"
    assert game("challenge thug 2", "accept").prompt.text == "Thug 1's move against Thug 2"


@pytest.mark.parametrize("real_dice", [False, True])
@pytest.mark.parametrize(("sealed", "hurt"), [("grab", "Thug 1"), ("dodge", "Brakka")])
@pytest.mark.sweep
def test_something_else_takes_the_place_of_any_win(begin, real_dice, sealed, hurt):
    game = begin(real_dice=real_dice)
    game("hit thug 1 12", *BRAWL, f"npc {sealed}")
    before = {each.name: each.hp for each in game.view.fighters}
    game("punch")
    game = game.reopened()
    view = game("else spits, 0", "else pulls faces")
    assert {each.name: each.hp for each in view.fighters} == before and view.turn == "Thug 2"
    assert view.log[-1].endswith("pulls faces.") and not view.log[-1].startswith(hurt)
    assert game("undo").prompt.note == "" and game.view.prompt.kind == "move"


def test_a_chair_a_rage_and_a_score_change_the_advice(begin):
    game = begin()
    game("leave pip", *BRAWL[:2], "npc grab")
    values = [value(game)]
    for line in ("wield brakka chair d10+3", "rage brakka", "set thug 1 str 3"):
        game(line)
        values.append(value(game))
    assert values == sorted(set(values)) and game("hit brakka 5").news == ("Brakka takes 2 (half of 5).",)
    assert game("punch").exchange.actions == ("punch", "grab")


def test_people_join_leave_and_come_back(begin):
    game = begin(terrain={"map": "A..B\n...."})
    view = game("join 2 goblins", "join party odo", "leave brakka")
    assert len({each.square for each in view.fighters if not each.fate}) == 6 and view.turn != "Brakka"
    assert game("hit odo 99").fighters and game["Odo"].fate == "knocked out"
    game("heal odo 3", "join brakka")
    assert (game["Odo"].hp, game["Odo"].fate, game["Brakka"].fate) == (3, None, None)
    assert game(*(f"leave {kind} {n}" for kind in ("thug", "goblin") for n in (1, 2))).prompt.kind == "over"
    assert game("join thug 1").prompt.kind == "choice"


def test_undo_brings_back_the_sealed_move_and_says_so(begin):
    game = begin()
    seal = game(*BRAWL).prompt.seal
    view = game("punch", "undo")
    assert view.prompt.seal == seal == game.reopened().view.prompt.seal and "keeps" in view.prompt.note
    assert game("redraw").prompt.seal != seal
    caught_up = game("npc grab", "punch", "next").stage(())
    assert "Brakka: punch. Thug 1: grab." in caught_up.lines


@pytest.mark.parametrize(
    "line",
    [
        "challenge nobody", "challenge thug", "pip challenges brakka", "pip challenges pip", "shoot thug 2",
        "brakka shoots thug 1", "hit pip", "hit pip d66", "heal pip 3", "set pip hp 99", "set pip luck 3",
        "set pip str 18 dex many", "set pip str 9", "wield pip", "move pip 1,1", "move pip here", "part pip",
        "join 99 thugs", "join 58 thugs", "join wyvern", "else bites", "accept", "kick", "npc kick", "rest",
        "save party ...", "pip attacks pip 3", "pip attacks thug 2", "yes",
    ],
)  # fmt: skip
@pytest.mark.sweep
def test_a_bad_entry_is_refused_and_loses_nothing(begin, line):
    game = begin()
    before = game(*BRAWL)
    saved = ENCOUNTERS.contents(before.id)
    with pytest.raises(InputError):
        game(line)
    assert game.view is before and ENCOUNTERS.contents(before.id) == saved


def test_a_step_is_played_once_and_a_late_one_not_at_all(begin):
    game = begin()
    other, hit = game.reopened(), order(game.encounter, "hit pip 3")
    for each in (game, game, other):
        each.encounter.take(hit)
    with pytest.raises(StaleError):
        other.encounter.take(hit.model_copy(update={"step": "another"}))
    assert other["Pip"].hp == 7


def test_a_step_that_cannot_be_saved_has_not_happened(begin, monkeypatch):
    game = begin()
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr("pathlib.Path.replace", lambda *_: (_ for _ in ()).throw(OSError("full")))
        game("hit pip 3")
    assert game["Pip"].hp == 10 and game("hit pip 1") and game.reopened()["Pip"].hp == 9


@pytest.mark.parametrize(
    "damage", [('"format":3', '"format":4'), ('"turn":"Thug 1"', '"turn":"Nobody"'), ("{", "")]
)
def test_a_damaged_or_newer_save_is_left_alone(begin, damage):
    game = begin()
    path = ENCOUNTERS.path(game("next", "next").id)
    path.write_text(text := path.read_text().replace(*damage))
    with pytest.raises(StorageError, match="left untouched"):
        game.reopened()
    assert path.read_text() == text


def test_what_is_solved_ahead_is_not_solved_again(begin, monkeypatch):
    game, waited, hold = begin(terrain={"map": "A.B\n...\nA.B"}), [], Fights._hold
    fights = game.encounter.fights
    monkeypatch.setattr(Fights, "_hold", lambda *given: (waited.append(fights._worker is None), hold(*given)))
    for line in ("1", "accept", "next", "punch", ""):
        game.encounter.look_ahead()
        if worker := fights._worker:
            worker.result(silent)
        game(line)
    assert waited and not any(waited)
