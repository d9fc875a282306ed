"""Sessions kept in memory between requests. The truth is on disk, so any may be dropped."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, TypeVar

from flask import Response, abort, current_app, request

from trainer.errors import StaleError
from yomi.play.session import Session
from yomi.web.jobs import progress

_MOST_KEPT = 12
_IDLE = 300.0
"""Seconds. A fight may be large, so only the latest is kept for longer than this after its last use."""
_PATIENCE = 2.0
"""Seconds to wait for another request to finish with the same thing."""


Held = TypeVar("Held", bound=Session[Any, Any])


@dataclass
class Slot:
    held: Any = None
    lock: threading.Lock = field(default_factory=threading.Lock)
    users: int = 0
    used: float = 0.0


class Sessions:
    def __init__(self) -> None:
        self._slots: OrderedDict[tuple[type, str], Slot] = OrderedDict()
        self._lock = threading.Lock()

    @contextmanager
    def using(self, key: tuple[type, str]) -> Iterator[Slot]:
        """The slot for `key`, which is not dropped meanwhile."""
        with self._lock:
            found = self._slots.setdefault(key, Slot())
            self._slots.move_to_end(key)
            found.users += 1
        try:
            yield found
        finally:
            with self._lock:
                found.users -= 1
                found.used = monotonic()
                for later, (each, slot) in enumerate(reversed(list(self._slots.items()))):
                    if later and not slot.users and (later >= _MOST_KEPT or found.used - slot.used > _IDLE):
                        del self._slots[each]


@contextmanager
def opened(kind: type[Held], name: str, patience: float = _PATIENCE) -> Iterator[Held]:
    """Sole use of one session, as it is on disk now."""
    with current_app.extensions["sessions"].using((kind, name)) as slot:
        if not slot.lock.acquire(timeout=patience):
            abort(423, "This fight is still working out an earlier step. Try again in a moment.")
        try:
            held, slot.held = slot.held, None
            try:
                if held:
                    held.refresh()
            except StaleError:
                held = None
            slot.held = held or kind.open(name, progress)
            yield slot.held
        finally:
            slot.lock.release()


def keep(begun: Session[Any, Any]) -> dict[str, str]:
    """Hold on to something new, and tell the page its name."""
    with current_app.extensions["sessions"].using((type(begun), begun.id)) as slot:
        slot.held = begun
    return {"id": begun.id}


def unless_seen(response: Response) -> Response:
    """Devices keep up by asking twice a second, so what one has already is not sent again."""
    if request.method == "GET" and response.status_code == 200 and response.is_json:
        response.add_etag()
        response.make_conditional(request)
    return response
