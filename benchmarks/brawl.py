"""Time `yomi solve` on brawls, as whole processes with no cached solution, beside `baseline.py`.

    python benchmarks/brawl.py [--quick]

The baseline takes minutes on the rooftop; --quick leaves that out.
"""

import argparse
import json
import tempfile
from pathlib import Path

from processes import Run, python, yomi_afresh

HERE = Path(__file__).parent
REFERENCE = HERE.parent / "tests" / "yomi" / "brawl" / "reference"
ROOFTOP = REFERENCE / "rooftop.toml"


def median(*arguments: object, runs: int = 5, status: int = 0) -> Run:
    return sorted(yomi_afresh("solve", *arguments, status=status) for _ in range(runs))[runs // 2]


def show(name: str, run: Run, note: str = "") -> None:
    print(f"{name:44}{run.seconds:7.2f} s{run.megabytes:6.0f} MB  {note}", flush=True)


def compilation() -> None:
    with tempfile.TemporaryDirectory() as kept:
        show("cliff, first run ever (compiles)", yomi_afresh("solve", "cliff", NUMBA_CACHE_DIR=kept))
    yomi_afresh("solve", "cliff")
    python(HERE / "baseline.py", "cliff")
    show("cliff", median("cliff"))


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


def too_large() -> None:
    rows = [["."] * 30 for _ in range(29)] + [["~"] * 30]
    for r, c in ((3, 4), (5, 22), (12, 9), (14, 27), (19, 17), (22, 3), (25, 11), (26, 24)):
        rows[r][c] = "p"
    rows[23][14:16] = "AB"
    ground = "\n".join(map("".join, rows))
    fight = ["--a", "veteran", "--b", "ogre hp 300 size huge", "--set", f"terrain.map={ground}"]
    fight += ["--set", 'terrain.legend.p={ kind = "prop", damage = "2d6" }']
    show("30 by 30, 8 props, 44 by 300 hit points", median(*fight, runs=3), "approximate")
    show("the same with --exact", median(*fight, "--exact", runs=3, status=2), "refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    compilation()
    against_baseline(REFERENCE / "tavern.toml")
    if not quick:
        against_baseline(ROOFTOP)
    scaling()
    too_large()


if __name__ == "__main__":
    main()
