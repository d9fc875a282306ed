import random
from fractions import Fraction as F

import numpy as np
import pytest

from solver import NormalForm
from trainer.game import IDLE, Decision
from yomi.core.spreadsheet import read_rows
from yomi.errors import InputError
from yomi.matrix.files import export_decision, read_game, write_game
from yomi.matrix.sheet import read_csv

NAMED = [
    ",left,right\nup,1.5,-2\ndown,0,3",
    "move,left,right\nup,3/2,−2\ndown,0,3e0\n",
    "left,right\nup,1.5,-2\ndown,0,3",
    "My game, at last\n\n;left;right\nup;1,5;-2\n;;\ndown;0;3;\n",
    "sep=|\n|left|right\nup|1,5|-2\ndown|0|3",
    "Title,,\nBy me,,\n,left,right\n up , 150% , -2\ndown,0,+3",
    "\t\tleft\tright\n\tup\t1.5\t-2\n\tdown\t0\t3",
]


@pytest.mark.parametrize(
    "text", [*NAMED, "1.5,-2\n0,3", "1,5;-2\n0;3", "1.5 -2\n0  3", "A game\n1.5 -2\n0 3"]
)
def test_every_dialect_gives_the_same_game(text):
    game = read_csv(text, "g.csv")
    assert game.a == ((F(3, 2), -2), (0, 3))
    assert game.constant_sum == 0
    assert game.actions == ((("up", "down"), ("left", "right")) if text in NAMED else (("1", "2"),) * 2)


@pytest.mark.parametrize(
    "text",
    [
        '"3,3","0,5"\n"5,0","1,1"',
        "(3,3),(0, 5)\n(5,0),(1,1)",
        "(3;3),(0;5)\n(5;0),(1;1)",
        "3, 3;0, 5\n5, 0;(1,1)",
        "3 3,0 5\n5 0,1 1",
        "(3,3) (0,5)\n(5,0) (1,1)",
    ],
)
def test_pairs(text):
    assert read_csv(text, "g.csv").payoff_matrices == (((3, 0), (5, 1)), ((3, 5), (0, 1)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no payoffs"),
        ("a,b\nc,d", "has no payoffs"),
        ("1,2\n\n3", "line 3: has 1 payoff, but line 1 has 2"),
        ("1,x\n3,4", "line 1, column 2: 'x' is not a number"),
        ("x,2\n3,4", "line 1, column 1: 'x' is not a number"),
        ("NaN,NaN\n3,4", "line 1, column 1: 'NaN' is not a number"),
        ("nan,1\ninf,4", "line 2, column 1: 'inf' is not a number"),
        ("1,,2\n3,4,5", "line 1, column 2: the cell is empty"),
        ('1,"(2,3)"', "not like the first payoff"),
        ('"(1,2,3)",1', "is not a payoff"),
        ('"1,000","2,000"', "could be one number or two"),
        (",a,b,c\nx,1,2\ny,3,4", "line 1"),
        ("1,5;2.000\n0;1", "line 1, column 2: '2.000' is unclear"),
        ("move,a,b\n,1,2\n,3,4", "line 2, column 1: the cell is empty"),
        ("1\n" * 101, "more than 100 actions"),
    ],
)
def test_faults_name_their_place(text, message):
    with pytest.raises(InputError, match=f"g.csv.*{message}"):
        read_csv(text, "g.csv")


def test_rows_keep_their_line_numbers():
    rows = read_rows('\ufeffsep=;\r\na;"b\r\nc"\r\n;\r\n1,5; 2;;\r\n', "r.csv")
    assert [(row.line, row.cells) for row in rows] == [(2, ("a", "b\nc")), (5, ("1,5", "2"))]


@pytest.mark.slow
def test_damaged_sheets_are_read_or_refused():
    rng, read = random.Random(0), 0
    for _ in range(4000):
        text = list(rng.choice(NAMED))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text[at : at + rng.randint(0, 4)] = rng.choices(',;|\t"()\\ \n/.%-1x=', k=rng.randint(0, 3))
        try:
            game = read_csv("".join(text), "g.csv")
        except InputError as error:
            assert error.source == "g.csv"
        else:
            read += 1
            assert tuple(map(len, game.actions)) == np.shape(game.a)
    assert 100 < read < 3900


@pytest.mark.parametrize("suffix", ["nfg", "CSV"])
@pytest.mark.parametrize("b", [None, [[1, 0.5], [-3, "1/7"]]])
@pytest.mark.parametrize("names", [["=1+1", "Ægir 龍"], ["1", "nan"], ['a;"b";c', "'d, e"]])
def test_round_trip(tmp_path, suffix, b, names):
    game = NormalForm.of([["1/3", -2], [1e-50, 0]], b, title=names[0], players=names, actions=[names, names])
    path = tmp_path / f"game.{suffix}"
    write_game(path, game)
    assert read_game(path) == game
    if suffix == "CSV":
        assert not any(
            cell.startswith("=") for row in read_rows(path.read_text("utf-8"), "") for cell in row.cells
        )


@pytest.mark.parametrize("suffix", ["nfg", "csv"])
def test_an_exported_decision_pays_each_side_its_score(tmp_path, suffix):
    path = tmp_path / f"exchange.{suffix}"
    export_decision(
        path, Decision((("hit", "run"), IDLE), np.array([[0.1 + 0.2], [0.3]])), ["A", "B"], "Duel"
    )
    game = read_game(path)
    assert game.a == ((F(3, 10),),) * 2
    assert (game.constant_sum, game.title, game.actions) == (1, "Duel", (("hit", "run"), ("wait",)))


def test_gambit_text_is_known_under_any_name_and_encoding(tmp_path):
    path = tmp_path / "toll.txt"
    path.write_text('NFG 1 R "" { "Æ" "B" } { 1 1 } 2 3', "utf-16")
    game = read_game(path)
    assert (game.title, game.players, game.constant_sum) == ("toll", ("Æ", "B"), 5)


@pytest.mark.parametrize(
    "text",
    [
        ",L,R,Total\nU,1,2,3\nD,3,4,7\nTotal,4,6,10",
        "L;R;Row min\nU;1;2;1\nD;3;4;3\nCol max;3;4;",
        "| | L | R |\n|---|:-:|--:|\n| U | 1 | 2 |\n| D | 3 | 4 |",
        ",,Thief,\n,,L,R\nGuard,U,1,2\n,D,3,4",
        "```csv\n,L,,R\nU,1,,2\nD,3,,4\n```",
        "L R\nU 1 2\nD 3 4",
        ",L,R\nU,1,2\nD,3,4\n\nSource: my notes\n# end",
    ],
)
def test_what_stands_around_a_matrix_is_not_an_action(text):
    game = read_csv(text, "f")
    assert (game.actions, game.a) == ((("U", "D"), ("L", "R")), ((1, 2), (3, 4)))


def test_a_row_with_only_a_total_is_refused():
    with pytest.raises(InputError):
        read_csv("Total,Total\n,otal\n|", "f")


def test_a_total_is_not_left_out_in_silence_nor_lost_on_export(run, tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(",L,R\nU,1,2\nTotal,1,2")
    assert "left out the row 'Total'" in run("game", path).stderr
    write_game(path, NormalForm.of([[1, 2], [3, 4]], actions=(["U", "Total"], ["L", "Sum"])))
    assert read_game(path).actions == (("U", "Total"), ("L", "Sum"))


def test_lists_and_pairs_as_a_program_or_a_web_page_gives_them():
    assert read_csv("[[1, -1],\n [-2, 3]]", "f").a == ((1, -1), (-2, 3))
    assert read_csv("\tC\tD\nC\t-1,-1\t-3,0\nD\t0,−3\t-2,-2", "f").b == ((-1, 0), (-3, -2))
    with pytest.raises(InputError, match="line 5: starts a second table"):
        read_csv(",L,R\nU,1,2\nD,3,4\n\n,L,R\nU,4,3\nD,2,1", "f")
