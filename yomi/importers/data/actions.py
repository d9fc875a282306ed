"""One monster's attacks in a data file: a list of actions, a run of text, or an old-school line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from yomi.core.dice import Dice
from yomi.errors import InputError, TooLargeError
from yomi.importers.creature.attacks import OUT_OF_TURN, Attack, total
from yomi.importers.creature.draft import Draft
from yomi.importers.creature.weapon_names import is_missile
from yomi.importers.documents import is_json, load_json
from yomi.importers.lookup import dig, members, number, spoken, words
from yomi.importers.text.leftovers import unread_blows
from yomi.importers.text.long_attacks import OPENING, attacks_in, read_attack
from yomi.importers.text.markup import flat, plain_line, split_breaks
from yomi.importers.text.short_attacks import short_attack
from yomi.importers.text.stat_block import MAX_BLOCK
from yomi.importers.text.stat_line import line_attacks
from yomi.importers.text.strikes import strikes_in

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


def read_actions(draft: Draft, record: dict[str, Any]) -> None:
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
    return [*map(plain_line, split_breaks(text[:MAX_BLOCK]))]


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
    if limit := words(action, "usage.type", "usage_limits.type", "uses_type", "usage"):
        name += " (Recharge)" if "recharge" in limit.casefold() else " (1/day)" * ("day" in limit.casefold())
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
