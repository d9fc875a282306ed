"""What `solve` says of a duel: who acts, what each action is worth, whether to defend, and why."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from trainer.game import Decision
from trainer.wording import capital
from yomi.core.answer import Answer, Listing, Mix, Row, rulings_line
from yomi.core.text import listed, percent, points, score
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.duel import ERROR, Duel
from yomi.rulesets.fisticuffs.odds import Line, lines
from yomi.rulesets.fisticuffs.outcomes import Effect, applied
from yomi.rulesets.fisticuffs.state import REPLIES, Action, Actor, Attempt, Position

_SAME = 1e-9
_CLOSE = 0.005


@dataclass(frozen=True)
class Option:
    """One action of whoever is to act. Scores are A's."""

    action: str
    label: str
    stand: float
    defend: float
    reply: str | None
    """The better reply for a target who hears the action first. None if no defence is possible."""
    worth: float
    """Against that reply in an open duel; against the target's best mix in a secret one."""
    share: float
    """How often to pick it."""
    odds: Line | None
    """None for an action that needs no roll."""


class Turn:
    def __init__(self, duel: Duel, state: Position | None = None) -> None:
        """The turn at `state`, or at the start. An attack that has been announced is taken back."""
        state = (state or duel.start)._replace(announced=None)
        actor, decision = duel.rules.actor(state), duel.decision(state)
        if actor is None or decision is None:
            raise InputError(f"Nobody is to act, so there is no turn to solve. {duel.describe(state)}.")
        self._duel, self._state, self.to_act = duel, state, actor
        self.actor, self.target = duel.words.name(actor), duel.names[actor.side.other]
        self.shot = duel.rules.shots(state.clock)[actor]
        self.value = duel.value(state)
        self.options = tuple(_options(duel, state, actor, decision))
        self.defence = tuple(decision.plan(actor.side.other).mix.tolist()) if decision.secret else None
        """In a secret turn with something to guess, how often the target should stand and defend."""
        self._used = [option for option in self.options if option.share > _SAME]
        said = (*map(self._what_it_does, self._used), self._margin(), self._guess() or self._defending())
        self.reasons = tuple(filter(None, said))

    @property
    def headline(self) -> str:
        if self._used[1:]:
            shares = (f"{option.label} {percent(option.share)}" for option in self._used)
            return f"{self.actor} should mix {listed(shares)}."
        special = self.best.action in (Action.SPECIAL, Action.SPECIAL_ESCAPE)
        return f"{self.actor} should {'use ' * special}{self.best.label}."

    @property
    def best(self) -> Option:
        return max(self.options, key=lambda option: option.share)

    def own(self, score: float) -> float:
        """One of A's scores as the acting side sees it, so that higher is better."""
        return 1 - score if self.to_act.side else score

    def answer(self) -> Answer:
        duel, side = self._duel, self.to_act.side
        mixes = [Mix(self.actor, side, {each.label: each.share for each in self.options})]
        if self.defence:
            mixes.append(Mix(self.target, side.other, dict(zip(REPLIES, self.defence, strict=True))))
        title = f"{duel.names[side]}'s score after each action, by {self.target}'s reply"
        header = ("action", "stand", "defend", "best reply", "worth")
        return Answer(
            duel.title,
            duel.names,
            self.value,
            f"Shot {self.shot}: {self.headline}",
            mixes,
            self.reasons,
            duel.scene(self._state),
            [fighter.summary() for fighter in duel.rules.fighters],
            rulings_line(duel.rules.rulings.differences()),
            meaning=duel.scenario.score_meaning,
            mixed=bool(self._used[1:]) or bool(self.defence and 0 < self.defence[1] < 1),
            listings=[Listing(title, side, [self._row(option) for option in self.options], header)],
        )

    def _row(self, option: Option) -> Row:
        stand, defend, worth = (
            score(self.own(x), fine=True) for x in (option.stand, option.defend, option.worth)
        )
        cells = (option.label, stand, defend if option.reply else "-", option.reply or "-", worth)
        return Row(cells, marked=option.share > 0, bar=self.own(option.worth))

    def to_json(self) -> dict[str, Any]:
        side = self.to_act.side
        replies = self.defence or (float(self.best.reply != "defend"), float(self.best.reply == "defend"))
        mix = {
            side.key: {option.action: option.share for option in self.options},
            side.other.key: dict(zip(REPLIES, replies, strict=True)),
        }
        return {
            "system": self._duel.scenario.SYSTEM,
            "title": self._duel.title,
            "names": dict(zip("ab", self._duel.names, strict=True)),
            "aim": self._duel.rules.rulings.aim,
            "value": self.value,
            "error": ERROR,
            "to_act": self.to_act.key,
            "actor": self.actor,
            "shot": self.shot,
            "secret": self.defence is not None,
            "payoffs": {option.action: [option.stand, option.defend] for option in self.options},
            "replies": {option.action: option.reply for option in self.options},
            "best": self.best.action,
            "mix": dict(sorted(mix.items())),
            "odds": {option.action: asdict(option.odds) for option in self.options if option.odds},
            "headline": self.headline,
            "reasons": list(self.reasons),
        }

    def _what_it_does(self, option: Option) -> str:
        if option.odds is None:
            return self._pause(Attempt(self.to_act, Action(option.action), self._state.holder))
        chances, when = option.odds.passive, ""
        if option.odds.defended and self.defence:
            when = " if undefended"
        elif option.odds.defended and option.reply == "defend":
            chances, when = option.odds.defended, f" against a {option.odds.defended.reply}"
        return f"{capital(option.label)}, {chances.roll}{when}: {chances.summary}."

    def _pause(self, move: Attempt) -> str:
        """Why one would wait or release, and the first thing that happens afterwards with best play."""
        rules, before = self._duel.rules, self._state
        after = applied(rules, before, move, Effect())
        side, own = self.to_act.side, not self.to_act.is_partner
        gains = {
            "clears the daze": before.conditions[side].daze > after.conditions[side].daze,
            "keeps the hold": own and after.holder is side,
            "frees both hands to attack or dodge": move.action is Action.RELEASE,
            "costs only 1 shot": own,
            f"spares {self._duel.names[side]}, the hostage": rules.into_hostage(move),
        }
        verb = "Letting go" if move.action is Action.RELEASE else "Waiting"
        why = listed(gain for gain, applies in gains.items() if applies) or "leaves things as they are"
        return f"{verb} {why}. {self._next_deed(after)}".strip()

    def _next_deed(self, state: Position) -> str:
        duel = self._duel
        while (actor := duel.rules.actor(state)) is not None and (decision := duel.decision(state)):
            mix = decision.plan(actor.side).mix
            move = duel.turn(state)[int(mix.argmax())][0]
            shot = duel.rules.shots(state.clock)[actor]
            if mix.max() < 1 - _SAME:
                return f"The guessing starts on shot {shot}."
            if move.action is not Action.WAIT:
                return f"Best play goes on at shot {shot}, when {duel.words.attempt(move)}."
            state = applied(duel.rules, state, move, Effect())
        return "With best play, nobody does more in this sequence."

    def _margin(self) -> str:
        sign = self.to_act.side.sign
        rest = [option for option in self.options if option not in self._used]
        if not rest:
            return ""
        second = max(rest, key=lambda option: sign * option.worth)
        loss = sign * (self._used[0].worth - second.worth)
        if loss < _SAME:
            return f"There is a choice: {second.label} scores the same."
        if loss < _CLOSE:
            return f"It is close: {second.label} would cost {points(loss)}."
        return f"Next best is {second.label}, which would cost {points(loss)}."

    def _guess(self) -> str:
        if self.defence is None:
            return ""
        if max(self.defence) > 1 - _SAME:
            reply = REPLIES[self.defence[1] > 0.5]
            return f"{self.target} must choose blind, and does best to {reply} every time."
        answers = [f"{option.label} is best met by {option.reply or 'either'}" for option in self._used]
        return (
            f"{self.target} must guess: {listed(answers)}, so defend {percent(self.defence[1])} of the time."
        )

    def _defending(self) -> str:
        stand, defend = (
            [option.label for option in self.options if option.reply == reply] for reply in REPLIES
        )
        if not (stand or defend):
            return f"{self.target} has no active defence here."
        if not defend:
            return f"{self.target} should not defend: it gains no more than the shot is worth."
        but = f", but not against {listed(stand, 'or')}" if stand else ""
        return f"{self.target} should spend a shot defending against {listed(defend, 'or')}{but}."


def _options(duel: Duel, state: Position, actor: Actor, decision: Decision) -> Iterator[Option]:
    side = actor.side
    worths = (decision.payoffs.T if side else decision.payoffs) @ decision.plan(side.other).mix
    chances = {line.action: line for line in lines(duel.rules, state, actor)}
    for moves, (stand, defend), worth, share in zip(
        duel.turn(state),
        duel.payoffs(state).tolist(),
        worths.tolist(),
        decision.plan(side).mix.tolist(),
        strict=True,
    ):
        action = moves[0].action
        reply = REPLIES[side.sign * (stand - defend) > 2 * ERROR] if len(moves) > 1 else None
        label = duel.words.action(actor, action)
        yield Option(str(action), label, stand, defend, reply, worth, share, chances.get(action))
