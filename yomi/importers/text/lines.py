"""A paste as plain lines, broken where a stat block breaks them and not where a page did."""

import re
from dataclasses import dataclass

from yomi.errors import TooLargeError
from yomi.importers.text.labels import ARMOUR, HIT_DICE, HIT_POINTS, KIND, SIZE
from yomi.importers.text.markup import plain_line, split_breaks

MAX_LINE = 20_000

_LABEL = rf"(?:{ARMOUR}|{HIT_POINTS}|{HIT_DICE})"
_TORN = re.compile(
    rf"(?:(?<!\d ){_LABEL}:?|\(\d+d\d+ ?[-+])\n-?\d|\barmou?r\nclass\b|(?<!to )\bhit\n(?:points|dice)\b"
    rf"|^{SIZE}(?: or(?: {SIZE})?)?\n(?:or )?\w|^\d+\nHP,|^Advancement:?\n\d|\nCreature -?\d+$"
    r"|[a-z]\n\(\d*d\d",
    re.IGNORECASE,
)
"""A line end inside a label, between a label and its number, or before an attack's dice."""
_NEXT_IN_LINE = re.compile(r"(?<=[).])[,;]? (?=\w[^().;:]{0,60}(?:\(|: )(?:AC|HD) ?\d)")
"""Adventures put several in a sentence: "2 orcs (AC 6; HD 1) and an ogre (AC 5; HD 4+1)"."""
_INLINE_KIND = re.compile(rf"(?<=\S) (?={KIND.pattern}.{{0,80}}? (?:AC|Armou?r Class):? \d)", re.IGNORECASE)
_INITIATIVE_FIRST = re.compile(r"\w\W*[:.] Init:? [-+]?\d+[^;]*;\s?(?:At|$)")
"""The start of a Dungeon Crawl Classics line, whose attacks come before any number that marks a creature."""
_FIRST_ARMOUR = re.compile(rf"{ARMOUR}[ :=]*-?\d", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    heading: bool


def plain_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    for number, source in enumerate(text.split("\n"), 1):
        for piece in split_breaks(source):
            if len(piece) > MAX_LINE:
                raise TooLargeError(
                    f"is longer than {MAX_LINE:,} characters. Split it.", place=f"line {number}"
                )
            plain, heading, first = (
                plain_line(piece),
                bool(re.match(r"[> ]*(?:#+ ?\**|==+ |\[![\w-]+\][-+]? )\w", piece)),
                number,
            )
            if lines and not heading and _is_torn(lines[-1], plain):
                first, plain = lines[-1].number, f"{lines.pop().text} {plain}"
            parts = (part for each in _unrun(plain) for part in _NEXT_IN_LINE.split(each))
            lines += [Line(first, part, heading) for part in parts if part]
    return _without_base_statistics(lines)


def _without_base_statistics(lines: list[Line]) -> list[Line]:
    """Pathfinder gives a second set of numbers, for when a creature's rage or spells have ended."""
    kept, left = [], 0
    for line in lines:
        if line.text.startswith("Base Statistics"):
            left = 8
        elif line.heading or re.match(r"(?i:statistics)$|Str \S+, Dex \S+, Con \S+, Int", line.text):
            left = 0
        kept += [] if left else [line]
        left = 0 if line.text.endswith(".") else max(left - 1, 0)
    return kept


def _is_torn(before: Line, after: str) -> bool:
    if _INITIATIVE_FIRST.search(before.text[:500]) and not _FIRST_ARMOUR.search(before.text):
        return len(before.text) < 500
    joint = f"{before.text[-30:]}\n{after[:30]}"
    found = len(before.text) < MAX_LINE and _TORN.search(joint)
    if found and re.match(SIZE, found[0], re.IGNORECASE):
        return bool(KIND.match(f"{before.text} {after}")) or after.casefold().startswith("or ")
    return bool(found)


def _unrun(line: str) -> list[str]:
    """A block that lost its line ends gets back those around its size and type."""
    found = _INLINE_KIND.search(line[:300])
    armour = found and _FIRST_ARMOUR.search(line, found.end())
    if not found or not armour:
        return [line]
    return [line[: found.start()], line[found.end() : armour.start()].strip(), line[armour.start() :]]
