"""A party that is saved once, and keeps its wounds until it rests."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

from trainer.stored import Stored
from yomi.app.encounter.world import Member
from yomi.core.fields import MAX_NAME
from yomi.errors import InputError, YomiError
from yomi.scenario.library import slug
from yomi.storage.saves import Store


class Party(Stored):
    format: Literal[1] = 1
    name: str
    members: tuple[Member, ...]
    encounter: str | None = None
    """The id of the last that it entered. No earlier one changes its wounds."""

    @property
    def about(self) -> str:
        return ", ".join(f"{each.name} {each.hp}/{each.most} hp" for each in self.members)


PARTIES = Store("party", "parties", Party, "Save the party first.")


def filed(name: str) -> str:
    """The name of its file, which is ASCII."""
    if not (plain := slug(name)):
        raise InputError("needs a letter or a digit, like: The Regulars.", key="name")
    return (plain if plain.isascii() else plain.encode("punycode").decode().lower().strip("-"))[:60]


def read_party(name: str) -> Party:
    return PARTIES.read(filed(name))


def parties() -> list[Party]:
    """Those that can be read."""
    found = []
    for name in PARTIES.names():
        with suppress(YomiError):
            found.append(PARTIES.read(name))
    return found


def save_party(name: str, members: Iterable[Member], encounter: str | None = None) -> Party:
    """It takes the place of any party of that name, unless that one is damaged or newer."""
    kept = tuple(Member(name=m.name, foe=False, keys=m.keys, hp=m.hp, shot=m.shot) for m in members)
    if not kept:
        raise InputError("There is nobody in the party to save. Add somebody first.")
    party = Party(
        name=" ".join(name.encode(errors="replace").decode().split())[:MAX_NAME],
        members=kept,
        encounter=encounter,
    )
    with PARTIES.locked():
        if filed(name) in PARTIES.names():
            read_party(name)
        PARTIES.write(filed(name), party)
    return party


def rest_party(name: str) -> None:
    with PARTIES.locked():
        party = read_party(name)
        rested = tuple(each.but(hp=each.most) for each in party.members)
        PARTIES.write(filed(name), Party(name=party.name, members=rested))


def keep_wounds(name: str, encounter: str, members: Iterable[Member], *, entering: bool = False) -> None:
    """Only hit points outlast an encounter: a rage or a chair does not."""
    hp = {each.name: each.hp for each in members if not each.foe}
    with PARTIES.locked():
        party = read_party(name)
        if entering or party.encounter == encounter:
            hurt = tuple(each.but(hp=min(hp.get(each.name, each.hp), each.most)) for each in party.members)
            if (changed := Party(name=party.name, members=hurt, encounter=encounter)) != party:
                PARTIES.write(filed(name), changed)
