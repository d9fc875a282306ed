"""The saved tables, and which of them a request means."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from yomi.advice.character import Character
from yomi.advice.habits import DEFAULT_RISK
from yomi.app.practice import player_name
from yomi.app.table.record import TABLES, Listed, Settings
from yomi.app.table.table import Table
from yomi.core.progress import Progress, silent
from yomi.core.protocol import SYSTEMS, Scenario
from yomi.errors import InputError, YomiError
from yomi.scenario.toml_text import parse_toml
from yomi.storage.saves import Store

_Saved = TypeVar("_Saved", bound=Listed)


@dataclass(frozen=True)
class Listing:
    """A saved table, as a list shows it. It gives nothing sealed away."""

    id: str
    title: str = ""
    position: str = ""
    over: bool = False
    updated: str = ""
    problem: str | None = None
    """Why it cannot be opened."""


@dataclass(frozen=True)
class TableRequest:
    scenario: Scenario
    character: Character
    player: str | None = None
    """Whose history the moves go in; by default, their fighter's."""
    record: bool = True
    risk: float | None = None
    """How much the character may stake on the player's habits."""
    lean: bool = False
    """Short for the usual `risk`."""
    exact: bool = False
    real_dice: bool = False
    seed: int | None = None

    @property
    def settings(self) -> Settings:
        who, risk = self.character, DEFAULT_RISK if self.lean else self.risk
        if risk is not None and not self.record:
            raise InputError("needs a player on record to lean on.", key="lean" if self.lean else "risk")
        if risk is not None and not 0 <= risk <= 1:
            raise InputError(f"is {risk}. Write a number from 0 to 1.", key="risk")
        name = self.scenario.names[who.side.other] if self.player is None else self.player
        player = player_name(name) if self.record else None
        given = {
            "npc": who.side.key,
            "temperament": who.temperament,
            "motive": who.motive,
            "weight": who.weight,
        }
        return Settings.model_validate(given | {"player": player, "risk": risk, "exact": self.exact})


def start_table(request: TableRequest, progress: Progress = silent) -> Table:
    scenario, settings = request.scenario, request.settings
    return Table.start(scenario, settings, real_dice=request.real_dice, seed=request.seed, progress=progress)


def find_unfinished(request: TableRequest) -> str | None:
    """The latest table that was started just like this, and has not ended."""
    wanted = request.settings, _keys(request.scenario.to_toml())
    return latest_unfinished(
        TABLES, request.seed, lambda each: (each.settings, _keys(each.scenario)) == wanted
    )


def latest_unfinished(store: Store[_Saved], seed: int | None, fits: Callable[[_Saved], bool]) -> str | None:
    for listing in list_tables(store):
        if not (listing.over or listing.problem):
            record = store.head(listing.id, "entries")
            if seed in (None, int(record.seed, 16)) and fits(record):
                return listing.id
    return None


def _keys(scenario: str) -> dict[str, object]:
    """The page always names the system, and a file need not."""
    with suppress(InputError):
        return {"system": SYSTEMS[0]} | parse_toml(scenario, "")
    return {}


def list_tables(*stores: Store[Any]) -> list[Listing]:
    """All that is saved in these, the latest first. One that cannot be read says why, and comes last."""
    found = []
    for store, name in ((each, name) for each in stores for name in each.names()):
        try:
            record = store.head(name, "entries")
            found.append(Listing(name, record.title, record.position, record.over, record.updated))
        except YomiError as error:
            found.append(Listing(name, problem=str(error)))
    return sorted(found, key=lambda listing: listing.updated, reverse=True)
