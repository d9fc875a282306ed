import os
import subprocess
import sys

SCRIPT = """
import logging
logging.basicConfig(level=logging.WARNING)
logging.getLogger("solver").setLevel(logging.INFO)
from solver.compiling import under_way
from solver.jit import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), under_way.is_set())
"""


def test_compiling_is_announced_once_and_again_only_if_the_kept_code_is_damaged(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)

    def compiles():
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kept")}
        done = subprocess.run(
            [sys.executable, tmp_path / "script.py"], capture_output=True, text=True, env=env
        )
        assert done.stdout == "42 False\n", done.stderr
        return done.stderr.count("Compiling the solver")

    assert (compiles(), compiles()) == (1, 0)
    for path in (tmp_path / "kept").rglob("*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert (compiles(), compiles()) == (1, 0)
