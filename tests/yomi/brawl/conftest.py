import random

import pytest

from yomi.rulesets.brawl.keys.scenario import BrawlScenario

DICE = ["d3", "d2", 0, 1, 2, "d3-2", "d4-d2", "d2+1", "2d2"]
SIZES = ["medium", "medium", "medium", "small", "large", "giant", "huge", "gargantuan", "colossal"]
RANKS = {"large": 1, "giant": 1, "huge": 2, "gargantuan": 3, "colossal": 4}


def _fighter(rng):
    fighter = {key: rng.choice([7, 10, 13, 14, 16, 18]) for key in ("str", "dex", "con")}
    fighter["hp"] = rng.randint(1, 4)
    extras = {
        "max_hp": fighter["hp"] + rng.randint(0, 3),
        "size": rng.choice(SIZES),
        "punch": rng.choice(DICE),
        "weapon": {"name": "club", "damage": rng.choice(DICE)},
        "disarmed": True,
        "throw": rng.choice([0, 0.3, 2, 4.5]),
    }
    return fighter | {key: value for key, value in extras.items() if rng.random() < 0.4}


def _map(rng):
    height, width = rng.choice([(1, 5), (2, 3), (2, 4), (3, 3)])
    rows = [[rng.choice("......#~hxpq") for _ in range(width)] for _ in range(height)]
    r, c = rng.randrange(height), rng.randrange(width - 1)
    rows[r][c], rows[rng.randint(max(r - 1, 0), min(r + 1, height - 1))][c + 1] = rng.sample("AB", 2)
    return "\n".join("".join(row).rstrip("#") or "#" for row in rows)


def _scenario(seed):
    rng = random.Random(seed)
    a, b = _fighter(rng), _fighter(rng)
    small, big = sorted((a, b), key=lambda fighter: RANKS.get(fighter.get("size"), 0))
    small["height"] = rng.randint(0, RANKS.get(big.get("size"), 0) - RANKS.get(small.get("size"), 0))
    if rng.random() < 0.35:
        rng.choice((a, b))["item"] = {"worth": rng.choice([0, 0.4, 1]), "dropped": rng.random() < 0.3}
    terrain = {"square": rng.choice([1, 1.5, 0.1]), "landing": rng.choice(DICE), "slam": rng.choice(DICE)}
    if rng.random() < 0.8:
        terrain["map"] = _map(rng)
        terrain["legend"] = {
            "h": {"kind": "hazard", "damage": rng.choice(DICE)},
            "x": {"kind": "exit"},
            "p": {"kind": "prop", "damage": rng.choice(DICE)},
            "q": {"kind": "prop", "damage": rng.choice(DICE), "reusable": True},
        }
    rules = {
        "on_break_up": rng.choice(["health", "health", "draw", "a", "b"]),
        "equal_stats": rng.choice(["coin", "nothing"]),
        "modifiers": rng.choice(["d20", "osr"]),
        "min_throw": rng.choice([0, 0, 1, 2]),
        "fall": rng.choice(DICE),
        "climber_wins_ties": rng.random() < 0.5,
    }
    rules |= rng.choice(
        [
            {},
            {"break_up": 0.3},
            {"break_up": 0.15},
            {"break_up": 1},
            {"rounds": 3},
            {"rounds": 2, "break_up": 0.2},
        ]
    )
    return {"a": a, "b": b, "terrain": terrain, "rules": rules}


def _lively(seed):
    """As `_scenario`, with any of the keys for fights that end."""
    rng, data = random.Random(-seed), _scenario(seed)
    for fighter in (data["a"], data["b"]):
        more = rng.randint(0, 1 if "map" in data["terrain"] else 6)
        fighter.update({key: fighter[key] + more for key in ("hp", "max_hp") if key in fighter})
        aims = [{"hit": rng.choice([0, 0.3, 0.6, 1])}, {"attack": rng.choice([-9, 2, 5, 20])}]
        extras = {
            "gives_up_at": rng.choice([0, 1, 3, 9, "25%", "50%"]),
            "trick": rng.choice(DICE),
            "wrench": rng.choice(DICE),
            "blows": rng.randint(2, 4),
            "resists": True,
            "keeps_weapon": True,
            "catch": rng.choice([0.3, 0.8, 1]),
            "allies": [{"damage": rng.choice(DICE), **rng.choice(aims)} for _ in range(rng.randint(1, 3))],
        }
        fighter |= {"ac": 13} | {key: value for key, value in extras.items() if rng.random() < 0.4}
    rules = {
        "until": rng.choice(["knock-out", "half", "first blood"]),
        "small_wins_grabs": rng.random() < 0.5,
    }
    data["rules"] |= {key: value for key, value in rules.items() if rng.random() < 0.4}
    if rng.random() < 0.6:
        data["rules"]["style"] = "lively"
        if rng.random() < 0.7:
            del data["rules"]["climber_wins_ties"]
    return data


def _with_natures(seed, data):
    rng = random.Random(f"natures {seed}")
    for fighter, other in ((data["a"], data["b"]), (data["b"], data["a"])):
        extras = {"flies": True, "formless": True, "soak": rng.randint(1, 3), "wil": rng.choice([7, 13, 18])}
        fighter |= {key: value for key, value in extras.items() if rng.random() < 0.4}
        if "wil" in fighter and rng.random() < 0.7:
            del fighter["con"]
        if "formless" in fighter:
            other.pop("height", None)
    return data


@pytest.fixture
def random_data():
    """From a seed, the data of a small scenario. Between them, the seeds use every key.

    Odd seeds add the keys for fights that end, and every third those for what a creature is.
    """

    def data(seed):
        plain = _lively(seed) if seed % 2 else _scenario(seed)
        return plain if seed % 3 else _with_natures(seed, plain)

    return data


@pytest.fixture
def brawl():
    """Solve a brawl between two plain fighters, with dotted keys changed: `brawl(a__hp=3, map=...)`."""

    def solve(map=None, **settings):
        plain = {"hp": 6, "str": 14, "dex": 12, "con": 12}
        legend = {
            "f": {"kind": "hazard", "name": "fire", "damage": "d4"},
            "p": {"kind": "prop", "name": "shelf", "damage": "d6"},
            "d": {"kind": "exit", "name": "door"},
        }
        data = {"a": {"name": "Ann", **plain}, "b": {"name": "Bo", **plain}, "terrain": {"legend": legend}}
        changes = {key.replace("__", "."): value for key, value in settings.items()}
        return BrawlScenario.read(data).changed({"terrain.map": map, **changes}).solve()

    return solve
