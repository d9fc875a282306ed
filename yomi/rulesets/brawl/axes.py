"""What a sweep can vary in a brawl besides a file's keys: where both stand, and how many allies help."""

from collections.abc import Mapping

from trainer.wording import listed
from yomi.core.fields import read_whole
from yomi.errors import InputError, blaming
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.keys.terrain import MAX_SIDE, Square, Terrain, square_name

_ALLIES = ("a.allies", "b.allies")

COMPASS = {"north": (-1, 0), "south": (1, 0), "east": (0, 1), "west": (0, -1)}

_SHIFTS = {f"shift.{way}": heading for way, heading in COMPASS.items()}


def extra_key(key: str) -> str | None:
    plain = key.strip().casefold()
    if plain in (*_SHIFTS, *_ALLIES):
        return plain
    if plain.startswith("shift") or plain in COMPASS:
        raise InputError(f"is not a key. Write {listed(_SHIFTS, 'or')}.", key=key)
    return None


def with_extras(scenario: BrawlScenario, values: Mapping[str, object]) -> BrawlScenario:
    settings: dict[str, object] = {}
    down = right = 0
    for key, value in values.items():
        if key in _ALLIES:
            allies = scenario.data()[key[0]].get("allies", [])
            counted = isinstance(value, int | str)
            settings[key] = allies[: _whole(key, value, 0, len(allies))] if counted else value
            continue
        if not scenario.terrain.rows:
            raise InputError("moves the fighters across a map, and this scenario has none.", key=key)
        steps = _whole(key, value, -MAX_SIDE, MAX_SIDE)
        down, right = down + steps * _SHIFTS[key][0], right + steps * _SHIFTS[key][1]
    if down or right:
        settings["terrain.map"] = shifted(scenario.terrain, down, right)
    return scenario.changed(settings)


def _whole(key: str, value: object, least: int, most: int) -> int:
    with blaming(key=key):
        return read_whole(value, least, most)


def redrawn(terrain: Terrain, marks: Mapping[Square, str]) -> list[str]:
    """The map's rows with these squares changed."""
    return [
        "".join(marks.get((r, c), mark) for c, mark in enumerate(row)) for r, row in enumerate(terrain.rows)
    ]


def shifted(terrain: Terrain, down: int, right: int) -> list[str]:
    """The map's rows with both fighters moved. They can start on plain floor only."""
    starts = {mark: terrain.squares(mark)[0] for mark in "AB"}
    marks = dict.fromkeys(starts.values(), ".")
    for mark, (r, c) in starts.items():
        square = r, c = r + down, c + right
        if not (0 <= r < len(terrain.rows) and 0 <= c < len(terrain.rows[r])):
            raise InputError(f"{mark} would be off the map. Shift them less far.")
        feature = terrain.features[terrain.rows[r][c]]
        if feature.kind != "floor":
            raise InputError(
                f"{mark} would start on the {feature.label} at {square_name(square)}, which is not floor."
            )
        marks[square] = mark
    return redrawn(terrain, marks)
