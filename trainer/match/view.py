"""What each viewer may know of a match."""

from collections.abc import Sequence
from dataclasses import dataclass

from trainer.game import Side
from trainer.match.engine import Match
from trainer.match.ledger import Entry, Play, story
from trainer.match.prompt import Option, Prompt


@dataclass(frozen=True)
class Exchange:
    """A secret decision whose moves lie face up."""

    step: int
    """The step that revealed it."""
    told: str
    """The line of the story that gives both moves, and opens the seal."""
    actions: tuple[str, str]
    labels: tuple[str, str]
    winner: Side | None
    settled: bool
    """False while its dice are awaited. There is then a `winner` only if they cannot change that."""
    line: int = 0
    """Where `told` stands in the viewer's log."""


@dataclass(frozen=True)
class View:
    steps: int
    prompt: Prompt
    log: tuple[str, ...]
    exchange: Exchange | None
    own: str | None
    """A seat's own sealed move."""


def view(match: Match, viewer: Side | None = None) -> View:
    """The referee, None, knows all but a sealed move. A seat gets no scores, and only its own questions."""
    prompt, own = match.prompt(viewer), None
    entries = match.ledger.entries
    if viewer is not None:
        prompt, held = _for_seat(prompt, viewer), match.last.sealed
        own = held.action if held and held.by == viewer.key else None
    log, exchange = _heard(entries, viewer), latest_exchange(match, viewer)
    return View(len(entries) - 1, prompt, log, exchange, own)


def _heard(entries: Sequence[Entry], viewer: Side | None) -> tuple[str, ...]:
    return story(entries) if viewer is None else tuple(line for entry in entries for line in entry.seen)


def _for_seat(prompt: Prompt, viewer: Side) -> Prompt:
    if prompt.roll and prompt.roll.by is viewer:
        return Prompt("wait", "", roll=prompt.roll)
    if prompt.side is not viewer:
        return Prompt("over" if prompt.kind == "over" else "wait", "", prompt.side)
    choices = [
        Option(each.action, each.label) for each in prompt.choices if each.action not in prompt.withheld
    ]
    if prompt.ranked:
        choices.sort(key=lambda each: each.label)
    text = prompt.seen or f"Your {prompt.kind}"
    return Prompt(prompt.kind, text, viewer, tuple(choices), seal=prompt.seal)


def latest_exchange(match: Match, viewer: Side | None = None) -> Exchange | None:
    """None before the first, and once the viewer has heard of something entered that is no part of it."""
    entries = match.ledger.entries
    for step in reversed(range(1, len(entries))):
        pending, move = entries[step].pending, entries[step].move
        entered = entries[step].typed and (viewer is None or entries[step].seen)
        decision = match.game.decision(entries[step - 1].state)  # A saved move's own has lost its kind.
        if decision and decision.secret and isinstance(pending, Play):
            actions, winner = pending.actions, pending.foregone(match.game, entries[step].state)
        elif decision and decision.secret and move:
            actions = (move.other_action, move.action) if move.side else (move.action, move.other_action)
            winner = move.winner
        elif entered and not _follows_up(match, step):
            return None
        else:
            continue
        first = next(each for each in range(step, 0, -1) if entries[each - 1].pending is None)
        labels = decision.label(actions[0]), decision.label(actions[1])
        told, line = "".join(_heard([entries[first]], viewer)[:1]), len(_heard(entries[:first], viewer))
        return Exchange(first, told, actions, labels, winner, pending is None, line)
    return None


def _follows_up(match: Match, step: int) -> bool:
    """Whether a step was a follow-up. The game is asked, since a saved move does not record that."""
    decision = match.game.decision(match.ledger.entries[step - 1].state)
    return bool(decision and decision.follow_up)
