"""Obsidian's notes, with a creature in `statblock` code blocks or in the front matter."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from yomi.errors import InputError, TooLargeError
from yomi.importers import documents
from yomi.importers.creature.draft import SCORES, Candidate, Draft
from yomi.importers.data import records
from yomi.importers.data.monster import HIGHEST_MODIFIER
from yomi.importers.documents import dig, lower_keys, number, words
from yomi.importers.text.labels import SIZE

_FRONT = re.compile(
    r"\s*+---[ \t]*\n((?:[\w \"'-]+:.*\n)(?:(?!---).*\n)*+)---[ \t]*(?:\n|\Z)(?![a-z_]+:(?: |\n))"
)
_FENCE = re.compile(
    r"^([> ]*+)(?:```|~~~)(statblock|ya?ml) *\n((?:(?![> ]*(?:```|~~~)).*\n)*+)", re.MULTILINE
)
_KEY = re.compile(r'^[- "]*\w+"?:', re.MULTILINE)
_POINTS = re.compile(r"^[- \"]*(?:hp|hit.?points|hd|hit.?dice|health)\"?:", re.IGNORECASE | re.MULTILINE)


def is_note(text: str) -> bool:
    return bool(_FRONT.match(f"{text}\n") or _blocks(text))


def entries(text: str, read_text: Callable[[str], Iterable[Candidate]]) -> Iterator[Candidate]:
    """Code blocks count first. Then the front matter, if it is the whole stat block, or else the text."""
    front, blocks = _FRONT.match(f"{text}\n"), _blocks(text)
    if front and _POINTS.search(front[1]):  # A block may only show what the front matter holds.
        blocks = [(line, block) for line, block in blocks if _POINTS.search(block)]
    if blocks:
        for line, block in blocks:
            yield from _from_yaml(block, line)
        return
    assert front is not None
    try:
        data = lower_keys(next(iter(documents.load_yaml(front[1])), None))
    except TooLargeError:
        raise
    except InputError:
        data = None
    has_points = dig(data, "hp", "hit_points", "hd", "hit_dice", "health") is not None
    has_attacks = dig(data, "actions", "attacks", "attack", "atk", "melee", "weapon", "punch") is not None
    below = (
        [] if has_points and has_attacks else [*read_text("\n" * front[0].count("\n") + text[front.end() :])]
    )
    if below:
        title = words(data, "name", "title") if len(below) == 1 else ""
        for entry in below:
            read = partial(_with_front_matter, entry, data) if len(below) == 1 else entry.read
            yield Candidate(entry.name or title, entry.place, read)
    elif has_points:
        heading = re.search(r"^#+ (.+)", text[front.end() :], re.MULTILINE)
        for entry in _from_yaml(front[1], 1):
            yield replace(entry, name=entry.name or (heading[1].strip() if heading else ""))
    elif data is None:
        yield from read_text(text)


def _with_front_matter(entry: Candidate, data: object) -> Draft:
    """A note may keep a size or its scores above the text, where they can be searched."""
    draft = entry.read()
    above = {short: number(dig(data, short, long)) for short, long in SCORES.items()}
    if (
        all(score and score > 0 for score in above.values())
        and max(filter(None, above.values())) > HIGHEST_MODIFIER
    ):
        draft.keys = above | draft.keys
    if size := re.match(SIZE, words(data, "size"), re.IGNORECASE):
        draft.keys.setdefault("size", size[0])
    return draft


def _blocks(text: str) -> list[tuple[int, str]]:
    """The line that each starts on, and its YAML."""
    blocks, line, at = [], 1, 0
    for fence in _FENCE.finditer(f"{text}\n"):
        line, at = line + text.count("\n", at, fence.start()), fence.start()
        block = re.sub(r"(?m)^> ?", "", fence[3]) if ">" in fence[1] else fence[3]
        if (fence[2] == "statblock" and _KEY.search(block)) or documents.is_yaml(block):
            blocks.append((line, block))
    return blocks


def _from_yaml(block: str, line: int) -> list[Candidate]:
    try:
        found = records.entries([*map(_without_summary, documents.load_yaml(block))])
        return [replace(entry, place=f"line {line}") for entry in found]
    except TooLargeError:
        raise
    except InputError as error:
        name = re.search(r"^name: *(.*)", block, re.MULTILINE)
        line += int(error.place.removeprefix("line ") or 0)
        return [
            Candidate(name[1].strip("\"' ") if name else "", f"line {line}", partial(_refuse, error.problem))
        ]


def _without_summary(record: object) -> object:
    """Old-school layouts use the table of scores for other things: hit dice and armour, or saving throws."""
    if not isinstance(record, dict) or not isinstance(row := record.get("stats"), list):
        return record
    is_old_school = dig(lower_keys(record), "hit_dice", "hd", "thac0", "thaco") is not None
    if not (is_old_school and len(row) != 6) and not re.search(r"\d ?[\[*]|\dd\d", " ".join(map(str, row))):
        return record
    return {key: value for key, value in record.items() if key != "stats"}


def _refuse(problem: str) -> Draft:
    raise InputError(problem)
