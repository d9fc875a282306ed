"""Ways to look into data of any shape without a crash."""

import re
from typing import Any

from yomi.importers.text.markup import flat

MAX_WORDS = 1_000
_NO_WORDS = ("url", "index", "key", "unit", "units", "source")


def dig(value: object, *paths: str) -> Any:
    """The value at the first dotted path that has one, or None."""
    for path in paths:
        found = value
        for key in path.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        if found is not None and found != "":
            return found
    return None


def words(value: object, *paths: str) -> str:
    """As `dig`, for text or a number; anything else is no text."""
    found = dig(value, *paths)
    if isinstance(found, float) and found.is_integer():
        found = int(found)
    return str(found) if isinstance(found, str | int | float) and not isinstance(found, bool) else ""


def members(value: object, *paths: str) -> list[Any]:
    """As `dig`, for a list, or for a table that is keyed by its members' ids."""
    found = dig(value, *paths)
    return list(found.values()) if isinstance(found, dict) else found if isinstance(found, list) else []


def number(value: object) -> int | None:
    """A whole number, stored as one or as text."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    return int(float(text)) if re.fullmatch(r"[-+]?\d{1,9}(\.0+)?", text, re.ASCII) else None


def spoken(value: object, levels: int = 4) -> str:
    """The words in a value of any shape, such as `[{"name": "Grappled"}]` or `{"physical": 5}`."""
    if isinstance(value, dict) and levels:
        parts = (
            f"{key} {each}"
            if number(each) and key not in ("value", "number", "amount")
            else spoken(each, levels - 1)
            for key, each in value.items()
            if key not in _NO_WORDS
        )
        return " ".join(filter(None, parts))[:MAX_WORDS]
    if isinstance(value, list) and levels:
        between = "; " if any(isinstance(each, dict) for each in value) else ", "
        return between.join(filter(None, (spoken(each, levels - 1) for each in value[:50])))[:MAX_WORDS]
    return flat(words({"text": value}, "text")[:MAX_WORDS])


def speed_words(speeds: dict[str, str]) -> str:
    """Many files list every way to move, with 0 for those that a creature lacks."""
    return ", ".join(f"{way} {speed}" for way, speed in speeds.items() if not re.match(r"0\b|$", speed))


def lower_keys(value: Any, levels: int = 3) -> Any:
    """`Hit Points` as `hit_points`, down to the keys of each action."""
    if levels and isinstance(value, list):
        return [lower_keys(each, levels - 1) for each in value]
    if levels and isinstance(value, dict):
        return {str(key).lower().replace(" ", "_"): lower_keys(value[key], levels - 1) for key in value}
    return value
