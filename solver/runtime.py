"""What the kernels run on, for callers that must not import numba to ask."""

import functools
import importlib.util
import os
import threading

compiling = threading.Event()
"""Set while a kernel is being compiled."""

MOST_THREADS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def has_compiler() -> bool:
    return importlib.util.find_spec("numba") is not None
