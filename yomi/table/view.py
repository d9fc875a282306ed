"""What a front end shows of a table."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

from yomi.fight import Scene
from yomi.table.prompt import Prompt
from yomi.table.record import Entry, Settings


@dataclass(frozen=True)
class View:
    """All that may be shown of a table at one revision."""

    id: str
    revision: int
    title: str
    names: tuple[str, str]
    settings: Settings
    real_dice: bool
    scene: Scene
    position: str
    value: float
    """A's expected score from here."""
    facts: Mapping[str, str]
    """What `Table.overrule` can change."""
    prompt: Prompt
    log: tuple[str, ...]
    """The whole story so far."""
    news: tuple[str, ...]
    """What the change that led to this view has to tell."""
    steps: int
    """How many steps `Table.back` could take."""
    can_undo: bool
    warning: str

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "names": dict(zip("ab", self.names, strict=True)),
            "settings": self.settings.model_dump(),
            "scene": asdict(self.scene),
            "facts": dict(self.facts),
            "prompt": self.prompt.to_json(),
            "over": self.prompt.kind == "over",
        }


def story(entries: list[Entry]) -> tuple[str, ...]:
    """Every line, but for those that the next one repeats: an attack as announced, and then as rolled."""
    lines = [line for entry in entries for line in entry.story]
    pairs = zip_longest(lines, lines[1:], fillvalue="")
    return tuple(line for line, after in pairs if not after.startswith((f"{line[:-1]},", f"{line[:-1]}:")))
