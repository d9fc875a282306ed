"""What a Fisticuffs scenario file holds: two Feng Shui fighters, and the rulings."""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Annotated, ClassVar, Final, Literal, Self

from pydantic import BeforeValidator, Field, ModelWrapValidatorHandler, field_validator, model_validator

from trainer.wording import counted, listed
from yomi.core.fields import Flag, Name, one_of, read_flag, read_whole, several, shown, whole
from yomi.core.protocol import Scenario
from yomi.core.section import Section, misplaced
from yomi.errors import InputError
from yomi.rulesets.fisticuffs import sheet

MAX_STAT = 50
MAX_SHOT = 60
MAX_WOUNDS = 200
MAX_LIST = 20

_BRAWL_KEY = "is a brawl key, and this is a Fisticuffs scenario."

Stat = Annotated[int, whole(0, MAX_STAT)]
Bonus = Annotated[int, whole(-MAX_STAT, MAX_STAT)]

_ATTACK_ALIASES = {"action_value": "av", "dmg": "damage"}
_USUAL_IMPAIRED_AT = (25, 30)
_USUAL_OUT_AT = 35
_USUAL_COVER = 3

MAX_SEQUENCES = 20
ENOUGH: Final = "enough"
"""In place of a number of sequences: the fewest in which the duel is nearly always decided."""

_BRAWL_RULINGS = ("on_break_up", "equal_stats", "modifiers", "min_throw", "fall", "climber_wins_ties")
_BRAWL_TERRAIN = ("terrain", "map", "square", "landing", "slam")


class Fu(Section):
    """What Fu powers add to Martial Arts attacks."""

    ALIASES: ClassVar[Mapping[str, str]] = _ATTACK_ALIASES

    av: Bonus = 0
    damage: Bonus = 0


class Special(Section):
    """An attack that is not Martial Arts: sorcery, a gun, a creature power."""

    ALIASES: ClassVar[Mapping[str, str]] = _ATTACK_ALIASES

    name: Name = "special"
    av: Stat
    damage: Stat | None = None
    ranged: Flag = False
    escapes: Flag = False


class Weapon(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {"dmg": "damage"}
    AFTER_NAME: ClassVar[str] = "damage"

    name: Name | None = None
    damage: Stat

    @model_validator(mode="before")
    @classmethod
    def _damage_alone(cls, data: object) -> object:
        return {"damage": data} if isinstance(data, int) else data


class Partner(Section):
    """A helper who acts on fixed shots and cannot be attacked."""

    ALIASES: ClassVar[Mapping[str, str]] = {**_ATTACK_ALIASES, "shot": "shots"}

    name: Name | None = None
    av: Stat
    damage: Stat
    ranged: Flag = False
    shots: Annotated[tuple[Annotated[int, whole(1, MAX_SHOT)], ...], several]

    @field_validator("shots")
    @classmethod
    def _in_order(cls, shots: tuple[int, ...]) -> tuple[int, ...]:
        if not 1 <= len(shots) <= MAX_LIST:
            raise InputError(f"lists {len(shots)} shots. List from 1 to {MAX_LIST}, like [8, 5, 2].")
        return tuple(sorted(shots, reverse=True))

    def summary(self) -> str:
        kind = "ranged" if self.ranged else "melee"
        shots = f"{'shots' if len(self.shots) > 1 else 'shot'} {listed(map(str, self.shots))}"
        return f"AV {self.av}, damage {self.damage}, {kind}, on {shots}"


class Fighter(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {
        "ma": "martial_arts",
        "martialarts": "martial_arts",
        "str": "strength",
        "con": "constitution",
        "tgh": "toughness",
        "spd": "speed",
        "dmg": "damage",
        "shots": "shot",
        "wound_points": "wounds",
        "bod": "body",
        "ref": "reflexes",
    }
    FOREIGN: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("hp", "max_hp", "hit_points"), f"{_BRAWL_KEY} Use `wounds` and `out_at`."),
        **dict.fromkeys(("dex", "dexterity"), f"{_BRAWL_KEY} Use `dodge` and `speed`."),
        "punch": f"{_BRAWL_KEY} Use `damage` or `weapon`.",
        **dict.fromkeys(("chi", "mind", "move", "agility", "fortune"), "plays no part here. Remove it."),
        **dict.fromkeys(("size", "disarmed", "item", "height", "hit", "throw"), f"{_BRAWL_KEY} Remove it."),
        "held": "is not a key here. Give the other fighter holding = true.",
    }

    name: Name | None = None
    martial_arts: Stat
    dodge: Stat | None = None
    highest_av: Annotated[int, whole(1, MAX_STAT)] | None = None
    strength: Stat
    constitution: Stat
    toughness: Stat
    speed: Stat
    shot: Annotated[int, whole(0, MAX_SHOT)] | None = None
    wounds: Annotated[int, whole(0, MAX_WOUNDS)] = 0
    daze: Stat = 0
    damage: Stat | None = None
    mook: Flag = False
    impaired_at: Annotated[tuple[Annotated[int, whole(0, 1_000)], ...], several] = _USUAL_IMPAIRED_AT
    out_at: Annotated[int, whole(1, MAX_WOUNDS)] = _USUAL_OUT_AT
    holding: Flag = False
    unconscious: Flag = False
    cover: Stat = _USUAL_COVER
    fu: Fu = Field(default_factory=Fu)
    special: Special | None = None
    partner: Partner | None = None
    # A sheet's own words. Reading turns them into the keys above.
    guns: Stat | None = None
    sorcery: Stat | None = None
    creature_powers: Stat | None = None
    weapon: Weapon | None = None
    body: Stat | None = None
    reflexes: Stat | None = None

    @classmethod
    def missing(cls, given: Container[str]) -> list[str]:
        implied = sheet.implied({key: True for key in cls.annotations() if key in given})
        return [key for key in super().missing(given) if key not in implied]

    @model_validator(mode="wrap")
    @classmethod
    def _from_sheet(cls, data: object, check: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(data, Mapping):
            return check(data)
        with suppress(InputError):  # `check` says what is wrong with a flag.
            flags = {key: read_flag(data[key]) for key in ("mook", "bystander") if key in data}
            data = sheet.implied({**data, **flags}) | dict(data)
        given = (fighter := check(data)).data()
        return fighter if (keys := sheet.in_rule_keys(given)) == given else check(keys)

    @property
    def _best_skill(self) -> int:
        return max(self.martial_arts, self.special.av if self.special else 0)

    @property
    def dodge_av(self) -> int:
        """`dodge`, or its default."""
        return self._best_skill if self.dodge is None else self.dodge

    @property
    def faints_at(self) -> int:
        """`highest_av`, or its default: the Impairment that knocks this fighter out."""
        return self._best_skill if self.highest_av is None else self.highest_av

    @property
    def first_shot(self) -> int:
        """`shot`, or its default."""
        return self.speed + 3 if self.shot is None else self.shot

    def damage_or_default(self, damage: int | None) -> int:
        return self.strength + 1 if damage is None else damage

    def summary(self) -> str:
        """Everything but the name, on one line."""
        parts = [
            "mook" if self.mook else "",
            f"Martial Arts {self.martial_arts}",
            f"dodge {self.dodge_av}" if self.dodge_av != self.martial_arts else "",
            f"highest AV {self.faints_at}" if self.faints_at != self._best_skill else "",
            f"Str {self.strength} Con {self.constitution} Tgh {self.toughness} Spd {self.speed}",
            f"damage {self.damage_or_default(self.damage)}",
            f"Fu {self.fu.av:+} AV {self.fu.damage:+} damage" if self.fu.av or self.fu.damage else "",
            self._special_summary(self.special) if self.special else "",
            f"impaired at {listed(map(str, self.impaired_at)) or 'no wounds'}"
            if self.impaired_at != _USUAL_IMPAIRED_AT
            else "",
            f"out at {self.out_at}" if self.out_at != _USUAL_OUT_AT else "",
            f"cover {self.cover}" if self.cover != _USUAL_COVER else "",
            f"shot {self.first_shot}",
            counted(self.wounds, "wound") if self.wounds else "",
            f"daze {self.daze}" if self.daze else "",
            "holding" if self.holding else "",
            "unconscious" if self.unconscious else "",
            f"with {self.partner.name or 'a partner'} ({self.partner.summary()})" if self.partner else "",
        ]
        return ", ".join(filter(None, parts))

    def _special_summary(self, special: Special) -> str:
        traits = [f"AV {special.av}", f"damage {self.damage_or_default(special.damage)}"]
        if special.ranged:
            traits.append("ranged")
        if special.escapes:
            traits.append("escapes")
        return f"{special.name} ({', '.join(traits)})"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.wounds >= self.out_at:
            raise InputError(
                f"is {self.wounds}, so this fighter is already out (out_at is {self.out_at}). "
                "Lower it or raise out_at.",
                key="wounds",
            )
        if len(self.impaired_at) > MAX_LIST:
            raise InputError(f"has more than {MAX_LIST} thresholds. Shorten it.", key="impaired_at")
        if self.unconscious and self.holding:
            raise InputError("is true, but an unconscious fighter holds nobody. Remove one.", key="holding")
        return self


def _read_sequences(value: object) -> int | str:
    if isinstance(value, str) and value.strip().casefold() == ENOUGH:
        return ENOUGH
    try:
        return read_whole(value, 1, MAX_SEQUENCES)
    except InputError:
        wanted = f'a whole number from 1 to {MAX_SEQUENCES}, or "{ENOUGH}"'
        raise InputError(f"is {shown(value)}. Write {wanted}.") from None


class Rulings(Section):
    """The `[rules]` table: what the duel is for, and answers to questions the house rules leave open."""

    ALIASES: ClassVar[Mapping[str, str]] = {"sequence": "sequences"}
    FOREIGN: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("rounds", "break_up"), f"{_BRAWL_KEY} Use rules.sequences."),
        **dict.fromkeys((*_BRAWL_RULINGS, *_BRAWL_TERRAIN), f"{_BRAWL_KEY} Remove it."),
    }

    aim: Annotated[str, one_of("defeat", "capture")] = "defeat"
    sequences: Annotated[int | Literal["enough"], BeforeValidator(_read_sequences)] = 1
    secret: Flag = False
    strangle: Flag = False
    hostage: Annotated[str, one_of("band", "always")] = "band"
    hostage_parry: Flag = True

    @property
    def most_sequences(self) -> int:
        return self.sequences if isinstance(self.sequences, int) else MAX_SEQUENCES


class DuelScenario(Scenario):
    SYSTEM: ClassVar[str] = "fisticuffs"
    FOREIGN: ClassVar[Mapping[str, str]] = {**Rulings.FOREIGN, **misplaced(Fighter, rules=Rulings)}

    system: str = "fisticuffs"
    a: Fighter
    b: Fighter
    rules: Rulings = Field(default_factory=Rulings)

    @property
    def fighters(self) -> tuple[Fighter, Fighter]:
        return self.a, self.b

    @property
    def score_is_chance(self) -> bool:
        return self.rules.aim == "capture"

    @property
    def score_meaning(self) -> str:
        a, b = self.names
        if self.score_is_chance:
            return f"{a}'s score is also the chance of taking {b} alive."
        return "1 is a win and 0 a loss; if time runs out, wounds decide. It is not a chance of winning."

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.a.holding and self.b.holding:
            raise InputError(
                "is true, and so is a.holding. Only one fighter can hold the other; remove one.",
                key="b.holding",
            )
        if not any(fighter.first_shot or fighter.partner for fighter in self.fighters):
            raise InputError(
                "is 0, and so is b.shot, so nobody has a shot left to act on. Raise one.", key="a.shot"
            )
        return self
