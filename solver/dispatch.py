"""Whether a job goes to NumPy or to the compiled kernels.

Both give the same answers to within their proven bound. NumPy takes about ten times as long, but has nothing
to load or compile.
"""

from collections.abc import Callable

from solver.runtime import has_compiler

LOADING = 0.3
"""The seconds that loading the kernels takes, on the computer that all these estimates are for."""
PATIENCE = 4.0
"""A job that would take NumPy more seconds than this waits for the compiler."""

_spent = 0.0
"""The estimated seconds of all that this process has given to NumPy."""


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
