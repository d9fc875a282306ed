"""A saved encounter, format 1. Later releases must keep reading it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from trainer.match.view import Exchange
from trainer.stored import Stored
from yomi.app.encounter.world import Bout, World
from yomi.app.table.record import Listed
from yomi.storage.saves import Store


class Line(Stored):
    text: str
    kind: Literal["story", "round", "aside"] = "story"
    """An aside is for the game master alone."""
    seen: str = ""
    """What players are told in its place."""


class Entry(Stored):
    """One step, and the moment that it leads to. Undoing it is dropping it."""

    lines: tuple[Line, ...] = ()
    world: World
    """Of its members, only those that the step changed."""
    gone: tuple[()] = ()
    """Earlier saves have it. Whoever is out stays a member."""
    played: Bout | None = None
    """The exchange that the step finished."""
    exchange: Exchange | None = None

    @classmethod
    def between(cls, before: World, after: World, **more: Any) -> Self:
        changed = {name: each for name, each in after.members.items() if before.members.get(name) != each}
        return cls(world=after.but(members=changed), **more)

    def after(self, before: World) -> World:
        return self.world.but(members=before.members | self.world.members)


class Record(Listed):
    format: Literal[1] = 1
    id: str
    plan: str
    """A digest of what it was started from."""
    setting: dict[str, Any]
    party: str | None = None
    """The saved party that keeps its wounds."""
    exact: bool = False
    real_dice: bool = False
    shown: tuple[str, ...] = ()
    """The latest seals to be opened, even in steps that were then undone."""
    entries: Annotated[tuple[Entry, ...], Field(min_length=1)]

    def worlds(self) -> Iterator[World]:
        world = World()
        for entry in self.entries:
            yield (world := entry.after(world))


ENCOUNTERS = Store("encounter", "tables/encounters", Record, "`yomi table --list` shows those there are.")
MARK = "e"
"""Goes before the number in its name, so that no table has the same."""
