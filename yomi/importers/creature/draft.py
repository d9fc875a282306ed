"""What each format's reader hands over."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from yomi.importers.creature.attacks import Attack

SCORES = {"str": "strength", "dex": "dexterity", "con": "constitution"}
USUAL_SCORE = 10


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
class Entry:
    """A creature that has been found and not yet read, so that a fault in it spoils no other."""

    name: str
    place: str
    read: Callable[[], Draft]


def without_remark(number: object) -> object:
    """The 15 of "15 (+2)" and of "15 (2d8 + 6)"."""
    return re.sub(r"\([^()]*\)$", "", number[:200]) if isinstance(number, str) else number
