"""Where things are kept, and how they are written without risk to what is already there."""

import os
import re
import secrets
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

import platformdirs

from yomi.errors import StorageError

if sys.platform != "win32":
    import fcntl

HISTORY = "history.sqlite"
FOLDERS = (
    "scenarios",
    "encounters",
    "terrains",
    "fighters",
    "drafts",
    "parties",
    "tables",
    "profiles",
    "ladder",
    "page",
)
"""With the history, all that is saved in the data folder."""

_OURS = (*FOLDERS, "cache", HISTORY, f"{HISTORY}-journal")
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")
_LITTER = (".DS_Store", "desktop.ini", "Thumbs.db")
_ABANDONED_AFTER = 3_600
"""Seconds."""
_LOCK_PATIENCE = 30.0
"""Seconds to wait for another writer."""
_BUSY_PATIENCE = 3.0 if sys.platform == "win32" else 0.0
"""Seconds to wait for a file that is open elsewhere. Only Windows minds."""

T = TypeVar("T")


class LockError(StorageError):
    """The folder cannot be written to."""


def data_folder() -> Path:
    """The folder for history, saved fighters and tables. It may not exist yet."""
    home = os.environ.get("YOMI_HOME")
    return Path(home).expanduser() if home else platformdirs.user_data_path("yomi", appauthor=False)


def cache_folder() -> Path:
    """The folder for solutions, which can always be computed again. It may not exist yet."""
    if os.environ.get("YOMI_HOME"):
        return data_folder() / "cache"
    return platformdirs.user_cache_path("yomi", appauthor=False)


def bundled_folder() -> Path:
    """The scenarios, terrains and fighters that ship with yomi: inside the package, or in a checkout."""
    package = Path(__file__).parents[1]
    return package / "data" if (package / "data").is_dir() else package.parent / "data"


def keep_private() -> None:
    """Shut other accounts out of what is already saved. On Windows the user's profile does so.

    YOMI_HOME may name a folder that has other uses. That stays as it is, and only yomi's parts are closed.
    """
    if sys.platform == "win32":
        return
    folder = data_folder()
    with suppress(OSError):
        _close(cache_folder())
    with suppress(OSError):
        names = {path.name for path in folder.iterdir()}
        shared = names - {*_OURS, *_LITTER} or folder.stat().st_mode & stat.S_ISVTX
        if not (shared and os.environ.get("YOMI_HOME")):
            _close(folder.resolve())
        for name in names.intersection(_OURS):
            with suppress(OSError):  # It is another account's.
                _close(folder / name)


def _close(path: Path) -> None:
    """Remove other accounts' permissions from `path`, unless it is a symbolic link."""
    mode = path.lstat().st_mode
    if mode & 0o077 and not stat.S_ISLNK(mode):
        path.chmod(stat.S_IMODE(mode) & ~0o077)


def make_folder(folder: Path) -> None:
    """Create `folder` and its parents. Those that hold saved data are private to their owner."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_folder(folder.parent)
        folder.mkdir(0o700 if _is_ours(folder) else 0o777, exist_ok=True)


def _is_ours(path: Path) -> bool:
    return path.is_relative_to(data_folder()) or path.is_relative_to(cache_folder())


def portable(path: Path) -> Path:
    """`con.json` becomes `con_.json`, as Windows keeps such names for devices. One that is there stays."""
    return path.with_stem(f"{path.stem}_") if _DEVICE.fullmatch(path.stem) and not path.is_file() else path


def patiently(act: Callable[[], T]) -> T:
    """Retry `act` for a while, since Windows refuses a file that another program has open."""
    give_up = time.monotonic() + _BUSY_PATIENCE
    while True:
        try:
            return act()
        except PermissionError:
            if time.monotonic() >= give_up:
                raise
            time.sleep(0.01)


@contextmanager
def locked(*folders: Path) -> Iterator[None]:
    """Keep other writers out, be they threads or programs. A lock dies with its holder.

    Several are taken all or none, so that a writer who holds one and wants another is never blocked for good.
    """
    from filelock import FileLock

    give_up = time.monotonic() + _LOCK_PATIENCE
    with ExitStack() as held:
        waiting = list(folders)
        while waiting:
            folder = waiting.pop()
            try:
                make_folder(folder)
                held.enter_context(FileLock(folder / ".lock").acquire(0.1, poll_interval=0.005))
            except OSError as error:
                if not isinstance(error, TimeoutError) or time.monotonic() > give_up:
                    raise LockError(
                        f"{folder}: cannot be written to ({error.strerror or error}), so nothing was saved. "
                        "Check the folder's permissions and free space (YOMI_HOME moves saved data)."
                    ) from error
                held.close()
                waiting = [*(each for each in folders if each != folder), folder]
        yield


@contextmanager
def replacing(path: Path, *, durable: bool = True, private: bool = False) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` all at once, or not at all."""
    draft = path.parent / f".{secrets.token_hex(8)}.part"
    try:
        make_folder(path.parent)
        with _writing_in(path.parent):
            draft.touch(0o600 if private or _is_ours(path) else 0o666)
            with draft.open("wb") as stream:
                yield stream
                if durable:
                    stream.flush()
                    os.fsync(stream.fileno())
            patiently(lambda: draft.replace(path))
    except OSError as error:
        mend = (
            "Close any program that has it open," if isinstance(error, PermissionError) else "Free some space"
        )
        raise StorageError(
            f"{path}: cannot be written ({error.strerror or error}). "
            f"{mend} or choose another folder (YOMI_HOME moves saved data)."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    """Clear away the drafts of writers that were killed, and keep others from taking ours for one.

    Writers share a lock on the folder, which ends with their process. Whoever can hold it alone knows
    that the drafts are nobody's. Where folders cannot be locked, a draft's age has to tell.
    """
    with ExitStack() as stack:
        drafts, alone = [], False
        with suppress(OSError):
            drafts = list(folder.glob(f".{'[0-9a-f]' * 16}.part"))
            if sys.platform != "win32":
                lock = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, lock)
                with suppress(BlockingIOError):
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    alone = True
                fcntl.flock(lock, fcntl.LOCK_SH)
        for draft in drafts:
            with suppress(OSError):  # Another process may be tidying too.
                if alone or time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                    draft.unlink()
        yield


def write_file(path: Path, content: str | bytes) -> None:
    """Write a whole file atomically; text is UTF-8."""
    with replacing(path) as stream:
        stream.write(content.encode(errors="replace") if isinstance(content, str) else content)
