"""The failures that a user can mend. Front ends show their message and nothing else."""

from collections.abc import Iterator
from contextlib import contextmanager


class YomiError(Exception):
    """Base of every error whose message is written for the user."""


class InputError(YomiError, ValueError):
    """Bad input. The message names the source, the place in it and the mend."""

    def __init__(self, problem: str, source: str = "", place: str = "", key: str = "") -> None:
        super().__init__(problem, source, place, key)
        self.problem = problem
        self.source = source
        """The file or option that the input came from."""
        self.place = place
        """Where in it, for a person: "line 4"."""
        self.key = key
        """The dotted scenario key at fault, if there is one: "a.hp"."""

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.source, self.place, self.key) if part)
        return f"{where}: {self.problem}" if where else self.problem


class TooLargeError(InputError):
    """The input is past a stated limit. The message says what to shrink."""


class TakenError(InputError):
    """Something else is saved under that name, and would be lost. It can be replaced with consent."""


class UnknownKeyError(InputError):
    """A table was given a key that it does not take."""


class EncounterError(InputError):
    """An encounter was given where a fight of two is needed."""

    def __init__(self, problem: str = "", source: str = "", place: str = "", key: str = "") -> None:
        usual = (
            "is an encounter, and this needs a fight of two. `yomi solve` and `yomi table` take it whole; "
            "for one pair, give --a and --b in its place."
        )
        super().__init__(problem or usual, source, place, key)


class StorageError(YomiError):
    """Saved data could not be read or written. What was on disk is untouched."""


@contextmanager
def blaming(source: str = "", *, key: str = "") -> Iterator[None]:
    """Bad input in the block is the fault of this file or option, or of this dotted key."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.problem, source or error.source, error.place, key or error.key) from None
