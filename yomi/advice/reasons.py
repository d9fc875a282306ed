"""The words that go with a character's move: a cause in the fight's own terms, then a number."""

from collections import defaultdict
from typing import Any

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision
from trainer.wording import capital, listed, percent
from yomi.advice.character import MASTER, TEMPERAMENTS, Habit, Mind, Policy
from yomi.core.d20 import Band, face_counts
from yomi.core.scale import SMALL

_NEVER = 0.005
_LONG_SHOT = 0.25
_MAIN = 0.5


def why(mind: Mind, state: Any, policy: Policy, action: int, wishful: bool) -> str:
    """`wishful` says that the move was drawn for the character's motive."""
    decision = mind.decision(state)
    if wishful:
        return _wish(mind, decision, policy)
    if not decision.secret:
        weighed = _margin(mind, decision, policy.scores[:, 0], action)
    elif decision.wins is None:
        weighed = _guess(mind, decision, policy, action)
    else:
        weighed = _contest(mind, state, decision, policy, action)
    return f"{mind.coach.odds(state, mind.side, action)} {weighed}".strip()


def _labels(mind: Mind, decision: Decision) -> tuple[list[str], list[str]]:
    """The character's actions, and the other side's."""
    own, other = ([*map(decision.label, decision.actions[side])] for side in (mind.side, mind.side.other))
    return own, other


def _given(mind: Mind, policy: Policy) -> str:
    return f"if {mind.other} {'keeps to habit' if policy.read else 'plays well'}"


def _wish(mind: Mind, decision: Decision, policy: Policy) -> str:
    assert mind.wish is not None and policy.pursuit is not None
    (own, replies), granted = _labels(mind, decision), policy.pursuit.granted
    wish = f"{mind.name} wants {mind.wish.words}, and a {own[policy.pursuit.action]}"
    if not granted.any():
        return f"{wish} can bring that nearer."
    if (chance := float(granted @ policy.expected)) < _NEVER:
        slips = listed((reply for reply, each in zip(replies, granted, strict=True) if each), "or")
        return f"{wish} gets that only against a {slips}, which is unlikely."
    return f"{wish} gets that {percent(chance)} of the time {_given(mind, policy)}."


def _contest(mind: Mind, state: Any, decision: Decision, policy: Policy, action: int) -> str:
    """For a game that says what beats what."""
    assert decision.wins is not None
    side, (own, replies) = mind.side, _labels(mind, decision)
    wins = decision.wins[side, :, action] if side else decision.wins[side, action]
    beaten, ties = defaultdict[str, list[str]](list), []
    for reply in np.flatnonzero(wins).tolist():
        if replies[reply] != own[action]:
            threat = mind.coach.threat(state, side.other, reply)
            named = f"{replies[reply]} (to {threat})" if threat else replies[reply]
            beaten["beats" if wins[reply] == 1 else "may beat"].append(named)
        elif wins[reply] == 1:
            ties.append(f"takes ties {mind.coach.tie_ground(state, action, side)}".strip())
        else:
            ties.append(f"takes {'half' if wins[reply] == 0.5 else 'some of'} the ties")
    grounds = [*(f"{verb} {mind.other}'s {listed(moves, 'or')}" for verb, moves in beaten.items()), *ties]
    if not grounds:
        return _guess(mind, decision, policy, action)
    ground, chance, given = f"It {listed(grounds)}", float(wins @ policy.expected), _given(mind, policy)
    if chance >= _LONG_SHOT:
        return f"{ground}, so it wins the exchange {percent(chance)} of the time {given}."
    seldom = f"{ground}. It wins the exchange only {percent(chance)} of the time"
    averages, worst = policy.scores @ policy.expected, policy.scores.min(axis=1)
    if averages[action] < averages.max() - SMALL:
        return f"{ground}, but {own[int(averages.argmax())]} would do better {given}."
    if worst[action] >= np.delete(worst, action).max() + SMALL:
        return f"{seldom}, but every other move risks more."
    if policy.mix[action] < _MAIN and not policy.exposure:
        without = (
            np.delete(policy.mix, action) @ np.delete(policy.scores, action, 0) / (1 - policy.mix[action])
        )
        if without.min() <= decision.value(side) - SMALL:
            settled = replies[int(without.argmin())]
            return f"{ground}. That seldom comes off, but it keeps {mind.other} from settling on {settled}."
    return f"{seldom}, but no move does better {given}."


def _guess(mind: Mind, decision: Decision, policy: Policy, action: int) -> str:
    """How a secret move does against what the other side is likely to pick."""
    (own, replies), scores, likely = _labels(mind, decision), policy.scores, policy.expected.round(6)
    if likely.max() == 1:
        reply = int(likely.argmax())
        margin = _margin(mind, decision, scores[:, reply], action)
        return f"Expect {mind.other} to pick {replies[reply]}. {margin}"
    edges = scores[action] - np.delete(scores, action, axis=0).max(axis=0)
    reply, averages = int(np.where(likely > 0, edges, -np.inf).argmax()), scores @ likely
    if edges[reply] > 1e-9:
        return f"It is the best answer to {mind.other}'s {replies[reply]} ({percent(likely[reply])} likely)."
    if averages[action] < averages.max() - SMALL:
        return f"It is a slip: {own[int(averages.argmax())]} would do better {_given(mind, policy)}."
    return f"It is a safe middle course while {mind.other} mixes."


def _margin(mind: Mind, decision: Decision, scores: Floats, action: int) -> str:
    names, scale = _labels(mind, decision)[0], mind.scale
    rest = [i for i in range(len(names)) if i != action]
    if not rest:
        return "There is nothing else to do."
    rival = max(rest, key=lambda i: scores[i])
    own, other = scale.show(scores[action]), scale.show(scores[rival])
    lead = f"The chance to win is then {own}" if scale.chance else f"It scores {own}"
    if own == other or abs(scores[rival] - scores[action]) < SMALL:
        return f"{lead}; {names[rival]} is about as good."
    verdict = "next best is" if scores[rival] < scores[action] else "best would be"
    return f"{lead}; {verdict} {names[rival]}, at {other}."


# What a temperament, a motive and a player's habits do to the advice.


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
    decision, weight = mind.decision(state), mind.character.weight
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
    who = f"{mind.name} ({temperament.name}) {temperament.blurb}. " if flawed else ""
    lead = f"{who}{cause} {'cost' if ' and ' in cause else 'costs'}"
    if policy.exposure < SMALL:
        return f"{lead} next to nothing here."
    cost = f"{lead} {gap(policy.cost) if policy.cost >= SMALL else 'next to nothing'} against best play."
    return f"{cost} {counter_words(mind, decision, policy)}".strip()


def counter_words(mind: Mind, decision: Decision, policy: Policy) -> str:
    """What a player should do who has guessed the character's mix, if that is worth anything."""
    if not decision.secret or policy.exposure < SMALL:
        return ""
    counter = decision.label(decision.actions[mind.side.other][counters(decision, policy)[0]])
    answer = f"If {mind.other} guesses it, the answer is to {counter}"
    if policy.exposure < policy.cost + SMALL:
        return f"{answer}."
    return f"{answer}, which costs {mind.name} {mind.scale.gap(policy.exposure)} this exchange."


def shared_then(mix: Floats, action: int, wishful: float, wish: str, usual: str) -> str:
    """The use of a win, where a share `wishful` of an action's d20 faces are for a wish."""
    counts = face_counts(mix)
    before, wished = sum(counts[:action]), max(round(wishful * counts[action]), 1)
    if wish == usual or wished >= counts[action]:
        return wish
    return f"on {Band(before + 1, before + wished, '').faces}, {wish}; else {usual}"
