"""Compile hot loops with numba and keep the machine code between runs.

Importing this module imports numba, which takes a noticeable part of a second. Kernels therefore
live in modules of their own, imported inside the functions that call them.

Whatever is taken from outside numba's public interface goes through `private`, and has a fallback.
"""

import functools
import importlib
import logging
import operator
import os
import pickle
import subprocess
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from solver import runtime

F = TypeVar("F", bound=Callable[..., Any])

_log = logging.getLogger("solver.compile")


def private(module: str, name: str) -> Any:
    """A part of numba that a release is free to move, or None if it has."""
    try:
        return operator.attrgetter(name)(importlib.import_module(module))
    except (ImportError, AttributeError):
        return None


_FunctionCache = private("numba.core.caching", "FunctionCache")
_start_runtime = private("numba.core.runtime", "rtsys.initialize")


def kernel(function: F) -> F:
    """Compile `function` on first use. It releases the GIL, so threads can share the work.

    numba keeps the code beside the source or, if that folder is read-only, in the user's cache folder.
    """
    jit = functools.partial(numba.njit, nogil=True, error_model="numpy")
    compiled = jit(function)
    with suppress(RuntimeError):  # Neither place is writable: compile on every run instead.
        if (cache := _own_cache(function)) and hasattr(compiled, "_cache"):
            compiled._cache = cache
        else:
            # The public cache notices edits to the kernel's own file only, but goes by this name.
            function.__qualname__ += f"_{_fingerprint():08x}"
            compiled = jit(function, cache=True)
    return cast(F, compiled)


def _own_cache(function: Callable[..., Any]) -> "_Cache | None":
    needed = ("_index_key", "_load_overload", "flush", "load_overload", "save_overload")
    if _start_runtime and all(hasattr(_FunctionCache, name) for name in needed):
        with suppress(TypeError):
            return _Cache(function)
    return None


class _Cache(_FunctionCache or object):  # type: ignore[misc]
    """numba's `cache=True`, but it notices edits outside the kernel's own file and survives a bad disk."""

    def _index_key(self, *args: Any, **options: Any) -> tuple[Any, ...]:
        return super()._index_key(*args, **options), _fingerprint()

    def load_overload(self, signature: Any, context: Any, *args: Any, **options: Any) -> Any:
        """numba would first import its whole compiler and scipy.linalg. Loading needs only its runtime."""
        with suppress(Exception):
            _start_runtime(context)
            return self._load_overload(signature, context)
        with suppress(Exception):  # A damaged pickle can raise nearly anything.
            return super().load_overload(signature, context, *args, **options)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, *args: Any, **options: Any) -> None:
        try:
            super().save_overload(*args, **options)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _log.warning("The compiled solver could not be kept, so it will be compiled again: %s", error)


@functools.cache
def _fingerprint() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


def shared(function: F) -> F:
    """Let kernels call `function`, which stays an ordinary Python function for everyone else."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    return function


class _NotCompiledError(Exception):
    pass


_trial = threading.local()


def ready(rehearse: Callable[[], None]) -> bool:
    """Whether `rehearse` runs with nothing to compile. If not, another process compiles for it."""
    if runtime.compiling.is_set():  # Loading would wait for that to end.
        return False
    _trial.on = True
    try:
        rehearse()
    except _NotCompiledError as missing:
        if folder := missing.args[0].stats.cache_path:
            with suppress(OSError):
                _compile_elsewhere(rehearse, folder)
        return False
    finally:
        _trial.on = False
    return True


@functools.cache
def _compile_elsewhere(rehearse: Callable[[], None], folder: str) -> None:
    """The process may outlast this one by some seconds. It shares no terminal, pipe or working folder."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    child = subprocess.Popen(
        [sys.executable, "-m", __name__, rehearse.__module__, rehearse.__name__, Path(folder).absolute()],
        cwd=Path(__file__).parent.parent,
        env=os.environ | {"NUMBA_CACHE_DIR": str(Path(chosen).absolute())} if chosen else None,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    threading.Thread(target=child.wait, name="compile", daemon=True).start()


def _compile_for_later(module: str, name: str, folder: str) -> None:
    """Give way to other programs, and to any process that is compiling already."""
    from filelock import FileLock, Timeout

    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(Timeout), FileLock(Path(folder, f"{module}.lock"), blocking=False):
        getattr(importlib.import_module(module), name)()


class _Announcer(private("numba.core.event", "Listener") or object):  # type: ignore[misc]
    """Logs once when numba compiles rather than loads, so that a front end can explain the wait.

    It also stops a trial by `ready` from compiling.
    """

    announced = False
    depth = 0
    """Compiling a function compiles those that it calls, all on one thread."""

    def on_start(self, event: Any) -> None:
        self.depth += 1
        if getattr(_trial, "on", False):
            raise _NotCompiledError(event.data["dispatcher"])
        runtime.compiling.set()
        if not self.announced:
            self.announced = True
            _log.info("Compiling the solver for large fights. This happens once, and can take half a minute.")

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if not self.depth:
            runtime.compiling.clear()


with suppress(Exception):  # Without the event, compiling is only unannounced.
    private("numba.core.event", "register")("numba:compile", _Announcer())

if __name__ == "__main__":
    _compile_for_later(*sys.argv[1:])
