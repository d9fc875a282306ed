"""Which fighter, or which square, somebody means by what they typed."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from itertools import product

from anyascii import anyascii

from trainer.wording import listed
from yomi.core.melee import Square
from yomi.errors import InputError

Marks = Mapping[str, str]
"""Each fighter's name, with what stands for them on the map."""

PLURALS = (("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))
"""Endings, each with its singular."""
SQUARE = r"(\d{1,3}) ?[, ] ?(\d{1,3})"

_MOST_WORDS = 8
_MOST_LISTED = 12
_LATIN = re.compile("[\u00c0-\u024f\u1e00-\u1eff]+")


def meant(words: str, marks: Marks) -> tuple[list[str], str]:
    """Everybody whom `words` could start with, and the rest: "dire wolf 2", "d2", "wolf 2" or "wolves".

    A name may be typed without its accents, unless that is somebody else's.
    """
    typed = words.split()
    longest = min(len(typed), max(_MOST_WORDS, *(len(name.split()) for name in marks)))
    for fits, length, fold in product((_is, _has_mark, _holds), range(longest, 0, -1), (_caseless, _plain)):
        start = [fold(word) for word in typed[:length]]
        for said in (start, [*start[:-1], start[-1].removesuffix("'s")]):
            if fitting := [name for name in marks if fits(fold(name).split(), fold(marks[name]), said)]:
                return fitting[:1] if fits is _has_mark else fitting, " ".join(typed[length:])
    return [], words


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFKC", text.replace("’", "'")).casefold()


def _plain(text: str) -> str:
    """Only Latin letters lose their marks. In other scripts those tell words apart."""
    return _LATIN.sub(lambda letters: anyascii(letters[0]), _caseless(text))


def is_plural(word: str, names: Collection[str]) -> bool:
    """Whether a word that fits all of `names` does so as "wolves" does, and not as "wolf" or "wo"."""
    return not any(each.startswith(_plain(word)) for name in names for each in _plain(name).split())


def one_meant(words: str, marks: Marks) -> tuple[str, str]:
    fitting, rest = meant(words, marks)
    if len(fitting) != 1:
        raise who_is(words, fitting or marks, known=bool(fitting))
    return fitting[0], rest


def who_is(words: str, names: Collection[str], *, known: bool = False) -> InputError:
    asked = "Which one" if known else f"Who is {words.split()[0][:40]!r}" if words else "Who"
    return InputError(f"{asked}? Name {listed(list(names)[:_MOST_LISTED], 'or')}.")


def read_square(text: str, key: str = "square") -> Square:
    if not (found := re.fullmatch(SQUARE, text.strip())):
        problem = f"is {text[:40]!r}. Write row and column from the top left, like 3,4."
        raise InputError(problem, key=key)
    return int(found[1]) - 1, int(found[2]) - 1


def _is(name: list[str], mark: str, said: list[str]) -> bool:
    """The name's spaces may be left out."""
    return bool(re.fullmatch(" ?".join(map(re.escape, name)), " ".join(said)))


def _has_mark(name: list[str], mark: str, said: list[str]) -> bool:
    return [mark] == said


def _holds(name: list[str], mark: str, part: list[str]) -> bool:
    """Whether `part` is a run of the name's words. A number alone names nobody."""
    runs = (name[start : start + len(part)] for start in range(len(name) - len(part) + 1))
    return not part[0].isdecimal() and any(all(map(_stands_for, part, run)) for run in runs)


def _stands_for(typed: str, word: str) -> bool:
    singulars = (typed.removesuffix(many) + one for many, one in PLURALS if typed.endswith(many))
    return word in singulars or (not typed.isdecimal() and word.startswith(typed))
