"""Past a limit, a real process refuses without doing the work: it has little memory and CPU time."""

import subprocess
import sys

import pytest

resource = pytest.importorskip("resource", reason="caps on a process need Unix")

FIGHTERS = "[a]\nhp = 9\nstr = 9\ndex = 9\ncon = 9\n[b]\nhp = 9\nstr = 9\ndex = 9\ncon = 9\n"
PROPS = "AB" + "." * 98 + "\n" + ("p." * 50 + "\n" + "." * 100 + "\n") * 49
CASES = {
    "file size": ("#" * 3_000_000, [], "larger than the limit"),
    "line length": ("a." * 50_000 + "b = 1", [], "longer than 2,000"),
    "dotted keys": ("a." * 900 + "b = 1", [], "more than 64 deep"),
    "brackets": ("a = " + "[\n" * 5_000, [], "more than 64 deep"),
    "map": (f'{FIGHTERS}[terrain]\nmap = "AB{"." * 99}"', [], "limit is 100 a side"),
    "hit points": (FIGHTERS, ["--set", "a.hp=1000000000"], "from 1 to 5000"),
    "dice": (FIGHTERS, ["--set", "a.punch=99999d99999"], "more than 100 dice"),
    "rounds": (FIGHTERS, ["--set", "rules.rounds=99999"], "from 1 to 1000"),
    "all together": (FIGHTERS, ["--a", "hp 5000", "--b", "hp 5000", "--set", "rules.rounds=1000"], "Shrink"),
    "exact": (
        f'{FIGHTERS}[terrain]\nlegend.p = "prop"\nmap = """\n{PROPS}"""',
        ["--exact"],
        "2450 single-use props",
    ),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize("case", CASES)
@pytest.mark.sweep
def test_refusal_under_a_cap(case, tmp_path, monkeypatch):
    text, options, said = CASES[case]
    (tmp_path / "big.toml").write_text(text)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Its buffers grow with the number of cores.
    command = [sys.executable, "-m", "yomi", "solve", tmp_path / "big.toml", *options]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == 2, done.stderr
    assert said in done.stderr
