"""Whether a job goes to NumPy or to the compiled kernels, for callers that must not import numba to ask.

Both give the same answers to within their proven bound. NumPy takes about ten times as long, but has nothing
to load or compile.
"""

import functools
import importlib.util
import os
import threading
from collections.abc import Callable

compiling = threading.Event()
"""Set while a kernel is being compiled."""

MOST_THREADS = 8

LOADING = 0.3
"""The seconds that loading the kernels takes, on the computer that all these estimates are for."""
PATIENCE = 4.0
"""A job that would take NumPy more seconds than this waits for the compiler."""

_spent = 0.0
"""The estimated seconds of all that this process has given to NumPy."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def has_compiler() -> bool:
    return importlib.util.find_spec("numba") is not None


def use_kernels(seconds: float, rehearse: Callable[[], None]) -> bool:
    """Whether a job that would take NumPy about `seconds` is better given to the kernels.

    Small jobs add up, so a sweep or a server soon loads them. `rehearse` is a function of some module that
    runs the job's kernels on a tiny game. If they have never been compiled, another process does that for
    next time, and only a long job waits.
    """
    global _spent
    if has_compiler() and _spent + seconds > LOADING:
        from solver import jit

        if seconds > PATIENCE:
            rehearse()
            return True
        if jit.ready(rehearse):
            return True
    _spent += seconds
    return False
