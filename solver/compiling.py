"""Whether a kernel is being compiled, for front ends that must not import numba to ask."""

import threading

under_way = threading.Event()
