"""What a rule set may add to sweeps, reviews and lists. Sweeps and lists work without any of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

Settings = Mapping[str, str]
"""Dotted keys, with values as `--set` takes them."""
Keys = TypeVar("Keys")


class Ruling(NamedTuple):
    """Another way to settle something that the rules leave open."""

    words: str
    """They follow "if"."""
    settings: Settings


@dataclass(frozen=True)
class Tweak:
    """A change that might liven up a dull fight."""

    kind: str
    """Changes of one kind are versions of one idea, so they are never combined."""
    words: str
    settings: Settings
    edit: str = ""
    """For a change that is long as a setting, how to make it in the file."""
    size: int = 1
    """How much of the fight it alters: 1 for one ruling or number."""


@dataclass(frozen=True)
class Judgement:
    dull: bool
    dullness: float
    """Ranks the variants of a fight that are dull, and apart from them those that are not."""
    forecast: str
    verdict: str
    facts: Mapping[str, Any]
    """For the JSON of a review."""


@dataclass(frozen=True)
class Designing(Generic[Keys]):
    extra_key: Callable[[str], str | None] = lambda _key: None
    """The usual spelling of a key, if it is one that a sweep takes and a file does not."""
    with_extras: Callable[[Keys, Mapping[str, object]], Keys] = lambda scenario, _values: scenario
    summary: Callable[[Any], str] = lambda fighter: ", ".join(fighter.differences(("name",)))
    style: Callable[[Keys], str] = lambda _scenario: ""
    """A word for the scenarios that a list puts first."""
    judge: Callable[[Any], Judgement] | None = None
    """Takes a solved fight. Without it there is no review."""
    rulings: Callable[[Keys], Iterable[Ruling]] = lambda _scenario: ()
    """Other plausible rulings. These and `tweaks` come best first, as a large fight has time for few."""
    tweaks: Callable[[Keys], list[Tweak]] = lambda _scenario: []
