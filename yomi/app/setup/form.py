"""A rule set's form, field by field. Controls, options and defaults are read from its models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from yomi.core.fields import OneOf, Whole
from yomi.core.form import Form, Group, Label
from yomi.core.protocol import ruleset
from yomi.core.section import Data, Section, merged

SIDES = ("a", "b")
_MAP_KEYS = ("terrain.map", "terrain.legend")

Usual = str | bool


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    kind: str
    """One of text, number, flag, choice, rows (a list of tables) and data (any other), or a `Label`'s."""
    usual: Usual = ""
    """What leaving it out means, as far as that depends on no other key."""
    hint: str = ""
    required: bool = False
    options: Mapping[str, str] = field(default_factory=dict)
    columns: tuple["Field", ...] = ()
    """For "rows", the fields of each."""


@dataclass(frozen=True)
class Fields:
    heading: str
    """Empty if they are in plain sight."""
    fields: tuple[Field, ...]


@dataclass(frozen=True)
class Layout:
    """All that the page needs to draw one rule set's form. See `Form`."""

    title: str
    fighter: tuple[Fields, ...]
    fight: tuple[Fields, ...]
    new: Data
    sample: Data
    stays: tuple[str, ...]
    largest_map: int
    imports: bool

    def placed(self) -> Iterator[tuple[str, Field]]:
        """Every field under its whole key, with the heading that it is folded under."""
        for prefix, groups in (("a.", self.fighter), ("b.", self.fighter), ("", self.fight)):
            for group in groups:
                yield from ((group.heading, replace(each, key=prefix + each.key)) for each in group.fields)


@cache
def layout(system: str) -> Layout:
    rules = ruleset(system)
    form: Form = rules.form()
    fighter = rules.keys.table("a")
    drawn_apart = ("system", "title", *SIDES, *(_MAP_KEYS if form.largest_map else ()))
    new = merged({"system": system, "a": {}, "b": {}}, dict(form.new))
    return Layout(
        rules.title,
        _grouped(fighter, form.fighter, ("name",)) if fighter else (),
        _grouped(rules.keys, form.fight, drawn_apart),
        new,
        merged(new, dict(form.sample)),
        form.stays,
        form.largest_map,
        form.imports,
    )


def as_typed(value: object) -> Usual:
    """A key's value as it would stand in its field."""
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return f"{value * 100:g}%"
    if isinstance(value, Decimal):
        return f"{float(value):g} m"
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _grouped(model: type[Section], groups: tuple[Group, ...], skipped: tuple[str, ...]) -> tuple[Fields, ...]:
    labels = {key: label for group in groups for key, label in group.labels.items()}
    left = {each.key: each for each in _fields(model, labels, "", skipped)}
    found = [
        Fields(group.heading, tuple(left.pop(key) for key in group.labels if key in left)) for group in groups
    ]
    needed, more = (
        tuple(each for each in left.values() if each.required is which) for which in (True, False)
    )
    found = sorted([*found, Fields("", needed), Fields("More", more)], key=lambda group: bool(group.heading))
    return tuple(group for group in found if group.fields)


def _fields(
    model: type[Section], labels: Mapping[str, str | Label], path: str, skipped: tuple[str, ...] = ()
) -> Iterator[Field]:
    for name, info in model.model_fields.items():
        key = path + (info.alias or name)
        if key in skipped:
            continue
        label = labels.get(key) or key.removeprefix("rules.").replace(".", " ").replace("_", " ").capitalize()
        label = Label(label) if isinstance(label, str) else label
        kind, words = _kind(info)
        inner = model.table(info.alias or name)
        if inner and kind == "table" and not label.kind:
            fields = _fields(inner, labels, f"{key}.", skipped)
            yield from fields if info.is_required() else _optional(fields, absent=info.default is None)
            continue
        usual = None if info.is_required() or kind in ("rows", "data", "table") else info.default
        columns = _fields(inner, labels, f"{key}.") if inner and kind == "rows" else ()
        order = [*labels]
        yield Field(
            key,
            label.text,
            label.kind or kind,
            as_typed(usual),
            label.hint or ("none" if info.default is None and not words else ""),
            info.is_required(),
            {word: label.options.get(word, word.capitalize()) for word in words},
            tuple(
                replace(each, key=each.key.removeprefix(f"{key}."))
                for each in sorted(columns, key=lambda each: [*order, each.key].index(each.key))
            ),
        )


def _optional(fields: Iterator[Field], *, absent: bool) -> Iterator[Field]:
    """While a table is `absent`, the defaults of its text mean nothing: there is no weapon called weapon."""
    for number, each in enumerate(fields):
        usual = "" if absent and each.kind in ("text", "number") else each.usual
        hint = each.hint.removesuffix("none") if number or each.options else each.hint or "none"
        yield replace(each, required=False, usual=usual, hint=hint)


def _kind(info: FieldInfo) -> tuple[str, tuple[str, ...]]:
    """The control for a key, and its options."""
    marks = list(info.metadata)
    base = _bare(info.annotation, marks)
    for mark in marks:
        if isinstance(reader := getattr(mark, "func", None), OneOf):
            return "choice", reader.words
        if isinstance(reader, Whole) and reader.low < 0:
            return "text", ()  # A phone's keypad for numbers has no minus.
    if get_origin(base) is tuple:
        item = _bare(get_args(base)[0], [])
        return "rows" if _is_table(item) else "text" if item in (int, str) else "data", ()
    if _is_table(base):
        return "table", ()
    if get_origin(base) in (dict, list, Mapping):
        return "data", ()
    return "flag" if base is bool else "number" if base is int else "text", ()


def _bare(annotation: Any, marks: list[Any]) -> Any:
    """A type without `| None` and `Annotated`, whose validators are added to `marks`."""
    parts = [part for part in get_args(annotation) if part is not NoneType]
    if get_origin(annotation) is Annotated:
        marks += parts[1:]
    elif get_origin(annotation) not in (Union, UnionType) or len(parts) > 1:
        return annotation
    return _bare(parts[0], marks)


def _is_table(annotation: Any) -> bool:
    return get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, Section)
