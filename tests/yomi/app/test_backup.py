"""A backup out and in, and a player renamed or forgotten."""

import gc
import io
import json
import shutil
import sqlite3
import threading
import unicodedata
import zipfile
from contextlib import closing, nullcontext
from itertools import count
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.yomi.web.conftest import Caller
from yomi.app import backup, ladder, profiles
from yomi.app.bouts import KeptBout
from yomi.app.course import KeptLesson
from yomi.app.setup.drafts import SNAPSHOTS, keep_snapshot, snapshots
from yomi.cli import main
from yomi.play.arenas import open_history
from yomi.play.encounter.party import parties, read_party
from yomi.play.encounter.record import ENCOUNTERS
from yomi.play.orders import Respond
from yomi.play.seats.tokens import SEATINGS
from yomi.play.seats.versus import Versus
from yomi.play.table.record import TABLES
from yomi.play.table.table import Table
from yomi.scenario import library
from yomi.storage import archive
from yomi.storage.home import FOLDERS, data_folder
from yomi.storage.saves import MissingError, Store

ANA, BEN = "Anastasia", "Ben"
RPS = {"game": "rps", "side": "a", "opponent": "reader"}


def step(call, path, answer, **more):
    call(f"{path}/answer", answer=answer, revision=call(path)["stage"]["revision"], **more)


def play_everything():
    """Returns the address of each thing that was begun."""
    call = Caller()
    cliff = call.scenario("cliff")
    call("players", player=ANA)
    step(call, f"bouts/{call('bouts', player=ANA, **RPS)['id']}", "scissors")
    begun = {
        "bouts": call("bouts", player=ANA, **RPS),
        "drills": call("drills", player=ANA, **RPS),
        "lessons": call("lessons", player=ANA, number=1),
        "versus": call("versus", **{"game": "rps", "player-a": ANA, "player-b": BEN}),
        "tables": call("tables", scenario=cliff, npc="b", temperament="master", player=ANA),
    }
    paths = {kind: f"{kind}/{each['id']}" for kind, each in begun.items()}
    paths["match"] = f"bouts/{call('matches', player=ANA)['id']}"
    for _ in range(3):
        step(call, paths["bouts"], "rock")
        step(call, paths["versus"], "rock", side="a")
        step(call, paths["versus"], "paper", side="b")
    step(call, paths["match"], "punch")
    step(call, paths["tables"], "punch")
    step(call, paths["lessons"], "dodge")
    options = call(paths["drills"])["question"]["options"]
    call(f"{paths['drills']}/answer", shares=[100] + [0] * (len(options) - 1), revision=0)
    call(f"seats/{paths['tables']}", back="")
    library.save("fighter", "Ægir", {"name": "Ægir", "hp": 9, "str": 10, "dex": 10, "con": 10})
    library.save("scenario", "mine", cliff)
    keep_snapshot("unsaved", 1, cliff, ())
    return paths


@pytest.fixture(scope="module")
def _played(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YOMI_HOME", str(tmp_path_factory.mktemp("played")))
        paths = play_everything()
        done = CliRunner().invoke(main, ["table", "last-call"], input="hurt brakka 5\nsave party Regulars\n")
        assert done.exit_code == 0, done.output
        (data_folder() / "page" / "lan.key").write_bytes(bytes(32))
        paths["encounters"] = f"encounters/{ENCOUNTERS.names()[0]}"
        return data_folder(), paths, backup.back_up().contents


@pytest.fixture
def paths(_played, home):
    """A data folder in which some of everything has been played."""
    shutil.copytree(_played[0], home)
    return _played[1]


@pytest.fixture
def zipped(_played, tmp_path):
    """A backup of that folder."""
    (tmp_path / "all.zip").write_bytes(_played[2])
    return tmp_path / "all.zip"


@pytest.fixture
def elsewhere(monkeypatch, tmp_path, _played):
    """Moves to a data folder that has nothing saved."""
    names = count()

    def move():
        folder = tmp_path / f"other{next(names)}"
        shutil.copytree(_played[0] / "cache", folder / "cache")  # Only to spare solving again.
        monkeypatch.setenv("YOMI_HOME", str(folder))

    return move


def shown(paths, player=ANA):
    call = Caller()
    own = {path: call(path, player=player) for path in ("progress", "ladder", "standing", "recent/bouts")}
    listed = {path: call(path) for path in ("players", "tables", "versus", *paths.values())}
    saved = {kind: {k: v.read_bytes() for k, v in library.own_entries(kind).items()} for kind in library.USES}
    for each in own["recent/bouts"]["recent"]:
        each["when"] = each["when"][:19]
    return (
        own | listed | saved | {"parties": parties(), "drafts": snapshots(), "habits": ladder._secret(player)}
    )


def files():
    paths = (path for path in data_folder().rglob("*") if path.is_file() and path.name != ".lock")
    return {path: path.read_bytes() for path in paths if path.parent.name != "cache"}


def test_a_backup_restored_into_an_empty_folder_gives_the_same_of_everything(run, paths, elsewhere, tmp_path):
    before = shown(paths)
    assert before["players"] == {"players": [ANA, BEN]} and before["parties"] and before["progress"]["games"]
    run("backup", tmp_path / "moving.zip")
    elsewhere()
    told = run("backup", "--restore", tmp_path / "moving.zip").stdout
    assert "2 players" in told and "1 party" in told
    assert shown(paths) == before


@pytest.mark.parametrize("release", ["bd02c96", "cc40d75"])
def test_what_a_release_stored_moves_whole(run, run_json, home, elsewhere, tmp_path, release):
    def saved():
        named = {path.relative_to(data_folder()).as_posix() for path in files()}
        same = {name for name in named if not name.startswith(("page/seats", "page/lan.key", "parties"))}
        return same, list(parties().values()), run_json("stats")  # A party's file may be named afresh.

    shutil.copytree(Path(__file__).parents[2] / "released" / release / "home", home)
    assert not run("backup", tmp_path / "old.zip").stderr
    before = saved()
    elsewhere()
    run("backup", "--restore", tmp_path / "old.zip")
    assert saved() == before


def test_a_backup_that_a_mac_unpacked_and_zipped_again_is_taken(run, paths, elsewhere, tmp_path):
    library.save("fighter", "Zoë", {"hp": 3})
    before, again = shown(paths), tmp_path / "again.zip"
    with zipfile.ZipFile(io.BytesIO(backup.back_up().contents)) as made, zipfile.ZipFile(again, "w") as out:
        out.mkdir("yomi-backup")
        out.writestr("yomi-backup/.DS_Store", b"\0")
        for name in made.namelist():
            out.writestr(f"yomi-backup/{unicodedata.normalize('NFD', name)}", made.read(name))
            out.writestr(f"__MACOSX/yomi-backup/._{name}", b"\0")
    elsewhere()
    run("backup", "--restore", again)
    assert shown(paths) == before


def test_keys_and_caches_stay_out(zipped, paths):
    with zipfile.ZipFile(zipped) as opened:
        everything = {name: opened.read(name) for name in opened.namelist()}
    assert not [name for name in everything if "cache" in name or "lan.key" in name or "seats" in name]
    (key,) = SEATINGS.read(SEATINGS.names()[0]).keys.values()
    assert not any(key.encode() in contents for contents in everything.values())


def test_every_kind_of_save_is_backed_up_and_kept_private():
    gc.unfreeze()
    stores = {each.place for each in gc.get_objects() if type(each) is Store}
    gc.freeze()
    assert stores - {SEATINGS.place} == {each.place for each in backup.STORES}
    assert {place.split("/")[0] for place in stores} <= set(FOLDERS)


def test_restoring_over_later_play_changes_nothing(run, paths, zipped):
    call = Caller()
    step(call, paths["bouts"], "paper")
    step(call, paths["versus"], "paper", side="a")
    call(f"{paths['tables']}/answer", answer="1", revision=call(paths["tables"])["revision"])
    before = shown(paths)
    assert "no new player" in run("backup", "--restore", zipped).stdout
    assert shown(paths) == before


def test_play_that_went_on_elsewhere_comes_back(run, paths, zipped, elsewhere, tmp_path, home, monkeypatch):
    elsewhere()
    run("backup", "--restore", zipped)
    call = Caller()
    step(call, paths["bouts"], "paper")
    call(f"{paths['tables']}/answer", answer="1", revision=call(paths["tables"])["revision"])
    there = shown(paths)
    run("backup", tmp_path / "back.zip")
    monkeypatch.setenv("YOMI_HOME", str(home))
    run("backup", "--restore", tmp_path / "back.zip")
    assert shown(paths) == shown(paths) == there  # Opening a bout files its moves again.


def test_restoring_among_other_things_of_the_same_names_keeps_both(
    run, _played, zipped, elsewhere, monkeypatch
):
    monkeypatch.setenv("YOMI_HOME", str(_played[0]))
    habits, (theirs,), moves = ladder._secret(ANA), parties().values(), open_history().size()
    elsewhere()
    call = Caller()
    table = call("tables", scenario=call.scenario("cliff"), npc="b", temperament="master", player="Cy")["id"]
    step(call, f"tables/{table}", "grab")
    step(call, f"bouts/{call('bouts', player=BEN, **RPS)['id']}", "scissors")
    library.save("fighter", "Ægir", {"name": "Ægir", "hp": 30})
    run("table", "last-call", input="hurt ilse 2\nsave party Regulars\n")
    own, own_habits, own_moves = files(), ladder._secret("Cy"), open_history().size()
    for _ in range(2):
        run("backup", "--restore", zipped)
        assert {path for path, was in own.items() if path.read_bytes() != was} == {open_history().path}
        assert open_history().size() == own_moves + moves
        assert (len(TABLES.names()), len(ENCOUNTERS.names())) == (2, 2)
        assert set(library.own_entries("fighter")) == {"ægir", "restored-ægir"}
    assert read_party("Restored Regulars").about == theirs.about != read_party("Regulars").about
    assert [ENCOUNTERS.read(name).party for name in ENCOUNTERS.names()] == ["Regulars", "Restored Regulars"]
    assert (ladder._secret(ANA), ladder._secret("Cy")) == (habits, own_habits)
    assert [bout.info.opponent for bout in open_history().bouts(BEN)] in ([ANA, "reader"], ["reader", ANA])
    assert len(call(_played[1]["bouts"])["turns"]) == 3


def test_restoring_pushes_out_none_of_the_latest_that_are_kept(run, zipped):
    for number in range(SNAPSHOTS.kept):
        keep_snapshot(f"mine{number}", number, {}, ())
    before = snapshots()
    assert "no room for the oldest 1" in run("backup", "--restore", zipped).stdout
    assert snapshots() == before


def test_a_fight_that_went_on_differently_is_kept_both_ways(run, paths, zipped):
    call, table = Caller(), paths["tables"]
    theirs = call(table)["log"]
    call(f"{table}/undo", revision=call(table)["revision"])
    step(call, table, "dodge")
    ours = call(table)["log"]
    for _ in range(2):
        run("backup", "--restore", zipped)
    assert [call(f"tables/{name}")["log"] for name in TABLES.names()] == [ours, theirs]


def test_merged_bouts_are_in_the_order_in_which_they_were_played(run, zipped, elsewhere):
    elsewhere()
    call = Caller()
    step(call, f"bouts/{call('bouts', player=BEN, **RPS)['id']}", "scissors")
    with closing(sqlite3.connect(open_history().path)) as db, db:
        db.execute("UPDATE bouts SET started = '2999-01-01T00:00:00+00:00'")
    run("backup", "--restore", zipped)
    assert [[move.action for move in bout.moves] for bout in open_history().past(BEN)] == [
        ["paper"] * 3,
        ["scissors"],
    ]
    assert [bout.scores.choices for bout in open_history().bouts(BEN)] == [3, 1]


def changed(changes, listed=True):
    """A backup with these files in place of its own. A function is given the old contents."""

    def spoil(contents):
        with zipfile.ZipFile(io.BytesIO(contents)) as opened:
            inside = {name: opened.read(name) for name in opened.namelist()}
        index = json.loads(inside["yomi-backup.json"])
        index["files"] |= {name: 0 for name in changes if listed and name != "yomi-backup.json"}
        inside["yomi-backup.json"] = json.dumps(index)
        inside |= {name: new(inside[name]) if callable(new) else new for name, new in changes.items()}
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as out:
            for name, each in inside.items():
                if each is not None:
                    out.writestr(name, each)
        return stream.getvalue()

    return spoil


def in_history(statement):
    def change(image):
        with closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(image)
            db.executescript(statement)
            return db.serialize()

    return changed({"history.sqlite": change})


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda contents: b"", "not a yomi backup"),
        (lambda contents: contents[:-200], "cut short"),
        (lambda contents: contents[:900] + bytes(40) + contents[940:], "damaged"),
        (changed({"yomi-backup.json": None}), "not a yomi backup"),
        (changed({"yomi-backup.json": "[" * 9999}), "damaged"),
        (changed({"yomi-backup.json": '{"format": 2}'}), "newer yomi"),
        (changed({"parties/regulars.json": '{"format": 99}'}), "newer yomi"),
        (changed({"parties/regulars.json": "{"}), "parties/regulars.json cannot be read"),
        (changed({"parties/regulars.json": None}), "not those that it lists"),
        (changed({"fighters/extra.toml": ""}, listed=False), "not those that it lists"),
        (changed({"fighters/big.toml": bytes(50_000_001)}), "too large"),
        *(
            (changed({name: ""}), "no part of a backup")
            for name in ("../out.toml", "/out.toml", "fighters/../../out.toml", "fighters/..\\out.toml",
                         "C:/out.toml", "fighters/a:b.toml", "page/lan.key", "page/seats/a.json")
        ),
        (changed({"history.sqlite": "Dear diary"}), "history.sqlite cannot be read"),
        (changed({"history.sqlite": lambda image: image[:9000]}), "history.sqlite cannot be read"),
        (in_history("PRAGMA user_version = 99"), "newer yomi"),
        (in_history("UPDATE moves SET move = '{}' WHERE step = 1"), "history.sqlite cannot be read"),
        (in_history("UPDATE clock SET tick = 'x'"), "history.sqlite cannot be read"),
        (in_history("ALTER TABLE answers DROP COLUMN answered"), "history.sqlite cannot be read"),
        (in_history("CREATE VIEW extra AS SELECT 1"), "history.sqlite cannot be read"),
    ],
)  # fmt: skip
def test_an_unsound_backup_is_refused_whole(run, zipped, tmp_path, spoil, message):
    zipped.write_bytes(spoil(zipped.read_bytes()))
    said = run("backup", "--restore", zipped, status=2).stderr
    assert message in said and "Nothing was restored" in said and str(zipped) in said
    assert list(tmp_path.iterdir()) == [zipped]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_FILES"])
def test_a_backup_past_a_limit_is_neither_made_nor_taken(run, paths, zipped, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 5)
    assert "Nothing was restored" in run("backup", "--restore", zipped, status=2).stderr
    assert "more saved than a backup holds" in run("backup", tmp_path / "new.zip", status=2).stderr


def test_a_damaged_save_is_named_and_spoils_no_backup(run, paths, tmp_path, elsewhere):
    TABLES.path(TABLES.names()[0]).write_text("{")
    assert "Left out" in run("backup", tmp_path / "rest.zip").stderr
    elsewhere()
    run("backup", "--restore", tmp_path / "rest.zip")
    assert parties() and not TABLES.names()


def test_a_backup_is_never_written_over(run, zipped, tmp_path, monkeypatch):
    before = zipped.read_bytes()
    assert "Add --restore" in run("backup", zipped, status=2).stderr
    assert zipped.read_bytes() == before
    monkeypatch.chdir(tmp_path)
    run("backup"), run("backup")
    assert len(list(tmp_path.glob("yomi-backup-*.zip"))) == 2


def test_a_backup_is_of_one_moment_while_play_goes_on(paths, elsewhere, monkeypatch):
    """A step is tried between the copying of the fights and that of the history."""
    call, image = Caller(), type(open_history()).image
    move = {"answer": "paper", "revision": call(paths["bouts"])["stage"]["revision"]}
    player = threading.Thread(target=call, args=(f"{paths['bouts']}/answer",), kwargs=move)

    def image_after_a_step(history):
        player.start()
        player.join(0.5)
        return image(history)

    with monkeypatch.context() as patch:
        patch.setattr(type(open_history()), "image", image_after_a_step)
        made = backup.back_up()
    player.join()
    assert len(call(paths["bouts"])["turns"]) == 4
    elsewhere()
    backup.restore(io.BytesIO(made.contents))
    assert len(open_history().replay(paths["bouts"].split("/")[1])[1]) == 3
    assert len(Caller()(paths["bouts"])["turns"]) == 3


def mentions(name):
    return [path.name for path, contents in files().items() if name.lower().encode() in contents.lower()]


def test_a_renamed_player_keeps_everything_and_leaves_nothing_behind(run, paths):
    before = json.dumps(shown(paths), default=str)
    run("stats", "--player", ANA.upper(), "--rename", "Annie")
    assert not mentions(ANA)
    assert json.dumps(shown(paths, "Annie"), default=str) == before.replace(ANA, "Annie")
    run("stats", "--player", "annie", "--rename", "ANNIE")
    assert profiles.players() == ["ANNIE", BEN]


def test_a_forgotten_player_leaves_no_trace_and_takes_nothing_of_anyone_elses(run, paths):
    call = Caller()  # A server that has the table in memory.
    bens, log = call("progress", player=BEN)["games"], call(paths["tables"])["log"]
    run("stats", "--player", ANA, "--forget", input="n\n", status=1)
    assert ANA in profiles.players()
    run("stats", "--player", ANA, "--forget", input="y\n")
    assert call(paths["tables"])["log"] == log
    assert not mentions(ANA)
    assert profiles.players() == [BEN] and Caller()("progress", player=BEN)["games"] == bens


@pytest.mark.parametrize("change", [("--rename", "Annie"), ("--forget",)])
def test_play_that_is_open_does_not_bring_the_old_name_back(run, paths, change):
    """A terminal that is waiting for a line holds its session, and looks at nothing until it has one."""
    kinds = {"tables": Table, "bouts": KeptBout, "match": KeptBout, "lessons": KeptLesson, "versus": Versus}
    answers = {"tables": "dodge", "bouts": "rock", "match": "punch", "lessons": "next", "versus": "rock"}
    opened = {kind: session.open(paths[kind].split("/")[1]) for kind, session in kinds.items()}
    run("stats", "--player", ANA, *change, input="y\n")
    for kind, session in opened.items():
        with pytest.raises(MissingError) if "--forget" in change and kind != "tables" else nullcontext():
            session.take(session.order(Respond(answer=answers[kind])))
    assert not mentions(ANA)
    assert sorted(open_history().players()) == (["Annie", BEN] if "Annie" in change else [BEN])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--player", ANA, "--rename", "ben"), "another player's name"),
        (("--player", ANA, "--rename", " "), "from 1 to 200"),
        (("--player", "Anastasio", "--forget"), f"Did you mean '{ANA}'"),
        (("--forget",), "--player: is needed"),
        (("--player", ANA, "--forget", "--rename", "Zed"), "does not go with"),
    ],
)
def test_a_change_that_is_refused_changes_nothing(run, paths, options, message):
    before = files()
    assert message in run("stats", *options, input="y\n", status=2).stderr
    assert files() == before
