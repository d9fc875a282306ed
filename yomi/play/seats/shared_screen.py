"""A terminal that the players can see. The game master may type at it, but is told no more than they."""

from dataclasses import dataclass, replace

from trainer.errors import OverError, PlayError, StaleError
from trainer.match.prompt import Option
from yomi.errors import InputError
from yomi.play.answers import chosen
from yomi.play.encounter.encounter import Encounter
from yomi.play.lines import Ask, SaveStory, read_line
from yomi.play.seats.moves import AtTable, InEncounter, Seated, answer
from yomi.play.seats.player_view import PlayerView, SeatQuestion
from yomi.play.seats.tokens import shown_in
from yomi.play.stage import Button
from yomi.play.table import brinks
from yomi.play.table.table import Table

_REFUSED = "That cannot be done now. Type one of the choices. Only the game master's view says why."


@dataclass(frozen=True)
class Shared:
    session: Table | Encounter

    def look(self) -> PlayerView:
        self.session.refresh()
        seen = self._asked()[1]
        return self._with_brink(seen) if seen.question.kind == "wait" else seen

    def enter(self, line: str) -> None:
        """A number, or nothing, is read against the player's own list, which has no ranking or default."""
        session, (who, seen) = self.session, self._asked()
        if seen.question.buttons and (line.isdecimal() or not line):
            action = chosen(line, [Option(each.action, each.label) for each in seen.question.buttons])
            session.take(session.order(answer(self._seated, who, action)))
            return
        try:
            if isinstance(command := read_line(line, session.context), Ask | SaveStory):
                raise InputError(_REFUSED)
            session.take(session.order(command))
        except OverError:
            raise OverError(seen.question.text) from None
        except StaleError:
            raise
        except (InputError, PlayError):
            raise InputError(_REFUSED) from None

    def _with_brink(self, seen: PlayerView) -> PlayerView:
        """Ask whether a foe gives up or falls, since the game master has no other screen to be asked on."""
        session, prompt = self.session, self.session.view.prompt
        if not brinks.asks(prompt):
            return seen
        doubt = None if isinstance(session, Table) else session.now.doubt
        foe = doubt.name if doubt else next(each.name for each in seen.figures if not each.you)
        buttons = tuple(Button(e.action, e.label) for e in prompt.choices if e.action not in prompt.withheld)
        asked = SeatQuestion("choice", f"For {foe}, the game master decides", buttons)
        return replace(seen, name="", question=asked)

    @property
    def _seated(self) -> Seated:
        return AtTable(self.session) if isinstance(self.session, Table) else InEncounter(self.session)

    def _asked(self) -> tuple[str, PlayerView]:
        """Whoever has a question, with every player's own numbers."""
        shows = shown_in(self.session.match_id)
        sights = {who: self._seated.sight(who, shows) for who in self._seated.people}
        who = max(sights, key=lambda each: bool(sights[each].question.buttons))
        columns = zip(*(each.figures for each in sights.values()), strict=True)
        figures = tuple(max(column, key=lambda figure: figure.you) for column in columns)
        return who, replace(sights[who], figures=figures)
