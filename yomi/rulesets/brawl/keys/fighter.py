"""A brawler, as a scenario file describes one."""

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from yomi.core.dice import Dice
from yomi.core.fields import (
    Chance,
    Damage,
    Flag,
    Metres,
    Name,
    one_of,
    read_chance,
    read_flag,
    read_whole,
    shown,
    whole,
)
from yomi.core.section import Section
from yomi.errors import InputError

MAX_HP = 5_000
MAX_ALLIES = 6
SIZE_RANKS = {
    "tiny": 0, "small": 0, "medium": 0, "large": 1, "giant": 1, "huge": 2, "gargantuan": 3, "colossal": 4,
}  # fmt: skip
DUEL_KEY = 'is a Fisticuffs key. Remove it, or put system = "fisticuffs" on the first line.'

HitPoints = Annotated[int, whole(1, MAX_HP)]
Score = Annotated[int, whole(0, 100)]
AttackBonus = Annotated[int, whole(-20, 50)]

_ATTACK_ALIASES = dict.fromkeys(("attack_bonus", "to_hit", "atk"), "attack")

_SCORE_ALIASES = {"strength": "str", "dexterity": "dex", "constitution": "con"}
TIE_KEYS = ("str", "dex", "con")
"""The scores that settle a tie of punches, of dodges and of grabs."""


class Unknown(int):
    """A score that is written `?`. It settles no tie, and counts as 10 for dice and reach."""

    def __str__(self) -> str:
        return "?"


def _read_tie_score(value: object) -> int:
    return Unknown(10) if str(value).strip() == "?" else read_whole(value, 0, 100)


TieScore = Annotated[
    int,
    PlainValidator(_read_tie_score),
    PlainSerializer(lambda score: str(score) if isinstance(score, Unknown) else score),
]


class Resisting(NamedTuple):
    """How to start and to stop something that is played as `resists`, as orders."""

    verb: str
    stop: str


RESISTING = {
    "rage": Resisting("rage", "calm down"),
    "regeneration": Resisting("regenerate", "stop regenerating"),
}


def chance_to_hit(bonus: int, armour: int) -> float:
    """For a d20 roll against armour class, where 1 always misses and 20 always hits."""
    return min(max(21 + bonus - armour, 1), 19) / 20


def _read_limit(value: object) -> int | str:
    """Hit points, or a share of them such as "25%"."""
    try:
        if isinstance(value, str) and "%" in value:
            return f"{read_chance(value) * 100:g}%"
        return read_whole(value, 0, MAX_HP)
    except InputError:
        raise InputError(
            f'is {shown(value)}. Write hit points from 0 to {MAX_HP}, or a share of max_hp like "25%".'
        ) from None


class Weapon(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {"dmg": "damage"}
    AFTER_NAME: ClassVar[str] = "damage"

    name: Name = "weapon"
    damage: Damage


class Item(Section):
    """What the fight is about: an idol, a purse."""

    AFTER_NAME: ClassVar[str] = "worth"

    name: Name = "item"
    worth: Chance
    dropped: Flag = False


class Ally(Section):
    """A friend outside the brawl, who may attack into it after each exchange."""

    ALIASES: ClassVar[Mapping[str, str]] = {"dmg": "damage", **_ATTACK_ALIASES}

    name: Name | None = None
    attack: AttackBonus | None = None
    hit: Chance | None = None
    damage: Damage

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.hit is None and self.attack is None:
            raise InputError(
                'is missing. Add a bonus like `attack = 5`, or a chance like `hit = "60%"`.', key="attack"
            )
        if self.hit is not None and self.attack is not None:
            raise InputError("is given as well as `attack`. Keep one.", key="hit")
        return self


def _read_allies(value: object) -> object:
    if isinstance(value, Mapping):  # By number, from --set.
        return list(value.values())
    if not isinstance(value, list | tuple):
        raise InputError(
            f'is {shown(value)}. Write a list, like [{{ name = "Pip", attack = 5, damage = "d8+3" }}].'
        )
    return value


def _few(allies: tuple[Ally, ...]) -> tuple[Ally, ...]:
    if len(allies) > MAX_ALLIES:
        raise InputError(f"has {len(allies)} entries, and a side has up to {MAX_ALLIES}. Remove some.")
    return allies


class TieChances(Section):
    """The chance, as the other fighter sees it, that this one wins each tie. One left out is known."""

    ALIASES: ClassVar[Mapping[str, str]] = _SCORE_ALIASES

    strength: Chance | None = Field(None, alias="str")
    dexterity: Chance | None = Field(None, alias="dex")
    constitution: Chance | None = Field(None, alias="con")


def _read_hidden(value: object) -> bool | TieChances:
    if isinstance(value, Mapping):
        return TieChances.read(value)
    try:
        return read_flag(value)
    except InputError:
        raise InputError(
            f"is {shown(value)}. Write true, or chances like {{ str = 0.8, dex = 0.4 }}."
        ) from None


Hidden = Annotated[
    bool | TieChances,
    PlainValidator(_read_hidden),
    PlainSerializer(lambda hidden: hidden.data() if isinstance(hidden, TieChances) else hidden),
]


class Fighter(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {
        **_SCORE_ALIASES,
        "will": "wil",
        "willpower": "wil",
        "hit_points": "hp",
        "hitpoints": "hp",
        "maxhp": "max_hp",
        "hp_max": "max_hp",
        "max_hit_points": "max_hp",
        "armor_class": "ac",
        "armour_class": "ac",
        "give_up_at": "gives_up_at",
        "multiattack": "blows",
        "rage": "resists",
        "raging": "resists",
        "regenerates": "resists",
        "regenerating": "resists",
        "fly": "flies",
        "flying": "flies",
        "incorporeal": "formless",
        "ally": "allies",
        **_ATTACK_ALIASES,
    }
    FOREIGN: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(
            (
                "martial_arts",
                "ma",
                "toughness",
                "tgh",
                "speed",
                "wounds",
                "shot",
                "mook",
                "holding",
                "partner",
            ),
            DUEL_KEY,
        ),
        **dict.fromkeys(
            ("int", "intelligence", "wis", "wisdom", "cha", "charisma", "level"),
            "plays no part in a brawl. Remove it.",
        ),
        "damage": "is not a key here. Give it as `punch`, or as the `damage` of a `weapon`.",
    }
    STAND_INS: ClassVar[Mapping[str, str]] = {"con": "wil"}

    name: Name | None = None
    hp: HitPoints
    max_hp: HitPoints | None = None
    strength: TieScore = Field(alias="str")
    dexterity: TieScore = Field(alias="dex")
    wil: Score | None = None
    constitution: TieScore = Field(alias="con")
    hidden: Hidden = False
    size: Annotated[str, one_of(*SIZE_RANKS, titanic="colossal")] = "medium"
    punch: Damage = Dice(((1, 3),))
    punch_name: Name | None = None
    weapon: Weapon | None = None
    disarmed: Flag = False
    item: Item | None = None
    height: Annotated[int, whole(0, 4)] = 0
    hit: Chance = 0.5
    throw: Metres | None = None
    gives_up_at: Annotated[int | str, PlainValidator(_read_limit)] | None = None
    trick: Damage = Dice()
    wrench: Damage = Dice()
    blows: Annotated[int, whole(1, 4)] = 1
    resists: Flag = False
    may_resist: Annotated[str, one_of(*RESISTING)] | None = None
    """What comes and goes, and is played as `resists` while it lasts."""
    soak: Annotated[int, whole(0, MAX_HP)] = 0
    flies: Flag = False
    formless: Flag = False
    keeps_weapon: Flag = False
    catch: Chance = 0.0
    ac: Annotated[int, whole(0, 50)] | None = None
    attack: AttackBonus | None = None
    allies: Annotated[tuple[Ally, ...], BeforeValidator(_read_allies), AfterValidator(_few)] = ()

    @property
    def full_hp(self) -> int:
        """`max_hp`, which defaults to `hp`."""
        return self.max_hp or self.hp

    @property
    def rank(self) -> int:
        return SIZE_RANKS[self.size]

    @property
    def stats(self) -> tuple[int, int, int]:
        """The stats that settle a tie of punches, of dodges and of grabs."""
        return self.strength, self.dexterity, self.constitution

    @property
    def tie_chances(self) -> dict[int, float]:
        """For each hidden one of `stats`, by its place: their chance to win its tie, as others see it."""
        hidden = self.hidden
        given = (
            (hidden.strength, hidden.dexterity, hidden.constitution)
            if isinstance(hidden, TieChances)
            else (None,) * 3
        )
        return {
            tie: 0.5 if chance is None else chance
            for tie, (score, chance) in enumerate(zip(self.stats, given, strict=True))
            if hidden is True or chance is not None or isinstance(score, Unknown)
        }

    @property
    def holds_fast(self) -> bool:
        """Whether their weapon cannot be knocked away."""
        return self.keeps_weapon or self.formless

    @property
    def safe_at_edge(self) -> float:
        """Their chance not to go into a drop that they step or are thrown towards."""
        return 1.0 if self.flies else self.catch

    @property
    def punch_words(self) -> str:
        return f"punch ({self.punch_name})" if self.punch_name else "punch"

    def limit(self, until: str) -> int:
        """The hit points at which they have lost, which is always below those that they start with."""
        limit = self.gives_up_at
        if limit is None:
            limit = {"knock-out": 0, "half": self.hp // 2, "first blood": self.hp}[until]
        elif isinstance(limit, str):
            limit = math.floor(Decimal(limit.removesuffix("%")) * self.full_hp / 100)
        return min(limit, self.hp - 1)

    def natures(self) -> list[str]:
        """What works less well on them than on others, in a few words each."""
        said = {
            "flies": self.flies,
            "cannot be held": self.formless,
            f"armour takes off {self.soak}": self.soak,
            "takes half damage": self.resists,
        }
        return [words for words, holds in said.items() if holds]

    def summary(self) -> str:
        """Everything but the name, on one line."""
        parts = [
            f"{self.hp}/{self.full_hp} hp" if self.hp < self.full_hp else f"{self.hp} hp",
            f"Str {self.strength} Dex {self.dexterity} Con {self.constitution}",
            "hidden" if self.hidden else "",
            self.size if self.size != "medium" else "",
            f"{self.punch_words} {self.punch}" if "punch" in self.model_fields_set else "",  # Or the style's.
            f"{self.weapon.name} {self.weapon.damage}{' (dropped)' if self.disarmed else ''}"
            if self.weapon
            else "",
            f"{self.item.name} worth {self.item.worth:g}{' (dropped)' if self.item.dropped else ''}"
            if self.item
            else "",
            f"at height {self.height}" if self.height else "",
            f"throws {float(self.throw):g} m" if self.throw is not None else "",
            f"{self.blows} blows" if self.blows > 1 else "",
            f"trick {self.trick}" if self.trick else "",
            f"wrench {self.wrench}" if self.wrench else "",
            *self.natures(),
            f"may {RESISTING[self.may_resist].verb}" if self.may_resist and not self.resists else "",
            "cannot be disarmed" if self.keeps_weapon and self.weapon else "",
            f"catches an edge {self.catch:.0%}" if self.catch and not self.flies else "",
            f"gives up at {self.gives_up_at}" if self.gives_up_at else "",
        ]
        return ", ".join(filter(None, parts))

    @model_validator(mode="wrap")
    @classmethod
    def _wil_for_con(cls, data: object, check: ModelWrapValidatorHandler[Self]) -> Self:
        """The `con` that it stands in for counts as not given, so that it follows a later change of `wil`."""
        if not isinstance(data, Mapping) or data.get("wil") is None or data.get("con") is not None:
            return check(data)
        fighter = check({**data, "con": data["wil"]})
        fighter.model_fields_set.discard("constitution")
        return fighter

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.hp > self.full_hp:
            raise InputError(
                f"is {self.hp}, above max_hp ({self.max_hp}). Lower it or raise max_hp.", key="hp"
            )
        return self
