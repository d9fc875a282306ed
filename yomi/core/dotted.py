"""Dotted keys, such as `b.disarmed`, and the nested tables that they reach into."""

from collections.abc import Mapping

from yomi.core.section import Data
from yomi.errors import InputError


def option_for(key: str, options: Mapping[str, str]) -> str | None:
    """The option that set `key`, or the nearest table around it."""
    while key and key not in options:
        key = key.rpartition(".")[0]
    return options.get(key)


def nested(key: str, value: object) -> Data:
    """{"a": {"hp": 9}} from "a.hp" and 9."""
    *tables, last = key.split(".", 8)
    data: Data = {last: value}
    for table in reversed(tables):
        data = {table: data}
    return data


def merged(data: Data, changes: Data) -> Data:
    """`data` with `changes` laid over it, table by table. A change to None removes the key.

    A list's entries are reached by their number, from 1.
    """
    result = dict(data)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(result.get(key), list):
            numbered = {str(number): entry for number, entry in enumerate(result[key], 1)}
            places = [str(number + 1) for number in range(len(numbered) + len(value))]
            if stray := [each for each in value if each not in places]:
                problem = f"has no number {stray[0][:20]}. It has {len(numbered)}, and the next adds one."
                raise InputError(problem, key=key)
            result[key] = list(merged(numbered, value).values())
        elif isinstance(value, dict):
            inner = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
            if inner or key in result:
                result[key] = inner
        else:
            result[key] = value
    return result
