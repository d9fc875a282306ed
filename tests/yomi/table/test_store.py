import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from tests.yomi.typed import obey, order
from trainer.errors import OverError, StaleError
from yomi.errors import InputError, StorageError
from yomi.play.encounter.record import ENCOUNTERS
from yomi.play.table.record import TABLES
from yomi.play.table.table import Table
from yomi.storage.saves import MissingError

SAVED = Path(__file__).parents[2] / "released/bd02c96/home/tables"


def restored(name):
    TABLES.folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(SAVED / f"{name}.json", TABLES.folder))


@pytest.mark.parametrize("lines", [("npc dodge", "g"), ("decline b",)], ids=["follow-up", "free action"])
@pytest.mark.parametrize("undone", [False, True], ids=["waiting", "undone to"])
@pytest.mark.parametrize("change", [{"throw": "hurl"}, {'"rolls":[]': '"rolls":[99]'}], ids=["words", "dice"])
def test_a_step_that_another_release_left_half_done_is_asked_again(start, lines, undone, change):
    table = start(real_dice=True, terrain__landing="d4")
    asked = [obey(table, line) for line in lines][-1].prompt
    assert obey(table, "throw").prompt.kind == "roll"
    if undone:
        obey(table, "1")
    path, ((old, new),) = TABLES.path(table.id), change.items()
    head, entries = path.read_text().split('"entries"')
    path.write_text(f'{head}"entries"{entries.replace(old, new)}')
    table = Table.open(table.id)
    view = obey(table, "undo") if undone else table.view
    assert view.prompt == asked and "starts again" in view.log[-1]
    assert obey(table, "throw").prompt.kind == "roll"


def test_a_table_that_cannot_be_written_can_be_looked_at(start):
    table = start()
    (TABLES.folder / ".lock").unlink()
    (TABLES.folder / ".lock").mkdir()
    opened = Table.open(table.id)
    assert opened.view.prompt == table.view.prompt
    with pytest.raises(StorageError, match="nothing was saved"):
        obey(opened, "p")


def test_a_table_needs_no_scenario_file(start, tmp_path):
    file = tmp_path / "My Fight.toml"
    file.write_text(start("idol").fight.scenario.to_toml())
    table = start(str(file))
    file.unlink()
    assert table.id == "my-fight-1" and Table.open(table.id).view.scene == table.view.scene


def test_a_stale_tab_or_program_is_refused_and_brought_up_to_date(start):
    first = start()
    second, late = Table.open(first.id), order(first, "set b hp 2")
    obey(first, "set a hp 3")
    for table, sent in ((first, late), (second, order(second, "set b hp 2"))):
        with pytest.raises(StaleError):
            table.take(sent)
        assert table.view.facts["a.hp"] == "3" and table.view.steps == 1
    assert obey(second, "set b hp 2").steps == first.refresh().steps == 2


def test_a_step_sent_twice_is_played_once_even_after_a_restart(start):
    sent = order(table := start(), "hit b 3")
    for each in (table, table, Table.open(table.id)):
        assert each.take(sent).facts["b.hp"] == "5"
    assert Table.open(table.id).view.steps == 1


def test_a_step_for_a_deleted_fight_is_not_played_in_its_namesake(start):
    old = start()
    TABLES.delete(old.id)
    new = start()
    assert (new.id, new.view.revision) == (old.id, old.view.revision)
    for table in (old, new):
        with pytest.raises(StaleError, match="deleted"):
            table.take(order(old, "p"))
    assert new.refresh().steps == 0


def test_of_many_threads_that_answer_one_view_only_one_gets_through(start):
    shared = start()
    tables = [shared, shared, shared, *(Table.open(shared.id) for _ in range(5))]

    orders = [order(table, "redraw") for table in tables]

    def send(table, sent):
        with suppress(StaleError):
            return table.take(sent)

    with ThreadPoolExecutor(8) as pool:
        assert sum(view is not None for view in pool.map(send, tables, orders)) == 1
    assert TABLES.read(shared.id).revision == 2


RACER = """
import sys
from yomi.play.table.table import Table
from trainer.errors import StaleError
from yomi.play.orders import Plain
table, done = Table.open(sys.argv[1]), 0
print(flush=True); input()
while done < 10:
    try:
        table.take(table.order(Plain(kind="redraw"))); done += 1
    except StaleError:
        pass
"""


def test_two_programs_lose_no_step(start):
    table = start()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", RACER, table.id]
    with subprocess.Popen(command, **pipes) as one, subprocess.Popen(command, **pipes) as other:
        for racer in (one, other):
            racer.stdout.readline()
        for racer in (one, other):
            racer.stdin.write(b"\n")
            racer.stdin.flush()
    assert (one.returncode, other.returncode, table.refresh().steps) == (0, 0, 20)


def test_a_step_that_cannot_be_saved_has_not_happened(start, monkeypatch):
    table = start()
    before, saved = table.view, TABLES.path(table.id).read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(StorageError, match="No space"):
        patch.setattr(os, "fsync", full)
        obey(table, "p")
    assert table.view == before and TABLES.path(table.id).read_bytes() == saved
    assert obey(table, "p").revision == 2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer yomi"),
        (lambda text: text.replace("hp = 9", "hp = x"), "damaged"),
        (lambda text: text.replace('"hp":[9,8]', '"hp":[99,8]', 1), "damaged"),
        (lambda text: text.replace('"master"', '"wizard"'), "damaged"),
    ],
)
@pytest.mark.sweep
def test_a_damaged_or_newer_file_is_reported_and_left_alone(run, spoil, message):
    path = restored("idol-1")
    path.write_text(spoiled := spoil(path.read_text()))
    assert message in run("table", "--resume", "idol-1", status=1).stderr
    assert "idol-1" in run("table", "--list").stdout
    assert "idol-2" in run("table", "idol").stdout
    assert path.read_text() == spoiled


@pytest.mark.slow
def test_no_change_to_a_saved_value_gives_a_traceback():
    path, rng = restored("idol-1"), random.Random(0)
    text, refused = path.read_text(), 0
    for _ in range(80):
        holder, key = [json.loads(text)], 0
        data = holder[0]
        while isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice([None, -1, 0, 7, 10**30, "", "x", [], {}, [1], True, 0.5])
        path.write_text(json.dumps(data))
        try:
            table = Table.open("idol-1")
            with suppress(InputError, OverError):
                while True:
                    obey(table, "back") if rng.random() < 0.3 else obey(table, "")
        except StorageError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize("name", ["../history", "", "a/b", "C:\\x", "nope"])
def test_only_saved_tables_can_be_named(name):
    for act in (Table.open, TABLES.delete):
        with pytest.raises(MissingError):
            act(name)


def test_a_long_save_is_listed_and_found_from_its_start(run, run_json, monkeypatch):
    run("table", "last-call", input="hurt brakka 1\n")
    (name,) = ENCOUNTERS.names()
    listed, record = run_json("table", "--list"), ENCOUNTERS.read(name)
    ENCOUNTERS.write(name, record.model_copy(update={"entries": record.entries + record.entries[-1:] * 300}))
    with monkeypatch.context() as patch:
        patch.setattr(type(ENCOUNTERS), "read", lambda *_: pytest.fail("it was read whole"))
        assert run_json("table", "--list") == listed
    assert run_json("table", "last-call", input="")["id"] == name
    ENCOUNTERS.path(name).write_bytes(ENCOUNTERS.contents(name)[:-9])
    assert "damaged" in run_json("table", "--list")[0]["problem"]
