"""A table of a scenario file: its keys, how a mistake is reported, and dotted keys like `b.disarmed`."""

import re
from collections.abc import Container, Mapping, Sequence
from decimal import Decimal
from typing import Any, ClassVar, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError

from trainer.wording import listed
from yomi.core.fields import shown
from yomi.core.text import closest
from yomi.errors import InputError, UnknownKeyError

Data = dict[str, Any]

_MOST_FAULTS = 200


class Section(BaseModel):
    """An immutable, checked table. Validators raise `InputError`, with a `key` relative to the table."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    ALIASES: ClassVar[Mapping[str, str]] = {}
    """Other names that people use for keys, in lower case with underscores."""
    FOREIGN: ClassVar[Mapping[str, str]] = {}
    """Keys that belong somewhere else, each with the rest of a sentence that says so."""
    STAND_INS: ClassVar[Mapping[str, str]] = {}
    """For a required key, another that will do in its place."""
    AFTER_NAME: ClassVar[str] = ""
    """The key whose value follows the name when the table is written as words: "broken bottle d4+1"."""

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        """Check `data`, whose keys may be in any letter case. Raises `InputError` with the dotted key."""
        try:
            return cls.model_validate(cls.fold(data))
        except ValidationError as error:
            raise _explained(error.errors()) from None

    @classmethod
    def faults(cls, data: Mapping[str, Any]) -> list[InputError]:
        """Every mistake in `data`, where `read` raises the first."""
        try:
            cls.model_validate(cls.fold(data))
        except ValidationError as error:
            found = error.errors()
            return [_explained(found[start:]) for start in range(min(len(found), _MOST_FAULTS))]
        except InputError as error:
            return [error]
        return []

    def data(self) -> Data:
        """The keys that were given, as plain values that `read` takes back."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True)

    def defaulting(self, defaults: Mapping[str, object]) -> Self:
        """A copy with these values for the keys that were not given."""
        given = {key for key in self.model_fields_set if getattr(self, key) is not None}
        return self.model_copy(update={key: value for key, value in defaults.items() if key not in given})

    def differences(self, skipped: Container[str] = (), usual: Self | None = None) -> list[str]:
        """Each key that is not at its default, or as `usual` has it, as `key = value`."""
        return [
            f"{key} = {_plain(getattr(self, key))}"
            for key, field in type(self).model_fields.items()
            if key not in skipped and getattr(self, key) != (getattr(usual, key) if usual else field.default)
        ]

    @classmethod
    def annotations(cls) -> dict[str, Any]:
        """The type of each key, by the name that files use."""
        return {field.alias or name: field.annotation for name, field in cls.model_fields.items()}

    @classmethod
    def table(cls, key: str) -> "type[Section] | None":
        """The kind of table that `key` holds, if it holds any."""
        annotation = cls.annotations().get(key)
        for each in (annotation, *get_args(annotation)):
            if get_origin(each) is None and isinstance(each, type) and issubclass(each, Section):
                return each
        return None

    @classmethod
    def from_words(cls, text: str) -> Data:
        """The keys in a name, and in the number or dice after it."""
        value = re.search(r"(?<!\S)\(?[dDwW.]?\d", text) if cls.AFTER_NAME else None
        at = value.start() if value else len(text)
        parts = {"name": text[:at].strip(" ,:"), cls.AFTER_NAME: text[at:]}
        return {key: part for key, part in parts.items() if part}

    @classmethod
    def required(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items() if field.is_required()]

    @classmethod
    def missing(cls, given: Container[str]) -> list[str]:
        """The required keys that `given` lacks, and has no stand-in for."""
        return [key for key in cls.required() if key not in given and cls.STAND_INS.get(key) not in given]

    @classmethod
    def spelling(cls, written: str) -> str:
        """The usual spelling of a key, known or not."""
        key = re.sub(r"[\s-]+", "_", written.strip().casefold())
        return cls.ALIASES.get(key, key)

    @classmethod
    def unknown(cls, key: str) -> str:
        """What to tell someone who wrote `key`, which this table does not take."""
        known = cls.annotations()
        if key in cls.FOREIGN:
            return cls.FOREIGN[key]
        if guess := closest(key, [*known, *cls.ALIASES]):
            return f"is not a key here. Did you mean `{cls.spelling(guess)}`?"
        return f"is not a key here. The keys are {listed(known)}."

    @classmethod
    def fold(cls, data: Mapping[str, Any], path: str = "", written: dict[str, str] | None = None) -> Data:
        """`data` with every key in its usual spelling. `written` collects how each was really spelled."""
        written = {} if written is None else written
        known = cls.annotations()
        folded: Data = {}
        for original, value in data.items():
            key = cls.spelling(str(original))
            written[path + key] = str(original)
            if key not in known:
                raise UnknownKeyError(cls.unknown(key), key=path + key)
            if key in folded:
                raise InputError("is given twice, in different spellings. Keep one.", key=path + key)
            inner = cls.table(key)
            if inner and inner.AFTER_NAME and isinstance(value, str):
                value = inner.from_words(value)
            if inner and get_origin(known[key]) is tuple:
                folded[key] = inner._fold_list(value, f"{path}{key}.", written)
            elif inner is None or not isinstance(value, Mapping):
                folded[key] = value
            elif get_origin(known[key]) is dict:
                folded[key] = {
                    name: inner.fold(entry, f"{path}{key}.{name}.", written)
                    if isinstance(entry, Mapping)
                    else entry
                    for name, entry in value.items()
                }
            else:
                folded[key] = inner.fold(value, f"{path}{key}.", written)
        return folded

    @classmethod
    def _fold_list(cls, value: object, path: str, written: dict[str, str]) -> object:
        """A list of these tables, one alone, or changes to some by their number: {"2": {"hit": 0.5}}."""

        def entry(number: object, table: object) -> object:
            return cls.fold(table, f"{path}{number}.", written) if isinstance(table, Mapping) else table

        if isinstance(value, Mapping):
            if all(str(number).isdecimal() for number in value):
                return {number: entry(number, table) for number, table in value.items()}
            value = [value]
        return [entry(*each) for each in enumerate(value, 1)] if isinstance(value, list | tuple) else value


def _plain(value: object) -> str:
    if isinstance(value, Decimal):
        return f"{float(value):g} m"
    return f"{value:g}" if isinstance(value, float) else str(value).lower()


def _explained(faults: Sequence[Any]) -> InputError:
    """The first of pydantic's errors."""
    first = faults[0]
    place = first["loc"]
    while place and isinstance(place[-1], int) and not isinstance(first["input"], Mapping):
        place = place[:-1]  # Only a list's tables are numbered, from 1.
    key = ".".join(part if isinstance(part, str) else str(part + 1) for part in place)
    cause = first.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return type(cause)(cause.problem, place=cause.place, key=".".join(filter(None, (key, cause.key))))
    if first["type"] == "missing":
        missing = [
            f"`{fault['loc'][-1]}`"
            for fault in faults
            if fault["type"] == "missing" and fault["loc"][:-1] == first["loc"][:-1]
        ]
        return InputError(f"is missing. Add {listed(missing)}.", key=key)
    if first["type"] in ("model_type", "dict_type"):
        by_name = f" To use one by name, give --{key}." if key in ("a", "b", "terrain") else ""
        mend = f"Write a table: {{ key = value, ... }}.{by_name}"
        return InputError(f"is {shown(first['input'])}. {mend}", key=key)
    if first["type"] in ("tuple_type", "list_type"):
        return InputError(f"is {shown(first['input'])}. Write a list, like [8, 5].", key=key)
    return InputError(f"is {shown(first['input'])}. {first['msg']}.", key=key)


def misplaced(fighter: type[Section], **tables: type[Section]) -> dict[str, str]:
    """What to say of each key of a fighter or another table that is written outside it."""
    said = {key: f"belongs to a fighter. Write a.{key} or b.{key}." for key in fighter.annotations()}
    for name, table in tables.items():
        said |= {key: f"belongs under [{name}]. Write {name}.{key}." for key in table.annotations()}
    return said


def option_for(key: str, options: Mapping[str, str]) -> str | None:
    """The option that set `key`, or the nearest table around it."""
    while key and key not in options:
        key = key.rpartition(".")[0]
    return options.get(key)


def nested(key: str, value: object) -> Data:
    """{"a": {"hp": 9}} from "a.hp" and 9."""
    *tables, last = key.split(".", 8)
    data: Data = {last: value}
    for table in reversed(tables):
        data = {table: data}
    return data


def merged(data: Data, changes: Data) -> Data:
    """`data` with `changes` laid over it, table by table. A change to None removes the key.

    A list's entries are reached by their number, from 1.
    """
    result = dict(data)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(result.get(key), list):
            numbered = {str(number): entry for number, entry in enumerate(result[key], 1)}
            places = [str(number + 1) for number in range(len(numbered) + len(value))]
            if stray := [each for each in value if each not in places]:
                problem = f"has no number {stray[0][:20]}. It has {len(numbered)}, and the next adds one."
                raise InputError(problem, key=key)
            result[key] = list(merged(numbered, value).values())
        elif isinstance(value, dict):
            inner = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
            if inner or key in result:
                result[key] = inner
        else:
            result[key] = value
    return result
