"""How each kind of question is made up. A maker gives None if the position has no such question."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from trainer.analysis.habits import THEY, Past, Pattern
from trainer.analysis.scoring import costs, sound
from trainer.bouts.opponents import possible_patterns
from trainer.choice import Choice
from trainer.drills.question import WEIGHING, MixKey, Question, Verdict
from trainer.drills.spots import Spot
from trainer.drills.words import chances, fares, stakes, worse
from trainer.game import Decision, Side, draw, random_roller
from trainer.history.store import PastMistake
from trainer.wording import Unit, capital, mix_words

_SHOWN = 14
"""Exchanges in "spot the tell"."""
_STRENGTH = 0.9
"""How often the habit in it is followed."""
_DECOYS = 3
_CLEAR = 3.0
"""The log likelihood by which the true habit must explain what is shown better than any decoy."""
_FAVOURED = 0.15
"""How far a favourite move must lead the next, in every optimal mix."""

_MIX = (
    "A good mix leaves them nothing to gain by guessing. Play more of whatever beats their most "
    "dangerous move, and less of whatever loses to it."
)
_TELL = "Sort their moves by what came just before: a win, a loss, your last move. A habit fits nearly all."
_CHOICE = "Take what ends the fight first. Otherwise look past the damage, at what each side can do next."
_AVOID = "Ask what a move beats. If that is only something they seldom throw, leave it out of your mix."
_EXPECT = "A good player favours the move that is safest from your best threat, or that owns its tie."


def name_the_mix(spot: Spot, rng: np.random.Generator) -> Question | None:
    decision, side = spot.decision, spot.side
    if not decision.secret or sound(decision, side).sum() < 2:
        return None
    plan, losses = decision.plan(side), decision.value(side) - decision.scores(side).T
    key = MixKey(
        best=mix_words(decision.labelled(side), plan.mix),
        lowest=plan.lowest.tolist(),
        highest=plan.highest.tolist(),
        losses=dict(zip(decision.labelled(side.other), losses.tolist(), strict=True)),
        error=decision.error,
        unit=spot.arena.unit,
    )
    return about(spot, "mix", "Name the mix: how often should you play each?", key, _MIX)


def beat_the_habit(spot: Spot, rng: np.random.Generator) -> Question | None:
    decision, side, unit = spot.decision, spot.side, spot.arena.unit
    if not decision.secret:
        return None
    actions, theirs = decision.labelled(side), decision.labelled(side.other)
    habit = rng.multinomial(10, rng.dirichlet(np.full(len(theirs), 1.5))) / 10
    gains = decision.scores(side) @ habit
    right = gains >= gains.max() - 2 * decision.error - 1e-3 * np.ptp(decision.payoffs)
    if right.all() or gains.max() <= decision.value(side) + 0.02 * np.ptp(decision.payoffs):
        return None
    best, known = int(gains.argmax()), chances(decision, side)

    def verdict(chosen: int) -> Verdict:
        cost, shown = float(gains[best] - gains[chosen]), chosen if right[chosen] else best
        words = f"Best is {actions[shown]}."
        if known and unit is Unit.SHARE:
            records = (fares(decision, side, each, habit) for each in dict.fromkeys((shown, chosen)))
            words += f" Against that habit, {'; '.join(records)}."
            lead = (known[0] - known[1]) @ habit
            if not right[chosen] and lead[chosen] > lead[best] - 0.05:
                words += " But some wins and losses matter more than others here."
        elif not right[chosen]:
            words += f" {worse(cost, unit)}"
        return Verdict(correct=bool(right[chosen]), explanation=words, cost=cost)

    return about(spot, "habit", habit_text(theirs, habit), tuple(map(verdict, range(len(actions)))), WEIGHING)


def habit_text(actions: Sequence[str], habit: Iterable[float]) -> str:
    return f"They have a habit: {mix_words(actions, habit)}. What beats it best?"


def expect_a_move(spot: Spot, rng: np.random.Generator) -> Question | None:
    decision, other = spot.decision, spot.side.other
    plan, theirs = decision.plan(other), decision.labelled(other)
    most = int(plan.mix.argmax())
    if not decision.secret or plan.lowest[most] < np.delete(plan.highest, most).max() + _FAVOURED:
        return None
    words = f"Their best play is {mix_words(theirs, plan.mix)}."
    key = tuple(Verdict(correct=i == most, explanation=words) for i in range(len(theirs)))
    return about(
        spot, "expect", "If they play well, which will they throw most?", key, _EXPECT, options=theirs
    )


def avoid_a_move(spot: Spot, rng: np.random.Generator) -> Question | None:
    decision, side = spot.decision, spot.side
    regrets, actions = costs(decision, side), decision.labelled(side)
    if not decision.secret or np.count_nonzero(regrets) != 1:
        return None
    worst = int(regrets.argmax())
    words = f"Never {actions[worst]} here. {_against_best(decision, side, worst)}"
    key = tuple(
        Verdict(correct=i == worst, explanation=words, cost=0.0 if i == worst else regrets[worst])
        for i in range(len(actions))
    )
    return about(spot, "avoid", "One of your moves is a mistake against a good player. Which?", key, _AVOID)


def spot_the_tell(spot: Spot, rng: np.random.Generator) -> Question | None:
    decision, side = spot.decision, spot.side.other
    if not decision.secret:
        return None
    habits = possible_patterns(decision, side)
    habit, *others = (habits[i] for i in rng.permutation(len(habits)))
    moves = _exhibition(spot, habit, rng)
    pasts = list(itertools.accumulate(moves[:-1], Past.after, initial=Past()))
    least = _likelihood(habit, moves, pasts) - _CLEAR
    unlikely = (other for other in others if _likelihood(other, moves, pasts) < least)
    decoys = list(itertools.islice(unlikely, _DECOYS))
    urged = [habit.actions(decision, side, past) for past in pasts]
    followed = [i + 1 for i, mask in enumerate(urged) if mask is not None and mask[moves[i].own]]
    if len(decoys) < _DECOYS or len(followed) < 5:
        return None
    answer = int(rng.integers(_DECOYS + 1))
    options = tuple(each.words(THEY) for each in (*decoys[:answer], habit, *decoys[answer:]))
    where = f"see exchanges {', '.join(map(str, followed))}" if len(followed) < 10 else "nearly every time"
    words = f"{capital(options[answer])}: {where}."
    rows = [(str(i), *move.labels[::-1], move.outcome) for i, move in enumerate(moves, 1)]
    return Question(
        kind="tell",
        text="Spot the tell: which habit do they have?",
        options=options,
        key=tuple(Verdict(correct=i == answer, explanation=words) for i in range(len(options))),
        principle=_TELL,
        table=(("", "you played", "they played", "and they"), *rows),
    )


def best_choice(spot: Spot, rng: np.random.Generator) -> Question | None:
    """For an open decision, which is all that some games have."""
    if spot.decision.secret or not costs(spot.decision, spot.side).any():
        return None
    key = _soundness(spot.decision, spot.side, spot.arena.unit)
    return about(spot, "choice", "What is best?", key, _CHOICE, shuffles=True)


def past_mistake(mistake: PastMistake, subject: str) -> Question:
    move, info, decision = mistake.move, mistake.info, mistake.move.decision
    which = ("first", "second")[move.side]
    setting = f"From your bout “{info.title}”: {move.position}. You are the {which} of the two."
    wanted = "a move that best play uses" if decision.secret else "the best"
    in_words = decision.secret and decision.wins is not None and info.unit is Unit.SHARE
    return Question(
        kind="mistake",
        text=f"You once slipped here. Pick {wanted}.",
        options=decision.labelled(move.side),
        key=_soundness(decision, move.side, info.unit),
        principle=_AVOID if decision.secret else _CHOICE,
        setting=_with_prompt(setting, decision),
        picture=move.picture,
        stakes=stakes(decision, move.side, None, None) if in_words else (),
        subject=subject,
        shuffles=not decision.secret,
    )


def about(
    spot: Spot, kind: str, text: str, key: tuple[Verdict, ...] | MixKey, principle: str, **more: Any
) -> Question:
    decision, side, unit = spot.decision, spot.side, spot.arena.unit
    shown: dict[str, Any] = {"options": decision.labelled(side), "picture": spot.arena.picture(spot.state)}
    if decision.secret:
        shown["table"] = _payoff_table(decision, side, unit)
        shown["stakes"] = stakes(decision, side, spot.state, spot.teller) if unit is Unit.SHARE else ()
    setting = _with_prompt(spot.setting, decision)
    return Question(kind=kind, text=text, key=key, principle=principle, setting=setting, **shown | more)


def _with_prompt(setting: str, decision: Decision) -> str:
    return f"{setting} {decision.prompt.rstrip('.')}." if decision.prompt else setting


def _soundness(decision: Decision, side: Side, unit: Unit) -> tuple[Verdict, ...]:
    """Any action that best play uses is right."""
    actions, regrets = decision.labelled(side), costs(decision, side)
    first = actions[int(regrets.argmin())]
    best = f"Best play is {mix_words(actions, decision.plan(side).mix) if decision.secret else first}."

    def verdict(action: int, cost: float) -> Verdict:
        if not cost:
            return Verdict(correct=True, explanation=best if decision.secret else "Nothing is better.")
        why = _against_best(decision, side, action) if decision.secret else worse(cost, unit)
        return Verdict(correct=False, explanation=f"{best} {why}", cost=cost)

    return tuple(verdict(*each) for each in enumerate(regrets.tolist()))


def _against_best(decision: Decision, side: Side, action: int) -> str:
    mix = decision.plan(side.other).mix
    record = fares(decision, side, action, mix) or f"{decision.labelled(side)[action]} does worse"
    return f"Their best play is {mix_words(decision.labelled(side.other), mix)}, and against that {record}."


def _payoff_table(decision: Decision, side: Side, unit: Unit) -> tuple[tuple[str, ...], ...]:
    header = ("your score if they play", *decision.labelled(side.other))
    show = unit.show if unit is Unit.SHARE else "{:zg}".format
    rows = zip(decision.labelled(side), decision.scores(side).tolist(), strict=True)
    return (header, *((f"and you play {action}", *map(show, row)) for action, row in rows))


def _exhibition(spot: Spot, habit: Pattern, rng: np.random.Generator) -> list[Choice]:
    """The habit's moves, when the same exchange is fought again and again against random play."""
    decision, side, roll = spot.decision, spot.side.other, random_roller(rng)
    moves: list[Choice] = []
    past = Past()
    for _ in range(_SHOWN):
        own = draw(habit.mix(decision, side, past, _STRENGTH), rng)
        other = int(rng.integers(len(decision.actions[side.other])))
        a, b = (other, own) if side else (own, other)
        moves.append(Choice(decision, side, own, other, spot.arena.game.play(spot.state, a, b, roll).winner))
        past = past.after(moves[-1])
    return moves


def _likelihood(habit: Pattern, moves: Sequence[Choice], pasts: Sequence[Past]) -> float:
    """By a watcher who takes every move to be equally likely but for the habit."""
    total = 0.0
    for move, past in zip(moves, pasts, strict=True):
        urged, plain = habit.actions(move.decision, move.side, past), 1 / len(move.actions)
        chance = plain if urged is None else (1 - _STRENGTH) * plain + _STRENGTH * urged[move.own]
        total += float(np.log(chance))
    return total
