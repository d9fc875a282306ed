"""How long a Fisticuffs duel takes to solve, how much memory it needs, and whether play bears it out.

    python benchmarks/duel.py [--duels 20000]

Each solve is a whole `yomi solve` process with an empty cache, timed beside the same command once the
answer is cached. Exits with status 1 if a target is missed.
"""

import argparse
import os
import sys
import tempfile
from typing import NamedTuple

import numpy as np
from processes import yomi

from trainer.game import Side, draw, random_roller
from yomi.rulesets.fisticuffs.backward import positions_in, reachable, stage_of, wounds_ahead
from yomi.scenario.inline import read_setting
from yomi.scenario.load import load_scenario

FRESH = ("a.wounds=0", "b.wounds=0", "a.shot=10", "b.shot=9")
MEGABYTES = 2_000
REFUSAL_SECONDS = 2


class Case(NamedTuple):
    name: str
    settings: tuple[str, ...]
    seconds: float | None = None
    """The target, if there is one."""


CASES = (
    Case("fresh, shots 10 and 9", (*FRESH, "a.partner="), 5),
    Case("with a melee partner", FRESH, 30),
    Case("with a partner, secret", (*FRESH, "rules.secret=true")),
    Case("with a partner, 3 sequences", (*FRESH, "rules.sequences=3")),
    Case("enough sequences", (*FRESH, "a.partner=", "rules.aim=defeat", "rules.sequences=enough")),
    Case("enough, with a partner", (*FRESH, "rules.aim=defeat", "rules.sequences=enough")),
)
TOO_LARGE = (*FRESH, "a.out_at=200", "b.out_at=200")


def solve(settings: tuple[str, ...], home: str, status: int = 0) -> tuple[float, float]:
    """The seconds and the peak megabytes of one process. Memory is NaN where it cannot be measured."""
    return yomi("solve", "alive", *(f"--set={each}" for each in settings), status=status, YOMI_HOME=home)[:2]


def positions(settings: tuple[str, ...]) -> int:
    rules = load_scenario("alive", settings=dict(map(read_setting, settings))).solve().rules
    wounds = wounds_ahead(rules, rules.start)
    return positions_in(reachable(rules, wounds, [stage_of(rules.start)]), wounds)


def speed() -> bool:
    met = True
    print(
        f"{'duel':28} {'positions':>12} {'fresh s':>8} {'cached s':>9} {'ratio':>6} {'MB':>5} {'target s':>9}"
    )
    for case in CASES:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            (fresh, megabytes), (cached, _) = solve(case.settings, home), solve(case.settings, home)
            os.environ["YOMI_HOME"] = home
            size = positions(case.settings)
        times = f"{fresh:8.2f} {cached:9.2f} {fresh / cached:6.1f} {megabytes:5.0f} {case.seconds or '-':>9}"
        print(f"{case.name:28} {size:12,} {times}")
        met &= not (case.seconds and (fresh > case.seconds or megabytes > MEGABYTES))
    with tempfile.TemporaryDirectory() as home:
        refusal, _ = solve(TOO_LARGE, home, status=2)
    print(f"A duel past the limit is refused in {refusal:.2f} s.")
    return met and refusal < REFUSAL_SECONDS


def simulation(name: str, duels: int) -> bool:
    duel, rng, scores = load_scenario(name).solve(), np.random.default_rng(1), []
    for _ in range(duels):
        state = duel.start
        while decision := duel.decision(state):
            a, b = (draw(decision.plan(side).mix, rng) for side in Side)
            state = duel.play(state, a, b, random_roller(rng)).state
        scores.append(duel.value(state))
    value, mean, error = duel.value(duel.start), np.mean(scores), np.std(scores) / np.sqrt(duels)
    print(f"{name:9} solved {value:.4f}, {duels:,} duels average {mean:.4f} (standard error {error:.4f})")
    return bool(abs(mean - value) < 3.5 * error)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=20_000, help="how many to simulate of each scenario")
    duels = parser.parse_args().duels
    results = [speed()]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["YOMI_HOME"] = home
        results += [simulation(name, duels) for name in ("alive", "hostage", "mook", "informer")]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
