"""One creature's stat block or stat line, in the layouts of several games.

Hit points, scores and defences are read from known layouts. The `unread_` searches know no layout and are
looser on purpose, so that one which no reader knows ends in a doubt and not in a default.
"""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from trainer.wording import listed
from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, average, held_by_name, is_missile
from yomi.importers.creature.draft import SCORES, Draft, average_doubts, modifier_doubts
from yomi.importers.text.labels import ABILITY, ARMOUR, HIT_DICE, HIT_POINTS, KIND, SIZE, TYPES
from yomi.importers.text.long_attacks import OPENING, attacks_in, unread_attacks, usual_actions, with_openings
from yomi.importers.text.short_attacks import ATTACK_LABEL, NOT_MELEE, STRIKE, line_attacks, strikes_in

MAX_BLOCK = 50_000
FIRST_LEVEL = 7
"""Before the fifth edition, a character's first hit die gives its highest roll and not its average."""

_SIZE_FIELD = re.compile(
    rf"\b(?:size(?:/type)?|SZ)[\s:=]+({SIZE}|(?-i:[TSMLHG]))\b"
    rf"|^(?:(?:uncommon|rare|unique|[LNC][GNE]?) )*({SIZE})(?-i: [A-Z][A-Za-z]+)*$",
    re.IGNORECASE | re.MULTILINE,
)
_SIZE_AT_TOP = re.compile(
    rf"(?:^(?:race|type|creature type): |^\(|(?-i:\b[LNC][GNE]? ))({SIZE})\)? \(?(?:{TYPES})\b"
    rf"|^(?:creature -?\d+\W+|traits\W+)(?:\w+, )*({SIZE})\b",
    re.IGNORECASE | re.MULTILINE,
)
_LISTED_ATTACK = re.compile(rf"{ATTACK_LABEL} ?\w", re.IGNORECASE)
_SCORE_FIRST = re.compile(
    r"\d\sSTR,\s\d+\sDEX\b|\d\sDEX\s\d+\sWIL\b(?! \d)"
    r"|(?-i:\d\sHP,\s(?:\d+\s[A-Z]|[a-z ]+\(d\d)|\d\sHP\s\d\sArmor)",
    re.I,
)
_LATE_POINTS = re.compile(r"^(?:Hit Points|HIT POINTS|HP)[\s:=]*\d+(?P<dice> ?\(\d+d)?.*", re.MULTILINE)
_ARMOUR = re.compile(rf"{ARMOUR}[\s:=]*(-?\d+(?:\s?[\[(]\d+[\])])?(?: ?(?:\([sm]\)|[†‡]))?)", re.IGNORECASE)
_ACTION_DICE = re.compile(r"\bAct:? (\d)d\d\d(?: ?\+ ?(\d)d\d\d)?")
_IN_COLUMNS = re.compile(rf"^{HIT_DICE}:? \d[-+\d*]*(?: \d[-+\d*]*)+$", re.IGNORECASE | re.MULTILINE)
_THAC0 = re.compile(r"\bTHAC[0O][\s:=]*(\d+(?:\s?\[[-+]?\d+\])?)", re.IGNORECASE)
_BONUS = re.compile(
    r"(?:\b(?:attack bonus|(?-i:AB))|(?:^|(?<=[,;] ))to.hit|(?<=^Hit Dice: )\d+\S* \()[\s:=]*([-+]\d\d?)\b",
    re.I | re.M,
)
_ROLLED_ATTACK = re.compile(rf"{ATTACK_LABEL}[^\n.,;]{{0,60}}\d*d\d|\bto hit\b.{{0,80}}d\d", re.IGNORECASE)


def read_block(head: str, body: str) -> Draft:
    """`head` is what stands between the name and the first line of numbers; `body` is the rest."""
    head, body = head[:MAX_BLOCK], body[:MAX_BLOCK]
    if not (OPENING.search(f"{head}\n{body}") or _LISTED_ATTACK.search(body) or STRIKE.search(body)):
        body = with_openings(body)
    text = f"{head}\n{body}"
    draft = Draft(traits=text)
    fifth = bool(OPENING.search(text))
    opening = OPENING.search(body)
    numbers = body[: opening.start()] if opening else body
    stats = f"{head}\n{numbers}"
    cairn = bool(_SCORE_FIRST.search(stats))
    read_hit_points(
        draft, _with_points(numbers, body, fifth), number_first=cairn, slack=0 if fifth else FIRST_LEVEL
    )
    kinds = [found for line in head.split("\n") if (found := KIND.match(line)) and not line.endswith(".")]
    _read_scores(draft, stats, text, number_first=cairn, checked=fifth or bool(kinds))
    if kinds := kinds or [found for line in numbers.split("\n")[:8] if (found := _whole_kind(line))]:
        draft.keys["size"] = kinds[0][1]
    elif size := _SIZE_FIELD.search(stats) or _SIZE_AT_TOP.search(stats[: len(head) + 150]):
        draft.keys["size"] = size[size.lastindex or 0]
    _read_aim(draft, numbers, body)
    _read_defences(draft, head, stats, number_first=cairn)
    if fifth:
        draft.attacks = attacks_in(text)
    else:
        draft.attacks = strikes_in(text) if STRIKE.search(text) else line_attacks(body, keep_highest=cairn)
    if dice := _ACTION_DICE.search(stats):
        draft.attack_count = int(dice[1]) + int(dice[2] or 0)
    if _IN_COLUMNS.search(stats):
        draft.doubts.append(
            "it has several hit dice in a row, so creatures side by side may have run together"
        )
    _doubt_the_rest(draft, text)
    draft.doubts += unread_numbers(draft, stats)
    return draft


def _with_points(numbers: str, body: str, fifth: bool) -> str:
    """Where the hit points are. Their line may come after an attack, or after an object with its own."""
    own = _LATE_POINTS.search(body)
    if own and ((fifth and own["dice"]) or not re.search(f"{HIT_POINTS}|{HIT_DICE}", numbers, re.IGNORECASE)):
        return own[0]
    return numbers


def _whole_kind(line: str) -> re.Match[str] | None:
    return None if line.endswith(".") or len(line) > 60 or line[:1].islower() else KIND.match(line)


def _read_aim(draft: Draft, text: str, body: str) -> None:
    own_line = re.search(rf"^(?=Armou?r Class){_ARMOUR.pattern}", body, re.IGNORECASE | re.MULTILINE)
    armour = own_line or _ARMOUR.search(text)
    thac0 = _THAC0.search(text)
    draft.armour, draft.thac0 = (" ".join(found[1].split()) if found else "" for found in (armour, thac0))
    if bonus := _BONUS.search(text):
        draft.bonus = int(bonus[1])


def _doubt_the_rest(draft: Draft, text: str) -> None:
    known = OPENING.search(text) or STRIKE.search(text)
    if unread_attacks(text) or not (draft.attacks or known or not _ROLLED_ATTACK.search(text)):
        draft.doubts.append("it seems to have an attack that was not read as a blow")
    elif not (draft.attacks or known or draft.hit_dice or draft.keys.keys() & SCORES.keys()):
        draft.doubts.append("it has no scores, hit dice or attack, so it may be an object")
    elif STRIKE.search(text) and "str" not in draft.keys:
        draft.doubts.append("it has no scores, so it may be a hazard")
    else:
        draft.doubts += unread_blows(draft.attacks, usual_actions(text))


# Hit points, or the hit dice that stand for them

_POINTS = re.compile(
    rf"{HIT_POINTS}(?! \d Armor\b(?! Class))[\s:=]*"
    r"(?:(?P<dice>\d*d\d+(?: ?[-+] ?\d+)?)(?: ?\((?P<mean>\d+)\))?"
    r"|(?P<now>\d{1,2},\d{3}\b|\d+)(?: ?/ ?(?P<full>\d+)(?![\d/]))?(?P<more> ?(?:\+|plus|times) ?\w)?)",
    re.IGNORECASE,
)
_POINTS_AFTER = re.compile(r"(?<![\dd/-])(\d+)(?:/\d+)*\s?(?:hp|hit points?)\b", re.IGNORECASE)
_CURRENT = re.compile(rf"\bcurrent {HIT_POINTS}[\s:=]*(\d+)", re.IGNORECASE)
_FULL = re.compile(rf"\bmax(?:imum|\.)? {HIT_POINTS}[\s:=]*(\d+)", re.IGNORECASE)
_DICE = re.compile(
    rf"(?:{HIT_DICE}[\s:=]*)(?:(?P<dice>\d+d\d+(?: ?[-+] ?\d+)?)"
    rf"|(?P<count>1/[248]|\d{{1,3}})(?P<bonus> ?[-+] ?\d{{1,3}})?)"
    r"|(?<![\w+-])(?P<before>\d{1,3})(?P<extra>[-+]\d)? ?HD\b(?![\s:=]*\d)",
    re.IGNORECASE,
)


def _hit_dice_points(written: str) -> int | None:
    """The average hit points of `HD 3+1`, `HD 1/2` or `HD 2d6`, rounded down. A hit die is a d8."""
    found = _DICE.search(written)
    if not found:
        return None
    if found["dice"]:
        return _average_points(found["dice"])
    count = Fraction(found["count"] or found["before"])
    bonus = int((found["bonus"] or found["extra"] or "0").replace(" ", ""))
    if bonus < 0 and -bonus > count:  # "HD 3-7" is a range of hit dice.
        bonus = 0
    return max(math.floor(count * Fraction(9, 2)) + bonus, 1)


def hit_dice_count(written: str) -> float | None:
    """The 3 of `HD 3+1` and of `HD 3d8`. `HD 1-1` is less than one."""
    found = _DICE.search(written)
    if not found:
        return None
    count = float(Fraction(found["count"] or found["before"] or found["dice"].casefold().partition("d")[0]))
    return 0.5 if count == 1 and "-" in (found["bonus"] or found["extra"] or "") else count


def _average_points(dice: str) -> int:
    return max(math.floor(average(Dice.parse(dice))), 1)


def read_hit_points(draft: Draft, text: str, number_first: bool, slack: int) -> None:
    """`slack` is how far they may lie from the average of their dice without a doubt."""
    dice = _DICE.search(text)
    draft.hit_dice = hit_dice_count(text)
    # Away from the hit dice, "3 hp" is more likely to be what the creature regenerates.
    near = (
        re.split(r"[,;](?! \d+ ?hp[),;])|\n", text[dice.start() :])[0][:60]
        if dice
        else text.partition("\n")[0]
    )
    after, points = _POINTS_AFTER.search(near), _POINTS.search(text)
    if (now := _CURRENT.search(text)) and (full := _FULL.search(text)):
        draft.keys |= {"hp": now[1], "max_hp": full[1]}
    elif after and dice and re.match(r" ?(?:per|/) ?(?:HD|hit di|head)", near[after.end() :], re.IGNORECASE):
        draft.keys["hp"] = int(after[1]) * math.ceil(draft.hit_dice or 1)
        draft.notes.append(f"hit points are {after[1]} for each of {draft.hit_dice:g} hit dice")
    elif after and (number_first or not points):
        draft.keys["hp"] = after[1]
    elif points and points["dice"] and not points["mean"]:
        draft.keys["hp"] = _average_points(points["dice"])
        draft.notes.append(f"hit points are the average of {points['dice']}")
    elif points:
        draft.keys["hp"] = (points["mean"] or points["now"]).replace(",", "")
        if points["full"] and re.search(r"\b(?:LV|HD|Level):? \d+/(?![248]\b)\d|\bLV [2-9]/\d", text):
            draft.notes.append(f"hit points are those of its first form, {points['now']}")
        elif points["full"]:
            draft.keys["max_hp"] = points["full"]
        elif rolls := re.match(r"\s?\(([^()]{1,40})\)", text[points.end() :]):
            draft.doubts += average_doubts("hp", draft.keys["hp"], rolls[1], slack)
        if points["more"]:
            draft.notes.append(f"hit points are the first number given, {points['now']}")
    elif dice:
        rolled = re.search(r"(\d*d\d+) ?(?:hp|hit points)", near, re.IGNORECASE)
        draft.keys["hp"] = _hit_dice_points(f"HD {rolled[1]}" if rolled else dice[0])
        draft.notes.append(f"no hit points given, so the average for {dice[0]}")
    else:
        raise InputError("has no hit points or hit dice. Add a line like `Hit Points 11` or `HD 2`.")


# Strength, Dexterity and Constitution: under their names, beside them, or as modifiers

_HEADER = re.compile(
    rf"\b((?:{ABILITY}\s+){{3,6}}|(?-i:S\sD\sC\sI\sW\sCh\s))(?:(?:scores?|values?)\s+)?(?=[-+\d])",
    re.IGNORECASE,
)
_PAIR = re.compile(r"(?<![\w+-])(\d\d?)\s?\(\s?([-+]?\s?\d\d?)\s?\)")
_MODIFIERS = re.compile(
    r"(?<!throws\s)(?<!saves\s)(?<!throws:\s)(?<!saves:\s)\bS(?:tr)?:?\s?([-+]\d\d?),?\sD(?:ex)?:?\s?([-+]\d\d?),?"
    r"\sC(?:on)?:?\s?([-+]\d\d?)",
    re.IGNORECASE,
)
_NAMED = re.compile(r"(?:STR|Str)\b.{0,40}\b(?:DEX|Dex)\b.{0,40}\b(?:CON|Con)\b.{0,4}", re.DOTALL)
_INITIALS = re.compile(r"\bS:? ?\d\d?(?:/\d\d)?(?:[,;]?\s(?:[IWDC]|Ch):? ?\d\d?){5}\b")
"""`S 17 I 14 W 11 D 12 C 16 Ch 13`, which five saving throws are too few to be."""
_SHORT = {"s": "str", "d": "dex", "c": "con"}
_IN_A_ROW = re.compile(r"\bstr(?:ength)?\b[\s:]*\d[-+\d\s(),|]*dex(?:terity)?\b[\s:]*\d.{0,40}", re.I | re.S)


def _read_scores(draft: Draft, stats: str, whole: str, *, number_first: bool, checked: bool) -> None:
    """Look in `stats`, and failing that for a row of them in the `whole` block.

    `checked` says that modifiers beside the scores are the modern ones, which can be compared with them.
    """
    stats, whole = map(_mended, (stats, whole))
    if header := _HEADER.search(stats) or _HEADER.search(whole):
        modifiers = _read_under(draft, header)
    else:
        row = _IN_A_ROW.search(stats) or _IN_A_ROW.search(whole)
        modifiers = _read_beside(draft, row[0] if row else "", number_first)
        modifiers |= _read_beside(draft, stats, number_first)
    for key in (key for key in SCORES if checked and key in modifiers):
        draft.doubts += modifier_doubts(key, int(draft.keys[key]), int("".join(modifiers[key].split())))
    rows = [found for found in _HEADER.finditer(whole) if found[1][:3].casefold() == "str"]
    if len(rows) > 1 or len(_IN_A_ROW.findall(whole)) > 1:
        draft.doubts.append("it has two rows of scores, so two creatures may have run together")
    named = _NAMED.search(stats)
    lacking = re.findall(r"(\w+):? -(?!\d)", named[0].casefold()) if named else SCORES  # As the undead do.
    if unread := [key.title() for key in SCORES if key not in draft.keys and key not in lacking]:
        draft.doubts.append(f"it names {listed(unread)}, but no score could be read")


def _mended(text: str) -> str:
    """Without the slips of small capitals and of scanning, `D ex` and `(+O)`, and with initials as names."""
    text = re.sub(r"\b(S tr|D ex|C on)\b", lambda split: split[0].replace(" ", ""), text)
    text = _INITIALS.sub(
        lambda row: re.sub(r"\b[SDC](?=:? ?\d)", lambda key: f"{_SHORT[key[0].lower()]} ", row[0]), text
    )
    return re.sub(r"(?<=\(\+)[Oo](?=\))", "0", re.sub(r"(?<=\([-+])[lI](?=\))", "1", text))


def _read_beside(draft: Draft, text: str, number_first: bool) -> dict[str, str]:
    """Set the scores that are still missing, and return the modifiers given with them."""
    modifiers: dict[str, str] = {}
    for short, long in SCORES.items():
        before = rf"\b(\d+)\s{short}\b()"
        after = (
            rf"\b(?:{short}|{long})[\s:=.]*(?:[-+]\d+\s\(?)?(\d{{1,4}})\b(?! ?(?:ft|feet))"
            r"(?:\s?\(?([-+]\d\d?)\b)?"
        )
        if short not in draft.keys and (found := re.search(before if number_first else after, text, re.I)):
            draft.keys[short] = found[1]
            modifiers |= {short: found[2]} if found[2] else {}
    only = _MODIFIERS.search(text)
    if only and not draft.keys.keys() >= SCORES.keys():
        draft.take_modifiers(dict(zip(SCORES, only.groups(), strict=True)))
        return {}
    return modifiers


def _read_under(draft: Draft, header: re.Match[str]) -> dict[str, str]:
    """A row of names over a row of `15 (+2)`, `+2 (15)`, `15` or `+2`. Returns the modifiers."""
    names = [_SHORT.get(name, name[:3]) for name in header[1].casefold().split()]
    row = re.sub(r"([-+]\d+)\s?\((\d+)\)", r"\2 (\1)", header.string[header.end() :][:600])
    scores = re.split(r"[^\d\s]", re.sub(r"\([^()]*\)|[-+] ?\d+", " ", row))[0].split()
    modifiers = re.split(r"[^-+\d\s]", row)[0].split()
    pairs = _PAIR.findall(row)[: len(names)]
    if len(pairs) == len(names) and [score for score, _ in pairs[: len(scores)]] == scores[: len(names)]:
        scores = [score for score, _ in pairs]  # Other lines may have come between its halves.
    else:
        pairs = []
    if len(scores) >= len(names):
        draft.keys |= {name: score for name, score in zip(names, scores, strict=False) if name in SCORES}
    elif len(modifiers) == len(names) and all(re.fullmatch(r"[-+]\d\d?|0", each) for each in modifiers):
        draft.take_modifiers(dict(zip(names, modifiers, strict=True)))
    else:
        raise InputError(f"has {len(scores)} scores under {len(names)} names. Check that all were copied.")
    return {name: modifier for name, (_, modifier) in zip(names, pairs, strict=False)}


# Type, speed, resistances and armour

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


def _read_defences(draft: Draft, head: str, stats: str, *, number_first: bool) -> None:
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


# What looks like a size, a score, hit points or a blow, and was not read

_SIZE = re.compile(
    rf"(?:^|(?<=[,;(] )|(?<=\())(?:size|SZ)\b[ :=]+(?!of|and)[\w'].{{0,15}}"
    rf"|(?:^[^.\n]{{0,20}}: |(?<=[,;] )(?-i:(?=[A-Z]))){SIZE}\b(?![ -][a-z])"
    rf"|(?<![\w'])(?<!or )(?<!to )(?<!\ba )(?<!one )(?<!HD \(){SIZE}(?:-sized?)?"
    rf"(?: (?:{TYPES})\b|(?= ?(?:[)\]·/]|[,;.] ?(?-i:[^a-z ])|$)))(?! or )",
    re.IGNORECASE | re.MULTILINE,
)
_ROW = re.compile(
    r"(?<![\w/,+-])(?<!\d[, ])\d\d?(?: \([-+]?\d\))?"
    r"(?:(?:, ?| ?/ ?| )\d\d?(?: \([-+]?\d\))?){5}(?![\d,/]| ?hp)"
)
_NO_SCORE = re.compile(
    r"\b(?:DC|sav(?:es?|ing)|checks?|damage|drains?|loses?|takes?|at|vs)\b|d\d+ ?$|\([^()]*$", re.IGNORECASE
)
_OTHER_POINTS = re.compile(
    rf"^(?:max(?:imum|\.)? )?(?:{HIT_POINTS}|health|hits)\b[ :=(]*(\d+)\b(?!d)", re.I | re.M
)
_BLOW = re.compile(
    r"\b(?!(?<=\d[ -])foot)(?P<name>[a-z]{2,20})\W{0,3}(?:\([a-z/ ]{1,20}\) )?"
    r"(?:(?:[-+]\d\d?|melee|to hit|attack|damage|dmg|for|deals?|reach|\d+ ?ft|\d+(?= ?\())\W{1,3}){0,6}"
    r"(?P<dice>\d{0,2}d\d{1,2}(?: ?[-+] ?\d{1,2}\b)?)\b(?! ?(?:rounds?|turns?|hours?|days?|min|[gsc]p))",
    re.IGNORECASE,
)
_NO_BLOW = re.compile(
    r"\b(?:DC|sav(?:es?|ing)|ranged?|far|thrown?|missile|recharge|special|SA|critical|extra|additional"
    r"|if|when|treasure|appearing)\b",
    re.IGNORECASE,
)
_ANOTHER = re.compile(
    r"\b(?:leaders?|led by|chief\w*|king|riders?|bodyguards?|critical)\b[^.]*$", re.IGNORECASE
)
"""The start of a sentence about another creature, or about a lucky blow."""


def unread_numbers(draft: Draft, text: str) -> list[str]:
    """Doubts about the size and scores that `draft` lacks, and about other hit points than its own."""
    found = [*_scores(draft, text), *_points(draft, text)]
    lines = "\n".join(line for line in text.split("\n") if not (line.endswith(".") and len(line) > 60))
    if not draft.keys.get("size") and (size := _SIZE.search(lines)):
        found.append(("a size", size[0]))
    return [f"{written.strip()!r} looks like {what}, but was not read" for what, written in found]


def _scores(draft: Draft, text: str) -> Iterator[tuple[str, str]]:
    if not draft.keys.keys() & SCORES.keys() and (row := _ROW.search(text)):
        yield "its scores", row[0]
    for short, long in SCORES.items():
        pattern = (
            rf"\b(?:{short}|{long})(?:[ _]?(?:score|mod\w*))?[ :=(]{{0,4}}[-+]?\d\d?\b(?!d| ?(?:ft|feet))"
            rf"|(?<![\w+-])\d\d? (?-i:{short.upper()})(?=,|$)|\b(?-i:{short[0].upper()}) ?[-+]\d\b"
        )
        for found in () if short in draft.keys else re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE):
            if not _NO_SCORE.search(_lead(text, found.start())):
                yield "a score", found[0]
                return


def _points(draft: Draft, text: str) -> Iterator[tuple[str, str]]:
    known = {str(draft.keys.get(key)) for key in ("hp", "max_hp")}
    for found in _OTHER_POINTS.finditer(text):
        if not any(each.startswith(found[1]) for each in known):
            yield "its hit points", found[0]
            return


def unread_blows(attacks: list[Attack], text: str) -> list[str]:
    """A doubt if dice follow the name of a weapon or a claw, and beat what was read of that kind."""
    said = " ".join(note for attack in attacks for note in (*attack.notes, *attack.doubts))
    rolled = {group for attack in attacks if attack.damage for group in attack.damage.groups}
    harmless = {word for attack in attacks if not attack.damage for word in attack.name.split()}
    for found in _BLOW.finditer(text):
        held = held_by_name(found["name"])
        clause = _lead(text, found.start()) + found[0] + re.split(r"[.,;\n]", text[found.end() :][:40])[0]
        is_aimed = re.search(r"melee|to hit", found[0], re.IGNORECASE) and not is_missile(clause)
        if (held is None and not is_aimed) or _NO_BLOW.search(clause) or found["dice"] in said:
            continue
        if NOT_MELEE.search(clause.partition(found[0])[2]):  # In "1d6 bite, 4d6 breath", no bite has 4d6.
            continue
        if _ANOTHER.search(text[max(found.start() - 150, 0) : found.start()]) or found["name"] in harmless:
            continue
        rivals = (each.mean for each in attacks if held is None or bool(held_by_name(each.name)) == held)
        with suppress(InputError):
            dice = Dice.parse(found["dice"])
            if average(dice) > max(rivals, default=0) and not rolled.issuperset(dice.groups):
                return [f"{' '.join(found[0].split())!r} looks like a blow, but was not read"]
    return []


def _lead(text: str, at: int) -> str:
    """The sentence or field up to `at`, though it may have wrapped."""
    return re.split(r"\n(?![a-z(])|\. ", text[max(at - 120, 0) : at])[-1]
