"""How long a table waits in an encounter: four against six, three on one giant, and a Feng Shui scene.

    python benchmarks/encounter.py [--pause 3] [--steps 80] [--seed 1] [--against CHECKOUT]

`last-call` is played from an empty cache, and then its party against `giant`. Foes take the advice, and
nobody gives up. Players shoot, challenge and move at random, but take on the giant whenever they can. In
`bank-job` everybody takes the advice. Each step is timed from its typed line to its printed answer, after a
pause in which yomi may solve ahead. The yardstick is `yomi solve cliff` as a whole process, from an empty
cache too, in this checkout or another. Exits with status 1 if a step takes more than three times that.
"""

import argparse
import contextlib
import io
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from processes import yomi_afresh

from yomi.cli.encounter import EncounterScreen
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import EncounterPlan, load_plan
from yomi.play.encounter.view import EncounterView
from yomi.play.lines import read_line

MOST = 3.0
FIGHTS = {
    "four against six": ("last-call", {}),
    "three on a giant": ("last-call", {"foes": ["giant"]}),
    "the bank job": ("bank-job", {}),
}


def yardstick(checkout: Path, runs: int = 3) -> float:
    """The first run may compile the solver, so it is left out."""
    with contextlib.chdir(checkout):
        return statistics.median([yomi_afresh("solve", "cliff").seconds for _ in range(runs + 1)][1:])


def next_line(view: EncounterView, rng: random.Random) -> str:
    prompt = view.prompt
    if view.ruleset == "fisticuffs":
        return ""
    labels = [each.label for each in prompt.choices]
    if "challenge Giant" in labels:
        return "challenge Giant"
    if "Giant" in view.prompt.text and "accept" in labels:
        return "accept"
    if "fight on" in labels or (view.advice and view.offers):
        return "" if prompt.default in ("accept", "decline") else "1"
    if prompt.kind == "move" or (view.offers and prompt.ranked):
        return str(rng.randint(1, min(len(prompt.choices), 3)))
    if view.offers:
        return "accept"
    return "2" if len(prompt.choices) > 1 and rng.random() < 0.25 else ""


def waits(plan: EncounterPlan, pause: float, steps: int, seed: int) -> list[tuple[float, str, bool]]:
    encounter, rng, found = Encounter.start(plan, seed=seed), random.Random(seed), []
    with contextlib.redirect_stdout(io.StringIO()):
        screen = EncounterScreen(())
        while encounter.view.prompt.kind != "over" and len(found) < steps:
            encounter.look_ahead()
            time.sleep(pause)
            view, began = encounter.view, time.perf_counter()
            after = encounter.take(encounter.order(read_line(next_line(view, rng), encounter.context)))
            screen.tell(after)
            screen.ask(after)
            found.append((time.perf_counter() - began, view.prompt.text, encounter.now.world.crowded))
    encounter.fights.ahead()
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pause", type=float, default=3.0)
    parser.add_argument("--steps", type=int, default=80)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--against", type=Path, default=Path(__file__).parents[1])
    given = parser.parse_args()
    cliff, longest = yardstick(given.against), 0.0
    print(f"yomi solve cliff: {cliff:.2f} s")
    for name, (source, changes) in FIGHTS.items():
        with tempfile.TemporaryDirectory() as os.environ["YOMI_HOME"]:
            found = waits(load_plan(source, changes), given.pause, given.steps, given.seed)
        (worst, asked, _), middle = max(found), statistics.median(seconds for seconds, *_ in found)
        several = sum(crowded for *_, crowded in found)
        print(f"{name}: {len(found)} steps, {several} with several on one, median {middle * 1000:.0f} ms")
        print(f"  longest: {worst:.2f} s, {worst / cliff:.2f} yardsticks (at most {MOST:g}), at {asked!r}")
        longest = max(longest, worst)
    return int(longest > MOST * cliff)


if __name__ == "__main__":
    sys.exit(main())
