"""A moment of a fight, ready to draw, whichever rule set it follows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

_ROWS, _COLUMNS = 11, 25


@dataclass(frozen=True)
class Standing:
    """How one fighter is doing."""

    name: str
    health: float
    """From 1 (fresh) to 0 (out), for a bar."""
    summary: str
    """The numbers behind the bar: "9/12 hp", or "22 wounds, shot 5"."""
    notes: tuple[str, ...] = ()
    """Anything else worth a glance: "disarmed", "daze 2 until the next action"."""
    seen: tuple[str, ...] = field(default=(), compare=False)
    """Such notes as a foe could make by looking."""
    edge: str = field(default="", compare=False)
    """What else someone must be told, before their play can be marked: "wins punch ties"."""


@dataclass(frozen=True)
class Scene:
    """A state, ready to draw."""

    fighters: tuple[Standing, Standing]
    rows: tuple[str, ...] = ()
    """The map in a scenario file's characters, with A and B where they now stand. Empty without a map."""
    legend: tuple[str, ...] = ()
    """What the map's characters mean: "s statue (prop, d6)"."""
    notes: tuple[str, ...] = ()
    """What concerns the whole fight: "3 exchanges left", or that the answer is approximate."""
    features: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, compare=False)
    """The same as `legend` for a front end that draws: each character's `kind`, `name` and `damage`."""
    seen: tuple[str, ...] = field(default=(), compare=False)
    """Such notes as players may read."""


def cropped(scene: Scene, *notes: str) -> Scene:
    """Only the ground near the fighters, as fits a terminal. `notes` are added if anything is left out."""
    rows, width = scene.rows, max(map(len, scene.rows), default=0)
    if len(rows) <= _ROWS and width <= _COLUMNS:
        return scene
    r, c = next(((r, row.index(who)) for who in "AB" for r, row in enumerate(rows) if who in row), (0, 0))
    top = max(min(r - _ROWS // 2, len(rows) - _ROWS), 0)
    left = max(min(c - _COLUMNS // 2, width - _COLUMNS), 0)
    near = tuple(row[left : left + _COLUMNS] for row in rows[top : top + _ROWS])
    return replace(scene, rows=near, notes=(*scene.notes, *notes))
