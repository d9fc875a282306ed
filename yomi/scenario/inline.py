"""The one-line forms that stand in for a file: `Mara hp 9 str 16 ...` and `b.disarmed=true`."""

import re
from typing import Any

from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.model import merged, nested
from yomi.scenario.section import Data, Section
from yomi.scenario.toml_text import MAX_LINE, parse_toml
from yomi.text import listed

_GEAR = {"weapon": "damage", "item": "worth"}
"""Keys written as a name and then one value: `weapon broken bottle d4+1`."""
_WORDY = ("size", "name", *_GEAR)


def read_setting(setting: str) -> tuple[str, Any]:
    """The key and value of `KEY=VALUE`. Text needs no quotes; nothing after the `=` unsets the key."""
    key, equals, value = (part.strip() for part in setting.partition("="))
    if not equals or not key:
        raise InputError(f"{setting[:80]!r} is not KEY=VALUE. Write it like b.disarmed=true.", "--set")
    if value.startswith(("{", "[", '"', "'")):
        try:
            return key, parse_toml(f"value = {value}", "--set")["value"]
        except InputError:
            return key, value
    return key, value or None


def read_fighter(line: str, model: type[Section], current: Data) -> Data:
    """A fighter from a name, keys and values, or both.

    With every required key it is a new fighter. Otherwise the keys change the saved or bundled fighter
    that is named or, with no name, the `current` one.
    """
    if len(line) > MAX_LINE:
        raise InputError(f"is longer than {MAX_LINE:,} characters. Shorten it.")
    is_name = library.slug(line) in library.entries("fighter")
    name, keys = (line.strip(), Data()) if is_name else _split(line, model)
    missing = [key for key in model.required() if key not in keys]
    if not missing:
        return {"name": name, **keys} if name else keys
    if not name or (library.slug(name) == library.slug(str(current.get("name", ""))) and keys):
        return merged(current, keys)
    try:
        return merged(model.fold(library.read_entry("fighter", name)), keys)
    except InputError as error:
        if error.source:
            raise
        raise InputError(
            f"{error.problem} For a new fighter, add {listed(missing)}.", key=error.key
        ) from None


def _split(line: str, model: type[Section]) -> tuple[str, Data]:
    types = model.annotations()
    words = line.split()
    start = next((i for i in range(len(words)) if _starts_keys(words[i:], model)), len(words))
    groups: list[list[str]] = []
    for word in re.sub(r"[=:;()]|,(?!\d)", " ", " ".join(words[start:])).split():
        awaited = groups and len(groups[-1]) == 1 and types.get(groups[-1][0]) is not bool
        if not groups or (not awaited and model.spelling(word.partition(".")[0]) in types):
            groups.append([model.spelling(word)])
        else:
            groups[-1].append(word)
    keys: Data = {}
    for key, *value in groups:
        if key in keys:
            raise InputError("is given twice. Keep one.", key=key)
        keys = merged(keys, model.fold(nested(key, _value(key, value, model))))
    return " ".join(words[:start]).rstrip(",:;"), keys


def _starts_keys(words: list[str], model: type[Section]) -> bool:
    """Whether the name is over. `Con Man` is a name; `con 14` and a misspelt `strenght 16` are not."""
    first, *rest = re.split(r"[=:\s]+", " ".join(words[:2]).lstrip("("))
    key = model.spelling(first.partition(".")[0])
    known = model.annotations()
    if key in known:
        return key in _WORDY or known[key] is bool or bool(rest and re.search(r"\d", rest[0]))
    return len(key) > 4 and "Did you mean" in model.unknown(key) and bool(rest and rest[0].isdigit())


def _value(key: str, words: list[str], model: type[Section]) -> object:
    if not words:
        if model.annotations().get(key) is bool:
            return True
        raise InputError("has no value. Write one after it.", key=key)
    if key in _GEAR:
        at = next((i for i, word in enumerate(words) if re.match(r"[dDwW.]?\d", word)), len(words))
        gear = {"name": " ".join(words[:at]), _GEAR[key]: " ".join(words[at:])}
        return {part: text for part, text in gear.items() if text}
    if key != "name" and len(words) > 2 and words[1].isalpha() and words[2][0].isdigit():
        raise InputError(model.unknown(model.spelling(words[1])), key=words[1])
    return " ".join(words)
