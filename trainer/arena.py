"""A game, with what the trainer needs to know of it beyond the `Game` protocol."""

import difflib
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

from trainer.errors import PlayError
from trainer.game import Decision, Game, Roller, Side, State
from trainer.wording import Unit


@dataclass(frozen=True)
class Arena:
    game: Game[Any]
    kind: str
    """The sort of game: "brawl". Evidence for tells adds up over bouts of one kind."""
    unit: Unit = Unit.SHARE
    picture: Callable[[Any], str] = lambda state: ""
    """Draws a state in plain text, where `Game.describe` is not enough to choose by."""
    secret: bool = True
    """Whether any decision is secret. If none is, nobody has a habit or reads one."""

    def score(self, state: Any, side: Side, total: float) -> float:
        """The value of `state` to `side`, when the two sides' scores add up to `total`."""
        value = self.game.value(state)
        return total - value if side else value

    def winner(self, state: Any) -> Side | None:
        """Of a game that is over: who has more points, or who has won a fight outright."""
        first = self.game.decision(self.game.start)
        a, b = (self.score(state, side, first.total if first else 1.0) for side in Side)
        if math.isclose(a, b, abs_tol=1e-9) or (self.unit is Unit.SHARE and min(a, b) > 0):
            return None
        return Side.A if a > b else Side.B


def named(words: str, decision: Decision, side: Side) -> str:
    """The action that `words` picks, by what people call it or by its name in files."""
    actions = decision.actions[side]
    with suppress(PlayError):
        return actions[pick(words, actions)]
    return actions[pick(words, decision.labelled(side))]


def pick(words: str, options: Sequence[str]) -> int:
    """The option that `words` names, in any letter case: in full, or by a start that only it has."""
    if words in options:
        return options.index(words)
    wanted = " ".join(words.casefold().split())
    folded = [" ".join(option.casefold().split()) for option in options]
    found = [i for i, option in enumerate(folded) if option == wanted]
    found = found or [i for i, option in enumerate(folded) if wanted and option.startswith(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        raise PlayError(
            f"{words[:80]!r} could be {' or '.join(repr(options[i]) for i in found[:4])}. Say which."
        )
    close = difflib.get_close_matches(wanted[:100], options, n=1)
    mend = f"Did you mean {close[0]!r}?" if close else f"Choose from: {'; '.join(options)}."
    raise PlayError(f"{words[:80]!r} is not a choice here. {mend}")


@runtime_checkable
class Preparing(Protocol):
    """A `Game` too large to have solved at once. Others need no such method."""

    def prepare(self, state: Any) -> None:
        """Start on what may be asked after `state`, in the background, and return at once."""


def prepare(game: Game[State], state: State) -> None:
    """For live play to call after each step."""
    if isinstance(game, Preparing):
        game.prepare(state)


class Secret(NamedTuple):
    """What one side could not see, as a question for afterwards."""

    question: str
    suspects: tuple[str, ...]
    """Empty if play gave it all away."""
    culprit: int
    likeliest: int
    """By what that side saw."""
    truth: str
    """In a sentence."""

    def reply(self, guess: int | None) -> str:
        """A guess is judged by what could be known, as well as by the truth."""
        if guess is None:
            return self.truth
        if guess == self.culprit:
            verdict = "Right" if guess == self.likeliest else "Right, though the moves pointed elsewhere"
        else:
            verdict = "Wrong, though the moves did point that way" if guess == self.likeliest else "Wrong"
        return f"{verdict}. {self.truth}"

    def to_json(self, guess: int | None) -> dict[str, Any]:
        return {"question": self.question, "suspects": self.suspects, "named": self.reply(guess)} | {
            "named_right": None if guess is None else guess == self.culprit
        }


@runtime_checkable
class Secretive(Protocol):
    """A `Game` in which one side may have something to hide."""

    def dealt(self, roll: Roller, *, afresh: bool = False) -> Any:
        """The start, with all that is left to chance settled in secret. With `afresh`, all of it is left."""

    def secret(self, state: Any, side: Side) -> Secret | None:
        """What is hidden from `side`, in a game that was `dealt`."""


def dealt(game: Game[State], roll: Roller, *, afresh: bool = False) -> State:
    return game.dealt(roll, afresh=afresh) if isinstance(game, Secretive) else game.start
