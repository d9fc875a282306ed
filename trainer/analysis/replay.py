"""A past bout, a choice at a time, with what the opponent was likely to do and what gave it away."""

from collections.abc import Sequence
from dataclasses import dataclass

from trainer.analysis.lessons import Numbered, numbered
from trainer.choice import Choice
from trainer.wording import capital, percents

_OUTCOMES = {"won": "you won", "lost": "you lost", "tied": "a draw"}


@dataclass(frozen=True)
class Frame:
    when: str
    position: str
    actions: tuple[str, str]
    """The player's, and the opponent's if it had a say."""
    labels: tuple[str, str]
    outcome: str
    played: str
    likely: tuple[tuple[str, str, float], ...]
    """Each of the opponent's actions, with its label and its chance."""
    percents: tuple[str, ...]
    """Those chances as they are shown."""
    tip: str
    verdict: str
    grade: str
    """"read", "missed", "mistake" or nothing."""


def frames(moves: Sequence[Choice], *, spoil: bool = True) -> list[Frame]:
    """Without `spoil`, only what the player saw at the time."""
    return [_frame(step, spoil) for step in numbered(moves)]


def _frame(step: Numbered, spoil: bool) -> Frame:
    move, other = step.move, step.move.side.other
    secret, decision = move.decision.secret, move.decision
    played, tip, likely = f"You chose {move.labels[0]}.", "", []
    if secret:
        played = "Your {} met their {}: {}.".format(*move.labels, _OUTCOMES[move.outcome])
    elif decision.prompt:
        played = f"{decision.prompt.rstrip('.')}. {played}"
    if move.call:
        played += f" You had called {decision.label(move.call.action)}, {move.call.sure:.0%} sure."
    if secret and spoil and move.opposing is not None:
        likely = list(
            zip(decision.actions[other], decision.labelled(other), move.opposing.tolist(), strict=True)
        )
        plain = f"they were leaning to {step.likely}" if step.leaning else "nothing gave this one away"
        tip = f"{capital(move.tip or plain)}."
    grade, verdict = _judged(step) if spoil else ("", "")
    return Frame(
        when=capital(step.when),
        position=capital(move.position),
        actions=(move.action, move.other_action),
        labels=move.labels,
        outcome=move.outcome if secret else "",
        played=played,
        likely=tuple(likely),
        percents=tuple(percents(chance for *_, chance in likely)),
        tip=tip,
        verdict=verdict,
        grade=grade,
    )


def _judged(step: Numbered) -> tuple[str, str]:
    if step.read:
        return "read", "A good read." if step.move.outcome == "won" else "A good read, and bad luck."
    if step.readable:
        return "missed", f"The answer was {step.answer}."
    if step.slipped:
        return "mistake", f"A mistake: best play is {step.better}."
    return "", "It was too soon to see that." * step.leaning
