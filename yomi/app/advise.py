"""Advice and forecasts for the character that will really be run."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trainer.game import Side
from yomi.advice.card import Card, card
from yomi.advice.card_page import fitted
from yomi.advice.character import MASTER, Character, Mind
from yomi.advice.forecast import forecast
from yomi.advice.interventions import ChallengeAdvice, ShotAdvice
from yomi.advice.reasons import counter_words, motive_words
from yomi.app.solve import answer, report
from yomi.core.answer import Answer
from yomi.core.progress import Progress
from yomi.core.protocol import Fight, Scenario
from yomi.core.scale import SMALL
from yomi.errors import InputError


@dataclass(frozen=True)
class YesOrNo:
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


def verdict(found: ChallengeAdvice | ShotAdvice) -> YesOrNo:
    side, scale = found.side, found.scale
    scores = {case: 1 - score if side else score for case, score in found.cases.items()}
    shown = {case: scale.show(score, fine=True) for case, score in scores.items()}
    heading = f"{found.names[side]}'s {scale.noun}"
    return YesOrNo(found.headline, found.warning, found.lines, found.notes, side, heading, scores, shown)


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


def answer_against(fight: Fight[Any], character: Character, seed: int = 0) -> Answer:
    """The usual answer with the character's forecast and mix, and without the reasons for best play."""
    mind, best, outlook = Mind(fight, character), answer(fight), forecast(fight, character, seed)
    decision, policy = mind.decision(fight.start), mind.policy(fight.start)
    shares = dict(zip(map(decision.label, decision.actions[mind.side]), policy.mix.tolist(), strict=True))
    traits = [character.temperament] if character.temperament != MASTER else []
    traits += [f"wants {mind.wish.words}"] if mind.wish else []
    lost = mind.side.sign * (best.value - outlook.score)
    cost = mind.scale.gap(lost) if lost >= SMALL else "next to nothing"
    reasons = (
        motive_words(mind, fight.start, policy),
        f"Playing so costs {mind.name} {cost} in all, as long as {mind.other} does not see through it.",
        counter_words(mind, decision, policy),
    )
    return replace(
        best,
        headline=f"With {mind.name} in character ({', '.join(traits)}): {outlook.sentence(fight.names)}",
        value=outlook.score,
        outlook=outlook,
        mixes=[replace(mix, shares=shares) if mix.side is mind.side else mix for mix in best.mixes],
        mixed=best.mixed or 0 < policy.mix.max() < 1,
        reasons=[*filter(None, reasons)],
        charts=(),
    )


def report_against(fight: Fight[Any], character: Character, seed: int = 0) -> dict[str, Any]:
    """As JSON. The keys of the usual report still describe best play."""
    mind = Mind(fight, character)
    actions, mix = mind.decision(fight.start).actions[mind.side], mind.policy(fight.start).mix
    who = {
        "npc": character.side.key,
        "temperament": character.temperament,
        "motive": character.motive,
        "weight": character.weight,
        "mix": {action: share for action, share in zip(actions, mix.tolist(), strict=True) if action},
    }
    outlook = forecast(fight, character, seed).to_json()
    return {**report(fight, simulate=False).to_json(), "character": who, "outlook": outlook}
