"""Attacks in Pathfinder's second edition: `Melee [one-action] jaws +10 (agile), Damage 1d10+4 piercing`."""

import re

from yomi.importers.creature.attacks import Attack
from yomi.importers.text.short_attacks import short_attack

STRIKE = re.compile(
    r"\b(?P<kind>Melee|Ranged):?\s"
    r"(?:(?:\[[\w -]{1,20}\]|pf2:\w|strike|(?i:(?:single|one|1).action)|[1aA>]\b|[◆◇♦►▶]+)\s)*"
    r"(?P<name>(?:\+\d )?[A-Za-z][^+()\[\].;]{0,60}?)\s(?:\([^()]{0,200}\)\s)?"
    r"(?P<bonus>[-+]\d\d?)\s?(?:\[[-+\d/ ]{1,12}\]\s?)?"
    r"(?:\([^()]{0,20}\)\s?)?(?:\((?:[^()]|\([^()]*\)){0,200}\))?[,;]?\sDamage:?\s"
    r"(?P<damage>(?:(?!Melee|Ranged)[^\n.;\[]|\n(?![A-Z][a-z]+ ))*+)"
)


def strikes_in(block: str) -> list[Attack]:
    attacks = []
    for strike in STRIKE.finditer(block):
        damage = re.sub(r" \([^()]*\)", "", " ".join(strike["damage"][:200].split()))
        damage = re.sub(r"(?<=[a-z]{3})(?<!plus)(?<!and) (?=\d+d\d)", " plus ", damage)
        if strike["kind"] == "Melee":
            attacks.append(
                short_attack(" ".join(f"{strike['name']} {strike['bonus']} melee".split()), damage)
            )
    return [attack for attack in attacks if attack]
