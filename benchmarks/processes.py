"""Time whole processes, for the other benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """Peak memory; NaN where the system does not tell."""
    output: str
    processor: float
    """Seconds, over all threads; 0 where the system does not tell."""


def megabytes_at_end(process: subprocess.Popen[bytes]) -> float:
    """Wait for `process`, and give its peak memory."""
    if not hasattr(os, "wait4"):
        process.wait()
        return float("nan")
    _, ended, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ended)
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def python(*arguments: object, status: int = 0, **environment: str) -> Run:
    """Run Python with these arguments and extra environment variables, and insist on an exit status."""
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began, used = time.perf_counter(), _children_seconds()
        process = subprocess.Popen(command, env=os.environ | environment, stdout=output, stderr=errors)
        megabytes = megabytes_at_end(process)
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode != status:
            sys.exit(f"{' '.join(command)} ended with status {process.returncode}\n{errors.read().decode()}")
        return Run(seconds, megabytes, output.read().decode(), _children_seconds() - used)


def yomi(*arguments: object, status: int = 0, **environment: str) -> Run:
    return python("-m", "yomi", *arguments, status=status, **environment)


def yomi_afresh(*arguments: object, status: int = 0, **environment: str) -> Run:
    """Run `yomi` with no cached solution."""
    with tempfile.TemporaryDirectory() as home:
        return yomi(*arguments, status=status, YOMI_HOME=home, **environment)
