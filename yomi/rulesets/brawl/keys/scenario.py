"""A brawl's scenario file."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from yomi.core.dice import Dice
from yomi.core.fields import Chance, Damage, Flag, one_of, whole
from yomi.core.protocol import Scenario
from yomi.core.section import Section, misplaced
from yomi.errors import InputError
from yomi.rulesets.brawl.keys.fighter import DUEL_KEY, TIE_KEYS, Fighter, Unknown
from yomi.rulesets.brawl.keys.terrain import MAX_SIDE, Terrain

MAX_ROUNDS = 1_000
USUAL_BREAK_UP = 0.05
LEAST_BREAK_UP = 0.001
"""A brawl with no break-up is solved with this one, so that it has a value even if nobody can end it."""

_LIVELY = {"until": "half", "break_up": 0.0, "climber_wins_ties": True, "small_wins_grabs": True}
_FISTS = ((1, 3), (1, 6), (2, 6), (3, 6), (4, 6))
"""By size rank."""
_OSR_STEPS = (13, 16, 18)
_UNTIL_ALIASES = {
    **dict.fromkeys(("knockout", "knock out", "ko"), "knock-out"),
    **dict.fromkeys(("first-blood", "first_blood"), "first blood"),
    "bloodied": "half",
}


class Rulings(Section):
    """The `[rules]` table: answers to questions that the house rules leave open."""

    ALIASES: ClassVar[Mapping[str, str]] = {"breakup": "break_up", "on_breakup": "on_break_up"}
    FOREIGN: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("landing", "slam", "square", "map"), "belongs under [terrain]. Move it there."),
        **dict.fromkeys(("aim", "sequences", "secret", "strangle", "hostage"), DUEL_KEY),
    }

    style: Annotated[str, one_of("classic", "lively")] = "classic"
    until: Annotated[str, one_of("knock-out", "half", "first blood", **_UNTIL_ALIASES)] = "knock-out"
    break_up: Chance | None = None
    rounds: Annotated[int, whole(1, MAX_ROUNDS)] | None = None
    on_break_up: Annotated[str, one_of("health", "draw", "a", "b")] = "health"
    equal_stats: Annotated[str, one_of("coin", "nothing")] = "coin"
    modifiers: Annotated[str, one_of("d20", "osr")] = "d20"
    min_throw: Annotated[int, whole(0, MAX_SIDE)] = 0
    fall: Damage = Dice()
    climber_wins_ties: Flag = False
    small_wins_grabs: Flag = False

    @property
    def in_force(self) -> Self:
        """With the style's defaults filled in."""
        return self.defaulting(_LIVELY) if self.style == "lively" else self

    @property
    def break_up_chance(self) -> float:
        """The chance that is rolled for after each exchange: `break_up`, or its default."""
        if (given := self.in_force.break_up) is not None:
            return given
        return 0.0 if self.rounds else USUAL_BREAK_UP

    @property
    def to_a_finish(self) -> bool:
        """Whether neither time nor a break-up can end the brawl."""
        return not (self.rounds or self.break_up_chance)

    def modifier(self, score: int) -> int:
        return sum(score >= step for step in _OSR_STEPS) if self.modifiers == "osr" else (score - 10) // 2

    def fitted(self, fighter: Fighter) -> Fighter:
        """`fighter` with the style's defaults filled in, and `gives_up_at` in hit points."""
        if self.style == "lively":
            fist = Dice((_FISTS[fighter.rank],), max(self.modifier(fighter.strength), 0))
            trick = Dice(((1, 3),), max(self.modifier(fighter.dexterity), 0))
            fighter = fighter.defaulting({"punch": fist, "wrench": fist, "trick": trick})
        return fighter.model_copy(
            update={"punch": fighter.punch, "gives_up_at": fighter.limit(self.in_force.until)}
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.rounds and 0 < self.break_up_chance < LEAST_BREAK_UP:
            raise InputError(
                f"is {self.break_up:g}, too rare to solve for. "
                f"Make it at least {LEAST_BREAK_UP}, or 0 for a fight to a finish, or set rules.rounds.",
                key="break_up",
            )
        return self


class BrawlScenario(Scenario):
    SYSTEM: ClassVar[str] = "brawl"
    OWN_TURNS: ClassVar[bool] = False
    """Whether allies, and whoever declines a challenge, act on turns of their own and not in an exchange."""
    BUDGET: ClassVar[int | None] = None
    """The most positions to solve unless asked for an exact answer, if that is less than usual."""
    FOREIGN: ClassVar[Mapping[str, str]] = misplaced(Fighter, terrain=Terrain, rules=Rulings)

    a: Fighter
    b: Fighter
    terrain: Terrain = Field(default_factory=Terrain)
    rules: Rulings = Field(default_factory=Rulings)

    @property
    def fighters(self) -> tuple[Fighter, Fighter]:
        """As they fight: see `Rulings.fitted`."""
        return self.rules.fitted(self.a), self.rules.fitted(self.b)

    @property
    def score_is_chance(self) -> bool:
        """Nobody can leave, and nobody can stall, since every win hurts."""
        return (
            self.rules.to_a_finish
            and not self.terrain.has("exit")
            and all(f.trick and f.wrench for f in self.fighters)
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.a.item and self.b.item:
            raise InputError("is a second item, and a brawl is over one at most. Remove one.", key="b.item")
        if self.a.tie_chances and self.b.tie_chances:
            key = "hidden" if self.b.hidden else TIE_KEYS[min(self.b.tie_chances)]
            raise InputError("hides a second fighter, and only one can be hidden. Show one.", key=f"b.{key}")
        for key, own, other in (("a", self.a, self.b), ("b", self.b, self.a)):
            _check_certainties(key, own, other)
            greatest = max(other.rank - own.rank, 0)
            if own.height and other.formless:
                raise InputError(
                    f"is {own.height}, but the other fighter is formless, with nothing to climb. Remove it.",
                    key=f"{key}.height",
                )
            if own.height > greatest:
                raise InputError(
                    f"is {own.height}, but a {own.size} fighter can climb a {other.size} one "
                    f"to height {greatest} at most. Lower it, or make the other fighter's size bigger.",
                    key=f"{key}.height",
                )
            if other.ac is None and any(ally.attack is not None for ally in own.allies):
                raise InputError(
                    f"is missing, and an ally of {key} has an `attack` bonus to roll against it. "
                    "Add it, or give that ally a `hit` chance instead.",
                    key=f"{'b' if key == 'a' else 'a'}.ac",
                )
        return self


def _check_certainties(key: str, own: Fighter, other: Fighter) -> None:
    for tie, chance in own.tie_chances.items():
        mine, theirs = own.stats[tie], other.stats[tie]
        fits = mine > theirs if chance else mine < theirs
        if chance in (0, 1) and not fits and not isinstance(mine, Unknown):
            raise InputError(
                f"is {chance:g}, but the scores are {mine} against {theirs}. "
                "Leave it out, or give a chance between 0 and 1.",
                key=f"{key}.hidden.{TIE_KEYS[tie]}",
            )
