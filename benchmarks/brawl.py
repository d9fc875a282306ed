"""Time `yomi solve` on brawls, as whole processes with no cached solution, beside `baseline.py`.

    python benchmarks/brawl.py [--quick]

The baseline takes minutes on the rooftop; --quick leaves that out.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import tomlkit
from processes import Run, python, yomi_afresh

from trainer.arena import prepare
from trainer.game import Side, draw, random_roller
from yomi.scenario.load import load_scenario

HERE = Path(__file__).parent
REFERENCE = HERE.parent / "tests" / "yomi" / "brawl" / "reference"
ROOFTOP = REFERENCE / "rooftop.toml"
LARGE = REFERENCE.parent / "large"
GIANT = """
rules.style = "lively"
b = { hp = 105, ac = 13, size = "huge", str = 21, dex = 8, con = 19, weapon = "greatclub 3d8+5" }
[a]
hp = 85
str = 20
dex = 14
con = 16
weapon = "greataxe d12+5"
blows = 2
allies = [{ attack = 5, damage = "d8+3" }, { attack = 6, damage = "d10+3" }, { attack = 7, damage = "2d6+4" }]
"""
THINKING = 3
"""Seconds between the steps of live play."""


def median(*arguments: object, runs: int = 5, status: int = 0) -> Run:
    return sorted(yomi_afresh("solve", *arguments, status=status) for _ in range(runs))[runs // 2]


def show(name: str, run: Run, note: str = "") -> None:
    print(f"{name:44}{run.seconds:7.2f} s{run.megabytes:6.0f} MB  {note}", flush=True)


def small() -> Run:
    yomi_afresh("solve", "tavern")  # It compiles the kernel.
    python(HERE / "baseline.py", "cliff")
    show("cliff", cliff := median("cliff"))
    return cliff


def against_baseline(path: Path) -> None:
    ours, plain = median(path), python(HERE / "baseline.py", path)
    answer = json.loads(yomi_afresh("solve", path, "--json").output)
    gap = abs(answer["value"] - json.loads(plain.output)["value"])
    show(f"{path.stem}, baseline", plain)
    show(path.stem, ours, f"{plain.seconds / ours.seconds:.1f} times as fast; values differ by {gap:.0e}")


def scaling() -> None:
    def rooftop(a: int, b: int) -> Run:
        return median(ROOFTOP, "--exact", "--set", f"a.hp={a}", "--set", f"b.hp={b}", runs=3)

    small = rooftop(18, 21)
    show("rooftop, 18 by 21 hit points", small)
    for a, b in ((58, 64), (184, 202)):
        large = rooftop(a, b)
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        ratios = f"{time:.1f} times the time, {memory:.1f} times the memory"
        show(f"rooftop, {a} by {b}: ten times as many", large, ratios)
        small = large


def allies(cliff: Run) -> None:
    """A level-8 character and three allies against a hill giant."""
    tavern, rooftop = load_scenario("tavern").data()["terrain"], median(ROOFTOP, runs=3)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "giant.toml")
        for ground, terrain, name, other in (
            ("open", {}, "cliff", cliff),
            ("tavern", tavern, "rooftop", rooftop),
        ):
            path.write_text(GIANT + tomlkit.dumps({"terrain": terrain}))
            for blows in (1, 2):
                run = median(path, "--set", f"b.blows={blows}", runs=3)
                exact = "Approximate" not in run.output
                note = (
                    f"{run.seconds / other.seconds:.1f} times {name}; {'exact' if exact else 'approximate'}"
                )
                show(f"allies against a giant, {ground}, blows {blows}", run, note)


def large(cliff: Run) -> None:
    settings = ("a.hp=1000", "a.max_hp=1000", "b.hp=1000", "rules.rounds=5")
    run = median("cliff", *(f"--set={each}" for each in settings))
    show("cliff, 1,000 hit points a side, 5 rounds", run, f"{run.seconds / cliff.seconds:.1f} times cliff")
    show("pillar", median(LARGE / "pillar.toml"))
    show("wide-hall", median(LARGE / "wide-hall.toml", runs=3), "approximate")
    show("the same with --exact", median(LARGE / "wide-hall.toml", "--exact", runs=3, status=2), "refused")


def live(cliff: Run, steps: int = 60) -> None:
    """Each step of best play in the wide hall, a fight starting again whenever one ends."""
    fight, rng, waits = load_scenario(LARGE / "wide-hall.toml").solve(), np.random.default_rng(1), []
    state = fight.start
    while len(waits) < steps:
        if (decision := fight.decision(state)) is None:
            fight = fight.scenario.solve()
            state = fight.start
            continue
        time.sleep(THINKING)
        began = time.perf_counter()
        a, b = (draw(decision.plan(side).mix, rng) for side in Side)
        state = fight.play(state, a, b, random_roller(rng)).state
        fight.decision(state)
        prepare(fight, state)
        waits.append(time.perf_counter() - began)
    longest = f"the longest of {steps}; {max(waits) / cliff.seconds:.1f} times cliff"
    print(f"{'a step of live play in wide-hall':44}{max(waits):7.2f} s{'':11}{longest}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    cliff = small()
    against_baseline(REFERENCE / "tavern.toml")
    if not quick:
        against_baseline(ROOFTOP)
    scaling()
    allies(cliff)
    large(cliff)
    with tempfile.TemporaryDirectory() as home:
        os.environ["YOMI_HOME"] = home
        live(cliff)


if __name__ == "__main__":
    main()
