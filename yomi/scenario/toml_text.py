"""TOML as text: parse it within limits, and find the line that a key is on."""

import re
import tomllib
from collections.abc import Sequence
from typing import Any

from yomi.core.text import tidy
from yomi.errors import InputError, TooLargeError

MAX_CHARACTERS = 200_000
MAX_LINE = 2_000
MAX_NESTING = 64

_KEY = r"""(?:[\w-]++|"[^"]*+"|'[^']*+')"""
_DEEP = re.compile(rf"(?:^|[\[{{,])\s*+(?:{_KEY}\s*+\.\s*+){{{MAX_NESTING}}}")
_HEADER = re.compile(rf"\s*\[\s*({_KEY}(?:\s*\.\s*{_KEY})*)\s*\]\s*(?:#.*)?$")
_ASSIGNMENT = re.compile(rf"\s*({_KEY}(?:\s*\.\s*{_KEY})*)\s*=")
_FENCE = re.compile(r"```(?:toml)?\s*")
_TOO_DEEP = f"nests tables or lists more than {MAX_NESTING} deep. A scenario needs four levels at most."


def parse_toml(text: str, source: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise TooLargeError(f"is longer than the limit of {MAX_CHARACTERS:,} characters. Shorten it.", source)
    lines = _lines(text)
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise TooLargeError(
                f"is longer than {MAX_LINE:,} characters. Shorten it.", source, f"line {number}"
            )
        if _DEEP.search(line):
            raise TooLargeError(_TOO_DEEP, source, f"line {number}")
    try:
        data = tomllib.loads("\n".join(lines))
    except RecursionError:
        raise TooLargeError(_TOO_DEEP, source) from None
    except tomllib.TOMLDecodeError as error:
        raise _explained(str(error), lines, source) from None
    if _nests_deeper(data, MAX_NESTING):
        raise TooLargeError(_TOO_DEEP, source)
    return data


def plain_toml(text: str) -> str:
    """The text as `parse_toml` reads it."""
    return "\n".join(_lines(text))


def _lines(text: str) -> list[str]:
    """Without what a copy from a web page or a chat brings along: no-break spaces and a code fence."""
    return ["" if _FENCE.fullmatch(line) else line for line in tidy(text).replace("\xa0", " ").split("\n")]


def _nests_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nests_deeper(each, levels - 1) for each in inner)


def _explained(message: str, lines: list[str], source: str) -> InputError:
    found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", message, re.DOTALL)
    problem = found[1] if found else message.removesuffix(" (at end of document)")
    number = int(found[2]) if found else len(lines)
    line = lines[number - 1].strip()
    key, equals, value = (part.strip() for part in line.partition("="))
    if re.search("[“”‘’„]", line):
        mend = 'Use straight quotes (") in place of curly ones.'
    elif any(space.isspace() and space not in " \t" for space in lines[number - 1]):
        mend = "The line holds an unusual space; type an ordinary one."
    elif "overwrite" in problem or "twice" in problem:
        mend = "It is given twice; keep one."
    elif not found and "string" in problem:
        mend = 'Close the text or map with the quotes that opened it (" or """).'
    elif value.casefold() in ("true", "false"):
        mend = f"Write {key.replace(' ', '_')} = {value.casefold()}"
    elif equals and " " in key:
        mend = f"Write the key as {key.replace(' ', '_')}"
    elif value and not re.search(r"""["'{\[]""", value):
        mend = f'Text and dice need quotes: {key[:40]} = "{value.partition("#")[0].strip()[:40]}"'
    else:
        mend = 'Each line is `[section]` or `key = value`, with text in "quotes".'
    return InputError(f"cannot be read as TOML ({problem.lower()}). {mend}", source, f"line {number}")


def line_of(text: str, path: Sequence[str]) -> int | None:
    """The line that sets the key at `path`, or else its nearest enclosing table."""
    table: list[str] = []
    best, depth = None, 0
    for number, line in enumerate(_lines(text), 1):
        if header := _HEADER.match(line):
            here = table = _parts(header[1])
        elif assignment := _ASSIGNMENT.match(line):
            here = table + _parts(assignment[1])
        else:
            continue
        shared = min(len(here), len(path))
        if shared > depth and here[:shared] == list(path[:shared]):
            best, depth = number, shared
    return best


def _parts(dotted: str) -> list[str]:
    return [part.strip("\"'") for part in re.findall(_KEY, dotted)]
