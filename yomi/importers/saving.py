"""Keep imported fighters by name, without losing one that is already there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from yomi.core.text import read_file
from yomi.errors import InputError
from yomi.importers.creature.weapon_names import held_by_name
from yomi.importers.fighters import Fighter
from yomi.scenario import library
from yomi.scenario.toml_text import parse_toml

_INCIDENTAL = ("ac", "attack", "punch_name")


@dataclass(frozen=True)
class Saved:
    name: str
    """What to ask for it by: `--b NAME`."""
    note: str = ""
    """What became of another fighter of that name, if there was one."""


def save_fighters(fighters: Iterable[Fighter], *, replace: bool = False) -> list[Saved]:
    """Save each under its name, or under `name-2` and so on if a different fighter has that.

    With `replace`, a fighter saved earlier gives way, but two of one name in `fighters` are both kept.
    """
    bundled = {name for name, path in library.entries("fighter").items() if library.is_bundled(path)}
    placed: dict[str, Fighter] = {}
    saved = []
    for fighter in map(as_narrated, fighters):
        wanted = library.slug(fighter.name or "") or "fighter"
        name = next(name for name in _names(wanted) if _is_free(name, fighter, placed, replace))
        path = library.saved_path("fighter", name)
        same = path.exists() and _holds(path, fighter, roughly=not replace)
        if name != wanted:
            note = f"saved as {name}, since a different fighter is called {wanted}"
        elif path.exists() and not same:
            note = f"replaced the saved fighter {name}"
        else:
            note = f"now stands in for the bundled fighter {name}" if name in bundled else ""
        if not same:
            library.save("fighter", name, fighter.data())
        placed[name] = fighter
        saved.append(Saved(name, note))
    return saved


def as_narrated(fighter: Fighter) -> Fighter:
    """A stat block's "Cudgel" is a cudgel in a sentence. "Excalibur" and "Sword of Kas" are names."""
    name = fighter.weapon.name if fighter.weapon else ""
    if fighter.weapon and name.istitle() and held_by_name(name):
        return fighter.model_copy(update={"weapon": fighter.weapon.model_copy(update={"name": name.lower()})})
    return fighter


def _names(wanted: str) -> Iterator[str]:
    yield wanted
    stem = wanted.encode()[:100].decode(errors="ignore").rstrip("-")  # A slug's length is limited.
    yield from (f"{stem}-{number}" for number in count(2))


def _is_free(name: str, fighter: Fighter, placed: dict[str, Fighter], replace: bool) -> bool:
    if name in placed:
        return placed[name] == fighter
    path = library.saved_path("fighter", name)
    only_its_own = replace and name == library.slug(fighter.name or "")
    return only_its_own or not path.exists() or _holds(path, fighter, roughly=True)


def _holds(path: Path, fighter: Fighter, roughly: bool) -> bool:
    """`roughly` lets the file lack keys that change nothing in a brawl, as older imports do."""
    try:
        held = Fighter.read(parse_toml(read_file(path), str(path)))
    except InputError:
        return False
    if roughly:
        held = as_narrated(held).defaulting({key: getattr(fighter, key) for key in _INCIDENTAL})
    return held.data() == fighter.data()
