"""One monster's numbers, under the many names that data files give them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from yomi.errors import InputError
from yomi.importers.characters import set_hit_points
from yomi.importers.creature.checks import average_doubts, score_doubts
from yomi.importers.creature.draft import SCORES, Draft, without_remark
from yomi.importers.data.actions import read_actions
from yomi.importers.data.description import describe
from yomi.importers.fighters import Fighter, own_keys
from yomi.importers.lookup import dig, lower_keys, members, number, words
from yomi.importers.text.hit_points import hit_dice_count, read_hit_points
from yomi.importers.text.labels import KIND, SIZE
from yomi.importers.text.leftovers import unread_numbers
from yomi.importers.text.markup import flat
from yomi.importers.text.stat_block import FIRST_LEVEL, read_block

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
        describe(draft, {key: value for key, value in record.items() if key not in own})
        return draft
    if re.search(r"\bHP\b", line := words(record, "stats")):
        return read_block("", flat(line[:2_000]))
    draft = Draft(
        {"size": _size(record)}, armour=_armour(record), thac0=flat(words(record, "thac0", "thaco")[:40])
    )
    draft.bonus = number(dig(record, "attack_bonus", "attackbonus", "to_hit", "ab", "attack"))
    _read_hit_points(draft, record)
    _read_scores(draft, record)
    read_actions(draft, record)
    describe(draft, record)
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
        roll = words(record, "hit_points_roll", "hp.formula", "hp.notes") or dice * ("+" in dice)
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
