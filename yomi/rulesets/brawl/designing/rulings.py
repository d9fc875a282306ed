"""Other rulings that a game master might make."""

from collections.abc import Iterator

from yomi.core.designing import Ruling
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.rulesets.brawl.keys.scenario import USUAL_BREAK_UP, BrawlScenario
from yomi.rulesets.brawl.rules import Rules

_WITHOUT = {
    "allies": ("", "allies stay out of it"),
    "gives_up_at": ("", "nobody has their own point of giving up"),
    "resists": ("false", "nobody takes half damage"),
    "soak": ("0", "armour takes nothing off"),
    "formless": ("false", "anybody can be held"),
    "blows": ("1", "extra attacks do not count"),
    "keeps_weapon": ("false", "any weapon can be knocked away"),
    "trick": ("0", "a winning dodge does no damage"),
    "wrench": ("0", "a winning grab does no damage"),
}
"""How to do without each of a fighter's keys."""
_EITHER = {
    "rules.until": {"half": "each gives up at half hit points", "knock-out": "it goes on to a knock-out"},
    "rules.small_wins_grabs": {
        "true": "the smaller fighter wins a tie of grabs",
        "false": "Constitution settles a tie of grabs",
    },
    "rules.climber_wins_ties": {"true": "a climber wins ties", "false": "a climber has no edge in ties"},
    "rules.on_break_up": {
        "health": "an unfinished fight goes by hit points",
        "draw": "an unfinished fight is a draw",
    },
    "rules.equal_stats": {"coin": "a coin settles equal stats", "nothing": "equal stats cancel out"},
    "rules.fall": {"d6": "a fall does d6 a level", "0": "a fall does no damage"},
    "rules.min_throw": {"1": "anyone can throw a square", "0": "the weak cannot throw"},
    "rules.modifiers": {"d20": "throws go by d20 modifiers", "osr": "throws go by old-school modifiers"},
    "terrain.square": {"1": "a square is 1 metre", "1.5": "a square is 5 feet"},
}
"""For each key, its two usual values in words."""


def alternatives(scenario: BrawlScenario) -> Iterator[Ruling]:
    """The plausible rulings that can matter in this fight, the likeliest to matter first."""
    rules, rulings = Rules(scenario), scenario.rules.in_force
    chances = (USUAL_BREAK_UP, 0.2) if rulings.rounds else (USUAL_BREAK_UP, 0.2, 0.01)
    break_ups = [
        Ruling(f"1 exchange in {1 / each:.0f} is broken up", {"rules.break_up": f"{each:g}"})
        for each in chances
        if each != rulings.break_up_chance
    ]
    yield from _lively(scenario)
    yield break_ups[0]
    if rules.climber is not None:
        yield _other("rules.climber_wins_ties", rulings.climber_wins_ties)
    yield from _reaches(scenario, rules)
    yield from _throw_damage(rules)
    if not scenario.score_is_chance:
        yield _other("rules.on_break_up", rulings.on_break_up == "health")
    if any(a == b for a, b in zip(scenario.a.stats, scenario.b.stats, strict=True)):
        yield _other("rules.equal_stats", rulings.equal_stats == "coin")
    if rules.climber is not None:
        yield _other("rules.fall", bool(rulings.fall))
    if rulings.to_a_finish:
        return
    yield from break_ups[1:]
    if rulings.rounds:
        unset = {"rules.break_up": ""} if rulings.break_up is not None else {}
        yield Ruling("there is no limit on rounds", {"rules.rounds": ""} | unset)
    else:
        yield Ruling("it stops after 5 rounds", {"rules.rounds": "5"})


def _other(key: str, has_first: bool) -> Ruling:
    """The second of a key's values if the fight has the first, and otherwise the first."""
    value, words = list(_EITHER[key].items())[has_first]
    return Ruling(words, {key: value})


def _lively(scenario: BrawlScenario) -> Iterator[Ruling]:
    """The other side of each ruling that makes a fight end, where the scenario has taken it up."""
    rulings = scenario.rules.in_force
    lively = rulings.style == "lively"
    if (lively or rulings.until != "knock-out") and None in (scenario.a.gives_up_at, scenario.b.gives_up_at):
        yield _other("rules.until", rulings.until == "half")
    if (lively or rulings.small_wins_grabs) and scenario.a.rank != scenario.b.rank:
        yield _other("rules.small_wins_grabs", rulings.small_wins_grabs)
    if scenario.terrain.has("drop") and (scenario.a.catch or scenario.b.catch):
        yield Ruling("nobody can catch the edge", {"a.catch": "0", "b.catch": "0"})
    elif scenario.terrain.has("drop") and lively:
        yield Ruling("each has an even chance to catch the edge", {"a.catch": "50%", "b.catch": "50%"})
    if scenario.terrain.has("drop") and (scenario.a.flies or scenario.b.flies):
        yield Ruling("nobody can fly", {"a.flies": "false", "b.flies": "false"})
    for key, (off, words) in _WITHOUT.items():
        given = (
            side
            for side in "ab"
            if getattr(getattr(scenario, side), key) != Fighter.model_fields[key].default
        )
        if settings := {f"{side}.{key}": off for side in given}:
            yield Ruling(words, settings)


def _reaches(scenario: BrawlScenario, rules: Rules) -> Iterator[Ruling]:
    """Rulings on how far a throw goes: one for each different outcome."""

    def effect(reach: tuple[int, int]) -> tuple[int, ...]:
        return reach if rules.ground else tuple(map(bool, reach))  # Without a map, distance is nothing.

    seen = {effect(rules.reach)}
    for ruling in (
        _other("rules.min_throw", bool(scenario.rules.min_throw)),
        _other("rules.modifiers", scenario.rules.modifiers == "d20"),
        _other("terrain.square", scenario.terrain.square == 1),
    ):
        if (reach := effect(Rules(scenario.changed(ruling.settings)).reach)) not in seen:
            seen.add(reach)
            yield ruling


def _throw_damage(rules: Rules) -> Iterator[Ruling]:
    """Harmless throws, as the house rules have them, or else the usual damage; then harder landings."""
    if not any(rules.reach):
        return
    usual = {"landing": "1", "slam": "d3"} if rules.ground else {"landing": "1"}
    harmful = [key for key in usual if getattr(rules.terrain, key)]
    if harmful:
        yield Ruling("landing from a throw does no damage", {f"terrain.{key}": "0" for key in harmful})
    if added := {f"terrain.{key}": damage for key, damage in usual.items() if key not in harmful}:
        yield Ruling("every throw does damage", added)
