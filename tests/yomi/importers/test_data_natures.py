"""What each structured format says a creature is. Every creature is invented."""

import json

import pytest

from yomi.importers.formats import text_entries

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


def read(source):
    (only,) = text_entries(source if isinstance(source, str) else json.dumps(source))
    return only.read()


@pytest.mark.parametrize("written", FORMATS)
def test_each_format_tells_what_a_creature_is(written):
    draft = read(written(40))
    assert "fly 40" in draft.speed.lower()
    assert "bludgeoning" in draft.resistances.lower()
    assert "grappled" in draft.immunities.lower()
    assert f"Regeneration. {MENDS}" in draft.traits and f"Multiattack. {TWICE}" in draft.traits
