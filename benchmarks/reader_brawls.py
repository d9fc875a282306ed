"""The Reader against scripted habits in brawls, and whether its mixes obey its risk.

    python benchmarks/reader_brawls.py

A player fights bout after bout against one Reader. Over exchanges 201 to 300, the gain of the Reader's mix
against the player's true mix is set against that of the best reply. Both are measured from the position's
value, so the luck of the draw and of the dice is left out.
"""

import argparse
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from solver import exploitability
from trainer import Decision, Game, Reader, Side
from trainer.game import draw, random_roller
from yomi.scenario.load import load_scenario

SCENARIOS = ("cliff", "bookshelves", "crockery", "disarmed")
WARM_UP, EXCHANGES = 200, 300
RISKS = (0.0, 0.002, 0.02)
BEATEN_BY = {"punch": "dodge", "dodge": "grab", "grab": "punch"}


@dataclass(frozen=True)
class Moment:
    """What a scripted player may go by."""

    decision: Decision
    side: Side
    count: int
    reader_mix: np.ndarray
    played: str = ""
    met: str = ""
    winner: Side | None = None

    def has(self, tag: str) -> bool:
        return tag in self.decision.situation[self.side]

    def best(self) -> np.ndarray:
        return self.decision.plan(self.side).mix

    def shares(self, **weights: float) -> np.ndarray:
        """A mix in these proportions; an action that is not named has weight 1."""
        mix = np.array([weights.get(name, 1.0) for name in self.decision.actions[self.side]])
        return mix / mix.sum()

    def leaning(self, action: str, strength: float, otherwise: np.ndarray) -> np.ndarray:
        urged = np.array([name == action for name in self.decision.actions[self.side]])
        return (1 - strength) * otherwise + strength * urged if urged.any() else otherwise


Habit = Callable[[Moment], np.ndarray]

HABITS: dict[str, Habit] = {
    "punches 60%": lambda m: m.shares(punch=3),
    "mixes 20/45/35": lambda m: m.shares(punch=20, dodge=45, grab=35),
    "throws a die": lambda m: m.shares(),
    "best play, leaning to grab": lambda m: m.leaning("grab", 0.4, m.best()),
    "repeats a win": lambda m: m.leaning(m.played, 0.7 * (m.winner is m.side), m.shares()),
    "answers the last move": lambda m: m.leaning(BEATEN_BY.get(m.met, ""), 0.6, m.best()),
    "never repeats": lambda m: m.shares(**{m.played: 0.02}),
    "punches after a loss": lambda m: m.leaning("punch", 0.7 * (m.winner is m.side.other), m.best()),
    "dodges if losing, else punches": lambda m: m.shares(dodge=5) if m.has("losing") else m.shares(punch=5),
    "grabs near a drop or disarmed": lambda m: m.leaning(
        "grab", 0.7 * (m.has("near a drop") or m.has("disarmed")), m.shares()
    ),
    "best play until ahead": lambda m: m.leaning("dodge", 0.7 * m.has("ahead"), m.best()),
    "three moods": lambda m: m.leaning(
        "grab" if m.has("disarmed") else "punch" if m.has("losing") else "dodge", 0.6, m.shares()
    ),
}


def baits_and_switches(moment: Moment) -> np.ndarray:
    """Punches for 20 exchanges, then for 20 makes the perfect reply to the Reader's mix."""
    if moment.count % 40 < 20:
        return moment.leaning("punch", 1.0, moment.best())
    gains = moment.decision.scores(moment.side) @ moment.reader_mix
    return np.eye(len(gains))[gains.argmax()]


def exchanges(
    game: Game, reader: Reader, habit: Habit, rng: np.random.Generator
) -> Iterator[tuple[Decision, np.ndarray, np.ndarray]]:
    """Every secret decision of endless bouts, with the Reader's mix and the player's."""
    roll, side, count = random_roller(rng), reader.side.other, 0
    while True:
        state, last = game.start, ()
        reader.new_bout()
        while decision := game.decision(state):
            if not decision.secret:
                state = game.play(state, *(int(decision.plan(s).mix.argmax()) for s in Side), roll).state
                continue
            ours = reader.mix(decision)
            theirs = habit(Moment(decision, side, count, ours, *last))
            yield decision, ours, theirs
            own, other = reader.choose(decision), draw(theirs, rng)
            step = game.play(state, *((own, other) if side else (other, own)), roll)
            reader.observe(own, other, decision, step.winner)
            last = decision.actions[side][other], decision.actions[reader.side][own], step.winner
            state, count = step.state, count + 1


def gains(game: Game, habit: Habit, side: Side, rng: np.random.Generator) -> np.ndarray:
    """What one Reader gained after the warm-up, then what equilibrium and the best replies would have."""
    total = np.zeros(3)
    for decision, ours, theirs in islice(
        exchanges(game, Reader(rng, side=side), habit, rng), WARM_UP, EXCHANGES
    ):
        edges = decision.scores(side) @ theirs - decision.value(side)
        total += ours @ edges, decision.plan(side).mix @ edges, edges.max()
    return total


def share(runs: np.ndarray, player: int = 0) -> str:
    """The Reader's total gain (or equilibrium's, as player 1) over the best, and its standard error."""
    got, possible = runs.reshape(-1, 3).T[[player, 2]]
    if possible.mean() < 1e-3:
        return "no gain"
    ratio = got.sum() / possible.sum()
    error = (got - ratio * possible).std(ddof=1) / possible.mean() / len(got) ** 0.5
    return f"{ratio:.0%} ±{error * 100:.0f}"


def worst_excess(game: Game, risk: float, rng: np.random.Generator) -> float:
    """The most by which any mix passed the risk, against every habit and the player who baits."""
    worst = -math.inf
    for number, habit in enumerate([*HABITS.values(), baits_and_switches, baits_and_switches]):
        reader = Reader(rng, risk=risk, side=Side(number % 2))
        for decision, ours, _ in islice(exchanges(game, reader, habit, rng), EXCHANGES):
            worst = max(worst, exploitability(decision.scores(reader.side), ours) - risk)
    return worst


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", default=SCENARIOS)
    parser.add_argument("--players", type=int, default=10, help="for each habit and scenario")
    parser.add_argument("--seed", type=int, default=2024)
    options = parser.parse_args()
    games = [load_scenario(name).solve() for name in options.scenarios]
    rng = np.random.default_rng(options.seed)
    print(f"{'':<32}" + "".join(f"{name:>13}" for name in [*options.scenarios, "all"]))
    table = []
    for name, habit in HABITS.items():
        runs = np.array(
            [[gains(game, habit, Side(n % 2), rng) for n in range(options.players)] for game in games]
        )
        print(f"{name:<32}" + "".join(f"{share(cell):>13}" for cell in [*runs, runs]), flush=True)
        table.append(runs)
    totals = np.array(table).swapaxes(0, 1)
    print(f"{'all habits':<32}" + "".join(f"{share(cell):>13}" for cell in [*totals, totals]))
    print(
        f"{'equilibrium, for comparison':<32}"
        + "".join(f"{share(cell, 1):>13}" for cell in [*totals, totals])
    )
    for risk in RISKS:
        print(f"Risk {risk}: passed by at most {max(worst_excess(game, risk, rng) for game in games):.1e}")


if __name__ == "__main__":
    main()
