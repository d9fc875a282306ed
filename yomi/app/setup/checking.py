"""Check a draft as it is typed: every mistake, what each blank means, and what is folded and in force."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from yomi.app.setup.drafts import model_of, parts_of, read, value_at, with_key
from yomi.app.setup.layout import SIDES, Field, Usual, as_typed, layout
from yomi.app.setup.wording import Fault, Wording
from yomi.core.protocol import Scenario, ruleset
from yomi.core.section import Data, Section
from yomi.core.text import listed
from yomi.errors import InputError

_OTHER = {"a": "b", "b": "a"}
_MOST_ROUNDS = 12
"""Of setting mistakes aside to find those behind them."""


@dataclass(frozen=True)
class InForce:
    """A folded field that is not as usual."""

    key: str
    owner: str
    """The fighter's name, if it is a fighter's."""
    words: str


@dataclass(frozen=True)
class Checked:
    faults: list[Fault]
    usual: dict[str, Usual]
    """What leaving each key out would mean, given the others."""
    in_force: list[InForce]


def check(draft: Data) -> Checked:
    errors, sound = _errors(draft)
    wording = Wording(draft)
    faults = {fault.key: fault for fault in map(wording.fault, errors)}
    unsure = tuple(f"{side}." for side in SIDES if any(key.startswith(f"{side}.") for key in faults))
    usual: dict[str, Usual] = {}
    in_force: dict[str, InForce] = {}
    now = _settled(sound)
    idle = {f"{side}.{key}" for side in SIDES for key in ruleset(model_of(draft).SYSTEM).form().idle}
    for heading, field in layout(model_of(draft).SYSTEM).placed():
        given = value_at(draft, field.key)
        without = now if given is None or field.required else _settled(with_key(sound, field.key, None))
        meant = None if field.required or field.columns else _value(without, field.key)
        usual[field.key] = field.usual if meant is None else as_typed(meant)
        folded = heading and given not in (None, []) and field.key not in idle
        if folded and (meant is None or meant != _value(now, field.key)):
            side = field.key.partition(".")[0]
            owner = wording.name(side) if side in SIDES else ""
            in_force.setdefault(_thing(field.key, draft), InForce(field.key, owner, _said(field, given)))
        if field.key.startswith(unsure) and field.kind != "flag" and usual[field.key] != field.usual:
            usual[field.key] = ""  # It would follow from numbers that only stand in for this fighter's.
    return Checked(list(faults.values()), usual, list(in_force.values()))


def _errors(draft: Data) -> tuple[list[InputError], Data]:
    """Every mistake, and the draft without them. Keys are compared only once each can be read."""
    model = model_of(draft)
    sample, draft = layout(model.SYSTEM).sample, {"a": {}, "b": {}, **draft, "system": model.SYSTEM}
    found: list[InputError] = []
    touched: set[str] = set()
    wording, grids_whole = Wording(draft), True
    for _ in range(_MOST_ROUNDS):
        errors = model.faults(draft)
        for error in errors:
            made = any(f"{error.key}.".startswith(f"{key}.") for key in touched)
            if not made and (grids_whole or not wording.in_grids(error.key)):
                found += [error, *_mirrored(error, draft)]
        for key in reversed([error.key for error in errors]):  # So that a list keeps its numbers.
            in_grids = wording.in_grids(key)
            if in_grids and (key in touched or not isinstance(value_at(draft, key), str | int | float)):
                grids_whole = False  # With a table gone, whatever refers to it would seem wrong.
            draft = _set_aside(draft, key, sample, touched, prune=not in_grids)
        if not errors:
            break
    return found, draft


def _set_aside(draft: Data, key: str, sample: Data, touched: set[str], *, prune: bool) -> Data:
    """`draft` with the sample's value at `key`, or else with none, or else without the table around it."""
    parts = parts_of(draft, key)
    while ".".join(parts) in touched and len(parts) > 1:
        parts.pop()
    touched.add(key := ".".join(parts))
    changed: Data = with_key(draft, key, value_at(sample, key), prune=prune)
    return changed


def _mirrored(error: InputError, draft: Data) -> list[InputError]:
    """The same mistake at the other fighter, if it is that both have what only one may."""
    side, _, rest = error.key.partition(".")
    twin = f"{_OTHER.get(side)}.{rest}"
    if not rest or value_at(draft, twin) is None:
        return []
    if any(each.key == error.key for each in model_of(draft).faults(with_key(draft, twin, None))):
        return []
    return [InputError(re.sub(r"\b[ab](?=\.[a-z])", lambda side: _OTHER[side[0]], error.problem), key=twin)]


def _settled(draft: Data) -> Scenario | None:
    with suppress(InputError):
        scenario = read(draft)
        settled: Scenario = scenario.ruleset.form().settled(scenario)
        return settled
    return None


def _value(table: Any, key: str) -> Any:
    for part in key.split("."):
        if not isinstance(table, Section):
            return None
        table = next((value for name, value in table if part == (_alias(table, name) or name)), None)
    return table


def _alias(table: Section, name: str) -> str | None:
    info = type(table).model_fields.get(name)
    return info.alias if info else None


def _thing(key: str, draft: Data) -> str:
    """A table with a name, such as a partner, is one thing however many of its fields are filled in."""
    table = key.rpartition(".")[0]
    return table if table not in SIDES and value_at(draft, f"{table}.name") else key


def _said(field: Field, given: Any) -> str:
    label = field.columns[0].label if field.columns and value_at(given, "2") is None else field.label
    label = label if label[1:2].isupper() else label[:1].lower() + label[1:]
    if field.kind == "flag":
        return label if given else f"off: {label}"
    if field.columns and isinstance(given, list):
        return f"{label} {listed(str(value_at(row, 'name') or 'unnamed') for row in given)}"
    if isinstance(given, dict):
        return label
    value = ", ".join(map(str, given)) if isinstance(given, list) else str(given)
    return f"{label} {field.options.get(value, value).lower() if field.options else value}"
