"""What a scene's file holds besides a duel's keys: bystanders, and what each side is after."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from yomi.core.fields import Flag, one_of, read_word, shown, whole
from yomi.core.section import Section
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.scenario import MAX_SEQUENCES, Fighter, Rulings

_GOALS = ("defeat", "capture", "rescue")


class Aim(NamedTuple):
    goal: str = "defeat"
    whom: str = ""
    """A name, or that of a group. Empty for all of the other side."""

    def __str__(self) -> str:
        return f"{self.goal} {self.whom}".strip()

    def names(self, name: str) -> bool:
        kind, _, number = name.casefold().rpartition(" ")
        return self.whom.casefold() in (name.casefold(), kind if number.isdecimal() else None)


def _read_aim(value: object) -> Aim:
    if isinstance(value, Aim):
        return value
    goal, _, whom = " ".join(str(value).split()).partition(" ")
    aim = Aim(read_word(goal, _GOALS), whom)
    if bool(whom) != (aim.goal == "rescue") and aim.goal != "capture":
        raise InputError(f'is {shown(value)}. Write "defeat", "capture", "capture NAME" or "rescue NAME".')
    return aim


_Aim = Annotated[Aim, PlainValidator(_read_aim), PlainSerializer(str)]


class Person(Fighter):
    bystander: Flag = False

    @model_validator(mode="after")
    def _check_for_scene(self) -> Self:
        if self.partner:
            raise InputError("has no place in a scene. List them as a fighter of their own.", key="partner")
        if self.holding:
            raise InputError('needs to say whom, in a table: holding = "Clerk".', key="holding")
        if self.unconscious:
            raise InputError(
                "is true, and a scene begins with everybody awake. Remove it.", key="unconscious"
            )
        return self


class SceneRulings(Section):
    ALIASES: ClassVar[Mapping[str, str]] = {**Rulings.ALIASES, "party_aim": "aim", "foe_aim": "foes_aim"}
    FOREIGN: ClassVar[Mapping[str, str]] = {
        **Rulings.FOREIGN,
        **dict.fromkeys(("style", "until"), "is for brawls, and this is a Feng Shui scene. Leave it out."),
        "secret": "is for a duel. In a scene the target hears the action first. Remove it.",
    }

    aim: _Aim = Aim()
    foes_aim: _Aim = Aim()
    sequences: Annotated[int, whole(1, MAX_SEQUENCES)] | None = None
    strangle: Flag = False
    hostage: Annotated[str, one_of("band", "always")] = "band"
    hostage_parry: Flag = True

    def of(self, *, foe: bool) -> Aim:
        return self.foes_aim if foe else self.aim

    def for_duel(self, *, capture: bool = False) -> Rulings:
        shared = self.model_dump(include={"strangle", "hostage", "hostage_parry"})
        return Rulings.read(shared | {"aim": "capture" if capture else "defeat", "sequences": 1})


class Setting(Section):
    FOREIGN: ClassVar[Mapping[str, str]] = {
        "terrain": "is for brawls. A Feng Shui scene has no map. Leave it out."
    }

    rules: SceneRulings = Field(default_factory=SceneRulings)
