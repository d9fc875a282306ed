"""Whether the ladder is fair: habits show, ratings sort players by skill, and dice pass nobody.

python benchmarks/ladder.py [--seed N] [--matches N] [--runs N] [--people people-vs-bots.csv]

Matches are played on the ladder's own game, rivals and marking, without the seals and saving of a bout.
"""

import argparse
import csv
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from solver.arrays import Floats
from trainer.analysis.habits import Cue, Past, Pattern, Urge, What, answers
from trainer.analysis.scoring import score
from trainer.bouts.opponents import ReaderOpponent
from trainer.choice import Call, Choice
from trainer.game import Decision, Game, Side, draw, random_roller
from trainer.history.store import BoutInfo, BoutSummary
from trainer.ladder.match import Mark, RivalOpponent, Series
from trainer.ladder.ratings import next_rival, passed, ratings
from trainer.ladder.rivals import RIVALS, SEEN, Habit, Rival
from trainer.reader import Reader
from trainer.reader.agent import PLAIN
from yomi.app.ladder import FIGHTS
from yomi.scenario.load import load_scenario

SKILLS = (0.0, 0.25, 0.5, 0.75, 1.0)
Fights = Sequence[Game[object]]
Player = Callable[[Decision, Floats, np.random.Generator], tuple[int, Call | None]]
"""Is shown the rival's true mix, and uses as much of it as their skill allows."""


def skilled(skill: float) -> Player:
    """Sees through this share of the exchanges, and then plays what beats the likeliest move."""

    def play(decision: Decision, mix: Floats, rng: np.random.Generator) -> tuple[int, Call | None]:
        if rng.random() < skill and not np.allclose(mix, decision.plan(Side.B).mix):
            answer = answers(decision, Side.A).get(decision.actions[Side.B][mix.argmax()])
            if answer:
                return decision.actions[Side.A].index(answer), None
        return draw(decision.plan(Side.A).mix, rng), None

    return play


def guesser(decision: Decision, mix: Floats, rng: np.random.Generator) -> tuple[int, Call | None]:
    """A perfect mixer who also calls a move drawn from the rival's best mix."""
    call = Call(decision.actions[Side.B][draw(decision.plan(Side.B).mix, rng)], 0.5)
    return draw(decision.plan(Side.A).mix, rng), call


def play_match(
    fights: Fights, rival: Rival, secret: int, player: Player, rng: np.random.Generator
) -> list[Choice]:
    series = Series([fights[i] for i in rng.permutation(len(fights))], rival)
    habit, reader = rival.draw(secret)[0], Reader()
    opponent = RivalOpponent(rival, habit) if habit else ReaderOpponent(reader)
    state, moves = series.start, []
    while decision := series.decision(state):
        if not decision.secret:
            state = series.play(state, 0, 0, random_roller(rng)).state
            continue
        mix = opponent.mix(decision)
        (own, call), other = player(decision, mix, rng), draw(mix, rng)
        step = series.play(state, own, other, random_roller(rng))
        moves.append(Choice(decision, Side.A, own, other, step.winner, opposing=mix, call=call))
        opponent.observe(moves[-1].turned())
        if not habit:
            reader.observe(other, own, decision, step.winner)
        state = step.state
    return moves


def likeliest(rival: Rival, moves: Sequence[Choice]) -> Habit:
    """The habit, of all that this rival can have, that best explains what was there to see."""
    seen = [move.turned() for move in moves]
    pasts = list(accumulate(seen[:-1], Past.after, initial=Past()))

    def fit(habit: Habit) -> float:
        chances = [
            rival.lean(habit, move.decision, Side.B, past)[0][move.own]
            for move, past in zip(seen, pasts, strict=True)
        ]
        return float(np.log(np.maximum(chances, 1e-12)).sum())

    return max(rival.family, key=fit)


def rung(fights: Fights, rival: Rival, matches: int, rng: np.random.Generator) -> list[float]:
    """How often the habit is named, and how often a mixer, a guessing mixer and a perfect reader pass."""
    rows = []
    for _ in range(matches):
        secret = int(rng.integers(2**62))
        moves = play_match(fights, rival, secret, guesser, rng)
        named = likeliest(rival, moves) is rival.draw(secret)[0] if rival.family else np.nan
        silent = [replace(move, call=None) for move in moves]
        marks = [
            Mark.of(score(each))
            for each in (silent, moves, play_match(fights, rival, secret, skilled(1), rng))
        ]
        rows.append([named, *(bool(mark and mark.passed) for mark in marks)])
    return list(np.mean(rows, axis=0))


def climb(fights: Fights, skill: float, rng: np.random.Generator, matches: int = 10) -> int:
    """The reading rating after some matches, each against the lowest rival not yet passed."""
    secret, bouts = int(rng.integers(2**62)), list[BoutSummary]()
    for _ in range(matches):
        rival = next_rival(passed(bouts))
        scores = score(play_match(fights, rival, secret, skilled(skill), rng))
        bouts.append(BoutSummary(BoutInfo("", "", Side.A, "", rival.opponent), "", 0.0, scores))
    return ratings(bouts)[0].points[-1].rating


def count_leans(path: Path) -> None:
    """How many people follow each reply more than chance would, at the 1% level."""
    with path.open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    for when, whats in SEEN.items():
        urges = [*map(Urge, whats), *(Urge(What.PLAY, name) for name in PLAIN.actions[0])]
        people = dict.fromkeys(urges, 0)
        for row in rows:
            pairs = zip(map("RPS".index, row["person"]), map("RPS".index, row["bot"]), strict=True)
            moves = [Choice(PLAIN, Side.A, a, b, (None, Side.A, Side.B)[(a - b) % 3]) for a, b in pairs]
            steps = [(Past.of([last]), move.own) for last, move in pairwise(moves)]
            for urge in urges:
                urged = ((Pattern(Cue(when), urge).actions(PLAIN, Side.A, past), own) for past, own in steps)
                hits = [mask[own] for mask, own in urged if mask is not None]
                people[urge] += int(sum(hits) - len(hits) / 3 > 2.33 * (len(hits) * 2 / 9) ** 0.5)
        print(when.name.lower(), {urge.word or urge.what.name.lower(): n for urge, n in people.items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--matches", type=int, default=300, help="for each rung")
    parser.add_argument("--runs", type=int, default=100, help="of five players for ten matches")
    parser.add_argument("--people", type=Path, help="only count the leans in these games")
    asked = parser.parse_args()
    if asked.people:
        count_leans(asked.people)
        return
    rng, fights = np.random.default_rng(asked.seed), [load_scenario(name).solve() for name in FIGHTS]
    print("| rung | habits | named | mixer passes | with guessed calls | perfect reader passes |")
    for rival in RIVALS:
        shares = " | ".join(f"{share:.1%}" for share in rung(fights, rival, asked.matches, rng))
        print(f"| {rival.rung} {rival.name} | {len(rival.family)} | {shares} |", flush=True)
    rated = np.array([[climb(fights, skill, rng) for skill in SKILLS] for _ in range(asked.runs)])
    print(f"Skills {SKILLS}: ratings {rated.mean(axis=0).round()}, deviations {rated.std(axis=0).round()}")
    print(f"In the right order: {(np.diff(rated) > 0).all(axis=1).mean():.0%} of {asked.runs} runs")


if __name__ == "__main__":
    main()
