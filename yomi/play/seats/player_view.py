"""The player's view. It is built up from what may be known, and never by taking things out of the referee's.

Nothing here counts steps or revisions, since those would tell of what the game master does unseen.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from trainer.game import Roll, Side
from trainer.match.engine import Match
from trainer.match.prompt import Prompt
from trainer.match.view import Exchange, View, view
from trainer.wording import Unit
from yomi.core.interventions import YES_OR_NO
from yomi.core.scene import Scene, Standing
from yomi.play.stage import Button, Hand, hands, verdict

Shows = Literal["nothing", "bloodied", "numbers"]
"""How much of a foe's health the game master lets players see."""
USUALLY: Shows = "bloodied"
_LONGEST_WORD = 14


@dataclass(frozen=True)
class SeenFighter:
    mark: str
    """On the map."""
    side: str
    name: str
    you: bool
    health: float | None
    """None unless the numbers are shown."""
    summary: str
    notes: tuple[str, ...]
    square: tuple[int, int] | None = None
    """Given if the map does not show their mark."""
    acting: bool = False
    near: bool = True
    """Whether it is the player, or whom they are fighting."""


@dataclass(frozen=True)
class Map:
    rows: tuple[str, ...]
    legend: tuple[str, ...]
    features: Mapping[str, Mapping[str, object]]


@dataclass(frozen=True)
class SeatQuestion:
    kind: Literal["move", "choice", "wait", "over"]
    text: str
    buttons: tuple[Button, ...] = ()
    listed: bool = False
    """Whether the choices are phrases, and may be many."""
    passing: bool = False
    """Whether the last only ends the turn."""


@dataclass(frozen=True)
class Reveal:
    """The latest exchange. It stays in sight until the next, however quickly the other side moves on."""

    hands: tuple[Hand, ...]
    verdict: str
    """Empty once the fight is over, where it would pass for the result."""
    line: int
    """Where its story starts."""


@dataclass(frozen=True)
class SeatReview:
    headline: str
    lines: Mapping[str, str]
    tells: tuple[str, ...]


@dataclass(frozen=True)
class PlayerView:
    title: str
    name: str
    figures: tuple[SeenFighter, ...]
    map: Map | None
    notes: tuple[str, ...]
    story: tuple[str, ...]
    reveal: Reveal | None
    question: SeatQuestion
    theirs: str
    """Whether the other side's move is in, in words."""
    review: SeatReview | None = None

    @property
    def turn(self) -> str:
        """Names the question, so that a late answer is not taken for the next one."""
        return hashlib.sha256(ascii((self.story, self.question)).encode()).hexdigest()[:16]


def sight_of(match: Match, side: Side, title: str, scene: Scene | None, shows: Shows) -> PlayerView:
    """A game without a `scene` is a matrix, in which only the moves are hidden."""
    seen, names = view(match, side), match.game.names
    figures = tuple(
        figure(standing, each.name, each.key, shows, you=each is side)
        for each, standing in zip(Side, scene.fighters if scene else (), strict=False)
    )
    ground = map_of(scene.rows, scene.legend, scene.features) if scene else None
    notes = scene.seen if scene else (match.game.describe(match.state),)
    shown = reveal_of(seen.exchange, names, side) if seen.exchange else None
    asked = question_of(seen, names)
    if asked.kind == "over":
        asked = SeatQuestion("over", result(match, (names[0], "You") if side else ("You", names[1])))
        shown = shown and replace(shown, verdict="")
    sealed = theirs(seen, names[side.other])
    return PlayerView(title, names[side], figures, ground, notes, seen.log, shown, asked, sealed)


def result(match: Match, names: tuple[str, str]) -> str:
    """Who has won a match that is over."""
    noun = "fight" if match.arena.unit is Unit.SHARE else "match"
    if (winner := match.arena.winner(match.state)) is None:
        return f"The {noun} is over, with no outright winner."
    return f"{names[winner]} {'win' if names[winner] == 'You' else 'wins'} the {noun}."


def figure(standing: Standing, mark: str, side: str, shows: Shows, *, you: bool = False) -> SeenFighter:
    name, health = standing.name, standing.health
    if you or shows == "numbers":
        notes = standing.notes if you else tuple(note for note in standing.seen if note != standing.summary)
        return SeenFighter(mark, side, name, you, health, standing.summary, notes)
    word = (
        "" if shows == "nothing" else "down" if health <= 0 else "bloodied" if health <= 0.5 else "standing"
    )
    return SeenFighter(mark, side, name, you, None, word, standing.seen)


def map_of(
    rows: tuple[str, ...], legend: tuple[str, ...], features: Mapping[str, Mapping[str, object]]
) -> Map | None:
    drawn = {mark: {key: each.get(key) for key in ("kind", "name")} for mark, each in features.items()}
    return Map(rows, legend, drawn) if rows else None


def reveal_of(shown: Exchange, names: tuple[str, str], side: Side) -> Reveal:
    called = (names[0], "You") if side else ("You", names[1])
    return Reveal(hands(shown, called, side.other), verdict(shown, called), shown.line)


def question_of(seen: View, names: tuple[str, str]) -> SeatQuestion:
    prompt = seen.prompt
    if prompt.kind == "move" or prompt.kind == "choice":
        buttons = tuple(Button(each.action, each.label) for each in prompt.choices)
        return SeatQuestion(prompt.kind, prompt.text, buttons, listed(prompt))
    if prompt.kind == "over":
        return SeatQuestion("over", "The fight is over.")
    if prompt.roll:
        return to_roll(prompt.roll)
    waiting = f"Waiting for {'the game master' if prompt.side is None else names[prompt.side]}."
    return SeatQuestion("wait", f"You chose {seen.own}. {waiting}" if seen.own else waiting)


def to_roll(roll: Roll) -> SeatQuestion:
    """For the player whose own dice are awaited. The game master enters them."""
    what = roll.seen or roll.label
    if roll.dice in YES_OR_NO:
        return SeatQuestion("wait", f"{what}. Roll for it, and tell the game master.")
    wanted = "what the dice come to" if min(roll.chances) < 0 else "the total"
    return SeatQuestion("wait", f"{what}. Roll {roll.dice}, and tell the game master {wanted}.")


def listed(prompt: Prompt) -> bool:
    return prompt.kind == "choice" and any(len(each.label) > _LONGEST_WORD for each in prompt.choices)


def theirs(seen: View, name: str) -> str:
    if seen.prompt.kind != "move":
        return ""
    return f"{name}'s move is in" if seen.prompt.seal else f"{name} is choosing"
