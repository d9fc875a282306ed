"""How long the ladder, Progress and a table take with much on record, against a tenth as much.

    python benchmarks/records.py [--moves 100000] [--encounters 50] [--steps 3000] [--runs 5]

One player climbs the ladder and plays rock-paper-scissors at random, and those bouts are filed again under
new ids until there are enough moves. An encounter is played, and its steps are repeated likewise. Each job is
timed as a command in a process of its own, and as the page's requests. The two folders take turns, and the
least time counts. Exits with status 1 if a job takes over twice the CPU time.
"""

import argparse
import itertools
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from encounter import next_line

from yomi import load_scenario
from yomi.app.bouts import KeptBout, TrainRequest
from yomi.core.progress import silent
from yomi.play.arenas import open_history
from yomi.play.encounter.encounter import Encounter
from yomi.play.encounter.plan import load_plan
from yomi.play.encounter.record import ENCOUNTERS
from yomi.play.lines import read_line
from yomi.play.orders import Respond
from yomi.web.app import create_app
from yomi.web.guard import Access

MOST = 2.0
PLAYER = "me"


def play_bouts(rng: random.Random) -> None:
    """Three matches on the ladder to each bout of rock-paper-scissors."""
    for number in range(12):
        kept = (
            KeptBout.climb(PLAYER, None, silent)
            if number % 4
            else KeptBout.start(TrainRequest(PLAYER), None, silent)
        )
        while prompt := kept.play.prompt:
            kept.take(kept.order(Respond(answer=rng.choice(prompt.options).action)))


def play_encounter(rng: random.Random) -> str:
    encounter = Encounter.start(load_plan("last-call"), seed=1)
    for _ in range(30):
        encounter.take(encounter.order(read_line(next_line(encounter.view, rng), encounter.context)))
    encounter.fights.ahead()
    return encounter.id


def fill(moves: int, encounters: int, steps: int, played: str) -> None:
    history = open_history()
    bouts = [history.replay(bout.info.id) for bout in history.bouts(PLAYER)]
    held = sum(len(choices) for _, choices in bouts)
    for number, (bout, choices) in enumerate(itertools.cycle(bouts)):
        if held >= moves:
            break
        history.record(replace(bout.info, id=f"again{number}"), dict(enumerate(choices)), bout.result)
        held += len(choices)
    record = ENCOUNTERS.read(played)
    long = record.model_copy(update={"entries": (record.entries[0], *record.entries[1:] * (steps // 30))})
    for _ in range(encounters):
        ENCOUNTERS.add(long, "long", numbered=True, mark="e")


def command(*words: str) -> Callable[[], object]:
    line = [sys.executable, "-m", "yomi", *words]
    return lambda: subprocess.run(line, input=b"", capture_output=True, check=True)


def page(path: str, first: str, opens: str = "", **body: Any) -> Callable[[], object]:
    """Ask for the screen `first`, start something at `path`, and look at it, as the page does."""

    def job() -> None:
        access = Access()
        client = create_app(access).test_client()

        def ask(route: str, **json: Any) -> Any:
            key = {"Authorization": f"Bearer {access.token}"}
            reply = client.open(f"/page/{route}", method="POST" if json else "GET", json=json, headers=key)
            if reply.status_code != 200:
                sys.exit(f"{route} was refused: {reply.text}")
            return reply.json

        if first:
            ask(first, **({} if first == path else body))
        started = ask(path, **body)
        if opens:
            ask(f"{opens}/{started['id']}")

    return job


def cpu() -> float:
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(job: Callable[[], object], home: Path) -> tuple[float, float]:
    """Seconds of CPU time, and by the clock."""
    os.environ["YOMI_HOME"] = str(home)
    used, began = cpu(), time.perf_counter()
    job()
    return cpu() - used, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, usual in (("moves", 100_000), ("encounters", 50), ("steps", 3_000), ("runs", 5)):
        parser.add_argument(f"--{name}", type=int, default=usual)
    asked, rng = parser.parse_args(), random.Random(1)
    table = {"scenario": load_scenario("ledge").data(), "npc": "b", "temperament": "master"}
    jobs = {
        "yomi train ladder": command("train", "ladder"),
        "yomi stats": command("stats"),
        "yomi table ledge": command("table", "ledge", "--player", PLAYER, "--risk", "0.02"),
        "page: the ladder": page("matches", "ladder", "bouts", player=PLAYER),
        "page: Progress": page("progress", "", player=PLAYER),
        "page: a table": page("tables", "tables", "tables", **table, player=PLAYER, lean=True),
    }
    with tempfile.TemporaryDirectory() as folder:
        tenth, whole = Path(folder, "tenth"), Path(folder, "whole")
        os.environ["YOMI_HOME"] = str(tenth)
        play_bouts(rng)
        played = play_encounter(rng)
        shutil.copytree(tenth, whole)
        for home, part in ((tenth, 10), (whole, 1)):
            os.environ["YOMI_HOME"] = str(home)
            fill(asked.moves // part, asked.encounters // part, asked.steps, played)
        worst = 0.0
        for name, job in jobs.items():
            runs = [(*timed(job, tenth), *timed(job, whole)) for _ in range(asked.runs)]
            few, few_clock, many, many_clock = map(min, zip(*runs, strict=True))
            worst = max(worst, many / few)
            print(
                f"{name}: {many:.2f} s of CPU against {few:.2f} s, {many / few:.2f} times; "
                f"by the clock {many_clock / few_clock:.2f} times",
                flush=True,
            )
    sys.exit(worst > MOST)


if __name__ == "__main__":
    main()
