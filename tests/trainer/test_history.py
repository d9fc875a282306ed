import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.trainer.toys import SCUFFLE, play_out, rps, throw
from trainer.bouts.bout import Bout
from trainer.bouts.setup import Setup
from trainer.errors import HistoryError, PlayError
from trainer.game import Side
from trainer.history import BoutInfo, History, remembering
from trainer.history.database import VERSION
from trainer.stats import stats

INFO = BoutInfo("one", "Ægir 龍", Side.A, "Plain", "reader")


@pytest.fixture
def history(tmp_path):
    return History(tmp_path / "new folder" / "history.sqlite")


def owns(history, until=None):
    return [[move.own for move in bout.moves] for bout in history.past(INFO.player, until)]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def test_reading_makes_no_file(history):
    assert (history.mark(), history.players(), history.past("me")) == (0, [], [])
    assert not history.path.parent.exists()


def test_moves_come_back_as_they_were_played(history):
    bout = play_out(Bout(SCUFFLE, Setup(side=Side.B, seed=1), history), np.random.default_rng(1))
    (stored,) = history.past("me")
    assert stored.info == bout.info
    assert [{**move.dump(), "picture": ""} for move in stored.moves] == [
        {**turn.move.dump(), "picture": ""} for turn in bout.turns if turn.seal
    ]
    (summary,) = history.bouts("me")
    assert summary.result == bout.review().result
    assert vars(summary.scores) == pytest.approx(vars(bout.review().scores))


def test_writes_and_retractions_can_be_repeated(history):
    for _ in range(2):
        history.record(INFO, {0: throw(0, 0), 1: throw(1, 0), 2: throw(2, 0)}, result=1.0)
        history.record(replace(INFO, player="Bo", side=Side.B), {2: throw(0, 2, Side.B)})
    before = history.mark()
    for _ in range(2):
        history.retract("one", 2)
    assert owns(history) == [[0, 1]] and history.players() == [INFO.player]
    assert history.bouts(INFO.player)[0].result is None
    history.record(INFO, {1: throw(0, 0), 2: throw(1, 0)})
    assert owns(history) == [[0, 0, 1]]
    assert owns(history, before) == [[0, 1, 2]]


def test_names_differ_by_more_than_case_and_spacing(history):
    history.record(INFO, {0: throw(0, 0)})
    assert len(history.bouts("  æGIR   龍")) == 1
    with pytest.raises(PlayError, match="name"):
        history.bouts(" ")


def test_a_reader_that_knows_the_player(history):
    history.record(replace(INFO, side=Side.B), {step: throw(2, step % 3, Side.B) for step in range(40)})
    known, stranger = (remembering(history.past(name), 1, 0.0, Side.B) for name in (INFO.player, "Bo"))
    for reader in (known, stranger):
        reader.observe(0, 2)
    assert known.predict()[2] > stranger.predict()[2] + 0.15


def test_only_the_moves_that_are_asked_for_are_read(history):
    for name in ("one", "two", "three"):
        history.record(replace(INFO, id=name), {step: throw(step, 0) for step in range(3)})
    past = history.past(INFO.player, most=4, leave_out="two")
    assert [(bout.info.id, [move.own for move in bout.moves]) for bout in past] == [
        ("one", [2]),
        ("three", [0, 1, 2]),
    ]


@pytest.mark.parametrize("release", ["bd02c96", "cc40d75"])
def test_format_1_reads_the_same_whether_or_not_it_can_be_upgraded(history, monkeypatch, release):
    history.path.parent.mkdir()
    shutil.copy(Path(__file__).parents[1] / "released" / release / "home" / "history.sqlite", history.path)
    before, connect = history.path.read_bytes(), sqlite3.connect

    def read_only(path, **options):
        return connect(path if path == ":memory:" else f"{path.as_uri()}?mode=ro", uri=True, **options)

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", read_only)
        unwritten = [bout for name in history.players() for bout in history.bouts(name)]
    assert history.path.read_bytes() == before
    assert unwritten and [bout for name in history.players() for bout in history.bouts(name)] == unwritten
    for bout in unwritten:
        assert bout.scores.choices == len(history.replay(bout.info.id, bout.info.side)[1])
    assert history.path.read_bytes()[60:64] == VERSION.to_bytes(4)


def test_a_bouts_total_follows_its_moves_through_any_changes(history):
    rng = np.random.default_rng(1)
    for _ in range(40):
        if rng.random() < 0.3:
            history.retract("one", int(rng.integers(6)))
        else:
            history.record(INFO, {int(rng.integers(6)): throw(*map(int, rng.integers(3, size=2)))})
        replayed = history.replay("one")
        assert history.bouts(INFO.player) == ([replayed[0]] if replayed else [])


def test_the_latest_moves_are_found_without_reading_the_rest(history, monkeypatch):
    """SQLite counts the steps that it takes."""
    steps, connect = [], sqlite3.connect

    def counting(*args, **options):
        db = connect(*args, **options)
        db.set_progress_handler(lambda: steps.append(1), 10)
        return db

    def work(bouts):
        for number in range(bouts):
            history.record(replace(INFO, id=str(number)), dict.fromkeys(range(30), throw(0, 0)))
        steps.clear()
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", counting)
            patch.setattr("trainer.history.database._CHECKED_WHOLE", 0)
            opened = History(history.path)
            opened.past(INFO.player, most=60), opened.mistakes(INFO.player), opened.bouts(INFO.player)
        return len(steps)

    assert work(3) * 2 > work(30)


def spoil_page(path):
    data = bytearray(path.read_bytes())
    data[8192:12288] = b"\xff" * 4096
    path.write_bytes(data)


def foreign(path):
    path.unlink()
    sql(path, "PRAGMA journal_mode = WAL")
    sql(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("Dear diary"), "not a yomi history"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: sql(path, f"PRAGMA user_version = {VERSION + 1}"), "newer yomi"),
        (lambda path: sql(path, "DROP TABLE clock"), "damaged"),
        (spoil_page, "damaged"),
        (foreign, "not a yomi history"),
    ],
)
def test_an_unusable_file_is_reported_and_untouched(history, spoil, message):
    history.record(INFO, {0: throw(0, 0)})
    spoil(history.path)
    before = history.path.read_bytes()
    for use in (History.mark, lambda opened: opened.record(INFO, {1: throw(1, 0)})):
        with pytest.raises(HistoryError, match=message):
            use(History(history.path))
    assert history.path.read_bytes() == before
    assert list(history.path.parent.iterdir()) == [history.path]


def test_random_damage_gives_a_message_or_sound_records(history):
    play_out(Bout(SCUFFLE, Setup(seed=1), history), np.random.default_rng(1))
    clean, rng, refused = history.path.read_bytes(), np.random.default_rng(1), 0
    used = np.flatnonzero(np.frombuffer(clean, np.uint8))
    for _ in range(150):
        data = bytearray(clean)
        data[rng.choice(used)] = rng.integers(256)
        history.path.write_bytes(data)
        opened = History(history.path)
        try:
            for name in opened.players():
                opened.bouts(name), opened.mistakes(name), remembering(opened.past(name), 1, 0.0, Side.B)
        except HistoryError:
            refused += 1
        assert history.path.read_bytes() == data
    assert refused > 25


def test_threads_lose_nothing(history):
    def write(number):
        for step in range(5):
            History(history.path).record(replace(INFO, id=str(number)), {step: throw(step % 3, 0)})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert owns(history) == [[0, 1, 2, 0, 1]] * 4


WRITER = """
import itertools, pathlib, sys
from tests.trainer.toys import throw
from trainer.history import BoutInfo, History
history = History(pathlib.Path(sys.argv[1]))
for step in itertools.count():
    history.record(BoutInfo(sys.argv[2], sys.argv[2], 0, "", ""), {step: throw(0, 0)})
    print(step + 1, flush=True)
    if step == 14:
        input()
"""


def test_two_programs_killed_in_mid_write_lose_nothing(history):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    writers = {
        name: subprocess.Popen([sys.executable, "-c", WRITER, history.path, name], **options) for name in "ab"
    }
    for name, writer in writers.items():
        with writer:
            writer.stdin.write(b"\n")
            writer.stdin.flush()
            for _ in range(20):
                confirmed = int(writer.stdout.readline())
            writer.kill()
        assert len(History(history.path).past(name)[0].moves) >= confirmed == 20


def test_progress_gives_no_figure_for_being_read_until_there_is_evidence(history):
    bout = Bout(rps(), Setup(seed=1), history)
    edges = []
    for _ in range(2):
        for _ in range(4):
            bout.play("rock")
        edges.append(stats(history, "me").games[0].periods()[0].read_edge)
    assert edges[0] is None
    assert edges[1] > 0
