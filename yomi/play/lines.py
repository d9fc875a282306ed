"""The short lines that a game master types at a table or in an encounter. Reading one carries nothing out."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from yomi.core.fields import read_word
from yomi.errors import InputError
from yomi.play import orders
from yomi.play.naming import SQUARE, Marks, is_plural, meant, one_meant, who_is
from yomi.play.orders import Command


@dataclass(frozen=True)
class Named:
    """What a line needs to know of a fighter."""

    name: str
    mark: str
    side: str
    numbers: Mapping[str, str]
    """What `set` can change of them."""
    against: str | None = None
    """Whom they are in a brawl with."""
    out: bool = False


@dataclass(frozen=True)
class Context:
    """What is on the screen, which gives a line its meaning."""

    fighters: Sequence[Named]
    choices: Collection[str]
    """The labels of the prompt's."""
    prompt: str
    """The prompt's kind."""
    secret: bool
    """Whether there are sealed moves."""
    knacks: Mapping[str, Mapping[str, str]] | None
    """As in a `Melee`. None if the fighters can only have their numbers changed."""
    keys: Collection[str] = ()
    """The dotted keys of a fight of two."""
    round: int | None = None
    """None if there are no turns, and 0 before the initiative."""
    turn: str | None = None

    @property
    def marks(self) -> Marks:
        return {each.name: each.mark for each in self.fighters}

    def has(self, features: str) -> bool:
        held = {
            "": True,
            "seals": self.secret,
            "brawls": self.knacks is not None,
            "turns": self.round is not None,
            "wounds": self.knacks is not None or self.round is not None,
            "shots": self.knacks is None and self.round is not None,
        }
        return all(held[each] for each in features.split(" "))

    def fighter(self, words: str) -> tuple[Named, str]:
        """Whom `words` start with, and the rest of them."""
        name, rest = one_meant(words, self.marks)
        return next(each for each in self.fighters if each.name == name), rest


class Ask(NamedTuple):
    """Whether an attack would be wise. Like `SaveStory`, it is no step."""

    shot: orders.Shoot


class SaveStory(NamedTuple):
    file: str


_HELP = (
    ("shots", "Enter, strike NAME", "take the first choice, or any by its words; `next` spends 3 shots"),
    ("turns brawls", "Enter, next", "go on to the next turn"),
    (
        "turns brawls",
        "attack NAME 7",
        "it hit, and ends the turn; list several: `7, 9`. In a brawl, `attack NAME` rolls",
    ),
    ("turns brawls", "challenge NAME", "start a brawl; put a name first to challenge or attack out of turn"),
    ("wounds", "hit NAME d8", "damage from outside; `heal NAME 5` gives some back"),
    (
        "turns",
        "hit A, B, C half 8d6",
        "one roll for several, or for all `thugs`; `half` after each who saves",
    ),
    ("brawls", "miss NAME d8", "an attack misses a brawler, and so hits the other"),
    ("brawls", "shoot NAME d8 60%", "the same, with the hit still to roll; or a bonus, +5"),
    ("brawls", "ask NAME d8 60%", "say whether that attack is wise, without making it"),
    ("brawls", "surprise NAME", "they are surprised, or `decline` a challenge"),
    ("brawls", "else bites, d6", "use the latest win for that; add `, to 3,4` or `, disarm`"),
    ("brawls", "wield NAME chair d6", "a new weapon"),
    ("brawls", "rage NAME", "or `regenerate NAME`: half damage until `calm NAME`"),
    ("brawls", "hide NAME", "their scores, so that they bluff, until `unhide NAME`"),
    ("brawls", "fall 2d6", "whoever is going over the edge takes that, and is out of the brawl"),
    ("brawls", "move NAME 3,4", "to a row and column"),
    ("brawls", "part NAME, on", "break up their brawl; carry on after a break-up"),
    ("", "set NAME KEY 5", "change numbers, or add with +3 or -3; `set NAME` lists them"),
    ("turns", "note NAME prone 2", "for 2 rounds, or until `note NAME none`"),
    ("turns brawls", "set NAME temp 5", "give temporary hit points"),
    ("turns", "join 2 thugs", "more foes; `join party NAME` adds a friend"),
    ("turns", "leave NAME", "they leave the fight, until `join NAME`"),
    ("seals", "npc MOVE, redraw", "choose the sealed move yourself, or draw it afresh"),
    ("", "dice real", "be asked for each roll; `dice auto` rolls them"),
    ("", "undo, u", "take back the last thing that you typed"),
    ("", "back", "take back one step: a die, or the character's choice"),
    ("turns", "save party NAME", "keep it, wounds and all, until `rest` heals it"),
    ("", "save story FILE", "write it as Markdown"),
)
"""Each line, after what a fight must have for it to make sense."""
_WHOLE_LINES = {
    "": {
        "undo": "undo",
        "u": "undo",
        "back": "back",
        "redraw": "redraw",
        "on": "carry-on",
        "carry on": "carry-on",
    },
    "turns": {
        "next": "next",
        "n": "next",
        "pass": "next",
        "accept": "accept",
        "decline": "decline",
        "rest": "rest",
    },
}
_BRAWL_VERBS = ("hit", "miss", "heal", "shoot", "ask", "decline", "surprise")
_REPLIES = {"y": "accept", "yes": "accept", "n": "decline", "no": "decline"}
_ACT = re.compile(
    r"(?:(?P<subject>.+?) )??(?P<verb>challenge|surprise|decline|attack|shoot|ask|miss|hit(?=s))(?:e?s)?\b ?"
    r"(?:(?P<how>into|at) )?(?P<rest>.*)",
    re.IGNORECASE,
)
_RESULT = re.compile(r"(?:(?:in the )?brawl)? *(?:(hit|miss)(?:s|es)?\b)? *(?:for )?(.*)", re.IGNORECASE)
_AMOUNT = re.compile(r"(\d*[dw]?\d+(?: ?[-+] ?\d*[dw]?\d+)*)(?: |$)", re.IGNORECASE)
_SAVES = ("half", "saves", "save", "saved")
_CHANCES = {"hit": "1", "miss": "0", "": ""}
_EFFECT = re.compile(
    rf"[,;] *(?:(?P<move>to|step) {SQUARE}|(?P<disarm>disarms?)|(?P<dice>[dw]?\d[^,;]*)) *$", re.IGNORECASE
)


def help_lines(context: Context) -> list[tuple[str, str]]:
    """What can be typed in this fight, and what it does."""
    key = _a_number(context.fighters[-1])
    return [(line.replace("KEY", key), does) for needs, line, does in _HELP if context.has(needs)]


def read_line(line: str, context: Context) -> Command | Ask | SaveStory:
    """A line that is none of `help_lines` answers the prompt.

    So does the whole name of a choice on offer, since a game may call a move `shoot` or `back`.
    """
    line = " ".join(line.encode(errors="replace").decode().split())
    if line.casefold() in map(str.casefold, context.choices):
        return orders.Respond(answer=line)
    found: Command | Ask | SaveStory | None = _whole_line(line, context) or _any_fight(line, context)
    if found is None and context.has("turns"):
        found = _muster(line, context)
    if found is None and context.has("brawls"):
        found = _act(line, context) or _brawling(line, context)
    elif found is None and context.has("wounds"):
        found = _brawling(line, context) if _verb(line)[0] in ("hit", "hurt", "heal") else None
    elif found is None and _verb(line)[0] in _BRAWL_VERBS and meant(_verb(line)[1], context.marks)[0]:
        raise InputError("That is for brawls only. In this fight, change the numbers instead.")
    if found is None and context.round == 0 and line:
        found = _initiative(re.sub(r"(?i)^init(iative)?\b ?", "", line), context)
    return found or orders.Respond(answer=line)


def _verb(line: str) -> tuple[str, str]:
    word, _, rest = line.partition(" ")
    return word.casefold(), rest


def _whole_line(line: str, context: Context) -> Command | None:
    known = {
        word: kind
        for needs, words in _WHOLE_LINES.items()
        if context.has(needs)
        for word, kind in words.items()
    }
    if context.has("turns") and "accept" in context.choices:
        known |= _REPLIES
    kind = known.get(line.casefold())
    return orders.Plain.model_validate({"kind": kind}) if kind else None


def _any_fight(line: str, context: Context) -> Command | SaveStory | None:
    verb, rest = _verb(line)
    key = verb.partition("=")[0]
    if verb == "set":
        return _change(rest, context)
    if key in context.keys and ("." in key or context.prompt != "choice"):
        return _change(line, context)
    if verb == "npc":
        return orders.Force(answer=rest)
    if verb == "dice":
        try:
            return orders.UseDice(real=read_word(rest, ("real", "auto")) == "real")
        except InputError:
            raise InputError("Type `dice real` or `dice auto`.") from None
    if verb == "save" and _verb(rest)[0] == "story":
        return SaveStory(_verb(rest)[1])
    return None


def _change(words: str, context: Context) -> Command:
    """From "a.shot 3 b.shot 4", or after a fighter's name, from "hp 3 str 18"."""
    is_key = _verb(words)[0].partition("=")[0] in context.keys
    if is_key or (context.keys and not meant(words, context.marks)[0]):
        if changes := _keyed_values(words, context.keys):
            return orders.Change(changes=changes)
        raise InputError(f"Give a key and its value, like: set {_example(context.fighters[-1])}")
    who, rest = context.fighter(words)
    if changes := _keyed_values(rest, who.numbers):
        return orders.Change(who=who.name, changes=changes)
    now = ", ".join(f"{key} {value}" for key, value in who.numbers.items() if value)
    raise InputError(f"Give a key and its value, like: set {_example(who)}. {who.name} has {now}.")


def _example(who: Named) -> str:
    return f"{who.name} {_a_number(who)} 5"


def _a_number(who: Named) -> str:
    return next((key for key, value in who.numbers.items() if value.isdecimal()), "KEY")


def _keyed_values(words: str, keys: Collection[str]) -> dict[str, str]:
    """From "str 18 weapon chair d6": a value may have spaces, so only `keys` start a pair.

    Empty if any has no value.
    """
    pairs: list[list[str]] = []
    for word in words.replace("=", " ").split():
        if not pairs or (word.casefold() in keys and len(pairs[-1]) > 1):
            pairs.append([])
        pairs[-1].append(word)
    return {key: " ".join(value) for key, *value in pairs} if pairs and len(pairs[-1]) > 1 else {}


def _brawling(line: str, context: Context) -> Command | None:
    """What is done to one fighter, or with a win."""
    (verb, words), knacks = _verb(line), context.knacks or {}
    if verb == "else":
        return _stunt(words)
    if verb in ("fall", "falls") and words:
        names, amount = meant(words, context.marks)
        named = context.fighter(words)[0].name if names and amount else None
        return orders.Decide(who=named, answer="takes damage", damage=amount if named else words)
    if verb not in ("hit", "hurt", "heal", "move", "wield", "part", *knacks) or _answers(line, context):
        return None
    if verb in ("hit", "hurt") and context.has("turns") and (blast := _blast(words, context)):
        return blast
    who, rest = context.fighter(words)
    if verb in ("hit", "hurt", "heal"):
        if not rest:
            raise InputError(f"Say how much, like: {verb} {who.name} 7")
        kind = "heal" if verb == "heal" else "hurt"
        return orders.Wound.model_validate(
            {"kind": kind, "who": who.name, "amount": rest.removeprefix("for ")}
        )
    if verb == "move":
        return orders.Move(who=who.name, square=rest)
    if verb == "wield":
        return orders.Change(who=who.name, changes={"weapon": rest or "chair"})
    _nothing_more(rest)
    if verb == "part":
        return orders.Personal(kind="part", who=who.name)
    return orders.Change(who=who.name, changes=dict(knacks[verb]))


def _blast(words: str, context: Context) -> Command | None:
    """From "thugs, odo half 8d6" or "thugs 28, half odo". None if it is for one fighter, and in full."""
    if "," not in "".join(context.marks):
        words = " ".join(words.replace(",", " ").split())
    whom, halved, latest = list[str](), list[str](), list[str]()
    amount, saving, plural = "", False, False
    while words:
        word, rest = _verb(words)
        if not amount and (dice := _AMOUNT.match(words)):
            amount, latest, words = dice[1], [], words[dice.end() :]
        elif word in _SAVES:
            halved, saving, latest, words = halved + latest, not latest, [], rest
        elif word in ("and", "for"):
            words = rest
        elif (saving or not amount) and (group := _all_of_a_kind(words, context)):
            (latest, words), plural = group, True
            (halved if saving else whom).extend(latest)
        elif (saving or not amount) and meant(words, context.marks)[0]:
            who, words = context.fighter(words)
            (halved if saving else whom).extend(latest := [who.name])
        else:
            break
    if len(whom) < 2 and not (halved or plural):
        return None
    if words:
        raise who_is(words, context.marks)
    if not amount:
        raise InputError(f"Say how much, like: hit {', '.join((whom or halved)[:2])} 8d6")
    return orders.Blast(amount=amount, whom=tuple(whom), halved=tuple(halved))


def _all_of_a_kind(words: str, context: Context) -> tuple[list[str], str] | None:
    """Those still in the fight whom a plural at the start stands for, and the rest of `words`."""
    start = re.split(r" (?=\d)", words, maxsplit=1)[0]
    names, rest = meant(start, context.marks)
    said = start.removesuffix(rest).strip()
    if len(names) < 2 or not is_plural(said.split()[-1], names):
        return None
    return [each.name for each in context.fighters if each.name in names and not each.out], words[
        len(said) :
    ].strip()


def _answers(line: str, context: Context) -> bool:
    """Whether it is the "hit" or "miss" that a roll is asked for in."""
    return context.prompt == "roll" and " " not in line


def _stunt(words: str) -> Command:
    if not words:
        raise InputError("Say what the winner does, like: else hurls a stool, d6, to 3,4, disarm")
    damage, square, own_move, disarms = "", "", False, False
    while found := _EFFECT.search(words):
        words = words[: found.start()]
        if found["move"]:
            square, own_move = f"{found[2]},{found[3]}", found["move"].casefold() == "step"
        elif found["dice"]:
            damage = f"{found['dice']}+{damage}" if damage else found["dice"]
        disarms |= bool(found["disarm"])
    return orders.Improvise(words=words, damage=damage, square=square, own_move=own_move, disarms=disarms)


def _act(line: str, context: Context) -> Command | Ask | None:
    """A challenge or an attack. Where there are turns, it is by whoever's it is, unless somebody is named."""
    if not (found := _ACT.fullmatch(line)) or _answers(line, context):
        return None
    subject, verb, words = found["subject"] or context.turn, found["verb"].casefold(), found["rest"]
    by = None
    if subject is not None:
        names, extra = meant(subject, context.marks)
        if extra or not names:
            return None
        by = context.fighter(subject)[0]
    elif context.has("turns"):
        raise InputError("The fight is over." if context.round else "Set the initiative first.")
    if verb not in ("challenge", "surprise", "decline"):
        how = (found["how"] or "").casefold()
        if (
            by
            and context.has("turns")
            and verb != "ask"
            and "," in words
            and "," not in "".join(context.marks)
        ):
            return _attacks(by, verb, words, context, how)
        attack = _attack(by if context.has("turns") else None, verb, words, context, how)
        if verb != "ask":
            return attack
        if not isinstance(attack, orders.Shoot):
            raise InputError("That is no attack into a brawl, so a miss hurts nobody.")
        return Ask(attack)
    if verb == "decline" and "decline" in context.choices:
        return orders.Plain(kind="decline")
    whom, rest = context.fighter(words)
    _nothing_more(rest)
    challenger = by.name if by else whom.against or ""
    return orders.Challenge(by=challenger, whom=whom.name, surprise=verb != "challenge")


def _attacks(by: Named, verb: str, words: str, context: Context, how: str) -> Command:
    """From "thug 1 7, 9, thug 2 4": where nobody is named, it is the same target again."""
    each, target = list[orders.Shoot | orders.Wound](), ""
    for part in filter(None, map(str.strip, words.split(","))):
        if not _AMOUNT.match(part) and meant(part, context.marks)[0]:
            target = context.fighter(part)[0].name
        else:
            part = f"{target} {part}".strip()
        each.append(_attack(by, verb, part, context, how))
    if not 0 < len(each) <= orders.MOST_ATTACKS:
        raise InputError(f"List from 1 to {orders.MOST_ATTACKS} attacks, like: attack NAME 7, 9")
    return orders.Attacks(each=tuple(each))


def _attack(
    by: Named | None, verb: str, words: str, context: Context, how: str
) -> orders.Shoot | orders.Wound:
    """Whoever is named is the target, unless `how` is "into" a friend's brawl.

    To attack a friend it must be "at", since more often the turn has moved on unnoticed.
    """
    targets = [each for each in context.fighters if by and each.against and each.side != by.side]
    if len(targets) == 1 and re.match(r"(?i)(hit|miss)(e?s)?\b|$", words):
        words = f"{targets[0].name} {words}"
    whom, rest = context.fighter(words)
    if by and how == "into" and by.side == whom.side and whom.against:
        whom = context.fighter(whom.against)[0]
    if by and (by is whom or (by.side == whom.side and how != "at")):
        other = "" if by is whom else f" To turn on a friend: {by.name} attacks at {words}"
        mend = "If it is somebody else who attacks, put their name first."
        raise InputError(f"That would be {by.name} attacking {whom.name}. {mend}{other}")
    given = _RESULT.fullmatch(rest)
    assert given is not None
    result, damage = verb if verb in _CHANCES else (given[1] or "").casefold(), given[2]
    if by and (whom.against is None or verb == "hit"):
        if result == "miss" or not damage:
            raise InputError(f"Roll it as usual. If it hits, type: attack {whom.name} DAMAGE. If not, Enter.")
        return orders.Wound(kind="hurt", who=whom.name, amount=damage, by=by.name, ends_turn=True)
    hit = _CHANCES[result]
    if verb in ("shoot", "ask") and (aimed := re.fullmatch(r"(.*[^-+ ]) (\S+)", damage)) and not hit:
        damage, hit = aimed.groups()
    elif verb != "ask" and damage.isdecimal():
        hit = hit or "1"
    return orders.Shoot(by=by.name if by else None, at=whom.name, hit=hit, damage=damage)


def _muster(line: str, context: Context) -> Command | None:
    """Who takes part, and what is noted of them."""
    verb, words = _verb(line)
    if verb == "note":
        who, rest = context.fighter(words)
        if not rest:
            raise InputError(f"Say what to note, like: note {who.name} prone 2")
        return orders.Change(
            who=who.name, changes={"note": rest if rest.casefold() == "none" else f"+{rest}"}
        )
    if verb == "leave" and (words or context.prompt != "choice" or "next turn" in context.choices):
        who, rest = context.fighter(words)
        _nothing_more(rest)
        return orders.Personal(kind="leave", who=who.name)
    if verb in ("save", "replace") and _verb(words)[0] == "party":
        return orders.SaveParty(name=_verb(words)[1], replace=verb == "replace")
    if verb == "save":
        raise InputError("Every step is saved already. You can `save party NAME` or `save story FILE`.")
    if verb != "join":
        return None
    if out := [each for each in context.fighters if each.out and each.name.casefold() == words.casefold()]:
        return orders.Personal(kind="rally", who=out[0].name)
    side, rest = _verb(words)
    entry = rest if side in ("party", "foes") else words
    if not entry:
        raise InputError("Say who joins, like: join 2 thugs")
    return orders.Join(entry=entry, foe=side != "party")


def _initiative(words: str, context: Context) -> Command:
    """Names, each with a score. One that several share, such as "thugs", is all of them."""
    scores, marks = dict[str, str](), context.marks
    if "," not in "".join(marks):
        words = " ".join(re.sub(r"[;:=]|(?<!\d),|,(?!\d)", " ", words).split())
    while words:
        names, rest = meant(words, marks)
        if not re.match(r"-?\d", rest) and (group := re.match(r"(\D+) (\d.*)", words)):  # "thug 2 pip 9"
            several, extra = meant(group[1], marks)
            names, rest = (several, group[2]) if len(several) > 1 and not extra else (names, rest)
        if not names:
            raise who_is(words, marks)
        score, _, words = rest.partition(" ")
        if not score:
            raise InputError(f"Give {names[0]}'s initiative after their name, like: {names[0]} 15")
        scores |= dict.fromkeys(names, score)
    return orders.Initiative(scores=scores)


def _nothing_more(rest: str) -> None:
    if rest:
        raise InputError(f"{rest[:40]!r} is left over. Type ? to see how the line goes.")
