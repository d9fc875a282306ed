"""A two-player game with names for its players and actions, and its text in Gambit's `.nfg` format.

After an `.nfg` header comes either a list of payoffs, or a list of outcomes and then each cell's outcome
number. In both, the first player's action varies fastest.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar
from urllib.parse import quote, unquote

from solver.errors import GameError, GameFileError
from solver.matrix.payoffs import (
    Matrix,
    Numbers,
    constant_sum,
    exact_game,
    read_number,
    transposed,
    write_number,
)

MAX_ACTIONS = 100
"""The most actions that a player may have in a game file."""

T = TypeVar("T")
Pair = tuple[Fraction, Fraction]

_IN_FULL = "Names in full, percent-encoded: "
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}"]|[^\s,{}"]+', re.DOTALL)


@dataclass(frozen=True)
class NormalForm:
    """`a` pays the row player and `b` the column player. Both have a row for each row action."""

    a: Matrix
    b: Matrix
    title: str
    players: tuple[str, str]
    actions: tuple[tuple[str, ...], tuple[str, ...]]
    """The names of the rows, and of the columns."""

    @classmethod
    def of(
        cls,
        a: Numbers,
        b: Numbers = None,
        *,
        title: str = "",
        players: Sequence[str] = ("", ""),
        actions: Sequence[Sequence[str]] = ((), ()),
    ) -> "NormalForm":
        """A checked game. Blank names are filled in, and repeated ones are numbered to tell them apart."""
        first, second = exact_game(a, b)
        if len(players) != 2 or len(actions) != 2:
            raise GameError("Give two players, and a list of actions for each.")
        row, column = _distinct([players[0].strip() or "Row", players[1].strip() or "Column"], 2)
        names = _distinct(actions[0], len(first)), _distinct(actions[1], len(first[0]))
        return cls(first, second, title, (row, column), names)

    @property
    def payoff_matrices(self) -> tuple[Matrix, Matrix]:
        """Both matrices, under the name that nashpy gives them."""
        return self.a, self.b

    @property
    def constant_sum(self) -> Fraction | None:
        """What the two payoffs add up to, or None if that differs from cell to cell."""
        return constant_sum(self.a, self.b)

    def scores(self, player: int) -> Matrix:
        """The payoffs of player 0 (rows) or 1 (columns), with that player's actions as the rows."""
        return transposed(self.b) if player else self.a


def _distinct(names: Sequence[str], size: int) -> tuple[str, ...]:
    if len(names) not in (0, size):
        raise GameError(f"There are {len(names)} names for {size} actions. Give one for each.")
    chosen: list[str] = []
    for number, given in enumerate(names or [""] * size, 1):
        name = " ".join(given.split()) or str(number)
        while name in chosen:
            name = f"{name} ({number})"
        chosen.append(name)
    return tuple(chosen)


def read_nfg(text: str) -> NormalForm:
    """The two-player game in `text`, with exact payoffs. Raises `GameFileError`, which has the line."""
    tokens = _Tokens(text.lstrip("\ufeff"))
    for allowed in (("NFG",), ("1",), ("R", "D")):
        if tokens.next.upper() not in allowed:
            raise tokens.unexpected('a file that starts with NFG 1 R "title" (a game in strategic form)')
        tokens.take()
    title = tokens.string()
    players = tokens.group(tokens.string)
    if len(players) != 2:
        raise tokens.fault(f"the game has {len(players)} players. Only two-player games can be solved.", -1)
    actions = tokens.group(lambda: _actions(tokens))
    if len(actions) != 2:
        raise tokens.fault(f"there are actions for {len(actions)} players. Give them for both players.", -1)
    comment = tokens.string() if tokens.next.startswith('"') else ""
    rows, columns = map(len, actions)
    title, *names = _in_full([title, *players, *actions[0], *actions[1]], comment)
    players, actions = names[:2], [names[2 : 2 + rows], names[2 + rows :]]
    cells = _cells(tokens, rows, columns)
    a, b = ([[cell[player] for cell in cells[i::rows]] for i in range(rows)] for player in (0, 1))
    return NormalForm.of(a, b, title=title, players=players, actions=actions)


def write_nfg(game: NormalForm) -> str:
    """The text of a file that Gambit loads, and `read_nfg` reads back as `game` but for control codes.

    Gambit 16 takes labels in ASCII only, so other names are spelled in it and kept whole in the comment.
    """
    rows, columns = game.actions
    names = (game.title, *game.players, *rows, *columns)
    comment = (
        "" if "".join(names).isascii() else _IN_FULL + ",".join(quote(n, errors="replace") for n in names)
    )
    lines = [
        f"NFG 1 R {_quoted(game.title)} {_group(game.players)}",
        f"{{ {_group(rows)} {_group(columns)} }}",
        f'"{comment}"',
        "",
    ]
    for j in range(len(columns)):
        lines += (f"{write_number(a[j])} {write_number(b[j])}" for a, b in zip(game.a, game.b, strict=True))
    return "\n".join(lines) + "\n"


def _label(name: str) -> str:
    """Gambit also refuses control codes and runs of spaces, and takes a backslash before " for an escape."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda code: ascii(code[0])[1:-1], name)
    if not name.isascii():
        from anyascii import anyascii

        name = " ".join(anyascii(name).split()) or "?"
    return re.sub(r'\\(?="|\Z)', "/", name)


def _in_full(labels: list[str], comment: str) -> list[str]:
    """The names that `write_nfg` left in the comment, unless a label has been edited since."""
    names = [unquote(name) for name in comment.removeprefix(_IN_FULL).split(",")]
    if not comment.startswith(_IN_FULL) or len(names) != len(labels):
        return labels
    return [name if _label(name) == label else label for name, label in zip(names, labels, strict=True)]


def _quoted(name: str) -> str:
    return '"' + re.sub(r'"|\\(?=\\)', r"\\\g<0>", _label(name)) + '"'


def _group(names: tuple[str, ...]) -> str:
    return f"{{ {' '.join(map(_quoted, names))} }}"


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._rest = _TOKEN.finditer(text)
        self._start = self._previous = 0
        self.next = ""
        """The token that `take` will give, or "" at the end."""
        self.take()

    def take(self) -> str:
        taken, found = self.next, next(self._rest, None)
        self._previous = self._start
        self.next, self._start = (found[0], found.start()) if found else ("", self._start)
        if self.next == '"':
            raise self.fault('a quotation mark is never closed. Add the missing ".')
        return taken

    def fault(self, problem: str, offset: int = 0) -> GameFileError:
        """An error at the next token or, with an offset of -1, at the one just taken."""
        return GameFileError(
            problem, self._text.count("\n", 0, self._previous if offset else self._start) + 1
        )

    def unexpected(self, wanted: str) -> GameFileError:
        found = repr(self.next[:40]) if self.next else "the end of the file"
        return self.fault(f"expected {wanted}, but found {found}.")

    def skip(self, brace: str, wanted: str = "") -> None:
        if self.next != brace:
            raise self.unexpected(wanted or brace)
        self.take()

    def string(self) -> str:
        if not self.next.startswith('"'):
            raise self.unexpected('a name in "quotation marks"')
        return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])

    def number(self, wanted: str) -> Fraction:
        if self.next in ("", "{", "}"):
            raise self.unexpected(wanted)
        try:
            number = read_number(self.next.replace("−", "-"))
        except GameError as error:
            raise self.fault(str(error)) from None
        self.take()
        return number

    def whole_number(self, lowest: int, highest: int, what: str) -> int:
        wanted = f"{what} from {lowest} to {highest}"
        if not re.fullmatch("[0-9]{1,9}", self.next) or not lowest <= int(self.next) <= highest:
            raise self.unexpected(wanted)
        return int(self.take())

    def group(self, item: Callable[[], T]) -> list[T]:
        self.skip("{")
        items = []
        while self.next != "}":
            items.append(item())
        self.take()
        return items


def _actions(tokens: _Tokens) -> list[str]:
    """One player's actions: their names, or only how many there are."""
    if tokens.next != "{":
        return [""] * tokens.whole_number(1, MAX_ACTIONS, "a number of actions")
    names = tokens.group(tokens.string)
    if not 1 <= len(names) <= MAX_ACTIONS:
        raise tokens.fault(f"a player has {len(names)} actions. Give from 1 to {MAX_ACTIONS}.", -1)
    return names


def _cells(tokens: _Tokens, rows: int, columns: int) -> list[Pair]:
    size = rows * columns
    if tokens.next == "{":
        outcomes = [(Fraction(0), Fraction(0)), *tokens.group(lambda: _outcome(tokens))]
        wanted = f"{size} outcome numbers"
        cells = [outcomes[tokens.whole_number(0, len(outcomes) - 1, wanted)] for _ in range(size)]
    else:
        wanted = f"{2 * size} payoffs"
        cells = [(tokens.number(wanted), tokens.number(wanted)) for _ in range(size)]
    tokens.skip("", f"nothing after the {wanted} of a {rows}x{columns} game")
    return cells


def _outcome(tokens: _Tokens) -> Pair:
    tokens.skip("{", "{ to start an outcome, or } to end the list")
    tokens.string()
    wanted = "two payoffs in each outcome"
    pair = tokens.number(wanted), tokens.number(wanted)
    tokens.skip("}", f"}} after the {wanted}")
    return pair
