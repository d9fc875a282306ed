"""One monster in a data file: its numbers, attacks and defences, under the many names that they have."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from yomi.core.dice import Dice
from yomi.errors import InputError, TooLargeError
from yomi.importers.creature.attacks import OUT_OF_TURN, Attack, is_missile, total
from yomi.importers.creature.draft import (
    MOST_SOAK,
    SCORES,
    Draft,
    average_doubts,
    score_doubts,
    without_remark,
)
from yomi.importers.data.characters import set_hit_points
from yomi.importers.documents import (
    dig,
    is_json,
    load_json,
    lower_keys,
    members,
    number,
    speed_words,
    spoken,
    words,
)
from yomi.importers.fighters import Fighter, own_keys
from yomi.importers.text.labels import KIND, SIZE
from yomi.importers.text.long_attacks import OPENING, attacks_in, read_attack
from yomi.importers.text.markup import flat, shown_lines, without_markdown
from yomi.importers.text.short_attacks import line_attacks, short_attack, strikes_in
from yomi.importers.text.stat_block import (
    FIRST_LEVEL,
    MAX_BLOCK,
    hit_dice_count,
    read_block,
    read_hit_points,
    unread_blows,
    unread_numbers,
)

MAX_FIELDS = 200
HIT_POINTS = (
    "hit_points.average", "hit_points.value", "hit_points.max", "hit_points", "hp.average", "hp.value",
    "hp.max", "hp.special", "hp", "hitpoints", "max_hp", "maxhp", "avghp",
)  # fmt: skip
HIT_DICE = ("hd", "hit_dice", "hitdice")
_ROWS = ("stats", "pf1e_stats", "abilities", "attributes")
_MODIFIER_ROWS = ("abilitymods", "ability_mods", "abilitymodifiers")
_HOLDERS = ("", "ability_scores.", "abilityscores.", "ability_score_", "abilities.", "stats.", "attributes.")
HIGHEST_MODIFIER = 7
_NOT_ITS_OWN = re.compile("name|sav|action|desc|token|variant|summon", re.IGNORECASE)
_HOLDS_SCORES = re.compile(r"^\w*(?:abilit|stat|score|attribute).*\bstr.*\d.*\bdex", re.IGNORECASE)
_NO_SCORE = re.compile(r"none|null|[-–—]+(?: \(.*)?", re.IGNORECASE)


def read_monster(record: object) -> Draft:
    if not isinstance(record, dict):
        raise InputError("is not a creature. Each entry is an object with a name, hit points and scores.")
    record = _as_written(lower_keys(record))
    if _is_fighter(record):
        keys = Fighter.fold(own := own_keys(record))
        draft = Draft({key: value for key, value in keys.items() if key != "name" and value is not None})
        _describe(draft, {key: value for key, value in record.items() if key not in own})
        return draft
    if re.search(r"\bHP\b", line := words(record, "stats")):
        return read_block("", flat(line[:2_000]))
    draft = Draft(
        {"size": _size(record)}, armour=_armour(record), thac0=flat(words(record, "thac0", "thaco")[:40])
    )
    draft.bonus = number(dig(record, "attack_bonus", "attackbonus", "to_hit", "ab", "attack"))
    _read_hit_points(draft, record)
    _read_scores(draft, record)
    _read_actions(draft, record)
    _describe(draft, record)
    draft.doubts += unread_numbers(draft, "\n".join(islice(_fields(record), MAX_FIELDS)))
    return draft


def _as_written(record: dict[str, Any]) -> dict[str, Any]:
    """Some files put every number under `stats`, or keep the book's own words beside their parsed form."""
    if dig(record, *(f"stats.{path}" for path in (*HIT_POINTS, *HIT_DICE))) is not None:
        record = record["stats"] | record
    return {key: words(value, "raw") or value for key, value in record.items()}


def _fields(value: object, label: str = "", levels: int = 3) -> Iterator[str]:
    """The short values of a record as lines of a stat block, whatever their keys."""
    if isinstance(value, dict) and levels:
        for key, each in value.items():
            if not _NOT_ITS_OWN.search(str(key)):
                yield from _fields(each, str(key)[:40], levels - 1)
    elif isinstance(value, list) and levels:
        for each in value[:MAX_FIELDS]:
            yield from _fields(each, label, levels - 1)
    elif 0 < len(text := words({"text": value}, "text")) < 60:
        yield f"{label}: {text}"


def _is_fighter(record: dict[str, Any]) -> bool:
    """Whether it is one of yomi's own, and no monster that happens to use the same few keys."""
    own = {Fighter.spelling(key): value for key, value in own_keys(record).items()}
    if dig(record, "actions", "action") or ("attack" in own and number(own["attack"]) is None):
        return False
    if re.match(r"\d", words(record, "fly")) or " " in words(record, "multiattack"):
        return False  # A speed and a sentence, where a fighter has a flag and a number.
    plain = not any(re.search(r"[-+(\[]", words(own, key)) for key in ("hp", "ac", *SCORES))
    return plain and (len(own) == len(record) or bool({"punch", "weapon"} & own.keys()))


def _read_hit_points(draft: Draft, record: dict[str, Any]) -> None:
    hp, dice = dig(record, *HIT_POINTS), flat(words(record, *HIT_DICE)[:60])
    draft.hit_dice = hit_dice_count(f"HD {dice}")
    hp = next((words(each, "desc") for each in members(record, "health")), None) if hp is None else hp
    if hp is None and draft.hit_dice is not None and not _has_scores(record):
        read_hit_points(draft, f"HD {dice}", number_first=False, slack=FIRST_LEVEL)
    elif hp is None:
        raise InputError(f"has no hit points. {_without_points(record)}")
    elif isinstance(hp, str) and re.match(r"\s*\d", hp):
        read_hit_points(draft, f"HP {flat(hp[:200])} HD {dice}", number_first=False, slack=0)
        if number(hp) is None and dig(record, "hp.special"):
            draft.doubts.append(f"its hit points vary: {flat(hp[:80])}")
    else:
        draft.keys["hp"] = hp
        roll = words(record, "hit_points_roll", "hp.formula", "hp.notes") or (dice if "+" in dice else "")
        draft.doubts += average_doubts(
            "hp", hp, roll[:60], 0 if dig(record, "actions", "action") else FIRST_LEVEL
        )
    full = number(dig(record, "max_hp", "maxhp", "hp.max", "hit_points.max")) or number(draft.keys["hp"])
    now = number(dig(record, "current_hp", "hpcurrent")) or number(draft.keys["hp"])
    if now and full and 0 < now < full:
        set_hit_points(draft, now, full)


def _has_scores(record: dict[str, Any]) -> bool:
    return (
        _is_row(record.get("stats"))
        or dig(record, "strength", "str", "stats.str", "stats.strength") is not None
    )


def _without_points(record: dict[str, Any]) -> str:
    if other := words(record, "_copy.name", "extends", "monster", "creature"):
        return f"It only refers to {other[:60]}; import that from the file that has it in full."
    if "url" in record and len(record) < 6:
        return "It is only a link; fetch the monster from its `url`."
    return "Add `hit_points`."


def _read_scores(draft: Draft, record: dict[str, Any]) -> None:
    rows = (dig(record, path) for path in (*_MODIFIER_ROWS, *_ROWS))
    row: list[Any] = next(filter(_is_row, rows), [])
    said = _is_row(dig(record, *_MODIFIER_ROWS))
    written = dict(zip(SCORES, row, strict=False)) or _listed_scores(record)
    for short, long in SCORES.items():
        found = dig(record, *(holder + name for holder in _HOLDERS for name in (long, short)))
        if found is None and short not in written:
            found = dig(dig(record, *_MODIFIER_ROWS), long, short, f"{short}_mod")
            said = said or found is not None
        if found is not None:
            written[short] = dig(found, "score", "value") if isinstance(found, dict) else found
    is_fifth = dig(record, "actions", "action") and number(dig(record, *HIT_DICE)) is None
    if not written and (draft.hit_dice is not None or draft.thac0) and not is_fifth:
        holders = (key for key, value in record.items() if _HOLDS_SCORES.search(f"{key} {str(value)[:200]}"))
        draft.doubts += [f"it has scores under `{key[:40]}`, which were not read" for key in holders]
        return
    will = dig(record, *(holder + name for holder in _HOLDERS for name in ("wil", "willpower")))
    if will is not None and "con" not in written:
        written["wil"] = dig(will, "score", "value") if isinstance(will, dict) else will
    for short, long in SCORES.items():
        if short not in written and not (short == "con" and "wil" in written):
            raise InputError(f"has no {long.title()} score. Add `{long}`.")
    written = {key: flat(str(value)[:40]) for key, value in written.items()}
    others = row or members(record, "stats") or written.values()
    if _are_modifiers(draft, [*written.values(), *others], said):
        if unread := next((key for key, value in written.items() if number(value) is None), ""):
            raise InputError("is not a modifier like the others. Write one, like +2.", key=unread)
        draft.take_modifiers({key: number(value) or 0 for key, value in written.items()})
        return
    for key, value in written.items():
        if value and not _NO_SCORE.fullmatch(value):
            draft.keys[key] = without_remark(value)
            draft.doubts += score_doubts(key, value)


def _listed_scores(record: dict[str, Any]) -> dict[str, Any]:
    """From a list such as `[{"ability": "str", "score": 17}]`."""
    pairs = (
        (words(each, "ability", "key", "name").casefold(), dig(each, "score", "value"))
        for each in members(record, *_ROWS, "ability_scores")
    )
    return {
        name[:3]: score for name, score in pairs if name in (*SCORES, *SCORES.values()) and score is not None
    }


def _is_row(found: object) -> bool:
    return isinstance(found, list) and len(found) > 2 and not any(isinstance(each, dict) for each in found)


def _are_modifiers(draft: Draft, values: list[object], said: bool) -> bool:
    """JSON has no sign for +4, so a row of small numbers is taken for modifiers too."""
    if said or any(re.fullmatch(r"[-+]\d\d?", str(value)[:9]) for value in values):
        return True
    numbers = [found for value in values if (found := number(value)) is not None]
    if not numbers or max(numbers) > HIGHEST_MODIFIER:
        return False
    draft.doubts.append("its scores are so low that they are taken for modifiers")
    return True


def _armour(record: dict[str, Any]) -> str:
    found = dig(record, "aac", "acasc", "armor_class", "armour_class", "ac", "armorclass")
    first = found[0] if isinstance(found, list) and found else found
    return flat(words({"ac": first}, "ac.value", "ac.ac", "ac.desc", "ac")[:60])


def _size(record: object) -> object:
    size = dig(record, "size.name", "size.key", "size", "creature_size")
    if isinstance(size, list) and all(isinstance(each, str) for each in size):
        return " or ".join(size)
    tags = (each for each in members(record, "traits") if re.fullmatch(SIZE, str(each)[:20], re.IGNORECASE))
    line = next(tags, "") or words(record, "meta", "sizetype", "size_type", "type")[:200]
    kind = KIND.match(line) or re.match(rf"({SIZE}\b|(?-i:[TSMLHG])(?=,? [a-z]))", line, re.IGNORECASE)
    return kind[1] if size is None and kind else size


# Attacks: a list of actions, a run of text, or an old-school line

MAX_ACTIONS = 200

_LINES = re.compile(r"melee|at[kt]|weapons?|(?:#|no\.?|num|number)?_?(?:of)?_?attacks?")
_TRAITS = re.compile(
    r"traits?|(?:special|defensive)_?(?:abilities|attacks|qualities)(?:_json)?|bonus(?:_?actions)?(?:_json)?"
    r"|features|specials?|sq|abilities_(?:top|mid|bot)|regeneration|multiattack"
)
_ELSEWHERE = re.compile(r"attack|weapon|melee|strike|damage|dmg")
_SHORT = re.compile(r"(?:\([a-z/ ]+\) )?[-+]?\d+ \(\d*d\d")
"""An action that is only its numbers: `(near) +5 (1d8)`."""
_DICE = re.compile(r"\bd\d|\dd\d")
_MELEE = re.compile(r"\bMelee (?:\w+ )?Attack(?: Roll)?:|\[\[/attack\b")
"""The start of an attack, or Foundry's mark for one that it fills in."""
_NO_BLOW = re.compile(r"\b(?:ranged?|dc|saves?|saving|recharge)\b", re.IGNORECASE)


def _read_actions(draft: Draft, record: dict[str, Any]) -> None:
    traits = [line for key, value in record.items() if _TRAITS.fullmatch(key) for line in _traits(key, value)]
    if OPENING.search(text := words(record, "actions")) and not is_json(text):
        lines = _lines(text)
        draft.traits = "\n".join([*lines, *traits])
        draft.attacks = attacks_in("\n".join(lines))
        return
    actions = [*map(_named, _actions(record))]
    draft.traits = "\n".join([*map(_told, actions), *traits])
    read = [*map(_attack, actions)]
    draft.attacks = [*filter(None, read)] or _listed_attacks(record)
    skipped = [action for action, attack in zip(actions, read, strict=True) if not attack]
    if draft.attacks:
        draft.doubts += unread_blows(
            draft.attacks, "\n".join(f"{_name(each)} {flat(_text(each)[:300])}" for each in skipped)
        )
    elif place := next(_unread(record, actions), ""):
        draft.doubts.append(f"it has dice under `{place[:40]}`, which were not read as a blow")


def _traits(key: str, value: object) -> list[str]:
    """A line for each, from a list, from a list as JSON in a string, or from a run of text."""
    if isinstance(value, str) and is_json(value):
        value = load_json(value)[0]
    if isinstance(value, dict):
        value = [each if isinstance(each, dict) else [name, each] for name, each in value.items()]
    if isinstance(value, list):
        return [_told(_named(each)) for each in value[:MAX_ACTIONS]]
    text = words({key: value}, key)
    is_titled = key in ("regeneration", "multiattack") and text not in ("", "0")
    return _lines(f"{key.title()}. {text}" if is_titled else text)


def _lines(text: str) -> list[str]:
    return [*map(without_markdown, shown_lines(text[:MAX_BLOCK]))]


def _told(action: object) -> str:
    return f"{_name(action)[:80]}. {flat(_text(action)[:600])}"


def _unread(record: dict[str, Any], actions: list[object]) -> Iterator[str]:
    """The keys and actions that look as if they held a blow."""
    for key, value in record.items():
        parts = value if isinstance(value, list) else [value]
        unknown = (each for each in parts if not _LINES.fullmatch(key) or isinstance(each, dict))
        rolls = _ELSEWHERE.search(key) and any(
            _DICE.search(str(each)) and _may_be_blow(each) for each in unknown
        )
        is_apart = key not in ("actions", "action") and not OUT_OF_TURN.search(key)
        if rolls or (is_apart and _MELEE.search(str(value))):
            yield key
    for action in actions:
        dealt = dig(action, "damage") or _DICE.search(_text(action)[:20])
        if (dealt and _may_be_blow(action)) or _MELEE.search(str(action)):
            yield _name(action) or "actions"


def _may_be_blow(action: object) -> bool:
    values = str([*action.values()] if isinstance(action, dict) else action)
    return not (_NO_BLOW.search(values) or dig(action, "dc") or is_missile(_name(action)))


def _actions(record: object) -> list[Any]:
    actions = dig(record, "actions", "actions_json", "action")
    if isinstance(actions, str):
        try:
            actions = next(iter(load_json(actions)), None)
        except InputError:
            raise InputError("has actions that are not valid JSON. Export it again.") from None
    if not isinstance(actions, list | None):
        raise InputError("has actions that are not a list. Export it again.")
    if actions and len(actions) > MAX_ACTIONS:
        raise TooLargeError(f"has more than {MAX_ACTIONS} actions. Keep its melee attacks.")
    return [action for action in actions or () if not OUT_OF_TURN.search(words(action, "action_type"))]


def _named(action: object) -> object:
    """An action as a table, from `[name, text]`, `{name: text}` or "Name. Text"."""
    if isinstance(action, dict) and len(action) == 1 and "name" not in action:
        ((key, text),) = action.items()
        action = [str(key).replace("_", " "), text]
    elif isinstance(action, str):
        action = re.split(r"[.:] ", flat(action[:2_000]), maxsplit=1)
    if isinstance(action, list) and action:
        return {"name": action[0], "entries": action[1:]}
    return action


def _name(action: object) -> str:
    return words(action, "name", "title")


def _text(action: object) -> str:
    entries = (entry for entry in members(action, "entries") if isinstance(entry, str))
    return words(action, "desc", "description", "content", "text") or " ".join(entries)


def _attack(action: object) -> Attack | None:
    """The text is believed before the fields beside it, which are often wrong or leave out the bonus."""
    name, text = _name(action), _text(action)
    limit = words(action, "usage.type", "usage_limits.type", "uses_type", "usage").casefold()
    if "recharge" in limit:
        name += " (Recharge)"
    elif "day" in limit:
        name += " (1/day)"
    bonus = number(dig(action, "attack_bonus", "to_hit", "bonus"))
    if attack := read_attack(name, text):
        return attack if attack.bonus is not None else replace(attack, bonus=bonus)
    if _SHORT.match(text) and _may_be_blow(action):
        name = re.sub(r"(.+) [x×](\d)$", r"\2 \1", name[:80])
        return short_attack("", f"{name} {flat(text[:200])}")
    is_silent = bonus and not re.search(r"\d|\branged\b", text, re.IGNORECASE)
    return _from_fields(name, action, bonus) if is_silent or not text else None


def _from_fields(name: str, action: object, bonus: int | None) -> Attack | None:
    rolls = [roll for part in (action, *members(action, "damage")) if (roll := words(part, "damage_dice"))]
    rolls = rolls or [*filter(None, [words(action, "damage")])]
    if not rolls or is_missile(name) or dig(action, "dc") or words(action, "type").casefold() == "ranged":
        return None
    try:
        damage = total([Dice.parse("+".join([*rolls, words(action, "damage_bonus") or "0"]))])
    except InputError as error:
        return Attack(name, None, doubts=(error.problem,))
    return Attack(name, damage, ("has no text, so it is taken to be a melee attack",), bonus=bonus)


def _listed_attacks(record: dict[str, Any]) -> list[Attack]:
    """Attacks as other games list them: `1 claw +4 (1d8)`, or Pathfinder's strikes."""
    attacks: list[Attack] = []
    damage = spoken(dig(record, "damage", "dmg"))[:500]
    for found in (value for key, value in record.items() if _LINES.fullmatch(key)):
        for each in found[:MAX_ACTIONS] if isinstance(found, list) else [found] if found else []:
            if isinstance(each, dict) and (attack := _attack(each)):
                attacks.append(attack)
                continue
            line = flat(_line(each)[:2_000])
            if re.search(r"\bDamage\b", line) or dig(record, "abilitymods"):  # It lists other actions too.
                attacks += strikes_in(line)
            elif number(line) is None or damage:
                attacks += line_attacks(
                    f"Attacks: {line}\nDamage: {damage}" if damage else f"Attacks: {line}"
                )
    return attacks or line_attacks(f"Damage: {damage}")


def _line(attack: object) -> str:
    if formula := words(attack, "damage.formula"):
        return f"{_name(attack)} {number(dig(attack, 'to_hit')) or 0:+} ({formula})"
    return f"{_name(attack)} {_text(attack)}" if isinstance(attack, dict) else str(attack)


# Type, speed and resistances, put back into a stat block's words

_KIND = re.compile(r"(?:creature_?|size_?|sub_?)?types?|meta|tags|trait_\d+")
_SPEED = re.compile(r"speeds?(?:_json|_all)?|move(?:ment)?|mv")
_WAYS = ("walk", "fly", "swim", "climb", "burrow")
_RESISTED = re.compile(r"(?:damage_?)?resist(?:ances?|s)?")
_IGNORED = re.compile(r"(?:damage_?|condition_?)?immun(?:e|ity|ities)")
_REDUCTION = ("dr", "damage_reduction", "damagereduction")


def _describe(draft: Draft, record: dict[str, Any]) -> None:
    """Fill in all that the natures are told from, once the traits are read."""
    for holder in ("resistances_and_immunities", "defenses"):
        if isinstance(record.get(holder), dict):
            record = record | record[holder]
    tags = [each for each in members(record, "traits") if isinstance(each, str) and len(each) < 20]
    swarm = ["swarm"] if dig(record, "type.swarmsize", "swarm") else []
    draft.kind = ", ".join(filter(None, [*swarm, _under(record, _KIND), *tags]))
    draft.speed = _speed(record)
    draft.resistances = _under(record, _RESISTED) or _in_health(record, "Resistances")
    draft.immunities = _under(record, _IGNORED) or _in_health(record, "Immunities")
    if reduction := spoken(dig(record, *_REDUCTION)):
        draft.traits += f"\nDR {reduction}"
    for key, value in record.items():
        if value is True and Fighter.spelling(key) in ("flies", "formless"):
            draft.keys[Fighter.spelling(key)] = True
    if soak := number(record.get("soak")) or _soaking_armour(draft, record):
        draft.keys.setdefault("soak", soak)


def _under(record: dict[str, Any], label: re.Pattern[str]) -> str:
    """Open5e has a list, and beside it the fuller words for display."""
    found = (record.get(f"{key}_display") or value for key, value in record.items() if label.fullmatch(key))
    return "; ".join(filter(None, map(spoken, found)))


def _in_health(record: dict[str, Any], label: str) -> str:
    """Pathfinder's second edition lists them after the hit points."""
    line = spoken(dig(record, "health", "hp"))
    found = re.search(rf"\b{label}:? (.*?)(?=[;,]? (?:Weakness|Resistance|Immunitie)|$)", line)
    return found[1] if found else ""


def _speed(record: dict[str, Any]) -> str:
    found = next((value for key, value in record.items() if value and _SPEED.fullmatch(key)), record)
    if isinstance(found, str) and is_json(found):
        found = load_json(found)[0]
    if not isinstance(found, dict):
        return spoken(found)
    speeds = {way: dig(found, way, f"{way}_speed") for way in _WAYS}
    speeds = {way: speeds["walk"] if each is True else each for way, each in speeds.items()}
    return speed_words({way: spoken(each) for way, each in speeds.items()})


def _soaking_armour(draft: Draft, record: dict[str, Any]) -> int | None:
    armour = number(dig(record, "armor", "armour", "armor.value", "armour.value"))
    has_class = draft.armour or "ac" in draft.keys
    return armour if armour and 0 < armour <= MOST_SOAK and not has_class else None
