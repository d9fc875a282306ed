"""Solves that run inside requests: how many at once, how far each has got, and when one is given up.

A request takes a place only when it first reports progress, so one that finds its answer already solved
never waits. The browser cancels by hanging up.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, current_app, g, request

from solver import runtime

MAX_SOLVES = 2
MAX_WAITING = 4
WATCHER = "yomi.watcher"
"""In the environ of a request that has Python to itself: takes progress, and says whether to go on."""

_CANCELLED = "The solve was cancelled."
_GLANCE = 0.05
"""Seconds between a waiting request's checks that it is still wanted."""

routes = Blueprint("jobs", __name__)


@dataclass(eq=False)
class Job:
    name: str
    abandoned: Callable[[], bool]
    done: float = 0.0


class Jobs:
    def __init__(self) -> None:
        self._running: list[Job] = []
        self._waiting: list[Job] = []
        self._changed = threading.Condition()
        self.closing = False
        """Set this to give up every solve."""

    def advance(self, job: Job, done: float) -> None:
        job.done = done
        if done >= 1:
            self.end(job)
            return
        self._stop_if_abandoned(job)
        if job not in self._running:
            self._take_place(job)

    def end(self, job: Job) -> None:
        with self._changed:
            if job in self._running:
                self._running.remove(job)
                self._changed.notify_all()

    def status(self, name: str) -> dict[str, Any]:
        with self._changed:
            done = next((job.done for job in self._running if job.name == name), None)
            return {"done": done, "waiting": any(job.name == name for job in self._waiting)}

    def _stop_if_abandoned(self, job: Job) -> None:
        if self.closing or job.abandoned():
            abort(408, _CANCELLED)

    def _take_place(self, job: Job) -> None:
        with self._changed:
            if len(self._waiting) >= MAX_WAITING:
                abort(429, "yomi is busy with other fights. Try again in a moment.")
            self._waiting.append(job)
            try:
                while len(self._running) >= MAX_SOLVES:
                    self._changed.wait(_GLANCE)
                    self._stop_if_abandoned(job)
                self._running.append(job)
            finally:
                self._waiting.remove(job)


def progress(done: float) -> None:
    """The `Progress` for every fight. A live fight keeps it, and it serves whichever request is asking."""
    if go_on := request.environ.get(WATCHER):
        if not go_on(done) and done < 1:
            abort(408, _CANCELLED)
        return
    if "job" not in g:
        hung_up = request.environ.get("waitress.client_disconnected", lambda: False)
        g.job = Job(request.headers.get("Yomi-Job", ""), hung_up)
    _jobs().advance(g.job, done)


@routes.get("/jobs/<name>")
def status(name: str) -> dict[str, Any]:
    return _jobs().status(name) | {"compiling": runtime.compiling.is_set()}


@routes.teardown_app_request
def _end(_error: BaseException | None) -> None:
    if "job" in g:
        _jobs().end(g.job)


def _jobs() -> Jobs:
    jobs: Jobs = current_app.extensions["jobs"]
    return jobs
