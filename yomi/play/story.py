"""The story of a fight as Markdown, in which whatever users typed stays plain text."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from yomi.core.text import printable
from yomi.errors import InputError
from yomi.storage.home import write_file

OPENED_SEAL = re.compile(r' \(The seal was "[^"]*"\.\)$')
"""The end of a line of the story that shows two moves."""

_SPECIAL = re.compile(r"[\\`*_\[\]<>|~&#$@!]|^[-+=]|:(?=//|\w+:)|(?<=www)\.")
_NUMBERED = re.compile(r"^(\d+)([.)])")
_SUFFIXES = (".md", ".markdown", ".txt")


def markdown(
    title: str, before: Sequence[str], told: Sequence[str], after: Sequence[str], *, over: bool
) -> str:
    """From the lines of how things stood, what happened and how they stand."""
    parts = [f"# {plain(title)}"], before, told, [f"## {'At the end' if over else 'So far'}"], after
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join("\n".join(part) for part in parts)) + "\n"


def bullets(lines: Iterable[str]) -> list[str]:
    return [f"- {plain(OPENED_SEAL.sub('', line))}" for line in lines]


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    cells = header, ["---"] * len(header), *(map(plain, row) for row in rows)
    return [f"| {' | '.join(row)} |" for row in cells]


def plain(text: str) -> str:
    escaped = _SPECIAL.sub(lambda found: f"\\{found[0]}", printable(" ".join(text.split())))
    return _NUMBERED.sub(r"\1\\\2", escaped)


def write_story(name: str, text: str) -> Path:
    """No file is replaced but this same story as it stood earlier."""
    path = Path(name if name.casefold().endswith(_SUFFIXES) else f"{name}.md").expanduser()
    if os.path.lexists(path) and not _is_earlier(path, text):
        raise InputError("already exists, and was left as it is. Choose another name.", str(path))
    write_file(path, text)
    return path


def _is_earlier(path: Path, text: str) -> bool:
    try:
        earlier, _, last = path.read_text(encoding="utf-8").rpartition("\n## ")
    except (OSError, ValueError):
        return False
    only_table = all(row.startswith("|") for row in last.splitlines()[2:])
    return bool(earlier) and only_table and text.startswith(earlier.rstrip())
