"""The players' moves in an encounter: filed in their histories, and read by the foes."""

import hashlib
import threading

from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.history import BoutInfo
from trainer.history.store import Filer
from yomi.advice.character import Habit
from yomi.play.arenas import open_history
from yomi.play.encounter.record import Clash, EncounterRecord, World
from yomi.play.table.table import Leaning


class Players:
    """All the exchanges between one of the party and one foe are a bout. Threads may share this."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._filers: dict[BoutInfo, Filer] = {}
        self._leanings: dict[BoutInfo, Leaning] = {}
        self._loaded: dict[int, tuple[Clash, list[Choice]]] = {}
        """By `id`, since filers and readers know a move that they have seen by its identity."""

    @property
    def problem(self) -> str:
        """Why the history is behind, or could not be read."""
        with self._lock:
            if behind := next((each.problem for each in self._filers.values() if each.problem), ""):
                return f"The encounter is saved, but the players' history is behind. {behind}"
            return next((each.problem for each in self._leanings.values() if each.problem), "")

    def habit(
        self, record: EncounterRecord, world: World, pair: tuple[str, str], decision: Decision
    ) -> Habit | None:
        """What the foe expects of the player, if it may lean on that."""
        if record.risk is None or not decision.secret or (info := _bout(record, world, pair)) is None:
            return None
        with self._lock:
            if info not in self._leanings:
                self._leanings[info] = Leaning(open_history(), info)
            moves = self._moves(record).get(pair, [])
            return Habit(self._leanings[info].predict(moves, decision), record.risk)

    def against_kind(self, record: EncounterRecord, world: World, pair: tuple[str, str]) -> list[Choice]:
        """The player's moves so far against all foes of that kind."""
        with self._lock:
            met = self._moves(record).items()
        wanted = world.acquaintance(pair)
        return [move for each, moves in met if world.acquaintance(each) == wanted for move in moves]

    def file(self, record: EncounterRecord, world: World) -> None:
        """Make the history hold just the moves of `record`, whose latest moment is `world`."""
        with self._lock:
            moves = self._moves(record)
            bouts = {info: pair for pair in moves if (info := _bout(record, world, pair))}
            for info in bouts.keys() - self._filers.keys():
                self._filers[info] = Filer(open_history(), info)
            for info in self._filers.keys() - bouts.keys():  # All undone, or its player was renamed.
                self._filers.pop(info).file((), None)
                self._leanings.pop(info, None)
            for info, pair in bouts.items():
                self._filers[info].file(moves[pair], _result(world, pair))

    def _moves(self, record: EncounterRecord) -> dict[tuple[str, str], list[Choice]]:
        found: dict[tuple[str, str], list[Choice]] = {}
        for clash in (entry.played for entry in record.entries if entry.played):
            if id(clash) not in self._loaded:
                self._loaded[id(clash)] = (
                    clash,
                    [Choice.load(each.move) for each in clash.entries if each.move],
                )
            if moves := self._loaded[id(clash)][1]:
                found.setdefault(clash.brawl.pair, []).extend(moves)
        return found


def _bout(record: EncounterRecord, world: World, pair: tuple[str, str]) -> BoutInfo | None:
    """None unless it is a player on record against a foe."""
    if pair[0] not in record.players or not world.members[pair[1]].foe:
        return None
    identity = hashlib.sha256(ascii((record.id, pair)).encode()).hexdigest()[:24]
    return BoutInfo(identity, record.players[pair[0]], Side.A, record.title, pair[1], record.system)


def _result(world: World, pair: tuple[str, str]) -> float | None:
    """The player's score, once one of the two is beaten and the other is not."""
    own, other = (world.members[name].fate not in (None, "left", "got away") for name in pair)
    return None if own is other else float(other)
