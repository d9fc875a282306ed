"""A backup as a file: a zip of saved files, with a list of them and of when each was last changed."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Mapping
from typing import Annotated, BinaryIO, NamedTuple

from pydantic import BaseModel, Field

from yomi.errors import InputError, TooLargeError

FORMAT = 1
MAX_BYTES = 1_000_000_000
"""Of all its files, unpacked."""
MAX_FILES = 50_000

_LIST = "yomi-backup.json"
_FINDERS = re.compile(r"^__MACOSX/|(?:^|/)\.DS_Store$")
_MAX_LIST_BYTES = 300 * MAX_FILES
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError)
"""What zipfile raises at a damaged file."""


class Packed(NamedTuple):
    contents: bytes
    changed: float
    """Seconds since 1970. Lists of saved play are in this order."""


class _Marked(BaseModel):
    format: int


class _List(_Marked):
    files: dict[str, Annotated[float, Field(ge=0, lt=2**33)]]


def pack(files: Mapping[str, Packed]) -> bytes:
    """`files` are by their paths in the data folder."""
    if len(files) > MAX_FILES or sum(len(each.contents) for each in files.values()) > MAX_BYTES:
        raise TooLargeError(
            f"There is more saved than a backup holds ({_limits()}). Delete old fights first."
        )
    listed = _List(format=FORMAT, files={name: max(each.changed, 0) for name, each in files.items()})
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_LIST, listed.model_dump_json())
        for name, each in files.items():
            archive.writestr(name, each.contents)
    return stream.getvalue()


def is_backup(stream: BinaryIO) -> bool:
    try:
        with zipfile.ZipFile(stream, metadata_encoding="utf-8") as archive:
            return _LIST in dict(_members(archive))
    except _UNREADABLE:
        return False


def unpack(stream: BinaryIO, most_bytes: Callable[[str], int | None]) -> dict[str, Packed]:
    """Read a backup into memory. `most_bytes` gives a path's limit, or None if backups have no such path."""
    if stream.seek(0, io.SEEK_END) > MAX_BYTES:
        raise TooLargeError(f"is larger than a backup can be ({_limits()}). Nothing was restored.")
    if not is_backup(stream):
        raise refusal("is not a yomi backup, or is cut short")
    try:
        with zipfile.ZipFile(stream, metadata_encoding="utf-8") as archive:
            return _unpacked(archive, most_bytes)
    except InputError:
        raise
    except _UNREADABLE:
        raise refusal("is damaged") from None


def refusal(problem: str) -> InputError:
    return InputError(f"{problem}. Nothing was restored. Choose another backup.")


def too_new() -> InputError:
    return InputError("comes from a newer yomi. Nothing was restored. Upgrade yomi first.")


def _members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """By their paths in the data folder.

    Safari unpacks a download, and zipping it again adds a folder round it and the Finder's own files.
    """
    found = [
        (unicodedata.normalize("NFC", each.filename), each)
        for each in archive.infolist()
        if not (each.is_dir() or _FINDERS.search(each.filename))
    ]
    folder = next((name.removesuffix(_LIST) for name, _ in found if name.endswith(f"/{_LIST}")), "")
    return [(name.removeprefix(folder), each) for name, each in found]


def _unpacked(archive: zipfile.ZipFile, most_bytes: Callable[[str], int | None]) -> dict[str, Packed]:
    found = _members(archive)
    if len(found) > MAX_FILES + 1 or sum(each.file_size for _, each in found) > MAX_BYTES + _MAX_LIST_BYTES:
        raise TooLargeError(f"holds more than a backup can ({_limits()}). Nothing was restored.")
    members = dict(found)
    text = _read(archive, members[_LIST], _MAX_LIST_BYTES)
    if _Marked.model_validate_json(text).format > FORMAT:
        raise too_new()
    listed, names = _List.model_validate_json(text).files, [name for name, _ in found]
    limits = {name: most_bytes(name) for name in names if name != _LIST}
    if strange := [name for name, most in limits.items() if most is None]:
        raise refusal(f"holds {strange[0][:80]!r}, which is no part of a backup")
    if sorted(names) != sorted([*listed, _LIST]):
        raise refusal("is damaged (its files are not those that it lists)")
    return {
        name: Packed(_read(archive, members[name], limits[name] or 0), changed)
        for name, changed in listed.items()
    }


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int) -> bytes:
    if member.file_size > most:
        raise TooLargeError(f"holds {member.filename[:80]!r}, which is far too large. Nothing was restored.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile  # Other methods unpack without a bound.
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # It may unpack to more than it says.


def _limits() -> str:
    return f"{MAX_BYTES / 1e9:g} GB, or {MAX_FILES:,} files"
