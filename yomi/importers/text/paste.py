"""Pasted text: its lines, and where each creature in it starts, what it is called and where it ends."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from yomi.errors import TooLargeError
from yomi.importers.creature.draft import SCRAP, Candidate, Draft
from yomi.importers.text.labels import ABILITY, ARMOUR, HIT_DICE, HIT_POINTS, KIND, SIZE, TYPES
from yomi.importers.text.long_attacks import OPENING
from yomi.importers.text.markup import shown_lines, without_markdown
from yomi.importers.text.short_attacks import ATTACK_LABEL, FIELD
from yomi.importers.text.stat_block import read_block

# Lines

MAX_LINE = 20_000

_HEADING = re.compile(r"[> ]*(?:#+ ?\**|==+ |\[![\w-]+\][-+]? )\w")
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
class _Line:
    number: int
    text: str
    heading: bool


def _plain_lines(text: str) -> list[_Line]:
    """Broken where a stat block breaks them, and not where a page did."""
    lines: list[_Line] = []
    for number, source in enumerate(text.split("\n"), 1):
        for piece in shown_lines(source):
            if len(piece) > MAX_LINE:
                raise TooLargeError(
                    f"is longer than {MAX_LINE:,} characters. Split it.", place=f"line {number}"
                )
            plain, heading, first = without_markdown(piece), bool(_HEADING.match(piece)), number
            if lines and not heading and _is_torn(lines[-1], plain):
                first, plain = lines[-1].number, f"{lines.pop().text} {plain}"
            parts = (part for each in _unrun(plain) for part in _NEXT_IN_LINE.split(each))
            lines += [_Line(first, part, heading) for part in parts if part]
    return _without_base_statistics(lines)


def _without_base_statistics(lines: list[_Line]) -> list[_Line]:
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


def _is_torn(before: _Line, after: str) -> bool:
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


# Names, which stand before the numbers: on their line or on one above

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


def _guess_doubts(name: str) -> list[str]:
    """Doubts about a name in a paste. They are stricter than for a file's, since its line was guessed."""
    is_odd = _ODD.search(name) or _LABELS.fullmatch(name) or _HAS_KIND.search(name)
    return [SCRAP] if is_odd else []


def _name_in(prefix: str) -> str:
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


def _name_above(lines: list[_Line], index: int, floor: int, near: bool) -> tuple[int, str]:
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
        if _is_name(lines[i], nearest=i == above[0]) and not wrapped:
            return i, _LEVEL.sub("", text.rstrip(":"))
    return start, lines[kind].text if kind is not None and "," not in lines[kind].text else ""


def _is_bare_field(line: _Line) -> bool:
    """ "Diet Carnivore" is one when another follows. "Treasure Golem" may be a name."""
    return bool(FIELD.match(line.text)) and ":" not in line.text and not line.heading


def _kind_above(lines: list[_Line], index: int, floor: int, near: bool) -> int | None:
    """The line of size and type. Far above, it must be under a name, since traits speak of sizes too."""
    worded = 0
    for i in range(index - 1, max(floor, index - _FAR_BACK) - 1, -1):
        text = lines[i].text
        if KIND.match(text) and not text.endswith("."):
            named = i > floor and _is_name(lines[i - 1], nearest=False) and text[0].isupper()
            if worded < 6 or (named and not near):
                return i
        worded += not _NUMBERS.fullmatch(text)
    return None


def _is_name(line: _Line, nearest: bool) -> bool:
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


# Creatures

_VITALS = {
    "armour": _FIRST_ARMOUR,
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
class _Span:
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


def entries(text: str) -> Iterator[Candidate]:
    lines = _plain_lines(text)
    blocks = _blocks(lines)
    ends = [block.start for block in blocks[1:]] + [len(lines)]
    for block, end in zip(blocks, ends, strict=False):
        above = lines[block.start + bool(block.name) : block.first]
        head = "\n".join(line.text for line in above)
        body = "\n".join(line.text for line in lines[block.first : end])[block.skip :]
        read = partial(_read, head, body, _name_doubts(lines, block, is_first=block is blocks[0]))
        yield Candidate(block.name, f"line {lines[block.start].number}", read)


def _read(head: str, body: str, doubts: list[str]) -> Draft:
    draft = read_block(head, body)
    draft.doubts += doubts
    return draft


def _name_doubts(lines: list[_Line], block: _Span, is_first: bool) -> list[str]:
    if not block.name:
        return [] if is_first else ["the name is missing, so this may be part of the creature before it"]
    if is_first and 0 < block.start < block.first and not lines[block.start].heading:
        above, line = lines[block.start - 1 : block.start + 1]
        if above.number + 1 == line.number and FIELD.match(above.text) and re.search(r"\d", above.text):
            return ["the name stands among its fields, and may be one of them"]
    return _guess_doubts(block.name)


def _blocks(lines: list[_Line]) -> list[_Span]:
    """A creature starts where a vital number comes that the one before already has."""
    blocks: list[_Span] = []
    for index, line in enumerate(lines):
        current = blocks[-1] if blocks else None
        found = {kind: match for kind, pattern in _VITALS.items() if (match := pattern.search(line.text))}
        at = min((match.start() for match in found.values()), default=0)
        if found and _is_stat_line(lines, index, set(found), at, current):
            named = _name_in(line.text[:at])
            if current is None or current.vitals & set(found) or _starts_anew(lines, index, named, current):
                current = _open(lines, index, at, named, current.last + 1 if current else 0)
                blocks.append(current)
            current.vitals |= set(found)
            current.last = index
        if current and OPENING.search(line.text):
            current.has_actions = True
    return blocks


def _is_stat_line(lines: list[_Line], index: int, vitals: set[str], at: int, current: _Span | None) -> bool:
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
        titled = at == 0 and _is_name(lines[index - 1], nearest=False)
        return not in_sentence and (titled or not (current.has_actions or current.has_kind))
    if at == 0:
        return not _RUN_ON.search(before[-200:])
    return introduced and not current.has_actions and bool(re.search(r"\b\d*d\d", text[at:]))


def _starts_anew(lines: list[_Line], index: int, named: str, current: _Span) -> bool:
    between = lines[max(current.last + 1, index - 3) : index]
    if current.has_kind and current.vitals == {"armour"} and not named:  # Its hit points come late.
        return any(KIND.match(line.text) and line.text[0].isupper() for line in between)
    is_over = current.has_actions and not (current.has_kind and _VITALS["armour"].match(lines[index].text))
    if named or is_over or any(line.heading or KIND.match(line.text) for line in between):
        return True
    if between and _CREATURE.search(lines[current.first].text):  # That one was whole on its own line.
        return True
    title = between[-1].text if between else ""
    return (
        bool(re.fullmatch(r"[^\W\d]\D*", title)) and not FIELD.match(title) and _is_name(between[-1], False)
    )


def _open(lines: list[_Line], index: int, at: int, named: str, floor: int) -> _Span:
    if not named:
        start, name = _name_above(lines, index, floor, near=bool(_CREATURE.search(lines[index].text)))
        return _Span(start, index, name, has_kind=any(KIND.match(line.text) for line in lines[start:index]))
    prefix = lines[index].text[:at]
    end = max(prefix.find(named), 0) + len(named)
    bracketed = "(" in prefix[end:] and not re.search(r"\d*d\d+[^()]*\)[,;]", prefix[end:])
    return _Span(index, index, named, skip=at if bracketed else end)
