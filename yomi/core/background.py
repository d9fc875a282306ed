"""Work that is done while people think: on a thread, or in a browser, which has none, between requests."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, Generic, TypeVar

from yomi.core.progress import Progress, silent

THREADS = sys.platform != "emscripten"

T = TypeVar("T")

_waiting: list["Task[Any]"] = []
"""Without threads, the tasks that are still to be done."""
_progress = ContextVar[Progress | None]("progress", default=None)


class Task(Generic[T]):
    """`work` calls its `Progress` now and then. That raises to stop it, and it may then be begun again."""

    def __init__(self, work: Callable[[Progress], T], name: str, *, daemon: bool = True) -> None:
        self._work, self._outcome = work, Future[T]()
        if THREADS:
            threading.Thread(target=self._run, args=(silent,), name=name, daemon=daemon).start()
        else:
            _waiting.append(self)

    def cancel(self) -> None:
        self._outcome.cancel()
        if self in _waiting:
            _waiting.remove(self)

    def result(self, progress: Progress) -> T:
        """Waits for it, or does it now. Raises what the work raised, or `CancelledError`."""
        if self in _waiting:
            self._outcome.set_result(self._work(progress))
            _waiting.remove(self)
        return self._outcome.result()

    def _run(self, progress: Progress) -> None:
        def go_on(done: float) -> None:
            if self._outcome.cancelled():
                raise CancelledError
            progress(done)

        token = _progress.set(go_on)
        try:
            with suppress(InvalidStateError):  # It was cancelled.
                try:
                    self._outcome.set_result(self._work(go_on))
                except Exception as error:
                    self._outcome.set_exception(error)
        finally:
            _progress.reset(token)


def current() -> Progress | None:
    """The `Progress` of the task that the caller is part of, or None in the foreground."""
    return _progress.get()


class _Interrupted(BaseException):
    """It passes through the work's own handlers, and leaves the task to be done."""


def work_until(interrupted: Callable[[], bool]) -> None:
    """Without threads, do the waiting tasks, the newest first. One that is interrupted goes on waiting."""

    def progress(done: float) -> None:
        if done < 1 and interrupted():
            raise _Interrupted

    with suppress(_Interrupted):
        while _waiting and not interrupted():
            task = _waiting[-1]
            task._run(progress)
            if task in _waiting:
                _waiting.remove(task)
