"""Text from users: how it is read from files, and how it is kept from acting as anything but text."""

import difflib
import re
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from yomi.errors import InputError, TooLargeError

MAX_FILE_BYTES = 1_000_000

_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1250", "cp1251", "cp1252",
)  # fmt: skip
_UNDECODED = re.compile("[\udc80-\udcff]+")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a user's file, whatever editor saved it."""
    data = read_start(path, limit + 1)
    if len(data) > limit:
        problem = f"is larger than the limit of {limit / 1e6:g} MB. Split or shorten it."
        raise TooLargeError(problem, str(path))
    return decode(data, str(path))


def read_start(path: Path, size: int) -> bytes:
    """The first `size` bytes of a user's file."""
    try:
        with path.open("rb") as stream:
            return stream.read(size)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check the path.", str(path)) from error


def decode(data: bytes, source: str) -> str:
    """Unicode, or Windows' Western, Central European or Cyrillic code page, with lines ended by newlines."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    with suppress(UnicodeDecodeError):
        text = data.decode(encoding or "utf-8")  # It names none for text with a terminal's colours in it.
        if "\x00" not in text:
            return tidy(text)
    raise InputError("is not a text file. Save it as plain text (UTF-8).", source)


def shell_word(text: str) -> str:
    """`text` as one word of a command that is suggested. cmd.exe knows no single quotes."""
    if re.fullmatch(r"[\w./:=+-]+", text):
        return text
    if sys.platform == "win32":
        return (
            '"' + re.sub(r'(\\*)("|$)', lambda found: 2 * found[1] + found[2].replace('"', '\\"'), text) + '"'
        )
    return shlex.quote(text) if re.search(r'["$`!\\]', text) else f'"{text}"'


def tidy(text: str) -> str:
    """Drop a byte-order mark and turn every line ending into a newline."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def typed(argument: str) -> str:
    """A command-line argument or file name as UTF-8, where a plain ASCII locale left its bytes undecoded."""
    return _UNDECODED.sub(
        lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), argument
    )


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it cannot drive a terminal. Newlines stay."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def spreadsheet_cell(text: str) -> str:
    """`text` for a CSV cell, quoted with an apostrophe if a spreadsheet would run it as a formula."""
    text = printable(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    found = difflib.get_close_matches(word.casefold()[:100], list(known), n=1)
    return found[0] if found else None
