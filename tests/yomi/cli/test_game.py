import numpy as np
import pytest

from solver import NormalForm
from yomi.matrix.imperfect_play import learning_paths

PENNIES = "Pennies\n,heads,tails\nheads,2,-1\ntails,-1,1\n"
DILEMMA = ',quiet,talk\nquiet,"3,3","0,5"\ntalk,"5,0","1,1"\n'


@pytest.fixture
def sheet(tmp_path):
    def write(text):
        path = tmp_path / "game.csv"
        path.write_text(text, "utf-8")
        return path

    return write


def test_equilibria_are_exact_fractions(run_json, sheet):
    report = run_json("game", sheet(PENNIES))
    mix = ["2/5", "3/5"]
    assert report["equilibria"] == [{"row": mix, "column": mix, "payoffs": {"row": "1/5", "column": "-1/5"}}]
    assert (report["value"], report["complete"]) == ("1/5", True)
    assert report["share_ranges"]["column"] == [["2/5", "2/5"], ["3/5", "3/5"]]


def test_the_screen_names_dominated_actions_and_choices(run, sheet):
    assert "Column can drop quiet: talk always does better." in run("game", sheet(DILEMMA)).stdout
    assert "row 1 (0% to 100%) and row 2 (0% to 100%)" in run("game", sheet("1,2\n1,3")).stdout


def test_imperfect_play(run, run_json, sheet):
    args = ["game", sheet(PENNIES), "--as", "b", "--mix", "heads", "--against", "heads", "--risk", "0.1"]
    args += ["--precision", "0", "--level", "1"]
    report = run_json(*args)
    assert (report["mix"]["exploitability"], report["mix"]["best_response"]) == ("9/5", ["heads"])
    assert report["against"]["best"]["mix"] == {"heads": 0, "tails": 1}
    assert report["against"]["safe"]["risk"] == pytest.approx(0.1)
    assert report["quantal"]["row"] == pytest.approx([0.5, 0.5])
    assert report["level_k"] == {"level": 1, "row": [1, 0], "column": [0, 1]}
    assert "Safe reply for Column, risking at most 0.1" in run(*args).stdout


@pytest.mark.parametrize("risk", ["7%", "7 %", "0,07", "7e-2"])
def test_a_risk_may_be_a_percentage(run, run_json, sheet, risk):
    for command in (
        ["game", sheet(PENNIES), "--against", "heads"],
        ["solve", "open-ground", "--against", "punch"],
    ):
        assert run_json(*command, "--risk", risk)["against"]["risk_limit"] == 0.07
    bouts = (
        run("train", "--seed", 1, "--risk", each, "--json", input="r\n" * 3).stdout for each in (risk, 0.07)
    )
    assert next(bouts) == next(bouts)


def test_the_screen_leads_with_one_mix(run, sheet):
    def lead(text):
        return [
            " ".join(line.split()) for line in run("game", sheet(text)).stdout.split("\n\n")[0].splitlines()
        ]

    assert lead(PENNIES)[:3] == ["Pennies", "Both tails 60%, heads 40%", "d20: 1-12 tails, 13-20 heads"]
    assert lead(",hare,stag\nhare,(1;1),(1;0)\nstag,(0;1),(3;4)")[1:] == [
        "Both always stag",
        "Row averages 3 and Column 4. Neither gains by changing alone. Of 3 such pairs of mixes, this pays",
        "most in all.",
    ]


@pytest.mark.parametrize(("size", "twins", "complete"), [(20, 0, True), (20, 1, False), (45, 0, False)])
def test_a_large_contest_needs_no_flag(run_json, sheet, size, twins, complete):
    cells = np.eye(size, dtype=int)[[*range(size), *[0] * twins]]
    report = run_json("game", sheet("\n".join(",".join(map(str, row)) for row in cells)))
    assert (report["complete"], report["value"]) == (complete, f"1/{size}")
    assert report["equilibria"][0]["column"] == [f"1/{size}"] * size


def test_past_the_limit_one_equilibrium_is_offered(run, run_json, sheet):
    path = sheet(
        "\n".join(",".join(f"({cell};{-2 * cell})" for cell in row) for row in np.eye(20, dtype=int))
    )
    assert "Add --one" in run("game", path, status=2).stderr
    report = run_json("game", path, "--one")
    assert (report["complete"], report["equilibria"][0]["row"]) == (False, ["1/20"] * 20)


def test_answers_of_thousands_of_digits_are_printed(run_json, sheet):
    rng = np.random.default_rng(0)
    cells = [
        [f"1e{399 - i}" if i == j else f"{rng.integers(1, 99)}e-400" for j in range(6)] for i in range(6)
    ]
    path = sheet("\n".join(map(",".join, cells)))
    assert len(run_json("game", path)["value"].split("/")[0]) > 4300


def test_export_reads_back(run, run_json, sheet, tmp_path):
    assert run_json("game", sheet(DILEMMA), "--export", tmp_path / "d.nfg") == run_json(
        "game", tmp_path / "d.nfg"
    )


def test_names_stay_text_on_screen_and_in_the_plot(run, sheet, tmp_path):
    path = sheet("$\\frac$ \x1b[2J\n,[red]x,_龍\n<b>$a$,1,0\n=1+1,0,1\n")
    shown = run("game", path, "--plot", tmp_path / "p.svg").stdout
    assert "[red]x" in shown
    assert "\x1b" not in shown
    assert "&lt;b&gt;$a$" in (tmp_path / "p.svg").read_text("utf-8")


def test_learners_drop_a_dominated_action():
    dilemma = np.array([[3, 0], [5, 1]]) - 100
    for paths in learning_paths(NormalForm.of(dilemma, dilemma.T), {}):
        assert np.array([path[-1] for path in paths]) == pytest.approx(np.array([[0, 1]] * 2), abs=0.01)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--plot", "p.gif"], ".png, .svg or .pdf"),
        (["--export", "g.xls"], ".nfg or .csv"),
        (["--risk", "0.1"], "--against"),
        (["--against", "heads", "--risk", "-2%"], "--risk: is '-2%'"),
        (["--against", "heads", "--risk", "nan"], "--risk: is 'nan'"),
        (["--against", "edge"], "not an action"),
        (["--mix", "heads 50"], "--mix: adds up to 50%"),
        (["--precision", "nan"], "precision"),
    ],
)
def test_bad_options(run, sheet, args, message):
    result = run("game", sheet(PENNIES), *args, status=2)
    assert message in result.stderr
    assert not result.stdout


def test_bad_files(run, sheet, tmp_path):
    assert "cannot be read" in run("game", tmp_path / "none.nfg", status=2).stderr
    three = sheet('NFG 1 R "" { "a" "b" "c" } { 1 1 1 } 0 0 0')
    assert "game.csv, line 1: the game has 3 players" in run("game", three, status=2).stderr
