"""What is begun in a match, and carried out as far as the dice at hand allow."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from trainer.errors import PlayError
from trainer.game import Game, Roll, Roller, Side, Step
from trainer.match.prompt import Prompt
from trainer.stored import Share, Stored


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
        """What is left of it if it cannot be picked up where it stopped."""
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
