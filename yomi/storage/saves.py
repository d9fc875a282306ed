"""Saved play: a JSON file for each typed record, replaced whole, by one writer at a time."""

import itertools
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from trainer.errors import StaleError
from trainer.stored import Stored
from yomi.core.text import closest
from yomi.errors import InputError, StorageError
from yomi.storage.home import data_folder, locked, patiently, portable, write_file

MAX_BYTES = 50_000_000

NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,59}")
_HEAD_BYTES = 32_768

R = TypeVar("R", bound=Stored)


class NewerError(StorageError):
    """It was saved by a later release."""


class MissingError(InputError):
    """Nothing is saved under that name."""


def dumped(record: Stored) -> bytes:
    return f"{record.model_dump_json()}\n".encode()


@dataclass(frozen=True)
class Store(Generic[R]):
    """One kind of record. The default of the model's `format` field is the newest that can be read."""

    noun: str
    place: str
    """Its folder, inside the data folder."""
    model: type[R]
    mend: str
    """What to do about a name that is not there."""
    kept: int | None = None
    """How many of the latest stay when one is added."""

    @property
    def folder(self) -> Path:
        return data_folder() / self.place

    def path(self, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise self._missing(name)
        return portable(self.folder / f"{name}.json")

    def names(self) -> list[str]:
        stems = {path.stem.removesuffix("_") for path in self.folder.glob("*.json")}
        return sorted(filter(NAME.fullmatch, stems))

    def read(self, name: str) -> R:
        """A damaged or newer record raises `StorageError`."""
        return self.parse(name, self.contents(name))

    def head(self, name: str, growing: str) -> R:
        """The record, for a list of many. Of a long one, only the first item of its last field is read."""
        with suppress(OSError, ValueError, TypeError, AttributeError), self.path(name).open("rb") as stream:
            start = stream.read(_HEAD_BYTES)
            if len(start) < stream.seek(-3, os.SEEK_END) < MAX_BYTES and stream.read() == b"]}\n":
                data = from_json(start, allow_partial=True)
                if len(items := data.get(growing, ())) > 1:
                    return self.model.model_validate(data | {growing: items[:1]})
        return self.read(name)

    def add(self, record: R, name: str, *, numbered: bool = False, mark: str = "") -> "Save[R]":
        """If `numbered`, it is called "name-1", or the next that is free. `mark` goes before the number."""
        with self.locked():
            if numbered:
                stem = "-".join(re.findall(r"[a-z0-9]+", name.casefold()))[:30].rstrip("-") or self.noun
                taken = set(self.names())
                name = next(each for n in itertools.count(1) if (each := f"{stem}-{mark}{n}") not in taken)
            save = Save(self, name, self.write(name, record))
            with suppress(OSError):
                paths = map(self.path, self.names() if self.kept else ())
                for path in sorted(paths, key=lambda path: path.stat().st_mtime)[: -(self.kept or 0)]:
                    path.unlink()
        return save

    def delete(self, name: str) -> None:
        with self.locked():
            self.remove(name)

    def remove(self, name: str) -> None:
        """As `delete`, for a caller that holds the lock."""
        try:
            patiently(self.path(name).unlink)
        except FileNotFoundError:
            raise self._missing(name) from None
        except OSError as error:
            raise StorageError(f"{self.path(name)}: cannot be removed ({error.strerror}).") from error

    def contents(self, name: str) -> bytes:
        path = self.path(name)
        try:
            if patiently(path.stat).st_size > MAX_BYTES:
                raise self.damaged(name, "it is far too large")
            return patiently(path.read_bytes)
        except FileNotFoundError:
            raise self._missing(name) from None
        except OSError as error:
            raise StorageError(
                f"{path}: cannot be read ({error.strerror}). Check its permissions."
            ) from error

    def parse(self, name: str, saved: bytes) -> R:
        try:
            data = json.loads(saved)
        except (ValueError, RecursionError):
            raise self.damaged(name, "it is not JSON") from None
        if not isinstance(data, dict) or not isinstance(version := data.get("format"), int):
            raise self.damaged(name, f"it is not a saved {self.noun}")
        if version > (known := self.model.model_fields["format"].default):
            raise NewerError(
                f"{self.path(name)}: comes from a newer yomi (format {version}; this one reads {known}), "
                "and has been left untouched. Upgrade yomi."
            )
        try:
            return self.model.model_validate(data)
        except ValidationError as error:
            place = ".".join(map(str, error.errors()[0]["loc"]))
            raise self.damaged(name, f"see {place[:80]}") from None

    def write(self, name: str, record: R) -> bytes:
        """Replace the file, and return its new contents. Hold the lock."""
        write_file(self.path(name), saved := dumped(record))
        return saved

    def rewrite(self, name: str, record: R) -> None:
        """As `write`, but the time of change is kept, and so its place in lists. Hold the lock."""
        changed = self.path(name).stat().st_mtime_ns
        self.write(name, record)
        os.utime(self.path(name), ns=(changed, changed))

    def damaged(self, name: str, detail: object) -> StorageError:
        return StorageError(
            f"{self.path(name)}: is damaged ({str(detail).rstrip('.')}), and has been left untouched. "
            "Move it away, and restore a backup if you have one."
        )

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.folder)

    def _missing(self, name: str) -> MissingError:
        guess = None if self.kept else closest(name, self.names())
        mend = f"Did you mean {guess}?" if guess else self.mend
        return MissingError(f"There is no saved {self.noun} {name[:80]!r}. {mend}")


@dataclass
class Save(Generic[R]):
    """A handle on one record's file, which refuses to write over another writer's change."""

    store: Store[R]
    name: str
    seen: bytes | None = None
    """The contents that the holder is working from."""

    @property
    def changed(self) -> bool:
        return self.store.contents(self.name) != self.seen

    @contextmanager
    def reading(self) -> Iterator[R]:
        """The record, which counts as seen if the block succeeds."""
        saved = self.store.contents(self.name)
        yield self.store.parse(self.name, saved)
        self.seen = saved

    def write(self, record: R, then: Callable[[], None] = lambda: None) -> None:
        """Raises `StaleError` if the file has changed. `then` runs before any other writer can."""
        with self.store.locked():
            if self.changed:
                raise StaleError
            self.seen = self.store.write(self.name, record)
            then()
