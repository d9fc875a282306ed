"""What a sweep varies, and the scenario that each combination makes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from yomi.core.dice import Dice
from yomi.core.dotted import merged, nested
from yomi.core.protocol import Scenario
from yomi.core.section import Data, Section
from yomi.core.text import listed
from yomi.design.values import MAX_CELLS, read_values
from yomi.errors import InputError, TooLargeError, blaming
from yomi.scenario import library
from yomi.scenario.inline import read_fighter

SIDES = ("a", "b")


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
        return self.key in SIDES

    def naming(self, index: int) -> str:
        return self.labels[index] if self.fighters else f"{self.key}={self.labels[index]}"


def read_axis(scenario: Scenario, key: str, values: str | Iterable[object]) -> Axis:
    key = _spelled(scenario, key)
    given = [values] if isinstance(values, str | PathLike) else values
    try:
        if key in SIDES:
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
    data = scenario.data() | {side: changes[side] for side in SIDES if side in changes}
    if any(side in changes for side in SIDES):
        data.pop("title", None)
    designing = scenario.ruleset.designing()
    extras = {key: value for key, value in changes.items() if designing.extra_key(key)}
    for key, value in (*settings.items(), *changes.items()):
        if key == "terrain" and isinstance(value, str):
            data |= scenario.fold({key: library.read_entry("terrain", value)})
        elif key not in extras and key not in SIDES:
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
