"""Everything that is saved, out to one file and in again. Restoring only ever adds to what is there."""

import itertools
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

from trainer.bouts.setup import SavedSetup
from trainer.history import player_key
from trainer.history.database import is_newer
from trainer.wording import counted, listed
from yomi.app import ladder, profiles
from yomi.app.bouts import KeptBout
from yomi.app.course import KeptLesson
from yomi.app.drills import KeptDrill
from yomi.app.setup.drafts import SNAPSHOTS
from yomi.errors import StorageError, YomiError
from yomi.play.arenas import open_history
from yomi.play.encounter.party import PARTIES, free_file
from yomi.play.encounter.record import ENCOUNTERS
from yomi.play.seats.versus import MATCHES
from yomi.play.table.record import TABLES
from yomi.scenario import library
from yomi.storage import archive, saves
from yomi.storage.archive import Packed
from yomi.storage.home import HISTORY, locked, write_file
from yomi.storage.saves import NewerError, Store

_FIGHTS: dict[Store[Any], Callable[[Any], str]] = {
    TABLES: lambda record: record.bout,
    ENCOUNTERS: lambda record: record.id,
}
"""Their names are only numbered, so something else says whether two are the same fight."""
_PLAY: dict[Store[Any], Callable[[Any], Sequence[object]]] = {
    KeptBout.STORE: lambda file: file.record.moves,
    KeptDrill.STORE: lambda file: file.record.answers,
    KeptLesson.STORE: lambda file: file.record.steps,
    MATCHES: lambda file: file.moves,
    SNAPSHOTS: lambda file: (),
}
"""Their names are unique. Each has the steps that have been taken."""
STORES: tuple[Store[Any], ...] = (PARTIES, *_FIGHTS, *_PLAY, profiles.STORE, ladder.SECRETS)
"""All but the seats, whose keys stay on this computer."""

_STORE_AT = {store.place: store for store in STORES}
_SHELF_AT = {f"{kind}s": kind for kind in library.USES}


@dataclass(frozen=True)
class Backup:
    contents: bytes
    left_out: list[str]
    """Why each thing that cannot be read is not in it."""


def usual_name() -> str:
    return f"yomi-backup-{date.today()}.zip"


def back_up() -> Backup:
    """A backup of everything as it stood at one moment, even while fights are being played."""
    files: dict[str, Packed] = {}
    left_out, history = [], open_history()

    def take(name: str, path: Path, read: Callable[[], bytes]) -> None:
        try:
            files[name] = Packed(read(), path.stat().st_mtime)
        except YomiError as error:
            left_out.append(str(error))
        except OSError as error:
            left_out.append(f"{path}: cannot be read ({error.strerror}).")

    with locked(*(store.folder for store in STORES if os.access(store.folder, os.W_OK))):
        for store in STORES:
            for name in store.names():
                take(f"{store.place}/{name}.json", store.path(name), partial(store.contents, name))
        if history.path.exists():
            take(HISTORY, history.path, history.image)
    for place, kind in _SHELF_AT.items():
        for name, path in library.own_entries(kind).items():
            take(f"{place}/{name}.toml", path, path.read_bytes)
    for name in list(files):  # One file that restoring would refuse must not spoil the rest.
        try:
            _checked(name, files[name].contents)
        except StorageError as error:
            left_out.append(str(error))
            del files[name]
    return Backup(archive.pack(files), left_out)


def restore(stream: BinaryIO) -> list[str]:
    """Returns what was done, in sentences. Nothing is written until all of it has been checked."""
    files, records = archive.unpack(stream, _most_bytes), {}
    for name, each in files.items():
        try:
            records[name] = _checked(name, each.contents)
        except NewerError:
            raise archive.too_new() from None
        except StorageError:
            raise archive.refusal(f"is damaged ({name[:80]} cannot be read)") from None
    with locked(*(store.folder for store in STORES)):
        return _Restoring(files, records).run()


def _most_bytes(name: str) -> int | None:
    """None unless it is a path that `back_up` writes. No path in a backup is used as it stands."""
    place, _, file = name.rpartition("/")
    stem, _, suffix = file.rpartition(".")
    is_record = place in _STORE_AT and suffix == "json" and saves.NAME.fullmatch(stem)
    is_entry = place in _SHELF_AT and suffix == "toml" and stem and library.slug(stem) == stem.rstrip("-")
    if is_record or is_entry:
        return saves.MAX_BYTES
    return archive.MAX_BYTES if name == HISTORY else None


def _checked(name: str, contents: bytes) -> Any:
    """The record; for the history, its players. A scenario file is the user's own text, typos and all."""
    if len(contents) > (_most_bytes(name) or 0):
        raise StorageError(f"{name}: is far too large, or has a name that cannot be used.")
    if name == HISTORY:
        if is_newer(contents):
            raise NewerError(name)
        return open_history().players_in(contents)
    path = PurePosixPath(name)
    store = _STORE_AT.get(str(path.parent))
    if store is None:
        return None
    record = store.parse(path.stem, contents)
    # Fifty long fights would take gigabytes, so they are read again one at a time.
    return record.model_copy(update={"entries": ()}) if store in _FIGHTS else record


@dataclass
class _Restoring:
    """Works out where each thing goes, and then writes."""

    files: Mapping[str, Packed]
    records: Mapping[str, Any]
    writes: dict[Path, tuple[Any, float]] = field(default_factory=dict)
    """A small record or a file's bytes, and when it was last changed."""
    added: Counter[str] = field(default_factory=Counter)
    beside: list[str] = field(default_factory=list)
    """New names, given where the old one was taken."""
    parted: int = 0
    """How many bouts were played on differently here and there."""
    crowded: int = 0
    """How many would have pushed out something of their kind that is here."""

    def run(self) -> list[str]:
        history = open_history()
        known = set(map(player_key, profiles.players()))
        players = [*self.records.get(HISTORY, ()), *(each.name for _, each, _ in self._from(profiles.STORE))]
        newcomers = set(map(player_key, players)) - known
        self._shelve()
        self._fights(self._parties())
        self._play()
        self._profiles(newcomers)
        before = history.size()
        later = history.merge(self.files[HISTORY].contents) if HISTORY in self.files else 0
        for path, (record, changed) in self.writes.items():
            if isinstance(record, bytes):
                write_file(path, record)
            else:
                write_file(path, saves.dumped(_with_memory(record, _memory(record) + later)))
            with suppress(OSError):
                os.utime(path, (changed, changed))
        return self._told(len(newcomers), history.size() - before)

    def _from(self, store: Store[Any]) -> Iterator[tuple[str, Any, float]]:
        for name, each in self.files.items():
            if str((path := PurePosixPath(name)).parent) == store.place:
                yield path.stem, self.records[name], each.changed

    def _shelve(self) -> None:
        for place, kind in _SHELF_AT.items():
            own = {name: path.read_bytes() for name, path in library.own_entries(kind).items()}
            ours = {
                PurePosixPath(name).stem: each
                for name, each in self.files.items()
                if name.startswith(f"{place}/")
            }
            for name, each in sorted(ours.items(), key=lambda item: item[0] in own):
                free = next(
                    n for n in map(library.slug, _names(name)) if own.get(n, each.contents) == each.contents
                )
                if free not in own:
                    own[free] = each.contents
                    self.writes[library.saved_path(kind, free)] = each
                    self._count(
                        "fighter" if kind == "fighter" else "map" if kind == "terrain" else "fight",
                        name,
                        free,
                    )

    def _parties(self) -> dict[str, str]:
        """Returns the new names, by the slug of the name that each had."""
        own, renamed = {name: PARTIES.read(name) for name in PARTIES.names()}, {}
        named = {library.slug(each.name): each for each in own.values()}
        for _, party, changed in sorted(
            self._from(PARTIES), key=lambda item: library.slug(item[1].name) in named
        ):
            choices = (party.copied_as(name) if name != party.name else party for name in _names(party.name))
            free = next(each for each in choices if named.get(library.slug(each.name), each) == each)
            if free is not party:
                renamed[library.slug(party.name)] = free.name
            if library.slug(free.name) not in named:
                file = free_file(free.name, own)
                own[file] = named[library.slug(free.name)] = free
                self.writes[PARTIES.path(file)] = free, changed
                self._count("party", party.name, free.name)
        return renamed

    def _fights(self, parties: Mapping[str, str]) -> None:
        """A fight that was played on differently here and there is kept both ways."""
        for store, identity in _FIGHTS.items():
            taken, own = set(store.names()), {}
            for name in taken:
                with suppress(YomiError):  # It stays, under its name.
                    own[name] = identity(store.head(name, "entries"))
            for name, head, _ in sorted(self._from(store), key=lambda item: item[0] in taken):
                contents, changed = self.files[f"{store.place}/{name}.json"]
                twins = {each: store.read(each) for each in own if own[each] == identity(head)}
                steps = store.parse(name, contents).entries if twins else ()
                if any(_begins(twin.entries, steps) for twin in twins.values()):
                    continue
                behind = next((each for each in twins if _begins(steps, twins[each].entries)), None)
                if store is ENCOUNTERS and head.party:
                    # Two ways of one fight cannot both wound the same party.
                    party = parties.get(library.slug(head.party), None if twins else head.party)
                    party = twins[behind].party if behind else party
                    if party != head.party:
                        contents = saves.dumped(
                            store.parse(name, contents).model_copy(update={"party": party})
                        )
                free = behind or _next_free(name, taken)
                taken.add(free)
                self.writes[store.path(free)] = contents, changed
                self._count("fight", behind or name, free)

    def _play(self) -> None:
        for store, steps in _PLAY.items():
            own = set(store.names())
            for name, file, changed in sorted(self._from(store), key=lambda item: -item[2]):
                if name not in own:
                    if store.kept and len(own) >= store.kept:
                        self.crowded += 1
                    else:
                        own.add(name)
                        self.writes[store.path(name)] = file, changed
                elif not _begins(steps(here := store.read(name)), steps(file)):
                    if _begins(steps(file), steps(here)):
                        self.writes[store.path(name)] = (
                            saves.dumped(_with_memory(file, _memory(here))),
                            changed,
                        )
                    else:
                        self.parted += 1

    def _profiles(self, newcomers: set[str]) -> None:
        for name, profile, changed in self._from(profiles.STORE):
            own = profiles.STORE.read(name) if name in profiles.STORE.names() else None
            if (both := profiles.joined(own, profile) if own else profile) != own:
                self.writes[profiles.STORE.path(name)] = both, changed
        for name, theirs, changed in self._from(ladder.SECRETS):
            ours = ladder.SECRETS.read(name) if name in ladder.SECRETS.names() else theirs
            moved = {key: theirs.of(key) for key in newcomers if theirs.of(key) != ours.of(key)}
            self.writes[ladder.SECRETS.path(name)] = (
                ours.model_copy(update={"moved": ours.moved | moved}),
                changed,
            )

    def _count(self, noun: str, name: str, given: str) -> None:
        self.added[noun] += 1
        if given != name:
            self.beside.append(given)

    def _told(self, players: int, moves: int) -> list[str]:
        counts = {"player": players, **self.added, "recorded move": moves}
        parts = [
            f"{n} parties" if noun == "party" and n > 1 else counted(n, noun)
            for noun, n in counts.items()
            if n
        ]
        told = [f"Restored {listed(parts)}." if parts else "Restored. It had no new player, party or fight."]
        if self.beside:
            told.append(
                f"Where a name was taken, yours was kept. The backup's came in as {listed(self.beside)}."
            )
        if self.parted:
            told.append(f"Yours was kept of {counted(self.parted, 'game')} that went on differently here.")
        if self.crowded:
            told.append(
                f"There was no room for the oldest {self.crowded} of its bouts, drills and unsaved fights."
            )
        return told


def _begins(steps: Sequence[object], start: Sequence[object]) -> bool:
    return steps[: len(start)] == start


def _names(name: str) -> Iterator[str]:
    """Names to try in turn. A long name is cut short when filed, so what differs goes at the front."""
    yield from (name, f"Restored {name}")
    yield from (f"Restored {number} {name}" for number in itertools.count(2))


def _next_free(name: str, taken: set[str]) -> str:
    stem = name.rstrip("0123456789")[:50]
    numbered = (f"{stem}{number}" for number in itertools.count(1))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def _memory(file: Any) -> int:
    """A bout or drill recalls the history up to a mark, which differs from one history to another."""
    record = getattr(file, "record", None)
    return record.memory or 0 if isinstance(record, SavedSetup) else 0


def _with_memory(file: Any, mark: int) -> Any:
    if not _memory(file):
        return file
    return file.model_copy(update={"record": file.record.model_copy(update={"memory": mark})})
