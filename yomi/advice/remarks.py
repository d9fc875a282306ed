"""What a temperament, a motive and a player's habits do to the advice."""

from typing import Any

import numpy as np

from trainer.game import Decision
from trainer.wording import capital
from yomi.advice.character import Habit, Mind, Policy
from yomi.advice.temperaments import MASTER, TEMPERAMENTS
from yomi.core.scale import SMALL
from yomi.core.text import listed, percent


def wish_chance(mind: Mind, state: Any, policy: Policy) -> float:
    """That the wish happens in this exchange, if the other side plays as expected."""
    assert mind.wish is not None
    chances = mind.wish.chances(state)
    if pursuit := policy.pursuit:
        chances[pursuit.action] += policy.wishful * (pursuit.granted - chances[pursuit.action])
    return float(policy.mix @ chances @ policy.expected)


def counters(decision: Decision, policy: Policy) -> list[int]:
    """The other side's best answers to the character's mix."""
    outcomes = policy.mix @ policy.scores
    order = np.argsort(outcomes, kind="stable").tolist()
    return [reply for reply in order if outcomes[reply] <= outcomes.min() + 4 * decision.error + 1e-9]


def motive_words(mind: Mind, state: Any, policy: Policy) -> str:
    decision, weight = mind.coach.decision(state), mind.character.weight
    if not (mind.wish and weight and decision.secret):
        return ""
    wants = f"{mind.name} wants {mind.wish.words}"
    if policy.pursuit is None:
        return f"{wants}, but no move makes that likelier in this exchange, so it changes nothing yet."
    action = decision.label(decision.actions[mind.side][policy.pursuit.action])
    goes = f"{wants}, and goes for it with a {action} in {percent(weight)} of exchanges."
    if not policy.pursuit.granted.any():
        return f"{goes} It takes more than one."
    chance = percent(wish_chance(mind, state, policy))
    return f"{goes} Over its whole d20 table, the chance of that in this exchange is {chance}."


def habit_words(mind: Mind, policy: Policy, habit: Habit | None) -> str:
    if habit is None:
        return ""
    if policy.gain < 1e-9:
        return "That is no reason to play differently."
    if policy.gain < SMALL:
        return "The table leans on that, though it gains little."
    gap = mind.scale.gap
    return f"Leaning on that gains {gap(policy.gain)} if it holds, and risks at most {gap(habit.risk)}."


def cost_words(mind: Mind, decision: Decision, policy: Policy) -> str:
    temperament, gap = TEMPERAMENTS[mind.character.temperament], mind.scale.gap
    flawed = temperament.name != MASTER
    if len(policy.mix) == 1 or decision.follow_up or not (flawed or policy.pursuit):
        return ""
    causes = {"that": flawed, "the wish": policy.pursuit, "the leaning": policy.gain}
    cause = capital(listed(word for word, holds in causes.items() if holds))
    who = f"{mind.name} ({temperament.name}) {temperament.blurb}. " * flawed
    lead = f"{who}{cause} cost{'s' * (' and ' not in cause)}"
    if policy.exposure < SMALL:
        return f"{lead} next to nothing here."
    cost = f"{lead} {gap(policy.cost) if policy.cost >= SMALL else 'next to nothing'} against best play."
    return f"{cost} {counter_words(mind, decision, policy)}".strip()


def counter_words(mind: Mind, decision: Decision, policy: Policy) -> str:
    """What a player should do who has guessed the character's mix, if that is worth anything."""
    if not decision.secret or policy.exposure < SMALL:
        return ""
    counter = decision.label(decision.actions[mind.side.other][counters(decision, policy)[0]])
    more = f", which costs {mind.name} {mind.scale.gap(policy.exposure)} this exchange"
    dearer = policy.exposure >= policy.cost + SMALL
    return f"If {mind.other} guesses it, the answer is to {counter}{more * dearer}."
