"""A live fight of two, between a player and a character."""

import copy
import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Any, Self

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.history import BoutInfo, History
from trainer.history.store import Filer, common
from trainer.match.chance import Chance
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import story
from trainer.match.prompt import Prompt
from trainer.reader import Reader
from yomi.advice.advise import reader_of, recent_bouts
from yomi.advice.character import Character, Habit, Mind
from yomi.advice.habits import DEFAULT_RISK
from yomi.advice.interventions import ShotAdvice, hit_chance, read_hit, shoot
from yomi.core.dice import Dice
from yomi.core.interventions import Brink
from yomi.core.progress import Progress, silent
from yomi.core.protocol import SYSTEMS, Fight, Scenario, interventions_of
from yomi.errors import InputError, TooLargeError, blaming
from yomi.play import orders
from yomi.play.answers import GOES_ON, answer_prompt, carried_on, force, read_dice, rolled
from yomi.play.arenas import open_history, player_name
from yomi.play.lines import Context, Named
from yomi.play.naming import who_is
from yomi.play.session import News, Session
from yomi.play.table import brinks
from yomi.play.table.corrections import corrected
from yomi.play.table.deeds import Free, OutsideAttack, improvise, stunt
from yomi.play.table.record import (
    TABLES,
    SavedEntry,
    Settings,
    TableRecord,
    latest_unfinished,
    new_seed,
    timestamp,
)
from yomi.play.table.versions import VersionedFight
from yomi.play.table.view import TableView, story_of, view_of
from yomi.scenario.load import parse_scenario
from yomi.scenario.toml_text import parse_toml


class Leaning:
    def __init__(self, history: History, info: BoutInfo) -> None:
        self._history, self._info = history, info
        self._reader: tuple[Reader, Sequence[Choice]] | None = None
        self.problem = ""
        """Why the history could not be read."""

    def predict(self, moves: Sequence[Choice], decision: Decision) -> Floats:
        """The player's chances at `decision`, from their earlier bouts and `moves` in this one."""
        if self._reader is None or common(self._reader[1], moves) < len(self._reader[1]):
            self._reader = copy.deepcopy(self._earlier), ()
        reader, seen = self._reader
        for move in moves[len(seen) :]:
            reader.observe(move.other, move.own, move.decision, move.winner)
        self._reader = reader, moves
        return reader.predict(decision)

    @cached_property
    def _earlier(self) -> Reader:
        try:
            past = recent_bouts(self._history, self._info.player, self._info.id)
        except self._history.failure as error:
            past, self.problem = [], f"The character knows only this fight's moves. {error}"
        return reader_of(past, self._info.side.other)


MAX_STEPS = 10_000
_TAKING_BACK = orders.Plain(kind="undo"), orders.Plain(kind="back")


class _Chance(Chance):
    """Saved tables know a moment by what the fight dumps of it."""

    def __init__(self, seed: str, fight: VersionedFight) -> None:
        super().__init__(int(seed, 16))
        self._fight = fight

    def moment(self, state: Any, played: int) -> str:
        dumped = json.dumps(self._fight.dump(state), sort_keys=True)
        return f"{played}:{hashlib.sha256(dumped.encode()).hexdigest()[:16]}"


class Table(Session[TableRecord, TableView]):
    STORE = TABLES

    match: Match
    _game: VersionedFight
    _filer: Filer | None
    _leaning: Leaning | None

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
        record = TableRecord(
            title=scenario.heading,
            scenario=scenario.to_toml(),
            settings=settings,
            real_dice=real_dice,
            bout=secrets.token_hex(12),
            seed=new_seed(seed),
            entries=(SavedEntry(state=fight.dump(fight.start)),),
        )
        table = cls(progress=progress)
        table._seat(record, fight)
        table._load(record)
        table.match.run_on()
        name, news = PurePath(scenario.source).stem or scenario.heading, story(table.match.ledger.entries)
        return table._begin(table._recorded(), name, news, numbered=True)

    @property
    def state(self) -> Any:
        return self._game.at(self.match.state)[1]

    @property
    def fight(self) -> Fight[Any]:
        """With the fighters as they now are."""
        return self._game.at(self.match.state)[0]

    @property
    def context(self) -> Context:
        view, melee, called = self.view, self.fight.scenario.ruleset.melee(), self._called
        keys = {**view.facts, **view.scores}
        own = [{key[2:]: value for key, value in keys.items() if key[:2] == f"{side.key}."} for side in Side]
        fighters = [Named(called[side], side.key, side.key, own[side], called[side.other]) for side in Side]
        choices = [each.label for each in view.prompt.choices]
        return Context(
            fighters, choices, view.prompt.kind, self.fight.sealed, melee.knacks if melee else None, keys
        )

    def weigh(self, shot: orders.Shoot) -> ShotAdvice:
        """Whether such an attack would be wise now. Nothing changes."""
        with self.lock:
            self.refresh()
            at, hit, damage = self._aimed(shot)
            return shoot(self.fight, at, hit, damage, self._game.at(self.match.settled_state())[1])

    def story(self) -> str:
        return story_of(self.view, self.match)

    def _match_id(self, record: TableRecord) -> str:
        return record.bout

    def _load(self, record: TableRecord) -> None:
        if not hasattr(self, "_game"):
            self._seat(
                record, parse_scenario(record.scenario).solve(self._progress, exact=record.settings.exact)
            )
        elif record.settings != self._settings:  # The player has been renamed, or forgotten.
            self._seat(record, self._game.first)
        seats = (PERSON, self._policy) if self._mind.side else (self._policy, PERSON)
        ledger = record.ledger(self._game)
        chance, knowing = _Chance(record.seed, self._game), self._game.at_a_seat if self._filer else None
        self.match = Match(self._game.arena, seats, chance, ledger, ask=self._ask, knowing=knowing)
        self._loaded, self._entries = record, ledger.entries.copy()
        self.match.prompt()
        if self._filer:
            self._filer = Filer(self._filer.history, self._filer.info)

    def _seat(self, record: TableRecord, fight: Fight[Any]) -> None:
        """Set up what lasts for the whole fight: the game, the character, and the player's history."""
        self._settings = settings = record.settings
        self._game = VersionedFight(
            fight, lambda version: version.solve(self._progress, exact=settings.exact), asks=True
        )
        self._mind = mind = Mind(fight, settings.character)
        self._filer = self._leaning = None
        if player := settings.player:
            system = fight.scenario.SYSTEM
            info = BoutInfo(record.bout, player, mind.side.other, record.title, mind.name, system)
            self._filer, self._leaning = Filer(open_history(), info), Leaning(open_history(), info)

    def _play(self, command: orders.Command) -> tuple[TableRecord, News]:
        def obey() -> str | None:
            if len(self.match.ledger.entries) >= MAX_STEPS and command not in _TAKING_BACK:
                raise TooLargeError(f"A table holds {MAX_STEPS:,} steps. Start a new one from this position.")
            return self._obey(self.match, command)

        news = self.match.take(obey)
        return self._recorded(), news

    def _obey(self, match: Match, command: orders.Command) -> str | None:
        """Returns what there is to say of a step that adds nothing to the story."""
        brink = None if match.last.pending else self._game.brink(match.state)
        match command:
            case orders.Respond() if brink:
                self._answer_brink(match, brink, command)
            case orders.Decide():
                if brink is None or (command.who and self._side(command.who).key != brink.side):
                    raise InputError(brinks.NOT_ASKED)
                match.begin(brinks.deed(brink, command))
            case orders.Respond(side=str(key)):
                match.submit(command.answer, Side.of(key))
            case orders.Respond():
                answer_prompt(match, command.answer)
            case orders.Plain(kind="undo"):
                return match.undo()
            case orders.Plain(kind="back"):
                return match.back()
            case orders.UseDice():
                return match.use_real_dice(command.real)
            case orders.Plain(kind="redraw"):
                match.redraw()
            case orders.Force():
                force(match, command.answer)
            case orders.Plain(kind="carry-on"):
                going_on = self._game.beside(match.state, carried_on(self.fight, self.state))
                match.amend(self._game.arrived(going_on), GOES_ON)
            case orders.Improvise():
                improvise(match, stunt(command))
            case orders.Wound(kind="hurt"):
                self._obey(match, orders.Shoot(at=command.who, hit="1", damage=command.amount))
            case orders.Shoot():
                at, hit, damage = self._aimed(command)
                match.begin(OutsideAttack(at=at.key, hit=hit, damage=str(damage)))
            case orders.Challenge(surprise=True):
                told = f"{self.fight.names[self._side(command.whom)]} declines, or is taken by surprise."
                match.begin(Free(by=self._side(command.by).key), told)
            case _:
                state, told = corrected(self._game, match.settled_state(), self._changes(command))
                state = self._game.recalling(state, match.choices(match.side))
                match.amend(self._game.arrived(state), told)
        return None

    def _ask(self, state: Any) -> Prompt | None:
        """The player is asked for their own fighter, and the game master alone for the other."""
        if (brink := self._game.brink(state)) is None:
            return None
        side, (fight, inner) = Side.of(brink.side), self._game.at(state)
        fighter = fight.scene(inner).fighters[side]
        asked = brinks.question(brink, fighter.name, fighter.summary)
        return asked if side is self._mind.side else replace(asked, side=side)

    def _answer_brink(self, match: Match, brink: Brink, given: orders.Respond) -> None:
        """A further move means that the fight goes on."""
        verdict = brinks.read_answer(brink, given.answer, interventions_of(self.fight).moves)
        if given.side not in (None, brink.side):
            raise InputError(brinks.NOT_ASKED)
        match.begin(brinks.deed(brink, verdict or brinks.going_on(brink)))
        if verdict is None:
            match.run_on()
            if match.prompt().kind == "move":
                answer_prompt(match, given.answer)

    def _changes(self, command: orders.Command) -> Mapping[str, str]:
        """To the fight's dotted keys."""
        match command:
            case orders.Change(who=None):
                return command.changes
            case orders.Change(who=str(who)):
                return {f"{self._side(who).key}.{key}": value for key, value in command.changes.items()}
            case orders.Wound(kind="heal"):
                roller = self.match.chance.roller(len(self.match.ledger.entries), by_hand=True)
                amount = rolled(read_dice(command.amount, "amount"), roller)
                return {f"{self._side(command.who).key}.hp": f"+{amount}"}
            case orders.Move():
                return {f"{self._side(command.who).key}.square": command.square}
            case orders.Personal(kind="part"):
                return {"over": "true"}
        raise InputError("That is for an encounter, and these two are fighting already.")

    def _aimed(self, shot: orders.Shoot) -> tuple[Side, float, Dice]:
        at = self._side(shot.at)
        if not (shot.damage and shot.hit):
            raise InputError(f"Give the damage and the chance to hit, like: shoot {at.key} d8 60%")
        with blaming(key="hit"):
            hit = read_hit(shot.hit)
        return at, hit_chance(self.fight, at, hit), read_dice(shot.damage, "damage")

    @property
    def _called(self) -> tuple[str, str]:
        """Two of one name have only their letters."""
        names = self.fight.names
        return ("a", "b") if names[0] == names[1] else names

    def _side(self, who: str) -> Side:
        for known in (self._called, ("a", "b")):
            if who in known:
                return Side(known.index(who))
        raise who_is(who, self._called)

    def _policy(self, state: Any, decision: Decision) -> Floats:
        habit, risk = None, self._settings.risk
        if self._leaning and risk is not None and decision.secret:
            habit = Habit(self._leaning.predict(self.match.choices(self.match.side), decision), risk)
        fight, state = self._game.at(state)
        if fight is not self._mind.fight:
            self._mind = self._mind.meeting(fight)
        return self._mind.policy(state, habit).mix

    def _recorded(self) -> TableRecord:
        """The match as a record. Only the entries that are new since the last are written out afresh."""
        ledger, state = self.match.ledger, self.state
        kept = common(self._entries, ledger.entries)
        added = (SavedEntry.of(entry, self._game) for entry in ledger.entries[kept:])
        changes = {
            "position": self.fight.describe(state),
            "over": self._game.over(self.match.state),
            "updated": timestamp(),
            "real_dice": ledger.real_dice,
            "drawn": ledger.drawn,
            "draws": ledger.draws,
            "shown": tuple(sorted(set(ledger.shown))),
            "entries": (*self._loaded.entries[:kept], *added),
        }
        self._loaded, self._entries = self._loaded.model_copy(update=changes), ledger.entries.copy()
        return self._loaded

    def _pass_on(self) -> None:
        """Put the player's moves in their history, with their score if the fight is over."""
        if self._filer:
            match, over = self.match, self._game.over(self.match.state)
            self._filer.file(
                match.choices(match.side), match.arena.score(match.state, match.side, 1) if over else None
            )

    def _shown(self, news: News) -> TableView:
        behind = self._filer and self._filer.problem
        warning = f"The table is saved, but the player's history is behind. {behind}" if behind else ""
        warning = warning or (self._leaning.problem if self._leaning else "")
        return view_of(self.id, self.record, self._game, self.match, news, warning)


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
        check_risk(risk, recorded=self.record, key="lean" if self.lean else "risk")
        name = self.scenario.names[who.side.other] if self.player is None else self.player
        player = player_name(name) if self.record else None
        given = {
            "npc": who.side.key,
            "temperament": who.temperament,
            "motive": who.motive,
            "weight": who.weight,
        }
        return Settings.model_validate(given | {"player": player, "risk": risk, "exact": self.exact})


def check_risk(risk: float | None, *, recorded: bool, key: str = "risk") -> None:
    if risk is not None and not recorded:
        raise InputError("needs a player on record to lean on.", key=key)
    if risk is not None and not 0 <= risk <= 1:
        raise InputError(f"is {risk}. Write a number from 0 to 1.", key=key)


def start_table(request: TableRequest, progress: Progress = silent) -> Table:
    scenario, settings = request.scenario, request.settings
    return Table.start(scenario, settings, real_dice=request.real_dice, seed=request.seed, progress=progress)


def find_unfinished(request: TableRequest) -> str | None:
    """The latest table that was started just like this, and has not ended."""
    wanted = request.settings, _keys(request.scenario.to_toml())
    return latest_unfinished(
        TABLES, request.seed, lambda each: (each.settings, _keys(each.scenario)) == wanted
    )


def _keys(scenario: str) -> dict[str, object]:
    """The page always names the system, and a file need not."""
    with suppress(InputError):
        return {"system": SYSTEMS[0]} | parse_toml(scenario, "")
    return {}
