"""What scenarios of every rule set have in common."""

import importlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from pydantic import PrivateAttr

from yomi.errors import InputError
from yomi.progress import Progress, silent
from yomi.scenario.fields import NameOrNone, read_word
from yomi.scenario.section import Data, Section

if TYPE_CHECKING:
    from yomi.fight import Fight

_SYSTEMS = {
    "brawl": "yomi.brawl.scenario:BrawlScenario",
    "fisticuffs": "yomi.fisticuffs.scenario:DuelScenario",
}


class _Named(Protocol):
    @property
    def name(self) -> str | None: ...


class Scenario(Section):
    """Two fighters, where they stand and the rulings in force."""

    SYSTEM: ClassVar[str]
    """The value of the file's `system` key."""

    system: str = "brawl"
    title: NameOrNone = None
    _source: str = PrivateAttr("")
    _options: Mapping[str, str] = PrivateAttr({})

    @property
    def source(self) -> str:
        """The file or bundled name that this came from, for messages."""
        return self._source

    def source_of(self, key: str) -> str:
        """The option that gave a dotted key its value, or else `source`."""
        return option_for(key, self._options) or self.source

    @property
    def fighters(self) -> tuple[_Named, _Named]:
        raise NotImplementedError

    @property
    def names(self) -> tuple[str, str]:
        """What to call A and B. The two always differ."""
        a, b = (fighter.name or letter for fighter, letter in zip(self.fighters, "AB", strict=True))
        return (f"{a} A", f"{b} B") if a == b else (a, b)

    @property
    def heading(self) -> str:
        return self.title or " against ".join(self.names)

    @property
    def score_is_chance(self) -> bool:
        """Whether A either succeeds or fails, with nothing between."""
        return False

    def solve(self, progress: Progress = silent, *, exact: bool = False) -> "Fight[Any]":
        """Solve the fight, or fetch it from the cache. `exact` forbids approximating a very large one."""
        raise NotImplementedError

    def changed(self, settings: Mapping[str, object]) -> Self:
        """A copy with dotted keys set, as if the file were edited: {"b.disarmed": True}. None unsets."""
        data = self.data()
        for key, value in settings.items():
            data = merged(data, self.fold(nested(key, value)))
        return self.read(data).with_source(self.source)

    def with_source(self, source: str, options: Mapping[str, str] | None = None) -> Self:
        """`options` has the option that set each dotted key that did not come from `source`."""
        copy = self.model_copy()
        copy._source, copy._options = source, options or {}
        return copy

    def to_toml(self) -> str:
        """A scenario file that needs nothing else to be read back."""
        import tomli_w

        return tomli_w.dumps(self.data(), multiline_strings=True)


def scenario_type(system: object) -> type[Scenario]:
    """The class for a file's `system` key."""
    try:
        module, name = _SYSTEMS[read_word(system, tuple(_SYSTEMS))].split(":")
    except InputError as error:
        raise InputError(error.problem, key="system") from None
    found: type[Scenario] = getattr(importlib.import_module(module), name)
    return found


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
    """`data` with `changes` laid over it, table by table. A change to None removes the key."""
    result = dict(data)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            inner = merged(result[key] if isinstance(result.get(key), dict) else {}, value)
            if inner or key in result:
                result[key] = inner
        else:
            result[key] = value
    return result
