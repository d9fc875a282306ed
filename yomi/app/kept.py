"""Bouts, and any other play, kept on disk between steps, so that they can be left and come back to."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

from trainer.arena import Arena
from trainer.bouts.bout import Bout, SavedBout
from trainer.bouts.setup import Setup
from trainer.choice import Call
from trainer.errors import PlayError, StaleError
from trainer.history import player_key
from trainer.ladder.match import RivalMatch
from trainer.ladder.rivals import Rival, rival_of
from trainer.ladder.series import EXCHANGES
from trainer.match.ledger import story
from trainer.match.tickets import MOVED_ON, Ticket
from trainer.match.view import view
from trainer.stored import Stored
from yomi.app.ladder import match_arena, new_match, rival_to_meet, standing
from yomi.app.practice import fight_arena, fight_of, open_history, opponent_name, rps_arena
from yomi.app.stage import Asking, Button, Stage, stage
from yomi.app.train import Training, TrainRequest
from yomi.core.progress import Progress
from yomi.errors import YomiError
from yomi.scenario.load import parse_scenario
from yomi.storage.saves import Save, Store

KEPT = 200
"""Older ones can no longer be resumed. Their moves stay in the history."""
SKIPPED = -1
GONE = f"Only the last {KEPT} are kept. Start a new one."


class Playable(Protocol):
    def record(self) -> Any: ...

    def save(self) -> None: ...


Played = TypeVar("Played", bound=Playable)


class KeptFile(Stored):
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
    """Which of the match's suspects the player named; `SKIPPED` for none."""


class Kept(Generic[Played]):
    """A step is in the file before it is in the history, and in both before it is shown."""

    STORE: ClassVar[Store[Any]]

    def __init__(self, play: Played, save: Save[Any], file: KeptFile) -> None:
        self.play: Played = play
        self.id, self.file, self._save = save.name, file, save

    @classmethod
    def open(cls, name: str, progress: Progress) -> Self:
        save = Save(cls.STORE, name)
        with save.reading() as file:
            return cls(cls._resumed(file, progress), save, file)

    @classmethod
    def _resumed(cls, file: Any, progress: Progress) -> Played:
        raise NotImplementedError

    @classmethod
    def files_of(cls, player: str) -> list[tuple[str, Any, datetime]]:
        """Each with its name and the time of its last step, the latest first. A damaged one is nobody's."""
        found = []
        for name in cls.STORE.names():
            with suppress(YomiError, OSError):
                file = cls.STORE.read(name)
                if player_key(file.record.player) == player_key(player):
                    found.append(
                        (name, file, datetime.fromtimestamp(cls.STORE.path(name).stat().st_mtime, UTC))
                    )
        return sorted(found, key=lambda each: each[2], reverse=True)

    def save(self) -> None:
        """Catch up with steps that were taken on `play` itself."""
        self._step(lambda: None)

    def refresh(self) -> None:
        """Raises `StaleError` if it must be opened again."""
        if self._save.changed:
            raise StaleError(MOVED_ON)

    @classmethod
    def _added(cls, play: Played, scenario: str | None, **more: object) -> Self:
        file = cls.STORE.model(scenario=scenario, record=play.record(), **more)
        return cls(play, cls.STORE.add(file, file.record.id), file)

    def _step(self, change: Callable[[], object], **changes: object) -> None:
        try:
            change()
            file = self.file.model_copy(update={"record": self.play.record(), **changes})
            if file != self.file:
                self._save.write(file)
        except BaseException as error:
            if not isinstance(error, PlayError):
                self._save.seen = b""  # What is in memory may be ahead of the file.
            raise
        self.file = file
        self.play.save()


class KeptBout(Kept[Bout]):
    STORE = Store("bout", "page/bouts", BoutFile, GONE, KEPT)
    file: BoutFile

    @classmethod
    def start(cls, request: TrainRequest, scenario: str | None, progress: Progress) -> Self:
        training = Training(request)
        return cls._added(training.next_bout(kept_arena(scenario, request, progress)), scenario)

    @classmethod
    def climb(cls, player: str, key: str | None, progress: Progress) -> Self:
        """Against the rival with this key, or else the next. A match that was left is carried on."""
        history = open_history()
        rival = rival_to_meet(history, player, key)
        if name := cls.unfinished_matches(player).get(rival):
            return cls.open(name, progress)
        match, fights = new_match(history, player, rival, progress)
        return cls._added(_placed(match), fights[0], fights=fights)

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
        return self.start(TrainRequest(last.player, last.side, last.opponent), self.file.scenario, progress)

    @property
    def over(self) -> bool:
        return self.play.over or self.file.stopped

    def answer(self, action: str, ticket: Ticket, call: Call | None = None) -> tuple[str, ...]:
        """Play a move, and tell what came of it."""
        if self.file.stopped:
            raise StaleError("This bout has been ended.")
        match, before = self.play.match, len(self.play.match.ledger.entries)
        self._step(lambda: self.play.play(action, ticket, call=call, save=False))
        return story(match.ledger.entries[before:])

    def stop(self) -> None:
        if isinstance(self.play, RivalMatch):
            raise PlayError("A match on the ladder is not ended early. Leave it, and it will carry on later.")
        self._step(lambda: None, stopped=True)

    def name_habit(self, guess: int) -> None:
        """The first guess stands."""
        if not (isinstance(match := self.play, RivalMatch) and match.over):
            raise PlayError("A habit is named after a match on the ladder.")
        if not SKIPPED <= guess < len(match.suspects):
            raise PlayError("That is not one of the habits to choose from.")
        if self.file.guess is None:
            self._step(lambda: None, guess=guess)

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
