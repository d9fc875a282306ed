"""From a creature's attacks to its blows in a brawl: a `weapon`, a `punch`, and how many `blows` a turn."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from yomi.importers.creature.attacks import Attack, held_by_name, is_deed
from yomi.importers.creature.draft import TRAIT_START, Draft

DEFAULT_PUNCH = "no melee attack that deals damage, so the default punch (d3)"

_A_PUNCH = re.compile(r"punch(es)?|fists?|unarmed.*|(melee )?(attack|strike)|melee|.{41,}|")
"""Names that tell no more than "punch" does, are too long for a sentence, or are empty."""
_LIVING_WEAPON = re.compile(r"\b(flying|animated|dancing|living) (\w+)$")


@dataclass
class Blows:
    keys: dict[str, Any] = field(default_factory=dict)
    """`weapon`, `punch` and `punch_name`, where there is one."""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    main: Attack | None = None
    """The one that hits harder, which a winning punch rolls."""


def choose_blows(creature: str, draft: Draft) -> Blows:
    blows, attacks = Blows(), draft.attacks
    for attack in attacks:
        if not attack.damage:
            blows.notes += [f"{attack.label} left out: {note}" for note in attack.notes]
            blows.doubts += [f"{attack.label} left out: {doubt}" for doubt in attack.doubts]
    damaging = [attack for attack in attacks if attack.damage]
    usable = [attack for attack in damaging if not attack.catch] or damaging
    for held in (True, False):
        rivals = (each for each in usable if _is_held(creature, draft, each) == held)
        if best := max(rivals, key=lambda each: each.mean, default=None):
            weapon = {"name": best.name or "weapon", "damage": best.damage}
            blows.keys |= {"weapon": weapon} if held else _punch(best)
            blows.notes += _about(best, held)
            blows.doubts += [f"{best.label}: {doubt}" for doubt in best.doubts]
            if best.name and not held and held_by_name(best.name) is None:
                said = blows.doubts if best.held is None else blows.notes
                said.append(f"punch is {best.name}, taken to be no held weapon")
            blows.main = best if blows.main is None or best.mean > blows.main.mean else blows.main
    if blows.main is None:
        blows.notes.append(DEFAULT_PUNCH)
    else:
        stronger = (each for each in damaging if each.mean > blows.main.mean)
        blows.notes += [f"{each.label} left out: it {each.catch}" for each in stronger]
    return blows


def _punch(attack: Attack) -> dict[str, Any]:
    """Its name is for sentences, so "Bite (Wolf Form Only)" is a bite."""
    name = attack.name.partition("(")[0].strip().lower()
    return {"punch": attack.damage} | ({} if _A_PUNCH.fullmatch(name) else {"punch_name": name})


def _about(attack: Attack, held: bool) -> list[str]:
    notes = [f"{attack.label}: {note}" for note in attack.notes]
    if attack.catch:
        notes.append(f"{attack.label}: used freely, though it {attack.catch}")
    if not attack.name and not held:
        notes.insert(0, "the attack has no name, so it is the punch")
    return notes


def _is_held(creature: str, draft: Draft, attack: Attack) -> bool:
    itself = _LIVING_WEAPON.search(creature.casefold())
    if itself and held_by_name(itself[2]):
        return False
    if not attack.held and is_deed(attack.name, creature, draft.kind, (each.name for each in draft.attacks)):
        return False
    named = held_by_name(attack.name)
    return bool(attack.held) if named is None else named


# Several attacks in a turn

MOST_BLOWS = 4

_COUNTS = {
    word: count for count, word in enumerate(("one", "two", "three", "four", "five", "six", "seven"), 1)
} | {"once": 1, "twice": 2, "thrice": 3, **{str(count): count for count in range(1, 10)}}
_SEVERAL = re.compile(
    rf"(?P<name>{TRAIT_START}Multi-?attack\b(?!,)|(?-i:Extra Attack))(?P<text>(?s:.{{0,300}}))", re.I | re.M
)
_COUNT = re.compile(rf"(?:\b(?:makes?|and|attacks)|[,:(-]) ?(?:up to |either )?\b({'|'.join(_COUNTS)})\b")
_ANOTHER_WAY = re.compile(rf"\bor (?:it|makes?|uses?|{'|'.join(_COUNTS)})\b|\bonly\b|\breplace")


@dataclass(frozen=True)
class Several:
    """More than one attack in a turn."""

    fact: str
    """As the source has it: "Multiattack", or "a turn of 3 attacks"."""
    blows: int
    why: str = ""

    def note(self, counted: bool) -> str:
        if self.blows == 1:
            return f"{self.fact} counts as one blow{self.why}"
        if counted:
            return f"{self.fact} counts as {self.blows} blows{self.why}"
        return f"{self.fact} is left out"


def several_attacks(draft: Draft, struck: Attack | None) -> Several | None:
    """`struck` is the attack that each blow rolls."""
    if "blows" in draft.keys:
        return None
    usual = struck.mean if struck else 1
    if several := _SEVERAL.search(draft.traits):
        name = several["name"].title()
        heads = re.search(rf"\bhas ({'|'.join(_COUNTS)}) heads\b", draft.traits)
        text = re.sub(r"\bas many\b", heads[1], several["text"]) if heads else several["text"]
        if routine := _routine(text, draft.attacks, usual):
            return _nearest(name, routine, struck)
        return Several(name, 2, "" if name == "Extra Attack" else ", as it gives no fixed number")
    routine = _best_turn(draft.attacks, struck)
    if len(routine) < draft.attack_count:
        routine = [usual] * draft.attack_count
    return _nearest(f"a turn of {len(routine)} attacks", routine, struck) if routine[1:] else None


def _best_turn(attacks: list[Attack], struck: Attack | None) -> list[float]:
    """Each attack's average, in the best of a stat line's routines. Those with `struck` come first."""
    turns: dict[str | int, list[float]] = defaultdict(list)
    for at, each in enumerate(attacks):
        if each.damage and (each is struck or not each.catch):
            turns[each.routine or at] += [each.mean] * each.count
    own = [turn for turn in turns.values() if turn[1:] and struck and struck.mean in turn]
    return max(own or turns.values(), key=sum, default=[])


def _nearest(fact: str, routine: list[float], struck: Attack | None) -> Several:
    """Every blow is the same attack, so a bite and two claws may be worth only two bites."""
    worth = max(sum(routine) / max(struck.mean, 0.5) if struck else len(routine), 1)
    count = min(range(1, MOST_BLOWS + 1), key=lambda count: max(count / worth, worth / count))
    if struck is None or count == worth == len(routine):
        return Several(fact, count)
    return Several(fact, count, f", the nearest to its {sum(routine):g} damage a turn")


def _routine(text: str, attacks: list[Attack], usual: float) -> list[float]:
    """Each attack's average in "makes three attacks: one with its bite and two with its claws"."""
    sentences = re.split(r"\.\s", " ".join(text.split()).lstrip(".: ").casefold())
    first = next((each for each in sentences[:2] if _COUNT.search(each)), "")
    if (
        sentences[1:]
        and first == sentences[0]
        and re.match(r"if (?:that|this|the) attack hits", sentences[1])
    ):
        first += f" and {sentences[1]}"
    _, *split = _COUNT.split(_ANOTHER_WAY.split(first)[0])
    parts = [(_COUNTS[count], words) for count, words in zip(split[::2], split[1::2], strict=True)]
    if parts[1:] and re.fullmatch(r" (?:\w+ )?attacks\W*", parts[0][1]) and not _named(parts[0][1], attacks):
        total, parts = parts[0][0], parts[1:]  # The rest says what they are, or some of them.
        parts.append((total - sum(count for count, _ in parts), ""))
    return [max(_named(words, attacks), default=usual) for count, words in parts for _ in range(count)]


def _named(words: str, attacks: list[Attack]) -> list[float]:
    return [each.mean for each in attacks if each.name and each.name.casefold().removesuffix("s") in words]
