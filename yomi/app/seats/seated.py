"""What a seat needs of a table, an encounter or a match, and how its move becomes an order."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from trainer.errors import StaleError
from trainer.game import Side
from yomi.app.encounter.encounter import Encounter
from yomi.app.seats.encounters import InEncounter
from yomi.app.seats.sight import Shows, Sight, sight_of
from yomi.app.seats.versus import Versus
from yomi.app.table.table import Table
from yomi.play.orders import Answer
from yomi.play.session import Session


class Seated(Protocol):
    @property
    def session(self) -> Session[Any, Any]: ...

    @property
    def people(self) -> Mapping[str, str]:
        """The name of each who may have a seat, by a key that never changes."""

    def sight(self, who: str, shows: Shows) -> Sight: ...

    def side(self, who: str) -> Side | None:
        """Theirs in the match that is under way, if they are in it."""


@dataclass(frozen=True)
class AtTable:
    session: Table

    @property
    def people(self) -> Mapping[str, str]:
        return {side.key: self.session.view.names[side] for side in self.session.match.people}

    def sight(self, who: str, shows: Shows) -> Sight:
        view = self.session.view
        return sight_of(self.session.match, Side.of(who), view.title, view.scene, shows)

    def side(self, who: str) -> Side:
        return Side.of(who)


class Kind(NamedTuple):
    saved: Any
    """The class that opens one."""
    seated: Callable[[Any], Seated]


KINDS = {
    "tables": Kind(Table, AtTable),
    "encounters": Kind(Encounter, InEncounter),
    "versus": Kind(Versus, lambda versus: versus),
}


def play(game: Seated, who: str, turn: str, action: str, step: str) -> None:
    """A seat's answer. It is told no revision, which would count the game master's hidden steps.

    `turn` stands for one: it names the question that the seat was looking at, and all of the story before it.
    """
    session, step = game.session, f"{hashlib.sha256(who.encode()).hexdigest()[:16]} {step}"
    with session.lock:
        session.refresh()
        if step in session.record.taken:
            return
        seen, side = game.sight(who, "nothing"), game.side(who)
        if seen.turn != turn or action not in (each.action for each in seen.question.buttons):
            raise StaleError("That is no longer the question.")
        session.take(session.order(Answer(answer=action, side=None if side is None else side.key), step))
