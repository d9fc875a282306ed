"""Why the best mixes are what they are: a cause in the fight's own terms, then what it is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from solver.matrix.three import SAME_MIX
from trainer.game import Decision, Side
from yomi.core.d20 import FACES, face_counts
from yomi.core.scale import SMALL, Scale
from yomi.core.text import listed
from yomi.rulesets.brawl import words
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.position import Action, Position
from yomi.rulesets.brawl.report.stalemate import possible_stall

_VERBS = {action.word: words.third_person(action.word) for action in Action}
_NOTICEABLE = 0.01
_WIDE_CHOICE = 0.1
"""Safe mixes are worth mentioning if some move's share can differ by this much."""


@dataclass(frozen=True)
class Reasons:
    brawl: Brawl
    position: Position
    decision: Decision
    cells: Sequence[Sequence[str]]
    """What happens for each pair of actions."""
    scale: Scale

    def all(self, *, stalls: bool) -> Iterator[str]:
        for side in Side:
            yield from self._natures(side)
        if np.ptp(self.decision.payoffs) < SMALL:
            yield f"Whatever either fighter picks now, the {self.scale.noun} hardly changes."
        else:
            for side in Side:
                yield from self._unused(side)
            yield from self._stakes()
            yield from self._cost_of_a_habit()
            for side in Side:
                yield from (*self._choice(side), *self._coarse_die(side))
        for side in Side:
            yield from (*self._allies(side), *(self._stall(side) if stalls else ()))

    def _natures(self, side: Side) -> Iterator[str]:
        """What the other fighter cannot do to this one."""
        rules, (name, other) = self.brawl.rules, (self.brawl.names[each] for each in (side, side.other))
        fighter = rules.fighters[side]
        if fighter.formless:
            yield f"{name} has nothing to hold, so {other} cannot throw, climb or disarm it."
        elif fighter.flies and rules.terrain.has("drop"):
            yield f"{name} flies, so {other} cannot win by a throw over the edge."
        if fighter.soak:
            spared = ", but nothing off a trick or a wrench" if rules.fighters[side.other].trick else ""
            yield f"{name}'s armour takes {fighter.soak} off each punch{spared}."

    def _unused(self, side: Side) -> Iterator[str]:
        name, other = self.brawl.names[side], self.brawl.names[side.other]
        own, plan = self.decision.actions[side], self.decision.plan(side)
        dodges = self.brawl.rules.options(self.position, side, Action.DODGE)
        unused = np.flatnonzero(plan.highest < SAME_MIX / 10).tolist()
        if not dodges:
            yield f"{name} cannot dodge: there is no square to step to."
        elif Action.DODGE in unused and all(move.plunge(side, side) for move in dodges):
            unused.remove(Action.DODGE)
            yield f"{name} never dodges: the only step is over the edge."
        if plan.mix.max() > 1 - SAME_MIX / 10 and not plan.several:
            always = _VERBS[own[plan.mix.argmax()]]
            yield f"{name} always {always}: even if {other} knows it, nothing else does better."
        else:
            yield from (self._never(side, action) for action in unused)

    def _never(self, side: Side, action: int) -> str:
        """Names the reply that makes the action cost most."""
        rules, names, decision = self.brawl.rules, self.brawl.names, self.decision
        own, theirs = (rules.actions(self.position.stance, each) for each in (side, side.other))
        scores, mix, their_mix = decision.scores(side), decision.plan(side).mix, decision.plan(side.other).mix
        shortfalls = mix @ scores - scores[action]
        cost = float(shortfalls @ their_mix)
        reply = int((shortfalls * their_mix if cost >= SMALL else shortfalls).argmax())
        cell = (reply, action) if side else (action, reply)
        height, other, verb = self.position.stance.height, names[side.other], _VERBS[theirs[reply].word]
        if rules.wins(self.position.stance)[side.other][cell] == 1:
            deed = self.cells[cell[0]][cell[1]].removeprefix(f"{other} ")
            plain = deed.startswith(verb)
            then = deed.removeprefix(verb) if plain else f" and {deed}"
            if own[action] is theirs[reply]:
                tie = f"wins the tie {words.tie_ground(rules, own[action], height)}"
                then = f" too, and {tie}" if plain else f" too, {tie},{then}"
            elif theirs[reply] is Action.PUNCH:
                verb, then = deed, ""  # A bite or a sword is plainly the punch.
            cause = f"it goes badly when {other} {verb}{then}"
        else:
            better = own[int(np.where(mix > 0, scores[:, reply], -np.inf).argmax())]
            owned = better is theirs[reply] and rules.tie_owner(better, height) is side
            ground = f", winning the tie {words.tie_ground(rules, better, height)}" * owned
            cause = f"when {other} {verb}, a {better.word} does more{ground}"
        price = f" It would cost {self.scale.gap(cost)}." * (cost >= _NOTICEABLE)
        return f"{names[side]} never {_VERBS[own[action].word]}: {cause}.{price}"

    def _stakes(self) -> Iterator[str]:
        """The pair of actions on the d20 tables that swings the score most."""
        decision, names = self.decision, self.brawl.names
        used = np.outer(*(np.array(face_counts(decision.plan(side).mix)) > 0 for side in Side))
        swings = (decision.payoffs - decision.best.value) * used
        i, j = divmod(int(np.abs(swings).round(5).argmax()), swings.shape[1])
        if abs(swings[i, j]) >= 2 * _NOTICEABLE:
            side, (a, b) = (
                Side(bool(swings[i, j] < 0)),
                (_VERBS[decision.actions[0][i]], _VERBS[decision.actions[1][j]]),
            )
            when = f"both {decision.actions[0][i]}" if a == b else f"{names[0]} {a} and {names[1]} {b}"
            yield (
                f"Most is at stake when {when}: {self.cells[i][j]}, "
                f"which gains {names[side]} {self.scale.gap(swings[i, j])}."
            )

    def _cost_of_a_habit(self) -> Iterator[str]:
        decision, names, habits = self.decision, self.brawl.names, []
        for side in Side:
            favourite = int(decision.plan(side).mix.argmax())
            scores = decision.scores(side)[favourite]
            habits.append((decision.value(side) - float(scores.min()), side, favourite, int(scores.argmin())))
        cost, side, favourite, answer = max(habits, key=lambda habit: round(habit[0], 5))
        if cost >= _NOTICEABLE:
            yield (
                f"Mixing matters: if {names[side]} were sure to {decision.actions[side][favourite]}, "
                f"{names[side.other]} would {decision.actions[side.other][answer]} "
                f"and gain {self.scale.gap(cost)}."
            )

    def _choice(self, side: Side) -> Iterator[str]:
        plan = self.decision.plan(side)
        spans = list(zip(self.decision.actions[side], plan.lowest, plan.highest, strict=True))
        name, best = self.brawl.names[side], "this one does best against random play"
        if alone := [action for action, low, high in spans if high - low >= _WIDE_CHOICE and high > 0.995]:
            yield f"{name} has a choice of safe mixes, and could always {listed(alone, 'or')}; {best}."
        elif free := [
            f"{action} {f'from {low:.0%}' if low >= 0.005 else 'up'} to {high:.0%}"
            for action, low, high in spans
            if high - low >= _WIDE_CHOICE
        ]:
            yield f"{name} has a choice of safe mixes ({listed(free)}); {best}."

    def _coarse_die(self, side: Side) -> Iterator[str]:
        rolled = np.array(face_counts(self.decision.plan(side).mix)) / FACES
        cost = self.decision.value(side) - float((rolled @ self.decision.scores(side)).min())
        if cost >= 2 * _NOTICEABLE:
            yield (
                f"A d20 is coarse for {self.brawl.names[side]} here, and can cost {self.scale.gap(cost)}. "
                "Roll the percentages on a d100."
            )

    def _allies(self, side: Side) -> Iterator[str]:
        shots = self.brawl.rules.shots
        fired = self.brawl.solution(self.position).fired(self.position)
        orders = [
            f"{listed(who)} should {order}"
            for order, firing in (("shoot", True), ("hold fire", False))
            if (
                who := [
                    shot.name
                    for shot, fires in zip(shots, fired, strict=True)
                    if shot.side is side and fires is firing
                ]
            )
        ]
        if orders:
            yield f"At these hit points {', and '.join(orders)}. A miss hits {self.brawl.names[side]}."

    def _stall(self, side: Side) -> Iterator[str]:
        if found := possible_stall(self.brawl.rules, self.position, side):
            why, mend = found
            name, dodging = self.brawl.names[side], self.decision.plan(side).highest[Action.DODGE]
            stall = (
                "can stall by always dodging"
                if dodging > 1 - SAME_MIX
                else "could stall by always dodging, but does better to fight"
            )
            yield f"{why}, so {name} {stall}." + (
                f" Setting {'='.join(mend)} prevents a stall." if mend else ""
            )
