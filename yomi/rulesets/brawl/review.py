"""What a review knows of a brawl: whether it is dull, what other rulings there are, and what might help."""

import json
from collections.abc import Iterator
from math import log

from trainer.game import Side
from trainer.wording import listed, percent
from yomi.core.answer import Outlook
from yomi.core.d20 import bands
from yomi.core.designing import Judgement, Ruling, Tweak
from yomi.core.dice import Dice
from yomi.errors import InputError
from yomi.rulesets.brawl.axes import COMPASS, redrawn, shifted
from yomi.rulesets.brawl.fight import Brawl
from yomi.rulesets.brawl.keys.fighter import Fighter
from yomi.rulesets.brawl.keys.scenario import USUAL_BREAK_UP, BrawlScenario
from yomi.rulesets.brawl.keys.terrain import Square, Terrain, distance, square_name
from yomi.rulesets.brawl.moves import Action
from yomi.rulesets.brawl.outlook import outlook
from yomi.rulesets.brawl.rules import Rules
from yomi.rulesets.brawl.stalemate import find_stalemate
from yomi.rulesets.brawl.words import third_person

_UNFINISHED = 0.05
"""A lively fight is unfinished less often than this, and exceeds neither of the next two."""
_EXCHANGES = 12
_COMMONEST = 0.8

_HOPELESS = 0.05
_BRIEF = 2
"""Fewer exchanges are no fault, but a remedy that leaves more is a better one."""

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

_DICE_LADDER = ("d3", "d4", "d6", "d8", "2d6", "3d6", "4d6", "6d6", "8d6", "12d6", "20d6")
_STATS = {"str": "Strength", "dex": "Dexterity", "con": "Constitution"}
_LARGE = 3
"""The size of a change to the story: another map, or another idea of losing."""


def faults(ending: Outlook) -> dict[str, float]:
    """How far the fight misses each mark that it misses. Empty if it is lively."""
    share = max(max(mix.values()) for mix in ending.shares.values())
    marks = (
        ("unfinished", ending.unfinished >= _UNFINISHED, 2 * (ending.unfinished - _UNFINISHED)),
        ("long", ending.exchanges > _EXCHANGES, log(ending.exchanges / _EXCHANGES)),
        ("one move", share > _COMMONEST, 5 * (share - _COMMONEST)),
    )
    return {fault: excess for fault, missed, excess in marks if missed}


def judge(brawl: Brawl) -> Judgement:
    ending, opening = outlook(brawl), brawl.decision(brawl.start)
    assert opening is not None
    found = faults(ending)
    stalemate = ending.unfinished == 1 and find_stalemate(brawl) is not None
    used = {band.action for side in Side for band in bands(opening.actions[side], opening.plan(side).mix)}
    told = ending.given(opening.best.value) if brawl.scenario.score_is_chance and ending.finishes else ending
    return Judgement(
        bool(found),
        sum(found.values()) if found else float(ending.exchanges < _BRIEF),
        told.sentence(brawl.names),
        "Stalemate: with best play nobody gets hurt." if stalemate else _verdict(ending, brawl.names),
        {
            "faults": list(found),
            "outlook": ending.to_json(),
            "stalemate": stalemate,
            "unused": [action.word for action in Action if action.word not in used],
        },
    )


def _verdict(ending: Outlook, names: tuple[str, str]) -> str:
    if faults(ending):
        return f"Dull: {listed(_complaints(ending, names))}."
    if min(ending.a_wins, ending.b_wins) < _HOPELESS:
        return f"Lively but one-sided: {names[ending.b_wins < ending.a_wins]} hardly ever wins."
    return "Lively: it ends soon, and both keep the other guessing."


def _complaints(ending: Outlook, names: tuple[str, str]) -> Iterator[str]:
    found = faults(ending)
    if "unfinished" in found:
        often = f"{percent(ending.unfinished)} of fights end with no winner"
        yield "it hardly ever has a winner" if ending.unfinished > 0.9 else often
    if "long" in found:
        yield f"it drags on for over {_EXCHANGES} exchanges"
    for name, mix in zip(names, ending.shares.values(), strict=True):
        for action, share in mix.items():
            if share > _COMMONEST:
                often = "every time" if share > 0.995 else f"{percent(share)} of the time"
                yield f"{name} {third_person(action)} {often}"


# Other rulings that a game master might make.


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


# Small changes that might liven up a dull brawl.


def tweaks(scenario: BrawlScenario) -> list[Tweak]:
    """One of each sort before a second of any, so that a short list is still a varied one."""
    kinds = (_styles, _endings, _wins, _weapons, _ties, _toughness, _throws, _props, _ground)
    sorts = [list(sort(scenario)) for sort in kinds]
    return [sort[turn] for turn in range(max(map(len, sorts))) for sort in sorts if turn < len(sort)]


def _fighters(scenario: BrawlScenario) -> Iterator[tuple[str, Fighter, str]]:
    return zip("ab", scenario.fighters, scenario.names, strict=True)


def _dice_above(mean: float) -> str:
    return next((dice for dice in _DICE_LADDER if Dice.parse(dice).mean > mean), _DICE_LADDER[-1])


def _blow(fighter: Fighter) -> float:
    return fighter.blows * max(fighter.punch.mean, fighter.weapon.damage.mean if fighter.weapon else 0)


def _hardest_blow(scenario: BrawlScenario) -> float:
    return max(map(_blow, scenario.fighters))


def _props(scenario: BrawlScenario) -> Iterator[Tweak]:
    """Tweaks that let a dodge hurt."""
    blow = _hardest_blow(scenario)
    for damage in dict.fromkeys((_dice_above(1.5 * blow), _dice_above(3 * blow))):
        yield from _placed(scenario, "prop", f"a {damage} prop", 2, f'{{kind="prop",damage="{damage}"}}')
    damage = _dice_above(blow)
    legend = f'{{kind="prop",damage="{damage}",reusable=true}}'
    yield from _placed(scenario, "prop", f"a reusable {damage} prop", 2, legend)


def _ground(scenario: BrawlScenario) -> Iterator[Tweak]:
    """Tweaks that give somewhere to throw, or another place to start."""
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
    square = _free_square(terrain, steps)
    mark = next((each for each in kind + "zyxwvutsrqponmlkjihgfedc" if each not in terrain.features), None)
    if square and mark:
        settings = {"terrain.map": _list(redrawn(terrain, {square: mark})), f"terrain.legend.{mark}": legend}
        edit = f"put {mark} at {square_name(square)} of the map, and in its legend {mark} = {legend}"
        yield Tweak(kind, f"add {thing}", settings, edit, _LARGE)


def _list(rows: list[str]) -> str:
    return json.dumps(rows, ensure_ascii=False, separators=(",", ":"))


def _styles(scenario: BrawlScenario) -> Iterator[Tweak]:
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
    """Tweaks that give a weapon to dodge for, or to knock away."""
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
    """Tweaks to who wins a move's tie, since that fighter can lean on the move."""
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
    """Tweaks that make a grab worth more, or less."""
    rules = Rules(scenario)
    if any(not rules.reach[side] and rules.throwable(side.other) for side in Side):
        yield Tweak("reach", "let anyone throw a square", {"rules.min_throw": "1"})
    if any(rules.reach) and not scenario.terrain.landing:
        yield Tweak("landing", "make a throw do 1 damage", {"terrain.landing": "1"})
    if max(rules.reach) > 1 and rules.ground:
        yield Tweak("reach", "shorten throws", {"terrain.square": f"{float(scenario.terrain.square) * 2:g}"})


def _free_square(terrain: Terrain, steps: int) -> Square | None:
    """The empty floor square that is most nearly `steps` from both fighters, and no further from either."""
    starts = terrain.squares("AB")

    def gaps(square: Square) -> list[int]:
        return [distance(square, start) for start in starts]

    near = [square for square in terrain.squares(".") if max(gaps(square)) <= steps]
    return max(
        near,
        key=lambda square: (
            sum(gaps(square)),
            -sum(abs(square[0] - r) + abs(square[1] - c) for r, c in starts),
        ),
        default=None,
    )
