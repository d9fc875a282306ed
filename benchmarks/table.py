"""How long a game master waits, once a fight is solved.

    python benchmarks/table.py [--steps 300] [--runs 7]

`advise` is timed as a whole process, beside one that only imports the libraries that it needs. A table
step runs from a typed line to its printed answer, saving included, and is timed beside a bare durable write
of the same file. The player has a full history, and thinks for as long as any solve in the background takes.
Exits with status 1 if a target is missed.
"""

import argparse
import contextlib
import io
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from trainer.choice import Choice
from trainer.game import Side
from trainer.history.store import MEMORY, BoutInfo
from yomi.advice.character import Character
from yomi.cli.table_view import TableScreen
from yomi.play.arenas import open_history
from yomi.play.lines import read_line
from yomi.play.table import brinks
from yomi.play.table.record import TABLES as SAVED
from yomi.play.table.table import Table, TableRequest, start_table
from yomi.rulesets.brawl.solving.ahead import SOLVE_AHEAD
from yomi.scenario.load import load_scenario
from yomi.storage.home import write_file

ADVISE_SECONDS = 1.0
STEP_SECONDS = 0.05
PLAYER = "Mara"

ADVICE = (
    "tavern",
    "idol --temperament brute --motive drop --compare",
    f"tavern --player {PLAYER}",
    "alive --npc a",
)
TABLES = (
    ("tavern", Character(), None),
    ("tavern", Character(), 0.02),
    ("idol", Character(Side.B, "brute", "item"), None),
    ("alive", Character(), None),
)


def processor_seconds() -> float:
    """Of this process and its children."""
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def timed(job: Callable[..., object], *args: Any, **options: Any) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    began, used = time.perf_counter(), processor_seconds()
    job(*args, **options)
    return time.perf_counter() - began, processor_seconds() - used


def process_seconds(runs: int, *args: str) -> list[float]:
    """The medians, after one run that fills the caches."""
    command = [sys.executable, *args]
    times = [timed(subprocess.run, command, check=True, capture_output=True) for _ in range(runs + 1)]
    return np.median(times[1:], axis=0).tolist()


def fill_history(rng: np.random.Generator) -> None:
    fight = load_scenario("open-ground").solve()
    decision = fight.decision(fight.start)
    assert decision is not None
    for bout in range(MEMORY // 20):
        moves = {step: Choice(decision, Side.A, *rng.integers(3, size=2).tolist()) for step in range(20)}
        open_history().record(BoutInfo(str(bout), PLAYER, Side.A, fight.title, "reader"), moves)


def step_seconds(table: Table, steps: int, rng: np.random.Generator) -> list[tuple[float, float]]:
    """Random moves, and some undos. A fight that ends is wound back a few lines.

    Nobody fights on past giving up or a fall, which would be a fight that is not yet solved.
    """
    screen, times, unwind = TableScreen(), [], 0

    def step(line: str) -> None:
        with contextlib.redirect_stdout(io.StringIO()):
            screen.tell(table.take(table.order(read_line(line, table.context))))
            screen.ask(table.view)

    for _ in range(steps):
        view = table.view
        if view.prompt.kind == "over" and not view.carry_on:
            unwind = int(rng.integers(1, 12))
        if view.can_undo and (unwind > 0 or rng.random() < 0.05):
            line, unwind = "undo", unwind - 1
        elif brinks.asks(view.prompt):
            line = view.prompt.choices[-1].action
        else:
            line = "on" if view.carry_on else str(rng.integers(len(view.prompt.choices)) + 1)
        times.append(timed(step, line))
        for thread in threading.enumerate():
            if thread.name == SOLVE_AHEAD:
                thread.join()
    return times


def report_advice(runs: int) -> bool:
    floor = process_seconds(runs, "-c", "import click, numpy, pydantic.main, rich.table")[0]
    print(f"{'advise':49} seconds  processor  x imports")
    times = {args: process_seconds(runs, "-m", "yomi", "advise", *args.split()) for args in ADVICE}
    for args, (seconds, processor) in times.items():
        print(f"{args:49} {seconds:7.2f} {processor:10.2f} {seconds / floor:10.1f}")
    return all(seconds < ADVISE_SECONDS for seconds, _ in times.values())


def report_steps(steps: int, rng: np.random.Generator) -> bool:
    print(f"\n{'table step, in ms':24} median   99th  processor: median   99th  x write")
    slowest = 0.0
    for name, character, risk in TABLES:
        table = start_table(TableRequest(load_scenario(name), character, PLAYER, risk=risk, seed=1))
        usual, high = 1e3 * np.percentile(step_seconds(table, steps, rng), [50, 99], axis=0)
        saved, scratch = SAVED.contents(table.id), SAVED.folder / "scratch"
        write = 1e3 * np.median([timed(write_file, scratch, saved)[0] for _ in range(20)])
        case = " ".join(filter(None, (name, character.temperament, character.motive, risk and "leaning")))
        clock, processor = f"{usual[0]:6.1f} {high[0]:6.1f}", f"{usual[1]:18.1f} {high[1]:6.1f}"
        print(f"{case:24} {clock} {processor} {usual[0] / write:8.1f}")
        slowest = max(slowest, high[0] / 1e3)
    return slowest < STEP_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--runs", type=int, default=7)
    args, rng = parser.parse_args(), np.random.default_rng(0)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["YOMI_HOME"] = home
        fill_history(rng)
        met = [report_advice(args.runs), report_steps(args.steps, rng)]
    print("\nBoth targets are met." if all(met) else "\nA target is missed.")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
