"""Hit points in a stat block, or the hit dice that stand for them."""

import math
import re
from fractions import Fraction

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import average
from yomi.importers.creature.checks import average_doubts
from yomi.importers.creature.draft import Draft
from yomi.importers.text.labels import HIT_DICE, HIT_POINTS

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
    return count - 0.5 * (count == 1 and "-" in (found["bonus"] or found["extra"] or ""))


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
