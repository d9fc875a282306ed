"""A character from D&D Beyond, which stores its choices and leaves every sum to the sheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, average, held_by_name, total
from yomi.importers.creature.draft import SCORES, USUAL_SCORE, Draft, modifier
from yomi.importers.data.characters import (
    STOWED,
    class_traits,
    in_hand,
    proficiency,
    set_hit_points,
)
from yomi.importers.documents import dig, members, number, speed_words, words

# The site's own numbers for things.
_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_SIZES = {2: "tiny", 3: "small", 4: "medium", 5: "large", 6: "huge", 7: "gargantuan"}
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_MELEE = 1
_FLYING = 4
_NATURAL_ATTACKS = (2, 3)
_CATEGORIES = {1: "simple-weapons", 2: "martial-weapons"}
_AC_OVERRIDE, _AC_MAGIC, _AC_OTHER, _AC_BASE = 1, 2, 3, 4
_DAMAGE_BONUS, _HIT_BONUS, _HIT_OVERRIDE, _OFF_HAND, _PACT_WEAPON, _HEX_WEAPON = 10, 12, 13, 18, 28, 29
_FIXED_HIT_POINTS = 1

_ANY_SCORE = "choose-an-ability-score"
_HIGHEST_SCORE = 20
_RAISED_LIMIT = re.compile(r"maximum(?: is now| of) (\d\d)", re.IGNORECASE)
_ALWAYS = re.compile(r"|.*\b(?:maximum|already|saving throw proficiency)\b.*", re.IGNORECASE | re.DOTALL)
"""Restrictions that only say how a bonus was to be chosen, or how far it goes."""


@dataclass(frozen=True)
class _Modifier:
    """One line of what a race, class, background, feat or item grants."""

    kind: str
    subject: str
    value: int
    dice: str
    ability: str
    """The score whose modifier it adds, if any."""
    restriction: str
    source: str
    """The id of the feature or item that grants it."""


def is_beyond(record: object) -> bool:
    return isinstance(record, dict) and "baseHitPoints" in record


def read_beyond(record: object) -> Draft:
    sheet = _Character(record)
    draft = Draft({short: sheet.score(long) for short, long in SCORES.items()})
    full = _hit_points(sheet)
    set_hit_points(
        draft, full - _whole(record, "removedHitPoints"), full, _whole(record, "temporaryHitPoints")
    )
    draft.keys |= {"size": _size(sheet), "ac": _armour_class(sheet)}
    draft.attacks = in_hand([*_weapons(sheet), *_unarmed(sheet)])
    if sheet.granted("bonus", _ANY_SCORE):
        draft.notes.append("left out a rise in a score that is not chosen yet")
    _describe(draft, sheet)
    return draft


class _Character:
    def __init__(self, record: object) -> None:
        self.record = record
        self.classes = members(record, "classes")
        self.levels = {_name(each).casefold(): _whole(each, "level") for each in self.classes}
        self.level = sum(self.levels.values())
        if not self.level:
            raise InputError("is a D&D Beyond character with no class. Finish it and export it again.")
        self.inventory = members(record, "inventory")
        self.features = [each for owner in self.classes for each in _features(owner) if _has(owner, each)]
        self.features += members(record, "feats") + members(record, "options.class")
        self.modifiers = [*self._own_modifiers(), *self._item_modifiers()]

    def _own_modifiers(self) -> Iterator[_Modifier]:
        """The file also has those of features that were replaced, or that come at a later level."""
        lacking = {_id(each) for owner in self.classes for each in _features(owner) if not _has(owner, each)}
        lacking |= {
            words(each, "affectedClassFeatureId") for each in members(self.record, "optionalClassFeatures")
        }
        lacking -= {""}
        options = members(self.record, "options.class")
        lacking |= {_id(each) for each in options if words(each, "componentId") in lacking}
        # Under the 2024 rules a background raises scores, and an older race no longer does.
        feats = members(self.record, "background.definition.grantedFeats")
        is_revised = any(words(each, "name") == "Ability Scores" for each in feats)
        for group in ("race", "class", "background", "feat"):
            for stored in members(self.record, f"modifiers.{group}"):
                each = _modifier(stored)
                if each.subject == _ANY_SCORE:
                    each = replace(each, subject=self._chosen_score(group, stored))
                is_replaced = group == "race" and is_revised and each.subject.endswith("-score")
                if not is_replaced and not (group == "class" and each.source in lacking):
                    yield each

    def _chosen_score(self, group: str, stored: object) -> str:
        """A choice is filed under the id of its modifier, and its answer under the id of a label."""
        for choice in members(self.record, f"choices.{group}"):
            if words(choice, "id").endswith(f"-{words(stored, 'id')}") and dig(choice, "optionValue"):
                lists = (choice, *members(self.record, "choices.choiceDefinitions"))
                for option in (each for holder in lists for each in members(holder, "options")):
                    if dig(option, "id") == dig(choice, "optionValue"):
                        return f"{words(option, 'label').partition(' ')[0].lower()}-score"
                raise InputError("has a rise in a score that cannot be told. Export it again.")
        return _ANY_SCORE

    def _item_modifiers(self) -> Iterator[_Modifier]:
        owned = {_id(item) for item in self.inventory}
        for stored in members(self.record, "modifiers.item"):
            if words(stored, "componentId") not in owned:
                yield _modifier(stored)
        for item in self.inventory:
            is_carried = dig(item, "definition.canEquip") is False and not dig(
                item, "definition.isConsumable"
            )
            if dig(item, "equipped") or is_carried:
                yield from self.magic_of(item)

    def magic_of(self, item: object) -> Iterator[_Modifier]:
        listed = (
            each for each in members(self.record, "modifiers.item") if words(each, "componentId") == _id(item)
        )
        for stored in members(item, "definition.grantedModifiers") or listed:
            if (
                dig(item, "isAttuned")
                or not dig(item, "definition.canAttune")
                or dig(stored, "requiresAttunement") is False
            ):
                yield _modifier(stored)

    def granted(self, kind: str, *subjects: str) -> list[_Modifier]:
        """The modifiers of a kind that hold at all times, about these subjects or else about any."""
        return [
            each
            for each in self.modifiers
            if each.kind == kind
            and each.subject in (subjects or [each.subject])
            and _ALWAYS.fullmatch(each.restriction)
        ]

    def amount(self, each: _Modifier) -> int:
        return each.value + (self.bonus(each.ability) if each.ability else 0)

    def sum_of(self, kind: str, *subjects: str) -> int:
        return sum(map(self.amount, self.granted(kind, *subjects)))

    def score(self, ability: str) -> int:
        base, extra, override = (
            next(
                (
                    number(dig(each, "value"))
                    for each in members(self.record, key)
                    if _ability(each, "id") == ability
                ),
                None,
            )
            for key in ("stats", "bonusStats", "overrideStats")
        )
        if override:
            return override
        if not base and ability in SCORES.values():
            raise InputError(f"has no {ability.title()} score. Set it and export the character again.")
        rises = self.granted("bonus", f"{ability}-score")
        raised = sum(
            each.value for each in self.granted("bonus", "ability-score-maximum") if each.ability == ability
        )
        limits = [int(limit) for each in rises for limit in _RAISED_LIMIT.findall(each.restriction)]
        base = base or USUAL_SCORE
        risen = min(base + sum(each.value for each in rises), max([_HIGHEST_SCORE + raised, base, *limits]))
        return max([risen + (extra or 0), *(each.value for each in self.granted("set", f"{ability}-score"))])

    def bonus(self, ability: str) -> int:
        return modifier(self.score(ability))

    def setting(self, kind: int, item: object = None) -> Any:
        """What the player typed or ticked under Customize, for the character or for an item."""
        for each in members(self.record, "characterValues"):
            if dig(each, "typeId") == kind and (item is None or words(each, "valueId") == words(item, "id")):
                return dig(each, "value")
        return None

    def feature(self, name: str) -> object:
        return next((each for each in self.features if _name(each) == name), None)

    def worn(self, *kinds: int) -> list[Any]:
        """The definitions of the armour of these kinds that is equipped."""
        equipped = (dig(item, "definition") for item in self.inventory if dig(item, "equipped"))
        return [each for each in equipped if dig(each, "armorTypeId") in kinds]


def _whole(holder: object, *paths: str) -> int:
    return number(dig(holder, *paths)) or 0


def _id(holder: object) -> str:
    return words(holder, "definition.id", "id")


def _name(holder: object) -> str:
    return words(holder, "definition.name", "name")[:80]


def _ability(holder: object, key: str) -> str:
    return dict(enumerate(_ABILITIES, 1)).get(_whole(holder, key), "")


def _features(owner: object) -> list[Any]:
    return members(owner, "classFeatures") or members(owner, "definition.classFeatures")


def _has(owner: object, feature: object) -> bool:
    return _whole(feature, "definition.requiredLevel", "requiredLevel") <= _whole(owner, "level")


def _modifier(stored: object) -> _Modifier:
    dice = words(stored, "dice.diceString", "die.diceString")
    return _Modifier(
        words(stored, "type"),
        words(stored, "subType"),
        0 if dice else _whole(stored, "value", "fixedValue"),
        dice,
        _ability(stored, "statId"),
        words(stored, "restriction")[:200].strip(),
        words(stored, "componentId"),
    )


def _hit_points(sheet: _Character) -> int:
    if override := _whole(sheet.record, "overrideHitPoints"):
        return override
    points = _fixed_hit_points(sheet) or _whole(sheet.record, "baseHitPoints")
    if points <= 0:
        raise InputError("has no number in `baseHitPoints`. Set its hit points and export it again.")
    points += _whole(sheet.record, "bonusHitPoints") + sheet.sum_of("bonus", "hit-points")
    levels = {_id(each): _whole(owner, "level") for owner in sheet.classes for each in _features(owner)}
    for each in sheet.granted("bonus", "hit-points-per-level"):
        points += each.value * levels.get(each.source, sheet.level)
    return max(points + sheet.level * sheet.bonus("constitution"), sheet.level)


def _fixed_hit_points(sheet: _Character) -> int:
    """For a player who does not roll them, and whose stored total may be stale. 0 for any other."""
    dice = [(_whole(each, "definition.hitDice"), each) for each in sheet.classes]
    first = next((die for die, each in dice if dig(each, "isStartingClass")), 0)
    if dig(sheet.record, "preferences.hitPointType") != _FIXED_HIT_POINTS or not first:
        return 0
    return sum((die // 2 + 1) * _whole(each, "level") for die, each in dice) + first // 2 - 1


def _size(sheet: _Character) -> str | None:
    chosen = next((each.subject for each in sheet.granted("size")), "")
    return chosen or _SIZES.get(_whole(sheet.record, "race.sizeId")) or words(sheet.record, "race.size")


def _armour_class(sheet: _Character) -> int:
    if override := number(sheet.setting(_AC_OVERRIDE)):
        return override
    dexterity = sheet.bonus("dexterity")
    shield = max((_whole(each, "armorClass") for each in sheet.worn(_SHIELD)), default=0)
    if suits := sheet.worn(_LIGHT, _MEDIUM, _HEAVY):
        limit = max([2, *(each.value for each in sheet.granted("set", "ac-max-dex-armored-modifier"))])
        agility = {_LIGHT: dexterity, _MEDIUM: min(dexterity, limit), _HEAVY: 0}
        base = max(_whole(each, "armorClass") + agility[each["armorTypeId"]] for each in suits)
        extra = sheet.sum_of("bonus", "armored-armor-class")
    else:
        ways = [
            each
            for each in sheet.granted("set", "unarmored-armor-class")
            if not (shield and each.ability == "wisdom")
        ]
        limits = [each.value for each in sheet.granted("set", "ac-max-dex-modifier")]
        agility_left = 0 if sheet.granted("ignore", "unarmored-dex-ac-bonus") else min([dexterity, *limits])
        shells = [each.value for each in sheet.granted("set", "minimum-base-armor")]
        base = max([10 + dexterity, *(10 + agility_left + sheet.amount(each) for each in ways), *shells])
        extra = sheet.sum_of("bonus", "unarmored-armor-class")
    if any(sheet.setting(_OFF_HAND, item) and dig(item, "equipped") for item in sheet.inventory):
        extra += sheet.sum_of("bonus", "dual-wield-armor-class")
    extra += sheet.sum_of("bonus", "armor-class") + sum(
        number(sheet.setting(key)) or 0 for key in (_AC_MAGIC, _AC_OTHER)
    )
    return (number(sheet.setting(_AC_BASE)) or base) + shield + extra


def _weapons(sheet: _Character) -> Iterator[Attack]:
    """A magic staff or rod is no weapon itself, and lists how it behaves as one."""
    for item in sheet.inventory:
        for weapon in (dig(item, "definition"), *members(item, "definition.weaponBehaviors")):
            if dig(weapon, "attackType") == _MELEE and words(weapon, "damage.diceString"):
                yield _weapon(sheet, item, weapon)


def _weapon(sheet: _Character, item: object, weapon: object) -> Attack:
    name, kind = _name(item), words(weapon, "type")
    own = [*sheet.magic_of(item)]
    properties = {words(each, "name") for each in members(weapon, "properties")}
    properties |= {each.subject.title() for each in own if each.kind == "weapon-property"}
    dice, abilities = Dice.parse(words(weapon, "damage.diceString")), ["strength"]
    is_plain = dig(weapon, "categoryId") == 1 and not properties & {"Two-Handed", "Heavy"}
    if (martial := _martial_die(sheet)) and (dig(weapon, "isMonkWeapon") or is_plain):
        dice, abilities = max(dice, martial, key=average), ["strength", "dexterity"]
    if "Finesse" in properties:
        abilities.append("dexterity")
    if sheet.setting(_HEX_WEAPON, item) or (
        sheet.setting(_PACT_WEAPON, item) and sheet.granted("replace-weapon-ability")
    ):
        abilities.append("charisma")
    if dig(item, "definition.magic") and sheet.granted("bonus", "magic-item-attack-with-intelligence"):
        abilities.append("intelligence")
    ability = max(map(sheet.bonus, abilities))

    magic = sum(each.value for each in own if (each.kind, each.subject) == ("bonus", "magic"))
    uses = ["weapon-attacks", "melee-attacks", "melee-weapon-attacks"]
    if "Two-Handed" not in properties and not any(sheet.setting(_OFF_HAND, each) for each in sheet.inventory):
        uses.append("one-handed-melee-attacks")
    riders = [each for each in own if each.kind == "damage" and each.subject not in uses]
    riders += [each for each in sheet.modifiers if each.kind == "damage" and each.subject in uses]
    extra, notes = _extra_damage(sheet, riders)
    if "Versatile" in properties:
        notes.append("left out its versatile damage")
    if dig(item, "definition.canAttune") and not dig(item, "isAttuned"):
        notes.append("left out the magic that needs attunement")
    flat = ability + magic + (number(sheet.setting(_DAMAGE_BONUS, item)) or 0)

    known = {each.subject for each in sheet.granted("proficiency")}
    is_trained = not known or known & {
        _CATEGORIES.get(_whole(weapon, "categoryId")),
        kind.lower().replace(" ", "-"),
    }
    aim = ability + magic + sheet.sum_of("bonus", *uses) + (number(sheet.setting(_HIT_BONUS, item)) or 0)
    if is_trained or sheet.setting(_PACT_WEAPON, item):
        aim += proficiency(sheet.level)
    return Attack(
        kind if held_by_name(name) is False else name,
        total([dice, Dice((), flat), *extra]),
        tuple(notes),
        held=True,
        catch="" if dig(item, "equipped") else STOWED,
        bonus=number(sheet.setting(_HIT_OVERRIDE, item)) or aim,
    )


def _extra_damage(sheet: _Character, riders: list[_Modifier]) -> tuple[list[Dice], list[str]]:
    """What is added to every hit, and a note on each thing that is added only to some."""
    added, notes = [], []
    for each in riders:
        dice = Dice.parse(each.dice) if each.dice else Dice((), sheet.amount(each))
        if not each.restriction:
            added.append(dice)
        elif dice:
            notes.append(f"left out {dice} that it deals only at times ({each.restriction[:60]})")
    return added, notes


def _martial_die(sheet: _Character) -> Dice | None:
    """A monk's, which armour or a shield takes away."""
    level = sheet.levels.get("monk")
    if not level or sheet.worn(_LIGHT, _MEDIUM, _HEAVY, _SHIELD):
        return None
    stored = words(sheet.feature("Martial Arts"), "levelScale.dice.diceString", "levelScale.die.diceString")
    return Dice.parse(stored or f"d{4 + 2 * ((level + 1) // 6)}")


def _unarmed(sheet: _Character) -> Iterator[Attack]:
    """Claws, horns and trained fists. A plain fist is left to the brawl's own punch."""
    martial = _martial_die(sheet)
    fists = [
        martial,
        *(Dice.parse(each.dice) for each in sheet.granted("set", "unarmed-damage-die") if each.dice),
    ]
    strikes = [("Unarmed Strike", dice, "") for dice in fists if dice]
    for action in (each for group in ("race", "feat") for each in members(sheet.record, f"actions.{group}")):
        written = words(action, "dice.diceString", "die.diceString")
        is_melee = (
            dig(action, "attackTypeRange") == _MELEE and dig(action, "attackSubtype") in _NATURAL_ATTACKS
        )
        if written and is_melee and not dig(action, "limitedUse"):
            strikes.append((_name(action), Dice.parse(written), _ability(action, "abilityModifierStatId")))
    for name, dice, chosen in strikes:
        ability = max(
            sheet.bonus(chosen or "strength"), sheet.bonus("dexterity" if martial else chosen or "strength")
        )
        damage = total([dice, Dice((), ability + sheet.sum_of("damage", "unarmed-attacks"))])
        aim = ability + proficiency(sheet.level) + sheet.sum_of("bonus", "unarmed-attacks")
        yield Attack(name, damage, held=False, bonus=aim)


def _describe(draft: Draft, sheet: _Character) -> None:
    draft.traits = class_traits(sheet.levels, map(_name, sheet.features))
    custom = (each for each in members(sheet.record, "customSpeeds") if dig(each, "movementId") == _FLYING)
    flying = next((words(each, "distance") for each in custom), "")
    draft.speed = speed_words({"fly": flying or words(sheet.record, "race.weightSpeeds.normal.fly")})
    if not draft.speed and sheet.granted("set", "innate-speed-flying", "speed-flying"):
        draft.notes.append("it may be able to fly, which is left out")
    raging = {_id(each) for each in sheet.features if "Rage" in _name(each)}
    draft.resistances, draft.immunities = (
        "; ".join(each.subject.replace("-", " ") for each in sheet.granted(kind) if each.source not in raging)
        for kind in ("resistance", "immunity")
    )
    if (master := sheet.feature("Heavy Armor Master")) and sheet.worn(_HEAVY):
        is_revised = "proficiency bonus" in words(master, "definition.description").casefold()
        draft.keys["soak"] = proficiency(sheet.level) if is_revised else 3
