"""Read matrix games from tables, workbooks and Gambit's files, and write them as `.nfg` or CSV."""

import html
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from solver import GameFileError, NormalForm, read_nfg, write_nfg
from solver.matrix.payoffs import exact_matrix, fraction
from trainer.game import Decision
from trainer.wording import listed
from yomi.core.spreadsheet import is_workbook, read_workbook
from yomi.core.text import read_file
from yomi.errors import InputError
from yomi.matrix.sheet import has_payoffs, read_csv, read_table, write_csv
from yomi.storage.home import write_file

_TO_TABLE = "Save its payoffs as a table: CSV, .xlsx or .nfg."
_NOT_READ = (
    (
        ".toml",
        r"system *= *[\"']|\[[ab]\]\n",
        "a scenario, not a matrix. Try `yomi solve`, whose --export writes one.",
    ),
    (
        ".efg",
        r"EFG\s+\d|<.*<efgfile>",
        "a Gambit game tree (.efg), and yomi reads only games in strategic form. "
        "Open it in Gambit and export it as .nfg.",
    ),
    (".agg .bagg", r"#B?AGG", "an action-graph game. Open it in Gambit and export it as .nfg."),
    (".pdf .png .jpg .jpeg .gif .webp", r"%PDF", f"a picture or a printed page. {_TO_TABLE}"),
    (".docx .doc .odt .rtf", r"\{\\rtf", f"a word processor's document. {_TO_TABLE}"),
    (".numbers", r"(?!)", "an Apple Numbers file. Export it as .xlsx or CSV."),
    (".tex", r".*\\begin\{(?:tabular|game|array|.matrix)\}", f"LaTeX. {_TO_TABLE}"),
    (
        "",
        r'(?:\[\s*)?\{\s*"',
        f"JSON, of which only a list of rows such as [[1, -1], [-1, 1]] is read. {_TO_TABLE}",
    ),
    ("", r"<\?xml(?!.*<(?:nfgfile|table)\b)", f"XML with no Gambit game in it. {_TO_TABLE}"),
)
"""Formats that must not be searched for numbers: their suffixes, how they start, and what to say."""
_log = logging.getLogger(__name__)


def read_game(path: Path) -> NormalForm:
    """The game in a file of any kind that is read. One without a title is named after the file."""
    source, suffix = str(path), path.suffix.lower()
    for suffixes, _, what in _NOT_READ:
        if suffix in suffixes.split():
            raise InputError(f"is {what}", source)
    game = _read_workbook(path) if is_workbook(path) else _read_text(read_file(path), suffix, source)
    return game if game.title.strip() else replace(game, title=path.stem)


def _read_text(text: str, suffix: str, source: str) -> NormalForm:
    for _, start, what in _NOT_READ:
        if re.match(start, text.lstrip(), re.DOTALL):
            raise InputError(f"is {what}", source)
    # Gambit does not escape the game in a .gbt file, so an XML parser would refuse "Cops & robbers".
    before, workspace, rest = text.partition("<nfgfile>")
    if workspace and text.lstrip().startswith("<"):
        inner = rest.partition("</nfgfile>")[0].replace("<![CDATA[", "").replace("]]>", "")
        text = "\n" * before.count("\n") + re.sub(
            r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), inner
        )
    if suffix not in (".nfg", ".gbt") and not re.match(r"\s*NFG\s+\d", text, re.IGNORECASE):
        return read_csv(text, source)
    try:
        return read_nfg(text)
    except GameFileError as error:
        raise InputError(error.problem, source, f"line {error.line}") from None


def _read_workbook(path: Path) -> NormalForm:
    sheets = read_workbook(path, str(path))
    first, *others = [sheet for sheet in sheets if has_payoffs(sheet.rows)] or sheets[:1]
    if others:
        rest = listed(repr(sheet.name) for sheet in others)
        _log.info("%s: read the sheet %r, and not %s. Put the one you want first.", path, first.name, rest)
    return read_table(
        [replace(row, cells=tuple(map(_unrounded, row.cells))) for row in first.rows], str(path)
    )


def _unrounded(cell: str) -> str:
    """The fraction that a formula such as =1/3 stood for, so that ties stay ties."""
    if not re.fullmatch(r"-?\d{1,6}\.\d{9,20}", cell):
        return cell
    simple = Fraction(cell).limit_denominator(10_000)
    return str(simple) if f"{float(simple):.15g}" == cell else cell


def export_format(path: Path) -> str:
    """The format that `path` asks for. Call it before a long solve to refuse a bad name at once."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in ("nfg", "csv"):
        raise InputError("is not the name of a game file. End it with .nfg or .csv.", str(path))
    return suffix


def write_game(path: Path, game: NormalForm) -> None:
    """Write `game` in the format that the suffix of `path` names."""
    if export_format(path) == "nfg":
        write_file(path, write_nfg(game))
    else:
        text = write_csv(game)
        write_file(path, text if text.isascii() else f"\ufeff{text}")  # The mark tells Excel it is UTF-8.


def export_decision(path: Path, decision: Decision, names: Sequence[str], title: str) -> None:
    """Write one exchange as a game in which each side is paid its own score."""
    a = exact_matrix(decision.payoffs.round(12))  # So that rounding noise does not break a tie.
    b = [[fraction(decision.total) - cell for cell in row] for row in a]
    actions = [[action or "wait" for action in own] for own in decision.actions]
    write_game(path, NormalForm.of(a, b, title=title, players=names, actions=actions))
