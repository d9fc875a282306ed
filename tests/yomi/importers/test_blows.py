"""Which attack becomes the blow, and how much of its text counts as damage."""

import json

import pytest

from yomi.core.dice import Dice
from yomi.importers import import_fighters
from yomi.importers.creature.attacks import held_by_name

MELEE = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: "


def armed(*actions, name="Mire Hound"):
    monster = {"name": name, "size": "Medium", "hit_points": 20, "strength": 12, "dexterity": 11}
    monster |= {"constitution": 13, "actions": [{"name": title, "desc": text} for title, text in actions]}
    (read,) = import_fighters(json.dumps(monster)).fighters
    data = read.fighter.data()
    return data.get("punch"), data.get("weapon"), "; ".join(read.assumed)


@pytest.mark.parametrize(
    ("hit", "damage", "said"),
    [
        ("5 (1d6 + 2) piercing damage.", "d6+2", ""),
        ("1 piercing damage.", "1", ""),
        ("1 (1d4 − 1) piercing damage.", "d4-1", ""),
        ("2 (1 d4) bludgeoning damage.", "d4", ""),
        ("2d6 + 1 slashing damage", "2d6+1", ""),
        ("5 (1d6 + 2) piercing.", "d6+2", ""),
        ("5 (1d6 + 2) piercing damage plus 7 (2d6) fire damage.", "3d6+2", "added 2d6 fire damage"),
        ("3 (1d4 + 1) Slashing damage plus 1 Cold damage", "d4+2", "added 1 cold damage"),
        ("4 (1d8) slashing damage plus 3 (1d6) cold or fire damage (its choice).", "d8+d6", "added"),
        ("4 (1d8) slashing damage, plus 2 (1d4) Slashing damage if it had Advantage.", "d8", "Advantage"),
        ("4 (1d8) slashing damage plus 7 (2d6) radiant damage to any undead.", "d8", "to any undead"),
        (
            "4 (1d8) piercing damage, and the target must make a DC 11 Constitution saving throw, taking "
            "10 (3d6) poison damage plus 2 (1d4) acid damage on a failed save.",
            "d8",
            "3d6 poison damage that depends on a saving throw",
        ),
        (
            "4 (1d8) piercing damage—or 9 (2d8) piercing damage if it is hungry—plus 2 (1d4) acid damage.",
            "d8+d4",
            "left out 2d8 piercing damage if it is hungry",
        ),
        (
            "4 (1d8) piercing damage plus 2 (1d4) acid damage, or 9 (2d8) piercing damage plus 2 (1d4) acid "
            "damage when it is hungry.",
            "d8+d4",
            "left out 2d8",
        ),
        ("10 (4d4) piercing damage, or 5 (2d4) piercing damage if the swarm is hurt.", "4d4", "swarm"),
        ("4 (1d8) cold damage, and its Strength drops by 1d4 for 2 (1d4) hours.", "d8", ""),
        ("4 (1d8) fire damage. While alight, it takes 5 (1d10) fire damage a turn.", "d8", "every hit"),
        ("The target is held fast. It takes 7 (2d6) cold damage each turn.", None, "default punch"),
        (
            "4 (1d8) damage at range, or 7 (2d6) damage in melee.",
            "2d6",
            "left out 1d8 damage for when it is thrown",
        ),
        ("4 (1d8) damage, or 5 (1d10) damage if used with two hands in melee.", "d8", "left out 1d10"),
        ("1d8 + PB force damage.", None, "other than a number"),
        ("9 (1d1O + 4) force damage.", None, "is not dice"),
    ],
)
def test_only_what_every_hit_deals_counts(hit, damage, said):
    punch, weapon, assumed = armed(("Bite", MELEE + hit))
    assert (punch, weapon) == (damage, None)
    assert said in assumed if said else not assumed


def test_the_best_melee_attack_is_chosen_wherever_it_stands():
    punch, weapon, assumed = armed(
        ("Multiattack", "The hound makes two melee attacks."),
        ("Longbow", "Ranged Weapon Attack: +4 to hit, range 150/600 ft. Hit: 22 (4d10) piercing damage."),
        ("Claws", MELEE + "4 (1d4 + 2) slashing damage."),
        ("Dagger", MELEE + "4 (1d4 + 2) piercing damage."),
        ("Bite", MELEE + "6 (1d8 + 2) piercing damage."),
        ("Spear", MELEE + "5 (1d6 + 2) piercing damage, or 6 (1d8 + 2) piercing damage with two hands."),
        ("Breath", "Each creature in a cone takes 21 (6d6) fire damage."),
    )
    assert (punch, weapon) == ("d8+2", {"name": "Spear", "damage": "d6+2"})
    assert "Spear: left out 1d8+2" in assumed
    assert "left out 1d8+2" in assumed


@pytest.mark.parametrize(
    "special",
    [
        ("Stomp", "Melee Weapon Attack: +4 to hit, reach 5 ft., one prone creature. Hit: 9 (2d8) damage."),
        ("Stomp (Recharge 5–6)", MELEE + "9 (2d8) bludgeoning damage."),
    ],
)
def test_an_attack_that_is_not_always_on_hand_is_a_last_resort(special):
    punch, _, assumed = armed(special, ("Bite", MELEE + "3 (1d6) piercing damage."))
    assert punch == "d6"
    assert "Stomp left out" in assumed
    punch, _, assumed = armed(special)
    assert punch == "2d8"
    assert "used freely" in assumed


def test_advantage_against_the_grappled_does_not_limit_an_attack():
    bite = (
        "Melee Attack Roll: +5 (with Advantage if the target is Grappled), reach 5 ft. Hit: 9 (2d8) damage."
    )
    assert armed(("Bite", bite), ("Tail", MELEE + "3 (1d6) damage."))[0] == "2d8"


def test_a_form_is_named_and_kept_out_of_the_weapon_name():
    _, weapon, assumed = armed(("Maul (Humanoid Form Only)", MELEE + "7 (2d6) bludgeoning damage."))
    assert weapon == {"name": "Maul", "damage": "2d6"}
    assert "humanoid form only" in assumed


def test_a_living_weapon_cannot_be_disarmed():
    attack = ("Handaxe", MELEE + "3 (1d6) slashing damage.")
    assert armed(attack, name="Dancing Axe")[:2] == ("d6", None)
    assert armed(attack, name="Brom the Axe")[0] is None


def test_an_unknown_name_is_a_punch_unless_the_text_shows_hands():
    punch, _, assumed = armed(("Zorble", MELEE + "3 (1d6) force damage."))
    assert punch == "d6"
    assert "no held weapon" in assumed
    assert armed(("Zorble", MELEE + "3 (1d6) damage, or 4 (1d8) damage with two hands."))[1]["damage"] == "d6"


@pytest.mark.parametrize(
    "name", ["Greataxe", "Cutlass", "+1 Mace of Claws", "Shield Slam", "Claw Hammer", "knives"]
)
def test_held(name):
    assert held_by_name(name) is True


@pytest.mark.parametrize(
    "name", ["Hooves", "Sword Arm", "Tail Club", "Unarmed Strike", "Proboscis", "Life Drain"]
)
def test_natural(name):
    assert held_by_name(name) is False


def test_no_attack_leaves_the_default_punch():
    (read,) = import_fighters("Puffball: AC 9, HD 1 (4hp), Att none").fighters
    assert read.fighter.punch == Dice.parse("d3")
    assert "punch" not in read.fighter.data()
    assert any("default punch" in note for note in read.assumed)


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("Bite (Wolf Form Only)", "Beast bites"),
        ("Claws", "Beast claws"),
        ("Life Drain", "Beast strikes with the life drain"),
        ("Unarmed Strike", "Beast punches"),
        ("Fists", "Beast punches"),
    ],
)
def test_a_natural_attack_is_told_by_its_name(run, name, told):
    block = f"Beast\nHit Points 9\nStr 12, Dex 12, Con 12\n{name}. {MELEE}3 (1d6) piercing damage."
    run("import", "--save", input=block)
    shown = run("solve", "--a", "mara", "--b", "beast", "--style", "classic").stdout
    assert f"{told} (d6 damage)" in " ".join(shown.split())
