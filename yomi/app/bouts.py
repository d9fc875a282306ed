"""Bouts: what is asked for, and keeping one on disk between steps so that it can be come back to."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Literal, Protocol, Self, TypeVar

from trainer.arena import Arena
from trainer.bouts.bout import Bout, SavedBout
from trainer.bouts.setup import Setup
from trainer.errors import PlayError
from trainer.game import Side
from trainer.history import player_key
from trainer.ladder.match import EXCHANGES, RivalMatch
from trainer.ladder.rivals import Rival, rival_of
from trainer.match.ledger import story
from trainer.match.view import view
from yomi.app.ladder import match_arena, new_match, rival_to_meet, standing
from yomi.core.progress import Progress
from yomi.errors import InputError, YomiError
from yomi.play.arenas import fight_arena, fight_of, open_history, opponent_name, player_name, rps_arena
from yomi.play.orders import Command, NameHabit, Plain, Respond
from yomi.play.session import News, Revised, Session
from yomi.play.stage import Asking, Button, Stage, stage
from yomi.scenario.load import parse_scenario
from yomi.storage.saves import Store


@dataclass(frozen=True)
class TrainRequest:
    player: str
    side: Side = Side.A
    opponent: str = "reader"
    risk: float | None = None
    seed: int | None = None
    memory: bool | None = None
    """Whether past bouts are remembered. By default they are, unless there is a seed."""
    guest: bool = False
    """A guest's history is neither read nor written."""


class Training:
    """One player's run of bouts. A history that cannot be used raises `StorageError` before any play."""

    def __init__(self, request: TrainRequest) -> None:
        if request.risk is not None and request.opponent != "reader":
            raise InputError(f"limits the reader, not the {request.opponent}. Leave it out.", "--risk")
        if request.guest and request.memory:
            raise InputError("needs the history, which --no-save leaves shut. Leave one out.", "--memory")
        self.request, self.player = request, player_name(request.player)
        self.history = None if request.guest else open_history()
        self.bouts: list[Bout] = []
        self._now = self.history.mark() if self.history else 0

    def next_bout(self, arena: Arena) -> Bout:
        asked = self.request
        setup = self.setup(asked.seed is None if asked.memory is None else asked.memory)
        self.bouts.append(Bout(arena, setup, self.history, self.bouts[-1].memory if self.bouts else None))
        return self.bouts[-1]

    def next_friendly(self, key: str | None, progress: Progress) -> Bout:
        """A guest's match on the ladder, against the rival with this key or else the first."""
        rival = rival_to_meet(None, self.player, key)
        match, _ = new_match(None, self.player, rival, progress, self.request.seed, len(self.bouts) + 1)
        self.bouts.append(match)
        return match

    def setup(self, remembers: bool) -> Setup:
        asked, number = self.request, len(self.bouts) + 1
        risk = math.inf if asked.risk is None else asked.risk
        setup = Setup(
            self.player, asked.side, asked.opponent, risk, number=number, memory=self._now * remembers
        )
        return setup if asked.seed is None else replace(setup, seed=asked.seed)


KEPT = 200
"""Older ones can no longer be resumed. Their moves stay in the history."""
SKIPPED = -1
GONE = f"Only the last {KEPT} are kept. Start a new one."


class Playable(Protocol):
    def record(self) -> Any: ...

    def save(self) -> None: ...


Played = TypeVar("Played", bound=Playable)


class KeptFile(Revised):
    format: Literal[1] = 1
    scenario: str | None
    """A scenario file; None for plain rock-paper-scissors."""
    stopped: bool = False
    """Whether the player asked for the review early, which ends the bout."""


class BoutFile(KeptFile):
    record: SavedBout
    fights: tuple[str, ...] = ()
    """The scenario files of a match on the ladder."""
    guess: int | None = None
    """Which of the suspects the player named; `SKIPPED` for none."""


class Kept(Session[Any, Played]):
    """A session whose view is the bout, drill or lesson itself. Its moves go on into the player's history.

    Without a file it cannot be come back to. Its history is then kept all the same, unless it is a guest's.
    """

    play: Played

    @classmethod
    def keeping(cls, play: Played, scenario: str | None = None, **more: object) -> Self:
        return cls._of(play, cls.STORE.model(scenario=scenario, record=play.record(), **more), filed=True)

    @classmethod
    def unfiled(cls, play: Played) -> Self:
        return cls._of(play, cls.STORE.model(scenario=None, record=play.record()), filed=False)

    @classmethod
    def _of(cls, play: Played, file: Any, *, filed: bool) -> Self:
        kept = cls()
        kept.play = play
        return kept._begin(file, file.record.id if filed else "")

    @classmethod
    def _resumed(cls, file: Any, progress: Progress) -> Played:
        raise NotImplementedError

    @classmethod
    def files_of(cls, player: str) -> list[tuple[str, Any, datetime]]:
        """A player's saves, with the name and time of each, the latest first. Damaged ones are skipped."""
        found = []
        for name in cls.STORE.names():
            with suppress(YomiError, OSError):
                file = cls.STORE.read(name)
                if player_key(file.record.player) == player_key(player):
                    found.append(
                        (name, file, datetime.fromtimestamp(cls.STORE.path(name).stat().st_mtime, UTC))
                    )
        return sorted(found, key=lambda each: each[2], reverse=True)

    def _load(self, record: Any) -> None:
        if self.id:
            self.play = self._resumed(record, self._progress)

    def _recorded(self, **changes: object) -> Any:
        """The record with `changes`. A bout with no file skips listing all its moves at each step."""
        return self.record.model_copy(update=changes | ({"record": self.play.record()} if self.id else {}))

    def _pass_on(self) -> None:
        self.play.save()

    def _shown(self, news: News) -> Played:
        return self.play


class KeptBout(Kept[Bout]):
    STORE = Store("bout", "page/bouts", BoutFile, GONE, KEPT)
    record: BoutFile
    saves_later = False
    """Whether the caller puts many moves in the history at once, and shows none until it has."""

    @classmethod
    def start(cls, request: TrainRequest, scenario: str | None, progress: Progress) -> Self:
        training = Training(request)
        return cls.keeping(training.next_bout(kept_arena(scenario, request, progress)), scenario)

    @classmethod
    def climb(cls, player: str, key: str | None, progress: Progress) -> Self:
        """Against the rival with this key, or else the next. A match that was left is carried on."""
        history = open_history()
        rival = rival_to_meet(history, player, key)
        if name := cls.unfinished_matches(player).get(rival):
            return cls.open(name, progress)
        match, fights = new_match(history, player, rival, progress)
        return cls.keeping(_placed(match), fights[0], fights=fights)

    @classmethod
    def unfinished_matches(cls, player: str) -> dict[Rival, str]:
        """For each rival, the name of the latest match that the player can carry on."""
        done = {bout.info.id for bout in open_history().bouts(player) if bout.result is not None}
        return {
            rival: name
            for name, file, _ in reversed(cls.files_of(player))
            if name not in done and not file.stopped and (rival := rival_of(file.record.opponent))
        }

    @classmethod
    def _resumed(cls, file: BoutFile, progress: Progress) -> Bout:
        if file.fights and (rival := rival_of(file.record.opponent)):
            arena = match_arena(file.fights, rival, progress)
            return _placed(RivalMatch.resume(arena, file.record, open_history()))
        return Bout.resume(
            kept_arena(file.scenario, file.record.setup, progress), file.record, open_history()
        )

    def again(self, progress: Progress) -> Self:
        """On the ladder, a pass leads to the next rival."""
        last = self.play.setup
        if isinstance(match := self.play, RivalMatch):
            return self.climb(last.player, (match.following or match.rival).key, progress)
        return self.start(TrainRequest(last.player, last.side, last.opponent), self.record.scenario, progress)

    @property
    def over(self) -> bool:
        return self.play.over or self.record.stopped

    def _play(self, command: Command) -> tuple[BoutFile, News]:
        match command:
            case Respond() if not self.record.stopped:
                ledger = self.play.match.ledger
                self.play.play(command.answer, call=command.call, save=False)
                return self._recorded(), story(self.play.match.ledger.since(ledger))
            case Plain(kind="stop") if isinstance(self.play, RivalMatch):
                raise PlayError(
                    "A match on the ladder is not ended early. Leave it, and it will carry on later."
                )
            case Plain(kind="stop"):
                return self._recorded(stopped=True), ()
            case NameHabit():
                return self._recorded(guess=self._first_guess(command.guess)), ()
        raise PlayError("This bout has been ended." if self.record.stopped else "That is not for a bout.")

    def _first_guess(self, guess: int | None) -> int:
        if isinstance(bout := self.play, RivalMatch) and bout.over:
            suspects = len(bout.suspects)
        elif self.over and (secret := bout.secret):
            suspects = len(secret.suspects)
        else:
            raise PlayError(
                "A habit is named after a match on the ladder, and ties after a bout with a stranger."
            )
        if guess is not None and not 0 <= guess < suspects:
            raise PlayError("That is not one of the answers to choose from.")
        return next(each for each in (self.record.guess, guess, SKIPPED) if each is not None)

    def _pass_on(self) -> None:
        if not self.saves_later:
            self.play.save()

    def stage(self, news: tuple[str, ...]) -> Stage:
        bout, other = self.play, self.play.setup.side.other
        name = bout.arena.game.names[other] if fight_of(bout.arena) else opponent_name(bout.setup.opponent)
        asked, prompt = Asking("over", ""), None if self.over else bout.prompt
        if prompt:
            decision = prompt.decision
            buttons = tuple(Button(each.action, each.label, each.note) for each in prompt.options)
            text = decision.prompt or f"Exchange {prompt.exchange}"
            asked = Asking("move" if decision.secret else "choice", text, buttons, decision.follow_up)
            asked = replace(asked, seal=prompt.seal)
        opening = "Make your move to turn their card over." if asked.seal else "No move has been made yet."
        if isinstance(bout, RivalMatch):
            opening = f"{name}: “{bout.rival.hello}”"
            if prompt:
                near = prompt.exchange >= EXCHANGES
                asked = replace(asked, text="The last fight" if near else f"{asked.text} of {EXCHANGES}")
        shown = stage(
            view(bout.match), ("You", name) if other else (name, "You"), other, asked, news, opening
        )
        return replace(shown, verdict="") if bout.over else shown


def _placed(match: RivalMatch) -> RivalMatch:
    rungs = standing(open_history(), match.setup.player).rungs
    match.beaten = frozenset(rung.rival for rung in rungs if rung.state == "passed")
    return match


def kept_arena(scenario: str | None, who: Setup | TrainRequest, progress: Progress) -> Arena:
    if scenario is None:
        return rps_arena(who.player, who.side, who.opponent)
    return fight_arena(parse_scenario(scenario).solve(progress))
