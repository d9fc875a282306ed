"""What kind of creature it is: whether it flies, can be held, shrugs off blows, or would give up."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from yomi.importers.creature.attacks import fights_as_beast
from yomi.importers.creature.build import naming_word
from yomi.importers.creature.draft import TRAIT_START, Draft

_FLIGHT = re.compile(r"\b(?:fly|flying|flies|flight|fl|hover)\b(?![ :.]*(?:0|none|false)\b)", re.IGNORECASE)
_IN_A_FORM = re.compile(
    r"(?:[^,;()]|\((?![^()]*\d))*?\b(?:forms?|as an?|while|when|with|from|via)\b", re.IGNORECASE
)
"""What follows a flying speed that it has only sometimes: "60 ft. (bat form only)"."""

_ITEM = r"(?:^|(?<=[,;:(.] )|(?<=\()|(?<=\bSQ )|(?<=\bSP )|(?<=\bSD )|(?<=Abilities ))"
"""The start of a line, or of an item in a list."""
_ITEM_END = r"(?= ?(?:[,;:.()]|$))"
_ITSELF = rf"{TRAIT_START}(?:(?:it|they|he|she|the (?!target|creature|victim)[\w-]+(?: [\w-]+)?) )?"
"""The start of a sentence about the creature, and not about whom it strikes."""

_SAYS_IT_FLIES = re.compile(
    rf"{_ITSELF}(?:can )?(?:fly|flies|hovers?|floats?)\b(?! (?:into an?|off)\b| ?[-+,(])"
    rf"|{TRAIT_START}(?:flying|floating|hovering)\b|{_ITEM}(?:flying|flight|flier|flyer){_ITEM_END}"
    r"|\b(?:winged|wings|(?:their|its) (?:\w+ and )?flight)\b",
    re.IGNORECASE | re.MULTILINE,
)
_FLIER = re.compile(
    r"bat|crow|eagle|falcon|gargoyle|griff[io]n|harpy|hawk|hippogriff|manticore|owl|pegasus?|raven|roc|stirge"
    r"|vulture|wasp|wyvern|dragon"
)
_NO_FLIER = re.compile(r"\b(?:komodo|sea|bearded)\b", re.IGNORECASE)
_GROUNDED = re.compile(r"\b(?:flightless|vestigial|(?:cannot|can't|can not|unable to) fly)\b", re.IGNORECASE)
_NO_BODY = re.compile(r"\b(?:incorporeal|swarm)\b", re.IGNORECASE)
_SAYS_NO_BODY = re.compile(
    rf"{_ITEM}(?:incorporeal(?: movement| traits|ity)?|non-?corporeal|insubstantial|intangible"
    rf"|swarm(?: traits)?(?!:)){_ITEM_END}"
    rf"|{_ITSELF}(?:(?:is|are) )?(?:an? )?incorporeal\b(?! (?:creatures|undead) (?!that|with|of))"
    rf"|{_ITSELF}(?:can't|cannot|can not) be (?:\w+, )*(?:\w+ or )?(?:grappled|grabbed)\b"
    r"(?![^.]*\b(?:while|until|if|when|by)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_OOZE = re.compile(r"\b(?:ooze|slime)$|^gelatinous |\w (?:pudding|jelly)$|^(?:ooze|slime|pudding|jelly), ")
"""Of a name. Pudding alone may be somebody's dog."""
_MINDLESS_KINDS = {"ooze", "construct", "mindless"}
_MINDLESS_NAMES = ("golem", "skeleton", "zombie")
_HELD = re.compile(r"\b(?:grappled?|grappling|grabbed)\b", re.IGNORECASE)

_ORDINARY = r"(?:non-? ?magic(?:al)?|mundane|normal|ordinary)"
_ORDINARY_BLOWS = rf"{_ORDINARY}(?:,? (?:or |and )?non-?\w+| melee)? (?:weapons?|attacks?|damage)"
_BLUNT = re.compile(
    rf"\b(?:bludgeon(?:ing)?|physical|B/P/S|weapon damage|all(?: damage)?(?= ?(?:\d|\(|$))"
    rf"|{_ORDINARY_BLOWS})\b(?: damage)?(?: (?P<amount>\d+))?",
    re.IGNORECASE,
)
_EDGED = re.compile(r"piercing|slashing", re.IGNORECASE)
_SPECIAL = r"(?:silver|(?<!non-)\bmagic|enchanted|\+\d|cold iron)"
_HARM = r"(?:harm|hit|hurt|damage|strike|struck|injure|wound|affect)(?:e?d)?"
_BLOWS = rf"(?:{_ORDINARY_BLOWS}|bludgeoning|blunt \w+)"
_SAYS_IMMUNE = re.compile(
    rf"\b(?:only (?:be )?{_HARM}|(?:{_HARM}|vulnerable) only|only vulnerable) (?:by|with|to) "
    rf"[^.;]{{0,40}}?(?:{_SPECIAL}|fire|cold|lightning)|\b(?:unharmed by|immune to) all attacks"
    rf"|{_SPECIAL}[^.;]{{0,25}} weapons?(?:,[^.;]{{0,25}}| or spells)?(?: is| are)?(?: needed| required)?"
    rf" to (?:be )?{_HARM}\b|\bonly {_SPECIAL}[^.;]{{0,25}} weapons (?:will|can|may) {_HARM}"
    rf"|{_BLOWS} (?:cannot|can't|do not|don't) {_HARM}\b"
    rf"|\b(?:immun\w+ (?:to|from)|(?:unharmed|unaffected|(?:cannot|can't|not) be (?:harmed|hit|hurt)) by"
    rf"|no damage from) (?:[\w-]+,? ){{0,4}}?{_BLOWS}|\bmundane damage immunity",
    re.IGNORECASE,
)
_SAYS_HALF = re.compile(
    rf"\b(?:half(?: damage)?|1/2 damage|resistan(?:t|ce)) (?:from|to) (?:[\w-]+,? ){{0,3}}?{_BLOWS}"
    rf"|{_BLOWS} (?:against [\w ]{{1,30}} )?(?:are|is) impaired",
    re.IGNORECASE,
)
_NEEDS_SILVER = re.compile(r"\((?:s|m)\)|[†‡]")
"""Basic Fantasy's marks beside an armour class, for what only silver or magic can hit."""
_SOMETIMES = re.compile(
    r"\b(?:while|when|whenever|until|if|rag(?:e|es|ing)|gains?|grants?|targets?|ally|allies|wearer|you|minutes?"
    r"|becomes?|casts?|spellbooks?|spells?(?=:)|at will(?=:)|webs?|webbing"
    r"|(?:this|that|mist|gaseous) form)\b",
    re.IGNORECASE,
)
_AN_OBJECT = re.compile(r"\((?:AC|Armor Class) \d[^()]*\Z")
"""The numbers of a web or a chain, which a trait gives in brackets."""
_REDUCTION = re.compile(
    rf"{_ITEM}(?:(?-i:DR)|damage reduction|hardness):? (?P<amount>\d+)(?: ?/ ?(?P<unless>[a-z ]+))?"
    r"(?![^()\n]*\))",  # In brackets, it is a shield's or a web's.
    re.IGNORECASE | re.MULTILINE,
)
_COMES_AND_GOES = {
    "rage": re.compile(
        rf"{TRAIT_START}(?:Rage|RAGE)(?: ?[.:(]|$)|\brage \(\d|[:,] Rage(?:,| \(|$)", re.MULTILINE
    ),
    "regeneration": re.compile(
        rf"{_ITEM}regeneration(?= ?[,;:.(\d]|$)"
        rf"|\bregenerat(?:es?|ing) (?:\d|d\d)(?![^.]*\b(?:hour|day|turn|level)s?\b)"
        rf"|{_ITSELF}regenerates?\b(?! \()",
        re.IGNORECASE | re.MULTILINE,
    ),
}


@dataclass
class Natures:
    keys: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def read_natures(draft: Draft, name: str) -> Natures:
    """The keys that follow from what it is, where the source has not set them itself."""
    natures = Natures()
    draft = replace(draft, traits=re.sub(r"\n(?=[a-z])", " ", draft.traits))  # Lines that only wrapped.
    kinds = set(re.findall(r"[a-z]+", draft.kind.casefold()))
    is_ooze = "ooze" in kinds or bool(_OOZE.search(name.casefold()))
    if "flies" not in draft.keys:
        _read_flight(draft, name, natures)
    if "formless" not in draft.keys and (is_ooze or _is_formless(draft, name)):
        natures.keys["formless"] = True
    if "gives_up_at" not in draft.keys and (is_ooze or _is_mindless(kinds, name)):
        natures.keys["gives_up_at"] = 0
        natures.notes.append("taken to be mindless, so it never gives up")
    if "soak" not in draft.keys:
        _read_soak(draft, natures)
    if "resists" not in draft.keys:
        _read_resistance(draft, natures)
    if not (natures.keys | draft.keys).keys() & {"resists", "may_resist"}:
        cause = next((key for key, said in _COMES_AND_GOES.items() if said.search(draft.traits)), None)
        if cause:
            natures.keys["may_resist"] = cause
            natures.notes.append(f"{cause} is off until you turn it on, and then halves the damage taken")
    return natures


def _read_flight(draft: Draft, name: str, natures: Natures) -> None:
    speeds = list(_FLIGHT.finditer(draft.speed))
    if any(not _IN_A_FORM.match(draft.speed, speed.end()) for speed in speeds):
        natures.keys["flies"] = True
    elif speeds:
        natures.notes.append("it flies only at times, so not in a brawl")
    elif not (draft.speed or _GROUNDED.search(draft.traits)):
        signs = [f"it says {said[0].casefold()!r}" for said in _always(_SAYS_IT_FLIES, draft.traits)]
        is_beast = fights_as_beast(each.name for each in draft.attacks)  # Raven with a dagger is somebody.
        if is_beast and _FLIER.fullmatch(word := naming_word(name)) and not _NO_FLIER.search(name):
            signs.append(f"its name says {word}")
        for sign in signs[:1]:
            natures.keys["flies"] = True
            natures.notes.append(f"no speed given, but {sign}, so it flies")


def _is_formless(draft: Draft, name: str) -> bool:
    is_said = _HELD.search(draft.immunities) or _NO_BODY.search(draft.kind) or naming_word(name) == "swarm"
    return bool(is_said or _always(_SAYS_NO_BODY, draft.traits))


def _is_mindless(kinds: set[str], name: str) -> bool:
    """A Skeleton Knight or a Zombie Lord may have a mind, so only a name's last word counts."""
    last = re.split(r"[,(]", name.casefold())[0].strip().rpartition(" ")[2].removesuffix("s")
    return last in _MINDLESS_NAMES or ("humanoid" not in kinds and bool(kinds & _MINDLESS_KINDS))


def _read_soak(draft: Draft, natures: Natures) -> None:
    amounts = [int(found["amount"]) for found in _against_blows(draft.resistances) if found["amount"]]
    for found in _always(_REDUCTION, f"{draft.resistances}\n{draft.traits}"):
        if re.fullmatch(r"(?:\w+ or )?bludgeoning(?: or \w+)? ?", found["unless"] or "", re.IGNORECASE):
            natures.notes.append(f"{found[0].strip()} is left out, as a punch gets through it")
        else:
            amounts.append(int(found["amount"]))
    if any(amounts):
        natures.keys["soak"] = max(amounts)


def _read_resistance(draft: Draft, natures: Natures) -> None:
    is_listed = _against_blows(draft.immunities) or _NEEDS_SILVER.search(draft.armour)
    if is_listed or _always(_SAYS_IMMUNE, draft.traits):
        natures.keys["resists"] = True
        natures.doubts.append("it is immune to ordinary blows, which is played as half damage")
        return
    is_lasting = _always(_SAYS_HALF, draft.traits) and not _COMES_AND_GOES["rage"].search(draft.traits)
    if is_lasting or any(not found["amount"] for found in _against_blows(draft.resistances)):
        natures.keys["resists"] = True


def _against_blows(damage: str) -> list[re.Match[str]]:
    """The kinds in a list that take in a punch, which "slashing from nonmagical weapons" does not."""
    found = []
    for clause in re.split(r"[;\n]", re.sub(r"\((?:except|double)[^()]*\)", "", damage, flags=re.IGNORECASE)):
        for kind in _BLUNT.finditer(clause):
            is_qualifier = re.match(_ORDINARY, kind[0], re.IGNORECASE) and _EDGED.search(clause)
            if not is_qualifier and not re.search(r"\b(?:while|when)\b", clause[kind.end() :]):
                found.append(kind)
    return found


def _always(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The matches whose sentence does not limit them to some times, or give them to somebody else."""
    found = []
    for match in pattern.finditer(text):
        before = text[max(match.start() - 200, 0) : match.start()]
        lead = re.split(r"\. |;|\n", before)[-1]
        tail = re.split(r"[.;:,]|\n", text[match.end() : match.end() + 100])[0]
        if not (_SOMETIMES.search(f"{lead} {tail}") or _AN_OBJECT.search(before)):
            found.append(match)
    return found
