"""Character sheets of D&D Beyond, Pathbuilder and Foundry's pf2e. Everybody is invented."""

import json

import pytest

from yomi.importers import import_fighters


def read(document):
    imported = import_fighters(json.dumps(document))
    assert imported.unread == ()
    (only,) = imported.fighters
    return only


def assert_reads(document, expected):
    """`weapon` is its damage, and None stands for a key that is absent."""
    only = read(document)
    keys = only.fighter.data() | {"doubtful": only.doubtful}
    keys["weapon"] = keys.get("weapon", {}).get("damage")
    expected = {"doubtful": False} | expected
    assert {key: keys.get(key) for key in expected} == expected


def grant(kind, subject, value=None, **more):
    return {"type": kind, "subType": subject, "value": value, "restriction": "", **more}


def grants(*modifiers, group="class"):
    return {"modifiers": {group: modifiers}}


def gear(name, *modifiers, equipped=True, attuned=False, **definition):
    definition |= {"id": name, "name": name, "canEquip": True, "grantedModifiers": modifiers}
    return {"id": 7, "equipped": equipped, "isAttuned": attuned, "definition": definition}


def arm(name, dice, *modifiers, properties=(), **more):
    facts = {"attackType": 1, "categoryId": 2, "type": name, "damage": {"diceString": dice}}
    return gear(name, *modifiers, properties=[{"name": each} for each in properties], **facts | more)


def levels(name, level, *features):
    return {"level": level, "definition": {"name": name}, "classFeatures": features}


def feature(name, level, **more):
    return {"definition": {"id": name, "name": name, "requiredLevel": level}, **more}


def scores(**values):
    return [{"id": at, "value": values.get(key)} for at, key in enumerate(("s", "d", "c", "i", "w", "h"), 1)]


BEYOND = {
    "name": "Ysolt",
    "baseHitPoints": 30,
    "stats": scores(s=14, d=16, c=13, i=10, w=14, h=18),
    "race": {"sizeId": 3},
    "classes": [levels("Fighter", 4)],
}
AXE = arm("Battleaxe", "1d8")
MAIL = gear("Scale Mail", armorClass=14, armorTypeId=2)
SHIELD = gear("Shield", armorClass=2, armorTypeId=4)
BELT = grant("set", "strength-score", 21)
STRONGER = grant("bonus", "strength-score", 2, componentId="Late")
MONK = {
    "classes": [levels("Monk", 5, feature("Martial Arts", 1, levelScale={"dice": {"diceString": "1d8"}}))]
}
CALM = grants(grant("set", "unarmored-armor-class", statId=5))
DUELLING = grants(grant("damage", "one-handed-melee-attacks", 2))
BURNING = grant("damage", "fire", dice={"diceString": "1d6"})
REVISED = {"background": {"definition": {"grantedFeats": [{"name": "Ability Scores"}]}}}
CLAWS = {"name": "Claws", "attackTypeRange": 1, "attackSubtype": 3, "dice": {"diceString": "1d6"}}
BEYOND_CASES = {
    "plain": ({}, {"hp": 34, "str": 14, "size": "small", "ac": 13, "weapon": None, "blows": None}),
    "bonuses": (grants(STRONGER, group="race") | {"bonusStats": scores(s=1)}, {"str": 17}),
    "no rise past 20": (grants(*[STRONGER] * 4), {"str": 20}),
    "a later level": (
        grants(STRONGER) | {"classes": [levels("Fighter", 4, feature("Late", 6))]},
        {"str": 14},
    ),
    "an older race": (grants(STRONGER, group="race") | REVISED, {"str": 14}),
    "a rise not chosen": (grants(grant("bonus", "choose-an-ability-score", 1)), {"str": 14}),
    "a rise chosen apart": (
        grants(grant("bonus", "choose-an-ability-score", 1, id=99))
        | {
            "choices": {
                "class": [{"id": "2-99", "optionValue": 5}],
                "choiceDefinitions": [{"options": [{"id": 5, "label": "Strength Score"}]}],
            }
        },
        {"str": 15},
    ),
    "fixed hit points": (
        {
            "preferences": {"hitPointType": 1},
            "classes": [{"level": 4, "isStartingClass": True, "definition": {"hitDice": 10}}],
        },
        {"hp": 32},
    ),
    "override": ({"overrideStats": scores(s=9), "inventory": [gear("Belt", BELT)]}, {"str": 9}),
    "attuned": ({"inventory": [gear("Belt", BELT, canAttune=True, attuned=True)]}, {"str": 21}),
    "not attuned": ({"inventory": [gear("Belt", BELT, canAttune=True)]}, {"str": 14}),
    "in the pack": (
        {"inventory": [gear("Belt", equipped=False)]} | grants(BELT | {"componentId": "Belt"}, group="item"),
        {"str": 14},
    ),
    "health": ({"inventory": [gear("Amulet", grant("set", "constitution-score", 19))]}, {"hp": 46}),
    "tough": (grants(grant("bonus", "hit-points-per-level", 2), group="feat"), {"hp": 42}),
    "hardy in one class": (
        grants(grant("bonus", "hit-points-per-level", 1, componentId="Scales"))
        | {"classes": [levels("Fighter", 4), levels("Sorcerer", 2, feature("Scales", 1))]},
        {"hp": 38},
    ),
    "wounds": ({"overrideHitPoints": 50, "removedHitPoints": 8}, {"hp": 42, "max_hp": 50}),
    "armour": (
        {"inventory": [MAIL, SHIELD]} | grants(grant("bonus", "armored-armor-class", 1)),
        {"ac": 19},
    ),
    "typed armour class": ({"characterValues": [{"typeId": 1, "value": 21}]}, {"ac": 21}),
    "in hand": ({"inventory": [AXE, arm("Maul", "2d6", equipped=False)]}, {"weapon": "d8+2", "attack": 4}),
    "none in hand": ({"inventory": [arm("Maul", "2d6", equipped=False)]}, {"weapon": "2d6+2"}),
    "a bow": ({"inventory": [arm("Longbow", "1d8", attackType=2)]}, {"weapon": None}),
    "finesse": ({"inventory": [arm("Rapier", "1d8", properties=["Finesse"])]}, {"weapon": "d8+3"}),
    "magic": (
        {"inventory": [arm("Mace", "1d6", grant("bonus", "magic", 1), BURNING)]},
        {"weapon": "2d6+3", "attack": 5},
    ),
    "only at times": (
        {"inventory": [arm("Mace", "1d6", BURNING | {"restriction": "Undead"})]},
        {"weapon": "d6+2"},
    ),
    "duelling": ({"inventory": [AXE]} | DUELLING, {"weapon": "d8+4"}),
    "two hands": (
        {"inventory": [arm("Maul", "2d6", properties=["Two-Handed"])]} | DUELLING,
        {"weapon": "2d6+2"},
    ),
    "hex weapon": (
        {"inventory": [AXE], "characterValues": [{"typeId": 29, "valueId": "7", "value": True}]},
        {"weapon": "d8+4"},
    ),
    "untrained": ({"inventory": [AXE]} | grants(grant("proficiency", "simple-weapons")), {"attack": 2}),
    "monk": (
        MONK | CALM | {"inventory": [arm("Club", "1d4", isMonkWeapon=True)]},
        {"punch": "d8+3", "weapon": "d8+3", "ac": 15, "blows": 2},
    ),
    "monk with a shield": (MONK | CALM | {"inventory": [SHIELD]}, {"punch": None, "ac": 15}),
    "claws": ({"actions": {"race": [CLAWS]}}, {"punch": "d6+2", "punch_name": "claws"}),
    "veteran": ({"classes": [levels("Fighter", 11)], "inventory": [AXE]}, {"blows": 3}),
    "not yet": ({"classes": [levels("Bard", 5, feature("Extra Attack", 6))]}, {"blows": None}),
    "rage": (
        {"classes": [levels("Barbarian", 2, feature("Rage", 1))]}
        | grants(grant("resistance", "bludgeoning", componentId="Rage")),
        {"may_resist": "rage", "resists": None},
    ),
    "wings": ({"race": {"weightSpeeds": {"normal": {"fly": 50}}}}, {"flies": True}),
    "no wings": ({"race": {"weightSpeeds": {"normal": {"fly": 0}}}}, {"flies": None}),
    "heavy armour master": (
        {
            "feats": [feature("Heavy Armor Master", 1)],
            "inventory": [gear("Plate", armorClass=18, armorTypeId=3)],
        },
        {"soak": 3, "ac": 18},
    ),
}


@pytest.mark.parametrize("case", BEYOND_CASES)
def test_beyond(case):
    change, expected = BEYOND_CASES[case]
    assert_reads({"success": True, "data": BEYOND | change}, expected)


@pytest.mark.parametrize("document", [BEYOND, {"character": BEYOND}, [{"data": BEYOND}]])
def test_beyond_is_known_however_it_was_saved(document):
    assert_reads(document, {"name": "Ysolt", "hp": 34})


BUILD = {
    "name": "Korrin",
    "level": 5,
    "size": 1,
    "abilities": {"str": 19, "dex": 12, "con": 16},
    "attributes": {"ancestryhp": 6, "classhp": 12, "bonushp": 2, "bonushpPerLevel": 1},
}
PICK = {"name": "Pick", "die": "d6", "str": "", "attack": 13, "damageBonus": 4}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"specials": ["Rage"]}, {"hp": 88, "size": "small", "may_resist": "rage"}),
        ({"weapons": [PICK | {"str": "greaterStriking"}]}, {"weapon": "3d6+4", "attack": 13}),
        ({"weapons": [PICK | {"extraDamage": ["1d6 Fire", "2d6 precision"]}]}, {"weapon": "2d6+4"}),
        ({"weapons": [PICK | {"increasedDice": True}]}, {"weapon": "d8+4", "doubtful": True}),
        ({"weapons": [PICK, PICK | {"name": "Longbow", "die": "d8"}]}, {"weapon": "d6+4"}),
        ({"weapons": [PICK | {"name": "Thunderpipe", "damageBonus": 0}]}, {"weapon": None}),
        ({"weapons": [PICK | {"name": "Wolf Stance", "prof": "unarmed"}]}, {"punch": "d6+4", "weapon": None}),
        ({"weapons": [PICK | {"die": "2d4"}]}, {"weapon": "2d4+4"}),
        ({"weapons": [PICK | {"die": "varies"}]}, {"weapon": None, "doubtful": True}),
        ({"specials": ["Powerful Fist"]}, {"punch": "d6+4"}),
        ({"resistances": ["fire 2", "physical 3"]}, {"soak": 3}),
    ],
    ids=str,
)
def test_pathbuilder(change, expected):
    assert_reads({"success": True, "build": BUILD | change}, expected)


def item(kind, name="", **system):
    return {"type": kind, "name": name, "system": system}


def rule(name, key, **rest):
    return item("feat", name, rules=[{"key": key, **rest}])


def sword(**more):
    facts = {"category": "martial", "group": "sword", "damage": {"dice": 1, "die": "d8"}, "range": None}
    return item("weapon", "Longsword", **facts | {"equipped": {"carryType": "held"}} | more)


def hero(*items, **system):
    """Level 5, with Str 19, Dex 12 and Con 16: 8 + 5 x (10 + 3) hit points."""
    boosts = {"0": {"value": ["con"]}, "1": {"value": ["str", "dex"], "selected": "str"}}
    made = [
        item("ancestry", hp=8, size="sm", boosts=boosts, flaws={"0": {"value": ["dex"]}}),
        item("background", boosts={"0": {"value": ["str", "dex"], "selected": "str"}}),
        item(
            "class",
            hp=10,
            keyAbility={"value": ["str"]},
            attacks={"martial": 1, "unarmed": 1},
            defenses={"medium": 1},
        ),
    ]
    chosen = {"1": ["str", "dex", "con"], "5": ["str", "dex", "con"], "10": ["con"]}
    usual = {"details": {"level": {"value": 5}}, "build": {"attributes": {"boosts": chosen}}}
    return {"name": "Korrin", "type": "character", "items": [*made, *items], "system": usual | system}


def beast(*items, **attributes):
    system = {
        "abilities": {"str": {"mod": 4}, "dex": {"mod": 1}, "con": {"mod": 3}},
        "attributes": {"ac": {"value": 18}, "hp": {"value": 50, "max": 50}} | attributes,
        "details": {"level": {"value": 3}},
        "traits": {"size": {"value": "lg"}, "value": ["beast"]},
    }
    return {"name": "Mirelurk", "type": "npc", "items": items, "system": system}


def strike(name, *rolls, **more):
    return item("melee", name, bonus={"value": 12}, damageRolls=dict(enumerate(rolls)), **more)


JAWS = strike("Jaws", {"damage": "1d10+4"}, {"damage": "1d4"}, {"damage": "1d6", "category": "persistent"})
WORN = {"carryType": "worn", "inSlot": True, "invested": True}
TYPED = {"str": {"mod": 3}, "dex": {"mod": 0}, "con": {"mod": 1}}
PF2E_CASES = {
    "built": (hero(), {"hp": 73, "str": 19, "dex": 12, "con": 16, "size": "small"}),
    "typed": (hero(abilities=TYPED, build={"attributes": {"manual": True}}), {"hp": 63, "str": 16}),
    "tough and hurt": (
        hero(
            rule("Toughness", "FlatModifier", selector="hp", value="@actor.level"),
            attributes={"hp": {"value": 9}},
        ),
        {"hp": 9, "max_hp": 78},
    ),
    "more than it could have": (hero(attributes={"hp": {"value": 90}}), {"hp": 90, "doubtful": True}),
    "an unknown rule": (
        hero(rule("Odd", "FlatModifier", selector="hp", value="@item.x")),
        {"doubtful": True},
    ),
    "armour": (
        hero(item("armor", category="medium", acBonus=4, dexCap=0, runes={"potency": 1}, equipped=WORN)),
        {"ac": 22},
    ),
    "runes": (
        hero(sword(runes={"potency": 1, "striking": 1, "property": ["flaming", "returning"]})),
        {"weapon": "2d8+d6+4", "attack": 12},
    ),
    "old runes": (hero(sword(strikingRune={"value": "striking"})), {"weapon": "2d8+4"}),
    "two hands": (
        hero(sword(traits={"value": ["two-hand-d12"]}, equipped={"carryType": "held", "handsHeld": 2})),
        {"weapon": "d12+4"},
    ),
    "specialised": (
        hero(
            sword(),
            item("feat", "Weapon Specialization", subfeatures={"proficiencies": {"martial": {"rank": 2}}}),
        ),
        {"weapon": "d8+6", "attack": 13},
    ),
    "its own rule": (
        hero(sword(rules=[{"key": "DamageDice", "selector": "{item|id}-damage"}])),
        {"doubtful": True},
    ),
    "ranged": (hero(sword(range=60)), {"weapon": None}),
    "fists": (
        hero(
            item("feat", "Powerful Fist"), item("weapon", "Handwraps", runes={"striking": 1}, equipped=WORN)
        ),
        {"punch": "2d6+4", "weapon": None},
    ),
    "rage": (hero(item("action", "Rage")), {"may_resist": "rage"}),
    "beast": (beast(JAWS), {"hp": 50, "str": 18, "size": "large", "punch": "d10+d4+4", "attack": 12}),
    "elite": (beast(JAWS, adjustment="elite"), {"max_hp": 65, "punch": "d10+d4+6", "ac": 20}),
    "armed": (beast(strike("Ogre Hook", {"damage": "1d10"}), item("weapon", "Ogre Hook")), {"weapon": "d10"}),
    "spits": (beast(strike("Spit", {"damage": "4d6"}, range={"increment": 30})), {"punch": None}),
    "no Strike": (beast(item("action", "Bites", description={"value": "2d6 piercing"})), {"doubtful": True}),
    "natures": (
        beast(
            speed={"value": 0, "otherSpeeds": [{"type": "fly", "value": 25}]},
            resistances=[{"type": "all-damage", "value": 5, "exceptions": ["force"]}],
            immunities=[{"type": "grabbed"}],
            hp={"value": 50, "max": 50, "details": "regeneration 10 (deactivated by fire)"},
        ),
        {"flies": True, "soak": 5, "formless": True, "may_resist": "regeneration"},
    ),
}


@pytest.mark.parametrize("case", PF2E_CASES)
def test_pf2e(case):
    assert_reads(*PF2E_CASES[case])


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (BEYOND | {"baseHitPoints": None}, "no number in `baseHitPoints`"),
        (BEYOND | {"classes": []}, "no class"),
        (BEYOND | {"stats": scores(s=10, d=10)}, "no Constitution score"),
        ({"build": BUILD | {"abilities": {}}}, "no Strength score"),
        (beast() | {"type": "hazard"}, "not an NPC or a player character"),
        (hero() | {"items": []}, "neither an ancestry nor scores"),
    ],
)
def test_an_unfinished_sheet_is_refused_with_its_cause(document, cause):
    (unread,) = import_fighters(json.dumps(document)).unread
    assert cause in unread.reason
