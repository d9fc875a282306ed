"""Advice as the terminal and the page ask for it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from trainer.game import Side
from yomi.advice.card import Card, card
from yomi.advice.card_page import fitted
from yomi.advice.character import Character
from yomi.advice.interventions import Challenge, Shot
from yomi.core.progress import Progress
from yomi.core.protocol import Fight, Scenario
from yomi.errors import InputError


@dataclass(frozen=True)
class Verdict:
    """The answer to a question of yes or no, from the side of whoever asks."""

    headline: str
    warning: str | None
    lines: list[str]
    notes: tuple[str, ...]
    side: Side
    heading: str
    """Says what `scores` are: "Mara's chance to win"."""
    scores: dict[str, float]
    shown: dict[str, str]
    """The same as text."""


def verdict(found: Challenge | Shot) -> Verdict:
    side, scale = found.side, found.scale
    scores = {case: 1 - score if side else score for case, score in found.cases.items()}
    shown = {case: scale.show(score, fine=True) for case, score in scores.items()}
    heading = f"{found.names[side]}'s {scale.noun}"
    return Verdict(found.headline, found.warning, found.lines, found.notes, side, heading, scores, shown)


def open_fight(scenario: Scenario, progress: Progress, *, exact: bool = False) -> Fight[Any]:
    """A fight that others can break into, with a challenge or an attack."""
    fight = scenario.solve(progress, exact=exact)
    if fight.interventions is None:
        problem = "has no challenges or attacks from outside: they are for brawls only. Try `yomi solve`."
        raise InputError(problem, scenario.source or scenario.heading)
    return fight


def printable_card(fight: Fight[Any], character: Character, seed: int | None = None) -> Card:
    """A card that fits one sheet. Without a seed it is always the same."""
    return fitted(card(fight, character, np.random.default_rng(seed or 0)))
