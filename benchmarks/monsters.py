"""Import every monster in a folder, and time its fight against a level-5 fighter on open ground.

    python benchmarks/monsters.py FOLDER

What each monster in a JSON file is given is first compared with the source's own fields. Each fight is
solved in this process, with nothing cached. The slowest, and the monster with the most hit points, are
solved again as a whole `yomi solve`.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from processes import yomi

from yomi.core.dice import Dice
from yomi.importers import import_fighters, save_fighters
from yomi.importers.fighters import Fighter
from yomi.importers.read import import_file
from yomi.scenario import library
from yomi.scenario.load import load_scenario
from yomi.storage.home import cache_folder

FORMATS = {".json", ".yml", ".yaml", ".csv", ".txt", ".xml", ".xlsx", ".ods"}
RIVAL = "benchmark-rival"


def import_folder(folder: Path) -> list[str]:
    """Save every monster, and return the names that they are saved under."""
    names = []
    for path in sorted(path for path in folder.iterdir() if path.suffix in FORMATS):
        began = time.perf_counter()
        imported = import_file(path)
        seconds = time.perf_counter() - began
        doubtful = sum(each.doubtful for each in imported.fighters)
        counts = f"{len(imported.fighters)} read, {doubtful} of them doubtful, {len(imported.unread)} not"
        print(f"{path.name}: {counts}, {seconds:.2f} s")
        for entry in imported.unread:
            print(f"  {entry}")
        names += [saved.name for saved in save_fighters(each.fighter for each in imported.fighters)]
    return list(dict.fromkeys(names))


def records(folder: Path) -> Iterator[dict[str, Any]]:
    """The monsters in files from 5e-bits and Open5e."""
    for path in sorted(folder.glob("*.json")):
        data = json.loads(path.read_text(encoding="utf-8"))
        yield from (each.get("fields", each) for each in (data if isinstance(data, list) else [data]))


def true_natures(record: dict[str, Any]) -> dict[str, bool]:
    fields = record | record.get("resistances_and_immunities", {})
    speed = fields.get("speed") or json.loads(fields["speed_json"])
    actions = fields.get("actions") or json.loads(fields.get("actions_json") or "null") or []
    resisted = f"{fields['damage_resistances']} {fields['damage_immunities']}".casefold()
    is_loose = re.search("swarm|ooze", str(fields["type"]), re.I) or fields["name"].startswith("Swarm of")
    return {
        "flies": bool(speed.get("fly")),
        "formless": bool(is_loose) or "grappled" in str(fields["condition_immunities"]).casefold(),
        "resists": "bludgeoning" in resisted,
        "blows": any(action["name"].startswith("Multiattack") for action in actions),
    }


def true_damage(record: dict[str, Any]) -> float:
    """A turn's average, where 5e-bits lists a Multiattack's parts and their dice. Otherwise 0."""
    actions = {action["name"]: action for action in record.get("actions") or []}
    total = 0.0
    for part in actions.get("Multiattack", {}).get("actions") or []:
        if part["type"] == "melee" and re.fullmatch(r"\d", str(part["count"])):
            rolls = actions.get(part["action_name"], {}).get("damage") or []
            dice = (Dice.parse(roll["damage_dice"]) for roll in rolls if "damage_dice" in roll)
            total += int(part["count"]) * sum(each.mean for each in dice)
    return total


def punch_damage(fighter: Fighter) -> float:
    return fighter.blows * max(fighter.punch.mean, fighter.weapon.damage.mean if fighter.weapon else 0)


def compare_natures(folder: Path) -> None:
    counts: Counter[tuple[str, bool, bool]] = Counter()
    ratios = []
    for record in records(folder):
        fighter = import_fighters(json.dumps(record)).fighters[0].fighter
        for key, is_true in true_natures(record).items():
            counts[key, is_true, key in fighter.data()] += 1
        if damage := true_damage(record):
            ratios.append(punch_damage(fighter) / damage)
    for key in dict.fromkeys(key for key, _, _ in counts):
        found, missed, false = (counts[key, *case] for case in ((True, True), (True, False), (False, True)))
        print(f"{key}: set for {found} of the {found + missed} that have it, and for {false} others")
    if ratios:
        near = sum(0.75 <= ratio <= 1.25 for ratio in ratios)
        print(
            f"a winning punch is within a quarter of Multiattack's damage for {near} of {len(ratios)}: "
            f"{min(ratios):.2f} to {max(ratios):.2f} times it"
        )


def in_process(name: str) -> float:
    shutil.rmtree(cache_folder(), ignore_errors=True)
    began = time.perf_counter()
    load_scenario(a=RIVAL, b=name, terrain="open").solve()
    return time.perf_counter() - began


def against(name: str) -> float:
    shutil.rmtree(cache_folder(), ignore_errors=True)
    return yomi("solve", "--a", RIVAL, "--b", name, "--terrain", "open").seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--slowest", type=int, default=5, help="how many to run as whole processes")
    options = parser.parse_args()
    compare_natures(options.folder)
    with tempfile.TemporaryDirectory() as home:
        os.environ["YOMI_HOME"] = home
        # Under another name, since an imported Veteran would take the bundled one's place.
        library.save("fighter", RIVAL, library.read_entry("fighter", "veteran"))
        names = import_folder(options.folder)
        in_process(names[0])  # Compiles the solver, or loads it.
        seconds = {name: in_process(name) for name in names}
        ranked = sorted(names, key=seconds.__getitem__, reverse=True)
        median = statistics.median(seconds.values())
        print(f"{len(names)} different monsters solved; median {median:.3f} s in process")
        floor = against(ranked[-1])
        print(f"quickest, {ranked[-1]}: {floor:.2f} s as a whole process")
        biggest = max(names, key=lambda name: library.read_entry("fighter", name)["hp"])
        for name in dict.fromkeys([*ranked[: options.slowest], biggest]):
            whole = against(name)
            print(
                f"{name}: {seconds[name]:.2f} s in process, {whole:.2f} s as a whole process "
                f"({whole / floor:.1f} times the quickest)"
            )


if __name__ == "__main__":
    main()
