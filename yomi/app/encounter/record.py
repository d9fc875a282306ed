"""A saved encounter. Later releases must keep reading it."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from trainer.match.view import Exchange
from trainer.stored import Stored
from yomi.app.encounter.world import USUAL_SYSTEM, Bout, World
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
    """The match that the step finished."""
    exchange: Exchange | None = None
    outside: bool = False
    """Whether it only brings in what has happened to the party elsewhere. It is not for undoing."""

    @classmethod
    def between(cls, before: World, after: World, **more: Any) -> Self:
        changed = {name: each for name, each in after.members.items() if before.members.get(name) != each}
        return cls(world=after.but(members=changed), **more)

    def after(self, before: World) -> World:
        return self.world.but(members=before.members | self.world.members)


class Record(Listed):
    format: Literal[1, 2] = 2
    id: str
    system: str = USUAL_SYSTEM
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

    def upgraded(self) -> Self:
        """In format 1, those who had acted in a round were all who came before the turn."""
        if self.format > 1:
            return self
        entries = []
        for entry, world in zip(self.entries, self.worlds(), strict=True):
            order = [each.name for each in world.order]
            acted = tuple(order[: order.index(world.turn)]) if world.turn else ()
            entries.append(entry.model_copy(update={"world": entry.world.but(acted=acted)}))
        return self.model_copy(update={"entries": tuple(entries)})

    def worlds(self) -> Iterator[World]:
        world = World()
        for entry in self.entries:
            yield (world := entry.after(world))


ENCOUNTERS = Store("encounter", "tables/encounters", Record, "`yomi table --list` shows those there are.")
MARK = "e"
"""Goes before the number in its name, so that no table has the same."""
