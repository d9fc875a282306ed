import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_every_package_is_in_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent for top in ("solver", "trainer", "yomi") for path in (ROOT / top).rglob("*.py")}
    assert {".".join(folder.relative_to(ROOT).parts) for folder in folders} == set(listed) - {"yomi.data"}


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = (
        line for line in (ROOT / "README.md").read_text("utf-8").splitlines() if "bin/pytest" in line
    )
    assert f"{command} || exit 1" in (ROOT / ".ci" / "run").read_text().splitlines()


def imports(*args):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "yomi", *args], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.mark.slow
def test_a_small_fight_or_a_cached_answer_needs_no_compiler_and_compiled_code_is_kept():
    unneeded = {"numba", "scipy", "matplotlib", "flask", "chardet"}
    assert not unneeded & imports("solve", "ledge")
    imports("solve", "tavern", "--json")
    second_solve = imports("solve", "bear", "--set", "a.hp=90", "--json")
    assert "numba" in second_solve
    assert not [line for line in second_solve if line.startswith(("Compiling", "scipy.linalg"))]
    assert not unneeded & imports("solve", "tavern")
