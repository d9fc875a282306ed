"""Layouts that notes, web pages and other people's data files have. Every creature is invented."""

import json

import pytest

from yomi.importers import import_fighters

SCORES = {"name": "Fen Thing", "hp": 20, "str": 18, "dex": 12, "con": 14}
HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: {} piercing damage."
NOTE = "```statblock\nname: Fen Thing\nhp: 20\n{}\n```"
STRIKES = (
    "abilityMods: [4, 1, 2, 0]\nattacks:\n- name: '**Melee** `pf2:1` Jaws'\n  desc: '+9 () __Damage__ {}'"
)
SECOND = "Str +4, Dex +1, Con +2\nAC 18; Fort +9\nHP 20\nMelee [one-action] jaws +9, Damage 1d8+4 piercing"
OLD = "Fen Thing\nArmor Class: 14\nHit Dice: 4\nNo. of Attacks: {}\nDamage: {}"
TABLE = "|Name|Hit Dice|No. of Attacks|Damage|\n|---|---|---|---|\n| [Fen Thing](a.html) | 4\\* | {} | {} |"


def only(text):
    imported = import_fighters(text if isinstance(text, str) else json.dumps(text))
    assert imported.unread == ()
    (read,) = imported.fighters
    return read


def blows(read):
    data = read.fighter.data()
    return data.get("punch"), data.get("weapon", {}).get("damage")


@pytest.mark.parametrize(
    ("source", "punch", "weapon"),
    [
        (SCORES | {"actions": [{"title": "Spear", "content": HIT.format("5 (1d6 + 2)")}]}, None, "d6+2"),
        (
            {
                "name": "Fen Thing",
                "hp": 20,
                "ability_mods": {"cha_mod": 0, "con_mod": 2, "dex_mod": 1, "str_mod": 4},
                "melee": [{"name": "claw", "to_hit": 9, "damage": {"formula": "1d6+1 plus Grab"}}],
            },
            "d6+1",
            None,
        ),
        (NOTE.format("stats: [+4, +1, +2, +8]\natk: 1 maul +4 (1d10)"), None, "d10"),
        (NOTE.format("stats: [+4, +1, +2]\nactions:\n- {name: Tail x2, desc: (near) +5 (3d6)}"), "3d6", None),
        (NOTE.format(STRIKES.format("1d8 + 4 piercing 2d6 fire 1d4 bleed")), "d8+2d6+4", None),
        (NOTE.format(STRIKES.format("1d8") + "\n- {name: Squeeze, desc: '9d6 bludgeoning'}"), "d8", None),
        (
            f"---\nname: Fen Thing\nhp: 20\n{STRIKES.format('1d8')}\n---\n"
            "```statblock\ncreature: Fen Thing\n```",
            "d8",
            None,
        ),
        (f"```statblock\nFen Thing\n{SECOND}\n```", "d8+4", None),
        (f"Fen ThingCreature 2\n{SECOND}", "d8+4", None),
        (f"Fen Thing\nCreature -1\nMedium Mindless Undead\n{SECOND}", "d8+4", None),
        (f"Fen Thing\n{SECOND} Melee [one-action] tail +9, Damage 2d8 bludgeoning", "2d8", None),
        (f"# Fen Thing <!-- draft -->\nXP 400\nHuman druid 2\nN Medium humanoid\n{SECOND}", "d8+4", None),
        (SCORES | {"actions": [{"name": "Bite", "desc": HIT.format("9 (or 2d8)")}]}, "2d8", None),
        (f"## Fen Thing\n*(Large) (Beast)*\n{SECOND}", "d8+4", None),
        ("Fen Thing\nHP 20\nAttack: bite (1d6)\nstr18 dex12 con14\nAdvancement:\n6-8 HD (Large)", "d6", None),
    ],
)
def test_the_same_creature_in_many_layouts(source, punch, weapon):
    read = only(source)
    assert SCORES.items() <= read.fighter.data().items()
    assert blows(read) == (punch, weapon)
    assert not read.doubtful


@pytest.mark.parametrize("form", [OLD, TABLE])
@pytest.mark.parametrize(
    ("attacks", "damage", "punch", "weapon"),
    [
        ("2 claws/1 bite + hug", "1d4/1d4/1d8 + 2d6 hug", "d8", None),
        ("2 claws/1 weapon + song", "1d4/1d4/1d8 or by weapon + song", "d4", "d8"),
        ("1 bite or 1 weapon", "1d4 bite, or by weapon", "d4", "d6"),
        ("1 sting", "1d6 + poison", "d6", None),
    ],
)
def test_attacks_beside_their_damage(form, attacks, damage, punch, weapon):
    read = only(form.format(attacks, damage))
    assert (read.fighter.name, read.fighter.hp, *blows(read)) == ("Fen Thing", 18, punch, weapon)


def test_fields_without_colons_are_no_name():
    fields = "Climate Any\nDiet Carnivore\nTreasure Q\nAlignment CE\nArmor Class 4\nHit Dice 2\nDamage 1d6"
    assert only(f"Treasure Eel\nA long one.\n{fields}").fighter.name == "Treasure Eel"


def test_a_stat_block_counts_before_its_row_in_an_index():
    index = "|Name|HP|\n|---|---|\n|Fen Thing|20|\n|Grub|3|\n\n|Roll|Mood|\n|---|---|\n|1|Sly|\n"
    imported = import_fighters(f"{index}\n# Fen Thing\n{SECOND}")
    assert [(each.fighter.name, each.fighter.data()["str"]) for each in imported.fighters] == [
        ("Grub", 10),
        ("Fen Thing", 18),
    ]
    assert imported.unread == ()


@pytest.mark.parametrize(
    ("source", "doubt"),
    [
        (SCORES | {"actions": [{"name": "Bite", "damage": [{"dice": 1, "die": 8}]}]}, "dice under `Bite`"),
        (SCORES | {"attacks": [{"what": "bite", "roll": "1d8"}]}, "dice under `attacks`"),
        (SCORES | {"actions": [{"name": "Bite", "desc": HIT.format("9 (roll 2d8)")}]}, "could not be read"),
        ("PIT JAWS HAZARD 2\n" + SECOND.partition("\n")[2], "may be a hazard"),
        (f"| Name | HP |\n|---|---|\n| Eel | 9 |\n\nBite. {HIT.format('1d6')}", "outside its table"),
    ],
)
def test_what_was_not_understood_is_doubted(source, doubt):
    read = only(source)
    assert read.doubtful and doubt in read.assumed[0]


def test_a_trackers_blank_hit_dice_are_no_doubt():
    assert not only(SCORES | {"Type": "", "hp": {"Value": 20, "Notes": "(1d1+0)"}}).doubtful


@pytest.mark.parametrize(
    ("routine", "hint"),
    [
        (
            "three attacks: one with its bite and two with its claws",
            "2 blows, the nearest to its 20 damage a turn",
        ),
        ("one Bite attack and two Claw attacks", "2 blows, the nearest to its 20 damage a turn"),
        ("two Claw attacks", "counts as one blow, the nearest to its 9 damage a turn"),
        ("three Bite attacks or two Claw attacks", "3 blows"),
        ("two attacks, only one of which can be a claw", "2 blows"),
    ],
)
def test_the_blows_come_nearest_to_a_routine(routine, hint):
    actions = {"Multiattack": f"It makes {routine}.", "Bite": HIT.format("2d10"), "Claw": HIT.format("1d8")}
    read = only(SCORES | {"actions": [{"name": name, "desc": text} for name, text in actions.items()]})
    assert read.assumed[-1].endswith(hint)


@pytest.mark.parametrize(
    "text",
    [
        "Eel: HD 4, Att [2 × claw (1d4), 1 × bite (1d8)] or 3 × tail (1d2)",
        OLD.format("2 claws/1 bite", "1d4/1d4/1d8"),
        OLD.format("3", "1-4/1-4/1-8"),
    ],
)
def test_a_stat_lines_routine_is_added_up(text):
    why, counted = "the nearest to its 9.5 damage a turn", only(text)
    assert counted.assumed[-1] == f"a turn of 3 attacks counts as 2 blows, {why}"
    assert (import_fighters(text, guess=False).fighters[0].fighter.blows, counted.fighter.blows) == (1, 2)
