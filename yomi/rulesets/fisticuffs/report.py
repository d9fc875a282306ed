"""What `solve` says of a duel: who acts, what each action is worth, whether to defend, and why."""

from dataclasses import asdict, astuple, dataclass
from typing import Any

from trainer.wording import capital, counted, listed, percent, percents, points, score
from yomi.core.answer import Answer, Chances, Listing, ListingRow, Mix, rulings_line
from yomi.core.scale import SMALL
from yomi.core.scene import Scene
from yomi.errors import InputError
from yomi.rulesets.fisticuffs.best_play import ERROR
from yomi.rulesets.fisticuffs.duel import Duel
from yomi.rulesets.fisticuffs.odds import ActionOdds, lines
from yomi.rulesets.fisticuffs.outcomes import Effect, applied
from yomi.rulesets.fisticuffs.rules import REPLIES, Action, Actor, Attempt, Position

_SAME = 1e-9


@dataclass(frozen=True)
class ScoredAction:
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
    odds: ActionOdds | None
    """None for an action that needs no roll."""


@dataclass(frozen=True)
class DuelReport:
    title: str
    names: tuple[str, str]
    summaries: tuple[str, str]
    """Each fighter as the scenario was read."""
    rulings: tuple[str, ...]
    """Those that differ from the defaults."""
    scene: Scene
    value: float
    aim: str
    meaning: str
    """What the score measures, in a sentence."""
    to_act: Actor
    actor: str
    shot: int
    options: tuple[ScoredAction, ...]
    defence: tuple[float, float] | None
    """In a secret turn with something to guess, how often the target should stand and defend."""
    headline: str
    reasons: tuple[str, ...]
    sequences: int
    """How many are left, this one included."""
    outlook: Chances | None
    """How the duel ends with best play. It is known only at the start."""

    @property
    def target(self) -> str:
        return self.names[self.to_act.side.other]

    @property
    def best(self) -> ScoredAction:
        return max(self.options, key=lambda option: option.share)

    @property
    def mixed(self) -> bool:
        return self.best.share < 1 - _SAME

    def own(self, score: float) -> float:
        """One of A's scores as the acting side sees it, so that higher is better."""
        return 1 - score if self.to_act.side else score

    def answer(self) -> Answer:
        side = self.to_act.side
        mixes = [Mix(self.actor, side, {each.label: each.share for each in self.options})]
        if self.defence:
            mixes.append(Mix(self.target, side.other, dict(zip(REPLIES, self.defence, strict=True))))
        title = f"{self.names[side]}'s score after each action, by {self.target}'s reply"
        header = ("action", "stand", "defend", "best reply", "worth")
        return Answer(
            self.title,
            self.names,
            self.value,
            f"Shot {self.shot}: {self.headline} {self._prospects()}".rstrip(),
            mixes,
            self.reasons,
            self.scene,
            self.summaries,
            rulings_line(self.rulings),
            meaning=self.meaning,
            mixed=self.mixed or bool(self.defence and 0 < self.defence[1] < 1),
            outlook=self.outlook,
            listings=[Listing(title, side, [self._row(option) for option in self.options], header)],
        )

    def _prospects(self) -> str:
        if self.outlook is None:
            return ""
        (a, b), (a_wins, b_wins, undecided) = self.names, percents(astuple(self.outlook))
        time = f"time runs out after {counted(self.sequences, 'sequence')}"
        if self.aim == "capture":
            wins, time = f"{a} takes {b} alive {a_wins} of the time", f"{time} with {b} not caught"
        else:
            wins = f"{a} wins {a_wins} of the time and {b} {b_wins}"
        return f"{wins}; in {undecided}, {time}." if self.outlook.unfinished >= SMALL else f"{wins}."

    def _row(self, option: ScoredAction) -> ListingRow:
        stand, defend, worth = (
            score(self.own(x), fine=True) for x in (option.stand, option.defend, option.worth)
        )
        cells = (option.label, stand, defend if option.reply else "-", option.reply or "-", worth)
        return ListingRow(cells, marked=option.share > 0, bar=self.own(option.worth))

    def to_json(self) -> dict[str, Any]:
        side = self.to_act.side
        replies = self.defence or (float(self.best.reply != "defend"), float(self.best.reply == "defend"))
        mix = {
            side.key: {option.action: option.share for option in self.options},
            side.other.key: dict(zip(REPLIES, replies, strict=True)),
        }
        return {
            "system": "fisticuffs",
            "title": self.title,
            "names": dict(zip("ab", self.names, strict=True)),
            "aim": self.aim,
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
            "sequences": self.sequences,
            **({"outlook": {**asdict(self.outlook), "estimate": False}} if self.outlook else {}),
        }


def report(duel: Duel, state: Position | None = None, *, ending: bool = False) -> DuelReport:
    """The turn at `state`, or at the start. An attack that has been announced is taken back.

    The start's report says how the duel ends if that is known, and `ending` has it worked out if not.
    """
    state = (state or duel.start)._replace(announced=None)
    if not duel.turn(state):
        raise InputError(f"Nobody is to act, so there is no turn to solve. {duel.describe(state)}.")
    actor = duel.turn(state)[0][0].actor
    options, defence = _options(duel, state)
    first, second = (fighter.summary() for fighter in duel.rules.fighters)
    end = (duel.values.ending() if ending else duel.ending) if state == duel.start else None
    return DuelReport(
        title=duel.title,
        names=duel.names,
        summaries=(first, second),
        rulings=tuple(duel.rules.rulings.differences()),
        scene=duel.scene(state),
        value=duel.value(state),
        aim=duel.rules.rulings.aim,
        meaning=duel.scenario.score_meaning,
        to_act=actor,
        actor=duel.words.name(actor),
        shot=duel.rules.shots(state.clock)[actor],
        options=options,
        defence=defence,
        headline=_headline(duel.words.name(actor), options),
        reasons=tuple(filter(None, _Reasons(duel, state, actor, options, defence).all())),
        sequences=state.clock.sequences,
        outlook=Chances(end.a_wins, end.b_wins, end.undecided) if end else None,
    )


def _options(duel: Duel, state: Position) -> tuple[tuple[ScoredAction, ...], tuple[float, float] | None]:
    turn, decision, payoffs = duel.turn(state), duel.decision(state), duel.payoffs(state)
    assert decision is not None
    actor = turn[0][0].actor
    side = actor.side
    theirs = decision.plan(side.other).mix
    worths = (decision.payoffs.T if side else decision.payoffs) @ theirs
    chances = {line.action: line for line in lines(duel.rules, state, actor)}
    options = []
    for moves, (stand, defend), worth, share in zip(
        turn, payoffs.tolist(), worths, decision.plan(side).mix, strict=True
    ):
        action = moves[0].action
        reply = REPLIES[side.sign * (stand - defend) > 2 * ERROR] if len(moves) > 1 else None
        label = duel.words.action(actor, action)
        options.append(
            ScoredAction(
                str(action), label, stand, defend, reply, float(worth), float(share), chances.get(action)
            )
        )
    return tuple(options), (float(theirs[0]), float(theirs[1])) if decision.secret else None


def _headline(actor: str, options: tuple[ScoredAction, ...]) -> str:
    used = [option for option in options if option.share > _SAME]
    if len(used) > 1:
        shares = zip(used, percents(option.share for option in used), strict=True)
        return f"{actor} should mix {listed(f'{option.label} {shown}' for option, shown in shares)}."
    if used[0].action in (Action.SPECIAL, Action.SPECIAL_ESCAPE):
        return f"{actor} should use {used[0].label}."
    return f"{actor} should {used[0].label}."


@dataclass(frozen=True)
class _Reasons:
    duel: Duel
    state: Position
    actor: Actor
    options: tuple[ScoredAction, ...]
    defence: tuple[float, float] | None

    def all(self) -> list[str]:
        used = [option for option in self.options if option.share > _SAME]
        return [*map(self._what_it_does, used), self._margin(used), self._guess(used) or self._defending()]

    @property
    def _target(self) -> str:
        return self.duel.names[self.actor.side.other]

    def _what_it_does(self, option: ScoredAction) -> str:
        if option.odds is None:
            return self._pause(Attempt(self.actor, Action(option.action), self.state.holder))
        chances, when = option.odds.passive, ""
        if option.odds.defended and self.defence:
            when = " if undefended"
        elif option.odds.defended and option.reply == "defend":
            chances, when = option.odds.defended, f" against a {option.odds.defended.reply}"
        return f"{capital(option.label)}, {chances.roll}{when}: {chances.summary}."

    def _pause(self, move: Attempt) -> str:
        """Why one would wait or release, and the first thing that happens afterwards with best play."""
        rules, before = self.duel.rules, self.state
        after = applied(rules, before, move, Effect())
        side, own = self.actor.side, not self.actor.is_partner
        gains = {
            "clears the daze": before.conditions[side].daze > after.conditions[side].daze,
            "keeps the hold": own and after.holder is side,
            "frees both hands to attack or dodge": move.action is Action.RELEASE,
            "costs only 1 shot": own,
            f"spares {self.duel.names[side]}, the hostage": rules.into_hostage(move),
        }
        verb = "Letting go" if move.action is Action.RELEASE else "Waiting"
        why = listed(gain for gain, applies in gains.items() if applies) or "leaves things as they are"
        return f"{verb} {why}. {self._next_deed(after)}".strip()

    def _next_deed(self, state: Position) -> str:
        duel = self.duel
        while (turn := duel.turn(state)) and (decision := duel.decision(state)):
            actor = turn[0][0].actor
            mix = decision.plan(actor.side).mix
            move = turn[int(mix.argmax())][0]
            shot = duel.rules.shots(state.clock)[actor]
            if mix.max() < 1 - _SAME:
                return f"The guessing starts on shot {shot}."
            if move.action is not Action.WAIT:
                return f"Best play goes on at shot {shot}, when {duel.words.attempt(move)}."
            state = applied(duel.rules, state, move, Effect())
        return "With best play, nobody does more in this sequence."

    def _margin(self, used: list[ScoredAction]) -> str:
        sign = self.actor.side.sign
        rest = [option for option in self.options if option not in used]
        if not rest:
            return ""
        second = max(rest, key=lambda option: sign * option.worth)
        loss = sign * (used[0].worth - second.worth)
        if loss < _SAME:
            return f"There is a choice: {second.label} scores the same."
        if loss < SMALL:
            return f"It is close: {second.label} would cost {points(loss)}."
        return f"Next best is {second.label}, which would cost {points(loss)}."

    def _guess(self, used: list[ScoredAction]) -> str:
        if self.defence is None:
            return ""
        if max(self.defence) > 1 - _SAME:
            reply = REPLIES[self.defence[1] > 0.5]
            return f"{self._target} must choose blind, and does best to {reply} every time."
        answers = [f"{option.label} is best met by {option.reply or 'either'}" for option in used]
        return (
            f"{self._target} must guess: {listed(answers)}, so defend {percent(self.defence[1])} of the time."
        )

    def _defending(self) -> str:
        stand, defend = (
            [option.label for option in self.options if option.reply == reply] for reply in REPLIES
        )
        if not (stand or defend):
            return f"{self._target} has no active defence here."
        if not defend:
            return f"{self._target} should not defend: it gains no more than the shot is worth."
        but = f", but not against {listed(stand, 'or')}" if stand else ""
        return f"{self._target} should spend a shot defending against {listed(defend, 'or')}{but}."
