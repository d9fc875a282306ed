"""One situation: each role's moves, and the outcome of every pair."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, model_validator

from trainer.wording import capital
from yomi.core.fields import Name, shown, whole
from yomi.core.section import Section
from yomi.core.text import closest, listed
from yomi.errors import InputError, TooLargeError
from yomi.rulesets.custom.keys.outcome import MAX_AMOUNT, Draw, Outcome, numbered

ROLES = ("attacker", "defender")
ANY = "*"
MAX_MOVES = 30


def check_known(name: str, known: Collection[str], what: str, key: str, add: str) -> None:
    """Names that the file makes up are matched exactly, as `5a` and `5A` may be two moves."""
    if name not in known:
        folded = {each.casefold(): each for each in known}
        guess = closest(name, folded)
        choices = f"Use {listed([f'`{each}`' for each in known][:12], 'or')}, or {add}." if known else ""
        mend = f"Did you mean `{folded[guess]}`?" if guess else choices or f"{capital(add)}."
        raise InputError(f"`{name[:80]}` is not {what}. {mend}", key=key)


def _tidy_names(table: object) -> object:
    """Spaces in a key count as they do in a name."""
    if not isinstance(table, Mapping):
        return table
    tidied = {" ".join(key.split()): value for key, value in table.items()}
    if len(tidied) < len(table) or "" in tidied:
        raise InputError("has a name that is blank, or given twice. Give each its own.")
    return tidied


named = BeforeValidator(_tidy_names)
"""For `Annotated[dict[str, ...], named]`."""


class Move(Section):
    name: Name
    needs: dict[str, Annotated[int, whole(0, MAX_AMOUNT)]] = {}  # noqa: RUF012


def _read_moves(value: object) -> tuple[Move, ...]:
    given = value.split(",") if isinstance(value, str) else value
    if not isinstance(given, list) or not given:
        raise InputError(f'is {shown(value)} with no moves. Write them like ["strike", "throw"].')
    if len(given) > MAX_MOVES:
        raise TooLargeError(f"has {len(given)} moves, and the limit is {MAX_MOVES}. Leave some out.")
    moves = numbered(Move.read, (each if isinstance(each, Mapping) else {"name": each} for each in given))
    names = [move.name for move in moves]
    for name in names:
        if name == ANY or names.count(name) > 1:
            problem = "stands for any move" if name == ANY else "is there twice"
            raise InputError(f"`{name}` {problem}. Give each move a name of its own.")
    if all(any(move.needs.values()) for move in moves):
        raise InputError("has only moves that need a counter, so there may be none to play. Add one without.")
    return moves


def _write_moves(moves: tuple[Move, ...]) -> list[object]:
    return [move.data() if move.needs else move.name for move in moves]


def _read_replies(value: object) -> object:
    if not isinstance(value, Mapping):
        raise InputError(f"is {shown(value)}. Name both moves, like strike.block = {{ ... }}.")
    return _tidy_names(value)


Moves = Annotated[tuple[Move, ...], PlainValidator(_read_moves), PlainSerializer(_write_moves, Any)]


class Situation(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {"outcome": "outcomes"}

    attacker: Moves
    defender: Moves
    outcomes: Annotated[dict[str, Annotated[dict[str, Draw], BeforeValidator(_read_replies)]], named] = {}  # noqa: RUF012

    def draw(self, move: str, reply: str) -> tuple[Outcome, ...]:
        """What may come of the attacker's `move` and the defender's `reply`."""
        for row, column in ((move, reply), (move, ANY), (ANY, reply), (ANY, ANY)):
            if found := self.outcomes.get(row, {}).get(column):
                return found
        raise InputError(
            f'has no outcome for {move} against {reply}. Add one, or "*"."*" = {{}} if nothing happens in '
            "the pairs that you leave out.",
            key="outcomes",
        )

    @property
    def even(self) -> bool:
        """Whether both roles have the same moves, so that nobody need be told who has which."""
        return self.attacker == self.defender

    @model_validator(mode="after")
    def _check(self) -> Self:
        moves, replies = ([move.name for move in own] for own in (self.attacker, self.defender))
        for move, row in self.outcomes.items():
            if move != ANY:
                check_known(move, moves, "a move of the attacker", f"outcomes.{move}", "add it to `attacker`")
            for reply in row:
                if reply != ANY:
                    key = f"outcomes.{move}.{reply}"
                    check_known(reply, replies, "a move of the defender", key, "add it to `defender`")
        for move in moves:
            for reply in replies:
                self.draw(move, reply)
        return self
