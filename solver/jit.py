"""Compile hot loops with numba and keep the machine code between runs.

Importing this module imports numba, which takes a noticeable part of a second. Kernels therefore
live in modules of their own, imported inside the functions that call them.
"""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_log = logging.getLogger("solver.compile")


def kernel(function: F) -> F:
    """Compile `function` on first use. It releases the GIL, so threads can share the work.

    numba keeps the code beside the source or, if that folder is read-only, in the user's cache folder.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither place is writable: compile on every run instead.
        return cast(F, numba.njit(**options)(function))


def shared(function: F) -> F:
    """Let kernels call `function`, which stays an ordinary Python function for everyone else."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    return function


class _Announcer(event.Listener):  # type: ignore[misc]
    """Logs once when numba compiles rather than loads, so that a front end can explain the wait."""

    announced = False

    def on_start(self, _: object) -> None:
        if not self.announced:
            self.announced = True
            _log.info("Compiling the solver for this computer. This happens once and takes a few seconds.")

    def on_end(self, _: object) -> None:
        """Nothing to add when a function is done."""


event.register("numba:compile", _Announcer())
