"""Bouts, drills and tables kept in memory between requests. The truth is on disk, so any may be dropped."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from flask import abort, current_app

_KEPT = 12
_PATIENCE = 2.0
"""Seconds to wait for another request to finish with the same thing."""


@dataclass
class Seat:
    held: Any = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    users: int = 0


class Live:
    def __init__(self) -> None:
        self._seats: OrderedDict[tuple[str, str], Seat] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def using(self, key: tuple[str, str]) -> Iterator[Seat]:
        """The seat for `key`, which is not dropped meanwhile."""
        with self._lock:
            found = self._seats.setdefault(key, Seat())
            self._seats.move_to_end(key)
            found.users += 1
        try:
            yield found
        finally:
            with self._lock:
                found.users -= 1
                for each in list(self._seats)[:-_KEPT]:
                    if not self._seats[each].users:
                        del self._seats[each]


@contextmanager
def seat(kind: str, name: str) -> Iterator[Seat]:
    """Sole use of one bout, drill or table. `held` is None until it has been opened."""
    live: Live = current_app.extensions["live"]
    with live.using((kind, name)) as found:
        if not found.lock.acquire(timeout=_PATIENCE):
            abort(423, "This fight is still working out an earlier step. Try again in a moment.")
        try:
            yield found
        finally:
            found.lock.release()
