"""How long jobs report to whoever is waiting."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called now and then with the share done, from 0 to 1. It may raise to cancel the job."""


def silent(done: float) -> None:
    """The `Progress` for callers who are not watching."""


def span(progress: Progress, start: float, end: float) -> Progress:
    """For a part of a job, which takes it from the share `start` to `end`."""
    return lambda done: progress(start + done * (end - start))
