"""A saved party. It has one set of wounds, to which every encounter that it is in adds its own."""

import hashlib
import secrets
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from trainer.stored import Stored
from yomi.core.fields import MAX_NAME
from yomi.core.text import closest
from yomi.errors import InputError, TakenError, YomiError
from yomi.play.encounter.record import Member
from yomi.scenario.library import slug
from yomi.storage.saves import MissingError, Store

USUAL_NAME = "The party"

Changes = Mapping[str, int]
"""What an encounter's steps have added to each fighter's hit points in all, by their name there."""


class Part(Stored):
    """A member's part in one encounter."""

    name: str
    """As that encounter knows them."""
    counted: int
    """How much of its `Changes` is in their hit points already."""
    gap: int = 0
    """What they have there beyond the party's, if the two had drifted apart in format 1."""


class Party(Stored):
    format: Literal[1, 2] = 2
    name: str
    members: tuple[Member, ...]
    """Each has an `id`."""
    encounters: dict[str, dict[str, Part]] = Field(default_factory=dict)
    """By the encounter's id, and then the member's."""

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: object) -> object:
        """It knew its members by name, and followed only its latest encounter."""
        if not (isinstance(data, dict) and data.get("format") == 1 and isinstance(data.get("members"), list)):
            return data
        members = [
            each | {"id": each.get("name")} if isinstance(each, dict) else each for each in data["members"]
        ]
        return {key: value for key, value in data.items() if key != "encounter"} | {
            "format": 2,
            "members": members,
        }

    @model_validator(mode="after")
    def _check(self) -> Self:
        if any(each.id is None or each.hp > each.most for each in self.members):
            raise ValueError("a member is not whole")
        return self

    @property
    def about(self) -> str:
        return ", ".join(f"{each.name} {each.summary}" for each in self.members)

    def member(self, identity: str | None) -> Member | None:
        return next((each for each in self.members if each.id == identity), None)

    def copied_as(self, name: str) -> Self:
        """Its members are other people than this one's, though the same in every such copy."""

        def other(identity: str | None) -> str:
            return hashlib.sha256(f"{name}/{identity}".encode()).hexdigest()[:12]

        members = tuple(each.but(id=other(each.id)) for each in self.members)
        encounters = {
            key: {other(who): part for who, part in parts.items()} for key, parts in self.encounters.items()
        }
        return self.model_copy(update={"name": name, "members": members, "encounters": encounters})

    def entering(self, encounter: str, parts: Mapping[str, Part]) -> Self:
        """With these members in that encounter too. The part of one who is there already stays."""
        joined = {**parts, **self.encounters.get(encounter, {})}
        return self.model_copy(update={"encounters": self.encounters | {encounter: joined}})

    def after(self, encounter: str, changes: Changes) -> Self:
        """With what has not been counted yet of `changes`. One whose joining was undone has left it."""
        parts = {key: part for key, part in self.encounters[encounter].items() if part.name in changes}
        members = []
        for each in self.members:
            if part := parts.get(each.id or ""):
                each = each.hurt_by(each.wounds + part.counted - changes[part.name])
                parts[each.id or ""] = part.model_copy(update={"counted": changes[part.name]})
            members.append(each)
        return self.model_copy(
            update={"members": tuple(members), "encounters": self.encounters | {encounter: parts}}
        )

    def wounds(self, encounter: str) -> dict[str, int]:
        """Those that its members should have in that encounter, by their names there."""
        parts = self.encounters[encounter]
        return {
            part.name: each.wounds - part.gap for each in self.members if (part := parts.get(each.id or ""))
        }


PARTIES = Store("party", "parties", Party, "Save the party first.")
_found_in: dict[tuple[Path, str], str] = {}
"""The file that each party was last found in. A live encounter looks for its party at every poll."""


def parties(system: str | None = None) -> dict[str, Party]:
    """Those that can be read, of one rule set or of all, by the names of their files."""
    found = {}
    for file in PARTIES.names():
        with suppress(YomiError):
            found[file] = PARTIES.read(file)
    return {
        file: each for file, each in found.items() if all(system in (None, m.system) for m in each.members)
    }


def read_party(name: str) -> Party:
    return _find(name)[1]


def change_party(name: str, change: Callable[[Party], Party]) -> Party:
    with PARTIES.locked():
        file, party = _find(name)
        if (changed := change(party)) != party:
            PARTIES.write(file, changed)
    return changed


def rest_party(name: str) -> None:
    change_party(
        name, lambda party: party.model_copy(update={"members": tuple(m.hurt_by(0) for m in party.members)})
    )


def delete_party(name: str) -> None:
    PARTIES.delete(_find(name)[0])


def found_party(name: str, members: Sequence[Member], *, replace: bool = False) -> Party:
    """A new party, whose members are new too. With no name, it gets one that is free.

    Unless `replace` allows it, `TakenError` is raised rather than lose a party of that name.
    """
    if not members:
        raise InputError("There is nobody in the party to save. Add somebody first.")
    with PARTIES.locked():
        name = " ".join(name.encode(errors="replace").decode().split())[:MAX_NAME] or _free_name()
        try:
            file, old = _find(name)
        except MissingError:
            file = free_file(name, PARTIES.names())
        else:
            if not replace:
                raise TakenError(f"There is already a party called {old.name}: {old.about}.")
        PARTIES.write(file, party := Party(name=name, members=tuple(map(recruited, members))))
    return party


def recruited(fighter: Member, identity: str | None = None) -> Member:
    """As a party keeps them, with a new identity unless they have one."""
    kept = {key: getattr(fighter, key) for key in ("name", "system", "hp", "shot")}
    return Member(foe=False, id=identity or secrets.token_hex(6), keys=fighter.keys | fighter.stowed, **kept)


def with_saved_wounds(fighter: Member, party: Party | None) -> Member:
    """One who is not of that party keeps their own, and is nobody's member."""
    saved = party.member(fighter.id) if party else None
    return fighter.hurt_by(saved.wounds) if saved else fighter.but(id=None)


def party_of(fighters: Iterable[Member]) -> Party | None:
    """The saved party of the first of them who is in one."""
    identities = [each.id for each in fighters if each.id]
    saved = parties().values() if identities else ()
    return next((party for identity in identities for party in saved if party.member(identity)), None)


def free_file(name: str, taken: Container[str]) -> str:
    stem = _file_name(name)
    return next(each for n in count(1) if (each := stem if n == 1 else f"{stem[:50]}-{n}") not in taken)


def _find(name: str) -> tuple[str, Party]:
    """By the name that it holds: the name of its file may stand for others too."""
    usual, folder = _file_name(name), PARTIES.folder
    for file in dict.fromkeys((_found_in.get((folder, slug(name)), usual), usual)):
        with suppress(YomiError):
            if slug((party := PARTIES.read(file)).name) == slug(name):
                return file, party
    saved = parties()
    for file, party in saved.items():
        if slug(party.name) == slug(name):
            _found_in[folder, slug(name)] = file
            return file, party
    if usual in PARTIES.names() and usual not in saved:
        PARTIES.read(usual)  # It says what is wrong with it.
    guess = closest(name, [each.name for each in saved.values()])
    mend = f"Did you mean {guess}?" if guess else PARTIES.mend
    raise MissingError(f"There is no saved party {name[:80]!r}. {mend}")


def _file_name(name: str) -> str:
    """In ASCII."""
    if not (plain := slug(name)):
        raise InputError("needs a letter or a digit, like: The Regulars.", key="name")
    return (plain if plain.isascii() else plain.encode("punycode").decode().lower().strip("-"))[:60]


def _free_name() -> str:
    taken = {slug(each.name) for each in parties().values()} | set(PARTIES.names())
    names = (USUAL_NAME if number == 1 else f"{USUAL_NAME} {number}" for number in count(1))
    return next(each for each in names if slug(each) not in taken)
