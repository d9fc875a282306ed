"""What a hero is guaranteed against a monster whose scores are hidden, and what the answer costs.

    python benchmarks/hidden.py FOLDER [--ground open] [--monsters 3] [--most 40] [--release CHECKOUT]

The match-ups are those of lively.py in which the hero, knowing the ties, wins 30 to 70 in 100 on average.
Every figure is proven by the monster's best reply; a fight too large for that is counted and left out.
Each solve is a whole process with no cached solution, timed by its processor time, in turn with
`yomi solve cliff` from CHECKOUT. Exits with status 1 if open ground misses a target.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from lively import match_ups
from processes import Run, python

from solver.hidden.game import HiddenGame
from solver.hidden.guarantee import guarantee_of
from solver.hidden.guess import guessed_mixes
from solver.hidden.known import Known, solve_known
from solver.hidden.layout import Layout
from solver.hidden.memory import Lanes, Recall
from yomi.core.progress import silent
from yomi.rulesets.brawl.hidden.sheets import Sheets
from yomi.rulesets.brawl.hidden.solve import EFFORTS, Plan
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving.budget import Extent
from yomi.scenario import library

LEAST_GAIN, MOST_TIMES, MOST_MEGABYTES = 0.05, 6, 1_000
ROOT = Path(__file__).resolve().parent.parent


class Figures(NamedTuple):
    knowing: float
    advised: float
    quick: float
    """NaN if the quick estimate simplifies the map, and so cannot be put to the proof."""
    guessing: float
    best_guess: float
    times: float
    quick_times: float
    megabytes: float


def guessing(game: HiddenGame, known: Known, start: int) -> tuple[float, float]:
    """What a guess guarantees on average, and what the best of them does."""
    layout = Layout(game, known, Lanes(game, Recall(0)))
    sure = [guarantee_of(layout, start, guessed_mixes(layout, guess)) for guess in range(len(game.prior))]
    return float(game.prior @ sure), max(sure)


def processor_seconds(run: Callable[[], Run]) -> tuple[float, Run]:
    before, done = os.times(), run()
    return sum(os.times()[2:4]) - sum(before[2:4]), done


def solved(checkout: Path, scenario: object) -> Run:
    with tempfile.TemporaryDirectory() as home:
        return python(
            "-P",
            "-m",
            "yomi",
            "solve",
            scenario,
            "--json",
            "--outlook",
            YOMI_HOME=home,
            PYTHONPATH=str(checkout),
        )


def measure(scenario: BrawlScenario, release: Path, folder: Path) -> Figures | str:
    """The figures, or why there are none."""
    rules = Rules(scenario)
    extent, prior, full = Extent.around(rules, rules.start), Sheets(rules).prior, EFFORTS["full"]
    plan = Plan(extent, full)
    known = solve_known(plan.fine)
    if not 0.3 <= known.scores[-2, plan.start] @ prior <= 0.7:
        return "uneven"
    (file := folder / "fight.toml").write_text(scenario.to_toml(), encoding="utf-8")
    yardstick, _ = processor_seconds(lambda: solved(release, "cliff"))
    seconds, run = processor_seconds(lambda: solved(ROOT, file))
    if not (found := json.loads(run.output)["hidden"])["proven"]:
        return "too large to prove"
    began = time.process_time()
    Plan(extent, EFFORTS["quick"]).solved(silent)
    quick_seconds = time.process_time() - began
    arrays, proven = Plan(extent, EFFORTS["quick"]._replace(known=full.known, proof=full.proof)).solved(
        silent
    )
    quick = float(arrays["least"] @ prior) if proven else np.nan
    scores = found["if_known"], found["guaranteed"], quick, *guessing(plan.fine, known, plan.start)
    return Figures(*scores, seconds / yardstick, quick_seconds / yardstick, run.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--ground", default="open")
    parser.add_argument("--monsters", type=int, default=3, help="for each character")
    parser.add_argument("--most", type=int, default=40, help="match-ups to measure")
    parser.add_argument("--release", type=Path, default=ROOT, help="whose `cliff` is the yardstick")
    options = parser.parse_args()
    pairs, terrain = (
        list(match_ups(options.folder, options.monsters)),
        library.read_entry("terrain", options.ground),
    )
    solved(options.release, "cliff")  # It may have to compile.
    found, unproven = list[Figures](), 0
    with tempfile.TemporaryDirectory() as folder:
        for number in np.random.default_rng(0).permutation(len(pairs)):
            a, b = pairs[number]
            keys = {"a": a, "b": b | {"hidden": True}, "terrain": terrain, "rules": {"style": "lively"}}
            figures = measure(BrawlScenario.read(keys), options.release, Path(folder))
            unproven += figures == "too large to prove"
            if isinstance(figures, Figures):
                found.append(figures)
                said = ", ".join(f"{name} {value:.3g}" for name, value in figures._asdict().items())
                print(f"{a['name']} against {b['name']}: {said}", flush=True)
            if len(found) + unproven == options.most:
                break
    if not found:
        sys.exit("No match-up is even enough, and small enough to prove.")
    middle, gain = (
        Figures(*np.nanmedian(found, axis=0)),
        median(each.advised - each.guessing for each in found),
    )
    print(f"{len(found)} match-ups on {options.ground}, and {unproven} more too large to prove. Medians:")
    print(", ".join(f"{name} {value:.3g}" for name, value in middle._asdict().items()))
    print(f"gain over guessing {gain:.3f}, least {min(each.advised - each.guessing for each in found):.3f}")
    print(f"gain over the best guess {median(each.advised - each.best_guess for each in found):.3f}")
    print(f"the quick estimate gives up {np.nanmedian([each.advised - each.quick for each in found]):.3f}")
    most = Figures(*np.nanmax(found, axis=0))
    print(f"at most {most.times:.1f} times the yardstick, and {most.megabytes:.0f} MB")
    met = gain >= LEAST_GAIN and middle.times <= MOST_TIMES and most.megabytes < MOST_MEGABYTES
    sys.exit(int(options.ground == "open" and not met))


if __name__ == "__main__":
    main()
