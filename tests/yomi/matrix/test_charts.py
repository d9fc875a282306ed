"""Payoff tables as people keep them."""

import datetime
import json
import logging
import random
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pytest

from yomi import load_scenario
from yomi.errors import InputError
from yomi.matrix.files import read_game
from yomi.matrix.sheet import read_csv

REFERENCE = Path(__file__).parent / "reference"
EXPECTED = json.loads((REFERENCE / "expected.json").read_text())
NAMES = ("Ansa", "Borik", "Cyra")
CHART = ((5, 6, 3), (4, 5, 6), (7, 4, 5))
CHARTS = {
    "markdown": """# Season 2

Some words, with commas; and more.

| Mark | Means |
|---|---|
| bold | favoured |

## Match-ups
| **vs** | [Ansa](a.md) | ![Borik](b.png) | `Cyra` | *Avg* |
|:--|:-:|:-:|:-:|--:|
| **Ansa** | — | **6** | _3_ | 4.5 |
| __Borik__ | 4[^1] | — | <b>6</b> ⭐ | 5 |
| [[People/Cyra\\|Cyra]] | ***7*** | $4$ | — | 5.5 |

Ansa loses to Cyra, 3 to 7.
""",
    "no outer bars": "vs | Ansa | Borik | Cyra\n-- | -- | -- | --\n"
    "Ansa | x | 6 | 3\nBorik | 4 | x | 6\nCyra | 7 | 4 | x",
    "wiki source": """Intro
{| class="wikitable"
|+ Match-ups
! !! [[Ansa]] !! [[File:b.png|20px|link=Borik]] !! {{Icon|Cyra}} !! Total
|-
! scope="row" | [[Ansa (fighter)|Ansa]]
| style="background:#ccc" | &ndash; || '''6''' || 3<ref>Disputed, 2 or 4</ref> || 9
|-
! Borik
| 4
|
| bgcolor=green | 6
| 10
|-
! Cyra
| 7 || 4 || Mirror || 11
|}""",
    "html": """<p>Hi</p><table><tr><th colspan=2 rowspan=2><th colspan=3>Them
<tr><th>Ansa<th><img src="b.png" alt="Borik"><th>Cyra
<tr><th rowspan="3">Us</th><th>Ansa</th><td>5</td><td><b>6</b></td><td>3</td></tr>
<tr><th>Borik<td>4<td>5<td>6<tr><th>Cyra<td>7<td>4<td>5</table>""",
    "jira": "||vs||Ansa||Borik||Cyra||\n|Ansa|5|*6*|3|\n|Borik|4|5|6|\n|Cyra|7|4|5|",
    "boxes": "┌─┬─┐\n│ │Ansa│Borik│Cyra│\n├──┼──┤\n│Ansa│5│6│3│\n│Borik│4│5│6│\n│Cyra│7│4│5│\n└──┴──┘",
    "pasted": "Rank\tFighter\tAnsa\tBorik\tCyra\tScore\t+/-\n"
    "1\tAnsa\t-\t6[a]\t3\t9\t-1\n2\tBorik\t4\t-\t6\t10\t0\n"
    "3\tCyra\t7\t4\t-\t11\t+1\n\tAverage\t5.5\t5\t4.5",
    "spaces": "Ansa Borik Cyra\nAnsa - 6 3\nBorik 4 - 6\nCyra 7 4 -",
    "odds": ",Ansa,Borik,Cyra\nAnsa,,6-4,3–7\nBorik,4:6,,6 - 4\nCyra,7-3,4-6,",
    "slashes": ",Ansa,Borik,Cyra\nAnsa,5/5,6/4,3/7\nBorik,4/6,5/5,6/4\nCyra,7/3,4/6,5/5",
    "upper half": ",Ansa,Borik,Cyra\nAnsa,,6,3\nBorik,,,6\nCyra,,,",
    "lower half": ",Ansa,Borik,Cyra\nAnsa,5\nBorik,4,5\nCyra,7,4,5",
    "each pairing once": "Us,Them,Games,Score,Notes\nAnsa,Borik,12,6,close\nansa,Cyra,40,3\nBorik,Cyra,9,6",
    "blank mirror rows": "Us,Them,Score\nAnsa,Ansa,\nAnsa,Borik,6\nAnsa,Cyra,3\nBorik,Cyra,6",
    "columns in any order": ",Season,Score,Opponent,Fighter\n0,S2,6,Borik,Ansa\n1,S2,3,Cyra,Ａｎｓａ\n"
    "2,S2,6,Cyra,Borik",
    "names last": "Ansa,Borik,Cyra,Fighter\n5,6,3,Ansa\n4,5,6,Borik\n7,4,5,Cyra",
    "player above": ",,Them\nUs,Ansa,Borik,Cyra\nAnsa,5,6,3\nBorik,4,5,6\nCyra,7,4,5",
    "quoted, with a gap": "> ||Ansa|Borik|Cyra|\n> |-|-|-|-|\n> |Ansa|5|6|3|\n> |Borik|4|5|6|\n>\n"
    "> |Cyra|7|4|5|",
    "underlined": "  Ansa Borik Cyra\n----- --- --- ---\nAnsa 5 _6_ 3\nBorik 4 5 '''6'''\nCyra `7` 4 5",
    "one gap": ",Ansa,Borik,Cyra\nAnsa,,6,3\nBorik,4,,\nCyra,7,4,",
    "versus": "Ansa vs Borik;6-4\nCyra vs. Ansa;7-3\nBorik v Cyra;6-4\nBorik vs Ansa;4-6",
}


@pytest.fixture
def notices(caplog):
    caplog.set_level(logging.INFO, "yomi")
    return caplog


@pytest.mark.parametrize("name", [name for name in EXPECTED if "row" in EXPECTED[name]])
def test_reference_games(run_json, name):
    (found,) = run_json("game", REFERENCE / name)["equilibria"]
    assert {side: found[side] for side in ("row", "column")} == EXPECTED[name]


def test_the_reference_scenario_with_inline_tables():
    scenario = load_scenario(str(REFERENCE / "inline-scenario.toml"))
    for fighter, expected in zip(
        scenario.fighters, EXPECTED["inline-scenario.toml"]["fighters"], strict=True
    ):
        keys = fighter.model_dump(mode="json", by_alias=True)
        keys["weapon"] = keys["weapon"] and keys["weapon"]["damage"]
        assert {key: keys[key] for key in expected} == expected


@pytest.mark.parametrize("kind", CHARTS)
def test_every_way_to_keep_a_chart(kind):
    game = read_csv(CHARTS[kind], "f")
    rows, columns = ([own.index(name) for name in NAMES] for own in game.actions)
    assert [len(own) for own in game.actions] == [3, 3]
    assert tuple(tuple(game.a[i][j] for j in columns) for i in rows) == CHART
    assert game.constant_sum is not None


@pytest.mark.parametrize(
    ("text", "a", "notice"),
    [
        (",A,B\nA,,55%\nB,45%,", [["1/2", "11/20"], ["9/20", "1/2"]], "even: 0.5"),
        (",A,B\nA,Mirror,+2\nB,−2,±0", [[0, 2], [-2, 0]], "even: 0"),
        (",A,B\nA,,6.5\nB,4,", [[5, "13/2"], [4, 5]], "even: 5"),
        (",B,A\nA,60,\nB,,40", [[60, 50], [50, 40]], "even: 50"),
        (
            "A,B,Wins,Losses,Draws\nx,y,3,1,0\ny,x,0,1,1",
            [["1/2", "3/4"], ["1/4", "1/2"]],
            "share of the games",
        ),
        (
            "A,B,Games,Wins\np,r,4,1\np,s,2,1\nq,r,1,1\nq,s,5,0",
            [["1/4", "1/2"], [1, 0]],
            "share of the games",
        ),
        ("row,column,payoff\n1,1,3\n1,2,-1\n2,1,0\n2,2,4", [[3, -1], [0, 4]], ""),
        ('$3.00,"($1,200.50)"\n-$2, 1½', [[3, "-2401/2"], [-2, "3/2"]], "marking thousands"),
        ("(1,5);2 €\n3-;1\xa0000", [["-3/2", 2], [-3, 1000]], ""),
        (",A,B,Remarks\nup,1,2,ask Jo\ndown,3,4", [[1, 2], [3, 4]], "left out the column 'Remarks'"),
        ("55% (120);1.200,5%\n45% ± 3;0%", [["11/20", "2401/200"], ["9/20", 0]], ""),
        ("a\t(1,200)\t$ -\nb\t2\t4,000", [[-1200, 0], [2, 4000]], "marking thousands"),
        ("|3,2|0,0|\n|0,0|2,3|", [[3, 0], [0, 2]], "read 3,2 as a pair"),
        ("|3,2|1,1|\n|1,1|2,3|", [[3, 1], [1, 2]], "read 3,2 as a pair"),
        ("|5,0|5,5|\n|4,5|5,0|", [[5, "11/2"], ["9/2", 5]], "decimal comma"),
        (",L,,R\nU,3,2,0,1\nD,1,0,2,3", [[3, 0], [1, 2]], "two cells under each name"),
        (",L,,R\n,Al,Bo,Al,Bo\nU,3,2,0,1\nD,1,0,2,3", [[3, 0], [1, 2]], "two cells under each name"),
        ("A,,6\nB,4,", [[5, 6], [4, 5]], "even: 5"),
        (",A,B,Form\nA,5,6,1\nB,4,5,2", [[5, 6, 1], [4, 5, 2]], "took the column 'Form' as an action"),
        ("0,6,3\n4,0,6\n7,4,0", [[0, 6, 3], [4, 0, 6], [7, 4, 0]], "mirror match as 0, not 5"),
        (
            "P1,P2,Games,P1 win rate,P2 win rate\n0,1,9,51,49\n0,2,8,47,53\n1,0,7,48,52\n1,2,9,52,48\n"
            "2,0,5,53,47\n2,1,6,49,51",
            [[50, 51, 47], [48, 50, 52], [53, 49, 50]],
            "from 'P1 win rate'.",
        ),
        ("move,a,b,2\nup,1,2,3", [[1, 2, 3]], ""),
        ("Strategy,1,2\nup,3,4", [[3, 4]], ""),
        ("Fighter,3,4\nWizard,1,2", [[3, 4], [1, 2]], ""),
        (",Low,Average\nup,1,2\ndown,3,4", [[1, 2], [3, 4]], ""),
        ("55%,50\n45%,60%", [["11/20", 50], ["9/20", "3/5"]], "among percentages"),
    ],
)
def test_what_is_assumed_is_said(notices, text, a, notice):
    assert read_csv(text, "f").a == tuple(tuple(map(F, row)) for row in a)
    assert notice in notices.text if notice else not notices.text


@pytest.mark.parametrize(
    "text",
    [
        "| | C | D |\n|--|--|--|\n| **C** | 3,3 | 0,5 |\n| **D** | 5,0 | 1,1 |",
        "| | C | D |\n|--|--|--|\n| C | (+3, +3) | (0, **5**) |\n| D | $(5^*, 0)$ | 1\\*, 1\\* |",
        "One,Two,Payoff 1,Payoff 2\nC,C,3,3\nC,D,0,5\nD,C,5,0\nD,D,1,1",
    ],
)
def test_pairs_in_pages_and_lists(text):
    assert read_csv(text, "f").payoff_matrices == (((3, 0), (5, 1)), ((3, 5), (0, 1)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",a,b\nx,,3\ny,1,", "line 2, column 2: the cell is empty"),
        (",A,B,C\nA,,30,2\nB,7,,1\nC,0,9,", "the cell is empty"),
        (",A,B\nA,6-4,12-3\nB,4-6,5-5", "line 2, column 3: '12-3' does not add up to 10"),
        (",A,B\nA,5,04-Jun\nB,4,5", "line 2, column 3: '04-Jun' is a date"),
        ("A,B,Rate\nx,y,6\ny,x,4\nx,y,7", "line 4: gives x against y again, unlike line 2"),
        ("A,B,Rate\np,r,1\np,s,2\nq,r,3", "q against s: the cell is empty"),
        ("A,B,Rate\nx,y,60\nx,z,40\nz,w,55", "x against w: the cell is empty"),
        (",6,3\n4,,6\n7,4,", "the cell is empty"),
        ("1 000,2 000\n3 000,1 1/2", "is not a payoff"),
        ("1,5²\n2,3", "line 1, column 2: '5²' is not a number"),
        (CHARTS["markdown"] + "\n" + CHARTS["no outer bars"], "starts a second table"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_csv(text, "f")


def test_damaged_charts_are_read_or_refused():
    rng, read = random.Random(0), 0
    for _ in range(600):
        text = list(rng.choice(list(CHARTS.values())))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 12)] = rng.choices(",|\t\n!-*<[0(x ", k=rng.randint(0, 3))
        try:
            read += bool(read_csv("".join(text), "f"))
        except InputError as error:
            assert error.source == "f"
    assert 50 < read < 550


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("poker.efg", "", "game tree .* export it as .nfg"),
        ("poker.txt", 'EFG 2 R "Poker" { "A" "B" }', "game tree"),
        ("poker.gbt", '<?xml version="1.0"?>\n<game><efgfile>EFG 2 R', "game tree"),
        ("g.gbt", '<game>\n<nfgfile>\nNFG 1 R "" { "a" "b" } { 1 1 }\n1 x</nfgfile>', "line 4: 'x' is not"),
        ("g.json", '{"a": [1, 2],\n"b": [3, 4]}', "is JSON"),
        ("g.pdf", "1,2", "printed page"),
    ],
)
def test_other_formats_are_named(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        read_game(tmp_path / name)


@pytest.mark.parametrize("title", ["Cops & <robbers>", "Cops &amp; &lt;robbers&gt;"])
def test_a_gambit_workspace_is_read_escaped_or_not(tmp_path, title):
    (path := tmp_path / "g.gbt").write_text(
        (REFERENCE / "mixup.gbt").read_text().replace("Corner guess", title)
    )
    assert read_game(path).title == "Cops & <robbers>"


def test_a_workbook_is_solved_and_trained_on(run, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "chart.xlsx"
    book.active.append(["Version", 2])
    for name in ("Now", "Last year"):
        sheet = book.create_sheet(name)
        for row in ([], [None, None, "high", "low"], [None, "high", None, 2 / 3], [None, "low", 1 / 3]):
            sheet.append(row)
    book.save(path)
    assert read_game(path).a == ((F(1, 2), F(2, 3)), (F(1, 3), F(1, 2)))
    assert "read the sheet 'Now', and not 'Last year'" in run("game", path).stderr
    assert "high" in run("train", path, "--rounds", 1, input="high\n").stdout
    book["Now"]["D3"] = datetime.date(2026, 6, 4)
    book.save(path)
    assert "sheet 'Now', row 3, column 4: '2026-06-04' is a date" in run("game", path, status=2).stderr


def test_a_chart_without_a_header_names_its_columns_after_its_rows():
    chart = "Ansa,5,4,3\nBorik,6,5,6\nCato,7,4,5"
    assert read_csv(chart, "").actions[1] == ("Ansa", "Borik", "Cato")
    assert read_csv(chart.replace("7", "9"), "").actions[1] == ("1", "2", "3")


@pytest.mark.parametrize(
    ("cells", "own", "other"),
    [
        ("30 / -30,0 / 0", [30, 0], [-30, 0]),
        ("3/3,5/0", [3, 5], [3, 0]),
        ("+1.5 / −1.5,(2/1)", [1.5, 2], [-1.5, 1]),
        ("1/2 / -1/2,1 / 4", [0.5, 1], [-0.5, 4]),
        ("1/4,-1/2", [0.25, -0.5], [-0.25, 0.5]),
    ],
)
def test_a_slash_parts_a_pair_where_it_can_be_no_fraction(cells, own, other):
    game = read_csv(f",guard,mash\njab,{cells}\ntoss,{cells}\n", "f")
    assert (list(game.a[0]), list(game.b[0])) == (own, other)


@pytest.mark.parametrize("cells", ["3 / 1,2 / 2", "30 / -30,4", "1 / 3,2"])
def test_a_slash_that_could_be_either_is_refused(cells):
    with pytest.raises(InputError, match=r"line 2, column 2: .* could be a fraction or a pair"):
        read_csv(f",guard,mash\njab,{cells}\ntoss,{cells}\n", "f")
