"""The history's SQLite file: its schema, and how it is opened without risk to what is there."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from trainer.errors import HistoryError

VERSION = 1
_APPLICATION = int.from_bytes(b"yomi")
_PATIENCE = 30.0
"""Seconds to wait for another program that is writing."""

_SCHEMA = (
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
        try:
            with _ONE_AT_A_TIME, closing(self._connect(write)) as db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if not self._has_schema(db):
                    if not write:
                        with closing(sqlite3.connect(":memory:")) as empty:
                            yield _with_schema(empty)
                        return
                    _with_schema(db)
                yield db
                db.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise self._explained(error, write) from error

    def damaged(self, detail: object) -> HistoryError:
        return self._refusal(f"is damaged ({detail})", "Restore a backup, or move it away to start afresh.")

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
            ours = header.startswith(b"SQLite format 3\0")
            self._check_marks(int.from_bytes(header[68:72]) if ours else 0, int.from_bytes(header[60:64]))
        return sqlite3.connect(self.path, timeout=_PATIENCE, isolation_level=None)

    def _has_schema(self, db: sqlite3.Connection) -> bool:
        marks = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
        if marks == [0, 0] and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            return False
        self._check_marks(*marks)
        if not self._checked:
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise self.damaged(verdict.splitlines()[-1])
            self._checked = True
        return True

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


def _with_schema(db: sqlite3.Connection) -> sqlite3.Connection:
    for statement in _SCHEMA:
        db.execute(statement)
    return db
