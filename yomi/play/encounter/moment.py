"""A step while it is being worked out, and the solved brawls that it draws on. Nothing here is saved."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from solver.errors import GameError
from solver.runtime import has_compiler
from trainer.game import Decision
from trainer.match.chance import Chance
from trainer.match.view import Exchange
from yomi.advice.character import Habit
from yomi.core import background
from yomi.core.dice import Dice
from yomi.core.progress import Progress
from yomi.core.protocol import Fight, Scenario
from yomi.errors import YomiError
from yomi.play.answers import rolled
from yomi.play.encounter.battlefield import Battlefield
from yomi.play.encounter.players import Players
from yomi.play.encounter.record import Clash, EncounterRecord, Engagement, Line, melee

_MOST_COST = 80_000_000 if has_compiler() else 600_000_000
"""Positions that are held in memory. Without the compiler each counts as many, for the time that it takes."""
_MOST_HELD = 64


class _GivenUpError(Exception):
    pass


class Fights:
    """Nearly every step moves somebody and so needs a new solution. None is worth a place on disk."""

    def __init__(self, progress: Progress, *, exact: bool) -> None:
        self._progress, self._exact = progress, exact
        self._held: dict[str, tuple[Fight[Any], int]] = {}
        self._changed = threading.Condition()
        self._worker: background.Task[None] | None = None
        self._guesses: list[Callable[[], object]] = []
        self._guessing: str | None = None
        """What the worker is solving."""
        self._in_the_way = False

    def cost(self, scenario: Scenario) -> int:
        return scenario.ruleset.cost(scenario, exact=self._exact)

    def at(self, scenario: Scenario) -> tuple[Fight[Any], Any]:
        """A fight that serves `scenario`, and the state at which that starts."""
        key, ahead = melee(scenario.SYSTEM).likeness(scenario), background.current() is not None
        with self._changed:
            while self._guessing == key:
                self._changed.wait()
            if held := self._held.pop(key, None):
                self._held[key] = held
                return held[0], melee(scenario.SYSTEM).start(scenario)
            self._guessing, self._in_the_way = (key, False) if ahead else (self._guessing, True)
        try:
            fight: Fight[Any] = scenario.ruleset.solve(scenario, self._report, exact=self._exact, keep=False)
            self._hold(key, fight)
        finally:
            if ahead:
                with self._changed:
                    self._guessing = None
                    self._changed.notify_all()
        return fight, melee(scenario.SYSTEM).start(scenario)

    def ahead(self, guesses: Iterable[Callable[[], object]] = ()) -> None:
        """Run these in the background, for what they solve, in place of any that are still waiting."""
        with self._changed:
            self._guesses = list(guesses)
            if self._guesses and self._worker is None:
                self._worker = background.Task(self._work, "yomi-ahead", daemon=False)

    def _hold(self, key: str, fight: Fight[Any]) -> None:
        cost = self.cost(fight.scenario)
        with self._changed:
            held = self._held
            held[key] = fight, cost
            while len(held) > _MOST_HELD or (len(held) > 2 and sum(c for _, c in held.values()) > _MOST_COST):
                del held[next(iter(held))]

    def _work(self, go_on: Progress) -> None:
        while True:
            go_on(0)
            with self._changed:
                if not (self._guesses and threading.main_thread().is_alive()):
                    self._worker = None
                    return
                guess, self._in_the_way = self._guesses.pop(0), False
            with suppress(_GivenUpError, YomiError, GameError):  # The real step will say what is wrong.
                guess()

    def _report(self, done: float) -> None:
        ahead = background.current()
        (ahead or self._progress)(done)
        if ahead and done < 1 and (self._in_the_way or not threading.main_thread().is_alive()):
            raise _GivenUpError


@dataclass
class Moment(Battlefield):
    record: EncounterRecord
    """With the steps before this one."""
    fights: Fights
    players: Players
    lines: list[Line] = field(default_factory=list)
    played: Clash | None = None
    exchange: Exchange | None = None

    def tell(
        self, *texts: str, kind: Literal["story", "round", "aside"] = "story", seen: bool | str = False
    ) -> None:
        """`seen` says that the lines hold no number that players must not know, or gives their words."""
        self.lines += [
            Line(text=each, kind=kind, seen=each if seen is True else seen or "") for each in texts if each
        ]

    def habit(self, brawl: Engagement, decision: Decision) -> Habit | None:
        return self.players.habit(self.record, self.world, brawl.pair, decision)

    @property
    def number(self) -> int:
        return len(self.record.entries)

    def chance(self, step: int, purpose: str = "bout") -> Chance:
        """It depends only on the seed and the step, so an undo and a redo change nothing.

        The seals in saved encounters follow from the very words of `purpose`.
        """
        return Chance(
            int.from_bytes(hashlib.sha256(f"{self.record.seed} {purpose} {step}".encode()).digest())
        )

    def roll(self, dice: Dice, purpose: str) -> int:
        return rolled(dice, self.chance(self.number, purpose).roller(0, by_hand=True))
