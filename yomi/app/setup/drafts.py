"""A draft has a scenario file's keys, and holds whatever was typed. Tables in a list count from 1."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from trainer.stored import Stored
from yomi.core.protocol import SYSTEMS, Scenario, scenario_type
from yomi.core.section import Data
from yomi.errors import InputError, YomiError
from yomi.storage.saves import MissingError, Store

MOST_KEPT = 50


class Snapshot(Stored):
    """A draft as one tab had it at one moment. It never changes, so no two tabs can write over each other."""

    format: Literal[1] = 1
    edited: int
    """Milliseconds since 1970."""
    draft: Data


SNAPSHOTS = Store("draft", "drafts", Snapshot, "Reload the page.", kept=MOST_KEPT + 1)


def snapshots() -> list[Data]:
    """The snapshots that can be read, each with its name, the latest first."""
    found = []
    for name in SNAPSHOTS.names():
        with suppress(YomiError):
            found.append({"name": name, **dict(SNAPSHOTS.read(name))})
    return sorted(found, key=lambda each: -each["edited"])


def keep_snapshot(name: str, edited: int, draft: Data, replaces: Sequence[object]) -> None:
    """`replaces` names those that it was edited from. If two tabs edit the same one, both results stay."""
    try:
        encodable = json.loads(json.dumps(draft, ensure_ascii=False).encode(errors="replace"))
        SNAPSHOTS.add(Snapshot(edited=edited, draft=encodable), name)
    except (ValueError, RecursionError):
        raise InputError("That is not a fight as this page sends it. Reload the page.") from None
    for old in SNAPSHOTS.names():
        if old != name and old in replaces:
            with suppress(MissingError):
                SNAPSHOTS.delete(old)


def model_of(draft: Data) -> type[Scenario]:
    return scenario_type(draft.get("system", SYSTEMS[0]))


def read(draft: Data) -> Scenario:
    model = model_of(draft)
    return model.read({**draft, "system": model.SYSTEM})


def draft_of(scenario: Scenario, typed: Data | None = None) -> Data:
    """`typed` has the keys that it was read from."""
    draft: Data = as_written(scenario.data(), scenario.fold(typed or {}))
    return draft | {"system": scenario.SYSTEM}


def as_written(read: Any, typed: Any) -> Any:
    """`read`, but with "5 ft", "5%" and "1/3" as they were `typed`, and not as decimals."""
    if isinstance(read, dict) and isinstance(typed, dict):
        return {key: as_written(each, typed.get(key)) for key, each in read.items()}
    if isinstance(read, list) and isinstance(typed, list) and len(read) == len(typed):
        return list(map(as_written, read, typed))
    has_unit = isinstance(typed, str) and typed.strip("0123456789., ")
    return typed.strip() if isinstance(read, float) and has_unit else read


def parts_of(draft: Any, key: str) -> list[str]:
    """A dotted key, name by name. A name in the draft may hold dots itself, as the move "cr.MK" does."""
    best: list[str] = []
    depth = -1
    for name, inner in _entries(draft).items():
        if f"{key}.".startswith(f"{name}."):
            rest = parts_of(inner, key[len(name) + 1 :]) if key != name else []
            if (found := len(".".join(_present(draft, [name, *rest])))) > depth:
                best, depth = [name, *rest], found
    return best or key.split(".")


def _present(draft: Any, parts: list[str]) -> list[str]:
    """As many of `parts` as lead to something."""
    entries = _entries(draft)
    return [parts[0], *_present(entries[parts[0]], parts[1:])] if parts and parts[0] in entries else []


def value_at(draft: Any, key: str) -> Any:
    """None if the key is not given."""
    for part in parts_of(draft, key):
        draft = _entries(draft).get(part)
    return draft


def with_key(draft: Any, key: str, value: object, *, prune: bool = True) -> Any:
    """A copy with the key set, or with None removed. With `prune`, a table left empty goes too."""
    part, entries = parts_of(draft, key)[0], _entries(draft)
    if rest := key[len(part) + 1 :]:
        value = with_key(entries.get(part), rest, value, prune=prune)
    entries[part] = None if rest and prune and not value else value
    kept = {name: each for name, each in entries.items() if each is not None}
    return list(kept.values()) if isinstance(draft, list) else kept


def _entries(table: object) -> Data:
    if isinstance(table, list):
        return {str(number): each for number, each in enumerate(table, 1)}
    return dict(table) if isinstance(table, dict) else {}
