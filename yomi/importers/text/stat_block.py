"""One creature's stat block or stat line, in the layouts of several games."""

import re

from yomi.importers.creature.draft import SCORES, Draft
from yomi.importers.text.defences import read_defences
from yomi.importers.text.hit_points import read_hit_points
from yomi.importers.text.labels import ARMOUR, HIT_DICE, HIT_POINTS, KIND, SIZE, TYPES
from yomi.importers.text.leftovers import unread_blows, unread_numbers
from yomi.importers.text.long_attacks import OPENING, attacks_in, unread_attacks, usual_actions, with_openings
from yomi.importers.text.scores import read_scores
from yomi.importers.text.stat_line import ATTACK_LABEL, line_attacks
from yomi.importers.text.strikes import STRIKE, strikes_in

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
    read_scores(draft, stats, text, number_first=cairn, checked=fifth or bool(kinds))
    if kinds := kinds or [found for line in numbers.split("\n")[:8] if (found := _whole_kind(line))]:
        draft.keys["size"] = kinds[0][1]
    elif size := _SIZE_FIELD.search(stats) or _SIZE_AT_TOP.search(stats[: len(head) + 150]):
        draft.keys["size"] = size[size.lastindex or 0]
    _read_aim(draft, numbers, body)
    read_defences(draft, head, stats, number_first=cairn)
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
