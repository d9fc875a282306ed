"""The parts of a typed line that read the same at a table and in an encounter."""

import re
from collections.abc import Collection, Mapping

from yomi.core.fields import read_word
from yomi.core.melee import Square
from yomi.core.text import listed
from yomi.errors import InputError

Marks = Mapping[str, str]
"""Each fighter's name, with what stands for them on the map."""

PLURALS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))
"""Endings, each with its singular."""
SQUARE = r"(\d{1,3}) ?[, ] ?(\d{1,3})"
UNDO_HELP = ("undo, u", "take back the last thing that you typed")
IMPROVISING_HELP = (
    ("else bites, d6", "use the latest win for that; add `, to 3,4` or `, disarm`"),
    ("wield NAME chair d6", "a new weapon; `rage NAME` or `regenerate NAME` halves damage until `calm NAME`"),
)
DICE_HELP = ("dice real", "be asked for each roll; `dice auto` rolls them")

_MOST_WORDS = 8
_MOST_LISTED = 12


def meant(words: str, marks: Marks) -> tuple[list[str], str]:
    """Everybody whom `words` could start with, and the rest: "dire wolf 2", "d2", "wolf 2" or "wolves"."""
    whole = sorted(marks, key=len, reverse=True)
    for name, written in (*zip(whole, whole, strict=True), *marks.items()):
        pattern = " ?".join(map(re.escape, written.split()))
        if found := re.match(rf"{pattern}(?:['’]s)?(?: |$)", words, re.IGNORECASE):
            return [name], words[found.end() :]
    typed = words.split()
    for length in range(min(len(typed), _MOST_WORDS), 0, -1):
        part = [re.sub(r"['’]s$", "", each.casefold()) for each in typed[:length]]
        if fitting := [name for name in marks if _holds(name.casefold().split(), part)]:
            return fitting, " ".join(typed[length:])
    return [], words


def one_meant(words: str, marks: Marks) -> tuple[str, str]:
    fitting, rest = meant(words, marks)
    if len(fitting) != 1:
        raise who_is(words, fitting or marks, known=bool(fitting))
    return fitting[0], rest


def who_is(words: str, names: Collection[str], *, known: bool = False) -> InputError:
    asked = "Which one" if known else f"Who is {words.split()[0][:40]!r}" if words else "Who"
    return InputError(f"{asked}? Name {listed(list(names)[:_MOST_LISTED], 'or')}.")


def keyed_values(words: str, keys: Collection[str]) -> dict[str, str]:
    """From "str 18 weapon chair d6": a value may have spaces, so only `keys` start a pair.

    Empty if any has no value.
    """
    pairs: list[list[str]] = []
    for word in words.replace("=", " ").split():
        if not pairs or (word.casefold() in keys and len(pairs[-1]) > 1):
            pairs.append([])
        pairs[-1].append(word)
    return {key: " ".join(value) for key, *value in pairs} if pairs and len(pairs[-1]) > 1 else {}


def read_square(text: str, key: str = "square") -> Square:
    if not (found := re.fullmatch(SQUARE, text.strip())):
        problem = f"is {text[:40]!r}. Write row and column from the top left, like 3,4."
        raise InputError(problem, key=key)
    return int(found[1]) - 1, int(found[2]) - 1


def wants_real_dice(word: str) -> bool:
    try:
        return read_word(word, ("real", "auto")) == "real"
    except InputError:
        raise InputError("Type `dice real` or `dice auto`.") from None


def _holds(name: list[str], part: list[str]) -> bool:
    """Whether `part` is a run of the name's words. A number alone names nobody."""
    runs = (name[start : start + len(part)] for start in range(len(name) - len(part) + 1))
    return not part[0].isdecimal() and any(all(map(_stands_for, part, run)) for run in runs)


def _stands_for(typed: str, word: str) -> bool:
    singulars = (typed.removesuffix(many) + one for many, one in PLURALS if typed.endswith(many))
    return word in singulars or (not typed.isdecimal() and word.startswith(typed))
