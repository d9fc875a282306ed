"""A match as the page lays it out: two cards, the latest of the story, and what to tap."""

import re
from dataclasses import dataclass

from trainer.game import Roll, Side
from trainer.match.prompt import Prompt
from trainer.match.view import Exchange, View
from trainer.wording import capital
from yomi.core.interventions import YES_OR_NO
from yomi.core.scale import Scale
from yomi.play.answers import how_to_roll
from yomi.play.story import OPENED_SEAL

_RECAP = 3
_LONG_NAME = 12


@dataclass(frozen=True)
class Hand:
    side: str
    name: str
    action: str | None
    """None while the card is face down."""
    label: str | None
    won: bool
    turning: bool
    """Whether this is the sealed one."""


@dataclass(frozen=True)
class Button:
    action: str
    label: str
    note: str = ""


@dataclass(frozen=True)
class Pad:
    """For typing in a roll."""

    low: int
    high: int
    how: str
    words: tuple[str, ...]
    """For 0 and for 1, if it only comes off or not."""


@dataclass(frozen=True)
class Asking:
    kind: str
    text: str
    buttons: tuple[Button, ...] = ()
    ranked: bool = False
    caption: str = ""
    """What the buttons' notes are."""
    seal: str | None = None
    note: str = ""
    pad: Pad | None = None


@dataclass(frozen=True)
class Stage:
    steps: int
    hands: tuple[Hand, ...]
    """Empty if nothing is sealed or was lately revealed."""
    verdict: str
    """Of the exchange. Empty at the end of a bout, where it would pass for the result."""
    revealed: int | None
    """The step that turned the cards over."""
    earlier: tuple[str, ...]
    lines: tuple[str, ...]
    asking: Asking


def asking(prompt: Prompt, scale: Scale) -> Asking:
    if roll := prompt.roll:
        words = YES_OR_NO.get(roll.dice, ())
        pad = Pad(min(roll.chances), max(roll.chances), how_to_roll(roll), words)
        return Asking("roll", roll.label if words else prompt.text, caption=_wanted(roll), pad=pad)
    buttons = tuple(Button(each.action, each.label, _chance(each.score, scale)) for each in prompt.choices)
    caption = (
        (f"{capital(scale.noun)} afterwards" if scale.chance else "The best first") if prompt.ranked else ""
    )
    return Asking(prompt.kind, prompt.text, buttons, prompt.ranked, caption, prompt.seal, prompt.note)


def _chance(score: float | None, scale: Scale) -> str:
    """A score that is no chance of winning means little at a glance, and is left to "Best play now"."""
    return scale.show(score, fine=True) if score is not None and scale.chance else ""


def stage(
    view: View, names: tuple[str, str], sealer: Side, asked: Asking, news: tuple[str, ...], opening: str
) -> Stage:
    """`news` is what the step just taken has to tell, and `opening` is said until there is a story."""
    shown, log = view.exchange, view.log
    cards = hands(shown, names, sealer) if shown or asked.kind == "move" else ()
    since = log[-_RECAP:]
    if shown and shown.told in since:
        since = since[since.index(shown.told) + 1 :]
    lines = tuple(line for line in news or since if line and not (shown and line == shown.told))
    earlier = () if shown else tuple(line for line in since if line not in lines)
    earlier, lines = (tuple(OPENED_SEAL.sub("", line) for line in each) for each in (earlier, lines))
    lines = lines if log or lines else (opening,)
    revealed = shown.step if shown else None
    return Stage(view.steps, cards, verdict(shown, names), revealed, earlier, lines, asked)


def hands(shown: Exchange | None, names: tuple[str, str], sealer: Side) -> tuple[Hand, ...]:
    return tuple(
        Hand(
            side.key,
            names[side],
            shown.actions[side] if shown else None,
            shown.labels[side] if shown else None,
            won=shown is not None and shown.winner is side,
            turning=side is sealer,
        )
        for side in Side
    )


def verdict(shown: Exchange | None, names: tuple[str, str]) -> str:
    if shown is None or shown.winner is None:
        return "No winner" if shown and shown.settled else "v"
    winner = _short(names[shown.winner])
    return "You win" if winner == "You" else f"{winner} wins"


def _wanted(roll: Roll) -> str:
    """Which number a pad takes, where that is not simply what one die shows."""
    if roll.dice in YES_OR_NO or min(roll.chances) < 0 or re.fullmatch(r"1?d\d+", roll.dice):
        return ""
    bonus = re.search(r"[+-]\d+$", roll.dice)
    return f"Give the total, with the {bonus[0]}" if bonus else "Give the total"


def _short(name: str) -> str:
    return name if len(name) <= _LONG_NAME else f"{name[: _LONG_NAME - 1].rstrip()}…"
