"""A custom game's file: its situations, each role's moves, and the outcome of every pair."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BeforeValidator, ConfigDict, Field, PlainSerializer, PlainValidator, model_validator

from solver import NormalForm
from trainer.wording import capital, listed
from yomi.core.dice import Dice
from yomi.core.fields import Chance, Flag, Name, NameOrNone, one_of, read_chance, read_whole, shown, whole
from yomi.core.protocol import Scenario
from yomi.core.section import Data, Section, misplaced
from yomi.core.text import closest
from yomi.errors import InputError, TooLargeError, blaming

MAX_AMOUNT = 1_000_000
HP = "hp"
_SLACK = 1e-6

T = TypeVar("T")
ROLES = ("attacker", "defender")
ANY = "*"
MAX_MOVES = 30
MAX_SITUATIONS = 300
MAX_COUNTERS = 24
_ADD_COUNTER = "add it under [counters]"
_HARDEST_HITS = 4
"""Each side gets the hit points to take this many of the table's hardest hits."""


@dataclass(frozen=True)
class Adjustment:
    """A number or a roll, added to hit points or a counter, or taken away."""

    sign: int
    dice: Dice

    @classmethod
    def read(cls, value: object) -> "Adjustment":
        if isinstance(value, str) and re.search(r"[dw] ?\d|\d ?[-+−–] ?\d", value, re.IGNORECASE):
            sign, roll = re.split(r"(?=[^-+−–—\s])", value, maxsplit=1)
            return cls(-1 if sign.strip("+ \xa0") else 1, Dice.parse(roll))
        try:
            amount = read_whole(value, -MAX_AMOUNT, MAX_AMOUNT)
        except InputError:
            mend = f'Write a whole number up to {MAX_AMOUNT:,}, like -20, or dice in quotes, like "-2d6".'
            raise InputError(f"is {shown(value)}. {mend}") from None
        return cls(-1 if amount < 0 else 1, Dice(bonus=abs(amount)))

    @cached_property
    def chances(self) -> Mapping[int, float]:
        """The chance of each amount, with its sign."""
        return {self.sign * total: float(chance) for total, chance in self.dice.chances.items()}

    def written(self) -> int | str:
        if not self.dice.groups:
            return self.sign * self.dice.bonus
        roll = f"0{self.dice}" if str(self.dice).startswith("-") else str(self.dice)
        return f"-{roll}" if self.sign < 0 else f"+{roll}"


def _read_changes(value: object) -> object:
    if not isinstance(value, Mapping):
        raise InputError(f"is {shown(value)}. Write what changes, like {{ hp = -20 }}.")
    changes = {HP if key.strip().casefold() == HP else key: each for key, each in value.items()}
    if len(changes) < len(value):
        raise InputError("is given twice, in different spellings. Keep one.", key=HP)
    return changes


def _read_share(value: object) -> float:
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}/\d{1,9}", value.replace(" ", "")):
        with suppress(ZeroDivisionError):
            value = float(Fraction(value.replace(" ", "")))
    return read_chance(value)


Changes = Annotated[
    dict[str, Annotated[Adjustment, PlainValidator(Adjustment.read), PlainSerializer(Adjustment.written)]],
    BeforeValidator(_read_changes),
]


class Outcome(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {"win": "wins", "winner": "wins", "then": "next"}
    FOREIGN: ClassVar[Mapping[str, str]] = dict.fromkeys(
        (HP, "damage", "a", "b"), "belongs to a role. Write it like defender = { hp = -20 }."
    )

    chance: Annotated[float, BeforeValidator(_read_share)] = 1.0
    attacker: Changes = {}  # noqa: RUF012
    defender: Changes = {}  # noqa: RUF012
    wins: Annotated[str, one_of("attacker", "defender", "draw")] | None = None
    next: NameOrNone = None
    swap: Flag = False


def numbered(read: Callable[[Any], T], entries: Iterable[Any]) -> tuple[T, ...]:
    """Each entry of a list. A mistake in one is told with its number, from 1."""
    found = []
    for number, each in enumerate(entries, 1):
        try:
            found.append(read(each))
        except InputError as error:
            raise type(error)(error.problem, key=f"{number}.{error.key}".removesuffix(".")) from None
    return tuple(found)


def _read_one_of_several(data: Data) -> Outcome:
    outcome = Outcome.read(data)
    if "chance" not in outcome.model_fields_set:
        raise InputError("is missing. In a list of outcomes, each needs one.", key="chance")
    return outcome


def _read_outcomes(value: object) -> tuple[Outcome, ...]:
    listed: list[Any] = value if isinstance(value, list) else [value]
    if not listed or not all(isinstance(each, Mapping) for each in listed):
        raise InputError(
            f"is {shown(value)}. Write an outcome, like {{ defender = {{ hp = -20 }} }}, "
            "a list of them with chances, or {} if nothing happens."
        )
    outcomes = (Outcome.read(listed[0]),) if len(listed) == 1 else numbered(_read_one_of_several, listed)
    total = math.fsum(each.chance for each in outcomes)
    if abs(total - 1) > _SLACK:
        mend = 'Make them add up to 100%; a third is "1/3".'
        raise InputError(f"has chances that add up to {100 * total:.7g}%. {mend}")
    return outcomes


def _write_outcomes(outcomes: tuple[Outcome, ...]) -> Data | list[Data]:
    return outcomes[0].data() if len(outcomes) == 1 else [each.data() for each in outcomes]


Outcomes = Annotated[
    tuple[Outcome, ...], PlainValidator(_read_outcomes), PlainSerializer(_write_outcomes, Any)
]
"""One outcome, or several with their chances."""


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
    outcomes: Annotated[dict[str, Annotated[dict[str, Outcomes], BeforeValidator(_read_replies)]], named] = {}  # noqa: RUF012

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


class Player(Section):
    """Any other key is a counter, and says where it starts."""

    model_config = ConfigDict(extra="allow")
    ALIASES: ClassVar[Mapping[str, str]] = {"hit_points": HP, "health": HP, "maxhp": "max_hp"}

    name: NameOrNone = None
    hp: Annotated[int, whole(1, MAX_AMOUNT)] | None = None
    max_hp: Annotated[int, whole(1, MAX_AMOUNT)] | None = None

    @property
    def counters(self) -> dict[str, int]:
        return self.model_extra or {}

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Self:
        """Away from a game there are no counters, so another rule set's fighter is not taken for a player."""
        return super().read(super().fold(data))

    @classmethod
    def fold(cls, data: Mapping[str, Any], path: str = "", written: dict[str, str] | None = None) -> Data:
        counters = {key: value for key, value in data.items() if cls.spelling(key) not in cls.model_fields}
        folded = super().fold({key: data[key] for key in data if key not in counters}, path, written)
        if written is not None:
            written |= {path + key: key for key in counters}
        return folded | counters

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.max_hp and not self.hp:
            raise InputError("is missing, though `max_hp` is given. Add it, or remove that.", key=HP)
        if self.hp and self.max_hp and self.hp > self.max_hp:
            raise InputError(f"is {self.hp}, above `max_hp`. Lower it, or raise that.", key=HP)
        for key, value in self.counters.items():
            if key == "hidden" and not str(value).strip().isdecimal():
                raise InputError("is for brawls only. Leave it out.", key=key)
            with blaming(key=key):
                self.counters[key] = read_whole(value, 0, MAX_AMOUNT)
        return self


class Counter(Section):
    max: Annotated[int, whole(0, MAX_AMOUNT)]

    @model_validator(mode="before")
    @classmethod
    def _short(cls, value: object) -> object:
        return {"max": value} if isinstance(value, int | str) else value


class Rulings(Section):
    """The `[rules]` table: how a game that nobody has won comes to an end."""

    ALIASES: ClassVar[Mapping[str, str]] = {
        "breakup": "break_up",
        "rounds": "turns",
        "on_break_up": "on_time",
    }

    turns: Annotated[int, whole(1, MAX_AMOUNT)] | None = None
    break_up: Chance = 0.0
    on_time: Annotated[str, one_of("lead", "health", "draw")] | None = None

    @property
    def timed(self) -> bool:
        return bool(self.turns or self.break_up)

    @property
    def scoring(self) -> str:
        """`on_time`, or its default."""
        return self.on_time or ("lead" if self.timed else "draw")


class CustomScenario(Scenario):
    SYSTEM: ClassVar[str] = "custom"
    ALIASES: ClassVar[Mapping[str, str]] = {"situation": "situations", "counter": "counters"}
    FOREIGN: ClassVar[Mapping[str, str]] = misplaced(Player, rules=Rulings)

    start: Name = ""
    attacker: Annotated[str, one_of("a", "b")] = "a"
    a: Player = Field(default_factory=Player)
    b: Player = Field(default_factory=Player)
    counters: Annotated[dict[str, Counter], named] = {}  # noqa: RUF012
    situations: Annotated[dict[str, Situation], named]
    rules: Rulings = Field(default_factory=Rulings)

    @property
    def fighters(self) -> tuple[Player, Player]:
        return self.a, self.b

    def to_toml(self) -> str:
        return _game_text(self.data())

    @model_validator(mode="before")
    @classmethod
    def _name_start(cls, data: Any) -> Any:
        """Name the default, since JSON need not keep the situations in order."""
        if isinstance(data, dict) and not data.get("start") and isinstance(data.get("situations"), dict):
            return data | {"start": next((name for name in data["situations"] if name.strip()), "none")}
        return data

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.situations:
            raise InputError("is empty. Add one, like [situations.neutral].", key="situations")
        for key, most in (("situations", MAX_SITUATIONS), ("counters", MAX_COUNTERS)):
            if len(getattr(self, key)) > most:
                raise TooLargeError(f"has more than the limit of {most}. Leave some out.", key=key)
        check_known(self.start, self.situations, "a situation", "start", "add it")
        for name in self.counters:
            if Player.spelling(name) in Player.model_fields:
                raise InputError(
                    "is a key of each side already. Choose another name.", key=f"counters.{name}"
                )
        for key, player, other in (("a", self.a, self.b), ("b", self.b, self.a)):
            self._check_player(key, player, other)
        for name, situation in self.situations.items():
            for role in ROLES:
                for counter in (counter for move in getattr(situation, role) for counter in move.needs):
                    check_known(
                        counter, self.counters, "a counter", f"situations.{name}.{role}", _ADD_COUNTER
                    )
            for move, row in situation.outcomes.items():
                for reply, draw in row.items():
                    pair = f"situations.{name}.outcomes.{move}.{reply}"
                    for number, outcome in enumerate(draw, 1):
                        self._check_outcome(f"{pair}.{number}" if len(draw) > 1 else pair, outcome)
        return self

    def _check_player(self, key: str, player: Player, other: Player) -> None:
        if other.hp and not player.hp:
            raise InputError("is missing. Give hit points to both sides, or to neither.", key=f"{key}.hp")
        for name, level in player.counters.items():
            known = [*Player.model_fields, *self.counters]
            check_known(name, known, "a key or a counter", f"{key}.{name}", _ADD_COUNTER)
            if level > (most := self.counters[name].max):
                raise InputError(f"is {level}, above its maximum of {most}. Lower it.", key=f"{key}.{name}")

    def _check_outcome(self, key: str, outcome: Outcome) -> None:
        if outcome.next:
            check_known(outcome.next, self.situations, "a situation", f"{key}.next", "add it")
        for role in ROLES:
            for name in getattr(outcome, role):
                place = f"{key}.{role}.{name}"
                if name == HP and not self.a.hp:
                    problem = "is missing. Moves change hit points, and nobody has any. Give both sides some."
                    raise InputError(problem, key="a.hp")
                check_known(name, [HP, *self.counters], "hit points or a counter", place, _ADD_COUNTER)


def _game_text(data: Data) -> str:
    """A line for each pair of moves, as a person would write it. tomlkit alone gives three tables."""
    from yomi.core.toml_writing import assignment, key_of

    blocks = [[assignment(key, value) for key, value in data.items() if not isinstance(value, dict)]]
    for key in filter(data.get, ("a", "b", "counters", "rules")):
        blocks.append([f"[{key}]", *(assignment(key_of(name), value) for name, value in data[key].items())])
    for name, situation in data["situations"].items():
        header = f"situations.{key_of(name)}"
        blocks.append(
            [f"[{header}]", *(assignment(role, situation[role]) for role in ("attacker", "defender"))]
        )
        pairs = ((move, *each) for move, row in situation["outcomes"].items() for each in row.items())
        lines = (assignment(f"{key_of(move)}.{key_of(reply)}", draw) for move, reply, draw in pairs)
        blocks.append([f"[{header}.outcomes]", *lines])
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def game_of(table: NormalForm) -> CustomScenario:
    """A game with hit points, from a payoff table of damage.

    A payoff is the damage that its player deals, or below 0 takes. One number in a cell is the row's.
    """
    outcomes: Data = {move: {} for move in table.actions[0]}
    hardest = 0
    for move, own, others in zip(table.actions[0], table.a, table.b, strict=True):
        for reply, a, b in zip(table.actions[1], own, others, strict=True):
            if a.denominator > 1 or b.denominator > 1:
                raise InputError(
                    f"has a fraction for {move} against {reply}, and damage is a whole number. "
                    f"Multiply the table by {_whole_factor(table)}, or round it."
                )
            taken = {"attacker": max(int(b), -int(a), 0), "defender": max(int(a), -int(b), 0)}
            outcomes[move][reply] = {role: {HP: -damage} for role, damage in taken.items() if damage}
            hardest = max(hardest, *taken.values())
    if not hardest:
        raise InputError("has no damage in it. Give some pair of moves a payoff other than 0.")
    a_keys, b_keys = ({"name": name, HP: _HARDEST_HITS * hardest} for name in table.players)
    situation = {"attacker": list(table.actions[0]), "defender": list(table.actions[1]), "outcomes": outcomes}
    named = {"title": table.title} if table.title.strip() else {}
    return CustomScenario.read(
        {
            "system": CustomScenario.SYSTEM,
            **named,
            "a": a_keys,
            "b": b_keys,
            "situations": {"exchange": situation},
        }
    )


def _whole_factor(table: NormalForm) -> int:
    return math.lcm(*(cell.denominator for row in (*table.a, *table.b) for cell in row))
