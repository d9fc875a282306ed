"""A terminal that the players can see. The game master may type at it, but is told no more than they."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from trainer.errors import OverError, PlayError, StaleError
from trainer.match.prompt import Option
from yomi.app.answers import chosen
from yomi.app.encounter.encounter import Encounter
from yomi.app.encounter.lines import read_line
from yomi.app.seats.encounters import InEncounter
from yomi.app.seats.seated import AtTable, Seated
from yomi.app.seats.seating import shown_in
from yomi.app.seats.sight import Sight
from yomi.app.table.lines import obey
from yomi.app.table.table import Table
from yomi.errors import InputError

_REFUSED = "That cannot be done now. Type one of the choices. Only the game master's view says why."


@dataclass(frozen=True)
class Shared:
    game: Seated
    refresh: Callable[[], object]
    obey: Callable[[str], object]
    """Carries out a line as the game master's view would."""

    @classmethod
    def table(cls, table: Table) -> Self:
        return cls(AtTable(table), table.refresh, lambda line: obey(table, line))

    @classmethod
    def encounter(cls, live: Encounter) -> Self:
        return cls(InEncounter(live), live.refresh, lambda line: live.take(read_line(line, live.view)))

    def look(self) -> Sight:
        self.refresh()
        return self._asked()[1]

    def enter(self, line: str) -> None:
        """A number, or nothing, is read against the player's own list, which has no ranking or default."""
        who, seen = self._asked()
        if seen.question.buttons and (line.isdecimal() or not line):
            self.game.play(who, chosen(line, [Option(b.action, b.label) for b in seen.question.buttons]), "")
            return
        try:
            self.obey(line)
        except OverError:
            raise OverError(seen.question.text) from None
        except StaleError:
            raise
        except (InputError, PlayError):
            raise InputError(_REFUSED) from None

    def _asked(self) -> tuple[str, Sight]:
        """Whoever has a question, with every player's own numbers."""
        shows = shown_in(self.game.match_id)
        sights = {who: self.game.sight(who, shows) for who in self.game.people}
        who = max(sights, key=lambda each: bool(sights[each].question.buttons))
        columns = zip(*(each.figures for each in sights.values()), strict=True)
        figures = tuple(max(column, key=lambda figure: figure.you) for column in columns)
        return who, replace(sights[who], figures=figures)
