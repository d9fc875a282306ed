"""Turn a mix into a table that a person can roll on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trainer.wording import whole_parts

FACES = 20


@dataclass(frozen=True)
class Band:
    """The faces of a d20, from `low` to `high`, that call for one action."""

    low: int
    high: int
    action: str

    @property
    def faces(self) -> str:
        return f"{self.low}-{self.high}" if self.high > self.low else str(self.low)


def face_counts(mix: Iterable[float]) -> list[int]:
    """How many faces each action gets: the split of twenty that is nearest to `mix`."""
    return whole_parts(mix, FACES)


def bands(actions: Sequence[str], mix: Iterable[float]) -> list[Band]:
    """The d20 table for a mix. An action too rare for one face is left out."""
    table, last = [], 0
    for action, count in zip(actions, face_counts(mix), strict=True):
        if count:
            table.append(Band(last + 1, last + count, action))
            last += count
    return table


def table_line(actions: Sequence[str], mix: Iterable[float]) -> str:
    """The d20 table on one line: "1-12 punch, 13-20 grab"."""
    return ", ".join(f"{band.faces} {band.action}" for band in bands(actions, mix))
