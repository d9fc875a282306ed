"""Fighters as an encounter lists them: a table of keys, a line, or a saved name, each with a count."""

import itertools
import re
import string
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from typing import Annotated, ClassVar

from pydantic import PlainValidator

from yomi.advice.character import MASTER, TEMPERAMENTS
from yomi.core.fields import Damage, Name, one_of, read_number, shown, whole
from yomi.core.section import Data, Section, merged
from yomi.errors import InputError, TooLargeError
from yomi.play.encounter.record import USUAL_SYSTEM, Member, roster
from yomi.play.naming import PLURALS, read_square
from yomi.scenario import library
from yomi.scenario.inline import read_fighter
from yomi.scenario.toml_text import MAX_LINE

MAX_FIGHTERS = 60

_COUNTED = re.compile(r"\s*(\d{1,6}) *[x×]? +(.+)", re.DOTALL)
_EXTRA = re.compile(
    r"\bweapon\D*+"  # Passed over, as it may be a sling shot.
    r"|,? (?P<key>(?:shot|init|initiative)(?=[ :=]+[-d]?\d)|temperament)"
    r"[ :=]+(?P<value>[^\s,]+(?: [-+] \d+)?)",
    re.IGNORECASE,
)


def read_initiative(value: object) -> int | float:
    return read_number(value, -20, 99)


class _Extras(Section):
    """What an encounter adds to a fighter's keys."""

    ALIASES: ClassVar[Mapping[str, str]] = {"init": "initiative"}

    count: Annotated[int, whole(1, MAX_FIGHTERS)] = 1
    shot: Damage | None = None
    temperament: Annotated[str, one_of(*TEMPERAMENTS)] | None = None
    initiative: Annotated[int | float, PlainValidator(read_initiative)] | None = None
    member: Name | None = None
    """The `Member.id` of one of a saved party, whose wounds they then share."""
    at: object = None
    holding: Name | None = None


def read_entry(
    entry: object,
    *,
    foe: bool,
    system: str = USUAL_SYSTEM,
    temperament: str = MASTER,
    known: Mapping[str, Member] | None = None,
) -> list[Member]:
    """They have neither marks nor numbers yet: see `enlisted`.

    `known` has fighters who can be named besides the saved ones, by their slugs, and comes before those.
    """
    rules, given = roster(system), Data()
    model = rules.fighter
    if isinstance(entry, str):
        given, line = _extras_in(entry)
        line = _singular(line, {*(known or ()), *library.entries("fighter")})
        if like := (known or {}).get(library.slug(line)):
            given, keys = {"shot": like.shot, "temperament": like.temperament} | given, like.keys
        else:
            keys = read_fighter(line, model, {})
    elif isinstance(entry, Mapping):
        given = {key: value for key, value in entry.items() if _Extras.spelling(key) in _Extras.annotations()}
        keys = model.fold({key: value for key, value in entry.items() if key not in given})
        saved = _singular(str(keys.get("name", "")), library.entries("fighter"))
        if model.missing(keys) and library.slug(saved) in library.entries("fighter"):
            keys = merged(model.fold(library.read_entry("fighter", saved)), merged(keys, {"name": None}))
    else:
        raise InputError(f'is {shown(entry)}. Write a name like "3 thugs", or a table of a fighter\'s keys.')
    if "shot" in model.annotations():  # In a scene it is their place in the order.
        given = {
            "initiative" if _Extras.spelling(k) == "shot" else k: v for k, v in given.items() if v is not None
        }
    if "holding" not in model.annotations():
        model.fold({key: each for key, each in given.items() if _Extras.spelling(key) == "holding"})
    extras, keys = _Extras.read(given), model.read(keys).data()
    if keys.pop("allies", None):
        raise InputError("has no place in an encounter. List them as fighters of their own.", key="allies")
    (hp, most), name = rules.health(keys), keys.get("name", "Foe" if foe else "Hero")
    member = Member(
        name=name[:190],
        foe=foe,
        id=None if foe else extras.member,
        system=system,
        keys=rules.with_health(keys, most),
        hp=hp,
        shot=None if extras.shot is None else str(extras.shot),
        temperament=extras.temperament or temperament,
        square=None if extras.at is None else read_square(str(extras.at).strip("[]"), "at"),
        initiative=extras.initiative,
        holds=extras.holding,
    )
    return [member, *[member.but(square=None, id=None, holds=None)] * (extras.count - 1)]


def disarmed(member: Member) -> Member:
    keys = roster(member.system).unarmed(member.keys)
    return member.but(keys=keys, stowed={key: each for key, each in member.keys.items() if key not in keys})


def _extras_in(line: str) -> tuple[Data, str]:
    """Those that a line gives, as in "3 thugs initiative 12", and what is left of it."""
    counted = _COUNTED.fullmatch(line)
    given, line = (Data(count=counted[1]), counted[2]) if counted else (Data(), line)

    def take(found: re.Match[str]) -> str:
        if not found["key"]:
            return found[0]
        given[found["key"]] = found["value"]
        return ""

    return given, _EXTRA.sub(take, line) if len(line) <= MAX_LINE else line


def enlisted(present: Collection[Member], new: Iterable[Member]) -> list[Member]:
    """`new`, each with a name and a mark of their own."""
    new = list(new)
    if (count := len(present) + len(new)) > MAX_FIGHTERS:
        raise TooLargeError(f"That makes {count} fighters, and the limit is {MAX_FIGHTERS}. Leave some out.")
    names, marks = {each.name.casefold() for each in present}, {each.mark for each in present}
    found = []
    for each in new:
        kind = each.name.casefold()
        several = sum(other.name.casefold() == kind for other in new) > 1 or f"{kind} 1" in names
        numbered = (f"{each.name} {n}" for n in itertools.count(2 if kind in names else 1))
        name = next(
            n for n in itertools.chain([] if several else [each.name], numbered) if n.casefold() not in names
        )
        mark = next(mark for mark in _marks_for(name) if mark not in marks)
        names.add(name.casefold())
        marks.add(mark)
        found.append(each.but(name=name, mark=mark))
    return found


def _marks_for(name: str) -> Iterator[str]:
    """Two characters: "T2" for Thug 2, and "Br" for Brakka."""
    letters = [each for each in name if each.isalnum() and each.isascii()] or ["X"]
    first, number = letters[0].upper(), name.rpartition(" ")[2]
    if number.isdecimal() and number.isascii():
        yield f"{first}{number}"[-2:]
    yield from (first + each for each in (*letters[1:], *string.ascii_letters, *string.digits))


def _singular(line: str, known: Container[str]) -> str:
    """`line`, with any plural of a known fighter's name at its start put right."""
    words = line.split()
    for length in range(min(len(words), 8), 0, -1):
        name = " ".join(words[:length]).rstrip(",")
        for plural, single in PLURALS:
            one = name[: len(name) - len(plural)] + single
            if name.casefold().endswith(plural) and library.slug(one) in known:
                return " ".join((one, *words[length:]))
    return line
