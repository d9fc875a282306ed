"""What a creature in a paste is called: the name is before its numbers, on their line or on one above."""

import re

from yomi.importers.creature.checks import SCRAP
from yomi.importers.text.labels import ABILITY, ARMOUR, HIT_DICE, HIT_POINTS, KIND, SIZE, TYPES
from yomi.importers.text.lines import Line
from yomi.importers.text.long_attacks import OPENING
from yomi.importers.text.stat_line import FIELD

_LOOK_BACK = 25
"""Lines of description or of other fields that may stand between a name and its numbers."""
_FAR_BACK = 200
"""The same, for a name that has its size and type under it."""

_WHICH_POINTS = re.compile(r"(?:max(?:imum|\.)?|current|total) ", re.IGNORECASE)
_NOISE = re.compile(
    r"\d*|legacy( this .*)?|learn more|(source|page|alignment)\b.*|stat ?block|statistics|stats:?|<!--.*"
    r"|((bonus|legendary|lair) )?(re)?actions|traits|description|defen[cs]es?|offense|(ability )?scores"
    r"|(mod save ?)+|\(.*\)|creature -?\d+\b.*|.*\b(pg?|page)\.? ?\d+\)?",
    re.IGNORECASE,
)
_NUMBERS = re.compile(
    rf"(?:(?:{ABILITY}|[-+]?\d++|[(),])\s?)++|(?:{ARMOUR}|{HIT_POINTS}|{HIT_DICE})\b.*"
    r"|(?:perception|recall knowledge|items|proficiency bonus)\b.*\d.*|(?:senses|languages|skills) .*",
    re.IGNORECASE,
)
_LABELS = re.compile(
    r"(?:(?:abilit(?:y|ies)|actions?|armou?r|attacks?|attributes?|basic|block|combat|core|creature|defen[cs]es?"
    r"|details|equipment|features|game|gear|general|info(?:rmation)?|modifiers?|mods?|notes?|overview|saves?"
    r"|scores?|skills|special|stat(?:istic)?s?|summary|tactics|traits|name|property|field|value|and)\b\W*)++",
    re.IGNORECASE,
)
"""A heading or a table's header inside a stat block: "Special Abilities"."""
_FIELDS = re.compile(r"(?:(?:[A-Z]{2,3} [-+]?\d+|(?i:lvl?|level) ?\d+|\d+ (?i:armou?r))\W*)++")
_LEVEL = re.compile(r"(?: -|,)? \(?(?:LVL?|Level|CR):? [\d/]+\)?$| \(\d+\)$", re.IGNORECASE)
_ODD = re.compile(
    r"^[^(]*:|[=<>\[\]{}@·]|[-+]\d|\w{4}\. \S|[.!?]$|[a-z]\d|\b(?:XP|CR|HD|AC|HP|LV|DC)\b"
    r"|^(?:chapter|appendix|part|table) "
    r"|^(?:behaviou?r|species|habitat|role|type|source|class|race|environment|rarity) [a-z]",
    re.IGNORECASE,
)
_HAS_KIND = re.compile(rf"\b{SIZE}(?:-size)? (?:{TYPES})$", re.IGNORECASE)
_RANK = re.compile(
    r"(?: |(?<=[a-z)])(?=C))"  # A page that sets the rank to the right has no space before it.
    r"(?:Legacy|\(?CR [\d/]+\)?(?:/MR \d+)?|(?i:Creature|Hazard) -?\d+|Level \d+(?: Elite| Solo)? [A-Z]\w+"
    r"|(?:Solitary|Group|Horde)(?:, \w+)+)$"
)


def guess_doubts(name: str) -> list[str]:
    """A paste does not say which line is the name, so more is held against it than against a file's."""
    is_odd = _ODD.search(name) or _LABELS.fullmatch(name) or _HAS_KIND.search(name)
    return [SCRAP] if is_odd else []


def name_in(prefix: str) -> str:
    """The name in what comes before the numbers on their own line: "Here live 3 orcs (", "Orc chief:"."""
    sentence = re.split(r"(?<=[a-z]{3}\.) (?=.*\w)", prefix[-300:])[-1]
    name = re.split(r" ?\((?!.*\))|: | - ", sentence + " ")[0]
    name = re.sub(r", (?:size|XP|CR|level|type)$", "", name, flags=re.IGNORECASE)
    name = re.sub(r" ?\([\dd+-]+\)", "", name).strip(" :;,.-")
    name = re.sub(r"^\d+[.)] |^.*\b(?:\d+(?:d\d+)?x?|an?) (?=[^\W\d])", "", name)
    is_field = (FIELD.match(prefix) and re.search(r"\d|^\w+:", prefix)) or _WHICH_POINTS.fullmatch(prefix)
    is_field = is_field or re.search(r"d\d[^()]* damage[^()]*\) $", prefix)  # Dungeon World's attack.
    is_label = _FIELDS.fullmatch(prefix) or _LABELS.fullmatch(prefix)
    return "" if is_field or is_label or len(name.split()) > 8 else _LEVEL.sub("", name)


def name_above(lines: list[Line], index: int, floor: int, near: bool) -> tuple[int, str]:
    """The first line of the creature whose numbers start at `index`, and its name.

    No line before `floor` is its own. `near` is for a stat line, which has no traits above it.
    """
    kind = _kind_above(lines, index, floor, near)
    start = index if kind is None else kind
    above = range(start - 1, max(floor, start - (_LOOK_BACK if kind is None else 6)) - 1, -1)
    ranked = next((i for i in above if _RANK.search(lines[i].text) and len(lines[i].text) < 80), None)
    if ranked is not None and (kind is not None or not any(lines[i].heading for i in above if i > ranked)):
        return ranked, _RANK.sub("", lines[ranked].text)
    for i in above:
        text = lines[i].text
        if OPENING.search(text):
            break
        if labelled := re.fullmatch(r"name ?[:=] ?(.+)", text, re.IGNORECASE):
            return i, labelled[1].strip('"')
        if i + 1 < index and all(_is_bare_field(line) for line in lines[i : i + 2]):
            continue
        if i + 1 == kind and re.search(r"[a-z] \d", text) and lines[i - 1].text.startswith("XP "):
            continue  # Pathfinder's line of race and class.
        is_prose = len(text) > 30 or re.match(r"(?:An?|The) [a-z]|\S+ [a-z]+,? [a-z]", text)
        wrapped = not lines[i].heading and is_prose and re.match(r"[a-z]{3}|[a-z]+ [a-z]", lines[i + 1].text)
        if is_name(lines[i], nearest=i == above[0]) and not wrapped:
            return i, _LEVEL.sub("", text.rstrip(":"))
    return start, lines[kind].text if kind is not None and "," not in lines[kind].text else ""


def _is_bare_field(line: Line) -> bool:
    """ "Diet Carnivore" is one when another follows. "Treasure Golem" may be a name."""
    return bool(FIELD.match(line.text)) and ":" not in line.text and not line.heading


def _kind_above(lines: list[Line], index: int, floor: int, near: bool) -> int | None:
    """The line of size and type. Far above, it must be under a name, since traits speak of sizes too."""
    worded = 0
    for i in range(index - 1, max(floor, index - _FAR_BACK) - 1, -1):
        text = lines[i].text
        if KIND.match(text) and not text.endswith("."):
            named = i > floor and is_name(lines[i - 1], nearest=False) and text[0].isupper()
            if worded < 6 or (named and not near):
                return i
        worded += not _NUMBERS.fullmatch(text)
    return None


def is_name(line: Line, nearest: bool) -> bool:
    text = line.text
    if _NOISE.fullmatch(text) or _LABELS.fullmatch(text):
        return False
    if FIELD.match(text) and not line.heading and re.search(r"[:\d]", text):
        return False
    if line.heading:
        return True
    if _NUMBERS.fullmatch(text):
        return False
    short = len(text) <= 60 and len(text.split()) <= 7 and not re.search(r"[.,]$|;|: |\. [A-Z]\w* \w+ ", text)
    return short and (nearest or not text[0].islower())
