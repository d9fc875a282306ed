import csv
import errno
import io
import multiprocessing
import pickle
import shutil
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest

from yomi.core.protocol import SYSTEMS
from yomi.design import Stopped, sweep
from yomi.design.axes import Axis
from yomi.design.cells import Cell
from yomi.design.sweeps import Sweep, caveats, findings
from yomi.errors import InputError, TooLargeError
from yomi.scenario import library
from yomi.scenario.load import load_scenario
from yomi.storage.home import bundled_folder

ROSTER = "name,hp,str,dex,con\n=Al,5,12,12,12\n[red]Bo,6,16,10,10\nBroken,many,1,1,1\n"


def value(scenario):
    fight = scenario.solve()
    return pytest.approx(fight.value(fight.start), abs=1e-5)


@pytest.fixture
def roster(tmp_path):
    path = tmp_path / "my roster 2.csv"
    path.write_text(ROSTER)
    return path


def test_each_cell_is_the_changed_scenario_and_none_is_cached(home):
    cliff = load_scenario("cliff")
    swept = sweep(cliff, {"A.Strength": np.array([12, 16]), "b.punch": "d4..d8"})
    assert not home.exists()
    assert [axis.key for axis in swept.axes] == ["a.str", "b.punch"]
    for (row, column), score in np.ndenumerate(swept.scores):
        assert score == value(cliff.changed({"a.str": (12, 16)[row], "b.punch": f"d{4 + 2 * column}"}))
    assert swept.steps(0) == [("12", "16", pytest.approx((swept.scores[1] - swept.scores[0]).mean()))]


def test_shifts_move_both_fighters_and_add_up():
    cliff = load_scenario("cliff")
    swept = sweep(cliff, {"shift.north": [-1, 2, 3], "shift.east": [0, 1]})
    assert swept.scores[1, 1] == value(cliff.changed({"terrain.map": "...AB.\n......\n......\n~~~~~~"}))
    assert "on the drop at row 4" in swept.cells[0, 0].problem
    assert caveats(swept)[-1].startswith("Not solved (shift.north=3): A would be off the map")


@pytest.mark.slow
def test_invalid_and_oversized_cells_leave_the_rest():
    swept = sweep(load_scenario("tavern", settings={"b.hp": 200}), {"a.hp": "0,1,5000"}, exact=True)
    assert [bool(cell.problem) for cell in swept.cells.values()] == [True, False, True]
    assert "too large" in swept.cells[(2,)].problem
    assert swept.steps(0) == []


def test_approximate_cells_are_marked(run, run_json, monkeypatch):
    monkeypatch.setattr("yomi.rulesets.brawl.solving.budget.EXACT_COST", 420_000)
    monkeypatch.setattr("yomi.rulesets.brawl.solving.budget.ROUGH_COST", 200_000)
    args = "sweep", "cliff", "--vary", "a.hp=2,20"
    assert [cell["approximate"] for cell in run_json(*args)["cells"]] == [False, True]
    shown = run(*args).stdout
    assert shown.count("~0.") == 1
    assert "~ Approximate" in shown


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_rule_set_can_be_listed_begun_and_swept(system, run, run_json, tmp_path, monkeypatch):
    listed = [each["name"] for each in run_json("list")["scenarios"] if each["system"] == system]
    bare = tmp_path / "bare"
    shutil.copytree(bundled_folder() / "scenarios", bare / "scenarios")
    monkeypatch.setattr("yomi.scenario.catalogue.bundled_folder", lambda: bare)
    assert run("new", "-", "--system", system).stdout == library.find("scenario", min(listed)).read_text(
        "utf-8"
    )
    name = min(listed, key=lambda each: len(load_scenario(each).to_toml()))
    (cell,) = run_json("sweep", name, "--vary", "a.name=Zed")["cells"]
    assert cell["value"] == value(load_scenario(name))


def test_fisticuffs():
    mook = load_scenario("mook")
    swept = sweep(mook, {"a.ma": "9..10"})
    assert list(swept.scores) == [value(mook.changed({"a.martial_arts": skill})) for skill in (9, 10)]


@pytest.mark.parametrize(
    ("name", "vary", "message"),
    [
        ("cliff", {"a.strenght": "1..2"}, "Did you mean `str`"),
        ("cliff", {"a.str": "1", "a.strength": "2"}, "twice"),
        ("cliff", {"a.str": "x,y"}, "whole number"),
        ("cliff", {"a.str": []}, "no values"),
        ("cliff", {"shift.up": "1"}, "shift.north"),
        ("cliff", {"system": "brawl"}, "cannot be varied"),
        ("cliff", {"b": ["ogr"]}, "Did you mean 'ogre'"),
        ("cliff", dict.fromkeys(("a.hp", "b.hp", "a.str"), "1"), "one or two"),
        ("open-ground", {"shift.north": "1"}, "has none"),
        ("mook", {"shift.north": "1"}, "is not a key"),
    ],
)
def test_bad_requests(name, vary, message):
    with pytest.raises(InputError, match=message):
        sweep(load_scenario(name), vary)


def test_too_many_cells():
    with pytest.raises(TooLargeError, match="40,000 cells"):
        sweep(load_scenario("cliff"), {"a.hp": "1..200", "b.hp": "1..200"})


def test_jobs_need_none_of_the_senders_files(roster, tmp_path, monkeypatch):
    class Elsewhere(Executor):
        def submit(self, fn, /, *args):
            roster.unlink(missing_ok=True)
            monkeypatch.setenv("YOMI_HOME", str(tmp_path / "other"))
            fn, args = pickle.loads(pickle.dumps((fn, args)))
            future = Future()
            future.set_result(pickle.loads(pickle.dumps(fn(*args))))
            return future

    library.save("fighter", "pat", {"name": "Pat", "hp": 4, "str": 14, "dex": 9, "con": 9})
    scenario, vary = load_scenario("cliff"), {"b": [roster], "a": ["pat", "mara"]}
    here = sweep(scenario, vary)
    assert sweep(scenario, vary, executor=Elsewhere()).cells == here.cells


def test_a_lost_worker_costs_one_cell():
    class Flaky(ThreadPoolExecutor):
        def submit(self, fn, job):
            return super().submit(fn if job.data["a"]["hp"] != 2 else lambda _: 1 / 0, job)

    with Flaky(2) as executor:
        swept = sweep(load_scenario("open-ground"), {"a.hp": "1..3"}, executor=executor)
    assert ["worker failed" in cell.problem for cell in swept.cells.values()] == [False, True, False]


def test_processes_agree_and_hand_heavy_cells_back(monkeypatch):
    monkeypatch.setattr("yomi.design.cells.WORTH_PROCESSES", -1)
    monkeypatch.setattr("yomi.design.cells.HEAVY_COST", 4_600)
    scenario, vary, children = load_scenario("open-ground"), {"a.hp": "1,2,30,3"}, []
    swept = sweep(
        scenario,
        vary,
        processes=2,
        progress=lambda _: children.append(len(multiprocessing.active_children())),
    )
    assert swept.cells == sweep(scenario, vary).cells
    assert (max(children), children[-1]) == (2, 0)


def test_ctrl_c_keeps_finished_cells_and_ends_the_workers(monkeypatch):
    def interrupt(_):
        if multiprocessing.active_children():
            raise KeyboardInterrupt

    monkeypatch.setattr("yomi.design.cells.WORTH_PROCESSES", -1)
    with pytest.raises(Stopped) as stopped:
        sweep(load_scenario("open-ground"), {"a.hp": "1..30"}, processes=2, progress=interrupt)
    assert np.isfinite(stopped.value.partial.scores).sum() == 2
    assert not multiprocessing.active_children()


def test_a_missing_cell_does_not_decide_who_is_best():
    strong, weak = ({"hp": 4, "str": each, "dex": each, "con": each} for each in (18, 12))
    party = [strong | {"name": "Strong", "max_hp": 4}, weak | {"name": "Weak"}]
    swept = sweep(load_scenario("open-ground"), {"a": party, "a.hp": [1, 60]})
    assert np.nanmean(swept.scores[1]) > swept.scores[0, 0]
    assert findings(swept)[0].startswith("Best: Strong")


@pytest.mark.parametrize(
    ("scores", "finding"),
    [
        (np.linspace(0.63, 0.35, 61), "k from 0 to 60 takes Al from 63% to 35%."),
        ([0.2, 0.2, 0.7, 0.8], "k from 0 to 3 takes Al from 20% to 80%. The largest step is from 1 to 2."),
        ([0.59, 0.48, 0.58], "Best for Al: k=0 (59%). Worst: k=1 (48%)."),
        ([0.5, 0.4, 0.5], "Best for Al: k=0 (50%). Worst: k=1 (40%)."),
        ([0.416, 0.424], "k makes almost no difference."),
    ],
)
def test_the_finding_agrees_with_the_figures_shown(scores, finding):
    labels = tuple(map(str, range(len(scores))))
    cells = {(i,): Cell(score) for i, score in enumerate(scores)}
    assert findings(Sweep("", ("Al", "Bo"), (Axis("k", labels, labels),), cells, chances=True)) == [finding]


def test_party_against_roster(run, run_json, roster):
    args = "sweep", "--party", "mara,scout", "--roster", roster, "--roster", "Al hp 3, str 9, dex 9, con 9"
    found = run_json(*args, "--set", "a.hp=4")
    assert [axis["values"] for axis in found["axes"]] == [["=Al", "[red]Bo", "Al"], ["Mara", "Scout"]]
    last = load_scenario(a="scout", b="Al hp 3 str 9 dex 9 con 9", settings={"a.hp": 4})
    assert found["cells"][-1]["value"] == value(last)
    shown = run(*args).stdout
    assert "[red]Bo" in shown
    assert "Broken" in shown
    assert "The chance that each of the party wins" in shown


def test_flags_and_allies_reach_every_fighter_of_a_roster(run_json):
    allies = 'a.allies=[{attack=9,damage="d6"}]'
    options = "--a", "pip", "--style", "lively", "--unarmed", "--set", allies
    (cell,) = run_json("sweep", "--roster", "smuggler", *options)["cells"]
    assert cell["value"] == pytest.approx(run_json("solve", "--b", "smuggler", *options)["value"], abs=1e-5)


def test_without_a_scenario_a_fighter_must_be_complete(run):
    assert "is missing" in run("sweep", "--party", "mara", "--roster", "hp 20", status=2).stderr


def test_csv_and_heat_map(run, roster, tmp_path):
    table, plot = tmp_path / "out.csv", tmp_path / "out.svg"
    run("sweep", "cliff", "--roster", roster, "--vary", "shift.south=-1..1", "--csv", table, "--plot", plot)
    rows = list(csv.DictReader(io.StringIO(table.read_text("utf-8-sig"))))
    assert (rows[0]["b"], rows[0]["shift.south"]) == ("'=Al", "-1")
    assert float(rows[1]["score"]) == value(load_scenario("cliff", b="Al hp 5 str 12 dex 12 con 12"))
    assert (rows[2]["score"], "drop" in rows[2]["problem"]) == ("", True)
    assert f"<!-- {float(rows[1]['score']):.2f} -->" in plot.read_text()


def test_files_are_saved_though_nobody_reads_the_table(run, tmp_path, monkeypatch):
    def gone(*_, **__):
        raise BrokenPipeError(errno.EPIPE, "Broken pipe")

    monkeypatch.setattr("yomi.cli.sweep.say", gone)
    run("sweep", "open-ground", "--vary", "a.hp=1,2", "--csv", tmp_path / "f.csv", status=1)
    assert len((tmp_path / "f.csv").read_text().splitlines()) == 3


def test_the_table_is_printed_though_its_file_cannot_be_saved(run, tmp_path):
    (tmp_path / "file").touch()
    shown = run("sweep", "open-ground", "--vary", "a.hp=1,2", "--csv", tmp_path / "file/f.csv", status=1)
    assert "a.hp from 1 to 2" in shown.stdout


def test_a_wide_table_is_split_and_loses_no_cell(run):
    shown = run("sweep", "open-ground", "--vary", "a.hp=1,2", "--vary", "b.hp=1..20").stdout
    rows = [line.split() for line in shown.splitlines() if line[:2] in ("1 ", "2 ")]
    assert len(rows) == 4
    assert sum(len(row) - 1 for row in rows) == 40


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("cliff", "Say what to vary"),
        ("cliff --vary a.str", "KEY=VALUES"),
        ("cliff --vary a.str=1 --vary a.str=2", "already varied"),
        ("cliff --vary a.str=1 --plot x.gif", ".png"),
        ("cliff --vary a.str=1 --csv - --json", "standard output"),
        ("cliff --roster absent.csv", "cannot be read"),
        ("cliff --roster ogre --b thug", "would be replaced"),
    ],
)
def test_bad_command_lines(run, args, message):
    assert message in run("sweep", *args.split(), status=2).stderr


@pytest.mark.parametrize(
    ("args", "chance"),
    [
        ("mook --vary a.shot=3,4", True),
        ("mook --vary rules.aim=defeat,capture", False),
        ("honour --vary rules.until=half,knock-out", True),
        ("honour --vary rules.style=classic,lively", False),
    ],
)
def test_scores_are_called_chances_only_if_all_are(run, args, chance):
    shown = " ".join(run("sweep", *args.split()).stdout.split())
    assert ("The chance that" in shown, "%" in shown, "Not win chances" not in shown) == (chance,) * 3
    assert "add --style" not in shown


def test_allies_are_varied_by_number_and_one_by_one():
    fight = load_scenario("covering-fire")
    first, second = fight.data()["a"]["allies"]
    swept = sweep(fight, {"a.allies": "0..3", "a.allies.1.Attack": [12]})
    better = first | {"attack": 12}
    expected = [value(fight.changed({"a.allies": each})) for each in ([], [better], [better, second])]
    assert list(swept.scores[:3, 0]) == expected
    assert "0 to 2" in swept.cells[3, 0].problem
    assert sweep(fight, {"a.allies": [[second]]}).scores[0] == value(fight.changed({"a.allies": [second]}))


def test_terrains_are_varied_by_name(run_json):
    fighters = ("--a", "mara", "--b", "bandit")
    cells = run_json("sweep", *fighters, "--terrain", "forge", "--vary", "terrain=open,cliff")["cells"]
    alone = [run_json("solve", *fighters, "--terrain", name)["value"] for name in ("open", "cliff")]
    assert [cell["value"] for cell in cells] == pytest.approx(alone, abs=2e-6)


def test_duellists_need_no_scenario(run_json):
    wei, goon = "Wei ma 14 str 7 con 7 tgh 7 spd 1", "Goon ma 8 str 5 con 5 tgh 5 spd 1 mook"
    (cell,) = run_json("sweep", "--party", wei, "--roster", goon)["cells"]
    assert cell["value"] == pytest.approx(run_json("solve", "--a", wei, "--b", goon)["value"])
