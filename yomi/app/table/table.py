"""A live fight. Every change is on disk before it is returned, or else has not happened."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import PurePath
from typing import Any, Self

from solver.arrays import Floats
from trainer.errors import OverError, PlayError, StaleError
from trainer.game import Decision, Side
from trainer.history import BoutInfo
from trainer.history.filing import Filer, common
from trainer.match.chance import Chance
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Entry, story
from trainer.match.prompt import unscored
from trainer.match.tickets import MOVED_ON, REPLACED, UNCHECKED, Ticket
from yomi.advice.character import Habit, Mind
from yomi.advice.interventions import Bonus, Shot, hit_chance, shoot
from yomi.app.answers import answer_prompt, chosen
from yomi.app.practice import open_history
from yomi.app.table.changing import Changing
from yomi.app.table.corrections import corrected
from yomi.app.table.deeds import Attack, Free, Improvised
from yomi.app.table.improvising import improvise
from yomi.app.table.leaning import Leaning
from yomi.app.table.record import TABLES, Record, SavedEntry, Settings, new_seed, timestamp
from yomi.app.table.view import TableView, view_of
from yomi.core.dice import Dice
from yomi.core.progress import Progress, silent
from yomi.core.protocol import Fight, Scenario
from yomi.errors import InputError, TooLargeError
from yomi.scenario.load import parse_scenario
from yomi.storage.home import LockError
from yomi.storage.saves import Save

MAX_STEPS = 10_000


class _Chance(Chance):
    """Saved tables know a moment by what the fight dumps of it."""

    def __init__(self, seed: str, fight: Changing) -> None:
        super().__init__(int(seed, 16))
        self._fight = fight

    def moment(self, state: Any, played: int) -> str:
        dumped = json.dumps(self._fight.dump(state), sort_keys=True)
        return f"{played}:{hashlib.sha256(dumped.encode()).hexdigest()[:16]}"


class Table:
    """A match between a player and a character. Threads may share it, and programs may open the same one.

    Each change returns the new `view`. If its ticket is out of date, here or in another program, `StaleError`
    is raised, and `view` is brought up to date.
    """

    def __init__(self, record: Record, fight: Fight[Any], progress: Progress) -> None:
        """Use `start` or `open`."""
        self._record, self._lock = record, threading.RLock()
        self._game = Changing(fight, lambda version: version.solve(progress, exact=record.settings.exact))
        self._mind = mind = Mind(fight, record.settings.character)
        self._filer = self._leaning = None
        if player := record.settings.player:
            info = BoutInfo(
                record.bout, player, mind.side.other, record.title, mind.name, fight.scenario.SYSTEM
            )
            self._filer, self._leaning = Filer(open_history(), info), Leaning(open_history(), info)
        self._entries: list[Entry] = []
        """Those of `_record`, as the match has them."""
        self._save: Save[Record]
        self.match: Match
        self.view: TableView

    @classmethod
    def start(
        cls,
        scenario: Scenario,
        settings: Settings,
        *,
        real_dice: bool = False,
        seed: int | None = None,
        progress: Progress = silent,
    ) -> Self:
        fight = scenario.solve(progress, exact=settings.exact)
        record = Record(
            title=scenario.heading,
            scenario=scenario.to_toml(),
            settings=settings,
            real_dice=real_dice,
            bout=secrets.token_hex(12),
            seed=new_seed(seed),
            entries=(SavedEntry(state=fight.dump(fight.start)),),
        )
        table = cls(record, fight, progress)
        table._set_out(record)
        table.match.run_on()
        record = table._recorded()
        table._save = TABLES.add(record, PurePath(scenario.source).stem or scenario.heading, numbered=True)
        table._show(record, story(table.match.ledger.entries))
        return table

    @classmethod
    def open(cls, name: str, progress: Progress = silent) -> Self:
        """A saved table, just as it was left. A damaged or newer one raises `StorageError`."""
        record = TABLES.read(name)
        try:
            fight = parse_scenario(record.scenario).solve(progress, exact=record.settings.exact)
            table = cls(record, fight, progress)
        except TooLargeError:
            raise
        except InputError as error:
            raise TABLES.damaged(name, error) from None
        table._save = Save(TABLES, name)
        table.refresh()
        return table

    @property
    def id(self) -> str:
        return self._save.name

    @property
    def state(self) -> Any:
        return self._game.at(self.match.state)[1]

    @property
    def fight(self) -> Fight[Any]:
        """With the fighters as they now are."""
        return self._game.at(self.match.state)[0]

    def refresh(self) -> TableView:
        """The view, with anything that another program has done since."""
        with self._lock:
            if self._save.changed:
                self._load()
            return self.view

    def answer(self, answer: str = "", ticket: Ticket = UNCHECKED) -> TableView:
        """Answer the prompt with a move, a choice or a roll. Nothing takes the default, or rolls the dice."""
        return self.change(lambda match: answer_prompt(match, answer), ticket)

    def attack(self, at: Side, damage: Dice, hit: float | Bonus, ticket: Ticket = UNCHECKED) -> TableView:
        """An attack from outside on the fighter `at`. `hit` is 1 if it hit, 0 if not, or a chance."""
        hit = hit_chance(self.fight, at, hit)
        deed = Attack.model_validate({"at": at.key, "hit": hit, "damage": str(damage)})
        return self.change(lambda match: match.begin(deed), ticket)

    def weigh_attack(self, at: Side, damage: Dice, hit: float | Bonus) -> Shot:
        """Whether such an attack would be wise now. Nothing changes."""
        with self._lock:
            self.refresh()
            return shoot(self.fight, at, hit, damage, self._game.at(self.match.settled_state())[1])

    def decline(self, side: Side, ticket: Ticket = UNCHECKED) -> TableView:
        """The fighter on `side` declines a challenge, or is surprised, so the other acts for free."""
        deed = Free.model_validate({"by": side.other.key})
        told = f"{self.fight.names[side]} declines, or is taken by surprise."
        return self.change(lambda match: match.begin(deed, told), ticket)

    def correct(self, changes: Mapping[str, str], ticket: Ticket = UNCHECKED) -> TableView:
        """Change any of the view's `facts` and `scores`, as one step."""
        return self.change(
            lambda match: match.amend(*corrected(self._game, match.settled_state(), changes)), ticket
        )

    def improvise(self, deed: Improvised, ticket: Ticket = UNCHECKED) -> TableView:
        return self.change(lambda match: improvise(match, deed), ticket)

    def carry_on(self, ticket: Ticket = UNCHECKED) -> TableView:
        """Ignore the roll that broke the fight up."""

        def go_on(match: Match) -> None:
            if (state := self.fight.carried_on(self.state)) is None:
                raise InputError("The fight has not been broken up, so there is nothing to carry on from.")
            match.amend(self._game.beside(match.state, state), "The fight goes on.")

        return self.change(go_on, ticket)

    def force(self, answer: str, ticket: Ticket = UNCHECKED) -> TableView:
        """Seal a move of your own choosing for the character. To change an open choice, go `back` to it."""
        side = self._mind.side
        return self.change(
            lambda match: match.force(chosen(answer, unscored(match.sealed_decision(), side))), ticket
        )

    def use_real_dice(self, real: bool, ticket: Ticket = UNCHECKED) -> TableView:
        return self.change(lambda match: match.use_real_dice(real), ticket)

    def change(self, change: Callable[[Match], str | None], ticket: Ticket = UNCHECKED) -> TableView:
        """Take any step of the match, such as `Match.undo`, `Match.back` or `Match.redraw`."""
        with self._lock:
            seen = self.view
            if self.refresh() is not seen and ticket.revision is None:
                raise StaleError(MOVED_ON)
            match, before = self.match, self.match.ledger
            try:
                if (news := match.take(lambda: change(match), ticket)) is None:
                    return self.view
                if len(match.ledger.entries) > MAX_STEPS:
                    raise TooLargeError(
                        f"A table holds {MAX_STEPS:,} steps. Start a new one from this position."
                    )
                self._save.write(record := self._recorded(), self._file)
            except BaseException as error:
                match.ledger = before
                if isinstance(error, StaleError):
                    self.refresh()
                elif isinstance(error, PlayError) and not isinstance(error, OverError):
                    raise InputError(str(error)) from None
                raise
            return self._show(record, news)

    def _policy(self, state: Any, decision: Decision) -> Floats:
        habit, risk = None, self._record.settings.risk
        if self._leaning and risk is not None and decision.secret:
            habit = Habit(self._leaning.predict(self.match.choices(self.match.side), decision), risk)
        fight, state = self._game.at(state)
        if fight is not self._mind.fight:
            self._mind = self._mind.meeting(fight)
        return self._mind.policy(state, habit).mix

    def _set_out(self, record: Record) -> None:
        seats = (PERSON, self._policy) if self._mind.side else (self._policy, PERSON)
        ledger = record.ledger(self._game)
        self.match = Match(self._game.arena, seats, _Chance(record.seed, self._game), ledger)
        self._record, self._entries = record, ledger.entries.copy()

    def _load(self) -> None:
        with self._save.reading() as record:
            if record.bout != self._record.bout:
                raise StaleError(REPLACED)
            if record.settings != self._record.settings:
                raise StaleError("This table's player was renamed or forgotten. Open the table again.")
            try:
                self._set_out(record)
                self.match.prompt()
            except TooLargeError:
                raise
            except (ValueError, TypeError, LookupError) as error:
                raise TABLES.damaged(self.id, error) from None
            record = self._recorded()
        if self._filer:
            self._filer = Filer(self._filer.history, self._filer.info)
            with suppress(LockError), TABLES.locked():  # One in a read-only folder can still be looked at.
                if not self._save.changed:
                    self._file()
        self._show(record, ())

    def _recorded(self) -> Record:
        ledger, state = self.match.ledger, self.state
        kept = common(self._entries, ledger.entries)
        added = (SavedEntry.of(entry, self._game) for entry in ledger.entries[kept:])
        changes = {
            "revision": ledger.counter.revision,
            "taken": ledger.counter.taken,
            "position": self.fight.describe(state),
            "over": self.fight.decision(state) is None,
            "updated": timestamp(),
            "real_dice": ledger.real_dice,
            "drawn": ledger.drawn,
            "draws": ledger.draws,
            "shown": tuple(sorted(set(ledger.shown))),
            "entries": (*self._record.entries[:kept], *added),
        }
        return self._record.model_copy(update=changes)

    def _file(self) -> None:
        """Put the player's moves in their history, with their score if the fight is over."""
        if self._filer:
            match, over = self.match, self.fight.decision(self.state) is None
            self._filer.file(
                match.choices(match.side), match.arena.score(match.state, match.side, 1) if over else None
            )

    def _show(self, record: Record, news: tuple[str, ...]) -> TableView:
        self._record, self._entries = record, self.match.ledger.entries.copy()
        behind = self._filer and self._filer.problem
        warning = f"The table is saved, but the player's history is behind. {behind}" if behind else ""
        warning = warning or (self._leaning.problem if self._leaning else "")
        self.view = view_of(self.id, record, self._game, self.match, news, warning)
        return self.view
