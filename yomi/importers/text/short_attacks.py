"""Attacks in short form, and where they stand in a stat line.

One attack: `2 × claw (1d4)`, `slam +5 (1d8+2 plus 1d4 fire)`, `2-8`.
A stat line: `Att 2 × claw (1d4), 1 × bite (1d8)`, `#AT 3; D 1-3/1-3/2-8`.
Pathfinder's second edition: `Melee [one-action] jaws +10 (agile), Damage 1d10+4 piercing`.
"""

import re
from dataclasses import replace

from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.importers.creature.attacks import Attack, held_by_name, is_missile, total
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


# Stat lines

_ATTACK = r"(?:no\.? of attacks|# ?att?(?:acks)?|(?:full )?attacks?|atks?|att|weapons?(?=:)|(?-i:AT|Melee))"
_DAMAGE = r"(?:damage ?/ ?attacks?|damage|dmg|dam|(?-i:D(?=:? (?:\d+ ?[-d]|d\d|by)|: [a-z])))"
_OTHER = (
    r"(?:thac0|thaco|to hit|move(?:ment)?|speed|saves?(?: as)?|saving throws?|morale|alignment"
    r"|treasure(?: type)?|special(?: attacks| defen[cs]es)?|no\.? appearing|number appearing|frequency|size"
    r"|level|initiative|armou?r(?: class)?|hit (?:dice|points)|magic resistance|intelligence|% in lair"
    r"|climate(?:/terrain)?|terrain|organi[sz]ation|activity cycle|diet|challenge|senses|languages|skills"
    r"|ranged|space"
    r"|hp|hd|ac|mv|sv|ml|xp|lvl?|str|dex|con|int|wis|cha|wil|(?-i:AL|NA|TT|SA|SD|SZ|MR|MOV|MOR|CL|CR|Init|Act))"
)
ATTACK_LABEL = rf"(?<![\w#])(?<!special )(?<!base ){_ATTACK}\b[.:]?(?= ?(?:[-+\[]?\d|\w+ ?[(+]|by )|(?<=:))"
FIELD = re.compile(
    rf"(?<![\w#])(?:(?P<other>{_OTHER})|(?<!critical )(?P<damage>{_DAMAGE})|(?<!base )(?P<attack>{_ATTACK}))"
    r"(?![\w'-])[.:]?",
    re.IGNORECASE,
)
"""A label in a stat line, or at the start of a line in a block."""

_SOME_TIMES = re.compile(
    r"(?<![\w+-])(?:(\d+)\s?(?:or|to|-)\s?\d+|\d*d\d+)\s?[x×]\s?(?=[a-z]{2})"
    r"|(?<=ATK )\d*d\d+ (?=[a-z ]+\+\d+ \()",
    re.I,
)
"""A number of attacks that varies: `2 or 4 ×`, `1d4 ×`."""
_BY_WEAPON = re.compile(r"(?:by |as )?weapon\b", re.IGNORECASE)
_CRITICAL = re.compile(r"(?<=\d)(?:/\s?(?:1[3-9]-\s?20|[x×][234]))+")
_LINE_END = re.compile(
    r"\.\s|(?<![,(\d+])(?<! or)\n(?![a-z(+]|\d+ [A-Z])|(?<=\d)\n(?!HP|STR|DEX|WIL|Armou?r|[a-z(+])"
)
"""Where a stat line ends, and has not merely wrapped."""


def line_attacks(text: str, keep_highest: bool = False) -> list[Attack]:
    """The melee attacks in a creature's stats. With `keep_highest`, `d8+d8` is the better of two dice."""
    text = _SOME_TIMES.sub(lambda times: f"{times[1] or 1} × ", _CRITICAL.sub("", text[:5_000]))
    fields = {} if keep_highest else _fields(text)
    attack, damage = fields.get("attack", ""), fields.get("damage", "")
    if damage and not ROLL.search(attack):
        return _with_damage(attack, damage)
    if not attack:
        return [each for written in _unlabelled(text) if (each := short_attack("", written, keep_highest))]
    attacks = []
    pieces = _sharing_dice(_pieces(attack), attack)
    for written, routine in zip(pieces, _routines(attack), strict=False):
        # A bare number there counts attacks, and is no damage.
        if not written.isdigit() and (each := short_attack("", written)):
            attacks.append(replace(each, routine=routine))
    return attacks


def _fields(text: str) -> dict[str, str]:
    """The first attack (or Full Attack) and damage fields. Each runs to the next label outside brackets."""
    hidden = _without_brackets(re.sub(r"\[(?=\d+ ?[x×])|(?<=\))\]", " ", text))
    labels = [label for label in FIELD.finditer(hidden) if _is_label(label)]
    fields: dict[str, str] = {}
    for label, following in zip(labels, [*labels[1:], None], strict=False):
        value = text[label.end() : following.start() if following else None].strip()
        value = re.split(r"\.(?:\s|$)|\n(?=[A-Z][a-z]|[A-Z]{3})", value)[0]
        is_full = label[0].casefold().startswith("full") and ROLL.search(value)
        if is_full or label.lastgroup not in fields:
            fields[label.lastgroup or ""] = " ".join(value.split()).strip(" ,;")
    return fields


def _is_label(label: re.Match[str]) -> bool:
    """ "Attacks" and "damage" are everyday words as well."""
    before, after = label.string[: label.start()], label.string[label.end() :]
    if label[0].endswith(":") or label[0].isupper() or label[0].startswith("#"):
        return True
    if label["damage"] and re.search(r"\d $", before) and not re.match(r" ?d?\d", after):
        return False
    starts = not before or before.endswith(("\n", ", ", "; ")) or label[0][0].isupper()
    return bool(re.match(r"\s{0,2}(?:[-+]?\d|d\d|by )", after) and (starts or label["other"])) or (
        starts and bool(label["other"] or re.match(r"\s[\w'\s-]{1,40}(?:~|\+\d|d\d)", after))
    )


def _without_brackets(text: str) -> str:
    return re.sub(r"\([^()]{0,120}\)|\[[^\[\]]{0,80}\]", lambda inside: "~" * len(inside[0]), text)


def _routines(attack: str) -> list[str]:
    """For each of its pieces, a mark of the turn that it is part of.

    "Or" starts another, except where breath or the like takes the place of one attack in it.
    """
    marks: list[str] = []
    attack = re.sub(r", (?=[a-z ]+, or [a-z])", " or ", attack)  # "1 touch, weapon, or spell".
    for choice in _pieces(attack, r" or "):
        pieces = _pieces(choice)
        goes_on = marks and pieces[1:] and NOT_MELEE.search(pieces[0])
        marks += [marks[-1] if goes_on else f"{len(marks)} {choice}"] * len(pieces)
    return marks


def _pieces(
    text: str, between: str = r"[,;]|/(?!\+|r(?:oun)?d)| or | and | & |(?<!\d) \+ (?=\d [a-z])"
) -> list[str]:
    text = re.sub(r"[\[\]]", " ", text)
    cuts = list(re.finditer(between, _without_brackets(text)))
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [piece for start, end in zip(starts, ends, strict=True) if (piece := text[start:end].strip())]


def _with_damage(attack: str, damage: str) -> list[Attack]:
    """Names from `2 claws/1 bite`, with damage from `1d4/1d4/1d8`, `1d4/1d8` or `1d8 bite, 1d4 claw`."""
    attack = re.sub(r"(?<=[a-z]) ?\+ ?(?=\d [a-z])", " + ", re.sub(r"^- |(?<=\d) to \d+| -$", "", attack))
    marked = zip(_pieces(attack), _routines(attack), strict=False)
    named = [(name, routine) for name, routine in marked if _stems(name)]
    names = [name for name, _ in named]
    rolls = _rolls(damage, names)
    if not names:
        return _unnamed(attack, rolls)
    paired = _paired(names, rolls)
    attacks = []
    for (name, routine), roll in zip(named, paired, strict=True):
        if roll and (each := short_attack(*_without_rider(name, roll))):
            attacks.append(replace(each, routine=routine))
    riders = _stems(" ".join(name.partition("+")[2] for name in names))
    for roll in rolls:
        if roll not in paired and _stems(roll) & riders and (each := short_attack("", roll)):
            attacks.append(replace(each, name=bare_name(ROLL.sub("", roll)), catch=each.catch or AFTER_A_HIT))
    return attacks


def _rolls(damage: str, names: list[str]) -> list[str]:
    """One for each attack. `1d8 or by weapon` is a weapon's die, unless the d8 can only be a bite's."""
    damage = re.sub(r"(?<=[a-z]{3})(?<!plus)(?<!and)(?<!for) ?(?=\d+d\d+ [a-z])", ", ", damage)
    kinds = set(map(held_by_name, names))
    rolls: list[str] = []
    for roll in _pieces(damage):
        roll = re.sub(r"^(?=weapon ?[-+])", "by ", roll, flags=re.IGNORECASE)
        last = rolls[-1] if rolls else ""
        is_choice = _BY_WEAPON.match(roll) and ROLL.search(last) and f"{last} or " in damage
        if is_choice and not names_itself(last) and (True in kinds if rolls[1:] else False not in kinds):
            rolls[-1] = re.sub(r"(?<=\d)(?=$| [a-z])", " weapon", last, count=1)
        else:
            rolls.append(roll)
    counts = (len(names), sum(map(_count, names)))
    apart = [part for roll in rolls for part in re.split(r" \+ (?=\d*d\d)", roll)]
    # "1 bite + 1 hug" beside "1d8 + 2d8".
    return apart if len(apart) in counts and len(rolls) != counts[1] else rolls


def _unnamed(attack: str, rolls: list[str]) -> list[Attack]:
    """Beside `3`, the rolls `1-4/1-4/1-8` are one turn, and so is `1-6` three times."""
    attacks = [each for roll in rolls if (each := short_attack("", roll))]
    count = int(attack) if re.fullmatch(r"\d\d?", attack) else 1
    if len(rolls) == 1:
        return [replace(each, count=max(count, each.count)) for each in attacks]
    return [replace(each, routine="all") for each in attacks] if count > 1 or not attack else attacks


def _paired(names: list[str], rolls: list[str]) -> list[str]:
    """Each name's roll: the one that repeats the name, or else the one in its place."""
    paired = [max(rolls, key=lambda roll: _shared_words(name, roll), default="") for name in names]
    paired = [roll if _shared_words(name, roll) else "" for name, roll in zip(names, paired, strict=True)]
    if len(rolls) == sum(map(_count, names)):  # "2 claws" has both of "1d4/1d4".
        placed = [rolls[sum(map(_count, names[:at]))] for at in range(len(names))]
    elif len(rolls) == len(names):
        placed = rolls
    else:
        spare = (roll for roll in rolls if roll not in paired and not _is_elsewhere(roll, names))
        placed = ["" if roll else next(spare, "") for roll in paired]
        if len(rolls) == 1 and not bare_name(ROLL.sub("", rolls[0])):
            placed = rolls * len(names)
    return [
        own or ("" if _is_elsewhere(roll, names) else roll) for own, roll in zip(paired, placed, strict=True)
    ]


def _is_elsewhere(roll: str, names: list[str]) -> bool:
    """Whether a roll says that it is for one of these attacks or their riders, or for no blow."""
    words = roll.partition("+")[0]
    return bool(NOT_MELEE.search(words)) or any(_stems(words) & _stems(name) for name in names)


def _shared_words(name: str, roll: str) -> int:
    own = re.split(r"\+|\(", name)[0]
    if _BY_WEAPON.match(roll) and held_by_name(own):
        return 1 if "weapon" in own else 0
    return 2 * len(_stems(own) & _stems(roll))


def _stems(text: str) -> set[str]:
    """The same for claw and claws, hoof and hooves, sting and stinger."""
    words = re.findall(r"[a-z]{3,}", text.casefold().replace("ves", "f"))
    return {word.removesuffix("s")[:5] for word in words} - {"see", "below", "speci", "and", "per", "with"}


def _count(name: str) -> int:
    return int(found[0]) if (found := re.match(r"\d\d?(?= ?[×a-z])", name)) else 1


def _without_rider(name: str, roll: str) -> tuple[str, str]:
    """In `bite + hug` beside `1d6 + 2d6`, the second dice are the hug's, which not every bite brings."""
    if rider := re.search(r"(?<=[a-z]) ?\+ ?([a-z]+)", name):
        name = name[: rider.start()]
        roll = re.sub(r"(?<=\d) ?\+ ?(\d*d\d+).*", rf" + {rider[1]} for \1", roll)
    word = bare_name(ROLL.sub("", roll))
    is_singular = word.isalpha() and _stems(word) == _stems(name)
    return f"{_count(name)} {word}" if is_singular and "+" not in name else name, roll


def _sharing_dice(pieces: list[str], text: str) -> list[str]:
    """In `dagger or pistol (d6)`, the dagger has the pistol's die."""
    whole = []
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        dice = re.search(r"\(\d*d\d.*", following)
        joined = any(f"{piece} {word} {following}" in text for word in ("or", "and", "&"))
        shares = (
            dice and joined and re.fullmatch(r"[a-z' -]+", piece, re.IGNORECASE) and following[0].isalpha()
        )
        whole.append(f"{piece} {dice[0]}" if dice and shares else piece)
    return whole


def _name_first(found: re.Match[str]) -> str:
    """`d6 bite` is an attack, and `d6 appearing` is none."""
    return f"{found[2]} ({found[1]})" if names_itself(found[2]) else found[0]


def _unlabelled(text: str) -> list[str]:
    """With no label, an attack is words and then dice, on the first line or what wrapped from it."""
    line = _LINE_END.split(text)[0].replace("\n", " ")
    line = re.sub(r"(?<=, )(\d?d\d+) ([a-z][a-z -]{2,30})(?=[,.]|$)", _name_first, line, flags=re.IGNORECASE)
    line = re.sub(r"\b(?:punch|weapon)\b(?=.* d?\d)", lambda word: f", {word[0]}", line)
    pieces = (
        re.sub(r"^.*(?<![+×x-])\b\d+\)? (?![x×])(?=[a-z].*d\d)", "", piece, flags=re.I)
        for piece in _sharing_dice(_pieces(line), line)
    )
    named = (piece for piece in pieces if re.search(r"[a-z] ?(?:\+\d+ )?\(?\d*d\d", piece, re.IGNORECASE))
    return [re.sub(r"^weapon (?=[a-z]{2})", "", piece) for piece in named if not FIELD.match(piece)]


# Pathfinder's Strikes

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
