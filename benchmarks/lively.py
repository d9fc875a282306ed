"""How many ordinary match-ups are lively, in each style.

    python benchmarks/lively.py FOLDER [--monsters 3]

Six classes at each of levels 1 to 8 meet monsters from the JSON lists in FOLDER. A monster fits a character
if its challenge rating is from a quarter to a half of the level: a fair to hard fight for one person.
Each character's monsters are drawn from those with a fixed seed, and fight just as they are imported.
Those with Extra Attack have it from level 5. Exits with status 1 if the lively style misses the target.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any

from yomi.importers import import_fighters
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.outlook import outlook
from yomi.rulesets.brawl.review import faults
from yomi.scenario import library

TARGET = 0.9
GROUNDS = ("open", "forge", "cliff")
CLASSES = {  # Hit die, scores at level 1, the score that attacks, and the weapon's dice.
    "barbarian": (12, {"str": 16, "dex": 14, "con": 16}, "str", "d12"),
    "fighter": (10, {"str": 16, "dex": 12, "con": 14}, "str", "d8"),
    "cleric": (8, {"str": 14, "dex": 10, "con": 14}, "str", "d6"),
    "monk": (8, {"str": 10, "dex": 16, "con": 14}, "dex", "d8"),
    "rogue": (8, {"str": 8, "dex": 16, "con": 12}, "dex", "d8"),
    "ranger": (10, {"str": 12, "dex": 16, "con": 13}, "dex", "d6"),
}
EXTRA_ATTACK = ("barbarian", "fighter", "monk", "ranger")

Keys = dict[str, Any]


def character(name: str, level: int) -> Keys:
    """With average hit points, and the attacking score raised at levels 4 and 8."""
    die, scores, main, dice = CLASSES[name]
    scores = scores | {main: scores[main] + 2 * (level // 4)}
    hp = die + (level - 1) * (die // 2 + 1) + level * ((scores["con"] - 10) // 2)
    return {
        "name": f"{name} {level}",
        "hp": hp,
        **scores,
        "weapon": f"weapon {dice}+{(scores[main] - 10) // 2}",
        "blows": 2 if level >= 5 and name in EXTRA_ATTACK else 1,
    }


def monsters(folder: Path) -> list[tuple[float, Keys]]:
    """Each with its challenge rating, once for each name."""
    found: dict[str, tuple[float, Keys]] = {}
    for path in sorted(folder.glob("*.json")):
        records = json.loads(path.read_text(encoding="utf-8"))
        for record in records if isinstance(records, list) else ():
            if "challenge_rating" in record:
                for each in import_fighters(json.dumps(record)).fighters:
                    found.setdefault(record["name"], (record["challenge_rating"], each.fighter.data()))
    return list(found.values())


def match_ups(folder: Path, count: int) -> Iterator[tuple[Keys, Keys]]:
    known, draw = monsters(folder), random.Random(0)
    for level in range(1, 9):
        fitting = [keys for rating, keys in known if level / 4 <= rating <= level / 2]
        for name in CLASSES:
            for monster in draw.sample(fitting, min(count, len(fitting))):
                yield character(name, level), monster


def measure(pairs: list[tuple[Keys, Keys]], ground: str, style: str) -> float:
    """Print a line of figures, and return the share that is lively."""
    terrain = library.read_entry("terrain", ground)
    fights = (
        BrawlScenario.read({"a": a, "b": b, "terrain": terrain, "rules": {"style": style}}) for a, b in pairs
    )
    seen = [(each.a.rank != each.b.rank, outlook(Brawl(each, keep=False))) for each in fights]
    found = [faults(each) for _, each in seen]
    share, causes = fmean(not each for each in found), Counter(cause for each in found for cause in each)
    climbs = [each.climbs for unequal, each in seen if unequal]
    print(
        f"{style:8}{ground:6} lively {share:4.0%}; medians: "
        f"unfinished {median(each.unfinished for _, each in seen):.0%}, "
        f"{median(each.exchanges for _, each in seen):.1f} exchanges; "
        f"the smaller climbs in {fmean(climbs or [0]):.0%} of the fights of {len(climbs)} unequal pairs; "
        f"faults: {dict(causes)}",
        flush=True,
    )
    return share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--monsters", type=int, default=3, help="for each character")
    options = parser.parse_args()
    pairs = list(match_ups(options.folder, options.monsters))
    if not pairs:
        sys.exit(f"{options.folder} has no JSON list of monsters with a challenge_rating.")
    print(f"{len(pairs)} match-ups, with {len({monster['name'] for _, monster in pairs})} different monsters")
    with tempfile.TemporaryDirectory() as home:
        os.environ["YOMI_HOME"] = home
        shares = {
            style: fmean(measure(pairs, each, style) for each in GROUNDS) for style in ("lively", "classic")
        }
    print("in all: " + ", ".join(f"{style} {share:.0%}" for style, share in shares.items()))
    sys.exit(int(shares["lively"] < TARGET))


if __name__ == "__main__":
    main()
