"""A custom game's file."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from pydantic import ConfigDict, Field, model_validator

from yomi.core.fields import Chance, Name, NameOrNone, one_of, read_whole, whole
from yomi.core.protocol import Scenario
from yomi.core.section import Data, Section, misplaced
from yomi.errors import InputError, TooLargeError, blaming
from yomi.rulesets.custom.keys.outcome import HP, MAX_AMOUNT, Outcome
from yomi.rulesets.custom.keys.situation import ROLES, Situation, check_known, named

MAX_SITUATIONS = 300
MAX_COUNTERS = 24
_ADD_COUNTER = "add it under [counters]"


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
        from yomi.rulesets.custom.keys.writing import game_text

        return game_text(self.data())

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
