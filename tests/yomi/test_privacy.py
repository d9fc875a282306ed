"""Saved data is its owner's alone."""

import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")


@pytest.fixture(autouse=True)
def _usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def open_to_others(*paths):
    return [path for path in paths if path.stat().st_mode & 0o077]


def play(run):
    run("table", "ledge", input="punch\nquit\n")


def test_a_new_data_folder_is_private_and_an_export_is_not(run, home, tmp_path):
    play(run)
    saved = [path for path in home.rglob("*") if path.name != ".lock"]
    assert {"history.sqlite", "tables", "cache"} <= {path.name for path in saved}
    assert not open_to_others(home, *saved)
    run("stats", "--csv", tmp_path / "out" / "bouts.csv")
    assert len(open_to_others(tmp_path / "out", tmp_path / "out" / "bouts.csv")) == 2


def test_a_folder_from_an_earlier_release_is_closed_by_any_command(run, home):
    (home / "tables").mkdir(parents=True)
    (home / ".DS_Store").touch()
    run("list")
    assert not open_to_others(home, home / "tables")


@pytest.mark.parametrize("other_use", ["notes", "sticky"])
def test_a_folder_with_other_uses_has_only_our_parts_closed(run, home, tmp_path, other_use):
    (home / "tables").mkdir(parents=True)
    (shared := tmp_path / "shared").mkdir()
    (home / "fighters").symlink_to(shared)
    if other_use == "notes":
        (home / "notes.txt").touch()
    else:
        home.chmod(0o1777)
    theirs = [home, shared, *home.glob("notes.txt")]
    modes = [path.stat().st_mode for path in theirs]
    play(run)
    assert [path.stat().st_mode for path in theirs] == modes
    assert not open_to_others(home / "tables", home / "history.sqlite", home / "cache")
