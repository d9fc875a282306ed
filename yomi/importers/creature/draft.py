"""What each format's reader hands over, and the checks on it.

A stat block says many things twice. Where the two differ, one was miscopied or misread, and that is a doubt.
"""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, average

SCORES = {"str": "strength", "dex": "dexterity", "con": "constitution"}
USUAL_SCORE = 10
MOST_SOAK = 3
"""The most armour that takes damage off, as in Cairn and Into the Odd. More is an armour class."""
TRAIT_START = r"(?:^|(?<=[.)] )|(?<=Actions ))"
"""Where the name of a trait can start in `Draft.traits`."""
SCRAP = "the name looks like a scrap of other text"
_FRAGMENT = re.compile(
    r"^\W*(?:and|or|with|to|of|its|it|if|that)\s|\s(?-i:and|or|with|to|of|the|an?|in|its|is|has)$|[,;(-]$"
    r"|\d*d\d+\b|\b(?:ft|feet)\b|\([-+]\d|^[^(]*\)|\([^)]*$|^(?:str|dex|con|int|wis|cha|xp|cr|hp|hd|ac)\b\W*\d*$|^[\W\d]+$|^\(",
    re.IGNORECASE,
)


@dataclass
class Draft:
    """One creature, as far as its source describes it."""

    keys: dict[str, Any] = field(default_factory=dict)
    """A scenario file's keys, not yet checked. One that the source lacks is absent."""
    attacks: list[Attack] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Where the source disagrees with itself, or could not be read."""
    armour: str = ""
    """Its armour class as written, which may count up or down: "15 (hide)", "3 [16]"."""
    thac0: str = ""
    bonus: int | None = None
    """An attack bonus that is given apart from any attack."""
    attack_count: int = 1
    """How many attacks it makes in a turn, where that is given apart from any attack."""
    hit_dice: float | None = None
    traits: str = ""
    """Its traits and actions in words, each starting with its name."""
    kind: str = ""
    """Its type and tags in words: "swarm of Tiny beasts", "undead, incorporeal"."""
    speed: str = ""
    """How it moves, in words: "20 ft., fly 40 ft."."""
    resistances: str = ""
    """The damage that it resists, in words: "cold; bludgeoning from nonmagical attacks", "physical 5"."""
    immunities: str = ""
    """The damage and the conditions that it ignores, in words: "poison; grappled, prone"."""

    def take_modifiers(self, modifiers: Mapping[str, str | int]) -> None:
        """Set the scores from a source that gives only their modifiers."""
        self.keys |= {key: max(10 + 2 * int(bonus), 1) for key, bonus in modifiers.items() if key in SCORES}
        self.notes.append("scores are 10 plus twice the modifiers given")


@dataclass(frozen=True)
class Candidate:
    """A creature that has been found and not yet read, so that a fault in it spoils no other."""

    name: str
    place: str
    read: Callable[[], Draft]


def modifier(score: int) -> int:
    return (score - 10) // 2


def without_remark(number: object) -> object:
    """The 15 of "15 (+2)" and of "15 (2d8 + 6)"."""
    return re.sub(r"\([^()]*\)$", "", number[:200]) if isinstance(number, str) else number


def name_doubts(name: str) -> list[str]:
    is_sentence = sum(word.islower() for word in name.partition("(")[0].split()) > 3
    doubtful = is_sentence or _FRAGMENT.search(name[:200])
    return [SCRAP] if doubtful else []


def average_doubts(what: str, stated: object, roll: str, slack: int = 0) -> list[str]:
    """Whether the 7 of `7 (2d6)` is the average of its dice, rounded either way."""
    try:
        dice = Dice.parse(roll)
    except InputError:
        return []
    number, mean = str(stated).strip(), max(average(dice), 1)
    is_rolled = any(sides > 1 for _, sides in dice.groups)  # Trackers fill in 1d1 where none is given.
    if not (is_rolled and re.fullmatch(r"\d{1,5}", number)) or abs(max(int(number), 1) - mean) < 1 + slack:
        return []
    return [f"{what} is given as {number}, but {dice} averages {math.floor(mean)}"]


def modifier_doubts(key: str, score: int, given: int) -> list[str]:
    """Whether the +2 of `15 (+2)` is the modifier of its score."""
    usual = modifier(score)
    if usual == given:
        return []
    return [f"{key.title()} {score} has a modifier of {usual:+}, not {given:+}"]


def score_doubts(key: str, written: object) -> list[str]:
    """As `modifier_doubts`, for a cell or field that holds both."""
    found = re.fullmatch(r"(\d\d?) ?\(([-+]\d\d?)\)", str(written)[:40])
    return modifier_doubts(key, int(found[1]), int(found[2])) if found else []
