"""A bout looked back on: each choice judged, three sentences to take away, and a replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from trainer.analysis.evidence import THRESHOLD
from trainer.analysis.habits import answers
from trainer.analysis.scoring import Scores, edges, score, sound
from trainer.analysis.tells import Tells
from trainer.choice import Choice
from trainer.wording import capital, counted, mix_words, percents

_NOTICEABLE = 0.02
"""Of the range of a decision's payoffs."""
_SIZEABLE = 0.5
"""A read that gains this share of what was on offer counts as made."""
_WARNINGS = 2
"""How often an opponent must have leant before a player can be expected to have noticed."""
FEW_MOVES = 8
"""With fewer exchanges, finding no leak or no read says nothing."""
_BEYOND_LUCK = 2.0
"""Standard deviations. Two perfect mixers are that far apart in about one match in twenty."""
_MIX = "Practise mixing: when you have no read, roll a d20 on the hint's table."
UNFINISHED = "Only a finished match is marked, and shows what gave a rival away."
_OUTCOMES = {"won": "you won", "lost": "you lost", "tied": "a draw"}


class Takeaways(NamedTuple):
    read: str
    leak: str
    practise: str
    leaked: bool = False
    """Whether the leak is a mistake or being readable, which passing a rung does not mend."""

    @property
    def sentences(self) -> list[str]:
        return [each for each in (self.read, self.leak, self.practise) if each]


class JudgedChoice(NamedTuple):
    when: str
    move: Choice
    scores: Scores
    warned: bool
    """Whether the opponent had leant often enough already for that to be seen."""

    @property
    def leaning(self) -> bool:
        """Whether the opponent's mix could be punished."""
        return self.scores.on_offer > _NOTICEABLE * float(np.ptp(self.move.decision.payoffs))

    @property
    def readable(self) -> bool:
        return self.leaning and self.warned

    @property
    def read(self) -> bool:
        return self.warned and self._punished

    @property
    def slipped(self) -> bool:
        """Whether it was a mistake, and no answer to the way that the opponent was leaning."""
        return self.scores.cost > 0 and not self._punished

    @property
    def _punished(self) -> bool:
        """Whether it took much of what was on offer, in exchanges or in score."""
        scores = self.scores
        won = scores.punished > 0 and scores.punished >= _SIZEABLE * scores.punishable
        return self.leaning and (won or scores.reading >= _SIZEABLE * scores.on_offer)

    @property
    def likely(self) -> str:
        return self.move.decision.label(self._likely)

    @property
    def answer(self) -> str:
        """What was likeliest to win the exchange, or nearly as likely and plainer."""
        decision, actions, gains = self.move.decision, self.move.actions, edges(self.move)
        good = [each for each, gain in zip(actions, gains, strict=True) if gain >= _SIZEABLE * gains.max()]
        beater = answers(decision, self.move.side).get(self._likely)
        action = beater if beater and beater in good else actions[int(gains.argmax())]
        return f"a {decision.label(action)} of your own" if action == self._likely else decision.label(action)

    @property
    def _likely(self) -> str:
        assert self.move.opposing is not None
        return self.move.decision.actions[self.move.side.other][int(self.move.opposing.argmax())]

    @property
    def better(self) -> str:
        return mix_words(
            self.move.decision.labelled(self.move.side), self.move.decision.plan(self.move.side).mix
        )


def judged(moves: Sequence[Choice]) -> list[JudgedChoice]:
    """The player's choices, each under the exchange that it belongs to, if there are exchanges."""
    found: list[JudgedChoice] = []
    exchanges = leans = 0
    for move in moves:
        if len(move.actions) > 1:
            exchanges += move.decision.secret
            when = f"exchange {exchanges}" if exchanges else f"choice {len(found) + 1}"
            found.append(JudgedChoice(when, move, score([move]), leans >= _WARNINGS))
            leans += found[-1].leaning
    return found


def takeaways(moves: Sequence[Choice], tells: Tells, opponent: str) -> Takeaways:
    """`opponent` is as the history names it."""
    if not (steps := judged(moves)):
        return Takeaways("You made no move, so there is nothing to review.", "", "")
    return Takeaways(_best_read(steps), *_worst_leak(steps, tells, reader=opponent.endswith("reader")))


def against_a_person(moves: Sequence[Choice]) -> bool:
    """Whether the opponent was a person. Their mix is unknown, so only `who_read_whom` can judge reads."""
    exchanges = [move for move in moves if move.decision.secret]
    return bool(exchanges) and all(move.opposing is None for move in exchanges)


def who_read_whom(exchanges: Sequence[Choice], other: str) -> str:
    """Sets what the guesses gained against the spread that two best mixes would give by luck."""
    gain, variance, guesses = 0.0, 0.0, 0
    for move in exchanges:
        decision, side = move.decision, move.side
        if sound(decision, side)[move.own] and sound(decision, side.other)[move.other]:
            gains = decision.scores(side) - decision.value(side)
            own, theirs = (decision.plan(each).mix for each in (side, side.other))
            gain += float(gains[move.own, move.other])
            variance += float(own @ gains**2 @ theirs)
            guesses += bool(own.max() < 1)
    if guesses < FEW_MOVES:
        return f"Too short to say who read whom: {counted(guesses, 'exchange')} of guessing."
    if abs(gain) > _BEYOND_LUCK * np.sqrt(variance):
        return f"You read {other}." if gain > 0 else f"{other} read you."
    if abs(gain) < np.sqrt(variance) / 2:
        return "Neither of you read the other."
    return f"{'You' if gain > 0 else other} guessed better, but no more than luck would."


def _best_read(steps: Sequence[JudgedChoice]) -> str:
    if reads := [step for step in steps if step.read]:
        best = max(reads, key=lambda step: (step.move.outcome == "won", step.scores.reading))
        met = f"{best.likely} was likely, and your {best.move.labels[0]} was the answer"
        return f"Your best read was {best.when}: {met}."
    if calls := [step for step in steps if step.readable and step.scores.call_gain > 0]:
        best = max(calls, key=lambda step: step.scores.call_gain)
        return f"Your best read was {best.when}: you called {best.likely}, though you did not punish it."
    if chances := sum(step.readable for step in steps):
        return f"You made no read, in {counted(chances, 'chance')}."
    if any(step.leaning for step in steps):
        return "There was no read to make yet: a habit takes a few exchanges to show."
    if any(step.move.decision.secret for step in steps):
        return "There was no read to make: nothing that they did could be punished."
    return "There was no read to make: every choice was open."


def _worst_leak(steps: Sequence[JudgedChoice], tells: Tells, reader: bool) -> tuple[str, str, bool]:
    """The `reader` has no habit to watch for, so missing its leans is no fault."""
    chances = [step for step in steps if step.readable and not reader]
    missed = [step for step in chances if not step.read]
    slips = [step for step in steps if step.slipped and (reader or not step.readable)]
    lost = sum(step.scores.on_offer - step.scores.reading for step in missed)
    matters = lost > sum(step.scores.cost for step in slips) or any(step.move.excused for step in missed)
    blind = matters and len(missed) > len(chances) / 2
    if tells.showing:
        tell = tells.showing[0]
        share = f"{tell.share:.0%} of the time, where {tell.right_share:.0%} is right"
        return f"Your worst leak is a tell: {tell.habit} {share}.", _MIX, True
    if slips and not blind:
        worst = max(slips, key=lambda step: step.scores.cost)
        return (
            f"Your worst leak was {worst.move.labels[0]} in {worst.when}, where best play is {worst.better}.",
            "Practise with the hint, which shows what best play leaves out.",
            True,
        )
    if missed:
        advice = (
            "watching: call their move before you make yours, and ask what had just happened"
            if len(missed) > len(chances) / 4
            else "against someone harder"
        )
        worst = max(missed, key=lambda step: step.scores.on_offer - step.scores.reading)
        which = f"{len(missed)} of {len(chances)} chances, as" if len(chances) > 1 else "your one chance,"
        return (
            f"Your worst leak was missing {which} in "
            f"{worst.when}: {worst.likely} was likely, and {worst.answer} was the answer.",
            f"Practise {advice}.",
            False,
        )
    if sum((step.scores for step in steps), Scores()).odds >= THRESHOLD:
        return "Your worst leak was being easy to guess.", _MIX, True
    if not chances and 0 < sum(step.move.decision.secret for step in steps) < FEW_MOVES:
        return (
            "It was too short for a leak to show.",
            "Practise in the ladder's long matches.",
            False,
        )
    advice = "misleading it: repeat a move, then beat its answer" if reader else "against someone harder"
    fading = f" {tells.fading.fading_sentence}" if tells.fading else ""
    return f"No leak showed.{fading}", f"Practise {advice}.", False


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
    return [_frame(step, spoil) for step in judged(moves)]


def _frame(step: JudgedChoice, spoil: bool) -> Frame:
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
    grade, verdict = _graded(step) if spoil else ("", "")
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


def _graded(step: JudgedChoice) -> tuple[str, str]:
    if step.read:
        return "read", "A good read." if step.move.outcome == "won" else "A good read, and bad luck."
    if step.readable:
        return "missed", f"The answer was {step.answer}."
    if step.slipped:
        return "mistake", f"A mistake: best play is {step.better}."
    return "", "It was too soon to see that." if step.leaning else ""
