"""What Foundry works out in play: effects, enchantments, formulas, armour class and the attack bonus."""

import json

import pytest

from yomi.importers import import_fighters

SCALE = {"1": {"number": None, "faces": 6}, "5": {"faces": 8}, "11": {"faces": 10}}
MONK = {
    "name": "Monk",
    "type": "class",
    "system": {
        "levels": 5,
        "advancement": [{"type": "ScaleValue", "title": "Martial Arts", "configuration": {"scale": SCALE}}],
    },
}


def read(*items, effects=(), hp=None, ac=None, **system):
    """A level-5 character with Str +3, Dex +4, Con +1 and a proficiency bonus of +3."""
    system["abilities"] = {"str": {"value": 16}, "dex": {"value": 18}, "con": {"value": 12}}
    system["attributes"] = {"hp": hp or {"value": 30, "max": 30}, "ac": ac}
    actor = {
        "name": "Sela",
        "type": "character",
        "system": system,
        "items": [MONK, *items],
        "effects": effects,
    }
    (only,) = import_fighters(json.dumps(actor)).fighters
    return only


def club(formula="1d6", effects=(), activity=None, **system):
    system |= {
        "type": {"value": "simpleM", "baseItem": "club"},
        "damage": {"base": {"custom": {"enabled": True, "formula": formula}}},
        "activities": {"a": {"type": "attack", **(activity or {})}},
    }
    return {"_id": "club", "name": "Club", "type": "weapon", "system": system, "effects": effects}


def effect(key, mode, value, **more):
    return {"name": "Charm", "changes": [{"key": key, "mode": mode, "value": value}], **more}


def enchanted(key, mode, value, **more):
    return club(effects=[effect(key, mode, value, **{"type": "enchantment", "origin": "Item.oil"} | more)])


def armour(kind, value, equipped=True, **more):
    system = {"type": {"value": kind}, "equipped": equipped, "armor": {"value": value, **more}}
    return {"type": "equipment", "system": system}


@pytest.mark.parametrize(
    ("item", "damage", "attack", "said"),
    [
        (club(), "d6+3", 6, "Str bonus"),
        (club("2d6r<3"), "2d6+3", 6, "left out the rerolls"),
        (club("2d6min3rr1[fire]"), "2d6+3", 6, "left out the minimum"),
        (club("@scale.monk.martial-arts"), "d8+3", 6, ""),
        (club("2@scale.monk.martial-arts.die + @prof"), "2d8+6", 6, ""),
        (club("(floor((@classes.monk.levels + 1) / 3))d6 + max(@mod, 1)"), "2d6+3", 6, ""),
        (club(magicalBonus=2, attunement="required", attuned=True), "d6+5", 8, ""),
        (club(magicalBonus=2, attunement="required"), "d6+3", 6, "not attuned"),
        (club(magicalBonus=2, attunement="optional"), "d6+5", 8, ""),
        (club(magicalBonus=1.0), "d6+4", 7, ""),
        (club(proficient=0), "d6+3", 3, ""),
        (club(activity={"attack": {"flat": True, "bonus": "9"}}), "d6+3", 9, ""),
        (enchanted("system.magicalBonus", 5, "1"), "d6+4", 7, "enchantment Charm"),
        (enchanted("system.magicalBonus", 5, "1", disabled=True), "d6+3", 6, ""),
        (enchanted("system.magicalBonus", 5, "1", origin="Actor.x.Item.club"), "d6+3", 6, ""),
        (enchanted("system.damage.parts", 2, '[["1d4", "fire"]]'), "d6+d4+3", 6, ""),
        (enchanted("system.damage.base.custom.formula", 5, "1d10"), "d10+3", 6, ""),
        (enchanted("activities[attack].attack.ability", 5, "dex"), "d6+4", 7, ""),
    ],
)
def test_a_weapon_as_foundry_would_roll_it(item, damage, attack, said):
    only = read(item)
    assert (str(only.fighter.weapon.damage), only.fighter.attack) == (damage, attack)
    assert said in "; ".join(only.assumed) and not only.doubtful


@pytest.mark.parametrize("formula", ["2d20kh", "(1d6)*2", "1d6 + @scale.rogue.sneak", "1d6 + (1/0)"])
def test_a_formula_that_is_not_a_sum_is_a_doubt(formula):
    only = read(club(formula))
    assert only.fighter.weapon is None and only.doubtful


@pytest.mark.parametrize(("attunement", "strength"), [(1, 16), (2, 21)])
def test_an_old_version_s_copied_effect_lapses_with_its_item(attunement, strength):
    belt = {"_id": "belt", "type": "equipment", "system": {"equipped": True, "attunement": attunement}}
    mighty = effect("data.abilities.str.value", 4, "21", origin="Actor.x.Item.belt")
    assert read(belt, effects=[mighty]).fighter.strength == strength


@pytest.mark.parametrize(
    ("stored", "now", "full"),
    [
        ({"value": 32, "tempmax": 5}, 32, 35),
        ({"value": 30, "tempmax": -8}, 22, 22),
        ({"value": 30, "temp": 9}, 30, 30),
    ],
)
def test_temporary_maximums_count_and_temporary_points_do_not(stored, now, full):
    only = read(hp={"max": 30, **stored})
    assert (only.fighter.hp, only.fighter.full_hp) == (now, full)
    assert "hit points" in only.assumed[0]


@pytest.mark.parametrize(
    ("stored", "items", "ac"),
    [
        ({"calc": "default"}, [], 14),
        ({"calc": "default"}, [armour("medium", 14, dex=2), armour("heavy", 18, equipped=False)], 16),
        ({"calc": "default"}, [armour("heavy", 18, magicalBonus=1), armour("shield", 2)], 21),
        ({"calc": "unarmoredBarb"}, [armour("shield", 2)], 17),
        ({"calc": "natural", "flat": 13}, [armour("shield", 2)], 15),
        ({"calc": "flat", "flat": 13}, [armour("shield", 2)], 13),
        ({"calc": "custom", "formula": "12 + @abilities.con.mod"}, [], 13),
        ({"value": 17}, [], 17),
    ],
)
def test_armour_class(stored, items, ac):
    assert read(*items, ac=stored).fighter.ac == ac


def test_effects_on_armour_attack_and_damage_add_up():
    changes = {
        "attributes.ac.bonus": "+1",
        "bonuses.mwak.attack": "+1d4 + 1",
        "bonuses.mwak.damage": "+@prof",
    }
    effects = [effect(f"system.{key}", 2, value) for key, value in changes.items()]
    fighter = read(club(), effects=effects, ac={"calc": "default"}).fighter
    assert (fighter.ac, fighter.attack, str(fighter.weapon.damage)) == (15, 7, "d6+6")


def test_rage_and_extra_attack_are_set():
    fighter = read(*({"name": name, "type": "feat"} for name in ("Rage", "Extra Attack"))).fighter
    assert (fighter.blows, fighter.may_resist, fighter.resists) == (2, "rage", False)


def test_a_formula_may_use_the_spellcasting_modifier():
    staff = club(
        "1d8 + max(@abilities.str.mod, @attributes.spell.mod)", activity={"attack": {"ability": "none"}}
    )
    wise = effect("system.abilities.int.value", 5, "20")
    assert str(read(staff, effects=[wise]).fighter.weapon.damage) == "d8+5"


FIRE = {"number": 2, "denomination": 4}


@pytest.mark.parametrize(
    ("item", "damage", "said"),
    [
        (club(magicalBonus=1, properties=["lgt"]), "d6+3", "not marked as magical"),
        (club(magicalBonus=1, properties=["mgc"]), "d6+4", ""),
        (enchanted("activities[attack].damage.parts", "add", FIRE), "d6+2d4+3", ""),
        (enchanted("activities[attack].damage.parts", 5, json.dumps(FIRE)), "d6+2d4+3", ""),
        (enchanted("system.damageBonus", 2, "1d4"), "d6+d4+3", ""),
        (enchanted("system.damage.base.custom.formula", 5, "{} + 2"), "d6+5", ""),
        (enchanted("system.damage.base.modifiers", "add", "min3"), "d6+3", "left out the minimum"),
        (enchanted("system.damage.base.custom.formula", 5, "d8", duration={"expired": True}), "d6+3", ""),
    ],
)
def test_each_way_that_a_version_stores_a_weapon_s_magic(item, damage, said):
    only = read(item)
    assert str(only.fighter.weapon.damage) == damage
    assert said in "; ".join(only.assumed) and not only.doubtful


def test_an_item_s_effect_is_off_if_its_copy_is_or_if_it_only_rides_on_an_enchantment():
    mighty = effect("system.abilities.str.value", 2, "4", transfer=True, _id="might")
    feat = {"_id": "fury", "type": "feat", "system": {}, "effects": [mighty]}
    copy = mighty | {"origin": "Actor.x.Item.fury", "disabled": True}
    assert read(feat).fighter.strength == 20
    assert read(feat, effects=[copy]).fighter.strength == 16
    assert read(feat | {"flags": {"dnd5e": {"riders": {"effect": ["might"]}}}}).fighter.strength == 16


def test_a_priority_counts_before_the_mode():
    late = {"key": "system.abilities.str.value", "type": "subtract", "value": 2, "priority": 60}
    assert read(effects=[{"changes": [late]}, effect(late["key"], 5, "21")]).fighter.strength == 19


def test_a_temporary_maximum_may_be_a_formula():
    aided = effect("system.attributes.hp.tempmax", 2, "@prof * 2")
    assert read(effects=[aided]).fighter.full_hp == 36


@pytest.mark.parametrize(
    "given",
    [
        {"effects": [effect("system.abilities.str.value", 4, "@abilities.dex.value")]},
        {"effects": [effect("system.abilities.str.value", 0, "19")]},
        {"effects": [effect("system.abilities.str.value", 2, "2", system={"conditions": '{"k": 1}'})]},
        {"effects": [effect("system.attributes.hp.tempmax", 2, "@item.level * 5")]},
        {"hp": {"value": 41, "max": 30}},
    ],
)
def test_what_cannot_be_worked_out_is_a_doubt(given):
    assert read(**given).doubtful


def test_an_enchantment_that_cannot_be_worked_out_is_a_doubt():
    assert read(enchanted("system.magicalBonus", 4, "@prof")).doubtful


SUIT, SHIELD = armour("medium", 14, dex=2), armour("shield", 2)
USUAL = {"calcs": ["unarmored", "armored"], "formulas": [], "override": None}


@pytest.mark.parametrize(
    ("ac", "items", "effects", "expected"),
    [
        (USUAL, [], [], 14),
        (USUAL, [SUIT, SHIELD], [], 18),
        (USUAL | {"override": 9}, [SUIT, SHIELD], [], 9),
        (USUAL | {"calcs": ["natural"], "flat": 17}, [SHIELD], [], 19),
        (USUAL | {"calcs": [], "flat": 12}, [], [], 12),
        (USUAL | {"calcs": ["armored", "mage"]}, [SUIT], [], 16),
        (USUAL | {"formulas": [{"formula": "15 + @abilities.con.mod"}]}, [], [], 16),
        (USUAL | {"formulas": [{"formula": "20", "shielded": False}]}, [SHIELD], [], 16),
        (USUAL, [], [effect("system.attributes.ac.calcs", "add", "mage")], 17),
        (USUAL, [], [effect("system.attributes.ac.formulas", "add", "19")], 19),
        (USUAL, [], [effect("system.attributes.ac.calc", 5, "unarmoredBarb")], 15),
        (USUAL, [], [effect("system.attributes.ac.min", 4, "16")], 16),
    ],
)
def test_version_6_takes_the_best_armour_class_that_applies(ac, items, effects, expected):
    only = read(*items, ac=ac, effects=effects)
    assert (only.fighter.ac, only.doubtful) == (expected, False)


@pytest.mark.parametrize("ac", [{"ways": ["natural"], "flat": 17}, {"calcs": ["armored", "shaman"]}])
def test_an_unknown_layout_of_armour_class_is_a_doubt(ac):
    only = read(ac=ac)
    assert (only.fighter.ac, only.doubtful) == (None, True)


@pytest.mark.parametrize("key", ["system.rolls.damage.mwak.bonus", "system.bonuses.mwak.damage"])
def test_version_6_moved_the_bonuses_to_rolls(key):
    rolls = {"damage": {"mwak": {"bonus": "2"}}, "attack": {"mwak": {"bonus": "1"}}}
    fighter = read(club(), rolls=rolls, effects=[effect(key, 2, "1d4")]).fighter
    assert (str(fighter.weapon.damage), fighter.attack) == ("d6+d4+5", 7)


@pytest.mark.parametrize(("levels", "blows"), [(4, 2), (11, 3), (20, 4)])
def test_extra_attack_follows_the_best_class(levels, blows):
    fighter = {"name": "Fighter", "type": "class", "system": {"levels": levels}}
    told = {"description": {"value": "You can attack twice. At level 11 you make three attacks."}}
    assert (
        read(club(), fighter, {"name": "Extra Attack", "type": "feat", "system": told}).fighter.blows == blows
    )


def test_an_actor_has_the_natures_of_its_race_features_and_effects():
    wings = {"name": "Birdfolk", "type": "race", "system": {"movement": {"fly": 30}}}
    plated = effect("system.traits.dm.amount.bludgeoning", 2, "-@prof")
    fighter = read(wings, {"name": "Rage", "type": "feat", "system": {}}, effects=[plated]).fighter
    assert (fighter.flies, fighter.may_resist, fighter.soak) == (True, "rage", 3)
