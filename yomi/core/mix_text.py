"""Read a mix as a person would write it, or as yomi prints it: "punch 60%, dodge 30%, grab 10%"."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from solver import GameError
from solver.matrix.payoffs import Mix, read_number
from trainer.wording import listed, percents
from yomi.core.d20 import FACES
from yomi.core.spreadsheet import plain_number
from yomi.core.text import closest
from yomi.errors import InputError

_MAX_LENGTH = 5000
_ROUNDING = Fraction(1, 200)
"""How far each share may be rounded. Together they may miss the whole by this much each, or by 2%."""
_NUMBER = r"(?:[-−+]?\.?\d[\d.,/]*(?:[-–]\d+)?(?: ?%)?)"
_NAME_FIRST = re.compile(rf"(?P<name>.*?[^ :=])[ :=]+(?P<share>{_NUMBER})")
_SHARE_FIRST = re.compile(rf"(?P<share>{_NUMBER})[ :=]+(?P<name>.+)")
_SEPARATOR = re.compile(r";|(?<!\d),|,(?!\d)| and ")
_FACES = re.compile(r"(\d{1,2})(?:[-–](\d{1,2}))?")
_EVEN = ("uniform", "even", "random", "randomly", "at random", "evenly")
_SHARE_WORDS = {"always": "100%", "only": "100%", "never": "0%", "half": "50%", "a third": "1/3"}
_SHARE_WORDS |= {"two thirds": "2/3", "a quarter": "25%", "three quarters": "75%"}
_PHRASES = (
    (r"(?<=\0)(?: *[█·#.]{10,})(.*?%) +(?:\d+(?:[-–]\d+)?|-)(?= |$)", r"\1"),
    (r"^[^\0]{0,80}?\b(?:plays|should(?: mix)?|d20:)|(?<=%) d20:.*|\.$", ""),
    (r"[()~]|\b(?:of )?the time\b|\b(?:on|about)(?= \d)| \+ ", " "),
    (r"< ?1 ?%", "0.25%"),
    (r"> ?99 ?%", "99.75%"),
    (r"(\d) (?:times? )?(?:in|out of) (\d)", r"\1/\2"),
    (r" ?per ?cent\b", "%"),
    *((rf"\b{words}\b", share) for words, share in _SHARE_WORDS.items()),
)
"""From a sentence or a row of bars to bare shares. The faces after a percentage only repeat it."""


def write_mix(actions: Sequence[str], mix: Iterable[float]) -> str:
    """The actions that are played: "punch 60%, grab 40%", or "always punch"."""
    mix = list(mix)
    used = [
        (action, shown) for action, share, shown in zip(actions, mix, percents(mix), strict=True) if share
    ]
    return ", ".join(f"{action} {shown}" for action, shown in used) if used[1:] else f"always {used[0][0]}"


def read_exact_mix(text: str, actions: Sequence[str], source: str = "") -> Mix:
    """Each action's share. `source` names the option or field for errors.

    Shares may be percentages, fractions, counts or the faces of a d20, before or after their action, or
    alone in the order of `actions`. Names alone are played evenly. An action left out is never played,
    unless all that are named are never played.
    """
    try:
        written = _written_shares(" ".join(text.split()), actions)
        if re.search(r"\bnever\b", text, re.IGNORECASE) and set(written.values()) == {_SHARE_WORDS["never"]}:
            written = {i: "" for i in range(len(actions)) if i not in written} or written
        weights = dict(zip(written, _weights(list(written.values())), strict=True))
    except GameError as error:
        raise InputError(str(error), source) from None
    total = sum(weights.values())
    return tuple(weights.get(i, Fraction(0)) / total for i in range(len(actions)))


def _written_shares(text: str, actions: Sequence[str]) -> dict[int, str]:
    """The index of each action that is mentioned, with its share as written or "" if it has none."""
    if not text.strip(",; ") or len(text) > _MAX_LENGTH:
        example = f"{actions[0]} 60, {actions[-1]} 40" if len(actions) > 1 else actions[0]
        raise GameError(f'is {"too long" if text.strip(",; ") else "empty"}. Write a mix like "{example}".')
    if (only := _find(text, actions)) is not None:
        return {only: ""}
    if text.casefold() in _EVEN:
        return dict.fromkeys(range(len(actions)), "")
    if numbers := _bare_numbers(text, actions):
        return dict(enumerate(numbers))
    written: dict[int, str] = {}
    for part in _parts(_without_phrases(text, actions), actions):
        action, share = _read_part(part, actions)
        if action in written:
            raise GameError(f"names {actions[action]} twice. Give each action one share.")
        written[action] = share
    return written or _written_shares("", actions)


def _without_phrases(text: str, actions: Sequence[str]) -> str:
    """Each action is set aside meanwhile, since its name may hold anything, and comes back uninflected."""
    forms = {form.casefold(): action for action in actions for form in _inflected(action)}
    forms |= {action.casefold(): action for action in actions}
    names = "|".join(re.escape(form) for form in sorted(forms, key=len, reverse=True) if not form.isdigit())
    found: list[str] = []

    def set_aside(name: re.Match[str]) -> str:
        found.append(name[0] if name[0] in actions else forms.get(name[0].casefold(), name[0]))
        return "\0"

    text = re.sub(
        rf"(?<!\w)(?:{names or '(?!)'})(?!\w)", set_aside, text.replace("\0", ""), flags=re.IGNORECASE
    )
    for phrase, plain in _PHRASES:
        text = re.sub(phrase, plain, text, flags=re.IGNORECASE)
    kept = iter(found)
    return " ".join(re.sub("\0", lambda _: next(kept), text).split())


def _inflected(action: str) -> list[str]:
    """As in "punches 50" and "always dodging". A name that is a number is printed after its player's word."""
    if action.isdigit():
        return [f"row {action}", f"column {action}"]
    verb, space, rest = action.replace("_", " ").partition(" ")
    stem = verb.removesuffix("e")
    verbs = verb, f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{stem}ing", f"{verb}{verb[-1:]}ing"
    return [form + space + rest for form in verbs]


def _bare_numbers(text: str, actions: Sequence[str]) -> list[str]:
    """The shares of a mix that has no names; none if it is not of that kind."""
    if not re.fullmatch(r"[-−+\d.,/%;: ]+", text):
        return []
    for separator in ("[; ]+", "[,;: ]+", "/"):
        numbers = [number.strip(",") for number in re.split(separator, text.replace(" %", "%")) if number]
        if len(numbers) == len(actions):
            return numbers
    if any(action.isdigit() for action in actions):
        return []
    raise GameError(f"needs {len(actions)} numbers, for {listed(actions)}. Or name each action.")


def _parts(text: str, actions: Sequence[str]) -> list[str]:
    """One piece of text for each action, even if nothing but spaces comes between them."""
    names = "|".join(map(re.escape, sorted(actions, key=len, reverse=True)))
    for pair in (rf"(?:{names})[ :=]+{_NUMBER}(?<!,)", rf"{_NUMBER}[ :=]+(?:{names})"):
        found = re.findall(pair, text, re.IGNORECASE)
        if not re.sub(r"\band\b|[,; ]", "", re.sub(pair, " ", text, flags=re.IGNORECASE)):
            return found
    return [part.strip() for part in _SEPARATOR.split(text) if part.strip()]


def _read_part(part: str, actions: Sequence[str]) -> tuple[int, str]:
    readings = [
        (found["name"], found["share"])
        for form in (_NAME_FIRST, _SHARE_FIRST)
        if (found := form.fullmatch(part))
    ]
    for name, share in [(part, ""), *readings]:
        if (action := _find(name, actions)) is not None:
            return action, share
    name = readings[0][0] if readings else part
    guess = closest(name, [action.casefold() for action in actions])
    hint = f"Did you mean {guess!r}? " if guess else ""
    raise GameError(f"{name[:40]!r} is not an action here. {hint}Choose from {listed(actions)}.")


def _find(name: str, actions: Sequence[str]) -> int | None:
    if name in actions:
        return actions.index(name)
    folded = [" ".join(action.casefold().split()) for action in actions]
    return folded.index(name.casefold()) if name.casefold() in folded else None


def _weights(shares: list[str]) -> list[Fraction]:
    if not any(shares):
        return [Fraction(1)] * len(shares)
    if not all(shares):
        raise GameError("gives a share to some actions only. Give one to each action that you name.")
    if any(re.search(r"\d[-–]", share) for share in shares):
        return _face_counts(shares)
    numbers = [read_number(plain_number(share.rstrip("% "))) for share in shares]
    if min(numbers) < 0 or not any(numbers):
        raise GameError("has a negative share, or none above zero. Write how often each action is played.")
    marks = [share.endswith("%") for share in shares]
    if not any(marks) and len(numbers) > 1 and all(share.isdigit() for share in shares):
        return numbers
    in_hundreds = sum(numbers) > 2
    chances = [
        number / 100 if marked or (in_hundreds and (number >= 1 or not any(marks))) else number
        for number, marked in zip(numbers, marks, strict=True)
    ]
    if abs(sum(chances, Fraction(0)) - 1) > _ROUNDING * max(len(chances), 4):
        total = round(sum(chances) * 100)
        raise GameError(f"adds up to {total}%. Give shares that make 100%, naming every action played.")
    return chances


def _face_counts(shares: list[str]) -> list[Fraction]:
    """The shares of a d20 table: "1-12 punch, 13-20 grab"."""
    found = [_FACES.fullmatch(share) for share in shares]
    faces = [range(int(band[1]), int(band[2] or band[1]) + 1) if band else range(1) for band in found]
    if sorted(face for band in faces for face in band) != list(range(1, FACES + 1)):
        raise GameError(f"is not a d20 table. Give each face from 1 to {FACES} to one action.")
    return [Fraction(len(band)) for band in faces]
