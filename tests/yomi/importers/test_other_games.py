"""Stat lines and blocks of Cairn, Old-School Essentials, Shadowdark and Pathfinder. Every one is invented."""

import json
import textwrap

import pytest

from yomi.importers import import_fighters

CAIRN = "---\nlayout: default\n---\n# Fen Thing\n\n6 HP, 1 Armor, 13 STR, 12 DEX, 6 WIL{}\n\n" + (
    "- Its leader has a long sword (d10).\n- **Critical Damage**: a torn limb (d12 STR damage)."
)
OSE = "Fen Thing\nAC 3 [16], HD 6** (27hp), Att {}, THAC0 14 [+5], MV 90' (30'), NA 1d4 (3d12), TT H"
SHADOWDARK = (
    "FEN THING\nA long and slimy eel that nobody has seen twice.\n"
    "AC 13, HP 20, ATK {}, MV near, S +4, D +1, C +2, I -1, W +0, Ch -1, AL C, LV 4"
)
FIRST = (
    "Fen Thing CR 3\nXP 800\nHuman warrior 3\nN Large humanoid (human)\nDEFENSE\nAC 13, touch 9\n"
    "hp 22 (3d10+6)\nOFFENSE\nMelee {}\nRanged javelin +2 (4d6+2)\nSpecial Attacks constrict (9d6)\n"
    "Base Statistics Without its rage, it has AC 16; hp 9; Melee axe +7 (9d12+4); Str 7, Con 4.\n"
    "Str 15, Dex 9, Con 14, Int 8\nBase Atk +3; CMB +5"
)
SECOND = (
    "FEN THING CREATURE 2\nUNCOMMON N LARGE ANIMAL\nSource Marsh Folio pg. 12\nPerception +7\n"
    "Str +4, Dex +1, Con +3, Int -5\nItems shield (Hardness 5, HP 20, BT 10)\nAC 18; Fort +9\nHP 30\n"
    "Melee {}\nRanged [one-action] sling +7 (range increment 50 feet), Damage 9d6 bludgeoning"
)
ATTACKS = [
    (CAIRN, ", bite (d8)", "d8", None, None),
    (CAIRN, ", detachment", None, None, None),
    (CAIRN, ", dagger or pistol (d6)", None, "d6", None),
    (CAIRN, ", claws (d6 + d6), acid squirt (d8, _blast_)", "d6", None, None),
    (OSE, "2 or 4 × weapon (1d6 or by weapon)", None, "d6", 5),
    (OSE, "5 to 12 × bite (1d10)", "d10", None, 5),
    (OSE, "1d8 × tentacle (1d4)", "d4", None, 5),
    (OSE, "[2×claw (1d4), 1×bite (2d8)] or breath", "2d8", None, 5),
    (OSE, "1 × fist (3d10 + 1d10 heat)", "4d10", None, 5),
    (OSE, "1 × bite (1d4 + 1d6 rounds of sleep)", "d4", None, 5),
    (OSE, "1 × swarm (2 or 4hp)", "2", None, 5),
    (SHADOWDARK, "2 tentacle (near) +5 (1d8 + curse) or 1 tail +3 (3d6)", "3d6", None, 3),
    (SHADOWDARK, "1 spear (close/near) +2 (1d6 + 1) or 1 rock (far) +4 (2d6)", None, "d6+1", 2),
    (FIRST, "+1 flaming sword +12/+7 (1d8+5/17–20 plus 1d6 fire)", None, "d8+d6+5", 12),
    (FIRST, "bite +5 (1d6+1 plus 1d4 bleed), 2 claws +6 (1d4+1)", "d6+1", None, 5),
    (FIRST, "swarm (2d6 plus distraction)", "2d6", None, None),
    (FIRST, "touch +4 (1d6 Str)", None, None, None),
    (SECOND, "[one-action] jaws +10, Damage 1d10+4 piercing plus Grab", "d10+4", None, 10),
    (
        SECOND,
        "Single Action pick +7 [+2/-3] (fatal d12), Damage 1d6+4 piercing plus 1d4 acid",
        None,
        "d6+d4+4",
        7,
    ),
]


def only(text, **options):
    imported = import_fighters(text, **options)
    assert imported.unread == ()
    (read,) = imported.fighters
    return read


@pytest.mark.parametrize(
    ("form", "written", "punch", "weapon", "bonus"), ATTACKS, ids=[a[1] for a in ATTACKS]
)
def test_attacks_however_the_lines_wrap(form, written, punch, weapon, bonus):
    for width in (999, *range(30, 70, 3)):
        lines = form.format(written).split("\n")
        read = only("\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in lines))
        data = read.fighter.data()
        blows = (data.get("punch"), data.get("weapon", {}).get("damage"), data.get("attack"))
        assert (data["name"].title(), *blows) == ("Fen Thing", punch, weapon, bonus), width
        assert not read.doubtful


def test_the_second_edition_of_pathfinder_gives_modifiers_and_a_shield_that_is_no_creature():
    fighter = only(SECOND.format("jaws +10, Damage 1d10+4")).fighter
    assert (fighter.hp, fighter.stats, fighter.size, fighter.ac) == (30, (18, 12, 16), "large", 18)


@pytest.mark.parametrize(
    ("written", "ac", "attack"),
    [
        ("AC 6 [13], HD 1, THAC0 19 [0]", 13, 0),
        ("AC -1 [20], HD 9, THAC0 11 [+8]", 20, 8),
        ("AC 10, HD 1, THAC0 20", 9, -1),
        ("AC 7, HD 1", 12, None),
        ("AC 14, HD 2, AB +2", 14, 2),
        ("AC 8, HP 22, Atk slam +3 (1d6)", 8, 3),
        ("AC 99, HD 2", None, None),
    ],
)
def test_armour_and_attack_count_upwards(written, ac, attack):
    fighter = only(f"Grub: {written}").fighter
    assert (fighter.ac, fighter.attack) == (ac, attack)


@pytest.mark.parametrize(
    ("dice", "strength", "size"),
    [
        ("1-1", 8, "small"),
        ("1", 11, "medium"),
        ("4+1", 18, "large"),
        ("8**", 21, "huge"),
        ("20", 28, "gargantuan"),
    ],
)
def test_hit_dice_stand_for_strength_and_size_unless_told_not_to(dice, strength, size):
    for text in (f"Grub: HD {dice}", f"name,hd\nGrub,{dice}", json.dumps({"name": "Grub", "hd": dice})):
        plain, guessed = only(text, guess=False), only(text)
        assert (plain.fighter.strength, plain.fighter.size) == (10, "medium")
        assert (guessed.fighter.strength, guessed.fighter.size) == (strength, size)
        assert f"guessed Str {strength} and size {size} from its hit dice" in guessed.assumed


def test_a_guess_never_overrules_the_source():
    assert only("Grub: HD 9, Str 7", guess=False).fighter.data() == only("Grub: HD 9, Str 7").fighter.data()
    assert only("Grub: HD 9, SZ S").fighter.size == "small"


@pytest.mark.parametrize(
    ("written", "points"),
    [
        ("Hit Dice 5 to 12 (8hp per HD)", 40),
        ("Hit Dice 7 to 9** (31/36/40hp)", 31),
        ("AC 2, HD 3, 14hp, ML 9", 14),
        ("STR 14, DEX 8, WIL 5, 10hp, claws (d8)", 10),
    ],
)
def test_hit_points_in_other_words(written, points):
    assert only(f"Grub\n{written}").fighter.hp == points
