"""What each structured format says a creature is. Every creature is invented."""

import json
import re

import pytest

from yomi.errors import InputError
from yomi.importers import import_fighters

HIT = "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 5 (1d6 + 2) cold damage."
TWICE = "The wisp makes two claw attacks."
MENDS = "The wisp regains 5 hit points at the start of its turn."
PLAIN = "bludgeoning, piercing, and slashing from nonmagical attacks"
ACTIONS = [{"name": "Multiattack", "desc": TWICE}, {"name": "Claw", "desc": HIT}]
TRAITS = [{"name": "Regeneration", "desc": MENDS}]
LONG = {"name": "Wisp", "hit_points": 20, "strength": 12, "dexterity": 14, "constitution": 10}
SHORT = {"name": "Wisp", "hp": 20, "str": 12, "dex": 14, "con": 10}


def five_bits(fly):
    return LONG | {
        "speed": {"walk": "10 ft.", "fly": f"{fly} ft.", "hover": True},
        "damage_resistances": ["fire", PLAIN],
        "condition_immunities": [{"index": "grappled", "name": "Grappled", "url": "/conditions/grappled"}],
        "special_abilities": TRAITS,
        "actions": ACTIONS,
    }


def open5e_v1(fly):
    fields = LONG | {
        "speed_json": json.dumps({"walk": 10, "fly": fly}),
        "damage_resistances": PLAIN,
        "condition_immunities": "grappled, prone",
        "special_abilities_json": json.dumps(TRAITS),
        "actions_json": json.dumps(ACTIONS),
    }
    return [{"model": "api.monster", "fields": fields}]


def open5e_v2(fly):
    return LONG | {
        "speed": {"unit": "feet", "walk": 10, "fly": fly},
        "resistances_and_immunities": {
            "damage_resistances": [{"key": "bludgeoning", "name": "Bludgeoning"}],
            "condition_immunities": [],
            "condition_immunities_display": "grappled",
        },
        "traits": TRAITS,
        "actions": ACTIONS,
    }


def open5e_v2_dump(fly):
    fields = LONG | {"walk": 10.0, "fly": float(fly)}
    fields |= {"damage_resistances": ["bludgeoning"], "condition_immunities": ["grappled"]}
    return [
        {"model": "api_v2.creature", "pk": "wisp", "fields": fields},
        *({"model": "api_v2.creatureaction", "fields": each | {"parent": "wisp"}} for each in ACTIONS),
        *({"model": "api_v2.creaturetrait", "fields": each | {"parent": "wisp"}} for each in TRAITS),
    ]


def five_tools(fly):
    return SHORT | {
        "speed": {"walk": 10, "fly": {"number": fly, "condition": "(hover)"}, "canHover": True},
        "resist": ["fire", {"resist": ["bludgeoning", "slashing"], "note": "from nonmagical attacks"}],
        "conditionImmune": ["grappled"],
        "trait": [{"name": "Regeneration", "entries": [MENDS]}],
        "action": [{"name": each["name"], "entries": [each["desc"]]} for each in ACTIONS],
    }


def tracker(fly):
    return SHORT | {
        "Speed": ["walk 10 ft.", f"fly {fly} ft."],
        "DamageResistances": [PLAIN],
        "ConditionImmunities": ["Grappled"],
        "Traits": [{"Name": "Regeneration", "Content": MENDS}],
        "Actions": [{"Name": each["name"], "Content": each["desc"]} for each in ACTIONS],
    }


def obsidian(fly):
    return (
        f"```statblock\nname: Wisp\nhp: 20\nstats: [12, 14, 10]\nspeed: 10 ft., fly {fly} ft.\n"
        f"damage_resistances: {PLAIN}\ncondition_immunities: '[[Conditions#Grappled|grappled]]'\n"
        f"traits: {json.dumps(TRAITS)}\nactions: {json.dumps(ACTIONS)}\n```"
    )


def fight_club(fly):
    fields = SHORT | {"speed": f"10 ft., fly {fly} ft.", "resist": PLAIN, "conditionImmune": "grappled"}
    parts = [f"<{key}>{value}</{key}>" for key, value in fields.items()]
    for tag, listed in (("trait", TRAITS), ("action", ACTIONS)):
        parts += [f"<{tag}><name>{each['name']}</name><text>{each['desc']}</text></{tag}>" for each in listed]
    return f"<compendium><monster>{''.join(parts)}</monster></compendium>"


def foundry(movement, resisted):
    system = {
        "abilities": {key: {"value": SHORT[key]} for key in ("str", "dex", "con")},
        "attributes": {"hp": {"value": 20, "max": 20}, **movement},
        "traits": {"dr": resisted, "ci": {"value": ["grappled"]}},
    }
    items = [
        {"name": each["name"], "type": "feat", "system": {"description": {"value": f"<p>{each['desc']}</p>"}}}
        for each in (*ACTIONS, *TRAITS)
    ]
    return {"name": "Wisp", "type": "npc", "system": system, "items": items}


def foundry_0(fly):
    return foundry({"speed": {"value": "10 ft.", "special": f"Fly {fly} ft."}}, {"value": ["physical"]})


def foundry_3(fly):
    return foundry({"movement": {"walk": 10, "fly": fly}}, {"value": ["bludgeoning"], "bypasses": ["mgc"]})


def foundry_6(fly):
    return foundry({"movement": {"speeds": {"walk": "10", "fly": str(fly)}}}, {"value": ["bludgeoning"]})


FORMATS = [
    five_bits, open5e_v1, open5e_v2, open5e_v2_dump, five_tools, tracker, obsidian, fight_club, foundry_0,
    foundry_3, foundry_6,
]  # fmt: skip


NATURES = {"flies", "formless", "resists", "soak", "may_resist", "blows"}


def read(source):
    imported = import_fighters(source if isinstance(source, str) else json.dumps(source))
    assert imported.unread == ()
    return imported.fighters[0].fighter.data()


def natures(source):
    return {key: value for key, value in read(source).items() if key in NATURES}


@pytest.mark.parametrize("written", FORMATS)
def test_each_format_tells_what_a_creature_is(written):
    assert natures(written(40)) == {"flies": True, "formless": True, "resists": True, "blows": 2}


@pytest.mark.parametrize("written", FORMATS)
def test_a_flying_speed_of_0_is_no_flying(written):
    assert "flies" not in natures(written(0))


@pytest.mark.parametrize("written", FORMATS)
def test_regeneration_may_stand_for_resisting(written):
    source = written(0) if isinstance(written(0), str) else json.dumps(written(0))
    source = re.sub("bludgeoning|physical|nonmagical attacks", "acid", source, flags=re.IGNORECASE)
    assert natures(source) == {"formless": True, "may_resist": "regeneration", "blows": 2}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ({"type": {"type": "beast", "swarmSize": "T"}}, {"formless": True}),
        ({"type": "swarm of Tiny beasts"}, {"formless": True}),
        ({"traits": ["Undead", "Incorporeal"]}, {"formless": True}),
        ({"traits": [{"name": "Incorporeal Movement", "desc": "It drifts."}]}, {"formless": True}),
        ({"speed": {"walk": 30, "fly": True}}, {"flies": True}),
        ({"speed": {"walk": 30, "fly": {"number": 60, "condition": "(bat form only)"}}}, {}),
        ({"movement": "near (fly)"}, {"flies": True}),
        ({"fly": 60}, {"flies": True}),
        ({"fly": 0}, {}),
        ({"flying": True}, {"flies": True}),
        ({"resist": [{"resist": ["slashing"], "note": "from nonmagical attacks"}]}, {}),
        ({"dr": "5/magic"}, {"soak": 5}),
        ({"dr": "5/bludgeoning"}, {}),
        ({"resistances": {"physical": 4, "fire": 9}}, {"soak": 4}),
        ({"resistances": [{"name": "physical", "amount": 4}]}, {"soak": 4}),
        ({"health": [{"desc": "20; __Resistances__ physical 3; __Weaknesses__ all 9"}]}, {"soak": 3}),
        ({"armor": 2}, {"soak": 2}),
        ({"armor": 2, "weapon": "spear d8"}, {"soak": 2}),
        ({"armor": 14}, {}),
        ({"regeneration": "5 (acid or fire)"}, {"may_resist": "regeneration"}),
        ({"multiattack": "The wisp makes three attacks.", "actions": ACTIONS[1:]}, {"blows": 3}),
    ],
    ids=str,
)
def test_other_ways_to_say_it(said, expected):
    assert natures(SHORT | said) == expected


def test_will_stands_in_for_constitution():
    fighter = read({"name": "Wren", "hp": 4, "STR": 9, "DEX": 12, "WIL": 15, "attacks": "spear (d8)"})
    assert (fighter["con"], fighter["weapon"]["damage"]) == (15, "d8")


def test_our_own_natures_come_back_as_they_were():
    fighter = SHORT | {"flies": True, "formless": True, "soak": 2, "may_resist": "rage", "blows": 3}
    assert natures(fighter) == {key: value for key, value in fighter.items() if key in NATURES}


def test_open5e_tables_are_joined(run_json, tmp_path):
    rows = open5e_v2_dump(40)
    rows.append({"model": "api_v2.creatureactionattack", "fields": {"parent": "wisp_claw"}})
    files = [tmp_path / f"{model}.json" for model in sorted({row["model"] for row in rows}, reverse=True)]
    for file in files:
        file.write_text(json.dumps([row for row in rows if row["model"] == file.stem]), "utf-8-sig")
    (other := tmp_path / "other.json").write_text(json.dumps(SHORT | {"name": "Mote"}))
    fighters = run_json("import", *files, other)
    assert [each["name"] for each in fighters] == ["Wisp", "Mote"]
    assert fighters[0] == read(rows)
    assert (fighters[0]["punch"], fighters[0]["blows"]) == ("d6+2", 2)


@pytest.mark.parametrize("part", [slice(1), slice(1, None)])
def test_half_of_open5e_is_refused(part):
    with pytest.raises(InputError, match=r"Give Creature\.json, CreatureAction\.json"):
        read(open5e_v2_dump(40)[part])


TOAD = {"Hit Dice": "2", "No. of Attacks": "2 claws", "Damage": ["1d6"]}


@pytest.mark.parametrize(
    "document",
    [
        {"Toad": TOAD, "Newt": TOAD, "Torn": {"AC": 12}},
        {"_meta": {"version": 2}, "edition": 1, "Toad": TOAD, "Newt": TOAD, "Torn": {}},
        {"monsters": {"toad": TOAD | {"Name": "Toad"}, "Newt": TOAD, "Torn": {}}},
        {"Marsh": {"Toad": TOAD}, "Pond": [TOAD | {"name": "Newt"}, {"name": "Torn"}]},
    ],
)
def test_creatures_may_be_kept_under_their_names(document):
    imported = import_fighters(json.dumps(document))
    read = [(each.fighter.name, str(each.fighter.punch), each.fighter.blows) for each in imported.fighters]
    assert read == [("Toad", "d6", 2), ("Newt", "d6", 2)]
    assert [each.name for each in imported.unread] == ["Torn"]
