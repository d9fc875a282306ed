"""Keep imported fighters by name, without losing one that is already there."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from yomi.core.section import Data
from yomi.core.text import read_file
from yomi.errors import InputError
from yomi.importers.creature.attacks import held_by_name
from yomi.importers.creature.draft import USUAL_SCORE
from yomi.importers.fighters import Fighter, ImportedFighter
from yomi.scenario import library
from yomi.scenario.toml_text import parse_toml, plain_toml
from yomi.storage.home import write_file

Guesses = Mapping[str, object] | None
"""The keys that an import guesses for a fighter, if they are known."""

_NEWER_KEYS = ("blows", "flies", "formless", "resists", "soak", "may_resist")
_FILLED_IN = {"str": USUAL_SCORE, "con": USUAL_SCORE, "size": "medium"}
"""What an import writes where it has neither a number nor a guess."""


@dataclass(frozen=True)
class Saved:
    name: str
    """What to ask for it by: `--b NAME`."""
    note: str = ""
    """What became of another fighter of that name, if there was one."""
    older: str = ""
    """The new name of a different fighter that had this one."""
    updated: bool = False


def save_fighters(fighters: Iterable[Fighter | ImportedFighter], *, replace: bool = False) -> list[Saved]:
    """Save each under its name. Of two with one name in `fighters`, the second is `name-2`.

    The same creature, saved earlier, is brought up to date and keeps what was added to it by hand. A
    different one becomes `name-old`, or with `replace` is dropped.
    """
    bundled = {name for name, path in library.entries("fighter").items() if library.is_bundled(path)}
    placed: dict[str, Fighter] = {}
    saved = []
    for each in fighters:
        fighter, guesses = (each, None) if isinstance(each, Fighter) else (each.fighter, each.guesses)
        fighter = as_narrated(fighter)
        wanted = library.slug(fighter.name or "") or "fighter"
        name = next(name for name in _names(wanted) if _is_free(name, wanted, fighter, guesses, placed))
        result = Saved(name) if name in placed else _save(name, fighter, guesses, replace)
        if name != wanted:
            result = Saved(name, f"saved as {name}, since a different fighter is called {wanted}")
        elif name in bundled and not result.note:
            result = Saved(name, f"now stands in for the bundled fighter {name}")
        placed[name] = fighter
        saved.append(result)
    return saved


def as_narrated(fighter: Fighter) -> Fighter:
    """A stat block's "Cudgel" is a cudgel in a sentence. "Excalibur" and "Sword of Kas" are names."""
    name = fighter.weapon.name if fighter.weapon else ""
    if fighter.weapon and name.istitle() and held_by_name(name):
        return fighter.model_copy(update={"weapon": fighter.weapon.model_copy(update={"name": name.lower()})})
    return fighter


def _names(wanted: str, ending: str = "") -> Iterator[str]:
    stem = wanted.encode()[:100].decode(errors="ignore").rstrip("-")  # A slug's length is limited.
    yield stem + ending if ending else wanted
    yield from (f"{stem}{ending}-{number}" for number in count(2))


def _is_free(name: str, wanted: str, fighter: Fighter, guesses: Guesses, placed: dict[str, Fighter]) -> bool:
    if name in placed:
        return placed[name] == fighter
    path = library.saved_path("fighter", name)
    return name == wanted or not path.exists() or _updated(_held(path), fighter, guesses) is not None


def _save(name: str, fighter: Fighter, guesses: Guesses, replace: bool) -> Saved:
    path = library.saved_path("fighter", name)
    held = _held(path)
    if held == fighter.data():
        return Saved(name)
    saved = Saved(name)
    if path.exists() and replace:
        saved = Saved(name, f"replaced the saved fighter {name}")
    elif updated := _updated(held, fighter, guesses):
        _rewrite(path, updated)
        kept = ", keeping what only the saved one had" if updated.keys() - fighter.data().keys() else ""
        return Saved(name, f"brought the saved fighter {name} up to date{kept}", updated=True)
    elif path.exists():
        older = _set_aside(name)
        saved = Saved(name, f"the {name} saved before is different, and is now called {older}", older)
    library.save("fighter", name, fighter.data())
    return saved


def _held(path: Path) -> Data | None:
    """The keys in a saved fighter's file, if there is one that can be read."""
    try:
        return _keys_in(read_file(path))
    except InputError:
        return None


def _updated(held: Data | None, fighter: Fighter, guesses: Guesses) -> Data | None:
    """`fighter`'s keys and those that only `held` has. None if the two disagree on more than a guess."""
    if held is None:
        return None
    new = fighter.data()
    made_up = [*(guesses or {}).items(), *_filled_in(held, new, guesses)]
    own = {key: value for key, value in held.items() if (key, value) not in made_up}
    if any(new.get(key, value) != value for key, value in own.items() if key != "name"):
        return None
    return new | {key: value for key, value in own.items() if key not in new}


def _filled_in(held: Data, new: Data, guesses: Guesses) -> list[tuple[str, object]]:
    """The defaults that a guess or WIL now replaces. In a file that already has guesses, none are."""
    keys = [key for key in _FILLED_IN if guesses is None or key in guesses or key == "con"]
    signs = [key for key in (guesses or ()) if key != "size"] or _NEWER_KEYS
    if any(key in held and held[key] == new.get(key) for key in signs):
        return []
    return [(key, _FILLED_IN[key]) for key in keys]


def _rewrite(path: Path, keys: Data) -> None:
    """Change only the lines that differ, so that comments stay."""
    from yomi.core.toml_writing import rewritten

    text, spelled = plain_toml(read_file(path)), dict[str, str]()
    Fighter.fold(parse_toml(text, ""), written=spelled)
    write_file(path, rewritten(text, keys, _keys_in, spelled))


def _keys_in(text: str) -> Data:
    return as_narrated(Fighter.read(parse_toml(text, ""))).data()


def _set_aside(name: str) -> str:
    taken = (each for each in _names(name, "-old") if not library.saved_path("fighter", each).exists())
    library.rename("fighter", name, older := next(taken))
    return older
