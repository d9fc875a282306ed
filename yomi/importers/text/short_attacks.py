"""One attack in short form: `2 × claw (1d4)`, `slam +5 (1d8+2 plus 1d4 fire)`, `2-8`."""

import re
from dataclasses import replace

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, total
from yomi.importers.creature.weapon_names import held_by_name, is_missile
from yomi.importers.text.labels import ABILITY

ROLL = re.compile(
    r"(?<![\w-])(?:(?P<dice>\d{0,3}d\d+!?(?: ?[-+] ?(?:\d{0,3}d\d+|\d+(?!\d* ?(?:/|x|per))))*)"
    r"|(?P<low>\d{1,3}) ?- ?(?P<high>\d{1,3})(?P<bonus> ?\+ ?\d{1,3}\b)?)",
    re.IGNORECASE,
)
NOT_MELEE = re.compile(
    r"\b(breath|gaze|spit|spittle|spray|squirt|spell|ray|beam|bolt|web|boulder|rock|thrown?"
    r"|missile|ranged|blast|fireball|explosion|aura|shot|jet|cannon)s?\b",
    re.IGNORECASE,
)
AFTER_A_HIT = "needs another attack to hit first"
_FAR = re.compile(r"\((?:near ?/ ?)?far\)|\d ranged\b|\d missile\b", re.IGNORECASE)
_DRAIN = re.compile(rf" ?(?:points? of )?{ABILITY}(?![\s:]*[-+\d])", re.IGNORECASE)
_NO_WOUND = re.compile(
    rf"{_DRAIN.pattern}| ?(?:wil|bleed|persistent|rounds?|turns?|(?:negative )?levels?)\b|/r"
    r"|(?:(?! plus | and \d)[^,;()]){0,30}\b(?:per|each|if|vs|save|on an?)\b",
    re.IGNORECASE,
)
"""What follows dice that are not dealt to hit points by every hit."""
_ENERGY = (
    r"(?:acid|cold|electric\w*|fire|force|heat|lightning|sonic|thunder|poison|mental|psychic|necrotic|radiant"
    r"|negative|positive|void|vitality|spirit|holy|unholy|good|evil|lawful|chaotic|precision"
    r"|bludgeoning|piercing|slashing|persistent|bleed)\b"
)
_DICE = r"\d*d\d+(?: ?[-+] ?\d+\b)?"
_EXTRA = re.compile(
    rf"(?: [a-z]+){{0,3}}?(?:,? ?(?:\+|plus|and) ?({_DICE})"
    rf"|(?:,? ?(?:\+|plus|and) ?|(?<!damage), )({_DICE}|\d+)(?= {_ENERGY}))",
    re.IGNORECASE,
)
"""More damage after the first: dice that are added, or any amount of a known kind."""
_EACH_ROUND = re.compile(r"(?: damage| hp)? ?(?:/ ?|per |each |a )r(?:oun|n)?d\b", re.IGNORECASE)
_FOLLOWS_A_HIT = re.compile(r"\b(?:hug|squeeze|constrict(?:ion)?|swallow|rend)s?$", re.IGNORECASE)
_BONUS = re.compile(r"(?<=[a-z)*]) ?([-+]\d\d?)(?![\dd])", re.IGNORECASE)
_WEAPON_BONUS = re.compile(r"(?:\bby |\bas |\()weapon(?: type| damage)? ?([-+] ?\d\d?)\b", re.IGNORECASE)
_DIE_SIZES = (2, 3, 4, 6, 8, 10, 12, 20)
_ANY_WEAPON = Dice(((1, 6),))


def short_attack(name: str, written: str, keep_highest: bool = False) -> Attack | None:
    """An attack from its damage as a stat line has it, which may hold the name too. None if not melee."""
    roll = ROLL.search(written)
    flat = re.search(
        r"\((\d+)(?: or \d+)?(?: ?hp| points?| damage)?(?=(?: ?[+,].*| plus .*)?\))"
        r"|^(\d+)(?: ?hp| points?| damage)?(?=(?: ?\+ ?[a-z ]+)?$)",
        written,
    )
    found = roll or flat
    before, after = (written[: found.start()], written[found.end() :]) if found else (written, "")
    by_weapon = bool(re.search(r"\bweapons?\b", f"{name} {written}", re.IGNORECASE))
    trailing = bare_name(after.replace("(", " ")) if "+" not in after and names_itself(after) else ""
    title = bare_name(name) or bare_name(before) or trailing
    aim = f"{name} {before}".strip()
    if is_missile(title) or _FAR.search(aim) or (not title and NOT_MELEE.match(after.lstrip())):
        return None
    if NOT_MELEE.search(aim) and held_by_name(title) is None and not re.search(r"\d melee\b", aim):
        return None
    bonus, count = _BONUS.search(aim), re.match(r"(\d\d?) ?[x×]? ?[a-z]", aim, re.IGNORECASE)
    iterated = len(re.findall(r"/ ?[-+]\d", aim))  # "+12/+7" is two attacks.
    attack = Attack(
        title,
        None,
        held=True if by_weapon else None,
        bonus=int(bonus[1]) if bonus else None,
        count=(int(count[1]) if count else 1) + iterated,
    )
    try:
        if roll:
            damage, notes, after = _with_extra_dice(roll, keep_highest)
        elif flat:
            damage, notes = Dice.parse(flat[1] or flat[2]), []
        elif by_weapon or held_by_name(title):
            return _by_weapon(attack, written)
        else:
            return None
    except InputError as error:
        return replace(attack, doubts=(error.problem,))
    attack = replace(attack, catch=_catch(title, after))
    if re.search(r"\([bw] ?$", before):  # Dungeon World's b[2d8].
        attack = replace(attack, name=title[:-2], doubts=("it keeps one of its dice, but all are added",))
    is_drain = _DRAIN.match(after) and not keep_highest  # In Cairn, that is where wounds go.
    if is_drain or re.search(rf"\b{ABILITY} by $", before, re.IGNORECASE):
        return replace(attack, notes=("it drains a score, not hit points",))
    if re.match(r",? blast\b", after) and held_by_name(title) is None:
        attack = replace(attack, catch="is a blast")
    if not damage and damage.groups:
        damage, notes = Dice((), 1), [f"{damage} is read as 1, the least that a hit deals"]
    if times := re.match(r" ?\([x×] ?(\d)\)", after):
        attack = replace(attack, count=int(times[1]))
    elif re.match(r" ?[x×*] ?10\b", after):
        tenfold = total([damage] * 10)
        damage, notes = tenfold, [f"{damage} times 10 is read as {tenfold}"]
    elif times := re.match(r" ?[x×*] ?\d+", after):
        attack = replace(attack, doubts=(f"the {times[0].strip()} after its dice is left out",))
    if rider := re.match(r"(?: [a-z]+){0,2}? ?(?:\+|plus\b|and\b) ?([^()]+)", after):
        notes.append(f"left out {rider[1].strip()[:40]}")
    return replace(attack, damage=damage, notes=tuple(notes))


def _catch(title: str, after: str) -> str:
    if _EACH_ROUND.match(after) or re.search(r"\bblood[ -]?(?:drain|suck)", title, re.IGNORECASE):
        return "is dealt each round, after a hit"
    return AFTER_A_HIT if _FOLLOWS_A_HIT.search(title) else ""


def _by_weapon(attack: Attack, written: str) -> Attack:
    plain = replace(without_damage(attack.name), bonus=attack.bonus, count=attack.count)
    if not (extra := _WEAPON_BONUS.search(written)):
        return plain
    aim = _BONUS.search(written[: extra.start()])
    damage = total([_ANY_WEAPON, Dice((), int(extra[1].replace(" ", "")))])
    return replace(plain, damage=damage, bonus=int(aim[1]) if aim else None)


def without_damage(weapon: str) -> Attack:
    """A weapon that is only named gets the die that the oldest rules give every weapon."""
    return Attack(weapon, _ANY_WEAPON, (f"no damage given, so {_ANY_WEAPON}",), held=True)


def _with_extra_dice(roll: re.Match[str], keep_highest: bool) -> tuple[Dice, list[str], str]:
    """The damage with its `plus 1d4 fire` but not its `+ 1d4 Str`, notes, and the text that is left."""
    text = roll.string
    if _NO_WOUND.match(text, roll.end()) and (last := re.search(r"(?<=\d) ?\+ ?\d*d\d+$", roll[0])):
        roll = ROLL.match(text, roll.start(), roll.start() + last.start()) or roll
    damage, notes = _rolled(roll, keep_highest)
    at = roll.end()
    while extra := _EXTRA.match(text, at):
        amount = extra[1] or extra[2]
        kind = re.match(r"(?: persistent)?(?: (?!plus|and)[a-z]+)?", text[extra.end() :])
        said = amount + (kind[0] if kind else "")
        if "persistent" in said:
            notes.append(f"left out {said}")
        elif _NO_WOUND.match(text, extra.end()):
            break
        else:
            damage = total([damage, Dice.parse(amount)])
            notes.append(f"added {said}")
        at = extra.end()
    return damage, notes, text[at:]


def _rolled(roll: re.Match[str], keep_highest: bool) -> tuple[Dice, list[str]]:
    if not roll["dice"]:
        dice = _spanning(int(roll["low"]), int(roll["high"]))
        dice = total([dice, Dice.parse(roll["bonus"] or 0)])
        return dice, [f"{roll[0]} is read as {dice}"]
    dice = Dice.parse(roll["dice"])
    if keep_highest and len(dice.groups) > 1:
        best = Dice((max(dice.groups),))
        return best, [f"{roll[0]} keeps the higher die, so it is read as {best}"]
    return total([dice]), []


def _spanning(low: int, high: int) -> Dice:
    """The usual dice behind a range: 2-8 is 2d4 and 2-7 is d6+1."""
    if high <= low:
        raise InputError(f"{low}-{high} is not a range of damage")
    for count in (low, *range(1, low)):
        if count and (high - low) % count == 0 and (sides := (high - low) // count + 1) in _DIE_SIZES:
            return Dice(((count, sides),), low - count)
    return Dice(((1, high - low + 1),), low - 1)


def bare_name(written: str) -> str:
    """The words of `2 × claws +3 (`."""
    text = re.sub(r"\(.*?\)|\[.*?\]|[-+]\d+|\b\d+ ?[x×]?(?![a-z])|[×()/:@]", " ", written)
    text = re.sub(
        r"\b(or|by|and|each|melee( touch)?|type|at|for|to|mwk)\b|\bper \w+$", " ", text, flags=re.IGNORECASE
    )
    return " ".join(text.split()).strip(" .,-")[:60]


def names_itself(roll: str) -> bool:
    return held_by_name(roll.partition("+")[0].replace("(", " ")) is not None
