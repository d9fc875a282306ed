"""The history's SQLite file: its schema, and how it is opened without risk to what is there."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from trainer.analysis.scoring import Scores
from trainer.errors import HistoryError

VERSION = 2
_APPLICATION = int.from_bytes(b"yomi")
_PATIENCE = 30.0
"""Seconds to wait for another program that is writing."""
_CHECKED_WHOLE = 2_000_000
"""Bytes. A larger file would take too long, so SQLite checks only the pages that it reads."""
_UNNAMED_SCORES = "choices exchanges mistakes cost watched called allowed log_odds reading on_offer"
"""The first release stored a move's scores as a list, in this order."""

_FORMAT_1 = (
    # Every write takes the next tick, so that the history can be read as it stood at any earlier one.
    "CREATE TABLE clock (tick INTEGER NOT NULL)",
    "INSERT INTO clock VALUES (0)",
    """CREATE TABLE bouts (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL, side INTEGER NOT NULL,
        player_key TEXT NOT NULL, player TEXT NOT NULL, title TEXT NOT NULL, opponent TEXT NOT NULL,
        kind TEXT NOT NULL, unit TEXT NOT NULL, started TEXT NOT NULL, result REAL,
        UNIQUE (id, side))""",
    "CREATE INDEX bouts_by_player ON bouts (player_key)",
    """CREATE TABLE moves (
        bout INTEGER NOT NULL REFERENCES bouts, step INTEGER NOT NULL,
        added INTEGER NOT NULL, retracted INTEGER,
        secret INTEGER NOT NULL, cost REAL NOT NULL, scores TEXT NOT NULL, move TEXT NOT NULL)""",
    "CREATE INDEX moves_by_bout ON moves (bout, step)",
    """CREATE TABLE answers (
        drill TEXT NOT NULL, number INTEGER NOT NULL, added INTEGER NOT NULL,
        player_key TEXT NOT NULL, player TEXT NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL,
        correct INTEGER NOT NULL, answered TEXT NOT NULL,
        PRIMARY KEY (drill, number))""",
    f"PRAGMA application_id = {_APPLICATION}",
)
_FORMAT_2 = (
    # The sum of a bout's standing moves, and the tick of the latest. A bout with none has no row.
    """CREATE TABLE totals (
        bout INTEGER PRIMARY KEY REFERENCES bouts, latest INTEGER NOT NULL, total TEXT NOT NULL)""",
    "CREATE INDEX mistakes ON moves (added, step, bout, retracted) WHERE cost > 0",
    "CREATE INDEX answers_by_player ON answers (player_key, added)",
    f"PRAGMA user_version = {VERSION}",
)

_ONE_AT_A_TIME = threading.RLock()
"""Closing a file drops all of a process's POSIX locks on it, so no thread may peek while another writes."""


class Database:
    """Hands out transactions. It keeps no connection, so any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._checked = False

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. Reading a history that does not exist yet creates no file."""
        with self._explaining(write), _ONE_AT_A_TIME, closing(self._connect(write)) as db:
            db.execute("PRAGMA cell_size_check = ON")
            db.execute("PRAGMA secure_delete = ON")  # A player who is forgotten leaves nothing in the file.
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            version = self._version(db)
            if version and version < VERSION and not write:
                db.execute("ROLLBACK")
                version = self._upgraded_if_possible(db)
            if version < VERSION and not write:
                with closing(sqlite3.connect(":memory:")) as copy:
                    db.backup(copy)
                    yield _upgraded(copy, version)
                return
            yield _upgraded(db, version)
            db.execute("COMMIT")

    @contextmanager
    def opening(self, image: bytes) -> Iterator[sqlite3.Connection]:
        """A history from elsewhere, checked whole and brought up to date in memory."""
        with self._explaining(write=False), closing(sqlite3.connect(":memory:")) as db:
            self._check_header(image[:100])
            db.deserialize(image)
            strange = "SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index') OR NOT rootpage"
            if db.execute(strange).fetchone():  # Views and triggers would run as it is read.
                raise self.damaged("it holds more than tables")
            self.check(db)
            with closing(sqlite3.connect(":memory:")) as empty:
                if _columns(_upgraded(db, self._version(db))) != _columns(_upgraded(empty, 0)):
                    raise self.damaged("its tables are not a history's")
            yield db

    def check(self, db: sqlite3.Connection) -> None:
        """Read every page."""
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])
        self._checked = True

    def damaged(self, detail: object) -> HistoryError:
        return self._refusal(f"is damaged ({detail})", "Move it away, and restore a backup or start afresh.")

    def _upgraded_if_possible(self, db: sqlite3.Connection) -> int:
        """Returns the version, with a transaction open. One in a read-only folder stays as it is."""
        try:
            db.execute("BEGIN IMMEDIATE")
            _upgraded(db, self._version(db)).execute("COMMIT")
        except sqlite3.OperationalError:
            db.rollback()
        db.execute("BEGIN")
        return self._version(db)

    @contextmanager
    def _explaining(self, write: bool) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise self._explained(error, write) from error

    def _connect(self, write: bool) -> sqlite3.Connection:
        # SQLite may write to a file merely on opening it, so the header is judged first.
        try:
            with self.path.open("rb") as stream:
                header = stream.read(100)
        except FileNotFoundError:
            if not write:
                return sqlite3.connect(":memory:", isolation_level=None)
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
            header = b""
        if header:
            self._check_header(header)
        return sqlite3.connect(self.path, timeout=_PATIENCE, isolation_level=None)

    def _check_header(self, header: bytes) -> None:
        ours = header.startswith(b"SQLite format 3\0")
        self._check_marks(int.from_bytes(header[68:72]) if ours else 0, int.from_bytes(header[60:64]))

    def _version(self, db: sqlite3.Connection) -> int:
        """0 if it is empty."""
        application, version, pages, page_size = (
            int(db.execute(f"PRAGMA {name}").fetchone()[0])
            for name in ("application_id", "user_version", "page_count", "page_size")
        )
        if application == version == 0 and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return 0
        self._check_marks(application, version)
        if not self._checked and (version < VERSION or pages * page_size <= _CHECKED_WHOLE):
            self.check(db)
        return version

    def _check_marks(self, application: int, version: int) -> None:
        if application != _APPLICATION or version < 1:
            raise self._refusal("is damaged, or is not a yomi history", "Move it away to start afresh.")
        if version > VERSION:
            raise self._refusal(
                f"comes from a newer yomi (format {version}; this one reads {VERSION})", "Upgrade yomi."
            )

    def _refusal(self, problem: str, mend: str) -> HistoryError:
        return HistoryError(f"{self.path}: {problem}, and has been left untouched. {mend}")

    def _explained(self, error: OSError | sqlite3.Error, write: bool) -> HistoryError:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        broken = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
        if isinstance(error, sqlite3.Error) and code in broken:
            return self.damaged(error)
        mend = (
            "Close the other program that is using it."
            if code == sqlite3.SQLITE_BUSY
            else "Check the folder's permissions and free space."
        )
        reason = getattr(error, "strerror", None) or error
        return HistoryError(f"{self.path}: cannot be {'written' if write else 'read'} ({reason}). {mend}")


def tick(db: sqlite3.Connection) -> int:
    """Move the clock on, and return the new tick."""
    db.execute("UPDATE clock SET tick = tick + 1")
    return now(db)


def now(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT tick FROM clock").fetchone()[0])


def is_newer(image: bytes) -> bool:
    return int.from_bytes(image[68:72]) == _APPLICATION and int.from_bytes(image[60:64]) > VERSION


def read_scores(text: str) -> Scores:
    data = json.loads(text)
    return Scores(**dict(zip(_UNNAMED_SCORES.split(), data, strict=True)) if isinstance(data, list) else data)


def add_up(db: sqlite3.Connection, bout: int) -> None:
    """Call it whenever a bout's moves change."""
    standing = "SELECT added, scores FROM moves WHERE bout = ? AND retracted IS NULL ORDER BY step"
    db.execute("DELETE FROM totals WHERE bout = ?", (bout,))
    if rows := db.execute(standing, (bout,)).fetchall():
        total = Scores.total(read_scores(text) for _, text in rows)
        latest = max(added for added, _ in rows)
        db.execute("INSERT INTO totals VALUES (?, ?, ?)", (bout, latest, json.dumps(vars(total))))


def _columns(db: sqlite3.Connection) -> set[tuple[object, ...]]:
    tables = "SELECT name AS owner FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return set(db.execute(f"SELECT * FROM ({tables}), pragma_table_xinfo(owner)"))


def _upgraded(db: sqlite3.Connection, version: int) -> sqlite3.Connection:
    if version < 1:
        for statement in _FORMAT_1:
            db.execute(statement)
    if version < 2:
        for statement in _FORMAT_2:
            db.execute(statement)
        for (bout,) in db.execute("SELECT number FROM bouts").fetchall():
            add_up(db, bout)
    return db
