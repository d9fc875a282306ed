"""Time `yomi solve` with no cached solution, with and without compiled kernels, beside an earlier release.

    git worktree add ../release cc40d75
    python benchmarks/first_answer.py ../release [--runs 5] [--only WORD]

Runs are interleaved, and each figure is the least. The release always has its kernels compiled.
"""

import argparse
import tempfile
import time
from pathlib import Path

from brawl import ROOFTOP
from processes import Run, python

HERO = 'a = { hp = 44, str = 18, dex = 12, con = 15, weapon = "longsword d8+4", blows = 2 }'
MONSTERS = {
    "ogre": 'hp = 59, str = 19, dex = 8, con = 16, size = "large", weapon = "greatclub 2d8+4"',
    "troll": 'hp = 84, str = 18, dex = 13, con = 20, size = "large", punch = "2d6+4", blows = 3',
    "hill giant": 'hp = 105, str = 21, dex = 8, con = 19, size = "huge", weapon = "club 3d8+5", blows = 2',
}
FIRST_RUNS = {"ledge": 5, "rooftop": 0}
"""How many first runs ever are timed, if not one."""


def solve(checkout: Path, kernels: Path, *arguments: object) -> Run:
    with tempfile.TemporaryDirectory() as home:
        places = {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": str(kernels), "YOMI_HOME": home}
        return python("-P", "-m", "yomi", "solve", *arguments, **places)


def first_ever(checkout: Path, folder: Path, *arguments: object) -> Run:
    """It then waits for any process that was left to compile, which would slow the next run."""
    kernels = Path(tempfile.mkdtemp(dir=folder))
    run = solve(checkout, kernels, *arguments)
    while any(kernels.iterdir()) and not any(kernels.rglob("*.nbc")):
        time.sleep(0.5)
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("release", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    here, release = Path(__file__).parents[1].absolute(), options.release.absolute()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fights: dict[str, list[object]] = {"ledge": ["ledge"], "tavern": ["tavern"], "rooftop": [ROOFTOP]}
        for monster, keys in MONSTERS.items():
            path = folder / f"{monster}.toml"
            path.write_text(f'rules.style = "lively"\n{HERO}\nb = {{ {keys} }}\n')
            fights |= {f"{monster}, {ground}": [path, "--terrain", ground] for ground in ("open", "cliff")}
        for checkout in (release, here):
            solve(checkout, folder / "kernels", "tavern")
        print(f"{'':20}{'release':>22}{'now':>22}{'first ever':>22}   (by the clock, processor time)")
        for fight, arguments in fights.items():
            if options.only in fight:
                kernels, runs = folder / "kernels", range(options.runs)
                pairs = [[solve(each, kernels, *arguments) for each in (release, here)] for _ in runs]
                firsts = [first_ever(here, folder, *arguments) for _ in range(FIRST_RUNS.get(fight, 1))]
                show(fight, [*zip(*pairs, strict=True), *filter(None, [firsts])])


def show(fight: str, columns: list[list[Run]]) -> None:
    least = [(min(run.seconds for run in runs), min(run.processor for run in runs)) for runs in columns]
    (clock, processor), *others = least
    ratios = "".join(f"{a / clock:13.2f} x{b / processor:5.2f} x" for a, b in others)
    print(f"{fight:20}{clock:13.2f} s{processor:5.2f} s{ratios}", flush=True)


if __name__ == "__main__":
    main()
