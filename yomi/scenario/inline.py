"""The one-line forms that stand in for a file: `Mara hp 9 str 16 ...` and `b.disarmed=true`."""

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any, get_args

from trainer.wording import listed
from yomi.core.section import Data, Section, merged, nested
from yomi.core.text import closest, shell_word, typed
from yomi.errors import InputError
from yomi.scenario import library
from yomi.scenario.toml_text import MAX_LINE, parse_toml

FLAGS = {"rules.style": "--style", "rules.until": "--until"}
"""The settings that have a flag of their own."""

_WORDY = ("size", "name")
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"(?<=\d) ?\([-+−–]\d+\)", ""),  # Str 16 (+3)
        (r"(?<![\w/])(\d+(?:/\d+)?) ?hp\b(?![ :=]*\d)", r"hp \1"),  # 9 hp
        (r"\b(hp|hit_points)[ :=]*(\d+) ?\(\d*[dw]\d[^()]*\)", r"hp \2"),  # hp 26 (4d8 + 8)
        (r"\bhp[ :=]*(\d+) ?/ ?(\d+)", r"hp \1 max_hp \2"),
        (r"(?<![\w.+-])\d+ ?\((\d*[dw]\d[^()]*)\)", r"\1"),  # punch 7 (2d6)
    )
]
_MENTAL_SCORE = re.compile(r"\b(int|intelligence|wis|wisdom|cha|charisma) +\d+(?!\S)", re.IGNORECASE)
"""It comes with the others when they are copied from a sheet, and no rule set reads it."""
_EXTRA_ATTACK = re.compile(r"\bextra attack\b(?! +[-+\d])", re.IGNORECASE)
_DICE = re.compile(r"\d*[dw]\d", re.IGNORECASE)


def read_setting(setting: str) -> tuple[str, Any]:
    """The key and value of `KEY=VALUE`. Text needs no quotes; nothing after the `=` unsets the key."""
    key, equals, value = (part.strip() for part in typed(setting).partition("="))
    if not equals or not key:
        raise InputError(f"{setting[:80]!r} is not KEY=VALUE. Write it like b.disarmed=true.", "--set")
    if value.startswith(("{", "[", '"', "'")):
        try:
            return key, parse_toml(f"value = {value}", "--set")["value"]
        except InputError:
            return key, value
    return key, value or None


def as_flags(settings: Mapping[str, object]) -> str:
    """Dotted keys and their values as they are typed on a command line. None unsets a key."""
    words = []
    for key, value in settings.items():
        written = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
        words += [FLAGS[key], written] if key in FLAGS and written else ["--set", f"{key}={written}"]
    return " ".join(map(shell_word, words))


def system_of(*lines: str | None) -> str:
    """The rule set that one-line fighters are written for, when nothing else says."""
    text = " ".join(filter(None, lines))
    duel = re.search(r"\b(ma|martial[ _-]?arts|guns|sorcery)[ :=]*\d", text, re.IGNORECASE)
    return "fisticuffs" if duel and not re.search(r"hp\b", text, re.IGNORECASE) else "brawl"


def read_fighter(line: str, model: type[Section], current: Data) -> Data:
    """A fighter from a name, keys and values, or both.

    With every required key it is a new fighter. Otherwise the keys change the saved or bundled fighter
    that is named or, with no name, the `current` one.
    """
    if len(line) > MAX_LINE:
        raise InputError(f"is longer than {MAX_LINE:,} characters. Shorten it.")
    line = typed(line)
    is_name = library.slug(line) in library.entries("fighter")
    name, keys = (line.strip(), Data()) if is_name else _split(line, model)
    missing = model.missing(keys)
    if not missing:
        return merged({"name": name} if name else {}, keys)
    if not name or (library.slug(name) == library.slug(str(current.get("name", ""))) and keys):
        return merged(current, keys)
    try:
        return merged(model.fold(library.read_entry("fighter", name)), keys)
    except InputError as error:
        if error.source:
            raise
        if re.search(r"\.(txt|md|json|ya?ml|csv|toml)$", name, re.IGNORECASE):
            raise InputError("takes a name, not a file. Run `yomi import FILE --save` first.") from None
        problem = f"{name!r} is a fighter for the other rule set." if error.key else error.problem
        raise InputError(f"{problem} For a new fighter, add {listed(missing)}.") from None


def _split(line: str, model: type[Section]) -> tuple[str, Data]:
    words = _regular(line, model).split()
    start = next((i for i in range(len(words)) if _starts_keys(words[i:], model)), len(words))
    stats = re.sub(r"[=:;()]|,(?!\d)", " ", " ".join(words[start:]))
    groups = _grouped(_EXTRA_ATTACK.sub("blows 2", _MENTAL_SCORE.sub("", stats)).split(), model)
    keys: Data = {}
    removed: Data = {}
    for key, value in groups.items():
        if model.table(key) and " ".join(value).casefold() == "none":
            removed[key] = None
        elif value or not any(other.startswith(f"{key}.") for other in groups):
            keys = merged(keys, model.fold(nested(key, _value(key, value, model))))
    return " ".join(words[:start]).rstrip(",:;"), keys | removed


def _regular(line: str, model: type[Section]) -> str:
    """`line` with each key as one word before its value, however a character sheet would put it."""
    line = " ".join(line.split())
    spellings = sorted([*model.annotations(), *model.ALIASES], key=len, reverse=True)
    any_key = "|".join(key.replace("_", "[ _-]") for key in spellings)
    line = re.sub(
        rf"\b({any_key})(?=[ :=]*[\d?])",
        lambda key: re.sub("[ -]", "_", key[1]) + " ",
        line,
        flags=re.IGNORECASE,
    )
    for pattern, plain in _REWRITES:
        line = pattern.sub(plain, line)
    return line


def _starts_keys(words: list[str], model: type[Section]) -> bool:
    """Whether the name is over. `Con Man` is a name; `con 14` and a misspelt `strenght 16` are not."""
    first, *rest = re.split(r"[=:\s]+", " ".join(words[:4]).lstrip("("))
    key = model.spelling(first.partition(".")[0])
    known = model.annotations()
    if key in known:
        if _is_flag(key, model) and model.table(key):  # `Hidden Blade` is a name.
            return "." in first or not rest or model.spelling(rest[0]) in known
        if inner := model.table(key):  # `Special Agent` and `Fu Manchu` are names.
            owns = any(inner.spelling(word) in inner.annotations() or word == "none" for word in rest)
            unfinished = (
                rest[1:2] and model.spelling(rest[1]) in model.required() and rest[0].isalpha()
            )  # `Weapon Master ma 9`
            return bool((inner.AFTER_NAME and not unfinished) or "." in first or owns)
        return key in _WORDY or known[key] is bool or bool(rest and re.search(r"[\d?]", rest[0]))
    return len(key) > 4 and "Did you mean" in model.unknown(key) and bool(rest and rest[0].isdigit())


def _grouped(words: list[str], model: type[Section]) -> dict[str, list[str]]:
    """The words under each dotted key. After `partner Lin`, a partner's keys are Lin's."""
    groups: dict[str, list[str]] = {}
    key = ""
    for word, after in zip_longest(words, words[1:], fillvalue=""):
        table = key.partition(".")[0]
        inner = model.table(table)
        if key and not groups[key] and not model.table(key) and _type(key, model) is not bool:
            groups[key].append(word)
            continue
        if (
            inner
            and not _is_flag(table, model)
            and (own := f"{table}.{inner.spelling(word)}") not in groups
            and _type(own, model)
        ):
            key = own
        elif inner and key == table and inner.spelling(after) in inner.required():  # `special Sorcery av 15`
            groups[key].append(word)
            continue
        elif not key or model.spelling(word.partition(".")[0]) in model.annotations():
            key = model.spelling(word)
        else:
            groups[key].append(word)
            continue
        if key in groups:
            raise InputError("is given twice. Keep one.", key=key)
        groups[key] = []
    return groups


def _type(key: str, model: type[Section]) -> object:
    table, dot, rest = key.partition(".")
    inner = model.table(table) if dot else model
    return inner.annotations().get(rest if dot else key) if inner else None


def _is_flag(key: str, model: type[Section]) -> bool:
    """Whether the key may stand alone for `true`. It may also hold a table, whose keys are then dotted."""
    return bool in (kind := _type(key, model), *get_args(kind))


def _value(key: str, words: list[str], model: type[Section]) -> object:
    if not words:
        if _is_flag(key, model):
            return True
        raise InputError("has no value. Write one after it.", key=key)
    if (inner := model.table(key)) and not _is_flag(key, model):
        return inner.from_words(" ".join(words))
    if not key.endswith("name") and len(words) > 2 and words[1].isalpha():
        if model.table("weapon") and _DICE.match(words[-1]) and not closest(words[1], ("punch", "weapon")):
            raise InputError(
                f"is not a key. For a weapon, write `weapon {' '.join(words[1:])}`.", key=words[1]
            )
        if (words[2][0].isdigit() and words[1] != "and") or _DICE.match(words[2]):
            raise InputError(model.unknown(model.spelling(words[1])), key=words[1])
    return " ".join(words)
