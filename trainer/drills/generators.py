"""How questions are made: the positions to ask about, their wording, and a generator for each kind.

The wording is for a player who knows dice and not payoffs. A generator gives None if the position has no
question of its kind.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from solver.arrays import Floats
from trainer.analysis.habits import THEY, Past, Pattern
from trainer.analysis.scoring import costs, sound
from trainer.arena import Arena
from trainer.bouts.opponents import possible_patterns
from trainer.choice import Choice
from trainer.drills.question import WEIGHING, MixKey, Question, Verdict
from trainer.game import Decision, Side, draw, random_roller
from trainer.history.store import PastMistake
from trainer.matrix import MatrixGame
from trainer.wording import Unit, capital, how_much, listed, mix_words

_SURE = 0.999
_MOST_MOVES = 6
_WALKS, _WALK = 12, 12
_VARIED = 4
"""How many of a matrix's actions get their stakes raised."""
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


# An exchange in the fight's own words


class Teller(Protocol):
    """What a fight can add to its decisions. Either may say nothing."""

    def then(self, state: Any, side: Side, action: int, *, anywhere: bool = False) -> str:
        """The best use of a win with this action."""

    def tie_ground(self, state: Any, action: int, side: Side) -> str:
        """Why `side` wins when both pick its action: "on Strength"."""


def win_chances(decision: Decision, side: Side) -> tuple[Floats, Floats] | None:
    """Of winning and of losing the exchange, with a row for each action of `side`; None if unknown."""
    if decision.wins is None:
        return None
    wins = decision.wins.transpose(0, 2, 1) if side else decision.wins
    return wins[side], wins[side.other]


def stakes(decision: Decision, side: Side, state: Any, teller: Teller | None) -> tuple[tuple[str, str], ...]:
    """What beats what, who wins each tie, and what each side's wins do. Nothing if a table is shorter."""
    if max(decision.payoffs.shape) > _MOST_MOVES:
        return ()
    own, theirs = decision.labelled(side), decision.labelled(side.other)
    if (known := win_chances(decision, side)) is None:
        return _by_reply(own, theirs, decision.scores(side))
    won, lost = known
    ahead = [(own[i], theirs[j]) for i, j in np.argwhere(won > _SURE)]
    behind = [(theirs[j], own[i]) for i, j in np.argwhere(lost > _SURE)]
    rings = {"Moves": ahead + behind} if set(own) & set(theirs) else {"Yours": ahead, "Theirs": behind}
    ties: dict[str, list[str]] = {}
    for i, j in ((i, theirs.index(action)) for i, action in enumerate(own) if action in theirs):
        owner = "you win" if won[i, j] > _SURE else "they win" if lost[i, j] > _SURE else ""
        ground = owner and teller and teller.tie_ground(state, *((i, side) if won[i, j] else (j, side.other)))
        tied = f"{own[i]} ({ground})" if ground else own[i]
        level = "a coin settles" if won[i, j] == 0.5 or not decision.views else "you cannot tell who wins"
        ties.setdefault(owner or (level if won[i, j] else "nobody wins"), []).append(tied)
    lines = {
        **{
            label: ", ".join(f"{a} beats {b}" for a, b in dict.fromkeys(ring) if a != b)
            for label, ring in rings.items()
        },
        "Ties": "; ".join(f"{who} {listed(moves)}" for who, moves in ties.items())
        if len(ties) != 1
        else f"{next(iter(ties))} them",
    }
    for label, each in (("Your wins", side), ("Their wins", side.other)) if teller else ():
        deeds = (
            teller.then(state, each, i, anywhere=True) for i in range(len(decision.actions[each])) if teller
        )
        lines[label] = "; ".join(filter(None, deeds)).replace(" damage)", ")")
    return tuple((label, f"{capital(words)}.") for label, words in lines.items() if words)


def _by_reply(own: Sequence[str], theirs: Sequence[str], scores: Floats) -> tuple[tuple[str, str], ...]:
    """For a game in which nothing simply beats anything."""
    replies: dict[str, list[str]] = {}
    for reply, row in zip(theirs, scores.T, strict=True):
        gap = float(np.ptp(row))
        words = f"{capital(own[row.argmax()])} is best, and {own[row.argmin()]} {how_much(gap)} worse."
        replies.setdefault(words if gap > 1e-6 else "It is all one.", []).append(reply)
    return tuple((f"Against {listed(moves)}", words) for words, moves in replies.items())


def fares(decision: Decision, side: Side, action: int, opposing: Floats) -> str:
    """How often an action wins the exchange against a mix; empty if the game does not say."""
    if (known := win_chances(decision, side)) is None:
        return ""
    won, lost = (float(each[action] @ opposing) for each in known)
    if max(won, lost) > _SURE:
        return f"{decision.labelled(side)[action]} always {'wins' if won > lost else 'loses'}"
    wins = f"wins {won:.0%}" if won else "never wins"
    return f"{decision.labelled(side)[action]} {wins} and {f'loses {lost:.0%}' if lost else 'never loses'}"


def worse(cost: float, unit: Unit) -> str:
    """A sentence on what an answer gives away."""
    if unit is Unit.POINTS:
        return f"Yours costs {unit.amount(cost)}."
    return f"Yours is {how_much(cost)} worse."


# Positions to ask about


@dataclass(frozen=True)
class Spot:
    """A position at which the player on `side` has a choice."""

    arena: Arena
    state: Any
    decision: Decision
    side: Side
    setting: str
    teller: Teller | None = None

    @classmethod
    def in_fight(
        cls, arena: Arena, state: Any, decision: Decision, side: Side, teller: Teller | None
    ) -> Self:
        setting = f"You are {arena.game.names[side]}. {arena.game.describe(state)}."
        return cls(arena, state, decision, side, setting, teller)


def spots(arena: Arena, side: Side, rng: np.random.Generator, teller: Teller | None = None) -> list[Spot]:
    """Positions to ask about, in random order: those of some short bouts, or variations on a matrix."""
    if isinstance(arena.game, MatrixGame):
        found = _variations(arena, arena.game, side)
    else:
        game, roll, states = arena.game, random_roller(rng), {}
        for _ in range(_WALKS):
            state = game.start
            for _ in range(_WALK):
                if (decision := game.decision(state)) is None:
                    break
                states[state] = decision.seen_by(side)
                a, b = (draw(decision.seen_by(each).plan(each).mix, rng) for each in Side)
                state = game.play(state, a, b, roll).state
        found = [
            Spot.in_fight(arena, state, decision, side, teller)
            for state, decision in states.items()
            if len(decision.actions[side]) > 1
        ]
    return [found[i] for i in rng.permutation(len(found))]


def _variations(arena: Arena, game: MatrixGame, side: Side) -> list[Spot]:
    """One round as it is, and with one action's winning rounds worth more."""
    variants = {f"One round of {game.title}.": game.payoffs}
    for index, action in enumerate(game.actions[side][:_VARIED]):
        for factor, word in ((2, "double"), (3, "triple")):
            raised = np.zeros(game.payoffs.shape, dtype=np.bool_)
            for each in Side:
                if game.actions[each][index : index + 1] == (action,):
                    wins = each.sign * (game.payoffs - game.par) > 1e-9
                    own = np.indices(wins.shape)[each] == index
                    raised |= wins & own
            if raised.any() and game.total == 0 and abs(game.par) < 1e-9:
                words = f"One round of {game.title}, but a win with {action} pays {word}."
                variants[words] = np.where(raised, factor * game.payoffs, game.payoffs)
    found = []
    for words, payoffs in variants.items():
        decision = Decision(game.actions, payoffs, total=game.total)
        found.append(Spot(arena, game.start, decision, side, words))
    return found


# A generator for each kind of question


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
    best, known = int(gains.argmax()), win_chances(decision, side)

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
