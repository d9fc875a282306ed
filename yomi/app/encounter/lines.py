"""The short lines that a game master types in an encounter."""

import re

from yomi.app.encounter import orders
from yomi.app.encounter.muster import melee
from yomi.app.encounter.view import EncounterView, Figure
from yomi.app.table import phrases
from yomi.app.table.improvising import read_stunt
from yomi.errors import InputError

HELP = (
    ("Enter, next", "go on to the next turn"),
    ("attack NAME 7", "it hit, and ends the turn; in a brawl, `attack NAME` rolls"),
    ("challenge NAME", "or `surprise NAME`; put a name first to act out of turn"),
    ("hit NAME 7", "damage that uses no turn; `heal NAME 2d4` gives some back"),
    *phrases.IMPROVISING_HELP,
    ("set NAME str 18", "change any scores; `set NAME` lists them"),
    ("move NAME 3,4", "to a row and column; `part NAME` breaks up their brawl"),
    ("join 2 thugs", "more foes; `join party NAME` adds a friend"),
    ("leave NAME", "they leave the fight, until `join NAME`"),
    ("npc grab, redraw", "choose the foe's sealed move, or draw it afresh"),
    phrases.DICE_HELP,
    phrases.UNDO_HELP,
    ("save party NAME", "keep it, wounds and all, until `rest` heals it"),
)

_PLAIN = {
    **{word: word for word in ("next", "accept", "decline", "rest", "redraw", "undo")},
    **{"u": "undo", "n": "next", "pass": "next"},
}
_REPLIES = {"y": "accept", "yes": "accept", "n": "decline", "no": "decline"}
_ACT = re.compile(
    r"(?:(?P<subject>.+?) )??(?P<verb>challenge|surprise|attack|shoot|hit(?=s))s?\b ?(?:(?P<how>into|at) )?"
    r"(?P<rest>.*)",
    re.IGNORECASE,
)
_RESULT = re.compile(r"(?:(?:in the )?brawl)? *(?:(hit|miss)(?:s|es)?\b)? *(?:for )?(.*)", re.IGNORECASE)


def read_line(line: str, view: EncounterView) -> orders.Order:
    """A line that is none of `HELP` answers the prompt."""
    line = " ".join(line.split())
    word, _, rest = line.partition(" ")
    word = word.casefold()
    plain = _PLAIN | (_REPLIES if any(each.label == "accept" for each in view.offers) else {})
    if word in plain and not rest:
        return orders.Plain.model_validate({"kind": plain[word]})
    if act := _read_act(line, view):
        return act
    if word in ("hurt", "heal", "move", "set", "wield", "leave", "part", *melee().knacks) or (
        word == "hit" and rest
    ):
        return _about(word, *_fighter(rest, view))
    match word:
        case "else":
            return read_stunt(rest)
        case "npc":
            return orders.Force(answer=rest)
        case "join":
            return _read_join(rest, view)
        case "dice":
            return orders.Plain(kind="real dice" if phrases.wants_real_dice(rest) else "rolled dice")
        case "save" if rest.casefold().partition(" ")[0] == "party":
            return orders.SaveParty(name=rest[6:] or view.party or "The party")
        case "save":
            raise InputError("Every step is saved already. You can `save party NAME` or `save story FILE`.")
    if not view.round and line:
        return _read_initiative(re.sub(r"(?i)^init(iative)?\b ?", "", line), view)
    return orders.Answer(answer=line)


def _marks(view: EncounterView) -> phrases.Marks:
    return {each.name: each.mark for each in view.fighters}


def _fighter(words: str, view: EncounterView) -> tuple[Figure, str]:
    """Whom `words` start with, and the rest of them."""
    name, rest = phrases.one_meant(words, _marks(view))
    return next(each for each in view.fighters if each.name == name), rest


def _read_act(line: str, view: EncounterView) -> orders.Order | None:
    """A challenge, a surprise or an attack, by whoever's turn it is unless somebody is named."""
    if not (found := _ACT.fullmatch(line)):
        return None
    subject, verb, rest = found["subject"] or view.turn, found["verb"].casefold(), found["rest"]
    if subject is None:
        raise InputError("The fight is over." if view.round else "Set the initiative first.")
    names, extra = phrases.meant(subject, _marks(view))
    if extra or not names:
        return None
    by = _fighter(subject, view)[0]
    if verb in ("attack", "shoot"):
        return _read_attack(by, rest, view, at=(found["how"] or "").casefold() == "at")
    whom, rest = _fighter(rest, view)
    if verb == "hit":
        return _ordinary_attack(by, whom, rest.removeprefix("for "))
    _nothing_more(rest)
    return orders.Challenge(by=by.name, whom=whom.name, surprise=verb == "surprise")


def _read_attack(by: Figure, words: str, view: EncounterView, *, at: bool) -> orders.Order:
    """Naming a friend who is in a brawl means their opponent, unless the attack is `at` them."""
    shots = [each.order for each in by.offers if isinstance(each.order, orders.Shoot)]
    if len(shots) == 1 and re.match(r"(?i)(hit|miss)(e?s)?\b|$", words):
        words = f"{shots[0].at} {words}"
    whom, rest = _fighter(words, view)
    given = _RESULT.fullmatch(rest)
    assert given is not None
    result, damage = (given[1] or "hit" * given[2].isdecimal()).casefold(), given[2]
    if whom.against is None:
        return _ordinary_attack(by, whom, damage * (result != "miss"))
    other = _fighter(whom.against, view)[0]
    target = other if not at and whom.side == by.side != other.side else whom
    hit = result == "hit" if result else None
    return orders.Shoot(by=by.name, at=target.name, hit=hit, damage=damage or None)


def _ordinary_attack(by: Figure, whom: Figure, damage: str) -> orders.Order:
    if by is whom:
        raise InputError(
            f"{by.name} needs somebody else to attack. Is it another's turn? Put their name first."
        )
    if not damage:
        raise InputError(f"Roll it as usual. If it hits, type: attack {whom.name} DAMAGE. If not, Enter.")
    return orders.Wound(kind="hurt", who=whom.name, amount=damage, by=by.name, ends_turn=True)


def _about(verb: str, who: Figure, rest: str) -> orders.Order:
    name = who.name
    if verb in ("hit", "hurt", "heal"):
        if not rest:
            raise InputError(f"Say how much, like: {verb} {name} 7")
        return orders.Wound(
            kind="heal" if verb == "heal" else "hurt", who=name, amount=rest.removeprefix("for ")
        )
    if verb == "move":
        return orders.Move(who=name, square=rest)
    if verb == "wield":
        return orders.Change(who=name, changes={"weapon": rest or "chair"})
    if verb == "set":
        return orders.Change(who=name, changes=_read_changes(rest, who))
    _nothing_more(rest)
    if verb in melee().knacks:
        return orders.Change(who=name, changes=dict(melee().knacks[verb]))
    return orders.Personal.model_validate({"kind": verb, "who": name})


def _read_changes(words: str, who: Figure) -> dict[str, str]:
    if not (changes := phrases.keyed_values(words, who.scores)):
        now = ", ".join(f"{key} {value}" for key, value in who.scores.items() if value)
        raise InputError(f"Give a key and its value, like: set {who.name} str 18. {who.name} has {now}.")
    return changes


def _read_join(words: str, view: EncounterView) -> orders.Order:
    if out := [each for each in view.fighters if each.fate and each.name.casefold() == words.casefold()]:
        return orders.Personal(kind="rally", who=out[0].name)
    side, _, rest = words.partition(" ")
    entry = rest if side.casefold() in ("party", "foes") else words
    if not entry:
        raise InputError("Say who joins, like: join 2 thugs")
    return orders.Join(entry=entry, foe=side.casefold() != "party")


def _read_initiative(words: str, view: EncounterView) -> orders.Initiative:
    """Names, each with a score. One that several share, such as "thugs", is all of them."""
    scores: dict[str, str] = {}
    marks = _marks(view)
    if "," not in "".join(marks):
        words = " ".join(re.sub(r"[,;:=]", " ", words).split())
    while words:
        names, rest = phrases.meant(words, marks)
        if not re.match(r"-?\d", rest) and (group := re.match(r"(\D+) (\d.*)", words)):  # "thug 2 pip 9"
            several, extra = phrases.meant(group[1], marks)
            names, rest = (several, group[2]) if len(several) > 1 and not extra else (names, rest)
        if not names:
            raise phrases.who_is(words, marks)
        score, _, words = rest.partition(" ")
        if not score:
            raise InputError(f"Give {names[0]}'s initiative after their name, like: {names[0]} 15")
        scores |= dict.fromkeys(names, score)
    return orders.Initiative(scores=scores)


def _nothing_more(rest: str) -> None:
    if rest:
        raise InputError(f"{rest[:40]!r} is left over. Type ? to see how the line goes.")
