"""The turn of a fighter who is in several brawls: everybody picks one move, before any pair is settled."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from solver.arrays import Floats
from trainer.game import Decision, Side
from trainer.match.ledger import Draw
from trainer.match.prompt import Option, Prompt, unscored
from trainer.wording import listed, mix_words
from yomi.advice.character import Character, Habit, Mind
from yomi.core.protocol import Fight
from yomi.errors import InputError
from yomi.play.answers import chosen
from yomi.play.encounter.moment import Moment
from yomi.play.encounter.record import Engagement, Pile, World


class _Pair(NamedTuple):
    brawl: Engagement
    side: Side
    """Of the fighter whose move is wanted."""
    fight: Fight[Any]
    state: Any
    decision: Decision


def set_out(moment: Moment, host: str, earlier: Mapping[str, Draw]) -> None:
    """Seal the foes' moves. Of the `earlier` ones, those that somebody chose are kept, if still on offer."""
    world = moment.world
    opponents = world.opponents(host)
    waiting = tuple(each.name for each in world.order if each.name in opponents)
    earlier = {each.pair[1]: each.chosen for each in world.brawls_of(host) if each.chosen} | dict(earlier)
    pile = Pile(host=host, number=moment.number, waiting=waiting)
    for name in (host, *waiting):
        if (move := earlier.get(name)) and move.chosen and move.action in _actions(moment, name):
            pile = pile.with_move(name, _chosen(moment, pile, name, move.action))
        elif _is_played(world, name):
            pile = pile.with_move(name, _drawn(moment, pile, name))
    moment.world = world.but(pile=pile)


def prompt(moment: Moment, pile: Pile, name: str) -> Prompt:
    """For one of `pile.unchosen`."""
    world, pair = moment.world, _pairs(moment, name)[0]
    held = pile.moves.get(pair.brawl.other(name))
    seal = moment.chance(pile.number).seal(held.action, held.number).digest if held else None
    shown = held and not held.chosen and seal in moment.record.shown
    note = f"{pair.brawl.other(name)} keeps the move that was shown before the undo." if shown else ""
    text = f"{name}'s move against {listed(world.opponents(name))}"
    return Prompt("move", text, pair.side, options(moment, name), seal=seal, note=note)


def options(moment: Moment, name: str) -> tuple[Option, ...]:
    """The moves that all of their brawls allow."""
    first, *others = (unscored(each.decision, each.side) for each in _pairs(moment, name))
    return tuple(option for option in first if all(option in each for each in others))


def played(world: World, pile: Pile) -> list[str]:
    """Those whose moves yomi draws."""
    return [name for name in (pile.host, *pile.waiting) if _is_played(world, name)]


def advice(moment: Moment, pile: Pile) -> str:
    """What the host's sealed move was drawn from, if it was."""
    if (move := pile.moves.get(pile.host)) is None or move.chosen:
        return ""
    mix = mix_words([each.label for each in options(moment, pile.host)], move.mix)
    return f"{pile.host} makes one move against them all: {mix} (an estimate)."


def choose(moment: Moment, pile: Pile, answer: str, who: str | None) -> None:
    """The move of `who`, or else of the first who has yet to choose."""
    name = who or pile.unchosen[0]
    if name not in pile.unchosen:
        raise InputError(f"{name} has no move to choose now.")
    pile = pile.with_move(name, _chosen(moment, pile, name, chosen(answer, options(moment, name))))
    if pile.unchosen:
        moment.tell(f"{name}'s move is in.", kind="aside")
    moment.world = moment.world.but(pile=pile)


def reseal(moment: Moment, pile: Pile, answer: str | None) -> None:
    """Give every foe the game master's move or, with no `answer`, one that is drawn afresh."""
    if not (foes := played(moment.world, pile)):
        raise InputError("No foe has a sealed move now.")
    for name in foes:
        if answer is None:
            pile = pile.with_move(name, _drawn(moment, pile, name))
            moment.tell(f"{name}'s move is drawn and sealed afresh.", kind="aside")
        else:
            pile = pile.with_move(name, _chosen(moment, pile, name, chosen(answer, options(moment, name))))
            moment.tell(f"You choose {name}'s move, and seal it.", kind="aside")
    moment.world = moment.world.but(pile=pile)


def together(decisions: Sequence[Decision], sides: Sequence[Side], actions: tuple[str, ...]) -> Decision:
    """One move by B against every combination of replies, scored by the average over the pairs.

    B's best play in this does best on the sum of the pairs' scores when each opponent answers it best.
    """
    scores = [
        each.scores(side)[[each.actions[side].index(action) for action in actions]]
        for each, side in zip(decisions, sides, strict=True)
    ]
    payoffs = 1 - np.array([np.mean(columns, axis=0) for columns in product(*(each.T for each in scores))])
    replies = product(*(each.actions[side.other] for each, side in zip(decisions, sides, strict=True)))
    return Decision((tuple(map(", ".join, replies)), actions), payoffs, max(each.error for each in decisions))


def _is_played(world: World, name: str) -> bool:
    """Between two foes, the game master chooses for A."""
    return world.members[name].foe and all(each.side(name) is Side.B for each in world.brawls_of(name))


def _pairs(moment: Moment, name: str) -> list[_Pair]:
    found = []
    for brawl in moment.world.brawls_of(name):
        fight, state = moment.fights.at(moment.scenario(brawl))
        decision = fight.decision(state)
        assert decision is not None
        found.append(_Pair(brawl, brawl.side(name), fight, state, decision.seen_by(brawl.side(name))))
    return found


def _actions(moment: Moment, name: str) -> tuple[str, ...]:
    return tuple(each.action for each in options(moment, name))


def _chosen(moment: Moment, pile: Pile, name: str, action: str) -> Draw:
    mix = tuple(float(each == action) for each in _actions(moment, name))
    return Draw(action=action, mix=mix, number=pile.drawn + 1, chosen=True)


def _drawn(moment: Moment, pile: Pile, name: str) -> Draw:
    mix = _mix(moment, name).clip(0, 1)
    action, number = moment.chance(pile.number).secret_move(_actions(moment, name), mix, pile.drawn + 1, 0)
    return Draw(action=action, mix=tuple(mix.tolist()), number=number)


def _mix(moment: Moment, name: str) -> Floats:
    pairs = _pairs(moment, name)
    decision = together([p.decision for p in pairs], [p.side for p in pairs], _actions(moment, name))
    habit = None
    if any(habits := [moment.habit(each.brawl, each.decision) for each in pairs]):
        expected = [
            known.chances if known else each.decision.plan(Side.A).mix
            for each, known in zip(pairs, habits, strict=True)
        ]
        habit = Habit(np.prod([*product(*expected)], axis=1), next(filter(None, habits)).risk)
    mind = Mind(pairs[0].fight, Character(Side.B, moment.world.members[name].temperament))
    return mind.policy(pairs[0].state, habit, decision).mix
