import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import solver

SCRIPT = """
import logging
logging.basicConfig(level=logging.WARNING)
logging.getLogger("solver").setLevel(logging.INFO)
import numpy as np
from solver.runtime import compiling
from solver.jit import kernel
from solver.attrition.lanes import lane, load, store

@kernel
def double(floats):
    store(floats, 1, 2.0 * load(floats, 8))
    return lane(load(floats, 0), 3)

print(double(np.arange(11.0, 27.0)), compiling.is_set(), "loaded" if double.stats.cache_hits else "compiled")
"""

# Each changes numba as a release might: numba itself still works, but a private part is not where it was.
CLASSES_MOVED = """
import sys, numba.core.base
context, make_array = numba.core.base.BaseContext, numba.core.base.BaseContext.make_array
def only_for_numba(*args):
    assert sys._getframe(1).f_globals["__name__"].startswith("numba")
    return make_array(*args)
context.make_array = only_for_numba
numba.njit(lambda: 0)()
del numba.core.base.BaseContext
sys.modules["numba.core.caching"] = sys.modules["numba.core.event"] = None
"""
METHODS_RENAMED = """
import inspect, numba.core.caching as caching
source = inspect.getsource(caching.Cache).replace("_index_key", "_key").replace("_load_overload", "_load")
exec(source + inspect.getsource(caching.FunctionCache), vars(caching))
import numba.core.dispatcher
numba.core.dispatcher.FunctionCache = caching.FunctionCache
"""
ARGUMENTS_CHANGED = """
import numba.core.caching as caching
old = caching.Cache._load_overload
caching.Cache._load_overload = lambda self, sig, context, new: old(self, sig, context)
caching.Cache.load_overload = lambda self, sig, context: context.refresh() or old(self, sig, context)
"""


@pytest.fixture
def run_kernel(tmp_path):
    """Run the script on a copy of the solver. Gives how it got its code, and how often it said so."""
    shutil.copytree(Path(solver.__file__).parent, tmp_path / "solver", ignore=lambda *_: ["__pycache__"])

    def run(change=""):
        if not (tmp_path / "script.py").exists():  # Older numbas go by the time of writing.
            (tmp_path / "script.py").write_text(change + SCRIPT)
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kept")}
        done = subprocess.run(
            [sys.executable, tmp_path / "script.py"], capture_output=True, text=True, env=env
        )
        assert done.stdout.startswith("42.0 False "), done.stderr
        return done.stdout.split()[-1], done.stderr.count("Compiling the solver")

    return run


def edit_another_file(folder):
    with (folder / "solver" / "matrix" / "three.py").open("a") as file:
        file.write("# Edited.\n")


@pytest.mark.slow
def test_compiling_is_announced_and_repeated_only_after_damage_or_an_edit(run_kernel, tmp_path):
    assert (run_kernel(), run_kernel()) == (("compiled", 1), ("loaded", 0))
    for path in (tmp_path / "kept").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert (run_kernel(), run_kernel()) == (("compiled", 1), ("loaded", 0))
    edit_another_file(tmp_path)
    assert run_kernel() == ("compiled", 1)


@pytest.mark.parametrize("change", [CLASSES_MOVED, ARGUMENTS_CHANGED], ids=["classes", "arguments"])
@pytest.mark.slow
def test_code_is_still_compiled_and_kept_when_numbas_private_parts_move(change, run_kernel):
    assert [run_kernel(change)[0] for _ in range(2)] == ["compiled", "loaded"]


@pytest.mark.slow
def test_the_public_cache_too_notices_an_edit_to_another_file(run_kernel, tmp_path):
    assert [run_kernel(METHODS_RENAMED) for _ in range(2)] == [("compiled", 1), ("loaded", 0)]
    edit_another_file(tmp_path)
    assert run_kernel(METHODS_RENAMED) == ("compiled", 1)


REHEARSED = """
from solver.jit import kernel

@kernel
def double(number):
    return 2 * number

def rehearse():
    double(1.0)
"""
CHOOSING = """
import sys, threading, rehearsed
from solver.dispatch import use_kernels
print(*(use_kernels(float(seconds), rehearsed.rehearse) for seconds in sys.argv[1:]))
print(len(rehearsed.double.stats.cache_misses) if rehearsed.double.signatures else "unused")
for thread in threading.enumerate()[1:]:
    thread.join()
"""


@pytest.mark.slow
def test_only_a_long_job_waits_for_the_compiler_and_the_next_finds_the_work_done(tmp_path):
    (tmp_path / "rehearsed.py").write_text(REHEARSED)

    def choices(folder, *seconds):
        paths = os.pathsep.join([str(tmp_path), str(Path(solver.__file__).parent.parent)])
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / folder), "PYTHONPATH": paths}
        command = [sys.executable, "-c", CHOOSING, *map(str, seconds)]
        return subprocess.run(command, capture_output=True, text=True, env=env, check=True).stdout.split()

    assert choices("kept", 2) == ["False", "unused"]
    assert choices("kept", 0.2, 0.2) == ["False", "True", "0"]
    assert choices("new", 60) == ["True", "1"]
