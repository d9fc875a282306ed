"""yomi where there is no numba, scipy or psutil and no thread can start, as in a browser."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from yomi import load_scenario
from yomi.errors import TooLargeError
from yomi.rulesets.brawl.solving import budget
from yomi.rulesets.custom import solution

DATA = Path(__file__).parents[2] / "data"
LARGE = {"tavern", "wake-up", "last-call"}
BUNDLED = {path.stem for folder in ("scenarios", "encounters") for path in (DATA / folder).glob("*.toml")}

SCRIPT = """
import json, sys, threading
sys.modules.update(dict.fromkeys(["numba", "llvmlite", "scipy", "nashpy", "psutil", "matplotlib"]))
threading.Thread.start = None
from click.testing import CliRunner
from yomi.cli import main

def run(*args):
    result = CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout

for name in sys.argv[1:]:
    run("solve", name)
print(json.dumps({name: json.loads(run("solve", name, "--json")) for name in sys.argv[1:]}))
"""


@pytest.mark.slow
@pytest.mark.parametrize("names", [sorted(BUNDLED - LARGE), sorted(LARGE)], ids=["small", "large"])
def test_every_bundled_fight_has_the_kernels_value_or_is_marked(names, run_json, monkeypatch, tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT, *names], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    monkeypatch.setenv("YOMI_HOME", str(tmp_path / "compiled"))
    monkeypatch.setattr("solver.dispatch.LOADING", -1.0)
    for name, got in json.loads(done.stdout).items():
        want = run_json("solve", name)
        assert got.keys() == want.keys()
        if "value" in want:
            rough = got.get("approximate", False)
            assert rough == (name == "tavern")
            assert got["value"] == pytest.approx(
                want["value"], abs=got["error_estimate"] if rough else 2e-6
            ), name


@pytest.fixture
def no_compiler(monkeypatch):
    for module in ("solver.dispatch", budget.__name__, solution.__name__):
        monkeypatch.setattr(f"{module}.has_compiler", lambda: False)


def test_a_brawl_too_large_for_numpy_is_approximated_and_marked(no_compiler, run_json, monkeypatch):
    exact = run_json("solve", "bear", "--set", "b.hp=39")["value"]
    monkeypatch.setattr(budget, "_EXACT_IN_NUMPY", 3_000_000)
    monkeypatch.setattr(budget, "_ROUGH_IN_NUMPY", 2_500_000)
    monkeypatch.setenv("YOMI_HOME", f"{os.environ['YOMI_HOME']}-rough")
    rough = run_json("solve", "bear", "--set", "b.hp=39")
    assert rough["approximate"]
    assert abs(rough["value"] - exact) <= rough["error_estimate"]


def test_a_custom_game_too_large_for_numpy_is_refused_with_its_limit(no_compiler):
    with pytest.raises(TooLargeError, match="the limit is 2,000,000"):
        load_scenario("wake-up", settings={"a.hp": 400, "b.hp": 400}).solve()
