"""What advice needs to know of a rule set. The defaults read `Decision` alone, and suit any game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, Protocol

import numpy as np

from solver.arrays import Floats
from trainer.choice import Choice
from trainer.game import Decision, Game, Side, State
from yomi.errors import InputError

Bent = Literal["bold", "wary"]


@dataclass(frozen=True, eq=False)
class Pursuit:
    """How a character goes for its wish in one exchange. Matrices have a row for each of its actions."""

    action: int
    order: str
    """What it does with a win, as the follow-up decision names it."""
    then: str
    """The same with its dice."""
    anywhere: str
    """The same with no direction."""
    scores: Floats
    """Its score against each reply."""
    granted: Floats
    """The chance of the wish against each reply; all 0 if this only brings it nearer."""


class Wish(Protocol[State]):
    """A motive in the hands of one character."""

    @property
    def words(self) -> str:
        """Follows "wants"."""

    def pursuit(self, state: State) -> Pursuit | None:
        """At a secret decision; None if nothing that the character does there helps."""

    def chances(self, state: State) -> Floats:
        """The chance of the wish after each pair of actions, when wins are used for the score."""

    def exchange(self, state: State) -> tuple[State, str] | None:
        """At a follow-up: the exchange that the character has just won, and with which action."""


class Look(NamedTuple):
    """What can be seen of a position at a glance. Positions that look alike share a row of a card."""

    circumstances: tuple[str, ...]
    health: tuple[str, str] = ("", "")
    """Each side's health, roughly."""


class Coach(Generic[State]):
    """A rule set overrides what it can say better in its own terms. Actions are indices."""

    def __init__(self, fight: Game[State]) -> None:
        self.fight = fight

    def decision(self, state: State) -> Decision:
        if (decision := self.fight.decision(state)) is None:
            raise InputError(f"The fight is over, so there is no move to make. {self.fight.describe(state)}.")
        return decision

    def at_a_seat(self, state: State, side: Side, past: Sequence[Choice]) -> Decision:
        """The decision as a player could know it who has not read the other's sheet, but has made `past`."""
        return self.decision(state).seen_by(side)

    def recalling(self, state: State, past: Sequence[Choice]) -> State:
        """`state` with what `past` showed of a fighter who has only now been hidden."""
        return state

    # One move

    def chooser(self, state: State, side: Side) -> str:
        """Who decides for `side`: the fighter, or a friend."""
        return self.fight.names[side]

    def then(self, state: State, side: Side, action: int, *, anywhere: bool = False) -> str:
        """The best use of a win, if wins have uses. With `anywhere`, it names no direction."""
        return ""

    def threat(self, state: State, side: Side, action: int) -> str:
        """What a win would let `side` do, if it is more than the usual: "throw Mara over the edge"."""
        return ""

    def tie_ground(self, state: State, action: int, side: Side) -> str:
        """Why `side` wins when both pick its action: "on Strength"."""
        return ""

    def odds(self, state: State, side: Side, action: int) -> str:
        """A sentence on the roll that an action needs, or on what else makes it good or bad."""
        return ""

    def best(self, state: State, side: Side) -> int:
        """At an open decision, the first option that is as good as any."""
        decision = self.decision(state).seen_by(side)
        scores = decision.scores(side)[:, 0]
        return int((scores >= scores.max() - 2 * decision.error).argmax())

    def aside(self, state: State, side: Side) -> str:
        """A sentence on what the friends of `side` should do meanwhile."""
        return ""

    def answers(self, state: State) -> bool:
        """Whether the decision is a reply to what the other side has just announced."""
        return self.decision(state).kind == "open"

    def liked(self, decision: Decision, side: Side, bent: Bent) -> Floats:
        """1 for each action that suits a bent: the one with the most to gain, or the least to lose."""
        scores = decision.scores(side)
        appeal = scores.max(axis=1) if bent == "bold" else scores.min(axis=1)
        return np.asarray(appeal >= appeal.max() - 2 * decision.error, np.float64)

    def wish(self, side: Side, motive: str) -> Wish[State]:
        """Raises `InputError` if the motive makes no sense in this fight."""
        raise InputError("is for brawls only. Leave it out.", key="motive")

    # A card

    def look(self, state: State) -> Look:
        decision, names = self.decision(state), self.fight.names
        seen = (f"{names[side]} {tag}" for side in Side for tag in decision.situation[side])
        return Look((*filter(None, [decision.prompt]), *seen))

    def briefing(self) -> list[str]:
        """What the head of a card says of the fighters and the rules."""
        return [f"{self.fight.describe(self.fight.start)}."]

    def standing_orders(self, visits: Mapping[State, int]) -> list[str]:
        """Rules of thumb for the open decisions among `visits`, which are how often each was met."""
        return []

    # Simulated fights

    def is_exchange(self, state: State) -> bool:
        """Whether the decision counts towards the fight's length."""
        return not self.decision(state).follow_up

    def climbing(self, state: State) -> bool:
        return False

    def winner(self, state: State) -> Side | None:
        """Who has won a fight that is over."""
        return {1.0: Side.A, 0.0: Side.B}.get(self.fight.value(state))

    def hp_lost(self, state: State) -> tuple[int, int]:
        """Since the start."""
        return 0, 0

    def at_hand(self, state: State) -> bool:
        """Whether `state` needs no further solving."""
        return True
