"""How wrong is an approximate answer? Solve seeded random fights both exactly and roughly, and compare.

python benchmarks/approximation.py [--fights 40] [--seed 1] [--keep FOLDER]
"""

import argparse
import itertools
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from solver import recommend
from solver.arrays import Floats
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.solving import budget
from yomi.rulesets.brawl.solving.budget import Extent
from yomi.rulesets.brawl.solving.solve import compute
from yomi.storage.cache import cache_key

TOO_LARGE = 1.5, 8
"""The least and the most that a fight costs, over the most that is solved exactly."""
EXACT_TO = 0.001
"""The proven bound on the exact answers. The usual one would take three times as long."""
KINDS = ("ground", "large dice", "ground", "hit points", "ground", "rounds", "fixed damage", "rounds")


class Result(NamedTuple):
    score: float
    mix: float
    """The most that either advised mix can lose in the exchange."""
    estimate: float


def random_map(rng: random.Random, height: int, width: int, props: int) -> str:
    """Scattered walls and fires, sometimes an exit, and two times in three a cliff or some pits."""
    rows = [rng.choices(".#f", (92, 6, 2), k=width) for _ in range(height)]
    danger = rng.choice(("cliff", "pits", "none"))
    if danger == "cliff":
        rows[-1] = ["~"] * width
    marks = "p" * props + "d" * (rng.random() < 0.3) + "~~" * (danger == "pits")
    for mark, at in zip(marks, rng.sample(range(width * (height - 1)), len(marks)), strict=True):
        rows[at // width][at % width] = mark
    r, c = rng.randrange(height - 2), rng.randrange(width - 1)
    rows[r][c], rows[r][c + 1] = "AB"
    return "\n".join(map("".join, rows))


def random_fight(rng: random.Random, kind: str, style: str) -> dict[str, Any]:
    """The two are of about equal strength, since a foregone fight is easy to get right."""
    heavy = kind in ("large dice", "fixed damage") or (kind == "rounds" and rng.random() < 0.5)
    hp = rng.randint(20, 70) if kind == "ground" else rng.randint(110, 400)

    def damage() -> str:
        if kind == "fixed damage":
            return str(rng.randint(hp // 9, hp // 3))
        if heavy:
            return f"{rng.randint(2, 6)}d{rng.choice((8, 10, 12, 20))}+{rng.randint(0, 20)}"
        return f"{rng.randint(1, 2)}d{rng.choice((6, 8, 12))}+{rng.randint(0, 6)}"

    a, b = (
        {key: rng.randint(11, 20) for key in ("str", "dex", "con")}
        | {"hp": round(hp * rng.uniform(0.8, 1.25)), "weapon": {"damage": damage()}}
        for _ in "ab"
    )
    b["size"] = rng.choice(("medium", "medium", "medium", "large"))
    a["allies"] = [{"hit": 0.6, "damage": damage()}] * (rng.random() < 0.15)
    sides = (rng.randint(7, 22) if kind == "ground" else rng.randint(4, 10) for _ in "hw")
    terrain = {
        "square": rng.choice((1, 1.5)),
        "map": random_map(rng, next(sides), next(sides), rng.randint(1, 5 if kind == "ground" else 3)),
        "legend": {
            "p": {"kind": "prop", "damage": damage()},
            "f": {"kind": "hazard", "damage": damage()},
            "d": {"kind": "exit"},
        },
    }
    if heavy and rng.random() < 0.5:
        terrain |= {"landing": f"d{hp // 12}", "slam": f"2d{hp // 12}"}
    rules = {"style": style, "rounds": rng.randint(4, 14) if kind == "rounds" else None}
    return {"a": a, "b": b, "terrain": terrain, "rules": {key: each for key, each in rules.items() if each}}


def fights(seed: str) -> Iterator[tuple[str, Extent]]:
    for number in itertools.count():
        rng = random.Random(f"{seed} {number}")
        kind, style = KINDS[number % 8], ("classic", "lively")[(number + number // 2 + number // 8) % 2]
        while True:
            rules = Rules(BrawlScenario.read(random_fight(rng, kind, style)))
            found = Extent.around(rules, rules.start)
            if TOO_LARGE[0] < found.cost / found.most(exact=False) < TOO_LARGE[1]:
                yield f"{kind}, {style}", found
                break


def exact_payoffs(fight: Extent, folder: Path | None) -> Floats:
    path = folder and folder / f"{cache_key(fight.rules.scenario.data())}.npy"
    payoffs: Floats
    if path and path.exists():
        payoffs = np.load(path)
    else:
        with patch("yomi.rulesets.brawl.solving.solve.TOLERANCE", EXACT_TO):
            payoffs = compute(fight, exact=True).payoffs(fight.position)
        if path:
            np.save(path, payoffs)
    return payoffs


def compare(name: str, fight: Extent, folder: Path | None) -> Result:
    exact, rough = exact_payoffs(fight, folder), compute(fight)
    truth, advice = recommend(exact).value, recommend(rough.payoffs(fight.position), rough.solved.error)
    loss = max(truth - (advice.row.mix @ exact).min(), (exact @ advice.column.mix).max() - truth, 0.0)
    found = Result(abs(advice.value - truth), loss, rough.estimate or 2 * rough.solved.error)
    scope = rough.scope
    kept = (
        f"counters {scope.gauges.counts} of {fight.gauges.counts}, pools {len(scope.region.pools)} of "
        f"{len(fight.props)}, placements {len(scope.region.placements)} of {fight.placements}"
    )
    numbers = "".join(f"{each:9.4f}" for each in (truth, *found))
    print(f"{name:23}{fight.positions / 1e6:5.0f} M{numbers}  {kept}", flush=True)
    return found


def summarise(results: list[Result]) -> None:
    score, mix, estimate = np.array(results).T
    print(
        f"{len(results)} fights. Score: median {np.median(score):.4f}, worst {score.max():.4f}. "
        f"Mix: median {np.median(mix):.4f}, worst {mix.max():.4f}. "
        f"Estimate: median {np.median(estimate):.2f}, held in {(score <= estimate).sum()}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=40)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the exact answers")
    parser.add_argument("--browser", action="store_true", help="with the limits that hold without numba")
    given = parser.parse_args()
    if given.browser:
        patch.multiple(budget, has_compiler=lambda: False, _MOST_IN_NUMPY=budget.MOST_COST).start()
    print("fight                 positions    exact    error mix loss estimate")
    summarise([compare(*each, given.keep) for each in itertools.islice(fights(given.seed), given.fights)])


if __name__ == "__main__":
    main()
