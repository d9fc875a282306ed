"""Compile hot loops with numba and keep the machine code between runs.

Importing this module imports numba, which takes a noticeable part of a second. Kernels therefore
live in modules of their own, imported inside the functions that call them.
"""

import functools
import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from solver import compiling

F = TypeVar("F", bound=Callable[..., Any])

_log = logging.getLogger("solver.compile")


def kernel(function: F) -> F:
    """Compile `function` on first use. It releases the GIL, so threads can share the work.

    numba keeps the code beside the source or, if that folder is read-only, in the user's cache folder.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # Neither place is writable: compile on every run instead.
        compiled._cache = _Cache(function)
    return cast(F, compiled)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's `cache=True`, but it notices edits outside the kernel's own file and survives a bad disk."""

    def _index_key(self, *args: Any) -> tuple[Any, ...]:
        return (*super()._index_key(*args), _fingerprint())

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import its whole compiler and scipy.linalg. Loading needs only its runtime."""
        try:
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # A damaged pickle can raise nearly anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *args: Any) -> None:
        try:
            super().save_overload(*args)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _log.warning("The compiled solver could not be kept, so it will be compiled again: %s", error)


@functools.cache
def _fingerprint() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


def shared(function: F) -> F:
    """Let kernels call `function`, which stays an ordinary Python function for everyone else."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    return function


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs once when numba compiles rather than loads, so that a front end can explain the wait."""

    announced = False
    depth = 0
    """Compiling a function compiles those that it calls, all on one thread."""

    def on_start(self, _: object) -> None:
        self.depth += 1
        compiling.under_way.set()
        if not self.announced:
            self.announced = True
            _log.info("Compiling the solver for this computer. This happens once and takes a few seconds.")

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.under_way.clear()


event.register("numba:compile", _Announcer())
