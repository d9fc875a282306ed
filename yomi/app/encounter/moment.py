"""A step while it is being worked out. Nothing here is shown or saved, so one can be tried and dropped."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from trainer.match.chance import Chance
from trainer.match.view import Exchange
from yomi.app.answers import rolled
from yomi.app.encounter.battlefield import Battlefield
from yomi.app.encounter.record import Line, Record
from yomi.app.encounter.solving import Fights
from yomi.app.encounter.world import Bout
from yomi.core.dice import Dice


@dataclass
class Moment(Battlefield):
    record: Record
    """With the steps before this one."""
    fights: Fights
    lines: list[Line] = field(default_factory=list)
    played: Bout | None = None
    exchange: Exchange | None = None

    def tell(
        self, *texts: str, kind: Literal["story", "round", "aside"] = "story", seen: bool | str = False
    ) -> None:
        """`seen` says that the lines hold no number that players must not know, or gives their words."""
        self.lines += [
            Line(text=each, kind=kind, seen=each if seen is True else seen or "") for each in texts if each
        ]

    @property
    def number(self) -> int:
        return len(self.record.entries)

    def chance(self, step: int, purpose: str = "bout") -> Chance:
        """It depends only on the seed and the step, so an undo and a redo change nothing."""
        return Chance(
            int.from_bytes(hashlib.sha256(f"{self.record.seed} {purpose} {step}".encode()).digest())
        )

    def roll(self, dice: Dice, purpose: str) -> int:
        return rolled(dice, self.chance(self.number, purpose).roller(0, by_hand=True))
