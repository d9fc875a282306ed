"""One melee attack, sums of dice, and what its name tells: held, natural or shot."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from yomi.core.dice import Dice

OUT_OF_TURN = re.compile("legendary|lair|mythic|bonus|reaction", re.IGNORECASE)
"""Kinds of action that are extras, not a creature's usual attack."""


@dataclass(frozen=True)
class Attack:
    name: str
    damage: Dice | None
    """None if it deals none, as `notes` then says, or could not be read, as `doubts` says."""
    notes: tuple[str, ...] = ()
    held: bool | None = None
    """What the source says, which counts only if the name does not tell."""
    catch: str = ""
    """Why it cannot be used in every exchange: "needs a grappled target"."""
    bonus: int | None = None
    count: int = 1
    """The 2 of `2 × claw`."""
    doubts: tuple[str, ...] = ()
    routine: str = ""
    """A mark that is equal for the attacks that are made together in one turn."""

    @property
    def label(self) -> str:
        return self.name or "the attack"

    @property
    def mean(self) -> float:
        return average(self.damage or Dice())


def total(parts: Iterable[Dice]) -> Dice:
    """The sum of several rolls, with like dice put together."""
    counts: Counter[tuple[bool, int]] = Counter()
    bonus = 0
    for part in parts:
        bonus += part.bonus
        for count, sides in part.groups:
            counts[count > 0, sides] += count
    groups = tuple((count, sides) for (_, sides), count in counts.items())
    return Dice.parse(str(Dice(groups, bonus if groups else max(bonus, 0))))


def average(dice: Dice) -> float:
    """`Dice.mean` without the floor at 0, which takes a whole distribution: too slow for a dump."""
    return dice.bonus + sum(count * (sides + 1) / 2 for count, sides in dice.groups)


# What a name tells

# Words are matched without a final s.
_HELD = re.compile(
    r"\w*(sword|blade|axe|hammer|club|staff|stave|spear|knife|knive|mace|whip|pick|fork|flail|maul|shield"
    r"|stick|cleaver)"
    r"|ax|dagger|dirk|stiletto|scimitar|rapier|sab(re|er)|cutlas|falchion|katana|wakizashi|machete|kukri"
    r"|khopesh|claymore|gladiu|hatchet|tomahawk|sickle|scythe|glaive|halberd|pike|lance|trident"
    r"|javelin|harpoon|pole(arm)?|ranseur|guisarme|naginata|morningstar|star|cudgel|bludgeon|baton|truncheon"
    r"|sap|blackjack|mallet|mattock|shovel|spade|crowbar|wrench|cane|rod|wand|scept(er|re)|chain"
    r"|scourge|garrote|torch|bottle|shiv|razor|oar|broom|pan|nunchaku|weapon"
    r"|\w*(slicer|chopper|splitter|cutter)|bardiche|estoc|kama|sai|trowel|hoe|poker"
    r"|seax|scramasax|sax|spatha|xipho|kopi|shamshir|tulwar|talwar|dao|jian|tanto|nodachi|kri|katar|messer|epee"
    r"|zweihander|flamberge|poniard|bayonet|partisan|voulge|fauchard|billhook|gaff|yari|tonfa|kanabo"
    r"|shillelagh|macuahuitl|bo|sledge|adze|scalpel|saw|ladle|skillet|crook|crosier|censer"
)
_BODY = re.compile(
    r"\w*bite|claw|fist|punche?|kick|unarmed|tail|tentacle|tendril|talon|beak|gore|horn|tusk|antler|hoof|hoove"
    r"|headbutt|stomp|trample|sting|stinger|pincer|mandible|jaw|fang|teeth|tooth|maw|pseudopod|touche?"
    r"|probosci|tongue|wing|arm|leg|foreleg|limb|hand|paw|head|trunk|branche?|vine|root|beard|hair|spine"
    r"|quill|peck|knuckle|foot|snout|nail|finger|mouth|spur|fin|flipper|tush|thorn|barb|frond|stalk|coil"
    r"|\w+fist|appendage|feeler|antenna|chelicera|stylet|nipper|bough|body|rostrum"
)
# A Slam is natural and a Shield Slam is not, so these count only when no other word tells.
_MOTION = re.compile(
    r"slam|ram|butt|constrict(ion)?|crush|squeeze|hug|rend|rake|scratch|swipe|slash|gouge|shred|drain|grab"
    r"|grasp|smother|engulf|shock|burn|burst|attach|strike|nip|pummel"
    r"|kis|bump|entangle|blow|smash|thump|bash|lash|tear|rip|chomp|gnaw|snap|swallow|envelop|strangle|choke"
    r"|grapple|pounce|swoop|dive|buffet|tackle|embrace|cares|lick|pinch|impale|absorb|dissolve"
    r"|swarm|charge|wrestle|\w*flop"
)
_THING_OR_DEED = re.compile(r"(maul|bludgeon)s?", re.IGNORECASE)
_OF_A_BEAST = re.compile(
    r"\b(bite|claw|paw|beak|talon|hug|sting|hoove|pseudopod|tentacle)s?\b", re.IGNORECASE
)
_WITH_HANDS = re.compile(r"\b(humanoid|giant)\b", re.IGNORECASE)
_HANDLESS = re.compile(r"\b(beast|animal|vermin|dragon|ooze|plant|fungus)\b", re.IGNORECASE)
_HANDLESS_NAME = re.compile(r"\b(\w*bear|lion|tiger|panther|wolf|hound|dog|ape|treant|tree)\b", re.IGNORECASE)
_MISSILE = re.compile(
    r"\b(\w*bows?|slings?|darts?|\w*gun|pistol|revolver|musket|rifle|cannon|flamethrower|arrows?)\b",
    re.IGNORECASE,
)


def is_missile(name: str) -> bool:
    return bool(_MISSILE.search(name))


def fights_as_beast(attacks: Iterable[str]) -> bool:
    return any(map(_OF_A_BEAST.search, attacks))


def is_deed(name: str, creature: str, kind: str, attacks: Iterable[str]) -> bool:
    """Whether a Maul or a Bludgeon is what the creature does, as a bear's is, and no thing that it holds."""
    if not _THING_OR_DEED.fullmatch(name) or _WITH_HANDS.search(kind):
        return False
    is_handless = _HANDLESS.search(kind) or _HANDLESS_NAME.search(creature)
    return bool(is_handless) or fights_as_beast(attacks)


def held_by_name(name: str) -> bool | None:
    """Whether a name is a weapon's or a body part's. The last telling word decides: a Sword Arm is an arm."""
    head = re.split(r"\(| of ", name.casefold())[0]
    words = [word.removesuffix("s") for word in re.findall(r"[a-z]+", head)]
    if "tail" in words:  # A Tail Club is no club.
        return False
    for word in reversed(words):
        if _BODY.fullmatch(word):
            return False
        if _HELD.fullmatch(word):
            return True
    return False if any(map(_MOTION.fullmatch, words)) else None
