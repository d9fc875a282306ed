"""Pathfinder's second edition: Pathbuilder's characters, and Foundry's actors."""

import re
from collections.abc import Iterator
from typing import Any

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, is_missile, total
from yomi.importers.creature.draft import SCORES, USUAL_SCORE, Draft, modifier
from yomi.importers.data.characters import STOWED, in_hand, set_hit_points
from yomi.importers.data.foundry import system_of
from yomi.importers.documents import dig, members, number, speed_words, spoken, words
from yomi.importers.foreign import BY_HAND

_SIZES = dict(zip("012345", ("tiny", "small", "medium", "large", "huge", "gargantuan"), strict=True))
_STRIKING = {"striking": 1, "greaterstriking": 2, "majorstriking": 3, "mythicstriking": 4}
"""The dice that each rune adds."""
_ENERGY_RUNE = re.compile(r"(?:greater)?(?:astral|corrosive|flaming|frost|impactful|shock|thundering)", re.I)
"""These add a d6."""
_SHOT = re.compile(
    r"\b(?:arbalest|arquebus|blunderbuss|bola|bomb|boomerang|chakram|daikyu|gakgung|jezail|javelin|pepperbox"
    r"|shuriken|repeater|atlatl|flask|alchemist's fire)s?\b",
    re.IGNORECASE,
)
_POWERFUL_FIST = {"name": "Fist", "prof": "unarmed", "die": "d6"}
"""A monk's, which Pathbuilder lists only if the player adds it."""
_AT_TIMES = re.compile(r"precision|sneak|persistent|splash|crit|rag(?:e|ing)|\bif\b|\bvs\b", re.IGNORECASE)
_ADJUSTED_HIT_POINTS = {"elite": {-1: 10, 2: 15, 5: 20, 20: 30}, "weak": {1: -10, 3: -15, 6: -20, 21: -30}}
"""From each level up."""


def _whole(holder: object, *paths: str) -> int:
    """Old versions of Foundry keep each number under `value`."""
    found = dig(holder, *paths)
    return number(dig(found, "value") if isinstance(found, dict) else found) or 0


def _striking(rune: str) -> int:
    return number(rune) or _STRIKING.get(re.sub(r"\W", "", rune).casefold(), 0)


def is_pathbuilder(record: object) -> bool:
    return dig(record, "attributes.ancestryhp", "attributes.classhp") is not None


def read_pathbuilder(build: object) -> Draft:
    draft = Draft({key: number(dig(build, f"abilities.{key}")) for key in SCORES})
    if missing := [SCORES[key].title() for key, score in draft.keys.items() if score is None]:
        raise InputError(f"has no {missing[0]} score. Export it from Pathbuilder again.")
    each_level = sum(_whole(build, f"attributes.{key}") for key in ("classhp", "bonushpPerLevel"))
    once = sum(_whole(build, f"attributes.{key}") for key in ("ancestryhp", "bonushp"))
    set_hit_points(
        draft, None, once + max(_whole(build, "level"), 1) * (each_level + modifier(draft.keys["con"]))
    )
    draft.keys["size"] = words(build, "sizeName") or _SIZES.get(words(build, "size"))
    if armour := _whole(build, "acTotal.acTotal"):
        draft.keys["ac"] = armour
    strength = modifier(draft.keys["str"])
    fists = [_POWERFUL_FIST] if "Powerful Fist" in members(build, "specials") else []
    weapons = [*members(build, "weapons"), *fists]
    draft.attacks = [*filter(None, (_built_strike(each, strength) for each in weapons))]
    draft.resistances = "; ".join(map(spoken, members(build, "resistances")))
    if "Rage" in members(build, "specials") or words(build, "class") == "Barbarian":
        draft.traits = "Rage."
    return draft


def _built_strike(weapon: object, strength: int) -> Attack | None:
    """Nothing marks a ranged weapon, but for its name and that it does not add all of Strength."""
    name, stored = words(weapon, "name")[:80], number(dig(weapon, "damageBonus"))
    if is_missile(name) or _SHOT.search(name):
        return None
    if not (die := re.fullmatch(r"([1-9]?)d(\d\d?)", words(weapon, "die"))):
        return Attack(name, None, doubts=(f"its die {words(weapon, 'die')[:20]!r} could not be read",))
    count, faces = int(die[1] or 1) + _striking(words(weapon, "str")), int(die[2])
    if stored is not None and stored < strength:
        return Attack(name, None, ("it does not add Strength, so it is taken to be shot",))
    notes, doubts = [], []
    if dig(weapon, "increasedDice") and faces < 12:
        doubts.append(f"its die is marked as increased, so d{faces} is taken for d{faces + 2}")
        faces += 2
    parts = [Dice(((count, faces),), strength if stored is None else stored)]
    for extra in map(spoken, members(weapon, "extraDamage")):
        if (roll := re.match(r"\+?(\d*d\d+|\d+)\b", extra)) and not _AT_TIMES.search(extra):
            parts.append(Dice.parse(roll[1]))
        else:
            notes.append(f"left out {extra[:40]}")
    held = words(weapon, "prof") != "unarmed"
    name = re.sub(r"^Special Unarmed ", "", name)
    return Attack(
        name, total(parts), tuple(notes), held, bonus=number(dig(weapon, "attack")), doubts=tuple(doubts)
    )


def is_pf2e(record: object) -> bool:
    """A compendium's source does not name its system."""
    if named := words(record, "_stats.systemId", "flags.exportSource.system"):
        return named in ("pf2e", "sf2e")
    kinds = {words(item, "type") for item in members(record, "items")}
    marks = dig(system_of(record), "saves.fortitude", "abilities.str.mod", "build", "details.keyability")
    has_level = dig(system_of(record), "details.level.value") is not None
    return bool(kinds & {"ancestry", "melee"}) or (has_level and marks is not None)


def read_pf2e(record: object) -> Draft:
    actor = _Actor(record)
    if words(record, "type") == "npc":
        _read_creature(actor)
    elif words(record, "type") == "character":
        _read_character(actor)
    else:
        raise InputError(f"is not an NPC or a player character of Foundry's pf2e system. {BY_HAND}")
    _describe(actor)
    return actor.draft


class _Actor:
    def __init__(self, record: object) -> None:
        self.system = system_of(record)
        self.items = members(record, "items")
        self.level = _whole(self.system, "details.level")
        self.draft = Draft()
        self.names = {words(item, "name").partition(" (")[0] for item in self.items}

    def items_of(self, *kinds: str) -> list[Any]:
        return [item for item in self.items if words(item, "type") in kinds]

    def only(self, kind: str) -> Any:
        """The data of its ancestry, background or class."""
        return next(map(system_of, self.items_of(kind)), None)

    def rules(self, key: str) -> Iterator[tuple[str, Any]]:
        """The rules of a kind that always hold, each with the name of the item that brings it."""
        for item in self.items:
            gear = dig(system_of(item), "equipped")
            if dig(gear, "carryType") in (None, "worn", "held") and dig(gear, "invested") is not False:
                for rule in members(system_of(item), "rules"):
                    if words(rule, "key") == key and not dig(rule, "predicate") and not dig(rule, "ignored"):
                        yield words(item, "name")[:60], rule

    def added(self, *selectors: str) -> int:
        """The sum of the flat modifiers to something. Of those with one type, only the best counts."""
        typed: dict[str, int] = {}
        for at, (name, rule) in enumerate((*self.rules("FlatModifier"), *self.rules("DamageDice"))):
            if any(each in selectors for each in members(rule, "selector") or [words(rule, "selector")]):
                kind = words(rule, "type").replace("untyped", "") or str(at)
                amount = self.amount(name, rule)
                typed[kind] = max(typed.get(kind, amount), amount)
        return sum(typed.values())

    def amount(self, name: str, rule: object) -> int:
        written = re.sub(
            r"@actor\.level|@(?:actor\.system\.)?details\.level\.value", str(self.level), words(rule, "value")
        )
        if half := re.fullmatch(r"max\(1, ?floor\((\d+) ?/ ?2\)\)", written):
            return max(1, int(half[1]) // 2)
        if number(written) is None:
            self.draft.doubts.append(f"the effect of {name} could not be worked out")
        return number(written) or 0

    def set_to(self, *paths: str) -> list[int]:
        """The values that rules give to a part of its data."""
        rules = self.rules("ActiveEffectLike")
        return [
            self.amount(name, rule) for name, rule in rules if words(rule, "path").partition(".")[2] in paths
        ]

    def rank(self, group: str, category: str) -> int:
        """From 0 for untrained to 4 for legendary, in a category of `attacks` or of `defenses`."""
        paths = (f"martial.{category}.rank", f"proficiencies.{group}.{category}.rank")
        gained = (
            _whole(system_of(item), f"subfeatures.proficiencies.{category}.rank") for item in self.items
        )
        return max(
            _whole(self.only("class"), f"{group}.{category}"),
            _whole(self.system, *paths),
            *self.set_to(*paths),
            *gained,
        )

    def training(self, rank: int) -> int:
        return self.level + 2 * rank if rank else 0


def _read_creature(actor: _Actor) -> None:
    """All is stored as printed, but for the elite or weak adjustment."""
    draft, points = actor.draft, dig(actor.system, "attributes.hp")
    modifiers = {key: number(dig(actor.system, f"abilities.{key}.mod")) for key in SCORES}
    draft.take_modifiers({key: each for key, each in modifiers.items() if each is not None})
    adjustment = words(actor.system, "attributes.adjustment")
    step = {"elite": 2, "weak": -2}.get(adjustment, 0)
    changes = [
        each for level, each in _ADJUSTED_HIT_POINTS.get(adjustment, {}).items() if level <= actor.level
    ]
    full = _whole(points, "max") + sum(changes[-1:])
    now = number(dig(points, "value"))
    set_hit_points(draft, now and min(now, full) if step else now, full, _whole(points, "temp"))
    if step:
        draft.notes.append(f"it is {adjustment}, as on the sheet")
    draft.keys["size"] = dig(actor.system, "traits.size.value")
    if armour := _whole(actor.system, "attributes.ac"):
        draft.keys["ac"] = armour + step
    draft.attacks = [*filter(None, (_printed_strike(actor, item, step) for item in actor.items_of("melee")))]
    for item in () if draft.attacks else actor.items_of("action"):
        if re.search(r"\dd\d", words(system_of(item), "description.value")):
            draft.doubts.append(
                f"it has no melee Strike, and the dice of {words(item, 'name')[:40]} were not read as a blow"
            )
            break


def _printed_strike(actor: _Actor, item: object, step: int) -> Attack | None:
    system, name = system_of(item), words(item, "name")[:80]
    traits = spoken(dig(system, "traits.value"))
    kind = words(system, "weaponType.value")
    if kind == "ranged" or (not kind and (dig(system, "range.increment", "range.max") or "range-" in traits)):
        return None
    parts, notes = [], []
    for roll in members(system, "damageRolls"):
        written, category = words(roll, "damage"), words(roll, "category")
        if category in ("persistent", "splash") or re.search("persistent|bleed", words(roll, "damageType")):
            notes.append(f"left out {written[:20]} {category or 'persistent'} damage")
        elif written:
            parts.append(written)
    try:
        damage = total([*map(Dice.parse, parts), Dice((), step)]) if parts else None
    except InputError as error:
        return Attack(name, None, doubts=(error.problem,))
    carried = {words(each, "name") for each in actor.items_of("weapon")}
    held = "unarmed" not in traits and bool(dig(item, "flags.pf2e.linkedWeapon") or name in carried)
    return Attack(name, damage, tuple(notes), held, bonus=_whole(system, "bonus") + step)


def _read_character(actor: _Actor) -> None:
    """Only its choices are stored, and its current hit points."""
    draft, ancestry, points = actor.draft, actor.only("ancestry"), dig(actor.system, "attributes.hp")
    draft.keys = {key: _score(actor, key) for key in SCORES}
    full = _whole(points, "max")
    if ancestry and actor.only("class"):
        each_level = (
            _whole(actor.only("class"), "hp") + modifier(draft.keys["con"]) + actor.added("hp-per-level")
        )
        born = max([_whole(ancestry, "hp"), *actor.set_to("attributes.ancestryhp")])
        full = born + actor.level * each_level + actor.added("hp")
        draft.keys["ac"] = _armour_class(actor)
    set_hit_points(draft, number(dig(points, "value")), full, _whole(points, "temp"))
    resized = (words(rule, "value") for _, rule in actor.rules("CreatureSize"))
    draft.keys["size"] = (
        next((each for each in resized if each.isalpha()), None)
        or dig(ancestry, "size")
        or dig(actor.system, "traits.size.value")
    )
    draft.attacks = in_hand([*_strikes(actor)])


def _score(actor: _Actor, key: str) -> int:
    """As typed in, or else from its boosts and flaws. A boost is worth half from 18 up."""
    build = dig(actor.system, "build.attributes", "build.abilities")
    typed = dig(actor.system, f"abilities.{key}")
    if dig(build, "manual") or (typed and not any(members(build, "boosts"))):
        return _whole(typed, "value") or USUAL_SCORE + 2 * _whole(typed, "mod")
    if not actor.only("ancestry"):
        raise InputError("has neither an ancestry nor scores. Finish it and export the actor again.")
    ancestry, chosen = actor.only("ancestry"), actor.only("class")
    if alternate := members(ancestry, "alternateAncestryBoosts"):
        boosts, flaws = [*alternate], []
    else:
        boosts, flaws = _picked(members(ancestry, "boosts")), _picked(members(ancestry, "flaws"))
    boosts += [dig(ancestry, "voluntary.boost"), *_picked(members(actor.only("background"), "boosts"))]
    boosts += _picked([dig(chosen, "keyAbility")]) or [dig(actor.system, "details.keyability.value")]
    for level in (1, 5, 10, 15, 20):
        boosts += members(build, f"boosts.{level}") if level <= actor.level else []
    score = USUAL_SCORE - 2 * [*flaws, *members(ancestry, "voluntary.flaws")].count(key)
    for _ in range(boosts.count(key)):
        score += 2 if score < 18 else 1
    apexes = (dig(system_of(item), "apex") for item in actor.items)
    if any(dig(apex, "selected") and dig(apex, "attribute") == key for apex in apexes):
        score = max(score + 2, 18)
    return score


def _picked(choices: list[Any]) -> list[str]:
    """A choice with one option needs no picking."""
    only = (members(each, "value") if len(members(each, "value")) == 1 else [] for each in choices)
    picked = (words(each, "selected") or spoken(option) for each, option in zip(choices, only, strict=True))
    return [*filter(None, picked)]


def _armour_class(actor: _Actor) -> int:
    suits = (system_of(item) for item in actor.items_of("armor"))
    suit = next((each for each in suits if _is_worn(each)), None)
    category = words(suit, "category", "armorType.value") or "unarmored"
    limit = dig(suit, "dexCap", "dex")
    dexterity = modifier(actor.draft.keys["dex"])
    if limit is not None:
        dexterity = min(dexterity, _whole(suit, "dexCap", "dex"))
    protection = _whole(suit, "acBonus", "armor") + _whole(suit, "runes.potency", "potencyRune")
    return 10 + dexterity + actor.training(actor.rank("defenses", category)) + protection + actor.added("ac")


def _is_worn(armour: object) -> bool:
    is_on = dig(armour, "equipped.inSlot", "equipped.value") and dig(armour, "equipped.carryType") in (
        None,
        "worn",
    )
    return bool(is_on) and words(armour, "category", "armorType.value") != "shield"


def _strikes(actor: _Actor) -> Iterator[Attack]:
    """Handwraps are no weapon, and lend their runes to every unarmed Strike."""
    wraps = None
    for item in actor.items_of("weapon"):
        weapon, name = system_of(item), words(item, "name")[:80]
        if (
            "handwraps"
            in f"{name.casefold()} {words(weapon, 'slug')} {spoken(dig(weapon, 'traits.otherTags'))}"
        ):
            wraps = weapon if dig(weapon, "equipped.invested") else wraps
        elif not _whole(weapon, "range") and words(weapon, "damage.die"):
            yield _strike(actor, name, weapon, weapon)
    fist = {"category": "unarmed", "group": "brawling", "traits": ["finesse"], "damage": {"die": "d4"}}
    if "Powerful Fist" in actor.names:
        yield _strike(actor, "Fist", fist | {"damage": {"die": "d6"}}, wraps)
    elif wraps:
        yield _strike(actor, "Fist", fist, wraps)
    for name, rule in actor.rules("Strike"):
        if not dig(rule, "range") and words(rule, "damage.base.die"):
            label = words(rule, "slug", "baseType", "label").rpartition(".")[2] or name
            yield _strike(
                actor,
                label[:80].replace("-", " "),
                {"category": "unarmed", **rule, "damage": rule["damage"]["base"]},
                wraps,
            )


def _strike(actor: _Actor, name: str, weapon: object, runes: object) -> Attack:
    category, traits = (
        words(weapon, "category", "weaponType.value"),
        spoken(dig(weapon, "traits.value", "traits")),
    )
    die = words(weapon, "damage.die")
    if (both := re.search(r"two-hand-(d\d+)", traits)) and _whole(weapon, "equipped.handsHeld") == 2:
        die = both[1]
    count = (_whole(weapon, "damage.dice") or 1) + _striking(
        words(runes, "runes.striking", "strikingRune.value")
    )
    etched = members(runes, "runes.property") or [dig(runes, f"propertyRune{at}.value") for at in "1234"]
    energy = [Dice(((1, 6),)) for each in etched if _ENERGY_RUNE.fullmatch(spoken(each))]

    strength = modifier(actor.draft.keys["str"])
    nimble = max(strength, modifier(actor.draft.keys["dex"])) if "finesse" in traits else strength
    rank = actor.rank("attacks", category)
    for mastery, rule in actor.rules("MartialProficiency"):
        is_group = f"({words(weapon, 'group', 'group.value')})" in mastery.casefold()
        if is_group and f"item:category:{category}" in str(dig(rule, "definition")):
            rank = max(rank, _whole(rule, "value"))
    flat = nimble if actor.names & {"Thief", "Thief Racket"} else strength
    flat += actor.added("damage", "strike-damage", "melee-damage", "melee-strike-damage")
    if rank > 1:
        flat += rank * len(actor.names & {"Weapon Specialization", "Greater Weapon Specialization"})
    aim = nimble + actor.training(rank) + _whole(runes, "runes.potency", "potencyRune")
    held = category != "unarmed"
    own = (rule for rule in members(weapon, "rules") if not dig(rule, "predicate"))
    is_special = any(
        re.match(r"\{item.*-damage", words(rule, "selector")) and words(rule, "key") != "Note" for rule in own
    )
    is_stowed = held and not (dig(weapon, "equipped.carryType") == "held" or dig(weapon, "equipped.value"))
    return Attack(
        name,
        total([Dice.parse(f"{count}{die}"), Dice((), flat), *energy]),
        held=held,
        catch=STOWED if is_stowed else "",
        bonus=aim + actor.added("attack", "attack-roll", "strike-attack-roll"),
        doubts=("it has a rule of its own for damage, which is left out",) if is_special else (),
    )


def _describe(actor: _Actor) -> None:
    draft, attributes = actor.draft, dig(actor.system, "attributes")
    draft.kind = spoken(dig(actor.system, "traits.traits.value", "traits.value"))
    speeds = {
        words(each, "type").lower(): words(each, "value") for each in members(attributes, "speed.otherSpeeds")
    }
    speeds |= {words(rule, "selector"): words(rule, "value") for _, rule in actor.rules("BaseSpeed")}
    draft.speed = speed_words({"fly": speeds.get("fly") or speeds.get("fly-speed", "")})
    resisted = members(attributes, "resistances") or members(actor.system, "traits.dr")
    amounts = [(words(each, "type"), _whole(each, "value")) for each in resisted]
    for name, rule in actor.rules("Resistance"):
        if words(rule, "type") in ("physical", "bludgeoning", "all-damage"):
            amounts.append((words(rule, "type"), actor.amount(name, rule)))
    draft.resistances = "; ".join(f"{kind.replace('-', ' ')} {amount}" for kind, amount in amounts)
    ignored = members(attributes, "immunities") or members(actor.system, "traits.di.value")
    draft.immunities = "; ".join(spoken(dig(each, "type") or each) for each in ignored)
    abilities = (words(item, "name")[:80] for item in actor.items_of("action", "feat"))
    draft.traits = "\n".join([words(attributes, "hp.details")[:200], *(f"{name}." for name in abilities)])
