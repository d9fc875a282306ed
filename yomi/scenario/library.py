"""Scenarios, terrains and fighters that can be asked for by name: the user's own, then the bundled."""

import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from yomi.core.text import closest, read_file, typed
from yomi.errors import EncounterError, InputError, StorageError
from yomi.scenario.toml_text import parse_toml
from yomi.storage.home import bundled_folder, data_folder, patiently, portable, write_file

Kind = Literal["scenario", "encounter", "terrain", "fighter"]
USES: dict[Kind, str] = {
    "scenario": "yomi solve NAME",
    "encounter": "yomi table NAME",
    "terrain": "--terrain NAME",
    "fighter": "--a NAME, --b NAME",
}
_TELLING = ("Mn", "Mc", "So")
"""Unicode's categories of the marks on letters, and of pictures."""


def slug(name: str) -> str:
    """The name that an entry is filed and asked for under: "Adult Red Dragon" is `adult-red-dragon`.

    Only letter case, spacing and punctuation are lost. Vowel signs and pictures tell names apart.
    """
    text = unicodedata.normalize("NFKC", typed(name)).casefold().replace("\N{VARIATION SELECTOR-16}", "")
    kept = (each if each.isalnum() or unicodedata.category(each) in _TELLING else " " for each in text)
    return "-".join("".join(kept).split()).encode()[:120].decode(errors="ignore")


def saved_path(kind: Kind, name: str) -> Path:
    """Where the user's entry of this name is or would be."""
    if not slug(name):
        raise InputError(f"{name!r} cannot name a saved {kind}. Use at least one letter or digit.")
    file = os.fsdecode(f"{slug(name)}.toml".encode())  # UTF-8 in any locale.
    return portable(data_folder() / f"{kind}s" / file)


def entries(kind: Kind) -> dict[str, Path]:
    """Every entry by name. A saved one hides a bundled one of the same name."""
    return dict(sorted((_entries_in(bundled_folder(), kind) | own_entries(kind)).items()))


def own_entries(kind: Kind) -> dict[str, Path]:
    return _entries_in(data_folder(), kind)


def _entries_in(folder: Path, kind: Kind) -> dict[str, Path]:
    """Of `Ogre.toml` and `ogre.toml`, the one that yomi writes counts. `._ogre.toml` is macOS's own."""
    paths = (path for path in (folder / f"{kind}s").glob("*.toml") if not path.name.startswith("._"))
    return {slug(path.stem): path for path in sorted(paths, key=lambda path: (_is_as_saved(path), path))}


def _is_as_saved(path: Path) -> bool:
    return path.stem.removesuffix("_") == slug(path.stem)


def is_bundled(path: Path) -> bool:
    return path.parent.parent == bundled_folder()


def read(path: Path) -> str:
    """The text of a scenario, terrain, fighter or encounter. Only a user's file has an unknown encoding."""
    return path.read_text("utf-8") if is_bundled(path) and path.is_file() else read_file(path)


def find(kind: Kind, name: str) -> Path:
    """The file of the entry called `name`, which is never taken as a path."""
    known = entries(kind)
    if slug(name) in known:
        return known[slug(name)]
    if (earlier := slug(re.sub(r"[\W_]", " ", name))) in known and _is_called(known[earlier], name):
        return known[earlier]  # An earlier release filed it without its vowel signs or pictures.
    if kind == "scenario" and slug(name) in entries("encounter"):
        raise EncounterError(source=name)
    for other, use in USES.items():
        if slug(name) in entries(other):
            is_a, not_a = (f"{'an' if each == 'encounter' else 'a'} {each}" for each in (other, kind))
            raise InputError(f"{name!r} is {is_a}, not {not_a}. Use it like this: {use}.")
    names = [*known, *(entries("encounter") if kind == "scenario" else ())]
    holding = (each for each in names if f"-{slug(name)}-" in f"-{each}-")
    guess = min(holding, key=len, default=None) or closest(slug(name), names)
    mend = f"Did you mean {guess!r}?" if guess else "`yomi list` shows the names."
    raise InputError(f"there is no {kind} called {name[:80]!r}. {mend}")


def _is_called(path: Path, name: str) -> bool:
    data = parse_toml(read(path), str(path))
    return slug(str(data.get("name", data.get("title", name)))) == slug(name)


def read_entry(kind: Kind, name: str) -> dict[str, Any]:
    path = find(kind, name)
    return parse_toml(read(path), str(path))


def save(kind: Kind, name: str, data: Mapping[str, Any]) -> Path:
    """Keep `data`, which has the scenario file's keys, under `name`. Replaces an entry of that name."""
    from yomi.core.toml_writing import toml_of

    path = saved_path(kind, name)
    write_file(path, toml_of(data))
    return path


def rename(kind: Kind, name: str, to: str) -> None:
    """Only the file's name changes, and no other entry is replaced or hidden."""
    path, target = _own(kind, name), saved_path(kind, to)
    if entries(kind).get(slug(to), path) != path:
        raise InputError(f"There is already a {kind} called {slug(to)}. Choose another name.")
    try:
        patiently(lambda: path.rename(target))
    except OSError as error:
        raise StorageError(f"{path}: cannot be renamed ({error.strerror}).") from error


def delete(kind: Kind, name: str) -> None:
    path = _own(kind, name)
    try:
        patiently(path.unlink)
    except OSError as error:
        raise StorageError(f"{path}: cannot be deleted ({error.strerror}).") from error


def _own(kind: Kind, name: str) -> Path:
    path = find(kind, name)
    if is_bundled(path):
        raise InputError(f"{slug(name)} comes with yomi. Only what you saved can be renamed or deleted.")
    return path
