"""All that a match remembers: its steps, the deed that waits for dice, and the sealed moves.

It must not reach a player.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from pydantic import Field

from trainer.choice import Choice
from trainer.errors import PlayError
from trainer.game import Game, Roll, Roller, Side, Step
from trainer.match.prompt import Prompt
from trainer.stored import Count, Share, SideKey, Stored


class UnfitError(PlayError):
    """A saved deed names a move or a roll that the game does not offer."""


class Deed(Stored):
    """Subclass this for whatever can happen to a game from outside its own decisions."""

    rolls: tuple[int, ...] = ()

    def carry_out(self, game: Any, state: Any, roll: Roller) -> Step[Any]:
        raise NotImplementedError

    def question(self, game: Any, state: Any) -> Prompt | None:
        """The choice that it waits for before any dice."""
        return None

    def answered(self, action: str) -> Self:
        raise NotImplementedError

    def afresh(self) -> Self | None:
        """The deed as it starts again, if its saved rolls no longer fit. None drops it."""
        return None


class Play(Deed):
    """Both sides' actions at a decision, by name."""

    kind: Literal["play"] = "play"
    actions: tuple[str, str]
    opposing: tuple[Share, ...] | None = None
    """The mix that the policy facing `Match.side` drew from."""

    def indices(self, game: Game[Any], state: Any) -> tuple[int, int]:
        decision = game.decision(state)
        if decision is None or any(self.actions[side] not in decision.actions[side] for side in Side):
            raise UnfitError("a saved move is impossible")
        return decision.actions[0].index(self.actions[0]), decision.actions[1].index(self.actions[1])

    def carry_out(self, game: Game[Any], state: Any, roll: Roller) -> Step[Any]:
        return game.play(state, *self.indices(game, state), roll)

    def foregone(self, game: Game[Any], state: Any) -> Side | None:
        """Who has won the exchange while it waits for dice, if those cannot change that."""
        decision, (a, b) = game.decision(state), self.indices(game, state)
        if decision is None or decision.wins is None:
            return None
        if not self.rolls:
            return next((side for side in Side if decision.wins[side, a, b] == 1), None)
        # Who wins is rolled for first, so any results will do for the rest.
        rolled = iter(self.rolls)
        return self.carry_out(game, state, lambda wanted: next(rolled, min(wanted.chances))).winner


@dataclass(frozen=True)
class Tried:
    """Either `step` or `wanted` is set."""

    rolls: tuple[int, ...]
    step: Step[Any] | None = None
    wanted: Roll | None = None


class _WantedError(Exception):
    def __init__(self, roll: Roll) -> None:
        self.roll = roll


def attempt(game: Game[Any], state: Any, deed: Deed, unseen: Roller) -> Tried:
    """Replay `deed` from its start with its rolls so far. `unseen` settles what nobody rolls by hand."""
    used: list[int] = []

    def roll(wanted: Roll) -> int:
        if len(used) < len(deed.rolls):
            if deed.rolls[len(used)] not in wanted.chances:
                raise UnfitError("a saved roll is impossible")
            used.append(deed.rolls[len(used)])
        elif wanted.dice:
            raise _WantedError(wanted)
        else:
            used.append(unseen(wanted))
        return used[-1]

    try:
        step = deed.carry_out(game, state, roll)
    except _WantedError as error:
        return Tried(tuple(used), wanted=error.roll)
    return Tried(tuple(used), step)


class Draw(Stored):
    """A sealed move."""

    action: str
    mix: tuple[Share, ...]
    number: Count
    """Which salt seals it."""
    chosen: bool = False
    """Whether somebody picked it."""
    by: SideKey | None = None
    """The person whose move it is; None if it is a policy's."""
    after: Count | None = Field(default=None, exclude=True)
    """Unused, and accepted only so that older saves open."""


@dataclass(frozen=True)
class Entry:
    """One step, and the moment that it leads to. Undoing it is dropping it."""

    state: Any
    story: tuple[str, ...] = ()
    typed: bool = True
    """False for what the match did unasked: a policy's open choices, and the dice that it rolls."""
    pending: Deed | None = None
    """What has begun at `state`, and waits for a choice or for dice."""
    sealed: Draw | None = None
    """A move that was chosen, or drawn afresh, in the place of the first draw."""
    played: int = 0
    """How many deeds have been carried out so far."""
    move: Choice | None = None
    """The decision that this step completed, as `Match.side` met it."""
    seen: tuple[str, ...] = ()
    """The story as players may hear it."""


@dataclass
class Ledger:
    entries: list[Entry]
    real_dice: bool = False
    drawn: int = 0
    """How many moves have been sealed."""
    draws: dict[str, Draw] = field(default_factory=dict)
    """A policy's move at each moment. It outlives an undo, so that it is drawn only once."""
    shown: tuple[int, ...] = ()
    """The numbers of the moves that have been revealed, even in steps that were then undone."""

    def since(self, earlier: Self) -> list[Entry]:
        """The entries that an earlier copy lacks, though some of its own may have been dropped for them."""
        kept = min(len(self.entries), len(earlier.entries))
        while self.entries[kept - 1] is not earlier.entries[kept - 1] and kept > 1:
            kept -= 1
        return self.entries[kept:]

    def copy(self) -> Self:
        return replace(self, entries=self.entries.copy(), draws=self.draws.copy())


def story(entries: Iterable[Entry]) -> tuple[str, ...]:
    return tuple(line for entry in entries for line in entry.story)
