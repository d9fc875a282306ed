"""What a bout shows the player: the choice before them, and what came of each one."""

from dataclasses import dataclass
from typing import Any

from trainer.analysis.scoring import Split, costs, expected
from trainer.choice import Choice
from trainer.game import Decision, Side
from trainer.match.chance import Seal
from trainer.wording import Unit, how_much, mix_words

SURENESS = {"hunch": 0.5, "likely": 0.7, "sure": 0.9}
"""How sure a call can be, in one tap."""


@dataclass(frozen=True)
class Scored:
    action: str
    label: str
    score: float
    """The player's expected final score against the recommended opposing mix."""
    share: float
    """Its share of the recommended mix."""
    cost: float
    """Zero unless it is a mistake."""

    @property
    def note(self) -> str:
        return f"{how_much(self.cost)} worse" if self.cost else "best"


@dataclass(frozen=True)
class Coaching:
    """A choice that waits for the player, with what best play makes of it. It gives no sealed move away."""

    number: int
    """How many choices the player has made so far."""
    exchange: int
    """How many secret decisions the bout has had, this one included."""
    decision: Decision
    side: Side
    unit: Unit
    seal: str | None
    """The hash of the opponent's move, if the decision is secret."""

    @property
    def options(self) -> list[Scored]:
        """From best to worst for a follow-up, and otherwise in the game's order."""
        decision, side = self.decision, self.side
        figures = (expected(decision, side), decision.plan(side).mix, costs(decision, side))
        rows = zip(
            decision.actions[side], decision.labelled(side), *(f.tolist() for f in figures), strict=True
        )
        found = [Scored(*row) for row in rows]
        return sorted(found, key=lambda option: (-option.share, option.cost)) if decision.follow_up else found

    @property
    def best(self) -> str | None:
        """The best action, if the decision is open."""
        return None if self.decision.secret else max(self.options, key=lambda option: option.share).action

    @property
    def hint(self) -> str:
        plan, options = self.decision.plan(self.side), self.options
        mix = mix_words(self.decision.labelled(self.side), plan.mix)
        words = f"Best play: {mix}."
        worst = max(options, key=lambda option: option.cost)
        if worst.cost:
            words += f" Worst is {worst.label}, which costs {self.unit.amount(worst.cost)}."
        return words

    def to_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "exchange": self.exchange,
            "secret": self.decision.secret,
            "follow_up": self.decision.follow_up,
            "question": self.decision.prompt,
            "options": [vars(option) for option in self.options],
            "best": self.best,
            "seal": self.seal,
            "hint": self.hint,
        }


@dataclass(frozen=True)
class Turn:
    """A decision that has been carried out, by the player, the opponent or both."""

    move: Choice
    exchange: int
    """How many secret decisions the bout had had, this one included."""
    story: str
    seal: Seal | None
    split: Split

    @property
    def reveal(self) -> str:
        """Both moves of a secret exchange, and how it went; empty for an open decision."""
        if not self.move.decision.secret:
            return ""
        verdict = {"won": "you win", "lost": "you lose", "tied": "a draw"}[self.move.outcome]
        return "Your {} meets their {}: {}. {}".format(*self.move.labels, verdict, self.called).strip()

    @property
    def called(self) -> str:
        """How the call went. Its score would give the opponent's mix away, so that waits for the review."""
        if (call := self.move.call) is None:
            return ""
        right = call.action == self.move.other_action
        return "You called it." if right else f"You had called {self.move.decision.label(call.action)}."

    def to_json(self) -> dict[str, Any]:
        move, seal = self.move, self.seal
        return {
            "exchange": self.exchange,
            "secret": move.decision.secret,
            "position": move.position,
            "player": move.action or None,
            "opponent": move.other_action or None,
            "outcome": move.outcome if move.decision.secret else None,
            "reveal": self.reveal,
            "call": move.call and move.call._asdict(),
            "story": self.story,
            "seal": seal and {"hash": seal.digest, "text": seal.text},
        }
