"""Rename or forget a player, in everything that is kept under their name.

The history goes last. Until then the old name is still a player's, so a change that failed can be made again.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any

from trainer.history import player_key
from yomi.app import ladder, profiles
from yomi.app.bouts import KeptBout
from yomi.app.course import KeptLesson
from yomi.app.drills import KeptDrill
from yomi.core.text import closest
from yomi.errors import InputError, YomiError, blaming
from yomi.play.arenas import open_history, player_name
from yomi.play.encounter.record import ENCOUNTERS
from yomi.play.seats.versus import MATCHES
from yomi.play.table.record import TABLES
from yomi.storage.home import locked
from yomi.storage.saves import Store

_OWN = (KeptBout.STORE, KeptDrill.STORE, KeptLesson.STORE)
_STORES: tuple[Store[Any], ...] = (*_OWN, MATCHES, TABLES, ENCOUNTERS)


def known_player(typed: str) -> str:
    """The name as it is spelled."""
    known = _everyone()
    if (key := player_key(player_name(typed))) not in known:
        guess = closest(key, known)
        mend = f"Did you mean {known[guess]!r}?" if guess else "There is nothing to change."
        raise InputError(f"Nothing is kept under {typed!r}. {mend}")
    return known[key]


def rename(player: str, to: str) -> str:
    """Returns the new name. Their rivals keep their habits."""
    with blaming(key="to"):
        to = player_name(to)
    with _all_locked():
        old, new = player_key(known_player(player)), player_key(to)
        if new != old and new in _everyone():
            raise InputError("is another player's name. Choose a different one.", key="to")
        profile = profiles.profile_of(player)
        for store, name, file in _naming(old):
            store.rewrite(name, _renamed(store, file, old, to))
        _move_habits(old, new)
        if profiles.filed(player) in profiles.STORE.names():
            profiles.STORE.write(profiles.filed(to), profile.model_copy(update={"name": to}))
            if new != old:
                profiles.STORE.remove(profiles.filed(player))
        open_history().rename(player, to)
    return to


def forget(player: str) -> None:
    """A table or an encounter that they played in stays, and is recorded for nobody."""
    with _all_locked():
        key = player_key(known_player(player))
        for store, name, file in _naming(key):
            if store is TABLES:
                store.rewrite(name, _with(file, settings=_with(file.settings, player=None, risk=None)))
            elif store is ENCOUNTERS:
                others = {who: each for who, each in file.players.items() if player_key(each) != key}
                store.rewrite(name, _with(file, players=others))
            else:
                store.remove(name)
        _move_habits(key, None)
        if profiles.filed(player) in profiles.STORE.names():
            profiles.STORE.remove(profiles.filed(player))
        open_history().forget(player)


def _all_locked() -> AbstractContextManager[None]:
    return locked(*(store.folder for store in (*_STORES, profiles.STORE, ladder.SECRETS)))


def _everyone() -> dict[str, str]:
    """Every player's name by key, including those who have a save but no history yet."""
    begun = (each for store, _, file in _records() for each in _players(store, file))
    return {player_key(name): name for name in (*begun, *profiles.players())}


def _records() -> Iterator[tuple[Store[Any], str, Any]]:
    for store in _STORES:
        for name in store.names():
            with suppress(YomiError):  # A damaged one is nobody's.
                yield store, name, store.read(name)


def _naming(key: str) -> list[tuple[Store[Any], str, Any]]:
    return [each for each in _records() if key in map(player_key, _players(each[0], each[2]))]


def _players(store: Store[Any], file: Any) -> tuple[str, ...]:
    if store is TABLES:
        return (file.settings.player,) if file.settings.player else ()
    if store is ENCOUNTERS:
        return tuple(file.players.values())
    return tuple(file.players) if store is MATCHES else (file.record.player,)


def _renamed(store: Store[Any], file: Any, old: str, to: str) -> Any:
    if store is TABLES:
        return _with(file, settings=_with(file.settings, player=to))
    if store is ENCOUNTERS:
        return _with(
            file, players={who: to if player_key(p) == old else p for who, p in file.players.items()}
        )
    if store is MATCHES:
        return _with(file, players=tuple(to if player_key(each) == old else each for each in file.players))
    return _with(file, record=_with(file.record, player=to))


def _move_habits(old: str, new: str | None) -> None:
    """Rivals' habits are drawn from a player's name, so carry them over to the new one, if any."""
    for name in ladder.SECRETS.names():
        kept = ladder.SECRETS.read(name)
        moved = {key: secret for key, secret in kept.moved.items() if key != old}
        ladder.SECRETS.write(name, _with(kept, moved=moved | ({new: kept.of(old)} if new else {})))


def _with(record: Any, /, **changes: object) -> Any:
    return record.model_copy(update=changes)
