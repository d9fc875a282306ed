"""All that a match remembers. It holds the sealed moves, so it must not reach a player."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pydantic import Field

from trainer.choice import Choice
from trainer.match.deeds import Deed
from trainer.stored import Count, Share, SideKey, Stored


class Draw(Stored):
    """A sealed move."""

    action: str
    mix: tuple[Share, ...]
    number: Count
    """Which salt seals it."""
    chosen: bool = False
    """Whether somebody picked it."""
    by: SideKey | None = None
    """The person whose move it is; None if it is a policy's."""
    after: Count | None = Field(default=None, exclude=True)
    """Earlier saves have it."""


@dataclass(frozen=True)
class Entry:
    """One step, and the moment that it leads to. Undoing it is dropping it."""

    state: Any
    story: tuple[str, ...] = ()
    typed: bool = True
    """False for what the match did unasked: a policy's open choices, and the dice that it rolls."""
    pending: Deed | None = None
    """What has begun at `state`, and waits for a choice or for dice."""
    sealed: Draw | None = None
    """A move that was chosen, or drawn afresh, in the place of the first draw."""
    played: int = 0
    """How many deeds have been carried out so far."""
    move: Choice | None = None
    """The decision that this step completed, as `Match.side` met it."""
    seen: tuple[str, ...] = ()
    """The story as players may hear it."""


@dataclass
class Ledger:
    entries: list[Entry]
    real_dice: bool = False
    drawn: int = 0
    """How many moves have been sealed."""
    draws: dict[str, Draw] = field(default_factory=dict)
    """A policy's move at each moment. It outlives an undo, so that it is drawn only once."""
    shown: tuple[int, ...] = ()
    """The numbers of the moves that have been revealed, even in steps that were then undone."""

    def since(self, earlier: Self) -> list[Entry]:
        """The entries that an earlier copy lacks, though some of its own may have been dropped for them."""
        kept = min(len(self.entries), len(earlier.entries))
        while self.entries[kept - 1] is not earlier.entries[kept - 1] and kept > 1:
            kept -= 1
        return self.entries[kept:]

    def copy(self) -> Self:
        return replace(self, entries=self.entries.copy(), draws=self.draws.copy())


def story(entries: Iterable[Entry]) -> tuple[str, ...]:
    return tuple(line for entry in entries for line in entry.story)
