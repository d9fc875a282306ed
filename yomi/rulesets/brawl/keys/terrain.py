"""The ground that a brawl is fought on: the map and its legend."""

import textwrap
from collections.abc import Mapping
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from yomi.core.dice import Dice
from yomi.core.fields import Damage, Flag, Metres, Name, one_of, shown
from yomi.core.section import Section
from yomi.core.text import tidy
from yomi.errors import InputError, TooLargeError

MAX_SIDE = 100
KINDS = ("floor", "wall", "drop", "exit", "hazard", "prop")
BUILT_IN = {".": "floor", "#": "wall", "~": "drop", "A": "floor", "B": "floor"}

Square = tuple[int, int]
"""Row and column, from 0 at the top left."""


class Feature(Section):
    """What a character of the map stands for."""

    ALIASES: ClassVar[Mapping[str, str]] = {"type": "kind", "dmg": "damage"}

    kind: Annotated[str, one_of(*KINDS)]
    name: Name | None = None
    damage: Damage = Dice()
    reusable: Flag = False

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def blocks(self) -> bool:
        return self.kind in ("wall", "prop")

    @model_validator(mode="before")
    @classmethod
    def _kind_alone(cls, value: Any) -> Any:
        return {"kind": value} if isinstance(value, str) else value


def _read_map(value: object) -> str:
    if isinstance(value, list) and all(isinstance(row, str) for row in value):
        value = "\n".join(value)
    if not isinstance(value, str):
        raise InputError(f'is {shown(value)}. Write the rows between triple quotes (""").')
    rows = "\n".join(row.rstrip() for row in tidy(value).replace("\xa0", " ").split("\n"))
    return textwrap.dedent(rows).strip("\n") + "\n"


class Terrain(Section):
    FOREIGN: ClassVar[Mapping[str, str]] = dict.fromkeys(
        ("break_up", "rounds", "fall", "min_throw"), "belongs under [rules]. Move it there."
    )

    square: Metres = Decimal(1)
    landing: Damage = Dice(bonus=1)
    slam: Damage = Dice(((1, 3),))
    map: Annotated[str, BeforeValidator(_read_map)] | None = None
    legend: dict[str, Feature] = Field(default_factory=dict)

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """The map's rows as written. Empty on endless bare floor."""
        return tuple(self.map[:-1].split("\n")) if self.map else ()

    @cached_property
    def features(self) -> dict[str, Feature]:
        """What every character means, the built-in ones included."""
        return {mark: Feature(kind=kind) for mark, kind in BUILT_IN.items()} | self.legend

    def squares(self, marks: str) -> list[Square]:
        """Where any of these characters are on the map."""
        return [(r, c) for r, row in enumerate(self.rows) for c, mark in enumerate(row) if mark in marks]

    def has(self, kind: str) -> bool:
        return any(each.kind == kind and mark in (self.map or "") for mark, each in self.features.items())

    def key_lines(self) -> tuple[str, ...]:
        """What the less obvious characters on the map mean."""
        lines = []
        for mark, feature in self.features.items():
            if mark not in ".AB" and mark in (self.map or ""):
                harm = str(feature.damage) if feature.kind in ("hazard", "prop") else ""
                again = "reusable" if feature.reusable and feature.kind == "prop" else ""
                detail = ", ".join(filter(None, (feature.kind if feature.name else "", harm, again)))
                lines.append(f"{mark} {feature.label}" + (f" ({detail})" if detail else ""))
        return tuple(lines)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.square < Decimal("0.01"):
            raise InputError("is too small. Write the metres per square, like 1.5.", key="square")
        for mark in self.legend:
            if len(mark) != 1 or mark in BUILT_IN or not mark.isprintable():
                raise InputError(
                    "cannot be in the legend. Use one character other than . # ~ A B.", key=f"legend.{mark}"
                )
        if self.map is not None:
            self._check_squares()
            self._check_fighters()
        return self

    def _check_squares(self) -> None:
        height, width = len(self.rows), max(map(len, self.rows))
        if max(height, width) > MAX_SIDE:
            raise TooLargeError(
                f"is {width} by {height} squares; the limit is {MAX_SIDE} a side. Crop it.",
                key="map",
            )
        for r, row in enumerate(self.rows):
            for c, mark in enumerate(row):
                if mark not in self.features:
                    mend = (
                        "Write . for floor or # for wall, and indent every row alike."
                        if mark.isspace()
                        else "Add it to [terrain.legend], or use . (floor), # (wall), ~ (drop), A or B."
                    )
                    raise InputError(f"has an unknown {mark!r} at {square_name((r, c))}. {mend}", key="map")

    def _check_fighters(self) -> None:
        for mark in "AB":
            found = self.squares(mark)
            if not found:
                raise InputError(
                    f"has no {mark}. Put one on the square where that fighter stands.", key="map"
                )
            if len(found) > 1:
                first, second = map(square_name, found[:2])
                raise InputError(f"has {mark} at {first} and again at {second}. Keep one.", key="map")
        (a,), (b,) = self.squares("A"), self.squares("B")
        if not neighbours(a, b):
            raise InputError(
                f"has A at {square_name(a)} and B at {square_name(b)}. "
                "Put them on neighbouring squares; diagonals count.",
                key="map",
            )


def neighbours(a: Square, b: Square) -> bool:
    return -1 <= a[0] - b[0] <= 1 and -1 <= a[1] - b[1] <= 1 and a != b


def distance(a: Square, b: Square) -> int:
    """In steps over open ground, where diagonals count."""
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def square_name(square: Square) -> str:
    return f"row {square[0] + 1}, column {square[1] + 1}"
