"""Draw plots without a display, and save them whole or not at all."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from yomi.core.text import printable
from yomi.errors import InputError
from yomi.storage.home import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FORMATS = ("png", "svg", "pdf")


def plot_format(path: Path) -> str:
    """The format that `path` asks for. Call it before a long job to refuse a bad name at once."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in _FORMATS:
        raise InputError("is not the name of a plot. End it with .png, .svg or .pdf.", str(path))
    return suffix


def caption(text: str, most: int = 30) -> str:
    """A user's text on one line of at most this many letters."""
    text = " ".join(printable(text).split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


@contextmanager
def figure(path: Path, size: tuple[float, float]) -> Iterator["Figure"]:
    """A figure, `size` inches large, that is saved to `path` on leaving. Text in it is never a formula."""
    kind = plot_format(path)
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context({"text.parse_math": False, "text.usetex": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # Such a letter is drawn as a box.
        drawn = Figure(figsize=size, dpi=120, layout="constrained")
        yield drawn
        with replacing(path) as stream:
            drawn.savefig(stream, format=kind)
