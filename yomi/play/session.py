"""The one way to take a step: check the order, play it, save it, and only then show it."""

import secrets
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, Generic, Self, TypeVar

from trainer.errors import OverError, PlayError, StaleError
from trainer.stored import Count, Stored
from yomi.core.progress import Progress, silent
from yomi.errors import InputError, StorageError, TooLargeError
from yomi.play.orders import Command, Order
from yomi.storage.home import LockError
from yomi.storage.saves import Save, Store

News = tuple[str, ...]
"""What a step has to tell."""

_REMEMBERED = 32
_REPLACED = "This fight was deleted, and another has its name. Open it again."


class Revised(Stored):
    """What the record of any session holds."""

    format: int
    revision: Count = 0
    """Goes up with every step, undoing included."""
    taken: tuple[str, ...] = ()
    """The latest orders' ids."""


Record = TypeVar("Record", bound=Revised)
View = TypeVar("View")


class Session(ABC, Generic[Record, View]):
    """Anything that is played a step at a time. Threads may share one, and programs may open the same one.

    A subclass says how its record is loaded, played on and shown. It never touches that record's file.
    """

    STORE: ClassVar[Store[Any]]

    record: Record
    """As it is on disk."""
    view: View
    news: News = ()
    """Of the step that led to `view`, if it was taken here."""

    def __init__(self, name: str | None = None, progress: Progress = silent) -> None:
        """Use `open`, or a subclass's `start`."""
        self.lock, self._progress = threading.RLock(), progress
        self.id = name or ""
        """The name that it is saved under."""
        self._save: Save[Record] | None = None if name is None else Save(self.STORE, name)
        """None for one that has no file, and lasts as long as the program."""

    @classmethod
    def open(cls, name: str, progress: Progress = silent) -> Self:
        """Just as it was left. A damaged or newer one raises `StorageError`."""
        session = cls(name, progress)
        session.refresh()
        return session

    @property
    def match_id(self) -> str:
        """Never the same for two sessions, though a later one may get the name of one that was deleted."""
        return self._match_id(self.record)

    def order(self, command: Command, step: str = "") -> Order:
        """For somebody who is looking at `view`, whatever has been done elsewhere since."""
        step = step or secrets.token_hex(8)
        return Order(command=command, match=self.match_id, revision=self.record.revision, step=step)

    def look_ahead(self) -> None:
        """Use the time while people think."""

    def refresh(self) -> View:
        """The view, with whatever has been done elsewhere since."""
        with self.lock:
            if self._save and self._save.changed:
                self._read(self._save)
            if record := self._caught_up():
                with suppress(StaleError, StorageError):  # It is tried again at the next look.
                    self._commit(record, ())
            return self.view

    def take(self, order: Order) -> View:
        """All of it happens or none. It raises `StaleError` if play has moved on since its view was shown."""
        with self.lock:
            self.refresh()
            if order.match != self.match_id:
                raise StaleError(_REPLACED)
            if order.step in self.record.taken:
                return self.view
            if order.revision != self.record.revision:
                raise StaleError
            try:
                record, news = self._play(order.command)
            except OverError:
                raise
            except PlayError as error:
                raise InputError(str(error)) from None
            self._commit(record, news, order.step)
            return self.view

    # What a subclass says

    @abstractmethod
    def _load(self, record: Record) -> None:
        """Set out in memory the position that `record` holds. Damage may raise any of the usual errors."""

    @abstractmethod
    def _play(self, command: Command) -> tuple[Record, News]:
        """Carry out `command` in memory and give the record of that, or raise and change nothing."""

    @abstractmethod
    def _shown(self, news: News) -> View: ...

    def _match_id(self, record: Record) -> str:
        return self.id

    def _caught_up(self) -> Record | None:
        """As `_play`, for what has changed outside the record. None if nothing has."""
        return None

    def _pass_on(self) -> None:
        """Bring what follows from the record, such as a history, up to date. Doing it twice changes nothing.

        The step is saved already, so a failure here is for the view to tell of.
        """

    def _begin(self, record: Record, name: str, news: News = (), **naming: Any) -> Self:
        """Take up a new one that is in memory. With a `name` it is saved; `naming` is for `Store.add`."""
        if name:
            self._save = self.STORE.add(record, name, **naming)
            self.id = self._save.name
        self.record = record
        self._pass_on()
        self._show(news)
        return self

    def _read(self, save: Save[Record]) -> None:
        with save.reading() as record:
            if save.seen is not None and self._match_id(record) != self.match_id:
                raise StaleError(_REPLACED)
            try:
                self._load(record)
                self.record = record
                self._show(())
            except TooLargeError:
                raise
            except (ValueError, TypeError, LookupError, StopIteration) as error:
                raise self.STORE.damaged(self.id, error) from None
        with suppress(LockError), self.STORE.locked():  # One in a read-only folder can still be looked at.
            if not save.changed:
                self._pass_on()
                self._show(())

    def _commit(self, record: Record, news: News, *step: str) -> None:
        stamps = {
            "format": type(record).model_fields["format"].default,
            "revision": self.record.revision + 1,
            "taken": (*self.record.taken, *step)[-_REMEMBERED:],
        }
        record = record.model_copy(update=stamps)

        def saved() -> None:
            self.record = record
            self._pass_on()

        try:
            if self._save:
                self._save.write(record, saved)
            else:
                saved()
        except BaseException as error:
            self._load(self.record)
            self._show(())
            if self._save and isinstance(error, StaleError):
                self._read(self._save)
            raise
        self._show(news)

    def _show(self, news: News) -> None:
        self.news, self.view = news, self._shown(news)
