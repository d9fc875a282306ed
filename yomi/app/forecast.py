"""What `solve` says of a fight against the character that will really be run."""

from dataclasses import replace
from typing import Any

from yomi.advice.character import MASTER, Character, Mind
from yomi.advice.forecast import forecast
from yomi.advice.reasons import counter_words, motive_words
from yomi.app.solve import answer, report
from yomi.core.answer import Answer
from yomi.core.protocol import Fight
from yomi.core.scale import SMALL


def answer_against(fight: Fight[Any], character: Character, seed: int = 0) -> Answer:
    """The usual answer with the character's forecast and mix, and without the reasons for best play."""
    mind, best, outlook = Mind(fight, character), answer(fight), forecast(fight, character, seed)
    decision, policy = mind.coach.decision(fight.start), mind.policy(fight.start)
    shares = dict(zip(map(decision.label, decision.actions[mind.side]), policy.mix.tolist(), strict=True))
    traits = [character.temperament] * (character.temperament != MASTER)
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
    actions, mix = mind.coach.decision(fight.start).actions[mind.side], mind.policy(fight.start).mix
    who = {
        "npc": character.side.key,
        "temperament": character.temperament,
        "motive": character.motive,
        "weight": character.weight,
        "mix": {action: share for action, share in zip(actions, mix.tolist(), strict=True) if action},
    }
    outlook = forecast(fight, character, seed).to_json()
    return {**report(fight, simulate=False).to_json(), "character": who, "outlook": outlook}
