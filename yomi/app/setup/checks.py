"""Check a draft as it is typed: each mistake in the words of its form, and what each blank means."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from trainer.wording import listed
from yomi.app.setup.drafts import model_of, parts_of, read, value_at, with_key
from yomi.app.setup.form import SIDES, Field, Usual, as_typed, layout
from yomi.core.form import Inner
from yomi.core.protocol import Scenario, ruleset
from yomi.core.section import Data, Section
from yomi.errors import InputError

_UNLISTED = {
    "title": "Title",
    "a.name": "Name",
    "b.name": "Name",
    "terrain.map": "The map",
}
_KEY = re.compile(r"\b[a-z]+(?:[._][a-z]+)+\b")
_SETTING = re.compile(rf"({_KEY.pattern})=(\w+)")
_FILE_WORDS = {
    r"^is true\b": "is ticked",
    r" in quotes": "",
    r", like \[(.*?)\]": r", like \1",
    r"\bally of ([ab])\b": lambda found: f"ally of {found[1].upper()}",
}


@dataclass(frozen=True)
class Fault:
    key: str
    """Of the field to mark."""
    place: str
    """That field, for someone who is not looking at it: "Mara's “Hit points”"."""
    sentence: str
    """What to say beside it."""
    missing: bool = False
    """Whether it is only waiting to be filled in."""

    @property
    def message(self) -> str:
        """For a screen that does not show the form."""
        return f"Fill in {self.place}." if self.missing else f"Check {self.place}. {self.sentence}"


class Wording:
    def __init__(self, draft: Data) -> None:
        self._draft = draft
        self._fields = {key: Field(key, label, "text") for key, label in _UNLISTED.items()}
        for _, each in layout(model_of(draft).SYSTEM).placed():
            self._fields[each.key] = each
            rows = value_at(draft, each.key)
            for number in range(1, len(rows) + 1 if isinstance(rows, list) else 0):
                for column in each.columns:
                    key = f"{each.key}.{number}.{column.key}"
                    self._fields[key] = replace(column, key=key)

    def inner(self, key: str) -> Inner | None:
        form = ruleset(model_of(self._draft).SYSTEM).form()
        return form.inner(self._draft, parts_of(self._draft, key))

    def in_grids(self, key: str) -> bool:
        field = self.field(key)
        return bool(self.inner(key) or (field and field.kind in ("grids", "in-grids")))

    def field(self, key: str) -> Field | None:
        """The field of a key: its own, the first in its table that is filled in, or one that holds it."""
        if key in self._fields:
            return self._fields[key]
        if key.startswith("terrain.legend."):
            return Field(key, f"{key.rpartition('.')[2].capitalize()} on the map", "text")
        inside = [each for name, each in self._fields.items() if name.startswith(f"{key}.")]
        filled = [each for each in inside if value_at(self._draft, each.key) is not None]
        around = [each for name, each in self._fields.items() if key.startswith(f"{name}.")]
        return next(iter(filled + inside + around), None)

    def fault(self, error: InputError) -> Fault:
        inner = self.inner(error.key)
        field = Field(error.key, inner.label, "text") if inner else self.field(error.key)
        if field is None:
            return Fault(error.key, "", str(error).replace("`", ""))
        if missing := error.problem.startswith(("is missing.", "is ''.")):
            problem = "is needed."
        else:
            problem = _KEY.sub(lambda found: self._mention(found[0], error.key), error.problem)
            for pattern, words in _FILE_WORDS.items():
                problem = re.sub(pattern, words, problem)  # type: ignore[call-overload]
        subject = f"“{field.label}”" if field.kind == "flag" else field.label
        place = f"“{inner.label}” {inner.within}" if inner else self._place(field)
        if error.key.startswith(f"{field.key}."):
            subject += f", at {error.key.removeprefix(f'{field.key}.')},"
        sentence = f"{subject} {problem}" if problem[:1].islower() else problem
        return Fault(field.key, place, sentence.replace("`", ""), missing)

    def setting(self, key: str, value: str) -> str:
        if (field := self._fields.get(key)) is None:
            return f"{key}={value}"
        return f"{self._place(field)} to {'on' if value == 'true' else field.options.get(value, value)}"

    def name(self, side: str) -> str:
        return str(value_at(self._draft, f"{side}.name") or "").strip()[:40] or side.upper()

    def _place(self, field: Field) -> str:
        side = field.key.partition(".")[0]
        return f"{self.name(side)}'s “{field.label}”" if side in SIDES else f"“{field.label}”"

    def _mention(self, word: str, at: str) -> str:
        """Another key that a message names, whole or from the table of the key `at` fault."""
        if field := self._fields.get(f"{at.rpartition('.')[0]}.{word}"):
            return f"“{field.label}”"
        return self._place(self._fields[word]) if word in self._fields else word


def fault_in(draft: Data, error: InputError) -> Fault | None:
    """None unless the error is about one of the draft's fields."""
    fault = Wording(draft).fault(error) if error.key and error.key != "system" else None
    return fault if fault and fault.place else None


def in_form_words(sentence: str, scenario: Scenario) -> str:
    """With any setting that it suggests, such as `terrain.landing=1`, called what the form calls it."""
    return _SETTING.sub(lambda found: Wording(scenario.data()).setting(*found.groups()), sentence)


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
    if value[-1:].isalpha():
        label = label.partition(", in ")[0]  # It has a unit of its own, as in "5 ft".
    return f"{label} {field.options.get(value, value).lower() if field.options else value}"
