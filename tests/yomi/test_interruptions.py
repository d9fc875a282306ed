import signal
import subprocess
import sys

import pytest

from yomi.storage.home import replacing, write_file

KILLED = """
import os, pathlib, sys
from yomi.storage.home import replacing
with replacing(pathlib.Path(sys.argv[1])):
    os.kill(os.getpid(), 9)
"""
INTERRUPTED = """
import signal, sys
from yomi.__main__ import run

class Impatient:
    def find_spec(self, name, *_):
        if name == module:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("as a compiled module reports it")

signal.signal(signal.SIGINT, signal.default_int_handler)
module = sys.argv.pop()
sys.meta_path.insert(0, Impatient())
run()
"""


def python(*args):
    return subprocess.run([sys.executable, "-c", *args], capture_output=True, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL, and cannot lock a folder")
def test_the_next_save_clears_a_killed_writers_draft_and_no_other_file(tmp_path):
    (tmp_path / "film.part").touch()
    assert python(KILLED, tmp_path / "save").returncode == -signal.SIGKILL
    assert len(list(tmp_path.iterdir())) == 2
    write_file(tmp_path / "other", "x")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["film.part", "other"]


def test_a_living_writers_draft_is_left_alone(tmp_path):
    with replacing(tmp_path / "slow") as stream:
        write_file(tmp_path / "quick", "x")
        stream.write(b"whole")
    assert (tmp_path / "slow").read_bytes() == b"whole"


@pytest.mark.parametrize(("module", "said"), [("click", ""), ("yomi.cli.game", "Aborted!\n")])
def test_ctrl_c_while_starting_shows_no_traceback(module, said):
    done = python(INTERRUPTED, "game", module)
    assert (done.stderr, bool(done.returncode)) == (said, True)
