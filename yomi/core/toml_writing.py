"""Write TOML: afresh, or as the fewest changes to a file that somebody commented and laid out."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Table

from yomi.core.section import Data

_WIDTH = 110
_STRINGS = r'"""(?:\\.|[^\\])*?"{3,5}', r"'''.*?'{3,5}", r'"(?:\\.|[^"\\])*"', r"'[^']*'"
_COMMENT = re.compile("|".join([*_STRINGS, r"(#[^\n]*)"]), re.DOTALL)
_FIRST_HEADER = re.compile(r"^\n?(?:#.*\n){0,20}\[", re.MULTILINE)


def toml_of(data: Mapping[str, Any]) -> str:
    return tomlkit.dumps(_with_blocks(data))


def _with_blocks(value: Any) -> Any:
    """Text of several lines, such as a map, is written as a block."""
    if isinstance(value, Mapping):
        return {key: _with_blocks(each) for key, each in value.items()}
    return tomlkit.value(inline(value)) if isinstance(value, str) and "\n" in value else value


def key_of(name: str) -> str:
    return tomlkit.key(name).as_string()


def assignment(key: str, value: Any) -> str:
    """One line, or a line for each entry of a long list. `key` is written as it is given."""
    return f"{key} = {_wrapped(key, value)}"


def _wrapped(key: str, value: Any) -> str:
    line = inline(value)
    if len(f"{key} = {line}") <= _WIDTH or not isinstance(value, list):
        return line
    return "\n".join(["[", *(f"  {inline(each)}," for each in value), "]"])


def inline(value: Any) -> str:
    if isinstance(value, Mapping):
        inner = ", ".join(f"{key_of(key)} = {inline(each)}" for key, each in value.items())
        return f"{{ {inner} }}" if inner else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if isinstance(value, str) and "\n" in value:
        return '"""\n' + "\n".join(inline(line)[1:-1] for line in value.split("\n")) + '"""'
    written: str = tomlkit.item(value).as_string()
    return written


def rewritten(text: str, after: Data, read: Callable[[str], Data], spelled: Mapping[str, str]) -> str:
    """`text`, changed only as far as it takes for `read` to give `after`. No comment is dropped.

    `spelled` has how the file spells each dotted key. A comment whose line has gone moves to the end, as do
    all of them if the file's layout cannot hold the change.
    """
    with suppress(TOMLKitError, LookupError, ValueError):
        before = read(text)
        added = {key: each for key, each in after.items() if key not in before}
        document = tomlkit.parse(_with_top_keys(text, added))
        _Editor(spelled).update(document, before, after, "")
        if read(changed := document.as_string()) == after:
            return _with_comments(changed, text)
    return _with_comments(toml_of(after), text)


def _with_top_keys(text: str, added: Data) -> str:
    """tomlkit would put a new title between the first header and the comment that is about it."""
    lines = (f"{assignment(key, each)}\n" for key, each in added.items() if not isinstance(each, dict))
    header = _FIRST_HEADER.search(text)
    return text[: header.start()] + "".join(lines) + text[header.start() :] if header else text


def _with_comments(text: str, original: str) -> str:
    kept = set(_COMMENT.findall(text))
    lost = [each for each in _COMMENT.findall(original) if each and each not in kept]
    return "\n".join([text.rstrip("\n"), "", *lost, ""]) if lost else text


class _Editor:
    """Makes in a document the changes between two readings of it. A `path` is a dotted key and a dot."""

    def __init__(self, spelled: Mapping[str, str]) -> None:
        self._spelled = spelled

    def update(self, table: Any, before: Data, after: Data, path: str, *, flat: bool = False) -> None:
        """`flat` says that it is inside braces or brackets, where there are no headers."""
        flat = flat or isinstance(table, InlineTable)
        for key, value in after.items():
            if key in before and before[key] == value:
                continue
            if (written := self._written(key, path)) in table:
                self._change(table, written, before.get(key), value, f"{path}{key}.", flat=flat)
            else:
                with _above_closing_comments(table):
                    table[key] = _item(key, value, flat=flat, header=not path)
        for key in before.keys() - after.keys():  # Last, as tomlkit then loses its place among dotted keys.
            table.pop(self._written(key, path), None)

    def _change(self, holder: Any, key: str | int, before: Any, after: Any, path: str, *, flat: bool) -> None:
        there = holder[key]
        if all(isinstance(each, dict) for each in (there, before, after)) and after:
            known = {self._written(each, path) for each in before}
            if known.issuperset(there) or known.issubset(there):  # Or else some key is spelled its own way.
                return self.update(there, before, after, path, flat=flat)
        elif all(isinstance(each, list) for each in (there, before, after)) and after:
            return self._update_list(there, before, after, path)
        holder[key] = _item(str(key), after, flat=flat, header=isinstance(holder, AoT))
        return None

    def _update_list(self, there: Any, before: list[Any], after: list[Any], path: str) -> None:
        left, flat = list(before), isinstance(there, Array)
        for i in reversed(range(len(before))):
            if len(left) > len(after) and before[i] not in after:
                del there[i], left[i]
        del there[len(after) :]
        for i, value in enumerate(after):
            if i >= len(left):
                there.append(_item("", value, flat=flat, header=True))
            elif left[i] != value:
                self._change(there, i, left[i], value, f"{path}{i + 1}.", flat=flat)

    def _written(self, key: str, path: str) -> str:
        return self._spelled.get(path + key, key)


def _item(key: str, value: Any, *, flat: bool, header: bool = False) -> Any:
    """A table gets a header of its own if it is asked for, or is too long for a line."""
    line = inline(value)
    if flat or not isinstance(value, dict) or not (header or len(line) > _WIDTH or "\n" in line):
        return tomlkit.value(line if flat else _wrapped(key, value))
    table = tomlkit.table()
    table.update({name: _item(name, each, flat=False) for name, each in value.items()})
    return table


@contextmanager
def _above_closing_comments(table: Any) -> Iterator[None]:
    """The comments that end a table are often about the next, so a new key goes above them."""
    body, closing = table.value.body if isinstance(table, Table) else [], []
    while body and body[-1][0] is None:
        closing.append(body.pop())
    yield
    body.extend(reversed(closing))
