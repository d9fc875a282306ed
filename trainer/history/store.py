"""What players have done, kept in SQLite. Every write is durable at once, and harmless to repeat."""

import itertools
import json
import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from trainer.analysis.scoring import Scores, score
from trainer.choice import Choice
from trainer.errors import HistoryError, PlayError
from trainer.game import Side
from trainer.history import database
from trainer.reader import Reader
from trainer.wording import Unit

MEMORY = 3_000
"""How many of a player's latest exchanges tells are drawn from."""
READER_MEMORY = 1_000
"""How many the Reader watches again before a bout, while the player waits."""
MAX_NAME = 200

_INFO = "id, player, side, title, opponent, kind, unit"
_STANDING = (
    "WHERE bout = number AND player_key = :player "
    "AND added <= :until AND (retracted IS NULL OR retracted > :until)"
)
_LATEST = 2**62
_OTHER_SIDE = "rtrim(own.id, 'ab') || CASE substr(own.id, -2) WHEN '-a' THEN 'b' WHEN '-b' THEN 'a' END"
"""Two people's parts in one match may have ids that end in -a and -b."""
_FORGOTTEN = "Somebody"
"""What a forgotten player is called in the bouts of those who played them."""


@dataclass(frozen=True)
class BoutInfo:
    """One player's part in a bout. The two sides of a bout may share its `id`."""

    id: str
    """Chosen by the caller, and unique."""
    player: str
    side: Side
    title: str
    opponent: str
    kind: str = "brawl"
    """The sort of game. Evidence for tells adds up over bouts of one kind."""
    unit: Unit = Unit.SHARE


@dataclass(frozen=True)
class PastBout:
    """A bout with its secret exchanges, in order."""

    info: BoutInfo
    moves: tuple[Choice, ...]


@dataclass(frozen=True)
class BoutSummary:
    info: BoutInfo
    started: str
    """In ISO 8601, UTC."""
    result: float | None
    """The player's final score; None if the bout was not finished."""
    scores: Scores


@dataclass(frozen=True)
class PastMistake:
    info: BoutInfo
    move: Choice
    mark: int


@dataclass(frozen=True)
class PastAnswer:
    kind: str
    subject: str
    correct: bool
    mark: int


def player_key(name: str) -> str:
    """What a player is filed under: letter case and spacing do not tell players apart."""
    key = " ".join(unicodedata.normalize("NFKC", _storable(name)).casefold().split())
    if not 0 < len(key) <= MAX_NAME:
        raise PlayError(f"A player's name must have from 1 to {MAX_NAME} characters.")
    return key


def remembering(past: Iterable[PastBout], seed: int | None, risk: float, side: Side) -> Reader:
    """A Reader on `side` that has watched the player's `past`, and is ready for a new bout."""
    reader = Reader(seed, risk=risk, side=side)
    for bout in past:
        reader.side = bout.info.side.other
        for move in bout.moves:
            reader.observe(move.other, move.own, move.decision, move.winner)
        reader.new_bout()
    reader.side = side
    return reader


class History:
    """Safe to share between threads, and between programs. Problems raise `failure(message)`.

    Methods that take `until`, a value of `mark()`, see the history exactly as it stood then.
    """

    def __init__(self, path: Path, failure: type[Exception] = HistoryError) -> None:
        self.path = path
        self.failure = failure
        self._database = database.Database(path)

    def mark(self) -> int:
        """The present point in the history. This also checks the file."""
        with self._open() as db:
            return database.now(db)

    def record(self, info: BoutInfo, moves: Mapping[int, Choice], result: float | None = None) -> None:
        """Keep a bout's moves by step number, and its `result` if it is over.

        A step that is already kept is left alone if it is the same, and replaced if it differs.
        Moves at which the player had no choice are skipped.
        """
        rows = [_row(step, move) for step, move in sorted(moves.items()) if len(move.actions) > 1]
        with self._open(write=True) as db:
            bout, tick = _bout_number(db, info), database.tick(db)
            for step, secret, cost, scores, text in rows:
                kept = "bout = ? AND step = ? AND retracted IS NULL"
                old = db.execute(f"SELECT move FROM moves WHERE {kept}", (bout, step)).fetchone()
                if old is None or (old[0] != text and _move(old[0]).dump() != _move(text).dump()):
                    db.execute(f"UPDATE moves SET retracted = ? WHERE {kept}", (tick, bout, step))
                    row = (bout, step, tick, secret, cost, scores, text)
                    db.execute("INSERT INTO moves VALUES (?, ?, ?, NULL, ?, ?, ?, ?)", row)
            database.add_up(db, bout)
            if result is not None:
                db.execute("UPDATE bouts SET result = ? WHERE number = ?", (result, bout))

    def retract(self, bout_id: str, from_step: int = 0) -> None:
        """Take back both sides' moves from this step on, and the bout's result."""
        with self._open(write=True) as db:
            db.execute(
                "UPDATE moves SET retracted = ? WHERE retracted IS NULL AND step >= ? "
                "AND bout IN (SELECT number FROM bouts WHERE id = ?)",
                (database.tick(db), from_step, _storable(bout_id)),
            )
            db.execute("UPDATE bouts SET result = NULL WHERE id = ?", (_storable(bout_id),))
            for (bout,) in db.execute(
                "SELECT number FROM bouts WHERE id = ?", (_storable(bout_id),)
            ).fetchall():
                database.add_up(db, bout)

    def record_answer(
        self, player: str, drill_id: str, number: int, kind: str, subject: str, correct: bool
    ) -> None:
        """Keep the outcome of a drill's question. The first answer to it stands."""
        who = (player_key(player), _storable(player))
        with self._open(write=True) as db:
            row = (_storable(drill_id), number, database.tick(db), *who, kind, subject, correct, _now())
            db.execute("INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def past(
        self,
        player: str,
        until: int | None = None,
        kind: str | None = None,
        *,
        most: int = MEMORY,
        leave_out: str | None = None,
    ) -> list[PastBout]:
        """The player's latest secret exchanges, oldest first; with `kind`, in that sort of game.

        `leave_out` is a bout's id.
        """
        wanted = {"kind": kind and _storable(kind), "most": most, "out": leave_out and _storable(leave_out)}
        with self._open() as db:
            rows = db.execute(
                f"SELECT {_INFO}, move FROM bouts CROSS JOIN moves {_STANDING} AND secret "
                "AND (:kind IS NULL OR kind = :kind) AND id IS NOT :out "
                "ORDER BY number DESC, step DESC LIMIT :most",
                {**_whose(player, until), **wanted},
            ).fetchall()
            return [
                PastBout(_info(info), tuple(_move(row[-1]) for row in group))
                for info, group in itertools.groupby(reversed(rows), lambda row: row[:-1])
            ]

    def bouts(self, player: str) -> list[BoutSummary]:
        """Every bout in which the player made a choice, oldest first."""
        with self._open() as db:
            rows = db.execute(
                f"SELECT {_INFO}, started, result, total FROM bouts JOIN totals ON bout = number "
                "WHERE player_key = :player ORDER BY number",
                _whose(player),
            )
            return list(map(_totalled, rows))

    def replay(self, bout_id: str, side: Side | None = None) -> tuple[BoutSummary, list[Choice]] | None:
        """One player's part in a bout, with every choice. Without a `side`, the first that was filed."""
        with self._open() as db:
            rows = db.execute(
                f"SELECT {_INFO}, started, result, move FROM moves JOIN bouts ON bout = number "
                "WHERE id = ? AND side = coalesce(?, side) AND retracted IS NULL ORDER BY number, step",
                (_storable(bout_id), side),
            )
            for bout, group in itertools.groupby(rows, lambda row: row[:-1]):
                moves = [_move(row[-1]) for row in group]
                return _summary(bout, score(moves)), moves
        return None

    def mistakes(self, player: str, until: int | None = None) -> list[PastMistake]:
        """The player's latest `MEMORY` mistakes, oldest first."""
        with self._open() as db:
            rows = db.execute(
                f"SELECT {_INFO}, move, added FROM moves CROSS JOIN bouts {_STANDING} AND cost > 0 "
                "ORDER BY added DESC, step DESC LIMIT :most",
                {**_whose(player, until), "most": MEMORY},
            ).fetchall()
            return [PastMistake(_info(row[:-2]), _move(row[-2]), int(row[-1])) for row in reversed(rows)]

    def answers(self, player: str, until: int | None = None) -> list[PastAnswer]:
        """The player's answers in drills, oldest first."""
        with self._open() as db:
            rows = db.execute(
                "SELECT kind, subject, correct, added FROM answers "
                "WHERE player_key = :player AND added <= :until ORDER BY added",
                _whose(player, until),
            )
            return [PastAnswer(kind, subject, bool(right), int(mark)) for kind, subject, right, mark in rows]

    def players(self) -> list[str]:
        """Everyone with a move or an answer on record, under the spelling last used."""
        with self._open() as db:
            rows = db.execute(
                "SELECT player_key, player, max(added) FROM ("
                "SELECT player_key, player, latest AS added FROM totals JOIN bouts ON bout = number "
                "UNION ALL SELECT player_key, player, added FROM answers"
                ") GROUP BY player_key ORDER BY player_key"
            )
            return [str(name) for _, name, _ in rows]

    def rename(self, player: str, to: str) -> None:
        """Also in the bouts of those who played them."""
        names = {**_whose(player), "key": player_key(to), "name": _storable(to)}
        with self._open(write=True) as db:
            _retell(db, player, _storable(to))
            for table in ("bouts", "answers"):
                db.execute(
                    f"UPDATE {table} SET player_key = :key, player = :name WHERE player_key = :player", names
                )

    def forget(self, player: str) -> None:
        """Those who played them keep their own moves."""
        with self._open(write=True) as db:
            _retell(db, player, _FORGOTTEN)
            theirs = "SELECT number FROM bouts WHERE player_key = :player"
            for table in ("moves", "totals"):
                db.execute(f"DELETE FROM {table} WHERE bout IN ({theirs})", _whose(player))
            for table in ("bouts", "answers"):
                db.execute(f"DELETE FROM {table} WHERE player_key = :player", _whose(player))

    def size(self) -> int:
        """How many moves and answers stand."""
        with self._open() as db:
            both = (
                "SELECT (SELECT count(*) FROM moves WHERE retracted IS NULL) + (SELECT count(*) FROM answers)"
            )
            return int(db.execute(both).fetchone()[0])

    def image(self) -> bytes:
        """The whole history at one moment, for `merge`."""
        with self._open() as db:
            return db.serialize()

    def players_in(self, image: bytes) -> list[str]:
        """Read every record of an `image`, so that no unsound one is taken in. Returns whose they are."""
        with self._explaining(), self._database.opening(image) as db:
            return _audited(db)

    def merge(self, image: bytes) -> int:
        """Add what this history lacks of an `image`. Returns how much later than there its marks are here."""
        with self._open(write=True) as db, self._database.opening(image) as theirs:
            return _merge(db, theirs)

    @contextmanager
    def _open(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._explaining(), self._database.transaction(write=write) as db:
            yield db

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except PlayError:
            raise
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
            raise self.failure(str(self._database.damaged("a record cannot be read"))) from error
        except HistoryError as error:
            raise self.failure(str(error)) from error


def _retell(db: sqlite3.Connection, player: str, name: str) -> None:
    """Change a player's name where it is only told: as an opponent, and in a matrix game's running score."""
    found = db.execute(
        "SELECT own.player, part.number, part.side != own.side, part.unit FROM bouts AS own "
        f"JOIN bouts AS part ON part.id IN (own.id, {_OTHER_SIDE}) WHERE own.player_key = :player",
        _whose(player),
    )
    for old, bout, opposed, unit in found.fetchall():
        if opposed:
            db.execute("UPDATE bouts SET opponent = ? WHERE number = ?", (name, bout))
        if unit == Unit.POINTS.value:
            scorer = re.compile(rf"(?:^|(?<=[:,] )){re.escape(old)}(?= -?\d)")
            for row, text in db.execute("SELECT rowid, move FROM moves WHERE bout = ?", (bout,)).fetchall():
                move = json.loads(text)
                move["position"] = scorer.sub(lambda _: name, move["position"])
                db.execute("UPDATE moves SET move = ? WHERE rowid = ?", (json.dumps(move), row))


def _audited(db: sqlite3.Connection) -> list[str]:
    """Raises `ValueError`, `TypeError` or `LookupError` at a record that could not be used."""
    players, clock = {}, database.now(db)
    for key, *row in db.execute(f"SELECT player_key, {_INFO}, started, result FROM bouts"):
        players[key] = _summary(row, Scores()).info.player
    for key, player, added in db.execute("SELECT player_key, player, added FROM answers"):
        players[key], clock = player, max(clock, added)
    for added, retracted, scores, move in db.execute("SELECT added, retracted, scores, move FROM moves"):
        clock = max(clock, added, retracted or 0)
        _ = _move(move).labels, Scores() + database.read_scores(scores)
    if not 0 <= clock == database.now(db) < _LATEST // 2**16:
        raise ValueError("the clock is wrong")
    return list(map(str, players.values()))


def _merge(db: sqlite3.Connection, theirs: sqlite3.Connection) -> int:
    """A bout that both have gains the moves that carry it on, and loses none."""
    later, fields = database.now(db), f"player_key, {_INFO}, started"
    db.execute("UPDATE clock SET tick = tick + ?", (database.now(theirs),))
    for number, *bout, result in theirs.execute(
        f"SELECT number, {fields}, result FROM bouts ORDER BY number"
    ):
        new = db.execute(
            f"INSERT OR IGNORE INTO bouts ({fields}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", bout
        ).rowcount
        (own,) = db.execute(
            "SELECT number FROM bouts WHERE id = ? AND side = ?", (bout[1], bout[3])
        ).fetchone()
        ours = [] if new else _throws(db, own)
        if ours and ours != _throws(theirs, number)[: len(ours)]:
            continue
        rows = theirs.execute(
            "SELECT :own, step, added + :later, retracted + :later, secret, cost, scores, move FROM moves "
            "WHERE bout = :bout AND (:new OR retracted IS NULL) ORDER BY step",
            {"own": own, "later": later, "bout": number, "new": new},
        )
        db.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows.fetchall()[len(ours) :])
        db.execute("UPDATE bouts SET result = coalesce(result, ?) WHERE number = ?", (result, own))
        database.add_up(db, own)
    answers = (
        "SELECT drill, number, added + ?, player_key, player, kind, subject, correct, answered FROM answers"
    )
    db.executemany(
        "INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", theirs.execute(answers, (later,))
    )
    if later:
        _put_in_order(db)
    return later


def _throws(db: sqlite3.Connection, bout: int) -> list[tuple[int, int, int]]:
    rows = db.execute(
        "SELECT step, move FROM moves WHERE bout = ? AND retracted IS NULL ORDER BY step", (bout,)
    )
    return [(step, (move := json.loads(text))["own"], move["other"]) for step, text in rows]


def _put_in_order(db: sqlite3.Connection) -> None:
    """Number the bouts by when they began, since ratings and tells follow the numbers."""
    order = db.execute("SELECT number FROM bouts ORDER BY started, number").fetchall()
    moved = [(-new, old) for new, (old,) in enumerate(order, 1) if new != old]
    for table, column in (("bouts", "number"), ("moves", "bout"), ("totals", "bout")):
        db.executemany(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", moved)
        db.execute(f"UPDATE {table} SET {column} = -{column} WHERE {column} < 0")


def _row(step: int, move: Choice) -> tuple[int, bool, float, str, str]:
    scores = score([move])
    kept = move if scores.mistakes else replace(move, picture="")
    return step, move.decision.secret, scores.cost, json.dumps(vars(scores)), json.dumps(kept.dump())


def _bout_number(db: sqlite3.Connection, info: BoutInfo) -> int:
    key = (_storable(info.id), int(info.side))
    words = map(_storable, (info.player, info.title, info.opponent, info.kind, info.unit.value))
    db.execute(
        "INSERT OR IGNORE INTO bouts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (*key, player_key(info.player), *words, _now()),
    )
    return int(db.execute("SELECT number FROM bouts WHERE id = ? AND side = ?", key).fetchone()[0])


def _info(row: Sequence[str]) -> BoutInfo:
    bout_id, player, side, title, opponent, kind, unit = row
    return BoutInfo(bout_id, player, Side(int(side)), title, opponent, kind, Unit(unit))


def _summary(row: Sequence[str], scores: Scores) -> BoutSummary:
    started, result = datetime.fromisoformat(row[-2]).isoformat(), row[-1]
    return BoutSummary(_info(row[:-2]), started, None if result is None else float(result), scores)


@lru_cache(maxsize=10_000)
def _totalled(row: tuple[str, ...]) -> BoutSummary:
    """Cached, because one screen asks for the same bouts several times."""
    return _summary(row[:-1], database.read_scores(row[-1]))


def _move(text: str) -> Choice:
    return Choice.load(json.loads(text))


def _whose(player: str, until: int | None = None) -> dict[str, object]:
    return {"player": player_key(player), "until": _LATEST if until is None else until}


def _storable(text: str) -> str:
    """`text` without the lone surrogates that an undecodable command line leaves in it."""
    return text.encode(errors="replace").decode()


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Filer:
    """Keeps the history in step with a match, through undos and after a failed write."""

    def __init__(self, history: History, info: BoutInfo, *, fresh: bool = False) -> None:
        """`fresh` says that the history holds no move of this match that will be taken back."""
        self.history, self.info = history, info
        self.problem = ""
        """Why the history is behind."""
        self._filed: tuple[Sequence[Choice], float | None] | None = ((), None) if fresh else None

    def file(self, moves: Sequence[Choice], result: float | None) -> None:
        """Make the history hold exactly these moves, and the player's `result` if there is one."""
        filed, self._filed = self._filed, None
        kept = common(filed[0], moves) if filed else 0
        try:
            if filed is None:
                self.history.retract(self.info.id, len(moves))
            elif kept < len(filed[0]) or (result is None and filed[1] is not None):
                self.history.retract(self.info.id, kept)
            if kept < len(moves) or (moves and result is not None and (filed != (moves, result))):
                self.history.record(self.info, dict(enumerate(moves[kept:], kept)), result)
        except self.history.failure as error:
            self.problem = str(error)
        else:
            self._filed, self.problem = (moves, result), ""


def common(first: Sequence[object], second: Sequence[object]) -> int:
    """The length of the prefix that the two share, compared by identity."""
    differing = (i for i, (x, y) in enumerate(zip(first, second, strict=False)) if x is not y)
    return next(differing, min(len(first), len(second)))
