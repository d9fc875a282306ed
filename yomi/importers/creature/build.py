"""How big and strong a creature is: its size as written, or both as its hit dice and its name suggest."""

import re

from trainer.wording import listed
from yomi.importers.creature.draft import Draft
from yomi.importers.fighters import SIZE_RANKS

_SHORT_SIZES = {
    "t": "tiny", "s": "small", "sm": "small", "m": "medium", "med": "medium", "l": "large", "lg": "large",
    "h": "huge", "g": "gargantuan", "grg": "gargantuan", "c": "colossal",
}  # fmt: skip
_NEAREST_SIZES = {"fine": "tiny", "diminutive": "tiny", "titanic": "colossal"}
SIZE_WORDS = tuple(size for size in (*SIZE_RANKS, *_NEAREST_SIZES) if size != "giant")
"""The words that name a size in a stat block, where a giant is a type."""

_BUILDS = (
    (16, 28, "gargantuan"), (12, 25, "huge"), (8, 21, "huge"), (4, 18, "large"),
    (3, 15, "medium"), (2, 13, "medium"), (1, 11, "medium"), (0, 8, "small"),
)  # fmt: skip
"""From so many hit dice up: a Strength and a size."""

_NAMED = {
    "gargantuan": (28, "titan colossus kraken leviathan roc tarrasque whale behemoth purple-worm"),
    "huge": (21, "giant giantess cyclops treant ent dragon hydra mammoth mastodon elephant tyrannosaurus"),
    "large": (
        18,
        "ogre troll ettin minotaur owlbear bear horse warhorse centaur unicorn pegasus griffon griffin"
        " hippogriff manticore chimera wyvern sphinx golem gorgon rhinoceros lion tiger bull ox yeti",
    ),
    "medium": (
        None,
        "human man woman elf dwarf orc hobgoblin gnoll bandit knight veteran mage wizard witch hag cleric"
        " druid assassin berserker vampire lich mummy wight wraith spectre specter ghost ghoul banshee"
        " medusa doppelganger gargoyle harpy werewolf wolf",
    ),
    "small": (None, "goblin kobold halfling gnome"),
    "tiny": (None, "pixie sprite imp"),
}
"""For each size, a Strength where it tells of one, and the words that name a creature of that size."""
_SIZE_OF = {word: size for size, (_, words) in _NAMED.items() for word in words.split()}
_RANKS = re.compile(
    r"(?: (?:chief(?:tain)?|king|queen|lord|jarl|leader|captain|champion|warrior|guard|shaman|elder|mage"
    r"|wizard|witch|knight|zombie|skeleton|[a-z]|\d+))+$"
)
_OUT_OF_SCALE = re.compile(
    r"\b(?:baby|young|cub|hatchling|wyrmling|pygmy|tiny|little|small|faerie|fairy|pseudo|komodo|sea|ant|half"
    r"|dire|giant(?= \w)|(?<=, )giant)\b"
)
"""Words that make a creature another size than its kind."""
_LEAST_STRENGTH = 12
"""Of anything large. A weaker Bear is somebody's nickname."""


def read_size(written: object, notes: list[str]) -> object:
    """One of a fighter's sizes, or what was written if it is none."""
    if written is None or written == "":
        notes.append("no size given, so medium")
        return "medium"
    if not isinstance(written, str):
        return written
    word, *others = re.findall(r"[a-z]+", written[:100].casefold()) or [""]
    size = (_SHORT_SIZES | _NEAREST_SIZES).get(word, word)
    if size not in SIZE_RANKS:
        return written
    if others[:1] in (["or"], ["to"]):
        notes.append(f"size is {size}, the first of {written[:40].casefold()}")
    elif size != word and word in _NEAREST_SIZES:
        notes.append(f"size is {size}, the nearest to {word}")
    return size


def naming_word(name: str) -> str:
    """What it is: the giant of Hill Giant Chief and of Giant, Hill; the rat of Giant Rat."""
    head = re.split(r"[,(]| of | the | - ", name[:200].casefold())[0]
    words = _RANKS.sub("", " ".join(re.findall(r"\w+", head))).split() or [""]
    if words[-2:] == ["purple", "worm"]:
        return "purple-worm"
    return words[-1] if words[-1] in _SIZE_OF else words[-1].removesuffix("s")


def guessed_build(draft: Draft, name: str) -> tuple[dict[str, int | str], str]:
    """The `str` and `size` that the source lacks and suggests, and a note that says so."""
    by_dice: dict[str, int | str] = {}
    if draft.hit_dice is not None and "str" not in draft.keys:  # Beside scores, they are only a level.
        strength, size = next(build[1:] for build in _BUILDS if draft.hit_dice >= build[0])
        by_dice = {"str": strength, "size": size}
    by_name = _named_build(name, str(draft.keys.get("str", "")))
    if "size" in by_name:
        by_dice.pop("size", None)
    guesses: dict[str, int | str] = {}
    notes = []
    for source, build in (("hit dice", by_dice), ("name", by_name)):
        new = {key: value for key, value in build.items() if not (draft.keys.get(key) or key in guesses)}
        guesses |= new
        if new:
            said = listed(f"{key.replace('str', 'Str')} {value}" for key, value in new.items())
            notes.append(f"{said} from its {source}")
    return guesses, f"guessed {listed(notes)}"


def usual_strength(size: str) -> int | None:
    """None for a size that tells nothing of it."""
    return _NAMED[size][0] if size in _NAMED else None


def _named_build(name: str, given_strength: str) -> dict[str, int | str]:
    word = naming_word(name)
    size = _SIZE_OF.get(word)
    if size is None or (word != "giant" and _OUT_OF_SCALE.search(name.casefold())):
        return {}
    strength = _NAMED[size][0]
    if strength is None:
        return {"size": size}
    is_weak = given_strength.isdecimal() and int(given_strength[:4]) < _LEAST_STRENGTH
    return {} if is_weak else {"str": strength, "size": size}
