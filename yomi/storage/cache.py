"""Solutions on disk: a folder of files, each a set of named arrays that is memory-mapped when read.

A file is the length and CRC-32 of a JSON header, that header, and the arrays on 64-byte boundaries.
The header holds each array's place and checksum, so a damaged file is noticed and worked out again.
"""

import hashlib
import json
import logging
import mmap
import os
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from yomi.errors import StorageError
from yomi.storage.home import cache_folder, replacing

DEFAULT_MEGABYTES = 2_000

Arrays = Mapping[str, NDArray[Any]]

_ALIGN = 64
_SUFFIX = ".solution"
_DISCARDED = 631_152_000
"""A date in 1990, given to a damaged file."""
_log = logging.getLogger(__name__)


def cache_key(*parts: object) -> str:
    """A short name for JSON data: the rules, fighters and solver version that a solution depends on."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def stored(key: str) -> Iterator["CacheFile"]:
    """Every solution kept under `key`, oldest first."""
    for path in sorted(cache_folder().glob(f"{key}-*{_SUFFIX}")):
        try:
            if path.stat().st_mtime == _DISCARDED:
                path.unlink()
                continue
            found = CacheFile(path)
        except OSError:
            continue
        except (ValueError, KeyError, TypeError):
            _discard(path)
        else:
            yield found


class CacheFile:
    """One file of the cache. Look at `notes` and the small arrays before paying to check the big ones."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as stream:
            self._bytes = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        length, check = np.frombuffer(self._bytes, "<u4", 2).tolist()
        text = self._bytes[8 : 8 + length]
        if zlib.crc32(text) != check:
            raise ValueError("damaged header")
        header = json.loads(bytes(text))
        self._start = _aligned(8 + length)
        self._layout = header["arrays"]
        self.notes: dict[str, Any] = header["notes"]

    def arrays(self, *names: str) -> Arrays | None:
        """The named arrays, or all, read-only. If one is damaged: None, and the file is removed."""
        found = {}
        for name in names or self._layout:
            dtype, shape, offset, size, check = self._layout[name]
            raw = self._bytes[self._start + offset : self._start + offset + size]
            if len(raw) != size or _checksum(raw) != check:
                _discard(self._path)
                return None
            found[name] = np.frombuffer(raw, dtype).reshape(shape)
        with suppress(OSError):
            os.utime(self._path)
        return found


def store(key: str, arrays: Arrays, notes: Mapping[str, Any]) -> None:
    """Keep a solution, dropping the least recently used to stay under the cap. Failing is only a notice."""
    raws = {
        name: np.ascontiguousarray(array).reshape(-1).view(np.uint8).data for name, array in arrays.items()
    }
    layout, offset = {}, 0
    for name, raw in raws.items():
        layout[name] = (arrays[name].dtype.str, arrays[name].shape, offset, len(raw), _checksum(raw))
        offset += _aligned(len(raw))
    if offset > _cap():
        return
    _make_room(_cap() - offset)
    text = json.dumps({"arrays": layout, "notes": notes}).encode()
    header = np.array([len(text), zlib.crc32(text)], "<u4").tobytes() + text
    try:
        with replacing(cache_folder() / f"{key}-{time.time_ns():020}{_SUFFIX}", durable=False) as stream:
            for part in (memoryview(header), *raws.values()):
                stream.write(part)
                stream.write(bytes(-len(part) % _ALIGN))
    except StorageError as error:
        _log.warning("The solution was not cached, so it will be worked out again next time. %s", error)


def _aligned(size: int) -> int:
    return size + -size % _ALIGN


def _checksum(raw: memoryview) -> int:
    """The sum of the 64-bit words, which runs at the speed of memory, and a CRC of the bytes left over."""
    whole = len(raw) // 8
    return int(np.frombuffer(raw, "<u8", whole).sum(dtype=np.uint64)) + zlib.crc32(raw[whole * 8 :])


def _cap() -> int:
    setting = os.environ.get("YOMI_CACHE_MB", str(DEFAULT_MEGABYTES))
    if not (setting.isascii() and setting.isdigit()):
        _log.warning("YOMI_CACHE_MB is not a whole number, so the cache keeps %s MB.", DEFAULT_MEGABYTES)
        return DEFAULT_MEGABYTES * 10**6
    return int(setting) * 10**6


def _discard(path: Path) -> None:
    """Windows will not delete a file that is mapped, so it is marked too, for `stored` to see."""
    _log.warning("A cached solution was damaged, so it is being worked out again.")
    with suppress(OSError):
        os.utime(path, (_DISCARDED, _DISCARDED))
        path.unlink()


def _make_room(allowed: int) -> None:
    files = []
    for path in cache_folder().glob(f"*{_SUFFIX}"):
        with suppress(OSError):  # Another process may be tidying too.
            status = path.stat()
            files.append((status.st_mtime, status.st_size, path))
    for _, size, path in sorted(files, reverse=True):
        allowed -= size
        if allowed < 0:
            with suppress(OSError):
                path.unlink()
