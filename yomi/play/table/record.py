"""A saved table, which later releases must keep reading, and the list of saved fights."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field

from trainer.choice import Choice, SavedChoice
from trainer.game import Side
from trainer.match.ledger import Draw, Entry, Ledger, Play
from trainer.stored import Count, Share, SideKey, Stored
from yomi.advice.character import Character
from yomi.errors import YomiError
from yomi.play.session import Revised
from yomi.play.table.deeds import Decided, Free, Improvised, OutsideAttack
from yomi.play.table.versions import VersionedFight
from yomi.storage.saves import Store


class Settings(Stored):
    npc: SideKey
    temperament: str
    motive: str | None
    weight: Share
    player: str | None
    """Whose history the player's moves go in; None keeps them out of it."""
    risk: Share | None
    """How much the character may stake on the player's habits; None if it ignores them."""
    exact: bool

    @property
    def character(self) -> Character:
        return Character(Side.of(self.npc), self.temperament, self.motive, self.weight)


class SavedEntry(Stored):
    """An `Entry` of the match."""

    state: dict[str, Any]
    """From `Fight.dump`."""
    story: tuple[str, ...] = ()
    typed: bool = True
    pending: (
        Annotated[Play | OutsideAttack | Free | Improvised | Decided, Field(discriminator="kind")] | None
    ) = None
    sealed: Draw | None = None
    played: Count = 0
    move: SavedChoice | None = None
    """Kept only where the player had a choice."""
    seen: tuple[str, ...] = ()

    @classmethod
    def of(cls, entry: Entry, fight: VersionedFight) -> Self:
        move = entry.move.dump() if entry.move and len(entry.move.actions) > 1 else None
        return cls.model_validate(vars(entry) | {"state": fight.dump(entry.state), "move": move})

    def entry(self, fight: VersionedFight) -> Entry:
        loaded = {"state": fight.load(self.state), "move": self.move and Choice.load(self.move)}
        return Entry(**vars(self) | loaded)


class Listed(Revised):
    """What is kept of anything that `yomi table` lists and resumes."""

    revision: Count = 1
    title: str
    position: str = ""
    over: bool = False
    updated: str = ""
    """In ISO 8601, UTC."""
    seed: Annotated[str, Field(pattern="^[0-9a-f]{1,64}$")]
    """Decides every draw and roll, so it must not reach a player."""


def new_seed(given: int | None) -> str:
    return f"{secrets.randbits(128) if given is None else given % 2**256:x}"


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


class TableRecord(Listed):
    format: Literal[1] = 1
    scenario: str
    """A scenario file that needs no other."""
    settings: Settings
    real_dice: bool
    bout: str
    """Names the fight in the history."""
    drawn: Count = 0
    draws: dict[str, Draw] = Field(default_factory=dict)
    shown: tuple[int, ...] = ()
    entries: Annotated[tuple[SavedEntry, ...], Field(min_length=1)]

    def ledger(self, fight: VersionedFight) -> Ledger:
        """Damage raises `ValueError`, `TypeError` or `LookupError`."""
        entries = [each.entry(fight) for each in self.entries]
        return Ledger(entries, self.real_dice, self.drawn, dict(self.draws), self.shown)


TABLES = Store("table", "tables", TableRecord, "Look in the list of saved tables.")


_Saved = TypeVar("_Saved", bound=Listed)


@dataclass(frozen=True)
class FightListing:
    """A saved table, as a list shows it. It gives nothing sealed away."""

    id: str
    title: str = ""
    position: str = ""
    over: bool = False
    updated: str = ""
    problem: str | None = None
    """Why it cannot be opened."""


def latest_unfinished(store: Store[_Saved], seed: int | None, fits: Callable[[_Saved], bool]) -> str | None:
    for listing in list_tables(store):
        if not (listing.over or listing.problem):
            record = store.head(listing.id, "entries")
            if seed in (None, int(record.seed, 16)) and fits(record):
                return listing.id
    return None


def left_open(store: Store[Any]) -> FightListing | None:
    """The latest to be played, unless it is over."""
    latest = next(iter(list_tables(store)), None)
    return latest if latest and not (latest.over or latest.problem) else None


def list_tables(*stores: Store[Any]) -> list[FightListing]:
    """All that is saved in these, the latest first. One that cannot be read says why, and comes last."""
    found = []
    for store, name in ((each, name) for each in stores for name in each.names()):
        try:
            record = store.head(name, "entries")
            found.append(FightListing(name, record.title, record.position, record.over, record.updated))
        except YomiError as error:
            found.append(FightListing(name, problem=str(error)))
    return sorted(found, key=lambda listing: listing.updated, reverse=True)
