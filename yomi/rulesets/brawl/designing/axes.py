"""What a sweep can vary in a brawl besides a file's keys: where both stand, and how many allies help."""

from collections.abc import Mapping

from yomi.core.fields import read_whole
from yomi.core.text import listed
from yomi.errors import InputError, blaming
from yomi.rulesets.brawl.designing.maps import COMPASS, shifted
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.keys.terrain import MAX_SIDE

_SHIFTS = {f"shift.{way}": heading for way, heading in COMPASS.items()}
_ALLIES = ("a.allies", "b.allies")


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
