"""What looks like a size, a score, hit points or a blow, and was not read.

The readers know layouts. These searches know none and are looser on purpose, so that a layout which no
reader knows ends in a doubt and not in a default.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, average
from yomi.importers.creature.draft import SCORES, Draft
from yomi.importers.creature.weapon_names import held_by_name, is_missile
from yomi.importers.text.labels import HIT_POINTS, SIZE, TYPES
from yomi.importers.text.short_attacks import NOT_MELEE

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
_POINTS = re.compile(rf"^(?:max(?:imum|\.)? )?(?:{HIT_POINTS}|health|hits)\b[ :=(]*(\d+)\b(?!d)", re.I | re.M)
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
    for found in _POINTS.finditer(text):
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
