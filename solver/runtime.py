"""What the kernels run on, for callers that must not import numba to ask."""

import os
import threading

compiling = threading.Event()
"""Set while a kernel is being compiled."""

MOST_THREADS = 8


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
