"""Fifth-edition attacks in words: "Melee Weapon Attack: +4 to hit, ... Hit: 5 (1d6 + 2) slashing damage"."""

import re
from dataclasses import replace

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, is_missile, total
from yomi.importers.creature.draft import average_doubts
from yomi.importers.text.markup import flat

MAX_ATTACK_TEXT = 2_000

OPENING = re.compile(
    r"\b(?:(?P<kind>(?:melee|ranged)(?:\s+(?:weapon\s+)?or\s+(?:melee|ranged))?)\s+"
    r"(?:(?:weapon|spell|magic(?:al)?)\s+)?attack(?:\s+roll)?(?:\s*:|[\s.,]*(?=[-+]\s?\d))"
    r"|(?:weapon|spell)\s+attack:(?=\s*[-+]\d))",
    re.IGNORECASE,
)
_INFORMAL = re.compile(
    r"^(?!(?:attacks?|atk|att|melee)\b)([a-z][a-z' -]{1,40}?)[.:,]? \(?([-+]\d+)"
    r"(?=.{0,200}d\d)(?: to hit\b\)?[,;.]?|(?:[,;]| \d+ ?ft\.?)(?= \d*d\d))",
    re.IGNORECASE | re.MULTILINE,
)
_ROLL = r"\d* ?d ?\d+!?(?: ?[-+] ?(?:\d* ?d ?)?\d+)*"
_TYPE = r"(?:(?!plus |and )[a-z]+,? ){0,5}?(?:damage|dmg)\b"
_DAMAGE = re.compile(
    rf"(?<![\w+-])(?:(?:(?P<mean>\d+) ?)?\((?:or )?(?P<roll>(?:\d* ?d ?)?\d[^()]{{0,60}})\)"
    rf"(?P<typed> ?{_TYPE})?"
    rf"|(?P<bare>{_ROLL})(?: {_TYPE})?|(?P<flat>\d+) (?:[a-z]+ ){{0,2}}damage\b)",
    re.IGNORECASE,
)
_ADDS = re.compile(
    r"(?:\bplus|\band|\+)(?: (?:the target|it) takes)?(?: an)?(?: additional| extra)? ?$", re.I
)
_ONLY_A_TYPE = re.compile(r" ?(?!feet|ft)(?:[a-z]*[a-rt-z])?\.?$", re.IGNORECASE)
"""The end of "plus 3 (1d6) fire.", but not of "for 2 (1d4) hours."."""
_SAVE = re.compile(r"\b(saving throw|save|must|DC \d+)\b", re.IGNORECASE)
_CONDITION = re.compile(
    r" ?\(?(if|when|while|unless|against|versus|vs|on an?|to|at the|for each|per|with|in)\b", re.IGNORECASE
)
_HELPLESS = re.compile(r"(?<!not )(?<!n't )\b(grappled|prone|incapacitated|restrained|unconscious)\b", re.I)
_LIMITED = re.compile(r"recharge|\d ?/ ?(day|rest)|costs \d", re.IGNORECASE)
_TITLE = re.compile(
    r"\n(?:(?:[A-Z][\w'-]*)(?: (?:[A-Z][\w'-]*|of|the|and|or)){0,5}(?: \([^()]{0,60}\))?(?:\. |\n))"
)
_HIT = re.compile(r"(?<!to\s)\b(?:(?i:hit) ?:|Hit\.|(?:Hit|HIT)(?=\s(?:\(?\d|d\d)))")
_EXTRAS = re.compile(
    r"^(?:(?:legendary|mythic|lair|bonus|villain)\sactions?|reactions):?$.*?(?=^actions:?$|\Z)",
    re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_NO_STEEL = re.compile(
    r"spell attack|hit:[^a-z]*(?:d\d[^a-z]*)?"
    r"(?:acid|cold|fire|force|lightning|necrotic|poison|psychic|radiant|thunder)\b",
    re.IGNORECASE,
)
_IN_MELEE = re.compile(r"\b(?:in|as an?|with an?|for an?) melee\b", re.IGNORECASE)


def with_openings(block: str) -> str:
    """Attacks as people jot them down, "Mace. +4 to hit, 1d6+2", put as a stat block has them."""
    return _INFORMAL.sub(r"\1. Weapon Attack: \2 to hit,", block)


def attacks_in(block: str) -> list[Attack]:
    """The melee attacks among the actions of a whole stat block."""
    block = usual_actions(block)
    openings = list(OPENING.finditer(block))
    ends = [opening.start() for opening in openings[1:]] + [len(block)]
    attacks = []
    for opening, end in zip(openings, ends, strict=False):
        text = block[opening.start() : end][:MAX_ATTACK_TEXT]
        hit = _HIT.search(text)
        title = _TITLE.search(text, hit.end() if hit else 0)
        name = _name_before(block[max(opening.start() - 200, 0) : opening.start()])
        attacks.append(read_attack(name, text[: title.start()] if title else text))
    return [attack for attack in attacks if attack]


def unread_attacks(block: str) -> int:
    """How many attacks have a "Hit:" and no opening that is known."""
    between = OPENING.sub("\0", usual_actions(block)).split("\0")
    hits = (len(re.findall(r"(?<!Critical )\bHit ?:\s?\d", part)) for part in between)
    return sum(max(count - bool(index), 0) for index, count in enumerate(hits))


def usual_actions(block: str) -> str:
    """The block without its reactions and legendary actions, unless it has no other attack."""
    usual = _EXTRAS.sub("", block)
    return usual if OPENING.search(usual) else block


def read_attack(title: str, description: str) -> Attack | None:
    """The attack that an action describes, or None if it is not a melee attack."""
    text = flat(description[:MAX_ATTACK_TEXT])
    name, _, remark = (part.strip(" .:)") for part in flat(title[:200]).partition("("))
    opening = OPENING.search(text)
    aim, *hit = _HIT.split(text[opening.end() if opening else 0 :], maxsplit=1)
    if opening and opening["kind"]:
        melee = "melee" in opening["kind"].casefold()
    else:
        melee = bool(opening or hit) and not is_missile(name) and ("reach" in aim or "range" not in aim)
    if not melee:
        return None
    if not hit:
        aim, *hit = re.split(r"(?:ft|feet|target|creature|to hit)\.?,? (?=\d|d\d)", aim, maxsplit=1)
    wielded = re.search(r"two hands|two-handed", text) or re.search(r"or ranged weapon", text, re.IGNORECASE)
    bonus = re.search(r"^\W*?([-+] ?\d\d?)\b|([-+] ?\d\d?) to hit", aim)
    attack = Attack(
        name,
        None,
        held=True
        if wielded or "humanoid" in remark.casefold()
        else False
        if _NO_STEEL.search(text)
        else None,
        catch=_catch(remark, aim),
        bonus=int((bonus[1] or bonus[2]).replace(" ", "")) if bonus else None,
    )
    try:
        damage, notes, doubts = _damage(hit[0].strip() if hit else aim)
    except InputError as error:
        return replace(attack, doubts=(error.problem,))
    if damage is None and hit and re.match(r" ?\d+ ?\(", hit[0]):
        return replace(attack, doubts=("its damage could not be read",))
    if damage is None:
        return replace(attack, notes=("a hit deals no damage by itself",))
    if remark.casefold().endswith("only"):
        notes.append(f"used though it is for {remark.casefold()}")
    if size := re.search(r"\w+ or smaller", aim):
        notes.append(f"used on any target, not only {size[0]}")
    return replace(attack, damage=damage, notes=tuple(notes), doubts=tuple(doubts))


def _name_before(text: str) -> str:
    remark = re.search(r"\([^()]*\)[\s.:]*$", text)
    text = text[: remark.start()] if remark else text
    name = re.split(r"\n|[.)] |\bActions ", text.rstrip(" \n.:-"), flags=re.IGNORECASE)[-1]
    return f"{name} {remark[0]}" if remark else name


def _catch(remark: str, aim: str) -> str:
    if _LIMITED.search(remark):
        return f"has limited uses ({remark})"
    target = re.sub(r"\([^()]*\)", "", aim)  # "(with Advantage if the target is Grappled)" limits nothing.
    if state := _HELPLESS.search(target):
        return f"needs a target that is {state[1].casefold()}"
    return ""


def _damage(hit: str) -> tuple[Dice | None, list[str], list[str]]:
    """What every hit deals, notes on the damage that only some hits deal, and doubts."""
    sentence, *rest = re.split(r"(?<!\bft)\. ", hit, maxsplit=1)
    found = [each for each in _DAMAGE.finditer(sentence) if each.start() == 0 or _is_damage(each)]
    if not found or _SAVE.search(sentence[: found[0].start()]):
        return None, [], []
    parts, notes, counted = [found[0]], [], True
    for before, this, after in zip(found, found[1:], [*found[2:], None], strict=False):
        lead = sentence[before.end() : this.start()]
        tail = sentence[this.end() : after.start() if after else None]
        if _SAVE.search(sentence[: this.start()]):
            notes.append(f"left out {_written(this)} that depends on a saving throw")
            continue
        chained = not counted and lead.strip() in ("plus", "and")
        counted = bool(_ADDS.search(lead)) and not (chained or _CONDITION.match(tail) or "and if" in lead)
        if counted:
            parts.append(this)
            notes.append(f"added {_written(this)}")
        elif _is_for_melee(sentence[: this.start()], lead, tail):
            notes, parts, counted = [f"left out {_written(found[0])} for when it is thrown"], [this], True
        else:
            condition = re.split(r"[,;.]| -|-plus| plus\b", tail)[0].strip()
            notes.append(f"left out {_written(this)} {condition[:80]}".strip())
    later = next((each for each in _DAMAGE.finditer("".join(rest)) if _is_damage(each)), None)
    if later:
        notes.append(f"left out {_written(later)} that does not come with every hit")
    doubts = [doubt for part in parts for doubt in average_doubts("damage", part["mean"], part["roll"] or "")]
    return total(map(_dice, parts)), notes, doubts


def _is_for_melee(before: str, lead: str, tail: str) -> bool:
    """Whether a choice of damage is the melee one, after the thrown."""
    if not re.search(r"\bor ?$", lead) or _IN_MELEE.search(before) or re.search(r"two.hand|both hands", tail):
        return False
    return bool(_IN_MELEE.search(tail) or re.search(r"\b(?:at range|thrown|ranged)\b", lead))


def _is_damage(found: re.Match[str]) -> bool:
    """Whether a number is damage, and not a duration or a drained score."""
    if found[0].casefold().endswith(("damage", "dmg")):
        return True
    return bool(found["roll"] and _ONLY_A_TYPE.match(found.string, found.end()))


def _dice(found: re.Match[str]) -> Dice:
    if found["bare"] and re.match(r" ?\+", found.string[found.end() :]) and not _is_damage(found):
        raise InputError(f"its damage adds something other than a number to {found['bare']}")
    return Dice.parse(found["roll"] or found["bare"] or found["flat"])


def _written(found: re.Match[str]) -> str:
    roll = (found["roll"] or found["bare"] or found["flat"]).replace(" ", "")
    words = re.search(r"(?: [a-z]{3,},?| or)* damage$", found[0].casefold())
    return roll + (words[0] if words else "")
