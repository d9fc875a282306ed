"""JSON, YAML and TOML: told from prose, loaded within limits, and looked into whatever their shape."""

import json
import re
from typing import Any

from yomi.errors import InputError, TooLargeError
from yomi.importers.text.markup import flat
from yomi.scenario.toml_text import parse_toml

MAX_ROWS = 100_000
MAX_YAML_VALUES = 200_000
MAX_NESTING = 64

_TOO_DEEP = f"nests more than {MAX_NESTING} deep, which no monster does. Export it again."
_JSON = re.compile(r"""\s*+(?:\{\s*+(?:["'}]|$)|\[\s*+(?:[\[{"\]]|$|(?:\d+|null)\s*+[,\]]))""")
_YAML_NAME = re.compile(r"^(?:- |  )?name: ", re.MULTILINE)
_YAML_BODY = re.compile(
    r"^(?:- |  )?(?:(?:system|data|actions|weapon): *$|hit_points: |stats: *\[)", re.MULTILINE
)
_YAML_LINE = re.compile(r"""(?:[\w.-]+|"[^"]*"):(?: |$)|- |-$|\s|#|---|%YAML|$""")
_YAML_NESTING = re.compile(
    r"^(?:- )?[\w.-]+: *\n +(?:- )?[a-z_]\w*:(?: |$)|^- [a-z_]+: .*\n  [a-z_]+: ", re.M
)
_TOML_PAIR = re.compile(r"""^[ \t]*[\w."-]+ *= *(?:["'\[{\d]|true|false)""", re.MULTILINE)
_TOML_MARK = re.compile(r"""^[ \t]*(?:\[\[?[\w.-]+\]\]? *$|[\w.-]+ *= *["'{])""", re.MULTILINE)
_BETWEEN = re.compile(r"[\s,\ufeff]*")


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def is_yaml(text: str) -> bool:
    """Flat lines of `label: value` are left to the reader of stat blocks, which takes them as well."""
    if _YAML_BODY.search(text) and _YAML_NAME.search(text):
        return True
    return bool(_YAML_NESTING.search(text)) and all(map(_YAML_LINE.match, text.split("\n")))


def load_toml(text: str) -> dict[str, Any] | None:
    """None for text that is not TOML, or only lines like `HP = 9`. Broken TOML raises `InputError`."""
    pairs = len(_TOML_PAIR.findall(text))
    if not pairs:
        return None
    is_marked = bool(_TOML_MARK.search(text))
    try:
        data = parse_toml(text, "")
    except InputError:
        if is_marked and 2 * pairs > len(re.findall(r"^[ \t]*[^\s#\[]", text, re.MULTILINE)):
            raise
        return None
    return data if is_marked or "hp" in map(str.casefold, data) else None


def refuse_many_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise TooLargeError(f"lists more than {MAX_ROWS:,} things. Split it.")


def load_json(text: str) -> list[object]:
    """Every document in `text`. An old Foundry compendium has one on each line."""
    decoder = json.JSONDecoder(strict=False)
    documents: list[object] = []
    position = 0
    try:
        while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
            refuse_many_rows(len(documents))
            document, position = decoder.raw_decode(text, gap.end())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise InputError(
            f"cannot be read as JSON ({error.msg.removesuffix(' at').lower()}). "
            "Check that all of it was copied, or export it again.",
            place=f"line {error.lineno}, column {error.colno}",
        ) from None
    except InputError:
        raise
    except RecursionError:
        raise TooLargeError(_TOO_DEEP) from None
    except ValueError:
        raise TooLargeError("holds a number with thousands of digits. Export it again.") from None
    return documents


def load_yaml(text: str) -> list[object]:
    import yaml

    def whole_number(reader: Any, node: Any) -> object:
        """The sign of +4 is kept, since it tells a modifier from a score."""
        return node.value if str(node.value).startswith("+") else reader.construct_yaml_int(node)

    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    loader.add_constructor("tag:yaml.org,2002:int", whole_number)
    try:
        _refuse_swollen(yaml.parse(text, loader))
        return [document for document in yaml.load_all(text, loader) if document is not None]
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:  # A bad tagged value is any.
        mark = getattr(error, "problem_mark", None)
        raise InputError(
            f"cannot be read as YAML ({getattr(error, 'problem', None) or 'a value is not valid'}). "
            "Check that all of it was copied, with its indentation.",
            place=f"line {mark.line + 1}" if mark else "",
        ) from None


def _refuse_swollen(events: Any) -> None:
    """Count values as they would be with every alias written out, before any is built."""
    import yaml

    count = 0
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, count))
            sizes[event.anchor] = MAX_YAML_VALUES  # An alias to a list from inside it never ends.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = count - before
        count += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_NESTING:
            raise TooLargeError(_TOO_DEEP)
        if count > MAX_YAML_VALUES:
            raise TooLargeError(f"holds more than {MAX_YAML_VALUES:,} values, aliases included. Split it.")


# Looking into data of any shape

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
