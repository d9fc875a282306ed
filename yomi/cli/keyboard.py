"""Standard input as single key presses on a terminal, or as lines from a pipe."""

import codecs
import os
import re
import select
import signal
import string
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from yomi.core.text import MAX_FILE_BYTES, decode
from yomi.errors import InputError

ENTER = "\n"
SOURCE = "standard input"
_KEY = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)|.", re.DOTALL)
"""One key press. Arrows and function keys arrive as escape sequences, whose letters are not moves."""


def hotkeys(options: Sequence[str], reserved: str = "", *, numbered: bool = False) -> dict[str, str]:
    """Keys for as many options as there are keys: its initial where that is free, or else a digit."""
    free = [key for key in f"123456789{string.ascii_lowercase}" if key not in reserved]
    keys: dict[str, str] = {}
    for option in () if numbered else options:
        if (initial := option[:1].lower()) in free:
            keys[option] = initial
            free.remove(initial)
    keys |= dict(zip((option for option in options if option not in keys), free, strict=False))
    return {keys[option]: option for option in options if option in keys}


class Keyboard:
    """A terminal. Keys typed ahead are kept. Ctrl-C and Ctrl-D read as None, like the end of a pipe."""

    def __init__(self) -> None:
        self._pressed: deque[str] = deque()
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding)("replace")

    def key(self) -> str | None:
        try:
            while not self._pressed:
                self._pressed.extend(_KEY.findall(self._read()))
        except (KeyboardInterrupt, EOFError, OSError):
            return None
        key = self._pressed.popleft()
        return None if key in "\x03\x04" else key.replace("\r", ENTER)

    def line(self, *, stderr: bool = False) -> str | None:
        """What is typed up to Enter, echoed as it comes."""
        typed = ""
        while (key := self.key()) not in (None, ENTER):
            if key in ("\b", "\x7f") and typed:
                typed = typed[:-1]
                click.echo("\b \b", nl=False, err=stderr)
            elif key and key.isprintable():
                typed += key
                click.echo(key, nl=False, err=stderr)
        click.echo(err=stderr)
        return None if key is None else typed.strip()

    def _read(self) -> str:
        if sys.platform == "win32":
            key = click.getchar()
            return key if len(key) == 1 else ""  # Two characters are an arrow or a function key.
        while not select.select([sys.stdin], [], [], 0.2)[0]:
            pass  # Waking lets a signal's handler run, even if the signal reached another thread.
        if data := os.read(sys.stdin.fileno(), 1024):
            return self._decoder.decode(data)
        raise EOFError


class Pipe:
    """Piped lines in any usual encoding, read as they are needed. Lines that start with # are skipped."""

    def __init__(self) -> None:
        self.number = 0
        """Of the line last read."""
        self.before_waiting: Callable[[], object] = lambda: None
        """Called when the lines at hand run out, since their sender may be awaiting an answer."""
        self._lines: deque[tuple[int, str]] = deque()
        self._count = 0
        self._partial = b""
        self._ended = sys.stdin is None

    @property
    def waiting(self) -> bool:
        """Whether words have arrived that nobody has read. This never waits for more."""
        return any(line for _, line in self._lines) or bool(self._partial.strip())

    def line(self) -> str | None:
        while not self._lines and not self._ended:
            self.before_waiting()
            self._fill()
        if not self._lines:
            return None
        self.number, line = self._lines.popleft()
        return line

    def put_back(self, *lines: str) -> None:
        """Have these read next, as parts of the line last read."""
        self._lines.extendleft((self.number, line) for line in reversed(lines))

    def error(self, problem: object) -> InputError:
        return InputError(str(problem), SOURCE, f"line {self.number}")

    def _fill(self) -> None:
        stream = sys.stdin.buffer
        chunk = getattr(stream, "read1", stream.read)(65_536)
        if b"\0" in chunk:  # UTF-16 or UTF-32, which cannot be cut at a newline's byte.
            chunk += stream.read(MAX_FILE_BYTES)
            self._ended = True
        self._ended |= not chunk
        data = self._partial + chunk
        if len(data) > MAX_FILE_BYTES:
            raise InputError("has a line that is far too long. Give one answer a line.", SOURCE)
        cut = len(data) if self._ended else data.rfind(b"\n") + 1
        self._partial = data[cut:]
        for line in decode(data[:cut], SOURCE).splitlines():
            self._count += 1
            if not line.lstrip().startswith("#"):
                self._lines.append((self._count, line.strip()))


@contextmanager
def player_input() -> Iterator[Keyboard | Pipe]:
    """Whichever standard input is. A terminal stops echoing and waiting for Enter until the block ends."""
    if sys.stdin is None or not sys.stdin.isatty():
        yield Pipe()
    elif sys.platform == "win32":
        yield Keyboard()
    else:
        import termios
        import tty

        before = termios.tcgetattr(sys.stdin)
        # After Ctrl-Z, the shell hands the terminal back in its own mode.
        handler = signal.signal(signal.SIGCONT, lambda *_: tty.setcbreak(sys.stdin, termios.TCSANOW))
        try:
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            yield Keyboard()
        finally:
            signal.signal(signal.SIGCONT, handler)
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
