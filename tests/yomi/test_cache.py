import errno
import os

import numpy as np
import pytest

from yomi.errors import StorageError
from yomi.scenario.load import load_scenario
from yomi.storage import cache
from yomi.storage.home import cache_folder, write_file


def solves(name="idol", **settings):
    """Whether the scenario had to be solved rather than fetched, and its value."""
    calls = []
    changes = {key.replace("__", "."): value for key, value in settings.items()}
    fight = load_scenario(name, settings=changes).solve(calls.append)
    return bool(calls), fight.value(fight.start)


def test_any_solution_that_holds_a_position_serves_it():
    _, value = solves()
    assert solves() == (False, value)
    assert solves(terrain__legend__z={"kind": "hazard", "damage": "d6"}) == (False, value)
    moved = "#sAB.f\n#.....\n~~~~~~"
    fetched, served = solves(a__hp=4, a__disarmed=True, a__name="Zed", terrain__map=moved)
    assert not fetched
    for path in cache_folder().iterdir():
        path.unlink()
    assert solves(a__hp=4, a__disarmed=True, terrain__map=moved) == (True, pytest.approx(served, abs=2e-6))


@pytest.mark.parametrize(
    "change",
    [
        {"a__hp": 10},
        {"a__max_hp": 13},
        {"a__dex": 15},
        {"a__throw": 1},
        {"a__weapon__damage": "d6"},
        {"b__punch": "d4"},
        {"b__size": "large"},
        {"b__item__worth": 0.5},
        {"terrain__slam": 0},
        {"terrain__legend__s__reusable": True},
        {"rules__rounds": 3, "rules__break_up": 0.05},
        {"rules__on_break_up": "draw"},
    ],
)
@pytest.mark.sweep
def test_a_change_that_matters_is_solved_afresh(change):
    solves()
    assert solves(**change)[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:20] + b"?" + data[21:],
        lambda data: data[:-5000] + b"\xff" + data[-4999:],
        lambda data: data[:-9000] + bytes(4096) + data[-4904:],
    ],
)
@pytest.mark.sweep
def test_a_damaged_solution_is_rebuilt(damage, caplog):
    _, value = solves()
    (path,) = cache_folder().iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert solves() == (True, value)
    assert "damaged" in caplog.text
    assert solves() == (False, value)
    assert solves(terrain__legend__z={"kind": "hazard", "damage": "d6"}) == (False, value)


def test_the_least_recently_used_go_first_to_keep_the_cap(monkeypatch):
    monkeypatch.setenv("YOMI_CACHE_MB", "1")
    for age, key in enumerate(("one", "two")):
        cache.store(key, {"table": np.ones(50_000)}, {})
        os.utime(next(cache_folder().glob(f"{key}-*")), (age, age))
    assert next(cache.stored("one")).arrays()["table"].sum() == 50_000
    cache.store("three", {"table": np.ones(50_000)}, {})
    cache.store("huge", {"table": np.ones(200_000)}, {})
    assert sorted(path.name.partition("-")[0] for path in cache_folder().iterdir()) == ["one", "three"]


def test_an_unwritable_home_gives_a_notice_and_the_answer(run, home):
    home.write_text("not a folder")
    result = run("solve", "cliff")
    assert "was not cached" in result.stderr
    assert "1-19 punch" in result.stdout


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_file(tmp_path / "kept.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        write_file(tmp_path / "kept.txt", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.txt", "old")]
