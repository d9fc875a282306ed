import gc
import json
import random
import secrets
from collections import Counter

import pytest
from click.testing import CliRunner
from hypothesis import settings

from solver import dispatch
from yomi.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a sweep's cases, all but one in eight are slow."""
    earlier = Counter()
    for item in items:
        if item.get_closest_marker("sweep"):
            if earlier[item.function] % 8:
                item.add_marker("slow")
            earlier[item.function] += 1


@pytest.fixture(autouse=True, scope="session")
def _never_the_real_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YOMI_HOME", str(tmp_path_factory.mktemp("shared-home")))
        yield


@pytest.fixture(autouse=True, scope="session")
def _no_needless_work():
    """The collector need not search what was imported, nor each child process compile the source again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


def _with_the_same_seeds():
    """A fight that is given no seed draws the same one in every run, whichever tests came before."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(secrets, "randbits", random.Random(7).getrandbits)
        yield


@pytest.fixture(autouse=True, scope="module")
def _seeded_module():
    yield from _with_the_same_seeds()


@pytest.fixture(autouse=True)
def _seeded():
    yield from _with_the_same_seeds()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty YOMI_HOME for each test."""
    monkeypatch.setenv("YOMI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "100")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def _never_slow(monkeypatch):
    """Whether a command says that it is still working must not depend on how busy the computer is."""
    monkeypatch.setattr("yomi.cli.screen._PATIENCE", float("inf"))


@pytest.fixture(autouse=True)
def _solved_alike(monkeypatch):
    """Whether NumPy or a kernel solves a game must not depend on earlier tests, or on what is compiled."""
    monkeypatch.setattr(dispatch, "_spent", 0.0)
    monkeypatch.setattr(dispatch, "PATIENCE", 0.0)


@pytest.fixture(params=["numpy", "kernels"])
def each_path(request, monkeypatch):
    """Run a test once with every game solved by NumPy, and once by the kernels."""
    monkeypatch.setattr(dispatch, "LOADING", float("inf") if request.param == "numpy" else -1.0)
    return request.param


@pytest.fixture
def run():
    """Run the `yomi` command in this process, and check its exit status."""

    def invoke(*args, input=None, status=0):
        result = CliRunner().invoke(main, [str(arg) for arg in args], input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def run_json(run):
    return lambda *args, **options: json.loads(run(*args, "--json", **options).stdout)
