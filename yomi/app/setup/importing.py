"""Fighters out of pasted text or an opened file, ready to go into a draft."""

import re
from dataclasses import dataclass

from trainer.wording import capital
from yomi.app.setup.layout import layout
from yomi.core.section import Data
from yomi.errors import InputError
from yomi.importers import ImportedFighter, import_fighters
from yomi.importers.creature.hints import SET
from yomi.importers.fighters import DOUBT
from yomi.importers.saving import as_narrated

_SETTING = re.compile(rf"{re.escape(SET)}([a-z_]+)=(\w+)")


@dataclass(frozen=True)
class Found:
    fighter: Data
    summary: str
    assumed: list[str]
    doubts: list[str]


@dataclass(frozen=True)
class Reading:
    fighters: list[Found]
    guessed: list[Found]
    """The same fighters with what may be guessed, if anything may."""
    guess_words: str
    unread: list[str]


def fighters_in(given: str | bytes, system: str, source: str = "") -> Reading:
    plain = import_fighters(given, source)
    if not plain.fighters:
        raise InputError(f"could not be read. {plain.unread[0]}", source)
    keys = {key for each in plain.fighters for key in each.guessable}
    guessed = import_fighters(given, source, guess=True).fighters if keys else ()
    offers = ["count Multiattack"] * ("blows" in keys) + ["guess missing scores"] * bool(keys - {"blows"})
    labels = {field.key: field.label for group in layout(system).fighter for field in group.fields}
    return Reading(
        [_found(each, labels) for each in plain.fighters],
        [_found(each, labels) for each in guessed],
        capital(", and ".join(offers)),
        list(map(str, plain.unread)),
    )


def _found(read: ImportedFighter, labels: dict[str, str]) -> Found:
    def in_the_form(setting: re.Match[str]) -> str:
        label = labels.get(setting[1], setting[1])
        return f"tick “{label}”" if setting[2] == "true" else f"set “{label}” to {setting[2]}"

    notes = [_SETTING.sub(in_the_form, note) for note in read.assumed]
    return Found(
        as_narrated(read.fighter).data(),
        read.summary(),
        [note for note in notes if not note.startswith(DOUBT)],
        [note for note in notes if note.startswith(DOUBT)],
    )
