"""The fields of a stat block that tell what kind of creature it is: type, speed, resistances and armour."""

import re

from yomi.importers.creature.draft import Draft
from yomi.importers.text.labels import KIND, SIZE

_NEXT_FIELD = (
    r"(?:damage |condition )?(?:resist(?:ances?)?|immun(?:e|ity|ities)|vulnerabilit(?:y|ies)|weakness(?:es)?)"
    r"|senses|languages|skills|saving throws|challenge|gear|melee|ranged|speed|STR|SR|CR|DR"
)
_VALUE = (
    rf"[ :=]*+\n?((?:(?!(?<![\w(])(?=(?-i:[A-Z]))(?:{_NEXT_FIELD})\b)"
    r"(?:[^\n]|(?<=[,;])\n|\n(?=(?-i:[a-z(])))){0,400})"
)
"""Up to the next field, over a line end where it has only wrapped."""
_LABEL = r"(?:^|(?<=[;,.)\d] )|(?<=[a-z] )(?=Damage |Condition ))(?=(?-i:[A-Z]))"
_RESISTANCES = re.compile(
    rf"{_LABEL}(?:damage )?resist(?:ances?|s)?\b(?!\.| to| \(){_VALUE}", re.IGNORECASE | re.MULTILINE
)
_IMMUNITIES = re.compile(
    rf"{_LABEL}(?:damage |condition )?immun(?:e|ity|ities)\b(?!\.| to| \(){_VALUE}",
    re.IGNORECASE | re.MULTILINE,
)
_SPEED = re.compile(
    r"(?:(?:^|(?<=[;,] ))(?i:speed|move(?:ment)?(?: rate)?|spd|mv)|\b(?:Speed|SPEED|Move(?:ment)?|MV|MOV))"
    r"(?:[ :=.]*+\n?(?=[\d(]|(?i:near|close|far|double|fly|fl\b|swim|walk|climb|burrow))|:)"
    r"((?:(?![,;.]? (?:[A-Z]{2,}\b|S [-+]\d|Saves?\b|Morale|Special|Act\b|Att))(?!\. [A-Z]\w+ [a-z])"
    r"(?:[^\n]|(?<=[,;/])\n|\n(?=[a-z(]|Fl(?:y|ying)\b:? \d))){0,200})",
    re.MULTILINE,
)
_BY_AIR = re.compile(r'\d+" ?/ ?\d+"')
"""The first edition of AD&D puts a flying speed after one stroke, and a swimming speed after two."""
_TAGS = re.compile(rf"^(?:\w+ ){{0,3}}{SIZE}\b[\w ,()/-]{{0,120}}$|^traits\b.{{0,120}}$", re.I | re.M)
_SOAK_FIRST = re.compile(r"\b(\d) Armou?r\b(?! \d)", re.IGNORECASE)
_SOAK_AFTER = re.compile(r"\bArmou?r:? (\d)\b(?! ?\[)", re.IGNORECASE)
_WIL_FIRST = re.compile(r"\b(\d\d?)\sWILL?\b(?! \d)", re.IGNORECASE)
_WIL_AFTER = re.compile(r"\b(?:WILL|(?i:wil|willpower))[ :=]*(\d\d?)\b")
_NUMBERS = re.compile(r"\d ?hp\b|\bhp:? \d|^(?:armou?r|AC|HD|hit|THAC0)\b|\bDEX\b", re.IGNORECASE)
"""A line of its own numbers, and no remark on what its leader wears."""
_ARMOUR_CLASS = re.compile(r"\b(?:armou?r class|A?AC|HD|hit dice|THAC0)\b", re.IGNORECASE)


def read_defences(draft: Draft, head: str, stats: str, *, number_first: bool) -> None:
    """`head` is what stands above the numbers, and `stats` all that comes before the first attack."""
    top = "\n".join(stats.split("\n")[: head.count("\n") + 3])
    kinds = [line for line in top.split("\n") if KIND.match(line) and not line.endswith(".")]
    draft.kind = "\n".join(kinds or _TAGS.findall(top))
    if speed := _SPEED.search(stats):
        draft.speed = _BY_AIR.sub(r"\g<0> flying", " ".join(speed[1].split()))
    draft.resistances, draft.immunities = (
        "; ".join(" ".join(value.split()) for value in field.findall(stats))
        for field in (_RESISTANCES, _IMMUNITIES)
    )
    if wil := (_WIL_FIRST if number_first else _WIL_AFTER).search(stats):
        draft.keys["wil"] = wil[1]
    numbers = "\n".join(line for line in stats.split("\n") if _NUMBERS.search(line))
    soak = _SOAK_AFTER.search(numbers) or _SOAK_FIRST.search(numbers)
    if soak and int(soak[1]) and not _ARMOUR_CLASS.search(numbers):
        draft.keys["soak"] = soak[1]
