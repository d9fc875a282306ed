"""What a rule set says of its form: only what its models cannot, such as labels and grouping."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Label:
    """For a key that needs more than the words above its field."""

    text: str
    hint: str = ""
    """Shown in an empty field that has no default to show ("like d6+1"), or under a menu."""
    options: Mapping[str, str] = field(default_factory=dict)
    """Words for the options that do not speak for themselves."""
    kind: str = ""
    """A control from `KINDS` in the page's controls.js, which then edits the key and all under it."""


@dataclass(frozen=True)
class Group:
    heading: str
    """The group is folded away under this heading. With an empty one it is always shown."""
    labels: Mapping[str, str | Label]
    """By dotted key. The keys of a list's tables have no number: "allies.name"."""


@dataclass(frozen=True)
class Inner:
    """A field inside a control that edits a whole table."""

    label: str
    within: str = ""
    """Where it is, for someone who is not looking at it: "for strike against block"."""


@dataclass(frozen=True)
class Form:
    """A key that no group names still gets a field, in plain sight if it must be given."""

    fighter: tuple[Group, ...] = ()
    """For the keys of `a` and of `b`."""
    fight: tuple[Group, ...] = ()
    """For all other keys."""
    new: Mapping[str, Any] = field(default_factory=dict)
    """The keys that a new fight begins with."""
    sample: Mapping[str, Any] = field(default_factory=dict)
    """Keys added to `new` on a first visit, to make a whole fight. None may be in a folded group."""
    settled: Callable[[Any], Any] = lambda scenario: scenario
    """A copy of a scenario with the defaults that depend on other keys filled in."""
    inner: Callable[[Mapping[str, Any], Sequence[str]], Inner | None] = lambda draft, parts: None
    """The field of a draft's key, given name by name, if it is inside a control of a `Label`'s `kind`."""
    stays: tuple[str, ...] = ()
    """A fighter's keys that belong to the situation, and so stay when another fighter steps in."""
    idle: tuple[str, ...] = ()
    """A fighter's keys that change no answer by themselves, and so are not named beside one."""
    largest_map: int = 0
    """Squares a side, if `terrain.map` and `terrain.legend` are to be painted."""
    imports: bool = False
    """Whether imported and saved fighters fit. If not, fighters are picked from other fights."""
