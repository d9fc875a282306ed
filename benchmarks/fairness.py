"""How often the trainer names a tell that is not there, how soon it names one that is, and how truly.

    python benchmarks/fairness.py [--players 1000] [--exchanges 500] [SCENARIO ...]

Simulated players are asked for their tells after every exchange. Exits with status 1 if a target is missed.
"""

import argparse
import functools
import itertools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from solver import recommend
from solver.arrays import Floats
from trainer.analysis.habits import Cue, Past, Pattern, Urge, What, When
from trainer.analysis.tells import TellFinder
from trainer.choice import Choice
from trainer.game import Decision, Game, Side, draw, random_roller
from trainer.ladder.rivals import RIVALS, Habit, Rival
from trainer.matrix import rock_paper_scissors
from trainer.reader import Reader
from yomi.core.d20 import FACES, face_counts
from yomi.scenario.load import load_scenario

Mixer = Callable[[Decision, Side], Floats]

FALSE_ALARMS, POWER, POWER_BY = 0.05, 0.8, 200
BRAWLS = ("stalemate", "packed-in", "bookshelves")
NAMED_AFTER, NAMED_IN = 200, "bar-fight"


def recommended(decision: Decision, side: Side) -> Floats:
    return decision.plan(side).mix


def d20_table(decision: Decision, side: Side) -> Floats:
    return np.array(face_counts(recommended(decision, side))) / FACES


@functools.lru_cache(maxsize=100_000)
def leaning(decision: Decision, side: Side, favourite: int) -> Floats:
    """The optimal mix that plays one action most, found by a linear program of its own."""
    from scipy.optimize import linprog

    if not decision.plan(side).several:
        return recommended(decision, side)
    scores = decision.scores(side)
    rows, columns = scores.shape
    floor = np.full(columns, recommend(scores).value - decision.error)
    aim = -np.eye(rows)[favourite % rows]
    found = linprog(aim, -scores.T, -floor, np.ones((1, rows)), [1.0], options={"presolve": False})
    return np.maximum(found.x, 0.0) if found.success else recommended(decision, side)


def remembered(game: Game[Any]) -> Callable[[Any], Decision | None]:
    return functools.lru_cache(maxsize=100_000)(game.decision)


def watch(
    game: Game[Any],
    decide: Callable[[Any], Decision | None],
    side: Side,
    mixer: Mixer,
    rng: np.random.Generator,
) -> Iterator[tuple[TellFinder, Choice]]:
    """Play bout after bout against best play, and stop after each exchange."""
    finder, roll = TellFinder(), random_roller(rng)
    while True:
        finder.new_bout()
        state = game.start
        while (decision := decide(state)) is not None:
            own = draw((mixer if decision.secret else recommended)(decision, side), rng)
            other = draw(recommended(decision, side.other), rng)
            step = game.play(state, *((other, own) if side else (own, other)), roll)
            state = step.state
            if decision.secret:
                move = Choice(decision, side, own, other, step.winner)
                finder.watch(move)
                yield finder, move


def false_alarms(game: Game[Any], players: int, exchanges: int, seed: int) -> tuple[float, float]:
    """The share of perfect mixers ever told of a tell, and of their exchanges with several optimal mixes.

    They take turns at each side, and at five styles: the recommended mix, its d20 table, and for each of
    three actions the optimal mix that plays it most.
    """
    mixers = [recommended, d20_table, *(functools.partial(leaning, favourite=i) for i in range(3))]
    decide, told, several = remembered(game), 0, 0
    for player in range(players):
        side, alarmed = Side(player % 2), False
        moves = watch(game, decide, side, mixers[player % len(mixers)], np.random.default_rng([seed, player]))
        for _, (finder, move) in zip(range(exchanges), moves, strict=False):
            several += move.decision.plan(side).several
            alarmed = alarmed or bool(finder.tells().found)
        told += alarmed
    return told / players, several / (players * exchanges)


def power(players: int, seed: int) -> tuple[float, float]:
    """The share of 50/25/25 players whose favourite is named by throw 200, and is still named at it."""
    game = rock_paper_scissors()
    decide, ever, still = remembered(game), 0, 0
    for player in range(players):
        bias = np.roll([0.5, 0.25, 0.25], player % 3)
        planted = Pattern(Cue(When.ALWAYS), Urge(What.PLAY, game.actions[0][player % 3]))
        moves = watch(game, decide, Side.A, lambda *_, mix=bias: mix, np.random.default_rng([seed, player]))
        named = False
        for throw, (finder, _) in zip(range(1, POWER_BY + 1), moves, strict=False):
            if not named or throw == POWER_BY:
                now = planted in [tell.pattern for tell in finder.tells().found]
                named = named or now
        ever, still = ever + named, still + now
    return ever / players, still / players


def named(
    game: Game[Any], rival: Rival, habit: Habit, exchanges: int, reader: bool, rng: np.random.Generator
) -> set[Pattern]:
    """The tells of a player who has a rival's habit, after bouts against the Reader or against best play."""
    finder, roll, watcher = TellFinder(), random_roller(rng), Reader(int(rng.integers(2**62)))
    while exchanges:
        finder.new_bout()
        watcher.new_bout()
        state, past = game.start, Past()
        while exchanges and (decision := game.decision(state)) is not None:
            own, other = (recommended(decision, side) for side in Side)
            if decision.secret:
                own = rival.lean(habit, decision, Side.A, past)[0]
                other = np.array(watcher.mix(decision)) if reader else other
            a, b = draw(own, rng), draw(other, rng)
            step = game.play(state, a, b, roll)
            if decision.secret:
                finder.watch(move := Choice(decision, Side.A, a, b, step.winner))
                watcher.observe(b, a, decision, step.winner)
                past, exchanges = past.after(move), exchanges - 1
            state = step.state
    return {tell.pattern for tell in finder.tells().found}


def naming(game: Game[Any], rival: Rival, rounds: int, seed: int) -> tuple[float, float]:
    """Over each of a rival's habits, how often a pattern of the habit is named, and how often any other."""
    rng, true, other = np.random.default_rng([seed, rival.rung]), [], []
    for habit, reader in list(itertools.product(rival.family, (False, True))) * rounds:
        found = named(game, rival, habit, NAMED_AFTER, reader, rng)
        true.append(bool(found & set(habit)))
        other.append(bool(found - set(habit)))
    return float(np.mean(true)), float(np.mean(other))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", default=["rps", *BRAWLS], metavar="SCENARIO")
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--exchanges", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    met = True
    for name in args.scenarios:
        game = rock_paper_scissors() if name == "rps" else load_scenario(name).solve()
        told, several = false_alarms(game, args.players, args.exchanges, args.seed)
        print(f"{name}: {told:.1%} ever told of a tell; {several:.0%} of exchanges had several optimal mixes")
        met &= told <= FALSE_ALARMS
        if name == "rps":
            ever, still = power(args.players, args.seed)
            print(f"rps: 50/25/25 named for {ever:.1%} by throw {POWER_BY}, and for {still:.1%} at it")
            met &= ever >= POWER
    fight = load_scenario(NAMED_IN).solve()
    for rival in RIVALS[:-2]:  # The last two have no habit of their own.
        true, other = naming(fight, rival, max(args.players // 500, 1), args.seed)
        print(f"{rival.name}'s habits: named for {true:.0%} of players, and another for {other:.0%}")
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
