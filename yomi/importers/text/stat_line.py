"""Where the attacks are in a stat line: `Att 2 × claw (1d4), 1 × bite (1d8)`, `#AT 3; D 1-3/1-3/2-8`."""

import re
from dataclasses import replace

from yomi.importers.creature.attacks import Attack
from yomi.importers.creature.weapon_names import held_by_name
from yomi.importers.text.short_attacks import (
    AFTER_A_HIT,
    NOT_MELEE,
    ROLL,
    bare_name,
    names_itself,
    short_attack,
)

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
