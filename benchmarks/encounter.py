"""How long a table waits in an encounter of four against six on the `tavern` map.

    python benchmarks/encounter.py [--pause 3] [--steps 80] [--seed 1]

`last-call` is played from an empty cache. Foes take the advice, and players shoot, challenge and move at
random. Each step is timed from its typed line to its printed answer, after a pause in which yomi may solve
ahead. The yardstick is `yomi solve cliff` as a whole process, from an empty cache too.
Exits with status 1 if a step takes more than three times that.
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

from processes import yomi_afresh

from yomi.cli.encounter import EncounterScreen
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import load_plan
from yomi.play.encounter.view import EncounterView
from yomi.play.lines import read_line

MOST = 3.0


def yardstick(runs: int = 3) -> float:
    """The first run may compile the solver, so it is left out."""
    return statistics.median([yomi_afresh("solve", "cliff").seconds for _ in range(runs + 1)][1:])


def next_line(view: EncounterView, rng: random.Random) -> str:
    prompt = view.prompt
    if view.advice:
        return "" if prompt.default in ("accept", "decline") else "1"
    if prompt.kind == "move" or (view.offers and prompt.ranked):
        return str(rng.randint(1, min(len(prompt.choices), 3)))
    if view.offers:
        return "accept"
    return "2" if len(prompt.choices) > 1 and rng.random() < 0.25 else ""


def waits(pause: float, steps: int, seed: int) -> list[tuple[float, str]]:
    encounter, rng, found = Encounter.start(load_plan("last-call"), seed=seed), random.Random(seed), []
    with contextlib.redirect_stdout(io.StringIO()):
        screen = EncounterScreen(())
        while encounter.view.prompt.kind != "over" and len(found) < steps:
            encounter.look_ahead()
            time.sleep(pause)
            view, began = encounter.view, time.perf_counter()
            after = encounter.take(encounter.order(read_line(next_line(view, rng), encounter.context)))
            screen.tell(after)
            screen.ask(after)
            found.append((time.perf_counter() - began, view.prompt.text))
    encounter.fights.ahead()
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pause", type=float, default=3.0)
    parser.add_argument("--steps", type=int, default=80)
    parser.add_argument("--seed", type=int, default=1)
    given, cliff = parser.parse_args(), yardstick()
    with tempfile.TemporaryDirectory() as os.environ["YOMI_HOME"]:
        found = waits(given.pause, given.steps, given.seed)
    (worst, asked), middle = max(found), statistics.median(seconds for seconds, _ in found)
    print(f"yomi solve cliff: {cliff:.2f} s")
    print(f"{len(found)} steps, {given.pause:g} s apart: median {middle * 1000:.0f} ms")
    print(f"longest: {worst:.2f} s, {worst / cliff:.2f} times the yardstick (at most {MOST:g}), at {asked!r}")
    return int(worst > MOST * cliff)


if __name__ == "__main__":
    sys.exit(main())
