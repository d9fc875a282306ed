"""A wrong fighter never comes out quietly: doubts are said, and unknown files are refused by name."""

import json

import pytest

from yomi.errors import InputError
from yomi.importers import import_fighters

BITE = "Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) piercing damage."
ROW = "STR DEX CON INT WIS CHA\n15 (+2) 9 (-1) 14 (+2) 7 (-2) 11 (+0) 10 (+0)"
BLOCK = (
    f"Bog Lurker\nLarge beast, unaligned\nArmor Class 13\nHit Points 26 (4d8 + 8)\n{ROW}\nActions\n{BITE}\n"
)
RECORD = {"name": "Bog Lurker", "hp": "26 (4d8+8)", "str": "15 (+2)", "dex": 9, "con": 14}


def only(text):
    (read,) = import_fighters(text).fighters
    return read


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (BLOCK.replace("26 (", "62 ("), "hp is given as 62, but 4d8+8 averages 26"),
        (BLOCK.replace("(1d6", "(7d6"), "Bite: damage is given as 5, but 7d6+2 averages 26"),
        (BLOCK.replace("15 (", "5 ("), "Str 5 has a modifier of -3, not +2"),
        (BLOCK.replace(ROW, "Str 15 +2 +2 Dex 19 -1 -1 Con 14 +2 +2"), "Dex 19 has a modifier of +4, not -1"),
        (BLOCK.replace("Bog Lurker", "And takes 1d6 from the"), "the name looks like a scrap"),
        (BLOCK.replace("1d6", "1dG"), "Bite left out"),
        (BLOCK + "Tail. Mclee Weapon Atlack +4. Hit: 9 (2d6 + 2) damage.", "an attack that was not read"),
        (BLOCK + ROW, "two creatures may have run together"),
        (BLOCK.replace(ROW, "STR | DEX | CON\nhigh low fair"), "it names Str, Dex and Con, but no score"),
        (BLOCK.replace(ROW, "Str lS, Dex 9, Con —"), "it names Str, but"),
        ("Iron door: AC 19, hp 27", "may be an object"),
        ("Grub: HD 2, Att 1 x tail (2d6 × 3)", "the × 3 after its dice"),
        (json.dumps(RECORD | {"hp": "62 (4d8+8)"}), "hp is given as 62"),
        (json.dumps(RECORD | {"str": "5 (+2)"}), "Str 5 has a modifier"),
        (json.dumps(RECORD | {"strikes": [{"roll": "2d6"}]}), "dice under `strikes`"),
        (json.dumps({"name": "X", "hp": 9, "stats": [3, 1, 2, 0, 0, 1]}), "taken for modifiers"),
        (BLOCK.replace("Large beast, unaligned", "Tags: beast; Large; wet"), "looks like a size"),
        ("Grub\nHD 2\nSize 9 ft. long\nAtt 1 x bite (1d6)", "looks like a size"),
        (json.dumps(RECORD | {"body": {"bulk": "Huge"}}), "looks like a size"),
        ("Grub\nHD 2, Att 1 x bite (1d6), S+2 C+1", "looks like a score"),
        (json.dumps({"name": "X", "hd": 2, "sheet": {"STR": 17}}), "looks like a score"),
        ("Grub\nHD 2, Att 1 x bite (1d6)\nHealth: 14", "looks like its hit points"),
        (BLOCK + "Maul +6, 2d6+4 bludgeoning", "looks like a blow"),
        ("Grub\nHD 2, Att 1 x bite (1d6).\nIt also swings a club (2d6).", "looks like a blow"),
        (json.dumps(RECORD | {"actions": [BITE, "Tail. Melee, 3d6+2."]}), "looks like a blow"),
        ("Grub: HD 1, Att 1 x urumi (1d6)", "taken to be no held weapon"),
        ("Morale 7\nTemper sullen\nHD 2, Att 1 x bite (1d6)", "among its fields"),
        ("Large Vermin\nHD 2, Att 1 x bite (1d6)", "the name looks like a scrap"),
        ("Grub\nHP 9, [12, 12, 12, 3, 14, 3], bite +3 1d4+2", "looks like its scores"),
        (json.dumps(RECORD | {"entries": [BITE]}), "dice under `entries`"),
        ('{"name": "X", "hd": 2, "stat_text": "[[\'str\', 9], [\'dex\', 8]]"}', "scores under `stat_text`"),
        ("name,hp,str\nX,9,5 (+2)", "Str 5 has a modifier"),
    ],
    ids=lambda value: value[:25],
)
def test_what_disagrees_with_the_rest_is_said_first(text, doubt):
    read = only(text)
    assert read.doubtful
    assert read.assumed[0].startswith("check: ") and doubt in read.assumed[0]


@pytest.mark.parametrize(
    "top",
    [
        "## Grub (LV 2)\n",
        "> [!info]+ Grub - LV 2\n",
        "=== Grub ===\n",
        "# Grub\n### Basic Information\nStats: ",
        "Grub\nLvl2 ",
    ],
)
def test_labels_and_levels_are_no_part_of_a_name(top):
    read = only(f"{top}AC 12, HP 9, ATK 1 bite +2 (1d6)")
    assert read.fighter.name == "Grub" and not read.doubtful


@pytest.mark.parametrize("line", ["Race: Large undead", "(Large) (Monstrosity)", "Creature 2 · Large, Troll"])
def test_a_size_among_other_words(line):
    read = only(BLOCK.replace("Large beast, unaligned", line))
    assert (read.fighter.name, read.fighter.size, read.doubtful) == ("Bog Lurker", "large", False)


@pytest.mark.parametrize(
    ("attacks", "punch", "weapon"),
    [
        ("Attacks 3 or 1\nDamage 1d4/1d4/1d8 or weapon+8", "d8", "d6+8"),
        ("Att 1 x weapon (by weapon + 2)", None, "d6+2"),
        ("ATK 1 weapon +3 by weapon", None, "d6"),
        ("ATK 1d4 tendrils +5 (1d6)", "d6", None),
        ("Att bite (reduces Str by d20)", None, None),
        ("Att 2, seax (1d6)", None, "d6"),
    ],
)
def test_a_count_or_a_bonus_to_hit_is_no_damage_but_a_weapon_s_bonus_is(attacks, punch, weapon):
    data = only(f"Grub\nHD 2\n{attacks}").fighter.data()
    assert (data.get("punch"), data.get("weapon", {}).get("damage")) == (punch, weapon)


def test_a_note_s_front_matter_fills_what_its_text_lacks():
    fighter = only(f"---\nSize: Large\nstr: 17\ndex: 8\ncon: 12\n---\n# Grub\nAC 12\nHP 9\n{BITE}").fighter
    assert (fighter.size, fighter.stats) == ("large", (17, 8, 12))


LISTED = [{"key": key, "score": score} for key, score in (("str", 17), ("dex", 12), ("con", 16))]


@pytest.mark.parametrize(
    "text",
    [
        "Grub\nHD 2, SV D10 W11 P12 B13 S14\nS17 I14 W11 D12 C16 Ch13",
        json.dumps({"name": "Grub", "hd": 2, "abilities": LISTED}),
    ],
)
def test_scores_by_their_initials_or_in_a_list(text):
    assert only(text).fighter.stats == (17, 12, 16)


@pytest.mark.parametrize(
    "text",
    [
        "Grub\nAC 12/14, HP 9/20, ATK 1 bite +2 (1d6), LV 2/5",
        "Grub\nDEX 16, WIL 3, 9hp, d6 Venomous Bite.",
        "Grub, XP: 50, HP: 9, bite +2 1d6",
        json.dumps([{"Grub": {"HP": {"Value": 9}, "stats": [9, 9, 9], "attack": "bite (1d6)"}}]),
    ],
)
def test_two_forms_dice_before_a_name_and_a_table_of_creatures_in_a_list(text):
    fighter = only(text).fighter
    assert (fighter.name, fighter.full_hp, str(fighter.punch)) == ("Grub", 9, "d6")


def test_a_sound_creature_raises_no_doubt():
    assert only(BLOCK).assumed == ()
    assert not only(json.dumps(RECORD)).doubtful


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (json.dumps({"data": {"name": "X", "averageHitPoints": 30}}), "D&D Beyond monster"),
        (json.dumps({"name": "X", "system": {}, "_stats": {"systemId": "swade"}}), "Foundry's swade system"),
        (json.dumps({"sheet": {"text": "HP 5"}}), "JSON of a kind that yomi does not know"),
        ("sheet:\n  text: AC 12, HP 5\n", "YAML of a kind"),
        ('[sheet]\ntext = "AC 12, HP 5"\n', "TOML of a kind"),
        ("<sheet><text>AC 12, HP 5</text></sheet>", "XML that starts with <sheet>"),
        ("<root><npc><name>X</name><hp>5</hp></npc></root>", "Fantasy Grounds"),
        ("<pc><character><name>X</name><hpMax>5</hpMax></character></pc>", "Fight Club character sheet"),
        ("Who,Life,Notes\nBob,5,AC 12 HP 5\n", "a table with columns such as 'Who'"),
        ("const monsters = [{stats: '4 HP, 8 STR, 11 DEX'}]", "a program's source"),
        ("{\\rtf1 AC 12, HP 5}", "Rich Text"),
        (b"%PDF-1.4\n(AC 12, HP 5)\x00", "a PDF"),
        (b"PK\x03\x04word/document.xml", "a Word document"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_structured_file_is_named_and_never_searched_as_prose(content, named):
    with pytest.raises(InputError, match=rf"^theirs: is .*{named}.*\. \w+ .*\.$"):
        import_fighters(content, "theirs")


@pytest.mark.parametrize(
    ("trait", "key", "value"),
    [
        (
            "Multiattack. It makes three attacks: one with its bite and two with its claws.",
            "blows",
            3,
        ),
        (
            "Multiattack. It can roar. It then makes one Bite attack and one Tail attack.",
            "blows",
            2,
        ),
        ("Multiattack. It makes two Bite attacks or three Spit attacks.", "blows", 2),
        ("Multiattack. It makes six attacks.", "blows", 4),
        ("Multiattack. It bites once for each head.", "blows", 2),
        ("Extra Attack. You can attack twice.", "blows", 2),
        ("Rage (3/Day). It has resistance to weapons.", "may_resist", "rage"),
    ],
)
def test_several_attacks_and_rage_are_set(trait, key, value):
    name, _, text = trait.partition(". ")
    for source in (BLOCK + trait, json.dumps(RECORD | {"traits": [{"name": name, "desc": text}]})):
        assert only(source).fighter.data()[key] == value


def test_a_rage_in_passing_is_no_trait():
    assert only(BLOCK + "It dies in a rage. Feats Cleave, Multiattack, Dodge").assumed == ()


def test_a_name_with_commas_is_no_header():
    assert only("Grub, giant, pale\nAC 12, HP 5, club (1d6)").fighter.hp == 5
