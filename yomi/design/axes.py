"""What a sweep varies: its keys, their values as written, and the scenario that each combination makes."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from trainer.wording import listed
from yomi.core.dice import Dice
from yomi.core.protocol import Scenario
from yomi.core.section import Data, Section, merged, nested
from yomi.errors import InputError, TooLargeError, blaming
from yomi.scenario import library
from yomi.scenario.inline import read_fighter, read_setting

_SIDES = ("a", "b")

MAX_CELLS = 10_000

_MAX_LENGTH = 100_000
_USUAL_SIDES = (2, 3, 4, 6, 8, 10, 12, 20)
_NUMBER = re.compile(r"([-+]?(?:\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9})) ?(%|ft|m|)", re.ASCII)
_RANGE = re.compile(r"([^.:]{0,40}(?:\.\d[^.:]{0,40})?)\.{2,3}([^:]{0,40})(?::(.{0,40}))?")
_FORMS = "Write a range like 8..18, 0.1..0.5:0.2 or d4..d12, or a list like 8,12,16."


@dataclass(frozen=True)
class Axis:
    """A key and its values. The keys `a` and `b` take whole fighters."""

    key: str
    labels: tuple[str, ...]
    values: tuple[Any, ...]
    notes: tuple[str, ...] = ()
    """What could not be read from a roster, or had to be assumed."""

    @property
    def fighters(self) -> bool:
        return self.key in _SIDES

    def naming(self, index: int) -> str:
        return self.labels[index] if self.fighters else f"{self.key}={self.labels[index]}"


def read_axis(scenario: Scenario, key: str, values: str | Iterable[object]) -> Axis:
    key = _spelled(scenario, key)
    given = [values] if isinstance(values, str | PathLike) else values
    try:
        if key in _SIDES:
            axis = _roster(scenario, key, given)
        else:
            pairs = read_values(values) if isinstance(values, str) else _labelled(given)
            axis = Axis(key, tuple(label for label, _ in pairs), tuple(value for _, value in pairs))
    except InputError as error:
        raise type(error)(error.problem, error.source, error.place, error.key or key) from None
    if not axis.labels:
        raise InputError(" ".join(("has no values to try.", *axis.notes[:3])), key=key)
    return axis


def variant(scenario: Scenario, changes: Mapping[str, Any], settings: Mapping[str, object]) -> Scenario:
    """`scenario` with fighters replaced, then `settings` made, then the other `changes`."""
    data = scenario.data() | {side: changes[side] for side in _SIDES if side in changes}
    if any(side in changes for side in _SIDES):
        data.pop("title", None)
    designing = scenario.ruleset.designing()
    extras = {key: value for key, value in changes.items() if designing.extra_key(key)}
    for key, value in (*settings.items(), *changes.items()):
        if key == "terrain" and isinstance(value, str):
            data |= scenario.fold({key: library.read_entry("terrain", value)})
        elif key not in extras and key not in _SIDES:
            data = merged(data, scenario.fold(nested(key, value)))
    changed = scenario.read(data)
    return designing.with_extras(changed, extras) if extras else changed


def _spelled(scenario: Scenario, key: str) -> str:
    """The usual spelling of a key that this scenario takes."""
    if extra := scenario.ruleset.designing().extra_key(key):
        return extra
    written: dict[str, str] = {}
    scenario.fold(nested(key, None), written=written)
    usual = list(written)[-1]
    if usual == "system":
        raise InputError("cannot be varied, as the rule sets have different keys. Sweep each.", key=usual)
    return ".".join((usual, *key.split(".")[usual.count(".") + 1 :]))


def _labelled(values: Iterable[object]) -> list[tuple[str, object]]:
    pairs: list[tuple[str, object]] = []
    for given in values:
        value = given.item() if isinstance(given, np.generic) else given
        value = str(value) if isinstance(value, Dice) else value
        label = f"{value:.10g}" if isinstance(value, float) else str(value)
        pairs.append((label.lower() if value is None or isinstance(value, bool) else label, value))
        if len(pairs) > MAX_CELLS:
            raise TooLargeError(f"has more than {MAX_CELLS:,} values. Try fewer.")
    return pairs


def _roster(scenario: Scenario, side: str, entries: Iterable[object]) -> Axis:
    """Text is a name or a one-line fighter, and only a path object is opened as a file."""
    model: type[Section] = scenario.annotations()[side]
    fighters: list[Data] = []
    notes: list[str] = []
    for entry in entries:
        if isinstance(entry, PathLike):
            fighters += _imported(model, Path(entry), notes)
        elif isinstance(entry, Section):
            fighters.append(entry.data())
        else:
            keys = (
                entry
                if isinstance(entry, Mapping)
                else read_fighter(str(entry), model, scenario.data()[side])
            )
            with blaming(str(entry)[:60]):
                fighters.append(model.read(keys).data())
    names = [str(fighter.get("name", side.upper())) for fighter in fighters]
    return Axis(side, _told_apart(names), tuple(fighters), tuple(notes))


def _imported(model: type[Section], path: Path, notes: list[str]) -> list[Data]:
    from yomi.importers.read import import_file

    imported = import_file(path)
    if any(type(each.fighter) is not model for each in imported.fighters):
        raise InputError("has fighters for another rule set. Write each fighter on a line.", str(path))
    notes += [f"Could not read from {path}: {entry}" for entry in imported.unread]
    if doubtful := [each.fighter.name or "" for each in imported.fighters if each.doubtful]:
        notes.append(f"Check {listed(doubtful[:8])} in {path} against the source.")
    if guessed := sum(bool(each.assumed) for each in imported.fighters):
        notes.append(f"Something was assumed for {guessed} in {path}; `yomi import` shows what.")
    return [each.fighter.data() for each in imported.fighters]


def _told_apart(names: Sequence[str]) -> tuple[str, ...]:
    seen: dict[str, int] = {}
    labels = []
    for name in names:
        seen[name] = seen.get(name, 0) + 1
        labels.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return tuple(labels)


# The values that a sweep gives a key: `8..18`, `5%..20%:5%`, `d4..d12`, `small,large`.


def read_values(text: str) -> list[tuple[str, object]]:
    """Each value's label, and the value as `Scenario.changed` takes it. `none` unsets the key."""
    if len(text) > _MAX_LENGTH:
        raise TooLargeError(f"is longer than {_MAX_LENGTH:,} characters. Write a range, like 8..18.")
    labels: list[str] = []
    for part in _parts(text):
        labels += _expanded(part)
        if len(labels) > MAX_CELLS:
            raise _too_many()
    return [(each, None if each.casefold() == "none" else read_setting(f"x={each}")[1]) for each in labels]


def _parts(text: str) -> list[str]:
    """Split at commas, or at semicolons if there are any, but not inside quotes or brackets."""
    pieces = re.findall(r"""\"[^"]*"|.""", text, re.DOTALL)
    separator = ";" if ";" in pieces else ","
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in pieces:
        depth += (piece in ("[", "{")) - (piece in ("]", "}"))
        if piece == separator and depth <= 0:
            parts.append([])
        else:
            parts[-1].append(piece)
    return [joined for part in parts if (joined := "".join(part).strip())]


def _expanded(part: str) -> list[str]:
    if part.startswith(("[", "{", '"', "'")):
        return [part]
    text = unicodedata.normalize("NFKC", part).replace("−", "-").replace("–", "-")
    if dashed := re.fullmatch(r"(\d{1,9}) ?- ?(\d{1,9})", text):
        raise InputError(f"{part!r} is unclear. For a range, write {dashed[1]}..{dashed[2]}.")
    if ".." not in text:
        return [part]
    found = _RANGE.fullmatch(text)
    first, last, step = (each.strip() for each in found.groups("")) if found else ("", "", "")
    ends = _NUMBER.fullmatch(first), _NUMBER.fullmatch(last)
    if ends[0] and ends[1]:
        return _numbers(ends[0], ends[1], step)
    if first and last and not step and (dice := _dice(first, last)):
        return dice
    raise InputError(f"{part[:40]!r} is not a range. {_FORMS}")


def _numbers(first: re.Match[str], last: re.Match[str], step: str) -> list[str]:
    """With no step given, it is one in the last decimal place written."""
    given = _NUMBER.fullmatch(step)
    units = {found[2] for found in (first, last, given) if found and found[2]}
    if len(units) > 1:
        raise InputError(f"mixes {' and '.join(sorted(units))} in one range. Use one unit.")
    start, stop = _decimal(first), _decimal(last)
    if step and not (given and _decimal(given)):
        raise InputError(f"has a step of {step!r}. Write a number above 0 after the colon, like 8..18:2.")
    places = min(int(end.as_tuple().exponent) for end in (start, stop))
    stride = (_decimal(given) if given else Decimal(1).scaleb(places)).copy_sign(stop - start)
    count = int((stop - start) / stride) + 1
    if count > MAX_CELLS:
        raise _too_many()
    return [f"{(start + i * stride).normalize() + 0:f}{''.join(units)}" for i in range(count)]


def _decimal(found: re.Match[str]) -> Decimal:
    return Decimal(found[1].replace(",", "."))


def _dice(first: str, last: str) -> list[str]:
    """From one roll to another that differs in just one of the count, the sides and the bonus."""
    try:
        ends = Dice.parse(first), Dice.parse(last)
    except InputError:
        return []
    if any(len(end.groups) != 1 for end in ends):
        return []
    (count, sides, bonus), to = ((*end.groups[0], end.bonus) for end in ends)
    if (count != to[0]) + (sides != to[1]) + (bonus != to[2]) > 1:
        raise InputError(
            f"changes more than one thing from {first} to {last}. "
            "Write d4..d12, d6..4d6 or d6..d6+4, or list the dice."
        )
    return [
        str(Dice(((n, s),), b))
        for n in _between(count, to[0])
        for s in _between(sides, to[1])
        if s in (sides, to[1], *_USUAL_SIDES)
        for b in _between(bonus, to[2])
    ]


def _between(first: int, last: int) -> range:
    step = 1 if last >= first else -1
    return range(first, last + step, step)


def _too_many() -> TooLargeError:
    return TooLargeError(f"has more than {MAX_CELLS:,} values. Take longer steps, like 10..500:10.")
