"""Where the creatures are in a document: a list, a page of results, a database dump or a tracker's backup."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from trainer.wording import listed
from yomi.errors import InputError
from yomi.importers.creature.draft import Candidate, Draft
from yomi.importers.data.beyond import is_beyond, read_beyond
from yomi.importers.data.foundry import is_actor, read_actor
from yomi.importers.data.monster import HIT_DICE, HIT_POINTS, read_monster
from yomi.importers.data.pathfinder import is_pathbuilder, is_pf2e, read_pathbuilder, read_pf2e
from yomi.importers.documents import dig, is_json, load_json, lower_keys, refuse_many_rows, words
from yomi.importers.foreign import BY_HAND, refuse_foreign_record

_LISTS = (
    "results", "monsters", "monster", "creatures", "actors", "fighters", "data.monsters", "data",
    "Combatants",
)  # fmt: skip
_SHEETS = (
    (is_beyond, read_beyond),
    (is_pathbuilder, read_pathbuilder),
    (is_pf2e, read_pf2e),
    (is_actor, read_actor),
)
"""How each program's character sheet is told, and how it is read."""
_WHOLE_DUMP = "Give Creature.json, CreatureAction.json and CreatureTrait.json together."
_TRACKED = re.compile(r"(?:ImprovedInitiative\.)?(?:Creatures|PersistentCharacters|PlayerCharacters)\..")


def entries(documents: list[object], language: str = "") -> Iterator[Candidate]:
    """With a `language`, a file in which nothing is even shaped like a creature is refused as a whole."""
    records = [record for document in documents for record in _listed(document)]
    refuse_many_rows(len(records))
    if len(records) == 1:
        refuse_foreign_record(records[0])
    records = [*map(_unwrapped, _without_dump_rows(records))]
    for number, record in enumerate(records, 1):
        name = words(lower_keys(record, 1), "name", "title", "monster", "creature").strip()
        yield Candidate(name, f"entry {number}", partial(_read, record))
    if language and records and not any(map(_is_known, records)):
        first = records[0] if isinstance(records[0], dict) else {}
        examples = listed(repr(str(key)[:20]) for key in list(first)[:3])
        keys = f", with keys such as {examples}" if first else ""
        raise InputError(f"is {language} of a kind that yomi does not know{keys}. {BY_HAND}")


def _read(record: object) -> Draft:
    refuse_foreign_record(record)
    return next((read for fits, read in _SHEETS if fits(record)), read_monster)(record)


def _is_known(record: object) -> bool:
    marks = (*HIT_POINTS, *HIT_DICE, "strength", "str", "stats", "url", "_copy")
    return any(fits(record) for fits, _ in _SHEETS) or dig(lower_keys(record, 1), *marks) is not None


def _listed(document: object) -> list[object]:
    if not isinstance(document, dict):
        if isinstance(document, list) and len(document) == 1 and isinstance(document[0], dict):
            return _listed(document[0])
        return document if isinstance(document, list) else [document]
    if tracked := [value for key, value in document.items() if _TRACKED.match(str(key))]:
        # Improved Initiative. Its older backups hold each creature as JSON inside a string.
        return [load_json(each)[0] if isinstance(each, str) and is_json(each) else each for each in tracked]
    if dig(lower_keys(document, 1), *HIT_POINTS) is not None:
        return [document]
    for path in _LISTS:
        if isinstance(found := dig(document, path), list):
            return found
    is_wrapped = "fields" in document or _unwrapped(document) is not document
    if is_wrapped or is_actor(document) or _is_creature(document):
        return [document]
    return _nested(dig(document, *_LISTS)) or _nested(document) or [document]


def _is_creature(record: object) -> bool:
    return dig(lower_keys(record, 1), *HIT_POINTS, *HIT_DICE) is not None


def _nested(holder: object, levels: int = 3) -> list[object]:
    """Creatures under their names, or under headings. Tables beside them are kept, to be named as unread."""
    if not (levels and isinstance(holder, dict | list)) or words(lower_keys(holder, 1), "name"):
        return []
    listing = [*holder.items()] if isinstance(holder, dict) else [("", each) for each in holder]
    named = [{"name": key, **each} if isinstance(each, dict) else each for key, each in listing]
    if any(map(_is_creature, named)):
        return [each for each in named if isinstance(each, dict) and not words(each, "name").startswith("_")]
    return [found for _, each in listing for found in _nested(each, levels - 1)]


def _unwrapped(record: object) -> object:
    """A site's reply holds a character, and Improved Initiative keeps wounds beside a stat block."""
    for inner in (dig(record, path) for path in ("data", "character", "build")):
        if is_beyond(inner) or is_pathbuilder(inner):
            return inner
    block = dig(record, "StatBlock")
    if not isinstance(block, dict):
        return record
    return {
        **block,
        "Name": dig(record, "Alias", "Name", "StatBlock.Name"),
        "current_hp": dig(record, "CurrentHP"),
    }


def _without_dump_rows(records: list[object]) -> Iterator[object]:
    """A database dump wraps each row in `fields`, and Open5e v2 keeps actions in rows of their own."""
    parts = defaultdict(list)
    for record in records:
        parts[words(record, "model"), words(record, "fields.parent")].append(dig(record, "fields"))
    _refuse_half_a_dump(records, {parent for model, parent in parts if model.endswith(".creatureaction")})
    for record in records:
        fields, model = dig(record, "fields"), words(record, "model")
        if not isinstance(fields, dict):
            yield record
        elif model.endswith(".creature"):
            own = {f"{part}s": parts[model + part, words(record, "pk")] for part in ("action", "trait")}
            yield own | fields
        elif model.endswith(".monster") or not model:
            yield fields


def _refuse_half_a_dump(records: list[object], acting: set[str]) -> None:
    """Each of Open5e's books needs both files, or all its creatures would seem to have no attack."""
    creatures = [record for record in records if words(record, "model").endswith(".creature")]
    books = {words(each, "fields.document") for each in creatures}
    armed = {
        words(each, "fields.document")
        for each in creatures
        if words(each, "pk") in acting or dig(each, "fields.actions")
    }
    if books - armed:
        raise InputError(f"has Open5e's creatures without their attacks. {_WHOLE_DUMP}")
    if not creatures and any(".creature" in words(record, "model") for record in records):
        raise InputError(f"has parts of Open5e's creatures, but not the creatures. {_WHOLE_DUMP}")
