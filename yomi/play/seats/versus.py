"""Person against person, in any rule set or plain rock-paper-scissors. The host only referees."""

import secrets
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import Field

from trainer.analysis.postmortem import who_read_whom
from trainer.analysis.scoring import score
from trainer.analysis.tells import find_tells
from trainer.arena import Arena
from trainer.bouts.review import score_lines
from trainer.choice import Choice
from trainer.errors import PlayError
from trainer.game import Side
from trainer.history import BoutInfo, History, player_key
from trainer.history.store import Filer
from trainer.match.chance import Chance
from trainer.match.engine import PERSON, Match
from trainer.match.ledger import Entry, Ledger
from trainer.match.view import view
from trainer.stored import SideKey
from yomi.core.progress import Progress, silent
from yomi.core.scene import Scene
from yomi.errors import InputError, YomiError, blaming
from yomi.play.arenas import fight_arena, fight_of, open_history, player_name, rps_arena
from yomi.play.orders import Command, Plain, Respond
from yomi.play.seats.player_view import PlayerView, SeatReview, Shows, listed, result, sight_of
from yomi.play.session import News, Revised, Session
from yomi.play.stage import Asking, Button, Stage, stage
from yomi.scenario.load import parse_scenario
from yomi.storage.saves import Store


def review_of(info: BoutInfo, moves: Sequence[Choice], history: History) -> SeatReview:
    """From the player's own record alone. `moves` are in it already."""
    headline, lines = summary_of(info, moves)
    if not any(move.decision.secret for move in moves):
        return SeatReview(headline, lines, ())
    try:
        past = history.past(info.player, kind=info.kind)
        tells = find_tells((bout.moves for bout in past), info.unit).sentences
    except history.failure:
        tells = ["Your history cannot be read. The game master's screen says why."]
    return SeatReview(headline, lines, tuple(tells))


def summary_of(info: BoutInfo, moves: Sequence[Choice]) -> tuple[str, dict[str, str]]:
    """Who read whom, and labelled lines."""
    exchanges = [move for move in moves if move.decision.secret]
    lines = dict(score_lines(score(moves), info.unit)[:1])
    if not exchanges:
        return "Every move was made openly, so there was nobody to read.", lines
    won, lost = (sum(move.outcome == each for move in exchanges) for each in ("won", "lost"))
    tally = f"You won {won} and {info.opponent} {lost}, of {len(exchanges)}."
    return who_read_whom(exchanges, info.opponent), {"Exchanges": tally} | lines


KEPT = 200


class VersusFile(Revised):
    format: Literal[1] = 1
    title: str
    scenario: str | None
    """A scenario file; None for plain rock-paper-scissors."""
    players: tuple[str, str]
    seed: Annotated[str, Field(pattern="^[0-9a-f]{1,64}$")]
    """Decides every roll, so it must not reach a player."""
    moves: tuple[tuple[SideKey, str], ...] = ()
    over: bool = False


MATCHES = Store("match", "page/versus", VersusFile, f"Only the last {KEPT} are kept. Start a new one.", KEPT)


@dataclass(frozen=True)
class HostView:
    """It has the numbers, but no advice and no sealed move."""

    title: str
    players: tuple[str, str]
    position: str
    scene: Scene | None
    stage: Stage
    other: Asking | None
    """B's question, while both have yet to move."""
    can_undo: bool
    warning: str


class Versus(Session[VersusFile, HostView]):
    """It is its own `Seated`."""

    STORE = MATCHES

    _arena: Arena
    _players: tuple[str, str] | None = None
    """Those for whom the arena was made."""

    @classmethod
    def start(cls, players: tuple[str, str], scenario: str | None, progress: Progress = silent) -> Self:
        players = _player(players[0], "player-a"), _player(players[1], "player-b")
        if player_key(players[0]) == player_key(players[1]):
            raise InputError("must differ from the other player's, since each has a history.", key="player-b")
        arena, seed = _arena(scenario, players, progress), f"{secrets.randbits(128):x}"
        file = VersusFile(title=arena.game.title, scenario=scenario, players=players, seed=seed)
        versus = cls(name := secrets.token_hex(12), progress)
        versus._arena, versus._players = arena, players
        versus._load(file)
        return versus._begin(file, name)

    # For a seat

    @property
    def session(self) -> Self:
        return self

    @property
    def people(self) -> Mapping[str, str]:
        return {side.key: self.record.players[side] for side in Side}

    def side(self, who: str) -> Side:
        return Side.of(who)

    def sight(self, who: str, shows: Shows) -> PlayerView:
        side = Side.of(who)
        seen = sight_of(self._match, side, self.record.title, self._scene, shows)
        if not self.record.over:
            return seen
        if side not in self._reviews:
            filer = self._filers[side]
            self._reviews[side] = review_of(filer.info, self._match.choices(side), filer.history)
        return replace(seen, review=self._reviews[side])

    # For the host

    def _load(self, record: VersusFile) -> None:
        if record.players != self._players:  # It is new here, or one of them has been renamed.
            self._arena = _arena(record.scenario, record.players, self._progress)
            self._players = record.players
        self._match = Match(
            self._arena,
            (PERSON, PERSON),
            Chance(int(record.seed, 16)),
            Ledger([Entry(self._arena.game.start)]),
            knowing=fight.scenario.ruleset.coach(fight).at_a_seat
            if (fight := fight_of(self._arena))
            else None,
        )
        self._match.run_on()
        for key, action in record.moves:
            self._match.submit(action, Side.of(key))
            self._match.run_on()
        self._filers = [Filer(open_history(), self._info(record, side)) for side in Side]
        self._reviews: dict[Side, SeatReview] = {}

    def _play(self, command: Command) -> tuple[VersusFile, News]:
        match, moves = self._match, self.record.moves
        if isinstance(command, Respond):
            side = Side.of(command.side) if command.side else match.prompt().side or Side.A
            match.play(side, command.answer)
            moves += ((side.key, command.answer),)
        elif command == Plain(kind="undo"):
            moves = moves[: -self._undo()]
        else:
            raise PlayError("The host of a match can only enter moves, and undo them.")
        self._reviews = {}
        return self.record.model_copy(update={"moves": moves, "over": match.prompt().kind == "over"}), ()

    def _undo(self) -> int:
        """Returns how many moves went. Both of an exchange go, as its first is no longer secret."""
        match = self._match
        typed = [entry for entry in match.ledger.entries[1:] if entry.typed]
        count = 2 if len(typed) > 1 and typed[-2].sealed else 1

        def take_back() -> None:
            for _ in range(count):
                match.undo()

        match.take(take_back)
        return count

    def _shown(self, news: News) -> HostView:
        match, file, names = self._match, self.record, self._arena.game.names
        waiting = [side for side in Side if match.prompt(side).side is side]
        asked = [self._asking(side) for side in waiting] or [Asking("over", result(match, file.players))]
        seen, opening = view(match, Side.A), "Give each player a seat, or tap their moves here."
        shown = stage(seen, names, Side.B, asked[0], (), opening)
        shown = replace(
            shown, hands=shown.hands if seen.exchange else (), verdict="" if file.over else shown.verdict
        )
        behind = next(filter(None, (filer.problem for filer in self._filers)), "")
        warning = behind and f"The match is saved, but a history is behind. {behind}"
        where, other = (match.game.describe(match.state), self._scene), next(iter(asked[1:]), None)
        return HostView(file.title, file.players, *where, shown, other, bool(file.moves), warning)

    def _info(self, file: VersusFile, side: Side) -> BoutInfo:
        arena, own, other = self._arena, file.players[side], file.players[side.other]
        return BoutInfo(f"{self.id}-{side.key}", own, side, file.title, other, arena.kind, arena.unit)

    def _asking(self, side: Side) -> Asking:
        prompt, players = view(self._match, side).prompt, self.record.players
        buttons = tuple(Button(each.action, each.label) for each in prompt.choices)
        text = f"{players[side]}'s move" if prompt.kind == "move" else f"{players[side]}: {prompt.text}"
        return Asking(prompt.kind, text, buttons, listed(prompt), "", prompt.seal)

    @property
    def _scene(self) -> Scene | None:
        return fight.scene(self._match.state) if (fight := fight_of(self._arena)) else None

    def _pass_on(self) -> None:
        match, game = self._match, self._arena.game
        first = game.decision(game.start)
        for side, filer in zip(Side, self._filers, strict=True):
            result = self._arena.score(match.state, side, first.total) if first and self.record.over else None
            filer.file(match.choices(side), result)


@dataclass(frozen=True)
class MatchListing:
    id: str
    title: str
    players: str
    over: bool
    updated: str
    """In ISO 8601."""


def matches() -> list[MatchListing]:
    """Those that can be carried on, and then the finished ones; of each, the latest first."""
    found = []
    for name in MATCHES.names():
        with suppress(YomiError, OSError):
            file, updated = (
                MATCHES.read(name),
                datetime.fromtimestamp(MATCHES.path(name).stat().st_mtime, UTC),
            )
            found.append(
                MatchListing(name, file.title, " against ".join(file.players), file.over, updated.isoformat())
            )
    return sorted(found, key=lambda each: (not each.over, each.updated), reverse=True)


def _player(typed: str, key: str) -> str:
    with blaming(key=key):
        return player_name(typed)


def _arena(scenario: str | None, players: tuple[str, str], progress: Progress) -> Arena:
    if scenario is None:
        return rps_arena(players[0], Side.A, players[1])
    return fight_arena(parse_scenario(scenario).solve(progress))
