"""JSON and YAML from 5e-bits, Open5e, 5etools and Foundry. Every monster is invented."""

import copy
import json
import random
from contextlib import suppress

import pytest
import yaml

from yomi.errors import InputError, TooLargeError
from yomi.importers import import_fighters

REAVER = {
    "name": "Reed Reaver", "hp": 30, "str": 16, "dex": 18, "con": 12, "size": "large", "attack": 5,
    "weapon": {"name": "Pike", "damage": "2d10+3"},
}  # fmt: skip
SCORES = {"strength": 16, "dexterity": 18, "constitution": 12}
PIKE = {"name": "Pike", "desc": "Melee Weapon Attack: +5 to hit, reach 10 ft. Hit: 14 (2d10 + 3) damage."}
COMMON = {"name": "Reed Reaver", "hit_points": 30, "size": "Large"}
BITS = {**COMMON, **SCORES, "actions": [PIKE]}
V2 = {
    **COMMON,
    "size": {"key": "large", "name": "Large"},
    "ability_scores": SCORES,
    "actions": [
        {**PIKE, "name": "Maul", "action_type": "LEGENDARY_ACTION"},
        {**PIKE, "action_type": "ACTION", "attacks": [{"damage_die_type": "D4", "damage_bonus": None}]},
    ],
}


def actor(*items, key="system", kind="npc", hp=None, **extra):
    system = {
        "abilities": {name[:3]: {"value": score} for name, score in SCORES.items()},
        "attributes": {"hp": hp or {"value": 30, "max": 30}},
        "traits": {"size": "lg"},
    }
    return {"name": "Reed Reaver", "type": kind, key: system, "items": list(items), **extra}


def old_weapon(name="Pike", formula="2d10 + @mod", key="system", **system):
    damage = {"parts": [[formula, "piercing"]], "versatile": ""}
    return {"name": name, "type": "weapon", key: {"actionType": "mwak", "damage": damage, **system}}


def new_weapon(name="Pike", base=None, kind="martialM", attack=None, parts=(), **system):
    activity = {
        "type": "attack",
        "attack": attack or {},
        "damage": {"includeBase": True, "parts": list(parts)},
    }
    system |= {"damage": {"base": base or {"number": 2, "denomination": 10}}, "type": {"value": kind}}
    return {"name": name, "type": "weapon", "system": {**system, "activities": {"a1": activity}}}


SHAPES = {
    "5e-bits": [BITS],
    "one reply": BITS,
    "no text": {
        **BITS,
        "actions": [{"name": "Pike", "damage_dice": "2d10", "damage_bonus": 3, "attack_bonus": 5}],
    },
    "v1 dump": [
        {"model": "api.document", "fields": {"title": "A book"}},
        {"model": "api.monster", "fields": {**COMMON, **SCORES, "actions_json": json.dumps([PIKE])}},
    ],
    "v1 page": {"count": 1, "next": None, "results": [BITS]},
    "v2 page": {"count": 1, "results": [V2]},
    "v2 dump": [
        {
            "model": "api_v2.creature",
            "pk": "r",
            "fields": {**COMMON, **{f"ability_score_{name}": score for name, score in SCORES.items()}},
        },
        {"model": "api_v2.creatureaction", "fields": {**PIKE, "parent": "r"}},
    ],
    "5etools": {
        "monster": [
            {
                **{key: REAVER[key] for key in ("name", "str", "dex", "con")},
                "size": ["L"],
                "hp": {"average": 30},
                "action": [
                    {"name": "Pike", "entries": ["{@atk mw} {@hit 5} to hit. {@h}14 ({@damage 2d10 + 3})."]}
                ],
            }
        ]
    },
    "oldest Foundry": actor(old_weapon(key="data"), key="data"),
    "old Foundry": actor(old_weapon("Longbow", "9d8", actionType="rwak"), old_weapon()),
    "new Foundry": actor(new_weapon("Sling", {"number": 9, "denomination": 8}, "simpleR"), new_weapon()),
    "yomi": [REAVER],
}


def read(document):
    (only,) = import_fighters(json.dumps(document)).fighters
    return only.fighter.data()


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_gives_the_same_fighter(shape):
    assert read(SHAPES[shape]) == REAVER


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (yaml.safe_dump(SHAPES["new Foundry"]), 1),
        (yaml.safe_dump([BITS, BITS]), 2),
        (f"```json\n{json.dumps(BITS)}\n```\n", 1),
        (f"\ufeff{json.dumps(BITS)}\r\n{json.dumps(BITS)}", 2),
    ],
    ids=["yaml", "yaml with an alias", "fenced", "one on each line"],
)
def test_other_wrappings(text, count):
    assert [each.fighter.data() for each in import_fighters(text).fighters] == [REAVER] * count


def test_a_choice_of_sizes_takes_the_first():
    (only,) = import_fighters(json.dumps({**BITS, "size": "Medium or small"})).fighters
    assert only.fighter.size == "medium"
    assert "medium or small" in only.assumed[0]


D6 = {"number": 1, "denomination": 6}


@pytest.mark.parametrize(
    ("item", "damage"),
    [
        (new_weapon("Rapier", D6, properties=["fin"]), "d6+4"),
        (new_weapon("Rapier", D6, properties=["fin"], attack={"ability": "con"}), "d6+1"),
        (new_weapon("Club", D6, attack={"ability": "none"}), "d6"),
        (new_weapon("Club", {**D6, "bonus": "@mod"}, magicalBonus=2), "d6+5"),
        (new_weapon("Club", D6, parts=[{"number": 2, "denomination": 4}]), "d6+2d4+3"),
        (new_weapon("Bite", D6, "natural"), "d6+4"),
        (new_weapon("Bite", {"custom": {"enabled": True, "formula": "1"}}, "natural"), "1"),
        (new_weapon("Touch", D6, "natural", {"type": {"classification": "spell"}}), "d6"),
        (old_weapon("Rapier", "1d8[piercing] + @mod", properties={"fin": True}), "d8+4"),
        (old_weapon("Unarmed Strike", "1 + @abilities.str.mod", weaponType="simpleM"), "4"),
        (old_weapon("Club", "1d6 + 1"), "d6+1"),
        (old_weapon("Club", "@scale.x", description={"value": f"<p>{PIKE['desc']}</p>"}), "2d10+3"),
        (old_weapon("Club", "@scale.x"), None),
    ],
)
def test_foundry_damage(item, damage):
    fighter = read(actor(item))
    assert fighter.get("weapon", {}).get("damage", fighter.get("punch")) == damage


def test_a_stored_rider_that_needs_a_failed_save_is_left_out():
    text = (
        "Melee Weapon Attack: +5. Hit: 6 (1d6 + 3) piercing damage. On a failed save, 7 (2d6) poison damage."
    )
    sting = old_weapon("Sting", "1d6 + @mod", description={"value": text})
    sting["system"]["damage"]["parts"].append(["2d6", "poison"])
    assert read(actor(sting))["punch"] == "d6+3"


def test_only_the_first_activity_counts_and_the_others_are_named():
    club = new_weapon("Club", D6)
    club["system"]["activities"]["a2"] = {"type": "attack", "name": "Charge", "damage": {"parts": [D6]}}
    (only,) = import_fighters(json.dumps(actor(club))).fighters
    assert only.fighter.data()["weapon"]["damage"] == "d6+3"
    assert "Club: left out the damage of its Charge" in only.assumed


def test_a_player_with_nothing_equipped_still_has_a_weapon():
    fists = old_weapon("Unarmed Strike", "1 + @mod", equipped=True)
    fighter = read(actor(fists, old_weapon(equipped=False), kind="character"))
    assert (fighter["punch"], fighter["weapon"]) == ("4", REAVER["weapon"])


def test_a_player_character_is_worked_out_from_levels_effects_and_what_is_in_hand():
    rolls = {"type": "HitPoints", "value": {"1": "max", "2": "avg", "3": 4}}
    levels = {"type": "class", "system": {"levels": 3, "hd": {"denomination": "d10"}, "advancement": [rolls]}}
    hardy = {
        "name": "Hardy",
        "changes": [{"key": "system.attributes.hp.bonuses.level", "mode": 2, "value": "2"}],
    }
    mighty = {"transfer": True, "changes": [{"key": "system.abilities.str.value", "mode": 4, "value": "20"}]}
    belt = {"type": "equipment", "system": {"equipped": True}, "effects": [mighty]}
    items = (levels, belt, new_weapon(equipped=False), new_weapon("Club", D6, equipped=True))
    fighter = read(actor(*items, kind="character", hp={"value": 11, "max": None}, effects=[hardy]))
    assert (fighter["hp"], fighter["max_hp"], fighter["str"]) == (11, 10 + 6 + 4 + 3 * (1 + 2), 20)
    assert fighter["weapon"] == {"name": "Club", "damage": "d6+5"}


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({**BITS, "hit_points": None}, "no hit points"),
        ({**BITS, "hit_points": "lots"}, "hp is 'lots'"),
        ({**BITS, "strength": None}, "no Strength"),
        ({**BITS, "size": "Big"}, "size is 'Big'"),
        ({**BITS, "actions": "[{"}, "not valid JSON"),
        ({"name": "Reed Reaver", "url": "/reed-reaver"}, "only a link"),
        ({"name": "Reed Reaver", "system": {"health": 3}}, "dnd5e"),
    ],
)
def test_a_faulty_entry_is_named_and_the_rest_kept(entry, reason):
    imported = import_fighters(json.dumps([BITS, entry, BITS]))
    assert len(imported.fighters) == 2
    (unread,) = imported.unread
    assert (unread.name, unread.place) == ("Reed Reaver", "entry 2")
    assert reason in unread.reason


def test_cut_off_json_is_refused_with_its_place():
    with pytest.raises(InputError, match=r"dump.json, line 3, column \d+: cannot be read as JSON"):
        import_fighters(json.dumps(BITS, indent=1)[:35], "dump.json")


YAML = "name: x\nsystem:\n"
BOMB = "".join(f"  k{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))


@pytest.mark.parametrize(
    "text",
    [
        "[" * 200_000,
        f"[{'9' * 5_000}]",
        json.dumps([{}] * 10_001),
        "{}\n" * 200_000,
        f"{YAML}  k: {'[' * 100}{']' * 100}",
        f"{YAML}  k0: &a0 [x]\n{BOMB}",
        f"{YAML}  k: &a [*a]",
    ],
    ids=[
        "deep json",
        "long number",
        "many entries",
        "many documents",
        "deep yaml",
        "alias bomb",
        "alias loop",
    ],
)
def test_limits(text):
    with pytest.raises(TooLargeError):
        import_fighters(text)


@pytest.mark.parametrize("value", ["!!python/object/apply:builtins.len [[]]", "!!bool maybe", "2024-13-45"])
def test_yaml_builds_only_plain_values(value):
    with pytest.raises(InputError, match="cannot be read as YAML"):
        import_fighters(f"{YAML}  k: {value}")


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.slow
def test_a_wrong_type_anywhere_never_crashes():
    chance = random.Random(3)
    oddities = [None, True, -1, 1e400, 10**30, "", "x", "1d0", [], [[]], [None], {}, {"a": {}}]
    kept = 0
    for _ in range(3_000):
        document = copy.deepcopy(chance.choice(list(SHAPES.values())))
        holder, key = chance.choice(list(slots(document)))
        holder[key] = chance.choice(oddities)
        with suppress(InputError):
            kept += len(import_fighters(json.dumps(document)).fighters)
    assert kept > 1_000


@pytest.mark.parametrize(
    "stored",
    [
        {"armor_class": 15},
        {"armor_class": [{"type": "natural", "value": 15}, {"type": "spell", "value": 17}]},
        {"ac": [{"ac": 15, "from": ["hide"]}]},
        {"Armor Class": "15 (hide)"},
    ],
)
def test_armour_class_in_each_shape(stored):
    assert read(BITS | stored)["ac"] == 15


def test_an_attack_that_only_foundry_could_fill_in_is_a_doubt():
    actions = [{"name": "Club", "description": "[[/attack extended]]. [[/damage average extended]]."}]
    eft = {"name": "Eft", "hp": 9, "str": 9, "dex": 9, "con": 9, "creature_size": "small", "actions": actions}
    (only,) = import_fighters(json.dumps(eft)).fighters
    assert (only.fighter.size, only.doubtful) == ("small", True)


def test_the_words_of_the_book_count_before_their_parsed_form():
    stats = {"hit_dice": {"raw": "2+1", "value": 2}, "attacks": {"raw": "1 bite"}, "damage": {"raw": "1d8"}}
    (only,) = import_fighters(json.dumps({"data": [{"name": "Eft", "stats": stats}]})).fighters
    assert (only.fighter.hp, str(only.fighter.punch)) == (10, "d8")


@pytest.mark.parametrize(("written", "doubtful"), [("40", False), ("40 + 10 for each spell level", True)])
def test_hit_points_that_vary_are_a_doubt(written, doubtful):
    spirit = {"name": "Spirit", "hp": {"special": written}, "str": 9, "dex": 9, "con": 9, "action": []}
    (only,) = import_fighters(json.dumps(spirit)).fighters
    assert (only.fighter.hp, only.doubtful) == (40, doubtful)
