"""Small changes that might liven up a dull brawl."""

import json
from collections.abc import Iterator

from trainer.game import Side
from yomi.core.designing import Tweak
from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.rulesets.brawl.designing.maps import COMPASS, free_square, redrawn, shifted
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.rulesets.brawl.keys.scenario import BrawlScenario
from yomi.rulesets.brawl.keys.terrain import square_name
from yomi.rulesets.brawl.rules import Rules

_LADDER = ("d3", "d4", "d6", "d8", "2d6", "3d6", "4d6", "6d6", "8d6", "12d6", "20d6")
_STATS = {"str": "Strength", "dex": "Dexterity", "con": "Constitution"}
_LARGE = 3
"""The size of a change to the story: another map, or another idea of losing."""


def tweaks(scenario: BrawlScenario) -> list[Tweak]:
    """One of each sort before a second of any, so that a short list is still a varied one."""
    kinds = (_rulings, _endings, _wins, _weapons, _ties, _toughness, _throws, _props, _ground)
    sorts = [list(sort(scenario)) for sort in kinds]
    return [sort[turn] for turn in range(max(map(len, sorts))) for sort in sorts if turn < len(sort)]


def _fighters(scenario: BrawlScenario) -> Iterator[tuple[str, Fighter, str]]:
    return zip("ab", scenario.fighters, scenario.names, strict=True)


def _dice_above(mean: float) -> str:
    return next((dice for dice in _LADDER if Dice.parse(dice).mean > mean), _LADDER[-1])


def _blow(fighter: Fighter) -> float:
    return fighter.blows * max(fighter.punch.mean, fighter.weapon.damage.mean if fighter.weapon else 0)


def _hardest_blow(scenario: BrawlScenario) -> float:
    return max(map(_blow, scenario.fighters))


def _props(scenario: BrawlScenario) -> Iterator[Tweak]:
    """A dodge that can hurt."""
    blow = _hardest_blow(scenario)
    for damage in dict.fromkeys((_dice_above(1.5 * blow), _dice_above(3 * blow))):
        yield from _placed(scenario, "prop", f"a {damage} prop", 2, f'{{kind="prop",damage="{damage}"}}')
    damage = _dice_above(blow)
    legend = f'{{kind="prop",damage="{damage}",reusable=true}}'
    yield from _placed(scenario, "prop", f"a reusable {damage} prop", 2, legend)


def _ground(scenario: BrawlScenario) -> Iterator[Tweak]:
    """Somewhere to throw, or another place to start."""
    damage, terrain = _dice_above(1.5 * _hardest_blow(scenario)), scenario.terrain
    if any(Rules(scenario).reach):
        yield from _placed(
            scenario, "hazard", f"a {damage} hazard", 1, f'{{kind="hazard",damage="{damage}"}}'
        )
    for way, heading in COMPASS.items() if terrain.rows else ():
        try:
            rows = shifted(terrain, *heading)
        except InputError:
            continue
        edit = f"in the map, move A and B one square {way}"
        yield Tweak("start", f"start a step further {way}", {"terrain.map": _list(rows)}, edit, 2)


def _placed(scenario: BrawlScenario, kind: str, thing: str, steps: int, legend: str) -> Iterator[Tweak]:
    terrain = scenario.terrain
    square = free_square(terrain, steps)
    mark = next((each for each in kind + "zyxwvutsrqponmlkjihgfedc" if each not in terrain.features), None)
    if square and mark:
        settings = {"terrain.map": _list(redrawn(terrain, {square: mark})), f"terrain.legend.{mark}": legend}
        edit = f"put {mark} at {square_name(square)} of the map, and in its legend {mark} = {legend}"
        yield Tweak(kind, f"add {thing}", settings, edit, _LARGE)


def _list(rows: list[str]) -> str:
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def _rulings(scenario: BrawlScenario) -> Iterator[Tweak]:
    rulings = scenario.rules.in_force
    if rulings.style != "lively":
        style = {"rules.style": "lively"}
        yield Tweak("style", "play in the lively style, where every win hurts", style, size=2)
        words = "play in the lively style, but to a knock-out"
        yield Tweak("style", words, style | {"rules.until": "knock-out"}, size=_LARGE)
    if scenario.a.rank != scenario.b.rank:
        for key, words, other in (
            ("climber_wins_ties", "let a climber win ties", "give a climber no edge in ties"),
            (
                "small_wins_grabs",
                "let the smaller fighter win a tie of grabs",
                "settle tied grabs by Constitution",
            ),
        ):
            now = getattr(rulings, key)
            yield Tweak(key, other if now else words, {f"rules.{key}": str(not now).lower()})


def _endings(scenario: BrawlScenario) -> Iterator[Tweak]:
    rulings, terrain = scenario.rules.in_force, scenario.terrain
    if not rulings.to_a_finish:
        settings = {"rules.break_up": "0"} | ({"rules.rounds": ""} if rulings.rounds else {})
        yield Tweak("finish", "let nothing interrupt it", settings)
    if rulings.until == "knock-out":
        yield Tweak("until", "give up at half hit points", {"rules.until": "half"})
    if rulings.until != "first blood":
        yield Tweak("until", "stop at first blood", {"rules.until": "first blood"}, size=_LARGE)
    if exits := [mark for mark, each in terrain.legend.items() if each.kind == "exit"]:
        yield Tweak(
            "exit", "bar the way out", {f"terrain.legend.{mark}.kind": "wall" for mark in exits}, size=2
        )
    sooner = dict.fromkeys(("a.gives_up_at", "b.gives_up_at"), "65%")
    yield Tweak("until", "let each give up after losing a third of their hit points", sooner)


def _wins(scenario: BrawlScenario) -> Iterator[Tweak]:
    """A move is played when winning with it hurts, and feared when it hurts more."""
    for times in (1, 2):
        for key, fighter, name in _fighters(scenario):
            for move, what in (("trick", "a winning dodge"), ("wrench", "a winning grab")):
                dice = _dice_above(times * max(getattr(fighter, move).mean, _hardest_blow(scenario) / 2))
                yield Tweak(f"{key} {move}", f"let {what} by {name} deal {dice}", {f"{key}.{move}": dice})


def _weapons(scenario: BrawlScenario) -> Iterator[Tweak]:
    """Something to dodge for, or to knock away."""
    for key, fighter, name in _fighters(scenario):
        if not fighter.weapon:
            dice = _dice_above(1.5 * fighter.punch.mean)
            yield Tweak(f"{key} weapon", f"raise {name}'s punch to {dice}", {f"{key}.punch": dice})
            continue
        weapon = f"{name}'s {fighter.weapon.name}"
        words = f"start with {weapon} {'in hand' if fighter.disarmed else 'on the floor'}"
        yield Tweak(f"{key} weapon", words, {f"{key}.disarmed": str(not fighter.disarmed).lower()})
        if fighter.keeps_weapon and not fighter.formless:
            yield Tweak(f"{key} weapon", f"let {weapon} be knocked away", {f"{key}.keeps_weapon": "false"})


def _ties(scenario: BrawlScenario) -> Iterator[Tweak]:
    """Whoever wins the tie of a move can lean on it."""
    for (stat, word), a, b in zip(_STATS.items(), scenario.a.stats, scenario.b.stats, strict=True):
        for key, name, own, other in zip("ab", scenario.names, (a, b), (b, a), strict=True):
            for new in (other, other + 1):
                if 0 < new - own <= 4:
                    yield Tweak(stat, f"raise {name}'s {word} to {new}", {f"{key}.{stat}": str(new)}, size=2)


def _toughness(scenario: BrawlScenario) -> Iterator[Tweak]:
    for key, fighter, name in _fighters(scenario):
        if fighter.resists:
            yield Tweak(f"{key} resists", f"let {name} take full damage", {f"{key}.resists": "false"})
        if fighter.soak:
            yield Tweak(f"{key} soak", f"let {name}'s armour take nothing off", {f"{key}.soak": "0"})
        if fighter.blows > 1:
            yield Tweak(f"{key} blows", f"allow {name} one blow a punch", {f"{key}.blows": "1"})
        if fighter.allies:
            yield Tweak(f"{key} allies", f"keep {name}'s allies out of it", {f"{key}.allies": ""}, size=2)
    mortal = [each for each in scenario.fighters if not each.flies]
    if scenario.terrain.has("drop") and mortal and not any(each.catch for each in mortal):
        yield Tweak(
            "catch", "give both an even chance to catch the edge", {"a.catch": "50%", "b.catch": "50%"}
        )


def _throws(scenario: BrawlScenario) -> Iterator[Tweak]:
    """A grab that is worth more, or less."""
    rules = Rules(scenario)
    if any(not rules.reach[side] and rules.throwable(side.other) for side in Side):
        yield Tweak("reach", "let anyone throw a square", {"rules.min_throw": "1"})
    if any(rules.reach) and not scenario.terrain.landing:
        yield Tweak("landing", "make a throw do 1 damage", {"terrain.landing": "1"})
    if max(rules.reach) > 1 and rules.ground:
        yield Tweak("reach", "shorten throws", {"terrain.square": f"{float(scenario.terrain.square) * 2:g}"})
