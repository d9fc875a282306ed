"""Pasted text: where each creature in it starts and ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from yomi.importers.creature.draft import Draft, Entry
from yomi.importers.text.labels import ARMOUR, HIT_DICE, HIT_POINTS, KIND
from yomi.importers.text.lines import Line, plain_lines
from yomi.importers.text.long_attacks import OPENING
from yomi.importers.text.names import guess_doubts, is_name, name_above, name_in
from yomi.importers.text.stat_block import read_block
from yomi.importers.text.stat_line import ATTACK_LABEL, FIELD

_VITALS = {
    "armour": re.compile(rf"{ARMOUR}[ :=]*-?\d", re.IGNORECASE),
    "points": re.compile(
        rf"{HIT_POINTS}[ :=]*\d|(?:^|(?<=[:-] )|(?<=\d, ))\d+ ?hp\b(?! ?\d)|\b\d+ HP(?:,| \d Armor)", re.I
    ),
    "dice": re.compile(rf"{HIT_DICE}[ :=]*[\d<]|(?:^|(?<=[:(,] )|(?<=\())\d+(?:[-+]\d)? ?HD\b(?! ?\d)", re.I),
}
_CREATURE = re.compile(
    rf"{ATTACK_LABEL}|\b(?:str|dex)[ :=]*\d|\d (?:str|dex)\b|\bspeed:? \d|[a-z] \(\d*d\d", re.IGNORECASE
)
_TITLE = re.compile(r"[A-Z][^.:;()]{0,40}(?:\(\w+\))?(?::| -) ")
_OWN_POINTS = re.compile(rf"(?:{HIT_POINTS}|{HIT_DICE})[ :=]*[\d<]|\d ?hp\b", re.IGNORECASE)
"""As stats have them, and unlike a sentence on a chief "of 4 HD, in plate (AC 18)"."""
_RUN_ON = re.compile(r"\([^()]*$|\b(?:has|have|with|of|and|is|to|its|an?)$")


@dataclass
class _Block:
    start: int
    """The first line that is this creature's."""
    first: int
    """Its first line of numbers."""
    name: str
    skip: int = 0
    """How much of that line is its name."""
    last: int = 0
    vitals: set[str] = field(default_factory=set)
    has_actions: bool = False
    has_kind: bool = False
    """Whether it is a full block with a line of size and type, whose traits may describe objects."""


def entries(text: str) -> Iterator[Entry]:
    lines = plain_lines(text)
    blocks = _blocks(lines)
    ends = [block.start for block in blocks[1:]] + [len(lines)]
    for block, end in zip(blocks, ends, strict=False):
        above = lines[block.start + bool(block.name) : block.first]
        head = "\n".join(line.text for line in above)
        body = "\n".join(line.text for line in lines[block.first : end])[block.skip :]
        read = partial(_read, head, body, _name_doubts(lines, block, is_first=block is blocks[0]))
        yield Entry(block.name, f"line {lines[block.start].number}", read)


def _read(head: str, body: str, doubts: list[str]) -> Draft:
    draft = read_block(head, body)
    draft.doubts += doubts
    return draft


def _name_doubts(lines: list[Line], block: _Block, is_first: bool) -> list[str]:
    if not block.name:
        return ["the name is missing, so this may be part of the creature before it"] * (not is_first)
    if is_first and 0 < block.start < block.first and not lines[block.start].heading:
        above, line = lines[block.start - 1 : block.start + 1]
        if above.number + 1 == line.number and FIELD.match(above.text) and re.search(r"\d", above.text):
            return ["the name stands among its fields, and may be one of them"]
    return guess_doubts(block.name)


def _blocks(lines: list[Line]) -> list[_Block]:
    """A creature starts where a vital number comes that the one before already has."""
    blocks: list[_Block] = []
    for index, line in enumerate(lines):
        current = blocks[-1] if blocks else None
        found = {kind: match for kind, pattern in _VITALS.items() if (match := pattern.search(line.text))}
        at = min((match.start() for match in found.values()), default=0)
        if found and _is_stat_line(lines, index, set(found), at, current):
            named = name_in(line.text[:at])
            if current is None or current.vitals & set(found) or _starts_anew(lines, index, named, current):
                current = _open(lines, index, at, named, current.last + 1 if current else 0)
                blocks.append(current)
            current.vitals |= set(found)
            current.last = index
        if current and OPENING.search(line.text):
            current.has_actions = True
    return blocks


def _is_stat_line(lines: list[Line], index: int, vitals: set[str], at: int, current: _Block | None) -> bool:
    """Prose has numbers too: "the web can be destroyed (AC 10; hp 5)", "as a 4 HD monster"."""
    text, before = lines[index].text, lines[index - 1].text if index else ""
    in_sentence = _RUN_ON.search(f"{before[-200:]} {text[:at]}".strip(" ").removesuffix("("))
    if current is None:  # Unless it is in a trait that stands above its owner's numbers.
        is_aside = in_sentence or (text[:at].endswith("(") and not _CREATURE.search(text[at : at + 80]))
        is_aside = is_aside and "dice" not in vitals
        return not (is_aside and any(KIND.match(line.text) for line in lines[max(index - 50, 0) : index]))
    if index == current.last + 1 and not vitals & current.vitals and not current.has_actions:
        return True
    if at == 0 and KIND.match(before):
        return True
    introduced = at == 0 or bool(re.search(r"[:(,-] ?$", text[max(at - 2, 0) : at]))
    reach = lines[index : index + (2 if introduced or len(vitals) > 1 else 1)]
    nearby = OPENING.split(" ".join(line.text for line in reach)[at : at + 400])[0]
    if _CREATURE.search(nearby) and vitals != {"armour"}:
        return True
    if at and not (_OWN_POINTS.search(nearby) or _TITLE.fullmatch(text[:at])):
        return False
    if len(vitals) > 1:
        if "dice" in vitals or _TITLE.fullmatch(text[:at]):
            return True
        titled = at == 0 and is_name(lines[index - 1], nearest=False)
        return not in_sentence and (titled or not (current.has_actions or current.has_kind))
    if at == 0:
        return not _RUN_ON.search(before[-200:])
    return introduced and not current.has_actions and bool(re.search(r"\b\d*d\d", text[at:]))


def _starts_anew(lines: list[Line], index: int, named: str, current: _Block) -> bool:
    between = lines[max(current.last + 1, index - 3) : index]
    if current.has_kind and current.vitals == {"armour"} and not named:  # Its hit points come late.
        return any(KIND.match(line.text) and line.text[0].isupper() for line in between)
    is_over = current.has_actions and not (current.has_kind and _VITALS["armour"].match(lines[index].text))
    if named or is_over or any(line.heading or KIND.match(line.text) for line in between):
        return True
    if between and _CREATURE.search(lines[current.first].text):  # That one was whole on its own line.
        return True
    title = between[-1].text if between else ""
    return bool(re.fullmatch(r"[^\W\d]\D*", title)) and not FIELD.match(title) and is_name(between[-1], False)


def _open(lines: list[Line], index: int, at: int, named: str, floor: int) -> _Block:
    if not named:
        start, name = name_above(lines, index, floor, near=bool(_CREATURE.search(lines[index].text)))
        return _Block(start, index, name, has_kind=any(KIND.match(line.text) for line in lines[start:index]))
    prefix = lines[index].text[:at]
    end = max(prefix.find(named), 0) + len(named)
    bracketed = "(" in prefix[end:] and not re.search(r"\d*d\d+[^()]*\)[,;]", prefix[end:])
    return _Block(index, index, named, skip=at if bracketed else end)
